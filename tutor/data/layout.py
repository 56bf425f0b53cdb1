"""Finding the table in a grid: its columns of numbers, and the rows that are observations."""

import re
from collections import Counter
from itertools import islice

from tutor.data.cells import Grid
from tutor.data.header import Header, filled_width, find_header, is_comment
from tutor.data.numerals import is_missing, is_number, is_word, numeral
from tutor.data.study import Variable
from tutor.data.table import Table, quoted
from tutor.data.totals import SUMMARY, names_a_statistic
from tutor.errors import InputError

MAX_COLUMNS = 1000
# How many cells of a column, or rows of a file, are enough to judge it by.
_ENOUGH = 100
_PLAIN = re.compile(r"[-+−$€£]?[\d.,'\xa0\u202f]*\d(?:[eE][-+]?\d+)?%?")
_RULE = re.compile(r"[-=_:+|─` ]+")
_IDENTIFIER = re.compile(
    r"(?i:|#|unnamed: \d+|\.\.\.1|index|row.?names?|row|obs|no\.?|nr\.?|(.*[ _.-])?id|id[ _.-].*"
    r"|(sample|subject|row|case|record|specimen|individual)[ _.-]?(no\.?|number|#))|.*[a-z](ID|Id)"
)


def find_table(grid: Grid) -> Table:
    if turned := _turned(grid):
        table = find_table(turned)
        has_gaps = table.left_out or any(is_missing(cell) for row in table.rows for cell in row)
        table.remarks += ["Each variable is in a row, so lines here are columns."] * bool(has_gaps)
        return table
    first, numeric = _first_observation(grid)
    table = Table(grid.name, grid.separator, numeric)
    header = find_header(grid, table, first)
    table.variables = header.variables()
    table.groups = {k: Variable.called(name) for k, name in enumerate(header.groups) if name}
    table.numeric = [k for k in numeric if k < len(header.names)]
    if any(header.names):
        table.identifiers = [k for k in table.numeric if _IDENTIFIER.fullmatch(header.names[k])]
    else:
        table.remarks.append("No line names the columns.")
    if above := header.top - bool(table.groups):
        start, end = grid.lines[0], grid.lines[above - 1]
        which = f"lines {start} to {end}" if end > start else f"line {end}"
        table.remarks.append(f"The text above the table ({which}) was skipped.")
    _take_observations(grid, table, header, labelled=is_comment(grid.rows[first]))
    if len(table.numeric) > 2:
        table.identifiers += [k for k in table.numeric if _numbers_the_rows(table, k)]
    return table


def _numbers_the_rows(table: Table, column: int) -> bool:
    """ "Snail #" could be a count of snails, unless it runs 1, 2, 3."""
    is_so_called = re.search(r"(?i)(#| no\.?| number)$", table.variables[column].name)
    return bool(is_so_called) and all(row[column] == str(k) for k, row in enumerate(table.rows, 1))


def _turned(grid: Grid) -> Grid | None:
    """A textbook's table, with a named row for each variable, as columns.

    Two rows of numbers can be nothing else, since a line needs three observations. Nor can two
    under a row that counts 1, 2, 3, 4.
    """
    if len(grid.rows) > _ENOUGH:
        return None
    rows = [row for row in grid.rows if sum(map(is_number, row[:_ENOUGH])) > 1]
    counts = (
        [found.readings.get(".") for cell in rows[0] if (found := numeral(cell))] if rows else []
    )
    is_counted = len(counts) > 3 and counts == [*range(1, len(counts) + 1)]
    if len(rows) not in (2, 2 + is_counted) or len(counts) < 3:
        return None
    if grid.separator == " ":
        # A name may have several words.
        starts = [next(k for k, cell in enumerate(row) if is_number(cell)) for row in rows]
        rows = [[" ".join(row[:k]), *row[k:]] for row, k in zip(rows, starts, strict=True)]
    if len({*map(len, rows)}) > 1 or not all(is_word(row[0]) for row in rows[-2:]):
        return None
    columns = [[*column] for column in zip(*rows, strict=True) if any(column)]
    return Grid(grid.name, grid.separator and "\t", [*range(1, len(columns) + 1)], columns)


