"""The numeric engine catches any formula that is wrong."""

from dataclasses import replace
from decimal import Decimal

import pytest

import tutor
from tutor.algebra.arithmetic import evaluate
from tutor.algebra.tree import Apply, Number
from tutor.course.walkthrough import quiz
from tutor.stats.analysis import Analysis
from tutor.stats.graph import graph
from tutor.stats.solution import worked

X, Y = [1.2, 2.5, 2.5, 4.1, 5.3, 6.8, 7.7], [3.3, 2.9, 4.8, 4.8, 7.9, 6.1, 9.4]
SAMPLE = tutor.Sample(X, Y, transform_x="sqrt", transform_y="ln")
GRAPH = graph("sqrt", "ln")
CHOICES = {"at": 3, "observed": 5, "null": 0.2, "null_rho": 0.3, "per": 2.5, "level": 0.9}
CHOICES["significance"] = 0.01
NAMES = [quantity.name for quantity in GRAPH if quantity.formula and not quantity.column]


def corrupt(monkeypatch, analysis, name):
    """Make the formula wrong by one part in a million."""
    formula = analysis.plan[name]
    wrong = Apply("*", (formula.expr, Number(Decimal("1.000001"))))
    monkeypatch.setitem(analysis.plan, name, replace(formula, expr=wrong))


@pytest.mark.parametrize("name", NAMES)
def test_a_corrupted_formula_is_an_error_and_never_output(name, monkeypatch):
    assert name in worked(Analysis(SAMPLE, **CHOICES), [name]).values
    corrupt(monkeypatch, Analysis(SAMPLE, **CHOICES), name)
    with pytest.raises(tutor.Disagreement):
        worked(Analysis(SAMPLE, **CHOICES), [name])


@pytest.mark.parametrize("name", ["p_spearman", "p_kendall"])
@pytest.mark.parametrize("n", [6, 14])
def test_the_rank_tests_without_ties_are_checked_too(name, n, monkeypatch):
    sample = tutor.Sample(range(n), [(5 * i) % (n + 3) + i / 2.1 for i in range(n)])
    assert 0 < tutor.solve(sample, name).values[name] < 1
    corrupt(monkeypatch, Analysis(sample), name)
    with pytest.raises(tutor.Disagreement):
        tutor.solve(sample, name)


@pytest.mark.parametrize(
    "use",
    [
        lambda lions: tutor.solve(lions, "intercept"),
        lambda lions: tutor.derive("slope", lions),
        lambda lions: tutor.mark(lions, "slope", "10.65"),
        lambda lions: quiz(lions, "slope").opening(),
    ],
)
def test_summaries_are_checked_wherever_they_are_used(use, monkeypatch):
    lions = tutor.load("lions")
    corrupt(monkeypatch, Analysis(lions), "slope")
    with pytest.raises(tutor.Disagreement):
        use(lions)


def test_every_other_route_reaches_the_same_value():
    # Without ties, which the shortcut for Spearman's correlation needs.
    untied = tutor.Sample(X[2:], [4.8, 4.1, 7.9, 6.1, 9.4], transform_x="sqrt", transform_y="ln")
    analysis = Analysis(untied, **CHOICES)
    routes = [(q.name, text) for q in GRAPH for text in q.routes + q.rearranged]
    assert len(routes) > 50
    for name, text in routes:
        value = evaluate(GRAPH.formula(name, text).expr, analysis.values.__getitem__)
        # Tail areas are doubles.
        assert abs(value / analysis[name] - 1) < (1e-12 if name[:2] == "p_" else 1e-40), text


def test_every_slip_gives_another_value():
    analysis = Analysis(tutor.Sample(X, Y[::-1], transform_x="sqrt", transform_y="ln"), **CHOICES)
    for quantity in GRAPH:
        for slip in quantity.slips:
            value = evaluate(
                GRAPH.formula(quantity.name, slip.formula).expr, analysis.values.__getitem__
            )
            assert abs(value / analysis[quantity.name] - 1) > 1e-6, slip.name
