"""Rows that summarise other rows. Taken for observations, they would bend the line unseen."""

import re
from collections import defaultdict
from decimal import Decimal

import numpy as np

from tutor.data.sources import Floats
from tutor.data.table import Table, quoted

SUMMARY = "summary of other rows"
_SURE = (
    r"(grand |sub-?|overall )?(totals?|sums?|means?|averages?|avg|medians?|variance|st\.?d?\.? ?dev"
    r"|standard (deviation|error)|σ|summe|gesamt|mittelwert|somme|moyenne|suma|promedio|totale"
    r"|totaal|gemiddelde|合计|总计|合計|平均|итого)"
)
# These may also be a site, a treatment or someone's name.
_UNSURE = r"s\.?[de]\.?m?|std|var|min(imum)?|max(imum)?|range|count|n|cv|media|\d\d%"
_TAIL = r"\.?\s*(\(.*\))?\s*[:=]?"
_STATISTIC = re.compile(rf"({_SURE}|{_UNSURE}){_TAIL}", re.IGNORECASE)
_SURE_STATISTIC = re.compile(_SURE + _TAIL, re.IGNORECASE)
_MENTION = re.compile(rf"(?<![^\W_]){_SURE}(?![^\W_])", re.IGNORECASE)


def names_a_statistic(cell: str) -> bool:
    return not cell[:1].isdigit() and bool(_STATISTIC.fullmatch(cell))


def summary_rows(table: Table, pair: Floats) -> list[int]:
    """The indices of labelled summaries, given X and Y side by side. A doubtful row is refused."""
    found: set[int] = set()
    for column in range(len(table.variables)):
        cells = [row[column] for row in table.rows] if column not in table.numeric else []
        # A few words to the right of the table are notes in its margin.
        if cells and (column < max(table.numeric) or sum(map(bool, cells)) > len(cells) / 2):
            found |= _labelled(table, cells, pair)
    kept = np.delete(np.arange(len(pair)), sorted(found))
    _check_last_rows(table, kept.tolist(), pair[kept])
    return sorted(found)


def _labelled(table: Table, cells: list[str], pair: Floats) -> set[int]:
    labels = {cell for cell in set(cells) if _MENTION.search(cell) or _STATISTIC.fullmatch(cell)}
    places = defaultdict(list)
    for index, cell in enumerate(cells if labels else ()):
        if cell in labels:
            places[cell].append(index)
    marked = sorted(index for indices in places.values() for index in indices)
    # The group that a row would summarise ends at it, and starts after the last such row.
    starts, start, previous = {}, 0, -1
    for index in marked:
        start = previous + 1 if index > previous + 1 else start
        starts[index], previous = start, index
    found = set()
    for label, indices in places.items():
        alone = len(indices) == 1 and _SURE_STATISTIC.fullmatch(label)
        at_an_end = indices[0] == 0 or len(cells) - indices[0] <= len(marked)
        if (alone and at_an_end) or (
            _MENTION.search(label)
            and all(_summarises(pair[i], _without(pair, starts, starts[i], i)) for i in indices)
        ):
            found.update(indices)
    # SD or Max beside a total is one more statistic.
    for step, order in ((-1, marked), (1, marked[::-1])):
        for index in order:
            if index + step in found and _STATISTIC.fullmatch(cells[index]):
                found.add(index)
    for label, indices in places.items():
        index = indices[-1]
        doubtful = _STATISTIC.fullmatch(label) and index == len(cells) - 1
        if len(indices) == 1 and index not in found and (doubtful or _is_total(label)):
            raise table.fault(
                table.lines[index],
                f"is labelled {quoted(label)}, so it may summarise other rows. "
                "Delete it, or change the label if it is an observation.",
            )
    return found


def _is_total(label: str) -> bool:
    return bool(_SURE_STATISTIC.fullmatch(label)) or label.lower().endswith((" total", " mean"))


def _without(pair: Floats, marked: dict[int, int], start: int, stop: int) -> Floats:
    return pair[[index for index in range(start, stop) if index not in marked]]


def _places(values: Floats) -> int:
    """The most decimal places among the last few values."""
    figures = (Decimal(repr(value)).normalize() for value in values[-100:].tolist())
    return max([0, *(-int(each.as_tuple().exponent) for each in figures if each.is_finite())])


def _summarises(row: Floats, above: Floats) -> bool:
    return _is_sum(row, above) or _is_mean(row, above)


def _is_sum(row: Floats, above: Floats) -> bool:
    """The cells may have been rounded after they were added, so only one sum need be exact."""
    sums = np.nansum(above, axis=0)
    exact = np.isclose(sums, row, rtol=1e-9, atol=0) & (row != 0)
    return bool(exact.any() and np.allclose(sums, row, rtol=0.01, atol=0))


def _is_mean(row: Floats, above: Floats) -> bool:
    counts = np.isfinite(above).sum(axis=0)
    slack = [0.51 * 10.0 ** -_places(row[[k]]) + 1e-9 * abs(row[k]) for k in range(2)]
    return bool(counts.all() and (abs(np.nansum(above, axis=0) / counts - row) <= slack).all())


def _check_last_rows(table: Table, indices: list[int], pair: Floats) -> None:
    """A sheet with two columns has no room for a label beside its =SUM or =AVERAGE."""
    for stop in range(max(3, len(pair) - 5), len(pair)):
        row, above = pair[stop], pair[:stop]
        line, before = table.lines[indices[stop]], table.lines[indices[stop - 1]]
        # An observation can fall on the means by chance, so a mean must also stand out.
        apart = line > before + 1 and before - table.lines[indices[0]] < stop
        finer = any(_places(row[[k]]) > _places(above[:, k]) for k in range(2))
        total = _is_sum(row, above)
        if total or ((apart or finer) and _is_mean(row, above)):
            raise table.fault(
                line,
                f"holds the {'totals' if total else 'means'} of the rows above it. "
                "Delete it, or move it to the top if it is an observation.",
            )