def _first_observation(grid: Grid) -> tuple[int, list[int]]:
    """The index of the first row with two numbers, and the columns that hold numbers."""
    if max(map(len, grid.rows)) > MAX_COLUMNS:
        raise InputError(
            f"{grid.name} is past the limit of {MAX_COLUMNS:,} columns. "
            "Put each variable in a column, and each observation in a row."
        )
    places = (
        (index, {k for k, cell in enumerate(row) if is_number(cell)})
        for index, row in enumerate(grid.rows[: 50 * _ENOUGH])
    )
    found = dict(islice((each for each in places if len(each[1]) > 1), _ENOUGH))
    found = {index: found[index] for index in found if not is_comment(grid.rows[index])} or found
    numeric = []
    for k in range(max((len(grid.rows[index]) for index in found), default=0)):
        cells = (row[k] for row in islice(grid.rows, min(found), None) if k < len(row) and row[k])
        filled = list(islice((cell for cell in cells if not is_missing(cell)), _ENOUGH))
        counts = Counter(map(is_number, filled))
        if counts[True] >= max(min(2, len(found)), counts[False]):
            numeric.append(k)
    for index, columns in found.items():
        if len(columns.intersection(numeric)) > 1:
            return index, numeric
    raise _no_table(grid)


def _no_table(grid: Grid) -> InputError:
    middle = len(grid.rows) // 2
    cells = ", ".join(map(quoted, grid.rows[middle][:5]))
    return InputError(
        f"{grid.name} does not have two columns of numbers: line {grid.lines[middle]} reads "
        f"{cells}. Give a CSV (UTF-8) or xlsx file with a row for each observation, "
        "and with X and Y as plain numbers in columns of their own."
    )


def _take_observations(grid: Grid, table: Table, header: Header, labelled: bool) -> None:
    """`labelled` says that rows start with labels such as #12, which are then no comments."""
    width, probe = len(header.names), min(table.numeric, default=0)
    heading = [_folded(row) for row in grid.rows[header.top : header.start]]
    last = next(i for i in reversed(range(len(grid.rows))) if _has_number(grid.rows[i], table))
    for index in range(header.start, len(grid.rows)):
        line, row = grid.lines[index], grid.rows[index]
        if len(row) != width or row[0][:1] == "#" or not _PLAIN.fullmatch(row[probe]):
            if max(map(len, row)) > 2 and _RULE.fullmatch("".join(row)):
                continue
            if _folded(row) in heading:
                reason = "repeated header"
            elif is_comment(row) and not labelled:
                reason = "comment"
            else:
                reason = _why_no_observation(row, table, below=index > last)
            if reason:
                table.left_out.setdefault(reason, []).append(line)
                continue
            row = _fitted(row, line, table)
        table.lines.append(line)
        table.rows.append(row)
    _check_margin(table, filled_width(header.names))


def _folded(row: list[str]) -> list[str]:
    return [cell.casefold() for cell in row if cell]


def _has_number(row: list[str], table: Table) -> bool:
    return not table.numeric or any(is_number(row[k]) for k in table.numeric if k < len(row))


def _why_no_observation(row: list[str], table: Table, below: bool) -> str:
    """Any other text among the numbers is kept, to be refused when its column is read."""
    cells = [row[k] for k in table.numeric if k < len(row)]
    if cells and names_a_statistic(cells[0]) and table.numeric[0] == 0:
        return SUMMARY
    alone = filled_width(row) == 1
    is_note = (below or alone) and any(re.search(r"[^\W\d]{2}", c) and is_word(c) for c in row)
    return "no numbers" if is_note and not _has_number(row, table) else ""


def _fitted(row: list[str], line: int, table: Table) -> list[str]:
    """With one cell for each column. A cell too many or too few may have shifted the others."""
    width = len(table.variables)
    extra = "".join(row[width:])
    lacks = len(row) < width and (table.separator == " " or len(row) <= max(table.numeric))
    if lacks or (extra and not extra.startswith("#")):
        advice = (
            "Write NA for a value that is missing, and check the separators."
            if lacks
            else "Look for a stray separator, such as a comma inside a number or a name."
        )
        cells = f"{len(row)} cell{'s' * (len(row) > 1)}"
        raise table.fault(line, f"has {cells}, but the table has {width} columns. {advice}")
    return row[:width] + [""] * (width - len(row))


def _check_margin(table: Table, named: int) -> None:
    """Where lines end in a comma, a stray comma pushes a number into the empty last column."""
    if table.separator == "," and 0 < named == len(table.variables) - 1:
        strays = [i for i, row in enumerate(table.rows) if row[named] and is_number(row[named])]
        if 0 < len(strays) < len(table.rows):
            raise table.fault(
                table.lines[strays[0]],
                "has a number to the right of the last named column. "
                "Look for a comma inside a number, or give that column a name.",
            )
