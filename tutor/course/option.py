"""One option of a choice, on a screen or on paper."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from tutor.algebra.spelling import plain


@dataclass(frozen=True)
class Option:
    """`slip` names the misconception behind a wrong one."""

    text: str
    reply: str
    right: bool
    slip: str = ""
    # The condition on the figures under which it is right.
    when: str = ""


def chosen(typed: str, texts: Sequence[str]) -> int | None:
    """The option meant by its letter, by its words, by both, or by how it alone begins."""

    def key(text: str) -> str:
        return re.sub(r"^[(\s]+|[).\s]+$", "", plain(text).lower())

    said, keys = key(typed), [*map(key, texts)]
    for place, (letter, words) in enumerate(zip(ascii_lowercase, keys, strict=False)):
        if re.fullmatch(rf"(option )?{letter}([-).:, ]+{re.escape(words)})?", said):
            return place
    if said in keys:
        return keys.index(said)
    # Words from the middle may leave out a "not".
    ends = rf"^{re.escape(said)}[ ,]|^(it|they) {re.escape(said)}$"
    places = [place for place, words in enumerate(keys) if re.search(ends, words)]
    return places[0] if len(places) == 1 and len(said) > 2 else None
