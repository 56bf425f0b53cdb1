import json
from decimal import Decimal

import pytest

import tutor
from tests.benchmarks.marking import tally
from tests.support import command, needs_shared, shared_table
from tutor.algebra.arithmetic import evaluate
from tutor.algebra.figures import shown
from tutor.algebra.printing import as_ascii
from tutor.algebra.tree import Number, substitute
from tutor.marking.numbers import Marker
from tutor.stats.analysis import Analysis
from tutor.stats.wording import unit_of

LIONS = tutor.load("lions")
CREDIT = "correct|rounded_early"


@needs_shared
@pytest.mark.parametrize("row", shared_table("answers.tsv"), ids=lambda row: row["typed"])
def test_the_sample_answers(row):
    given = dict([row["given"].split("=")]) if row["given"] else None
    mark = tutor.mark(tutor.load(row["source"]), row["quantity"], row["typed"], given=given)
    assert mark.verdict in row["verdicts"].split("|")


@pytest.mark.parametrize(
    ("quantity", "typed"),
    [
        *(
            ("slope", typed)
            for typed in [
                " +10.647. ",
                "slope is 10.65",
                "b: 10.65",
                "10.65 = b",
                "b1=10.65",
                "≈10.65",
                "~ 10.6",
                "b = Sxy/Sxx = 13.0123/1.2221 = 10.647",
                "13,0123/1,2221",
                "13.0123 ÷ 1.2221",
                "10·65",
                "１０.６５",
                "10.\u200b65",
                "\ufeff10.65\u00a0",
                "10.65 years per unit",
                "10.65 yr/unit",
                "1.065e1",
                "1.065 × 10¹",
                "0.79 x 2.677 / 0.1986",
                "(10.65)",
                "=13.0123/1.2221",
                "[13.0123]/{1.2221}",
                "10.65 (years per unit)",
            ]
        ),
        *(
            ("p_slope", typed)
            for typed in [
                "7.68E-08",
                "7.68e−8",
                "7.68*10^-8",
                "7.68*10**-8",
                "7.68 × 10^(−8)",
                "7.68·10⁻⁸",
                "7.68x10-8",
                r"7.68 \times 10^{-8}",
                "7,68e-8",
                "7.68 EE -8",
                "0.0000000768",
                "2*t_tail(7.053, 30)",
                "2*t_tail(7,053; 30)",
                "2 x t_tail(7.053,30)",
                "<0.001",
                "P ≤ .0001",
                "0.001 > p",
                "p-value < 1e-7",
                "p = 7.68e-8",
                "p<0,001",
                "p-value: 7.677e-08",
            ]
        ),
        *(("p_intercept", typed) for typed in ["0.1 < p < 0.2", "p > 0.1", "13.3%"]),
        *(
            ("r_squared", typed)
            for typed in ["62.4 %", "62,4 percent", "R² = 0.624", "r^2 = .62", "0.7898²"]
        ),
        *(
            ("ms_residual", typed)
            for typed in ["2.785 years²", "2.785 yrs^2", "2.785 years squared"]
        ),
        ("t_r", "t = 7.05 (df = 30)"),
        ("df", "30 df"),
        ("df", "32 − 2"),
        ("df", "30.0"),
        ("spearman", "0.74485"),
        ("spearman_s", "1 392"),
        ("spearman_s", "1,392.1"),
        ("spearman_s", "1.392,1"),
        ("spearman_s", "1390"),
        ("residual_sd", "√2.785"),
        ("prediction", "0.88+10.65(0.50)"),
    ],
)
def test_right_answers_as_people_type_them(quantity, typed):
    assert tutor.mark(LIONS, quantity, typed).verdict in CREDIT


