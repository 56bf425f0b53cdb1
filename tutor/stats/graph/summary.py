"""The rows, the choices that a user makes, and the sums that everything else is built from."""

from collections.abc import Iterator

from tutor.stats.graph.quantity import X_BY_Y, X_SQUARED, Y_SQUARED, Quantity, Slip, X, Y

INPUTS = [
    Quantity("x", "x", "the values of X", column=True, helper=True, aliases="xi"),
    Quantity("y", "y", "the values of Y", column=True, helper=True, aliases="yi"),
    Quantity("at", "x0", "the chosen X", helper=True),
    Quantity("observed", "y0", "the observed Y", helper=True),
    Quantity("null", "beta_H", "the slope under the null hypothesis", helper=True),
    Quantity("null_rho", "rho_H", "the correlation under the null hypothesis", helper=True),
    Quantity("significance", "alpha_test", "the significance level", helper=True),
    Quantity("per", "dX", "the rise in X", helper=True),
    Quantity("level", "level", "the confidence level", helper=True),
    Quantity(
        "n",
        "n",
        "the sample size",
        "the number of pairs of values",
        rearranged=("df + 2",),
        count=True,
    ),
]


def _one_variable(v: str, unit: tuple[int, int], squared: tuple[int, int]) -> Iterator[Quantity]:
    """X and Y are summarised alike. Only the ways back from a fitted line differ."""
    upper, ss = v.upper(), f"S{v}{v}"
    from_line = {
        "x": (("(ybar - a)/b",), ("Sxy/b", "MS_res/SE_b^2", "SS_reg/b^2", "Sxy^2/(r^2*Syy)")),
        "y": (("a + b*xbar",), ("SS_total",)),
    }
    mean_from_line, ss_from_line = from_line[v]
    yield Quantity(
        f"sum_{v}",
        f"sum_{v}",
        f"the total of {upper}",
        "add up the column",
        f"sum({v})",
        rearranged=(f"n*{v}bar",),
        unit=unit,
        helper=True,
    )
    yield Quantity(
        f"sum_{v}{v}",
        f"sum_{v}{v}",
        f"the raw sum of squares of {upper}",
        "square each value, then add",
        f"sum({v}^2)",
        rearranged=(f"{ss} + n*{v}bar^2",),
        unit=squared,
        helper=True,
    )
    yield Quantity(
        f"mean_{v}",
        f"{v}bar",
        f"the mean of {upper}",
        "the total, shared equally",
        f"sum_{v}/n",
        rearranged=mean_from_line,
        unit=unit,
    )
    yield Quantity(
        ss.lower(),
        ss,
        f"the sum of squares of {upper}",
        "add up the squared deviations from the mean",
        f"sum(({v} - {v}bar)^2)",
        routes=(f"sum_{v}{v} - sum_{v}^2/n", f"sum_{v}{v} - n*{v}bar^2"),
        rearranged=(f"(n - 1)*s{v}^2", f"(n - 1)*var_{v}", *ss_from_line),
        unit=squared,
        aliases=f"SS_{v} SS_{v}{v}",
        why="shortcuts",
        slips=(
            Slip(
                f"{ss.lower()}-uncentred",
                f"{ss} + n*{v}bar^2",
                f"That adds the squares of the raw {upper} values. Take the mean from each first.",
            ),
            Slip(
                f"{ss.lower()}-variance",
                f"{ss}/(n - 1)",
                f"That is the variance of {upper}. A sum of squares is not divided by anything.",
            ),
        ),
    )
    yield Quantity(
        f"var_{v}",
        f"var_{v}",
        f"the variance of {upper}",
        "the sum of squares for each degree of freedom",
        f"{ss}/(n - 1)",
        routes=(f"s{v}^2",),
        unit=squared,
        helper=True,
    )
    yield Quantity(
        f"sd_{v}",
        f"s{v}",
        f"the standard deviation of {upper}",
        "the typical distance of a value from the mean",
        f"sqrt({ss}/(n - 1))",
        rearranged=(f"sqrt(var_{v})", "r*sy/b" if v == "x" else "b*sx/r"),
        unit=unit,
        slips=(
            Slip(
                f"sd{v}-over-n",
                f"sqrt({ss}/n)",
                "A sample's standard deviation divides by n − 1, since the mean was estimated.",
            ),
            Slip(f"sd{v}-no-root", f"{ss}/(n - 1)", "That is the variance. Take its square root."),
        ),
    )


SUMMARY = [
    *_one_variable("x", X, X_SQUARED),
    *_one_variable("y", Y, Y_SQUARED),
    Quantity(
        "sum_xy",
        "sum_xy",
        "the raw sum of products",
        "multiply each pair, then add",
        "sum(x*y)",
        rearranged=("Sxy + n*xbar*ybar",),
        unit=X_BY_Y,
        helper=True,
    ),
    Quantity(
        "sxy",
        "Sxy",
        "the sum of products",
        "positive if X and Y tend to be on the same side of their means",
        "sum((x - xbar)*(y - ybar))",
        routes=("sum_xy - sum_x*sum_y/n", "sum_xy - n*xbar*ybar"),
        rearranged=("(n - 1)*cov", "r*sqrt(Sxx*Syy)", "b*Sxx"),
        unit=X_BY_Y,
        aliases="Syx SS_xy SP SP_xy",
        why="shortcuts",
        slips=(
            Slip(
                "sxy-uncentred",
                "Sxy + n*xbar*ybar",
                "That multiplies the raw values. Multiply their deviations from the two means.",
            ),
            Slip(
                "sxy-covariance",
                "Sxy/(n - 1)",
                "That is the covariance. A sum of products is not divided by anything.",
            ),
        ),
    ),
    Quantity(
        "covariance",
        "cov",
        "the covariance",
        "the sum of products for each degree of freedom",
        "Sxy/(n - 1)",
        routes=("r*sx*sy",),
        unit=X_BY_Y,
        aliases="cov_xy",
        slips=(
            Slip(
                "cov-over-n", "Sxy/n", "Like a sample's variance, its covariance divides by n − 1."
            ),
        ),
    ),
]
