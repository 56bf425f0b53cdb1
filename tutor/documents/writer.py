"""What the writers of typeset formats share."""

import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from tutor.algebra.spelling import visible
from tutor.documents.model import (
    Block,
    Document,
    Figures,
    Heading,
    Item,
    Math,
    Paragraph,
    Plot,
    Table,
)

_POWER = re.compile(r"(?<![\w.])(\d\.\d+|\d(?=e-))e(-?\d+)\b")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

# Draws a plot, and returns its address. Without one, the plot's title stands in for it.
Picture = Callable[[Plot], str]


@dataclass(frozen=True)
class Format:
    """`write` is handed a `Picture`, which it may use for figures that it does not hold itself."""

    write: Callable[[Document, Picture], str | bytes]
    is_text: bool = True
    # Whether a figure's address may be the figure itself, for output that has no folder.
    embeds: bool = True
    # A module of the extra `export`.
    needs: str = ""


def draw(plot: Plot, kind: str = "png") -> bytes:
    from tutor.documents.images import image

    return image(plot, "svg" if kind == "svg" else "png")


def embedded(plot: Plot, kind: str = "png") -> str:
    media = "svg+xml" if kind == "svg" else kind
    return f"data:image/{media};base64,{b64encode(draw(plot, kind)).decode()}"


def no_picture(_: Plot) -> str:
    return ""


@dataclass(frozen=True)
class Writer(ABC):
    """Every string of a document passes through `escape`, so that text stays text."""

    picture: Picture = no_picture

    def __call__(self, document: Iterable[Block]) -> str:
        blocks = [*document]
        texts = [*map(self.block, blocks)]
        # A question's figures stay on the page of its first part.
        for start, block in enumerate(blocks):
            if isinstance(block, Heading) and block.level > 1:
                ends = (
                    i
                    for i in range(start + 1, len(blocks))
                    if isinstance(blocks[i], Heading | Item)
                )
                if isinstance(blocks[end := next(ends, start)], Item):
                    texts[start + 1 : end] = map(self.with_next, texts[start + 1 : end])
        return "\n\n".join(filter(None, texts))

    def with_next(self, text: str) -> str:
        return text

    def block(self, block: Block) -> str:
        match block:
            case Heading():
                return self.heading(block)
            case Paragraph(text, tone, room):
                # A run of lines that start with a space keeps its layout, as on the screen.
                runs = groupby(map(visible, text.split("\n")), lambda line: line[:1] == " ")
                parts = (
                    self.verbatim([*lines])
                    if is_laid_out
                    else self.prose([*map(self.powers, lines)], tone)
                    for is_laid_out, lines in runs
                )
                return "\n\n".join([*([self.room(room)] if room else []), *parts])
            case Figures():
                return self.figures(block)
            case Math():
                return self.math(block)
            case Table(rows=rows, numeric=True):
                cells = tuple((row[0], *map(self.powers, row[1:])) for row in rows)
                return self.table(replace(block, rows=cells))
            case Table():
                return self.table(block)
            case Item():
                return self.item(block)
            case Plot(title):
                address = self.picture(block)
                return self.image(block, address) if address else self.prose([title], "quiet")

    def powers(self, text: str) -> str:
        """7.7e-8, as the screen has it, becomes 7.7 × 10⁻⁸."""
        return _POWER.sub(lambda m: f"{m[1]} × 10{m[2].translate(_RAISED)}", text)

    def text(self, text: str) -> str:
        return self.escape(visible(text))

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def heading(self, heading: Heading) -> str: ...

    @abstractmethod
    def prose(self, lines: list[str], tone: str) -> str: ...

    @abstractmethod
    def verbatim(self, lines: list[str]) -> str: ...

    @abstractmethod
    def room(self, lines: int) -> str: ...

    @abstractmethod
    def figures(self, figures: Figures) -> str: ...

    @abstractmethod
    def math(self, math: Math) -> str: ...

    @abstractmethod
    def table(self, table: Table) -> str: ...

    @abstractmethod
    def item(self, item: Item) -> str: ...

    @abstractmethod
    def image(self, plot: Plot, address: str) -> str: ...


def label(item: Item) -> str:
    return f"{item.number}." if isinstance(item.number, int) else item.number


def title_of(document: Iterable[Block]) -> str:
    return next((block.text for block in document if isinstance(block, Heading)), "tutor")
