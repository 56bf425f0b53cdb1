"""The verdict on a numeric answer."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from decimal import ROUND_DOWN, Context, Decimal
from functools import cache

from tutor.algebra.arithmetic import precisely
from tutor.algebra.figures import shown, significant
from tutor.algebra.printing import as_unicode
from tutor.data.sources import Source
from tutor.errors import InputError, Unreadable
from tutor.marking.reach import FILLED, Detour, Landings, Reach
from tutor.marking.typed import Answer, Bracket, read_answer
from tutor.marking.verdict import Mark, Verdict
from tutor.stats.analysis import Analysis
from tutor.stats.graph import Graph
from tutor.stats.graph.quantity import Slip
from tutor.stats.summaries import listed
from tutor.stats.wording import p_value, unit_of

WRONG_SIGN = Slip("wrong-sign", "", "The size is right, but the sign is not. Check each minus.")
BARE_PERCENT = Slip(
    "bare-percent", "", "That is 100 times too large. A percentage needs its % sign."
)
MORE_DIGITS = Mark(
    "more_digits", "That is too few digits to tell. Give three or four significant figures."
)
CARRY_MORE = Mark(
    "more_digits",
    "Rounding makes this one hard to judge. Carry six figures through, and answer with five.",
)
# The columns that every t table has.
TABLE_LEVELS = tuple(map(Decimal, ("0.001", "0.01", "0.05", "0.1", "1")))
# How many of the detours nearest to an answer are replayed with rounding.
_CANDIDATES = 6

Fit = tuple[Detour, dict[int, Landings]]


class Marker:
    """Marks answers to one problem. What it learns about a quantity is kept for the next answer."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.reach = cache(lambda name: Reach(analysis, name))

    def read(self, name: str, typed: str) -> Answer | Bracket:
        quantity = self.analysis.graph[name]
        has_unit = quantity.unit != (0, 0) or name.endswith("_original")
        answer = read_answer(typed, unit_of(quantity, self.analysis.study) if has_unit else None)
        if isinstance(answer, Bracket) and not name.startswith("p_"):
            raise Unreadable("Only a p-value can be given with < or >. Give a number.")
        return answer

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
        try:
            answer = self.read(name, typed)
        except Unreadable as error:
            return Mark("unreadable", str(error))
        with precisely():
            earlier = self._earlier(name, given or {})
            if isinstance(answer, Bracket):
                return self._bracket(name, answer, earlier)
            mark = self._number(name, answer, earlier)
            if answer.padding and not mark.credit:
                loose = self._number(
                    name, Answer(answer.value, answer.figures - answer.padding), earlier
                )
                mark = loose if loose.credit or not loose.is_attempt else mark
            if mark.credit and visible and self._strays(name, answer, earlier, visible):
                return CARRY_MORE
            drift = abs(answer.value - self.analysis[name]) - answer.slack
            if mark.verdict == "correct" and drift > abs(self.analysis[name]) / 200 > 0:
                return Mark("correct", f"The right method. Unrounded it is {self._exactly(name)}.")
            return mark

    def _strays(
        self, name: str, answer: Answer, earlier: Mapping[str, Answer], visible: Collection[str]
    ) -> bool:
        """Honest only for someone who ignored the figures in front of them, and far off."""
        exact = self.analysis[name]
        return (
            abs(answer.value - exact) - answer.slack > abs(exact) / 100 > 0
            and not Reach(self.analysis, name, visible).honest[3].covers(*_ends(answer))
            and not _fitting(self.reach(name), self._following(name, earlier), answer)
        )

    def _earlier(self, name: str, given: Mapping[str, str]) -> dict[str, Answer]:
        """Those that can be carried forward. 0 and 1 would leave nothing to work out."""
        earlier = {}
        for each, typed in given.items():
            with suppress(Unreadable):
                answer = self.read(each, typed)
                if isinstance(answer, Answer) and abs(answer.value) not in (0, 1) and each != name:
                    earlier[each] = answer
        return earlier

    def _number(self, name: str, answer: Answer, earlier: Mapping[str, Answer]) -> Mark:
        exact, reach = self.analysis[name], self.reach(name)
        if name.startswith("p_") and not answer.value:
            return Mark(
                "more_digits", "A p-value is never 0. Give it like 2.5e-8, or as p < 0.001."
            )
        if answer.value == significant(exact, 40) or (not exact and abs(answer.value) < 1e-300):
            return self._correct(name)
        if self.analysis.graph[name].count:
            return self._count(name, answer, earlier)
        ends = _ends(answer)
        is_exact = significant(exact, answer.figures or 1) == answer.value
        by_four = is_exact or reach.honest[4].covers(*ends) or self._agrees_to_four(name, answer)
        honest = by_four or reach.honest[3].covers(*ends) or _cut_short(exact, answer)
        if honest and answer.figures < 2:
            return MORE_DIGITS
        # Where an honest answer also fits a slip, its digits decide.
        if honest and answer.figures == 2:
            own = [each for each in reach.slips if each.at == name]
            if _fitting(reach, own, answer):
                return MORE_DIGITS
        elif honest and answer.figures > 3 and not is_exact:
            if (verdict := _between_slip_and_rounding(reach, answer, by_four)) == "more_digits":
                return CARRY_MORE
            honest = verdict != "slip"
        if honest:
            return self._correct(name) if by_four else self._rounded_early(name)
        if followed := _fitting(reach, self._following(name, earlier), answer):
            detour = followed[0][0]
            vague = answer.figures < 2 and detour.value != float(answer.value)
            return MORE_DIGITS if vague else self._carried(name, detour, earlier)
        slips = _worth_naming(_fitting(reach, reach.slips, answer), name, answer)
        mark = self._miss(name, slips, self._general_slips(name, answer), answer)
        drifted = answer.figures <= 4 and _within_magnified_rounding(reach, answer)
        return CARRY_MORE if mark.verdict == "wrong" and drifted else mark

    def _count(self, name: str, answer: Answer, earlier: Mapping[str, Answer]) -> Mark:
        """Nothing is rounded on the way to a count, so it must match exactly."""
        for detour in self._following(name, earlier):
            if detour.value == answer.value:
                return self._carried(name, detour, earlier)
        return self._miss(name, [d for d in self.reach(name).slips if d.value == answer.value])

    def _agrees_to_four(self, name: str, answer: Answer) -> bool:
        """Carrying five or six figures can land just outside where four do."""
        exact = self.analysis[name]
        return bool(exact) and abs(answer.value - exact) <= Answer(exact, 4).slack

    def _following(self, name: str, earlier: Mapping[str, Answer]) -> list[Detour]:
        values = {each: float(answer.value) for each, answer in earlier.items()}
        return self.reach(name).following(values) if values else []

    def _general_slips(self, name: str, answer: Answer) -> list[Slip]:
        honest = self.reach(name).honest[3]
        undone = {
            WRONG_SIGN: answer.scaled(Decimal(-1)),
            BARE_PERCENT: answer.scaled(Decimal("0.01")),
        }
        if self.analysis.graph[name].unit != (0, 0) and abs(self.analysis[name]) > 1:
            del undone[BARE_PERCENT]
        return [
            slip for slip, each in undone.items() if answer.value and honest.covers(*_ends(each))
        ]

    def _bracket(self, name: str, bracket: Bracket, earlier: Mapping[str, Answer]) -> Mark:
        def holds(p: Decimal) -> bool:
            return bracket.low <= p <= bracket.high and bracket.high > 0

        def is_tight(p: Decimal) -> bool:
            """As much as the table's columns can say on the side that decides the test."""
            if p <= Decimal("0.05"):
                return bracket.high <= min(level for level in TABLE_LEVELS if level >= p)
            return bracket.low >= max(level for level in TABLE_LEVELS if level < p)

        if holds(exact := self.analysis[name]):
            closer = "True, but a t table can say more. Narrow it down, or give p itself."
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
        advice = "Carry four figures or more to get closer."
        return Mark(
            "rounded_early", f"The right method. Unrounded it is {self._exactly(name)}. {advice}"
        )

    def _carried(self, name: str, detour: Detour, earlier: Mapping[str, Answer]) -> Mark:
        """Right, given earlier answers. If those were right too, only their rounding shows."""
        mistaken = [
            self.analysis.graph[each].title
            for each in detour.carried or ()
            if not self.reach(each).honest[3].covers(*_ends(earlier[each]))
        ]
        if not mistaken:
            return self._rounded_early(name)
        return Mark(
            "follow_through",
            f"That follows from your answer for {listed(mistaken)}, so this part earns its mark. "
            f"With that put right, it is {self._exactly(name)}.",
        )

    def _miss(
        self,
        name: str,
        detours: list[Detour],
        general: Iterable[Slip] = (),
        answer: Answer | None = None,
    ) -> Mark:
        fits = [(each.slip, each.at) for each in detours if each.slip]
        own = [fit for fit in fits if fit[1] == name]
        if (
            fits := own
            + [(slip, name) for slip in general]
            + [fit for fit in fits if fit not in own]
        ):
            return slip_mark(self.analysis.graph, name, fits)
        exact, bounds = self.analysis[name], self.analysis.graph[name].bounds
        if answer and bounds and not bounds[0] <= answer.value <= bounds[1]:
            low, high = (shown(Decimal(end)) for end in bounds)
            return Mark("wrong", f"Not yet. This quantity always lies from {low} to {high}.")
        if answer and abs(answer.value - exact) < abs(exact) / 50:
            return Mark("wrong", "Not yet, but close. Check each figure, and carry at least four.")
        return Mark("wrong", "Not yet. Check the formula, and then each figure that went in.")


