"""Where a crowd of students who round can land."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tutor.data.sources import Floats
from tutor.marking.replay import is_steady, to_figures

# Within this share of the exact value, whatever lies between two replays is honest too. Further
# out, subtraction or a tail area has magnified the rounding, and only a replay itself counts.
FILLED = 0.03


class Landings(Protocol):
    """Where students who round can land."""

    @property
    def span(self) -> tuple[float, float]: ...

    def hits(self, low: float, high: float) -> bool:
        """Whether some student gets a value from low to high."""

    def covers(self, low: float, high: float) -> bool:
        """Whether a value from low to high is honest."""


@dataclass(frozen=True)
class Replays:
    """The values that a crowd reaches, sorted, around the value that it would reach unrounded."""

    centre: float
    values: Floats
    # Those reached by students who keep to one habit of rounding throughout.
    steady: Floats

    @classmethod
    def of(cls, centre: float, values: Floats, figures: int) -> "Replays":
        def typed(reached: Floats) -> Floats:
            with np.errstate(all="ignore"):
                both = np.concatenate([[centre], reached, to_figures(reached, figures)])
            return np.unique(both[np.isfinite(both)])

        return cls(centre, typed(values), typed(values[is_steady(len(values))]))

    @property
    def span(self) -> tuple[float, float]:
        return float(self.values[0]), float(self.values[-1])

    def hits(self, low: float, high: float, steady: bool = False) -> bool:
        values, hair = self.steady if steady else self.values, 1e-12 * max(abs(low), abs(high))
        return bool(np.any((values >= low - hair) & (values <= high + hair)))

    def covers(self, low: float, high: float) -> bool:
        least, most = self.span
        limit = FILLED * abs(self.centre)
        filled = low <= min(most, self.centre + limit) and high >= max(least, self.centre - limit)
        return filled or self.hits(low, high, steady=True)


def by_figures(
    centre: float, values: Floats, figures: "np.typing.NDArray[np.int_]"
) -> dict[int, Landings]:
    """Three figures reach whatever four do."""
    return {3: Replays.of(centre, values, 3), 4: Replays.of(centre, values[figures > 3], 4)}
