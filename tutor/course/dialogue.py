"""What the terminal needs from a conversation."""

from typing import Protocol

from tutor.algebra.figures import shown
from tutor.documents.model import Document, Paragraph
from tutor.errors import Unreadable
from tutor.marking.typed import calculate


class Dialogue(Protocol):
    @property
    def finished(self) -> bool: ...

    @property
    def commands(self) -> list[str]:
        """The words that apply just now."""

    @property
    def status(self) -> str: ...

    def opening(self) -> Document: ...

    def prepare(self) -> None:
        """Do now, while the student reads, whatever would slow the next reply."""

    def reply(self, line: str) -> Document: ...

    def closing(self) -> Document: ...


def calculator(text: str) -> Paragraph:
    try:
        return Paragraph(shown(calculate(text), 10))
    except Unreadable as error:
        return Paragraph(str(error), "bad")
