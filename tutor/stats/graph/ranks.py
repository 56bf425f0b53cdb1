"""Spearman's and Kendall's rank correlations. u and v are the ranks of X and of Y."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tutor.stats.graph.families import two_sided_p
from tutor.stats.graph.quantity import Quantity, Slip


@dataclass(frozen=True)
class RankTests:
    """How the p-values are found, which depends on n and on ties."""

    spearman: str = "t"
    kendall: str = "normal"


def _one_variable(axis: str, u: str) -> Iterator[Quantity]:
    upper = axis.upper()
    yield Quantity(
        f"rank_{axis}",
        u,
        f"the ranks of {upper}",
        formula=f"rank({axis})",
        column=True,
        helper=True,
        aliases=f"{u}i",
    )
    yield Quantity(
        f"rank_s{axis}{axis}",
        f"S{u}{u}",
        f"the sum of squares of the ranks of {upper}",
        "as for the values themselves",
        f"sum(({u} - ubar)^2)",
        helper=True,
    )
    yield Quantity(
        f"pairs_{axis}",
        f"N_{axis}",
        f"the pairs that differ in {upper}",
        "all n(n − 1)/2 pairs of rows, less those that are tied",
        f"unequal({axis})",
        count=True,
        helper=True,
    )


_SPEARMAN = [
    Quantity(
        "rank_mean",
        "ubar",
        "the mean rank",
        "the same for both variables, with or without ties",
        "(n + 1)/2",
        helper=True,
    ),
    *_one_variable("x", "u"),
    *_one_variable("y", "v"),
    Quantity(
        "rank_sxy",
        "Suv",
        "the sum of products of the ranks",
        "as for the values themselves",
        "sum((u - ubar)*(v - ubar))",
        helper=True,
    ),
    Quantity(
        "sum_d2",
        "sum_dd",
        "the sum of the squared differences in rank",
        "d is u − v in each row",
        "Suu + Svv - 2*Suv",
        helper=True,
    ),
    Quantity(
        "spearman",
        "r_s",
        "Spearman's rank correlation",
        "Pearson's r, worked out on the ranks",
        "Suv/sqrt(Suu*Svv)",
        rearranged=("1 - 6*sum_dd/(n^3 - n)",),
        bounds=(-1, 1),
        slips=(
            Slip(
                "spearman-raw",
                "r",
                "That is Pearson's r of the measurements. Rank each variable first.",
            ),
            Slip(
                "spearman-shortcut-ties",
                "1 - 6*sum_dd/(n^3 - n)",
                "The 6Σd² shortcut holds only without ties. Work out Pearson's r of the ranks.",
            ),
            Slip(
                "spearman-ties-in-order",
                "1 - 6*sum((place(x) - place(y))^2)/(n^3 - n)",
                "That ranks tied values in order of appearance. They should share one mean rank.",
            ),
        ),
    ),
    Quantity(
        "spearman_s",
        "S_s",
        "the statistic that R calls S",
        "it equals Σd² only without ties",
        "(n^3 - n)*(1 - r_s)/6",
        slips=(
            Slip(
                "s-sum-d2",
                "sum_dd",
                "That is Σd². With ties, R works S out from rₛ, and the two differ.",
            ),
        ),
    ),
    Quantity(
        "t_spearman",
        "t_s",
        "the t statistic for rₛ",
        "an approximation, for ties or large n",
        "r_s*sqrt((n - 2)/(1 - r_s^2))",
        helper=True,
        undefined="the two rankings agree or disagree perfectly, so the t approximation fails",
    ),
]

_KENDALL = [
    Quantity(
        "concordant",
        "N_c",
        "the concordant pairs",
        "pairs of rows in which Y rises as X rises",
        "concordant(x, y)",
        count=True,
        helper=True,
    ),
    Quantity(
        "discordant",
        "N_d",
        "the discordant pairs",
        "pairs of rows in which Y falls as X rises",
        "discordant(x, y)",
        count=True,
        helper=True,
    ),
    Quantity(
        "kendall",
        "tau",
        "Kendall's τ",
        "the excess of concordant pairs, as a share",
        "(N_c - N_d)/sqrt(N_x*N_y)",
        slips=(
            Slip(
                "kendall-ties",
                "(N_c - N_d)/(n*(n - 1)/2)",
                "That divides by all the pairs. Leave the tied ones out, as R does.",
            ),
        ),
    ),
    Quantity(
        "var_kendall",
        "V",
        "the variance of N_c − N_d",
        "over all reshufflings of Y, ties included",
        "2*N_x*N_y/(n*(n - 1)) + 4*(2*Suu - N_x)*(2*Svv - N_y)/(n*(n - 1)*(n - 2))",
        helper=True,
    ),
    Quantity(
        "z_kendall",
        "z_tau",
        "the z statistic for τ",
        "an approximation, for ties or large n",
        "(N_c - N_d)/sqrt(V)",
        helper=True,
    ),
]


def ranks(tests: RankTests) -> Iterator[Quantity]:
    def p_value(name: str, symbol: str, of: str, meaning: str, formula: str) -> Quantity:
        one_tail = replace(by_t.slips[0], formula=f"{symbol}/2")
        title = f"the two-sided p-value for {of}"
        return Quantity(name, symbol, title, meaning, formula, slips=(one_tail,))

    by_t = two_sided_p("p_spearman", "p_s", "t_s", "X and Y are unrelated")
    counted = "the share of all n! rankings that are at least this extreme"
    meaning, formula = {
        "t": (by_t.meaning, by_t.formula),
        "exact": (counted, "spearman_exact(S_s, n)"),
        "series": (f"{counted}, by the approximation that R uses", "spearman_series(S_s, n)"),
    }[tests.spearman]
    yield from _SPEARMAN
    yield p_value("p_spearman", "p_s", "rₛ", meaning, formula)
    meaning, formula = {
        "exact": (counted, "kendall_exact(N_c, n)"),
        "normal": ("both tails of the normal curve", "2*z_tail(abs(z_tau))"),
    }[tests.kendall]
    yield from _KENDALL
    yield p_value("p_kendall", "p_tau", "τ", meaning, formula)


RANKED = frozenset(quantity.name for quantity in ranks(RankTests()))
