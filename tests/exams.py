"""What the tests of exams share, and a textbook written apart from the tutor's own formulas."""

import csv
import json
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from math import sqrt

from scipy import stats

from tests.support import command

FIVE_QUESTIONS = """
title = "Midterm"
[[question]]
data = "lions"
ask = ["slope", "intercept"]
plot = "scatter"
[[question]]
data = "boobies"
ask = ["r", "se_r", "t_r"]
[[question]]
data = "prairie"
ask = ["ss_residual", "ms_regression", "ms_residual", "f"]
[[question]]
data = "lions"
ask = ["prediction", "individual_lower", "individual_upper"]
[[question]]
data = "boobies"
ask = ["r_squared"]
style = "choice"
"""


def attempt(folder, spec, options="--versions 3 --seed 1 --format json", name="out"):
    (path := folder / "spec.toml").write_text(spec, encoding="utf-8")
    return command(f"exam {path} {options} -o {folder / name}")


def write_exam(folder, spec, options="--versions 3 --seed 1 --format json", name="out"):
    outcome = attempt(folder, spec, options, name)
    assert outcome.status == 0, outcome.err
    return json.loads((folder / name / "exam.json").read_text(encoding="utf-8"))


def parts(version):
    return [part for question in version["questions"] for part in question["parts"]]


def write_sheet(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)


def to_figures(value, figures):
    return float(Context(figures, ROUND_HALF_UP).plus(Decimal(f"{value:.13g}")))


@cache
def t(p, df):
    return float(stats.t.ppf(p, df))


def margin(v, k, h):
    return k(v("tc") * k(sqrt(k(v("ms_residual") * k(h)))))


def leverage(v, k):
    return k(1 / v("n")) + k(k(k(v("at") - v("mean_x")) ** 2) / v("sxx"))


# For each quantity, its routes. `v` gives another quantity, and `k` may round a step.
ROUTES = {
    "slope": [lambda v, k: v("sxy") / v("sxx")],
    "intercept": [lambda v, k: v("mean_y") - k(v("slope") * v("mean_x"))],
    "r": [
        lambda v, k: v("sxy") / k(sqrt(k(v("sxx") * v("syy")))),
        lambda v, k: v("sxy") / k(k(sqrt(v("sxx"))) * k(sqrt(v("syy")))),
    ],
    "r_squared": [lambda v, k: v("r") ** 2],
    "se_r": [lambda v, k: sqrt(k(k(1 - k(v("r") ** 2)) / (v("n") - 2)))],
    "t_r": [
        lambda v, k: v("r") / v("se_r"),
        lambda v, k: k(v("r") * k(sqrt(v("n") - 2))) / k(sqrt(k(1 - k(v("r") ** 2)))),
    ],
    "ss_regression": [
        lambda v, k: v("slope") * v("sxy"),
        lambda v, k: k(v("sxy") ** 2) / v("sxx"),
        lambda v, k: v("r_squared") * v("syy"),
        lambda v, k: k(v("slope") ** 2) * v("sxx"),
    ],
    "ss_residual": [
        lambda v, k: v("syy") - v("ss_regression"),
        lambda v, k: v("syy") * k(1 - v("r_squared")),
    ],
    "ms_regression": [lambda v, k: v("ss_regression")],
    "ms_residual": [lambda v, k: v("ss_residual") / (v("n") - 2)],
    "f": [lambda v, k: v("ms_regression") / v("ms_residual")],
    "tc": [lambda v, k: t(0.975, v("n") - 2)],
    "prediction": [
        lambda v, k: v("intercept") + k(v("slope") * v("at")),
        lambda v, k: v("mean_y") + k(v("slope") * k(v("at") - v("mean_x"))),
    ],
    "margin": [lambda v, k: margin(v, k, 1 + leverage(v, k))],
    "residual": [lambda v, k: v("observed") - v("prediction")],
    "individual_lower": [lambda v, k: v("prediction") - v("margin")],
    "individual_upper": [lambda v, k: v("prediction") + v("margin")],
}
SLIPS = {
    "b-over-syy": ("slope", lambda v: v("sxy") / v("syy")),
    "b-inverted": ("slope", lambda v: v("sxx") / v("sxy")),
    "b-gave-r": ("slope", lambda v: v("r")),
    "a-plus": ("intercept", lambda v: v("mean_y") + v("slope") * v("mean_x")),
    "a-means-swapped": ("intercept", lambda v: v("mean_x") - v("slope") * v("mean_y")),
    "a-gave-slope": ("intercept", lambda v: v("slope")),
    "r-no-root": ("r", lambda v: v("sxy") / (v("sxx") * v("syy"))),
    "r-gave-r2": ("r", lambda v: v("r") ** 2),
    "ser-n": ("se_r", lambda v: sqrt((1 - v("r") ** 2) / v("n"))),
    "ser-n-1": ("se_r", lambda v: sqrt((1 - v("r") ** 2) / (v("n") - 1))),
    "ser-no-root": ("se_r", lambda v: (1 - v("r") ** 2) / (v("n") - 2)),
    "ser-r-unsquared": ("se_r", lambda v: sqrt((1 - v("r")) / (v("n") - 2))),
    "ssres-gave-ssreg": ("ss_residual", lambda v: v("ss_regression")),
    "ssres-r-unsquared": ("ss_residual", lambda v: v("syy") * (1 - v("r"))),
    "msres-n-1": ("ms_residual", lambda v: v("ss_residual") / (v("n") - 1)),
    "f-ratio-of-ss": ("f", lambda v: v("ss_regression") / v("ss_residual")),
    "f-inverted": ("f", lambda v: 1 / v("f")),
    "f-gave-t": ("f", lambda v: sqrt(v("f"))),
    "yhat-no-intercept": ("prediction", lambda v: v("slope") * v("at")),
    "ci-z": ("tc", lambda v: 1.96),
    "ci-one-tail": ("tc", lambda v: t(0.95, v("n") - 2)),
    "pi-no-one": ("margin", lambda v: margin(v, float, leverage(v, float))),
    "pi-scatter-only": ("margin", lambda v: margin(v, float, 1)),
}


def student(given, keep=float, pick=lambda routes: routes[0], changed=None):
    """A function from a quantity to this student's value for it."""

    @cache
    def value(name):
        if name in (changed or {}):
            return changed[name]
        if name in given:
            return given[name] if name == "n" else keep(given[name])
        return keep(pick(ROUTES[name])(value, keep))

    return value


def slipped(given, slip):
    """The student who makes this slip and no other, or None if the figures do not allow it."""
    name, formula = SLIPS[slip]
    try:
        return student(given, changed={name: formula(student(given))})
    except KeyError:
        return None
