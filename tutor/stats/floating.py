"""The graph's formulas in floating point, for whole curves and for thousands of samples at once."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from tutor.algebra.arithmetic import FLOATING
from tutor.algebra.tree import Expr, Number, Symbol, fold
from tutor.data.sources import Floats
from tutor.errors import disagreement
from tutor.stats import numeric
from tutor.stats.graph import Plan, graph


def operate(op: str, args: list[Any]) -> Any:
    """A sum runs down the first axis."""
    return args[0].sum(axis=0) if op == "sum" else FLOATING[op](*args)


def in_floats(expr: Expr, value_of: Callable[[str], Any]) -> Any:
    def leaf(node: Number | Symbol) -> Any:
        return float(node.value) if isinstance(node, Number) else value_of(node.name)

    return fold(expr, leaf, operate)


class Unrounded(dict[str, Any]):
    """Each quantity of the plan, worked out when it is wanted. It is not cross-checked."""

    def __init__(self, plan: Plan, given: Mapping[str, Any]) -> None:
        super().__init__(given)
        self._plan = plan

    def __missing__(self, name: str) -> Any:
        with np.errstate(all="ignore"):
            self[name] = value = in_floats(self._plan[name].expr, self.__getitem__)
        return value


class Batch:
    """Each column of `x` and `y` is a sample, and `batch["r"]` holds the r of each."""

    def __init__(self, x: Floats, y: Floats, level: float = 0.95, at: float = 0) -> None:
        self.x, self.y, self._level, self._at = x, y, level, at
        given = {"x": x, "y": y, "n": len(x), "level": level, "at": at}
        self._values = Unrounded(graph().plan(frozenset(given)), given)

    def __getitem__(self, name: str) -> Floats:
        values: Floats = np.broadcast_to(self._values[name], self.x.shape[1:])
        if not np.allclose(values, self._refitted[name], rtol=1e-5, atol=1e-7):
            raise disagreement(name)
        return values

    @cached_property
    def _refitted(self) -> numeric.Results:
        origin = np.zeros(self.x.shape[1])
        points = numeric.Points((origin, origin), self.x, self.y, origin + self._at)
        return numeric.recompute(points, self._level)
