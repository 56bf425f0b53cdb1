"""Every printed line, typed into a calculator, gives the printed result."""

import re
from decimal import Decimal

import numpy as np
import pytest

import tutor
from tests.calculator import gives, signs_collide
from tutor.algebra.figures import shown, significant
from tutor.marking.typed import calculate


def awkward(kind, seed):
    random = np.random.default_rng(seed)
    n = int(random.integers(3, 30))
    x, noise = random.normal(5, 2, n).round(2), random.normal(0, 1, n).round(2)
    match kind:
        case "negative":
            return -x, 3 * x + noise - 20
        case "tiny":
            return x * 1e-9, (x + noise) * 1e-14
        case "huge":
            return x * 1e11, (noise - x) * 1e17
        case "offset":
            return (x + 1e9).round(2), (x + noise - 1e7).round(2)
        case "p near 1e-100":
            x = random.normal(0, 1, 100)
            return x.round(3), (x + random.normal(0, 0.1, 100)).round(3)
        case "near perfect":
            return x, (2 * x + noise * 1e-6).round(9)
        case "small whole numbers":
            return [0, 1, *random.integers(0, 4, n % 4 + 1)], [
                0,
                2,
                *random.integers(-3, 4, n % 4 + 1),
            ]


KINDS = [
    "negative",
    "tiny",
    "huge",
    "offset",
    "p near 1e-100",
    "near perfect",
    "small whole numbers",
]


def check(solution, digits):
    result = solution.to_dict()
    for step in result["steps"]:
        *lines, printed = step["arithmetic"]
        name = step["quantity"]
        assert lines or re.search(r"sum|exact|series|cordant|unequal|^Syy$", step["formula"]), name
        assert float(printed) == pytest.approx(result["values"][name], rel=5.1 * 10**-digits, abs=0)
        for line in lines:
            assert gives(line, printed, digits), (name, line, printed)
            assert not signs_collide(line)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_each_line_gives_the_result(kind, seed):
    x, y = awkward(kind, seed)
    digits = (5, 3, 8)[seed]
    check(tutor.solve(tutor.Sample(x, y), "all", at=x[0], observed=y[1], digits=digits), digits)


@pytest.mark.parametrize(
    "transform", ["ln", "log10", "log2", "sqrt", "ln1p", "reciprocal", "arcsine", "square"]
)
def test_transforms_keep_the_rule(transform):
    x, y = [0.11, 0.25, 0.32, 0.48, 0.61, 0.7], [0.31, 0.29, 0.42, 0.45, 0.58, 0.56]
    sample = tutor.Sample(x, y, transform_x=transform, transform_y=transform)
    solution = tutor.solve(sample, "all", at=0.4, observed=0.5)
    check(solution, 5)
    ends = [solution.values[f"individual_{end}_original"] for end in ("lower", "upper")]
    assert 0.2 < ends[0] < solution.values["prediction_original"] < ends[1] < 2


def test_the_lines_on_the_screen_work_in_the_shell_calculator():
    text = str(tutor.solve(tutor.load("boobies"), "all", observed=-0.5))
    chains = re.findall(r"(?m)^    \S+ = .*\n((?: {5,}.*\n)+)", text)
    assert len(chains) > 40
    for chain in chains:
        *lines, result = re.split(r" += ", chain.replace("\n", " "))[1:]
        for line in lines:
            assert significant(calculate(line), 5) == calculate(result.split()[0]), line


def test_an_exact_zero_is_reached_with_fractions():
    (step,) = tutor.solve(tutor.Summary(mean_x=3, mean_y=1, sxx=3, sxy=1), "intercept").steps[1:]
    assert step.to_dict()["arithmetic"] == ["1-(1/3)*3", "1-1", "0"]


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        ("0.125", 2, "0.13"),
        ("-2.5", 1, "−3"),
        ("1.005", 3, "1.01"),
        ("0.180295", 5, "0.18030"),
        ("0.5", 5, "0.5"),
        ("123456.7", 5, "123457"),
        ("23528123.4", 5, "2.3528e7"),
        ("100001", 3, "100001"),
        ("99999.97", 5, "1.0000e5"),
        ("0.0000000767701", 3, "7.68e-8"),
    ],
)
def test_figures_round_half_up_and_are_never_padded(value, digits, text):
    assert shown(Decimal(value), digits) == text


def test_a_transform_of_a_large_offset_passes_the_cross_check():
    x = 1e9 + np.random.default_rng(0).normal(size=5)
    sample = tutor.Sample(x, x[::-1], transform_x="sqrt", transform_y="ln")
    check(tutor.solve(sample, "prediction,residual,se_mean", at=x[1], observed=x[2]), 5)
