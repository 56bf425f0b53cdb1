"""`tutor.solve`: a worked solution, set out as a handout."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from string import ascii_lowercase
from typing import Any

from tutor.algebra.figures import shown
from tutor.data.sources import Sample, Source
from tutor.documents.model import Block, Document, Heading, Paragraph, Plot, Table
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.asking import questions, usual, with_tests
from tutor.stats.conclusions import Conclusions
from tutor.stats.graph import needed
from tutor.stats.pictures import with_equation
from tutor.stats.solution import Solution, unanswerable, worked
from tutor.stats.tables import residual_table
from tutor.stats.wording import AGREED, opening

MOST_POINTS = 20
_RESTS_ON_THE_MODEL = {
    "t_slope",
    "t_intercept",
    "t_null",
    "t_r",
    "t_critical",
    "p_f",
    "se_z",
    "prediction",
}
_ASSUMPTIONS = (
    "The assumptions: independent observations, a straight-line relation, and normal scatter of "
    "equal variance about the line."
)


@dataclass(frozen=True, repr=False)
class Handout(Solution):
    title: str = ""
    text: str = ""
    plots: tuple[Plot, ...] = ()
    # Lettered, each with its own steps and conclusions.
    parts: tuple[Solution, ...] = ()
    # The predictions at further values of X, and the residual of every row.
    elsewhere: tuple[Solution, ...] = ()
    table: Table | None = None

    def to_dict(self) -> dict[str, Any]:
        further = [each.to_dict() for each in self.elsewhere]
        return super().to_dict() | ({"further": further} if further else {})

    def document(self) -> Document:
        lead: Document = [Heading(self.title)] if self.title else []
        lead += [Paragraph(self.text)] if self.text else []
        about = opening(self.analysis.study, level=2 if self.title else 1)
        body = self._lettered() if self.parts else (*self.working(), *self.closing())
        return [*lead, *about, *self.plots, *body, *self._afterwards(), AGREED]

    def _lettered(self) -> Iterator[Block]:
        yield from self.start()
        done: list[str] = []
        for letter, part in zip(ascii_lowercase, self.parts, strict=False):
            new = tuple(step for step in part.steps if step.quantity not in done)
            yield Heading(f"({letter})", level=2)
            yield from replace(part, steps=new).numbered(len(done) + 1)
            yield from part.closing()
            done += [step.quantity for step in new]

    def _afterwards(self) -> Iterator[Block]:
        number = len(self.steps) + 1
        for each in self.elsewhere:
            study, choice = self.analysis.study, "at" if "at" in each.names else "observed"
            variable = study.x if choice == "at" else study.y
            yield Heading(f"Again, where {variable.name} = {shown(each.analysis[choice], 15)}", 2)
            yield from each.numbered(number)
            yield from Conclusions(each.analysis, each.asked, each.names, self.digits).blocks()
            number += len(each.steps)
        if self.table:
            yield from (Heading("Fitted values and residuals", 2), self.table)
        if assumptions := self._assumptions():
            yield Paragraph(assumptions, "quiet")
        is_used = "observed" in self.names or self.missing or self.undefined or self.plots
        if "observed" in self.analysis and not is_used:
            advice = "To use it, ask for residual, or for inverse to estimate its X."
            yield Paragraph(f"Nothing here needs the observed Y. {advice}", "quiet")

    def _assumptions(self) -> str:
        if not _RESTS_ON_THE_MODEL & {*self.names}:
            is_ranked = any(name.startswith(("p_spearman", "p_kendall")) for name in self.names)
            return "The assumption: a random sample of independent individuals." * is_ranked
        both = " Fisher's z also needs both variables to be normal." * ("se_z" in self.names)
        check = " All but independence can be checked with tutor diagnose."
        return _ASSUMPTIONS + both + check * isinstance(self.analysis.source, Sample)


def solve(
    source: Source,
    ask: str | Iterable[str] | None = None,
    at: float | str | Sequence[float | str] | None = None,
    observed: float | str | Sequence[float | str] | None = None,
    level: float | str = 0.95,
    digits: int = 5,
    null: float | str | None = None,
    alternative: str = "two-sided",
    *,
    null_rho: float | str | None = None,
    alpha: float | str | None = None,
    parts: Sequence[str] = (),
    title: str = "",
    text: str = "",
    plots: Sequence[str] = (),
    residuals: bool = False,
) -> Handout:
    """Work out the asked quantities. The default is the line, r with its test, and the ANOVA.

    In place of `ask`, `parts` gives a list of quantities for each of (a), (b) and so on.
    """
    (x0, y0), *further = _points(at, observed)
    analysis = Analysis(source, x0, y0, level, null, null_rho, alpha)
    if alpha is None and alternative != "two-sided":
        analysis = Analysis(source, x0, y0, level, null, null_rho, analysis.alpha)
    lists = [questions(analysis.graph, each) for each in (ask, *parts) if each is not None]
    if len(lists) > len(ascii_lowercase):
        raise InputError("A solution has 26 parts at most. Put some of them together.")
    lists = with_tests(
        analysis, lists or [usual(analysis, x0 is not None, alternative)], alternative
    )
    whole = worked(analysis, [*dict.fromkeys(name for each in lists for name in each)], digits)
    if not whole.asked:
        raise InputError(
            " ".join(["Nothing can be worked out.", *unanswerable(analysis, whole.missing)])
        )
    return Handout(
        **vars(whole),
        title=title,
        text=text,
        plots=tuple(with_equation(analysis, kind) for kind in plots),
        parts=tuple(worked(analysis, each, digits) for each in lists if len(lists) > 1),
        elsewhere=tuple(_at(whole, *each) for each in further),
        table=residual_table(analysis, digits) if residuals else None,
    )


def _points(*axes: object) -> list[tuple[object, object]]:
    """Each observed Y goes with the X in the same place."""
    xs, ys = ([*each] if isinstance(each, list | tuple) else [each] for each in axes)
    if max(len(xs), len(ys)) > MOST_POINTS:
        raise InputError(f"Give {MOST_POINTS} values of --at or --observed at most.")
    return [*zip_longest(xs or [None], ys)]


def _at(whole: Solution, at: object, observed: object) -> Solution:
    """The answers again for another point, with only the steps that depend on it."""
    first = whole.analysis
    analysis = Analysis(first.source, at, observed, first["level"])
    chosen = {name for name, value in (("at", at), ("observed", observed)) if value is not None}

    def moves(name: str) -> bool:
        rests_on = {"at", "observed"} & {*needed(analysis.plan, [name])}
        return name in analysis and bool(rests_on) and rests_on <= chosen

    if not (asked := [*filter(moves, whole.asked)]):
        raise InputError(
            "Nothing that is asked for can be worked out at the further point. "
            "Ask for prediction, or for a residual give each --at its own --observed."
        )
    again = worked(analysis, asked, whole.digits)
    return replace(again, steps=tuple(step for step in again.steps if moves(step.quantity)))
