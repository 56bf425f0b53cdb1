"""Whether a part is fair, and the range of answers that it must then accept."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutor.data.sources import CENTRED, Floats, Sample
from tutor.exams.bounds import Bounds
from tutor.marking.reach import Detour, Reach
from tutor.marking.replay import Crowd, Routes, textbook_routes, to_figures
from tutor.stats.analysis import Analysis
from tutor.stats.asking import TOPICS
from tutor.stats.floating import Unrounded
from tutor.stats.graph import needed

Figures = dict[str, float]
# As shares of the key: the most that four figures may drift, and the widest tolerance. A p-value
# magnifies every error in its statistic, and gets more.
MOST_DRIFT, WIDEST, P_ALLOWANCE = 0.02, 0.10, 4
# Keys and tolerances lie on a grid of this many figures.
FIGURES = 5
_CROWD = 512
TOO_CLOSE = "a slip lands too close to the answer to tell from rounding"


@dataclass(frozen=True)
class Finding:
    """One part of one version. `four` and `three` are how far such students can be from `value`."""

    audit: "Audit"
    row: int
    value: float
    four: float
    three: float
    # How far away the nearest slip lands.
    gap: float
    # How far from the mean of Y it lies, if it is a height of the line.
    rise: float

    @cached_property
    def _grid(self) -> tuple[float, float]:
        """The key as a system is given it, and one unit in its last figure."""
        if not self.value or not math.isfinite(self.value):
            return 0.0, 0.0
        centre = float(f"{self.value:.{FIGURES}g}")
        return centre, 10.0 ** (math.floor(math.log10(abs(centre))) + 1 - FIGURES)

    @property
    def _limit(self) -> float:
        return abs(self.value) * (P_ALLOWANCE if self.audit.target.startswith("p_") else 1)

    @property
    def _widest(self) -> float:
        """Where a trend is small beside Y, three figures could excuse most of the line's rise."""
        copied = abs(float(f"{self.value:.3g}") - self.value) + 2 * self._grid[1]
        share = max(WIDEST * self.rise, min(self.rise / 4, self._limit / 100))
        return min(WIDEST * self._limit, max(share, 2 * self.four, copied))

    @property
    def _room(self) -> float:
        """A slip stays outside even with its own rounding, or else the gap is shared."""
        # Few who carry three figures drift more than half of the furthest that they could.
        clear = self.gap - max(self.four, self.three / 2)
        return min(max(clear, (self.gap + self.four) / 2), self._widest)

    @property
    def coverage(self) -> float:
        """How much is accepted of the range that nearly all who carry three figures land in."""
        usual = max(self.four, 2 / 3 * self.three)
        return min(1, self._room / (usual + 3 * self._grid[1])) if usual else 1

    def _drift(self, analysis: Analysis) -> float:
        """Bounds count an error twice where it partly cancels, so a wide one yields to a replay."""
        if min(self.three, self._room) <= WIDEST / 2 * self._limit:
            return self.three
        routes = self.audit.reach.routes
        if isinstance(analysis.source, Sample):
            routes, _ = _from_rows(analysis, self.audit.target)
        reached = Crowd(analysis, routes, _CROWD, np.full(_CROWD, 3))[self.audit.target]
        with np.errstate(all="ignore"):
            typed = np.append(reached, to_figures(reached, 3))
        furthest = 1.1 * float(np.nanmax(np.abs(typed - self.value), initial=0))
        least = max(self.four, MOST_DRIFT * self._limit)
        return min(self.three, max(least, furthest))

    def accept(self, analysis: Analysis) -> tuple[float, float]:
        """`analysis` is of this version's figures."""
        centre, unit = self._grid
        if self.audit.is_count:
            return self.value, self.value
        wanted = math.ceil(min(self._drift(analysis), abs(self.value)) / unit + 0.5)
        tolerance = unit * min(wanted, math.floor(self._room / unit - 0.5))
        low, high = (float(f"{centre + side * tolerance:.12g}") for side in (-1, 1))
        return low, high

    def fault(self, is_choice: bool, can_redraw: bool) -> str:
        """Why no range of answers would be fair. More is asked of what can be drawn again."""
        if not math.isfinite(self.value):
            return "it has no value for these figures"
        if self.audit.is_count:
            return ""
        most = MOST_DRIFT if can_redraw else WIDEST / 2
        if not (self.value and self.four <= most * self._limit):
            return "it is so sensitive to rounding that four figures are not enough"
        if is_choice:
            too_wide = not self.three <= WIDEST * self._limit
            return "rounding could lead a student to another option" * too_wide
        if self._room < self.four + 2 * self._grid[1] or (can_redraw and self.gap < 2 * self.four):
            return TOO_CLOSE
        return ""

    def in_the_way(self) -> list[str]:
        """The names of the slips that lie nearest, and may be why it is unfair."""
        values = self.audit.likely_slips[self.row]
        is_near = np.abs(values - self.value) <= 2 * self.four + 4 * self._grid[1]
        return [
            slip.name
            for (_, slip), near in zip(self.audit.reach.possible, is_near, strict=True)
            if near.any()
        ]

    @cached_property
    def slips(self) -> list[Detour]:
        return self.audit.reach.detours(self.audit.slip_values[self.row])


