"""Keeping a user's rows under a name, or attaching them to the summary that they match."""

import re
from dataclasses import dataclass, replace
from itertools import combinations, permutations
from pathlib import PurePath
from unicodedata import normalize

import numpy as np

from tutor.data.catalogue import Example, as_name, built_in_names, example
from tutor.data.cells import read_grid, to_grid
from tutor.data.columns import Column
from tutor.data.fetch import download, is_address
from tutor.data.files import measurements, read_records
from tutor.data.layout import find_table
from tutor.data.records import Records
from tutor.data.sources import MOMENTS, Floats, Sample
from tutor.data.store import NAME, added_names, forget, keep
from tutor.data.table import Table
from tutor.data.transforms import TRANSFORMS
from tutor.errors import InputError, nearest

# Rows that agree this closely give the summary's results, to every figure that is shown.
_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Added:
    """`names` is all that the rows now answer to, and `summary` the one that they match."""

    names: list[str]
    summary: str
    sample: Sample


def add(
    source: str,
    name: str | None = None,
    x: str | None = None,
    y: str | None = None,
    overwrite: bool = False,
) -> Added:
    name = None if name is None else _checked(as_name(name))
    table = find_table(to_grid(*download(source)) if is_address(source) else read_grid(source))
    summary, rows = _find_match(table, x, y)
    if rows and name in (None, summary):
        sample = rows.sample(None, None, example(summary).study)
        keep(summary, rows, attached=True, replace=overwrite)
        return Added([summary], summary, sample)
    records = read_records(table, x, y, every=True)
    sample = records.sample(None, None)
    name = name or _default_name(source, table.name)
    if name in built_in_names():
        raise _taken(name, sample)
    keep(name, records, attached=False, replace=overwrite)
    if not rows or summary in added_names():
        return Added([name], "", sample)
    keep(summary, rows, attached=True, replace=False)
    return Added([name, summary], summary, sample)


def remove(word: str) -> str:
    if (name := as_name(word)) not in added_names():
        what = "is built in, and has no rows of yours" if name in built_in_names() else "is unknown"
        raise InputError(
            f"{word} {what}.{nearest(name, added_names())} "
            "The command tutor data lists what you have added."
        )
    forget(name)
    return name


def _checked(name: str) -> str:
    if not NAME.fullmatch(name) or name in ("add", "remove"):
        raise InputError(
            f"'{name[:60]}' cannot be the name of a data set. "
            "Choose one with --name, of up to 60 letters, digits and hyphens."
        )
    return name


def _default_name(source: str, origin: str) -> str:
    if source == "-":
        raise InputError("Standard input has no name. Give one with --name.")
    file, _, sheet = origin.partition("#") if ".xls" in origin.lower() else (origin, "", "")
    words = re.findall(r"[^\W_]+", normalize("NFC", f"{PurePath(file).stem} {sheet}".lower()))
    return _checked("-".join(words)[:60])


def _taken(name: str, sample: Sample) -> InputError:
    advice = "Keep them under another name with --name."
    if not (published := (entry := example(name)).summary):
        return InputError(f"{name} is the name of an example, and these rows are yours. {advice}")
    transform = TRANSFORMS.get(entry.study.y.transform)
    y = transform.forward(sample.y) if transform and transform.allows(sample.y).all() else sample.y
    figure, value = next(iter(_differences(sample.x, y, published).items()), ("n", len(y)))
    return InputError(
        f"These rows do not match {name}: they give {figure} = {value:.8g}, "
        f"where the summary has {published[figure]:.8g}. Check them against their source. {advice}"
    )


def _find_match(table: Table, x: str | None, y: str | None) -> tuple[str, Records | None]:
    """The summary that two of the columns reproduce, and those two as its X and Y."""
    summaries = {name: e for name in built_in_names() if (e := example(name)).summary}
    sizes = [entry.summary["n"] for entry in summaries.values() if entry.summary]
    if not any(n <= len(table.rows) <= 2 * n for n in sizes):
        return "", None
    pairs: list[tuple[str | None, str | None]] = [(x, y)]
    if not (x or y):
        pairs = [(str(i + 1), str(j + 1)) for i, j in combinations(measurements(table)[:8], 2)]
    for pair in pairs:
        try:
            records = read_records(table, *pair)
        except InputError:
            continue
        for name, entry in summaries.items():
            for first, second in permutations(records.columns):
                if fitted := _as_y(first, second, entry):
                    return name, replace(records, columns=[first, fitted])
    return "", None


def _as_y(x: Column, y: Column, entry: Example) -> Column | None:
    """The column on its original scale, if it matches. The file may have it on either scale."""
    variable = entry.study.y
    with np.errstate(all="ignore"):
        readings = [(y.values, y)]
        if transform := TRANSFORMS.get(variable.transform):
            remark = f"{y.variable.name} is already {variable.label}."
            original = Column(y.variable, transform.backward(y.values), remark)
            readings = [(transform.forward(y.values), y), (y.values, original)]
        complete = ~(np.isnan(x.values) | np.isnan(y.values))
        for fitted, column in readings:
            if complete.sum() > 2 and not _differences(
                x.values[complete], fitted[complete], entry.summary or {}
            ):
                return column
    return None


def _differences(x: Floats, y: Floats, published: dict[str, int | float]) -> dict[str, float]:
    """The figures of these rows that are not the published ones."""
    (sxx, sxy), (_, syy) = np.cov(x, y) * (len(x) - 1)
    figures = zip(MOMENTS, (len(x), x.mean(), y.mean(), sxx, syy, sxy), strict=True)
    return {
        name: float(value)
        for name, value in figures
        if not np.isclose(value, published[name], rtol=_TOLERANCE, atol=0)
    }
