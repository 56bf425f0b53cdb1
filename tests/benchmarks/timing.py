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

TUTOR = str(Path(sys.executable).with_name("tutor"))


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def measure(arguments, repeats=5, typed=""):
    """Medians over fresh processes, each in a new folder with a new TUTOR_HOME."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as stdin:
            stdin.write(typed.encode())
            stdin.seek(0)
            environment = os.environ | {"TUTOR_HOME": f"{folder}/home"}
            start = time.perf_counter()
            process = subprocess.Popen(
                arguments, cwd=folder, env=environment, stdin=stdin, stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = status
        if status:
            raise SystemExit(f"{' '.join(map(str, arguments))} failed")
        runs.append((wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


@cache
def unit():
    return measure([sys.executable, "-c", "import sympy, scipy.stats"])


def report(label, seconds, target=None, megabytes=None):
    """Print one row, and return whether its target in U is met."""
    units = seconds / unit().wall
    met = target is None or units <= target
    goal = f"target {target:g} U: {'met' if met else 'MISSED'}" if target else ""
    memory = f"{megabytes:.0f} MB" if megabytes else ""
    print(f"{label:<52} {seconds:7.3f} s {units:7.3f} U {memory:>8}  {goal}", flush=True)
    return met
