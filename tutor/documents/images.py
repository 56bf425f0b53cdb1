"""Plots as SVG or PNG. The same plot always gives the same bytes.

An exam draws hundreds of plots that differ in little but their points. So one figure is used
again and again, and an axis, which is the slow part, is drawn once and then copied.
"""

import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter, FixedLocator
from matplotlib.transforms import Bbox
from PIL import Image

from tutor.algebra.spelling import visible
from tutor.documents.model import Layer, Plot
from tutor.documents.scales import drawn, x_scale, y_scale

# Lengths are in pixels.
_DPI, _WIDTH, _HEIGHT, _BELOW, _LINE, _DIGIT = 120, 720, 380, 62, 22, 11
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 10,
    # A user's own style, such as a notebook's dark one, must not hide or move anything.
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], "black"),
    **dict.fromkeys(["xtick.color", "ytick.color"], "black"),
    **dict.fromkeys(["axes.facecolor", "savefig.facecolor"], "white"),
    **dict.fromkeys(["figure.autolayout", "figure.constrained_layout.use"], False),
    "svg.fonttype": "none",
    "svg.hashsalt": "tutor",
}
# For the first layer of a kind, and then the second. They differ in shape or shade as well as in
# hue, so that they can be told apart in print and by colour-blind readers.
_BLUE, _ORANGE, _GREEN = "#0072b2", "#d55e00", "#009e73"
_STYLES: dict[str, tuple[dict[str, Any], ...]] = {
    "points": ({"color": "black"}, {"color": _ORANGE, "markerfacecolor": "none"}),
    "marked": ({"color": _ORANGE, "marker": "D", "markersize": 7},),
    "line": ({"color": _BLUE}, {"color": _ORANGE, "linestyle": "-."}),
    "guide": ({"color": "#777777", "linestyle": "--"}, {"color": _ORANGE, "linestyle": ":"}),
    "band": ({"color": "#e1eef7"}, {"color": "#a9cfe8"}),
    "segments": ({"color": _ORANGE}, {"color": _GREEN, "linestyle": (0, (1, 0.5))}),
    "squares": ({"color": _ORANGE},),
    "bars": ({"facecolor": "#a9cfe8"}, {"facecolor": _ORANGE, "alpha": 0.4}),
}
_MOST_STRIPS = 200


def image(plot: Plot, form: Literal["svg", "png"]) -> bytes:
    with rc_context(_SETTINGS), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box, which says as much as the warning.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        easel = _easel(2 if plot.beside else 1)
        added: list[Artist] = []
        try:
            added.extend(easel.arrange(plot))
            return easel.svg() if form == "svg" else easel.png()
        finally:
            for artist in added:
                artist.remove()


