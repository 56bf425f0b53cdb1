"""The course: lessons, practice, review and progress, and the check for its authors."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tutor.errors import InputError
from tutor.terminal.options import deliver

if TYPE_CHECKING:
    from tutor.course.course import Course, Script
    from tutor.course.learner import Learner
    from tutor.course.library import Library

_course_option = click.option(
    "--course",
    "folder",
    envvar="TUTOR_COURSE",
    show_envvar=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of your instructor's lessons and problems.",
)


def _library(folder: Path | None) -> "Library":
    from tutor.course.library import Library

    return Library(folder)


def _complete_lesson(_: click.Context, __: click.Parameter, partial: str) -> list[str]:
    return [name for name in _library(None).lessons if name.startswith(partial)]


def _complete_problem(_: click.Context, __: click.Parameter, partial: str) -> list[str]:
    return [name for name in _library(None).problems if name.startswith(partial)]


def _study(library: "Library", start: Callable[["Course"], "Script"]) -> None:
    from tutor.course.course import Course
    from tutor.course.record import Record
    from tutor.terminal.prompt import converse

    with closing(Record()) as record:
        converse(Course(library, record, start), paged=True)


def _learner(library: "Library") -> "Learner":
    from tutor.course.learner import Learner
    from tutor.course.record import Record
    from tutor.terminal.screen import writer

    with closing(Record()) as record:
        for notice in record.notices():
            click.echo(writer().spell(notice), err=True)
        return Learner(library, record.entries)


@click.command()
@click.argument("lesson", required=False, shell_complete=_complete_lesson)
@click.option("--list", "listing", is_flag=True, help="List the lessons.")
@click.option("--test", is_flag=True, help="Try to test out of the lesson.")
@_course_option
def learn(lesson: str | None, listing: bool, test: bool, folder: Path | None) -> None:
    """Take the course, from where you left off.

    LESSON is a name or a number.
    """
    library = _library(folder)
    if listing or lesson == "list":
        from tutor.course.progress import lesson_list

        return deliver(lesson_list(_learner(library)), None)
    name = None if lesson is None else library.find_lesson(lesson)
    return _study(library, lambda course: course.learn(name, test))


@click.command()
@click.argument("problem", required=False, shell_complete=_complete_problem)
@click.option("--seed", type=click.IntRange(0, 10**9), metavar="N", help="Which variant to set.")
@_course_option
def practise(problem: str | None, seed: int | None, folder: Path | None) -> None:
    """Work one of the course's problems.

    PROBLEM is a name or a file. With none, list them.
    """
    from tutor.course.library import find_problem, name_of

    library = _library(folder)
    if problem is None:
        from tutor.course.progress import problem_list

        return deliver(problem_list(library), None)
    name = name_of(Path(problem))
    library.problems[name] = find_problem(problem, library=library)
    return _study(library, lambda course: course.single(name, seed))


@click.command()
@_course_option
def review(folder: Path | None) -> None:
    """Revisit the skills that you are about to forget."""
    _study(_library(folder), lambda course: course.review())


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"], case_sensitive=False),
    help="By default, text.",
)
@_course_option
def progress(form: str | None, folder: Path | None) -> None:
    """Show your skills, your slips, and what to do next."""
    from tutor.course.progress import Progress

    deliver(Progress(_learner(_library(folder))), form)


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
def check(path: Path | None) -> None:
    """Check problems, lessons and exam specs for faults.

    PATH is a file or a folder. With none, check those that come with the tutor.
    """
    from tutor.course.checking import check
    from tutor.data.content import PROBLEMS
    from tutor.exams import versions
    from tutor.stats.wording import counted
    from tutor.terminal.screen import say

    notices: list[str] = []
    count, faults = check(path or PROBLEMS, lambda spec: versions.check(spec, notices))
    files = counted(count, "file")
    if faults:
        lead = f"{counted(len(faults), 'fault')} in the {files} checked."
        raise InputError("\n".join([lead, *faults]))
    say("\n".join([f"✓ {files} checked, and no fault found.", *notices]))
