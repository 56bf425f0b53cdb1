"""Rounding to significant figures as a person does it: in decimal, with halves rounded up."""

from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

# Arithmetic carries 60 digits. Trusting 45 of them turns 0.4999…9 back into the half that it is.
TRUSTED = 45


@cache
def _rounding(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP)


def significant(value: Decimal, digits: int) -> Decimal:
    return _rounding(digits).plus(_rounding(TRUSTED).plus(value))


def digits_for(value: Decimal, digits: int) -> int:
    """How many figures to show, so that 123457 is never padded to 123460."""
    whole = value.adjusted() + 1
    fits = whole <= (12 if value == value.to_integral_value() else 7)
    return max(digits, whole) if fits else digits


def rounded(value: Decimal, digits: int) -> Decimal:
    """The figure to print. A final zero stays if it was rounded to: 0.18030, but exactly 0.5."""
    value = significant(value, TRUSTED)
    if not value:
        return Decimal(0)
    figure = significant(value, digits_for(value, digits))
    if figure != value:
        return figure
    figure = figure.normalize(_rounding(TRUSTED))
    # A long run of zeros is easily miscopied.
    most = 12 if int(figure.as_tuple().exponent) < 4 else 7
    is_short_integer = figure == figure.to_integral_value() and figure.adjusted() < most
    return Decimal(int(figure)) if is_short_integer else figure


def written(figure: Decimal) -> str:
    """Every digit of the figure and no others, as a calculator takes it: 0.0072 or 7.68e-8."""
    if figure and (figure.adjusted() < -4 or int(figure.as_tuple().exponent) > 0):
        return f"{figure:e}".replace("e+", "e")
    return f"{figure:f}"


def shown(value: Decimal | float, digits: int = 5) -> str:
    """A value for a sentence or a table. A float counts as the decimal that was typed for it."""
    exact = value if isinstance(value, Decimal) else Decimal(repr(float(value)))
    return written(rounded(exact, digits)).replace("-", "−", exact < 0)
