"""A weighted line and two curves, each worked one step at a time."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tutor.algebra.arithmetic import precisely
from tutor.algebra.figures import shown
from tutor.data.sources import Floats
from tutor.documents.model import Block, Paragraph, Plot, Table
from tutor.errors import InputError
from tutor.stats.asking import TOPICS
from tutor.stats.conclusions import Conclusions
from tutor.stats.diagnostics.signs import ALPHA
from tutor.stats.findings import Findings, to_try
from tutor.stats.models import WEIGHTS, Models, Worksheet
from tutor.stats.numeric_models import breusch_pagan
from tutor.stats.pictures import fitted_line, scatter, x_grid
from tutor.stats.plotting import layer, residual_plot
from tutor.stats.solution import Solution, worked
from tutor.stats.wording import AGREED, opening, p_value, percent, term

_PLAIN = "the plain line"


def _findings(solution: Solution, before: Iterable[Block], after: Iterable[Block]) -> Findings:
    blocks = (*opening(solution.analysis.study), *before, *solution.working(), *after, AGREED)
    return Findings(blocks, solution.values, solution.steps)


def _plots(models: Models, sheet: Worksheet, name: str, scale: Floats | None = None) -> list[Plot]:
    """The fit over the data, and then its residuals, each multiplied by any `scale`."""
    analysis, sample, x = models.analysis, models.sample, x_grid(models.analysis, 81)
    plain = replace(fitted_line(analysis, _PLAIN), kind="guide")
    curve = layer("line", x, sheet.heights(x), label=name)
    fitted = sheet.heights(sample.x)
    residuals, called = sample.y - fitted, "residual"
    if scale is not None:
        residuals, called = residuals * scale, "weighted residual"
    plots = [scatter(analysis, name, plain, curve)]
    is_noise = np.abs(residuals).max() < 1e-11 * np.ptp(sample.y * (1 if scale is None else scale))
    return plots if is_noise else [*plots, residual_plot(analysis.study, fitted, residuals, called)]


def _predicted(solution: Solution) -> list[Block]:
    asked = ["prediction"] * ("at" in solution.names)
    names = [name for name in solution.names if name.startswith(("at", "prediction"))]
    return list(Conclusions(solution.analysis, asked, names, solution.digits).blocks())


def weighted(models: Models, weight: str, digits: int) -> Findings:
    analysis, sheet = models.analysis, models.weighted(weight)
    asked = ["slope", "intercept", "se_slope", "se_intercept", "slope_lower", "slope_upper"]
    asked += ["p_slope"] * bool(analysis["ss_residual"])
    solution = worked(sheet, [*asked, *TOPICS["intervals"] * ("at" in sheet)], digits)
    power, x = WEIGHTS[weight], analysis.study.x.label
    spread = "variance" if abs(power) == 1 else "standard deviation"
    introduction = Paragraph(
        f"Weighted least squares, with w = {weight}. A point counts for less where the scatter is "
        f"wider. These weights assume that the {spread} about the line is "
        f"{'inversely ' * (power > 0)}proportional to {x}."
    )
    names = ("intercept", "se_intercept", "slope", "se_slope")
    rows = tuple(
        (label, *(shown(fit[name], digits) for name in names))
        for label, fit in (("plain", analysis), (f"weights {weight}", sheet))
    )
    after = [
        *Conclusions(sheet, solution.asked, solution.names, digits).blocks(),
        Table(("fit", "intercept", "SE", "slope", "SE"), rows),
        *_plots(models, sheet, "the weighted line", models.sample.x ** (power / 2)),
        Paragraph("A weighted residual is the residual times √w."),
    ]
    after += [Paragraph(_gain(models, sheet, power))] if "p_slope" in solution.names else []
    return _findings(solution, [introduction], after)


def _gain(models: Models, sheet: Worksheet, power: int) -> str:
    """Whether the weights have evened the scatter, and whether they change the slope's test."""
    x, y, alpha = models.sample.x, models.sample.y, sheet.alpha
    with np.errstate(all="ignore"):
        _, p = breusch_pagan(x, (y - sheet.heights(x)) * x ** (power / 2))
    scatter = "A test finds no steady change left in their size. See that the plot agrees."
    if p < ALPHA:
        scatter = (
            "Their size still changes with X, so these weights are no cure, and prediction "
            f"intervals stay unreliable. --weights takes {', '.join(WEIGHTS)}."
        )
    plain, own = (fit["p_slope"] <= alpha for fit in (models.analysis, sheet))
    tests = "the two fits disagree on whether there is a slope: report both."
    if plain == own:
        tests = f"{'both fits find' if own else 'neither fit finds'} evidence of a slope."
    return f"{scatter}\nAt the {percent(alpha, 8)} level, {tests}"


