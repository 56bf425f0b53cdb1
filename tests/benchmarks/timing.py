"""Timing whole commands, in units of U: the time to import SymPy and scipy.stats."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pexpect

TUTOR = str(Path(sys.executable).with_name("tutor"))


# A child's peak memory starts at its parent's, so a small process stands between.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def measure(arguments, repeats=5, typed="", home=None):
    """Medians over fresh processes, each in a new folder and, by default, a new TUTOR_HOME."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(
                [sys.executable, "-S", "-c", LAUNCHER, *arguments],
                cwd=folder,
                env=os.environ | {"TUTOR_HOME": str(home or f"{folder}/home")},
                input=typed,
                capture_output=True,
                text=True,
            )
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, arguments))} failed: {done.stderr}")
        runs.append([*map(float, done.stdout.split())])
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


@cache
def unit():
    return measure([sys.executable, "-c", "import sympy, scipy.stats"])


def report(label, seconds, target=None, megabytes=None, remark=""):
    """Print one row, and return whether its target in U is met."""
    units = seconds / unit().wall
    met = target is None or units <= target
    goal = f"target {target:g} U: {'met' if met else 'MISSED'}" if target else ""
    memory = f"{megabytes:.0f} MB" if megabytes else ""
    print(f"{label:<52} {seconds:7.3f} s {units:7.3f} U {memory:>8}  {goal}{remark}", flush=True)
    return met


# prompt_toolkit turns bracketed paste on when a prompt is ready, and off when it is done.
READY = "\x1b[?2004h"


def terminal(line, home):
    environment = os.environ | {"TUTOR_HOME": home, "PROMPT_TOOLKIT_NO_CPR": "1", "TERM": "xterm"}
    session = pexpect.spawn(
        TUTOR, line.split(), env=environment, encoding="utf-8", dimensions=(60, 80)
    )
    session.delaybeforesend = None
    session.expect_exact(READY)
    return session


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