@pytest.mark.parametrize(
    ("quantity", "typed"),
    [
        *(
            ("slope", typed)
            for typed in [
                "",
                "10 65",
                "10.6.5",
                "10.6 or 11",
                "10.6 ± 1.5",
                "1,2,3",
                "10.65 months",
                "10.65k",
                "y=10.65x-0.879",
                "10.65 x - 0.879",
                "0.879 + 10.65x",
                "10.65%",
                "b < 11",
                "inf",
                "1e9999",
                "(" * 5000,
                "(" * 99 + "1" + ")" * 99,
                "-" * 500 + "1",
                "__import__('os')",
                "sqrt(-1)",
                "log(3)",
                "0^-1",
                "sum(3)",
                "1½ 2",
                "rank(2)",
                "\x1b[2J",
            ]
        ),
        ("p_slope", "7.68*10-8"),
        ("p_slope", "7.68e^-8"),
        ("p_slope", "p <"),
        ("r", "0.79 years"),
        ("p_slope", "t_tail(7)"),
        ("p_slope", "t_tail(7, -3)"),
        ("p_slope", "spearman_exact(1, 99)"),
    ],
)
def test_what_is_ambiguous_or_no_number_is_asked_again(quantity, typed):
    mark = tutor.mark(LIONS, quantity, typed)
    assert (mark.verdict, mark.is_attempt) == ("unreadable", False)


def test_the_place_is_pointed_at():
    assert tutor.mark(LIONS, "slope", "13.01 / * 2").message.endswith("13.01 / * 2\n          ^")


@pytest.mark.parametrize(
    ("source", "quantity", "typed", "verdict"),
    [
        ("lions", "r", "0.8", "more_digits"),
        ("lions", "r", "0.3", "wrong"),
        ("lions", "p_slope", "0", "more_digits"),
        ("lions", "p_slope", "p < 0.05", "more_digits"),
        ("lions", "p_slope", "p > 0.05", "wrong"),
        ("lions", "slope", "2^100", "wrong"),
        ("lions", "slope", "10.67", "rounded_early"),
        ("lions", "slope", "11.2", "wrong"),
        ("boobies", "p_r", "0.005 < p < 0.01", "correct"),
        ("prairie", "t_slope", "0.033/0.004884", "rounded_early"),
        ("prairie", "prediction_original", "e^1.4617", "correct"),
        ("prairie", "t_critical", "1.98", "correct"),
        ("prairie", "t_critical", "1.972", "rounded_early"),
    ],
)
def test_verdicts_at_the_edges(source, quantity, typed, verdict):
    assert tutor.mark(tutor.load(source), quantity, typed).verdict == verdict


@pytest.mark.parametrize("name", ["boobies", "prairie"])
def test_the_tutor_accepts_what_it_displays(name):
    analysis = Analysis(tutor.load(name), observed=0.3)
    marker = Marker(analysis)
    for step in tutor.solve(analysis.source, "all", observed=0.3).steps:
        unit = unit_of(analysis.graph[step.quantity], analysis.study)
        typed = f"{analysis.graph[step.quantity].symbol} = {shown(step.result.value)} {unit}"
        assert marker.mark(step.quantity, typed).verdict == "correct", typed


def test_every_slip_is_named_and_keeps_the_answer_back():
    x, y = [1.2, 2.5, 2.5, 4.1, 5.3, 6.8, 7.7, 9.9], [9.4, 6.1, 7.9, 4.8, 4.8, 2.9, 4.3, 2.3]
    analysis = Analysis(
        tutor.Sample(x, y, transform_y="ln"), at=9, observed=5, null=-0.1, level=0.9
    )
    marker = Marker(analysis)
    for quantity in analysis.graph:
        for slip in quantity.slips:
            value = evaluate(
                analysis.graph.formula(quantity.name, slip.formula).expr,
                analysis.values.__getitem__,
            )
            mark = marker.mark(quantity.name, f"{value:.4e}")
            assert slip.name in mark.slips, (quantity.name, slip.name, mark)
            assert quantity.count or shown(analysis[quantity.name], 3) not in mark.message


