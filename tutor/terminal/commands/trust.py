"""Commands that ask whether the line can be trusted, and what to fit if not."""

import shlex
from pathlib import Path
from typing import Any

import click

from tutor.terminal.options import (
    complete_source,
    deliver,
    level_option,
    open_source,
    output_options,
    source_options,
)


def _called(source: str | None, options: dict[str, Any]) -> str:
    """The words that name the same columns in another command."""
    columns = [word for v in "xy" if options[v] for word in (f"--{v}", options[v])]
    # A source may have a transform of its own, which must then be turned off each time.
    plain = [f"--transform-{v}=none" for v in "xy" if options[f"transform_{v}"] == "none"]
    return shlex.join([source or "FILE", *columns, *plain])


def _complete_model(_: click.Context, __: click.Parameter, partial: str) -> list[str]:
    from tutor.stats.remedies import MODELS

    return [model for model in MODELS if model.startswith(partial)]


@click.command()
@click.argument("source", required=False, shell_complete=complete_source)
@source_options
@output_options
def diagnose(source: str | None, form: str | None, output: Path | None, **options: Any) -> None:
    """Check the assumptions, with plots and what to try next."""
    from tutor.stats.diagnostics import diagnose

    called = _called(source, options)
    data = open_source(source, options)
    deliver(diagnose(data, called=called, **options), form, output, source)


@click.command()
@click.argument("source", required=False, shell_complete=complete_source)
@click.argument("model", required=False, shell_complete=_complete_model)
@click.option("--weights", metavar="W", help="1/x (the default), 1/x^2, x or x^2.")
@click.option("--without", metavar="N,M", help="Refit the line without these points.")
@click.option("--at", metavar="X", help="The X for a prediction, on its original scale.")
@level_option
@source_options
@output_options
def fit(source: str | None, form: str | None, output: Path | None, **options: Any) -> None:
    """Fit a curve or a weighted line, or leave a point out.

    MODEL is quadratic, michaelis-menten or weighted. For a transform, use solve.
    """
    from tutor.stats.remedies import fit

    called = _called(source, options)
    data = open_source(source, options)
    deliver(fit(data, called=called, **options), form, output, source)


@click.command()
@click.argument("source", required=False, shell_complete=complete_source)
@source_options
@output_options
def compare(source: str | None, form: str | None, output: Path | None, **options: Any) -> None:
    """Compare the line with curves, by F and AIC."""
    from tutor.stats.remedies import compare

    data = open_source(source, options)
    deliver(compare(data, **options), form, output, source)
