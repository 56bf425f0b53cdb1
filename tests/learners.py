"""Simulated learners, who see a question and type a line, through the real quiz."""

from collections import Counter
from random import Random

from tutor.course.choices import ChoiceQuestion, ReadingQuestion
from tutor.course.course import Course
from tutor.course.questions import NumberQuestion


def letters(question, right):
    return [chr(97 + i) for i, option in enumerate(question.options) if option.right == right]


def right_answer(question):
    if isinstance(question, ChoiceQuestion):
        return letters(question, True)[0]
    if isinstance(question, ReadingQuestion):
        return question.cells[question.name].text
    if isinstance(question, NumberQuestion):
        return f"{question.sheet.analysis[question.name]:.5g}"
    return question.analysis.graph[question.name].formula


def blind_guess(question, random):
    if isinstance(question, ChoiceQuestion):
        return chr(97 + random.randrange(len(question.options)))
    return f"{random.uniform(-2, 20):.3f}"


class Student:
    """Knows an answer with a chance that starts at `ability`, and grows with each question on the
    skill. Otherwise guesses once, and then asks for the working."""

    def __init__(self, ability, growth=0.0, seed=0, tests_out=False):
        self.ability, self.growth, self.tests_out = ability, growth, tests_out
        self.random, self.met = Random(seed), Counter()
        self.tasks, self._tested = [], set()

    def line(self, course):
        task = course.task
        if (
            self.tests_out
            and task.entry.mode == "lesson"
            and task.entry.problem not in self._tested
        ):
            self._tested.add(task.entry.problem)
            return "test"
        if self.tasks and self.tasks[-1] is task:
            return "skip"
        self.tasks.append(task)
        self.met[task.entry.skill] += 1
        return self.first_try(course.question, task)

    def first_try(self, question, task):
        chance = self.ability + self.growth * (self.met[task.entry.skill] - 1)
        if self.random.random() < min(chance, 0.97):
            return right_answer(question)
        return blind_guess(question, self.random)


class Slipper(Student):
    """Is right but for one slip, made wherever it can be until the second problem aimed at it."""

    def __init__(self, slip):
        super().__init__(1.0)
        self.slip = slip

    def first_try(self, question, task):
        if sum(each.entry.aim == self.slip for each in self.tasks) < 2:
            if isinstance(question, NumberQuestion):
                for detour in question.sheet.marker.reach(question.name).slips:
                    if (detour.slip.name, detour.at) == (self.slip, question.name):
                        return f"{detour.value:.5g}"
            for index, option in enumerate(getattr(question, "options", ())):
                if option.slip == self.slip:
                    return chr(97 + index)
        return right_answer(question)


def study(student, library, record, start=Course.learn, most=2000):
    """The course as the student leaves it, after `most` questions at most."""
    course = Course(library, record, start)
    while not course.finished and len(student.tasks) < most:
        course.reply(student.line(course))
    return course
