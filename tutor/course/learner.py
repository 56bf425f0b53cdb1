"""What the record says about a learner: mastery, habits, review dates and the place to resume."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import exp, log

from fsrs import Card, Rating, Scheduler

from tutor.course.library import Library
from tutor.course.record import Entry

# Bayesian knowledge tracing. The chances of knowing a skill at the start, of learning it from one
# question, of erring although it is known, and of being right although it is not.
PRIOR, LEARN, SLIP, GUESS = 0.2, 0.1, 0.1, 0.2
MASTERY = 0.95
# With help on the screen a right answer says little, and can take a skill only so far.
SUPPORTED_GUESS, SUPPORTED_LIMIT = 0.5, 0.7
# No past is so good that a new mistake is ignored.
CEILING = 0.99
# How far the log odds that the learner is not just guessing may run, either way.
_EARNEST_LIMIT = 8.0
# How much of a calculation is done for the student.
EXAMPLE, STEPS_MISSING, WHOLE = range(3)

_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


def traced(known: float, right: bool, guess: float) -> float:
    """The chance that the skill is known, after one more first attempt."""
    if_known, if_not = (1 - SLIP, guess) if right else (SLIP, 1 - guess)
    seen = known * if_known / (known * if_known + (1 - known) * if_not)
    return min(seen + (1 - seen) * LEARN, CEILING)


@dataclass
class Standing:
    """Where the learner stands in one skill."""

    known: float = PRIOR
    mastery: float = 0.0
    attempts: int = 0
    support: int = EXAMPLE
    # For spaced review, from the day on which it was first mastered.
    card: Card | None = None
    lapsed: bool = False

    @property
    def mastered(self) -> bool:
        return self.mastery >= MASTERY

    def review(self, right: bool, when: datetime) -> None:
        """A sitting is one review, which fails if anything in it does."""
        card = self.card or Card(card_id=0, due=when)
        new_sitting = not card.last_review or when - card.last_review > timedelta(hours=12)
        if new_sitting or not (right or self.lapsed):
            self.card, _ = _SCHEDULER.review_card(
                card, Rating.Good if right else Rating.Again, when
            )
            self.lapsed = not right


class Learner:
    def __init__(self, library: Library, entries: Iterable[Entry] = ()) -> None:
        self.library = library
        self.skills = {name: Standing() for name in library.skills}
        self._skill_of = {q: s.name for s in library.skills.values() for q in s.quantities}
        self.attempts = 0
        # How often each slip was made: in all, and since a problem aimed at it last went well.
        self.slips: Counter[str] = Counter()
        self.habits: Counter[str] = Counter()
        self.slipped_at: dict[str, str] = {}
        self.finished: set[str] = set()
        # The latest entry for each lesson, and for a lesson or practice of any kind.
        self.places: dict[str, Entry] = {}
        self.latest: Entry | None = None
        # The latest seed of each problem, least recent first.
        self.seeds: dict[str, int] = {}
        self._earnest = 0.0
        self._slips_here: set[str] = set()
        for entry in entries:
            self.note(entry)

    def note(self, entry: Entry) -> None:
        self.attempts += entry.is_attempt
        self._note_place(entry)
        self._note_slips(entry)
        standing = self.skills.get(entry.skill or self._skill_of.get(entry.quantity, ""))
        if entry.first and standing:
            self._trace(standing, entry)

    def met(self, problem: str, seed: int) -> None:
        self.seeds[problem] = max(seed, self.seeds.pop(problem, 0))

    def suspected(self, quantity: str) -> list[str]:
        """The slips that have been made just once, at this quantity."""
        return [s for s, n in self.habits.items() if n == 1 and self.slipped_at[s] == quantity]

    def _note_place(self, entry: Entry) -> None:
        if entry.mode in ("lesson", "practice"):
            self.latest = entry
        if entry.mode == "lesson":
            self.places[entry.problem] = entry
            if entry.verdict == "finished":
                self.finished.add(entry.problem)
        elif entry.mode != "quiz":
            self.met(entry.problem, entry.seed)

    def _note_slips(self, entry: Entry) -> None:
        if entry.first:
            self._slips_here = set()
            if entry.aim and entry.right:
                del self.habits[entry.aim]
            if entry.quantity and entry.right and not entry.supported:
                # A slip that was made once, and not again when it could have been, is no habit.
                for slip in self.suspected(entry.quantity):
                    del self.habits[slip]
        # Where several slips fit, the first is the likeliest. It counts once for each question.
        for slip in {*entry.slips.split()[:1]} - self._slips_here:
            self._slips_here.add(slip)
            self.slips[slip] += 1
            self.habits[slip] += 1
            self.slipped_at[slip] = entry.quantity

    def _trace(self, standing: Standing, entry: Entry) -> None:
        guess = min(max(entry.chance, SUPPORTED_GUESS if entry.supported else GUESS), 0.5)
        limit = max(standing.known, SUPPORTED_LIMIT) if entry.supported else CEILING
        standing.known = min(traced(standing.known, entry.right, guess), limit)
        standing.attempts += 1
        if entry.is_attempt:
            self._weigh_guessing(entry.right, min(max(entry.chance, 0.01), 0.5))
        if standing.mastered and entry.right:
            standing.mastery = max(standing.mastery, standing.known * self._not_guessing)
        else:
            standing.mastery = standing.known * self._not_guessing
        if entry.quantity:
            # A lesson works its own examples, so it takes the student as far as the missing steps.
            most = max(standing.support, STEPS_MISSING) if entry.mode == "lesson" else WHOLE
            standing.support = min(max(standing.support + (1 if entry.right else -1), 0), most)
        if standing.card or standing.mastered:
            standing.review(entry.right, datetime.fromtimestamp(entry.time, UTC))

    def _weigh_guessing(self, right: bool, chance: float) -> None:
        """Tracing alone would credit a blind guesser's lucky run, which comes in time.

        So a guesser is weighed against someone who knows half the answers, over all skills.
        """
        earnest = (1 + chance) / 2
        self._earnest += log(earnest / chance if right else (1 - earnest) / (1 - chance))
        self._earnest = min(max(self._earnest, -_EARNEST_LIMIT), _EARNEST_LIMIT)

    @property
    def _not_guessing(self) -> float:
        return 1 / (1 + exp(1 - self._earnest))

    def screen(self, lesson: str) -> int:
        """Where to open the lesson."""
        place = self.places.get(lesson)
        return place.part + place.done if place and place.verdict != "finished" else 0

    def unmastered(self, names: Iterable[str]) -> list[str]:
        """Those whose prerequisites, as far as they are among the names, hold. Weakest first."""
        left = [name for name in names if not self.skills[name].mastered]
        ready = [name for name in left if not {*self.library.skills[name].needs} & {*left}]
        return sorted(ready or left, key=lambda name: self.skills[name].mastery)

    def ready(self) -> list[str]:
        """The skills to practise: taught, not mastered, and with their prerequisites mastered."""
        taught = self.library.taught_in
        return [name for name in self.unmastered(self.skills) if taught[name] in self.finished]

    def due(self, now: datetime) -> list[str]:
        dates = {name: each.card.due for name, each in self.skills.items() if each.card}
        return sorted((name for name in dates if dates[name] <= now), key=dates.__getitem__)

    def open_lesson(self) -> str | None:
        """The lesson that was left part of the way through, if that was the last thing done."""
        latest = self.latest
        if latest and latest.mode == "lesson" and latest.verdict != "finished":
            return latest.problem if latest.problem in self.library.lessons else None
        return None

    def next_lesson(self) -> str | None:
        unfinished = (name for name in self.library.lessons if name not in self.finished)
        return self.open_lesson() or next(unfinished, None)
