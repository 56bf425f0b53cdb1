"""Reading the line backwards, from an observed Y to its X, as with a standard curve."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tutor.stats.graph.families import limits, on_original_scale
from tutor.stats.graph.quantity import Quantity, Results, Slip, X

_TOO_FLAT = "the slope is not significant at this level, so no finite range of X can be given"


def estimate_of_x(scale_x: str, scale_y: str) -> Iterator[Quantity]:
    y0, observed = ("y0_t", "transformed_y") if scale_y else ("y0", "observed")

    def crossings(fit: Results) -> np.ndarray:
        """Where the edges of the prediction band have the observed height."""
        rise, t, b = fit[observed] - fit["mean_y"], fit["t_critical"], fit["slope"]
        at_mean = t**2 * fit["ms_residual"] * (1 + 1 / fit["n"])
        roots = np.roots([b**2 - (t * fit["se_slope"]) ** 2, -2 * b * rise, rise**2 - at_mean])
        return np.asarray(fit["mean_x"] + np.sort(roots.real))

    estimate = Quantity(
        "inverse_prediction",
        "xhat0",
        "the estimated X",
        "where the line reaches the observed Y",
        f"({y0} - a)/b",
        routes=(f"xbar + ({y0} - ybar)/b",),
        unit=X,
        undefined="the line is flat",
        extra=True,
        check=lambda fit: fit["mean_x"] + (fit[observed] - fit["mean_y"]) / fit["slope"],
        slips=(
            Slip("xhat-no-intercept", f"{y0}/b", "Take the intercept from Y before you divide."),
            Slip("xhat-forwards", f"a + b*{y0}", "That puts Y in for X. Solve the line for X."),
        ),
    )
    yield estimate
    yield Quantity(
        "inverse_g",
        "g_x",
        "the doubt about the slope",
        "it is near 0 for a well-known slope, and 1 for one that is barely significant",
        "(t_crit*SE_b/b)^2",
        undefined="the line is flat",
        helper=True,
        check=lambda fit: fit["t_critical"] ** 2 / fit["f"],
    )
    yield Quantity(
        "inverse_centre",
        "x_c",
        "the middle of the interval for X",
        "doubt about the slope moves it away from x̄",
        "xbar + (xhat0 - xbar)/(1 - g_x)",
        unit=X,
        undefined=_TOO_FLAT,
        helper=True,
        check=lambda fit: crossings(fit).mean(),
    )
    yield Quantity(
        "inverse_margin",
        "w_x",
        "the margin for X",
        "by Fieller's method, for one new value of Y",
        "t_crit*s*sqrt(1 + 1/n + (xhat0 - xbar)^2/((1 - g_x)*Sxx))/(abs(b)*sqrt(1 - g_x))",
        unit=X,
        undefined=_TOO_FLAT,
        helper=True,
        check=lambda fit: np.ptp(crossings(fit)) / 2,
    )
    template = Quantity(
        "inverse",
        "FI",
        "the {} confidence limit for X",
        "the middle, {} the margin",
        "x_c ± w_x",
        unit=X,
        extra=True,
    )
    lower, upper = limits(template)
    yield replace(lower, check=lambda fit: crossings(fit)[0])
    yield replace(upper, check=lambda fit: crossings(fit)[1])
    if scale_x:
        yield from on_original_scale("x", scale_x, estimate, (lower, upper))
