"""Marking a sheet of responses against exam.json, with the quiz's verdicts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from tutor.errors import Unreadable
from tutor.exams.answers import mark_pile
from tutor.exams.record import Part, Record, Version, tidy_marks
from tutor.exams.responses import Response
from tutor.exams.workers import cores, spread
from tutor.marking.typed import one_number
from tutor.marking.verdict import Mark

_MANY = 60


@dataclass(frozen=True)
class Marked:
    part: Part
    typed: str
    mark: Mark

    @property
    def score(self) -> float | None:
        """None where a person has to decide."""
        return tidy_marks(self.part.marks * self.mark.credit) if self.mark.is_attempt else None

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
    def earned(self) -> float:
        return tidy_marks(sum(each.score or 0 for each in self.parts))


def _scripts(record: Record, responses: Sequence[Response]) -> Iterator[Script]:
    def who(response: Response) -> str:
        return " ".join((response.id or response.student).casefold().split())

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
    done = spread(lambda k: mark_pile([(v, s.response.answers) for v, s in piles[k]]), count)
    for pile, results in zip(piles, done, strict=True):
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
        return float(one_number(typed).value)
    return np.nan
