"""What the numbers are about: the words in which questions and conclusions are put."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tutor.algebra.spelling import visible

_NAME_AND_UNIT = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]")
_FUNCTION = re.compile(r".*\b(ln|log\d*|sqrt|exp|a(rc)?sine?)", re.IGNORECASE)


@dataclass(frozen=True)
class Variable:
    """`unit` and `span` (lowest and highest observed) are those before any transform."""

    name: str
    unit: str = ""
    singular: str = ""
    transform: str = ""
    span: tuple[float, float] | None = None
    # The values that an experiment set X to.
    levels: tuple[float, ...] = ()

    @classmethod
    def called(cls, name: str, unit: str = "") -> "Variable":
        """The brackets of "mass (g)" hold a unit, and those of "ln(mass)" do not."""
        name, unit = (" ".join(visible(text).split())[:100] for text in (name, unit))
        if unit:
            return cls(name, unit[1:-1] if unit[0] in "([" else unit)
        match = _NAME_AND_UNIT.fullmatch(name)
        if match and not _FUNCTION.fullmatch(match[1]):
            return cls(match[1], match[2].strip())
        return cls(name)

    @property
    def label(self) -> str:
        """The variable as it enters the fit."""
        return f"{self.transform}({self.name})" if self.transform else self.name

    @property
    def fitted_unit(self) -> str:
        return "" if self.transform else self.unit


@dataclass(frozen=True)
class Study:
    x: Variable = Variable("X")
    y: Variable = Variable("Y")
    title: str = ""
    story: str = ""
    source: str = ""
    licence: str = ""
    # What the data are a good example of, in a few words.
    shows: str = ""
    design: Literal["", "observational", "experiment", "simulated"] = ""
    individual: str = "individual"
    # Which rows and columns of a file were used.
    provenance: str = ""
    # The line of the file that each row came from.
    lines: tuple[int, ...] = ()
    # The default X for a prediction, and the default questions of a quiz.
    at: float | None = None
    quiz: tuple[str, ...] = ()
    # A remark to make whenever the named quantity is worked out.
    notes: Mapping[str, str] = field(default_factory=dict)
    # Quantities that the lecture carries forward with fewer than three figures, and how many.
    lecture_figures: Mapping[str, int] = field(default_factory=dict)
