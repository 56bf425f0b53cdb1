"""Where honest rounding lands, and where each slip or earlier mistake leads."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from tutor.data.sources import Floats, Sample
from tutor.marking.landings import Landings, Replays, by_figures
from tutor.marking.replay import Crowd, Routes, textbook_routes
from tutor.marking.typed import Answer
from tutor.stats.analysis import Analysis
from tutor.stats.graph import Graph, needed
from tutor.stats.graph.quantity import Slip

HONEST_CROWD, SMALL_CROWD = 4096, 256


@dataclass(frozen=True)
class Detour:
    """One way to a wrong value: a slip at some quantity, or earlier answers carried forward."""

    value: float
    method: Mapping[str, int]
    slip: Slip | None = None
    at: str = ""
    carried: Mapping[str, Answer] | None = None

    def is_direct(self, target: str) -> bool:
        """Whether it keeps to the usual formulas, at least until the last step."""
        return not any(route for name, route in self.method.items() if name != target)


class Reach:
    """All that can be said about one quantity of one problem, before any answer is seen."""

    def __init__(
        self, analysis: Analysis, target: str, shown: Iterable[str] = (), shortcuts: bool = True
    ) -> None:
        """`shown` are earlier results that the student has been handed, and starts from.

        Without `shortcuts`, nobody rounds within Σx² − n·x̄² and its like.
        """
        self.analysis, self.target, self._shortcuts = analysis, target, shortcuts
        self.exact = float(analysis[target])
        self._start = set(analysis.given)
        if isinstance(analysis.source, Sample):
            self._start = self._start_from_rows()
        self._start |= {name for name in shown if not analysis.graph[name].column}
        self.routes = _routes(
            analysis.graph, frozenset(analysis.given), target, frozenset(self._start)
        )

    def _start_from_rows(self) -> set[str]:
        """The summary figures, as a quiz shows them, unless one of them is the question."""
        graph, plan = self.analysis.graph, self.analysis.plan
        sums = {n for n, f in plan.items() if any(graph[each].column for each in f.inputs)}
        start = {name for name in self.analysis.given if not graph[name].column}
        start |= {name for name in sums if not graph[name].column} | {"mean_x", "mean_y"}
        if self.target in ("mean_x", "mean_y"):
            start.remove(self.target)
        return start

    @cached_property
    def honest(self) -> dict[int, Landings]:
        """Where those who carry three figures land, and those who carry four."""
        figures = np.where(np.arange(HONEST_CROWD) < HONEST_CROWD * 3 // 4, 3, 4)
        crowd = Crowd(self.analysis, self.routes, HONEST_CROWD, figures, last=self.target)
        values = np.broadcast_to(crowd[self.target], HONEST_CROWD)
        if self._shortcuts and self.target in self._start and "x" in self.analysis.given:
            # From rows, a sum of squares may come by a computing form, which magnifies rounding.
            shortcuts = self.analysis.graph.textbook(self.target)[1:]
            values = np.concatenate([values, *(crowd.result(each.expr) for each in shortcuts)])
            figures = np.resize(figures, len(values))
        if self.target in self.routes:
            # The last step alone, from the figures that a worked solution shows.
            finer = np.repeat([3, 4, 5], SMALL_CROWD // 2)
            step = {self.target: self.routes[self.target]}
            last = Crowd(self.analysis, step, len(finer), finer, last=self.target)
            values = np.concatenate([values, np.broadcast_to(last[self.target], len(finer))])
            figures = np.concatenate([figures, finer])
        return by_figures(self.exact, values, figures)

    @cached_property
    def methods(self) -> list[dict[str, int]]:
        """The usual way, and each way that leaves it at one quantity."""
        usual = dict.fromkeys(self.routes, 0)
        others = ((name, i) for name, routes in self.routes.items() for i in range(1, len(routes)))
        return [usual, *(usual | {name: index} for name, index in others)]

    @cached_property
    def possible(self) -> list[tuple[str, Slip]]:
        """Each slip that the given figures allow, and where it is made: the nearest steps first."""
        graph = self.analysis.graph
        inputs = (each for routes in self.routes.values() for r in routes for each in r.inputs)
        return [
            (name, slip)
            for name in dict.fromkeys([self.target, *[*self.routes][::-1], *inputs])
            for slip in graph[name].slips
            if all(each in self.analysis for each in graph.formula(name, slip.formula).inputs)
        ]

    @cached_property
    def slips(self) -> list[Detour]:
        """Each known slip, here or upstream, that changes the value."""
        return self.detours(self.slip_values({}))

    @property
    def own_slips(self) -> list[Detour]:
        return [each for each in self.slips if each.at == self.target]

    @property
    def direct_slips(self) -> list[Detour]:
        return [each for each in self.slips if each.is_direct(self.target)]

    def slip_values(self, figures: Mapping[str, Floats]) -> Floats:
        """The target for each slip by each method, or NaN where that changes nothing.

        `figures` are columns that replace the given figures, and add a first axis to the result.
        """
        analysis = self.analysis
        routes = {name: [formula] for name, formula in analysis.plan.items()} if figures else {}
        right = Crowd(analysis, routes, 1, changes=figures)
        changes = [
            {name: right.result(analysis.graph.formula(name, slip.formula).expr)}
            for name, slip in self.possible
        ]
        return self._outcomes(changes, figures)

    def detours(self, values: Floats) -> list[Detour]:
        """The slips behind one version's `slip_values`."""
        here: set[str] = set()
        found: dict[tuple[str, str], Detour] = {}
        for index, method, value in self._each(values):
            (name, slip), figure = self.possible[index], f"{value:.8g}"
            if name == self.target:
                here.add(figure)
            # The same mistake can be listed here and upstream, as n − 1 for the df is.
            if (name == self.target or figure not in here) and (slip.name, figure) not in found:
                found[slip.name, figure] = Detour(value, method, slip, name)
        return list(found.values())

    def following(self, earlier: Mapping[str, Answer]) -> list[Detour]:
        """The values that follow from all of a student's earlier answers, or from any one."""
        sets = [
            dict(earlier),
            *({name: value} for name, value in earlier.items() if len(earlier) > 1),
        ]
        if not self.routes:
            return [*self._sums_about(earlier)] if "x" in self.analysis.given else []
        found: dict[str, Detour] = {}
        values = [{name: float(answer.value) for name, answer in each.items()} for each in sets]
        for index, method, value in self._each(self._outcomes(values, {})):
            if (figure := f"{value:.8g}") not in found:
                used = self.used_by(method, sets[index])
                carried = {name: each for name, each in sets[index].items() if name in used}
                found[figure] = Detour(value, method, carried=carried)
        return list(found.values())

    def used_by(self, method: Mapping[str, int], known: Collection[str]) -> list[str]:
        """All that the target rests on by this method, going no further back than the `known`."""
        routes = {name: self.routes[name][index] for name, index in method.items()}
        return needed(routes, [self.target], known)

    def _sums_about(self, earlier: Mapping[str, Answer]) -> Iterator[Detour]:
        """A sum over the rows is a starting figure, but it can rest on the student's own means."""
        for index, formula in enumerate(self.analysis.graph.textbook(self.target)):
            if carried := {name: earlier[name] for name in formula.inputs if name in earlier}:
                changes = {name: np.array([float(each.value)]) for name, each in carried.items()}
                (value,) = Crowd(self.analysis, {}, 1, changes=changes).result(formula.expr)
                yield Detour(value, {self.target: index}, carried=carried)

    def landings(self, detour: Detour) -> dict[int, Landings]:
        """Where a detour leads, for students who round as well."""
        figures = np.repeat([3, 4], SMALL_CROWD // 2)
        changes = {
            name: _held(answer, SMALL_CROWD) for name, answer in (detour.carried or {}).items()
        }
        if detour.slip:
            changes[detour.at] = self._slipped(detour.at, detour.slip, figures)
        routes = self.routes
        if detour.carried and not routes:
            routes = {self.target: self.analysis.graph.textbook(self.target)}
        crowd = Crowd(self.analysis, routes, SMALL_CROWD, figures, detour.method, changes)
        return by_figures(detour.value, np.broadcast_to(crowd[self.target], SMALL_CROWD), figures)

    def by_any_route(self, detour: Detour) -> Landings:
        """As `landings`, for all routes on which the earlier answers lead to the same value."""
        size, random, carried = HONEST_CROWD // 2, np.random.default_rng(0), detour.carried or {}
        choices = {
            name: random.integers(len(ways), size=size) for name, ways in self.routes.items()
        }
        typed = {name: np.full(size, float(answer.value)) for name, answer in carried.items()}
        held = {name: _held(answer, size) for name, answer in carried.items()}
        exact, rounded = (
            np.broadcast_to(
                Crowd(self.analysis, self.routes, size, figures, choices, changes)[self.target],
                size,
            )
            for figures, changes in ((None, typed), (np.full(size, 3), held))
        )
        same = np.isclose(exact, detour.value, rtol=1e-8, atol=0)
        return Replays.of(detour.value, np.where(same, rounded, np.nan), 3)

    def _slipped(self, name: str, slip: Slip, figures: "np.typing.NDArray[np.int_]") -> Floats:
        analysis = self.analysis
        formula = analysis.graph.formula(name, slip.formula)
        steps = needed(analysis.plan, formula.inputs, self._start)
        routes = {
            each: [analysis.plan[each]]
            for each in steps
            if each in analysis.plan and each not in self._start
        }
        return Crowd(analysis, routes, len(figures), figures).result(formula.expr)

    def _outcomes(
        self, changes: Sequence[Mapping[str, Any]], figures: Mapping[str, Floats]
    ) -> Floats:
        """The target, unrounded, for each set of changes by each method. NaN where unaffected."""
        # One more set changes nothing, to compare the others with.
        methods, sets = self.methods, len(changes) + 1
        versions = np.broadcast_shapes(*(each.shape[:-1] for each in figures.values()))
        changed = {name: np.full((*versions, sets, 1), np.nan) for each in changes for name in each}
        changed |= {name: np.repeat(each[..., None], sets, -2) for name, each in figures.items()}
        for index, each in enumerate(changes):
            for name, value in each.items():
                changed[name][..., index, :] = value
        choices = {
            name: np.array([method[name] for method in methods])
            for name, routes in self.routes.items()
            if len(routes) > 1
        }
        crowd = Crowd(self.analysis, self.routes, 1, None, choices, changed)
        values = np.broadcast_to(crowd[self.target], (*versions, sets, len(methods)))
        values, unchanged = values[..., :-1, :], values[..., -1:, :]
        with np.errstate(all="ignore"):
            moved = np.isfinite(values) & ~(np.abs(values - unchanged) <= 1e-9 * np.abs(unchanged))
        return np.where(moved, values, np.nan)

    def _each(self, outcomes: Floats) -> Iterator[tuple[int, dict[str, int], float]]:
        indices, methods = np.nonzero(~np.isnan(outcomes))
        values = outcomes[indices, methods].tolist()
        return zip(indices.tolist(), map(self.methods.__getitem__, methods), values, strict=True)


@cache
def _routes(graph: Graph, given: frozenset[str], target: str, start: frozenset[str]) -> Routes:
    return textbook_routes(graph, graph.plan(given), target, set(start))


def _held(answer: Answer, size: int) -> Floats:
    """Some go on from an answer as they wrote it, and some from the digits in their calculator."""
    slack = float(answer.slack) * (answer.figures > 2)
    random = np.random.default_rng(answer.value.as_tuple().digits)
    shifts: Floats = slack * random.choice([-1, -0.5, 0, 0, 0.5, 1], size)
    return float(answer.value) + shifts
