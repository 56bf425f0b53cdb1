"""One option of a choice, on a screen or on paper."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    """`slip` names the misconception behind a wrong one."""

    text: str
    reply: str
    right: bool
    slip: str = ""
    # The condition on the figures under which it is right.
    when: str = ""
