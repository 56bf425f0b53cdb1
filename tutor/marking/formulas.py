"""The verdict on a typed formula: any form that is equal through the definitions is right."""

from decimal import Decimal
from functools import cache, partial
from typing import Any

from tutor.algebra.arithmetic import TooLarge, Undefined
from tutor.algebra.grammar import tidy
from tutor.algebra.printing import as_unicode
from tutor.algebra.ranks import ON_COLUMNS
from tutor.algebra.tree import Apply, Expr, Symbol, names
from tutor.errors import InputError, Unreadable
from tutor.marking.replies import WRONG_SIGN, slip_mark
from tutor.marking.verdict import Mark
from tutor.marking.worlds import SAMPLES, World, read, same
from tutor.stats import notation
from tutor.stats.graph import Graph, graph, needed

# Outside any sum, x, y and ŷ can only mean the chosen point.
_AT_THE_POINT = {"x": "at", "y": "observed", "yhat": "prediction", "e": "residual"}


def mark_formula(key: str, answer: str, transform_x: str = "", transform_y: str = "") -> Mark:
    """`key` is a quantity's name, or a formula that the answer must equal."""
    if key in graph("", "ln").quantities.keys() - graph().quantities.keys():
        transform_y = transform_y or "ln"
    scales = (transform_x, transform_y)
    formulas, (target, worlds) = graph(*scales), _key(key, scales)
    wanted = [world(target) for world in worlds]
    try:
        typed = _formula(str(answer), target, scales)
        if all(isinstance(value, Decimal) for value in wanted):
            typed = _at_the_point(typed, formulas)
        values = _values(worlds, typed)
    except Unreadable as error:
        return Mark("unreadable", str(error))
    reading = f"Read as {as_unicode(typed)}\n"
    if isinstance(target, Symbol) and target.name in names(typed):
        symbol = as_unicode(target)
        return Mark("unreadable", f"{reading}Give {symbol} in terms of other quantities.")
    if values is None:
        return Mark(
            "wrong", f"{reading}Not yet. For some data that has no value. Check the brackets."
        )
    if all(agreement := list(map(same, values, wanted))):
        return Mark("correct", f"Correct. {reading.strip()}")
    name = target.name if isinstance(target, Symbol) and target.name in formulas.quantities else ""
    wrong = (
        {slip: formulas.formula(name, slip.formula).expr for slip in formulas[name].slips}
        if name
        else {}
    )
    fits = [
        (slip, name)
        for slip, expr in (wrong | {WRONG_SIGN: Apply("neg", (target,))}).items()
        if (slipped := _values(worlds, expr)) and all(map(same, values, slipped))
    ]
    if fits:
        return slip_mark(formulas, name, fits, reading)
    if all(same(abs(a), abs(b)) for a, b in zip(values, wanted, strict=True)):
        return Mark("wrong", f"{reading}Not yet. The size is right, but it can get the sign wrong.")
    rests_on = needed(formulas.plan(frozenset(SAMPLES[0])), names(target))
    if {"at", "observed"} & {*names(typed)} - {*rests_on}:
        return Mark("wrong", f"{reading}Not yet. For the means, write xbar and ybar.")
    sometimes = " It holds for some data, but not for all." * any(agreement)
    return Mark("wrong", f"{reading}Not yet.{sometimes} Check it against what you meant.")


def _key(key: str, scales: tuple[str, str]) -> tuple[Expr, list[World]]:
    """The key as an expression, and the samples on which it has a value."""
    try:
        is_name = key in graph(*scales).quantities
        target = (
            graph(*scales).symbol(key)
            if is_name
            else read(key, notation.vocabulary(*scales)).sides[-1]
        )
        worlds = [world for world in _worlds(*scales) if _values([world], target)]
        if len(worlds) < 2:
            raise Unreadable("It has no value for ordinary data.")
        return target, worlds
    except Unreadable as error:
        raise InputError(f"The key must be a quantity or a formula. {error}") from None


def _formula(answer: str, target: Expr, scales: tuple[str, str]) -> Expr:
    """Without its label: "b = Sxy/Sxx" and "Sxy/Sxx = b" both give Sxy/Sxx."""
    relation = read(tidy(answer).lstrip("= "), notation.vocabulary(*scales))
    if set(relation.signs) - {"="}:
        raise Unreadable("Give a formula, and not an inequality.")
    labels = (target, Symbol("y", "y"), Symbol("yhat", "yhat"))
    return next(
        (side for side in reversed(relation.sides) if side not in labels), relation.sides[-1]
    )


def _at_the_point(expr: Expr, formulas: Graph) -> Expr:
    match expr:
        case Symbol(name) if name in _AT_THE_POINT:
            return formulas.symbol(_AT_THE_POINT[name])
        case Apply(op, args) if op != "sum" and op not in ON_COLUMNS:
            return Apply(op, tuple(_at_the_point(arg, formulas) for arg in args))
    return expr


@cache
def _worlds(scale_x: str, scale_y: str) -> list[World]:
    definition = partial(notation.definition, scale_x=scale_x, scale_y=scale_y)
    # Every transform can take a proportion.
    point = {
        name: Decimal("0.37") for name, scale in (("at", scale_x), ("observed", scale_y)) if scale
    }
    return [World(sample | point, definition) for sample in SAMPLES]


def _values(worlds: list[World], expr: Expr) -> list[Any] | None:
    try:
        return [world(expr) for world in worlds]
    except TooLarge:
        raise
    except Undefined:
        return None
