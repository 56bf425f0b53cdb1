"""The seven verdicts."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from tutor.documents.model import Document, Paragraph, Tone
from tutor.documents.report import Report

Verdict: TypeAlias = Literal[
    "correct", "rounded_early", "follow_through", "more_digits", "slip", "wrong", "unreadable"
]

CREDITED = ("correct", "rounded_early", "follow_through")


@dataclass(frozen=True, repr=False)
class Mark(Report):
    verdict: Verdict
    message: str
    # The name of every slip that fits.
    slips: tuple[str, ...] = ()

    @property
    def credit(self) -> bool:
        return self.verdict in CREDITED

    @property
    def is_attempt(self) -> bool:
        """False where the question is only asked again."""
        return self.verdict not in ("more_digits", "unreadable")

    def document(self) -> Document:
        tone: Tone = "good" if self.credit else "bad" if self.is_attempt else "plain"
        return [Paragraph("✓ " * self.credit + self.message, tone)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "message": self.message,
            "credit": self.credit,
            "slips": list(self.slips),
        }
