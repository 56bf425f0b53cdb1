"""The formula graph: every quantity, with its formula written once."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain

from tutor.algebra.grammar import Vocabulary, parse
from tutor.algebra.tree import Expr, Symbol, names
from tutor.errors import InputError, nearest
from tutor.stats.graph.calibration import estimate_of_x
from tutor.stats.graph.changes import changes
from tutor.stats.graph.correlation import CORRELATION
from tutor.stats.graph.critical import CRITICAL
from tutor.stats.graph.inference import INFERENCE, prediction
from tutor.stats.graph.quantity import Quantity
from tutor.stats.graph.ranks import RankTests, ranks
from tutor.stats.graph.regression import ANOVA, LINE
from tutor.stats.graph.summary import INPUTS, SUMMARY


@dataclass(frozen=True)
class Formula:
    """One way to a quantity."""

    quantity: str
    expr: Expr
    inputs: tuple[str, ...]


Plan = dict[str, Formula]
_ALSO = dict.fromkeys(["ci", "interval", "upper"], "lower")


class Graph:
    def __init__(
        self, quantities: Iterable[Quantity], read: Callable[[str], Expr] | None = None
    ) -> None:
        """Graphs whose symbols mean the same can share one `read`, which parses a formula once."""
        self.quantities = {quantity.name: quantity for quantity in quantities}
        self.vocabulary = Vocabulary(
            {
                word: self.symbol(quantity.name)
                for quantity in self
                for word in (*quantity.aliases.split(), quantity.name, quantity.symbol)
            }
        )
        self._read = read or partial(parse, vocabulary=self.vocabulary)
        self.formula = cache(self._formula)
        self.plan = cache(self._plan)

    def __getitem__(self, name: str) -> Quantity:
        return self.quantities[name]

    def __iter__(self) -> Iterator[Quantity]:
        return iter(self.quantities.values())

    def symbol(self, name: str) -> Symbol:
        return Symbol(name, self[name].symbol)

    def find(self, word: str) -> Quantity:
        """The quantity that a user means, by name or by symbol."""
        symbol = self.vocabulary.find(word.strip().replace("-", "_"))
        if symbol and (self[symbol.name].formula or symbol.name == "n"):
            quantity = self[symbol.name]
            if not quantity.column:
                return quantity
        if word in whole_graph().quantities.keys() - self.quantities.keys():
            v = whole_graph()[word].undoes or ("x" if word.endswith("_x") else "y")
            raise InputError(
                f"{word} needs a transformed {v.upper()}. Use --transform-{v} ln on a file."
            )
        # A word such as t or se is part of several names.
        parts = {_ALSO.get(each, each) for each in re.split("[-_ ]", word.lower())} - {"value"}
        alike = [
            q.name
            for q in self
            if parts <= {*q.name.replace("upper", "lower").split("_")} and not q.helper
        ]
        offer = nearest(word, (q.name for q in self if q.formula and not q.helper))
        offer = " For every row, add --residuals." if "residuals" in parts else offer
        offer = " For a picture, add --plot a:points." if parts & {"plot", "scatter"} else offer
        offer = f" Did you mean one of {', '.join(alike)}?" if len(alike) > 1 else offer
        raise InputError(f"There is no quantity '{word[:40]}'.{offer} `tutor formulas` lists them.")

    def _formula(self, name: str, text: str = "") -> Formula:
        """A formula for the named quantity: its own, unless another is given."""
        expr = self._read(text or self[name].formula)
        return Formula(name, expr, names(expr))

    def textbook(self, name: str) -> list[Formula]:
        """The quantity's own formula, and then its other routes."""
        texts = (self[name].formula, *self[name].routes)
        return [self.formula(name, text) for text in texts if text]

    def _plan(self, given: frozenset[str]) -> Plan:
        """A formula for each quantity within reach of the given ones, inputs before results.

        It keeps to the quantities' own formulas where it can, and otherwise takes the fewest
        detours and then the fewest steps: r, sx and sy lead straight to the slope.
        """
        plan: Plan = {}
        steps: dict[str, frozenset[str]] = dict.fromkeys(given, frozenset())
        detours: set[str] = set()

        def cost(formula: Formula) -> tuple[int, int]:
            before = frozenset().union(*(steps[name] for name in formula.inputs))
            return len(before & detours) + (formula is not own.get(formula.quantity)), len(before)

        def ready(formulas: Iterable[Formula]) -> list[Formula]:
            return [f for f in formulas if f.quantity not in steps and steps.keys() >= {*f.inputs}]

        def take(formula: Formula) -> None:
            name = formula.quantity
            plan[name] = formula
            steps[name] = frozenset({name}).union(*(steps[each] for each in formula.inputs))

        own = {q.name: self.formula(q.name) for q in self if q.formula}
        while plain := ready(own.values()):
            for formula in plain:
                take(formula)
        left = [q for q in self if q.name not in steps]
        ways = [own[q.name] for q in left if q.formula]
        ways += [self.formula(q.name, text) for q in left for text in q.routes + q.rearranged]
        while possible := ready(ways):
            take(best := min(possible, key=cost))
            if best is not own.get(best.quantity):
                detours.add(best.quantity)
        return plan


def needed(plan: Plan, wanted: Iterable[str], known: Collection[str] = ()) -> list[str]:
    """The wanted quantities and all that they rest on, each after its inputs."""
    order: dict[str, None] = {}

    def visit(name: str) -> None:
        if name not in order:
            for each in plan[name].inputs if name in plan and name not in known else ():
                visit(each)
            order[name] = None

    for name in wanted:
        visit(name)
    return list(order)


@cache
def _read(text: str) -> Expr:
    return parse(text, whole_graph().vocabulary)


@cache
def _graph(scale_x: str, scale_y: str, tests: RankTests) -> Graph:
    groups = (INPUTS, SUMMARY, CORRELATION, LINE, ANOVA, INFERENCE, prediction(scale_x, scale_y))
    further = (CRITICAL, changes(scale_y), estimate_of_x(scale_x, scale_y), ranks(tests))
    return Graph(chain(*groups, *further), _read)


def graph(scale_x: str = "", scale_y: str = "", tests: RankTests | None = None) -> Graph:
    """The graph for variables with these transforms."""
    return _graph(scale_x, scale_y, tests or RankTests())


def whole_graph() -> Graph:
    """With the quantities that only a transform brings."""
    return graph("ln", "ln")
