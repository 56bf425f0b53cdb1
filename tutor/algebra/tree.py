"""Expressions, kept exactly as they were written: nothing here reorders or simplifies."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal


@dataclass(frozen=True, slots=True)
class Symbol:
    """`name` identifies it (mean_x); `spelling` is how a formula writes it (xbar)."""

    name: str
    spelling: str = field(compare=False)


@dataclass(frozen=True)
class Apply:
    """One of + - * / ^ neg, or a function such as sqrt or sum, with its operands."""

    op: str
    args: tuple["Expr", ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for arg in self.args for name in names(arg)))


Expr: TypeAlias = Number | Symbol | Apply


@dataclass(frozen=True, slots=True)
class Relation:
    """A chain such as a = b ≤ c. A lone expression is a chain with no signs."""

    sides: tuple[Expr, ...]
    signs: tuple[str, ...]

    def links(self) -> Iterator[tuple[Expr, str, Expr]]:
        return zip(self.sides, self.signs, self.sides[1:], strict=False)


def equation(*sides: Expr) -> Relation:
    return Relation(sides, ("=",) * (len(sides) - 1))


def walk(expr: Expr) -> Iterator[Expr]:
    yield expr
    if isinstance(expr, Apply):
        for arg in expr.args:
            yield from walk(arg)


def names(expr: Expr) -> tuple[str, ...]:
    """The symbols' names, once each, in reading order."""
    if isinstance(expr, Apply):
        return expr.names
    return (expr.name,) if isinstance(expr, Symbol) else ()


def uses(expr: Expr, *ops: str) -> bool:
    return any(isinstance(node, Apply) and node.op in ops for node in walk(expr))


def fold(expr: Expr, leaf: Callable[[Number | Symbol], T], apply: Callable[[str, list[T]], T]) -> T:
    """Compute something from the leaves up."""
    if isinstance(expr, Apply):
        return apply(expr.op, [fold(arg, leaf, apply) for arg in expr.args])
    return leaf(expr)


def substitute(expr: Expr, replacements: Mapping[str, Expr]) -> Expr:
    match expr:
        case Symbol(name):
            return replacements.get(name, expr)
        case Apply(op, args):
            return Apply(op, tuple(substitute(arg, replacements) for arg in args))
    return expr
