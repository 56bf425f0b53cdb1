"""From the cells of a user's file to its records."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tutor.data.columns import read_column
from tutor.data.header import stem
from tutor.data.records import Records, choose, find_column, title
from tutor.data.study import Variable
from tutor.data.table import Table
from tutor.data.totals import SUMMARY, names_a_statistic, summary_rows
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
        group = table.groups.get(find_column(table.variables, replicates[0], table.name))
        return _stacked([read_records(table, x, each) for each in replicates], group)
    try:
        pair = choose(table.variables, measurements(table), x, y, table.name)
    except InputError as error:
        headings = dict.fromkeys(f'--y "{each.name}"' for each in table.groups.values())
        together = f" For all the replicates, give {' or '.join(headings)}." * bool(headings)
        raise InputError(f"{error}{together}") from None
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
    """The columns that "Trial 1,Trial 2" lists, or that lie under the heading of that name."""
    names = {word.casefold() for each in table.variables for word in (each.name, title(each))}
    if not y or str(y).strip().casefold() in names:
        return []
    wanted = str(y).strip().casefold()
    under = (
        k for k, g in table.groups.items() if wanted in (g.name.casefold(), title(g).casefold())
    )
    return [str(k + 1) for k in under] or [
        word.strip() for word in str(y).split(",") if word.strip()
    ]


def _stacked(replicates: list[Records], group: Variable | None) -> Records:
    """Several columns of Y as one, each beside the same X."""
    first = replicates[0]
    xs, ys = zip(*(each.columns for each in replicates), strict=True)
    names = [each.variable.name for each in ys]
    if len({each.variable for each in xs}) > 1 or len({each.variable.unit for each in ys}) > 1:
        raise InputError("Replicates need one X, named with --x, and must all have the same unit.")
    if len(set(names)) < len(names):
        raise InputError("A column is named twice among the replicates. Name each once.")
    if statistic := next(filter(names_a_statistic, names), ""):
        raise InputError(f"{statistic} is no replicate. Use it alone, or leave it out.")
    # Mass 1 and Mass 2 say what was measured, but Trial 1 and Trial 2 do not.
    (name, *others), unit = {*map(stem, names)}, ys[0].variable.unit
    is_vague = others or re.fullmatch(r"(?i)|trial|rep\w*|run|sample|reading|test|tube|well", name)
    measured = (
        replace(group, unit=unit or group.unit)
        if group
        else Variable("Y" if is_vague else name, unit)
    )
    pair = [
        replace(columns[0], values=np.concatenate([each.values for each in columns]))
        for columns in (xs, ys)
    ]
    pair[1] = replace(pair[1], variable=measured)
    remark = (
        f"Each value in {', '.join(names)} counts as a row. That suits separate individuals. "
        "For repeat readings of the same one, use their mean."
    )
    if np.isnan(pair[1].values).any():
        remark += " A missing one leaves out only itself, and not the rest of its line."
    lines = [line for each in replicates for line in each.lines]
    return Records(first.origin, pair, lines, first.left_out, [*first.remarks, remark])
