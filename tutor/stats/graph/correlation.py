"""Pearson's r, its test and its interval."""

import numpy as np
from scipy import special

from tutor.stats.graph.families import limits, two_sided_p, with_sides
from tutor.stats.graph.quantity import PERFECT_FIT, Quantity, Slip, Test

CORRELATION = [
    Quantity(
        "r",
        "r",
        "the correlation coefficient",
        "how closely the points follow a straight line, from −1 to 1",
        "Sxy/sqrt(Sxx*Syy)",
        routes=("cov/(sx*sy)", "b*sx/sy", "Sxy/(sqrt(Sxx)*sqrt(Syy))"),
        rearranged=("(b/abs(b))*sqrt(R2)", "t_b/sqrt(t_b^2 + df)"),
        why="r",
        bounds=(-1, 1),
        slips=(
            Slip(
                "r-no-root",
                "Sxy/(Sxx*Syy)",
                "The denominator needs a square root, to cancel the units.",
            ),
            Slip(
                "r-sum-over-sds",
                "Sxy/(sx*sy)",
                "The standard deviations go under the covariance, so divide Sxy by n − 1 first.",
            ),
            Slip(
                "r-gave-r2",
                "r^2",
                "That is r², the share explained. r is its root, with Sxy's sign.",
            ),
            Slip("r-lost-sign", "abs(r)", "r takes the sign of Sxy, which is negative here."),
        ),
    ),
    Quantity(
        "r_squared",
        "R2",
        "the coefficient of determination",
        "the share of the variation in Y that the line accounts for",
        "r^2",
        routes=("SS_reg/SS_total", "1 - SS_res/SS_total", "Sxy^2/(Sxx*Syy)"),
        rearranged=("F/(F + df)",),
        bounds=(0, 1),
        aliases="Rsq",
        why="r_squared",
        slips=(
            Slip(
                "r2-gave-r", "abs(r)", "That is the size of r. The share explained is its square."
            ),
            Slip(
                "r2-unexplained", "1 - r^2", "That is the share left unexplained. R² is the rest."
            ),
            Slip(
                "r2-adjusted",
                "R2_adj",
                "That is the adjusted R². R calls this one Multiple R-squared.",
            ),
        ),
    ),
    Quantity(
        "df",
        "df",
        "the residual degrees of freedom",
        "a straight line, with its slope and intercept, uses up two",
        "n - 2",
        count=True,
        aliases="df_res df_residual",
        why="expected_mean_squares",
        slips=(
            Slip(
                "df-n-1", "n - 1", "n − 1 is the total df. A line uses up a slope and an intercept."
            ),
        ),
    ),
    Quantity(
        "se_r",
        "SE_r",
        "the standard error of r",
        "the yardstick for r when testing ρ = 0",
        "sqrt((1 - r^2)/(n - 2))",
        routes=("sqrt((1 - R2)/df)",),
        why="se_r",
        slips=(
            Slip(
                "ser-n",
                "sqrt((1 - r^2)/n)",
                "Divide by the degrees of freedom, n − 2, and not by n.",
            ),
            Slip(
                "ser-n-1",
                "sqrt((1 - r^2)/(n - 1))",
                "n − 1 is for a single mean. A correlation has n − 2 degrees of freedom.",
            ),
            Slip("ser-no-root", "(1 - r^2)/(n - 2)", "One step remains: take the square root."),
            Slip("ser-r-unsquared", "sqrt((1 - r)/(n - 2))", "Square r before you take it from 1."),
        ),
    ),
    Quantity(
        "t_r",
        "t_r",
        "the t statistic for ρ = 0",
        "how many standard errors r is from 0",
        "r/SE_r",
        routes=("r*sqrt(n - 2)/sqrt(1 - r^2)", "b/SE_b"),
        why="t_equality",
        undefined=PERFECT_FIT,
    ),
    *with_sides(two_sided_p("p_r", "p_r", Test("r", "ρ", "t_r"), "ρ = 0", "p_F")),
    Quantity(
        "fisher_z",
        "z",
        "Fisher's z",
        "r on a scale where its sampling distribution is near normal",
        "atanh(r)",
        routes=("ln((1 + r)/(1 - r))/2",),
        helper=True,
        undefined=PERFECT_FIT,
    ),
    Quantity(
        "se_z",
        "SE_z",
        "the standard error of z",
        "on this scale it depends only on n",
        "1/sqrt(n - 3)",
        helper=True,
        undefined="Fisher's z needs at least 4 pairs of values",
    ),
    Quantity(
        "z_rho",
        "z_H",
        "the z statistic for the stated correlation",
        "how many standard errors Fisher's z is from its value under the null hypothesis",
        "(z - atanh(rho_H))/SE_z",
        helper=True,
        # The subtraction rule for tanh.
        check=lambda fit: (
            np.arctanh((fit["r"] - fit["null_rho"]) / (1 - fit["r"] * fit["null_rho"]))
            / fit["se_z"]
        ),
    ),
    *with_sides(
        Quantity(
            "p_rho",
            "p_rho",
            "the two-sided p-value for the stated correlation",
            "both tails of the normal curve",
            "2*z_tail(abs(z_rho))",
            bounds=(0, 1),
            helper=True,
            test=Test("r", "ρ", "z_rho", "null_rho"),
            check=lambda fit: special.chdtrc(1, fit["z_rho"] ** 2),
        ),
        "z_tail({})",
    ),
    Quantity(
        "z_critical",
        "z_crit",
        "the critical z",
        "how many standard errors the interval reaches on each side, by the normal curve",
        "z_quantile((1 + level)/2)",
        helper=True,
    ),
    *limits(
        Quantity(
            "r",
            "rho",
            "the {} confidence limit for ρ",
            "Fisher's z, {} its margin, turned back into a correlation",
            "tanh(z ± z_crit*SE_z)",
            bounds=(-1, 1),
            slips=(
                Slip(
                    "rho-no-fisher",
                    "r ± z_crit*SE_r",
                    "SE_r is for testing ρ = 0. r is skewed, so build the interval on Fisher's z.",
                ),
                Slip(
                    "rho-t-se",
                    "r ± t_crit*SE_r",
                    "SE_r is for testing ρ = 0. r is skewed, so build the interval on Fisher's z.",
                ),
                Slip(
                    "rho-left-in-z",
                    "z ± z_crit*SE_z",
                    "That limit is still on the z scale. tanh turns it back into a correlation.",
                ),
            ),
        )
    ),
]
