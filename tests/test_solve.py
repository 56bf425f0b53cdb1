"""Sources, questions and refusals."""

import json
import math
import random
from random import Random

import numpy as np
import pytest
from scipy import stats

import tutor
from tests.support import command
from tutor.data.sources import FIGURES
from tutor.stats.analysis import Analysis
from tutor.stats.ranking import counted_p


def solved(options):
    outcome = command(f"solve {options} --format json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


def steps(options):
    return [step["quantity"] for step in solved(options)["steps"]]


def test_only_the_steps_that_the_question_needs():
    assert steps("lions --ask intercept") == ["slope", "intercept"]
    assert steps("lions --ask SE_r") == ["r", "se_r"]
    assert steps("--summary r=0.5,sd_x=2,sd_y=6,n=20 --ask slope") == ["slope"]


def test_the_default_is_the_line_r_with_its_test_and_the_anova():
    assert {"slope", "intercept", "r", "p_r", "f", "p_f"} <= set(steps("lions"))
    assert "Regression  138.54   1  138.54  49.751" in command("solve lions").out
    assert "Regression" not in command("solve lions --ask slope").out


@pytest.mark.parametrize(
    "summary",
    [
        "n=4,mean_x=3,mean_y=7,sxx=10,syy=50,sxy=20",
        "n=4,sum_x=12,sum_y=28,sum_xx=46,sum_yy=246,sum_xy=104",
        "N = 4; Σx = 12; Σy = 28; Σx² = 46; Σy² = 246; Σxy = 104",
        "n=4 x̄=3 ȳ=7 sx=1,8257418584 sy=4,0824829046 r=0,894427191",
        "n=4,mean_x=3,mean_y=7,var_x=3.3333333333,var_y=16.666666667,cov=6.6666666667",
        "n=4,b=2,a=1,mean_x=3,sxx=10,ms_residual=5",
        "n=4,mean_x=3,mean_y=7,sxx=10,syy=50,sxy=20,r=0.89,slope=2",
    ],
)
def test_each_way_of_stating_an_exercise_gives_the_same_answers(summary):
    expected = tutor.solve(tutor.Sample([1, 2, 4, 5], [4, 3, 11, 10]), "all", at=2).values
    values = solved(f"--summary '{summary}' --ask all --at 2")["values"]
    for name in ("slope", "intercept", "r", "p_r", "f", "individual_upper"):
        assert values[name] == pytest.approx(expected[name], rel=1e-7)


def test_it_solves_what_it_can_and_names_what_is_missing():
    result = solved("--summary n=24,r=0.534")
    assert result["values"]["t_r"] == pytest.approx(2.96242, abs=1e-5)
    assert result["missing"]["slope"] == "sxx (or sd_x) and syy (or sd_y)"
    assert solved("--summary sxx=4,sxy=2 --ask slope,r")["missing"] == {"r": "syy (or sd_y)"}
    assert (
        "--at" in command("solve --summary n=9,mean_x=1,mean_y=1,sxx=4,sxy=2 --ask prediction").err
    )


def test_a_slope_with_its_standard_error_is_enough_for_its_test_and_interval():
    values = solved("--summary n=12,slope=10.5,se_slope=2.1 --ask p_slope,slope_upper,r")["values"]
    assert (values["t_slope"], values["r"]) == pytest.approx((5, 5 / 35**0.5))
    assert values["slope_upper"] == pytest.approx(10.5 + 2.1 * stats.t.ppf(0.975, 10))


@pytest.mark.parametrize(
    ("options", "name", "expected"),
    [
        ("n=18,slope=0.82,se_slope=0.07 --null 1", "p_null", 2 * stats.t.sf(18 / 7, 16)),
        (
            "n=18,b=0.82,se_b=0.07 --null 1 --alternative less",
            "p_null_less",
            stats.t.sf(18 / 7, 16),
        ),
        ("n=11,r=0.6 --alternative greater", "p_r_greater", stats.t.sf(2.25, 9)),
        ("n=11,r=0.6 --alternative less", "p_r_less", stats.t.cdf(2.25, 9)),
        ("n=11,r_squared=0.36", "p_r", 2 * stats.t.sf(2.25, 9)),
        ("df=20,ms_regression=48,ms_residual=4", "ss_total", 128),
        ("n=12,slope=2,t=4 --ask se_slope", "se_slope", 0.5),
        ("n=22,f=12,ms_residual=4", "r_squared", 48 / 128),
        ("n=5,sum_d2=2 --ask ranks", "p_spearman", 1 / 12),
    ],
)
def test_other_textbook_exercises(options, name, expected):
    assert solved(f"--summary {options}")["values"][name] == pytest.approx(expected)


def test_a_summary_s_variables_can_be_named():
    said = command("solve --summary n=11,r=0.6 --x dose --y growth").prose
    assert said.startswith("growth against dose")


def means(names):
    """Those that the raw sums among these figures need."""
    return {f"mean_{v}" for name in names if name.startswith("sum_") for v in name[4:]}


@pytest.mark.parametrize("seed", range(4))
def test_any_choice_of_true_figures_gives_true_values_or_a_refusal(seed):
    truth = Analysis(tutor.Sample([1, 2, 4, 7, 9, 10], [8.1, 6.2, 6.5, 1.9, 2.3, 3.1]))
    chooser, answered = random.Random(seed), 0
    for _ in range(15):
        names = chooser.sample(
            [name for name in FIGURES if not name.startswith(("rank", "sum_d", "spear"))],
            chooser.randint(2, 6),
        )
        try:
            analysis = Analysis(
                tutor.Summary(**{name: float(truth[name]) for name in {"n", *names, *means(names)}})
            )
            values = {name: float(analysis[name]) for name in analysis.plan}
        except tutor.InputError:
            continue
        answered += 1
        assert values == pytest.approx({name: float(truth[name]) for name in values}, rel=1e-7)
    assert answered >= 13


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--summary n=10,r=1.2", "from −1 to 1"),
        ("--summary n=10,sxx=1,syy=1,sxy=2", "r would come out of"),
        ("--summary n=2,r=0.5", "at least 3"),
        ("--summary n=7.5,r=0.5", "whole number"),
        ("--summary n=10,sxx=0,sxy=0", "X does not vary"),
        ("--summary n=10,sum_x=50,sum_xx=3", "cannot be negative"),
        ("--summary n=10,sd_x=-2,sd_y=1,r=0.5", "cannot be negative"),
        ("--summary n=10,ss_total=5,ss_residual=7", "Check the figures"),
        ("--summary n=10,sxx=4,syy=9,sxy=3,r=0.9", "it is 0.5"),
        ("--summary sum_x=50,sum_xx=300", "without n"),
        ("--summary n=10,sum_d2=30.5", "with ties"),
        ("--summary n=15,ss_regression=120,ss_total=200 --ask r", "slope (for its sign)"),
        ("--summary n=10,r=nan", "must be a number"),
        ("--summary n=10,sxz=3", "no figure sxz"),
        ("--summary n=10,r=0.5,r=0.6", "twice"),
        ("--summary n=10,sxx=1,234", "1.234 or 1234"),
        ("--summary n=1e30,r=0.5", "limit"),
        ("--summary ''", "empty"),
        ("lions --level 9500", "0.95"),
        ("lions --level 0.05", "0.95"),
        ("lions --at inf", "must be a number"),
        ("lions --digits 0", "1 to 15"),
        ("lions --ask slop", "Did you mean slope?"),
        ("lions --ask prediction_original", "--transform-y"),
        ("lions --ask kendall", "rows"),
        ("prairie --observed 0", "above 0"),
        ("lion", "Did you mean lions?"),
        ("lions --summary n=3", "either"),
    ],
)
def test_bad_input_gets_one_message(options, cause):
    outcome = command(f"solve {options}")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([2, 2, 2], [1, 2, 3], "X does not vary"),
        ([1, 2, 3], [4, 4, 4], "Y does not vary"),
        ([1, 2, 3], [1, 2], "in pairs"),
        ([1, 2, 3], [1, None, 3], "Value 2 of Y"),
        ([1, 2, 3], ["a", "b", "c"], "numbers"),
        ([1, 2, 3e200], [1, 2, 4], "limits"),
        ([1, 2, 3], [1, 0, 3], "ln needs values above 0"),
    ],
)
def test_bad_rows_are_refused(x, y, cause):
    with pytest.raises(tutor.InputError, match=cause):
        tutor.Sample(x, y, transform_y="ln" if 0 in y else None)


