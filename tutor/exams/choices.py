"""Options for a number: the key, known slips where they fit, and otherwise plausible values."""

import math
from collections.abc import Collection
from decimal import Decimal
from random import Random

from tutor.algebra.figures import digits_for, significant, written
from tutor.course.option import Option
from tutor.exams.audit import Finding
from tutor.exams.slips import Known, known_slips
from tutor.stats.asking import TOPICS

COUNT = 4
# Options differ by at least this share, so that no rounding leads from one to another.
_APART = 0.04


def options_for(
    finding: Finding, rank: Random, random: Random, secrets: Collection[float], mean_y: float | None
) -> tuple[Option, ...] | None:
    """In rising order, with the key's place drawn first. None may be one of the `secrets`."""
    name, value = finding.audit.target, finding.value
    is_count, is_share = (
        finding.audit.is_count,
        bool(finding.audit.reach.analysis.graph[name].bounds),
    )
    # An option a hundred times the others would fool nobody.
    slips = [slip for slip in known_slips(finding) if 0.1 < slip.value / value < 10]
    share = _APART
    if mean_y is not None and name in TOPICS["intervals"]:
        # The key would stand out as the option nearest to ȳ, unless those on that side are nearer.
        offset = value - mean_y
        share = min(share, max(0.003, abs(offset / value) / 8))
        slips = [slip for slip in slips if (slip.value - mean_y) * offset > -(offset**2)]
    apart = 0.5 / max(value, 1) if is_count else max(share, 3 * finding.three / abs(value))
    chosen: dict[float, Known | None] = {value: None}

    def fits(other: float, side: int) -> bool:
        plausible = other * value > 0 and not (is_share and abs(other) >= 0.9999)
        # Near 1, shares are told apart by what they leave over.
        near = min(abs(value), 1 - abs(value)) if is_share else abs(value)
        least = max(apart * near, 2.5 * finding.three)
        return (
            plausible
            and (other - value) * side > 0
            and all(abs(other - each) >= least for each in chosen)
            and all(abs(abs(other) - abs(each)) > 0.01 * abs(each) for each in secrets)
        )

    def step(start: float, side: int) -> float:
        if is_count:
            return start + side * random.randint(1, 2)
        factor = math.exp(random.uniform(2, 12) * min(apart, 0.15) * math.copysign(1, side * value))
        return start * factor / (1 + abs(start) * (factor - 1) * is_share)

    below = rank.randrange(COUNT)
    for side, count in ((-1, below), (1, COUNT - 1 - below)):
        wanted, last = len(chosen) + count, value
        for slip in slips:
            if len(chosen) < wanted and fits(slip.value, side):
                chosen[slip.value] = slip
        for _ in range(30):
            if len(chosen) < wanted and fits(last := step(last, side), side):
                chosen[last] = None
        if len(chosen) < wanted:
            return None

    def option(figure: float, slip: Known | None) -> Option:
        exact = Decimal(f"{figure:.12e}")
        text = str(round(exact)) if is_count else written(significant(exact, digits_for(exact, 4)))
        reply = slip.reply if slip else "Check the formula and each figure." * (figure != value)
        return Option(
            text.replace("-", "−", figure < 0), reply, figure == value, slip.name if slip else ""
        )

    return tuple(option(*pair) for pair in sorted(chosen.items(), key=lambda pair: pair[0]))
