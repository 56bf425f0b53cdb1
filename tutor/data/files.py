"""From the cells of a user's file to its records."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from tutor.data.columns import read_column
from tutor.data.records import Records, choose, title
from tutor.data.table import Table
from tutor.data.totals import SUMMARY, summary_rows
from tutor.errors import InputError


def measurements(table: Table) -> list[int]:
    """The columns that could be X or Y without being asked for."""
    columns = [k for k in table.numeric if k not in table.identifiers]
    names = [table.variables[k].name.casefold() for k in columns]
    return columns[::-1] if names == ["y", "x"] else columns


def read_records(table: Table, x: str | None, y: str | None, every: bool = False) -> Records:
    """X and Y, and with `every`, each other column of measurements that can be read."""
    if len(table.rows) < 3 < len(table.numeric):
        raise InputError(
            f"{table.name} has fewer than 3 rows of numbers. "
            "Put each variable in a column, and each observation in a row."
        )
    if len(replicates := _replicates(table, y)) > 1:
        return _stacked([read_records(table, x, each) for each in replicates])
    pair = choose(table.variables, measurements(table), x, y, table.name)
    columns = [read_column(table, k) for k in pair]
    summaries = summary_rows(table, np.column_stack([column.values for column in columns]))
    for k in measurements(table) if every else ():
        with suppress(InputError):
            columns += [read_column(table, k)] if k not in pair else []
    lines = [table.lines[index] for index in summaries] + table.left_out.get(SUMMARY, [])
    return Records(
        table.name,
        [replace(column, values=np.delete(column.values, summaries)) for column in columns],
        np.delete(table.lines, summaries).tolist(),
        table.left_out | {SUMMARY: sorted(lines)},
        table.remarks,
    )


def _replicates(table: Table, y: str | None) -> list[str]:
    """The names in "Trial 1,Trial 2", unless that is the name of one column."""
    names = {word.casefold() for each in table.variables for word in (each.name, title(each))}
    if not y or str(y).strip().casefold() in names:
        return []
    return [word.strip() for word in str(y).split(",") if word.strip()]


def _stacked(replicates: list[Records]) -> Records:
    """Several columns of Y as one, each beside the same X."""
    first = replicates[0]
    xs, ys = zip(*(each.columns for each in replicates), strict=True)
    names = [each.variable.name for each in ys]
    if len({each.variable for each in xs}) > 1 or len({each.variable.unit for each in ys}) > 1:
        raise InputError("Replicates need one X, named with --x, and must all have the same unit.")
    if len(set(names)) < len(names):
        raise InputError("A column is named twice among the replicates. Name each once.")
    stems = {name.rstrip(" _-.#0123456789") for name in names}
    stem = stems.pop() if len(stems) == 1 and all(stems) else "Y"
    pair = [
        replace(group[0], values=np.concatenate([each.values for each in group]))
        for group in (xs, ys)
    ]
    pair[1] = replace(pair[1], variable=replace(ys[0].variable, name=stem))
    remark = (
        f"Each value in {', '.join(names)} counts as a row. That suits separate individuals. "
        "For repeat readings of the same one, use their mean."
    )
    lines = [line for each in replicates for line in each.lines]
    return Records(first.origin, pair, lines, first.left_out, [*first.remarks, remark])