@pytest.mark.parametrize(
    "source",
    [
        tutor.Sample([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1]),
        tutor.Sample([1, 2, 4, 9], np.array([1, 2, 4, 9]) * 3.0000000001 + 0.1),
        tutor.Sample([1, 2, 4, 9], np.exp(3 * np.array([1, 2, 4, 9])), transform_y="ln"),
        tutor.Summary(n=9, mean_x=1, mean_y=1, sd_x=0.7, sd_y=2.1, r=1),
    ],
)
def test_a_perfect_fit_gives_the_line_and_says_why_tests_are_undefined(source):
    solution = tutor.solve(source, "all")
    assert (solution.values["slope"], solution.values["r"]) == (pytest.approx(3), 1)
    assert {
        "t_r",
        "p_r",
        "f",
        "p_f",
        "t_slope",
    } <= solution.undefined.keys() - solution.values.keys()
    assert "exactly on the line" in solution.undefined["f"]
    assert "slope" in tutor.solve(source, "p_f").values


def test_extrapolation_is_named_only_outside_the_range():
    assert "extrapolation" in command("solve lions --ask prediction --at 0.95").out
    assert "extrapolation" not in command("solve lions --ask prediction --at 0.79").out


def test_a_p_value_too_small_for_a_calculator_is_not_called_zero():
    assert "p < 1e-300" in command("solve --summary n=100000,r=0.5").prose


