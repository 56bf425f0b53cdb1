"""The lessons and problems: those that come with the tutor, and then an instructor's own."""

import re
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from tutor.course.problem import Lesson, Misconception, Problem, Scene, Skill
from tutor.data.content import PROBLEMS, read_toml
from tutor.errors import InputError, nearest

S = TypeVar("S", bound=Scene)


@cache
def misconceptions() -> dict[str, Misconception]:
    return read_toml(PROBLEMS / "misconceptions.toml", dict[str, Misconception])


def name_of(path: Path) -> str:
    """A number in front only sets the order: 06-line.toml is `line`."""
    return re.sub(r"^\d+[-_](?=.)", "", path.stem).lower()


def toml_files(folder: Path) -> list[Path]:
    found = folder.rglob("*.[tT][oO][mM][lL]")
    return sorted(path for path in found if not path.name.startswith("."))


def kind_of(path: Path) -> str:
    """The tables that a file has say what it is."""
    tables = read_toml(path, dict[str, object])
    return next((key for key in ("screen", "question", "part", "study") if key in tables), "")


def _anchored(scene: S, path: Path) -> S:
    """A data file is looked for beside the file that names it."""
    names = (scene.data,) if isinstance(scene.data, str) else scene.data
    beside = (str(path.parent / name) if Path(name).suffix else name for name in names)
    return replace(scene, data=tuple(beside))


def read_problem(path: Path) -> Problem:
    return _anchored(read_toml(path, Problem), path)


def read_lesson(path: Path) -> Lesson:
    lesson = read_toml(path, Lesson)
    return replace(lesson, screens=tuple(_anchored(each, path) for each in lesson.screens))


class Library:
    """An instructor's file takes the place of a built-in one with the same name."""

    def __init__(self, folder: Path | None = None) -> None:
        self.lessons: dict[str, Lesson] = {}
        self.problems: dict[str, Problem] = {}
        for path in toml_files(PROBLEMS / "lessons"):
            self.add(path, "screen")
        for path in toml_files(PROBLEMS / "practice"):
            self.add(path, "part")
        for path in toml_files(folder) if folder else ():
            self.add(path, kind_of(path))

    def add(self, path: Path, kind: str) -> None:
        if kind == "screen":
            self.lessons[name_of(path)] = read_lesson(path)
        elif kind == "part":
            self.problems[name_of(path)] = read_problem(path)

    @property
    def skills(self) -> dict[str, Skill]:
        return {skill.name: skill for lesson in self.lessons.values() for skill in lesson.skills}

    @property
    def taught_in(self) -> dict[str, str]:
        return {skill.name: name for name, each in self.lessons.items() for skill in each.skills}

    def problems_for(self, skill: str) -> list[str]:
        return [name for name, problem in self.problems.items() if problem.skill == skill]

    def number(self, lesson: str) -> int:
        return [*self.lessons].index(lesson) + 1

    def find_lesson(self, word: str) -> str:
        """By its name or its number."""
        numbered = {str(number): name for number, name in enumerate(self.lessons, 1)}
        name = numbered.get(word.lstrip("0"), word.lower().replace("_", "-"))
        if name not in self.lessons:
            raise InputError(
                f"There is no lesson {word[:40]}.{nearest(word, self.lessons)} Give a number from "
                f"1 to {len(numbered)}, or one of {', '.join(self.lessons)}."
            )
        return name


def find_problem(word: str, base: Path = Path(), library: Library | None = None) -> Problem:
    """By its name, or by the path of its file."""
    if word.lower().endswith(".toml"):
        return read_problem(base / word)
    problems = (library or _built_in()).problems
    if word.lower() not in problems:
        raise InputError(
            f"There is no problem {word[:40]}.{nearest(word, problems)} See: tutor practise"
        )
    return problems[word.lower()]


@cache
def _built_in() -> Library:
    return Library()
