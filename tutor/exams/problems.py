"""Questions that are problems of the course: concepts, printouts and ANOVA tables."""

from dataclasses import dataclass
from pathlib import Path

from tutor.course.library import find_problem
from tutor.course.posed import Choice, Numeric, Posed, PosedPart
from tutor.course.posing import pose, varies
from tutor.documents.model import Document, paragraphs
from tutor.errors import InputError, within
from tutor.exams.audit import Finding
from tutor.exams.drafts import Draft, Setter, Task
from tutor.exams.giveaways import printed_numbers, shows
from tutor.exams.spec import Item
from tutor.stats.analysis import Analysis

_TAKES = ("problem", "title", "text", "marks", "room")


class CourseProblem(Setter):
    def __init__(self, item: Item, folder: Path) -> None:
        for field in Item.__struct_fields__:
            if field not in _TAKES and getattr(item, field) != getattr(Item(), field):
                raise InputError(
                    f"{field}: A problem has its own data and parts. Leave {field} out: "
                    f"it takes only {', '.join(_TAKES[1:])}."
                )
        with within("problem"):
            self._item, self._problem = item, find_problem(item.problem, folder)
            if any(part.formula for part in self._problem.parts):
                raise InputError(
                    "It asks for a formula, which an exam cannot mark. Choose another problem."
                )
        self.varies = varies(self._problem)

    def draft(self, seed: int) -> "Exercise":
        with within("problem"):
            return Exercise(self._item, pose(self._problem, seed))


@dataclass
class Exercise(Draft):
    item: Item
    posed: Posed

    def __post_init__(self) -> None:
        self.title = self.item.title or self.posed.title
        self.tasks = tuple(map(_task, self.posed.parts))
        given = self.analysis.given if self.analysis else {}
        self.figures = {k: float(v) for k, v in given.items() if k not in ("x", "y", "level")}

    @property
    def analysis(self) -> Analysis | None:
        worked = (part for part in self.posed.parts if isinstance(part, Numeric) and not part.cells)
        return next((part.analysis for part in worked), None)

    @property
    def stem(self) -> Document:
        return [*paragraphs(self.item.text), *self.posed.blocks, *self.posed.figures]

    @property
    def identity(self) -> object:
        return repr(self.stem) if any(task.quantity for task in self.tasks) else None

    def fault(self, findings: dict[str, Finding]) -> str:
        """On a screen the parts come one by one, but on paper a student sees them all."""
        for part in self.posed.parts:
            if isinstance(part, Numeric) and part.cells and part.printed is None:
                return f"the printout gives no figure for {part.quantity}"
        numbers = printed_numbers(self)
        for name, finding in findings.items():
            # That MS_reg equals SS_reg, or SS_total Syy, is the very thing that is asked.
            if finding.value not in self.figures.values() and shows(numbers, finding):
                return f"the question shows the answer for {name}"
        return ""


def _task(part: PosedPart) -> Task:
    if isinstance(part, Choice):
        return Task(part.question, "", part.blocks, part.after, part.options)
    printed = part.printed if isinstance(part, Numeric) else None
    return Task(part.question, part.quantity, part.blocks, part.after, printed=printed)
