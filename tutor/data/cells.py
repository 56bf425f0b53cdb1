"""From a text file or a workbook to rows of text cells."""

import csv
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from tutor.data.fetch import MAX_BYTES, read_file, too_large
from tutor.data.numerals import is_bare_number, is_number
from tutor.data.sources import MAX_ROWS
from tutor.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

MAX_LINES = MAX_ROWS + MAX_ROWS // 10
MAX_CELLS = 20_000_000
# Where two do equally well, the earlier is taken.
_SEPARATORS = "\t;,|，； "
# The first that decodes a file is taken: digits give too little to guess a language from.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "latin_1"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS = "Save the table as xlsx, or as CSV in UTF-8."


@dataclass(frozen=True)
class Grid:
    """The rows that are not empty, and the line where each starts. A workbook has no separator."""

    name: str
    separator: str
    lines: list[int]
    rows: list[list[str]]


def read_cells(path: str | PathLike[str]) -> list[tuple[int, list[str]]]:
    """Each row that is not empty, after its line number. Rows may differ in length."""
    grid = read_grid(path)
    return list(zip(grid.lines, grid.rows, strict=True))


def read_grid(path: str | PathLike[str]) -> Grid:
    """`book.xlsx#Week 2` chooses a sheet."""
    book = re.fullmatch(r"(.+\.(?:xls[xmb]?|ods))#(.+)", str(path), re.IGNORECASE)
    if book and Path(book[1]).expanduser().exists():
        return to_grid(*read_file(book[1]), book[2])
    return to_grid(*read_file(path))


def to_grid(name: str, data: bytes, sheet: str = "") -> Grid:
    grid = _workbook(name, data, sheet) if data.startswith(_WORKBOOKS) else _text(name, data)
    if not grid.rows:
        raise InputError(f"{name} is empty. Give a file that holds a table.")
    return grid


def _grid(name: str, separator: str, records: Iterable[tuple[int, list[str]]]) -> Grid:
    grid = Grid(name, separator, [], [])
    for line, record in records:
        if any(row := list(map(str.strip, record))):
            grid.lines.append(line)
            grid.rows.append(row)
    return grid


def _check_size(name: str, lines: int, cells: int) -> None:
    if lines > MAX_LINES or cells > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows" if lines > MAX_LINES else f"{MAX_CELLS:,} cells"
        raise InputError(f"{name} is past the limit of {limit}. Save a part of the table.")


