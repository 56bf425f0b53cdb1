"""Operations on the order of a column: ranks, counts of pairs, and exact rank tests."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

# As in R: the largest n without ties for Spearman's exact test, its series, and Kendall's test.
SPEARMAN_EXACT, SPEARMAN_SERIES, KENDALL_EXACT = 9, 1290, 49


def rank(column: Floats) -> Floats:
    """Tied values share the mean of the places that they fill."""
    _, group, sizes = np.unique(column, return_inverse=True, return_counts=True)
    middles = np.cumsum(sizes) - (sizes - 1) / 2
    return np.asarray(middles[group], float).reshape(column.shape)


def place(column: Floats) -> Floats:
    """Ranks with ties broken in order of appearance."""
    return (column.argsort(axis=0, kind="stable").argsort(axis=0) + 1).astype(float)


def unequal(column: Floats) -> int:
    sizes = np.unique(column, return_counts=True)[1]
    return int(len(column) ** 2 - sizes @ sizes) // 2


def discordant(x: Floats, y: Floats) -> int:
    """Pairs in which Y falls as X rises, counted one binary digit of Y's rank at a time."""
    x, y = x.ravel(), y.ravel()
    codes = np.unique(y, return_inverse=True)[1][np.lexsort((y, x))]
    total = 0
    for bit in reversed(range(int(codes.max()).bit_length())):
        # Among codes that agree on the higher digits, a 1 before a 0 is a pair out of order.
        higher, ones = codes >> (bit + 1), (codes >> bit) & 1
        before = np.cumsum(ones) - ones
        total += int((before - before[np.searchsorted(higher, higher)])[ones == 0].sum())
        codes = codes[np.argsort(codes >> bit, kind="stable")]
    return total


@cache
def _sums_of_squared_differences(n: int) -> Counter[int]:
    """How many of the n! rankings give each Σd², built up over the sets of ranks used so far."""
    ways: list[Counter[int]] = [Counter() for _ in range(2**n)]
    ways[0][0] = 1
    for used, sums in enumerate(ways):
        for next_rank in (each for each in range(n) if not used >> each & 1):
            square = (next_rank - used.bit_count()) ** 2
            ways[used | 1 << next_rank].update({s + square: k for s, k in sums.items()})
    return ways[-1]


def spearman_exact_tail(s: float, n: float) -> float:
    """The share of rankings whose Σd² is at most s."""
    if s < 1 or s > (n**3 - n) / 3 - 1:
        # Only one ranking agrees perfectly, however many there are.
        return math.exp(-math.lgamma(n + 1)) if s < 1 else 1
    if n > SPEARMAN_EXACT:
        return math.nan
    sums = _sums_of_squared_differences(int(n))
    return sum(ways for total, ways in sums.items() if total <= round(s)) / math.factorial(int(n))


def spearman_series_tail(s: float, n: float) -> float:
    """The Edgeworth series of Best and Roberts (algorithm AS 89), which R uses."""
    z = (1 - 6 * (round(s) + 1) / (n**3 - n)) * math.sqrt(n - 1)
    w = z * z
    first = 0.2274 - 0.0758 * w
    second = 0.2531 + w * (0.1033 - 0.0879 * w + 0.0072 * w**2)
    third = 0.1745 + w * (0.3932 - 0.0151 * w - 0.0831 * w**2 + 0.0131 * w**3 - 0.00046 * w**4)
    correction = z / n * (first + second / n + third / n**2) * math.exp(-w / 2)
    return float(np.clip(special.ndtr(-z) + correction, 0, 1))


def kendall_exact_tail(pairs: float, n: float) -> float:
    """The share of rankings with at most so many concordant pairs, or discordant ones."""
    if n > KENDALL_EXACT:
        return math.nan
    # Each new rank adds from 0 to size − 1 such pairs, in one way each.
    ways = [1]
    for size in range(2, int(n) + 1):
        totals = [0] * size + list(accumulate(ways + [0] * (size - 1)))
        ways = [high - low for low, high in zip(totals, totals[size:], strict=False)]
    return sum(ways[: round(pairs) + 1]) / math.factorial(int(n))


def _tests(tail: Callable[[float, float], float], most: Callable[[float], float]) -> dict[str, Any]:
    """The one-sided test and the two-sided. Each statistic is symmetric from 0 to `most`."""

    def one(statistic: float, n: float) -> float:
        return tail(statistic, n) if 3 <= n <= 1e9 and 0 <= statistic <= n**3 else math.nan

    def both(statistic: float, n: float) -> float:
        return float(np.minimum(1, 2 * one(max(0, min(statistic, most(n) - statistic)), n)))

    tests = {tail.__name__: one, tail.__name__.removesuffix("_tail"): both}
    return {name: np.vectorize(test, otypes=[float]) for name, test in tests.items()}


ON_COLUMNS: dict[str, Callable[..., Any]] = {
    "rank": rank,
    "place": place,
    "unequal": unequal,
    "discordant": discordant,
    "concordant": lambda x, y: discordant(x, -y),
}
# These have no key on a calculator.
TESTS = (
    _tests(spearman_exact_tail, lambda n: (n**3 - n) / 3)
    | _tests(spearman_series_tail, lambda n: (n**3 - n) / 3)
    | _tests(kendall_exact_tail, lambda n: n * (n - 1) / 2)
)
