"""The Shapiro-Wilk test, by Royston's approximation (1992, Statistics and Computing 2: 117-119)."""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from tutor.data.sources import Floats
from tutor.errors import disagreement

# R's limit, and the approximation's.
MOST = 5000
# Corrections to the two outermost coefficients, as polynomials in 1/√n.
_OUTERMOST = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def _coefficients(n: int) -> Floats:
    """For the upper half of the ordered values, from the largest down. Their squares add to ½."""
    if n == 3:
        return np.sqrt([0.5])
    scores = -special.ndtri((np.arange(1, n // 2 + 1) - 3 / 8) / (n + 1 / 4))
    fixed = 2 if n > 5 else 1
    outer = scores[:fixed] / np.sqrt(2 * scores @ scores)
    outer += [polyval(n**-0.5, terms) for terms in _OUTERMOST[:fixed]]
    inner = scores[fixed:]
    return np.concatenate([outer, inner * np.sqrt((0.5 - outer @ outer) / (inner @ inner))])


def _p(w: float, n: int) -> float:
    if n == 3:
        return max(0.0, float(6 / np.pi * np.arcsin(np.sqrt(w)) - 2))
    z = np.log(max(1 - w, 1e-300))
    if n <= 11:
        z = -np.log(0.459 * n - 2.273 - z)
        mean = polyval(n, (0.5440, -0.39978, 0.025054, -0.0006714))
        log_sd = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        mean = polyval(np.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_sd = polyval(np.log(n), (-0.4803, -0.082676, 0.0030302))
    return float(special.ndtr((mean - z) / np.exp(log_sd)))


def shapiro(values: Floats) -> tuple[float, float]:
    """W and its p-value, for 3 to 5,000 values that are not all the same."""
    from scipy import stats

    n, z = len(values), np.sort(values - values.mean()) / values.std()
    w = min(1.0, float((_coefficients(n) @ (z[::-1] - z)[: n // 2]) ** 2 / (n * z.var())))
    p = _p(w, n)
    # SciPy's normal scores have only seven figures.
    if not np.allclose((w, p), stats.shapiro(z), rtol=(1e-6, 1e-3), atol=1e-7):
        raise disagreement("the Shapiro-Wilk test")
    return w, p
