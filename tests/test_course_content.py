"""The lessons and problems, their variants, and the check that guards them."""

import re
from collections import Counter
from functools import cache
from itertools import islice

import numpy as np
import pytest

import tutor
from tests.learners import right_answer
from tests.support import ROOT, command
from tutor.algebra.arithmetic import evaluate
from tutor.algebra.grammar import parse
from tutor.course.habits import slips, targets
from tutor.course.library import Library, misconceptions
from tutor.course.posed import Choice, Numeric
from tutor.course.posing import pose
from tutor.course.printouts import PRINTOUTS, Printer
from tutor.course.problem import screen_as_problem
from tutor.course.record import Entry
from tutor.course.tasks import tasks
from tutor.course.variants import Population, simulate
from tutor.course.walkthrough import quiz
from tutor.data.catalogue import built_in_names
from tutor.documents.model import Heading, Plot
from tutor.documents.text import TextWriter
from tutor.stats.analysis import Analysis
from tutor.terminal.pages import pages

LIBRARY = Library()
SCREENS = [
    screen_as_problem(lesson, index)
    for lesson in LIBRARY.lessons.values()
    for index in range(len(lesson.screens))
]
text = TextWriter()


@cache
def everything():
    variants = [(each, seed) for each in LIBRARY.problems.values() for seed in (11, 12)]
    return [pose(*each) for each in variants + [(screen, 1) for screen in SCREENS]]


def test_every_right_answer_is_credited_and_no_hint_states_it():
    for posed in everything():
        for task in tasks(posed, Entry(), "The idea."):
            answer = right_answer(task.question)
            assert task.question.mark(answer).verdict == "correct", text(task.prompt)
            if task.entry.quantity and len(answer) > 5:
                last = text(task.question.hints()[-1]).splitlines()[-1]
                assert not last.endswith(f"= {answer}"), last


def test_honest_ranges_are_clear_of_the_slips():
    numeric = [part for each in everything() for part in each.parts if isinstance(part, Numeric)]
    simulated = [p for p in numeric if "(simulated)" in p.analysis.study.title and not p.cells]
    assert len(simulated) > 100
    for part in simulated:
        marker = part.sheet.marker
        for detour in marker.reach(part.quantity).slips:
            if detour.at == part.quantity:
                assert not marker.mark(part.quantity, f"{detour.value:.5g}").credit, part.question


def test_neither_place_nor_length_gives_the_right_option_away():
    choices = [part for each in everything() for part in each.parts if isinstance(part, Choice)]
    chance = np.mean([1 / len(each.options) for each in choices])
    picks = {
        "first": lambda options: options[0],
        "last": lambda options: options[-1],
        "longest": lambda options: max(options, key=lambda option: len(option.text)),
        "shortest": lambda options: min(options, key=lambda option: len(option.text)),
    }
    for name, pick in picks.items():
        assert np.mean([pick(each.options).right for each in choices]) < chance + 0.12, name


@pytest.mark.parametrize("unicode", [True, False])
def test_every_screen_fits_80_by_24(unicode):
    writer = TextWriter(unicode=unicode)
    for posed in everything()[-len(SCREENS) :]:
        document = [Heading(posed.title), *posed.blocks, *tasks(posed, Entry(), "")[0].prompt]
        (page,) = pages(document, writer, 21)
        lines = page.splitlines()
        assert len(lines) <= 21, page
        assert max(len(re.sub("[\u0300-\u036f]", "", line)) for line in lines) <= 80, page
        # In ASCII a sign that has no spelling comes out as a question mark.
        assert page.count("?") == text(document).count("?"), page


def test_every_misconception_is_a_distractor_with_a_problem_to_aim_at_it():
    assert len(misconceptions()) == 16
    for name in misconceptions():
        assert any(targets(problem, name, "") for problem in LIBRARY.problems.values()), name


def test_nearly_every_slip_has_a_problem_to_aim_at_it():
    problems = LIBRARY.problems.values()
    bare = {slip for slip in slips() if not any(targets(each, slip, "r") for each in problems)}
    assert bare <= {
        "s-sum-d2",
        "xhat-no-intercept",
        "xhat-forwards",
        "x-untransformed",
        "half-life-base",
    }


