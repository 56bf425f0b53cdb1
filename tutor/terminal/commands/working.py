"""Commands that show working."""

import re
from pathlib import Path
from typing import Any

import click

import tutor
from tutor.terminal.options import (
    complete_derivation,
    complete_quantity,
    complete_source,
    deliver,
    level_option,
    open_source,
    output_options,
    source_options,
)
from tutor.terminal.ordering import Ordered, parts


@click.command(cls=Ordered)
@click.argument("source", required=False, shell_complete=complete_source)
@click.option(
    "--ask",
    metavar="A,B",
    multiple=True,
    shell_complete=complete_quantity,
    help="Quantities, or all. Repeat it for parts (a), (b) and so on.",
)
@click.option(
    "--at",
    metavar="X",
    multiple=True,
    help="The X for a prediction, after its --ask. Repeat it for more.",
)
@click.option(
    "--observed", metavar="Y", multiple=True, help="The Y that was observed there. Repeat it too."
)
@click.option("--per", metavar="RISE", help="A rise in X, for the change in Y.")
@level_option
@click.option("--alpha", metavar="LEVEL", help="The level of the tests.  [default: 1 - level]")
@click.option("--null", metavar="SLOPE", help="Test the slope against this, and not 0.")
@click.option("--null-rho", metavar="RHO", help="Test the correlation against this, and not 0.")
@click.option(
    "--alternative",
    type=click.Choice(["two-sided", "greater", "less"], case_sensitive=False),
    default="two-sided",
    help="For one-sided tests.",
)
@click.option("--plot", metavar="A,B", default="", help="Pictures to add: scatter,c:residuals.")
@click.option("--residuals", is_flag=True, help="Add a table of fitted values and residuals.")
@click.option("--title", default="", help="A heading for the handout.")
@click.option("--text", multiple=True, help="Words to print under it. 'c: ...' goes in part (c).")
@source_options
@output_options
def solve(
    source: str | None,
    ask: tuple[str, ...],
    plot: str,
    form: str | None,
    output: Path | None,
    **options: Any,
) -> None:
    """Work a problem, one step at a time.

    Without --ask: the line, r with its test, and the ANOVA.
    """
    data, plots = open_source(source, options), re.findall(r"(?:\w: ?)?[^,\s]+", plot)
    if ask:
        options["parts"] = parts(ask, options.pop("at"), options.pop("observed"))
    deliver(handout := tutor.solve(data, plots=plots, **options), form, output, source)
    for gap in handout.gaps if output else ():
        click.echo(f"The handout is incomplete. {gap}", err=True)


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
