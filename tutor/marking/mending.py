"""Typed arithmetic that is right but for its brackets, or for one sign."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from tutor.algebra.arithmetic import FLOATING
from tutor.algebra.tree import Apply, Expr, Number, fold, names, walk
from tutor.marking.reach import Reach
from tutor.marking.working import figure_of, is_right_but_for_rounding

# The longest working that is put right, in numbers and signs, and how many ways are tried.
_LONGEST, _MOST_MENDED = 40, 300
_BINARY = ("+", "-", "*", "/", "^")
Edit = Callable[[Expr], Iterator[Expr]]


def small_fault(working: Expr, reach: Reach) -> str:
    """What to say if other brackets, or one other sign, would make the working right."""
    if names(working) or len([*walk(working)]) > _LONGEST:
        return ""
    for edit, times, reply in (
        (_other_sign, 1, "The right figures are there, but a sign is wrong. Check each minus."),
        (_other_brackets, 3, "The right figures are there, but not the right brackets."),
    ):
        for mended in islice(_edited(working, edit, times), _MOST_MENDED):
            if _is_near(mended, reach) and is_right_but_for_rounding(mended, reach):
                return reply
    return ""


def _is_near(working: Expr, reach: Reach) -> bool:
    with np.errstate(all="ignore"):
        value = fold(working, lambda n: float(figure_of(n)), lambda op, args: FLOATING[op](*args))
    return bool(abs(value - reach.exact) <= abs(reach.exact) / 5)


def _other_sign(expr: Expr) -> Iterator[Expr]:
    match expr:
        case Number():
            yield Apply("neg", (expr,))
        case Apply("+" | "-" as op, args):
            yield Apply("+" if op == "-" else "-", args)


def _other_brackets(expr: Expr) -> Iterator[Expr]:
    """The same figures and signs in the same order, with one bracket moved."""
    match expr:
        case Apply(outer, (Apply(inner, (a, b)), c)) if outer in _BINARY and inner in _BINARY:
            yield Apply(inner, (a, Apply(outer, (b, c))))
        case Apply(outer, (Apply(function, (a,)), b)) if outer in _BINARY:
            yield Apply(function, (Apply(outer, (a, b)),))
        case Apply(function, (Apply(inner, (a, b)),)) if inner in _BINARY:
            yield Apply(inner, (Apply(function, (a,)), b))
    match expr:
        case Apply(outer, (a, Apply(inner, (b, c)))) if outer in _BINARY and inner in _BINARY:
            yield Apply(inner, (Apply(outer, (a, b)), c))


def _edited(expr: Expr, edit: Edit, times: int) -> Iterator[Expr]:
    """All that so many edits can make of it, the fewest first."""
    seen, latest = {expr}, [expr]
    for _ in range(times):
        before, latest = latest, []
        for each in (new for old in before for new in _anywhere(old, edit) if new not in seen):
            seen.add(each)
            latest.append(each)
            yield each


def _anywhere(expr: Expr, edit: Edit) -> Iterator[Expr]:
    yield from edit(expr)
    if isinstance(expr, Apply):
        for place, arg in enumerate(expr.args):
            for new in _anywhere(arg, edit):
                yield Apply(expr.op, (*expr.args[:place], new, *expr.args[place + 1 :]))
