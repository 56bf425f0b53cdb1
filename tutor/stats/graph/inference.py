"""Standard errors, tests and intervals for the line and its predictions."""

from collections.abc import Iterator
from dataclasses import replace

from tutor.data.transforms import TRANSFORMS
from tutor.stats.graph.families import (
    HEIGHT,
    LEVERAGE,
    ONE_TAIL,
    Z_FOR_T,
    on_original_scale,
    t_interval,
    two_sided_p,
    with_sides,
)
from tutor.stats.graph.quantity import PERFECT_FIT, Y_PER_X, Quantity, Slip, Test, Y


def _standard_error(
    name: str, symbol: str, what: str, meaning: str, variance: str, route: str, *slips: Slip
) -> Quantity:
    no_root = Slip("se-no-root", variance, "That is a variance. The standard error is its root.")
    return Quantity(
        f"se_{name}",
        symbol,
        f"the standard error of {what}",
        meaning,
        f"sqrt({variance})",
        routes=(route,),
        rearranged=("SE_r*sy/sx", "b/t_b") * (name == "slope"),
        unit=Y_PER_X if name == "slope" else Y,
        why=f"se_{name}",
        slips=(no_root, *slips),
    )


def _coefficient(name: str, b: str, beta: str, se: Quantity, *routes: str) -> Iterator[Quantity]:
    yield se
    yield Quantity(
        f"t_{name}",
        f"t_{b}",
        f"the t statistic for {beta} = 0",
        f"how many standard errors the {name} is from 0",
        f"{b}/{se.symbol}",
        routes=routes,
        why=se.why,
        undefined=PERFECT_FIT,
        slips=(
            Slip("t-over-s", f"{b}/s", f"Divide by the {name}'s own standard error, and not by s."),
        ),
    )
    test, is_slope = Test(name, beta, f"t_{name}"), name == "slope"
    p = two_sided_p(f"p_{name}", f"p_{b}", test, f"{beta} = 0", *["p_F"] * is_slope)
    yield from with_sides(p, stem="p" * is_slope)
    yield from t_interval(name, b, f"confidence limit for the {name}", b, se)


def _like_a_mean(reason: str) -> Slip:
    return Slip("se-like-mean", "s/sqrt(n)", f"That is the recipe for a simple mean. {reason}")


_SE_SLOPE = _standard_error(
    "slope",
    "SE_b",
    "the slope",
    "less scatter, or a wider spread of X, pins the slope down",
    "MS_res/Sxx",
    "s/sqrt(Sxx)",
    _like_a_mean("A slope's precision depends on the spread of X."),
)
_SE_INTERCEPT = _standard_error(
    "intercept",
    "SE_a",
    "the intercept",
    "it grows with the distance from x̄ to 0",
    "MS_res*(1/n + xbar^2/Sxx)",
    "s*sqrt(1/n + xbar^2/Sxx)",
    _like_a_mean("The intercept also depends on how far x̄ is from 0."),
)


INFERENCE = [
    Quantity(
        "t_critical",
        "t_crit",
        "the critical t",
        "how many standard errors either way chance can explain, at the confidence level",
        "t_quantile((1 + level)/2, df)",
        aliases="tc",
        slips=(
            Slip("ci-z", "z_crit", Z_FOR_T),
            Slip("ci-one-tail", "t_quantile(level, df)", ONE_TAIL),
            Slip("ci-95", "t_quantile(0.975, df)", "That t is for 95%. Look at the level again."),
        ),
    ),
    *_coefficient("slope", "b", "β", _SE_SLOPE, "r/SE_r"),
    *_coefficient("intercept", "a", "α", _SE_INTERCEPT),
    Quantity(
        "t_null",
        "t_H",
        "the t statistic for the stated slope",
        "how many standard errors the slope is from the null hypothesis",
        "(b - beta_H)/SE_b",
        undefined=PERFECT_FIT,
        helper=True,
        check=lambda fit: fit["t_slope"] - fit["null"] / fit["se_slope"],
    ),
    *with_sides(
        replace(
            two_sided_p("p_null", "p_H", Test("slope", "β", "t_null", "null"), "β is as stated"),
            title="the two-sided p-value for the stated slope",
            helper=True,
        )
    ),
]


