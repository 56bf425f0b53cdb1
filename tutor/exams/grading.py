"""Marking a sheet of responses against exam.json, with the quiz's verdicts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np

from tutor.data.sources import Sample, Summary
from tutor.data.study import Study, Variable
from tutor.errors import Unreadable
from tutor.exams.markers import ExamMarker, markers_for
from tutor.exams.record import LETTERS, Part, Question, Record, Version
from tutor.exams.responses import Response
from tutor.exams.slips import after_the_exam
from tutor.exams.workers import cores, spread
from tutor.marking.replies import MORE_DIGITS
from tutor.marking.typed import Answer, read_answer
from tutor.marking.verdict import Mark
from tutor.stats.analysis import Analysis

BLANK = Mark("wrong", "No answer was given.")
_MANY = 60


@dataclass(frozen=True)
class Marked:
    part: Part
    typed: str
    mark: Mark

    @property
    def score(self) -> int | None:
        """None where a person has to decide."""
        return self.part.marks * self.mark.credit if self.mark.is_attempt else None

    @property
    def doubt(self) -> str:
        """Without the quiz's request to answer again."""
        return re.split(r"(?<=\w[.?]) |\n", self.mark.message)[0]


@dataclass
class Script:
    """One row of the sheet. `doubts` are about the row as a whole."""

    response: Response
    version: int | None
    doubts: list[str]
    parts: list[Marked] = field(default_factory=list)

    @property
    def undecided(self) -> list[str]:
        parts = (each for each in self.parts if each.score is None)
        return self.doubts + [
            f"{each.part.label}: '{each.typed[:40]}'. {each.doubt}" for each in parts
        ]

    @property
    def earned(self) -> int:
        return sum(each.score or 0 for each in self.parts)


def _scripts(record: Record, responses: Sequence[Response]) -> Iterator[Script]:
    def who(response: Response) -> str:
        return " ".join(response.student.casefold().split())

    known, counts = {each.version for each in record.versions}, Counter(map(who, responses))
    for response in responses:
        number = re.fullmatch(
            r"(?i)(?:v|version|paper)?[-. ]*(\d{1,9})(?:[.,]0+)?", response.version
        )
        version = int(number[1]) if number and int(number[1]) in known else None
        doubts = {
            response.fault: bool(response.fault),
            "The row names no student.": not response.student,
            "This student has more than one row.": response.student and counts[who(response)] > 1,
            f"There is no version '{response.version[:20]}' in 1 to {max(known)}.": not version,
            "The row has no answers. Was the student absent?": not any(response.answers.values()),
        }
        can_mark = not response.fault and any(response.answers.values())
        yield Script(response, version if can_mark else None, [k for k, v in doubts.items() if v])


