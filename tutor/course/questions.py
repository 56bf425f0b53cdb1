"""Questions made from the graph: work out a quantity, or give its formula."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Protocol

from tutor.algebra.arithmetic import Undefined, evaluate
from tutor.algebra.figures import rounded, shown
from tutor.algebra.grammar import ARITY
from tutor.algebra.tree import Relation, Symbol, equation, uses
from tutor.data.sources import CENTRED, MOMENTS, Sample
from tutor.documents.model import Block, Document, Math, Paragraph, Table
from tutor.marking.formulas import mark_formula
from tutor.marking.numbers import Marker
from tutor.marking.verdict import Mark
from tutor.stats import tables
from tutor.stats.analysis import Analysis
from tutor.stats.derivation import derive
from tutor.stats.graph import Formula, Graph, needed
from tutor.stats.ranking import RANK_SUMS
from tutor.stats.solution import given_figures
from tutor.stats.wording import capitalised, label, listed, on_its_scale, unit_of
from tutor.stats.working import Step, work

# With more rows than this, a question gives their totals instead.
MOST_ROWS = 30
DISTRIBUTIONS = [name for name in ARITY if name[1:] in ("_tail", "_quantile")]


class Question(Protocol):
    def prompt(self) -> Document:
        """Any figures, and a strong paragraph that asks."""

    def prepare(self) -> None: ...

    def mark(self, typed: str) -> Mark: ...

    def hints(self) -> list[Document]:
        """From the gentlest to the plainest. None gives the answer."""

    def why(self) -> Document: ...

    def solution(self) -> Document: ...


@dataclass
class Worksheet:
    """One problem's parts, in order, and the student's latest answer to each."""

    analysis: Analysis
    asked: Sequence[str]
    answers: dict[str, str] = field(default_factory=dict)
    # Intermediate results that the student is handed, beyond the analysis's own figures.
    handed: Sequence[str] = ()

    @cached_property
    def marker(self) -> Marker:
        return Marker(self.analysis)

    def figures(self) -> Document:
        """All that the parts start from, apart from each other's answers."""
        known = (name for each in self.asked for name in NumberQuestion(self, each).method[0])
        return _figures(self.analysis, [n for n in dict.fromkeys(known) if n not in self.asked], 7)

    def clashes(self) -> int:
        """How many slips, in the steps that the student takes, land among the honest answers."""
        total = 0
        for name in self.asked:
            reach = self.marker.reach(name)
            steps = {formula.quantity for formula in NumberQuestion(self, name).method[1]}
            if slips := [each.value for each in reach.slips if each.at in steps]:
                low, high = reach.honest[3].span
                total += sum(low <= value <= high for value in slips)
        return total


def _figures(analysis: Analysis, names: list[str], digits: int) -> Document:
    blocks: Document = []
    single = [name for name in names if not analysis.graph[name].column]
    if isinstance(analysis.source, Sample) and single != names:
        blocks.append(rows_table(analysis.source))
    return [*blocks, given_figures(analysis, single, digits)] if single else blocks


def worked_step(analysis: Analysis, step: Step) -> Math:
    return Math(step.chain, unit_of(analysis.graph[step.quantity], analysis.study), stacked=True)


def reason(graph: Graph, name: str) -> Document:
    if graph[name].why:
        return derive(graph[name].why).document()
    return [Paragraph(f"This one is a definition, with nothing to derive. {idea(graph, name)}")]


def idea(graph: Graph, name: str) -> str:
    return f"{capitalised(graph[name].title)}: {graph[name].meaning}."


