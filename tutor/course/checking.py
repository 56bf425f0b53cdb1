"""`tutor check`: every fault in a problem or a lesson, with its file, its field and a remedy."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from msgspec.structs import replace

from tutor.course.habits import slips
from tutor.course.library import (
    Library,
    kind_of,
    misconceptions,
    name_of,
    read_lesson,
    read_problem,
    toml_files,
)
from tutor.course.posing import pose, varies
from tutor.course.problem import Lesson, Problem, Scene, screen_as_problem
from tutor.course.prose import paragraphs
from tutor.course.record import Entry
from tutor.course.tasks import tasks
from tutor.data.catalogue import load
from tutor.data.content import PROBLEMS
from tutor.errors import InputError, nearest
from tutor.stats.analysis import Analysis
from tutor.stats.derivation import derive
from tutor.stats.graph import whole_graph

SEEDS = (1, 2, 3)
_SIMULATION = ("n", "rho", "shape")
_DATA = [name for name in Scene.__struct_fields__ if name not in ("text", "show")]


def check(path: Path, check_spec: Callable[[Path], list[str]]) -> tuple[int, list[str]]:
    """How many files there are at the path, and their faults. Exam specs are the caller's."""
    files = toml_files(path) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no .toml file. Name a problem, a lesson, or their folder.")
    library = Library()
    # A lone file may lean on a lesson beside it.
    for file in files if path.is_dir() else [*sorted(path.parent.glob("*.toml")), path]:
        with suppress(InputError):
            library.add(file, kind_of(file))
    faults: list[str] = []
    names: dict[tuple[str, str], Path] = {}
    for file in files:
        try:
            kind = kind_of(file)
            if kind == "question":
                faults += check_spec(file)
                continue
            found = [*_file(file, kind, library)]
            if kind and (other := names.setdefault((kind, name_of(file)), file)) != file:
                found.append(f"Its name is taken by {other}. Rename one of them.")
            faults += [f"{file}: {fault}" for fault in found]
        except InputError as error:
            named = str(error).startswith(str(file))
            faults.append(_with_remedy(str(error)) if named else f"{file}: {error}")
    return len(files), faults


def _with_remedy(fault: str) -> str:
    """For what the reader of TOML says."""
    remedies = {
        "unknown field": "Check its spelling against docs/authoring.md, or remove it.",
        "missing required": "Add it.",
        "(at ": "Correct the TOML there. Text goes in double quotes.",
        "`$": "Change it to a value of that kind: see docs/authoring.md.",
    }
    usual = "Check that it is a TOML file, saved as UTF-8."
    return f"{fault}. {next((text for key, text in remedies.items() if key in fault), usual)}"


def _file(file: Path, kind: str, library: Library) -> Iterator[str]:
    folder = file.resolve().parent
    if kind == "screen":
        yield from _lesson(read_lesson(file), library)
    elif kind == "part":
        yield from _problem(read_problem(file), library)
    elif folder == PROBLEMS / "data":
        Analysis(load(file.stem))["slope"]
    elif folder == PROBLEMS / "derivations":
        derive(name_of(file))
    elif file.resolve() == PROBLEMS / "misconceptions.toml":
        misconceptions()
    else:
        yield (
            "It has no [[part]], [[screen]] or [[question]] table, so it is no problem, lesson "
            "or exam. Add one, or move the file."
        )


def _unknown(field: str, word: str, known: list[str]) -> Iterator[str]:
    if word not in known:
        choices = f"Choose from {', '.join(known)}." if len(known) < 30 else "Check its spelling."
        yield f"{field}: There is no '{word[:40]}'.{nearest(word, known)} {choices}"


def _problem(problem: Problem, library: Library) -> Iterator[str]:
    yield from _unknown("skill", problem.skill, [*library.skills])
    for slip in problem.aims:
        yield from _unknown("aims", slip, [*slips(), *misconceptions()])
    for number, part in enumerate(problem.parts, 1):
        for name in (*_DATA, "skill", "predict"):
            if getattr(part, name) not in (None, (), "", False):
                where = (
                    "belongs in a lesson. Remove it" if name == "predict" else "is for the whole"
                )
                remedy = "." if name == "predict" else " problem. Move it above the first [[part]]."
                yield f"part {number}: {name}: It {where}{remedy}"
    yield from _posing(problem, SEEDS)


def _posing(problem: Problem, seeds: tuple[int, ...]) -> Iterator[str]:
    """Ask it as a student would meet it, with each of its data sets and shapes."""
    for name in _SIMULATION:
        if getattr(problem, name) != () and not varies(problem):
            yield f"{name}: It is for simulated data. Name the data and set vary = true."
    if problem.data and problem.rows:
        yield "rows: There are data already. Keep one of the two."
    shapes = problem.shape if isinstance(problem.shape, tuple) else ()
    versions = [replace(problem, data=(name,)) for name in problem.data] or [problem]
    versions += [replace(problem, shape=shape) for shape in shapes]
    for index in range(max(len(versions), len(seeds))):
        try:
            posed = pose(versions[index % len(versions)], seeds[index % len(seeds)])
            for task in tasks(posed, Entry(), ""):
                task.question.hints(), task.question.solution()
        except InputError as error:
            yield str(error)
            return


def _lesson(lesson: Lesson, library: Library) -> Iterator[str]:
    skills, quantities = library.skills, [*whole_graph().quantities]
    for number, skill in enumerate(lesson.skills, 1):
        for name in skill.needs:
            yield from _unknown(f"skill {number}: needs", name, [*skills])
        for name in skill.quantities:
            yield from _unknown(f"skill {number}: quantities", name, quantities)
        if not library.problems_for(skill.name):
            yield f'skill {number}: No problem practises it. Add one with skill = "{skill.name}".'
        if sum(s.name == skill.name for each in library.lessons.values() for s in each.skills) > 1:
            yield f"skill {number}: name: Another lesson has '{skill.name}' too. Rename one."
    try:
        TopologicalSorter({name: skill.needs for name, skill in skills.items()}).prepare()
    except CycleError as error:
        if {*error.args[1]} & {skill.name for skill in lesson.skills}:
            yield f"skill: needs: These go round in a circle: {', '.join(error.args[1])}. Drop one."
    try:
        paragraphs(lesson.recap)
    except InputError:
        yield "recap: It has no data, so it cannot hold a figure in braces. Take that out."
    for index, screen in enumerate(lesson.screens):
        problem = screen_as_problem(lesson, index)
        faults = [*_unknown("skill", problem.skill, [*skills]), *_posing(problem, (1,))]
        if screen.predict and not screen.options:
            faults.append("predict: A prediction is a choice. Give it options.")
        yield from (f"screen {index + 1}: {fault.removeprefix('part 1: ')}" for fault in faults)