class _Easel:
    def __init__(self, panels: int) -> None:
        self._figure = Figure(dpi=_DPI, facecolor="white")
        self._canvas: Any = FigureCanvasAgg(self._figure)
        self._panels = [self._figure.add_axes((0, 0, 1, 1)) for _ in range(panels)]
        for axes in self._panels:
            axes.spines[["top", "right"]].set_visible(False)
            # An empty title that is free to move would have both axes measured at every drawing.
            axes.set_title("", y=1)
        # For each axis of the present plot: where it is drawn, and all that decides its look.
        self._places: list[tuple[Artist, Bbox, object]] = []
        self._strips: dict[object, Any] = {}

    def arrange(self, plot: Plot) -> Iterator[Artist]:
        """Lay the plot out, and yield each thing that is added to the figure."""
        figure, panels = self._figure, [plot, plot.beside] if plot.beside else [plot]
        title, note = _wrapped(plot.title, 70), _wrapped(plot.note, 92)
        labels = {layer.label for panel in panels for layer in panel.layers} - {""}
        across = max(1, min(3, 84 // (8 + max(map(len, labels), default=0))))
        key_top = 8 + _LINE * (len(note) + -(-len(labels) // across)) if labels or note else 0
        floor = key_top + _BELOW
        height = floor + _HEIGHT + 12 + (_LINE + 4) * len(title)
        figure.set_size_inches(_WIDTH / _DPI, height / _DPI)
        self._places, key = [], {}
        width = _WIDTH // len(panels)
        for index, (axes, panel) in enumerate(zip(self._panels, panels, strict=True)):
            self._frame(axes, panel, Bbox.from_bounds(index * width, floor, width, _HEIGHT))
            seen: Counter[str] = Counter()
            for order, layer in enumerate(drawn(panel)):
                styles = _STYLES[layer.kind]
                look = styles[seen[layer.kind] % len(styles)] | {"zorder": order}
                seen[layer.kind] += 1
                yield (artist := _draw(axes, layer, look))
                key[visible(layer.label)] = artist
        key.pop("", None)
        if key:
            yield figure.legend(
                list(key.values()),
                list(key),
                loc="upper center",
                # Tall letters must stay out of the strip above, which other plots reuse.
                bbox_to_anchor=(0.5, (key_top - 5) / height),
                ncols=across,
                frameon=False,
                fontsize=9,
                borderaxespad=0,
                borderpad=0,
            )
        if title:
            yield figure.text(0.5, 1 - 10 / height, "\n".join(title), ha="center", va="top")
        if note:
            yield figure.text(0.02, 8 / height, "\n".join(note), size=8.5, va="bottom")

    def _frame(self, axes: Axes, plot: Plot, room: Bbox) -> None:
        y = y_scale(plot, 8)
        margin = 40 + _DIGIT * max(4, *map(len, y.labels))
        x = x_scale(plot, int(room.width - margin - 24) // _DIGIT)
        overhang = max(24, _DIGIT * len(x.labels[-1]) // 2 - 12)
        box = Bbox.from_extents(room.x0 + margin, room.y0, room.x1 - overhang, room.y1)
        axes.set_position(box.transformed(self._figure.transFigure.inverted()))
        below = Bbox.from_extents(room.x0, room.y0 - _BELOW, room.x1, room.y0)
        left = Bbox.from_extents(room.x0, room.y0, box.x0, room.y1)
        for axis, limit, scale, label, length, strip in (
            (axes.xaxis, axes.set_xlim, x, plot.x_label, box.width, below),
            (axes.yaxis, axes.set_ylim, y, plot.y_label, box.height, left),
        ):
            pad = 0.035 * (scale.high - scale.low)
            on_floor = axis is axes.yaxis and any(layer.kind == "bars" for layer in plot.layers)
            limit(scale.low - pad * (not on_floor), scale.high + pad)
            axis.set_major_locator(FixedLocator(scale.ticks))
            axis.set_major_formatter(FixedFormatter([t.replace("-", "−") for t in scale.labels]))
            axis.set_label_text(label := visible(label))
            # A long name shrinks to fit its axis.
            axis.label.set_fontsize(min(10, max(3, length / max(1, len(label)))))
            look = (axis.axis_name, scale, label, on_floor, box.bounds, self._figure.bbox.height)
            self._places.append((axis, strip, None if on_floor else look))

    def svg(self) -> bytes:
        for axis, _, _ in self._places:
            axis.set_visible(True)
        self._figure.savefig(out := io.BytesIO(), format="svg", metadata={"Date": None})
        return out.getvalue()

    def png(self) -> bytes:
        if len(self._strips) > _MOST_STRIPS:
            self._strips.clear()
        # The label of a tick on the floor hangs out of its strip, so such a plot is drawn whole.
        reusable = all(look for _, _, look in self._places)
        for axis, _, look in self._places:
            axis.set_visible(not (reusable and look in self._strips))
        self._canvas.draw()
        for axis, strip, look in self._places if reusable else ():
            if axis.get_visible():
                self._strips[look] = self._canvas.copy_from_bbox(strip)
            else:
                self._canvas.restore_region(self._strips[look])
        pixels = np.asarray(self._canvas.buffer_rgba())
        # Greys are a third of the size, and several times faster to compress.
        if np.array_equal(red := pixels[..., 0].copy(), pixels[..., 2]):
            picture = Image.fromarray(red).convert("P")
        else:
            picture = Image.fromarray(pixels).convert("RGB")
        picture.save(out := io.BytesIO(), "png", compress_level=2, dpi=(_DPI, _DPI))
        return out.getvalue()


_easel = cache(_Easel)


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(visible(text), width, max_lines=6, placeholder=" …")


def _draw(axes: Axes, layer: Layer, look: dict[str, Any]) -> Artist:
    x, y, top = np.array(layer.x), np.array(layer.y), np.array(layer.top)
    match layer.kind:
        case "points" | "marked":
            # Points that lie on one another show darker.
            size, alpha = (5, 0.75) if len(x) <= 200 else (3, 0.4)
            look = {"marker": "o", "markersize": size, "alpha": alpha, **look}
            return axes.plot(x, y, linestyle="", **look)[0]
        case "line" | "guide":
            return axes.plot(x, y, **look)[0]
        case "band":
            return axes.fill_between(x, y, top, linewidth=0, **look)
        case "segments":
            return axes.vlines(x, y, top, linewidth=3 if len(x) == 1 else 1.2, **look)
        case "squares":
            # The sides are equal on the page, whatever the units of the two axes.
            (x0, y0), (x1, y1) = axes.transData.transform(axes.viewLim.get_points())
            side = np.abs(top - y) * axes.viewLim.width / axes.viewLim.height
            far = x + side * (y1 - y0) / (x1 - x0) * np.where(x > x.mean(), -1, 1)
            corners = np.array([[x, y], [x, top], [far, top], [far, y]]).transpose(2, 0, 1)
            return axes.add_collection(PolyCollection(list(corners), alpha=0.2, **look))
        case _:
            corners = np.array([[x[:-1], 0 * y], [x[:-1], y], [x[1:], y], [x[1:], 0 * y]])
            bars = PolyCollection(list(corners.transpose(2, 0, 1)), edgecolor="#444444", **look)
            return axes.add_collection(bars)
