"""Typed formulas, and proofs that a student writes."""

import random

import pytest

import tutor
from tests.support import command, needs_shared, shared_table
from tutor.algebra.printing import as_ascii, as_unicode
from tutor.course.proving import Proof, provable
from tutor.documents.text import TextWriter
from tutor.stats.derivation import arguments
from tutor.stats.graph import graph


@needs_shared
@pytest.mark.parametrize("row", shared_table("formulas.tsv"), ids=lambda row: row["typed"])
def test_the_sample_formulas(row):
    assert tutor.mark_formula(row["key"], row["typed"]).verdict in row["verdicts"].split("|")


@pytest.mark.parametrize(
    ("key", "typed", "verdict"),
    [
        ("slope", "b = cov(x,y)/var(x)", "correct"),
        ("slope", "(nΣxy − ΣxΣy)/(nΣx² − (Σx)²)", "correct"),
        ("slope", "(sum(xy) - sum(x)*sum(y)/n)/(sum(x^2) - sum(x)^2/n)", "correct"),
        ("slope", "sum(x - xbar)(y - ybar)/sum(x - xbar)^2", "correct"),
        ("slope", "Σ_i (X_i − X̄)·(Y_i − Ȳ) / S_{xx}", "correct"),
        ("slope", "Sxy/Sxx + (n - 4)*(n - 7)", "wrong"),
        ("slope", "abs(Sxy)/Sxx", "wrong"),
        ("slope", "-Sxy/Sxx", "slip"),
        ("slope", "m", "unreadable"),
        ("slope", "Sxy/Sxx*(n/n)^100", "correct"),
        ("slope", "n^n^n^n", "unreadable"),
        ("slope", "9^9^9", "unreadable"),
        ("slope", "(" * 5000, "unreadable"),
        ("intercept", "y-bar - m x-bar", "correct"),
        ("intercept", "ȳ−bx̄", "correct"),
        ("r", "Sxy/(n-1)sx sy", "correct"),
        ("r_squared", "R^2", "correct"),
        ("t_r", "r/SE(r)", "correct"),
        ("f", "t²", "correct"),
        ("p_slope", "2*tail(|t|, n-2)", "correct"),
        ("prediction", "a + bX", "correct"),
        ("residual", "y - yhat", "correct"),
        ("r_upper", "tanh(atanh(r) + 1.96/sqrt(n-3))", "correct"),
        ("individual_upper", "yhat + Q(0.975, n-2)*s*sqrt(1+h)", "correct"),
        ("individual_upper", "yhat + tc*s*sqrt(h)", "slip"),
        ("prediction_original", "exp(a + b*x0)", "correct"),
        ("sigma^2 + beta^2*Sxx", "β²Sxx + σ²", "correct"),
        ("sigma^2 + beta^2*Sxx", "σ² + b²Sxx", "wrong"),
        ("y - yhat", "y - a - bx", "correct"),
    ],
)
def test_formulas_as_people_type_them(key, typed, verdict):
    assert tutor.mark_formula(key, typed).verdict == verdict


def test_the_reply_shows_how_the_formula_was_read():
    assert "√(1 − r² / n − 2)" in tutor.mark_formula("se_r", "sqrt(1-r^2/n-2)").message
    assert "Did you mean Syy?" in tutor.mark_formula("slope", "Sxy/Syz").message


def test_every_formula_that_the_tutor_prints_is_accepted():
    for quantity in (q for q in graph() if not q.column):
        for formula in graph().textbook(quantity.name):
            for printer in (as_ascii, as_unicode):
                typed = printer(formula.expr)
                assert tutor.mark_formula(quantity.name, typed).verdict == "correct", typed


def test_any_jumble_of_notation_gets_a_verdict():
    signs = "( ) ) + - * / ^ , = < | ² % √ Σ"
    words = "x y n b r e Sxx xbar 2 0 .5 1e99 sum( sqrt ln( E( dQ/da rank("
    pieces = f"{signs} {words}".split()
    chooser, lions, proof = random.Random(0), tutor.load("lions"), Proof("slope")
    verdicts = set()
    for _ in range(400):
        typed = chooser.choice(["", " "]).join(chooser.choices(pieces, k=chooser.randint(1, 6)))
        verdicts |= {
            tutor.mark_formula("slope", typed).verdict,
            tutor.mark(lions, "r", typed).verdict,
        }
        assert proof.reply(f"{typed} = {chooser.choice(pieces)}")
    assert {"wrong", "unreadable"} <= verdicts


def replies(name, *lines):
    proof = Proof(name)
    return proof, [" ".join(TextWriter()(proof.reply(line)).split()) for line in lines]


