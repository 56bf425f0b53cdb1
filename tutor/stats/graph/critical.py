"""The values that t, r and F must pass to be significant, for courses that test from tables."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import special

from tutor.stats.graph.quantity import Quantity, Results


def _t(kind: str, tail: str, f: Callable[[Results], float]) -> Quantity:
    side = "on either side" if kind == "two" else "on the side of the alternative"
    return Quantity(
        f"t_{kind}_sided",
        f"t_{kind}",
        f"the critical t for the {kind}-sided test",
        f"reject the null hypothesis if t is further from 0 than this, {side}",
        f"t_quantile(1 - {tail}, df)",
        helper=True,
        check=lambda fit: np.sqrt(f(fit)),
    )


def _r_and_f(name: str, symbol: str, t: str, test: str) -> Iterator[Quantity]:
    """From a critical t. Only those that go with the confidence level are listed."""
    is_listed = name == "critical"
    yield Quantity(
        f"r_{name}",
        f"r_{symbol}",
        "the critical r",
        f"an r further from 0 than this is significant, in {test}",
        f"{t}/sqrt({t}^2 + df)",
        bounds=(0, 1),
        helper=not is_listed,
        extra=True,
        check=lambda fit: np.sin(np.arctan2(fit[f"t_{name}"], np.sqrt(fit["df"]))),
    )
    if name != "one_sided":
        yield Quantity(
            f"f_{name}",
            "F_crit" if is_listed else "F_test",
            "the critical F",
            "an F above this is significant" + ", at 1 − level" * is_listed,
            f"{t}^2",
            helper=not is_listed,
            extra=True,
            check=lambda fit: special.fdtri(
                1, fit["df"], fit["level"] if is_listed else 1 - fit["significance"]
            ),
        )


CRITICAL = [
    _t("one", "alpha_test", lambda fit: special.fdtri(1, fit["df"], 1 - 2 * fit["significance"])),
    _t("two", "alpha_test/2", lambda fit: fit["f_two_sided"]),
    *_r_and_f("critical", "crit", "t_crit", "a two-sided test at 1 − level"),
    *_r_and_f(
        "one_sided", "one", "t_one", "the one-sided test, if it is on the alternative's side"
    ),
    *_r_and_f("two_sided", "two", "t_two", "a two-sided test at this significance level"),
]
