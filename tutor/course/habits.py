"""Slips that a learner repeats, and the problems that give a chance to put them right."""

from collections.abc import Collection
from functools import cache

from tutor.course.learner import Learner
from tutor.course.library import misconceptions
from tutor.course.problem import Problem
from tutor.marking.replies import BARE_PERCENT, WRONG_SIGN
from tutor.stats.graph import graph, whole_graph


@cache
def slips() -> dict[str, dict[str, str]]:
    """For each slip, its reply at each quantity where it can be made."""
    found: dict[str, dict[str, str]] = {}
    for quantity in (*whole_graph(), *graph("log10", "log10")):
        for slip in quantity.slips:
            found.setdefault(slip.name, {})[quantity.name] = slip.reply
    return found | {slip.name: {"": slip.reply} for slip in (WRONG_SIGN, BARE_PERCENT)}


def reminder(slip: str, quantity: str = "") -> str:
    """What went wrong, in words that stand on their own."""
    if known := misconceptions().get(slip):
        return f"“{known.claim}” Not so. {known.reply}"
    replies = slips().get(slip, {"": slip})
    if "" in replies and quantity in whole_graph().quantities:
        replies = {quantity: replies[""]}
    quantity = quantity if quantity in replies else next(iter(replies))
    title = (whole_graph().quantities.get(quantity) or graph()["n"]).title
    return f"For {title} you were told: “{replies[quantity]}”" if quantity else replies[quantity]


def targets(problem: Problem, slip: str, quantity: str) -> set[int]:
    """The parts in which the slip could be made. A general one is sought where it last was."""
    places = slips().get(slip, {})
    return {
        index
        for index, part in enumerate(problem.parts)
        if any(claim.misconception == slip and not claim.when for claim in part.options)
        or (part.ask and (part.ask in places or ("" in places and part.ask == quantity)))
    }


def aimed_at(learner: Learner, but: Collection[str] = ()) -> tuple[str, str] | None:
    """The most repeated slip, and a problem for it on a skill that has been taught or tried."""
    library = learner.library
    met = {
        skill
        for skill, lesson in library.taught_in.items()
        if lesson in learner.finished or learner.skills[skill].attempts
    }
    known = {name: each for name, each in library.problems.items() if each.skill in met}
    recency = {name: index for index, name in enumerate(learner.seeds)}

    def rank(slip: str, name: str) -> tuple[bool, bool, int]:
        problem = library.problems[name]
        elsewhere = all(part.ask != learner.slipped_at[slip] for part in problem.parts)
        return slip not in problem.aims, elsewhere, recency.get(name, -1)

    for slip, count in learner.habits.most_common():
        if count < 2 or slip in but:
            continue
        at = learner.slipped_at[slip]
        if names := [name for name, each in known.items() if targets(each, slip, at)]:
            return slip, min(names, key=lambda name: rank(slip, name))
    return None
