"""Which of the rows above the numbers names the columns, and what it calls them."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tutor.data.cells import Grid
from tutor.data.numerals import is_bare_number, is_missing, is_number, is_word
from tutor.data.study import Variable
from tutor.data.table import Table

_SLIP = re.compile(r"(?=.*\d)[-\d.,]{0,20}.[\d.,]{0,20}")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*(/|%|°|‰| per ).*|([kcdmµμun]?([mglLsMJWV]|mol|Pa|Hz)|h|hr|min|sec|d|yr|K|ha"
    r"|ppm|ppb|bpm|lb|in|ft|units?|(year|month|week|day|hour|minute|second|gram)s)\^?[²³23]?"
)


@dataclass(frozen=True)
class Header:
    """In the grid, the table begins at the index `top`, and its observations at `start`."""

    top: int
    start: int
    names: list[str]
    units: list[str]
    # For each column, the upper cell of a two-row header that spans it.
    groups: list[str] = field(default_factory=list)

    def variables(self) -> list[Variable]:
        pairs = zip(self.names, self.units, strict=True)
        return [
            Variable.called(name or f"column {k}", unit) for k, (name, unit) in enumerate(pairs, 1)
        ]


def is_comment(row: list[str]) -> bool:
    return row[0].startswith("#") and not is_missing(row[0])


def filled_width(row: list[str]) -> int:
    return next((k for k in range(len(row), 0, -1) if row[k - 1]), 0)


def find_header(grid: Grid, table: Table, first: int) -> Header:
    """`first` indexes the first row with two numbers."""
    body = [row for row in grid.rows[first : first + 100] if sum(map(is_number, row)) > 1]
    width = Counter(map(filled_width, body)).most_common(1)[0][0]
    candidates = {}
    for index in range(first - 1, max(-1, first - 1000), -1):
        if names := _names(grid.rows[index], grid.separator, width, table.numeric):
            candidates[index] = names
    sure = (i for i in candidates if _is_sure(grid.rows[i], candidates[i], table.numeric))
    top = next(sure, None)
    if top is None and _has_numbers_for_names(table, body):
        top, candidates = first, {first: grid.rows[first]}
    if top is None and not candidates:
        return _no_header(grid, table, first, body)
    top = max(candidates) if top is None else top
    names, units = candidates[top], candidates.get(top + 1, [])
    if len(names) < width:
        if len(names) < width - 1 or not _has_row_names(body, grid.separator):
            raise table.fault(
                grid.lines[top],
                f"names {len(names)} columns, but the rows below it have {width} cells. Name "
                "every column. If numbers have commas in them, put semicolons between the columns.",
            )
        names, units = ["", *names], ["", *units]
    above = grid.rows[top - 1] if top and grid.lines[top - 1] == grid.lines[top] - 1 else ["#"]
    above = [] if is_comment(above) else above + [""] * len(names)
    groups = _groups(names, above) if above else []
    # A cell that is merged down has its name in the upper row.
    if above and sum(k < len(above) and is_word(above[k]) for k in table.numeric) > 1:
        names = [name or upper for name, upper in zip(names, above, strict=False)]
    if not _is_units(units):
        return Header(top, top + 1, names, [""] * len(names), groups)
    units = ["" if is_missing(unit) else unit for unit in units] + [""] * len(names)
    return Header(top, top + 2, names, units[: len(names)], groups)


def _groups(names: list[str], above: list[str]) -> list[str]:
    """A cell that is merged across stands over the first of Trial 1, Trial 2 and so on."""
    groups = [""]
    for k, name in enumerate(names[1:], 1):
        goes_on = not above[k] and stem(name) == stem(names[k - 1])
        is_numbered = stem(name) != name
        groups.append(is_numbered * (groups[-1] if goes_on else above[k]))
    return groups


def stem(name: str) -> str:
    return name.rstrip(" _-.#0123456789")


def _names(row: list[str], separator: str, width: int, numeric: list[int]) -> list[str]:
    """The row as the names of columns, or nothing if it is a title or an observation."""
    if separator == " ":
        # length (mm) is one name, and the # of NumPy's header is none.
        words = row[1:] if row[0] == "#" and len(row) > width else row
        row = re.sub(r"\n(?=[(\[])(?<![)\]]\n)", " ", "\n".join(words)).split("\n")
        if len(row) not in (width, width - 1):
            return []
    cells = [row[k] for k in numeric if k < len(row)] if len(row) >= width else row
    words = list(filter(is_word, cells))
    # Beside a number, l5.5 is more likely a slip of the hand than a name.
    slips = any(map(is_bare_number, cells)) and all(map(_SLIP.fullmatch, words))
    if filled_width(row) < 2 or not words or slips:
        return []
    if is_comment(row):
        if len(row) != width or any(map(is_bare_number, row)):
            return []
        return [re.sub(r"#\s*+(?!of |$)", "", row[0], count=1), *row[1:]]
    return row


def _is_sure(row: list[str], names: list[str], numeric: list[int]) -> bool:
    """A row of units, or of lost and lost, names the columns only if nothing above it does."""
    cells = [names[k] for k in numeric if k < len(names) and names[k]]
    return not (
        (is_comment(row) and row[0] != "#")
        or _is_units(names)
        or any(map(is_bare_number, cells))
        or len(set(cells)) == 1 < len(cells)
    )


def _is_units(row: list[str]) -> bool:
    return any(row) and all(is_missing(cell) or _UNIT.fullmatch(cell) for cell in row)


def _has_numbers_for_names(table: Table, body: list[list[str]]) -> bool:
    """As in 24h,48h or dose,260,280, and in the ,0,1 that pandas writes."""
    first, *rest = body
    if first[0] == "" and first[1:] == [str(k) for k in range(len(first) - 1)]:
        return True
    return any(
        not (is_bare_number(first[k]) or is_missing(first[k]))
        and bool(re.fullmatch(r"\D{2,}.*|\d+ ?[^\W\d]+", first[k]))
        and all(is_bare_number(row[k]) for row in rest[:3] if k < len(row))
        for k in table.numeric
        if k < len(first)
    )


def _has_row_names(body: list[list[str]], separator: str) -> bool:
    """R and pandas give no name to the column of row names."""
    labels = [row[0] for row in body]
    if not all(label.isdecimal() for label in labels):
        return not any(map(is_bare_number, labels))
    return len(set(labels)) == len(labels) and not _may_be_split(body, separator)


def _may_be_split(body: list[list[str]], separator: str) -> bool:
    """Whether a separator could be inside a number: a decimal comma, or the space of 1 020."""
    if separator == " " and all(re.fullmatch(r"\d{3}", row[-1]) for row in body):
        numbered = [row[0] for row in body[:2]] in (["0", "1"], ["1", "2"])
        return not numbered or any(row[-1][0] == "0" for row in body)
    return separator == "," and all(row[1].isdecimal() for row in body)


def _no_header(grid: Grid, table: Table, first: int, body: list[list[str]]) -> Header:
    width = Counter(map(len, body)).most_common(1)[0][0]
    top = first
    while top and _is_incomplete_row(grid.rows[top - 1], width, table.numeric):
        top -= 1
    above = grid.rows[top - 1] if top else ["#"]
    one_name = len(above) == 1 and not is_comment(above)
    if one_name and width == 2 and grid.separator == "," and _may_be_split(body, ","):
        raise table.fault(
            grid.lines[top - 1],
            "has one name, so the lines below may be one column with decimal commas. "
            "Give two columns, each with a name.",
        )
    if top == first and _may_be_names(body, table.numeric):
        raise table.fault(
            grid.lines[first],
            "could be an observation, or the names of the columns. "
            "Start the file with a line of names that begin with letters.",
        )
    return Header(top, top, [""] * width, [""] * width)


def _is_incomplete_row(row: list[str], width: int, numeric: list[int]) -> bool:
    cells = [row[k] for k in numeric if k < len(row)]
    if len(row) != width or is_comment(row):
        return False
    return any(map(is_number, cells)) or all(map(is_missing, cells))


def _may_be_names(body: list[list[str]], numeric: list[int]) -> bool:
    """Years or wavelengths above the measurements, or the 0,1 that pandas writes."""
    first, *rest = ([row[k] for k in numeric if k < len(row)] for row in body)
    below = [cell for row in rest for cell in row]
    if not below or not all(cell.isdecimal() and len(cell) < 5 for cell in first):
        return False
    year = re.compile(r"(19|20)\d\d").fullmatch
    if all(map(year, first)) and not any(map(year, below)):
        return True
    counted = first == [str(k) for k in range(len(first))]
    return (counted or is_word(body[0][0])) and not any(map(str.isdecimal, below))