def test_the_bank_has_sixty_problems_of_every_kind():
    problems = LIBRARY.problems.values()
    kinds = Counter(item for each in problems for item in each.show)
    for kind in ("ask", "formula", "read", "flaw", "options"):
        kinds[kind] = sum(any(getattr(part, kind) for part in each.parts) for each in problems)
    assert len(problems) >= 60
    wanted = "ask formula read flaw options table summary anova cor.test points residuals"
    assert min(kinds[kind] for kind in wanted.split()) >= 2


def test_the_docs_map_every_lesson_and_problem_to_a_topic():
    named = set(re.findall(r"`([a-z-]+)`", (ROOT / "docs/course.md").read_text(encoding="utf-8")))
    assert named >= {*LIBRARY.lessons, *LIBRARY.problems}


def test_a_flawed_working_has_true_arithmetic_and_one_wrong_formula():
    for seed in range(8):
        (part,) = pose(LIBRARY.problems["slope-wrong-line"], seed).parts
        for option in part.options:
            _, formula, *_, numbers, result = option.text.split(" = ")
            assert float(evaluate(parse(numbers))) == pytest.approx(float(result), rel=6e-4)
            symbol = option.text.split(" = ")[0]
            assert tutor.mark_formula(symbol, formula).credit != option.right


@pytest.mark.parametrize(
    ("source", "kind", "lines"),
    [
        ("lions", "summary", ["(Intercept) 0.8790 0.5688 1.545 0.133", "7.053 7.68e-08 ***"]),
        ("prairie-printout", "summary", ["1.252629 0.041023 30.535 < 2e-16 ***", "0.149, Adj"]),
        ("prairie-printout", "anova", ["1 3.2792 3.2792 27.829 4.276e-07", "159 18.7358 0.1178"]),
        ("boobies", "cor.test", ["t = 2.9603, df = 22, p-value = 0.007229", "0.1660840 0.7710999"]),
        ("lions", "spearman.test", ["S = 1392.1, p-value = 1.013e-06", "rho 0.7448561"]),
    ],
)
def test_printouts_have_the_figures_that_r_printed_for_the_lecture(source, kind, lines):
    printed = " ".join(" ".join(PRINTOUTS[kind](Printer(Analysis(tutor.load(source))))).split())
    for line in lines:
        assert line in printed


def test_a_misread_printout_names_the_figure_that_was_read():
    question = tasks(pose(LIBRARY.problems["read-summary"], 1), Entry(), "")[0].question
    assert "That is the intercept." in question.mark(question.cells["intercept"].text).message


def test_variants_are_repeatable_labelled_plausible_and_small():
    population = Population(tutor.load("prairie"))
    assert next(population.samples(4)).y.tolist() == next(population.samples(4)).y.tolist()
    assert next(population.samples(4)).y.tolist() != next(population.samples(5)).y.tolist()
    for sample in islice(population.samples(1), 50):
        assert "simulated" in sample.study.title
        assert set(sample.x) == {1, 2, 4, 8, 16}
        assert 8 <= len(sample.x) <= 20
        assert 1.34 <= sample.raw_y.min() <= sample.raw_y.max() <= 15.76
        assert 0.3 <= np.corrcoef(sample.x, sample.y)[0, 1] <= 0.9


@pytest.mark.parametrize(
    ("shape", "test"),
    [("curve", "p_quadratic"), ("funnel", "p_breusch_pagan"), ("skewed", "p_shapiro_residuals")],
)
def test_a_shaped_sample_has_its_fault_and_a_straight_one_has_not(shape, test):
    population = Population(tutor.load("cats"))
    for seed in range(3):
        faulty, sound = (next(population.samples(seed, shape=s)) for s in (shape, "line"))
        assert tutor.diagnose(faulty).values[test] < 0.05 < tutor.diagnose(sound).values[test]


def test_plot_in_a_quiz_gives_no_answer_away():
    def plots(session):
        return [block for block in session.reply("plot") if isinstance(block, Plot)]

    (plot,) = plots(quiz(tutor.load("crickets"), "slope"))
    assert [layer.kind for layer in plot.layers] == ["points"]
    session = quiz(tutor.load("lions"), "slope,r")
    session.reply("3")
    assert not plots(session)
    session.reply("10.647")
    assert plots(session)


