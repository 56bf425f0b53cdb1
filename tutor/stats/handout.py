"""A worked solution, set out in parts, with the user's own words and pictures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tutor.data.sources import Sample
from tutor.documents.model import Block, Document, Heading, Paragraph, Plot, Table
from tutor.stats.analysis import Analysis
from tutor.stats.conclusions import Conclusions
from tutor.stats.decisions import RANK_NAMES
from tutor.stats.parts import (
    Section,
    identity,
)
from tutor.stats.solution import Solution, given_figures, unanswerable, worked
from tutor.stats.wording import AGREED, opening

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
    # The user's words and pictures, each with the letter of its part, or "" for the top.
    added: tuple[tuple[str, Block], ...] = ()
    sections: tuple[Section, ...] = ()
    # The residual of every row.
    table: Table | None = None

    def to_dict(self) -> dict[str, Any]:
        elsewhere: dict[Analysis, list[str]] = {}
        for part in (each.solution for each in self.sections if each.moves):
            if part.analysis is not self.analysis:
                elsewhere.setdefault(part.analysis, []).extend(part.asked)
        further = [
            _without(worked(analysis, [*dict.fromkeys(asked)], self.digits), [self]).to_dict()
            for analysis, asked in elsewhere.items()
        ]
        whole = super().to_dict()
        whole["notes"] += filter(None, [self._alarm(self.names)])
        return whole | ({"further": further} if further else {})

    @property
    def gaps(self) -> list[str]:
        """What was asked for and could not be worked out."""
        parts = (each.solution for each in self.sections)
        return [
            text for p in parts for text in unanswerable(p.analysis, [*p.undefined, *p.missing])
        ]

    def document(self) -> Document:
        lead: Document = [Heading(self.title)] if self.title else []
        top = [block for letter, block in self.added if not letter]
        lead += [block for block in top if not isinstance(block, Plot)]
        about = opening(self.analysis.study, level=2 if self.title else 1)
        # The point is stated at the top only where there is just one.
        has_several = len({each.solution.analysis for each in self.sections if each.moves}) > 1
        names = dict.fromkeys(name for each in self.sections for name in each.solution.names)
        common = [name for name in names if not (has_several and name in ("at", "observed"))]
        start = replace(self, names=tuple(common)).start()
        body = (*start, *self._sections(has_several), *self._afterwards([*names]))
        # The user's own words may hold figures that nothing has checked.
        has_words = any(isinstance(block, Paragraph) for letter, block in self.added if letter)
        agreed = replace(AGREED, text=f"{AGREED.text[:-1]} in the numbered steps.")
        plots = (block for block in top if isinstance(block, Plot))
        return [*lead, *about, *plots, *body, agreed if has_words else AGREED]

    def _sections(self, has_several: bool) -> Iterator[Block]:
        done: list[Solution] = []
        # Parts with nothing to work out.
        spare = {letter for letter, _ in self.added if letter}
        spare -= {each.letter or "a" for each in self.sections}
        for each in self.sections:
            for letter in sorted(letter for letter in spare if letter < each.letter):
                spare.remove(letter)
                yield from self._opening(letter)
            part = _without(each.solution, done)
            if each.again:
                yield Heading(f"Again, where {each.where}", 2)
            elif each.letter or any(letter for letter, _ in self.added):
                yield from self._opening(each.letter or "a")
            if has_several and (point := [n for n in ("at", "observed") if n in part.names]):
                yield given_figures(part.analysis, point, max(7, self.digits))
            yield from part.numbered(1 + sum(len(earlier.steps) for earlier in done))
            conclusions = Conclusions(part.analysis, part.asked, part.names, self.digits)
            yield from conclusions.blocks() if each.again else part.closing()
            done.append(part)
        for letter in sorted(spare):
            yield from self._opening(letter)

    def _opening(self, letter: str) -> list[Block]:
        return [Heading(f"({letter})", 2), *(block for own, block in self.added if own == letter)]

    def _afterwards(self, names: list[str]) -> Iterator[Block]:
        if self.table:
            yield from (Heading("Fitted values and residuals", 2), self.table)
        if alarm := self._alarm(names):
            yield Paragraph(f"{alarm} Look at a plot before you rely on these results.", "bad")
        if assumptions := self._assumptions(names):
            yield Paragraph(assumptions, "quiet")
        parts = [each.solution for each in self.sections]
        has_plot = any(isinstance(block, Plot) for _, block in self.added)
        is_used = "observed" in names or has_plot or any(p.missing or p.undefined for p in parts)
        if any("observed" in part.analysis for part in parts) and not is_used:
            advice = "To use it, ask for residual, or for inverse to estimate its X."
            yield Paragraph(f"Nothing here needs the observed Y. {advice}", "quiet")

    def _alarm(self, names: Iterable[str]) -> str:
        source = self.analysis.source
        estimates = {"slope", "r", *RANK_NAMES} & {*names}
        if not isinstance(source, Sample) or not estimates:
            return ""
        from tutor.stats.diagnostics.alarms import alarm

        return alarm(source, ranks_only=estimates <= {*RANK_NAMES})

    def _assumptions(self, names: list[str]) -> str:
        if not _RESTS_ON_THE_MODEL & {*names}:
            is_ranked = any(name.startswith(("p_spearman", "p_kendall")) for name in names)
            return "The assumption: a random sample of independent individuals." * is_ranked
        both = " Fisher's z also needs X and Y to be jointly normal." * ("se_z" in names)
        check = " This solution does not test them: tutor diagnose does, all but independence."
        return _ASSUMPTIONS + both + check * isinstance(self.analysis.source, Sample)


def _without(solution: Solution, earlier: Iterable[Solution]) -> Solution:
    """With only the steps that have not been shown."""
    done = {identity(each.analysis, step.quantity) for each in earlier for step in each.steps}
    new = (s for s in solution.steps if identity(solution.analysis, s.quantity) not in done)
    return replace(solution, steps=tuple(new))
