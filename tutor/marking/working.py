"""Recognising the formula behind typed arithmetic, however its figures were rounded."""

from contextlib import suppress
from decimal import Decimal
from itertools import islice, product

from tutor.algebra.arithmetic import Undefined, operate
from tutor.algebra.figures import significant
from tutor.algebra.tree import Expr, Number, Symbol, fold, names, walk
from tutor.marking.reach import Detour, Reach

_MOST_TRIED = 64


def is_right_but_for_rounding(working: Expr, reach: Reach) -> bool:
    return any(_same(value, reach.exact) for value in _unrounded(working, reach))


def slips_but_for_rounding(working: Expr, reach: Reach) -> list[Detour]:
    values = _unrounded(working, reach)
    return [slip for slip in reach.own_slips if any(_same(each, slip.value) for each in values)]


def _same(value: Decimal, aim: float) -> bool:
    return abs(float(value) - aim) <= 1e-11 * abs(aim)


def figure_of(leaf: Number | Symbol) -> Decimal:
    assert isinstance(leaf, Number)
    return leaf.value


def _unrounded(working: Expr, reach: Reach) -> list[Decimal]:
    """What it gives once each figure is put back as a value that rounds to it."""
    if names(working):
        return []
    analysis = reach.analysis
    inputs = {name for ways in reach.routes.values() for way in ways for name in way.inputs}
    known = {
        abs(analysis.values.get(n) or Decimal(0)) for n in inputs if not analysis.graph[n].column
    }

    def meanings(figure: Decimal) -> list[Decimal]:
        digits = len(figure.as_tuple().digits)
        rounded = (value for value in known if significant(value, digits) == figure)
        return [*sorted(rounded if digits > 1 else ()), figure]

    figures = [*dict.fromkeys(node.value for node in walk(working) if isinstance(node, Number))]
    values = []
    for chosen in islice(product(*map(meanings, figures)), _MOST_TRIED):
        with suppress(Undefined, ArithmeticError):
            values.append(_value(working, dict(zip(figures, chosen, strict=True))))
    return values


def _value(working: Expr, unrounded: dict[Decimal, Decimal]) -> Decimal:
    value: Decimal = fold(working, lambda leaf: unrounded[figure_of(leaf)], operate)
    return value
