"""A quiz: questions in order, with hints, reasons and as many tries as it takes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib import import_module
from time import time

from tutor.algebra.spelling import visible
from tutor.course.choices import ChoiceQuestion, pieces
from tutor.course.dialogue import calculator
from tutor.course.questions import FormulaQuestion, NumberQuestion, Question
from tutor.course.record import Entry, Record
from tutor.data.sources import Sample
from tutor.documents.model import Block, Document, Paragraph
from tutor.marking.verdict import Mark
from tutor.stats.analysis import Analysis
from tutor.stats.pictures import picture

HELP = """Type a number, or the arithmetic that gives it: 13.01/1.222, or sqrt(0.715/22).
  hint   a nudge, and a plainer one each time
  steps  break the question into smaller ones
  why    where the formula comes from
  plot   draw the data
  again  show the question again
  calc   arithmetic that is not your answer: calc 2*t_tail(2.96, 22)
  skip   show the working, and move on
  quit   stop
The functions are sqrt, abs, ln, log10, exp, tanh, atanh, t_tail(t, df), f_tail(f, df1, df2), \
z_tail(z), t_quantile(p, df) and z_quantile(p). A tail is the area above the value."""
_NUDGE = "For a nudge, type hint. To run another command, quit first."
# Whatever can be read off a drawn line.
_ON_THE_LINE = {"slope", "intercept", "prediction", "residual"}


@dataclass
class Task:
    """A question in its setting. `entry` says how the record is to file its answers."""

    question: Question
    entry: Entry
    prompt: Document
    analysis: Analysis | None = None
    # What was shown before the prompt, an author's own first hint, and the explanation.
    scene: Document = field(default_factory=list)
    hint: str = ""
    after: Document = field(default_factory=list)
    # A prediction has one go and is never marked. A question in a test has one try.
    is_prediction: bool = False
    one_try: bool = False
    # Whether its first attempt is still to come. It is not, after a break in mid-question.
    fresh: bool = True


@dataclass
class Effort:
    """How one question has gone."""

    attempts: list[Mark] = field(default_factory=list)
    helped: bool = False
    right: bool = False

    @property
    def unaided(self) -> bool:
        return self.right and len(self.attempts) == 1 and not self.helped


class Quiz:
    """Its script holds tasks and things to say, and is read only as far as the student has got."""

    # Whether two wrong answers break a question into steps, without the student's asking.
    breaks_up = False

    def __init__(self, script: Iterable[Task | Block], record: Record | None = None) -> None:
        self._script, self._record = iter(script), record
        self.done: list[Effort] = []
        self.task: Task | None = None
        self._pieces: list[Question] = []
        self._now, self._hints, self._left = Effort(), 0, False
        self._opening = self._next()

    @property
    def finished(self) -> bool:
        return self._left or self.task is None

    @property
    def commands(self) -> list[str]:
        return ["hint", "steps", "why", "plot", "calc", "skip", "help", "quit"]

    @property
    def status(self) -> str:
        right = sum(each.right for each in self.done)
        return f"{right} of {len(self.done)} so far" * bool(self.done)

    @property
    def question(self) -> Question:
        assert self.task
        return self._pieces[0] if self._pieces else self.task.question

    def opening(self) -> Document:
        return [*self._notices(), *self._opening]

    def prepare(self) -> None:
        self.question.prepare()
        if self.task and self.task.analysis:
            import_module("tutor.documents.sketches")

    def reply(self, line: str) -> Document:
        said = self._respond(line)
        return [*self._notices(), *said]

    def closing(self) -> Document:
        right, unaided = (sum(getattr(each, k) for each in self.done) for k in ("right", "unaided"))
        left = bool(self.task) + self._remaining()
        score = f"{right} of {len(self.done)} right, {unaided} at the first try without a hint."
        return [Paragraph(score + f" {left} not finished." * bool(left), "strong")]

    def _remaining(self) -> int:
        return sum(isinstance(each, Task) for each in self._script)

    def _respond(self, line: str) -> Document:
        assert self.task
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
            case "steps", "":
                return self._break_up() or [Paragraph("This is a single step. Try hint.")]
            case "why", "":
                if self.task.entry.mode == "test":
                    self._help()
                return [*self.question.why(), *self._ask()]
            case "plot", "":
                return self._plot(self.task.analysis, self.task.question)
            case "again", "":
                return [*self.task.scene, *self._ask()]
            case "skip", "":
                self._now.helped = True
                self._keep("skip", closes=True)
                return [*self.question.solution(), *self._advance()]
        return self._answer(self.task, line)

    def _answer(self, task: Task, typed: str) -> Document:
        mark = self.question.mark(typed)
        # One who has just seen their mistake need not go through the smaller steps.
        is_step = len(self._pieces) > 1 and mark.verdict == "unreadable"
        if is_step and (whole := self._pieces[-1].mark(typed)).credit:
            mark, self._pieces = whole, self._pieces[-1:]
        elif is_step and whole.verdict == "more_digits":
            mark = whole
        if task.is_prediction and mark.is_attempt:
            self._keep("predicted", typed, closes=True)
            said = mark.message.removeprefix("Not yet. ")
            if mark.credit:
                return [Paragraph("✓ Well predicted.", "good"), *self._advance()]
            missed = Paragraph(f"Not quite. {said}", "bad")
            return [missed, *self.question.solution(), *self._advance()]
        closes = mark.credit or (mark.is_attempt and task.one_try)
        self._keep(mark.verdict, typed, mark.slips, closes, counts=mark.is_attempt)
        if mark.is_attempt:
            self._now.attempts.append(mark)
        if closes:
            self._now.right = mark.credit and len(self._pieces) < 2
            working = [] if mark.credit else self.question.solution()
            return [*mark.document(), *working, *self._advance()]
        if mark.verdict == "unreadable" and not any(map(str.isdigit, typed)):
            stuck = re.search(r"(?i)\b(idk|dunno|know|no idea|stuck|not sure)\b", typed)
            return [*mark.document() * (not stuck), Paragraph(_NUDGE, "quiet")]
        if not mark.is_attempt or len(self._now.attempts) != 2:
            return mark.document()
        advice: Document = [Paragraph("Try hint, or skip to see the working.", "quiet")]
        if isinstance(self.question, ChoiceQuestion):
            advice = []
        return [*mark.document(), *((self.breaks_up and self._break_up()) or advice)]

    def _hint(self) -> Document:
        assert self.task
        own: list[Document] = [[Paragraph(self.task.hint)]] * bool(self.task.hint)
        ladder = own * (not self._pieces) + self.question.hints()
        self._hints += 1
        self._help()
        if self._hints > len(ladder):
            return [Paragraph("That was the last hint. Type skip to see the answer.")]
        return ladder[self._hints - 1]

    def _break_up(self) -> Document:
        if self._pieces or not (smaller := pieces(self.question)):
            return []
        self._help()
        self._pieces, self._hints = smaller, 0
        return [Paragraph(f"Take it in {len(smaller)} smaller steps."), *self._ask()]

    def _plot(self, analysis: Analysis | None, question: Question) -> Document:
        """The points alone, or else a line with nothing on it that is still to be asked."""
        if analysis is None:
            return [Paragraph("This question has no data to draw.")]
        if isinstance(analysis.source, Sample):
            return [picture(analysis, "points"), *self._ask()]
        ahead = _ON_THE_LINE if isinstance(question, FormulaQuestion) else set()
        if isinstance(question, NumberQuestion):
            ahead = {*question.sheet.asked[question.sheet.asked.index(question.name) :]}
        if not all(name in analysis for name in ("slope", "intercept", "sd_x")):
            why_not = "and too few figures for the line"
        elif ahead & _ON_THE_LINE:
            why_not = "and the line would give an answer away"
        else:
            return [picture(analysis, "scatter"), *self._ask()]
        advice = "A simulated sample has points: tutor quiz --seed 1"
        return [Paragraph(f"A summary has no points to plot, {why_not}. {advice}")]

    def _help(self) -> None:
        """Asking for help counts as a missed first attempt."""
        if self.task and self.task.fresh:
            self._keep("hint")
        self._now.helped = True

    def _keep(
        self,
        verdict: str,
        typed: str = "",
        slips: tuple[str, ...] = (),
        closes: bool = False,
        counts: bool = True,
    ) -> None:
        task = self.task
        assert task
        first = task.fresh and counts and not task.is_prediction
        task.fresh &= not counts
        entry = replace(
            task.entry,
            typed=visible(typed.strip())[:200],
            verdict=verdict,
            slips=" ".join(slips),
            first=first,
            done=closes and len(self._pieces) < 2,
            time=time(),
        )
        if len(self._pieces) > 1:
            entry = replace(entry, quantity=getattr(self.question, "name", entry.quantity))
        self._store(entry)

    def _store(self, entry: Entry) -> None:
        if self._record:
            self._record.add(entry)

    def _notices(self) -> Document:
        return [Paragraph(text, "bad") for text in self._record.notices()] if self._record else []

    def _advance(self) -> Document:
        assert self.task
        self._pieces, self._hints = self._pieces[1:], 0
        if self._pieces:
            return self._ask()
        if not self.task.is_prediction:
            self.done.append(self._now)
        return [*self.task.after, *self._next()]

    def _next(self) -> Document:
        said: Document = []
        self.task, self._pieces, self._hints, self._now = None, [], 0, Effort()
        for each in self._script:
            if isinstance(each, Task):
                self.task = each
                return [*said, *each.prompt]
            said.append(each)
        return said

    def _ask(self) -> Document:
        assert self.task
        return self.question.prompt() if self._pieces else self.task.prompt


def numbered(prompt: Document, place: str) -> Document:
    """With `place` in front of the paragraph that asks."""
    return [
        replace(block, text=f"{place} {block.text}".strip())
        if isinstance(block, Paragraph) and block.tone == "strong"
        else block
        for block in prompt
    ]
