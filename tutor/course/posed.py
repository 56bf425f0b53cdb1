"""A problem with its figures settled: what to show and what to ask, on a screen or on paper."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias

from tutor.course.option import Option
from tutor.course.printouts import Cell
from tutor.course.questions import Worksheet
from tutor.documents.model import Document
from tutor.stats.analysis import Analysis


@dataclass(frozen=True)
class Asked:
    """`blocks` lead up to the question, and `after` explains the answer."""

    blocks: Document
    question: str
    hint: str
    after: Document


@dataclass(frozen=True)
class Numeric(Asked):
    sheet: Worksheet
    quantity: str
    # Empty where the student is to find the figures in a table or a printout.
    figures: Document
    # The printout's cells, where the answer is only to be read off it.
    cells: dict[str, Cell]

    @property
    def analysis(self) -> Analysis:
        return self.sheet.analysis

    @property
    def printed(self) -> Decimal | None:
        return self.cells[self.quantity].value if self.cells else None


@dataclass(frozen=True)
class Symbolic(Asked):
    analysis: Analysis
    quantity: str


@dataclass(frozen=True)
class Choice(Asked):
    options: tuple[Option, ...]


PosedPart: TypeAlias = Numeric | Symbolic | Choice


@dataclass(frozen=True)
class Posed:
    title: str
    blocks: Document
    # What all the parts start from, with no earlier part's answer among it.
    figures: Document
    parts: tuple[PosedPart, ...]
    # The data behind it, if there are any.
    analysis: Analysis | None
