"""A mistyped point among others that follow a curve. Tests about a straight line miss it."""

from itertools import product

import numpy as np

from tutor.data.sources import Floats
from tutor.stats.diagnostics.signs import Signs
from tutor.stats.numeric_models import levels, polynomial

# Fewer points cannot choose a curve, and among more, one no longer sways it.
_SIZES = range(8, 1001)
# A t beyond what the misfit of so simple a curve usually gives.
_FAR = 9


def stray_point(x: Floats, y: Floats) -> int | None:
    """It lies far from the simple curve that best fits the others, or far beyond them in X."""
    if len(x) not in _SIZES or levels(x) < 5:
        return None
    signs, (t, sizes) = Signs(x - x[0], y - y[0]), _misses(x, y)
    # On a tight curve, a point can be many standard errors out and still close.
    row = int((t * (sizes > 1)).argmax())
    if not (t[row] > _FAR and sizes[row] > 1):
        if signs.lever is None:
            return None
        row = signs.lever
    others, rest = np.delete(x, row), signs.without([row])
    if rest.curve != "clear":
        return None
    if row == signs.lever and {signs.one_bend, rest.one_bend} == {"up", "down"}:
        return row
    # At either end, a sound point can leave a curve that was fitted without it.
    is_mistyped = others.min() <= x[row] <= others.max() or _fits_if_shifted(x, y, row)
    return row if is_mistyped else None


def _fits_if_shifted(x: Floats, y: Floats, row: int) -> bool:
    """Whether moving a decimal point would put it among the others, and on their curve."""
    others = np.delete(x, row)
    for factor in (0.01, 0.1, 10, 100):
        shift = np.where(np.arange(len(x)) == row, factor, 1)
        is_among = abs(x[row] * factor - (others.min() + others.max()) / 2) < 0.7 * np.ptp(others)
        for mended in [(x, y * shift), (x * shift, y)][: 1 + is_among]:
            t, sizes = _misses(*mended)
            if t[row] < 3 and sizes[row] < 0.5:
                return True
    return False


def _misses(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Each point's distance from the best curve through the others: as t, and in spreads of Y."""
    logs_x, logs_y = ([False, True][: 1 + (each.min() > 0)] for each in (x, y))
    with np.errstate(all="ignore"):
        fits = [_left_out(x, y, *each) for each in product(logs_x, logs_y, (1, 2))]
    aic, t, sizes = np.nan_to_num(fits, nan=np.inf).transpose(1, 0, 2)
    best = aic.argmin(axis=0), np.arange(len(x))
    return t[best], sizes[best]


def _left_out(x: Floats, y: Floats, log_x: bool, log_y: bool, degree: int) -> list[Floats]:
    """For each point, the AIC of this curve through the others, and the two distances from it."""
    v = np.log(y) if log_y else y
    fit = polynomial(np.log(x) if log_x else x, v - v[0], degree)
    miss = fit.residuals / (1 - fit.leverages)
    ss = np.maximum(fit.ss - fit.residuals * miss, 1e-12 * fit.ss)
    # The log of the Jacobian puts fits to Y and to ln(Y) on one footing.
    aic = (len(x) - 1) * np.log(ss) + 2 * degree + 2 * (v.sum() - v) * log_y
    return [aic, np.sqrt(fit.residuals * miss / ss * (fit.df - 1)), np.abs(miss) / v.std()]
