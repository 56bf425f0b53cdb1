"""The faults too glaring for a worked solution to pass over. The full checks find lesser ones."""

import numpy as np

from tutor.data.sources import Sample
from tutor.stats.diagnostics.signs import ALPHA, FEWEST, GROSS, NOTABLE, STRICT, Signs
from tutor.stats.diagnostics.strays import stray_point
from tutor.stats.findings import located


def alarm(sample: Sample, ranks_only: bool = False) -> str:
    """A sentence, or none for nearly every sound sample. Ranks withstand all but a turn."""
    if len(sample.x) < FEWEST:
        return ""
    signs = Signs(sample.x - sample.x[0], sample.y - sample.y[0])
    if signs.exact:
        return ""
    if signs.turns and signs.plainly_bent and signs.rest.turns:
        return "The points follow a hump or a dip, which no line or correlation can describe."
    if ranks_only:
        return ""
    if (row := stray_point(sample.x, sample.y)) is not None:
        return f"{located(sample, [row])} stands far apart, and the others follow a curve."
    if signs.curve == "clear" and signs.plainly_bent and signs.rest.curve == "clear":
        return "The points follow a curve, which a straight line and r describe only roughly."
    is_clear = signs.p_farthest < STRICT or len(signs.outliers) > 1
    is_gross = is_clear and (signs.largest_t > GROSS or signs.cooks_distance > NOTABLE)
    if is_gross or (signs.outliers and _has_trend(signs) != _has_trend(signs.rest)):
        verb = "lies" if len(signs.outliers) == 1 else "lie"
        return f"{located(sample, signs.outliers)} {verb} far from the line through the others."
    if signs.lever is not None:
        return f"{located(sample, [signs.lever])} is far out in X, and pulls the line."
    if signs.plainly_fans:
        return "The scatter changes with X, which makes the tests and intervals unreliable."
    return ""


def _has_trend(signs: Signs) -> bool:
    return bool(np.ptp(signs.u) and (signs.exact or signs.line.test(1)[1] <= ALPHA))
