"""A crowd of imagined students, each with their own route and rounding, worked out all at once.

Each array holds one value for each student. Where they land is the range of honest answers.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.algebra.arithmetic import FLOATING
from tutor.algebra.tree import Apply, Expr, Number, Symbol, names
from tutor.data.sources import CENTRED, Floats, Sample
from tutor.stats.analysis import Analysis
from tutor.stats.floating import operate
from tutor.stats.graph import Formula, Graph, Plan, needed

Routes = Mapping[str, list[Formula]]

# The chance that a student rounds a given figure, a named result, and a step within a formula.
_HABITS = np.array(
    [
        (1, 1, 0),
        (1, 1, 1),
        (0, 1, 0),
        (0, 1, 1),
        (1, 0, 0),
        (0.5, 0.5, 0),
        (0.5, 0.5, 0.5),
        (0.8, 0.8, 0.3),
    ]
)
GIVEN, NAMED, INNER = range(3)
# The rows of a printed t table past 30 df.
TABLE_DF = np.array([*range(1, 31), 40, 50, 60, 80, 100, 120, 200, 1000])
# Nobody adds up more rows than this by hand.
_BY_HAND = 60
_POWERS = 10.0 ** np.arange(-300, 309)


def to_figures(values: Any, figures: Any) -> Floats:
    """Round half up, allowing for the double that stands just below a decimal half."""
    size = np.abs(values)
    places = figures - 1 - np.floor(np.log10(size))
    scale = _POWERS.take(places.astype(int) + 300, mode="clip")
    rounded: Floats = np.copysign(np.floor(size * scale + 0.500000001) / scale, values)
    return rounded


@cache
def _habits(size: int) -> Floats:
    return np.ascontiguousarray(_HABITS[np.arange(size) % len(_HABITS)].T)


@cache
def is_steady(size: int) -> NDArray[np.bool_]:
    """Which students of a crowd leave nothing to chance."""
    return np.resize((_HABITS % 1 == 0).all(axis=1), size)


def textbook_routes(
    graph: Graph, plan: Plan, target: str, start: set[str]
) -> dict[str, list[Formula]]:
    """Every route from the starting figures to the target that does not go round in a circle."""
    routes: dict[str, list[Formula]] = {}

    def visit(name: str, path: set[str]) -> None:
        if name in routes or name in start:
            return
        path = path | {name}

        def is_open(each: str) -> bool:
            reachable = each in start or each in plan
            ancestors = needed(plan, [each], start | routes.keys()) if reachable else []
            return reachable and all(a not in path and (a in start or a in plan) for a in ancestors)

        usable = []
        for formula in dict.fromkeys([plan[name], *graph.textbook(name)]):
            if all(map(is_open, formula.inputs)):
                usable.append(formula)
                for each in formula.inputs:
                    visit(each, path)
        routes[name] = usable

    visit(target, set())
    return routes


@dataclass
class Crowd:
    """`figures` is how many each student carries; None is a crowd that never rounds."""

    analysis: Analysis
    routes: Routes
    size: int
    figures: NDArray[np.int_] | None = None
    # The route that each student takes to a quantity. Where none is set, they choose at random.
    choices: Mapping[str, Any] = field(default_factory=dict)
    # Values that some students hold in place of the right one: NaN for everyone else.
    changes: Mapping[str, Floats] = field(default_factory=dict)
    # The answer, which is left as the calculator shows it, since it may be copied to any length.
    last: str = ""

    def __post_init__(self) -> None:
        self._values: dict[str, Any] = {}

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(0)

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            with np.errstate(all="ignore"):
                value = self._derived(name) if name in self.routes else self._given(name)
            if name in self.changes:
                value = np.where(np.isnan(self.changes[name]), value, self.changes[name])
            self._values[name] = value
        return self._values[name]

    def result(self, expr: Expr) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self._carried(self._work(expr), NAMED) * np.ones(self.size))

    def _given(self, name: str) -> Any:
        analysis = self.analysis
        if analysis.graph[name].column:
            return analysis.values[name].astype(float)[:, None]
        if (value := analysis.values.get(name)) is None:
            return np.nan
        if self._is_exact(name):
            return float(value)
        by_hand = isinstance(analysis.source, Sample) and len(analysis.source.x) <= _BY_HAND
        if by_hand and self.figures is not None and name in CENTRED:
            return self._carried(self._from_rows(name, float(value), self.figures), GIVEN)
        return self._carried(np.full(self.size, float(value)), GIVEN)

    def _from_rows(self, name: str, exact: float, figures: NDArray[np.int_]) -> Floats:
        """Those who round within formulas also round each row's square or product."""
        plan, graph = self.analysis.plan, self.analysis.graph
        routes = {name: [plan[name]]}
        few = Crowd(self.analysis, routes, 2 * len(_HABITS), np.repeat([3, 4], len(_HABITS)))
        with np.errstate(all="ignore"):
            sums = few._work(graph.formula(name).expr)
        own = sums[(figures > 3) * len(_HABITS) + np.arange(self.size) % len(_HABITS)]
        rounds = self._random.random(self.size) < _habits(self.size)[INNER] / 2
        return np.asarray(np.where(rounds, own, exact), float)

    def _derived(self, name: str) -> Any:
        routes = self.routes[name]
        choice = self.choices.get(name)
        if choice is None:
            choice = self._random.integers(len(routes), size=self.size) if len(routes) > 1 else 0
        if np.ndim(choice):
            value = np.choose(choice, [self._work(route.expr) for route in routes])
        else:
            value = self._work(routes[int(choice)].expr)
        if self.analysis.graph[name].count:
            return value
        value = value if name == self.last else self._carried(value, NAMED)
        if self.figures is not None and (short := self.analysis.study.lecture_figures.get(name)):
            value = np.where(self._some(self.figures, 0.2), to_figures(value, short), value)
        return value

    def _work(self, expr: Expr) -> Any:
        match expr:
            case Number(value):
                return float(value)
            case Symbol(name):
                return self[name]
            case Apply(op, args):
                operands = [self._operand(arg) for arg in args]
        return self._t_table(*operands) if op == "t_quantile" else operate(op, operands)

    def _operand(self, expr: Expr) -> Any:
        value = self._work(expr)
        if self.figures is None or not isinstance(expr, Apply):
            return value
        is_exact = all(map(self._is_exact, names(expr)))
        return value if is_exact and _is_tidy(value) else self._carried(value, INNER)

    def _is_exact(self, name: str) -> bool:
        return name == "level" or self.analysis.graph[name].count

    def _t_table(self, p: Any, df: Any) -> Any:
        """Some read the table's row above or below, where it has none for their df."""
        quantile = FLOATING["t_quantile"]
        if self.figures is None or np.ndim(p) or np.ndim(df) or df in TABLE_DF or not df > 30:
            return quantile(p, df)
        row = np.searchsorted(TABLE_DF, df)
        near = quantile(p, TABLE_DF[row - 1 : row + 1].astype(float))
        return np.where(
            self._some(self.figures, 0.2), self._random.choice(near, self.size), quantile(p, df)
        )

    def _some(self, figures: NDArray[np.int_], share: float) -> NDArray[np.bool_]:
        """A share of those who carry three figures."""
        return np.asarray((figures == 3) & (self._random.random(self.size) < share))

    def _carried(self, value: Any, kind: int) -> Any:
        if self.figures is None or (np.ndim(value) > 1 and len(value) > _BY_HAND):
            return value
        rounds = self._random.random(self.size) < _habits(self.size)[kind]
        return np.where(rounds, to_figures(value, self.figures), value)


def _is_tidy(value: Any) -> bool:
    """n − 2 and (1 + level)/2 are never rounded, though 1/n is."""
    return bool(np.all(np.abs(np.round(value, 7) - value) < 1e-12))
