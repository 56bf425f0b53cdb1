"""What the slope means for a stated rise in X, and on the original scale of a logged Y."""

from collections.abc import Callable, Iterator

import numpy as np

from tutor.data.transforms import TRANSFORMS
from tutor.stats.graph.quantity import Quantity, Slip

LOGS = ("ln", "log10", "log2")
_BASE = "The log of 2 must have the same base as the log of Y in the fit."
# Each name's ending and symbol's, and how a title starts.
_ENDS = (
    ("", "", "the"),
    ("_lower", "_lo", "the lower limit for the"),
    ("_upper", "_hi", "the upper limit for the"),
)


def _of(name: str, then: Callable[[float], float] = float) -> Callable[..., float]:
    return lambda fit: then(fit[name] * fit["per"])


def changes(scale_y: str) -> Iterator[Quantity]:
    for end, mark, lead in _ENDS:
        yield Quantity(
            f"change{end}",
            f"dY{mark}",
            f"{lead} change in Y",
            f"{'that limit for ' * bool(end)}the slope, times the rise in X",
            f"b{mark}*dX",
            unit=(0, 1),
            extra=True,
            check=_of(f"slope{end}"),
        )
        if scale_y in LOGS:
            yield Quantity(
                f"change{end}_original",
                f"k{mark}",
                f"{lead} factor on Y",
                "adding on a log scale is multiplying on the original",
                TRANSFORMS[scale_y].inverse.format(f"dY{mark}"),
                helper=True,
                extra=True,
                check=_of(f"slope{end}", TRANSFORMS[scale_y].backward),
            )
    if scale_y in LOGS:
        log = TRANSFORMS[scale_y]
        yield Quantity(
            "half_life",
            "X_half",
            "the half-life or doubling time",
            "the rise in X that halves a falling Y, or doubles a rising one",
            f"{log.formula.format(2)}/abs(b)",
            unit=(1, 0),
            aliases="doubling_time",
            slips=(
                Slip("half-life-base", f"{'log10' if scale_y == 'ln' else 'ln'}(2)/abs(b)", _BASE),
            ),
            undefined="the line is flat",
            extra=True,
            check=lambda fit: 1 / abs(np.log2(log.backward(1.0)) * fit["slope"]),
        )