GOOD = 'skill = "line"\ndata = "cats"\n[[part]]\nask = "slope"\n'
CHOICE = 'skill = "line"\n[[part]]\nquestion = "Well?"\noptions = [{}]\n'
LESSON = 'title = "T"\nrecap = "R"\n[[skill]]\nname = "own"\ntitle = "t"\nidea = "i"\n'


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (GOOD.replace('"line"', '"lines"'), "skill: There is no 'lines'. Did you mean line?"),
        (GOOD.replace("slope", "slop"), "part 1: ask: There is no quantity 'slop'. Did you mean"),
        (GOOD.replace("cats", "cts"), "data: There is no"),
        (GOOD.replace("cats", "none.csv"), "none.csv"),
        (GOOD + "answer = 4.3\n", "unknown field `answer`"),
        (GOOD + 'read = "r"\n', "part 1: It has ask and read. Give it just one"),
        (GOOD + 'data = "lions"\n', "part 1: data: It is for the whole problem"),
        (GOOD + 'after = "{slop}"\n', "part 1: after: slop"),
        (GOOD + 'show = ["sumary"]\n', "part 1: show: There is nothing to show called 'sumary'"),
        (GOOD.replace("ask", "read"), "part 1: read: slope is in no printout"),
        (GOOD.replace("ask", "flaw"), "part 1: flaw: The working for slope needs three lines"),
        ('given = ["n", "r"]\n' + GOOD, "given: slope needs"),
        ('given = ["slope"]\n' + GOOD, "given: slope is both given and asked"),
        ('vary = false\nrequire = ["r > 2"]\n' + GOOD, "require: The data do not meet 'r > 2'"),
        ("n = 2\n" + GOOD, "$.n"),
        ("format = 2\n" + GOOD, "$.format"),
        (GOOD.replace('"slope"', "slope"), "line 4"),
        ('skill = "line"\n', "It has no [[part]]"),
        (CHOICE.format('{text="a", reply="x"}, {text="b", reply="y"}'), "0 of them are right"),
        (CHOICE.format('{text="a", right=true}, {text="b"}'), "options: 'b' has no reply"),
        (CHOICE.format('{text="a", right=true}, {text="b", misconception="casual"}'), "causal?"),
        (LESSON + '[[screen]]\nask = "r"\n', "screen 1: ask: It needs data"),
        (LESSON + 'needs = ["own"]\n[[screen]]\nformula = "r"\n', "round in a circle"),
        (LESSON + '[[screen]]\nformula = "r"\n', "skill 1: No problem practises it"),
    ],
)
def test_check_names_the_file_the_field_and_the_remedy(tmp_path, content, said):
    (tmp_path / "mine.toml").write_text(content)
    outcome = command(f"check {tmp_path}")
    assert outcome.status == 2
    assert f"{tmp_path / 'mine.toml'}: " in outcome.err
    assert said in outcome.err


def test_the_guides_files_pass_the_check_and_join_the_course(tmp_path):
    guide = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")
    files = re.findall(r"(?s)```toml\n# (\S+)\n(.*?)```", guide)
    for name, content in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    folder = tmp_path / "mine"
    assert f"{len(files)} files checked, and no fault" in command(f"check {folder}").out
    assert "(heart-slope, seed 3)" in command(f"practise {folder}/heart-slope.toml --seed 3").out
    assert "Lesson 12, 1 of" in command(f"learn allometry --course {folder}").out


def test_a_variant_of_a_tight_relation_has_no_absurdly_small_values():
    lengths = range(120, 330, 10)
    trout = tutor.Sample(lengths, [x**3 / 75_000 for x in lengths])
    for seed in range(40):
        sample = simulate(trout, seed)
        assert (sample.y[sample.x >= 250] > 100).all()


@pytest.mark.parametrize("name", built_in_names())
def test_every_example_can_be_simulated_on_each_scale(name):
    for scale in (None, "ln"):
        try:
            source = tutor.load(name, transform_y=scale)
        except tutor.InputError:
            continue
        assert len(next(Population(source).samples(1, 12)).x) == 12
