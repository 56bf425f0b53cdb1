"""The speed targets, and each command on small and large inputs.

python -m tests.benchmarks.speed [GROUP ...]
The groups are start, replies, rows, files, exams, api, course
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pexpect

import tutor
from tests.benchmarks.course import speed as course
from tests.benchmarks.exams import exams
from tests.benchmarks.files import files
from tests.benchmarks.timing import TUTOR, measure, report, unit

# prompt_toolkit turns bracketed paste on when a prompt is ready, and off when it is done.
READY = "\x1b[?2004h"


def command(line, target=None, repeats=5, label=None):
    cost = measure([TUTOR, *line.split()], repeats)
    return report(f"tutor {label or line}", cost.wall, target, cost.megabytes)


def terminal(line, home):
    environment = os.environ | {"TUTOR_HOME": home, "PROMPT_TOOLKIT_NO_CPR": "1", "TERM": "xterm"}
    session = pexpect.spawn(TUTOR, line.split(), env=environment, encoding="utf-8")
    session.delaybeforesend = None
    session.expect_exact(READY)
    return session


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


def dialogue_times(line, typed):
    """From Enter to the next prompt, through a pseudo-terminal, with a pause to read each reply."""
    with tempfile.TemporaryDirectory() as home:
        session = terminal(line, home)
        time.sleep(2 * unit().wall)
        for text in typed:
            session.send(text)
            time.sleep(0.15)
            began = time.perf_counter()
            session.send("\r")
            session.expect_exact([READY, pexpect.EOF])
            yield time.perf_counter() - began
        session.close(force=True)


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
    times = list(dialogue_times("", ["solve boobies", "solve prairie", "solve lions"]))
    yield report("solve inside the shell", statistics.median(times))


def sample(n):
    random = np.random.default_rng()
    x = random.gamma(9, 3, n).round(3)
    return x, (40 - 0.02 * x + random.normal(0, 4, n)).round(3)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for n in (100_000, 1_000_000):
            path = Path(folder, f"{n}.csv")
            np.savetxt(path, np.transpose(sample(n)), "%g", ",", header="mass,rate", comments="")
            repeats = 3 if n == 100_000 else 1
            for line, target in (("solve", 2), ("solve --ask all", None), ("diagnose", None)):
                goal = target if n == 100_000 else None
                yield command(f"{line} {path}", goal, repeats, f"{line}, {n:,} rows")


def api():
    lions, large = tutor.load("lions"), sample(100_000)
    calls = {
        "solve(lions, 'all')": lambda: tutor.solve(lions, "all"),
        "solve(Sample of 100,000)": lambda: tutor.solve(tutor.Sample(*large)),
        "mark(lions, ...), a wrong answer": lambda: tutor.mark(lions, "individual_upper", "9.611"),
        "mark_formula(...)": lambda: tutor.mark_formula("slope", "r*sy/sx"),
    }
    for label, call in calls.items():
        call()
        began = time.perf_counter()
        call()
        yield report(f"Python, loaded: {label}", time.perf_counter() - began)


if __name__ == "__main__":
    print(f"U = {unit().wall:.3f} s")
    groups = {group.__name__: group for group in (start, replies, rows, files, exams, api)}
    groups["course"] = course
    met = [each for name in sys.argv[1:] or groups for each in groups[name]()]
    sys.exit(not all(met))
