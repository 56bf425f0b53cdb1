"""A tutor for correlation and simple regression.

The names below load on first use, so that `tutor --help` does not wait for NumPy or SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tutor.errors import Disagreement, InputError

if TYPE_CHECKING:
    from tutor.data.catalogue import load as load
    from tutor.data.sources import Sample as Sample
    from tutor.data.sources import Summary as Summary
    from tutor.marking.formulas import mark_formula as mark_formula
    from tutor.marking.numbers import mark as mark
    from tutor.stats.derivation import derive as derive
    from tutor.stats.diagnostics import diagnose as diagnose
    from tutor.stats.remedies import compare as compare
    from tutor.stats.remedies import fit as fit
    from tutor.stats.simulations import simulate as simulate
    from tutor.stats.solving import solve as solve

_HOMES = {
    "load": "data.catalogue",
    "Sample": "data.sources",
    "Summary": "data.sources",
    "solve": "stats.solving",
    "derive": "stats.derivation",
    "diagnose": "stats.diagnostics",
    "fit": "stats.remedies",
    "compare": "stats.remedies",
    "simulate": "stats.simulations",
    "mark": "marking.numbers",
    "mark_formula": "marking.formulas",
}
__all__ = ["Disagreement", "InputError"]
__all__ += _HOMES


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tutor' has no attribute '{name}'")
    return getattr(import_module(f"tutor.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
