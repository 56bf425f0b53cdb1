"""Columns of numbers with the lines that they came from, and choosing two of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np

from tutor.data.columns import Column
from tutor.data.sources import Sample
from tutor.data.study import Study, Variable
from tutor.data.transforms import TRANSFORMS, transform_name
from tutor.errors import InputError, nearest


@dataclass(frozen=True)
class Records:
    """X and Y are the first two columns, unless others are chosen."""

    origin: str
    columns: list[Column]
    lines: list[int]
    left_out: dict[str, list[int]]
    remarks: list[str]

    def chosen(self, x: str | None, y: str | None) -> "Records":
        variables = [column.variable for column in self.columns]
        pair = choose(variables, [0, 1], x, y, self.origin, fall_back=True)
        return replace(self, columns=[self.columns[k] for k in pair])

    def sample(
        self, transform_x: str | None, transform_y: str | None, study: Study | None = None
    ) -> Sample:
        x, y = self.columns[:2]
        complete = ~(np.isnan(x.values) | np.isnan(y.values))
        lines = np.array(self.lines, dtype=int)
        provenance = self._provenance(int(complete.sum()), lines[~complete].tolist())
        if complete.sum() < 3:
            raise InputError(f"{provenance} At least 3 rows with both X and Y are needed.")
        study = replace(
            study or Study(x.variable, y.variable),
            provenance=provenance,
            lines=tuple(lines[complete].tolist()),
        )
        for column, variable, word in ((x, study.x, transform_x), (y, study.y, transform_y)):
            if name := (variable.transform if word is None else transform_name(word)):
                barred = complete & ~TRANSFORMS[name].allows(column.values)
                if barred.any():
                    raise InputError(
                        f"Line {lines[barred][0]} of {self.origin} has "
                        f"{column.values[barred][0]:g} for {column.variable.name}, "
                        f"but {name} needs {TRANSFORMS[name].needs}."
                    )
        xs, ys = x.values[complete], y.values[complete]
        return Sample(xs, ys, study, transform_x=transform_x, transform_y=transform_y)

    def _provenance(self, used: int, missing: list[int]) -> str:
        x, y = self.columns[:2]
        reasons = {"missing value": missing, **self.left_out}
        parts = [
            f"{_listed(sorted(set(lines)))} ({reason})"
            for reason, lines in reasons.items()
            if lines
        ]
        left_out = sum(map(len, reasons.values()))
        dropped = f", and {_rows(left_out)} left out: {'; '.join(parts)}" * bool(parts)
        return " ".join(
            [
                f"From {self.origin}, X is {x.variable.name} and Y is {y.variable.name}.",
                f"{'All ' * (used > 2 and not parts)}{_rows(used)} used{dropped}.",
                *dict.fromkeys(filter(None, [*self.remarks, x.remark, y.remark])),
            ]
        )


def _rows(count: int) -> str:
    return "1 row was" if count == 1 else f"{count:,} rows were"


def _listed(lines: list[int], most: int = 20) -> str:
    more = f" and {len(lines) - most:,} more" * (len(lines) > most)
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:most]))}{more}"


def choose(
    variables: Sequence[Variable],
    usual: list[int],
    x: str | None,
    y: str | None,
    origin: str,
    fall_back: bool = False,
) -> list[int]:
    """The indices of X and Y. What is not named comes from `usual`, if that leaves no doubt.

    With `fall_back`, `usual` is a pair that was chosen earlier, and each keeps its role.
    """
    # Kept columns are no longer in the file's order, so a place could mean another of them.
    named = [
        None if w is None else find_column(variables, str(w), origin, not fall_back) for w in (x, y)
    ]
    if named[0] is not None and named[0] == named[1]:
        raise InputError(f"X and Y are both {variables[named[0]].name}. Choose two columns.")
    rest = [k for k in usual if k not in named]
    if fall_back and len(rest) == 2:
        return [rest[role] if k is None else k for role, k in enumerate(named)]
    if None in named and len(rest) != named.count(None):
        offer = [variables[k] for k in usual] if len(usual) > 1 else variables
        raise InputError(
            f"It is not clear which columns of {origin} are X and Y. "
            f"Choose with --x and --y, from {_offer(offer)}."
        )
    return [rest.pop(0) if k is None else k for k in named]


def title(variable: Variable) -> str:
    return f"{variable.name} ({variable.unit})" if variable.unit else variable.name


def _offer(variables: Sequence[Variable]) -> str:
    return ", ".join(f'"{title(each)}"' for each in variables[:40]) + " …" * (len(variables) > 40)


def _key(text: str) -> str:
    """Without regard to case, spaces or the marks that stand in for spaces."""
    return re.sub(r"[\s_.()\[\]-]", "", normalize("NFKC", text).casefold())


def find_column(
    variables: Sequence[Variable], word: str, origin: str, by_place: bool = True
) -> int:
    """A column by its name, with or without its unit, by its place, or by a word of its own."""
    for spelled in (str.strip, _key):
        for called in (title, lambda variable: variable.name):
            matches = [k for k, v in enumerate(variables) if spelled(called(v)) == spelled(word)]
            if len(matches) == 1:
                return matches[0]
            if matches:
                places = " or ".join(str(k + 1) for k in matches)
                raise InputError(
                    f"{origin} has several columns called {word}. Give its place: {places}."
                )
    if by_place and word in map(str, range(1, len(variables) + 1)):
        return int(word) - 1
    worded = [
        k for k, v in enumerate(variables) if word.lower() in re.split(r"[\s_]", v.name.lower())
    ]
    if by_place and len(worded) == 1:
        return worded[0]
    close = nearest(word, [variable.name for variable in variables], 0.5)
    raise InputError(f"{origin} has no column called {word}.{close} It has {_offer(variables)}.")
