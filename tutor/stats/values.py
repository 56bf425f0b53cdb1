"""The first engine: the graph's formulas, evaluated exactly and only when they are needed."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, cast

from tutor.algebra.arithmetic import Undefined, Value, evaluate
from tutor.stats.graph import Graph


class NoValue(Undefined):
    """A quantity is undefined for these data. The message is the reason."""


class Values:
    """Unchecked. What a user sees goes through `Analysis`, which adds the second engine."""

    def __init__(self, graph: Graph, given: Mapping[str, Value]) -> None:
        self.graph = graph
        self.given = given
        self.plan = graph.plan(frozenset(given))
        self._known = dict(given)

    def __contains__(self, name: str) -> bool:
        """Whether the given figures reach the quantity. It may still be undefined."""
        return name in self.given or name in self.plan

    def __getitem__(self, name: str) -> Any:
        if name not in self._known:
            try:
                self._known[name] = evaluate(self.plan[name].expr, self.__getitem__)
            except NoValue:
                raise
            except Undefined:
                reason = self.graph[name].undefined or "with these figures it would divide by zero"
                raise NoValue(reason) from None
        return self._known[name]

    def get(self, name: str) -> Decimal | None:
        try:
            return cast(Decimal, self[name]) if name in self else None
        except NoValue:
            return None

    def fix(self, name: str, value: Decimal, *stale: str) -> None:
        """Overrule a value, before anything but `stale` has been worked out from it."""
        kept = {k: v for k, v in self._known.items() if k not in stale or k in self.given}
        self._known = kept | {name: value}
