"""`tutor.solve`: from a request to the parts of its handout."""

from collections.abc import Iterable, Sequence

from tutor.data.sources import Source
from tutor.documents.model import Block, Paragraph
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.asking import is_one_sided, questions, usual, with_tests
from tutor.stats.choices import read_level
from tutor.stats.handout import Handout
from tutor.stats.parts import (
    MOST_POINTS,
    Section,
    lettered,
    own_letter,
    points,
    rests_on,
    sections,
)
from tutor.stats.pictures import with_equation
from tutor.stats.solution import Solution, unanswerable, worked
from tutor.stats.tables import residual_table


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
