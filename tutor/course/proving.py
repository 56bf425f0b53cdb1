"""`tutor prove`: the student writes the derivation, and each line is judged as it comes."""

from tutor.algebra.printing import as_ascii, as_unicode
from tutor.algebra.tree import Relation, Symbol
from tutor.documents.model import Document, Heading, Math, Paragraph
from tutor.errors import InputError, Unreadable
from tutor.marking.proofs import (
    Equation,
    counter_example,
    equations,
    lacks_n,
    misdifferentiated,
    rearranges,
)
from tutor.marking.worlds import read
from tutor.stats.derivation import Milestone, arguments, derive, find_argument, relation
from tutor.stats.wording import capitalised, listed

HELP = """Write one equation on each line, such as sum(y - a - b*x) = 0. Any true line is accepted.
Write sum(...) for Σ, xbar for x̄, yhat for ŷ, e for a residual, and dQ/da for ∂Q/∂a.
  hint   towards the next milestone
  skip   show the next milestone
  why    show the whole derivation
  quit   stop"""


def provable() -> list[str]:
    return [name for name, argument in arguments().items() if argument.milestones]


class Proof:
    def __init__(self, word: str) -> None:
        self._name = find_argument(word)
        if self._name not in provable():
            raise InputError(
                f"{self._name} is for derive only. To prove, choose {listed(provable(), 'or')}."
            )
        self._argument = arguments()[self._name]
        self._milestones = self._argument.milestones
        self._reached: set[Milestone] = set()
        self._shown = self._hints = 0
        self._left = False
        self._subject = ""

    @property
    def finished(self) -> bool:
        return self._left or not self._ahead

    @property
    def commands(self) -> list[str]:
        return ["hint", "skip", "why", "help", "quit"]

    @property
    def status(self) -> str:
        return f"{len(self._reached)} of {len(self._milestones)} milestones"

    @property
    def _ahead(self) -> list[Milestone]:
        return [each for each in self._milestones if each not in self._reached]

    def opening(self) -> Document:
        goals = [
            as_unicode.relation(relation(each.forms[0])) for each in self._milestones if each.after
        ]
        stops = [each.name for each in self._milestones if not each.after]
        return [
            Heading(self._argument.title),
            Paragraph(f"Premises: {self._argument.premises}"),
            Paragraph(
                f"Show that {listed(goals)}.\nMilestones on the way: {'; '.join(stops)}.", "strong"
            ),
            Paragraph(
                "Write one equation to a line, like sum(x) = n*xbar. Type hint, help or quit.",
                "quiet",
            ),
        ]

    def prepare(self) -> None:
        for form in (form for each in self._milestones for form in each.forms):
            counter_example(relation(form))

    def reply(self, line: str) -> Document:
        match line.strip().lower():
            case "":
                return []
            case "help" | "?":
                return [Paragraph(HELP)]
            case "quit" | "exit":
                self._left = True
                return []
            case "why":
                return derive(self._name).document()
            case "hint":
                return self._hint()
            case "skip":
                self._shown += 1
                milestone = self._ahead[0]
                self._reach(milestone)
                return [
                    Paragraph(f"{capitalised(milestone.name)}:"),
                    Math(relation(milestone.forms[0])),
                ]
        try:
            # A line that starts with = carries on from the last true one.
            carried = self._subject if line.lstrip().startswith("=") else ""
            return self._judge(read(carried + line))
        except Unreadable as error:
            return [Paragraph(str(error))]

    def closing(self) -> Document:
        if self._ahead:
            return [Paragraph(f"Stopped with {self.status} reached.", "strong")]
        if self._shown:
            return [
                Paragraph(
                    f"That is the end of the proof, with {self._shown} of its steps shown to you.",
                    "strong",
                )
            ]
        return [Paragraph("✓ That completes the proof.", "good")]

    def _hint(self) -> Document:
        milestone = self._ahead[0]
        self._hints += 1
        if self._hints == 1:
            return [Paragraph(f"Next is {milestone.name}. {milestone.hint}")]
        start = as_ascii(relation(milestone.forms[0]).sides[0])
        return [Paragraph(f"Start the line with {start} = and finish it, or type skip to see it.")]

    def _judge(self, line: Relation) -> Document:
        if not line.signs:
            return [Paragraph("That is an expression. Write an equation, with an = sign.")]
        reading = as_unicode.relation(line)
        if example := counter_example(line):
            why = "\nAdding a once for each of the n rows gives n·a." * lacks_n(line)
            return [Paragraph(f"Not true: {reading}\n{example}{why}", "bad")]
        self._subject = as_ascii(line.sides[0])
        remarks = [remark for pair in equations(line) for remark in self._credit(pair)]
        if misdifferentiated(line):
            warning = "Both sides are 0 at the minimum, but that is not the derivative."
            lines = [f"Careful: {reading}", f"{warning} Check its sign and its factors."]
            return [Paragraph("\n".join([*lines, *dict.fromkeys(remarks)]), "bad")]
        return [Paragraph("\n".join([f"✓ {reading}", *dict.fromkeys(remarks)]), "good")]

    def _credit(self, pair: Equation) -> list[str]:
        """Reach whichever milestone the equation is, and say so."""
        fits = [each for each in self._milestones if rearranges(self._argument, each, pair)]
        for goal in (each for each in fits if each.after and _solves(each, pair)):
            # A goal stated outright is no step towards itself.
            before = [self._milestones[number - 1] for number in goal.after]
            if owed := [each.name for each in before if each not in self._reached]:
                return [f"That is what you are to prove. First show {listed(owed)}."]
            return self._reach(goal)
        for milestone in (each for each in fits if not each.after and each not in self._reached):
            return self._reach(milestone)
        nearly = [each for each in fits if each.after and len(self._ahead) == 1]
        return [f"Nearly there: put {each.name} alone on one side." for each in nearly]

    def _reach(self, milestone: Milestone) -> list[str]:
        if milestone in self._reached:
            return []
        self._reached.add(milestone)
        self._hints = 0
        return [f"Milestone: {milestone.name}."]


def _solves(goal: Milestone, pair: Equation) -> bool:
    return not goal.subject or Symbol(goal.subject, "") in pair
