"""The file that an instructor writes. docs/exams.md describes each field."""

from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast

import msgspec
from msgspec import Meta, Struct

from tutor.data.content import toml_tables
from tutor.errors import InputError, each_of, nearest, within

T = TypeVar("T", bound=Struct)
Marks = (
    Annotated[int, Meta(ge=1, le=1000)] | Annotated[float, Meta(gt=0, le=1000, multiple_of=0.25)]
)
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
    individual: str = ""
    overlook: str | tuple[str, ...] = ()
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


# What a field takes, where its type would not make that plain.
_TAKES = {
    "marks": "the question's total, or a list with each part's, in whole, half or quarter marks",
    "n": "a whole number from 5 to 200",
    "room": "a whole number from 0 to 30",
    "wording": 'a table such as { slope = "How steep is it?" }',
    "format": "1",
    **dict.fromkeys(["ask", "given", "overlook"], 'names in quotes, as in ["slope", "r"]'),
    **dict.fromkeys(["at", "observed", "level"], "a number, without quotes"),
    **dict.fromkeys(["vary", "formula_sheet", "t_table"], "true or false, without quotes"),
}


def read_spec(path: Path) -> Spec:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the path of an exam's TOML file.")
    with within(str(path)):
        tables = toml_tables(path)
        questions = tables.pop("question", [])
        if not isinstance(questions, list) or len(questions) > MAX_QUESTIONS:
            questions = []

        def convert(number: int) -> Any:
            if not number:
                return _converted(tables, Spec)
            with within(f"question {number}"):
                return _converted(questions[number - 1], Item)

        spec, *items = each_of(convert, range(len(questions) + 1))
        if not items:
            raise InputError(
                f"Give from 1 to {MAX_QUESTIONS} questions, each under a line [[question]]."
            )
        return cast(Spec, msgspec.structs.replace(spec, question=tuple(items)))


def _converted(table: Any, kind: type[T]) -> T:
    fields = kind.__struct_fields__

    def check_field(word: str) -> None:
        if word not in fields:
            raise InputError(f"There is no field '{word[:40]}'.{_advice(word, fields)}")
        try:
            msgspec.convert({word: table[word]}, kind)
        except msgspec.ValidationError:
            takes = _TAKES.get(word, "text in quotes")
            raise InputError(f"{word}: It takes {takes}. Correct the value.") from None

    if not isinstance(table, dict):
        raise InputError("It is no table of fields. Start it with a line [[question]].")
    each_of(check_field, table)
    return msgspec.convert(table, kind)


def _advice(word: str, fields: tuple[str, ...]) -> str:
    if word in ("versions", "seed"):
        return f" Take it out, and give --{word} to tutor exam."
    if word in Spec.__struct_fields__:
        return " Move it above the first [[question]]."
    return nearest({"points": "marks"}.get(word, word), fields, 0.7) or f" Use {', '.join(fields)}."