def prediction(scale_x: str, scale_y: str) -> Iterator[Quantity]:
    """The user's x₀ and y₀ are on the original scales, so a transform adds a step on each side."""
    x0, y0 = "x0" + "_t" * bool(scale_x), "y0" + "_t" * bool(scale_y)
    for v, scale in (("x", scale_x), ("y", scale_y)):
        if scale:
            yield _transformed(v, scale)
    yield (
        estimate := Quantity(
            "prediction",
            "yhat0",
            "the predicted Y",
            "the height of the line at the chosen X",
            HEIGHT.format(x0),
            routes=(f"ybar + b*({x0} - xbar)",),
            unit=Y,
            why="intercept",
            slips=(
                Slip(
                    "yhat-no-intercept",
                    f"b*{x0}",
                    "That is only the change since X = 0. Add the intercept.",
                ),
                Slip(
                    "yhat-gave-mean",
                    "ybar",
                    "That is the mean of Y, which is the line's height only at the mean of X.",
                ),
            ),
        )
    )
    yield Quantity(
        "residual",
        "e0",
        "the residual",
        "how far the observed point lies above the line",
        f"{y0} - yhat0",
        unit=Y,
        aliases="resid",
        slips=(
            Slip(
                "resid-reversed",
                f"yhat0 - {y0}",
                "A residual is observed minus predicted, so it is positive above the line.",
            ),
        ),
    )
    yield from (intervals := [*_intervals(LEVERAGE.format(x0))])
    if scale_y:
        _, mean_lower, mean_upper, _, lower, upper = intervals
        yield from on_original_scale(
            "y", scale_y, estimate, (mean_lower, mean_upper), (lower, upper)
        )


def _intervals(h: str) -> Iterator[Quantity]:
    def both(name: str, share: str, reply: str) -> tuple[Slip, Slip]:
        """The same slip, as it shows in the standard error and in the limits."""
        se = f"sqrt(MS_res*({share}))"
        return Slip(name, se, reply), Slip(name, f"yhat0 ± t_crit*{se}", reply)

    in_se, in_limits = zip(
        both(
            "ci-gave-pi",
            f"1 + {h}",
            "That is for one individual. A mean has no leading 1 under the root.",
        ),
        both(
            "ci-no-distance",
            "1/n",
            "The line is less certain away from x̄, so include (x₀ − x̄)²/Sxx.",
        ),
        strict=True,
    )
    se = _standard_error(
        "mean",
        "SE_mean",
        "the mean at the chosen X",
        "the line is least certain far from x̄",
        f"MS_res*({h})",
        f"s*sqrt({h})",
        *in_se,
    )
    yield se
    yield from t_interval("mean", "CI", "confidence limit for the mean", "yhat0", se, *in_limits)

    in_se, in_limits = zip(
        both(
            "pi-no-one",
            h,
            "That is for the mean. One individual scatters too, so add 1 under the root.",
        ),
        both(
            "pi-scatter-only",
            "1",
            "That allows for scatter about the line, but the line is uncertain too.",
        ),
        strict=True,
    )
    se = _standard_error(
        "individual",
        "SE_ind",
        "a prediction for one individual",
        "the line's uncertainty, and the individual's own scatter too",
        f"MS_res*(1 + {h})",
        f"s*sqrt(1 + {h})",
        *in_se,
    )
    yield se
    yield from t_interval("individual", "PI", "prediction limit", "yhat0", se, *in_limits)


def _transformed(v: str, scale: str) -> Quantity:
    wrong_base = {
        "ln": (
            Slip("log-base-10", f"log10({v}0)", "That is base 10. This model uses the ln key."),
        ),
        "log10": (
            Slip("log-base-e", f"ln({v}0)", "That is the natural log. This model has base 10."),
        ),
    }
    reply = (
        f"The line was fitted on the {scale} scale of {v.upper()}, so transform the value first."
    )
    left_out = Slip(f"{v}-untransformed", f"{v}0", reply)
    return Quantity(
        f"transformed_{v}",
        f"{v}0_t",
        f"the transformed {v.upper()}",
        "put the value on the scale of the fit",
        TRANSFORMS[scale].formula.format(f"{v}0"),
        slips=(*wrong_base.get(scale, ()), left_out),
        helper=v == "x",
    )