class Audit:
    """One quantity, in versions that give the same figures as `analysis` with other values.

    With no such `versions`, the analysis itself is audited.
    """

    def __init__(self, reach: Reach, versions: Sequence[Figures] = ({},)) -> None:
        self.reach, self.target = reach, reach.target
        analysis = reach.analysis
        self.is_count = analysis.graph[self.target].count
        self._size = len(versions)
        self._figures = {
            name: np.array([each[name] for each in versions], float) for name in versions[0]
        }

    @cached_property
    def slip_values(self) -> Floats:
        figures = {name: column[:, None] for name, column in self._figures.items()}
        values: Floats = self.reach.slip_values(figures)
        return values if figures else np.expand_dims(values, 0)

    @cached_property
    def likely_slips(self) -> Floats:
        """Without those in a step that only a roundabout route takes, such as sx for an interval.

        They are so many that one would always stand in the way of an honest student.
        """
        reach = self.reach
        usual = needed({name: ways[0] for name, ways in reach.routes.items()}, [self.target])
        on_the_way = np.array([name in usual for name, _ in reach.possible], bool)
        direct = [Detour(0, method).is_direct(self.target) for method in reach.methods]
        return np.asarray(np.where(on_the_way[:, None] | direct, self.slip_values, np.nan), float)

    def findings(self) -> list[Finding]:
        analysis, target = self.reach.analysis, self.target
        given = {name: np.asarray(value, float) for name, value in analysis.given.items()}
        exact = Unrounded(analysis.plan, given | self._figures)
        value = np.broadcast_to(exact[target], self._size)

        def drift(routes: Routes, figures: int) -> Floats:
            low, high = Bounds(analysis.graph, routes, exact, figures)[target]
            with np.errstate(all="ignore"):
                furthest = np.maximum(high - value, value - low)
            return np.asarray(np.where(np.isnan(furthest), np.inf, furthest))

        routes = self.reach.routes
        four, three = drift(routes, 4), drift(routes, 3)
        if isinstance(analysis.source, Sample):
            by_deviations, by_any = _from_rows(analysis, target)
            four = np.maximum(four, drift(by_deviations, 4))
            # Rounding within a computing form gets some grace, but cannot excuse any answer at all.
            three = np.maximum(three, np.minimum(drift(by_any, 4), MOST_DRIFT * np.abs(value)))
        gaps = np.abs(self.likely_slips - value[:, None, None]).reshape(self._size, -1)
        gap = np.fmin.reduce(gaps, axis=1, initial=np.inf)
        is_height = target in TOPICS["intervals"] and "mean_y" in analysis
        rise = np.abs(value - (exact["mean_y"] if is_height else np.inf))
        columns = zip(
            *(a.tolist() for a in (value, four, np.maximum(three, four), gap, rise)), strict=True
        )
        return [Finding(self, row, *figures) for row, figures in enumerate(columns)]


def _from_rows(analysis: Analysis, target: str) -> tuple[Routes, Routes]:
    """The routes from the rows without the computing forms, such as Σx² − n·x̄², and with them.

    Those magnify rounding so much that a paper tells students not to round within them.
    """
    routes = textbook_routes(analysis.graph, analysis.plan, target, set(analysis.given))
    return {k: ways[:1] if k in CENTRED else ways for k, ways in routes.items()}, routes
