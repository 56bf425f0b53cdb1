"""The file that an instructor writes. docs/exams.md describes each field."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from tutor.data.content import toml_tables
from tutor.errors import InputError, nearest, within

T = TypeVar("T", bound=Struct)
Marks = Annotated[int, Meta(ge=1, le=1000)]
MAX_QUESTIONS = 100


class Item(Struct, frozen=True, forbid_unknown_fields=True):
    """One [[question]]: either `data` and `ask`, or one of the course's problems."""

    data: str = ""
    ask: str | tuple[str, ...] = ()
    problem: str = ""
    title: str = ""
    text: str = ""
    wording: dict[str, str] = {}
    marks: Marks | tuple[Marks, ...] = ()
    style: str = "number"
    plot: str = ""
    given: str | tuple[str, ...] = ()
    vary: bool = True
    n: Annotated[int, Meta(ge=5, le=200)] | None = None
    at: float | None = None
    observed: float | None = None
    level: float = 0.95
    x: str | None = None
    y: str | None = None
    transform_x: str | None = None
    transform_y: str | None = None
    room: Annotated[int, Meta(ge=0, le=30)] | None = None


class Spec(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    title: str = "Exam"
    instructions: str = ""
    formula_sheet: bool = False
    t_table: bool = False
    question: tuple[Item, ...] = ()


def one_of(word: str, known: tuple[str, ...]) -> str:
    if word.lower() not in known:
        raise InputError(
            f"'{word[:40]}' is not known.{nearest(word, known)} Choose from {', '.join(known)}."
        )
    return word.lower()


def read_spec(path: Path) -> Spec:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the path of an exam's TOML file.")
    with within(str(path)):
        tables = toml_tables(path)
        questions = tables.pop("question", [])
        spec = _converted(tables, Spec)
        if not isinstance(questions, list) or not 1 <= len(questions) <= MAX_QUESTIONS:
            raise InputError(
                f"Give from 1 to {MAX_QUESTIONS} questions, each under a line [[question]]."
            )
        items = []
        for number, table in enumerate(questions, 1):
            with within(f"question {number}"):
                items.append(_converted(table, Item))
        return msgspec.structs.replace(spec, question=tuple(items))


def _converted(table: Any, kind: type[T]) -> T:
    fields = kind.__struct_fields__
    for word in table if isinstance(table, dict) else ():
        if word not in fields:
            above = word in Spec.__struct_fields__
            advice = (
                "Move it above the first [[question]]." if above else f"Use {', '.join(fields)}."
            )
            raise InputError(f"There is no field '{word[:40]}'.{nearest(word, fields)} {advice}")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        what, _, where = str(error).partition(" - at ")
        field = re.sub(r"[`$]|^`\$\.", "", where).lstrip(".") or "It"
        raise InputError(f"{field}: {what}. Correct the value.") from None


def check(path: Path) -> list[str]:
    """What is wrong with a spec. Each question is drawn and audited for a few versions."""
    from tutor.exams.versions import Exam, setter

    try:
        spec = read_spec(path)
    except InputError as error:
        return [str(error)]
    faults = []
    for index in range(len(spec.question)):
        try:
            setter(path, spec, index)
        except InputError as error:
            faults.append(str(error))
    if faults:
        return faults
    try:
        exam = Exam(path, spec, count=20, seed=0)
    except InputError as error:
        return [str(error)]
    for index in range(len(spec.question)):
        try:
            exam.draw(index)
        except InputError as error:
            faults.append(str(error))
    return faults
