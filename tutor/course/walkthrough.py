"""`tutor quiz`: a walk through one problem, on any source."""

from collections.abc import Iterable

from tutor.algebra.spelling import visible
from tutor.course.questions import FormulaQuestion, NumberQuestion, Worksheet
from tutor.course.quiz import Quiz, Task, numbered
from tutor.course.record import Entry, Record
from tutor.course.variants import Population, clearest
from tutor.data.sources import Source
from tutor.documents.model import Block, Heading, Paragraph
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.asking import questions
from tutor.stats.solution import unanswerable
from tutor.stats.wording import heading

USUAL = ("slope", "intercept", "r", "se_r", "t_r", "p_r", "ss_regression", "ss_residual", "f")


def quiz(
    source: Source,
    ask: str | Iterable[str] | None = None,
    seed: int | None = None,
    formulas: bool = False,
    record: Record | None = None,
    **choices: object,
) -> Quiz:
    """A walk through one problem. With `formulas`, each is asked for before its value."""
    if ask is not None and not isinstance(ask, str):
        ask = list(ask)

    def worksheet(data: Source) -> Worksheet:
        analysis = Analysis(data, **choices)
        usual = [name for name in data.study.quiz or USUAL if name not in analysis.given]
        wanted = questions(analysis.graph, usual if ask is None else ask) if ask or usual else []
        return Worksheet(analysis, [n for n in wanted if not unanswerable(analysis, [n])])

    if seed is None:
        sheet = worksheet(source)
    else:
        samples = Population(source).samples(seed, label=f"simulated, seed {seed}")
        # A long quiz looks at fewer samples, so that it starts promptly.
        most = max(3, 180 // max(len(worksheet(source).asked), 3))
        sheet = clearest(map(worksheet, samples), Worksheet.clashes, most)
    analysis, study = sheet.analysis, sheet.analysis.study
    wanted = questions(analysis.graph, study.quiz or USUAL if ask is None else ask)
    left_out = unanswerable(analysis, wanted)
    if not sheet.asked:
        raise InputError(" ".join(["There is nothing to ask.", *left_out]))
    parts: list[NumberQuestion | FormulaQuestion] = []
    for name in sheet.asked:
        if formulas and analysis.graph[name].formula:
            parts.append(FormulaQuestion(analysis, name))
        parts.append(NumberQuestion(sheet, name))
    about = [study.story, study.source and f"Source: {study.source}", study.provenance]
    script: list[Task | Block] = [Heading(heading(study))]
    if text := "\n".join(filter(None, [*about, *left_out * (ask is not None)])):
        script.append(Paragraph(text))
    advice = "Give three or four figures, or the arithmetic. Or type hint, why, skip, help, quit."
    script.append(Paragraph(advice, "quiet"))
    for index, part in enumerate(parts):
        entry = Entry(problem=visible(heading(study)), part=index, quantity=part.name)
        prompt = numbered(part.prompt(), f"{index + 1} of {len(parts)}.")
        script.append(Task(part, entry, prompt, analysis))
    return Quiz(script, record)
