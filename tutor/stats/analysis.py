"""Where the two engines meet. Every value that a user sees is read from an `Analysis`."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from tutor.algebra.arithmetic import Value, precisely
from tutor.data.sources import CENTRED, MOMENTS, Sample, Source, Summary
from tutor.data.study import Variable
from tutor.data.transforms import TRANSFORMS
from tutor.errors import InputError, disagreement
from tutor.stats import numeric, numeric_ranks
from tutor.stats.choices import read_choices, read_level
from tutor.stats.graph import Graph, graph
from tutor.stats.graph.quantity import CHOICES
from tutor.stats.graph.ranks import RANKED
from tutor.stats.ranking import rank_sums, rank_tests
from tutor.stats.summaries import PERFECT, check_possible, independent, lacking, stand_ins
from tutor.stats.values import NoValue, Values
from tutor.stats.wording import listed

# Beyond this a value overflows or underflows in the numeric engine, and in any calculator.
SMALLEST, LARGEST = 1e-300, 1e300


class Analysis:
    """A source with the user's choices. `analysis["slope"]` is exact and cross-checked."""

    def __init__(
        self,
        source: Source,
        at: object = None,
        observed: object = None,
        level: object = 0.95,
        **others: object,
    ) -> None:
        if not isinstance(source, Sample | Summary):
            raise InputError("Give a Sample, a Summary, or what tutor.load returns.")
        self.source = source
        self.study = study = source.study
        self._rank_tests = rank_tests(source)
        self.graph = graph(study.x.transform, study.y.transform, self._rank_tests)
        point = {"at": study.at if at is None else at, "observed": observed}
        choices = {"level": read_level(level)} | read_choices(study, point | others)
        # The significance level of tests.
        self.alpha = choices.get("significance", 1 - choices["level"])
        with precisely():
            given: dict[str, Value] = (
                {"n": Decimal(len(source.x)), **source.decimals}
                if isinstance(source, Sample)
                else {**independent(self.graph, source.figures)}
            )
            self.values = Values(self.graph, given | choices)
            self._settle_perfect_fit()
            if isinstance(source, Summary):
                check_possible(self.values)
        self.given, self.plan = self.values.given, self.values.plan
        self._checked: dict[str, Decimal] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def __getitem__(self, name: str) -> Decimal:
        if name not in self._checked:
            if name not in self:
                raise InputError(
                    f"{name} needs {lacking(self.values, name)}. Add that, and ask again."
                )
            value = self.values[name]
            if self.graph[name].undoes:
                self._check_way_back(name)
            if abs(value) > LARGEST:
                raise NoValue("it is too large for a calculator")
            if name not in CHOICES:
                self.confirm(name, value)
            self._checked[name] = value
        return self._checked[name]

    def why_undefined(self, name: str) -> str:
        """The reason, or "" if the quantity has a value."""
        try:
            self[name]
        except NoValue as reason:
            return str(reason)
        return ""

    def confirm(self, name: str, value: Decimal) -> None:
        """Raise unless the numeric engine finds the same value."""
        runs = self.reranked if name in RANKED else self._recomputed
        if name not in runs[0]:
            choices = {each: self.given[each] for each in CHOICES if each in self.given}
            runs = [_Rechecked(self.graph, choices | run) for run in runs]
        if not _agrees(value, [results[name] for results in runs]):
            raise disagreement(name)

    def _settle_perfect_fit(self) -> None:
        """Doubles leave a perfect line with a scatter near 1e-16, which is no real scatter."""
        sxx, syy, sxy = map(self.values.get, CENTRED)
        if sxx and syy and sxy:
            noise = 1e-26 if isinstance(self.source, Sample) else PERFECT
            if 0 < abs(1 - sxy**2 / (sxx * syy)) < noise:
                self.values.fix("syy", sxy**2 / sxx, "r", "r_squared", "ss_total")
        if (r := self.values.get("r")) and 0 < abs(1 - abs(r)) < 1e-45:
            self.values.fix("r", Decimal(1).copy_sign(r))

    def _check_way_back(self, name: str) -> None:
        fitted = self.values[self.plan[name].inputs[0]]
        variable: Variable = getattr(self.study, self.graph[name].undoes)
        if not TRANSFORMS[variable.transform].reaches(float(fitted)):
            raise NoValue(self.graph[name].undefined)

    @cached_property
    def reranked(self) -> list[numeric.Results]:
        """The numeric results for ranks."""
        source, tests = self.source, self._rank_tests
        if isinstance(source, Sample):
            return numeric_ranks.from_rows(source.x, source.y, tests.spearman, tests.kendall)
        with precisely():
            return numeric_ranks.from_sums(rank_sums(source.figures), tests.spearman)

    @cached_property
    def _recomputed(self) -> list[numeric.Results]:
        """The numeric results, and then the same from nudged points, to show how firm each is."""
        for points in self._point_sets():
            if self._reproduced(runs := [run | self._chosen for run in self._runs(points)]):
                return runs
        raise InputError(
            f"The tutor finds no data that would have this {listed(self._figures)} together. "
            "Check the figures, or give n with the means and sxx, syy and sxy."
        )

    @property
    def _figures(self) -> list[str]:
        stated = self.source.figures.keys() - RANKED if isinstance(self.source, Summary) else ()
        return [name for name in self.given if name in stated]

    def _reproduced(self, runs: list[numeric.Results]) -> bool:
        """Points that give every given figure are a fair test, however they were found."""
        return all(_agrees(self.values[n], [run[n] for run in runs]) for n in self._figures)

    def _point_sets(self) -> Iterator[numeric.Points]:
        """The rows, or for a summary each set of points that may have its figures."""
        if isinstance(self.source, Sample):
            with precisely():
                points = self._points(*numeric.from_rows(*self.source.decimals.values()), count=1)
            yield points
            return
        fillings = stand_ins(self.values)
        while True:
            with precisely():
                if not (filled := next(fillings, None)):
                    return
                moments = {name: filled[name] for name in MOMENTS}
                points = self._points(*numeric.from_moments(moments), count=float(moments["n"]) / 4)
            yield points

    @cached_property
    def _chosen(self) -> numeric.Results:
        """The chosen X and the observed Y on the scale of the fit, where that is another."""
        axes = (("at", "x", self.study.x), ("observed", "y", self.study.y))
        return {
            f"transformed_{axis}": TRANSFORMS[variable.transform].forward(
                np.float64(self.given.get(choice, "nan"))
            )
            for choice, axis, variable in axes
            if variable.transform
        }

    def _points(
        self, origin: tuple[Decimal, Decimal], u: numeric.Floats, v: numeric.Floats, count: float
    ) -> numeric.Points:
        u0, v0 = (
            float(Decimal(self._chosen.get(f"transformed_{a}", self.given.get(c, "nan"))) - zero)
            for c, a, zero in zip(("at", "observed"), "xy", origin, strict=True)
        )
        return numeric.Points((float(origin[0]), float(origin[1])), u, v, u0, v0, count)

    def _runs(self, points: numeric.Points) -> list[numeric.Results]:
        return [numeric.recompute(each, float(self["level"])) for each in points.trials()]