def test_a_level_may_be_a_percentage():
    assert solved("lions --ask t_critical --level 99") == solved(
        "lions --ask t_critical --level 0.99"
    )


def test_the_prairie_is_predicted_on_both_scales():
    values = solved("prairie --ask prediction,residual --observed 5")["values"]
    assert values["prediction_original"] == pytest.approx(np.exp(values["prediction"]))
    assert values["residual"] == pytest.approx(np.log(5) - values["prediction"])


def test_rank_tests_follow_r():
    assert tutor.solve(tutor.Sample(range(5), [0, 1, 2, 4, 3]), "p_spearman").values[
        "p_spearman"
    ] == pytest.approx(1 / 12)
    # R prints S = 161512, p-value = 0.7604 for 100 untied pairs with this sum of products.
    ranks = tutor.Summary(n=100, rank_sxx=83325, rank_syy=83325, rank_sxy=2569)
    values = tutor.solve(ranks, "spearman_s,p_spearman").values
    assert (values["spearman_s"], round(values["p_spearman"], 4)) == (161512, 0.7604)


@pytest.mark.parametrize("n", [3, 4, 10, 60, 2000])
def test_rank_correlations_of_any_size_with_and_without_ties(n):
    generator = np.random.default_rng(n)
    x = generator.normal(size=n)
    for y in (generator.normal(size=n) - x, np.sign(x - np.median(x) - 1e-9), x**3):
        values = tutor.solve(tutor.Sample(x, y), "ranks").values
        assert values["kendall"] == pytest.approx(stats.kendalltau(x, y).statistic)
        assert values["spearman"] == pytest.approx(stats.spearmanr(x, y).statistic)


@pytest.mark.parametrize("side", ["greater", "less"])
@pytest.mark.parametrize("n", [6, 14, 60])
def test_each_asked_test_takes_the_one_sided_alternative(side, n):
    x = np.arange(n)
    y = np.random.default_rng(n).normal(x / n, 1).round(1 if n > 50 else 6)
    asked = "p_r,p_slope,p_intercept,p_spearman,p_kendall"
    solution = tutor.solve(tutor.Sample(x, y), asked, alternative=side)
    line = stats.linregress(x, y, alternative=side)
    tail = stats.t.sf if side == "greater" else stats.t.cdf
    ranks = stats.permutation_test(
        (y,),
        lambda y, axis: stats.rankdata(y, axis=axis) @ x,
        permutation_type="pairings",
        alternative=side,
        n_resamples=20_000,
        rng=0,
    )
    assert solution.values[f"p_spearman_{side}"] == pytest.approx(ranks.pvalue, abs=0.01)
    for name, expected in {
        "p": line.pvalue,
        "p_r": line.pvalue,
        "p_intercept": tail(line.intercept / line.intercept_stderr, n - 2),
        "p_kendall": stats.kendalltau(
            x, y, alternative=side, method="exact" if n < 50 else "asymptotic"
        ).pvalue,
    }.items():
        assert solution.values[f"{name}_{side}"] == pytest.approx(expected)
    assert repr(solution).count("level,") == 5


