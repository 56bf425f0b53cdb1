"""The graph's formulas in floating point, for whole curves and for thousands of samples at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from tutor.algebra.arithmetic import FLOATING
from tutor.algebra.tree import Expr, Number, Symbol, fold
from tutor.data.sources import Floats
from tutor.errors import Disagreement
from tutor.stats import numeric
from tutor.stats.graph import graph

# How many samples of a batch the second engine refits.
CHECKED = 20


def in_floats(expr: Expr, value_of: Callable[[str], Any]) -> Any:
    """A sum runs down the first axis."""

    def leaf(node: Number | Symbol) -> Any:
        return float(node.value) if isinstance(node, Number) else value_of(node.name)

    def apply(op: str, args: list[Any]) -> Any:
        return args[0].sum(axis=0) if op == "sum" else FLOATING[op](*args)

    return fold(expr, leaf, apply)


class Batch:
    """Each column of `x` and `y` is a sample, and `batch["r"]` holds the r of each."""

    def __init__(self, x: Floats, y: Floats, level: float = 0.95, at: float = 0) -> None:
        self.x, self.y, self._level, self._at = x, y, level, at
        self._known: dict[str, Any] = {"x": x, "y": y, "n": len(x), "level": level, "at": at}
        self._plan = graph().plan(frozenset(self._known))

    def _value(self, name: str) -> Any:
        if name not in self._known:
            with np.errstate(all="ignore"):
                self._known[name] = in_floats(self._plan[name].expr, self._value)
        return self._known[name]

    def __getitem__(self, name: str) -> Floats:
        values: Floats = np.broadcast_to(self._value(name), self.x.shape[1:])
        again = [results[name] for results in self._refitted]
        if not np.allclose(values[:CHECKED], again, rtol=1e-5, atol=1e-7):
            raise Disagreement(
                f"The formulas and SciPy disagree about {name}, so nothing is shown. "
                "This is a fault in the tutor: please report it, with your settings."
            )
        return values

    @cached_property
    def _refitted(self) -> list[numeric.Results]:
        columns = zip(self.x.T[:CHECKED], self.y.T[:CHECKED], strict=True)
        samples = (numeric.Points((0, 0), x, y, self._at) for x, y in columns)
        return [numeric.recompute(points, self._level) for points in samples]
