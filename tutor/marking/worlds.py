"""Deciding whether two typed expressions are equal, by their values on a few fixed samples.

The samples differ in n and in the sign of everything that has one. Equal to fourteen figures on
them all is as good as equal; and unlike simplification, evaluation always ends.
"""

import re
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random
from typing import Any

import numpy as np

from tutor.algebra.arithmetic import Undefined, operate, precisely
from tutor.algebra.grammar import Vocabulary, parse_relation, tidy
from tutor.algebra.tree import Apply, Expr, Number, Relation, Symbol, substitute, walk
from tutor.errors import Unreadable
from tutor.stats import notation


def _sample(x: str, y: str, **figures: str) -> dict[str, Any]:
    columns = {"x": np.array([*map(Decimal, x.split())]), "y": np.array([*map(Decimal, y.split())])}
    given = {
        name: Decimal(figure)
        for name, figure in (
            figures
            | {
                "level": "0.95",
                "null": "0.73",
                "null_rho": "0.31",
                "significance": "0.01",
                "per": "2.7",
            }
        ).items()
    }
    return columns | given | {"n": Decimal(len(columns["x"]))}


# The first is small and round, for counter-examples.
SAMPLES = [
    _sample(
        "1 2 4 5",
        "3 4 11 10",
        at="7",
        observed="9",
        alpha="2",
        beta="3",
        sigma="5",
        rho="0.6",
        eps0="0.7",
    ),
    _sample(
        "0.3 1.9 2.2 4.1 5.7 7.3 9.4",
        "8.1 9.7 5.2 6.9 3.3 4.8 0.6",
        at="1.3",
        observed="8.9",
        alpha="7.1",
        beta="-0.83",
        sigma="1.7",
        rho="-0.41",
        eps0="-0.9",
    ),
    _sample(
        "-9.1 -7.4 -6.8 -3.5 -2.9 1.2",
        "-3.7 -8.3 -1.9 -6.1 -7.7 -9.8",
        at="-11.3",
        observed="2.3",
        alpha="-5.3",
        beta="-0.37",
        sigma="2.9",
        rho="-0.23",
        eps0="1.9",
    ),
    _sample(
        "11 13 17 19 23 29 31 37 41 43 53",
        "-8.3 -2.9 -6.1 0.7 -3.3 4.9 1.3 2.1 9.7 3.9 8.9",
        at="19.7",
        observed="0.61",
        alpha="-9.7",
        beta="0.29",
        sigma="3.1",
        rho="0.77",
        eps0="-2.3",
    ),
]

_RESPELLINGS = [
    (r"\bcov(?:ariance)? ?\( ?[xy] ?, ?[xy] ?\)", " cov "),
    (r"\bcorr? ?\( ?[xy] ?, ?[xy] ?\)", " r "),
    (r"\b(mean|sd|var) ?\( ?([xy]) ?\)", r" \1_\2 "),
    (r"\bs\^2_?([xy])\b", r" var_\1 "),
    (r"\b(SE|SS|MS) ?\( ?([a-z]\w*) ?\)", r" \1_\2 "),
    (r"\bQ ?\((?= ?0?\.9)", "t_quantile("),
    (r"(?<![\d.])1\.96(?![\d.])", " z_crit "),
]
_STEP = Number(Decimal("1e-12"))


def read(typed: str, vocabulary: Vocabulary | None = None) -> Relation:
    """A student's line, in the tutor's notation or the forms that R and other courses use."""
    text = tidy(typed)
    if re.search(r"\bm ?\*? ?x", text):
        # In y = mx + b, b is the intercept.
        text = re.sub(r"\bm ?\*? ?(?=x)", "slope*", re.sub(r"\b[bc]\b", "a", text))
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    relation = parse_relation(text, vocabulary or notation.vocabulary())
    if any(_order(side) > 2 for side in relation.sides):
        raise Unreadable("Second derivatives are the highest that are needed here.")
    return relation


def _order(expr: Expr) -> int:
    return (expr.op == "diff") + max(map(_order, expr.args)) if isinstance(expr, Apply) else 0


def same(left: Any, right: Any) -> bool:
    with precisely():
        gap, size = abs(left - right), abs(left) + abs(right)
        return bool(np.all(gap <= size * Decimal("1e-14") + Decimal("1e-20")))


@dataclass
class World:
    """One sample. An opaque symbol, or a whole sum, takes an arbitrary value from `atoms`."""

    sample: dict[str, Any]
    definition: Callable[[str], Expr | None] = notation.definition
    opaque: Collection[str] = ()
    whole_sums: bool = False
    atoms: dict[Hashable, Decimal] = field(default_factory=dict)
    _known: dict[str, Any] = field(default_factory=dict, init=False)

    def __call__(self, expr: Expr) -> Any:
        with precisely():
            return self._value(expr)

    def _value(self, expr: Expr) -> Any:
        match expr:
            case Number(value):
                return value
            case Symbol(name):
                if name not in self._known:
                    self._known[name] = self._symbol(expr)
                return self._known[name]
            case Apply("sum", (term,)):
                return self._sum(self._value(term))
            case Apply("diff", (function, variable)):
                return self._value(_difference(function, variable))
            case Apply(op, args):
                return operate(op, [self._value(arg) for arg in args])

    def _symbol(self, symbol: Symbol) -> Any:
        if symbol.name in self.opaque:
            return self._atom(symbol.name)
        if symbol.name in self.sample:
            return self.sample[symbol.name]
        if (tree := self.definition(symbol.name)) is None:
            raise Undefined(f"{symbol.spelling} has no value here.")
        return self._value(tree)

    def _sum(self, terms: Any) -> Any:
        if isinstance(terms, Decimal):
            return self.sample["n"] * terms
        if self.whole_sums:
            # Sums whose terms are in proportion are one atom, so that Σ2u is still 2·Σu.
            pivot = max(terms, key=lambda term: round(abs(term), 20))
            shape = tuple(round(term / pivot, 15) for term in terms) if round(pivot, 20) else (1,)
            if set(shape) != {1}:
                return pivot * self._atom(shape)
        return operate("sum", [terms])

    def _atom(self, key: Hashable) -> Decimal:
        if key not in self.atoms:
            seed = len(self.atoms) + 100 * len(self.sample["x"])
            self.atoms[key] = Decimal(Random(seed).uniform(0.2, 0.8))
        return self.atoms[key]


def _difference(function: Expr, variable: Expr) -> Expr:
    """A central difference, which at this step and precision is the derivative."""
    if not isinstance(variable, Symbol) or variable.name not in ("intercept", "slope"):
        raise Undefined("Differentiate with respect to a or b.")
    if isinstance(function, Apply) and function.op == "diff":
        function = _difference(*function.args)
    for name in ("Q", "e", "yhat"):
        if (tree := notation.definition(name)) and Symbol(name, name) in walk(function):
            function = substitute(function, {name: tree})
    up, down = (substitute(function, {variable.name: Apply(op, (variable, _STEP))}) for op in "+-")
    return Apply("/", (Apply("-", (up, down)), Apply("+", (_STEP, _STEP))))
