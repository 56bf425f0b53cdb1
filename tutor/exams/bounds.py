"""The furthest that rounding can carry an answer, for many versions of a question at once.

A crowd of replays can miss the unluckiest student. Here each value is an interval that holds it
rounded and unrounded, by every route, so that nobody can land outside.
"""

from dataclasses import dataclass, field
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from tutor.algebra.tree import Apply, Expr, Number, Symbol, names, uses
from tutor.marking.replay import TABLE_DF, Routes, to_figures
from tutor.stats.floating import Unrounded, operate
from tutor.stats.graph import Graph

# The lowest and the highest value. For a value that is exact, they are one object.
Interval = tuple[Any, Any]


def hull(*values: Any) -> Interval:
    return reduce(np.minimum, values), reduce(np.maximum, values)


@dataclass
class Bounds:
    """For students who round any value, or none, to `figures` figures or to one more."""

    graph: Graph
    routes: Routes
    exact: Unrounded
    figures: int
    _known: dict[str, Interval] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Interval:
        if name not in self._known:
            with np.errstate(all="ignore"):
                self._known[name] = self._value(name)
        return self._known[name]

    def _value(self, name: str) -> Interval:
        if self._is_exact(name):
            return (value := self.exact[name]), value
        if name not in self.routes:
            return self._carried((self.exact[name], self.exact[name]))
        ends = (end for route in self.routes[name] for end in self._work(route.expr))
        return self._carried(hull(*ends))

    def _is_exact(self, name: str) -> bool:
        return name in ("level", "rank_x", "rank_y") or self.graph[name].count

    def _carried(self, interval: Interval) -> Interval:
        """Rounding keeps order, so only the two ends need it."""
        ends = np.array(np.broadcast_arrays(*interval))
        figures = np.reshape([self.figures, self.figures + 1], (2, *[1] * ends.ndim))
        rounded = to_figures(ends, figures)
        return np.minimum(ends[0], rounded[:, 0].min(0)), np.maximum(ends[1], rounded[:, 1].max(0))

    def _operand(self, expr: Expr) -> Interval:
        low, high = self._work(expr)
        if not isinstance(expr, Apply) or (low is high and _is_tidy(expr)):
            return low, high
        return self._carried((low, high))

    def _work(self, expr: Expr) -> Interval:
        match expr:
            case Number(value):
                return (figure := float(value)), figure
            case Symbol(name):
                return self[name]
            case Apply(op, args):
                operands = [self._operand(arg) for arg in args]
        if op == "t_quantile" and self.figures < 4:
            operands[1] = _table_rows(operands[1][0])
        # Each operation rises or falls steadily, except across zero, so corners are extremes.
        corners = product(*([low] if low is high else [low, high] for low, high in operands))
        low, high = hull(*(operate(op, [*corner]) for corner in corners))
        if low is not high and op in ("abs", "^", "/"):
            least, most = operands[op == "/"]
            across = (least < 0) & (most > 0)
            if op == "/":
                return np.where(across, -np.inf, low), np.where(across, np.inf, high)
            return np.where(across, 0, low), high
        return low, high


def _is_tidy(expr: Apply) -> bool:
    """Of steps from exact figures, n − 2 and (1 + level)/2 are never rounded, though 1/n is."""
    is_whole = not uses(expr, "/", "sqrt", "ln", "log10")
    return "quantile" not in expr.op and (names(expr) == ("level",) or is_whole)


def _table_rows(df: Any) -> Interval:
    """The rows above and below, where a printed table has none for this df."""
    below = TABLE_DF[np.searchsorted(TABLE_DF, df, side="right") - 1]
    return below, np.maximum(df, TABLE_DF.take(np.searchsorted(TABLE_DF, df), mode="clip"))
