"""The symbols of derivations and typed formulas: the graph's, the rows' and the population's."""

from functools import cache

from tutor.algebra.grammar import Vocabulary, parse
from tutor.algebra.tree import Expr, Symbol
from tutor.stats.graph import graph
from tutor.stats.graph.families import HEIGHT, LEVERAGE

# Spelling: (definition, other spellings).
_FURTHER = {
    "yhat": (HEIGHT.format("x"), "yhati"),
    "e": ("y - yhat", "ei"),
    "Q": ("sum(e^2)", ""),
    "eps": ("y - alpha - beta*x", "epsi epsilon"),
    "h": (LEVERAGE.format("x0"), ""),
    "alpha": ("", "beta0"),
    "beta": ("", "beta1"),
    "sigma": ("", ""),
    "rho": ("", ""),
    "eps0": ("", ""),
}
_GLUED = (
    "n a b r x y xi yi xbar ybar yhat yhati x0 ei e sx sy Sxx Syy Sxy alpha beta sigma sum sqrt"
)


@cache
def vocabulary(scale_x: str = "", scale_y: str = "") -> Vocabulary:
    words = dict(graph(scale_x, scale_y).vocabulary.symbols)
    for spelling, (_, others) in _FURTHER.items():
        words |= dict.fromkeys([*others.split(), spelling], Symbol(spelling, spelling))
    # The two t statistics of a straight line are equal, so a bare t or p is safe.
    return Vocabulary({"t": words["t_b"], "p": words["p_b"], **words}, _GLUED.split())


@cache
def definition(name: str, scale_x: str = "", scale_y: str = "") -> Expr | None:
    """What a symbol stands for, or None if it is primitive."""
    if name in _FURTHER:
        return parse(_FURTHER[name][0], vocabulary()) if _FURTHER[name][0] else None
    formulas = graph(scale_x, scale_y)
    return formulas.formula(name).expr if formulas[name].formula else None
