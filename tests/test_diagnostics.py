"""The checks: their figures against R, and their readings on data whose faults are known."""

import json
from decimal import Decimal

import numpy as np
import pytest

import tutor
from tests.support import SHARED, command, needs_shared
from tutor.stats import numeric_models
from tutor.stats.diagnostics import diagnose
from tutor.stats.diagnostics.measures import QUARTILES
from tutor.stats.diagnostics.shapiro import shapiro
from tutor.stats.numeric import Points

REFERENCE = SHARED / "data" / "reference.json"
R = json.loads(REFERENCE.read_text()) if REFERENCE.exists() else {}
X = np.linspace(1, 10, 40)
NOISE = np.random.default_rng(3).standard_normal(40)


def checks(source):
    return diagnose(source).to_dict()["checks"]


def problems(source):
    return {name: c["finding"] for name, c in checks(source).items() if c["verdict"] == "problem"}


@needs_shared
@pytest.mark.parametrize("file", R)
def test_every_value_matches_r(file):
    sample = tutor.load(SHARED / "data" / file, transform_y=R[file].get("transform_y"))
    values = diagnose(sample).values
    for name, expected in R[file]["diagnose"].items():
        noise = 1e-12 if expected < 1e-12 else 0
        assert values[name] == pytest.approx(expected, rel=1e-8, abs=noise), name


@needs_shared
@pytest.mark.parametrize(
    ("file", "quartiles", "others"),
    [
        (
            "lions",
            "-2.5449 -1.1117 -0.5285 0.9635 4.3421",
            "shapiro_residuals=0.93879 p_shapiro_residuals=0.0692 slope_without=8.85",
        ),
        ("prairie_printout", "-0.82774 -0.25344 -0.00426 0.27498 0.75240", ""),
        (
            "boobies",
            "",
            "shapiro_x=0.95783 p_shapiro_x=0.3965 shapiro_y=0.91575 p_shapiro_y=0.04709",
        ),
    ],
)
def test_the_lecture_figures_come_out(file, quartiles, others):
    values = diagnose(tutor.load(SHARED / "data" / f"{file}.csv")).values
    printed = dict(zip(QUARTILES, quartiles.split(), strict=False))
    printed |= dict(pair.split("=") for pair in others.split())
    assert {k: str(Decimal(values[k]).quantize(Decimal(v))) for k, v in printed.items()} == printed


@needs_shared
def test_the_lions_are_told_to_take_logs_and_that_cures_them():
    path = SHARED / "data" / "lions.csv"
    outcome = json.loads(command(f"diagnose {path} --format json").out)
    advice = outcome["checks"]["equal_variance"]["next"][0]
    assert advice == f"tutor diagnose {path} --transform-y ln"
    cured = json.loads(command(f"{advice.removeprefix('tutor ')} --format json").out)["values"]
    assert cured["p_breusch_pagan"] == pytest.approx(0.54, abs=0.005)
    assert (cured["intercept"], cured["slope"]) == pytest.approx((0.54495168, 2.30777335), 1e-8)


def test_anscombe_gets_four_readings():
    assert [problems(tutor.load(f"anscombe-{k}")) for k in (1, 2, 3, 4)] == [
        {},
        {"linearity": "the relation is curved"},
        {"influence": "an outlier: point 3"},
        {"influence": "the slope rests on point 8 alone"},
    ]


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (X + NOISE, {}),
        (np.exp(0.5 * X + 0.1 * NOISE), {"linearity": "the relation is curved"}),
        (X + 3 * np.sin(1.2 * (X - 5.5)) + NOISE, {"linearity": "the relation is curved"}),
        (X + NOISE * X**1.5 / 5, {"equal_variance": "unequal variance"}),
        (X + NOISE + 15 * (X == 10), {"influence": "an outlier: point 40"}),
        (X + NOISE + 12 * np.isin(np.arange(40), [5, 30]), {"influence": "outliers: 2 points"}),
    ],
)
def test_one_fault_is_not_reported_as_several(y, expected):
    assert problems(tutor.Sample(X, y)) == expected