def slip_mark(graph: Graph, name: str, fits: list[tuple[Slip, str]], lead: str = "") -> Mark:
    """Name every slip that fits, each with the quantity at which it was made."""
    replies: dict[str, str] = {}
    for slip, at in fits:
        step = f"It looks like a slip at an earlier step, {graph[at].title}"
        formula = as_unicode(graph.formula(at, slip.formula).expr) if slip.formula else ""
        where = f"{step}, taken as {formula}. " if at != name else ""
        replies.setdefault(slip.reply, where + slip.reply)
    names = tuple(dict.fromkeys(slip.name for slip, _ in fits))
    if len(replies) == 1:
        return Mark("slip", f"{lead}Not yet. {next(iter(replies.values()))}", names)
    options = "".join(f"\n({number}) {reply}" for number, reply in enumerate(replies.values(), 1))
    return Mark(
        "slip", f"{lead}Not yet. More than one slip gives that, so check each.{options}", names
    )


def _ends(answer: Answer) -> tuple[float, float]:
    return float(answer.value - answer.slack), float(answer.value + answer.slack)


def _cut_short(exact: Decimal, answer: Answer) -> bool:
    return answer.figures > 2 and Context(answer.figures, ROUND_DOWN).plus(exact) == answer.value


def _fitting(reach: Reach, detours: list[Detour], answer: Answer) -> list[Fit]:
    """The detours that lead to the answer, with or without rounding on the way."""
    value, (low, high) = float(answer.value), _ends(answer)
    least, most = reach.honest[3].span
    drift = (most - least) + abs(value) * (0.05 + 2 * (most - least) / (abs(reach.exact) or 1))
    near = [each for each in detours if low - drift <= each.value <= high + drift]
    near.sort(key=lambda each: abs(each.value - value))
    fits = ((each, reach.landings(each)) for each in near[:_CANDIDATES])
    return [fit for fit in fits if fit[1][3].covers(low, high)] if value else []


