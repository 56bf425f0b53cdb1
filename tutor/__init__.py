"""A tutor for correlation and simple regression.

The names below load on first use, so that `tutor --help` does not wait for NumPy or SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tutor.errors import Disagreement, InputError

if TYPE_CHECKING:
    from tutor.data.catalogue import load
    from tutor.data.sources import Sample, Summary
    from tutor.marking.formulas import mark_formula
    from tutor.marking.numbers import mark
    from tutor.stats.derivation import derive
    from tutor.stats.solution import solve

__all__ = [
    "Disagreement",
    "InputError",
    "Sample",
    "Summary",
    "derive",
    "load",
    "mark",
    "mark_formula",
    "solve",
]

_HOMES = {
    "load": "data.catalogue",
    "Sample": "data.sources",
    "Summary": "data.sources",
    "mark": "marking.numbers",
    "mark_formula": "marking.formulas",
    "derive": "stats.derivation",
    "solve": "stats.solution",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tutor' has no attribute '{name}'")
    return getattr(import_module(f"tutor.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
