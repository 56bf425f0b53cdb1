"""The tables of a solution: deviations from the means, and the analysis of variance."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import count

import numpy as np

from tutor.algebra.arithmetic import precisely
from tutor.algebra.figures import TRUSTED, rounded, shown
from tutor.data.sources import Floats, Sample
from tutor.documents.model import Block, Paragraph, Table
from tutor.errors import InputError, disagreement
from tutor.stats import numeric
from tutor.stats.analysis import Analysis
from tutor.stats.graph import graph
from tutor.stats.numeric_models import polynomial
from tutor.stats.values import Values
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


# A handout lists a textbook's data whole. A question on a screen has less room.
LISTED, MOST_RESIDUALS = 25, 500


def shown_rows(n: int, most: int = LISTED) -> list[int]:
    return list(range(n)) if n <= most else [0, 1, 2, 3, n - 2, n - 1]


def with_gap(rows: list[tuple[str, ...]], n: int) -> list[tuple[str, ...]]:
    return rows if n == len(rows) else [*rows[:4], ("⋮",) * len(rows[0]), *rows[4:]]


def transformed(sample: Sample, digits: int) -> Iterator[Block]:
    """Each transformed variable beside its original values."""
    n, study = len(sample.x), sample.study
    picked = shown_rows(n)
    columns = {"i": [str(row + 1) for row in picked]}
    for axis, variable in (("x", study.x), ("y", study.y)):
        if variable.transform:
            raw = _as_typed(getattr(sample, f"raw_{axis}")[picked])
            columns[f"{axis.upper()}: {variable.name}"] = raw
            columns[f"{axis}ᵢ: {variable.label}"] = [
                shown(v, digits) for v in sample.decimals[axis][picked]
            ]
    if len(columns) > 1:
        yield Paragraph(
            "Transform first. The line and r are worked out from the transformed values."
        )
        yield Table(tuple(columns), tuple(with_gap([*zip(*columns.values(), strict=True)], n)))


def deviations(
    analysis: Analysis, sample: Sample, sums: list[str], digits: int, most: int = LISTED
) -> Table:
    """The rows behind the given sums of squares and products, shortened when they are many."""
    picked = shown_rows(len(sample.x), most)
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
            raise disagreement("the table of deviations")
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


def ranking(analysis: Analysis, sample: Sample) -> Iterator[Block]:
    """The rows in order of X, with their ranks and the terms of the rank sums."""
    n, values = len(sample.x), analysis.values
    picked = np.lexsort((sample.y, sample.x))[shown_rows(n)]
    u, v = (values[name][picked] for name in ("rank_x", "rank_y"))
    for name, column in (("rank_x", u), ("rank_y", v)):
        if list(column) != list(analysis.reranked[0][name][picked]):
            raise disagreement("the ranks")
    yield Paragraph(f"Rank each variable from 1 for its lowest value. {_ties(analysis, sample)}")
    with precisely():
        du, dv = u - analysis["rank_mean"], v - analysis["rank_mean"]
        data = (_as_typed(column[picked]) for column in (sample.raw_x, sample.raw_y))
        figures = ([shown(each, 15) for each in c] for c in (u, v, du**2, dv**2, du * dv))
        rows = [*zip(*data, *figures, strict=True)]
    header = ("xᵢ", "yᵢ", "rank uᵢ", "rank vᵢ", "(uᵢ − ū)²", "(vᵢ − ū)²", "product")
    yield Table(header, tuple(with_gap(rows, n)))


def _as_typed(column: Floats) -> list[str]:
    return [shown(value, 17) for value in column.tolist()]


def _ties(analysis: Analysis, sample: Sample) -> str:
    for role, column, name in (("X", sample.raw_x, "rank_x"), ("Y", sample.raw_y, "rank_y")):
        values, first, sizes = np.unique(column, return_index=True, return_counts=True)
        if (tied := np.flatnonzero(sizes > 1)[:1]).size:
            rank = shown(analysis.values[name][first[tied[0]]], 15)
            return (
                f"Tied values share the mean of the places that they fill: the {sizes[tied[0]]} "
                f"rows with {role} = {_as_typed(values[tied])[0]} each get rank {rank}."
            )
    return "There are no ties."


def pairs(analysis: Analysis, sample: Sample) -> Iterator[Block]:
    """For a short sample, each row's pairs with the rows further along X."""
    if len(sample.x) <= SHORT:
        order = np.lexsort((sample.y, sample.x))
        x, y = sample.x[order], sample.y[order]
        signs = (x > x[:, None]) * np.sign(y - y[:, None])
        counts = [(signs == sign).sum(axis=1) for sign in (1, -1)]
        for name, column in zip(("concordant", "discordant"), counts, strict=True):
            analysis.confirm(name, Decimal(int(column.sum())))
        data = (_as_typed(column[order]) for column in (sample.raw_x, sample.raw_y))
        rows = zip(*data, *(map(str, column) for column in counts), strict=True)
        yield Paragraph(
            "Put the rows in order of X, and pair each with those that have a higher X."
        )
        yield Table(("xᵢ", "yᵢ", "concordant", "discordant"), tuple(rows))


def residual_table(analysis: Analysis, digits: int) -> Table:
    """Both have the decimals that make each row add up."""
    sample = analysis.source
    if not isinstance(sample, Sample) or len(sample.x) > MOST_RESIDUALS:
        raise InputError(f"A table of residuals needs the rows, and {MOST_RESIDUALS} at most.")
    line = {name: analysis[name] for name in ("slope", "intercept")}
    x, y = sample.decimals.values()
    values = Values(graph(), {**line, "at": x, "observed": y})
    fitted, residuals = values["prediction"], values["residual"]
    noise = 1e-9 * np.ptp(sample.y) + 1e-13 * np.abs(sample.y).max()
    again = polynomial(*numeric.from_rows(x, y)[1:], 1).residuals
    if not np.allclose(residuals.astype(float), again, 0, noise):
        raise disagreement("the residuals")
    unit = Decimal(1).scaleb(max(map(abs, y)).adjusted() + 1 - digits)
    with precisely():
        ups, heights = ([each.quantize(unit, ROUND_HALF_UP) for each in c] for c in (y, fitted))
        rows = (
            (
                str(i),
                shown(across, digits + 2),
                *(f"{v + 0:f}".replace("-", "−") for v in (up, height, up - height)),
            )
            for i, (across, up, height) in enumerate(zip(x, ups, heights, strict=True), 1)
        )
        return Table(("i", "xᵢ", "yᵢ", "ŷᵢ = a + b·xᵢ", "eᵢ = yᵢ − ŷᵢ"), tuple(rows))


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
