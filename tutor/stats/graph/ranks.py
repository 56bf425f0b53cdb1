"""Spearman's and Kendall's rank correlations. u and v are the ranks of X and of Y."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tutor.stats.graph.families import two_sided_p, with_sides
from tutor.stats.graph.quantity import Quantity, Slip, Test

_SHORTCUT = "1 - 6*{}/(n^3 - n)"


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
        rearranged=(_SHORTCUT.format("sum_dd"),),
        bounds=(-1, 1),
        slips=(
            Slip(
                "spearman-raw",
                "r",
                "That is Pearson's r of the measurements. Rank each variable first.",
            ),
            Slip(
                "spearman-shortcut-ties",
                _SHORTCUT.format("sum_dd"),
                "The 6Σd² shortcut holds only without ties. Work out Pearson's r of the ranks.",
            ),
            Slip(
                "spearman-ties-in-order",
                _SHORTCUT.format("sum((place(x) - place(y))^2)"),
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
        bounds=(-1, 1),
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
        "the variance of the excess of concordant pairs",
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


def _p_values(
    test: Test, symbol: str, meaning: str, formula: str, tail: str, *counted: str
) -> Iterator[Quantity]:
    """`counted` are the two one-sided formulas, where they are not the tails of one curve."""
    one_tail = replace(_BY_T.slips[0], formula=f"{symbol}/2")
    title = f"the two-sided p-value for {test.parameter}"
    both = Quantity(
        f"p_{test.estimate}",
        symbol,
        title,
        meaning,
        formula,
        slips=(one_tail,),
        bounds=(0, 1),
        test=test,
    )
    both, *sides = with_sides(both, tail)
    yield both
    for index, side in enumerate(sides):
        way = f"whose {test.parameter} is at least this {('high', 'low')[index]}"
        own = meaning.replace("that are at least this extreme", way)
        yield replace(side, formula=counted[index], meaning=own) if counted else side


_SPEARMAN_TEST, _KENDALL_TEST = (
    Test("spearman", "rₛ", "t_spearman"),
    Test("kendall", "τ", "z_kendall"),
)
_BY_T = two_sided_p("p_spearman", "p_s", _SPEARMAN_TEST, "X and Y are unrelated")
_COUNTED = "the share of all n! rankings that are at least this extreme"


def ranks(tests: RankTests) -> Iterator[Quantity]:
    yield from _SPEARMAN
    if tests.spearman == "t":
        yield from _p_values(_SPEARMAN_TEST, "p_s", _BY_T.meaning, _BY_T.formula, "t_tail({}, df)")
    else:
        function = f"spearman_{tests.spearman}"
        yield from _p_values(
            _SPEARMAN_TEST,
            "p_s",
            _COUNTED + ", by the approximation that R uses" * (tests.spearman == "series"),
            f"{function}(S_s, n)",
            "",
            f"{function}_tail(S_s, n)",
            f"{function}_tail((n^3 - n)/3 - S_s, n)",
        )
    yield from _KENDALL
    if tests.kendall == "exact":
        tails = "kendall_exact_tail(N_d, n)", "kendall_exact_tail(N_c, n)"
        yield from _p_values(_KENDALL_TEST, "p_tau", _COUNTED, "kendall_exact(N_c, n)", "", *tails)
    else:
        meaning = "both tails of the normal curve"
        yield from _p_values(_KENDALL_TEST, "p_tau", meaning, "2*z_tail(abs(z_tau))", "z_tail({})")


RANKED = frozenset(quantity.name for quantity in ranks(RankTests()))
