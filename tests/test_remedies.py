"""Weights, curves, comparisons and leaving a point out."""

from decimal import Decimal

import numpy as np
import pytest

import tutor
from tests.support import SHARED, command, needs_shared
from tutor.algebra.arithmetic import evaluate
from tutor.algebra.grammar import parse
from tutor.stats import numeric_models
from tutor.stats.remedies import compare, fit


def shared(name):
    return tutor.load(SHARED / "data" / f"{name}.csv")


@needs_shared
@pytest.mark.parametrize(
    ("result", "figures"),
    [
        (
            lambda: fit(shared("lions"), "weighted"),
            "intercept=1.0943425 se_intercept=0.44946196 slope=9.9787623 se_slope=1.66283462",
        ),
        (lambda: compare(shared("lions")), "aic_line=127.52016 aic_quadratic=129.47627"),
        (
            lambda: fit(shared("puromycin_treated"), "michaelis-menten"),
            "vmax=212.68 se_vmax=6.947 k=0.06412 se_k=0.008281",
        ),
        (lambda: fit(shared("lions"), without=30), "slope_without=8.85 cooks_distance=0.86"),
    ],
)
def test_the_values_match_r(result, figures):
    values, printed = result().values, dict(pair.split("=") for pair in figures.split())
    assert {k: str(Decimal(values[k]).quantize(Decimal(v))) for k, v in printed.items()} == printed


@pytest.mark.parametrize("digits", [3, 5, 9])
@pytest.mark.parametrize("step", [1, 3])
def test_each_line_of_working_gives_its_result(step, digits):
    calcium = tutor.load("calcium")
    sample = tutor.Sample(calcium.x[::step], calcium.y[::step])
    results = [fit(sample, model, at=5, digits=digits) for model in ("quadratic", "mm", "wls")]
    results += [fit(sample, without=1, digits=digits), compare(sample, digits)]
    for result in results:
        steps = result.to_dict()["steps"]
        assert sum(len(step["arithmetic"]) > 1 for step in steps) >= 4
        for *lines, printed in (step["arithmetic"] for step in steps):
            half_unit = Decimal(5).scaleb(Decimal(printed).as_tuple().exponent - 1)
            assert all(abs(evaluate(parse(line)) - Decimal(printed)) <= half_unit for line in lines)


@pytest.mark.parametrize(("weights", "power"), [("1/x", -1), ("1 / X²", -2), ("x", 1)])
def test_weights_agree_with_polyfit(weights, power):
    cats = tutor.load("cats")
    line, covariance = np.polyfit(cats.x, cats.y, 1, w=cats.x ** (power / 2), cov=True)
    values = fit(cats, weights=weights).values
    assert [values["slope"], values["intercept"]] == pytest.approx(line)
    assert [values["se_slope"], values["se_intercept"]] == pytest.approx(np.diag(covariance) ** 0.5)


def test_a_quadratic_on_log_scales_is_carried_back():
    sample = tutor.load("radiation", transform_x="sqrt", transform_y="ln")
    curve = np.polyfit(sample.x, sample.y, 2)
    values = fit(sample, "quadratic", at=4).values
    assert [values[f"quadratic_{k}"] for k in "cba"] == pytest.approx(curve)
    assert values["prediction_original"] == pytest.approx(np.exp(np.polyval(curve, 2)))


def test_exact_curves_are_recovered_and_not_tested():
    x = np.array([0.5, 1, 2, 4, 8])
    saturating = tutor.Sample(x, 7 * x / (3 + x))
    values = fit(saturating, "mm").values
    assert (values["vmax"], values["k"]) == pytest.approx((7, 3)) and "se_k" not in values
    assert "p_quadratic" not in fit(tutor.Sample(x, x**2), "quadratic").values
    assert "undefined" in repr(compare(saturating))


