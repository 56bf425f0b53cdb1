"""Documents as PDF, typeset by Typst."""

import re
import textwrap
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tutor.documents.maths import as_typst, rows
from tutor.documents.model import Document, Figures, Heading, Item, Math, Plot, Table
from tutor.documents.writer import Format, Picture, Writer, draw, label, title_of

_PREAMBLE = """
#set page(paper: "a4", margin: 22mm, footer: context text(size: 9pt, fill: luma(70), grid(
  columns: (1fr, auto), gutter: 1em, document.title, counter(page).display("1 / 1", both: true))))
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: 11pt)
#show heading: set block(above: 1.5em, below: 0.9em)
#show math.equation.where(block: true): set align(left)
#show math.equation.where(block: true): set block(spacing: 0.9em)
#set table(stroke: none, inset: (x: 7pt, y: 3.5pt))
#let step(label, body) = block(breakable: false, grid(columns: (2.2em, 1fr), strong(label), body))
"""


class Typst(Writer):
    """Text goes in as string values, which Typst never reads as markup."""

    def page(self, document: Document) -> str:
        title = self.text(title_of(document))
        return f"#set document(title: {title}, date: none){_PREAMBLE}\n{self(document)}"

    def with_next(self, text: str) -> str:
        return f"#block(sticky: true)[{text}]"

    def escape(self, text: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'

    def heading(self, heading: Heading) -> str:
        command = f"#heading(level: {heading.level}, {self.text(heading.text)})"
        return "#pagebreak(weak: true)\n" * heading.new_page + command

    def prose(self, lines: list[str], tone: str) -> str:
        text = " + linebreak() + ".join(map(self.text, lines))
        style = {"strong": 'weight: "bold", ', "quiet": "size: 10pt, fill: luma(70), "}
        return f"#text({style.get(tone, '')}{text})"

    def verbatim(self, lines: list[str]) -> str:
        text = self.escape(textwrap.dedent("\n".join(lines))).replace("\n", r"\n")
        return f"#block(breakable: false, raw(block: true, {text}))"

    def room(self, lines: int) -> str:
        return f"#v({1.3 * lines:.1f}em)"

    def figures(self, figures: Figures) -> str:
        parts = [f"#{self.text(figures.label)}"] * bool(figures.label)
        parts += [f"#box($display({as_typst.relation(each)})$)" for each in figures.equations]
        return "#h(1.5em, weak: true)".join(parts)

    def math(self, math: Math) -> str:
        lines = [
            f"{as_typst(left) if left else ''} &{sign} {as_typst(right)}"
            for left, sign, right in rows(math)
        ]
        chain = " \\\n".join(lines) or as_typst.relation(math.relation)
        return f"$ {chain}{f' space #text({self.text(math.unit)})' * bool(math.unit)} $"

    def table(self, table: Table) -> str:
        sides = ["left", *["right" if table.numeric else "left"] * (len(table.header) - 1)]
        header = "".join(f"strong({self.text(cell)}), " for cell in table.header)
        cells = "".join(f"{self.text(cell)}, " for row in table.rows for cell in row)
        return (
            f"#block(breakable: {str(len(table.rows) > 20).lower()}, table(columns: {len(sides)}, "
            f"align: ({', '.join(sides)},), table.hline(), table.header({header}), "
            f"table.hline(stroke: 0.4pt), {cells}table.hline()))"
        )

    def item(self, item: Item) -> str:
        return f"#step({self.text(label(item))})[#{self.text(item.text)}\n\n{self(item.body)}]"

    def image(self, plot: Plot, address: str) -> str:
        size = f"width: {11 if plot.title else 8.5}cm, alt: {self.text(plot.title or plot.y_label)}"
        # In a box, a figure moves to the next page and is never shrunk to fit this one.
        return f"#block(breakable: false, box(image({address}, {size})))"


def pdf(document: Document, _: Picture) -> bytes:
    with TemporaryDirectory() as folder:
        numbers = count(1)

        def picture(plot: Plot) -> str:
            # An exam's untitled plots come by the hundred, and pixels are several times quicker.
            kind = "svg" if plot.title else "png"
            Path(folder, name := f"{next(numbers)}.{kind}").write_bytes(draw(plot, kind))
            return f'"{name}"'

        (source := Path(folder, "main.typ")).write_text(Typst(picture).page(document), "utf-8")
        return bytes(_compiler().compile(source, root=folder, format="pdf"))


@cache
def _compiler() -> Any:
    """One for all documents, since finding the fonts is the slow part."""
    import typst

    return typst.Compiler()


FORMAT = Format(pdf, is_text=False, needs="typst")
