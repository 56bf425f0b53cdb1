"""The course: which lesson, problem or review comes next, all through the one quiz."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from time import monotonic
from typing import TypeAlias

from tutor.course.habits import aimed_at, reminder, targets
from tutor.course.learner import EXAMPLE, SUPPORTED_LIMIT, WHOLE, Learner
from tutor.course.library import Library
from tutor.course.posed import Posed
from tutor.course.posing import pose, varies
from tutor.course.problem import Problem, screen_as_problem
from tutor.course.progress import advice, tally
from tutor.course.prose import paragraphs
from tutor.course.quiz import Quiz, Task
from tutor.course.record import Entry, Record
from tutor.course.tasks import is_calculation, tasks, worked_example
from tutor.documents.model import Block, Document, Heading, Paragraph
from tutor.errors import InputError

Script: TypeAlias = Iterator[Task | Block]
SITTING = 20 * 60
# A worked example has other figures than the problem that follows it.
_EXAMPLE_SEED = 1_000_000
WELCOME = """Welcome. There are {} short lessons, each followed by practice until it sticks. \
Every answer is saved, so stop when you like: twenty minutes a day is plenty.
At any question you can type hint, skip, help or quit. If you know a lesson already, type test."""


class Course(Quiz):
    """`start` chooses the script: `Course(library, record, Course.review)`."""

    breaks_up = True

    def __init__(
        self, library: Library, record: Record, start: Callable[["Course"], Script]
    ) -> None:
        self.library, self.learner = library, Learner(library, record.entries)
        self._pose = lru_cache(64)(self._posed)
        # What may be asked next, so that it can be made ready while the student reads.
        self._ahead: list[tuple[Problem, int]] = []
        self._place, self._wants_test = "", False
        self._rested = monotonic()
        super().__init__(start(self), record)

    @property
    def commands(self) -> list[str]:
        assert self.task
        entry = self.task.entry
        words = ["hint", "steps", "why"] if entry.quantity else ["hint"]
        return [*words, "again", "skip", *["test"] * (entry.mode == "lesson"), "help", "quit"]

    @property
    def status(self) -> str:
        return self._place

    def prepare(self) -> None:
        super().prepare()
        for problem, seed in self._ahead:
            self._pose(problem, seed)

    def closing(self) -> Document:
        return [Paragraph(f"{tally(self.learner)} {advice(self.learner)}", "strong")]

    def _respond(self, line: str) -> Document:
        if line.strip().lower() != "test":
            return super()._respond(line)
        if "test" not in self.commands:
            return [Paragraph("A test takes the place of a lesson, and this is no lesson.")]
        self._wants_test = True
        return self._next()

    def _store(self, entry: Entry) -> None:
        super()._store(entry)
        self.learner.note(entry)

    def _posed(self, problem: Problem, seed: int) -> Posed:
        try:
            return pose(problem, seed)
        except InputError as error:
            raise InputError(
                f"A problem for the skill {problem.skill} is faulty. {error} "
                "`tutor check` on its folder names the file."
            ) from None

    def learn(self, lesson: str | None = None, test: bool = False) -> Script:
        """One lesson and its practice. With none named, the whole course from where it was left."""
        learner = self.learner
        self._wants_test = test
        if not learner.places:
            yield Paragraph(WELCOME.format(len(self.library.lessons)))
        if lesson := lesson or (learner.next_lesson() if test else None):
            yield from self._lesson(lesson)
            own = [skill.name for skill in self.library.lessons[lesson].skills]
            yield from self._practice(lambda: learner.unmastered(own))
            return
        self._wants_test = False
        if due := learner.due(datetime.now(UTC)):
            yield Paragraph(f"Skills due for review: {len(due)}. Later, run: tutor review", "quiet")
        yield from self._resume()
        while True:
            if not learner.open_lesson():
                yield from self._practice(learner.ready)
            if (lesson := learner.next_lesson()) is None:
                return
            if monotonic() - self._rested > SITTING:
                self._rested = monotonic()
                yield Paragraph("You have done twenty minutes: a good place to type quit.", "good")
            yield from self._lesson(lesson)

    def review(self) -> Script:
        """One whole problem for each skill that is due."""
        due = [s for s in self.learner.due(datetime.now(UTC)) if self.library.problems_for(s)]
        if not due:
            yield Paragraph("Nothing is due for review.")
        for index, skill in enumerate(due):
            self._look_ahead(due[index + 1 : index + 2])
            self._place = f"review, {index + 1} of {len(due)}"
            yield from self._problem(*self._choose(skill), "review")

    def single(self, name: str, seed: int | None) -> Script:
        yield from self._problem(name, self._seed(name) if seed is None else seed, "single")

    def _resume(self) -> Script:
        latest = self.learner.latest
        if latest and latest.mode == "practice" and latest.problem in self.library.problems:
            start = latest.part + latest.done
            if start < len(self.library.problems[latest.problem].parts):
                yield from self._problem(latest.problem, latest.seed, "practice", resumed=latest)

    def _lesson(self, name: str) -> Script:
        lesson, learner = self.library.lessons[name], self.learner
        number, size = self.library.number(name), len(lesson.screens)
        skills = [skill.name for skill in lesson.skills]
        index, passed = learner.screen(name), False
        if name not in learner.places:
            self._store(Entry("lesson", name, verdict="opened"))
        while index < size:
            if self._wants_test:
                self._wants_test = False
                yield from self._test(lesson.title, skills)
                if passed := not learner.unmastered(skills):
                    break
                yield Paragraph("Not this time. The lesson will fill the gaps.")
            screen, problem = lesson.screens[index], screen_as_problem(lesson, index)
            self._look_ahead(skills * (index + 1 == size))
            self._ahead += [(screen_as_problem(lesson, index + 1), 1)] if index + 1 < size else []
            self._place = f"lesson {number}, {index + 1} of {size}"
            posed = self._pose(problem, 1)
            entry = Entry("lesson", name, 1, index, problem.skill, supported=True)
            (task,) = tasks(posed, entry, self.library.skills[problem.skill].idea)
            place = learner.places.get(name)
            tried = (
                place
                and place.part == index
                and place.verdict not in ("opened", "finished")
                and not place.done
            )
            yield Heading(f"Lesson {number}, {index + 1} of {size}: {posed.title or lesson.title}")
            yield from posed.blocks
            yield replace(task, is_prediction=screen.predict, fresh=not tried)
            index += not self._wants_test
        self._store(Entry("lesson", name, verdict="finished"))
        self._wants_test = False
        yield Heading(f"Lesson {number} {'passed' if passed else 'in short'}: {lesson.title}")
        yield from paragraphs(lesson.recap)

    def _test(self, title: str, skills: list[str]) -> Script:
        """Whole problems, until the skills are mastered or a second answer is missed."""
        yield Paragraph(
            f"Test: {title}. One try each, and a hint counts as a miss. Two misses end it."
        )
        start = len(self.done)
        while left := [s for s in self.learner.unmastered(skills) if self.library.problems_for(s)]:
            self._look_ahead(skills)
            self._place = "test"
            for each in self._problem(*self._choose(left[0]), "test"):
                yield replace(each, one_try=True) if isinstance(each, Task) else each
                if sum(not done.unaided for done in self.done[start:]) >= 2:
                    return

    def _practice(self, ready: Callable[[], list[str]]) -> Script:
        aimed: Counter[str] = Counter()
        given: Counter[str] = Counter()
        while True:
            skills = [skill for skill in ready() if self.library.problems_for(skill)]
            # A stubborn habit must not stop the course, so after two problems it gets a rest.
            if aim := aimed_at(self.learner, [slip for slip in aimed if aimed[slip] >= 2]):
                slip, name = aim
                aimed[slip] += 1
                self.learner.met(name, seed := self._seed(name))
                self._look_ahead(skills[:1])
                yield from self._problem(name, seed, "practice", slip)
            elif skills:
                given[skills[0]] += 1
                if given.total() % 4 == 0:
                    aimed.clear()
                if given[skills[0]] % 7 == 0:
                    yield self._way_out(skills[0])
                chosen = self._choose(skills[0])
                self.learner.met(*chosen)
                self._look_ahead(skills[:2])
                yield from self._problem(*chosen, "practice")
            else:
                return

    def _way_out(self, skill: str) -> Paragraph:
        number = self.library.number(self.library.taught_in[skill])
        return Paragraph(
            f"This skill takes time. To reread its lesson, quit and run `tutor learn {number}`. "
            "You can open any later lesson in the same way, and come back to this."
        )

    def _seed(self, name: str) -> int:
        return self.learner.seeds.get(name, 0) + 1

    def _choose(self, skill: str) -> tuple[str, int]:
        """A fresh variant: of a problem that would show up a slip, or that has waited longest."""
        learner, order = self.learner, {name: i for i, name in enumerate(self.learner.seeds)}

        def rank(name: str) -> tuple[bool, int]:
            parts, place = self.library.problems[name].parts, order.get(name, -1)
            probes = any(part.ask and learner.suspected(part.ask) for part in parts)
            return not probes or place == len(order) - 1 >= 0, place

        name = min(self.library.problems_for(skill), key=rank)
        return name, self._seed(name)

    def _look_ahead(self, skills: Iterable[str]) -> None:
        chosen = [self._choose(skill) for skill in skills if self.library.problems_for(skill)]
        self._ahead = [(self.library.problems[name], seed) for name, seed in chosen]
        for problem, seed in [*self._ahead]:
            if self.learner.skills[problem.skill].support < WHOLE:
                self._ahead.append((problem, seed + _EXAMPLE_SEED))
        if (lesson := self.learner.next_lesson()) and chosen:
            self._ahead.append((screen_as_problem(self.library.lessons[lesson], 0), 1))

    def _problem(
        self, name: str, seed: int, mode: str, aim: str = "", resumed: Entry | None = None
    ) -> Script:
        problem, learner = self.library.problems[name], self.learner
        if problem.skill not in learner.skills:
            raise InputError(f"{name} is for the skill {problem.skill}, which no lesson teaches.")
        skill, standing = self.library.skills[problem.skill], learner.skills[problem.skill]
        posed, was_mastered = self._pose(problem, seed), standing.mastered
        learner.met(name, seed)
        fades = mode == "practice" and not aim and standing.known <= SUPPORTED_LIMIT
        support = standing.support if fades and any(map(is_calculation, posed.parts)) else WHOLE
        if support == EXAMPLE and varies(problem) and not resumed:
            yield Heading(f"Worked example: {skill.title}")
            yield from worked_example(self._pose(problem, seed + _EXAMPLE_SEED))
        kind = {"review": "Review", "test": "Test"}.get(mode, "Practice")
        lead = "Finish the working" if support < WHOLE else kind
        yield Heading(f"{lead}: {posed.title or skill.title} ({name}, seed {seed})")
        at = learner.slipped_at.get(aim, "")
        if aim:
            yield Paragraph(f"This is aimed at a slip that you have repeated. {reminder(aim, at)}")
        yield from posed.blocks
        entry = Entry(mode, name, seed, skill=problem.skill, supported=bool(aim))
        for task in tasks(posed, entry, skill.idea, support < WHOLE):
            if mode == "practice":
                self._place = f"mastery {standing.mastery:.0%}"
            if aim and task.entry.part in targets(problem, aim, at):
                task.entry = replace(task.entry, aim=aim)
            if not resumed or task.entry.part >= resumed.part + resumed.done:
                yield replace(task, fresh=not resumed or task.entry.part > resumed.part)
        if standing.mastered and not was_mastered:
            yield Paragraph(f"✓ Skill mastered: {skill.title}.", "good")
