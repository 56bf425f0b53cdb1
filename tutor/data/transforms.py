"""The transforms of a variable, each with its way back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutor.errors import InputError, nearest


@dataclass(frozen=True)
class Transform:
    """`formula` and `inverse` are templates in the notation; the functions are NumPy's own."""

    formula: str
    inverse: str
    forward: Callable[[Any], Any]
    backward: Callable[[Any], Any]
    allows: Callable[[Any], Any]
    needs: str
    # The values that the transform can give, and so the ones that have a way back.
    reaches: Callable[[float], bool] = lambda value: True


_POSITIVE = "values above 0. For counts with zeros, use ln1p, which is ln(1 + value), or sqrt"
_NOT_NEGATIVE = "values of 0 or more. Check the data, or leave the variable as it is"

TRANSFORMS = {
    "ln": Transform("ln({})", "exp({})", np.log, np.exp, lambda v: v > 0, _POSITIVE),
    "log10": Transform("log10({})", "10^{}", np.log10, lambda v: 10**v, lambda v: v > 0, _POSITIVE),
    "log2": Transform("ln({})/ln(2)", "2^{}", np.log2, np.exp2, lambda v: v > 0, _POSITIVE),
    "ln1p": Transform(
        "ln(1 + {})", "exp({}) - 1", np.log1p, np.expm1, lambda v: v > -1, "values above −1"
    ),
    "sqrt": Transform(
        "sqrt({})", "{}^2", np.sqrt, np.square, lambda v: v >= 0, _NOT_NEGATIVE, lambda v: v >= 0
    ),
    "square": Transform(
        "{}^2", "sqrt({})", np.square, np.sqrt, lambda v: v >= 0, _NOT_NEGATIVE, lambda v: v >= 0
    ),
    "reciprocal": Transform(
        "1/{}", "1/{}", np.reciprocal, np.reciprocal, lambda v: v > 0, _POSITIVE, lambda v: v > 0
    ),
    "arcsine": Transform(
        "asin(sqrt({}))",
        "sin({})^2",
        lambda v: np.arcsin(np.sqrt(v)),
        lambda v: np.sin(v) ** 2,
        lambda v: (v >= 0) & (v <= 1),
        "proportions from 0 to 1. Divide percentages by 100 first",
        lambda v: 0 <= v <= np.pi / 2,
    ),
}


def transform_name(word: str | None) -> str:
    """The name as TRANSFORMS has it, or "" for none."""
    name = str(word or "").strip().lower()
    if name in ("", "none"):
        return ""
    if name == "log":
        raise InputError("Say which log: ln is the natural log, and log10 has base 10.")
    if name not in TRANSFORMS:
        choices = ", ".join(TRANSFORMS)
        offer = nearest(name, TRANSFORMS)
        raise InputError(f"There is no transform called {name}.{offer} Choose from {choices}.")
    return name
