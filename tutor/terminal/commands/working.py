"""Commands that show working."""

from pathlib import Path
from typing import Any

import click

import tutor
from tutor.terminal.options import (
    ask_option,
    choice_options,
    complete_derivation,
    complete_source,
    deliver,
    open_source,
    output_options,
    source_options,
)


@click.command()
@click.argument("source", required=False, shell_complete=complete_source)
@ask_option
@choice_options
@click.option("--null", metavar="SLOPE", help="Test the slope against this, and not 0.")
@click.option(
    "--alternative",
    type=click.Choice(["two-sided", "greater", "less"], case_sensitive=False),
    default="two-sided",
    help="For a one-sided test of the slope or r.",
)
@source_options
@output_options
def solve(source: str | None, form: str | None, output: Path | None, **options: Any) -> None:
    """Work a problem, one step at a time.

    Without --ask: the line, r with its test, and the ANOVA.
    """
    data = open_source(source, options)
    deliver(tutor.solve(data, **options), form, output, source)


@click.command()
@click.argument("name", required=False, shell_complete=complete_derivation)
@click.option(
    "--data", metavar="SOURCE", shell_complete=complete_source, help="Put its figures in."
)
@click.option("--at", metavar="X", help="The X for a prediction.")
@source_options
@output_options
def derive(
    name: str | None, data: str | None, form: str | None, output: Path | None, **options: Any
) -> None:
    """Show where a formula comes from.

    With no NAME, list the derivations.
    """
    if name is None:
        from tutor.stats.listings import derivations

        return deliver(derivations(), form, output)
    choices = {key: options.pop(key) for key in ("at", "digits")}
    source = open_source(data, options) if data or any(options.values()) else None
    return deliver(tutor.derive(name, source, **choices), form, output, data)


@click.command()
def formulas() -> None:
    """List the quantities and their formulas."""
    from tutor.stats.listings import formula_sheet

    deliver(formula_sheet(), None)
