"""A posed problem as a quiz's tasks, with as much of the work done as the student still needs."""

from collections.abc import Iterator
from dataclasses import replace

from tutor.course.choices import ChoiceQuestion, ReadingQuestion
from tutor.course.posed import Choice, Numeric, Posed, PosedPart, Symbolic
from tutor.course.questions import FormulaQuestion, NumberQuestion, Question
from tutor.course.quiz import Task, numbered
from tutor.course.record import Entry
from tutor.documents.model import Block, Document, Paragraph


def is_calculation(part: PosedPart) -> bool:
    return isinstance(part, Numeric) and not part.cells


def _question(part: PosedPart, idea: str, started: bool) -> tuple[Question, Document]:
    asking = Paragraph(part.question, "strong")
    if isinstance(part, Choice):
        choice = ChoiceQuestion(part.question, part.options, idea)
        return choice, choice.prompt()
    if isinstance(part, Symbolic):
        advice = Paragraph("Type it as on a calculator, with symbols such as Sxy, xbar and n.")
        return FormulaQuestion(part.analysis, part.quantity), [
            asking,
            replace(advice, tone="quiet"),
        ]
    if part.cells:
        return ReadingQuestion(part.question, part.sheet, part.quantity, part.cells), [asking]
    number = NumberQuestion(part.sheet, part.quantity)
    return number, [*part.figures, *(number.started() if started else []), asking]


def tasks(posed: Posed, entry: Entry, idea: str, started: bool = False) -> list[Task]:
    """With `started`, each calculation is worked as far as its last step."""
    made = []
    for index, part in enumerate(posed.parts):
        question, prompt = _question(part, idea, started)
        place = f"{index + 1} of {len(posed.parts)}." * (len(posed.parts) > 1)
        filed = replace(
            entry,
            part=entry.part + index,
            quantity=part.quantity if isinstance(part, Numeric) and is_calculation(part) else "",
            chance=1 / len(part.options) if isinstance(part, Choice) else 0.0,
            supported=entry.supported or (started and is_calculation(part)),
        )
        prompt = [*part.blocks, *numbered(prompt, place)]
        made.append(
            Task(question, filed, prompt, posed.analysis, posed.blocks, part.hint, part.after)
        )
    return made


def worked_example(posed: Posed) -> Iterator[Block]:
    """The problem's calculations, done in full."""
    yield from posed.blocks
    yield from posed.figures
    for part in posed.parts:
        if isinstance(part, Numeric) and is_calculation(part):
            yield Paragraph(part.question, "strong")
            yield from NumberQuestion(part.sheet, part.quantity).solution()
