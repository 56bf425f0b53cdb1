"""What every result has in common."""

import json
from abc import ABC, abstractmethod
from typing import Any

from tutor.documents.markdown import markdown
from tutor.documents.model import Document
from tutor.documents.text import TextWriter


class Report(ABC):
    """Prints as text, typesets itself in a notebook, and converts to JSON."""

    @abstractmethod
    def document(self) -> Document: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_markdown(self) -> str:
        return markdown(self.document())

    def __repr__(self) -> str:
        return TextWriter()(self.document())

    def _repr_markdown_(self) -> str:
        return self.to_markdown()
