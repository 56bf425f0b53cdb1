"""Replies that any kind of answer can get."""

from tutor.algebra.printing import as_unicode
from tutor.marking.verdict import Mark
from tutor.stats.graph import Graph
from tutor.stats.graph.quantity import Slip

WRONG_SIGN = Slip("wrong-sign", "", "The size is right, but the sign is not. Check each minus.")
BARE_PERCENT = Slip(
    "bare-percent", "", "That is 100 times too large. A percentage needs its % sign."
)
MORE_DIGITS = Mark(
    "more_digits", "That is too few digits to tell. Give three or four significant figures."
)
EARLY = " That is allowed for early rounding, but carry four figures."
ROUNDED_TOO_FAR = Mark(
    "more_digits", "The working is right, but its figures are rounded too far. Put in more digits."
)
CARRY_MORE = Mark(
    "more_digits",
    "Rounding makes this one hard to judge. Carry six figures through, and answer with five.",
)


def slip_mark(graph: Graph, name: str, fits: list[tuple[Slip, str]], lead: str = "") -> Mark:
    """Name every slip that fits, each with the quantity at which it was made."""
    replies: dict[str, str] = {}
    for slip, at in fits:
        formula = as_unicode(graph.formula(at, slip.formula).expr) if slip.formula else ""
        used = f"{formula} was used for {graph[at].title}"
        where = f"It looks like a slip at an earlier step, where {used}. " * (at != name)
        replies.setdefault(slip.reply, where + slip.reply)
    names = tuple(dict.fromkeys(slip.name for slip, _ in fits))
    if len(replies) == 1:
        return Mark("slip", f"{lead}Not yet. {next(iter(replies.values()))}", names)
    options = "".join(f"\n({number}) {reply}" for number, reply in enumerate(replies.values(), 1))
    return Mark(
        "slip", f"{lead}Not yet. More than one slip gives that, so check each.{options}", names
    )