def test_a_slip_upstream_is_named_with_its_step():
    mark = tutor.mark(LIONS, "f", "51.41")
    assert "msres-n-1" in mark.slips
    assert "used for the residual mean square" in mark.message and "More than" not in mark.message


def test_where_several_slips_fit_it_says_so():
    mark = tutor.mark(tutor.Summary(n=10, sxx=1, syy=4, sxy=0.5), "r", "0.1250")
    assert "r-no-root" in mark.slips
    mark = tutor.mark(tutor.Summary(n=10, sxx=1, syy=4, sxy=2), "slope", "0.5000")
    assert {"b-over-syy", "b-inverted"} <= set(mark.slips) and "More than one" in mark.message


def test_one_mistake_is_spoken_of_once():
    mark = tutor.mark(LIONS, "t_r", "7.170")
    assert "ser-n-1" in mark.slips and mark.message.count("earlier step") == 1
    assert "used for the standard error of r" in mark.message
    mark = tutor.mark(tutor.Summary(n=10, sxx=9, syy=4, sxy=-3), "r", "0.5000")
    assert {"r-lost-sign", "wrong-sign"} <= set(mark.slips)
    assert "More than one" not in mark.message


@pytest.mark.parametrize(
    ("quantity", "typed", "given", "verdict"),
    [
        ("prediction", "6.087", {"slope": "10", "intercept": "1.087"}, "follow_through"),
        ("prediction", "6.09", {"slope": "10"}, "follow_through"),
        ("ms_residual", "2.695", {"df": "31"}, "follow_through"),
        ("t_r", "0.7898/0.15", {"se_r": "0.15"}, "follow_through"),
        ("ss_regression", "111.0", {"r_squared": "50%"}, "follow_through"),
        ("p_r", "0.05 < p < 0.1", {"t_r": "1.8"}, "follow_through"),
        ("intercept", "0.879", {"slope": "10"}, "correct"),
        ("intercept", "1.3", {"slope": "10"}, "wrong"),
        ("intercept", "3.987", {"slope": "1"}, "wrong"),
        ("intercept", "0.7653", {"slope": "11"}, "rounded_early"),
    ],
)
def test_follow_through(quantity, typed, given, verdict):
    assert tutor.mark(LIONS, quantity, typed, given=given).verdict == verdict


def test_a_large_offset_does_not_make_every_answer_honest():
    years = tutor.Summary(n=12, mean_x=2003.4, mean_y=50.2, sxx=140.5, syy=900.1, sxy=301.7)
    exact = tutor.solve(years, "prediction", at=2008).values["prediction"]
    guesses = [
        tutor.mark(years, "prediction", f"{exact * k / 20:.4g}", at=2008) for k in range(23, 43)
    ]
    assert not any(mark.credit for mark in guesses)


@pytest.mark.parametrize("typed", ["647.17", "640", "600", "720"])
def test_a_tight_fit_does_not_excuse_a_wrong_subtraction_on_the_screen(typed):
    summary = "n=12,sxx=572.3,syy=37656.67,sxy=4600.553"
    said = command(f"quiz --summary {summary} --ask ss_regression,ss_residual", f"skip\n{typed}\n")
    assert "674.17" not in said.out and "0 of 1 right" in said.prose


def test_a_right_earlier_answer_may_be_carried_into_a_tight_subtraction():
    tight = tutor.Summary(n=12, sxx=572.3, syy=37656.67, sxy=4600.553)
    mark = tutor.mark(tight, "ss_residual", "656.67", given={"ss_regression": "3.70e4"})
    assert mark.verdict in CREDIT


def test_an_impossible_answer_is_told_its_bounds():
    assert "from −1 to 1" in tutor.mark(LIONS, "r", "1.2").message
    assert "from 0 to 1" in tutor.mark(LIONS, "p_slope", "2.96").message


