"""The command that runs a simulation."""

from pathlib import Path
from typing import Any

import click

from tutor.documents import FORMATS
from tutor.terminal.options import deliver


def _complete(_: click.Context, __: click.Parameter, partial: str) -> list[str]:
    from tutor.stats.simulations import SIMULATIONS

    return [name for name in SIMULATIONS if name.startswith(partial)]


@click.command()
@click.argument("name", required=False, shell_complete=_complete)
@click.option("--n", metavar="N", help="The size of each sample.")
@click.option("--samples", metavar="N", help="How many samples to draw.")
@click.option("--seed", metavar="N", help="Another seed gives other samples.")
@click.option("--rho", metavar="R", help="The true correlation (range, attenuation, r).")
@click.option("--keep", metavar="SHARE", help="The middle share of X that is sampled (range).")
@click.option("--error-x", metavar="SD", help="Measurement error in X (attenuation).")
@click.option("--error-y", metavar="SD", help="The same, in Y.")
@click.option("--strength", metavar="SLOPE", help="Z's effect on X and on Y (confounder).")
@click.option("--effect", metavar="SLOPE", help="X's true effect on Y (confounder).")
@click.option("--level", metavar="LEVEL", help="The confidence level (coverage, r).")
@click.option("--at", metavar="X", help="Where the bands are tested (coverage).")
@click.option(
    "--format",
    "form",
    type=click.Choice([*FORMATS.values()], case_sensitive=False),
    help="By default, text.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write to a file.")
def simulate(name: str | None, form: str | None, output: Path | None, **settings: Any) -> None:
    """See what r and the line do when the truth is known.

    NAME is range, attenuation, confounder, coverage or r.
    """
    from tutor.stats.simulations import simulate, simulations

    deliver(simulate(name, **settings) if name else simulations(), form, output)
