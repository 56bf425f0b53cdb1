"""The speed targets, and each command on small and large inputs.

python -m tests.benchmarks.speed [GROUP ...]
The groups are start, replies, rows, files, exams, commands, limits, course
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import tutor
from tests.benchmarks.commands import commands, write_rows
from tests.benchmarks.course import speed as course
from tests.benchmarks.exams import exams
from tests.benchmarks.files import files
from tests.benchmarks.limits import limits
from tests.benchmarks.timing import TUTOR, dialogue_times, measure, report, terminal, unit


def command(line, target=None, repeats=5, label=None):
    cost = measure([TUTOR, *line.split()], repeats)
    return report(f"tutor {label or line}", cost.wall, target, cost.megabytes)


def start():
    yield command("--help", 0.25)
    times = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as home:
            began = time.perf_counter()
            session = terminal("", home)
            session.expect_exact("tutor›")
            times.append(time.perf_counter() - began)
            session.close(force=True)
    yield report("the shell's first prompt", statistics.median(times), 0.25)
    yield command("solve lions", 1)
    yield command("derive ss_partition", 1)
    yield command("derive ss_partition --data prairie", 1)
    yield command("derive expected_mean_squares --data lions")
    yield command("solve lions --ask all")
    yield command("mark lions individual_upper 9.611")


def replies():
    random = np.random.default_rng()
    for source in ("lions", "prairie"):
        asked = "slope,intercept,r,se_r,p_r,r_lower,ss_residual,f,p_f,slope_upper,individual_upper"
        values = tutor.solve(tutor.load(source), asked).values
        typed = []
        for name in asked.split(","):
            wrong = (f"{values[name] * k:.4g}" for k in random.uniform(1.1, 1.5, 2))
            typed += [*wrong, "hint", "hint", "hint", "calc 2*t_tail(2.1, 9)", "1.2.3"]
            typed.append("skip" if random.random() < 0.5 else f"{values[name]:.5g}")
        times = list(dialogue_times(f"quiz {source} --ask {asked}", typed))
        yield report(f"quiz {source}: reply, 99th of {len(times)}", np.quantile(times, 0.99), 0.04)
    lines = ["sum(y) = a", "hint", "SS_total = SS_reg + SS_res", "sum(e*(yhat - ybar)) = 0"] * 8
    times = list(dialogue_times("prove ss_partition", lines))
    yield report(f"prove: reply, 99th of {len(times)}", np.quantile(times, 0.99), 0.04)
    times = list(dialogue_times("", [f"sqrt({k})*t_quantile(0.975, {k})" for k in range(1, 31)]))
    yield report(f"shell calculator: reply, 99th of {len(times)}", np.quantile(times, 0.99), 0.04)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for n in (100_000, 1_000_000):
            path = write_rows(Path(folder, "rows.csv"), n)
            repeats = 3 if n == 100_000 else 1
            for line, target in (("solve", 2), ("solve --ask all", None), ("diagnose", None)):
                goal = target if n == 100_000 else None
                yield command(f"{line} {path}", goal, repeats, f"{line}, {n:,} rows")


if __name__ == "__main__":
    print(f"U = {unit().wall:.3f} s")
    groups = {
        group.__name__: group for group in (start, replies, rows, files, exams, commands, limits)
    }
    groups["course"] = course
    met = [each for name in sys.argv[1:] or groups for each in groups[name]()]
    sys.exit(not all(met))
