"""Documents as Markdown with LaTeX mathematics, which is also what notebooks typeset."""

import re
import textwrap

from tutor.algebra.printing import as_latex
from tutor.documents.formats.tex import aligned
from tutor.documents.model import Figures, Heading, Item, Math, Plot, Table
from tutor.documents.writer import Format, Writer, label

# As entities: after a backslash, MathJax would take a bracket for the start of a formula.
_ENTITIES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;", "\\": "&#92;"}
)


class Markdown(Writer):
    def escape(self, text: str) -> str:
        """Nothing in it can open a tag, a link, a list or a formula."""
        text = re.sub(r"[`*_{}$|~^@]|(?<!&)#", r"\\\g<0>", text.strip().translate(_ENTITIES))
        return re.sub(r"^(\d+(?=[.)](?:\s|$))|(?=[-+=:]))", r"\1\\", text)

    def heading(self, heading: Heading) -> str:
        return f"{'#' * (heading.level + 1)} {self.text(heading.text)}"

    def prose(self, lines: list[str], tone: str) -> str:
        texts = filter(None, map(self.text, lines))
        return "  \n".join(f"**{text}**" if tone == "strong" else text for text in texts)

    def verbatim(self, lines: list[str]) -> str:
        return textwrap.indent(textwrap.dedent("\n".join(lines)), "    ")

    def room(self, lines: int) -> str:
        return "\n\n".join(["&nbsp;"] * ((lines + 1) // 2))

    def figures(self, figures: Figures) -> str:
        equations = ", ".join(f"${as_latex.relation(each)}$" for each in figures.equations)
        return f"{self.text(figures.label)} {equations}".strip()

    def math(self, math: Math) -> str:
        return f"$${aligned(math)}$$" + (f"\n\n(in {self.text(math.unit)})" if math.unit else "")

    def table(self, table: Table) -> str:
        rule = [":--", *["--:" if table.numeric else ":--"] * (len(table.header) - 1)]
        header, *rows = ([*map(self.text, row)] for row in (table.header, *table.rows))
        return "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *rows))

    def item(self, item: Item) -> str:
        lead = f"**{label(item)}** " if label(item) else ""
        return f"{lead}{self.text(item.text)}\n\n{self(item.body)}".rstrip()

    def image(self, plot: Plot, address: str) -> str:
        return f"![{self.text(plot.title)}]({address})"


FORMAT = Format(lambda document, picture: Markdown(picture)(document))
