"""The faults too glaring for a worked solution to pass over. The full checks find lesser ones."""

from tutor.data.sources import Sample
from tutor.stats.diagnostics.signs import FEWEST, GROSS, NOTABLE, STRICT, Signs
from tutor.stats.diagnostics.strays import stray_point
from tutor.stats.findings import located


def alarm(sample: Sample) -> str:
    """A sentence, or none for nearly every sound sample."""
    if len(sample.x) < FEWEST:
        return ""
    signs = Signs(sample.x - sample.x[0], sample.y - sample.y[0])
    if signs.exact:
        return ""
    if (row := stray_point(sample.x, sample.y)) is not None:
        return f"{located(sample, [row])} stands far apart, and the others follow a curve."
    if signs.curve == "clear" and signs.plainly_bent and signs.rest.curve == "clear":
        return "The points follow a curve, which a straight line and r describe only roughly."
    is_clear = signs.p_farthest < STRICT or len(signs.outliers) > 1
    if is_clear and (signs.largest_t > GROSS or signs.cooks_distance > NOTABLE):
        verb = "lies" if len(signs.outliers) == 1 else "lie"
        return f"{located(sample, signs.outliers)} {verb} far from the line through the others."
    if signs.lever is not None:
        return f"{located(sample, [signs.lever])} is far out in X, and pulls the line."
    if signs.plainly_fans:
        return "The scatter changes with X, which makes the tests and intervals unreliable."
    return ""
