"""A table of text cells, once its header and its observations have been found."""

from dataclasses import dataclass, field

from tutor.algebra.spelling import visible
from tutor.data.study import Variable
from tutor.errors import InputError


@dataclass
class Table:
    """Each row has a cell for each variable. `left_out` lists lines under the reason for each."""

    name: str
    separator: str
    # The columns that hold numbers, and those of them that only number the rows.
    numeric: list[int]
    identifiers: list[int] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    # What a run of replicates measures, for each of its columns.
    groups: dict[int, Variable] = field(default_factory=dict)
    lines: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def fault(self, line: int, what: str) -> InputError:
        return InputError(f"Line {line} of {self.name} {what}")


def quoted(cell: str) -> str:
    return f"'{visible(cell[:40])}{'…' * (len(cell) > 40)}'"
