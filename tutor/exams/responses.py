"""The sheet of responses: writing it blank, and reading it back as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tutor.algebra.spelling import visible
from tutor.errors import InputError
from tutor.exams.record import Part, Record

SHEET = "responses.csv"
MAX_STUDENTS = 20_000
# For the student, the earlier the better.
_ID = ("studentid", "studentnumber", "studentno", "idnumber", "id")
_STUDENT = ("student", "studentname", "name", "fullname", *_ID)
# A spreadsheet's errors, such as #VALUE!, are not among these: they hide an answer.
_NO_ANSWER = re.compile(r"(?i)[-–—−_.?]+|x|idk|n/?a|none|blank|no answer|absent|abs|skipped")
_VERSION = ("version", "versionnumber", "examversion", "paper")


@dataclass(frozen=True)
class Response:
    line: int
    student: str
    version: str
    answers: dict[str, str]
    # What is wrong with the row as a whole, if anything is.
    fault: str = ""
    # From a column of student numbers, where the sheet has that as well as names.
    id: str = ""


def parts_of(record: Record) -> list[Part]:
    return [part for question in record.versions[0].questions for part in question.parts]


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def safe(cell: object) -> object:
        return re.sub(r"^(?=\s*[-=+@])", "'", visible(cell)) if isinstance(cell, str) else cell

    csv.writer(out := io.StringIO()).writerows(map(safe, row) for row in rows)
    # Without the byte-order mark, Excel garbles any name that is not in ASCII.
    text = out.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def blank_sheet(record: Record) -> bytes:
    parts = [f"{part.label} {part.quantity}".strip() for part in parts_of(record)]
    rows = (["", each.version, *[""] * len(parts)] for each in record.versions)
    return as_csv([["student", "version", *parts], *rows])


def _word(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _columns(header: list[str], parts: list[Part], name: str) -> dict[str, int]:
    """The place of the student, the version and each part. Other columns are passed over."""
    words = [_word(heading) for heading in header]
    # R puts an X before a heading that starts with a digit.
    bare = [re.sub(r"^(question|part|q|x)(?=\d)", "", word) for word in words]
    student = next((word for word in _STUDENT if word in words), "student")
    spellings = {"student": {student}, "version": {*_VERSION}}
    if number := next((word for word in _ID if word in words and word != student), None):
        spellings["id"] = {number}
    for part in parts:
        labels = [part.label, *[f"{part.label}a"] * part.label.isdigit()]
        spellings[part.label] = {*labels, *(each + _word(part.quantity) for each in labels)}
    columns = {}
    for wanted, known in spellings.items():
        places = [place for place, word in enumerate(bare) if word in known]
        if len(places) != 1:
            raise InputError(
                f"{name} has {'more than one' if places else 'no'} column headed {wanted}. "
                f"Use the headings of this exam's blank sheet: {', '.join(spellings)}."
            )
        columns[wanted] = places[0]
    return columns


def _settle_commas(responses: list[Response]) -> None:
    """8,529 alone could be thousands, but not in a sheet whose decimals have commas."""
    cells = [typed for each in responses for typed in each.answers.values()]
    commas, points = (
        sum(bool(re.fullmatch(rf"\W?(0[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}}))", c)) for c in cells)
        for mark in ",."
    )
    for each in responses if commas > points else ():
        for label, typed in each.answers.items():
            each.answers[label] = re.sub(r"^(\W?\d{1,3}),(\d{3})$", r"\1.\2", typed)


def read_responses(path: str, record: Record) -> list[Response]:
    from tutor.data.cells import read_cells

    rows = read_cells(path)
    starts = [i for i, (_, cells) in enumerate(rows[:50]) if {*map(_word, cells)} & {*_VERSION}]
    start = max(starts, key=lambda i: sum(map(bool, rows[i][1])), default=0)
    header, parts = rows[start][1], parts_of(record)
    columns = _columns(header, parts, path)
    width = max(place for place, heading in enumerate(header) if heading) + 1
    responses = []
    for line, cells in rows[start + 1 :]:
        found = {name: "".join(cells[place : place + 1]) for name, place in columns.items()}
        student, version, number = found.pop("student"), found.pop("version"), found.pop("id", "")
        found = {label: typed * (not _NO_ANSWER.fullmatch(typed)) for label, typed in found.items()}
        # A spare row of the blank sheet, or the headings again where two sheets were joined.
        if not (student or any(found.values())) or cells == header:
            continue
        fault = ""
        if any(cells[width:]):
            fault = (
                "The row has more cells than there are headings, so answers may be out of place."
            )
        responses.append(Response(line, student, version, found, fault, number))
    _settle_commas(responses)
    if not any(any(each.answers.values()) for each in responses):
        raise InputError(f"{path} holds no answers. Fill in a row for each student.")
    if len(responses) > MAX_STUDENTS:
        raise InputError(f"{path} is past the limit of {MAX_STUDENTS:,} students. Divide it.")
    return responses
