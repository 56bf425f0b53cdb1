"""What the user chooses, as against what the data give: read, and held to its limits."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial

from tutor.algebra.figures import shown
from tutor.data.sources import number
from tutor.data.study import Study, Variable
from tutor.data.transforms import TRANSFORMS
from tutor.errors import InputError


def read_choices(study: Study, typed: Mapping[str, object]) -> dict[str, Decimal]:
    """By the names that they have in the graph. None stands for no choice."""
    readers: dict[str, Callable[[object], Decimal]] = {
        "significance": _alpha,
        "at": partial(_point, study.x, "--at"),
        "observed": partial(_point, study.y, "--observed"),
        "null": lambda value: number(value, "--null"),
        "null_rho": _null_rho,
        "per": _per,
    }
    return {name: readers[name](value) for name, value in typed.items() if value is not None}


def read_level(typed: object) -> Decimal:
    level = number(str(typed).strip().removesuffix("%"), "The level")
    share = level / 100 if level > 1 else level
    if not Decimal("0.5") <= share <= Decimal("0.999999"):
        raise InputError(
            f"The confidence level must be from 0.5 to 0.999999, and not {shown(level, 15)}. "
            "For a 95% interval, which goes with α = 0.05, give 0.95."
        )
    return share.normalize()


def _alpha(typed: object) -> Decimal:
    text = str(typed).strip()
    alpha = number(text.removesuffix("%"), "--alpha") / (100 if text.endswith("%") else 1)
    if not Decimal("1e-6") <= alpha <= Decimal("0.5"):
        raise InputError("--alpha must be from 0.000001 to 0.5. For a test at 1%, give 0.01.")
    return alpha


def _point(variable: Variable, option: str, typed: object) -> Decimal:
    value = number(typed, option)
    if value and not 1e-50 <= abs(value) <= 1e50:
        raise InputError(f"{option} is outside the limits, 1e-50 to 1e50. Change its unit.")
    if (scale := variable.transform) and not TRANSFORMS[scale].allows(value):
        raise InputError(
            f"{option} is {shown(value)}, but it is taken on the original scale, "
            f"and {scale} needs {TRANSFORMS[scale].needs}."
        )
    return value


def _null_rho(typed: object) -> Decimal:
    if abs(rho := number(typed, "--null-rho")) >= 1:
        raise InputError("--null-rho must lie between −1 and 1. Give a correlation.")
    return rho


def _per(typed: object) -> Decimal:
    if (rise := number(typed, "--per")) <= 0:
        raise InputError("--per is a rise in X. Give a number above 0.")
    return rise
