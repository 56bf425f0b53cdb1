"""`tutor progress`: the skills, the commonest slips, and what to do next."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from tutor.course.habits import reminder
from tutor.course.learner import Learner, Standing
from tutor.course.library import Library
from tutor.documents.model import Document, Paragraph, Table
from tutor.documents.report import Report
from tutor.stats.listings import Listing
from tutor.stats.wording import counted


def tally(learner: Learner) -> str:
    mastered = sum(each.mastered for each in learner.skills.values())
    return f"{mastered} of {len(learner.skills)} skills mastered."


def advice(learner: Learner) -> str:
    library = learner.library
    if due := learner.due(datetime.now(UTC)):
        return f"Next: tutor review, for the {counted(len(due), 'skill')} now due."
    lesson, ready = learner.next_lesson(), learner.ready()
    if ready and not learner.open_lesson():
        return f"Next: tutor learn, for practice in {library.skills[ready[0]].title}."
    if lesson:
        verb = "to go on with" if learner.screen(lesson) else "for"
        number = library.number(lesson)
        return f"Next: tutor learn, {verb} lesson {number}, {library.lessons[lesson].title}."
    first = min(each.card.due for each in learner.skills.values() if each.card)
    return f"You have finished the course. Next: tutor review, on {_day(first)}."


def _day(moment: datetime) -> str:
    return f"{moment.astimezone():%d %B}".lstrip("0")


def _state(standing: Standing) -> str:
    if standing.card and standing.card.due <= datetime.now(UTC):
        return "due for review"
    if standing.card and standing.mastered:
        return f"✓ review {_day(standing.card.due)}"
    return "learning"


@dataclass(frozen=True, repr=False)
class Progress(Report):
    learner: Learner

    def _slips(self) -> list[tuple[str, int, str]]:
        common = self.learner.slips.most_common(3)
        return [(s, count, reminder(s, self.learner.slipped_at[s])) for s, count in common]

    def document(self) -> Document:
        learner, skills = self.learner, self.learner.library.skills
        rows = tuple(
            (skills[name].title, f"{int(each.mastery * 100):>6}%", _state(each))
            for name, each in learner.skills.items()
            if each.attempts
        )
        blocks: Document = [Table(("skill", "mastery", ""), rows, numeric=False)] * bool(rows)
        if slips := self._slips():
            lines = (f"({count}) {text}" for _, count, text in slips)
            blocks.append(
                Paragraph(
                    "\n".join(["Your commonest slips, and how often you have made them", *lines])
                )
            )
        waiting = len(skills) - len(rows)
        totals = f"{counted(learner.attempts, 'answer')} so far. {tally(learner)}"
        totals += f" {waiting} not started." * bool(waiting)
        return [*blocks, Paragraph(totals), Paragraph(advice(learner), "strong")]

    def to_dict(self) -> dict[str, Any]:
        learner, library = self.learner, self.learner.library
        return {
            "attempts": learner.attempts,
            "skills": {
                name: {
                    "title": library.skills[name].title,
                    "lesson": library.taught_in[name],
                    "first_attempts": each.attempts,
                    "mastery": each.mastery,
                    "mastered": each.mastered,
                    "due": each.card.due.isoformat(timespec="seconds") if each.card else None,
                }
                for name, each in learner.skills.items()
            },
            "lessons_finished": [name for name in library.lessons if name in learner.finished],
            "slips": dict(learner.slips.most_common()),
            "next": advice(learner),
        }


def lesson_list(learner: Learner) -> Listing:
    entries = {
        f"{number:>2} {name}": each.title + " (read)" * (name in learner.finished)
        for number, (name, each) in enumerate(learner.library.lessons.items(), 1)
    }
    return Listing(("lesson", "title"), entries, "Open one by its name or number: tutor learn 6")


def problem_list(library: Library) -> Listing:
    skills = library.skills
    entries = {
        name: skills[skill].title + " *" * any(p.formula for p in library.problems[name].parts)
        for skill in skills
        for name in library.problems_for(skill)
    }
    advice = "* asks for a formula, so is not for exams.\nTry: tutor practise line-by-hand --seed 1"
    return Listing(("problem", "skill"), entries, advice)
