"""A report that is put together from parts, as the checks, remedies and simulations are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tutor.algebra.figures import shown
from tutor.data.sources import Sample
from tutor.documents.model import Block, Document, Paragraph
from tutor.documents.report import Report
from tutor.stats.wording import listed
from tutor.stats.working import Step


@dataclass(frozen=True, repr=False)
class Findings(Report):
    blocks: tuple[Block, ...]
    values: dict[str, float]
    steps: tuple[Step, ...] = ()
    # Further entries for the JSON.
    details: Mapping[str, Any] = field(default_factory=dict)

    def document(self) -> Document:
        return list(self.blocks)

    def to_dict(self) -> dict[str, Any]:
        said = [block.text for block in self.blocks if isinstance(block, Paragraph)]
        steps = {"steps": [step.to_dict() for step in self.steps]} if self.steps else {}
        return {"values": self.values, **steps, **self.details, "notes": said}


def numbered(rows: list[int]) -> str:
    return f"point{'s' * (len(rows) > 1)} {listed([str(row + 1) for row in sorted(rows)])}"


def located(sample: Sample, rows: list[int]) -> str:
    """A point's number counts only the rows that were used, so its values are given too."""
    study = sample.study
    # With nothing skipped, the number is enough, and the values may run across the page.
    is_plain = study.lines[-1:] == (len(sample.x) + 1,)
    in_file = study.provenance and len(study.lines) == len(sample.x) and not is_plain
    places = [
        f"{row + 1} ({study.x.name} = {shown(sample.raw_x[row], 15)}, "
        f"{study.y.name} = {shown(sample.raw_y[row], 15)}"
        + (f", on line {study.lines[row]})" if in_file else ")")
        for row in sorted(rows)
    ]
    return f"Point{'s' * (len(rows) > 1)} {listed(places)}"


def to_try(commands: Iterable[str], lead: str = "Try next:") -> list[Block]:
    """Each command has a line of its own, which is never wrapped."""
    lines = [f"  tutor {command}" for command in dict.fromkeys(commands)]
    return [Paragraph("\n".join([lead, *lines]))] if lines else []
