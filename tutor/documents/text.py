"""Documents for a terminal or a text file."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import itemgetter
from typing import Any

from click import style, unstyle

from tutor.algebra.printing import Ascii, as_ascii, as_unicode
from tutor.algebra.spelling import plain, visible
from tutor.documents.model import Block, Figures, Heading, Item, Math, Paragraph, Plot, Table, Tone

_STYLES: dict[Tone, dict[str, Any]] = {
    "good": {"fg": "green"},
    "bad": {"fg": "yellow"},
    "quiet": {"dim": True},
    "strong": {"bold": True},
}
_LEAST_ROWS = 4
_SIGNS = str.maketrans(
    {"✓": "OK", "›": ">", "…": "...", "⋮": ":", "─": "-", "±": "+/-", "≠": "!=", "≈": "~"}
    | {"ᵢ": "", "’": "'", "‘": "'", "“": '"', "”": '"', "°": "deg ", "µ": "u", "→": "->"}
)


def in_ascii(text: str) -> str:
    """The nearest that a plain terminal can show."""
    if text.isascii():
        return text
    lines = "\n".join(plain(line) for line in text.translate(_SIGNS).split("\n"))
    lines = re.sub(r"([Σ√])(\w+(\^2)?)", r"\1(\2)", lines).replace("Σ", "sum").replace("√", "sqrt")
    return re.sub("[\u0300-\u036f]", "", lines).encode("ascii", "replace").decode()


def _width(text: str) -> int:
    text = unstyle(text)
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


@dataclass(frozen=True)
class TextWriter:
    width: int = 80
    unicode: bool = True
    colour: bool = False
    # The most lines that a plot may take, with its title, labels, key and note.
    plot_height: int = 22

    def __call__(self, document: Iterable[Block], gap: str = "\n\n") -> str:
        return gap.join("\n".join(self._lines(block, self.width)) for block in document)

    @property
    def _printer(self) -> Ascii:
        return as_unicode if self.unicode else as_ascii

    def spell(self, text: str) -> str:
        safe = "\n".join(map(visible, text.split("\n")))
        return safe if self.unicode else in_ascii(safe)

    def _paint(self, text: str, tone: Tone) -> str:
        return style(text, **_STYLES[tone]) if self.colour and tone in _STYLES else text

    def _wrap(self, text: str, width: int, tone: Tone = "plain") -> list[str]:
        lines = []
        for line in self.spell(text).split("\n"):
            # A short equation such as p = 0.007 stays on one line.
            held = re.sub(" ([=<>−×]) ", "\xa0\\1\xa0", line)
            lines += (
                [line] if line[:1] in " " else textwrap.wrap(held, width, break_on_hyphens=False)
            )
        return [self._paint(line.replace("\xa0", " "), tone) for line in lines]

    def _lines(self, block: Block, width: int) -> list[str]:
        match block:
            case Heading(text):
                return self._wrap(text, width, "strong")
            case Paragraph(text, tone):
                return self._wrap(text, width, tone)
            case Figures(label, equations):
                lead = self.spell(label) + "  " * bool(label)
                return _flow(lead, [self._printer.relation(each) for each in equations], 3, width)
            case Math():
                return self._math(block, width)
            case Table():
                return self._table(block)
            case Plot():
                return self._plot(block, width)
            case Item(number, text, body):
                lines = self._wrap(text, width - 4)
                lines += [line for part in body for line in self._lines(part, width - 4)]
                first = self._paint(f"{number:<4}", "strong") + lines[0]
                return [first, *(f"    {line}" for line in lines[1:])]

    def _math(self, math: Math, width: int) -> list[str]:
        printer, relation = self._printer, math.relation
        unit = f" {self.spell(math.unit)}" if math.unit else ""
        whole = printer.relation(relation) + unit
        if not relation.signs or (not math.stacked and _width(whole) <= width):
            return [whole]
        lead = printer(relation.sides[0]) + " "
        lines = []
        if _width(lead) > width // 3:
            lines, lead = [lead.rstrip()], "  "
        for index, (_, sign, side) in enumerate(relation.links(), 1):
            last = index == len(relation.signs)
            terms = re.split(r" (?=[-+−/] )", printer(side) + unit * last)
            link = _flow(f"{lead}{printer.sign(sign)} ", terms, 1, width)
            lines += (
                [self._paint(line, "strong") for line in link] if last and math.stacked else link
            )
            lead = " " * _width(lead)
        return lines

    def _plot(self, plot: Plot, width: int) -> list[str]:
        if plot.beside and width < 60:
            first = self._plot(replace(plot, note="", beside=None), width)
            return first + self._plot(replace(plot.beside, title="", note=plot.note), width)
        # How much room the words take is known only once the key is.
        for rows in range(max(_LEAST_ROWS, min(16, self.plot_height - 4)), _LEAST_ROWS - 1, -1):
            if len(lines := self._sketch(plot, width, rows)) <= self.plot_height:
                break
        return lines

    def _sketch(self, plot: Plot, width: int, rows: int) -> list[str]:
        from tutor.documents.sketches import sketch

        panels = [plot, plot.beside] if plot.beside else [plot]
        each = width // len(panels) - (len(panels) - 1)
        columns: list[list[str]] = []
        key: dict[str, str] = {}
        for panel in panels:
            frame, samples = sketch(panel, each, rows, self.unicode, self.colour)
            up, across = panel.y_label, panel.x_label
            if self.plot_height < 16:
                up, across = f"{up} against {across}", ""
            below = (" " * ((each - _width(x)) // 2) + x for x in self._wrap(across, each) if x)
            columns.append([*self._wrap(up, each), *frame, *below])
            key |= samples
        height = max(map(len, columns))
        lines = zip(*([""] * (height - len(column)) + column for column in columns), strict=True)
        entries = [f"{sample} {self.spell(label)}" for label, sample in key.items()]
        return [
            *(self._wrap(plot.title, width, "strong") if plot.title else []),
            *("".join(c + " " * (each + 2 - _width(c)) for c in line).rstrip() for line in lines),
            *(_flow("", entries, 3, width) if entries else []),
            *(self._wrap(plot.note, width, "quiet") if plot.note else []),
        ]

    def _table(self, table: Table) -> list[str]:
        rows = [[self.spell(cell) for cell in row] for row in (table.header, *table.rows)]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        if sum(widths) + 2 * len(widths) - 2 > self.width:
            return self._too_wide(table, widths)

        def line(row: list[str]) -> str:
            gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
            pairs = zip(gaps[1:], row[1:], strict=True)
            rest = (gap + cell if table.numeric else cell + gap for gap, cell in pairs)
            return "  ".join([row[0] + gaps[0], *rest]).rstrip()

        rule = self.spell("─") * (sum(widths) + 2 * len(widths) - 2)
        return [line(rows[0]), self._paint(rule, "quiet"), *map(line, rows[1:])]

    def _too_wide(self, table: Table, widths: list[int]) -> list[str]:
        """In two parts that share the first column, or as a list if there is nothing to split."""
        if len(widths) <= 2:
            lines = (": ".join(filter(None, row)) for row in (table.header, *table.rows))
            return [line for text in lines for line in self._wrap(text, self.width)]
        ends = accumulate(width + 2 for width in widths)
        fitting = max(2, sum(end - 2 <= self.width for end in ends))
        parts = [
            replace(table, header=pick(table.header), rows=tuple(map(pick, table.rows)))
            for pick in (itemgetter(*range(fitting)), itemgetter(0, *range(fitting, len(widths))))
        ]
        return [*self._table(parts[0]), "", *self._table(parts[1])]


def _flow(lead: str, parts: list[str], gap: int, width: int) -> list[str]:
    """Fill lines with whole parts, hanging under the end of `lead`."""
    lines = [lead + parts[0]]
    for part in parts[1:]:
        if _width(lines[-1]) + gap + _width(part) <= width:
            lines[-1] += " " * gap + part
        else:
            lines.append(" " * _width(lead) + part)
    return lines
