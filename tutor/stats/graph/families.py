"""What several estimates share: their p-values, their limits, and undoing a transform."""

from collections.abc import Iterator
from dataclasses import replace

from scipy import special

from tutor.data.transforms import TRANSFORMS
from tutor.stats.graph.quantity import Quantity, Results, Slip, Test

# The height of the line at some X, and the variance of that height as a share of σ².
HEIGHT, LEVERAGE = "a + b*{}", "1/n + ({} - xbar)^2/Sxx"

Z_FOR_T = "That multiplier comes from the normal curve. Use the t value with n − 2 df."
ONE_TAIL = "That t value leaves everything in one tail. An interval leaves half in each."


def two_sided_p(name: str, symbol: str, test: Test, hypothesis: str, *same: str) -> Quantity:
    t = test.statistic
    return Quantity(
        name,
        symbol,
        f"the two-sided p-value for {hypothesis}",
        f"the chance of a t at least this far from 0, on either side, if {hypothesis}",
        f"2*t_tail(abs({t}), df)",
        rearranged=same,
        bounds=(0, 1),
        test=test,
        check=lambda fit: special.fdtrc(1, fit["df"], fit[t] ** 2),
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


def with_sides(both: Quantity, tail: str = "t_tail({}, df)", stem: str = "") -> Iterator[Quantity]:
    """A two-sided p-value, and its one-sided forms. `tail` is the area above the statistic."""
    yield both
    assert both.test
    statistic = both.test.statistic
    for side, sign, way in (("greater", 1, "above"), ("less", -1, "below")):

        def check(fit: Results, sign: int = sign) -> float:
            half: float = fit[both.name] / 2
            return half if sign * fit[statistic] > 0 else 1 - half

        yield Quantity(
            f"{stem or both.name}_{side}",
            f"{stem or both.symbol}_{side}",
            "the one-sided p-value",
            f"the chance of a statistic at or {way} this one, under the null hypothesis",
            tail.format("-" * (sign < 0) + statistic),
            bounds=(0, 1),
            helper=True,
            test=replace(both.test, side=side),
            check=check,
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
            "the estimate, {} the critical t times its standard error",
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


def on_original_scale(
    axis: str, scale: str, estimate: Quantity, *intervals: tuple[Quantity, Quantity]
) -> Iterator[Quantity]:
    """An estimate and the ends of its intervals, with the variable's transform undone."""
    transform, upper = TRANSFORMS[scale], axis.upper()
    wrong_base = {
        "ln": ("back-base-10", "10^{}", "A natural log is undone by a power of e, not of 10."),
        "log10": ("back-base-e", "exp({})", "A base-10 log is undone by a power of 10."),
    }
    slips = [("back-none", "{}", f"That is still on the {scale} scale. Undo the transform.")]
    slips += [wrong_base[scale]] if scale in wrong_base else []

    def back(own: Quantity, symbol: str, fitted: Quantity) -> Quantity:
        return Quantity(
            f"{own.name}_original",
            f"{upper}_{symbol}",
            f"{own.title} on the original scale",
            "undo the transform",
            transform.inverse.format(fitted.symbol),
            helper=own is not estimate,
            extra=own.extra,
            undoes=axis,
            undefined=f"no value of {upper} has such a {scale}",
            slips=tuple(Slip(name, text.format(fitted.symbol), why) for name, text, why in slips),
            check=lambda fit: transform.backward(fit[fitted.name]),
        )

    yield back(estimate, "pred", estimate)
    for ends in intervals:
        # A reciprocal turns the order round.
        turned = transform.backward(0.6) < transform.backward(0.5)
        for own, fitted in zip(ends, ends[::-1] if turned else ends, strict=True):
            yield back(own, own.symbol.replace("_", ""), fitted)
