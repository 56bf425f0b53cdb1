"""Input past each stated limit, refused under a cap on memory and on processor time."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import TUTOR, measure, report

CAPS = "ulimit -v 1500000; ulimit -t 10; "
QUESTION = '[[question]]\ndata = "lions"\nask = "slope"\n'
FILES = {
    "rows.csv": "x,y\n" + "1,2\n2,5\n" * 500_001,
    "lines.csv": "1,2\n" * 24_000_000,
    "columns.csv": ("1," * 1001 + "\n") * 5,
    "cells.csv": ("1," * 999 + "\n") * 21_000,
    "line.csv": "1" * 99_000_000,
    "questions.toml": QUESTION * 101,
    "long.toml": "#" * 1_000_001,
    "deep.toml": "title = " + "[" * 100_000,
    "parts.toml": QUESTION.replace('"slope"', '"all"'),
    "listed.toml": QUESTION + 'given = "rows"\nn = 41',
    "class.csv": "student,version,1\n" + "a,1,2.5\n" * 20_001,
}
LINES = [
    *(f"solve {{}}/{name}" for name in FILES if name.endswith(".csv") and name != "class.csv"),
    "solve {}/bytes.csv",
    "solve /dev/zero",
    *(f"exam {{}}/{name} -o out" for name in FILES if name.endswith(".toml")),
    "exam midterm --versions 1001 -o out",
    "grade {}/exam {}/class.csv -o marks.csv",
    "solve --summary n=1000000001,r=0.5",
    "solve lions --at 1e51",
    "solve lions --digits 16",
    "simulate r --n 10000 --samples 201",
    "fit cats --without " + ",".join(map(str, range(1, 22))),
    "mark lions intercept 1 --given slope=9^9^9",
    "mark lions intercept 1 --given slope=" + "(" * 5000,
]


def limits():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        with Path(folder, "bytes.csv").open("wb") as file:
            file.truncate(100_000_001)
        (spec := Path(folder, "one.toml")).write_text(QUESTION)
        measure([TUTOR, "exam", spec, "--format=json", "-o", f"{folder}/exam"], 1)
        for line in LINES:
            script = CAPS + '"$@"; test $? = 2'
            words = line.replace("{}", folder).split()
            cost = measure(["/bin/sh", "-c", script, "sh", TUTOR, *words], 1)
            yield report(
                f"refused: {line.replace('{}/', '')[:42]}", cost.wall, None, cost.megabytes
            )
