"""Plots in characters. Every kind of mark has its own character, so colour is never needed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import plotext
from click import style

from tutor.documents.model import Layer, Plot
from tutor.documents.scales import Scale, drawn, x_scale, y_scale

# For the first layer of a kind, and then the second: Unicode, ASCII and the colour.
_MARKS = {
    "points": (("●", "o", "default"), ("○", "x", "yellow")),
    "marked": (("◆", "@", "red"),),
    "line": (("braille", "*", "cyan"), ("×", "+", "magenta")),
    "guide": (("·", "-", "default"), ("∙", "~", "magenta")),
    "band": (("░", ".", "blue"), ("▒", ":", "blue")),
    "segments": (("│", "|", "yellow"), ("║", "!", "green")),
    "squares": (("│", "|", "yellow"),),
    "bars": (("█", "#", "cyan"), ("▒", "%", "yellow")),
}
_PLAIN_FRAME = str.maketrans("└┬┤─│", "+++-|")


@dataclass(frozen=True)
class _Marks:
    """Places on the canvas, in columns and rows from its lower left corner."""

    columns: list[float]
    rows: list[float]
    symbol: str


def sketch(
    plot: Plot, width: int, height: int, unicode: bool, colour: bool
) -> tuple[list[str], dict[str, str]]:
    """The frame with its ticks, and a sample mark for each entry of the key."""

    def rows_for(scale: Scale) -> int:
        """Every tick falls exactly on a row."""
        return height - (height - 1) % (len(scale.ticks) - 1)

    options = [y_scale(plot, steps) for steps in range(min(8, height - 1), 1, -1)]
    y = min(options, key=lambda scale: (scale.high - scale.low) / (rows_for(scale) - 1))
    rows = rows_for(y)
    columns = max(8, width - max(map(len, y.labels)) - 1)
    x = x_scale(plot, columns)
    figure = plotext.figure
    plotext.terminal.limit(False, False)
    figure.clear()
    figure.theme("colorless")
    figure.plot_size(columns + max(map(len, y.labels)) + 1, rows + 2)
    figure.axes(False, axis="x", side="upper").axes(False, axis="y", side="right")
    for axis, scale, cells in (("x", x, columns), ("y", y, rows)):
        places = np.linspace(0, cells - 1, len(scale.ticks)).round().tolist()
        figure.ruler(axis).lim(0, cells - 1).ticks(places, list(scale.labels))

    key, crowded = {}, {}
    seen: Counter[str] = Counter()
    for layer in drawn(plot):
        choices = _MARKS[layer.kind]
        fancy, plain, ink = choices[seen[layer.kind] % len(choices)]
        seen[layer.kind] += 1
        symbol = fancy if unicode else plain
        across = np.interp(layer.x, (x.low, x.high), (0, columns - 1))
        up, top = (np.interp(v, (y.low, y.high), (0, rows - 1)) for v in (layer.y, layer.top))
        for marks in _marks(layer, across, up, top, symbol):
            marker = plotext.marker(marks.symbol, plotext.pixel(foreground=ink))
            figure.draw(figure.signal(marks.columns, marks.rows, marker=marker))
            if marks.symbol != symbol and layer.kind == "points":
                crowded["count overlapping points"] = "Digits"
                crowded |= {"is ten or more": "#"} if marks.symbol == "#" else {}
        if layer.label:
            sample = symbol.replace("braille", "⠒") * (1 + (layer.kind in ("line", "guide")))
            key[layer.label] = style(sample, fg=ink) if colour and ink != "default" else sample
    text = figure.build().string(colorless=not colour).rstrip("\n")
    return (text if unicode else text.translate(_PLAIN_FRAME)).split("\n"), key | crowded


def _marks(
    layer: Layer, across: np.ndarray, up: np.ndarray, top: np.ndarray, symbol: str
) -> Iterator[_Marks]:
    match layer.kind:
        case "points" | "marked":
            cells = Counter(zip(across.round().tolist(), up.round().tolist(), strict=True))
            groups: dict[str, list[tuple[float, float]]] = {}
            for cell, number in cells.items():
                alone = number == 1 or layer.kind == "marked"
                sign = symbol if alone else str(number) if number < 10 else "#"
                groups.setdefault(sign, []).append(cell)
            for sign, group in groups.items():
                yield _Marks([c for c, _ in group], [r for _, r in group], sign)
        case "line" | "guide":
            # Braille has two dots across each cell, and four down it.
            fine = 4 if symbol == "braille" else 1
            if across[0] == across[-1]:
                rows = np.arange(round(up.min()), round(up.max()) + 1.0)
                yield _Marks([across[0]] * len(rows), rows.tolist(), symbol)
            else:
                columns = np.arange(round(across[0] * fine), round(across[-1] * fine) + 1) / fine
                yield _Marks(columns.tolist(), np.interp(columns, across, up).tolist(), symbol)
        case "band":
            columns = np.arange(round(across[0]), round(across[-1]) + 1.0)
            ends = (np.interp(columns, across, edge) for edge in (up, top))
            yield _upright(columns, *ends, symbol=symbol)
        case "segments" | "squares":
            yield _upright(across.round(), up, top, symbol=symbol)
        case "bars":
            columns = np.arange(np.ceil(across[0]), np.floor(across[-1]) + 1)
            bins = np.minimum(np.searchsorted(across, columns, "right"), len(up)) - 1
            # However short a bar is, it is never drawn as nothing. Wide bars have gaps between.
            filled = up[bins] > 0
            if across[1] - across[0] >= 4:
                filled &= np.diff(bins, append=len(up)) == 0
            heights = up[bins][filled]
            yield _upright(columns[filled], 0 * heights, heights, symbol=symbol)


def _upright(columns: np.ndarray, *ends: np.ndarray, symbol: str) -> _Marks:
    low, high = np.sort(np.round(ends).astype(int), axis=0).tolist()
    spans = zip(columns.tolist(), low, high, strict=True)
    cells = sorted({(column, row) for column, a, b in spans for row in range(a, b + 1)})
    return _Marks([c for c, _ in cells], [r for _, r in cells], symbol)
