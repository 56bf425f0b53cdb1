"""Simulations against theory, and the line that the student moves."""

import re

import numpy as np
import pytest

import tutor
from tests.support import command
from tutor.course.moving import MovableLine
from tutor.documents.model import Plot
from tutor.documents.text import TextWriter
from tutor.stats import numeric
from tutor.stats.simulations import SIMULATIONS, simulate


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("range", {"keep": 0.3, "rho": -0.7}),
        ("range", {"keep": "100%"}),
        ("attenuation", {"error_x": 0.5, "error_y": 2}),
        ("confounder", {"strength": 0.6, "effect": -0.5}),
    ],
)
def test_the_means_come_out_at_the_population_values(name, settings):
    values = simulate(name, n=400, samples=400, **settings).values
    means = {key: value for key, value in values.items() if key.startswith("mean")}
    assert len(means) == 4
    assert means == pytest.approx({k: values[k.replace("mean", "true")] for k in means}, abs=0.02)


def test_the_band_holds_the_whole_line_86_times_in_100():
    values = simulate("coverage").values
    assert values["expected_line"] == pytest.approx(0.858, abs=0.0005)
    held = [values[f"coverage_{name}"] for name in ("slope", "mean", "individual", "line")]
    assert held == pytest.approx([0.95, 0.95, 0.95, 0.858], abs=0.01)


def test_r_is_significant_one_time_in_twenty_when_rho_is_zero():
    values = simulate("r", rho=0, n=10).values
    assert (values["significant"], values["sd_r"]) == pytest.approx((0.05, 1 / 3), abs=0.008)


@pytest.mark.parametrize("name", SIMULATIONS)
def test_the_printed_command_repeats_it_and_another_seed_does_not(name, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    first = command(f"simulate {name} --samples 60").out
    again = re.search(r"  tutor (simulate.*)", first)[1]
    assert command(again).out == first
    assert simulate(name, samples=60, seed=7).values != simulate(name, samples=60).values
    assert first.isascii() and max(len(x) for x in first.split("\n") if "tutor " not in x) <= 80
    plots = [block for block in simulate(name, samples=60).document() if isinstance(block, Plot)]
    assert plots and all("simulated" in plot.title for plot in plots)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate rnage", "Did you mean range?"),
        ("simulate r --keep 0.5", "has no --keep"),
        ("simulate r --rho 1", "--rho must be"),
        ("simulate r --rho nan", "must be a number"),
        ("simulate r --n 7.5", "whole number"),
        ("simulate r --n 10000 --samples 10000", "at most"),
    ],
)
def test_refusals_name_the_cause(line, cause):
    outcome = command(line)
    assert outcome.status == 2 and cause in outcome.err


def test_nothing_is_shown_if_the_engines_differ(monkeypatch):
    right = numeric.recompute
    monkeypatch.setattr(numeric, "recompute", lambda *args: right(*args) | {"r": 0.0})
    with pytest.raises(tutor.Disagreement):
        simulate("r", samples=10)


def said(line, typed):
    return TextWriter()([block for block in line.reply(typed) if not isinstance(block, Plot)])


def total(text):
    return float(re.search(r"squared residuals = (\S+)", text)[1])


@pytest.mark.parametrize(
    ("typed", "a", "b"),
    [
        ("2 + 0.5x", 2, 0.5),
        ("ŷ = −1 − 2·x", -1, -2),
        ("y=0.7x-3", -3, 0.7),
        ("1.5X", 0, 1.5),
        ("4 - x", 4, -1),
        ("1e1+1e-1x", 10, 0.1),
    ],
)
def test_a_typed_line_gets_its_sum_of_squares(typed, a, b):
    ducks = tutor.load("ducks")
    expected = np.sum((ducks.y - a - b * ducks.x) ** 2)
    assert total(said(MovableLine(ducks), typed)) == pytest.approx(expected, rel=1e-4)


def test_the_three_candidates_improve_and_the_last_is_least_squares():
    line = MovableLine(tutor.load("water-fleas"))
    said(line, "coarser")
    poor, better, best = (total(said(line, which)) for which in "123")
    least = tutor.solve(tutor.load("water-fleas"), "ss_residual").values["ss_residual"]
    assert poor > better > best == pytest.approx(least, rel=1e-4)


@pytest.mark.parametrize("name", ["ducks", "water-fleas", "chinstrap-diet"])
def test_following_the_hints_finds_the_line(name):
    line = MovableLine(tutor.load(name))
    said(line, "slope -40")
    said(line, "1")
    for _ in range(60):
        reply = said(line, said(line, "hint").split()[-1].rstrip("."))
        if "Well done" in reply:
            break
        if "Better" not in reply:
            said(line, "finer")
    assert "Well done" in reply


def test_nonsense_moves_nothing_and_enter_repeats():
    line = MovableLine(tutor.load("ducks"))
    start = total(said(line, "2"))
    for typed in ("sideways", "up lots", "slope", "up 1e99", "x^2"):
        assert "squared residuals" not in said(line, typed)
    said(line, "up 1")
    said(line, "")
    assert total(said(line, "down 2")) == start


def test_a_summary_gets_points_that_are_labelled_as_simulated():
    outcome = command("line lions", "best\n")
    assert outcome.out.count("(simulated") == 2 and "any move makes the sum larger" in outcome.prose
