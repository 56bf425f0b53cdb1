"""What can go wrong, and whose fault it is."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

A = TypeVar("A")
R = TypeVar("R")


class TutorError(Exception):
    """An error whose message is written for the user."""


class InputError(TutorError, ValueError):
    """Bad input. Each argument is one fault, and names its cause and the remedy."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class Unreadable(InputError):
    """Typed text that cannot be read, with the place where reading stopped."""

    def __init__(self, reason: str, text: str = "", position: int = 0) -> None:
        start = max(0, position - 50)
        excerpt = text[start : start + 70]
        super().__init__(
            f"{reason}\n  {excerpt}\n  {' ' * (position - start)}^" if text else reason
        )


class Disagreement(TutorError):
    """The two engines differ, or a proof fails. The fault is the tutor's, so nothing is shown."""


def disagreement(subject: str) -> Disagreement:
    return Disagreement(
        f"The formulas and SciPy disagree about {subject}, so nothing is shown. "
        "This is a fault in the tutor: please report it, with your command and your data."
    )


@contextmanager
def within(place: str) -> Iterator[None]:
    """An error says where in the user's file it lies."""
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{place}: {fault}" for fault in error.args)) from None


def each_of(work: Callable[[A], R], items: Iterable[A]) -> list[R]:
    """Go on past a faulty item, so that one fault does not hide the next."""
    results: list[R] = []
    faults: list[str] = []
    for item in items:
        try:
            results.append(work(item))
        except InputError as error:
            faults += error.args
    if faults:
        raise InputError(*faults)
    return results


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that offers the known word closest to a mistyped one, or nothing."""
    by_lower = {each.lower(): each for each in known}
    close = get_close_matches(word.lower()[:40], by_lower, n=1, cutoff=cutoff)
    return f" Did you mean {by_lower[close[0]]}?" if close else ""
