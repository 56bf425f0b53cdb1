"""The faults too glaring for a worked solution to pass over. The full checks find lesser ones."""

from tutor.data.sources import Sample
from tutor.stats.diagnostics.signs import FEWEST, GROSS, LARGE, NOTABLE, STRICT, Signs
from tutor.stats.findings import located


def alarm(sample: Sample) -> str:
    """A sentence, or none for nearly every sound sample."""
    if len(sample.x) < FEWEST:
        return ""
    signs = Signs(sample.x - sample.x[0], sample.y - sample.y[0])
    if signs.exact:
        return ""
    if signs.curve == "clear" and signs.plainly_bent and signs.rest.curve == "clear":
        return "The points follow a curve, which a straight line and r describe only roughly."
    is_clear = signs.p_farthest < STRICT or len(signs.outliers) > 1
    if is_clear and (signs.largest_t > GROSS or signs.cooks_distance > NOTABLE):
        verb = "lies" if len(signs.outliers) == 1 else "lie"
        return f"{located(sample, signs.outliers)} {verb} far from the line through the others."
    is_lever = signs.far_group == [signs.most_influential] and signs.cooks_distance > LARGE
    if signs.lone is not None or is_lever:
        row = signs.most_influential if signs.lone is None else signs.lone
        return f"{located(sample, [row])} is far out in X, and pulls the line."
    if signs.plainly_fans:
        return "The scatter changes with X, which makes the tests and intervals unreliable."
    return ""
