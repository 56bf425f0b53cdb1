"""The slips worth naming in a key, a bank or a set of options."""

from dataclasses import dataclass
from functools import cache

from tutor.exams.audit import Finding
from tutor.marking.misses import distinct
from tutor.marking.reach import Detour
from tutor.marking.replies import slip_mark
from tutor.stats.graph import Graph
from tutor.stats.graph.quantity import Slip


@dataclass(frozen=True)
class Known:
    value: float
    name: str
    reply: str
    # The quantity at which it is made.
    at: str


def after_the_exam(message: str) -> str:
    """The quiz's wording expects another try."""
    return message.removeprefix("Not yet. ").replace("Not yet, but close.", "Close, but not right.")


@cache
def _reply(graph: Graph, name: str, fits: tuple[tuple[Slip, str], ...]) -> str:
    return " ".join(after_the_exam(slip_mark(graph, name, [*fits]).message).split())


def known_slips(finding: Finding, most: int = 6) -> list[Known]:
    """Those on the usual route, the nearest steps first. Slips with one value share one reply."""
    reach = finding.audit.reach
    groups: dict[str, list[Detour]] = {}
    for detour in reach.detours(finding.audit.slip_values[finding.row, :, :1]):
        if detour.at not in reach.analysis.given:
            groups.setdefault(f"{detour.value:.4g}", []).append(detour)
    known = []
    for group in [*groups.values()][:most]:
        fits = tuple(distinct(group, reach.target))
        reply = _reply(reach.analysis.graph, reach.target, fits)
        known.append(Known(group[0].value, fits[0][0].name, reply, group[0].at))
    return known
