"""Plots of any columns of numbers, from which the pictures of a fit are made."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from tutor.data.sources import Floats
from tutor.data.study import Study, Variable
from tutor.documents.model import Layer, Plot
from tutor.documents.scales import round_edges
from tutor.stats.wording import capitalised

MOST_POINTS = 2000


def layer(kind: Any, x: ArrayLike, y: ArrayLike, top: ArrayLike = (), label: str = "") -> Layer:
    across, up, ends = (tuple(np.asarray(each, float).tolist()) for each in (x, y, top))
    return Layer(kind, across, up, ends, label)


def axis_label(variable: Variable) -> str:
    label, unit = variable.label, variable.fitted_unit
    return label if unit in label.split() or not unit else f"{label} ({unit})"


def titled(study: Study, subject: str) -> str:
    """Simulated data say so in every title."""
    title = f"{study.title}: {subject}" if study.title else capitalised(subject)
    unsaid = study.design == "simulated" and "simulated" not in title.lower()
    return title + " (simulated)" * unsaid


def thinned(*columns: Floats) -> tuple[Any, str]:
    """The rows to draw, and a note if those are not all. No extreme value is ever left out."""
    n = len(columns[0])
    if n <= MOST_POINTS:
        return np.arange(n), ""
    chosen = np.random.default_rng(0).choice(n, MOST_POINTS, replace=False)
    extremes = [np.argsort(column)[[0, 1, 2, -3, -2, -1]] for column in columns]
    note = f"Of {n:,} points, a random {MOST_POINTS:,} are drawn, and the most extreme."
    return np.union1d(chosen, np.concatenate(extremes)), note


def residual_plot(study: Study, fitted: Floats, residuals: Floats, name: str = "residual") -> Plot:
    rows, note = thinned(fitted, residuals)
    zero = layer("guide", (fitted.min(), fitted.max()), (0, 0))
    layers = (zero, layer("points", fitted[rows], residuals[rows]))
    title = titled(study, f"{name}s against fitted values")
    return Plot(title, f"fitted {axis_label(study.y)}", name, layers, note)


def normal_scores(n: int) -> Floats:
    """The normal quantiles of R's ppoints."""
    a = 3 / 8 if n <= 10 else 1 / 2
    scores: Floats = special.ndtri((np.arange(1, n + 1) - a) / (n + 1 - 2 * a))
    return scores


def quantile_plot(values: Floats, label: str, title: str = "") -> Plot:
    ordered, scores = np.sort(values), normal_scores(len(values))
    rows, note = np.arange(len(scores)), ""
    if len(scores) > MOST_POINTS:
        # A random choice would leave out the tails, which are what the plot is for.
        rows = np.unique(np.searchsorted(scores, np.linspace(scores[0], scores[-1], 150)))
        note = f"Of {len(scores):,} points, {len(rows)} are drawn, evenly along the axis."
    # As R's qqline does, draw the line through the two quartiles.
    lower, upper = np.quantile(ordered, [0.25, 0.75])
    ends = scores[[0, -1]]
    heights = (lower + upper) / 2 + ends * (upper - lower) / (2 * special.ndtri(0.75))
    line = layer("line", ends, heights, label="where normal data would lie")
    points = layer("points", scores[rows], ordered[rows])
    return Plot(title, "normal quantile", label, (line, points), note)


def histogram(values: Floats, label: str, title: str = "", most: int = 0) -> Plot:
    """A value on an edge counts in the bar to its left, as in R."""
    most = most or min(14, round(1.5 * (1 + np.log2(len(values)))))
    edges = np.array(round_edges(values.min(), values.max(), most), float)
    bins = np.clip(np.searchsorted(edges, values) - 1, 0, len(edges) - 2)
    counts = np.bincount(bins, minlength=len(edges) - 1)
    return Plot(title, label, "count", (layer("bars", edges, counts),))
