"""The pictures of a fit, as data for any writer to draw."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from itertools import count
from typing import Any

import numpy as np

from tutor.algebra.arithmetic import precisely
from tutor.algebra.figures import rounded, shown
from tutor.data.sources import Floats, Sample
from tutor.data.transforms import TRANSFORMS
from tutor.documents.model import Layer, Plot
from tutor.errors import InputError, nearest
from tutor.stats.analysis import Analysis
from tutor.stats.graph import graph
from tutor.stats.numeric_models import influence, lone_point, polynomial
from tutor.stats.plotting import (
    axis_label,
    histogram,
    layer,
    quantile_plot,
    residual_plot,
    thinned,
    titled,
)
from tutor.stats.values import Values
from tutor.stats.wording import equation_of_line, percent

_LINE = "least-squares line"
TOO_LITTLE = "These figures do not say where the data lie. Give n, both means, sxx, syy and sxy."
ATTACH = "A summary has no rows. If you have them, attach them with: tutor data add FILE"


def rows_of(analysis: Analysis, purpose: str) -> Sample:
    if not isinstance(analysis.source, Sample):
        raise InputError(
            f"The rows are needed {purpose}.\n{ATTACH}\n"
            "To try it first, use an example that has rows, such as cats."
        )
    return analysis.source


def residuals_of(analysis: Analysis) -> Floats:
    sample = rows_of(analysis, "for the residuals")
    mean_x, mean_y, slope = (float(analysis[name]) for name in ("mean_x", "mean_y", "slope"))
    # A perfect fit leaves only rounding error, which would look like a pattern.
    return ((sample.y - mean_y) - slope * (sample.x - mean_x)) * bool(analysis["ss_residual"])


def scatter(
    analysis: Analysis, subject: str, *under: Layer, over: tuple[Layer, ...] = (), note: str = ""
) -> Plot:
    """The points, if there are any, between other layers."""
    study, source = analysis.study, analysis.source
    if isinstance(source, Sample):
        rows, remark = thinned(source.x, source.y, polynomial(source.x, source.y, 1).residuals)
        under += (layer("points", source.x[rows], source.y[rows]),)
    else:
        unknown = "The range of X is not given, so this is its mean ± 2 SD. " * (not study.x.span)
        remark = unknown + ATTACH
    labels = axis_label(study.x), axis_label(study.y)
    return Plot(titled(study, subject), *labels, (*under, *over), f"{note} {remark}".strip())


def x_grid(analysis: Analysis, size: int = 41) -> Floats:
    """Over the range of the data, and no further."""
    x = analysis.study.x
    if x.span:
        ends = TRANSFORMS[x.transform].forward(np.array(x.span, float)) if x.transform else x.span
    else:
        if "mean_x" not in analysis or "sd_x" not in analysis:
            raise InputError(TOO_LITTLE)
        ends = float(analysis["mean_x"]) + np.array([-2, 2]) * float(analysis["sd_x"])
    return np.linspace(min(ends), max(ends), size)


def _along(analysis: Analysis, x: Floats, known: str, *names: str) -> list[Floats]:
    """The graph's own formulas, from checked figures, at many values of X."""
    given: dict[str, Any] = {name: analysis[name] for name in known.split()}
    values = Values(graph(), given | {"at": np.array([Decimal(each) for each in x.tolist()])})
    return [values[name].astype(float) for name in names]


def fitted_line(analysis: Analysis, label: str = _LINE, *also: float) -> Layer:
    """Over the range of the data, and as far as any further values of X."""
    x = np.sort([*x_grid(analysis, 2), *also])[[0, -1]]
    (y,) = _along(analysis, x, "slope intercept", "prediction")
    return layer("line", x, y, label=label)


def _points(analysis: Analysis) -> Plot:
    rows_of(analysis, "to draw the points")
    return scatter(analysis, "the data")


def _scatter(analysis: Analysis) -> Plot:
    return scatter(analysis, "the fitted line", fitted_line(analysis))


def _bands(analysis: Analysis) -> Plot:
    line, x, level = fitted_line(analysis), x_grid(analysis), percent(analysis["level"], 8)
    known = "slope intercept n mean_x sxx ms_residual t_critical"
    bands = []
    for name, subject in (("individual", f"one {analysis.study.individual}"), ("mean", "the mean")):
        lower, upper = _along(analysis, x, known, f"{name}_lower", f"{name}_upper")
        bands.append(layer("band", x, lower, upper, f"{level} for {subject}"))
    note = "Each band holds at one X at a time, and not for the whole line at once."
    return scatter(analysis, "confidence and prediction bands", *bands, line, note=note)


def _against_fitted(analysis: Analysis, heights: Floats, name: str) -> Plot:
    x, study = rows_of(analysis, "").x, analysis.study
    fitted = float(analysis["mean_y"]) + float(analysis["slope"]) * (x - float(analysis["mean_x"]))
    if np.ptp(fitted) > 1e-9 * np.abs(fitted).max():
        return residual_plot(study, fitted, heights, name)
    # A flat line gives every point the same fitted value.
    title = titled(study, f"{name}s against X, since the line is flat")
    return replace(residual_plot(study, x, heights, name), title=title, x_label=axis_label(study.x))


def _residuals(analysis: Analysis) -> Plot:
    return _against_fitted(analysis, residuals_of(analysis), "residual")


