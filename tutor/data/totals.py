"""Rows that summarise other rows. Taken for observations, they would bend the line unseen."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from tutor.data.sources import LARGEST, Floats
from tutor.data.table import Table, quoted

SUMMARY = "summary of other rows"
_SURE = (
    r"(grand |sub-?|overall )?(totals?|sums?|means?|averages?|avg|medians?|variance|st\.?d?\.? ?dev"
    r"|standard (deviation|error)|σ|summe|gesamt|mittelwert|somme|moyenne|suma|promedio|totale"
    r"|totaal|gemiddelde|合计|总计|合計|平均|итого)"
)
# These may also be a site, a treatment or someone's name.
_UNSURE = r"s\.?[de]\.?m?|std|var|min(imum)?|max(imum)?|range|count|n|cv|media|(over)?all|x̄|xbar"
# What a spreadsheet's own fit leaves under the table.
_UNSURE += r"|slope|(y.)?intercept|r|r\^?[2²]|r.?sq(uared)?|correl(ation)?"
_TAIL = r"\.?\s*(\(.*\))?\s*[:=]?"
_STATISTIC = re.compile(rf"({_SURE}|{_UNSURE}){_TAIL}", re.IGNORECASE)
_SURE_STATISTIC = re.compile(_SURE + _TAIL, re.IGNORECASE)
_MENTION = re.compile(rf"(?<![^\W_]){_SURE}(?![^\W_])", re.IGNORECASE)
_ENDS_SURE = re.compile(rf"(?<![^\W_]){_SURE}{_TAIL}$", re.IGNORECASE)
_LAST_ROWS = 6
_MOST_SUBTOTALS = 5000


def names_a_statistic(cell: str) -> bool:
    return bool(_STATISTIC.fullmatch(cell))


def summary_rows(table: Table, pair: Floats) -> list[int]:
    """The indices of labelled summaries, given X and Y side by side. A doubtful row is refused."""
    # Values that are too large to add up are refused later, with a better message.
    pair, found = np.clip(pair, -LARGEST, LARGEST), set[int]()
    for column in range(len(table.variables)):
        cells = [row[column] for row in table.rows] if column not in table.numeric else []
        # A few words to the right of the table are notes in its margin.
        if cells and (column < max(table.numeric) or sum(map(bool, cells)) > len(cells) / 2):
            found |= _labelled(table, cells, pair)
    kept = np.delete(np.arange(len(pair)), sorted(found))
    _check_ends(table, kept.tolist(), pair[kept])
    return sorted(found)


def _labelled(table: Table, cells: list[str], pair: Floats) -> set[int]:
    labels = {cell for cell in set(cells) if _MENTION.search(cell) or _STATISTIC.fullmatch(cell)}
    marked = [index for index, cell in enumerate(cells) if cell in labels]
    places = defaultdict(list)
    for index in marked:
        places[cells[index]].append(index)
    agreeing = set(_agreeing(marked, pair))
    found = set()
    for label, indices in places.items():
        at_an_end = indices[0] == 0 or len(cells) - indices[0] <= len(marked)
        alone = len(indices) == 1 and at_an_end and _SURE_STATISTIC.fullmatch(label)
        if alone or (_MENTION.search(label) and agreeing.issuperset(indices)):
            found.update(indices)
    # SD or Max beside a total is one more statistic.
    for step, order in ((-1, marked), (1, marked[::-1])):
        for index in order:
            if index + step in found and _STATISTIC.fullmatch(cells[index]):
                found.add(index)
    for label, (index, *others) in places.items():
        last = index == len(cells) - 1 and _STATISTIC.fullmatch(label)
        # Average can be a grade, between poor and good.
        grade = others and label.lower() == "average"
        if index not in found and (last or (_ENDS_SURE.search(label) and not grade)):
            raise table.fault(
                table.lines[index],
                f"is labelled {quoted(label)}, so it may summarise other rows. "
                "Delete it, or change the label if it is an observation.",
            )
    return found


def _agreeing(marked: list[int], pair: Floats) -> Iterator[int]:
    """The marked rows that hold the sums or means of the group just above, or of all the rows."""
    whole, group, previous = np.delete(pair, marked, axis=0), pair[:0], -1
    # Checking every row of a category would be slow, and its first rows settle the matter.
    for index in marked[:_MOST_SUBTOTALS]:
        group = pair[previous + 1 : index] if index > previous + 1 else group
        previous = index
        groups = [group, whole] if index >= len(pair) - _LAST_ROWS else [group]
        if any(_is_sum(pair[index], rows) or _is_mean(pair[index], rows) for rows in groups):
            yield index


def _places(values: Floats) -> int:
    """The most decimal places among the last few values."""
    figures = (Decimal(repr(value)).normalize() for value in values[-100:].tolist())
    return max([0, *(-int(each.as_tuple().exponent) for each in figures if each.is_finite())])


def _is_sum(row: Floats, above: Floats) -> bool:
    """The cells may have been rounded after they were added, so only one sum need be exact."""
    sums = np.nansum(above, axis=0)
    exact = np.isclose(sums, row, rtol=1e-9, atol=0) & (row != 0)
    return bool(exact.any() and np.allclose(sums, row, rtol=0.01, atol=0))


def _slack(row: Floats) -> Floats:
    """How far rounding may have moved each value."""
    return np.array([0.51 * 10.0 ** -_places(row[[k]]) + 1e-9 * abs(row[k]) for k in range(2)])


def _is_mean(row: Floats, above: Floats) -> bool:
    counts = np.isfinite(above).sum(axis=0)
    if not counts.all():
        return False
    return bool((abs(np.nansum(above, axis=0) / counts - row) <= _slack(row)).all())


def _check_ends(table: Table, indices: list[int], pair: Floats) -> None:
    """A sheet with two columns has no room for a label beside its =SUM or =AVERAGE."""
    ends = [(k, pair[:k]) for k in range(max(3, len(pair) - _LAST_ROWS), len(pair))]
    for place, others in [*ends, (0, pair[1:])] if ends else ():
        row, line = pair[place], table.lines[indices[place]]
        total = _is_sum(row, others) and not _is_in_series(pair, place)
        if total or (place and _is_mean(row, others) and _is_striking(row, others)):
            raise table.fault(
                line,
                f"holds the {'totals' if total else 'means'} of the other rows. "
                "Delete it or, if it is an observation, move it to the second row of numbers.",
            )


def _is_in_series(pair: Floats, place: int) -> bool:
    """In a standard curve, 0 + 2 + 4 is 6, and the readings add up in the same way."""
    steps = np.diff(pair[: max(place + 1, 4)], axis=0)
    is_even = (np.isclose(steps, steps[0], rtol=1e-6, atol=0) & (steps != 0)).all(axis=0).any()
    return bool(is_even or (abs(pair[place + 1 :]) > abs(pair[place])).all(axis=1).any())


def _is_striking(row: Floats, others: Floats) -> bool:
    """An observation can fall on the means by chance, but seldom to many figures."""
    finer = any(_places(row[[k]]) > _places(others[:, k]) for k in range(2))
    return finer or bool(_slack(row).prod() < 0.002 * np.nanstd(others, axis=0).prod())
