"""Which rank tests suit a source."""

import math
from collections.abc import Mapping
from decimal import Decimal
from itertools import permutations

import numpy as np

from tutor.algebra import ranks
from tutor.data.sources import Sample, Source
from tutor.errors import InputError
from tutor.stats.graph.ranks import RankTests

RANK_SUMS = ("rank_sxx", "rank_syy", "rank_sxy")
# The largest n whose orders are counted, in the time of a reply.
COUNTED = 8


def rank_tests(source: Source) -> RankTests:
    """As R chooses them, except where its series gives a p-value that no ranking could have."""
    if isinstance(source, Sample):
        n = len(source.x)
        if n > ranks.SPEARMAN_SERIES or any(len(np.unique(c)) < n for c in (source.x, source.y)):
            return RankTests()
        s = float(np.sum((ranks.rank(source.x) - ranks.rank(source.y)) ** 2))
    else:
        if "spearman" in source.figures or not source.figures.keys() & {*RANK_SUMS, "sum_d2"}:
            rank_sums(source.figures)
            return RankTests()
        n, untied, (suu, svv, suv) = _checked(rank_sums(source.figures))
        if n > ranks.SPEARMAN_SERIES or not suu == svv == untied:
            return RankTests()
        s = float(suu + svv - 2 * suv)
    nearer = min(s, (n**3 - n) / 3 - s)
    if n <= ranks.SPEARMAN_EXACT or not nearer:
        spearman = "exact"
    else:
        spearman = (
            "series" if ranks.spearman_series_tail(nearer, n) > 1 / math.factorial(n) else "t"
        )
    return RankTests(spearman, "exact" if n <= ranks.KENDALL_EXACT else "normal")


def rank_sums(figures: Mapping[str, Decimal]) -> Mapping[str, Decimal]:
    """The figures, with the sums of untied ranks that a given Σd² or rₛ stands for."""
    if not (short := figures.keys() & {"sum_d2", "spearman"}):
        return figures
    if "n" not in figures or len(short) > 1 or figures.keys() & RANK_SUMS:
        raise InputError(f"Give {min(short)} with n, and without other figures of the ranks.")
    untied = (figures["n"] ** 3 - figures["n"]) / 12
    if not 0 <= figures.get("sum_d2", 0) <= 4 * untied:
        raise InputError(f"For this n, sum_d2 lies from 0 to {4 * untied:.0f}. Check the figures.")
    if figures.get("sum_d2", 0) % 2:
        raise InputError(
            "Without ties, sum_d2 is an even whole number, and with ties its shortcut does not "
            "hold. Give the rows, or rank_sxx, rank_syy and rank_sxy."
        )
    joint = untied - figures["sum_d2"] / 2 if "sum_d2" in short else untied * figures["spearman"]
    return {**figures, **dict.fromkeys(RANK_SUMS, untied), "rank_sxy": joint}


def _checked(figures: Mapping[str, Decimal]) -> tuple[int, Decimal, list[Decimal]]:
    if not figures.keys() >= {"n", *RANK_SUMS}:
        raise InputError("For ranks, give n with all of rank_sxx, rank_syy and rank_sxy.")
    n, suu, svv, suv = (figures[name] for name in ("n", *RANK_SUMS))
    untied = (n**3 - n) / 12
    if not (0 < suu <= untied and 0 < svv <= untied and suv**2 <= suu * svv):
        raise InputError(f"No ranking of {n} pairs has these rank sums. Check the figures.")
    return int(n), untied, [suu, svv, suv]


def counted_p(sample: Sample, estimate: str, side: str) -> float:
    """The share of all the orders of Y that correlate as strongly, whatever the ties."""
    x, y = ranks.rank(sample.x), np.array([*permutations(ranks.rank(sample.y))])
    if estimate == "kendall":
        i, j = np.triu_indices(len(x), 1)
        scores = np.sign(y[:, i] - y[:, j]) @ np.sign(x[i] - x[j])
    else:
        scores = y @ (x - x.mean())
    scores = {"greater": scores, "less": -scores, "": np.abs(scores)}[side]
    return float(np.mean(scores >= scores[0]))
