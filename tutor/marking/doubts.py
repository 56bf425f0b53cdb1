"""A second look at an answer that rounding would explain, in case a slip explains it better."""

from collections.abc import Collection, Iterable

from tutor.algebra.figures import significant
from tutor.marking.fits import fitting, interval
from tutor.marking.landings import FILLED
from tutor.marking.reach import Detour, Reach
from tutor.marking.replies import slip_mark
from tutor.marking.typed import Answer
from tutor.marking.verdict import Mark
from tutor.marking.working import is_right_but_for_rounding, slips_but_for_rounding
from tutor.stats.graph import needed
from tutor.stats.graph.quantity import CHOICES


def is_too_short(reach: Reach, answer: Answer) -> bool:
    """One figure always is, and two are if a slip gives them as well."""
    if answer.figures != 2:
        return answer.figures < 2
    low, high = interval(answer)
    is_exact = significant(reach.analysis[reach.target], 2) == answer.value
    # Where n is all that a value rests on, as in a table, a slip in the df is its own.
    given = reach.analysis.given.keys() & needed(reach.analysis.plan, [reach.target])
    upstream = [] if is_exact and given - {"n", "df", *CHOICES} else reach.direct_slips
    return any(fitting(reach, reach.own_slips, answer)) or any(
        low <= slip.value <= high for slip in upstream
    )


def suspect(reach: Reach, answer: Answer, mark: Mark, in_quiz: bool) -> Mark | None:
    """The verdict that should replace a credit, if any should."""
    value, (low, high) = float(answer.value), interval(answer)
    if answer.working:
        if is_right_but_for_rounding(answer.working, reach):
            return None
        slips = slips_but_for_rounding(answer.working, reach)
        if slips and not reach.honest[3].hits(value, value):
            fits = [(each.slip, each.at) for each in slips if each.slip]
            return slip_mark(reach.analysis.graph, reach.target, fits)
        return _either(slips)
    if mark.verdict == "follow_through" or low <= reach.exact <= high:
        return None
    is_far = abs(value - reach.exact) > FILLED * abs(reach.exact) + float(answer.slack)
    if answer.figures > 3:
        # Someone who writes four figures is unlikely to have lost so much by carrying three.
        # But a replay does not give five by chance.
        is_long = len(answer.value.normalize().as_tuple().digits) > 4
        if not is_far or is_long or mark.verdict != "rounded_early":
            return None
        return _either(each for each, _ in fitting(reach, reach.direct_slips, answer))
    if is_far:
        return _either(each for each, _ in fitting(reach, reach.own_slips, answer))
    if not reach.honest[3].covers(low, high):
        # No rounding gives it, so at best its digits were cut short.
        return _either(each for each in reach.direct_slips if low <= each.value <= high)
    # A quiz can ask again at no cost.
    return _either(each for each in reach.own_slips if in_quiz and low <= each.value <= high)


def _either(slips: Iterable[Detour]) -> Mark | None:
    if not (slip := next((each.slip for each in slips), None)):
        return None
    return Mark(
        "more_digits",
        f"Rounding can give that, and so can a slip. If it is the slip:\n{slip.reply}\n"
        "If not, work it again with six figures in each step, and answer with five.",
    )


def strays(reach: Reach, answer: Answer, visible: Collection[str]) -> bool:
    """Honest only for someone who ignored the figures in front of them, and far off."""
    exact = reach.analysis[reach.target]
    is_far = abs(answer.value - exact) - answer.slack > abs(exact) / 100 > 0
    return is_far and not (
        Reach(reach.analysis, reach.target, visible).honest[3].covers(*interval(answer))
    )