def _worth_naming(fits: list[Fit], name: str, answer: Answer) -> list[Detour]:
    """Many slips lie upstream, so one is named only on good evidence, or for want of better."""
    own = [detour for detour, _ in fits if detour.at == name]
    upstream = [fit for fit in fits if fit[0].at != name and answer.figures > 2]
    close = [detour for detour, landings in upstream if landings[4].covers(*_ends(answer))]
    return own + close or [detour for detour, _ in upstream if detour.is_direct(name)]


def _between_slip_and_rounding(reach: Reach, answer: Answer, by_four: bool) -> Verdict:
    """What explains an answer of four or more figures that lies within the honest range."""
    low, high = _ends(answer)
    # A slip on a roundabout route is too far-fetched to cost the student a mark.
    usual = [each for each in reach.slips if each.is_direct(reach.target)]
    # A constant such as 1.96 is good to five figures, and shifts the slip's value by this much.
    least, most = reach.honest[4].span
    shift = (most - least) / 30
    spot_on = [each for each in usual if low - shift <= each.value <= high + shift]
    own = any(each.at == reach.target for each in spot_on)
    if by_four:
        if not spot_on or (not own and reach.honest[4].hits(low, high)):
            return "correct"
        # Four figures and the slip give the very same digits, so only more of them can decide.
        return "more_digits" if reach.honest[4].hits(low, high) else "slip"
    if reach.honest[3].hits(low, high):
        # A final zero may be three figures, written out to four.
        is_padded = significant(answer.value, 3) == answer.value
        fits = own or (bool(spot_on) and not is_padded)
    else:
        fits = any(ends[4].covers(low, high) for _, ends in _fitting(reach, usual, answer))
    return "slip" if fits else "rounded_early"


def _within_magnified_rounding(reach: Reach, answer: Answer) -> bool:
    """Far from the exact value, yet close to where someone who carries three figures lands."""
    value, size = float(answer.value), abs(reach.exact)
    is_far = abs(value - reach.exact) > FILLED * size
    return is_far and reach.honest[3].hits(value - size / 100, value + size / 100)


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
