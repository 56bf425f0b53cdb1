"""The axes of a plot, with round numbers for ticks. The terminal and the images share them."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from math import ceil, floor

from tutor.documents.model import Layer, Plot


@dataclass(frozen=True)
class Scale:
    """It runs from the first tick to the last."""

    ticks: tuple[float, ...]
    labels: tuple[str, ...]

    @property
    def low(self) -> float:
        return self.ticks[0]

    @property
    def high(self) -> float:
        return self.ticks[-1]


def round_edges(low: float, high: float, most: int, whole: bool = False) -> list[Decimal]:
    """Multiples of 1, 2 or 5 times a power of ten, which cover the range in `most` steps."""
    # A range that doubles cannot divide is drawn as the single value that it nearly is.
    if high - low <= 1e-13 * abs(high):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    start, end = Decimal(f"{low:.15g}"), Decimal(f"{high:.15g}")
    least = ((end - start) / most).adjusted()
    powers = count(max(0, least) if whole else least)
    steps = (Decimal(digit).scaleb(power) for power in powers for digit in (1, 2, 5))
    step = next(each for each in steps if ceil(end / each) - floor(start / each) <= most)
    return [index * step for index in range(floor(start / step), ceil(end / step) + 1)]


def _scale(values: list[float], most: int, whole: bool = False) -> Scale:
    edges = round_edges(min(values), max(values), most, whole)
    labels = [f"{edge:f}" for edge in edges]
    powers = [f"{edge.normalize():e}".replace("e+", "e") if edge else "0" for edge in edges]
    if max(map(len, labels)) > max(7, *map(len, powers)):
        labels = powers
    return Scale(tuple(map(float, edges)), tuple(labels))


def drawn(plot: Plot) -> list[Layer]:
    return [layer for layer in plot.layers if layer.kind != "extent" and layer.x]


def x_scale(plot: Plot, room: int) -> Scale:
    """With as many ticks as leave gaps between their labels, along `room` characters."""
    values = [x for layer in plot.layers for x in layer.x]
    for most in range(10, 1, -1):
        scale = _scale(values, most)
        # In a terminal the last label cannot overhang, so it takes half its length again.
        if (len(scale.ticks) - 1) * (1.5 * max(2, *map(len, scale.labels)) + 1) <= room:
            break
    return scale


def y_scale(plot: Plot, most: int) -> Scale:
    values = [y for layer in plot.layers for y in (*layer.y, *layer.top)]
    counts = any(layer.kind == "bars" for layer in plot.layers)
    return _scale([*values, *[0.0] * counts], most, whole=counts)
