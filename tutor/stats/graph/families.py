"""Formulas and slips that several estimates share: a p-value from t, and an interval's limits."""

from collections.abc import Iterator
from dataclasses import replace

from tutor.stats.graph.quantity import Quantity, Slip

Z_FOR_T = "That multiplier comes from the normal curve. Use the t value with n − 2 df."
ONE_TAIL = "That t value leaves everything in one tail. An interval leaves half in each."


def two_sided_p(name: str, symbol: str, t: str, hypothesis: str, *same: str) -> Quantity:
    return Quantity(
        name,
        symbol,
        f"the two-sided p-value for {hypothesis}",
        f"the chance of a t at least this far from 0, on either side, if {hypothesis}",
        f"2*t_tail(abs({t}), df)",
        rearranged=same,
        bounds=(0, 1),
        slips=(
            Slip(
                "p-one-tail",
                f"t_tail(abs({t}), df)",
                "That is one tail. The alternative allows either sign, so count both.",
            ),
            Slip(
                "p-normal",
                f"2*z_tail(abs({t}))",
                "That uses the normal curve. The standard error is an estimate, so use t.",
            ),
        ),
    )


def limits(template: Quantity) -> Iterator[Quantity]:
    """Both ends of an interval, from one entry with ± in its formulas and {} in its title."""
    for end, suffix, sign, other in (("lower", "lo", "-", "+"), ("upper", "hi", "+", "-")):
        swapped = Slip(
            "other-limit",
            template.formula.replace("±", other),
            "That is the other end. The lower limit subtracts the margin, and the upper adds it.",
        )
        slips = (replace(slip, formula=slip.formula.replace("±", sign)) for slip in template.slips)
        yield replace(
            template,
            name=f"{template.name}_{end}",
            symbol=f"{template.symbol}_{suffix}",
            title=template.title.format(end),
            meaning=template.meaning.format("less" if end == "lower" else "plus"),
            formula=template.formula.replace("±", sign),
            slips=(*slips, swapped),
        )


def t_interval(
    name: str, symbol: str, what: str, estimate: str, se: Quantity, *slips: Slip
) -> Iterator[Quantity]:
    return limits(
        Quantity(
            name,
            symbol,
            f"the {{}} {what}",
            "the estimate, {} t standard errors",
            f"{estimate} ± t_crit*{se.symbol}",
            unit=se.unit,
            why=se.why,
            slips=(
                Slip("ci-z", f"{estimate} ± z_crit*{se.symbol}", Z_FOR_T),
                Slip("ci-one-tail", f"{estimate} ± t_quantile(level, df)*{se.symbol}", ONE_TAIL),
                Slip(
                    "ci-no-t",
                    f"{estimate} ± {se.symbol}",
                    "That margin is one standard error. Multiply it by the critical t.",
                ),
                *slips,
            ),
        )
    )
