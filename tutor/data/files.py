"""From the cells of a user's file to its records."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from tutor.data.columns import read_column
from tutor.data.records import Records, choose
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
