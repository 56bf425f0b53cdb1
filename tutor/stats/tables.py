"""The tables of a solution: deviations from the means, and the analysis of variance."""

from decimal import Decimal
from itertools import count

import numpy as np

from tutor.algebra.arithmetic import precisely
from tutor.algebra.figures import TRUSTED, rounded, shown
from tutor.data.sources import Sample
from tutor.documents.model import Table
from tutor.errors import Disagreement
from tutor.stats.analysis import Analysis
from tutor.stats.wording import p_value
from tutor.stats.working import SHORT

ANOVA = (
    "ss_regression",
    "ss_residual",
    "ss_total",
    "ms_regression",
    "ms_residual",
    "df",
    "df_total",
)


def shown_rows(n: int) -> list[int]:
    return list(range(n)) if n <= SHORT else [0, 1, 2, 3, n - 2, n - 1]


def with_gap(rows: list[tuple[str, ...]], n: int) -> list[tuple[str, ...]]:
    return rows if n <= SHORT else [*rows[:4], ("⋮",) * len(rows[0]), *rows[4:]]


def deviations(analysis: Analysis, sample: Sample, sums: list[str], digits: int) -> Table:
    """The rows behind the given sums of squares and products, shortened when they are many."""
    picked = shown_rows(len(sample.x))
    axes = [axis for axis in "xy" if any(axis in name for name in sums)]
    label = {"x": "xᵢ − x̄", "y": "yᵢ − ȳ"}
    with precisely():
        data = {axis: sample.decimals[axis][picked] for axis in axes}
        exact = {axis: data[axis] - analysis[f"mean_{axis}"] for axis in axes}
        terms = {name: _rounded(exact[name[1]] * exact[name[2]], digits) for name in sums}
        # Deviations get the digits that make their printed squares and products come out.
        for figures in count(digits):
            printed = {axis: np.array(_rounded(exact[axis], figures)) for axis in axes}
            again = {name: _rounded(printed[name[1]] * printed[name[2]], digits) for name in sums}
            if again == terms or figures > digits + 5:
                break
    for axis in axes:
        column = getattr(sample, axis)
        noise = 1e-13 * np.abs(column).max()
        if not np.allclose(exact[axis].astype(float), column[picked] - column.mean(), 1e-9, noise):
            raise Disagreement("The formulas and NumPy disagree about the table of deviations.")
    heads = {"sxx": "(xᵢ − x̄)²", "syy": "(yᵢ − ȳ)²", "sxy": "product"}
    transformed = {"x": analysis.study.x.transform, "y": analysis.study.y.transform}
    columns = [
        *([shown(v, figures + 2 if transformed[a] else TRUSTED) for v in data[a]] for a in axes),
        *([shown(v, figures) for v in exact[axis]] for axis in axes),
        *([shown(v, digits) for v in exact[name[1]] * exact[name[2]]] for name in sums),
    ]
    header = ("i", *(f"{a}ᵢ" for a in axes), *(label[a] for a in axes), *(heads[s] for s in sums))
    rows = [(str(row + 1), *cells) for row, *cells in zip(picked, *columns, strict=True)]
    return Table(header, tuple(with_gap(rows, len(sample.x))))


def _rounded(column: "np.typing.NDArray[np.object_]", digits: int) -> list[Decimal]:
    return [rounded(value, digits) for value in column]


def anova(analysis: Analysis, digits: int) -> Table:
    ss_reg, ss_res, ss_total, ms_reg, ms_res, df, df_total = (
        shown(analysis[name], digits) for name in ANOVA
    )
    defined = not analysis.why_undefined("f")
    f = shown(analysis["f"], digits) if defined else "undefined"
    p = p_value(analysis["p_f"], digits).removeprefix("= ") if defined else ""
    return Table(
        ("Source", "SS", "df", "MS", "F", "p"),
        (
            ("Regression", ss_reg, "1", ms_reg, f, p),
            ("Residual", ss_res, df, ms_res, "", ""),
            ("Total", ss_total, df_total, "", "", ""),
        ),
    )
