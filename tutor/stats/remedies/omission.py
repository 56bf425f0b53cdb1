"""The line with and without some points."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tutor.algebra.figures import shown
from tutor.data.sources import Sample
from tutor.documents.model import Block, Heading, Paragraph, Table
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.findings import Findings, located, numbered
from tutor.stats.models import Models
from tutor.stats.pictures import fitted_line, scatter
from tutor.stats.plotting import layer
from tutor.stats.solution import worked
from tutor.stats.wording import AGREED, opening, p_value, percent

MOST = 20
_COMPARED = {
    "n": "n",
    "intercept": "intercept",
    "slope": "slope",
    "se_slope": "SE of the slope",
    "p_slope": "p for β = 0",
    "r": "r",
    "residual_sd": "residual SD",
    "prediction": "prediction",
    "prediction_original": "on the original scale",
}


def omission(models: Models, without: int | str | Iterable[int], digits: int) -> Findings:
    analysis, sample = models.analysis, models.sample
    rows = _rows(without, models.n)
    points = numbered(rows)
    try:
        kept = Sample(np.delete(sample.raw_x, rows), np.delete(sample.raw_y, rows), sample.study)
    except InputError as error:
        raise InputError(f"Without {points}: {error}") from None
    rest = Analysis(kept, analysis.given.get("at"), level=analysis["level"])
    blocks: list[Block] = [*opening(analysis.study), Paragraph(f"{located(sample, rows)}.")]
    solutions = {"": worked(rest, ["slope", "intercept"], digits)}
    if len(rows) == 1 and not models.is_nothing(analysis["ss_residual"]):
        solutions["pull"] = worked(models.point(rows[0]), ["cooks_distance"], digits)
        blocks += [Heading("Its pull on the line", level=2), *solutions["pull"].working()]
    blocks += [Heading(f"The line without {points}", level=2)]
    blocks += [Paragraph("The rows that are left are numbered afresh."), *solutions[""].working()]

    fits = {"with": analysis, "without": rest}
    names = [name for name in _COMPARED if name in analysis]
    table = [(_COMPARED[n], *(_cell(fit, n, digits) for fit in fits.values())) for n in names]
    plot = scatter(
        analysis,
        f"with and without {points}",
        replace(fitted_line(analysis, "with"), kind="guide"),
        fitted_line(rest, "without"),
        over=(layer("marked", sample.x[rows], sample.y[rows], label=points),),
    )
    blocks += [Table(("", *fits), tuple(table)), plot, Paragraph(_verdict(analysis, rest)), AGREED]
    values = solutions["pull"].values if "pull" in solutions else {}
    values = {name: values[name] for name in ("leverage", "cooks_distance") if name in values}
    for label, fit in fits.items():
        defined = (name for name in names if not fit.why_undefined(name))
        values |= {f"{name}_{label}": float(fit[name]) for name in defined}
    steps = tuple(step for solution in reversed(solutions.values()) for step in solution.steps)
    return Findings(tuple(blocks), values, steps)


def _rows(without: int | str | Iterable[int], n: int) -> list[int]:
    parts = without if isinstance(without, Iterable) and not isinstance(without, str) else [without]
    words = re.findall(r"[^\s,;]+", " ".join(map(str, parts)))
    if not words or not all(re.fullmatch("[0-9]{1,9}", w) and 1 <= int(w) <= n for w in words):
        raise InputError(
            f"--without takes the numbers of points, from 1 to {n} in the order of the rows, "
            "as in --without 3 or --without 1,3. diagnose names the points that stand out."
        )
    if len(rows := sorted({int(word) - 1 for word in words})) > MOST:
        raise InputError(
            f"--without takes {MOST} points at most. For more, edit a copy of the file."
        )
    return rows


def _cell(fit: Analysis, name: str, digits: int) -> str:
    if fit.why_undefined(name):
        return "undefined"
    if name == "p_slope":
        return p_value(fit[name], digits).removeprefix("= ")
    return shown(fit[name], digits)


def _verdict(full: Analysis, rest: Analysis) -> str:
    advice = (
        "Leave a point out only for a reason apart from its fit, such as a recording error. "
        "Otherwise report both: dropping the worst point flatters the fit of what is left."
    )
    if full.why_undefined("p_slope") or rest.why_undefined("p_slope"):
        return f"The other points lie exactly on a line. {advice}"
    alpha = full.alpha
    before, after = (fit["p_slope"] <= alpha for fit in (full, rest))
    level = f"at the {percent(alpha, 8)} level"
    if before != after:
        change = f"The conclusion changes: the slope is significant {level} in only one fit."
    elif full["slope"] * rest["slope"] < 0:
        change = f"The slope changes its sign{', and both fits are significant' * before}."
    else:
        change = f"The slope is significant {level} in {'both fits' if before else 'neither fit'}."
    if before and after and abs(rest["slope"] / full["slope"] - 1) < 0.1:
        change += " It moves by less than a tenth, so the two lines tell the same story."
    return f"{change} {advice}"