def test_a_one_sided_test_gets_one_verdict():
    for options in ("r=0.4 --ask p_r", "r=0.4", "r=0.4,sd_x=2,sd_y=3,mean_x=1,mean_y=1"):
        said = command(f"solve --alternative greater --summary n=20,{options}").prose
        assert "level, reject" in said and "do not reject" not in said


def test_a_correlation_is_tested_against_a_stated_value():
    solution = tutor.solve(tutor.Summary(n=98, r=0.78), "r", null_rho=0.5)
    z = (np.arctanh(0.78) - np.arctanh(0.5)) * 95**0.5
    assert solution.values["p_rho"] == pytest.approx(2 * stats.norm.sf(z))
    assert "--null-rho" in command("solve lions --ask p_r --null 0.5").err


@pytest.mark.parametrize("scale", [None, "log10", "reciprocal"])
def test_the_limits_for_x_are_where_the_prediction_band_has_the_observed_y(scale):
    crickets = tutor.load("crickets", transform_x=scale)
    values = tutor.solve(crickets, "inverse", observed=70).values
    back = "_original" * bool(scale)
    for name, edge in (
        ("prediction",) * 2,
        ("lower", "individual_upper"),
        ("upper", "individual_lower"),
    ):
        there = tutor.solve(crickets, edge, at=values[f"inverse_{name}{back}"])
        assert there.values[edge] == pytest.approx(70)


def test_a_slope_that_could_be_zero_gives_x_no_limits():
    solution = tutor.solve(tutor.Sample([1, 2, 3, 4], [1, 3, 2, 3]), observed=40)
    assert "inverse_prediction" in solution.values and "inverse_lower" in solution.undefined
    assert "extrapolation" in repr(solution)


@pytest.mark.parametrize("n", [3, 6, 13, 200])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_perfect_ranking_has_its_exact_p(n, sign):
    values = tutor.solve(tutor.Sample(range(n), sign * np.arange(n) ** 2), "ranks").values
    assert values["p_spearman"] == pytest.approx(2 / math.factorial(n), rel=1e-9, abs=1e-300)


def test_a_handout_in_parts_works_each_step_once_and_concludes_each_part():
    said = command(
        "solve ducks --title 'Exercise 3' --text 'Some words.' --plot scatter "
        "--ask line --ask p_slope --ask slope_lower,slope_upper --alpha 1% --level 90"
    ).prose
    marks = ["Exercise 3", "Some words.", "ŷ = ", "(a)", "on average", "(b)"]
    places = [said.index(mark) for mark in (*marks, "At the 1% level", "(c)", "The 90% conf")]
    assert places == sorted(places)
    assert said.count("Slope: the change") == 1


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("n=18,a=1.2,se_intercept=0.4 --ask p_intercept", "t = 3 with 16 df"),
        ("n=18,b=0.75,se_b=0.1,a=1.2,se_a=0.4,s=1.1,r2=0.7785 --ask all", "α = 0: t = 3 with"),
        ("n=12,rs=0.6 --ask p_spearman", "p = 0.039163"),
        ("n=5,r=0.88 --ask correlation", "trust the t test"),
        ("mean_x=2.5,mean_y=83,sxx=100,sxy=-927 --ask prediction --at 13", "is an extrapolation"),
        (
            "sxx=4,sxy=1 --ask slope --x 'age (days)' --y 'wing (cm)'",
            "1 day higher, wing is 0.25 cm",
        ),
    ],
)
def test_further_ways_to_state_an_exercise(options, said):
    assert said in command(f"solve --summary {options}").prose


def test_no_value_of_an_option_is_dropped():
    assert "more than once" in command("solve lions --level 0.9 --level=0.99").err
    assert "Nothing here needs" in command("solve lions --ask slope --observed 3").prose


