"""The course's speed, and how simulated learners fare: python -m tests.benchmarks.course"""

import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import TUTOR, measure, report
from tests.learners import Student, study
from tutor.course.course import Course
from tutor.course.library import Library
from tutor.course.posing import pose
from tutor.course.record import Record
from tutor.documents.text import TextWriter
from tutor.terminal.pages import pages


def speed():
    """A reply is timed with its write to the disk and its layout, through a whole course."""
    with tempfile.TemporaryDirectory() as home, closing(Record(Path(home))) as record:
        course, student, times = Course(Library(), record, Course.learn), Student(0.4, 0.04), []
        while not course.finished:
            course.prepare()
            line = student.line(course)
            began = time.perf_counter()
            list(pages(course.reply(line), TextWriter(), 21))
            times.append(time.perf_counter() - began)
    yield report(f"learn: reply, 99th of {len(times)}", np.quantile(times, 0.99), 0.04)
    yield from stored_answers(record.entries)


def stored_answers(entries):
    """With no record, that of a whole course, and those of ten and a hundred courses."""
    for courses in (0, 1, 10, 100):
        with tempfile.TemporaryDirectory() as home:
            with closing(Record(Path(home))) as record:
                record._database.execute("BEGIN")
                for day, entry in product(range(courses), entries):
                    record.add(replace(entry, time=entry.time - 86_400 * (courses - day)))
                record._database.commit()
            for line in ("learn", "progress"):
                cost = measure([TUTOR, line], 3, home=home)
                label = f"tutor {line}, {courses * len(entries):,} stored answers"
                yield report(label, cost.wall, None, cost.megabytes)


def learners(seeds=10):
    kinds = {
        "strong (knows 95%)": lambda seed: Student(0.95, seed=seed),
        "strong, testing out": lambda seed: Student(0.95, seed=seed, tests_out=True),
        "weak (knows 20%, and 3 points more a question)": lambda seed: Student(0.2, 0.03, seed),
        "guessing (stopped at 500)": lambda seed: Student(0, seed=seed),
    }
    library = Library()
    for label, make in kinds.items():
        counts, skills = [], []
        for student in map(make, range(seeds)):
            with tempfile.TemporaryDirectory() as home:
                record = Record(Path(home))
                record.close()
            course = study(student, library, record, most=2000 if student.ability else 500)
            counts.append(len(student.tasks))
            skills.append(sum(bool(each.card) for each in course.learner.skills.values()))
        print(
            f"{label}: {statistics.median(counts):.0f} questions ({min(counts)} to {max(counts)}), "
            f"{min(skills)} to {max(skills)} skills ever mastered"
        )


def variants(seeds=60):
    clashing = total = 0
    for problem in Library().problems.values():
        for seed in range(100, 100 + seeds):
            parts = [part for part in pose(problem, seed).parts if getattr(part, "cells", 1) == {}]
            total += bool(parts)
            clashing += bool(parts and parts[0].sheet.clashes())
    print(f"{clashing} of {total} variants with a calculation have a slip in an honest range")


if __name__ == "__main__":
    learners()
    variants()
