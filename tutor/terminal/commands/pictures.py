"""Commands that draw."""

from pathlib import Path
from typing import Any

import click

from tutor.errors import InputError
from tutor.terminal.options import choice_options, complete_source, open_source, source_options


def _complete(context: click.Context, parameter: click.Parameter, partial: str) -> list[str]:
    if not context.params.get("words") and not context.params.get("summary"):
        return complete_source(context, parameter, partial)
    from tutor.stats.pictures import PICTURES

    return [kind for kind in PICTURES if kind.startswith(partial)]


@click.command()
@click.argument("words", nargs=-1, metavar="SOURCE [KIND]", shell_complete=_complete)
@choice_options
@source_options
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), help="Save it as a .svg or .png file."
)
@click.option("--title", help="Your own title.")
@click.option("--label-x", metavar="TEXT", help="Your own label for the X axis.")
@click.option("--label-y", metavar="TEXT", help="The same, for Y.")
def plot(words: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Draw the data, the line, its bands or its residuals.

    \b
    KIND is one of:
      scatter             the points and the line (the default)
      points              the points alone
      bands               with the confidence and prediction bands
      partition           one point's deviation; --at and --observed choose it
      squares             the residuals that the line makes least
      influence           each point's Cook's distance
      residuals, spread   residuals, or their sizes, against fitted values
      qq, residual-histogram    whether the residuals look normal
      qq-xy, histograms         whether X and Y look normal
    """
    from dataclasses import replace

    from tutor.stats.analysis import Analysis
    from tutor.stats.pictures import with_equation
    from tutor.terminal.screen import show

    source, *kinds = (None, *words) if options["summary"] else words or (None,)
    if len(kinds) > 1:
        raise InputError("Give one source and one kind of plot: tutor plot lions bands")
    form = output.suffix.lower() if output else ""
    if output and form not in (".svg", ".png"):
        raise InputError("End the picture's name with .svg or .png.")
    data = open_source(source, options)
    names = {"title": "title", "x_label": "label_x", "y_label": "label_y"}
    labels = {field: text for field, name in names.items() if (text := options.pop(name))}
    drawing = replace(with_equation(Analysis(data, **options), *map(str, kinds)), **labels)
    if output:
        from tutor.documents.export import save
        from tutor.documents.images import image

        save(output.parent, {output.name: image(drawing, "svg" if form == ".svg" else "png")})
    else:
        show([drawing])


@click.command()
@click.argument("source", required=False, shell_complete=complete_source)
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="Use a simulated variant of the data."
)
@source_options
def line(source: str | None, seed: int | None, **options: Any) -> None:
    """Move a line by hand, and watch the squared residuals."""
    from tutor.course.moving import MovableLine
    from tutor.terminal.prompt import converse

    converse(MovableLine(open_source(source, options, default="lions"), seed), paged=True)
