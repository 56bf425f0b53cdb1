"""Commands for instructors: writing an exam, and grading it."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import click

from tutor.documents import PAGES
from tutor.errors import InputError

T = TypeVar("T")
MAX_VERSIONS = 1000
_LISTED = 20


def _progress(label: str, steps: Iterator[T], count: int) -> Iterator[T]:
    """A bar on a screen, and in a log a line every two seconds."""
    last = time.monotonic()
    on_screen = sys.stderr.isatty()
    with click.progressbar(steps, count, label, file=sys.stderr, hidden=not on_screen) as bar:
        for done, step in enumerate(bar, 1):
            if not on_screen and time.monotonic() - last > 2:
                click.echo(f"{label}: {done} of {count}", err=True)
                last = time.monotonic()
            yield step


def _find_spec(word: str) -> Path:
    from tutor.data.content import PROBLEMS

    examples = {path.stem: path for path in (PROBLEMS / "exams").glob("*.toml")}
    if (path := Path(word).expanduser()).is_file():
        return path
    if word not in examples:
        raise InputError(
            f"There is no file {word}. Give an exam's TOML file, or an example: "
            f"{', '.join(sorted(examples))}."
        )
    return examples[word]


def _kept(aside: Path | None) -> str:
    return f"\nWhat was there before is now in {aside}." if aside else ""


@click.command()
@click.argument("spec")
@click.option(
    "--versions",
    type=click.IntRange(1, MAX_VERSIONS),
    default=1,
    metavar="N",
    show_default=True,
    help="How many.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    metavar="S",
    help="Repeats an exam. By default it is random.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice([*PAGES, "moodle", "canvas", "json"], case_sensitive=False),
    default="pdf",
    show_default=True,
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FOLDER",
    help="Where it all goes.",
)
@click.option("--formula-sheet", is_flag=True, help="Add the formulas that the exam needs.")
@click.option("--t-table", is_flag=True, help="Add a table of t.")
@click.option("--force", is_flag=True, help="Move an exam that is there aside.")
def exam(
    spec: str, versions: int, seed: int | None, form: str, output: Path, force: bool, **extras: bool
) -> None:
    """Write an exam, audited in every version.

    SPEC is a TOML file, or the name of an example such as midterm.
    """
    import secrets

    from msgspec.structs import replace

    from tutor.documents.export import require
    from tutor.exams.folder import install, taken
    from tutor.exams.spec import read_spec
    from tutor.exams.versions import Exam
    from tutor.exams.writing import BANKS, NAMES, exam_files
    from tutor.stats.wording import counted
    from tutor.terminal.screen import say

    contents = read_spec(path := _find_spec(spec))
    contents = replace(contents, **{name: True for name, wanted in extras.items() if wanted})
    if form in PAGES:
        require(form)
    taken(output := output.expanduser(), NAMES, force)
    if seed and seed >= 2**63:
        raise InputError("The seed is too long. Give one of 18 digits at most.")
    # Any reader of JSON holds 53 bits exactly.
    drawn = Exam(path, contents, versions, secrets.randbits(53) if seed is None else seed)
    aside = install(output, exam_files(drawn, form, _progress), NAMES, force)
    what = "exam.json holds the keys and the seed."
    if form in BANKS:
        what = f"Import {BANKS[form]}. It holds the keys, as does exam.json with the seed."
    elif form != "json":
        what = "Hand out papers/ only. keys/ and exam.json hold the answers and the seed."
    wrote = f"Wrote {counted(versions, 'version')} to {output}, audited."
    say("\n".join([wrote, what, *drawn.notices]) + _kept(aside))


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("responses")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FILE",
    help="The gradebook, such as grades.csv.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(PAGES, case_sensitive=False),
    default="html",
    show_default=True,
    help="For the feedback and the report.",
)
@click.option("--force", is_flag=True, help="Move a gradebook that is there aside.")
def grade(folder: Path, responses: str, output: Path, form: str, force: bool) -> None:
    """Mark a sheet of responses to an exam.

    FOLDER is the exam's. Its responses.csv is the blank sheet.
    """
    from tutor.documents.export import require
    from tutor.exams import grading, results
    from tutor.exams.folder import install, taken
    from tutor.exams.record import read_record
    from tutor.exams.responses import read_responses
    from tutor.terminal.screen import say

    folder, output = folder.expanduser(), output.expanduser()
    record = read_record(folder)
    if output.suffix.lower() != ".csv" or output.is_dir():
        raise InputError("The gradebook is a CSV file. Give it a name such as grades.csv.")
    if output.resolve() == Path(responses).expanduser().resolve():
        raise InputError(f"{output} is the sheet of responses. Give the gradebook another name.")
    if output.resolve().is_relative_to((folder / "papers").resolve()):
        raise InputError(
            "Feedback holds the keys, so it cannot go in papers/. Choose another place."
        )
    require(form)
    report, feedback = results.names_beside(output.name, form)
    taken(output.parent, names := (output.name, report, feedback), force)
    scripts = grading.grade(record, read_responses(responses, record))
    contents = results.result_files(record, scripts, output.name, form, _progress)
    aside = install(output.parent, contents, names, force)
    lines = [
        results.summary(record, scripts),
        f"Wrote {output}, and beside it {report} and {feedback}/.",
    ]
    if doubts := results.to_decide(scripts):
        lines += ["", f"For a person to decide ({len(doubts)}). These have no total yet."]
        lines += [f"Line {line}, {who or 'unnamed'}: {why}" for line, who, why in doubts[:_LISTED]]
        lines += ["The report lists the rest."] * (len(doubts) > _LISTED)
    say("\n".join(lines) + _kept(aside))
