"""The command that lists, describes, adds and removes data sets."""

import click

from tutor.errors import InputError
from tutor.terminal.options import complete_source


def _complete(context: click.Context, parameter: click.Parameter, partial: str) -> list[str]:
    actions = [word for word in ("add", "remove") if word.startswith(partial)]
    return [*actions, *complete_source(context, parameter, partial)]


@click.command()
@click.argument(
    "first", metavar="[NAME | add FILE_OR_URL", required=False, shell_complete=_complete
)
@click.argument("second", metavar="| remove NAME]", required=False, shell_complete=complete_source)
@click.option("--name", metavar="NAME", help="With add: the name to keep the data under.")
@click.option("--replace", is_flag=True, help="With add: overwrite what has that name.")
@click.option("--x", metavar="COLUMN", help="The file's column for X.")
@click.option("--y", metavar="COLUMN", help="The file's column for Y.")
@click.option("--csv", is_flag=True, help="With NAME: print its rows, to use elsewhere.")
def data(
    first: str | None,
    second: str | None,
    name: str | None,
    replace: bool,
    x: str | None,
    y: str | None,
    csv: bool,
) -> None:
    """List the data sets, or add your own.

    NAME describes a data set, or shows how a file is read. Added rows that match a summary, such
    as lions, attach to it.
    """
    from tutor.data import adding
    from tutor.terminal import datasets
    from tutor.terminal.screen import say, show

    acts = first in ("add", "remove")
    misplaced = ((name or replace) and first != "add") or (csv and (acts or not first))
    if acts != bool(second) or misplaced:
        raise InputError(
            "Use tutor data NAME [--csv], tutor data add FILE_OR_URL [--name NAME] [--replace], "
            "or tutor data remove NAME."
        )
    if not first:
        show(datasets.listing())
    elif csv:
        click.echo(datasets.as_csv(first, x, y), nl=False)
    elif not second:
        show(datasets.description(first, x, y))
    elif first == "add":
        show(datasets.receipt(adding.add(second, name, x, y, replace)))
    else:
        say(f"Removed the rows that you added as {adding.remove(second)}.")
