"""Making sense of a summary: which figures to trust, and whether any data could have them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, permutations

from tutor.algebra.arithmetic import Undefined, precisely
from tutor.algebra.figures import shown
from tutor.data.sources import MOMENTS, constant
from tutor.errors import InputError
from tutor.stats.graph import Graph, needed
from tutor.stats.graph.quantity import CHOICES
from tutor.stats.graph.ranks import RANKED
from tutor.stats.values import Values
from tutor.stats.wording import listed

# From sums, a share of scatter below this is only the rounding of doubles.
PERFECT = 1e-14
Figures = Mapping[str, Decimal]
# What a printout may round to one or two figures. Short sums and means are more often exact.
_PRINTED = ("slope", "intercept", "se_slope", "residual_sd", "r", "r_squared")

# What to suggest when something is out of reach.
_REMEDIES = {
    "n": "n",
    "mean_x": "mean_x",
    "mean_y": "mean_y",
    "sxx": "sxx (or sd_x)",
    "syy": "syy (or sd_y)",
    "sxy": "sxy (or r)",
    "slope": "slope (for its sign)",
    "null": "a slope to test against (--null)",
    "null_rho": "a correlation to test against (--null-rho)",
    "significance": "the level of the test (--alpha)",
    "per": "a rise in X (--per)",
    "at": "a value of X (--at)",
    "observed": "an observed Y (--observed)",
}


def independent(graph: Graph, figures: Figures) -> dict[str, Decimal]:
    """Drop each figure that earlier ones fix, once it agrees with them to within their rounding."""
    if figures.keys() <= {*MOMENTS, *RANKED}:
        return dict(figures)
    kept: dict[str, Decimal] = {}
    # Where t alone has the sign, it goes early: F and R² follow from it, but it cannot from them.
    is_signed = figures.keys() & {"sxy", "sum_xy", "covariance", "r", "slope"}
    early = ("n", "df") if is_signed else ("n", "df", "t_slope")
    for name, figure in sorted(figures.items(), key=lambda pair: pair[0] not in early):
        if (implied := Values(graph, kept).get(name)) is None:
            kept = kept | {name: figure}
            continue
        sways = _sways(graph, kept, name)
        slack = half_unit(figure) + abs(implied) * Decimal("1e-9") + 2 * sum(sways.values())
        if abs(implied - figure) > slack:
            raise InputError(
                f"{name} is given as {figure}, but it follows from {listed([*sways])} that it is "
                f"{shown(implied)}. Check those figures, or leave one out."
            )
    for name in [name for name in figures if name not in kept]:
        kept = _finer(graph, kept, name, figures[name])
    return kept


def _finer(
    graph: Graph, kept: dict[str, Decimal], name: str, figure: Decimal
) -> dict[str, Decimal]:
    """With this figure in place of a coarse one that would put it out by over 1%."""
    implied = Values(graph, kept).get(name)
    if implied is None or abs(implied - figure) <= max(half_unit(figure), abs(figure) / 100):
        return kept
    sways = _sways(graph, kept, name)
    for coarse in sorted(sways, key=sways.__getitem__, reverse=True):
        others = {k: v for k, v in (kept | {name: figure}).items() if k != coarse}
        if coarse in _PRINTED and sways[coarse] > 2 * half_unit(figure):
            moved = Values(graph, others).get(coarse)
            if moved and abs(moved - kept[coarse]) <= 2 * half_unit(kept[coarse]):
                return others
    return kept


def _sways(graph: Graph, figures: Figures, name: str) -> dict[str, Decimal]:
    """How far the rounding of each figure that the quantity rests on can move it."""
    values, sways = Values(graph, figures), {}
    for each in filter(figures.__contains__, needed(values.plan, [name])):
        nudge = half_unit(figures[each]) * (each not in ("n", "df"))
        moved = Values(graph, {**figures, each: figures[each] + nudge}).get(name)
        sways[each] = Decimal(0) if moved is None else abs(moved - values[name])
    return sways


def half_unit(figure: Decimal) -> Decimal:
    return Decimal(5).scaleb(int(figure.as_tuple().exponent) - 1)


def check_possible(values: Values) -> None:
    """Refuse figures that no data could have."""

    def refuse(name: str, rule: str) -> InputError:
        sources = [each for each in needed(values.plan, [name]) if each in values.given]
        origin = "is" if name in values.given else f"would come out of {listed(sources)} as"
        return InputError(f"{name} {origin} {shown(values[name])}, but {rule}. Check the figures.")

    for name in filter(values.given.__contains__, ("sum_xx", "sum_yy", "sum_xy")):
        totals = {"n": "n"} | {f"mean_{v}": f"sum_{v} (or mean_{v})" for v in name[-2:]}
        if absent := [v for k, v in totals.items() if k not in values]:
            raise InputError(f"{name} is of no use without {listed(absent)}. Add that.")
    # From the six moments, all else is possible if Sxx, Syy and r are.
    is_plain = values.given.keys() <= {*MOMENTS, *CHOICES}
    spreads = {"X": ("sd_x", "var_x", "sxx"), "Y": ("sd_y", "var_y", "syy", "ss_total")}
    for role, names in spreads.items():
        # Blame a given figure if there is one, and otherwise the first that was worked out.
        for name in filter(names.__contains__, (*values.given, *(() if is_plain else values.plan))):
            if (spread := values.get(name)) == 0:
                raise constant(role, role)
            if spread is not None and spread < 0:
                raise refuse(name, "a spread cannot be negative")
    if not -1 <= (values.get("r") or 0) <= 1:
        raise refuse("r", "r lies from −1 to 1")
    if is_plain:
        return
    if not 0 <= (values.get("r_squared") or 0) <= 1:
        raise refuse("r_squared", "it lies from 0 to 1")
    for name in (
        "f",
        "ss_regression",
        "ss_residual",
        "ms_residual",
        "residual_sd",
        "se_slope",
        "se_intercept",
    ):
        if (values.get(name) or 0) < 0:
            raise refuse(name, "it cannot be negative")


def stand_ins(values: Values) -> Iterator[Values]:
    """Fill in what the summary leaves open, so that the numeric engine can build points.

    The made-up figures cannot affect any result that the summary does fix, and are never shown.
    """
    # An early choice can clash with a given figure, so there are other orders to fall back on.
    shapes = list(permutations([("r", None), ("sxx", 1), ("syy", 1)]))
    means = (("mean_x", 0), ("mean_y", 0))
    scatter = [("ms_residual", None)] * ("se_intercept" in values.given)
    for order in [
        *(shape + means for shape in shapes),
        *((("mean_x", 1), *s, *means) for s in shapes),
    ]:
        filled = values
        with suppress(Undefined), precisely():
            for name, figure in [("n", 12), *scatter, *order]:
                if filled.get(name) is None:
                    value = _plausible(filled, name, figure)
                    filled = Values(values.graph, {**filled.given, name: value})
        if None not in map(filled.get, MOMENTS) and _hang_together(filled):
            yield filled


def _hang_together(values: Values) -> bool:
    """Figures can each be possible, and yet give a flat line a trend, or a perfect fit an F."""
    if min(values["sxx"], values["syy"]) <= 0:
        return False
    if values.given.keys() <= {*MOMENTS, *CHOICES}:
        return True
    r = Values(values.graph, {name: values[name] for name in MOMENTS})["r"]
    has_scatter = values.get("ms_residual") or values.given.keys() & {"f", "t_slope"}
    return not (has_scatter and 1 - abs(r) < PERFECT / 10)


def _plausible(values: Values, name: str, usual: int | None) -> Decimal:
    if name == "r":
        return _plausible_r(values)
    # The intercept's variance has two parts: that of the mean of Y, and one that grows with x̄.
    if "se_intercept" in values.given and name == "ms_residual":
        return Decimal(values["n"] * values["se_intercept"] ** 2 / 2)
    if "se_intercept" in values.given and name == "mean_x" and values.get("se_slope"):
        beyond = values["se_intercept"] ** 2 - values["ms_residual"] / values["n"]
        return Decimal(abs(beyond).sqrt() / values["se_slope"])
    return Decimal(usual or 0)


def _plausible_r(values: Values) -> Decimal:
    signs = [
        each
        for name in ("slope", "sxy", "covariance", "t_slope")
        if (each := values.get(name)) is not None
    ]
    if 0 in signs:
        return Decimal(0)
    if Decimal(0) in map(values.get, ("ss_residual", "ms_residual", "residual_sd", "se_slope")):
        return Decimal(1).copy_sign(signs[0] if signs else 1)
    square = values.get("r_squared")
    return (Decimal("0.5") if square is None else square.sqrt()).copy_sign(signs[0] if signs else 1)


def lacking(values: Values, name: str) -> str:
    """The fewest further figures that would bring the quantity within reach."""
    choices = [each for each in CHOICES if each not in values]
    everything = values.graph.plan(frozenset([*values.given, *choices, *MOMENTS]))
    if name not in everything and name not in MOMENTS:
        return "the rows themselves"
    chosen = [each for each in choices if each in needed(everything, [name])]
    # Once R² is known, only the direction of the line may be wanting.
    unsigned = "r_squared" in values and "r" not in values
    signs = ["slope"] * (unsigned and "r" in needed(everything, [name]))
    absent = [each for each in (*signs, *MOMENTS) if each not in values]
    extra = next(
        extra
        for size in range(len(absent) + 1)
        for extra in combinations(absent, size)
        if name in extra or name in values.graph.plan(frozenset([*values.given, *chosen, *extra]))
    )
    return listed([_REMEDIES[each] for each in (*extra, *chosen)])
