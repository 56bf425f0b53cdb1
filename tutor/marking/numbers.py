"""The verdict on a numeric answer."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cache, partial

from tutor.algebra.arithmetic import precisely
from tutor.algebra.figures import shown, significant
from tutor.algebra.printing import as_unicode
from tutor.data.sources import Source
from tutor.errors import InputError, Unreadable
from tutor.marking.doubts import is_too_short, strays, suspect
from tutor.marking.fits import (
    between_slip_and_rounding,
    cut_short,
    fitting,
    followed_through,
    interval,
    is_exactly,
    is_rarely_reached,
    within_magnified_rounding,
    worth_naming,
)
from tutor.marking.landings import FILLED
from tutor.marking.mending import small_fault
from tutor.marking.misses import impossible, miss
from tutor.marking.phrases import read_for
from tutor.marking.reach import Detour, Reach
from tutor.marking.replies import (
    CARRY_MORE,
    EARLY,
    MORE_DIGITS,
    ROUNDED_TOO_FAR,
)
from tutor.marking.typed import Answer, Bracket
from tutor.marking.verdict import Mark
from tutor.marking.working import is_right_but_for_rounding, slips_but_for_rounding
from tutor.stats.analysis import Analysis
from tutor.stats.graph import needed
from tutor.stats.wording import listed, p_value, unit_of

# The columns that every t table has.
TABLE_LEVELS = tuple(map(Decimal, ("0.001", "0.01", "0.05", "0.1", "1")))


class Marker:
    """Marks answers to one problem. What it learns about a quantity is kept for the next answer."""

    def __init__(
        self,
        analysis: Analysis,
        reach: Callable[[str], Reach] | None = None,
        promised: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        """An exam brings its own `reach`, and the ranges that its key has `promised` to accept."""
        self.analysis, self._promised = analysis, promised or {}
        self.reach = cache(reach or partial(Reach, analysis))
        self.read = cache(partial(read_for, analysis))

    def mark(
        self,
        name: str,
        typed: str,
        given: Mapping[str, str] | None = None,
        visible: Collection[str] = (),
    ) -> Mark:
        """`given` holds the student's own earlier answers, and `visible` what is on the screen."""
        if reason := self.analysis.why_undefined(name):
            raise InputError(f"{name} is undefined: {reason}. Ask for another quantity.")
        mark = self._mark(name, typed, given, visible)
        if mark.verdict in ("wrong", "unreadable") and self._is_carried_back(name, typed):
            variable = getattr(self.analysis.study, self.analysis.graph[f"{name}_original"].undoes)
            said = f"That is right on the original scale, but this asks for {variable.label}."
            return Mark("unreadable", f"{said} Give the value before the transform is undone.")
        if mark.verdict == "wrong" and re.fullmatch(r"[^()*/+<>]*\d ?\([^a-z]*\)", typed.strip()):
            said = "A figure with a bracket after it is read as a product."
            return Mark("unreadable", f"{said} Give one number, or put in the times sign.")
        return mark

    def _is_carried_back(self, name: str, typed: str) -> bool:
        back, analysis = f"{name}_original", self.analysis
        is_known = back in analysis and not analysis.why_undefined(back)
        return is_known and self._mark(back, typed, None, ()).credit

    def _mark(
        self, name: str, typed: str, given: Mapping[str, str] | None, visible: Collection[str]
    ) -> Mark:
        try:
            answer = self.read(name, typed)
        except Unreadable as error:
            return Mark("unreadable", str(error))
        with precisely():
            earlier = self.carried_forward({k: v for k, v in (given or {}).items() if k != name})
            if isinstance(answer, Bracket):
                return self._bracket(name, answer, earlier)
            mark = self._number(name, answer, earlier, visible)
            if answer.padding and not mark.credit:
                loose = self._number(
                    name, Answer(answer.value, answer.figures - answer.padding), earlier, visible
                )
                mark = loose if loose.credit or not loose.is_attempt else mark
            if mark.credit and not self._is_promised(name, answer):
                mark = self._second_look(name, answer, mark, earlier, visible) or mark
            drift = abs(answer.value - self.analysis[name]) - answer.slack
            if mark.verdict == "correct" and drift > abs(self.analysis[name]) / 200 > 0:
                return Mark(
                    "correct",
                    f"Correct, for rounded figures. Unrounded it is {self._exactly(name)}. "
                    "Rounding counts for a lot here, so carry all the figures that you can.",
                )
            if answer.working and mark.verdict == "wrong":
                read = f"Read as {as_unicode(answer.working)} = {shown(answer.value)}"
                fault = small_fault(answer.working, self.reach(name))
                return Mark("wrong", f"{f'Not yet. {fault}' if fault else mark.message}\n{read}")
            return mark

    def _is_promised(self, name: str, answer: Answer) -> bool:
        low, high = self._promised.get(name, (1, 0))
        return low <= float(answer.value) <= high

    def _second_look(
        self,
        name: str,
        answer: Answer,
        mark: Mark,
        earlier: Mapping[str, Answer],
        visible: Collection[str],
    ) -> Mark | None:
        """What follows from an earlier mistake keeps its credit."""
        reach = self.reach(name)
        doubt = suspect(reach, answer, mark, in_quiz=bool(visible))
        if not doubt and visible and strays(reach, answer, visible):
            doubt = CARRY_MORE
        if doubt and (detour := followed_through(reach, self._following(name, earlier), answer)):
            carried = self._carried(name, detour, earlier)
            low, high = interval(answer)
            is_spot_on = answer.figures > 3 and low <= detour.value <= high
            if carried.verdict == "follow_through" or doubt is CARRY_MORE or is_spot_on:
                return carried
        return doubt

    def carried_forward(self, given: Mapping[str, str]) -> dict[str, Answer]:
        """Of the earlier answers, 0 and 1 would leave nothing to work out."""
        earlier = {}
        for each, typed in given.items():
            with suppress(Unreadable):
                answer = self.read(each, typed)
                if isinstance(answer, Answer) and abs(answer.value) not in (0, 1):
                    # The zeros of 2531000 stand for digits that a calculator may have held.
                    figures = max(3, answer.figures - answer.padding)
                    earlier[each] = Answer(answer.value, figures) if answer.padding else answer
        return earlier

    def _number(
        self, name: str, answer: Answer, earlier: Mapping[str, Answer], visible: Collection[str]
    ) -> Mark:
        exact, reach = self.analysis[name], self.reach(name)
        if name.startswith("p_") and not answer.value:
            return Mark(
                "more_digits", "A p-value is never 0. Give it like 2.5e-8, or as p < 0.001."
            )
        if answer.value == significant(exact, 40) or (not exact and abs(answer.value) < 1e-300):
            return self._correct(name)
        if self.analysis.graph[name].count:
            return self._count(name, answer, earlier)
        ends = interval(answer)
        is_exact = significant(exact, answer.figures or 1) == answer.value
        by_four = is_exact or reach.honest[4].covers(*ends) or self._agrees_to_four(name, answer)
        if self._is_promised(name, answer):
            return self._correct(name) if by_four else self._rounded_early(name)
        # Arithmetic has no rounding of its own, so a replay that gives it is the student's working.
        if answer.working and reach.honest[3].hits(float(answer.value), float(answer.value)):
            return self._correct(name) if by_four else self._rounded_early(name)
        if answer.working and not by_four and is_right_but_for_rounding(answer.working, reach):
            is_near = abs(answer.value - exact) <= abs(exact) * Decimal(FILLED)
            return self._rounded_early(name) if is_near else ROUNDED_TOO_FAR
        honest = by_four or reach.honest[3].covers(*ends) or cut_short(exact, answer)
        if honest and is_too_short(reach, answer):
            return MORE_DIGITS
        # Where an honest answer also fits a slip, its digits decide.
        if honest and answer.figures > 3 and not is_exact:
            if (verdict := between_slip_and_rounding(reach, answer, by_four)) == "more_digits":
                return CARRY_MORE
            honest = verdict != "slip"
        if honest:
            return self._correct(name) if by_four else self._rounded_early(name)
        return self._astray(name, answer, earlier, visible)

    def _astray(
        self, name: str, answer: Answer, earlier: Mapping[str, Answer], visible: Collection[str]
    ) -> Mark:
        """Rounding does not explain it, but an earlier mistake or a slip may."""
        reach = self.reach(name)
        followed = self._following(name, earlier)
        if not impossible(self.analysis.graph[name], answer) and (
            detour := followed_through(reach, followed, answer)
        ):
            vague = answer.figures < 2 and not is_exactly(reach, detour, answer)
            return MORE_DIGITS if vague else self._carried(name, detour, earlier)
        path = {*needed(self.analysis.plan, [name], visible)} - {*visible}
        slips = worth_naming([*fitting(reach, reach.slips, answer)], name, answer, path)
        if answer.working and not slips:
            slips = slips_but_for_rounding(answer.working, reach)
        if is_rarely_reached(reach, slips, answer):
            return CARRY_MORE
        mark = miss(reach, slips, answer)
        drifted = answer.figures <= 4 and within_magnified_rounding(reach, followed, answer)
        return CARRY_MORE if mark.verdict == "wrong" and drifted else mark

    def _count(self, name: str, answer: Answer, earlier: Mapping[str, Answer]) -> Mark:
        """Nothing is rounded on the way to a count, so it must match exactly."""
        for detour in self._following(name, earlier):
            if detour.value == answer.value:
                return self._carried(name, detour, earlier)
        reach = self.reach(name)
        return miss(reach, [d for d in reach.slips if d.value == answer.value])

    def _agrees_to_four(self, name: str, answer: Answer) -> bool:
        """Carrying five or six figures can land just outside where four do."""
        exact = self.analysis[name]
        return bool(exact) and abs(answer.value - exact) <= Answer(exact, 4).slack

    def _following(self, name: str, earlier: Mapping[str, Answer]) -> list[Detour]:
        def is_exact(each: str, answer: Answer) -> bool:
            exact = self.analysis.values.get(each) or Decimal(0)
            return answer.figures > 2 and significant(exact, answer.figures) == answer.value

        # An honest range without gaps already holds whatever follows from right answers alone.
        reach = self.reach(name)
        is_filled = all(
            abs(end - reach.exact) <= FILLED * abs(reach.exact) for end in reach.honest[3].span
        )
        if not earlier or (is_filled and all(is_exact(*pair) for pair in earlier.items())):
            return []
        return reach.following(earlier)

    def _bracket(self, name: str, bracket: Bracket, earlier: Mapping[str, Answer]) -> Mark:
        def holds(p: Decimal) -> bool:
            return bracket.low <= p <= bracket.high and bracket.high > 0

        def is_tight(p: Decimal) -> bool:
            """As much as the table's columns can say on the side that decides the test."""
            if p <= Decimal("0.05"):
                return bracket.high <= min(level for level in TABLE_LEVELS if level >= p)
            return bracket.low >= max(level for level in TABLE_LEVELS if level < p)

        if holds(exact := self.analysis[name]):
            closer = "True, but a t table can say more. Try 0.1, 0.05, 0.01 and 0.001, or give p."
            return self._correct(name) if is_tight(exact) else Mark("more_digits", closer)
        for detour in self._following(name, earlier):
            if holds(p := Decimal(detour.value)) and is_tight(p):
                return self._carried(name, detour, earlier)
        return Mark("wrong", "Not yet. The p-value does not lie there.")

    def _exactly(self, name: str) -> str:
        exact = self.analysis[name]
        figure = p_value(exact, 5).removeprefix("= ") if name.startswith("p_") else shown(exact)
        return f"{figure} {unit_of(self.analysis.graph[name], self.analysis.study)}".strip()

    def _correct(self, name: str) -> Mark:
        return Mark("correct", f"Correct: {self._exactly(name)}")

    def _rounded_early(self, name: str) -> Mark:
        lead = f"Close enough: unrounded it is {self._exactly(name)}."
        return Mark("rounded_early", lead + EARLY)

    def _carried(self, name: str, detour: Detour, earlier: Mapping[str, Answer]) -> Mark:
        """Right, given earlier answers. If those were right too, only their rounding shows."""
        mistaken = [
            self.analysis.graph[each].title
            for each in detour.carried or ()
            if not self.reach(each).honest[3].covers(*interval(earlier[each]))
        ]
        if not mistaken:
            return self._rounded_early(name)
        return Mark(
            "follow_through",
            f"That follows from your answer for {listed(mistaken)}, so this part earns its mark. "
            f"With that put right, it is {self._exactly(name)}.",
        )


def mark(
    source: Source,
    quantity: str,
    answer: str | float,
    at: float | str | None = None,
    given: Mapping[str, str | float] | None = None,
    observed: float | str | None = None,
    level: float | str = 0.95,
) -> Mark:
    """Mark one answer. `given` holds the student's earlier answers, for follow-through."""
    marker = Marker(Analysis(source, at, observed, level))
    find = marker.analysis.graph.find
    earlier = {find(word).name: str(typed) for word, typed in (given or {}).items()}
    for name, typed in earlier.items():
        try:
            marker.read(name, typed)
        except Unreadable as error:
            raise InputError(f"The earlier answer for {name} cannot be read. {error}") from None
    return marker.mark(find(quantity).name, str(answer), earlier)
