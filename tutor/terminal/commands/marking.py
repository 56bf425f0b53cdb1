"""Commands that judge what a student writes."""

import re
from typing import Any

import click

import tutor
from tutor.errors import InputError
from tutor.terminal.options import (
    choice_options,
    complete_derivation,
    complete_quantity,
    deliver,
    open_source,
    source_options,
)


@click.command()
@click.argument("name", required=False, shell_complete=complete_derivation)
def prove(name: str | None) -> None:
    """Write a derivation yourself, line by line."""
    from tutor.course.proving import Proof, provable
    from tutor.terminal.prompt import converse

    if name is None:
        raise InputError(f"Say what to prove: {', '.join(provable())}.")
    converse(Proof(name))


# Unknown options are let through, since an answer may start with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument(
    "words", nargs=-1, metavar="SOURCE QUANTITY ANSWER", shell_complete=complete_quantity
)
@click.option(
    "--given", multiple=True, metavar="NAME=VALUE", help="An earlier answer, for follow-through."
)
@choice_options
@source_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"], case_sensitive=False),
    help="By default, text.",
)
def mark(words: tuple[str, ...], given: tuple[str, ...], form: str | None, **options: Any) -> None:
    """Mark one answer, and say what went wrong."""
    source, *rest = (None, *words) if options["summary"] else words or (None,)
    if unknown := [word for word in words if re.match("--[a-z]", word)]:
        raise click.NoSuchOption(unknown[0])
    if len(rest) < 2:
        raise InputError("Give a source, a quantity and an answer: tutor mark lions slope 10.65")
    pairs = [pair.partition("=") for text in given for pair in re.split(r",\s*(?=\w+=)", text)]
    if not all(equals for _, equals, _ in pairs):
        raise InputError("Write an earlier answer as name=value: --given slope=10")
    data = open_source(source, options)
    earlier = {name: value for name, _, value in pairs}
    deliver(
        tutor.mark(data, str(rest[0]), " ".join(map(str, rest[1:])), given=earlier, **options), form
    )
