"""Seeded jumbles for each reader of typed text: a result or an InputError, and nothing else.

FUZZ=100 runs a hundred times as many.
"""

import json
import os
import shlex
from contextlib import suppress
from decimal import Decimal
from random import Random

import pytest

import tutor
from tests.exams import attempt
from tests.support import command
from tutor.algebra.arithmetic import Undefined, evaluate
from tutor.algebra.grammar import ARITY, parse
from tutor.algebra.printing import as_ascii, as_calculator, as_unicode
from tutor.algebra.tree import Apply, Number
from tutor.data.sources import FIGURES
from tutor.exams.spec import Item
from tutor.marking.typed import calculate
from tutor.stats.graph import whole_graph

SEEDS = range(int(os.environ.get("FUZZ", "1")))
NAMES = [*whole_graph().quantities]
ODD = [
    "",
    " ",
    "nan",
    "inf",
    "-1",
    "0",
    "1",
    "3",
    "0.5",
    "1e-99",
    "1e99",
    "1,5",
    "\x1b[2J",
    "é",
    "x" * 99,
]


def tree(random, depth):
    if not depth or random.random() < 0.2:
        return Number(Decimal(random.choice(["2", "-3", "0.5", "-0.25", "7e-6", "12"])))
    op = random.choice([*"+-*/^+-*/", "neg", "abs", "sqrt", "ln"])
    return Apply(op, tuple(tree(random, depth - 1) for _ in range(2 if len(op) == 1 else 1)))


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_printed_reads_back_with_the_same_value(seed):
    random, compared = Random(seed), 0
    for _ in range(300):
        with suppress(Undefined):
            value = evaluate(expr := tree(random, 3))
            compared += 1
            for printer in (as_ascii, as_calculator, as_unicode):
                again = evaluate(parse(printer(expr)))
                assert abs(again - value) <= abs(value) / 10**30, printer(expr)
    assert compared > 150


@pytest.mark.parametrize("seed", SEEDS)
def test_a_jumble_of_signs_is_calculated_or_refused(seed):
    random, lions = Random(seed), tutor.load("lions")
    pieces = [*"0123456789" * 2, *"+-*/^().,;|<>=% ex×√Σ²⁻½", *(f"{name}(" for name in ARITY), *ODD]
    verdicts = set()
    for _ in range(400):
        text = "".join(random.choices(pieces, k=random.randint(1, 7)))
        with suppress(tutor.InputError):
            assert calculate(text).is_finite()
        verdicts.add(tutor.mark(lions, random.choice(["df", "slope"]), text).verdict)
    assert verdicts >= {"wrong", "unreadable"}


@pytest.mark.parametrize("seed", SEEDS)
def test_any_summary_is_solved_or_refused(seed):
    random, statuses = Random(seed), []
    for _ in range(120):
        usual = ["0.3", "0.9", "2", "7.5", "40", "-0.6"]
        pairs = [f"n={random.choice(['3', '4', '12', '500'])}"] + [
            f"{name}={random.choice(ODD if random.random() < 0.2 else usual)}"
            for name in random.sample([*FIGURES][1:], random.randint(1, 4))
        ]
        options = random.choice(["", "--at 2 --observed 1", "--alternative less", "--null-rho 0.2"])
        text = shlex.quote(random.choice([",", "; ", " "]).join(pairs))
        outcome = command(f"solve --summary {text} --ask all,inverse {options}")
        assert outcome.status in (0, 2) and "\x1b" not in outcome.out + outcome.err, text
        statuses.append(outcome.status)
    assert {*statuses} == {0, 2}


@pytest.mark.parametrize("seed", SEEDS)
def test_any_spec_is_written_or_refused(seed, tmp_path):
    random, statuses = Random(seed), []
    fitting = {
        "data": ["lions", "prairie", "ducks", "anscombe-4", "urine"],
        "style": ["choice"],
        "plot": ["scatter", "qq"],
        "given": ["rows", "summary", ["n", "r"], random.sample([*FIGURES], 4)],
        "vary": [False],
        "n": [5, 40, 200],
        "level": [0.5, 99],
        "transform_y": ["ln", "reciprocal"],
        "overlook": ["df-n-1"],
        "problem": ["read-anova"],
        **dict.fromkeys(["at", "observed", "marks", "room"], (0, 1, 2.5, -4, 1e30)),
    }
    anything = [*ODD, 0, -1, 1e300, True, [], [1, "a"], [[]]]
    for run in range(25):
        fields = {"data": "lions", "ask": random.sample(NAMES, random.randint(1, 2))}
        for name in random.sample(Item.__struct_fields__, random.randint(0, 3)):
            is_odd = name not in fitting or random.random() < 0.15
            fields[name] = random.choice(anything if is_odd else fitting[name])
        text = "[[question]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in fields.items())
        form = random.choice(["md", "moodle", "canvas"])
        outcome = attempt(tmp_path, text, f"--seed {run} --format {form}", str(run))
        assert outcome.status in (0, 2) and "\x1b" not in outcome.out + outcome.err, text
        assert (tmp_path / str(run)).exists() == (not outcome.status), text
        statuses.append(outcome.status)
    assert {*statuses} == {0, 2}
