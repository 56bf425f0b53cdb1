"""Options that several commands share. Engines are imported only once a command runs."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tutor.documents import FORMATS, PAGES
from tutor.errors import InputError

if TYPE_CHECKING:
    from tutor.data.sources import Source
    from tutor.documents.report import Report

F = TypeVar("F", bound=Callable[..., Any])
Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _starting(words: Iterable[str], partial: str) -> list[str]:
    """Completions of the last word in a list such as slope,inter."""
    before, comma, last = partial.rpartition(",")
    return [before + comma + word for word in words if word.startswith(last)]


def complete_source(_: click.Context, __: click.Parameter, partial: str) -> list[str]:
    from tutor.data.catalogue import source_names

    folder = partial[: partial.rfind("/") + 1]
    paths = Path(folder).glob("*") if partial else []
    files = sorted(folder + path.name + "/" * path.is_dir() for path in paths)
    return [word for word in (*source_names(), *files) if word.startswith(partial)]


def complete_quantity(_: click.Context, __: click.Parameter, partial: str) -> list[str]:
    from tutor.stats.asking import TOPICS
    from tutor.stats.graph import whole_graph

    return _starting([*(q.name for q in whole_graph() if not q.helper), *TOPICS, "all"], partial)


def complete_derivation(_: click.Context, __: click.Parameter, partial: str) -> list[str]:
    from tutor.stats.derivation import arguments

    return _starting(arguments(), partial)


def source_options(command: F) -> F:
    return _together(
        click.option(
            "--summary", metavar="FIGURES", help="Figures in place of a source: n=24,r=0.534."
        ),
        click.option(
            "--x", metavar="COLUMN", help="The file's column for X, or a summary's name for it."
        ),
        click.option("--y", metavar="COLUMN", help="The same, for Y. Replicates: A,B,C."),
        click.option("--transform-x", metavar="NAME", help="ln, log10, sqrt and the like."),
        click.option("--transform-y", metavar="NAME", help="The same, for Y."),
    )(command)


level_option = click.option(
    "--level", metavar="LEVEL", default="0.95", show_default=True, help="The confidence level."
)


def choice_options(command: F) -> F:
    at = click.option("--at", metavar="X", help="The X for a prediction, on its original scale.")
    observed = click.option("--observed", metavar="Y", help="The Y that was observed there.")
    return _together(at, observed, level_option)(command)


def output_options(command: F) -> F:
    return _together(
        click.option(
            "--digits", default=5, show_default=True, help="Significant figures in results."
        ),
        click.option(
            "--format",
            "form",
            type=click.Choice([*FORMATS.values()], case_sensitive=False),
            help="By default, text or the ending of -o.",
        ),
        click.option(
            "-o",
            "--output",
            type=click.Path(path_type=Path),
            help="Write to a file, in the format of its ending.",
        ),
    )(command)


def open_source(name: str | None, options: dict[str, Any], default: str | None = None) -> "Source":
    """Take the options of `source_options` out of `options`, and load what they describe."""
    from tutor.data.catalogue import load
    from tutor.data.sources import Summary

    summary = options.pop("summary")
    columns = {key: options.pop(key) for key in ("x", "y", "transform_x", "transform_y")}
    if summary is None:
        if (name := name or default) is None:
            raise InputError(
                "Name a file, give --summary, or choose an example such as lions "
                "(tutor data lists them)."
            )
        return load(name, **columns)
    if name:
        raise InputError(
            f"Give either {name} or --summary. Write the summary without spaces, or in quotes."
        )
    if columns["transform_x"] or columns["transform_y"]:
        raise InputError(
            "A summary has no rows to transform. "
            "If its figures are those of ln(Y), add scale_y=ln to it."
        )
    return Summary.parse(summary, columns["x"], columns["y"])


def deliver(
    report: "Report", form: str | None, output: Path | None = None, source: str | None = None
) -> None:
    """To the file if there is one, and otherwise to the screen or a pipe."""
    from tutor.terminal.screen import show, writer

    if output:
        if source and output.exists() and Path(source).exists() and output.samefile(source):
            raise InputError(f"{output} is the data file. Choose another name for the output.")
        report.save(output, form)
    elif form == "json":
        click.echo(writer().spell(report.to_json()))
    elif form and form in PAGES:
        _print_source(report, form)
    else:
        show(report.document())


def _print_source(report: "Report", form: str) -> None:
    from tutor.documents.export import format_of
    from tutor.documents.writer import embedded
    from tutor.terminal.screen import writer

    def left_out(_: object) -> str:
        click.echo("A figure is left out. Add -o FILE to have it written too.", err=True)
        return ""

    kind, on_screen = format_of(form), sys.stdout.isatty()
    if not kind.is_text:
        raise InputError(f"A {form} document needs a file. Add -o handout.{form}")
    text = str(
        kind.write(report.document(), left_out if on_screen or not kind.embeds else embedded)
    )
    click.echo(writer().spell(text) if on_screen else text.encode())
