"""Commands that set a problem."""

from contextlib import closing
from typing import Any

import click

from tutor.terminal.options import (
    choice_options,
    complete_quantity,
    complete_source,
    open_source,
    source_options,
)


@click.command()
@click.argument("source", required=False, shell_complete=complete_source)
@click.option("--ask", metavar="A,B", shell_complete=complete_quantity, help="Quantities, or all.")
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="Use a simulated variant of the data."
)
@click.option("--formulas", is_flag=True, help="Ask for each formula before its value.")
@choice_options
@source_options
def quiz(source: str | None, **options: Any) -> None:
    """Work a problem yourself, with hints and marking."""
    from tutor.course.record import Record
    from tutor.course.walkthrough import quiz
    from tutor.terminal.prompt import converse

    data = open_source(source, options, default="lions")
    with closing(Record()) as record:
        converse(quiz(data, record=record, **options))