def test_the_engines_agree_on_small_tidy_data():
    """Exact zeros, ties and perfect fits are where a relative tolerance says nothing."""
    random = Random(0)
    shapes = [
        lambda v: v * v,
        lambda v: 2 * v + 1,
        lambda v: abs(v - 3),
        lambda _: random.randint(0, 3),
    ]
    for _ in range(40):
        n = random.randint(3, 8)
        x = random.choice([[*range(n)], [0, 1, *random.choices(range(5), k=n - 2)]])
        y = [*map(random.choice(shapes), x)]
        if len(set(y)) > 1:
            sample = tutor.Sample(x, y)
            assert tutor.solve(sample, "all,inverse", at=x[0], observed=y[0]).document()
            assert tutor.diagnose(sample).values and tutor.compare(sample).values


@pytest.mark.parametrize(
    "figures",
    [
        "n=3,covariance=0.3,r_squared=1,f=0.3",
        "n=3,covariance=0.9,t_slope=0",
        "n=4,f=40,ms_regression=0.3,ss_total=0.3",
        "n=500,ms_residual=0.3,var_y=1e99",
        "n=12,sum_d2=1e99",
    ],
)
def test_figures_that_clash_are_blamed_and_not_the_tutor(figures):
    outcome = command(f"solve --summary {figures} --ask all")
    assert outcome.status == 2 and "Check the figures" in outcome.err


def test_a_perfect_fit_stated_by_its_scatter():
    assert solved("--summary n=500,slope=0.9,ss_total=2,residual_sd=0")["values"]["r"] == 1


@pytest.mark.parametrize(
    ("options", "name", "tail"),
    [("--alternative less", "t_one_sided", 0.05), ("--alpha 0.01", "t_two_sided", 0.005)],
)
def test_the_critical_t_is_that_of_the_test(options, name, tail):
    values = solved(f"--summary n=18,slope=0.2,se_slope=0.1 --ask t_critical {options}")["values"]
    assert values[name] == pytest.approx(stats.t.isf(tail, 16)) and "t_critical" not in values


def test_a_stated_null_takes_the_place_of_zero():
    assert command("solve lions --ask p_slope --null 9").prose.count("Test of") == 1
    assert {"p_slope", "p_null"} <= solved("lions --ask all --null 9")["values"].keys()


def test_predictions_at_several_values_of_x():
    both = solved("lions --ask intervals --at 0.3 --at 0.9")
    (further,) = both["further"]
    assert (
        further["values"]["mean_upper"]
        == solved("lions --ask mean_upper --at 0.9")["values"]["mean_upper"]
    )
    assert "slope" not in [step["quantity"] for step in further["steps"]]
    assert (
        command("solve lions --ask prediction --at 0.3 --at 0.9").prose.count("extrapolation") == 1
    )


def test_the_table_of_residuals_adds_up():
    ducks = tutor.load("ducks")
    rows = tutor.solve(ducks, "line", residuals=True).table.rows
    _, _, y, fitted, residuals = np.char.replace(np.transpose(rows), "−", "-").astype(float)
    assert fitted == pytest.approx(np.polyval(np.polyfit(ducks.x, ducks.y, 1), ducks.x), abs=5e-4)
    assert y - fitted == pytest.approx(residuals, abs=1e-12)


