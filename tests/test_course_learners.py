"""The learner model and the course, driven through the real quiz."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from random import Random

import pytest

from tests.learners import Slipper, Student, blind_guess, right_answer, study
from tests.support import command
from tutor.course.course import Course
from tutor.course.learner import Learner, traced
from tutor.course.library import Library
from tutor.course.record import Entry, Record
from tutor.documents.text import TextWriter

library = cache(Library)
text = TextWriter(width=1000)


def in_memory(entries=()):
    """These tests give thousands of answers, and need not wait for the disk after each."""
    record = Record()
    record.close()
    record.entries = list(entries)
    return record


def mastered(learner):
    return {name for name, standing in learner.skills.items() if standing.mastered}


def finished(*lessons):
    return [Entry("lesson", name, verdict="finished") for name in lessons]


def answers(skill, *rights, **fields):
    verdicts = ("correct" if right else "wrong" for right in rights)
    return [Entry(skill=skill, verdict=v, first=True, done=True, **fields) for v in verdicts]


def test_both_finish_and_the_strong_learner_needs_under_half_the_questions():
    strong, weak = Student(0.95), Student(0.2, growth=0.03)
    for student in (strong, weak):
        course = study(student, library(), in_memory())
        assert course.finished
        assert mastered(course.learner) == set(library().skills)
        assert course.learner.finished == set(library().lessons)
    assert len(strong.tasks) < len(weak.tasks) / 2


def test_an_expert_tests_out_of_every_lesson():
    expert = Student(1.0, tests_out=True, seed=3)
    expert.first_try = lambda question, _: right_answer(question)
    course = study(expert, library(), in_memory())
    assert mastered(course.learner) == set(library().skills)
    assert {task.entry.mode for task in expert.tasks} == {"test"}


def test_a_failed_test_ends_at_the_second_miss_and_leads_to_the_lesson():
    course = Course(library(), in_memory(), lambda course: course.learn("line", test=True))
    assert "Not this time" not in text(course.reply("123456"))
    assert "Lesson 6, 1 of" in text(course.reply("skip"))
    assert "line" not in course.learner.finished


@pytest.mark.parametrize(("slip", "lesson"), [("ser-n-1", "testing-r"), ("causal", "cautions")])
def test_a_fixed_slip_brings_problems_about_it(slip, lesson):
    student = Slipper(slip)
    course = study(student, library(), in_memory(), lambda course: course.learn(lesson), most=80)
    aimed = [task for task in student.tasks if task.entry.aim]
    assert course.finished
    assert len(aimed) >= 2
    for task in aimed:
        offered = {option.slip for option in getattr(task.question, "options", ())}
        assert slip in offered or task.entry.quantity == "se_r"
    assert course.learner.habits[slip] == 0


def test_a_slip_repeated_in_a_plain_quiz_is_followed_up_by_the_course():
    for _ in range(2):
        command("quiz boobies --ask se_r", "0.1763\n")
    assert "n − 1 is for a single mean" in command("progress").prose
    said = command("learn").prose
    assert "aimed at a slip" in said
    assert "What is the standard error of r?" in said


@pytest.mark.parametrize("seed", range(3))
def test_a_guesser_never_masters_anything_even_for_a_moment(seed):
    record = in_memory()
    study(Student(0, seed=seed), library(), record, most=100)
    for lesson in ("cautions", "assumptions"):
        student = Student(0, seed=seed, tests_out=True)
        study(student, library(), record, lambda c, name=lesson: c.learn(name), most=40)
    # A skill gets its card when it is first mastered, and keeps it.
    assert not any(each.card for each in Learner(library(), record.entries).skills.values())


def test_lucky_runs_in_thousands_of_guesses_are_not_mastery():
    random = Random(1)
    rights = [random.random() < 1 / 3 for _ in range(5000)]
    assert "T" * 7 in "".join(str(each)[0] for each in rights)
    assert Learner(library(), answers("cause", *rights, chance=1 / 3)).skills["cause"].card is None


def test_tracing_is_bayes_rule_and_then_learning():
    assert traced(0.2, True, 0.2) == pytest.approx(9 / 17 + 0.1 * 8 / 17)
    assert traced(0.2, False, 0.2) == pytest.approx(1 / 33 + 0.1 * 32 / 33)


@pytest.mark.parametrize("before", ["hint\n", "99\n", "steps\nskip\n"])
def test_only_an_unaided_first_attempt_counts_for_mastery(before):
    command("quiz lions --ask slope", f"{before}10.647\n")
    line = json.loads(command("progress --format json").out)["skills"]["line"]
    assert line["first_attempts"] == 1
    assert line["mastery"] < 0.2


def test_help_on_the_screen_cannot_bring_mastery():
    assert not mastered(Learner(library(), answers("r", *[True] * 30, supported=True)))


def test_practice_goes_to_the_weakest_skill_whose_prerequisites_hold():
    entries = finished("scatter", "correlation") + answers("plots", *[True] * 4)
    entries += answers("method", True) + answers("sums", True, False) + answers("r", False, False)
    assert Learner(library(), entries).ready() == ["sums", "method"]
    assert Course(library(), in_memory(entries), Course.learn).task.entry.skill == "sums"


def test_support_fades_from_a_worked_example_to_the_whole_problem():
    entries = finished("scatter", "correlation")
    entries += answers("plots", *[True] * 4) + answers("method", *[True] * 4)
    course = Course(library(), in_memory(entries), Course.learn)
    first = text(course.opening())
    assert first.index("Worked example") < first.index("Finish the working")
    assert "= ?" in first
    # One right and one missed would bring the example back. Two right bring the whole problem.
    course.reply(right_answer(course.question))
    following = text(course.reply(right_answer(course.question)))
    assert "Practice: sums" in following
    assert "= ?" not in following


def test_two_wrong_answers_bring_the_sub_questions():
    course = Course(library(), in_memory(), lambda course: course.single("fisher-interval", 1))
    course.reply("0.00123")
    assert "smaller steps" in text(course.reply("0.00124"))
    asked = []
    while course.task.entry.part == 0:
        asked.append(getattr(course.question, "name", "formula"))
        assert "Correct" in text(course.reply(right_answer(course.question)))
    assert asked[0] == "fisher_z"
    assert asked[-1] == "r_lower"
    assert course.learner.skills["r-interval"].attempts == 1


def test_the_course_resumes_at_whichever_question_it_was_left():
    record, student = in_memory(), Student(0.6, seed=2)
    for _ in range(30):
        course = Course(library(), record, Course.learn)
        course.reply(student.first_try(course.question, course.task))
        again = Course(library(), in_memory(record.entries), Course.learn).task
        place = lambda task: (task.entry.problem, task.entry.seed, task.entry.part)  # noqa: E731
        assert place(again) == place(course.task)
        assert again.fresh == course.task.fresh
    assert {"lesson", "practice"} <= {entry.mode for entry in record.entries}


def test_reviews_fall_due_spread_out_and_come_back_after_a_lapse():
    now = datetime.now(UTC)
    past = answers("line", *[True] * 4, time=(now - timedelta(days=10)).timestamp())
    assert Learner(library(), [replace(each, time=now.timestamp()) for each in past]).due(now) == []
    assert Learner(library(), past).due(now) == ["line"]
    waits = []
    for answer in (right_answer, lambda question: blind_guess(question, Random(0))):
        course = Course(library(), in_memory(past), Course.review)
        assert course.task.entry.skill == "line"
        course.reply(answer(course.question))
        waits.append(course.learner.skills["line"].card.due - now)
    assert waits[0] > timedelta(days=10) > timedelta(days=3) > waits[1]
    assert not course.learner.skills["line"].mastered


def test_a_new_student_has_nothing_to_review_and_is_told_what_to_do():
    assert "Nothing is due" in command("review").out
    assert "tutor learn, for lesson 1" in command("progress").prose
    assert "Did you mean anova?" in command("learn anovaa").err


def test_the_whole_answer_is_accepted_where_a_smaller_step_asks_for_a_formula():
    course = Course(library(), in_memory(), lambda course: course.single("line-by-hand", 2))
    while getattr(course.question, "name", "") != "intercept":
        course.reply(right_answer(course.question))
    whole = right_answer(course.question)
    assert "smaller steps" in text(course.reply("steps"))
    assert "Correct" in text(course.reply(whole)) and course.done[-1].right
