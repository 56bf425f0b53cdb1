"""The value of an expression, in 60-digit decimal. A column of data is an array of such values."""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Context, Decimal, DecimalException, DivisionByZero, Overflow, localcontext
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import special

from tutor.algebra import ranks
from tutor.algebra.figures import TRUSTED
from tutor.algebra.grammar import MAX_EXPONENT
from tutor.algebra.tree import Expr, Number, Symbol, fold
from tutor.errors import Unreadable

Column: TypeAlias = NDArray[np.object_]
Value: TypeAlias = Decimal | Column

PRECISE = Context(prec=60, Emax=MAX_EXPONENT, Emin=-MAX_EXPONENT)
# A tail area below this is out of a double's reach, and counts as zero.
SMALLEST_TAIL = 1e-305


class Undefined(Unreadable):
    """The arithmetic has no value, or none within the limits."""


class TooLarge(Undefined):
    """Past the limit of magnitude."""


# The same operations in floating point, for whole arrays at once.
FLOATING: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "neg": np.negative, "abs": np.abs, "sqrt": np.sqrt, "ln": np.log, "log10": np.log10,
    "exp": np.exp, "tanh": np.tanh, "atanh": np.arctanh, "sin": np.sin, "asin": np.arcsin,
    "t_tail": lambda t, df: special.stdtr(df, -t),
    "f_tail": lambda f, df1, df2: special.fdtrc(df1, df2, f),
    "z_tail": lambda z: special.ndtr(-z),
    "t_quantile": lambda p, df: special.stdtrit(df, p),
    "f_quantile": lambda p, df1, df2: special.fdtri(df1, df2, p),
    "z_quantile": special.ndtri,
    **ranks.ON_COLUMNS, **ranks.TESTS,
}  # fmt: skip


def _settled(result: Decimal, size: Decimal) -> Decimal:
    """Zero, if the terms cancel beyond the digits that can be trusted: 1 − (1/3)·3."""
    return result if abs(result) > abs(size).scaleb(-TRUSTED) else Decimal(0)


def _tanh(z: Decimal) -> Decimal:
    shrunk = (-2 * abs(z)).exp()
    return ((1 - shrunk) / (1 + shrunk)).copy_sign(z)


_DECIMAL: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": lambda base, exponent: base * base if _is_two(exponent) else base**exponent,
    "neg": operator.neg, "abs": abs,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "sqrt": Decimal.sqrt, "ln": Decimal.ln, "log10": Decimal.log10, "exp": Decimal.exp,
    "tanh": _tanh, "atanh": lambda r: ((1 + r) / (1 - r)).ln() / 2,
}  # fmt: skip


def _is_two(value: Value) -> bool:
    return isinstance(value, Decimal) and value == 2


def _function(name: str, *args: Decimal) -> Decimal:
    if name in _FUNCTIONS:
        result = _FUNCTIONS[name](*args)
    elif name in FLOATING and name not in ranks.ON_COLUMNS:
        with np.errstate(all="ignore"):
            double = float(FLOATING[name](*map(float, args)))
        result = Decimal(0 if math.fabs(double) < SMALLEST_TAIL else repr(double))
    else:
        raise Undefined(f"{name} cannot be worked out here.")
    if not result.is_finite():
        raise Undefined(f"{name} has no value there.")
    return result


def operate(op: str, args: list[Any]) -> Any:
    """One operation, on numbers or columns. Call it within `precisely`."""
    scalar = all(isinstance(arg, Decimal) for arg in args)
    if op == "sum" and not scalar:
        return _settled(args[0].sum(), max(args[0].max(), -args[0].min()))
    if op in ranks.ON_COLUMNS and not any(isinstance(arg, Decimal) for arg in args):
        # Ranks and counts are whole numbers or halves, which doubles hold exactly.
        return np.frompyfunc(Decimal, 1, 1)(FLOATING[op](*(arg.astype(float) for arg in args)))
    if op in _DECIMAL:
        result = _DECIMAL[op](*args)
        if scalar and not result.is_finite():
            raise DivisionByZero
        return _settled(result, args[0]) if scalar and op in "+-" else result
    if scalar:
        return _function(op, *args)
    return np.frompyfunc(lambda *row: _function(op, *row), len(args), 1)(*args)


@contextmanager
def precisely() -> Iterator[None]:
    """Work to 60 digits, and put any failure in plain words."""
    try:
        with localcontext(PRECISE):
            yield
    except Overflow:
        raise TooLarge(f"That is too large: the limit is 1e{MAX_EXPONENT}.") from None
    except ZeroDivisionError:
        raise Undefined("That divides by zero.") from None
    except DecimalException:
        raise Undefined(
            "That has no value. Check the brackets. Is there a 0/0, or a root or log of a negative?"
        ) from None


def evaluate(expr: Expr, value_of: Callable[[str], Value] | None = None) -> Any:
    """A Decimal, or a column if a column stands outside any sum."""

    def leaf(node: Number | Symbol) -> Value:
        if isinstance(node, Number):
            return node.value
        if value_of is None:
            raise Undefined(f"{node.spelling} has no value here.")
        return value_of(node.name)

    with precisely():
        return fold(expr, leaf, operate)
