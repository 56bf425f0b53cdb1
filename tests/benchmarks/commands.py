"""Each command through the command line, the shell and the Python API, on 30 and 30,000 rows."""

import tempfile
import time
from pathlib import Path

import numpy as np

import tutor
from tests.benchmarks.timing import TUTOR, dialogue_times, measure, report, unit

# The command, and the same call from Python where there is one.
COMMANDS = {
    "solve {}": tutor.solve,
    "derive se_r --data {}": lambda rows: tutor.derive("se_r", rows),
    "mark {} f 1.234": lambda rows: tutor.mark(rows, "f", "1.234"),
    "diagnose {}": tutor.diagnose,
    "fit {} quadratic": lambda rows: tutor.fit(rows, "quadratic"),
    "compare {}": tutor.compare,
    "plot {} bands": None,
    "data {}": None,
    "quiz {}": None,
    "line {}": None,
}
WITHOUT_DATA = {
    "simulate coverage": lambda: tutor.simulate("coverage"),
    **dict.fromkeys(["formulas", "data", "prove slope", "practise line-by-hand", "review"]),
}


def write_rows(path, n):
    random = np.random.default_rng()
    x = random.gamma(9, 3, n).round(3)
    y = (40 - 0.2 * x + random.normal(0, 4, n)).round(3)
    np.savetxt(path, np.transpose([x, y]), "%g", ",", header="mass,rate", comments="")
    return path


def row(label, line, call):
    """The shell and Python are timed once loaded, the second time that they do the work."""
    cost = measure([TUTOR, *line.split()], 1)
    is_dialogue = line.split()[0] in ("quiz", "line", "prove", "practise")
    seconds = {
        "shell": [*dialogue_times("", [line, *["quit"] * is_dialogue] * 2)][-1 - is_dialogue]
    }
    for _ in range(2 if call else 0):
        began = time.perf_counter()
        repr(call())
        seconds["Python"] = time.perf_counter() - began
    others = "".join(f"  {name} {each / unit().wall:.2f} U" for name, each in seconds.items())
    return report(f"tutor {label}", cost.wall, None, cost.megabytes, others)


def commands():
    for line, call in WITHOUT_DATA.items():
        yield row(line, line, call)
    with tempfile.TemporaryDirectory() as folder:
        for n in (30, 30_000):
            path = write_rows(Path(folder, "rows.csv"), n)
            for line, call in COMMANDS.items():
                loaded = call and (lambda call=call, path=path: call(tutor.load(path)))
                yield row(line.format(f"[{n:,} rows]"), line.format(path), loaded)
