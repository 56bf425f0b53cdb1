"""Reading a column of cells as numbers. Each cell is judged in the light of the others."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from tutor.algebra.spelling import two_readings
from tutor.data.numerals import BELOW_LIMIT, is_missing, numeral
from tutor.data.sources import Floats
from tutor.data.study import Variable
from tutor.data.table import Table, quoted
from tutor.errors import InputError

_MARKS = {".": "point", ",": "comma"}
_PLAIN = {mark: re.compile(rf"-?\d+(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?") for mark in _MARKS}
_CODE = re.compile(r"(-99|-?999+)(\.[09])?")
_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d")
_NO_DATES = "That is a date or a time. Give a number instead, such as days since the start."
_ADVICE = {
    f"[<>≤≥].*|{BELOW_LIMIT}": (
        "That is a limit and not a measurement. Put in a value, or write NA to leave the row out."
    ),
    r"\d{1,4}([-/.])\w{1,9}\1\d{1,4}.*|\d+:\d\d.*|\d+-[A-Za-z]{3}|[A-Za-z]{3}-\d+": _NO_DATES,
    r"\(.*\d.*\)": "If the brackets mean that it is negative, write a minus sign instead.",
    r".*": "Correct it, or write NA if the value is missing.",
}


@dataclass(frozen=True)
class Column:
    """A missing value is NaN. The remark says how marks were read, where that was a choice."""

    variable: Variable
    values: Floats
    remark: str = ""


def read_column(table: Table, column: int) -> Column:
    return _Reader(table, column).read()


def _decimal_mark(cells: Iterable[str], typed: bool) -> tuple[str, str]:
    """The mark of the first cell that can be read in only one way, and that cell.

    The numbers of a workbook are `typed`: they reach us with a decimal point.
    """
    for cell in cells:
        if "." in cell or "," in cell:
            if not two_readings(cell.replace(".", ",")):
                if (found := numeral(cell)) and len(found.readings) == 1:
                    return next(iter(found.readings)), cell
            elif typed and "." in cell:
                return ".", cell
    return "", ""


class _Reader:
    def __init__(self, table: Table, column: int) -> None:
        self.table, self.variable = table, table.variables[column]
        self.cells = [row[column] for row in table.rows]
        self.units: dict[int, str] = {}
        self.grouped: list[int] = []
        self.mark, self.witness = _decimal_mark(self.cells, typed=not table.separator)
        if not self.mark:
            self.mark = self._mark_from_elsewhere()

    def read(self) -> Column:
        plain = _PLAIN[self.mark].fullmatch
        values = np.array(
            [
                float(cell.replace(",", ".")) if plain(cell) else self._value(index, cell)
                for index, cell in enumerate(self.cells)
            ]
        )
        if np.isinf(values).any():
            raise self._fault(int(np.isinf(values).argmax()), "That is too large. Check it.")
        present = np.flatnonzero(~np.isnan(values))
        if len(present) and all(_DATE.fullmatch(self.cells[index]) for index in present):
            raise self._fault(int(present[0]), _NO_DATES)
        self._check_codes(values)
        self._check_grouped(values)
        remark = "Commas were read as decimal marks." * (self.mark == "," and self._has(","))
        if self.grouped:
            cell, value = self.cells[self.grouped[0]], values[self.grouped[0]]
            remark = f"In {self.variable.name}, {cell} was read as {value:.15g}."
        return Column(replace(self.variable, unit=self._unit(values)), values, remark)

    def _has(self, mark: str) -> bool:
        return any(mark in cell and not is_missing(cell) for cell in self.cells)

    def _fault(self, index: int, advice: str, wrong: str = "") -> InputError:
        what = f"has {quoted(self.cells[index])} for {self.variable.name}{wrong}. {advice}"
        return self.table.fault(self.table.lines[index], what)

    def _mark_from_elsewhere(self) -> str:
        """For a column in which every mark could be read in two ways, as in 1,234."""
        table = self.table
        usual = "," if table.separator == ";" else "."
        marked = ((i, numeral(c)) for i, c in enumerate(self.cells) if "." in c or "," in c)
        index = next((i for i, found in marked if found and found.ambiguous), None)
        if index is None:
            return usual
        if table.separator != ";" and self.cells[index].lstrip("-").startswith(("$", "£")):
            return "."
        others = ([row[k] for row in table.rows[:1000]] for k in table.numeric)
        marks = {_decimal_mark(cells, not table.separator)[0] for cells in others} - {""}
        # Beside 950, the point of 1.234 may well be a thousands mark.
        hundreds = any(len(cell) == 3 and cell.isdecimal() for cell in self.cells)
        mark = marks.pop() if len(marks) == 1 else ""
        if not mark and not hundreds and usual in self.cells[index]:
            mark = usual
        # One odd column, such as dates written 5.01, must not multiply another by 1000.
        against = table.separator in (",", ";") and mark != usual and usual in self.cells[index]
        if not mark or against:
            raise self._ambiguous(index)
        return mark

    def _ambiguous(self, index: int) -> InputError:
        found = numeral(self.cells[index])
        small, large = sorted(found.readings.values() if found else (), key=abs)
        return self._fault(
            index,
            "Save the column with no thousands marks, or with other than three decimals.",
            f", which could mean {large:.15g} or {small:.15g}",
        )

    def _value(self, index: int, cell: str) -> float:
        if not (found := numeral(cell)):
            if is_missing(cell):
                return np.nan
            advice = next(
                text for form, text in _ADVICE.items() if re.fullmatch(form, cell[:99], re.S)
            )
            raise self._fault(index, advice, ", where a number belongs")
        if self.mark not in found.readings:
            raise self._fault(
                index,
                "Use one decimal mark throughout.",
                f", but {quoted(self.witness)} has a decimal {_MARKS[self.mark]}",
            )
        if found.unit:
            self.units[index] = found.unit
        if found.ambiguous and self.mark not in cell:
            self.grouped.append(index)
        return found.readings[self.mark]

    def _unit(self, values: Floats) -> str:
        """A unit in the cells must be on every one, or be the unit in the header."""
        if not self.units:
            return self.variable.unit
        present = np.flatnonzero(~np.isnan(values)).tolist()
        units = {index: self.units.get(index, self.variable.unit) for index in present}
        usual = self.variable.unit or Counter(units.values()).most_common(1)[0][0]
        for index, unit in units.items():
            if unit.replace("μ", "µ") != usual.replace("μ", "µ"):
                wrong = f", but the column is in {usual}" if usual else ", where a number belongs"
                raise self._fault(index, "Write plain numbers, all in one unit.", wrong)
        return usual

    def _check_codes(self, values: Floats) -> None:
        """−999 far from all the rest is an old way to mark a missing value."""
        sizes = np.nan_to_num(np.abs(values))
        nines = np.flatnonzero((sizes >= 99) & (sizes % 100 >= 99)).tolist()
        codes = [index for index in nines if _CODE.fullmatch(self.cells[index])]
        if codes and len(rest := np.delete(values, codes)) and not np.isnan(rest).all():
            index = max(codes, key=lambda each: sizes[each])
            if sizes[index] > 10 * np.nanmax(np.abs(rest)) or values[index] < 0 <= np.nanmin(rest):
                exact = f"{values[index]:.2f}".replace(".", self.mark)
                advice = f"Write NA if it marks a missing value, or {exact} if it was measured."
                raise self._fault(index, advice, ", far from every other value")

    def _check_grouped(self, values: Floats) -> None:
        """Among values such as 1.5 and 2.25, a lone 1,234 may be a slip for 1.234."""
        if self.grouped:
            rest = np.nan_to_num(np.abs(np.delete(values, self.grouped)))
            if 0 < rest.max(initial=0) < np.abs(values[self.grouped]).min() / 50:
                raise self._ambiguous(self.grouped[0])
