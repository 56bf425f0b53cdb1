"""The answers that a person should decide, since on paper nobody can be asked again."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from tutor.algebra.spelling import plain
from tutor.errors import Unreadable
from tutor.exams.record import Part
from tutor.marking.fits import followed_through, is_between_rows
from tutor.marking.numbers import Marker
from tutor.marking.reach import Detour
from tutor.marking.typed import Answer, one_number
from tutor.marking.verdict import Mark
from tutor.stats.analysis import Analysis
from tutor.stats.wording import unit_of

_BRACKETED = r"[$£€]? ?\([$£€]?[\d.]+\)"
_BRACKETS = "A spreadsheet may have put brackets for a minus sign."


def referral(part: Part, typed: str, mark: Mark, marker: Marker, earlier: dict[str, str]) -> str:
    """Why this mark should not stand unseen, if it should not."""
    if mark.credit and re.fullmatch(_BRACKETED, typed):
        return _BRACKETS
    if mark.credit:
        is_adrift = mark.verdict == "rounded_early" and _is_adrift(part, typed, marker, earlier)
        return "Only rough figures give that, and four were written." * is_adrift
    with suppress(Unreadable):
        for meant, doubt in _as_stored(marker.analysis, part.quantity, typed):
            if marker.mark(part.quantity, f"{meant:f}", earlier).credit:
                return doubt
    is_hidden = mark.is_attempt and _holds_the_key(part, typed)
    return "It has the right figure in it, among others." * is_hidden


def is_mixed(
    name: str, typed: str, marker: Marker, earlier: dict[str, str], missed: set[str]
) -> bool:
    """Whether it follows only by taking the key's value for a part that the student `missed`."""
    reach, answer = marker.reach(name), marker.read(name, typed)
    if len(missed) < 2 or not reach.routes or not isinstance(answer, Answer):
        return False

    def is_own(detour: Detour) -> bool:
        carried = detour.carried or {}
        return missed.isdisjoint({*reach.used_by(detour.method, carried)} - carried.keys())

    own = [*filter(is_own, reach.following(marker.carried_forward(earlier)))]
    return not followed_through(reach, own, answer)


def _as_stored(analysis: Analysis, name: str, typed: str) -> Iterator[tuple[Decimal, str]]:
    """What a cell may have been before a spreadsheet had its way with it."""
    if "%" in unit_of(analysis.graph[name], analysis.study):
        doubt = "A spreadsheet may have stored a percentage as this fraction."
        yield one_number(typed).value.scaleb(2), doubt
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", typed) and abs(analysis[name]) >= 1000:
        yield Decimal(typed.replace(".", "")), "The point may mark thousands."
    if re.fullmatch(_BRACKETED, typed):
        yield -one_number(typed).value, _BRACKETS


def _holds_the_key(part: Part, typed: str) -> bool:
    """However a cell of several figures was read, it may have been meant another way."""
    low, high = part.accept or (0, 0)
    figures = re.findall(r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?", plain(typed).lower())
    return len(figures) > 1 and any(low <= float(f) <= high for f in figures if len(f) > 3)


def _is_adrift(part: Part, typed: str, marker: Marker, earlier: dict[str, str]) -> bool:
    """From one who keeps four figures: outside the key's range, and off their own working."""
    answer, (low, high) = marker.read(part.quantity, typed), part.accept or (0, 0)
    if not isinstance(answer, Answer) or answer.working or low <= answer.value <= high:
        return False
    if is_between_rows(reach := marker.reach(part.quantity)):
        return False
    own = marker.carried_forward(earlier)
    if max(each.figures - each.padding for each in (answer, *own.values())) < 4:
        return False
    aims = [reach.exact, *(each.value for each in reach.following(own))]
    gaps = ((abs(float(answer.value) - aim) - float(answer.slack), aim) for aim in aims)
    return all(gap > min(abs(aim) / 100, (high - low) / 2) for gap, aim in gaps)