def grade(record: Record, responses: Sequence[Response]) -> list[Script]:
    scripts = [*_scripts(record, responses)]
    versions = {each.version: each for each in record.versions}
    marked = [(versions[script.version], script) for script in scripts if script.version]
    # A version's scripts stay together, since they share what is worked out for it.
    count = cores() if len(marked) >= _MANY else 1
    marked.sort(key=lambda pair: pair[0].version)
    piles = [
        marked[len(marked) * k // count : len(marked) * (k + 1) // count] for k in range(count)
    ]
    for pile, results in zip(piles, spread(lambda k: _pile(piles[k]), count), strict=True):
        for (version, script), marks in zip(pile, results, strict=True):
            parts = [part for question in version.questions for part in question.parts]
            typed = (script.response.answers[part.label] for part in parts)
            script.parts += map(Marked, parts, typed, marks)
    _doubt_versions([script for _, script in marked], record.versions)
    return scripts


def _doubt_versions(scripts: Sequence[Script], versions: Sequence[Version]) -> None:
    """A mistyped version would otherwise fail a good student without a word."""
    ranges = {
        v.version: [p.accept for q in v.questions for p in q.parts if p.accept] for v in versions
    }
    low, high = np.reshape(
        [*ranges.values()], (len(ranges), len(ranges[versions[0].version]), 2)
    ).transpose(2, 0, 1)
    for script in scripts:
        numeric = [each for each in script.parts if each.part.accept]
        own = sum(each.mark.verdict in ("correct", "rounded_early") for each in numeric)
        answered = sum(bool(each.typed) for each in numeric)
        if 2 * own < answered:
            values = np.array([_value(each.typed) for each in numeric])
            fits = ((low <= values) & (values <= high)).sum(axis=1)
            # Among many versions, one will fit an answer or two by chance.
            if fits.max() >= max(own + 2, answered / 2):
                other = [*ranges][fits.argmax()]
                script.doubts.append(f"The answers fit version {other} better. Check the paper.")


def _value(typed: str) -> float:
    with suppress(Unreadable):
        return float(_number(typed).value)
    return np.nan


def _pile(pile: Sequence[tuple[Version, Script]]) -> list[list[Mark]]:
    """Each script's marks, a question at a time."""
    results: list[list[Mark]] = [[] for _ in pile]
    for column in zip(*(version.questions for version, _ in pile), strict=True):
        numbers = [version.version for version, _ in pile]
        questions = dict(zip(numbers, column, strict=True))
        markers = markers_for({v: (_analysis(q), q) for v, q in questions.items() if _is_worked(q)})
        for marks, number, (_, script) in zip(results, numbers, pile, strict=True):
            marks += _marks(questions[number], markers.get(number), script.response.answers)
    return results


def _is_worked(question: Question) -> bool:
    return any(part.accept and not part.read for part in question.parts)


def _analysis(question: Question) -> Analysis:
    x, y = (Variable(a.name, a.unit, a.singular, a.transform) for a in (question.x, question.y))
    figures = dict(question.given)
    at, observed = figures.pop("at", None), figures.pop("observed", None)
    study = Study(x, y)
    source = Sample(*question.rows, study) if question.rows else Summary(study, **figures)
    return Analysis(source, at, observed, question.level)


def _marks(question: Question, marker: ExamMarker | None, answers: dict[str, str]) -> list[Mark]:
    marks: list[Mark] = []
    earlier: dict[str, str] = {}
    for part in question.parts:
        typed = answers[part.label]
        if not typed:
            mark = BLANK
        elif part.options:
            mark = _choice(part, typed)
        elif part.read or not marker:
            mark = _reading(part, typed)
        else:
            mark = marker.mark(part.quantity, typed, earlier)
            mark = replace(mark, message=after_the_exam(mark.message))
            earlier[part.quantity] = typed
        marks.append(mark)
    return marks


def _number(typed: str) -> Answer:
    if isinstance(answer := read_answer(typed), Answer):
        return answer
    raise Unreadable("A single number is needed.")


def _choice(part: Part, typed: str) -> Mark:
    """By its letter, or written out."""
    letters = LETTERS[: len(part.options)]
    places = [i for i, option in enumerate(part.options) if str(option).lower() == typed.lower()]
    if letter := re.fullmatch(rf"(?i)\(?([{letters}])[.)]?", typed):
        places = [letters.index(letter[1].upper())]
    elif not isinstance(part.key, str):
        with suppress(Unreadable):
            answer = _number(typed)
            gaps = (abs(Decimal(repr(option)) - answer.value) for option in part.options)
            slack = answer.slack if answer.figures > 2 else 0
            places = [place for place, gap in enumerate(gaps) if gap <= slack]
    if len(places) != 1:
        return Mark("unreadable", f"That is not one of the options, {letters[0]} to {letters[-1]}.")
    if part.options[place := places[0]] == part.key:
        return Mark("correct", "Correct.")
    reply, slip = ("".join(each[place : place + 1]) for each in (part.replies, part.slips))
    return Mark("slip", reply, (slip,)) if slip else Mark("wrong", reply)


def _reading(part: Part, typed: str) -> Mark:
    try:
        answer = _number(typed)
    except Unreadable as error:
        return Mark("unreadable", str(error))
    low, high = part.accept or (0, 0)
    if low <= float(answer.value) <= high:
        return Mark("correct", "Correct.")
    if low != high and abs(answer.value - Decimal(repr(part.key))) <= answer.slack:
        return MORE_DIGITS
    return Mark("wrong", "That is not the figure in the printout.")
