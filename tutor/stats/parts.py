"""The parts of an exercise, and the points at which each is worked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from string import ascii_lowercase

from tutor.algebra.figures import shown
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.graph import needed
from tutor.stats.solution import Solution, worked

MOST_POINTS = 20

# An X and an observed Y as the user gave them, or None.
Point = tuple[object, object]


@dataclass(frozen=True)
class Section:
    """A part at one of its points. `again` is for each point after the first."""

    letter: str
    solution: Solution
    again: bool = False

    @property
    def moves(self) -> bool:
        return any(rests_on(self.solution.analysis, name) for name in self.solution.asked)

    @property
    def where(self) -> str:
        analysis = self.solution.analysis
        choice = "at" if "at" in self.solution.names else "observed"
        variable = analysis.study.x if choice == "at" else analysis.study.y
        return f"{variable.name} = {shown(analysis[choice], 15)}"


def own_letter(words: str) -> tuple[str, str]:
    """The letter of "c: words", or none, and the words."""
    own = re.fullmatch(r"(?is)\(?([a-z])\)? ?:(.*)", words, re.A)
    return (own[1].lower(), own[2].strip()) if own else ("", words)


def lettered(
    parts: Sequence[str | Iterable[str] | None],
) -> Iterator[tuple[str, str | Iterable[str] | None]]:
    """Each part's letter and words. One that starts "c:" is (c), and the next is (d)."""
    place = 0
    for words in parts:
        own, rest = own_letter(words) if isinstance(words, str) else ("", words)
        place = ascii_lowercase.index(own) if own else place
        if place >= len(ascii_lowercase):
            raise InputError("A solution has 26 parts at most. Put some of them together.")
        yield ascii_lowercase[place] * bool(own or len(parts) > 1), rest
        place += 1


def points(at: object, observed: object) -> list[Point]:
    """Each observed Y goes with the X in the same place."""
    xs, ys = ([*each] if isinstance(each, list | tuple) else [each] for each in (at, observed))
    return [*zip_longest(xs or [None], ys)]


def rests_on(analysis: Analysis, name: str) -> list[str]:
    return sorted({"at", "observed"} & {*needed(analysis.plan, [name])})


def identity(analysis: Analysis, name: str) -> object:
    """Two steps that agree in this are the same step."""
    return name, *(analysis[choice] for choice in rests_on(analysis, name))


def sections(
    letter: str, asked: list[str], places: Sequence[tuple[Point, Analysis]], digits: int
) -> Iterator[Section]:
    """All that is asked at the first point, and at the others only what depends on them."""
    (_, first), *others = places
    is_paired = len({y is None for (x, y), _ in places if x is not None}) < 2
    if "residual" in asked and not is_paired:
        raise InputError(
            "It is not clear which --at the --observed goes with. Give each its own, "
            "or give the residual a part to itself: --ask residual --at X --observed Y."
        )
    yield Section(letter, worked(first, asked, digits))
    for point, analysis in others:
        chosen = {
            c for c, value in zip(("at", "observed"), point, strict=True) if value is not None
        }
        moving = [n for n in asked if n in analysis and set() < {*rests_on(analysis, n)} <= chosen]
        if moving:
            yield Section(letter, worked(analysis, moving, digits), again=True)