def test_skew_is_seldom_taken_for_outliers():
    errors = np.random.default_rng(0).exponential(size=(10, 40))
    found = [problems(tutor.Sample(X, X + each)) for each in errors]
    assert sum(each.get("normality", "").endswith("to the right") for each in found) >= 7
    assert sum("influence" in each for each in found) <= 1


def test_a_large_sample_is_not_failed_over_a_trifle():
    x, noise = np.random.default_rng(0).standard_normal((2, 6000))
    result = diagnose(tutor.Sample(x, x + 0.06 * x**2 + noise))
    assert result.values["p_quadratic"] < 0.001 and "shapiro_residuals" not in result.values
    assert result.to_dict()["checks"]["linearity"]["verdict"] == "fine"


@pytest.mark.parametrize("name", ["calcium", "mammal-brains", "anscombe-3", "cats"])
def test_every_command_that_is_offered_runs(name):
    offered = json.loads(command(f"diagnose {name} --format json").out)["checks"]
    lines = {line for check in offered.values() for line in check["next"]}
    assert len(lines) > 1
    assert {command(f"{line.removeprefix('tutor ')} --format json").status for line in lines} == {0}


@pytest.mark.parametrize(
    ("x", "y", "absent", "said"),
    [
        ([1, 2, 4], [1, 3, 2], "p_quadratic", "too few points"),
        ([1, 2, 3, 4, 5], [0.1, 0.2, 0.3, 0.4, 0.5], "breusch_pagan", "exactly on the line"),
        ([1, 1, 1, 2, 2, 2], [1, 2, 4, 3, 5, 6], "p_lack_of_fit", "only two values of X"),
        ([1, 1, 1, 1, 9], [1, 2, 4, 3, 5], "max_cooks_distance", "leverage of 1"),
        ([1, 2, 3, 4, 5], [1, 4, 9, 16, 25], "f_quadratic", "exactly on a parabola"),
        ([1, 1, 2, 2, 3, 3], [0, 2, 1, 3, 2, 4], "breusch_pagan", "no clear sign of unequal"),
        ([1, 2, 3, 4, 5, 6], [1, 2, 9, 4, 5, 6], "t_outlier", "an outlier: point 3"),
    ],
)
def test_what_is_undefined_is_left_out(x, y, absent, said):
    result = diagnose(tutor.Sample(x, y))
    assert absent not in json.loads(result.to_json())["values"]
    assert said in " ".join(repr(result).split())


def test_units_and_origin_change_nothing():
    y = (X + NOISE).round(2)
    plain, moved = (diagnose(tutor.Sample(*s)).values for s in ((X, y), (X * 1e-9, y + 1e8)))
    for name in ("breusch_pagan", "p_quadratic", "max_cooks_distance", "p_shapiro_residuals"):
        assert moved[name] == pytest.approx(plain[name], rel=1e-6)


@pytest.mark.parametrize("n", [*range(3, 14), 5000])
def test_shapiro_wilk_agrees_with_scipy_at_each_branch(n):
    from scipy import stats

    values = np.random.default_rng(n).standard_t(8, n)
    assert shapiro(values) == pytest.approx(tuple(stats.shapiro(values)), rel=1e-4)


def test_the_second_engine_keeps_its_digits_in_a_huge_sample():
    x, noise = np.random.default_rng(0).random((2, 500_000))
    cooks, _ = numeric_models.influence(x, noise)
    again = numeric_models.point(Points((0, 0), x, 100 * x + noise), cooks.argmax())
    assert again["cooks_distance"] == pytest.approx(cooks.max(), rel=1e-11, abs=0)


def test_an_experiment_is_not_asked_for_a_normal_x():
    assert checks(tutor.load("calcium"))["xy"]["finding"] == "X was set, not sampled"


def test_nothing_is_shown_if_the_engines_differ(monkeypatch):
    monkeypatch.setattr(numeric_models, "breusch_pagan", lambda u, residuals: (1.0, 0.5))
    with pytest.raises(tutor.Disagreement):
        diagnose(tutor.load("cats"))