def _spread(analysis: Analysis) -> Plot:
    return _against_fitted(analysis, np.abs(residuals_of(analysis)), "absolute residual")


def _qq(analysis: Analysis) -> Plot:
    title = titled(analysis.study, "normal QQ plot of the residuals")
    return quantile_plot(residuals_of(analysis), "residual", title)


def _of_both(draw: Callable[[Floats, str], Plot], subject: str) -> Callable[[Analysis], Plot]:
    def both(analysis: Analysis) -> Plot:
        sample, study = rows_of(analysis, f"for {subject}"), analysis.study
        left, right = draw(sample.x, axis_label(study.x)), draw(sample.y, axis_label(study.y))
        return replace(left, title=titled(study, subject), beside=right)

    return both


def _residual_histogram(analysis: Analysis) -> Plot:
    title = titled(analysis.study, "histogram of the residuals")
    return histogram(residuals_of(analysis), "residual", title)


def _influence(analysis: Analysis) -> Plot:
    sample = rows_of(analysis, "for Cook's distances")
    if not analysis["ss_residual"] or lone_point(sample.x) is not None:
        raise InputError(
            "Cook's distance is undefined where the fit is perfect, or where one point alone "
            "sets the slope. Look at the scatter plot instead."
        )
    cooks = influence(sample.x, residuals_of(analysis))[0]
    rows, note = thinned(cooks)
    stems = layer("segments", rows + 1, 0 * rows, cooks[rows])
    layers = (stems, layer("points", rows + 1, cooks[rows]))
    title = titled(analysis.study, "each point's influence on the line")
    return Plot(title, "point, in the order of the rows", "Cook's distance", layers, note)


def _squares(analysis: Analysis) -> Plot:
    sample, residuals = rows_of(analysis, "for the residuals"), residuals_of(analysis)
    rows, _ = thinned(sample.x, sample.y, residuals)
    y = sample.y[rows]
    squares = layer("squares", sample.x[rows], y, y - residuals[rows], "residual")
    note = "No other line makes the squares of the residuals add up to less."
    return scatter(analysis, "least squares", squares, fitted_line(analysis), note=note)


def _partition(analysis: Analysis) -> Plot:
    if "observed" not in analysis or "at" not in analysis:
        sample = rows_of(analysis, "to choose a point, unless you give --at and --observed")
        # The clearest point is the one whose smaller part is largest, with both on one side.
        left = residuals_of(analysis)
        explained = sample.y - float(analysis["mean_y"]) - left
        clarity = np.minimum(abs(left), abs(explained)) * np.sign(left) * np.sign(explained)
        row = clarity.argmax()
        analysis = Analysis(sample, sample.raw_x[row], sample.raw_y[row])
    mean, fitted, residual = (analysis[name] for name in ("mean_y", "prediction", "residual"))
    x = [float(analysis["transformed_x" if analysis.study.x.transform else "at"])]
    with precisely():
        parts = (fitted + residual - mean, fitted - mean, residual)
        digits = next(d for d in count(3) if d > 40 or _add_up(*(rounded(p, d) for p in parts)))
        y = [float(fitted + residual)]
    whole, first, second = (shown(part, digits) for part in parts)
    second = f"({second})" if residual < 0 else second
    line = fitted_line(analysis, "line", *x)
    return scatter(
        analysis,
        "one point's deviation, in two parts",
        layer("guide", line.x, [float(mean)] * 2, label="mean of Y"),
        line,
        layer("segments", x, [float(fitted)], y, "residual"),
        layer("segments", x, [float(mean)], [float(fitted)], "explained"),
        over=(layer("marked", x, y),),
        note=f"Deviation from the mean = explained + residual: {whole} = {first} + {second}.",
    )


def _add_up(whole: Decimal, first: Decimal, second: Decimal) -> bool:
    return (first + second).quantize(whole) == whole


PICTURES: dict[str, Callable[[Analysis], Plot]] = {
    "points": _points,
    "scatter": _scatter,
    "bands": _bands,
    "residuals": _residuals,
    "spread": _spread,
    "qq": _qq,
    "residual-histogram": _residual_histogram,
    "histograms": _of_both(histogram, "histograms of X and Y"),
    "qq-xy": _of_both(quantile_plot, "normal QQ plots of X and Y"),
    "influence": _influence,
    "squares": _squares,
    "partition": _partition,
}


def picture(analysis: Analysis, kind: str = "scatter") -> Plot:
    """`points` is the scatter plot with no line, which gives no answer away."""
    word = kind.strip().lower().replace("_", "-")
    if word not in PICTURES:
        raise InputError(
            f"There is no plot called {kind[:40]}.{nearest(word, PICTURES)} "
            f"Choose from {', '.join(PICTURES)}."
        )
    return PICTURES[word](analysis)


def with_equation(analysis: Analysis, kind: str = "scatter") -> Plot:
    """For a report. In a question, the line's equation would give answers away."""
    plot = picture(analysis, kind)
    if all(each.label != _LINE for each in plot.layers):
        return plot
    label = equation_of_line(analysis["intercept"], analysis["slope"], 4)
    if "r_squared" in analysis:
        label += f", R² = {shown(analysis['r_squared'], 4)}"
    layers = (replace(each, label=label) if each.label == _LINE else each for each in plot.layers)
    return replace(plot, layers=tuple(layers))
