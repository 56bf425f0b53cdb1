"""From a draw that has passed the audit to its keys, as exam.json holds them."""

from decimal import Decimal

from tutor.data.sources import Sample
from tutor.errors import Disagreement, InputError
from tutor.exams.audit import Finding
from tutor.exams.drafts import Answered, Draft, Drawn, Task
from tutor.exams.record import Axis, Part, Question, part_label, tidy_marks
from tutor.exams.spec import Item
from tutor.stats.analysis import Analysis


def answered(
    item: Item, number: int, draft: Draft, tasks: tuple[Task, ...], findings: dict[str, Finding]
) -> Drawn:
    parts = []
    for place, (task, marks) in enumerate(zip(tasks, marks_for(item, len(tasks)), strict=True)):
        finding = findings[task.quantity] if task.is_calculation else None
        part = _part(task, finding, draft.analysis, part_label(number, place, len(tasks)), marks)
        parts.append(Answered(task, part, finding))
    return Drawn(draft, parts, item.room)


def marks_for(item: Item, parts: int) -> tuple[float, ...]:
    """A single figure is the question's total."""
    marks = item.marks if isinstance(item.marks, tuple) else (item.marks / parts,) * parts
    if len(marks) not in (0, parts) or any(each % 0.25 for each in marks):
        raise InputError(
            f"marks: They do not divide among the {parts} parts. "
            f"Give the marks for each, as in marks = {[1] * parts}."
        )
    return tuple(map(tidy_marks, marks)) or (1,) * parts


def _part(
    task: Task, finding: Finding | None, analysis: Analysis | None, label: str, marks: float
) -> Part:
    key = 0.0
    if finding and analysis:
        key = float(analysis[task.quantity])
        if abs(key - finding.value) > 1e-7 * abs(key):
            raise Disagreement(f"The audit and the key disagree about {task.quantity}.")
    if task.options:
        texts = [option.text for option in task.options]
        shown = [float(text.replace("−", "-")) if finding else text for text in texts]
        return Part(
            label=label,
            quantity=task.quantity,
            key=shown[[option.right for option in task.options].index(True)],
            options=tuple(shown),
            marks=marks,
            replies=tuple(option.reply for option in task.options),
            slips=tuple(option.slip for option in task.options),
            conditions=tuple(o.when for o in task.options if any(o.when for o in task.options)),
        )
    if finding and analysis:
        accept = finding.accept(analysis)
        return Part(label=label, quantity=task.quantity, key=key, accept=accept, marks=marks)
    assert task.printed is not None, "a part is worked out, chosen or read"
    # It may be copied to three figures, unless it is a whole number.
    is_whole = task.quantity.startswith("df")
    slack = Decimal(0 if is_whole else 5).scaleb(task.printed.adjusted() - 3)
    accept = float(task.printed - slack), float(task.printed + slack)
    return Part(
        label=label,
        quantity=task.quantity,
        key=float(task.printed),
        accept=accept,
        marks=marks,
        read=True,
    )


def recorded(drawn: Drawn) -> Question:
    figures, analysis = drawn.draft.figures, drawn.draft.analysis
    given = {name: int(value) if name == "n" else value for name, value in figures.items()}
    parts = tuple(each.part for each in drawn.parts)
    if analysis is None:
        # Left to their defaults, these would be written only after a trip between processes.
        return Question(given=given, level=0.95, x=Axis("X"), y=Axis("Y"), parts=parts)
    source, study = analysis.source, analysis.study
    rows = (source.raw_x.tolist(), source.raw_y.tolist()) if isinstance(source, Sample) else None
    x, y = (Axis(v.name, v.unit, v.singular, v.transform) for v in (study.x, study.y))
    return Question(given=given, rows=rows, level=float(analysis["level"]), x=x, y=y, parts=parts)
