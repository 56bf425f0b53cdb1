"""An audit of 100 versions, from exam.json alone and with none of the generator's code."""

import math
import tomllib
from collections import Counter
from contextlib import suppress
from functools import partial
from random import Random

import pytest
from scipy import stats

from tests.exams import FIVE_QUESTIONS, SLIPS, slipped, student, to_figures, write_exam
from tests.support import SHARED, needs_shared


@pytest.fixture(scope="module")
def questions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    exam = write_exam(folder, FIVE_QUESTIONS, "--versions 100 --seed 20 --format json")
    assert [path.name for path in (folder / "out").iterdir()] == ["exam.json"]
    return [question for version in exam["versions"] for question in version["questions"]]


def numeric(questions):
    return [(q["given"], part) for q in questions for part in q["parts"] if "accept" in part]


def accepted(part, value):
    return part["accept"][0] <= value <= part["accept"][1]


def rounders(given, figures, count):
    random = Random(0)
    for index in range(count):
        habit = 1 if index % 2 else 0.6

        def keep(value, habit=habit):
            return to_figures(value, figures) if random.random() < habit else value

        yield student(given, keep, random.choice)


@needs_shared
def test_these_are_the_reference_questions():
    reference = tomllib.loads((SHARED / "exam.toml").read_text(encoding="utf-8"))
    assert reference["question"] == tomllib.loads(FIVE_QUESTIONS)["question"]


def test_there_are_500_distinct_questions(questions):
    assert len({tuple(question["given"].items()) for question in questions}) == 500


def test_keys_follow_from_the_figures_as_printed(questions):
    for given, part in numeric(questions):
        assert part["key"] == pytest.approx(student(given)(part["quantity"]), rel=1e-9)
        assert all(value == to_figures(value, 4) for value in given.values())


def test_everyone_who_carries_four_figures_is_accepted(questions):
    for given, part in numeric(questions):
        assert all(accepted(part, each(part["quantity"])) for each in rounders(given, 4, 24))


def test_every_slip_that_changes_the_value_is_refused(questions):
    refused = set()
    for given, part in numeric(questions):
        for slip in SLIPS:
            if person := slipped(given, slip):
                # An impossible r can leave a root with no value.
                with suppress(ValueError):
                    value = person(part["quantity"])
                    if value != pytest.approx(part["key"], rel=1e-9):
                        assert not accepted(part, value), (slip, given, part)
                        refused.add(slip)
    assert refused == set(SLIPS)


def test_three_figures_are_accepted_unless_a_slip_may_be_in_the_way(questions):
    refused, pairs = Counter(), numeric(questions)
    for given, part in pairs:
        for each in rounders(given, 3, 12):
            refused[part["quantity"]] += not accepted(part, each(part["quantity"]))
    assert refused.total() < 0.005 * 12 * len(pairs)
    assert not refused["slope"] + refused["r"] + refused["ms_regression"]


def test_no_range_is_wide_enough_to_guess(questions):
    for _, part in numeric(questions):
        assert all(abs(end / part["key"] - 1) <= 0.1001 for end in part["accept"])


def test_values_are_plausible_and_of_like_difficulty(questions):
    for question in questions:
        given = question["given"]
        assert 8 <= given.get("n", 8) <= 20
        if "syy" in given:
            assert 0.29 < student(given)("r") < 0.91
        if question["y"]["name"] == "age":
            assert all(part["key"] > 0 for part in question["parts"])
            assert 0.1 <= given.get("at", 0.1) <= 0.79


def test_one_option_is_right_and_its_rank_cannot_be_foreseen(questions):
    ranks = Counter()
    for question in questions[4::5]:
        (part,) = question["parts"]
        options = part["options"]
        assert part["key"] == to_figures(student(question["given"])("r_squared"), 4)
        assert len({to_figures(each, 3) for each in options}) == 4
        assert all(0 < each < 1 for each in options)
        for each in rounders(question["given"], 3, 6):
            assert min(options, key=lambda option: abs(option - each("r_squared"))) == part["key"]
        ranks[sorted(options).index(part["key"])] += 1
    assert len(ranks) == 4
    assert stats.chisquare([*ranks.values()]).pvalue > 0.01


def test_a_slip_stays_out_of_the_range_when_it_is_carried_to_three_figures(questions):
    credited = tried = 0
    for given, part in numeric(questions):
        if part["quantity"] in ("t_r", "f"):
            three = partial(to_figures, figures=3)
            df = given["n"] - 1
            r = three(student(given)("r"))
            t = three(r / three(math.sqrt(three(1 - three(r * r)) / df)))
            credited += accepted(part, t if part["quantity"] == "t_r" else three(t * t))
            tried += 1
    assert tried == 200 and credited <= 1


def test_a_residual_gets_no_more_room_than_rounding_needs(tmp_path):
    spec = '[[question]]\ndata = "lions"\nask = ["residual"]'
    exam = write_exam(tmp_path, spec, "--versions 200 --seed 1 --format json")
    pairs = numeric(version["questions"][0] for version in exam["versions"])
    wide = [(given, p) for given, p in pairs if p["accept"][1] - p["key"] > 0.05 * abs(p["key"])]
    assert len(wide) >= 3
    for given, part in wide:
        reached = [abs(each("residual") - part["key"]) for each in rounders(given, 3, 100)]
        assert part["accept"][1] - part["key"] < 2 * max(reached)