def _text(name: str, data: bytes) -> Grid:
    from charset_normalizer import from_bytes

    decodings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    text = str(min(decodings, key=lambda d: _ENCODINGS.index(d.encoding), default=""))
    for old, new in (("\0", ""), ("\x1a", ""), ("\ufeff", ""), ("\r\n", "\n"), ("\r", "\n")):
        text = text.replace(old, new)
    if re.search(r"^%PDF|^{\\rtf|[\x01-\x08]", text[:1000]):
        raise InputError(f"{name} is neither plain text nor a spreadsheet. {_SAVE_AS}")
    if re.match(r"\s*<(!doctype|html|head|body|table|\?xml|!--)", text[:1000], re.IGNORECASE):
        raise InputError(
            f"{name} is a web page, and not a table of data. "
            "Look on the page for a link marked Raw or Download, and use that."
        )
    _check_size(name, text.count("\n"), 0)
    sample = [line[:2000] for line in islice(io.StringIO(text[:200_000]), 500) if line.strip()]
    sample = sample[:: len(sample) // 40 + 1]
    separator = max(_SEPARATORS, key=lambda each: sum(_merit(line, each) for line in sample))
    if separator == " " and all("," in line for line in sample):
        # Under the header x,y the comma of "1,2 ± 3" is no decimal comma.
        separator = "," if re.search(r"[^\d\s],", sample[0]) else " "
    _check_size(name, 0, text.count(separator) if separator != " " else text.count(" ") // 4)
    return _grid(name, separator, _records(name, text, separator))


def _split(lines: Iterable[str], separator: str) -> "Reader":
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _merit(line: str, separator: str) -> int:
    """How much of a line the separator turns into numbers.

    Counting separators would not do: 1,5;10,2 has more commas than semicolons.
    """
    cells = [cell.strip() for cell in next(_split([line], separator))] if separator in line else []
    if len(cells) < 2 or line.startswith("# "):
        return 0
    numbers = list(filter(is_number, cells))
    if separator == " ":
        # Words have spaces between them in any file, so spaces must account for the whole line.
        if any(re.search(r"\d[\t;,|]|[\t;,|]-?\d", cell) for cell in set(cells) - set(numbers)):
            return 0
        numbers = [cell for cell in numbers if cell[-1] != ","]
    return 1 + sum(map(str.isdigit, "".join(numbers)))


def _records(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader, line = _split(io.StringIO(text), separator), 1
    try:
        for record in reader:
            if reader.line_num > line and _swallows_rows(record, separator):
                raise csv.Error
            yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line} of {name} has a cell that runs on and on. "
            'Look for a quotation mark (") that is never closed, and remove it.'
        ) from None


def _swallows_rows(record: list[str], separator: str) -> bool:
    """A cell may hold several lines, but not lines that are themselves rows of numbers."""
    inside = (line for cell in record for line in cell.split("\n")[1:])
    return any(sum(map(is_bare_number, line.split(separator))) > 1 for line in inside)


def _workbook(name: str, data: bytes, wanted: str) -> Grid:
    sheets = dict(_sheets(name, data, wanted))
    filled = [title for title, grid in sheets.items() if grid.rows]
    tables = [title for title in filled if _holds_numbers(sheets[title])] or filled[:1]
    if len(tables) > 1:
        raise InputError(
            f"{name} has tables on several sheets: {', '.join(tables)}. "
            f'Choose one, as in "{name}#{tables[0]}".'
        )
    if not tables:
        return Grid(name, "", [], [])
    grid = sheets[tables[0]]
    called = f"{name}#{tables[0]}" if wanted or len(filled) > 1 else name
    return Grid(called, "", grid.lines, grid.rows)


def _holds_numbers(grid: Grid) -> bool:
    return sum(sum(map(is_number, row)) > 1 for row in grid.rows[:100]) > 2


def _sheets(name: str, data: bytes, wanted: str) -> Iterator[tuple[str, Grid]]:
    """The visible sheets, or the one that is wanted."""
    from zipfile import BadZipFile, ZipFile

    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            # A sheet's XML is a few times the size of the same table as text.
            unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist())
            if unpacked > 3 * MAX_BYTES:
                raise too_large(f"{name}, once unpacked,")
            data = _with_errors_as_text(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted and not (
            titles := [title for title in book.sheet_names if title.lower() == wanted.lower()]
        ):
            sheets = ", ".join(book.sheet_names)
            raise InputError(f"{name} has no sheet called {wanted}. Choose from {sheets}.")
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            _check_size(name, sheet.height, sheet.height * sheet.width)
            rows = (list(map(_spelled, row)) for row in sheet.to_python())
            yield title, _grid(name, "", enumerate(rows, (sheet.start or (0, 0))[0] + 1))
    except (
        CalamineError,
        BadZipFile,
        zlib.error,
        NotImplementedError,
        RuntimeError,
        EOFError,
    ) as error:
        raise InputError(
            f"{name} cannot be opened as a spreadsheet ({error}). {_SAVE_AS}"
        ) from None


def _with_errors_as_text(data: bytes) -> bytes:
    """calamine reads #NAME? as an empty cell, which would hide a student's answer."""
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(data)) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    errors = re.compile(rb'(<c [^<>]*)t="e"')
    if not (sheets := [k for k, v in parts.items() if b' t="e"' in v and k.endswith(".xml")]):
        return data
    with ZipFile(copy := io.BytesIO(), "w") as book:
        for name, content in parts.items():
            book.writestr(name, errors.sub(rb'\1t="str"', content) if name in sheets else content)
    return copy.getvalue()


def _spelled(value: object) -> str:
    """To the 15 figures that a spreadsheet shows, so that 0.1 + 0.2 ties with 0.3."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)