def test_the_comparison_prefers_what_made_the_data():
    x = np.repeat([0.5, 1, 2, 4, 8, 16], 5)
    noise = np.random.default_rng(0).normal(0, 0.2, 30)
    values = compare(tutor.Sample(x, 7 * x / (3 + x) + noise)).values
    aics = [values[f"aic_{name}"] for name in ("saturating", "quadratic", "line", "flat")]
    assert aics == sorted(aics)


def test_flat_data_far_from_zero_still_give_their_k():
    """The best K is tiny here, and the sum of squares barely depends on it."""
    random = np.random.default_rng(0)
    for x in random.uniform(170, 230, (6, 30)):
        y = 10 * x / (0.3 + x) + random.normal(0, 0.001, 30)
        assert fit(tutor.Sample(x, y), "mm").values["k"] == pytest.approx(0.3, abs=0.15)


def test_a_close_call_goes_to_the_simpler_model():
    text = command("compare ducks").prose
    assert "Prefer the simplest of these: the line." in text
    assert "Never use them, or R², to choose between Y and a transform of Y" in text


def test_leaving_points_out():
    result = fit(tutor.load("anscombe-3"), without=3)
    assert result.values["slope_without"] == pytest.approx(0.34539, abs=1e-5)
    assert fit(tutor.load("cats"), without="1, 2,2").values["n_without"] == 95
    changed = fit(tutor.Sample([1, 2, 3, 4, 30], [2, 1, 2, 1, 20]), without=[5])
    assert "The conclusion changes" in repr(changed)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit cats", "Name a model"),
        ("fit cats quadric", "Did you mean quadratic?"),
        ("fit cats quadratic --without 3", "plain line"),
        ("fit cats quadratic --weights 1/x", "Only the weighted model"),
        ("fit cats weighted --weights 1/y", "--weights must be"),
        ("fit cats weighted --at -1", "above 0"),
        ("fit cats --without 98", "from 1 to 97"),
        ("fit cats --without 1.5", "from 1 to 97"),
        ("fit cats mm --transform-y ln", "original scales"),
        ("fit radiation mm", "do not rise from 0"),
        ("fit anscombe-4 quadratic", "3 or more"),
        ("fit anscombe-4 --without 8", "does not vary"),
        ("compare lions", "tutor data add FILE"),
    ],
)
def test_refusals_name_the_cause(line, cause):
    outcome = command(line)
    assert outcome.status == 2 and cause in " ".join(outcome.err.split())


def test_a_curve_that_bends_up_never_levels_off():
    with pytest.raises(tutor.InputError, match="never level off"):
        fit(tutor.Sample([1, 2, 3, 4], [1, 4, 10, 16]), "mm")


@pytest.mark.parametrize(
    ("engine", "name", "model"),
    [
        ("weighted", "se_slope", "wls"),
        ("michaelis_menten", "k", "mm"),
        ("quadratic", "sqy", "quadratic"),
    ],
)
def test_nothing_is_shown_if_the_engines_differ(monkeypatch, engine, name, model):
    right = getattr(numeric_models, engine)

    def wrong(*args, **options):
        results = right(*args, **options)
        return results | {name: results[name] * (1 + 1e-7)}

    monkeypatch.setattr(numeric_models, engine, wrong)
    with pytest.raises(tutor.Disagreement):
        fit(tutor.load("calcium"), model)


def test_a_comparison_names_a_point_that_may_decide_it():
    assert "Far from the line: point 3" in command("compare anscombe-3").prose
    assert "Far from the line" not in command("compare anscombe-1").prose


def test_a_weighted_fit_says_whether_the_weights_have_helped():
    x = [1 + each // 2 for each in range(40)]
    rows = tutor.Sample(x, [2 * v + (-1) ** i * v * (1 + i % 3) / 9 for i, v in enumerate(x)])
    for weights, said in (("1/x^2", "no steady change left"), ("x", "no cure")):
        text = " ".join(str(tutor.fit(rows, "weighted", weights=weights)).split())
        assert said in text and "both fits find evidence" in text
