"""What to say about a number that earns no credit."""

from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.marking.fits import interval
from tutor.marking.landings import FILLED
from tutor.marking.reach import Detour, Reach
from tutor.marking.replies import BARE_PERCENT, WRONG_SIGN, slip_mark
from tutor.marking.typed import Answer
from tutor.marking.verdict import Mark
from tutor.stats.graph.quantity import Quantity, Slip


def impossible(quantity: Quantity, answer: Answer) -> str:
    """Such a value earns nothing, even if it follows from an earlier mistake."""
    bounds = quantity.bounds
    if not bounds or bounds[0] <= answer.value <= bounds[1]:
        return ""
    return "This quantity always lies from {} to {}.".format(*map(shown, bounds))


def miss(reach: Reach, detours: list[Detour], answer: Answer | None = None) -> Mark:
    """A count has no `answer`, since nothing is close to one."""
    graph, name, exact = reach.analysis.graph, reach.target, reach.analysis[reach.target]
    own = [(each.slip, name) for each in detours if each.slip and each.at == name]
    general = [(slip, name) for slip in _general_slips(reach, answer)] if answer else []
    upstream = [(each.slip, each.at) for each in detours if each.slip and each.at != name]
    if fits := [*own, *general, *upstream]:
        return slip_mark(graph, name, fits)
    if answer and (reason := impossible(graph[name], answer)):
        return Mark("wrong", f"Not yet. {reason}")
    if answer and abs(answer.value - exact) < abs(exact) / 50:
        return Mark("wrong", "Not yet, but close. Check each figure, and carry at least four.")
    return Mark("wrong", "Not yet. Check the formula, and then each figure that went in.")


def _general_slips(reach: Reach, answer: Answer) -> list[Slip]:
    undone = {
        WRONG_SIGN: answer.scaled(Decimal(-1)),
        BARE_PERCENT: answer.scaled(Decimal("0.01")),
    }
    size = abs(reach.analysis[reach.target])
    if reach.analysis.graph[reach.target].unit != (0, 0) and size > 1:
        del undone[BARE_PERCENT]
    # Where rounding is magnified the honest range is wide, and says nothing about the size.
    return [
        slip
        for slip, each in undone.items()
        if answer.figures > (slip is BARE_PERCENT)
        and abs(abs(each.value) - size) <= each.slack + size * Decimal(FILLED)
        and reach.honest[3].covers(*interval(each))
    ]