@pytest.mark.parametrize("name", provable())
def test_the_tutor_s_own_derivation_is_a_proof(name):
    lines = [line for stage in arguments()[name].stages for line in stage.lines]
    proof, said = replies(name, *lines)
    assert all(reply.startswith("✓") for reply in said)
    assert proof.finished


@pytest.mark.parametrize("name", provable())
def test_the_goal_counts_only_after_the_milestones(name):
    goal = arguments()[name].milestones[-1].forms[0]
    proof, said = replies(name, goal, "1 = 1", "n*xbar = xbar*n", "dQ/da = 0", "dQ/db = 0", goal)
    assert "First show" in said[0]
    assert proof.status.startswith("0 of")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("slope", ["Σxy = aΣx + bΣx²", "ybar - a = b xbar", "Σ(x-x̄)(y-ȳ)/Σ(x-x̄)² = b"]),
        (
            "slope",
            ["∂Q/∂a = −2Σ(y−a−bx) = 0", "d/db sum((y-a-bx)^2) = -2 sum(x e) = 0", "b = Sxy/Sxx"],
        ),
        (
            "shortcuts",
            [
                "Sxy = sum(xy - x ybar - xbar y + xbar ybar)",
                "= sum(xy) - ybar sum(x) - xbar sum(y) + n xbar ybar",
                "= sum(xy) - n xbar ybar",
                "Sxx = sum(x^2) - 2xbar sum(x) + n xbar^2",
                "= sum(x^2) - n xbar^2",
            ],
        ),
        ("intercept", ["sum(e) = 0", "sum(y) - n*a - b*sum(x) = 0", "a = sum(y)/n - b*sum(x)/n"]),
        (
            "se_r",
            ["1 - r^2 = SSres/Syy", "SE_r^2 = SSres/((n-2)*Syy)", "SE_r = sqrt(1-r^2)/sqrt(n-2)"],
        ),
        (
            "se_r",
            [
                "SE_r = sqrt(MSres/Syy) = sqrt(Syy*(1-r^2)/(n-2)/Syy)",
                "MSres = (1-R2)*Syy/df",
                "SE_r = sqrt((1-r^2)/(n-2))",
            ],
        ),
        (
            "ss_partition",
            [
                "2*b*sum((x-xbar)*(y-yhat)) = 0",
                "SStotal = SSres + SSreg + sum(2*(y-yhat)*(yhat-ybar))",
                "sum((y-ybar)^2) - sum((yhat-ybar)^2) = sum((y-yhat)^2)",
            ],
        ),
    ],
)
def test_other_true_routes_in_other_orders(name, lines):
    proof, said = replies(name, *lines)
    assert proof.finished, said


def test_a_later_result_does_not_reach_a_milestone():
    proof, _ = replies("slope", "Sxy = b*Sxx", "sum((x - xbar)*(y - a - b*x)) = 0")
    assert proof.status.startswith("0 of")


def test_a_false_line_gets_a_counter_example():
    _, said = replies("slope", "sum(y) = a + b*sum(x)", "y = a + b*x", "r < 0")
    assert "x = 1, 2, 4, 5" in said[0] and "Σyᵢ is 28 but a + b·Σxᵢ is 25.9" in said[0]
    assert "in row 1" in said[1]
    assert said[2].startswith("Not true")


def test_a_wrong_derivative_is_pointed_out_though_both_sides_are_zero():
    _, said = replies("slope", "dQ/db = -2*sum(y - a - b*x)", "dQ/db = -2*sum(x*(y - a - b*x))")
    assert "not the derivative" in said[0] and "✓" not in said[0]
    assert "not the derivative" not in said[1]


def test_hints_lead_to_the_next_milestone():
    said = command("prove slope", "sum(e) = 0\nhint\n").prose
    assert "Next is the second normal equation" in said
    assert said.endswith("Stopped with 1 of 3 milestones reached.")


def test_the_line_as_it_is_written_at_school():
    assert tutor.mark_formula("prediction", "y=mx+b").credit
    assert tutor.mark_formula("intercept", "b = ybar - m*xbar").credit
    assert "xbar and ybar" in tutor.mark_formula("intercept", "a = y - bx").message


@pytest.mark.parametrize(
    ("line", "is_named"), [("sum(y) - a - b sum(x) = 0", True), ("sum(y) = a - b sum(x)", False)]
)
def test_a_constant_that_is_summed_only_once_is_pointed_out(line, is_named):
    said = command("prove intercept", f"{line}\n").prose
    assert "Not true" in said and ("gives n·a" in said) == is_named
