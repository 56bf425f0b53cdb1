"""Sharing work among the processor's cores."""

import os
import signal
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
# Shows how far a piece of work has come, given its name, its steps and their number.
Progress = Callable[[str, Iterator[Any], int], Iterator[Any]]
_MOST = 4
_work: list[Callable[[int], Any]] = []


def _start(work: Callable[[int], Any]) -> None:
    # Ctrl-C is for the parent to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _work.append(work)


def _run(index: int) -> Any:
    return _work[0](index)


def cores() -> int:
    """Only a fork starts quickly enough to pay, and that is safe only on Linux with one thread."""
    threads = Path("/proc/self/task")
    can_fork = threads.is_dir() and len([*threads.iterdir()]) == 1
    return min(_MOST, len(os.sched_getaffinity(0))) if can_fork else 1


def spread(work: Callable[[int], T], count: int, worth_it: bool = True) -> Iterator[T]:
    """work(0), work(1) and so on, in order."""
    if not worth_it or (size := min(count, cores())) < 2:
        yield from map(work, range(count))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(size, get_context("fork"), initializer=_start, initargs=(work,))
    try:
        yield from pool.map(_run, range(count))
    finally:
        pool.shutdown(cancel_futures=True)
