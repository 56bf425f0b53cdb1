"""What is said, apart from how it is laid out. Strings are plain text and never markup."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from tutor.algebra.tree import Relation

Tone: TypeAlias = Literal["plain", "good", "bad", "quiet", "strong"]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    """Wrapped to the page. A line of it that starts with a space keeps its layout."""

    text: str
    tone: Tone = "plain"
    # On paper, this many lines are left blank above it, to work in.
    room: int = 0


@dataclass(frozen=True)
class Figures:
    """Short equations side by side: Given n = 32  x̄ = 0.32219."""

    label: str
    equations: tuple[Relation, ...]


@dataclass(frozen=True)
class Math:
    """A chain of equalities. Stacked, it takes a line for each, aligned on the signs."""

    relation: Relation
    unit: str = ""
    stacked: bool = False


@dataclass(frozen=True)
class Table:
    """In a numeric table, every column but the first is aligned right."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: bool = True


@dataclass(frozen=True)
class Item:
    """A numbered step: what is done and why, and then the doing."""

    number: int | str
    text: str
    body: tuple["Block", ...]


@dataclass(frozen=True)
class Layer:
    """Marks of one kind. Later layers lie on top, and those with a label join the key.

    A band runs from `y` up to `top`, and segments join `y` to `top` at each `x`. Squares are
    segments with a square built on each. Bars have the heights `y`, between the edges `x`.
    `marked` is for points to single out, and `guide` for a line of reference. An `extent`
    draws nothing, and only makes the axes reach as far as it does.
    """

    kind: Literal[
        "points", "marked", "line", "guide", "band", "segments", "squares", "bars", "extent"
    ]
    x: tuple[float, ...]
    y: tuple[float, ...]
    top: tuple[float, ...] = ()
    label: str = ""


@dataclass(frozen=True)
class Plot:
    """A picture as data. The title also stands in for it where it cannot be drawn."""

    title: str
    x_label: str
    y_label: str
    layers: tuple[Layer, ...]
    # A caption, which is drawn with the picture.
    note: str = ""
    # A second panel, on the right. Its title and note are not used.
    beside: "Plot | None" = None


Block: TypeAlias = Heading | Paragraph | Figures | Math | Table | Item | Plot
Document: TypeAlias = list[Block]


def paragraphs(text: str) -> Document:
    """A user's own words. An empty line starts a paragraph."""
    return [Paragraph(" ".join(each.split())) for each in text.split("\n\n") if each.strip()]
