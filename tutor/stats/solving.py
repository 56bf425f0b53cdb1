"""`tutor.solve`: a worked solution, set out as a handout."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from tutor.data.sources import Source
from tutor.documents.model import Block, Document, Heading, Paragraph, Plot, paragraphs
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.asking import questions, usual, with_tests
from tutor.stats.pictures import with_equation
from tutor.stats.solution import Solution, worked
from tutor.stats.wording import AGREED, opening


@dataclass(frozen=True, repr=False)
class Handout(Solution):
    title: str = ""
    text: str = ""
    plots: tuple[Plot, ...] = ()
    # Lettered, each with its own steps and conclusions.
    parts: tuple[Solution, ...] = ()

    def document(self) -> Document:
        lead: Document = [Heading(self.title)] * bool(self.title) + paragraphs(self.text)
        about = opening(self.analysis.study, level=2 if self.title else 1)
        body = self._lettered() if self.parts else (*self.working(), *self.closing())
        return [*lead, *about, *self.plots, *body, *self._unused(), AGREED]

    def _lettered(self) -> Iterator[Block]:
        yield from self.start()
        done: list[str] = []
        for letter, part in zip(ascii_lowercase, self.parts, strict=False):
            new = tuple(step for step in part.steps if step.quantity not in done)
            yield Heading(f"({letter})", level=2)
            yield from replace(part, steps=new).numbered(len(done) + 1)
            yield from part.closing()
            done += [step.quantity for step in new]

    def _unused(self) -> Iterator[Block]:
        needed = "observed" in self.names or self.missing or self.undefined or self.plots
        if "observed" in self.analysis and not needed:
            advice = "To use it, ask for residual, or for inverse to estimate its X."
            yield Paragraph(f"Nothing here needs the observed Y. {advice}", "quiet")


def solve(
    source: Source,
    ask: str | Iterable[str] | None = None,
    at: float | str | None = None,
    observed: float | str | None = None,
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
) -> Handout:
    """Work out the asked quantities. The default is the line, r with its test, and the ANOVA.

    In place of `ask`, `parts` gives a list of quantities for each of (a), (b) and so on.
    """
    analysis = Analysis(source, at, observed, level, null, null_rho, alpha)
    lists = [questions(analysis.graph, each) for each in (ask, *parts) if each is not None]
    if len(lists) > len(ascii_lowercase):
        raise InputError("A solution has 26 parts at most. Put some of them together.")
    lists = with_tests(
        analysis, lists or [usual(analysis, at is not None, alternative)], alternative
    )
    whole = worked(analysis, [*dict.fromkeys(name for each in lists for name in each)], digits)
    return Handout(
        **vars(whole),
        title=title,
        text=text,
        plots=tuple(with_equation(analysis, kind) for kind in plots),
        parts=tuple(worked(analysis, each, digits) for each in lists if len(lists) > 1),
    )
