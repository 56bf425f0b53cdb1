"""Weighing an answer against honest rounding and the slips that lie near it."""

from collections.abc import Collection, Iterator
from decimal import ROUND_DOWN, Context, Decimal

from tutor.algebra.figures import significant
from tutor.marking.landings import FILLED, Landings
from tutor.marking.reach import Detour, Reach
from tutor.marking.replay import TABLE_DF
from tutor.marking.typed import Answer
from tutor.marking.verdict import Verdict

# How many of the detours nearest to an answer are replayed with rounding.
_CANDIDATES = 6

Fit = tuple[Detour, dict[int, Landings]]


def interval(answer: Answer) -> tuple[float, float]:
    return float(answer.value - answer.slack), float(answer.value + answer.slack)


def cut_short(exact: Decimal, answer: Answer) -> bool:
    return answer.figures > 2 and Context(answer.figures, ROUND_DOWN).plus(exact) == answer.value


def fitting(reach: Reach, detours: list[Detour], answer: Answer) -> Iterator[Fit]:
    """The detours that lead to the answer, nearest first, with or without rounding on the way."""
    value, (low, high) = float(answer.value), interval(answer)
    least, most = reach.honest[3].span
    drift = (most - least) + abs(value) * (0.05 + 2 * (most - least) / (abs(reach.exact) or 1))
    near = [each for each in detours if low - drift <= each.value <= high + drift]
    near.sort(key=lambda each: abs(each.value - value))
    fits = ((each, reach.landings(each)) for each in near[:_CANDIDATES])
    return (fit for fit in fits if value and fit[1][3].covers(low, high))


def is_exactly(reach: Reach, detour: Detour, answer: Answer) -> bool:
    """As a subtraction can be, however short its result, even 0."""
    return abs(detour.value - float(answer.value)) <= 1e-10 * abs(reach.exact)


def followed_through(reach: Reach, detours: list[Detour], answer: Answer) -> Detour | None:
    """The earlier answers that lead to this one. Only a near miss gets the slower replay."""
    for detour in (each for each in detours if is_exactly(reach, each, answer)):
        return detour
    for detour, _ in fitting(reach, detours, answer):
        return detour
    value, (least, most) = float(answer.value), reach.honest[3].span
    nearest = min(detours, key=lambda each: abs(each.value - value), default=None)
    if nearest and value and abs(nearest.value - value) <= most - least + float(answer.slack):
        return nearest if reach.by_any_route(nearest).covers(*interval(answer)) else None
    return None


def worth_naming(fits: list[Fit], name: str, answer: Answer, path: Collection[str]) -> list[Detour]:
    """Many slips lie upstream, so one is named only on good evidence, or for want of better.

    Three figures fit one by chance too often, unless it is on the `path` that the student was set.
    """
    here = [fit for fit in fits if fit[0].at == name]
    own = [detour for detour, landings in here if landings[4].covers(*interval(answer))]
    own = own if own and answer.figures > 3 else [detour for detour, _ in here]
    upstream = [
        fit
        for fit in fits
        if fit[0].at != name and answer.figures > (2 if fit[0].at in path else 3)
    ]
    close = [detour for detour, landings in upstream if landings[4].covers(*interval(answer))]
    return own + close or [detour for detour, _ in upstream if detour.is_direct(name)]


def is_between_rows(reach: Reach) -> bool:
    """Whether it is a critical t that a table has no row for, so that the next row must do."""
    return reach.target == "t_critical" and int(reach.analysis["df"]) not in TABLE_DF


def between_slip_and_rounding(reach: Reach, answer: Answer, by_four: bool) -> Verdict:
    """What explains an answer of four or more figures that lies within the honest range."""
    low, high = interval(answer)
    # A slip on a roundabout route is too far-fetched to cost the student a mark.
    usual = reach.direct_slips
    # A table's value, such as 1.96, is good to five figures, and shifts a slip's by this much.
    least, most = reach.honest[4].span
    shift = (most - least) / 30 * any(name.endswith("_critical") for name in reach.routes)
    spot_on = [each for each in usual if low - shift <= each.value <= high + shift]
    own = any(each.at == reach.target for each in spot_on)
    if not by_four and not own and is_between_rows(reach) and reach.honest[3].hits(low, high):
        return "rounded_early"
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
        fits = any(ends[4].covers(low, high) for _, ends in fitting(reach, usual, answer))
    return "slip" if fits else "rounded_early"


def is_rarely_reached(reach: Reach, slips: list[Detour], answer: Answer) -> bool:
    """Someone who rounds now and then gets these very digits, and no slip does unrounded."""
    low, high = interval(answer)
    is_slip = any(low <= each.value <= high for each in slips)
    return answer.figures > 3 and not is_slip and reach.honest[3].hits(low, high)


def within_magnified_rounding(reach: Reach, followed: list[Detour], answer: Answer) -> bool:
    """Far from the value aimed at, yet close to where someone who carries three figures lands."""
    value, size = float(answer.value), abs(reach.exact)
    is_far = abs(value - reach.exact) > FILLED * size
    if is_far and reach.honest[3].hits(value - size / 100, value + size / 100):
        return True
    # An earlier mistake can lead near zero, where the same rounding counts for far more.
    least, most = reach.honest[3].span
    drift = min((most - least) / 2, FILLED * size)
    return any(FILLED * abs(each.value) < abs(value - each.value) <= drift for each in followed)
