"""Simulated students. They share no code with the marker: each formula is typed out again here."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache

import numpy as np
from scipy import special

QUANTITIES = [
    "covariance", "r", "r_squared", "se_r", "t_r", "p_r", "r_lower", "r_upper", "slope",
    "intercept", "ss_regression", "ss_residual", "ms_residual", "residual_sd", "f", "se_slope",
    "t_slope", "p_slope", "slope_lower", "slope_upper", "se_intercept", "intercept_lower",
    "intercept_upper", "prediction", "residual", "mean_lower", "mean_upper", "individual_lower",
    "individual_upper",
]  # fmt: skip


def to_figures(value, figures):
    exact = Decimal(f"{value:.13e}")
    return Context(prec=figures, rounding=ROUND_HALF_UP).plus(exact)


def problem(random):
    """n from 8 to 40, |r| from 0.3 to 0.9, either sign, and scales over three decades."""
    while True:
        n = int(random.integers(8, 41))
        rho = random.uniform(0.3, 0.9) * random.choice([-1, 1])
        u, noise = random.standard_normal((2, n))
        scale_x, scale_y = 10 ** random.uniform(-1, 2, 2)
        x = scale_x * (random.uniform(1, 4) + u)
        y = scale_y * (random.uniform(1, 4) + rho * u + math.sqrt(1 - rho**2) * noise)
        if 0.3 <= abs(np.corrcoef(x, y)[0, 1]) <= 0.9:
            break
    dx, dy = x - x.mean(), y - y.mean()
    figures = {"mean_x": x.mean(), "mean_y": y.mean(), "sxx": dx @ dx, "syy": dy @ dy}
    figures = {k: float(to_figures(v, 6)) for k, v in (figures | {"sxy": dx @ dy}).items()}
    at = x.mean() + random.choice([-1, 1]) * random.uniform(0.8, 1.8) * x.std()
    observed = y.mean() + random.uniform(-2, 2) * y.std()
    return figures | {"n": n}, float(to_figures(at, 3)), float(to_figures(observed, 3))


def formulas(g, k):
    """The routes to each quantity. g gets an earlier value, and k rounds within a step."""
    n, sqrt = g("n"), math.sqrt

    def h():
        return k(k(1 / n) + k(k(k(g("at") - g("mean_x")) ** 2) / g("sxx")))

    def fisher(sign):
        return [lambda: math.tanh(k(g("z") + sign * k(1.96 * g("se_z"))))]

    def limit(centre, se, sign):
        return [lambda: g(centre) + sign * k(g("t_critical") * g(se))]

    routes = {
        "sd_x": [lambda: sqrt(k(g("sxx") / (n - 1)))],
        "sd_y": [lambda: sqrt(k(g("syy") / (n - 1)))],
        "covariance": [lambda: g("sxy") / (n - 1)],
        "r": [
            lambda: g("sxy") / k(sqrt(k(g("sxx") * g("syy")))),
            lambda: g("sxy") / k(k(sqrt(g("sxx"))) * k(sqrt(g("syy")))),
            lambda: g("covariance") / k(g("sd_x") * g("sd_y")),
        ],
        "r_squared": [lambda: g("r") ** 2, lambda: k(g("slope") * g("sxy")) / g("syy")],
        "se_r": [lambda: sqrt(k(k(1 - k(g("r") ** 2)) / (n - 2)))],
        "t_r": [
            lambda: g("r") / g("se_r"),
            lambda: g("r") * k(sqrt(k((n - 2) / k(1 - k(g("r") ** 2))))),
        ],
        "p_r": [lambda: 2 * special.stdtr(n - 2, -abs(g("t_r")))],
        "z": [lambda: math.atanh(g("r"))],
        "se_z": [lambda: sqrt(k(1 / (n - 3)))],
        "r_lower": fisher(-1),
        "r_upper": fisher(1),
        "slope": [lambda: g("sxy") / g("sxx"), lambda: g("r") * k(g("sd_y") / g("sd_x"))],
        "intercept": [lambda: g("mean_y") - k(g("slope") * g("mean_x"))],
        "ss_regression": [
            lambda: g("slope") * g("sxy"),
            lambda: k(g("sxy") ** 2) / g("sxx"),
            lambda: k(g("r") ** 2) * g("syy"),
        ],
        "ss_residual": [
            lambda: g("syy") - g("ss_regression"),
            lambda: g("syy") * k(1 - g("r_squared")),
        ],
        "ms_residual": [lambda: g("ss_residual") / (n - 2)],
        "residual_sd": [lambda: sqrt(g("ms_residual"))],
        "f": [lambda: g("ss_regression") / g("ms_residual"), lambda: g("t_slope") ** 2],
        "se_slope": [
            lambda: sqrt(k(g("ms_residual") / g("sxx"))),
            lambda: g("residual_sd") / k(sqrt(g("sxx"))),
        ],
        "t_slope": [lambda: g("slope") / g("se_slope"), lambda: g("r") / g("se_r")],
        "p_slope": [lambda: 2 * special.stdtr(n - 2, -abs(g("t_slope")))],
        "t_critical": [lambda: special.stdtrit(n - 2, 0.975)],
        "se_intercept": [
            lambda: sqrt(k(g("ms_residual") * k(k(1 / n) + k(k(g("mean_x") ** 2) / g("sxx")))))
        ],
        "prediction": [
            lambda: g("intercept") + k(g("slope") * g("at")),
            lambda: g("mean_y") + k(g("slope") * k(g("at") - g("mean_x"))),
        ],
        "residual": [lambda: g("observed") - g("prediction")],
        "se_mean": [
            lambda: sqrt(k(g("ms_residual") * h())),
            lambda: g("residual_sd") * k(sqrt(h())),
        ],
        "se_individual": [
            lambda: sqrt(k(g("ms_residual") * k(1 + h()))),
            lambda: g("residual_sd") * k(sqrt(k(1 + h()))),
        ],
    }
    for name in ("slope", "intercept", "mean", "individual"):
        centre = name if name in routes else "prediction"
        routes[f"{name}_lower"] = limit(centre, f"se_{name}", -1)
        routes[f"{name}_upper"] = limit(centre, f"se_{name}", 1)
    return routes


def slips(g):
    """The catalogue of slips, as (name, quantity, value). g gets a right value."""
    n, r, s, t, sqrt = g("n"), g("r"), g("residual_sd"), g("t_slope"), math.sqrt
    xbar, ybar, sxx, syy, sxy, b = map(g, ("mean_x", "mean_y", "sxx", "syy", "sxy", "slope"))
    h, tc, yhat = 1 / n + (g("at") - xbar) ** 2 / sxx, g("t_critical"), g("prediction")
    yield from [
        ("sxx-uncentred", "sxx", sxx + n * xbar**2),
        ("sxx-variance", "sxx", sxx / (n - 1)),
        ("sxy-uncentred", "sxy", sxy + n * xbar * ybar),
        ("cov-over-n", "covariance", sxy / n),
        ("r-no-root", "r", sxy / (sxx * syy)),
        ("r-sum-over-sds", "r", (n - 1) * r),
        ("r-gave-r2", "r", r**2),
        ("r-lost-sign", "r", abs(r)),
        ("r2-gave-r", "r_squared", abs(r)),
        ("r2-unexplained", "r_squared", 1 - r**2),
        ("r2-adjusted", "r_squared", 1 - (1 - r**2) * (n - 1) / (n - 2)),
        ("ser-n", "se_r", sqrt((1 - r**2) / n)),
        ("ser-n-1", "se_r", sqrt((1 - r**2) / (n - 1))),
        ("ser-no-root", "se_r", (1 - r**2) / (n - 2)),
        ("ser-r-unsquared", "se_r", sqrt((1 - r) / (n - 2))),
        ("b-over-syy", "slope", sxy / syy),
        ("b-inverted", "slope", sxx / sxy),
        ("b-gave-r", "slope", r),
        ("a-plus", "intercept", ybar + b * xbar),
        ("a-means-swapped", "intercept", xbar - b * ybar),
        ("a-gave-slope", "intercept", b),
        ("yhat-no-intercept", "prediction", b * g("at")),
        ("resid-reversed", "residual", yhat - g("observed")),
        ("ssres-gave-ssreg", "ss_residual", b * sxy),
        ("ssres-r-unsquared", "ss_residual", syy * (1 - r)),
        ("msres-n-1", "ms_residual", g("ss_residual") / (n - 1)),
        ("s-no-root", "residual_sd", s**2),
        ("f-ratio-of-ss", "f", b * sxy / g("ss_residual")),
        ("f-inverted", "f", 1 / t**2),
        ("f-gave-t", "f", abs(t)),
        ("se-no-root", "se_slope", s**2 / sxx),
        ("se-like-mean", "se_slope", s / sqrt(n)),
        ("t-over-s", "t_slope", b / s),
        ("p-one-tail", "p_slope", special.stdtr(n - 2, -abs(t))),
        ("p-normal", "p_slope", 2 * special.ndtr(-abs(t))),
    ]
    for end, sign in (("lower", -1), ("upper", 1)):
        yield "rho-no-fisher", f"r_{end}", r + sign * 1.96 * g("se_r")
        yield "rho-left-in-z", f"r_{end}", math.atanh(r) + sign * 1.96 / sqrt(n - 3)
        for name in ("slope", "intercept"):
            se, one_tail = g(f"se_{name}"), special.stdtrit(n - 2, 0.95)
            yield "ci-z", f"{name}_{end}", g(name) + sign * 1.96 * se
            yield "ci-one-tail", f"{name}_{end}", g(name) + sign * one_tail * se
        yield "ci-gave-pi", f"mean_{end}", yhat + sign * tc * s * sqrt(1 + h)
        yield "ci-no-distance", f"mean_{end}", yhat + sign * tc * s * sqrt(1 / n)
        yield "pi-no-one", f"individual_{end}", yhat + sign * tc * s * sqrt(h)
        yield "pi-scatter-only", f"individual_{end}", yhat + sign * tc * s


def student(given, random=None, figures=None, mistaken=None):
    """A function from a quantity to this student's value. Without `random`, the first routes."""
    habit = random.choice([1, 1, 0.5]) if figures else 0
    within = random.choice([0, 0.5, 1]) if figures else 0

    def keep(value, chance):
        return float(to_figures(value, figures)) if chance and random.random() < chance else value

    @cache
    def get(name):
        if name in (mistaken or {}):
            return mistaken[name]
        if name in given:
            return given[name] if name == "n" else keep(given[name], habit)
        ways = routes[name]
        return keep(ways[random.integers(len(ways)) if random else 0](), habit)

    routes = formulas(get, lambda value: keep(value, within))
    return get