def test_simulated_students_get_what_they_deserve():
    counts = tally(problems=6, seed=0)
    assert counts["honest", "refused"] == 0 and counts["honest", "credited"] > 90
    assert counts["slip", "named"] == counts["slip", "answers"] > 60
    assert counts["guess", "credited"] == 0


def test_the_command_takes_negative_answers_summaries_and_earlier_answers():
    def verdict(words):
        return json.loads(command(f"mark {words} --format json").out)["verdict"]

    assert verdict("boobies intercept -0.4823") == "correct"
    assert verdict("--summary n=24,r=0.534 se_r 0.1803") == "correct"
    assert verdict("lions prediction 3.009 --at 0.2") == "correct"
    assert verdict("lions intercept 1.087 --given slope=10") == "follow_through"
    assert "cannot be read" in command("mark lions intercept 1.087 --given slope=ten").err
    assert "No such option" in command("mark lions slope 10.6 --colour").err


TIGHT = tutor.Sample([5, 10, 15, 20, 25, 30], [108.3, 143.3, 186.7, 221, 266.3, 302.7])


@pytest.mark.parametrize("name", ["ss_residual", "ms_residual", "se_r", "f", "intercept"])
def test_a_step_from_the_figures_that_a_solution_shows_is_right(name):
    steps = tutor.solve(TIGHT, name).steps
    figures = {step.quantity: step.result for step in steps}
    typed = as_ascii(substitute(steps[-1].formula, figures | {"n": Number(Decimal(6))}))
    assert tutor.mark(TIGHT, name, typed).credit


@pytest.mark.parametrize("typed", ["2", "3", "4", "-0.04"])
def test_a_wrong_size_is_never_put_down_to_a_percentage_or_a_sign(typed):
    assert not {"bare-percent", "wrong-sign"} & {*tutor.mark(TIGHT, "se_r", typed).slips}


def test_wrong_arithmetic_is_shown_as_it_was_read():
    assert "√83.54 / 30 = 0.30467" in tutor.mark(LIONS, "residual_sd", "sqrt 83.54/30").message


@pytest.mark.parametrize("unit", ["species/m", "species per metre", "per m", "/m"])
def test_the_unit_of_y_may_be_supplied_where_the_file_has_none(unit):
    source = tutor.Summary.parse("sxx=4,sxy=5", "height (m)", "richness")
    assert tutor.mark(source, "slope", f"1.25 {unit}").credit


def test_a_wrong_answer_may_be_carried_on_with_more_digits_than_were_written():
    source = tutor.Summary(n=9, sxx=294, syy=0.4586, sxy=6.082)
    for typed, verdict in (
        ("0.0311", "follow_through"),
        ("0.0312", "follow_through"),
        ("0.0314", "wrong"),
    ):
        assert (
            tutor.mark(source, "ms_residual", typed, given={"ss_residual": "0.218"}).verdict
            == verdict
        )


@pytest.mark.parametrize("r", ["0.999", "0.9987", "0.99871"])
def test_the_right_arithmetic_on_a_rounded_figure_is_no_slip(r):
    assert tutor.mark(tutor.Summary(n=6, r=0.9987126), "se_r", f"sqrt((1-{r}^2)/(6-2))").credit


@pytest.mark.parametrize(
    ("typed", "credit"),
    [
        *(
            (each, True)
            for each in (
                "0.001-0.01",
                ".001 – .01",
                "p is between 0.001 and 0.01",
                "less than 0.01",
                "p is below 0.01",
                "1-0.99277",
            )
        ),
        *((each, False) for each in ("0.01 to 0.05", "more than 0.05")),
    ],
)
def test_a_bracket_for_p_in_words_or_with_a_dash(typed, credit):
    mark = tutor.mark(tutor.load("boobies"), "p_r", typed)
    assert mark.is_attempt and mark.credit == credit