def test_the_screen_warns_about_design_and_size(monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    outcome = command("diagnose anscombe-3")
    assert "only from how the data were collected" in outcome.prose
    assert "A small sample passes tests easily" in outcome.prose
    assert outcome.out.isascii() and max(map(len, outcome.out.split("\n"))) <= 80


def test_a_summary_says_how_to_attach_rows():
    outcome = command("diagnose lions")
    assert outcome.status == 2 and "tutor data add FILE" in outcome.err


def test_two_far_points_that_hide_each_other_are_found():
    y = [5.2, 4.1, 5.9, 4.6, 5.5, 4.3, 5.4, 4.5, 5.1, 4.8, 15, 15.2]
    said = " ".join(str(tutor.diagnose(tutor.Sample([*range(1, 11), 40, 40], y))).split())
    assert "the slope leans on 2 points" in said and "the relation is curved" not in said


def test_a_point_is_given_with_its_line_in_the_file(tmp_path):
    rows = [f"{x},{2 * x + (-1) ** x / 3 + 50 * (x == 6)}" for x in range(12)]
    (tmp_path / "lab.csv").write_text("\n".join(["Lab 6", "", "dose,rate", *rows]))
    assert "on line 10)" in command(f"diagnose {tmp_path}/lab.csv").prose


def test_a_mistyped_value_does_not_make_a_curve_look_straight():
    x = [4.2, 5.1, 6.3, 3.8, 7.4, 8.8, 9.5, 5.9, 10.6, 6.9, 12.1, 4.7, 8.1]
    y = [8.1, 12.4, 17.9, 6.9, 27, 35.2, 45.8, 16, 50.1, 23.3, 72.5, 10.2, 3.12]
    plain, logged = (
        tutor.diagnose(tutor.Sample(x, y, transform_y=scale)).to_dict()["checks"]["linearity"]
        for scale in (None, "ln")
    )
    assert "--without 13" in plain["next"][0] and "-x ln --transform-y ln" in plain["next"][1]
    assert logged["verdict"] != "fine" and "--without 13" in logged["next"][0]


def test_no_transform_is_offered_that_bends_a_standard_curve_further():
    x, y = [0, 100, 200, 400, 600, 800, 1000], [0.002, 0.118, 0.231, 0.438, 0.655, 0.842, 1.021]
    check = tutor.diagnose(tutor.Sample(x, y)).to_dict()["checks"]["linearity"]
    assert "fair approximation" in check["reading"] and "transform" not in str(check["next"])


@pytest.mark.parametrize(
    ("source", "said"), [("anscombe-1", "you can use the line"), ("anscombe-2", "Deal with")]
)
def test_the_checks_end_by_saying_whether_the_line_will_do(source, said):
    assert said in command(f"diagnose {source}").prose.split("In short")[1]


def test_a_line_with_no_clear_slope_is_not_passed_for_use():
    rows = tutor.Sample(range(10), [5.1, 4.4, 5.9, 4.9, 5.3, 4.1, 5.6, 5.0, 4.7, 5.4])
    assert "no relation has been shown" in " ".join(str(tutor.diagnose(rows)).split())


@pytest.mark.parametrize(("column", "factor"), [(0, 10), (0, 0.1), (1, 10), (1, 0.1)])
def test_a_misplaced_decimal_point_is_found_on_a_curve(column, factor):
    x = np.linspace(12, 28, 21)
    rows = np.array([x, x**3 / 3000 * (1 + 0.04 * np.sin(7 * x))])
    assert "stands far apart" not in str(tutor.diagnose(tutor.Sample(*rows)))
    rows[column, 14] *= factor
    checks = tutor.diagnose(tutor.Sample(*rows)).to_dict()["checks"]
    assert "bends upwards" in checks["linearity"]["reading"]
    assert checks["influence"]["finding"] == "point 15 stands far apart"
    assert tutor.solve(tutor.Sample(*rows)).to_dict()["notes"][-1].startswith("Point 15 ")