@pytest.mark.parametrize(
    ("scales", "said"),
    [
        ({"transform_x": "log10"}, "X is doubled, the typical Y is multiplied by 8."),
        ({}, "X is 1 higher, the typical Y is multiplied by 2."),
    ],
)
def test_a_slope_on_a_log_scale_is_put_as_a_multiple(scales, said):
    x = np.array([1, 2, 3, 5.0])
    sample = tutor.Sample(x, x**3 if scales else 2**x, transform_y="ln", **scales)
    assert said[:-1] in " ".join(repr(tutor.solve(sample, "slope")).split())


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("lions --ask individual_lower --at 0.11", "poor model"),
        (
            "--summary a=3.2,b=0.85 --ask residual --at 2 --at 5 --observed 6 --observed 7",
            "0.45 below",
        ),
        ("--summary df=13,ss_reg=48.2,ss_total=61.5 --ask anova --ask r", "(b) Missing for r"),
        ("lions --ask p_slope --ask p_null_less --null 12", "β = 12 against β < 12"),
        ("lions --ask p_slope --alternative less", "on the other side"),
        (
            "--summary n=25,b=0.408,se_b=0.198,ss_reg=0.16,ss_total=1.01 --ask p_slope",
            "takes SE_b as 0.19609 and not 0.198",
        ),
        ("--summary n=30,b=-0.023,se_b=0.005,r2=41.3% --ask r", "r = −0.64265"),
        ("--summary n=30,b=-0.02,se_b=0.01,t=-2.45 --ask p_slope", "p = 0.020797"),
        ("--summary n=30,b=-0.0234,se_b=0.0052,t=-4.51 --ask r", "t_b as −4.5 and not −4.51"),
        ("--summary n=30,f=6.0,r2=0.18,t=-2.45 --ask r", "r = −0.42"),
        ("--summary n=10,r=0.42 --ask p_r,r_critical", "0.42 does not lie beyond the critical"),
        (
            "--summary n=10,b=-2,se_b=1 --ask p_slope,t_critical --alternative less",
            "t = −2 lies below the critical value, −1.8595",
        ),
        ("--summary n=50,xbar=170,ybar=68,sx=8,sy=11,r=0.6 --ask line", "an extrapolation"),
        ("--summary n=12 --ask r_critical", "= 0.57598"),
        ("--summary n=24 --ask r_critical --alpha 0.01", "= 0.51510"),
        ("--summary n=24 --ask r_critical --alternative less", "= 0.34378"),
        ("--summary n=12 --ask f_critical --alternative less", "= 4.9646"),
        ("--summary n=10,sum_d2=60 --ask p_spearman", "rise or fall"),
        ("crickets --ask inverse --observed 50 --observed 70", "Again, where song rate = 70"),
    ],
)
def test_what_a_solution_says(options, said):
    assert said in command(f"solve {options}").prose


def test_nothing_is_answered_that_was_not_asked():
    assert command("solve lions --ask p_rho_greater --null-rho 0.1").prose.count("Test of") == 1
    assert "slope_lower, slope_upper?" in command("solve lions --ask ci_slope").err


@pytest.mark.parametrize(
    "options, parts",
    [
        ("--ask prediction --at 2 --ask residual --at 5 --observed 7", ["is 4.9", "0.45 below"]),
        ("--ask residual --at 5 --observed 7 --ask prediction --at 2", ["0.45 below", "is 4.9"]),
        ("--ask prediction --at 2 --ask prediction --at 5", ["is 4.9", "is 7.45"]),
        ("--ask prediction --at 5 --ask residual --observed 7", ["is 7.45", "0.45 below"]),
        ("--at 5 --ask prediction --ask residual --observed 7", ["is 7.45", "0.45 below"]),
        ("--ask prediction --ask residual --at 5 --observed 7", ["is 7.45", "0.45 below"]),
        ("--ask residual --at 5 --observed 7 --ask residual --at 2", ["0.45 below", "Missing"]),
        ("--ask prediction --at 2 --at 5 --ask prediction --at 10", ["is 7.45", "is 11.7"]),
    ],
)
def test_each_part_is_worked_at_its_own_point(options, parts):
    said = command(f"solve --summary a=3.2,b=0.85 {options}").prose
    first, second = said.split("(a)")[1].split("(b)")
    assert parts[0] in first and parts[1] in second and parts[1] not in first


@pytest.mark.parametrize(
    "options, said",
    [
        ("--ask prediction,residual --at 2 --at 5 --observed 4", "not clear which --at"),
        ("--at 2 --ask prediction --at 5 --ask prediction", "Put each --at after"),
        ("--ask prediction --at 2 --ask line --at 5", "one of the further points"),
    ],
)
def test_a_point_that_cannot_be_placed_is_refused(options, said):
    assert said in command(f"solve --summary a=3.2,b=0.85 {options}").err


def test_parts_at_other_points_are_apart_in_the_json():
    both = solved("lions --ask prediction --at 0.2 --ask slope,residual --at 0.5 --observed 7.3")
    (further,) = both["further"]
    assert "residual" not in both["values"] and both["at"] == 0.2
    assert further["values"]["residual"] == pytest.approx(7.3 - 0.87901 - 0.5 * 10.647, abs=1e-3)