@pytest.mark.parametrize(("typed", "credit"), [("25.00", True), ("-11", True), ("23.5", False)])
def test_a_wrong_mean_is_carried_into_a_sum_of_squares(typed, credit):
    rows = tutor.Sample([1, 2, 4, 7], [3.1, 2.2, 6.5, 5.9])
    assert tutor.mark(rows, "sxx", typed, given={"mean_x": "4.5"}).credit == credit


def test_an_impossible_value_earns_no_follow_through():
    mark = tutor.mark(LIONS, "r_squared", "1.44", given={"r": "1.2"})
    assert not mark.credit and "from 0 to 1" in mark.message


def test_signs_that_belong_to_the_quantity():
    assert tutor.mark(LIONS, "t_critical", "±2.042").credit
    assert tutor.mark(
        tutor.Summary.parse("sxx=4,sxy=5", "x", "score (%)"), "slope", "1.25 %"
    ).credit
    assert "Put the numbers in" in tutor.mark(LIONS, "slope", "sxy/sxx").message


@pytest.mark.parametrize(
    ("name", "typed", "verdict"),
    [
        ("prediction", "0.88+10.65*0.5", "rounded_early"),
        ("intercept", "4.3 - 11*0.32", "more_digits"),
        ("intercept", "4.3 + 11*0.32", "slip|wrong"),
        ("se_r", "sqrt((1 - 0.79^2)/31)", "slip"),
    ],
)
def test_working_is_recognised_however_its_figures_are_rounded(name, typed, verdict):
    line = tutor.Summary(slope=10.64712, intercept=0.8790062)
    source = line if name == "prediction" else LIONS
    assert tutor.mark(source, name, typed, at=0.5).verdict in verdict.split("|")


NEAR_ONE = tutor.Sample(
    [5, 5, 10, 10, 15, 15, 15, 20, 20, 25, 25, 25, 30, 30, 30, 35],
    [112, 124, 150, 163, 198, 184, 205, 236, 248, 281, 274, 296, 322, 340, 315, 371],
)


@pytest.mark.parametrize(
    "name, typed, verdict",
    [
        ("r_squared", "0.994", "more_digits"),
        ("r_squared", "0.988", "correct"),
        ("se_r", "0.0278", "more_digits"),
        ("se_r", "0.0207", "more_digits"),
        ("se_r", "sqrt((1-0.994^2)/15)", "slip"),
        ("se_r", "sqrt((1-0.994^2)/14)", "correct"),
    ],
)
def test_with_r_near_one_a_slip_does_not_pass_for_rounding(name, typed, verdict):
    marker = Marker(Analysis(NEAR_ONE))
    assert marker.mark(name, typed, {"r": "0.994"}, ["n", "r"]).verdict == verdict


def test_digits_cut_short_are_not_credited_where_the_wrong_row_of_a_table_gives_them():
    marked = tutor.mark(tutor.Summary(n=18), "t_critical", "2.11")
    assert marked.verdict == "more_digits" and "n − 1" in marked.message


def test_u_may_stand_for_micro():
    source = tutor.Summary.parse("sxx=4,sxy=5,mean_x=1,mean_y=3", "age", "level (µg/mL)")
    assert tutor.mark(source, "intercept", "1.75 ug/mL").credit


def test_a_rounded_earlier_answer_does_not_excuse_a_slip():
    rows = tutor.Sample(
        [5, 5, 10, 10, 10, 15, 15, 20, 20, 20, 25, 25, 25, 30, 30, 35],
        [112, 98, 141, 156, 133, 178, 191, 214, 236, 221, 262, 249, 281, 305, 288, 342],
    )
    assert tutor.solve(rows, "r_squared").values["r_squared"] == pytest.approx(0.982, abs=5e-4)
    assert not tutor.mark(rows, "r", "0.98", given={"slope": "7.8"}).credit


