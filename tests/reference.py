"""Writes docs/reference.md from the command table and the graph: python -m tests.reference"""

from collections import Counter
from inspect import cleandoc

import click

from tests.support import ROOT
from tutor.stats.asking import TOPICS
from tutor.stats.graph import whole_graph
from tutor.stats.listings import formula_sheet
from tutor.terminal.cli import commands

PAGE = ROOT / "docs" / "reference.md"
LEAD = """# Reference

`python -m tests.reference` writes this page from the program. `tutor COMMAND --help` and
`tutor formulas` say the same. An option may be given once, except where it says otherwise.

Results go to standard output, and messages to standard error. The exit status is 2 for bad input,
130 after Ctrl-C, and 1 for any other failure. `TUTOR_HOME` moves all that the tutor stores."""


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in row)} |" for row in lines)


def options(command):
    """Each as its name, how it is written and what it means."""
    for option in command.params:
        if isinstance(option, click.Option):
            value = ",".join(getattr(option.type, "choices", ())) or option.metavar or ""
            default = f" By default, {option.default}." * bool(option.show_default)
            written = f"`{' '.join([', '.join(option.opts), value]).strip()}`"
            yield f"`{option.opts[-1]}`", written, " ".join(f"{option.help or ''}{default}".split())


USES = Counter(each for command in commands.commands.values() for each in options(command))
COMMON = [each for each, count in USES.items() if count > 3]


def command_section(name, command):
    context = click.Context(command, info_name=name)
    usage = " ".join(["tutor", name, *command.collect_usage_pieces(context)[1:]])
    yield f"### `{usage}`"
    for text in cleandoc(command.help).split("\n\n"):
        yield f"```text{text[1:]}\n```" if text.startswith("\b") else text
    if own := [each[1:] for each in options(command) if each not in COMMON]:
        yield table(["option", "meaning"], own)
    if common := [each[0] for each in options(command) if each in COMMON]:
        yield f"Common options: {' '.join(common)}"


def page():
    graph, formulas = whole_graph(), formula_sheet().entries
    quantities = [(f"`{name}`", graph[name].title, text) for name, text in formulas.items()]
    topics = [(f"`{word}`", " ".join(f"`{n}`" for n in names)) for word, names in TOPICS.items()]
    parts = [
        LEAD,
        "## Common options",
        table(["option", "meaning"], [each[1:] for each in COMMON]),
        "## Commands",
        *(part for each in sorted(commands.commands.items()) for part in command_section(*each)),
        "## Quantities",
        "`--ask` takes these names or their symbols, and `n`. Transforms are shown for ln.",
        table(["name", "what it is", "formula"], quantities),
        "These words stand for several. `all` leaves out only `inverse` and the critical r and F.",
        table(["word", "quantities"], topics),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
