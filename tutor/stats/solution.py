"""A worked solution: only the steps that the question needs, and then what they mean."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from tutor.algebra.figures import rounded, shown
from tutor.algebra.tree import Number, equation, uses
from tutor.data.sources import CENTRED, FIGURES, MOMENTS, Sample, Summary
from tutor.documents.model import Block, Document, Figures, Item, Math, Paragraph
from tutor.documents.report import Report
from tutor.errors import InputError
from tutor.stats import tables
from tutor.stats.analysis import Analysis
from tutor.stats.asking import TOPICS
from tutor.stats.conclusions import Conclusions
from tutor.stats.graph import Formula, needed
from tutor.stats.graph.quantity import CHOICES
from tutor.stats.ranking import RANK_SUMS
from tutor.stats.summaries import half_unit, lacking
from tutor.stats.wording import AGREED, capitalised, label, listed, opening, unit_of
from tutor.stats.working import Step, work

MAX_DIGITS = 15


@dataclass(frozen=True, repr=False)
class Solution(Report):
    analysis: Analysis
    asked: tuple[str, ...]
    steps: tuple[Step, ...]
    # The given figures and the results that are shown.
    names: tuple[str, ...]
    digits: int
    # For what could not be worked out: the figures that it needs, or why it has no value.
    missing: dict[str, str] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, float]:
        graph, analysis = self.analysis.graph, self.analysis
        names = [name for name in self.names if name not in CHOICES]
        return {name: (int if graph[name].count else float)(analysis[name]) for name in names}

    def to_dict(self) -> dict[str, Any]:
        choices = [name for name in CHOICES if name in self.names]
        said = [
            self.analysis.study.provenance,
            *self._overlap(),
            *(b.text for b in self.closing() if isinstance(b, Paragraph)),
        ]
        return {
            "values": self.values,
            "steps": [step.to_dict() for step in self.steps],
            **{name: float(self.analysis[name]) for name in choices},
            "missing": self.missing,
            "undefined": self.undefined,
            "notes": list(filter(None, said)),
        }

    def document(self) -> Document:
        return [*opening(self.analysis.study), *self.working(), *self.closing(), AGREED]

    def working(self) -> Iterator[Block]:
        yield from self.start()
        yield from self.numbered()

    def start(self) -> Iterator[Block]:
        """What the steps start from."""
        analysis = self.analysis
        if given := [name for name in self.names if name in analysis.given]:
            yield given_figures(analysis, given, max(7, self.digits))
        if isinstance(analysis.source, Sample):
            yield from tables.transformed(analysis.source, self.digits + 2)
        yield from (Paragraph(text, "quiet") for text in self._overlap())

    def numbered(self, first: int = 1) -> Iterator[Block]:
        analysis = self.analysis
        for number, step in enumerate(self.steps, first):
            quantity = analysis.graph[step.quantity]
            body: list[Block] = [Math(step.chain, unit_of(quantity, analysis.study), stacked=True)]
            if isinstance(analysis.source, Sample):
                yield from self._table_before(step, analysis.source)
            if quantity.name.startswith("p_") and not step.result.value:
                body.append(Paragraph("A calculator shows 0, but p is only too small for it."))
            title = capitalised(quantity.title.removeprefix("the "))
            # The meaning of a sum or a mean is its recipe, which no other formula follows.
            is_sum = quantity.name in MOMENTS or quantity.name.startswith("sum_")
            own = quantity.formula and analysis.graph.formula(quantity.name).expr
            is_other = is_sum and step.formula != own
            yield Item(number, title if is_other else f"{title}: {quantity.meaning}", tuple(body))

    def _table_before(self, step: Step, sample: Sample) -> Iterator[Block]:
        """Each table stands before the first step that adds up one of its columns."""
        summed = [each.quantity for each in self.steps if uses(each.formula, "sum")]
        centred = [name for name in summed if name in CENTRED]
        if [step.quantity] == centred[:1]:
            yield tables.deviations(self.analysis, sample, centred, self.digits)
        elif [step.quantity] == [name for name in summed if name in RANK_SUMS][:1]:
            yield from tables.ranking(self.analysis, sample)
        elif step.quantity == "concordant":
            yield from tables.pairs(self.analysis, sample)

    def closing(self) -> Iterator[Block]:
        analysis = self.analysis
        yield from Conclusions(analysis, self.asked, self.names, self.digits).blocks()
        for sentence in unanswerable(analysis, [*self.undefined, *self.missing]):
            yield Paragraph(sentence, "bad")
        notes = analysis.study.notes
        yield from (Paragraph(notes[name], "quiet") for name in self.names if name in notes)

    def _overlap(self) -> Iterator[str]:
        """Figures that were given, and are fixed by the others as well."""
        analysis, same, changed = self.analysis, [], []
        stated = analysis.source.figures if isinstance(analysis.source, Summary) else {}
        for name in (name for name in stated if name not in analysis.given):
            symbol, gap = label(analysis.graph[name]), abs(analysis[name] - stated[name])
            if gap > min(half_unit(stated[name]), abs(stated[name]) / 200):
                figure = shown(analysis[name], self.digits)
                changed.append(f"{symbol} as {figure} and not {shown(stated[name], 15)}")
            else:
                same.append(f"{symbol} = {shown(stated[name], 15)}")
        if same:
            yield f"Also given, and in agreement with the rest: {listed(same)}."
        if changed:
            yield (
                f"The given figures overlap, and differ by their rounding. This solution takes "
                f"{'; '.join(changed)}, as the others imply. That could tip a close test. "
                "To work from such a figure, leave out one that fixes it."
            )


def given_figures(analysis: Analysis, names: Collection[str], digits: int) -> Figures:
    graph = analysis.graph
    choices = [name for name in CHOICES if name in names]
    order = sorted(
        names, key=[*FIGURES, *(q.name for q in graph if q.name not in choices), *choices].index
    )
    pairs = ((graph.symbol(name), Number(rounded(analysis[name], digits))) for name in order)
    return Figures("Given", tuple(equation(*pair) for pair in pairs))


def unanswerable(analysis: Analysis, names: Iterable[str]) -> list[str]:
    """A sentence for each reason why some of these quantities cannot be worked out."""
    groups: dict[tuple[str, str], list[str]] = {}
    for name in names:
        if name not in analysis:
            groups.setdefault(("Missing for", lacking(analysis.values, name)), []).append(name)
        elif reason := analysis.why_undefined(name):
            groups.setdefault(("The value is undefined for", reason), []).append(name)
    return [f"{lead} {listed(group)}: {reason}." for (lead, reason), group in groups.items()]


def worked(
    analysis: Analysis, asked: list[str], digits: int = 5, routes: Iterable[Formula] = ()
) -> Solution:
    """`routes` are further steps, each by a formula of the caller's choice."""
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(
            f"--digits must be a whole number from 1 to {MAX_DIGITS}, and not {digits}."
        )
    missing = {name: lacking(analysis.values, name) for name in asked if name not in analysis}
    # A prediction or limit on a transformed scale is followed by the same on the original.
    wanted = [each for name in asked for each in (name, f"{name}_original") if each in analysis]
    if undefined := {name: why for name in wanted if (why := analysis.why_undefined(name))}:
        # A perfect fit has no tests, but it still has a line.
        wanted = [name for name in TOPICS["line"] if name in analysis] + wanted
    order: list[str] = []
    formulas: list[Formula] = []

    def reach(names: Iterable[str]) -> None:
        new = [name for name in _in_order(analysis, names) if name not in order]
        order.extend(new)
        formulas.extend(analysis.plan[name] for name in new if name in analysis.plan)

    reach(wanted)
    for route in routes:
        reach(route.inputs)
        formulas.append(route)
        order += [route.quantity] * (route.quantity not in order)
    steps = tuple(work(analysis, formula, digits) for formula in formulas)
    return Solution(analysis, tuple(wanted), steps, tuple(order), digits, missing, undefined)


def _in_order(analysis: Analysis, wanted: Iterable[str]) -> list[str]:
    """The wanted quantities and those that they rest on, where they have a value to show."""
    names = [
        name
        for name in needed(analysis.plan, wanted)
        if not analysis.graph[name].column and not analysis.why_undefined(name)
    ]
    # Both means come before the table of deviations, and the sums straight after it.
    summary = ("n", "sum_x", "mean_x", "sum_y", "mean_y", *CENTRED)
    first = [name for name in summary if name in names and "x" in analysis.given]
    return first + [name for name in names if name not in first]