def test_three_figures_are_not_blamed_on_a_step_that_was_never_set():
    source = tutor.Summary(n=17, sxx=1385.735, sxy=11530.35, syy=97799.5)
    marker = Marker(Analysis(source))
    assert "r-gave-r2" in marker.mark("slope", "8.2413").slips
    assert not marker.mark("slope", "8.23", visible=["sxx", "sxy"]).slips


def test_a_far_off_slip_that_ends_in_zero_does_not_pass_for_three_figures():
    rows = tutor.Sample(
        [45.0, 63.0, 40.0, 57.0, 37.0, 49.0, 57.0, 34.0],
        [62.0, 62.0, 98.0, 57.0, 96.0, 77.0, 57.0, 101.0],
    )
    assert tutor.mark(rows, "t_r", "-4.5015").verdict == "correct"
    assert not tutor.mark(rows, "t_r", "-4.850").credit


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [
        ("se_r", "sqrt(1-0.79^2/30)", "brackets"),
        ("se_r", "sqrt(1-0.79^2/32-2)", "brackets"),
        ("r", "13.01/sqrt(1.222)*222.1", "brackets"),
        ("residual_sd", "sqrt 83.54/30", "brackets"),
        ("ms_residual", "83.54/32-2", "brackets"),
        ("prediction", "0.879-10.65*0.5", "a sign is wrong"),
        ("ms_residual", "38.54/32-2", "Check the formula"),
    ],
)
def test_working_that_is_right_but_for_brackets_or_a_sign(name, typed, said):
    mark = tutor.mark(LIONS, name, typed)
    assert not mark.credit and said in mark.message


@pytest.mark.parametrize(
    ("name", "typed", "verdict"),
    [
        ("p_r", "p<0.001, reject H0", "correct"),
        ("p_r", "7.68e-8 so we reject the null", "correct"),
        ("p_r", "p > 0.1 (n.s.)", "wrong"),
        ("p_r", "n.s.", "unreadable"),
        ("slope_lower", "(7.564, 13.73)", "correct"),
        ("slope_upper", "[7.564,13.73]", "correct"),
        ("slope_upper", "13,73 to 7,564", "correct"),
        ("slope_lower", "10.65 ± 3.083", CREDIT),
        ("slope_upper", "10.65 +- 3.083", CREDIT),
        ("slope_upper", "7.564 < β < 13.73", "correct"),
        ("intercept", "4.3094+-3.4304", CREDIT),
        ("p_intercept", "0.2 < p < 0.1", "unreadable"),
        ("slope_upper", "7.564–13.73", "correct"),
        ("slope_lower", "(7.564 - 13.73)", "correct"),
        ("intercept_lower", "0.879 - 1.162", CREDIT),
        ("intercept_lower", "-0.2827 - 2.041", CREDIT),
        ("t_critical", "-2.042", "unreadable"),
        ("ss_total", "€222.1", "correct"),
        ("slope_lower", "7.1 to 13.73", "wrong"),
        ("slope_upper", "13,73", "correct"),
        ("slope", "7.564 to 13.73", "unreadable"),
        ("slope", "10.65 (1.51)", "unreadable"),
        ("slope", "0.79(13.48)", CREDIT),
        ("t_r", "7.053 (30 df)", "correct"),
        ("ss_total", "22O", "unreadable"),
        ("slope", "b=10.65, a=0.879", "correct"),
        ("intercept", "b=10.65, a=0.879", "correct"),
        ("t_r", "t = 7.053; p < 0.001", "correct"),
        ("t_r", "7.053, p<0.001", "correct"),
        ("p_r", "t = 7.053; p < 0.001", "correct"),
        ("r_squared", "R² = 0.624 and r = 0.79", "correct"),
        ("f", "b=10.65, a=0.879", "unreadable"),
        ("ms_residual", "SS = 83.54, MS = 83.54/30", "correct"),
        ("f", "49.75 (1, 30)", "correct"),
        ("t_r", "|t| = 7.053", "unreadable"),
        ("p_r", "7.68 -08", "unreadable"),
        ("p_r", "0-0.001", "correct"),
    ],
)
def test_an_answer_that_says_more_than_was_asked(name, typed, verdict):
    assert tutor.mark(LIONS, name, typed).verdict in verdict.split("|")