@dataclass
class NumberQuestion:
    sheet: Worksheet
    name: str

    @cached_property
    def method(self) -> tuple[list[str], list[Formula]]:
        """The figures that the student starts from, and the formulas from there."""
        analysis, asked = self.sheet.analysis, self.sheet.asked
        plan, known = dict(analysis.plan), {*analysis.given, *asked[: asked.index(self.name)]}
        known |= {*self.sheet.handed}
        if isinstance(analysis.source, Sample):
            known |= {*MOMENTS} - {*asked}
            if len(analysis.source.x) > MOST_ROWS:
                known |= {name for name in plan if name.startswith("sum_")} - {self.name}
                plan |= {name: analysis.graph.textbook(name)[1] for name in CENTRED}
        order = needed(plan, [self.name], known)
        return [n for n in order if n in known], [plan[n] for n in order if n not in known]

    @cached_property
    def _steps(self) -> list[Step]:
        graph = self.sheet.analysis.graph
        formulas = [f for f in self.method[1] if not graph[f.quantity].column]
        return [work(self.sheet.analysis, formula) for formula in formulas]

    def figures(self) -> Document:
        return _figures(self.sheet.analysis, self.method[0], self._digits())

    @property
    def wording(self) -> str:
        analysis = self.sheet.analysis
        title = analysis.graph[self.name].title.replace(" at the chosen X", "")
        rests_on = needed(analysis.plan, [self.name])
        places = [
            f"{axis} = {shown(analysis[name], 15)}"
            for axis, name in (("X", "at"), ("Y", "observed"))
            if name in rests_on
        ]
        verb = "are" if {"pairs", "degrees"} & {*title.split()} else "is"
        scale = on_its_scale(analysis.graph[self.name], analysis.study)
        return f"What {verb} {title}{' at ' * bool(places)}{', '.join(places)}{scale}?"

    def prompt(self) -> Document:
        return [*self.figures(), Paragraph(self.wording, "strong")]

    def started(self) -> Document:
        """The working, with the last step left for the student to finish."""
        *before, last = self._steps
        done = [Math(equation(s.symbol, s.formula, *s.lines[:1], s.result)) for s in before]
        return [*done, Math(equation(last.symbol, last.formula, Symbol("?", "?")))]

    def _digits(self) -> int:
        """Enough that the figures as shown lead to the answer."""
        analysis, (known, formulas) = self.sheet.analysis, self.method
        exact = analysis[self.name]
        for digits in count(7):
            values = {n: analysis.values[n] for n in known}
            values |= {n: rounded(values[n], digits) for n in known if not analysis.graph[n].column}
            with suppress(Undefined):
                for formula in formulas:
                    values[formula.quantity] = evaluate(formula.expr, values.__getitem__)
                if abs(values[self.name] - exact) <= abs(exact) / 10**5:
                    break
            if digits == 20:
                break
        return digits if exact else 7

    def prepare(self) -> None:
        reach = self.sheet.marker.reach(self.name)
        _ = reach.honest, reach.slips, self._steps

    def mark(self, typed: str) -> Mark:
        mark = self.sheet.marker.mark(self.name, typed, self.sheet.answers, self.method[0])
        if mark.is_attempt:
            self.sheet.answers[self.name] = typed
        return mark

    def hints(self) -> list[Document]:
        graph = self.sheet.analysis.graph
        if not self._steps:
            return [[Paragraph("It is among the given figures.")]]
        *before, last = self._steps
        first = (
            f" First find {listed([graph[s.quantity].title for s in before])}." if before else ""
        )
        formulas: Document = [
            Paragraph(idea(graph, s.quantity))
            if s.is_total
            else Math(equation(s.symbol, s.formula))
            for s in self._steps
        ]
        if any(uses(step.formula, *DISTRIBUTIONS) for step in self._steps):
            formulas.append(
                Paragraph("Use a table, or type these functions here: help lists them.")
            )
        ladder = [[Paragraph(idea(graph, self.name) + first)], formulas]
        if last.lines:
            numbers_in = Math(equation(last.symbol, last.formula, last.lines[0]), stacked=True)
            ladder.append([*self._tables(before), *map(self._worked, before), numbers_in])
        if len(last.lines) > 1:
            ladder.append(
                [Math(Relation(last.chain.sides[:-1], last.chain.signs[:-1]), stacked=True)]
            )
        return ladder  # type: ignore[return-value]

    def why(self) -> Document:
        return reason(self.sheet.analysis.graph, self.name)

    def solution(self) -> Document:
        given = given_figures(self.sheet.analysis, [self.name], 7)
        return [*self._tables(self._steps), *map(self._worked, self._steps)] or [given]

    def _tables(self, steps: list[Step]) -> Iterator[Block]:
        """The ranks, or the pairs, that these steps add up."""
        analysis, names = self.sheet.analysis, {step.quantity for step in steps}
        if isinstance(analysis.source, Sample):
            if names & {*RANK_SUMS}:
                yield from tables.ranking(analysis, analysis.source)
            if "concordant" in names:
                yield from tables.pairs(analysis, analysis.source)

    def _worked(self, step: Step) -> Block:
        return worked_step(self.sheet.analysis, step)


def rows_table(sample: Sample) -> Table:
    pairs = zip(sample.decimals["x"], sample.decimals["y"], strict=True)
    rows = tuple((str(i), shown(x, 15), shown(y, 15)) for i, (x, y) in enumerate(pairs, 1))
    return Table(("i", f"X: {sample.study.x.label}", f"Y: {sample.study.y.label}"), rows)


@dataclass
class FormulaQuestion:
    analysis: Analysis
    name: str

    def prompt(self) -> Document:
        quantity = self.analysis.graph[self.name]
        return [Paragraph(f"Give a formula for {quantity.title}, {label(quantity)}.", "strong")]

    def prepare(self) -> None:
        self.mark("1")

    def mark(self, typed: str) -> Mark:
        study = self.analysis.study
        return mark_formula(self.name, typed, study.x.transform, study.y.transform)

    def hints(self) -> list[Document]:
        graph = self.analysis.graph
        symbols = listed([graph[name].symbol for name in graph.formula(self.name).inputs])
        return [
            [Paragraph(idea(graph, self.name))],
            [Paragraph(f"It can be written with {symbols}.")],
        ]

    def why(self) -> Document:
        return reason(self.analysis.graph, self.name)

    def solution(self) -> Document:
        graph = self.analysis.graph
        return [Math(equation(graph.symbol(self.name), graph.formula(self.name).expr))]
