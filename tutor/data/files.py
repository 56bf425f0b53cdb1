"""Reading a CSV file with a header and two numeric columns."""

import csv
import io
import re
from pathlib import Path

from charset_normalizer import from_bytes

from tutor.data.sources import Sample
from tutor.data.study import Study, Variable
from tutor.errors import InputError

MAX_BYTES = 100_000_000
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


def read_sample(
    path: Path, x: str | None, y: str | None, transform_x: str | None, transform_y: str | None
) -> Sample:
    (_, header), *rows = _rows(path)
    if len(header) < 2 or any(map(_NUMBER.fullmatch, header)):
        raise InputError(f"Line 1 of {path.name} must name the columns, with commas between.")
    columns = _choose([name.strip() for name in header], x, y)
    for line, row in rows:
        if len(row) != len(header):
            raise InputError(f"Line {line} has {len(row)} cells, not {len(header)}. Mend it.")
        for cell in (row[column] for column in columns):
            if not _NUMBER.fullmatch(cell):
                raise InputError(f"Line {line} has '{cell[:40]}' where a number belongs. Mend it.")
    name_x, name_y = (header[column].strip() for column in columns)
    provenance = f"{path.name}: {len(rows)} rows, X = {name_x}, Y = {name_y}."
    study = Study(Variable(name_x), Variable(name_y), provenance=provenance)
    xs, ys = ([float(row[column]) for _, row in rows] for column in columns)
    return Sample(xs, ys, study, transform_x=transform_x, transform_y=transform_y)


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{path.name} is past the limit of 100 MB. Use a sample of the rows.")
        text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        reader = csv.reader(io.StringIO(str(text or ""), newline=""))
        rows = [(reader.line_num, row) for row in reader if any(row)]
    except (OSError, csv.Error) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {reason}. Give the path of a CSV file.") from None
    if not rows:
        raise InputError(f"{path.name} holds no table. Give a CSV file with two columns.")
    return rows


def _choose(header: list[str], x: str | None, y: str | None) -> list[int]:
    folded = [name.casefold() for name in header]
    chosen = [name.casefold() for name in (x, y) if name]
    others = [name for name in folded if name not in chosen]
    if not set(chosen) <= set(folded) or (len(chosen) < 2 and len(others) != 2 - len(chosen)):
        raise InputError(f"Choose two columns with --x and --y, from {', '.join(header)}.")
    return [folded.index(name.casefold() if name else others.pop(0)) for name in (x, y)]
