"""The second engine for rank correlations, by way of `scipy.stats`."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from itertools import chain, permutations

import numpy as np
from numpy.polynomial.polynomial import polyval2d
from scipy import special

from tutor.stats import numeric
from tutor.stats.numeric import Floats, Results

_SIDES = {"greater": 1, "less": -1}
# Best and Roberts's coefficients: rows are powers of 1/n, and columns powers of z².
_SERIES = [
    [0.2274, -0.0758, 0, 0, 0, 0],
    [0.2531, 0.1033, -0.0879, 0.0072, 0, 0],
    [0.1745, 0.3932, -0.0151, -0.0831, 0.0131, -0.00046],
]


def from_rows(x: Floats, y: Floats, spearman: str, kendall: str) -> list[Results]:
    # Slow to import, and only ranks from rows need it.
    from scipy import stats

    n, u, v = len(x), stats.rankdata(x), stats.rankdata(y)
    test = partial(stats.kendalltau, x, y, method="exact" if kendall == "exact" else "asymptotic")
    tau = test()
    pairs_x, pairs_y, either = (
        special.comb(n, 2) - special.comb(np.unique(each, return_counts=True)[1], 2).sum()
        for each in (u, v, u + 1j * v)
    )
    excess, untied = (
        np.round(tau.statistic * np.sqrt(pairs_x * pairs_y)),
        pairs_x + pairs_y - either,
    )
    # The variance by the usual corrections for each group of ties.
    sizes = [np.unique(each, return_counts=True)[1].astype(float) for each in (u, v)]
    twos, threes = ([special.perm(t, k).sum() for t in sizes] for k in (2, 3))
    spread = [(t * (t - 1) * (2 * t + 5)).sum() for t in (np.array([float(n)]), *sizes)]
    variance = (
        (spread[0] - spread[1] - spread[2]) / 18
        + np.prod(twos) / (2 * special.perm(n, 2))
        + np.prod(threes) / (9 * special.perm(n, 3))
    )
    counts = {
        "rank_x": u,
        "rank_y": v,
        "pairs_x": pairs_x,
        "pairs_y": pairs_y,
        "concordant": (untied + excess) / 2,
        "discordant": (untied - excess) / 2,
        "kendall": tau.statistic,
        "var_kendall": variance,
        "z_kendall": excess / np.sqrt(variance),
        "p_kendall": tau.pvalue,
    }
    if kendall == "exact":
        counts |= {f"p_kendall_{side}": test(alternative=side).pvalue for side in _SIDES}
    points = numeric.Points((u.mean(), v.mean()), u - u.mean(), v - v.mean())
    return [results | counts for results in _spearman(points, spearman)]


def from_sums(figures: Mapping[str, Decimal], spearman: str) -> list[Results]:
    n = figures["n"]
    # The mean rank needs only n, and any sums will do for it.
    moments = {name: figures.get(f"rank_{name}", n) for name in ("sxx", "syy", "sxy")}
    _, u, v = numeric.from_moments(moments | {"n": n, "mean_x": n, "mean_y": n})
    middle = float(np.mean([1, float(n)]))
    return _spearman(numeric.Points((middle, middle), u, v, count=float(n) / 4), spearman)


def _above(r: float, n: int, method: str) -> float:
    """The chance of a rank correlation of r or more."""
    untied = n * (n**2 - 1) / 12
    if method == "series":
        z = (r - 0.5 / untied) * np.sqrt(n - 1)
        tail = special.erfc(z / np.sqrt(2)) / 2
        tail += z / n * polyval2d(1 / n, z**2, _SERIES) * np.exp(-(z**2) / 2)
        return float(np.clip(tail, 0, 1))
    if (1 - abs(r)) * untied < 0.5:
        return float(special.rgamma(n + 1)) if r > 0 else 1
    orders = np.fromiter(chain.from_iterable(permutations(range(n))), np.int8).reshape(-1, n)
    return float(np.mean(orders @ (np.arange(n) - (n - 1) / 2) / untied >= r - 1e-9))


def _spearman(points: numeric.Points, method: str) -> list[Results]:
    versions = points.trials()
    fits = [numeric.recompute(each, 0.95) for each in versions]
    n, r = round(fits[0]["n"]), fits[0]["r"]
    untied = n * (n**2 - 1) / 12
    fixed = {}
    if method != "t":
        fixed = {f"p_spearman_{side}": _above(sign * r, n, method) for side, sign in _SIDES.items()}
        fixed["p_spearman"] = min(1, 2 * min(fixed.values()))
    return [
        {
            **{f"rank_{name}": fit[name] for name in ("sxx", "syy", "sxy")},
            "sum_d2": points.count * np.sum((each.u - each.v) ** 2),
            "rank_mean": fit["mean_x"],
            "spearman": fit["r"],
            # Σd² of the standardised ranks, stretched to the spread that untied ranks have.
            "spearman_s": untied * np.mean((each.u / each.u.std() - each.v / each.v.std()) ** 2),
            "t_spearman": fit["t_r"],
            "p_spearman": fit["p_r"],
            **fixed,
        }
        for each, fit in zip(versions, fits, strict=True)
    ]