def test_a_critical_value_takes_the_side_of_its_parts_test():
    asks = "--ask p_slope,t_critical --ask p_r_greater --ask t_critical,r_critical"
    said = command(f"solve --summary n=24,sxx=1,syy=1,sxy=0.38 {asks}").prose
    first, rest = said.split("(b)")
    assert "2.0739" in first and "1.7171" not in first
    assert "1.7171" in rest and "0.34378" in rest and "0.40439" not in rest


def test_a_part_may_name_its_letter():
    said = command("solve lions --ask b:slope --ask r --ask e:p_r").prose
    assert [each for each in "abcde" if f"({each})" in said] == [*"bce"]


def test_a_handout_with_gaps_says_so_as_it_is_written(tmp_path):
    outcome = command(f"solve --summary a=1,b=2 --ask intervals --at 3 -o {tmp_path / 'a.md'}")
    assert outcome.status == 0 and "incomplete. Missing for mean_lower" in outcome.err


@pytest.mark.parametrize("log, base", [("ln", math.e), ("log10", 10), ("log2", 2)])
def test_the_change_for_a_rise_in_x_and_its_factor(log, base):
    rows = tutor.load("cats")
    fit = stats.linregress(rows.x, [math.log(y) for y in rows.y])
    low = fit.slope - stats.t.isf(0.025, len(rows.x) - 2) * fit.stderr
    values = solved(f"cats --transform-y {log} --ask change,change_lower,half_life --per 0.5")[
        "values"
    ]
    assert values["change"] == pytest.approx(0.5 * fit.slope / math.log(base))
    assert values["change_lower_original"] == pytest.approx(math.exp(0.5 * low))
    assert values["half_life"] == pytest.approx(math.log(2) / fit.slope)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("anscombe-1", None),
        ("anscombe-2", "follow a curve"),
        ("anscombe-3", "Point 3 "),
        ("anscombe-4", "far out in X"),
    ],
)
def test_a_solution_does_not_pass_over_a_glaring_fault(source, said):
    text = command(f"solve {source}").prose
    assert said in text if said else "Look at a plot" not in text


def test_the_exact_test_decides_for_a_few_tied_ranks():
    rows = tutor.Sample([1, 2, 3, 4, 5], [1, 1, 2, 3, 3])
    solution = tutor.solve(rows, "p_spearman")
    # Four of the 120 orders are as good as this one, and four are as bad.
    assert solution.values["p_spearman"] < 0.02 and counted_p(rows, "spearman", "") == 8 / 120
    assert "do not reject" in " ".join(str(solution).split())
    assert counted_p(rows, "kendall", "greater") == 4 / 120


def test_a_long_run_of_zeros_is_a_power_of_ten():
    said = command("solve --summary sxx=65100000000,sxy=2230000 --ask slope").prose
    assert "Sxx = 6.51e10 Sxy = 2230000" in said


def test_a_solution_does_not_pass_over_a_plain_fan():
    x = range(1, 41)
    rows = tutor.Sample(x, [2 * each + (-1) ** each * each / 3 for each in x])
    assert "scatter changes with X" in tutor.solve(rows).to_dict()["notes"][-1]


def test_a_part_may_have_words_or_a_picture_and_nothing_to_work_out():
    said = command(
        "solve ducks --text Stem. --plot a:scatter --ask b:slope --text 'b: Find b.' "
        "--ask d:r --text 'c: In words.' --text 'e: The end.'"
    ).prose
    marks = ["Stem.", "(a)", "ŷ =", "(b) Find b.", "(c) In words.", "(d)", "(e) The end."]
    places = [said.index(each) for each in marks]
    assert places == sorted(places)


def test_a_solution_names_an_outlier_that_turns_the_test():
    x, y = (
        [42, 46, 42, 71, 80, 74, 70, 80, 85, 72],
        [130, 115, 148, 100, 156, 162, 151, 156, 162, 158],
    )
    assert tutor.solve(tutor.Sample(x, y)).to_dict()["notes"][-1].startswith("Point 4 ")


def test_ranks_are_not_left_to_pass_a_hump_off_as_no_relation():
    rows = tutor.Sample(range(15), [50 - (x - 7) ** 2 + (x * 5 % 3) for x in range(15)])
    assert "hump or a dip" in tutor.solve(rows, "ranks").to_dict()["notes"][-1]
    assert "--ask ranks" not in str(tutor.diagnose(rows))
