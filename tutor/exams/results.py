"""What grading gives: a gradebook, feedback for each student, and a report on the class."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from tutor.documents.export import Files, files
from tutor.documents.model import Block, Document, Heading, Item, Paragraph, Table
from tutor.exams.grading import Marked, Script
from tutor.exams.papers import answer, marks
from tutor.exams.record import Record, tidy_marks
from tutor.exams.responses import as_csv, parts_of
from tutor.exams.workers import Progress
from tutor.stats.graph import whole_graph
from tutor.stats.wording import capitalised

_COMMONEST = 10


def names_beside(gradebook: str, form: str) -> tuple[str, str]:
    """The report's file, and the folder of feedback."""
    stem = gradebook.rpartition(".")[0]
    return f"{stem}-report.{form}", f"{stem}-feedback"


def result_files(
    record: Record, scripts: Sequence[Script], gradebook: str, form: str, progress: Progress
) -> Files:
    report, folder = names_beside(gradebook, form)
    contents = {gradebook: _gradebook(record, scripts)} | files(
        _report(record, scripts), form, report
    )
    marked = [script for script in scripts if script.parts]
    for script in progress("Writing feedback", iter(marked), len(marked)):
        # The line number keeps apart names that would be alike, and clear of reserved ones.
        student = re.sub(r"[\W_]+", "-", script.response.student)[:50].strip("-")
        name = f"{student or 'unnamed'}-line-{script.response.line}.{form}"
        contents[f"{folder}/{name}"] = files(_feedback(record, script), form, name)[name]
    return contents


def _out_of(record: Record) -> float:
    return tidy_marks(sum(part.marks for part in parts_of(record)))


def _gradebook(record: Record, scripts: Sequence[Script]) -> bytes:
    """The total stays empty while anything is undecided, so that it cannot pass for a mark."""
    labels, out_of = [part.label for part in parts_of(record)], _out_of(record)
    rows: list[list[object]] = [
        ["student", "version", "total", "out of", *labels, "so far", "to decide"]
    ]
    for script in scripts:
        scores = [each.score for each in script.parts] or [None] * len(labels)
        response, undecided = script.response, script.undecided
        total, so_far = (
            (None, script.earned if script.parts else None) if undecided else (script.earned, None)
        )
        version = script.version or response.version
        rows.append(
            [response.student, version, total, out_of, *scores, so_far, " ".join(undecided)]
        )
    if any(ids := [script.response.id for script in scripts]):
        rows = [[*row, each] for row, each in zip(rows, ["id", *ids], strict=True)]
    return as_csv(rows)


def _title(each: Marked) -> str:
    quantity = whole_graph().quantities.get(each.part.quantity)
    return quantity.title if quantity else "multiple choice"


def _feedback(record: Record, script: Script) -> Document:
    pending = ", so far: some of it has still to be decided" * bool(script.undecided)
    blocks: Document = [
        Heading(f"{record.title}: {script.response.student}"),
        Paragraph(
            f"Version {script.version}. {script.earned} out of {_out_of(record)}{pending}.",
            "strong",
        ),
    ]
    blocks += [Paragraph(doubt, "strong") for doubt in script.doubts]
    for each in script.parts:
        part, mark = each.part, each.mark
        score = "to be decided" if each.score is None else f"{each.score} of {marks(part.marks)}"
        lines = [f"Your answer: {each.typed[:200]}"] * bool(each.typed)
        if mark.is_attempt:
            lines += [mark.message, *[f"The answer is {answer(part)}"] * (not mark.credit)]
        lead = f"{capitalised(_title(each))}: {score}"
        blocks.append(Item(part.label, lead, (Paragraph("\n".join(filter(None, lines))),)))
    return blocks


def summary(record: Record, scripts: Sequence[Script]) -> str:
    totals = [script.earned for script in scripts if not script.undecided]
    text = f"{len(totals)} of {len(scripts)} scripts are fully marked"
    if not totals:
        return f"{text}."
    return (
        f"{text}. Out of {_out_of(record)}, their mean is {statistics.mean(totals):.1f} and their "
        f"median {statistics.median(totals):g}, from {min(totals)} to {max(totals)}."
    )


def to_decide(scripts: Sequence[Script]) -> list[tuple[str, str, str]]:
    return [
        (str(script.response.line), script.response.student[:60], doubt)
        for script in scripts
        for doubt in script.undecided
    ]


def _report(record: Record, scripts: Sequence[Script]) -> Document:
    blocks: Document = [
        Heading(f"{record.title}: class report"),
        Paragraph(summary(record, scripts)),
    ]
    if doubts := to_decide(scripts):
        blocks += [
            Heading("For a person to decide", 2),
            Paragraph("Correct these in the sheet and grade again, or mark them in the gradebook."),
            Table(("Line", "Student", "Why"), tuple(doubts), numeric=False),
        ]
    # A row that is in doubt as a whole, such as one with the wrong version, would mislead.
    marked = [script.parts for script in scripts if script.parts and not script.doubts]
    columns = [
        [each for each in column if each.score is not None] for column in zip(*marked, strict=True)
    ]
    return [
        *blocks,
        *_parts([*filter(None, columns)]),
        *_slips([each for c in columns for each in c]),
    ]


def _parts(columns: list[list[Marked]]) -> Iterator[Block]:
    def share(column: list[Marked]) -> float:
        return statistics.mean(each.mark.credit for each in column)

    rows = []
    for column in sorted(columns, key=share):
        verdicts = Counter(each.mark.verdict if each.typed else "blank" for each in column)
        counts = (verdicts[name] for name in ("follow_through", "slip", "wrong", "blank"))
        title = f"{column[0].part.label}: {_title(column[0])}"
        rows.append((title, str(len(column)), f"{share(column):.0%}", *map(str, counts)))
    header = ("Part", "Marked", "Credit", "Followed through", "Slip", "Wrong", "Blank")
    if rows:
        yield from (Heading("The parts, hardest first", 2), Table(header, tuple(rows)))


def _slips(answers: list[Marked]) -> Iterator[Block]:
    """An answer that several slips would give counts once, towards the likeliest."""
    replies: dict[tuple[str, str], list[str]] = {}
    for each in (each for each in answers if each.mark.slips):
        replies.setdefault((each.part.label, each.mark.slips[0]), []).append(each.mark.message)
    commonest = sorted(replies.items(), key=lambda pair: -len(pair[1]))[:_COMMONEST]
    rows = tuple(
        (label, str(len(said)), f"{slip}: {' '.join(min(said, key=len).split())}")
        for (label, slip), said in commonest
    )
    if rows:
        yield Heading("The commonest slips", 2)
        yield Table(("Part", "Students", "Slip"), rows, numeric=False)
