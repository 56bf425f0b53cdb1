"""What one cell says: a number as a spreadsheet writes it, a missing value, or neither."""

import re
import unicodedata
from typing import NamedTuple

from tutor.algebra.spelling import plain

_MISSING = re.compile(
    r"[-–—−.?*_]*|n[./]?a\.?|<na>|nan|null|none|missing|no data|\\n"
    r"|#(n/a|nv|div/0!|value!|ref!|num!|null!|name\?)",
    re.IGNORECASE,
)
# A spreadsheet keeps a number as text by writing '1.5 or ="1.5".
_NUMERAL = re.compile(
    r"""(?:'|=(?P<quote>")?)?(?P<sign>[-+]?)\ ?(?P<currency>[$£€¥₹]?)\ ?(?P<inner>-?)
    (?P<digits>[.,]?\d(?:[\d.,]|[ '’]\d)*)
    (?:(?:[eE]|\ ?[*x]\ ?10\^)(?P<power>[-+]?\d+))?
    (?P<after>-$|)\ ?
    (?P<unit>(?:[%‰°$£€¥₹]|/?[^\W\d_])(?:[^\W\d_]|[/%°*]|\^-?\d|\ (?!\d))*[23]?)?
    (?(quote)")""",
    re.VERBOSE,
)
# For each decimal mark, the digits that make sense with it: 1234.5, 1,234.5, 1 234.5, 1,23,456.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})"
        rf"([{mark}]\d*( \d{{1,3}})*)?"
    )
    for mark, other in ((".", ","), (",", "."))
}
_BARE = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
# Not detected, below the detection limit, and the like.
BELOW_LIMIT = r"(?i:n\.?d\.?|b\.?d\.?l\.?|[<b]?lo[dq]|trace)"
_ARABIC_MARKS = str.maketrans("٫٬", ".'")


class Numeral(NamedTuple):
    """`readings` has the value under each decimal mark that makes sense of the digits."""

    readings: dict[str, float]
    unit: str

    @property
    def ambiguous(self) -> bool:
        """As 1,234 is."""
        return len(self.readings) > 1 and self.readings["."] != self.readings[","]


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def numeral(cell: str) -> Numeral | None:
    text = cell if cell.isascii() else plain(cell[:100].translate(_ARABIC_MARKS)).strip()
    if len(text) >= 100 or not (match := _NUMERAL.fullmatch(text)):
        return None
    _, sign, currency, inner, digits, power, after, unit = match.groups("")
    if len(sign := sign + inner + after) > 1:
        return None
    readings = {
        mark: float(f"{sign}{digits.translate(_BARE[mark])}e{power or 0}")
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(digits)
    }
    return Numeral(readings, unicodedata.normalize("NFC", currency + unit)) if readings else None


def is_number(cell: str) -> bool:
    """Also <5, (5) and ND, which stand where a number does, though they cannot be used as one."""
    return bool(numeral(cell.strip("<>≤≥=~≈()* ")) or re.fullmatch(BELOW_LIMIT, cell))


def is_bare_number(cell: str) -> bool:
    found = numeral(cell)
    return found is not None and not found.unit


def is_word(cell: str) -> bool:
    return not (is_missing(cell) or is_number(cell))
