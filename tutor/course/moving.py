"""The student moves a line by hand, and watches what that does to the squared residuals."""

import re
from dataclasses import replace
from decimal import Decimal
from importlib import import_module

import numpy as np

from tutor.algebra.arithmetic import precisely
from tutor.algebra.figures import shown
from tutor.algebra.spelling import plain
from tutor.course.variants import simulate
from tutor.data.sources import Sample, Source, number
from tutor.documents.model import Document, Paragraph, Plot
from tutor.errors import InputError, disagreement
from tutor.stats.analysis import Analysis
from tutor.stats.pictures import ATTACH, TOO_LITTLE, scatter, x_grid
from tutor.stats.plotting import layer, thinned
from tutor.stats.wording import equation_of_line, percent

HELP = """Move the line until its squared residuals add up to as little as you can manage.
  up, down, steeper, flatter   one step; add an amount, as in up 0.5
  Enter                        the same move again
  finer, coarser               smaller or larger steps
  2 + 0.5x, slope 3, intercept 1     a line of your own
  1, 2, 3                      three candidates: poor, better and best
  hint, best, quit"""
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_EQUATION = re.compile(
    rf"(?:y(?:hat)?=)?(?:(?P<a>[-+]?{_NUMBER})(?=[-+]))?(?P<sign>[-+]?)(?P<b>{_NUMBER})?\*?x"
    rf"(?(a)|(?P<last>[-+]{_NUMBER})?)"
)
_MOVES = ("up", "down", "steeper", "flatter")
# Within this share of the least sum of squares, the student has found the line.
_NEAR = Decimal("0.01")


