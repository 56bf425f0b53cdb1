"""The data that a user has added: one JSON file for each name.

A file holds the numbers as they were read, so no change to the reader can alter them.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from tutor.data.columns import Column
from tutor.data.records import Records
from tutor.data.study import Variable
from tutor.errors import InputError
from tutor.home import home

VERSION = 1
NAME = re.compile(r"[^\W_](?:[^\W_]|-){0,59}")


@dataclass(frozen=True)
class _Version:
    version: int


@dataclass(frozen=True)
class _Column:
    name: str
    unit: str
    remark: str
    values: list[float | None]


@dataclass(frozen=True)
class _File:
    version: int
    # Whether these are the rows of the built-in summary with the same name.
    attached: bool
    origin: str
    remarks: list[str]
    left_out: dict[str, list[int]]
    lines: list[int]
    columns: list[_Column]

    def __post_init__(self) -> None:
        if len(self.columns) < 2 or any(len(c.values) != len(self.lines) for c in self.columns):
            raise ValueError("its columns are incomplete")


def _path(name: str) -> Path:
    return home() / "data" / f"{name}.json"


def added_names() -> list[str]:
    stems = (path.stem for path in (home() / "data").glob("*.json"))
    return sorted(filter(NAME.fullmatch, stems))


def recall(name: str) -> tuple[Records, bool]:
    """The records, and whether they are attached to a summary."""
    try:
        data = _path(name).read_bytes()
        if msgspec.json.decode(data, type=_Version).version > VERSION:
            raise InputError(f"{name} was added by a later release. Upgrade the tutor to use it.")
        kept = msgspec.json.decode(data, type=_File)
    except (msgspec.MsgspecError, UnicodeError, OSError) as error:
        raise InputError(
            f"The rows kept in {_path(name)} cannot be read: {error}. "
            f"Add them again with --replace, or run: tutor data remove {name}"
        ) from None
    columns = [
        Column(Variable(c.name, c.unit), np.array(c.values, dtype=float), c.remark)
        for c in kept.columns
    ]
    return Records(kept.origin, columns, kept.lines, kept.left_out, kept.remarks), kept.attached


def keep(name: str, records: Records, attached: bool, replace: bool) -> None:
    columns = [
        _Column(c.variable.name, c.variable.unit, c.remark, c.values.tolist())
        for c in records.columns
    ]
    about = (records.origin, records.remarks, records.left_out, records.lines)
    data = msgspec.json.encode(_File(VERSION, attached, *about, columns))
    path = _path(name)
    if path.exists() and not replace and path.read_bytes() != data:
        raise InputError(
            f"You have already added data as {name}. "
            "Add --replace to overwrite them, or choose another name with --name."
        )
    # Written aside first, so that a full disk cannot spoil what is there.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def forget(name: str) -> None:
    _path(name).unlink()