def quadratic(models: Models, digits: int, source: str) -> Findings:
    if not (sheet := models.quadratic):
        raise InputError(
            "A quadratic has three coefficients, so it needs at least 4 points, at 3 or more "
            "different values of X. Keep to the line, or collect more data."
        )
    exact = models.is_nothing(sheet["ss_quadratic"])
    coefficients = ["quadratic_c", "quadratic_b", "quadratic_a"]
    asked = [*coefficients, *["p_quadratic"] * (not exact), *["prediction"] * ("at" in sheet)]
    solution = worked(sheet, asked, digits)
    x, y = sheet.study.x.label, sheet.study.y.label
    c, b, a = (sheet[name] for name in coefficients)
    introduction = Paragraph(
        "The quadratic Ŷ = a_q + b_q·X + c·X² starts from the line, and adds a second predictor, "
        "q = (xᵢ − x̄)². The line's own figures are given; solve works them out."
    )
    verdict = "The points lie exactly on this curve, so there is no scatter to test it against."
    if not exact:
        alpha = sheet.alpha
        fits = "fits better than" if sheet["p_quadratic"] <= alpha else "is no clear gain on"
        verdict = (
            f"Test of c = 0: F = {shown(sheet['f_quadratic'], digits)} with 1 and {models.n - 3} "
            f"df, p {p_value(sheet['p_quadratic'], digits)}. At the {percent(alpha, 8)} level, "
            f"the quadratic {fits} the line."
        )
    equation = f"{shown(a, digits)} {term(b, digits)} × {x} {term(c, digits)} × {x}²"
    after = [
        Paragraph(f"predicted {y} = {equation}", "strong"),
        Paragraph(f"{verdict} A parabola always turns back, so never extend it beyond the data."),
        *_predicted(solution),
        *_plots(models, sheet, "the quadratic"),
        *to_try([f"compare {source}"]),
    ]
    return _findings(solution, [introduction], after)


def michaelis_menten(models: Models, digits: int, source: str) -> Findings:
    sheet, study = models.michaelis_menten(), models.analysis.study
    if "at" in sheet and sheet["at"] < 0:
        raise InputError("A Michaelis-Menten curve starts at X = 0. Give --at a value from 0 up.")
    asked = ["vmax", "se_vmax", "se_k"]
    if exact := models.is_nothing(sheet["ss_saturating"]):
        asked = ["vmax"]
    solution = worked(sheet, [*asked, *["prediction"] * ("at" in sheet)], digits)
    with precisely():
        trials = {"half": sheet["k"] / 2, "saturating": sheet["k"], "double": sheet["k"] * 2}
    rows = tuple(
        (
            shown(k, digits),
            "0" if exact and name == "saturating" else shown(sheet[f"ss_{name}"], digits),
        )
        for name, k in trials.items()
    )
    before: list[Block] = [
        Paragraph(
            "The curve Ŷ = Vmax·X/(K + X) rises from 0 and levels off at Vmax, and is halfway up "
            "at X = K. No formula gives K, so the tutor searches for the K that leaves the least "
            "residual sum of squares. Half of it or twice it leaves more:"
        ),
        Table(("K", "residual SS"), rows),
        Paragraph("With that K, let g = xᵢ/(K + xᵢ) and h = xᵢ/(K + xᵢ)² for each point."),
    ]
    vmax, k = (shown(sheet[name], digits) for name in ("vmax", "k"))
    meaning = "The points lie exactly on this curve."
    if not exact:
        se_vmax, se_k = (shown(sheet[name], digits) for name in ("se_vmax", "se_k"))
        meaning = (
            f"{study.y.label} levels off towards {vmax} (SE {se_vmax}), and reaches half of that "
            f"where {study.x.label} is {k} (SE {se_k})."
        )
    if sheet["k"] > models.sample.x.max():
        meaning += " The data stop short of that halfway point, so Vmax is a long extrapolation."
    x = study.x.label
    after = [
        Paragraph(f"predicted {study.y.label} = {vmax} × {x} / ({k} + {x})", "strong"),
        Paragraph(meaning),
        *_predicted(solution),
        *_plots(models, sheet, "the Michaelis-Menten curve"),
        *to_try([f"compare {source}"]),
    ]
    return _findings(solution, before, after)
