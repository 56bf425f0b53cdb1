"""A derivation: lines that a person wrote, each of which SymPy proves before any is shown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from tutor.algebra.grammar import parse_relation
from tutor.algebra.printing import as_ascii
from tutor.algebra.tree import Expr, Relation, Symbol
from tutor.data.content import PROBLEMS, read_toml
from tutor.data.sources import Source
from tutor.documents.model import Block, Document, Heading, Item, Math, Paragraph
from tutor.documents.report import Report
from tutor.errors import Disagreement, InputError, nearest
from tutor.stats.analysis import Analysis
from tutor.stats.graph import graph
from tutor.stats.notation import definition, vocabulary
from tutor.stats.solution import Solution, worked
from tutor.stats.summaries import lacking


@dataclass(frozen=True)
class Stage:
    reason: str
    lines: tuple[str, ...] = ()
    # Which a and b the lines are claimed for: any pair, the pair that SymPy finds by making Q
    # stationary, or the pair that the graph's formulas give.
    line: Literal["any", "stationary", "fitted"] = "fitted"


@dataclass(frozen=True)
class Milestone:
    """An equation that a student's own proof must pass through."""

    name: str
    hint: str
    # The equation, in each shape that counts.
    forms: tuple[str, ...]
    # Symbols that stand for themselves here, since to know them would be to use a later result.
    opaque: tuple[str, ...] = ()
    # Whether a sum stands for itself too, because splitting it is the very thing to be shown.
    whole_sums: bool = False
    # For a goal: the numbers of the milestones that must come first, and the symbol to solve for.
    after: tuple[int, ...] = ()
    subject: str = ""


@dataclass(frozen=True)
class Argument:
    title: str
    aim: str
    stages: tuple[Stage, ...]
    # With data: quantities to work out, and equations to put the figures into.
    figures: tuple[str, ...]
    # Definitions that replace the graph's formulas, which would otherwise be assumed.
    let: Mapping[str, str] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    remark: str = ""
    # For `tutor prove`.
    premises: str = ""
    milestones: tuple[Milestone, ...] = ()

    def definition(self, name: str) -> Expr | None:
        return relation(self.let[name]).sides[0] if name in self.let else definition(name)


@cache
def arguments() -> dict[str, Argument]:
    """Every derivation, in the order of the files' numbers."""
    paths = sorted((PROBLEMS / "derivations").glob("*.toml"))
    return {path.stem.partition("-")[2]: read_toml(path, Argument) for path in paths}


def find_argument(word: str) -> str:
    name = word.strip().lower().replace("-", "_")
    if name in arguments():
        return name
    symbol = graph().vocabulary.find(word)
    if symbol and (why := graph()[symbol.name].why):
        return why
    raise InputError(
        f"There is no derivation '{word[:40]}'.{nearest(name, arguments())} "
        "`tutor derive` lists them."
    )


@cache
def relation(text: str) -> Relation:
    return parse_relation(text, vocabulary())


def prove(argument: Argument) -> None:
    """Raise unless every line holds for a symbolic n, and the last agrees with the graph."""
    # SymPy takes a third of a second to load, which `tutor solve` should not pay.
    from tutor.algebra.proof import Prover, is_zero, unknown

    unknowns = ("intercept", "slope")
    free = Prover(argument.definition, {name: unknown(name) for name in unknowns})
    provers = {"any": free, "fitted": Prover(argument.definition, {})}
    if any(stage.line == "stationary" for stage in argument.stages):
        provers["stationary"] = Prover(argument.definition, free.stationary_point("Q", unknowns))
    non_negative: list[Any] = []
    for stage in argument.stages:
        for text in stage.lines:
            if not all(
                provers[stage.line].proves(*link, non_negative) for link in relation(text).links()
            ):
                raise Disagreement(f"SymPy could not prove {text}, so nothing is shown.")
    last = relation(argument.stages[-1].lines[-1])
    by_graph = Prover(definition, {})
    if isinstance(last.sides[0], Symbol) and not is_zero(
        by_graph(last.sides[0]) - by_graph(last.sides[-1])
    ):
        raise Disagreement(f"'{argument.title}' ends at another formula than the graph's.")


@dataclass(frozen=True, repr=False)
class Derivation(Report):
    name: str
    argument: Argument
    solution: Solution | None = None

    @property
    def values(self) -> dict[str, float]:
        return self.solution.values if self.solution else {}

    def to_dict(self) -> dict[str, Any]:
        lines = [
            {
                "reason": stage.reason,
                "equations": [as_ascii.relation(relation(t)) for t in stage.lines],
            }
            for stage in self.argument.stages
        ]
        figures = self.solution.to_dict() if self.solution else {}
        return {
            "name": self.name,
            "assumptions": [*self.argument.assumptions],
            "lines": lines,
            **figures,
        }

    def document(self) -> Document:
        return [*self._algebra(), *(self.solution.document() if self.solution else ())]

    def _algebra(self) -> Iterator[Block]:
        argument = self.argument
        yield Heading(argument.title)
        yield Paragraph(argument.aim)
        for assumption in argument.assumptions:
            yield Paragraph(f"Assumption: {assumption}")
        for number, stage in enumerate(argument.stages, 1):
            yield Item(number, stage.reason, tuple(Math(relation(text)) for text in stage.lines))
        if argument.remark:
            yield Paragraph(argument.remark)
        proviso = ", given the assumptions" * bool(argument.assumptions)
        yield Paragraph(f"✓ SymPy proved each line for every n{proviso}.", "good")


@cache
def _proved(name: str) -> Argument:
    prove(arguments()[name])
    return arguments()[name]


def derive(
    name: str,
    data: Source | None = None,
    at: float | str | None = None,
    level: float | str = 0.95,
    digits: int = 5,
) -> Derivation:
    """Where a formula comes from. With data, the figures then go in."""
    name = find_argument(name)
    solution = (
        _figures_in(arguments()[name], Analysis(data, at, level=level), digits) if data else None
    )
    return Derivation(name, _proved(name), solution)


def _figures_in(argument: Argument, analysis: Analysis, digits: int) -> Solution:
    items = [[part.strip() for part in item.split("=")] for item in argument.figures]
    routes = [analysis.graph.formula(*item) for item in items if len(item) == 2]
    asked = [item[0] for item in items if len(item) == 1]
    uses = [name for route in routes for name in (*route.inputs, route.quantity)]
    for name in asked + uses:
        if name not in analysis:
            raise InputError(
                f"To put figures in, this derivation needs {lacking(analysis.values, name)}."
            )
    if any(map(analysis.why_undefined, uses)):
        return worked(analysis, asked + uses, digits)
    return worked(analysis, asked, digits, routes)
