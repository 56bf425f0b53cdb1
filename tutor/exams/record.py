"""exam.json: the keys, and all that grading needs. Every later release must read this format."""

from pathlib import Path
from string import ascii_lowercase
from typing import Literal

import msgspec
from msgspec import Struct

from tutor.errors import InputError

NAME = "exam.json"
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Part(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """A number with its `accept`, or a choice among `options`. Concepts have no quantity."""

    label: str
    quantity: str = ""
    key: float | str
    accept: tuple[float, float] | None = None
    options: tuple[float | str, ...] = ()
    marks: int | float
    # For each option, the reply to it and the name of its slip, if it has one.
    replies: tuple[str, ...] = ()
    slips: tuple[str, ...] = ()
    # For each option, what makes it the right one, where that depends on the figures.
    conditions: tuple[str, ...] = ()
    # Whether the answer is only to be read off a printout.
    read: bool = False


class Axis(Struct, frozen=True, omit_defaults=True):
    name: str
    unit: str = ""
    singular: str = ""
    transform: str = ""


class Question(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """`rows` are X and then Y, as printed: before any transform."""

    given: dict[str, int | float]
    rows: tuple[list[float], list[float]] | None = None
    level: float = 0.95
    x: Axis = Axis("X")
    y: Axis = Axis("Y")
    parts: tuple[Part, ...]


class Version(Struct, frozen=True):
    version: int
    questions: tuple[Question, ...]


class Record(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    title: str
    seed: int
    versions: tuple[Version, ...]


class _Stamp(Struct):
    format: int


def part_label(question: int, index: int, count: int) -> str:
    """1a and 1b, but plain 2 where there is only one part."""
    return f"{question}{ascii_lowercase[index] * (count > 1)}"


def tidy_marks(marks: float) -> float:
    """So that 3 is never written as 3.0."""
    return marks if marks % 1 else int(marks)


def encode(record: Record) -> bytes:
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def read_record(folder: Path) -> Record:
    path = folder if folder.name == NAME else folder / NAME
    if not path.is_file():
        raise InputError(f"There is no {path}. Give the folder that `tutor exam` wrote.")
    try:
        if msgspec.json.decode(content := path.read_bytes(), type=_Stamp).format > 1:
            raise InputError(f"{path} comes from a later release. Upgrade the tutor.")
        record = msgspec.json.decode(content, type=Record)
        shapes = {tuple(p.label for q in v.questions for p in q.parts) for v in record.versions}
        if len(shapes) != 1:
            raise msgspec.ValidationError("its versions do not all have the same parts")
    except msgspec.MsgspecError as error:
        raise InputError(
            f"{path} is damaged: {error}. Restore it, or run `tutor exam` again with its seed."
        ) from None
    return record
