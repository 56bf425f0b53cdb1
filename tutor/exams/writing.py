"""From a spec to the files of an exam's folder."""

from typing import Any

from tutor.documents.export import Files, files
from tutor.documents.model import paragraphs
from tutor.exams import canvas, moodle, papers
from tutor.exams.drafts import Drawn
from tutor.exams.keys import recorded
from tutor.exams.record import NAME, Question, Record, Version, encode
from tutor.exams.responses import SHEET, blank_sheet
from tutor.exams.versions import Exam
from tutor.exams.workers import Progress, spread

BANKS = {"moodle": "moodle.xml", "canvas": "canvas.zip"}
# All that an exam can put in its folder.
NAMES = (NAME, "papers", "keys", SHEET, *BANKS.values())
# With fewer versions than this, a second process costs more than it saves.
_MANY = 12


def exam_files(exam: Exam, form: str, progress: Progress) -> Files:
    make = _bank if form in (*BANKS, "json") else _papers
    questions, contents = make(exam, form, progress)
    versions = (Version(v, each) for v, each in enumerate(zip(*questions, strict=True), 1))
    record = Record(title=exam.spec.title, seed=exam.seed, versions=tuple(versions))
    return (
        contents | {NAME: encode(record)} | ({} if form == "json" else {SHEET: blank_sheet(record)})
    )


def _bank(exam: Exam, form: str, progress: Progress) -> tuple[list[list[Question]], Files]:
    spec, size = exam.spec, len(exam.spec.question)
    identity = repr((exam.seed, spec))

    def one(index: int) -> tuple[list[Question], Any]:
        drawn = exam.draw(index)
        records = [*map(recorded, drawn)]
        if form == "moodle":
            return records, moodle.group(spec.title, index + 1, drawn)
        return records, canvas.groups(identity, drawn) if form == "canvas" else None

    done = [*progress("Drawing questions", spread(one, size, exam.count >= _MANY), size)]
    questions, groups = [records for records, _ in done], [group for _, group in done]
    if form == "json":
        return questions, {}
    preface = paragraphs(spec.instructions)
    if spec.formula_sheet or spec.t_table:
        preface += papers.appendix(spec, [exam.draw(index, 1)[0] for index in range(size)])
    if form == "moodle":
        return questions, {BANKS[form]: moodle.bank(spec.title, preface, groups)}
    return questions, {BANKS[form]: canvas.package(identity, spec.title, preface, groups)}


def _papers(exam: Exam, form: str, progress: Progress) -> tuple[list[list[Question]], Files]:
    spec, size = exam.spec, len(exam.spec.question)
    questions: list[list[Drawn]] = [
        *progress("Drawing questions", map(exam.draw, range(size)), size)
    ]

    def one(index: int) -> Files:
        version, drawn = index + 1, [each[index] for each in questions]
        contents: Files = {}
        for kind, make in (("paper", papers.paper), ("key", papers.key)):
            made = files(make(spec, version, drawn), form, f"{kind}-{version:03}.{form}")
            contents |= {f"{kind}s/{name}": content for name, content in made.items()}
        return contents

    work = spread(one, exam.count, exam.count >= _MANY)
    contents = {
        k: v for each in progress("Writing papers", work, exam.count) for k, v in each.items()
    }
    return [[*map(recorded, each)] for each in questions], contents