def test_a_unit_may_be_spelled_out():
    source = tutor.Summary.parse("sxx=4,sxy=5,mean_x=1,mean_y=3", "dose", "time (h)")
    assert tutor.mark(source, "intercept", "1.75 hours").credit
    assert tutor.mark(source, "intercept", "1.75 days").verdict == "unreadable"
    source = tutor.Summary.parse("sxx=4,sxy=5", "age (years)", "price ($)")
    assert all(tutor.mark(source, "slope", f"1.25 {u}").credit for u in ("$/yr", "dollars a year"))


def test_leaving_out_a_transform_is_named():
    source = tutor.Summary.parse("slope=2.5,intercept=1.2,scale_x=ln,scale_y=ln")
    assert "x-untransformed" in tutor.mark(source, "prediction", "21.20", at=8).slips
    assert "y-untransformed" in tutor.mark(source, "residual", "493.6", at=8, observed=500).slips


def test_a_prediction_that_is_carried_back_is_not_called_wrong():
    said = command("quiz cats --transform-y ln --ask prediction --at 3", "11.48 g\n2.440\n").prose
    assert "at X = 3, on the ln scale?" in said and "right on the original scale" in said
    assert "1 of 1 right, 1 at the first try" in said


def test_a_slip_is_named_in_working_with_two_figures():
    assert (
        "ser-r-unsquared"
        in tutor.mark(tutor.Summary(n=16, r=0.9624), "se_r", "sqrt((1-.96)/14)").slips
    )


@pytest.mark.parametrize(
    ("typed", "given", "verdict"),
    [
        ("0.030337", {}, "rounded_early"),
        ("0.03034", {}, "more_digits"),
        ("0.03034", {"r": "0.994"}, "rounded_early"),
        ("0.03039", {}, "slip"),
    ],
)
def test_three_figures_may_be_carried_into_a_longer_answer(typed, given, verdict):
    source = tutor.Summary(n=15, sxx=1000, syy=1000, sxy=993.514)
    assert tutor.mark(source, "se_r", typed, given=given).verdict == verdict


def test_the_value_of_another_quantity_is_called_that():
    tight = tutor.Summary(n=14, sxx=817, syy=60871, sxy=7003.4)
    f = tutor.solve(tight, "f").values["f"]
    mark = tutor.mark(tight, "ms_regression", f"{f:.4g}")
    assert (mark.verdict, mark.slips) == ("wrong", ()) and "value of the F ratio" in mark.message


@pytest.mark.parametrize(("written", "typed"), [("2531000", "291.1"), ("2530000", "291.2")])
def test_zeros_that_hold_places_may_stand_for_further_digits(written, typed):
    source = tutor.Summary(n=8, sxx=29.88, syy=1.07e8, sxy=-51650)
    mark = tutor.mark(source, "se_slope", typed, given={"ms_residual": written})
    assert mark.verdict == "follow_through"


@pytest.mark.parametrize(("height", "typed"), [("113", "0"), ("113.0", "0.000"), ("113.4", "-0.4")])
def test_an_exact_subtraction_follows_through_however_short(height, typed):
    source = tutor.Summary(mean_x=20, mean_y=113, sxx=2060, sxy=-871.3)
    mark = tutor.mark(source, "residual", typed, 36, {"prediction": height}, observed=113)
    assert mark.verdict == "follow_through"


@pytest.mark.parametrize(("n", "typed", "credit"), [(41, "2.021", True), (31, "2.042", False)])
def test_the_next_row_of_a_table_is_a_slip_only_if_it_has_the_right_one(n, typed, credit):
    assert tutor.mark(tutor.Summary(n=n), "t_critical", typed).credit == credit
