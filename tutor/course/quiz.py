"""A quiz: questions in order, with hints, reasons and as many tries as it takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tutor.course.dialogue import calculator
from tutor.course.questions import FormulaQuestion, NumberQuestion, Question, Worksheet
from tutor.course.variants import simulate
from tutor.data.sources import Source
from tutor.documents.model import Document, Heading, Paragraph
from tutor.errors import InputError
from tutor.marking.verdict import Mark
from tutor.stats.analysis import Analysis
from tutor.stats.solution import questions, unanswerable
from tutor.stats.wording import heading

USUAL = ("slope", "intercept", "r", "se_r", "t_r", "p_r", "ss_regression", "ss_residual", "f")
HELP = """Type a number, or the arithmetic that gives it: 13.01/1.222, or sqrt(0.715/22).
  hint   a nudge, and a plainer one each time
  why    where the formula comes from
  calc   arithmetic that is not your answer: calc 2*t_tail(2.96, 22)
  skip   show the working, and move on
  quit   end the quiz
The functions are sqrt, abs, ln, log10, exp, tanh, atanh, t_tail(t, df), f_tail(f, df1, df2), \
z_tail(z), t_quantile(p, df) and z_quantile(p). A tail is the area above the value."""


@dataclass
class Progress:
    """How one question has gone."""

    attempts: list[Mark] = field(default_factory=list)
    hints: int = 0

    @property
    def right(self) -> bool:
        return any(mark.credit for mark in self.attempts)

    @property
    def unaided(self) -> bool:
        return self.right and len(self.attempts) == 1 and not self.hints


class Quiz:
    def __init__(self, introduction: Document, questions: Sequence[Question]) -> None:
        self._introduction, self._questions = introduction, questions
        self.done: list[Progress] = []
        self._now = Progress()
        self._left = False

    @property
    def finished(self) -> bool:
        return self._left or len(self.done) == len(self._questions)

    @property
    def commands(self) -> list[str]:
        return ["hint", "why", "calc", "skip", "help", "quit"]

    @property
    def status(self) -> str:
        return f"{sum(each.right for each in self.done)} of {len(self.done)} so far" * bool(
            self.done
        )

    @property
    def _question(self) -> Question:
        return self._questions[len(self.done)]

    def opening(self) -> Document:
        advice = Paragraph(
            "Answer with a number or arithmetic. Type hint, why, skip, help or quit.", "quiet"
        )
        return [*self._introduction, advice, *self._ask()]

    def prepare(self) -> None:
        self._question.prepare()

    def reply(self, line: str) -> Document:
        word, _, rest = line.strip().partition(" ")
        match word.lower(), rest:
            case "", _:
                return []
            case "calc", _:
                return [calculator(rest)]
            case "help" | "?", "":
                return [Paragraph(HELP)]
            case "quit" | "exit" | "q", "":
                self._left = True
                return []
            case "hint", "":
                return self._hint()
            case "why", "":
                return [*self._question.why(), *self._ask()]
            case "skip", "":
                return [*self._question.solution(), *self._advance()]
        return self._answer(line)

    def closing(self) -> Document:
        right, unaided = (sum(getattr(each, k) for each in self.done) for k in ("right", "unaided"))
        left = len(self._questions) - len(self.done)
        score = f"{right} of {len(self.done)} right, {unaided} at the first try without a hint."
        return [Paragraph(score + f" {left} not reached." * bool(left), "strong")]

    def _answer(self, typed: str) -> Document:
        mark = self._question.mark(typed)
        if mark.is_attempt:
            self._now.attempts.append(mark)
        if mark.credit:
            return [*mark.document(), *self._advance()]
        stuck = mark.is_attempt and len(self._now.attempts) == 2
        return [
            *mark.document(),
            *[Paragraph("Try hint, or skip to see the working.", "quiet")] * stuck,
        ]

    def _hint(self) -> Document:
        ladder = self._question.hints()
        self._now.hints += 1
        if self._now.hints > len(ladder):
            return [Paragraph("That was the last hint. Type skip to see the answer.")]
        return ladder[self._now.hints - 1]

    def _advance(self) -> Document:
        self.done.append(self._now)
        self._now = Progress()
        return [] if self.finished else self._ask()

    def _ask(self) -> Document:
        *figures, question = self._question.prompt()
        assert isinstance(question, Paragraph)
        place = f"{len(self.done) + 1} of {len(self._questions)}."
        return [*figures, replace(question, text=f"{place} {question.text}")]


def quiz(
    source: Source,
    ask: str | Iterable[str] | None = None,
    seed: int | None = None,
    formulas: bool = False,
    **choices: object,
) -> Quiz:
    """A walk through one problem. With `formulas`, each is asked for before its value."""
    analysis = Analysis(source if seed is None else simulate(source, seed), **choices)
    study = analysis.study
    wanted = questions(analysis.graph, ask if ask is not None else study.quiz or USUAL)
    asked = [name for name in wanted if name in analysis and not analysis.why_undefined(name)]
    if ask is None:
        asked = [name for name in asked if name not in analysis.given]
    left_out = unanswerable(analysis, wanted)
    if not asked:
        raise InputError(" ".join(["There is nothing to ask.", *left_out]))
    sheet = Worksheet(analysis, asked)
    parts: list[Question] = []
    for name in asked:
        if formulas and analysis.graph[name].formula:
            parts.append(FormulaQuestion(analysis, name))
        parts.append(NumberQuestion(sheet, name))
    about = [study.story, study.source and f"Source: {study.source}", study.provenance]
    introduction: Document = [Heading(heading(study))]
    if text := "\n".join(filter(None, [*about, *left_out * (ask is not None)])):
        introduction.append(Paragraph(text))
    return Quiz(introduction, parts)
