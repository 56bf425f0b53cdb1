"""What the numbers are about: the words in which questions and conclusions are put."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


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
