"""One node of the formula graph."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

# The second engine's values, by name.
Results = Mapping[str, Any]

# A unit, as the powers of X's unit and of Y's.
X, Y, Y_PER_X, X_SQUARED, Y_SQUARED, X_BY_Y = (1, 0), (0, 1), (-1, 1), (2, 0), (0, 2), (1, 1)


@dataclass(frozen=True)
class Slip:
    """A wrong formula that students use. The reply teaches, and holds no figure from the data."""

    name: str
    formula: str
    reply: str


@dataclass(frozen=True)
class Test:
    """What a p-value tests: that the parameter, which `estimate` estimates, is 0."""

    estimate: str
    parameter: str
    statistic: str = field(default="", compare=False)
    # The choice that takes the place of 0.
    null: str = ""
    # "greater" or "less", where the alternative has one side.
    side: str = ""


@dataclass(frozen=True)
class Quantity:
    name: str
    symbol: str
    # How a question names it ("the slope"), and what it tells you.
    title: str
    meaning: str = ""
    formula: str = ""
    _: KW_ONLY
    # Other ways that textbooks take to the same value.
    routes: tuple[str, ...] = ()
    # Ways back to it from later quantities, for exercises that give those instead.
    rearranged: tuple[str, ...] = ()
    slips: tuple[Slip, ...] = ()
    unit: tuple[int, int] = (0, 0)
    # The values that it can take at all.
    bounds: tuple[int, int] | None = None
    aliases: str = ""
    # The derivation that explains the formula.
    why: str = ""
    # Why the formula can fail to have a value.
    undefined: str = ""
    # A whole number, which is never rounded and is marked exactly.
    count: bool = False
    # A stepping stone, left out of `--ask all` unless something there needs it.
    helper: bool = False
    # A result that is given only when it is asked for by name.
    extra: bool = False
    # It has a value for each row.
    column: bool = False
    # "x" or "y", if it undoes the transform of that variable.
    undoes: str = ""
    test: Test | None = None
    # Where the second engine has no result of this name: another way to it, from those it has.
    check: Callable[[Results], Any] | None = None


# What the user chooses, as against what the data give.
CHOICES = ("at", "observed", "level", "null", "null_rho", "significance", "per")
PERFECT_FIT = (
    "every point lies exactly on the line, so there is no scatter to measure the line against"
)
