"""Questions with nothing to calculate: choose an option, or find a figure in a printout."""

import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from string import ascii_lowercase

from tutor.algebra.printing import as_unicode
from tutor.algebra.tree import equation
from tutor.course.option import Option, chosen
from tutor.course.printouts import Cell
from tutor.course.questions import NumberQuestion, Question, Worksheet, idea, reason
from tutor.documents.model import Document, Paragraph
from tutor.errors import Unreadable
from tutor.marking.typed import Answer
from tutor.marking.verdict import Mark
from tutor.stats.wording import listed


@dataclass
class ChoiceQuestion:
    text: str
    options: Sequence[Option]
    # The idea behind it, which is also the first hint.
    idea: str

    @property
    def _lettered(self) -> dict[str, Option]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    def prompt(self) -> Document:
        lines = [
            textwrap.fill(each.text, 76, initial_indent=f"  {letter}  ", subsequent_indent=" " * 5)
            for letter, each in self._lettered.items()
        ]
        # Short options share a line, which leaves more of the screen for a plot.
        row = "   ".join(lines)
        return [
            Paragraph(self.text, "strong"),
            Paragraph(row if len(row) < 77 else "\n".join(lines)),
        ]

    def prepare(self) -> None:
        pass

    def _place(self, typed: str) -> int | None:
        """Also by number, where that cannot be taken for an option."""
        texts, number = [each.text for each in self.options], typed.strip("(). ")
        if number in map(str, range(1, len(texts) + 1)) and not re.search(r"\d", "".join(texts)):
            return int(number) - 1
        return chosen(typed, texts)

    def mark(self, typed: str) -> Mark:
        if (place := self._place(typed)) is None:
            return Mark("unreadable", f"Type one letter: {listed([*self._lettered], 'or')}.")
        if (option := self.options[place]).right:
            return Mark("correct", f"Correct. {option.reply}".strip())
        slips = (option.slip,) * bool(option.slip)
        return Mark("slip" if slips else "wrong", f"Not yet. {option.reply}", slips)

    def hints(self) -> list[Document]:
        """After the idea, wrong options are struck out until two are left."""
        wrong = [(letter, each) for letter, each in self._lettered.items() if not each.right]
        struck = [f"It is not {letter}. {each.reply}" for letter, each in wrong[1:]]
        return [[Paragraph(text)] for text in (self.idea, *struck)]

    def why(self) -> Document:
        return [Paragraph(self.idea)]

    def solution(self) -> Document:
        letter, right = next(pair for pair in self._lettered.items() if pair[1].right)
        return [Paragraph(f"The answer is {letter}: {right.text}\n{right.reply}".strip())]


@dataclass
class ReadingQuestion:
    text: str
    sheet: Worksheet
    name: str
    cells: dict[str, Cell]

    def prompt(self) -> Document:
        return [Paragraph(self.text, "strong")]

    def prepare(self) -> None:
        self.mark("1.234")

    def mark(self, typed: str) -> Mark:
        """What R prints is right, however few its digits, with or without its stars."""
        marker, typed = self.sheet.marker, typed.rstrip("* ")
        found = []
        with suppress(Unreadable):
            if isinstance(answer := marker.read(self.name, typed), Answer):
                slack = answer.slack * (answer.figures > 2)
                cells = {n: c.value for n, c in self.cells.items() if c.value is not None}
                found = [n for n, value in cells.items() if abs(value - answer.value) <= slack]
        if self.name in found:
            return Mark("correct", f"Correct: {self.cells[self.name].text}")
        mark = marker.mark(self.name, typed)
        if mark.credit or not mark.is_attempt:
            return mark
        if found:
            return Mark("wrong", f"Not yet. That is {self.sheet.analysis.graph[found[0]].title}.")
        return Mark("wrong", "Not yet. It is in the printout, with nothing to work out.")

    def hints(self) -> list[Document]:
        first = idea(self.sheet.analysis.graph, self.name)
        return [[Paragraph(first)], [Paragraph(f"Look {self.cells[self.name].place}.")]]

    def why(self) -> Document:
        return reason(self.sheet.analysis.graph, self.name)

    def solution(self) -> Document:
        cell = self.cells[self.name]
        return [Paragraph(f"It is {cell.text}, {cell.place}.")]


def pieces(question: Question) -> list[Question]:
    """A calculation as smaller questions: each earlier step, the formula, and then itself."""
    if not isinstance(question, NumberQuestion):
        return []
    sheet, name, graph = question.sheet, question.name, question.sheet.analysis.graph
    formulas = [each for each in question.method[1] if not graph[each.quantity].column]
    steps = [each.quantity for each in formulas]
    finer = replace(sheet, asked=[*sheet.asked[: sheet.asked.index(name)], *steps])
    finer.marker = sheet.marker
    smaller: list[Question] = [NumberQuestion(finer, step) for step in steps[:-1]]
    wrong = [
        (each.slip, formula.expr)
        for each in sheet.marker.reach(name).slips
        if each.slip and each.at == name
        if name not in (formula := graph.formula(name, each.slip.formula)).inputs
    ]
    if wrong and formulas:
        written = [as_unicode.relation(equation(graph.symbol(name), expr)) for _, expr in wrong]
        options = [Option(t, s.reply, False) for t, (s, _) in zip(written, wrong[:3], strict=False)]
        right = as_unicode.relation(equation(graph.symbol(name), formulas[-1].expr))
        options.append(Option(right, "", True))
        Random(str(sheet.analysis[name])).shuffle(options)
        asking = f"Which formula gives {graph[name].title}?"
        smaller.append(ChoiceQuestion(asking, options, idea(graph, name)))
    return [*smaller, NumberQuestion(finer, name)] if smaller else []