class MovableLine:
    """A Dialogue. The line tilts about the middle of the data, so height and tilt are separate."""

    def __init__(self, source: Source, seed: int | None = None) -> None:
        self._stands_in = not isinstance(source, Sample)
        if isinstance(source, Sample) and seed is None:
            self._sample = source
        elif any(
            name not in Analysis(source) for name in ("mean_x", "sd_x", "mean_y", "sd_y", "r")
        ):
            raise InputError(TOO_LITTLE)
        else:
            self._sample = simulate(source, 1 if seed is None else seed)
        self._fit = fit = Analysis(self._sample)
        self._units = _round(fit["sd_y"] / 3), _round(fit["sd_y"] / fit["sd_x"] / 4)
        self._steps = dict(zip(("height", "tilt"), self._units, strict=True))
        self._pivot = _nearest(fit["mean_x"], _round(fit["sd_x"] / 10))
        self._a, self._b = self._candidate(1)
        self._latest = self._lowest = self._sum_of_squares()
        self._tallest = float(np.max(self._residuals() ** 2))
        self._last_move = ""
        self.finished = False
        self.commands = [*_MOVES, "hint", "best", "help", "quit"]

    @property
    def status(self) -> str:
        return f"lowest {shown(self._lowest, 4)}"

    def prepare(self) -> None:
        import_module("tutor.documents.sketches")

    def opening(self) -> Document:
        why = [Paragraph(f"The points below are simulated. {ATTACH}", "quiet")] * self._stands_in
        first = self._screen("Make it as small as you can: up, down, steeper, flatter.")
        return [*why, Paragraph(HELP), *first]

    def reply(self, line: str) -> Document:
        text = " ".join(plain(line[:200]).lower().split()) or self._last_move
        if text in ("quit", "q", "exit"):
            self.finished = True
            return []
        if text in ("help", "?", ""):
            return [Paragraph(HELP)]
        if text == "hint":
            return [Paragraph(self._hint())]
        if text in ("finer", "coarser"):
            factor = Decimal("0.5" if text == "finer" else "2.5")
            self._steps = {key: _round(step * factor) for key, step in self._steps.items()}
            height, tilt = map(shown, self._steps.values())
            return [Paragraph(f"A step is now {height} in height, and {tilt} in slope.")]
        try:
            with precisely():
                self._a, self._b = self._moved(text)
        except InputError as error:
            return [Paragraph(str(error), "bad")]
        self._last_move = text if text.split()[0] in _MOVES else ""
        before, self._latest = self._latest, self._sum_of_squares()
        self._lowest = min(self._lowest, self._latest)
        return self._screen(self._remark(before))

    def closing(self) -> Document:
        fit = self._fit
        best = equation_of_line(fit["intercept"], fit["slope"], 5)
        return [
            Paragraph(
                f"Your lowest sum of squares was {shown(self._lowest)}. The least possible is "
                f"{shown(fit['ss_residual'])}, for the least-squares line, {best}. To see how its "
                "formula finds that without a search: tutor derive slope"
            )
        ]

    def _candidate(self, which: int) -> tuple[Decimal, Decimal]:
        """Like the lecture's three: large deviations, smaller ones, and the smallest."""
        fit = self._fit
        if which == 3:
            return fit["intercept"], fit["slope"]
        miss = {1: 4, 2: 2}[which]
        height, tilt = self._units
        with precisely():
            b = _nearest(fit["slope"] - miss * tilt.copy_sign(fit["slope"]), tilt / 10)
            middle = _nearest(fit["mean_y"] + miss * height / 2, height / 10)
            return middle - b * self._pivot, b

    def _moved(self, text: str) -> tuple[Decimal, Decimal]:
        a, b = self._a, self._b
        word, _, amount = re.sub(" ?= ?", " ", text).partition(" ")
        if text in ("1", "2", "3", "best"):
            return self._candidate(int(text.replace("best", "3")))
        if word in ("slope", "b", "intercept", "a"):
            value = _figure(amount, word)
            return (a, value) if word in ("slope", "b") else (value, b)
        if word in ("up", "down"):
            step = _figure(amount, word) if amount else self._steps["height"]
            return a + (step if word == "up" else -step), b
        if word in ("steeper", "flatter"):
            step = abs(_figure(amount, word)) if amount else self._steps["tilt"]
            if word == "flatter" and not b:
                raise InputError("The line is flat already. Type steeper, or give a slope.")
            size = abs(b) + step if word == "steeper" else max(abs(b) - step, Decimal(0))
            new = size.copy_sign(b or self._fit["slope"]) + 0
            return a - (new - b) * self._pivot, new
        if match := _EQUATION.fullmatch(text.replace(" ", "")):
            intercept, slope = (
                match["a"] or match["last"] or "0",
                match["sign"] + (match["b"] or "1"),
            )
            return _figure(intercept, "intercept"), _figure(slope, "slope")
        raise InputError(
            "That is no move. Try up, steeper or a line such as 2 + 0.5x, or type help."
        )

    def _residuals(self) -> np.ndarray:
        sample = self._sample
        with precisely():
            first = self._a + self._b * sample.decimals["x"][0]
        return np.asarray(sample.y - float(first) - float(self._b) * (sample.x - sample.x[0]))

    def _excess(self) -> tuple[Decimal, Decimal]:
        """What the wrong height and the wrong tilt each add to the least sum of squares."""
        fit = self._fit
        with precisely():
            height = self._a - fit["intercept"] + (self._b - fit["slope"]) * fit["mean_x"]
            return fit["n"] * height**2, fit["sxx"] * (self._b - fit["slope"]) ** 2

    def _sum_of_squares(self) -> Decimal:
        total = self._fit["ss_residual"] + sum(self._excess())
        sample, residuals = self._sample, self._residuals()
        noise = 1e-14 * (np.abs(sample.y).max() + abs(float(self._b)) * np.abs(sample.x).max())
        size = np.sqrt(float(total) / len(residuals))
        if not np.isclose(size, np.sqrt(np.mean(residuals**2)), rtol=1e-9, atol=noise):
            raise disagreement("the squared residuals")
        return total

    def _remark(self, before: Decimal) -> str:
        least = self._fit["ss_residual"]
        if not any(self._excess()):
            return "This is the least-squares line: any move makes the sum larger."
        if self._latest <= least * (1 + _NEAR):
            return f"Well done: within {percent(_NEAR)} of the least. Type best to see that line."
        if self._latest == before:
            return "No change."
        return f"{'Better' if self._latest < before else 'Worse'}: it was {shown(before)}."

    def _hint(self) -> str:
        height, tilt = self._excess()
        if not height and not tilt:
            return "Nothing beats this line. Move it, and see."
        if height > tilt:
            side, move = ("above", "up") if self._residuals().mean() > 0 else ("below", "down")
            return f"On average the points lie {side} the line. Move it {move}."
        slope = self._fit["slope"]
        move = "flatter" if self._b * (self._b - slope) > 0 else "steeper"
        side = "above" if slope > self._b else "below"
        return f"The residuals tilt: those on the right lie more {side} the line. Make it {move}."

    def _screen(self, remark: str) -> Document:
        sample, residuals = self._sample, self._residuals()
        rows, _ = thinned(sample.x, sample.y, residuals)
        x, y, e = sample.x[rows], sample.y[rows], residuals[rows]
        ends = x_grid(self._fit, 2)
        line = layer("line", ends, float(self._a) + float(self._b) * ends)
        plot = scatter(self._fit, "your line", layer("segments", x, y, y - e), line)
        # The scale stays put, so that the squares can be seen to shrink.
        extent = layer("extent", ends, (0, self._tallest))
        squares = (extent, layer("segments", x, 0 * x, e**2))
        beside = Plot("", plot.x_label, "squared residual", squares)
        plot = replace(plot, beside=beside)
        own = equation_of_line(self._a, self._b, 7)
        total = f"{own}    sum of squared residuals = {shown(self._latest)}"
        return [plot, Paragraph(f"{total}\n{remark}", "strong")]


def _round(size: Decimal) -> Decimal:
    """The nearest of 1, 2 and 5 times a power of ten, at or below it."""
    unit = Decimal(1).scaleb(size.adjusted())
    return next(digit * unit for digit in (5, 2, 1) if digit * unit <= size)


def _nearest(value: Decimal, step: Decimal) -> Decimal:
    return round(value / step) * step


def _figure(text: str, what: str) -> Decimal:
    value = number(text, f"The figure after {what}")
    if abs(value) > 1e60:
        raise InputError("That would put the line far off the page. Try a smaller figure.")
    return value