class _Rechecked(dict[str, Any]):
    """One run of the second engine. What it has no result for comes from the quantity's `check`."""

    def __init__(self, graph: Graph, run: numeric.Results) -> None:
        super().__init__({name: np.float64(v) for name, v in run.items() if not np.ndim(v)})
        self._graph = graph

    def __missing__(self, name: str) -> Any:
        check = self._graph[name].check
        assert check, f"{name} needs a check, or a result in the second engine"
        with np.errstate(all="ignore"):
            return check(self)


def confirm_together(analyses: Iterable[Analysis]) -> None:
    """Run the second engine on many summaries at once, which costs little more than on one."""
    groups: dict[object, dict[Analysis, numeric.Points]] = {}
    for each in dict.fromkeys(analyses):
        if isinstance(each.source, Summary) and (points := next(each._point_sets(), None)):
            groups.setdefault((each.study.y.transform, each["level"]), {})[each] = points
    for group in groups.values():
        runs = next(iter(group))._runs(numeric.Points.stacked([*group.values()]))
        tables = [np.array(np.broadcast_arrays(*run.values())).T.tolist() for run in runs]
        for each, *rows in zip(group, *tables, strict=True):
            own = [dict(zip(runs[0], row, strict=True)) | each._chosen for row in rows]
            # Any other is left to try its further points, in the usual way.
            if each._reproduced(own):
                each._recomputed = own


def _agrees(value: Decimal, runs: list[float]) -> bool:
    """To nine figures, or as near as doubles allow where subtraction has eaten them."""
    first, *nudged = map(float, runs)
    error = abs(float(value) - first) - 1e-9 * abs(first) - SMALLEST
    wobbles = (abs(each - first) for each in nudged if math.isfinite(each))
    return math.isfinite(first) and (error <= 0 or error <= 30 * max(wobbles, default=0))
