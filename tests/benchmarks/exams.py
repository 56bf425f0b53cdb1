"""The targets for writing and grading exams."""

import json
import subprocess
import tempfile
from pathlib import Path
from random import Random

from tests.benchmarks.timing import TUTOR, measure, report
from tests.exams import FIVE_QUESTIONS, SLIPS, parts, slipped, student, to_figures, write_sheet


def responses(versions, count):
    """On each question a third of the class slip, a third carry three figures, and some guess."""
    random = Random()
    yield ["student", "version", *(part["label"] for part in parts(versions[0]))]
    for number in range(count):
        version, answers = versions[number % len(versions)], []
        for question in version["questions"][:4]:
            given, figures = question["given"], random.choice([3, 4])
            asked = [part["quantity"] for part in question["parts"]]
            person = student(given, lambda v, k=figures: to_figures(v, k), random.choice)
            if random.random() < 1 / 3:
                near = [slip for slip, (name, _) in SLIPS.items() if name in asked]
                person = slipped(given, random.choice(near)) or person
            for name in asked:
                guess = random.uniform(0.5, 1.5) if random.random() < 0.1 else 1
                try:
                    answers.append(f"{person(name) * guess:.{figures}g}")
                except ValueError:
                    answers.append("")
        yield [f"student {number}", version["version"], *answers, random.choice("ABCD")]


def exams():
    with tempfile.TemporaryDirectory() as folder:
        (spec := Path(folder, "exam.toml")).write_text(FIVE_QUESTIONS)

        def line(source, versions, form, output="out"):
            return [
                TUTOR,
                "exam",
                source,
                f"--versions={versions}",
                f"--format={form}",
                "-o",
                output,
            ]

        for name, source, versions, form, target in (
            ("five questions", spec, 100, "moodle", 1.8),
            ("five questions", spec, 100, "canvas", 1.8),
            ("five questions", spec, 100, "pdf", 5),
            ("five questions", spec, 1, "pdf", None),
            ("five questions", spec, 1000, "moodle", None),
            ("five questions", spec, 100, "docx", None),
            ("final", "final", 100, "moodle", None),
        ):
            cost = measure(line(source, versions, form), 5 if target else 1)
            label = f"tutor exam, {name}, {versions} versions, {form}"
            yield report(label, cost.wall, target, cost.megabytes)
        for students, versions in ((300, 100), (300, 300), (3000, 100)):
            exam, sheet = Path(folder, f"{students}-{versions}"), Path(folder, "sheet.csv")
            subprocess.run(line(spec, versions, "json", exam), check=True, capture_output=True)
            record = json.loads((exam / "exam.json").read_bytes())
            write_sheet(sheet, responses(record["versions"], students))
            target = 2 if students == 300 else None
            cost = measure([TUTOR, "grade", exam, sheet, "-o", "marks.csv"], 5 if target else 1)
            label = f"tutor grade, {students:,} students, {versions} versions"
            yield report(label, cost.wall, target, cost.megabytes)
