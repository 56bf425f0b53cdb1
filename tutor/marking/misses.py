"""What to say about a number that earns no credit."""

import math
from dataclasses import replace
from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.data.sources import CENTRED
from tutor.marking.fits import interval
from tutor.marking.landings import FILLED
from tutor.marking.reach import Detour, Reach
from tutor.marking.replies import BARE_PERCENT, WRONG_SIGN, slip_mark
from tutor.marking.typed import Answer
from tutor.marking.verdict import Mark
from tutor.stats.graph.quantity import Quantity, Slip
from tutor.stats.tables import ANOVA

# Those that a student is likeliest to have at hand.
_RESULTS = ("slope", "intercept", "r", "r_squared", "se_r", "se_slope", "t_slope", "f", *ANOVA)


def impossible(quantity: Quantity, answer: Answer) -> str:
    """Such a value earns nothing, even if it follows from an earlier mistake."""
    bounds = quantity.bounds
    if not bounds or bounds[0] <= answer.value <= bounds[1]:
        return ""
    return "This quantity always lies from {} to {}.".format(*map(shown, bounds))


def miss(reach: Reach, detours: list[Detour], answer: Answer | None = None) -> Mark:
    """A count has no `answer`, since nothing is close to one."""
    graph, name, exact = reach.analysis.graph, reach.target, reach.analysis[reach.target]
    if answer and (other := _mistaken_for(reach, detours, answer)):
        return Mark("wrong", f"Not yet. That is the value of {other}, and not {graph[name].title}.")
    own = [each for each in detours if each.at == name]
    general = _general_slips(reach, answer) if answer else []
    if fits := [*own, *general, *(each for each in detours if each.at != name)]:
        names = dict.fromkeys(each.slip.name for each in fits if each.slip)
        return replace(slip_mark(graph, name, distinct(fits, name)), slips=tuple(names))
    if answer and (reason := impossible(graph[name], answer)):
        return Mark("wrong", f"Not yet. {reason}")
    if answer and not answer.value and name in CENTRED:
        return Mark("wrong", "Not yet. Deviations alone always add up to 0. Multiply them first.")
    if answer and abs(answer.value - exact) < abs(exact) / 50:
        return Mark("wrong", "Not yet, but close. Check each figure, and carry at least four.")
    return Mark("wrong", "Not yet. Check the formula, and then each figure that went in.")


def _mistaken_for(reach: Reach, detours: list[Detour], answer: Answer) -> str:
    """The title of another result that the answer matches, where no slip does so closely."""

    def matches(value: Decimal | float | None) -> bool:
        return value is not None and math.isclose(value, answer.value, rel_tol=0.002)

    if answer.figures < 3 or any(matches(each.value) for each in detours):
        return ""
    analysis, exact = reach.analysis, reach.exact
    others = (name for name in _RESULTS if matches(analysis.values.get(name)))
    is_own = matches(exact) or matches(-exact) or matches(100 * exact)
    # One t serves to test both ρ and β.
    titles = (analysis.graph[name].title.partition(" for β")[0] for name in others if not is_own)
    return next(titles, "")


def distinct(detours: list[Detour], name: str) -> list[tuple[Slip, str]]:
    """One mistake can go by several names, as n − 1 does, and is spoken of once.

    The quantity's own slips are all kept. Of others with one value, the usual route's comes first.
    """
    found: dict[str, list[tuple[Slip, str]]] = {}
    for each in sorted(detours, key=lambda each: each.at != name and any(each.method.values())):
        same = found.setdefault(f"{each.value:.8g}", [])
        if each.slip and (not same or (each.at == name and each.slip.formula)):
            same.append((each.slip, each.at))
    return [fit for same in found.values() for fit in same]


def _general_slips(reach: Reach, answer: Answer) -> list[Detour]:
    factors = {WRONG_SIGN: -1, BARE_PERCENT: 100}
    undone = {slip: answer.scaled(1 / Decimal(factor)) for slip, factor in factors.items()}
    size = abs(reach.analysis[reach.target])
    if reach.analysis.graph[reach.target].unit != (0, 0) and size > 1:
        del undone[BARE_PERCENT]
    # Where rounding is magnified the honest range is wide, and says nothing about the size.
    return [
        Detour(reach.exact * factors[slip], {}, slip, reach.target)
        for slip, each in undone.items()
        if answer.figures > (slip is BARE_PERCENT)
        and abs(abs(each.value) - size) <= each.slack + size * Decimal(FILLED)
        and reach.honest[3].covers(*interval(each))
    ]
