"""What every kind of question has in common, before it is audited and after."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from tutor.course.option import Option
from tutor.documents.model import Document
from tutor.exams.audit import Audit, Figures, Finding
from tutor.exams.record import Part, tidy_marks
from tutor.marking.reach import Reach
from tutor.stats.analysis import Analysis


@dataclass(frozen=True)
class Task:
    """One part as it is put. `blocks` lead up to it, and `after` belongs in the key."""

    text: str
    quantity: str = ""
    blocks: Document = field(default_factory=list)
    after: Document = field(default_factory=list)
    options: tuple[Option, ...] = ()
    # The figure, where it is only to be read off a printout.
    printed: Decimal | None = None

    @property
    def is_calculation(self) -> bool:
        return bool(self.quantity) and self.printed is None


class Draft(ABC):
    """One draw of a question."""

    title: str
    tasks: tuple[Task, ...]
    # What the calculations start from, as printed.
    figures: Figures

    @property
    @abstractmethod
    def analysis(self) -> Analysis | None:
        """Of the figures as printed. Only the draws that pass the audit need one."""

    @property
    @abstractmethod
    def stem(self) -> Document: ...

    @property
    @abstractmethod
    def identity(self) -> object:
        """Equal for two draws that ask the same, and None where that does no harm."""

    def fault(self, findings: dict[str, Finding]) -> str:
        """Anything unfair or implausible that is particular to this kind of question."""
        return ""


class Setter(ABC):
    """Draws one question of the spec, again and again."""

    varies: bool
    is_choice = False
    # Slips that may earn the marks, and what the author should be told.
    overlooked: tuple[str, ...] = ()
    notices: Sequence[str] = ()

    @property
    def advice(self) -> str:
        """What to try first, if it cannot be made fair."""
        return ""

    @abstractmethod
    def draft(self, seed: int) -> Draft: ...

    def reach(self, analysis: Analysis, name: str) -> Reach:
        reach = Reach(analysis, name)
        if self.overlooked:
            reach.possible = [
                pair for pair in reach.possible if pair[1].name not in self.overlooked
            ]
        return reach

    def audit(self, drafts: Sequence[Draft]) -> list[dict[str, Finding]]:
        """For each draft, a finding for each quantity that it asks to have worked out."""
        return [
            {
                task.quantity: Audit(self.reach(draft.analysis, task.quantity)).findings()[0]
                for task in draft.tasks
                if task.is_calculation and draft.analysis
            }
            for draft in drafts
        ]


@dataclass
class Answered:
    """A part that has passed the audit."""

    task: Task
    part: Part
    finding: Finding | None = None


@dataclass
class Drawn:
    """A question as it stands in one version."""

    draft: Draft
    parts: list[Answered]
    room: int | None

    @cached_property
    def marks(self) -> float:
        return tidy_marks(sum(each.part.marks for each in self.parts))
