"""Recognising the right working in typed arithmetic, however its figures were rounded."""

from contextlib import suppress
from decimal import Decimal
from itertools import islice, product

from tutor.algebra.arithmetic import Undefined, operate
from tutor.algebra.figures import significant
from tutor.algebra.tree import Expr, Number, Symbol, fold, walk
from tutor.marking.reach import Reach

_MOST_TRIED = 64


def is_right_but_for_rounding(working: Expr, reach: Reach) -> bool:
    """Whether it gives the answer once each figure is put back as the value that it rounds."""
    analysis, nodes = reach.analysis, [*walk(working)]
    if any(isinstance(node, Symbol) for node in nodes):
        return False
    inputs = {name for ways in reach.routes.values() for way in ways for name in way.inputs}
    known = {
        abs(analysis.values.get(n) or Decimal(0)) for n in inputs if not analysis.graph[n].column
    }

    def meanings(figure: Decimal) -> list[Decimal]:
        digits = len(figure.as_tuple().digits)
        return [
            *sorted(v for v in known if digits > 1 and significant(v, digits) == figure),
            figure,
        ]

    figures = [*dict.fromkeys(node.value for node in nodes if isinstance(node, Number))]
    exact = analysis[reach.target]
    for chosen in islice(product(*map(meanings, figures)), _MOST_TRIED):
        with suppress(Undefined, ArithmeticError):
            if (
                abs(_value(working, dict(zip(figures, chosen, strict=True))) - exact)
                <= abs(exact) / 10**12
            ):
                return True
    return False


def _value(working: Expr, unrounded: dict[Decimal, Decimal]) -> Decimal:
    def leaf(node: Number | Symbol) -> Decimal:
        assert isinstance(node, Number)
        return unrounded[node.value]

    value: Decimal = fold(working, leaf, operate)
    return value
