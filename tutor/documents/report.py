"""What every result has in common."""

import json
from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path
from typing import Any

from tutor.documents import FORMATS
from tutor.documents.model import Document
from tutor.documents.text import TextWriter
from tutor.errors import InputError


class Report(ABC):
    """Prints as text, typesets itself in a notebook, and converts to JSON."""

    @abstractmethod
    def document(self) -> Document: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_markdown(self) -> str:
        """With its figures inside it."""
        from tutor.documents.formats.md import Markdown
        from tutor.documents.writer import embedded

        return Markdown(embedded)(self.document())

    def save(self, path: str | PathLike[str], form: str | None = None) -> None:
        """Write a file in the format of its ending, such as handout.pdf."""
        from tutor.documents.export import files, save

        path = Path(path)
        form = form or FORMATS.get(path.suffix.lower(), "")
        if form not in FORMATS.values():
            raise InputError(f"End the file's name with {', '.join(FORMATS)}, or give --format.")
        if form in ("text", "json"):
            text = self.to_json() if form == "json" else repr(self)
            return save(path.parent, {path.name: f"{text}\n".encode()})
        return save(path.parent, files(self.document(), form, path.name))

    def __repr__(self) -> str:
        return TextWriter()(self.document())

    def _repr_markdown_(self) -> str:
        return self.to_markdown()
