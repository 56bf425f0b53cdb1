"""`tutor.solve`: a worked solution, set out as a handout."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tutor.data.sources import Sample, Source
from tutor.documents.model import Block, Document, Heading, Paragraph, Plot, Table
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.asking import is_one_sided, questions, usual, with_tests
from tutor.stats.choices import read_level
from tutor.stats.conclusions import Conclusions
from tutor.stats.parts import (
    MOST_POINTS,
    Section,
    identity,
    lettered,
    own_letter,
    points,
    rests_on,
    sections,
)
from tutor.stats.pictures import with_equation
from tutor.stats.solution import Solution, given_figures, unanswerable, worked
from tutor.stats.tables import residual_table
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
        spare = {letter for letter, _ in self.added} - {
            "",
            *(s.letter or "a" for s in self.sections),
        }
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
        if not isinstance(source, Sample) or not {"slope", "r"} & {*names}:
            return ""
        from tutor.stats.diagnostics.alarms import alarm

        return alarm(source)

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
    per: float | str | None = None,
    parts: Sequence[str | tuple[str, object, object]] = (),
    title: str = "",
    text: str | Sequence[str] = (),
    plots: Sequence[str] = (),
    residuals: bool = False,
) -> Handout:
    """Work out the asked quantities. The default is the line, r with its test, and the ANOVA.

    In place of `ask`, `parts` gives a list of quantities for each of (a), (b) and so on.
    A part with points of its own is (quantities, at, observed). A text or a plot that starts
    "c:" goes in part (c).
    """
    stated: list[tuple[str | Iterable[str] | None, object, object]]
    stated = [(ask, at, observed)] * (ask is not None or not parts)
    stated += [each if isinstance(each, tuple) else (each, at, observed) for each in parts]
    letters, words = zip(*lettered([words for words, _, _ in stated]), strict=True)
    places = [points(*place) for _, *place in stated]
    distinct = {repr(point): point for each in places for point in each}
    if len(distinct) > MOST_POINTS:
        raise InputError(f"Give {MOST_POINTS} values of --at or --observed at most.")
    # A one-sided test has a significance level of its own, apart from that of the intervals.
    if alpha is None and (alternative != "two-sided" or any(map(is_one_sided, words))):
        alpha = str(1 - read_level(level))
    choices = {"null": null, "null_rho": null_rho, "significance": alpha, "per": per}
    analyses = {key: Analysis(source, *point, level, **choices) for key, point in distinct.items()}
    (x0, _), first = next(iter(distinct.values())), next(iter(analyses.values()))
    lists = [
        usual(first, x0 is not None, alternative) if each is None else questions(first.graph, each)
        for each in words
    ]
    lists = with_tests(first, lists, alternative)
    found = [
        section
        for letter, asked, place in zip(letters, lists, places, strict=True)
        for section in sections(letter, asked, [(p, analyses[repr(p)]) for p in place], digits)
    ]
    whole = _at_first_point(first, lists, found)
    if not any(each.solution.asked for each in found):
        raise InputError(
            " ".join(["Nothing can be worked out.", *unanswerable(first, whole.missing)])
        )
    used = {each.solution.analysis for each in found if each.moves or each.solution.missing}
    if {*analyses.values()} - {first, *used}:
        raise InputError(
            "Nothing that is asked for can be worked out at one of the further points. "
            "Put each --at after the --ask for its prediction, and give a residual its --observed."
        )
    texts = map(own_letter, filter(None, [text] if isinstance(text, str) else text))
    added: list[tuple[str, Block]] = [(letter, Paragraph(said)) for letter, said in texts]
    added += [(letter, with_equation(first, kind)) for letter, kind in map(own_letter, plots)]
    return Handout(
        **vars(whole),
        title=title,
        added=tuple(added),
        sections=tuple(found),
        table=residual_table(first, digits) if residuals else None,
    )


def _at_first_point(first: Analysis, lists: list[list[str]], found: list[Section]) -> Solution:
    """The parts as one solution, less whatever depends on another point."""
    leading = [each.solution for each in found if not each.again]
    if len(leading) == 1:
        return leading[0]
    asked = [
        name
        for names, part in zip(lists, leading, strict=True)
        for name in names
        if part.analysis is first or (name in part.analysis and not rests_on(part.analysis, name))
    ]
    return worked(first, [*dict.fromkeys(asked)], leading[0].digits)
