"""The bridge to SymPy, and proofs about sums over any number of rows.

A sum is expanded by linearity into the moments Σ1, Σx, Σx², Σxy and so on. What remains is
ordinary algebra in a few symbols, n among them, which SymPy decides exactly.
"""

import operator
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

import sympy

from tutor.algebra.tree import Apply, Expr, Number, Symbol

Sym: TypeAlias = Any

x, y, eps, eps0 = sympy.symbols("x y eps eps0", real=True)
sigma = sympy.Symbol("sigma", positive=True)

# The raw moments, in variables whose signs SymPy can use under a root. This change of variables
# says only that n > 2 and that X and Y both vary.
_df, _spread_x, _spread_y = sympy.symbols("df spread_x spread_y", positive=True)
_centre_x, _centre_y, _joint = sympy.symbols("centre_x centre_y joint", real=True)
n = _df + 2
_sum_eps, _sum_x_eps, _sum_eps2 = sympy.symbols("sum_eps sum_x_eps sum_eps2", real=True)
MOMENTS = {
    sympy.S.One: n,
    x: n * _centre_x,
    y: n * _centre_y,
    x**2: _spread_x + n * _centre_x**2,
    y**2: _spread_y + n * _centre_y**2,
    x * y: _joint + n * _centre_x * _centre_y,
    eps: _sum_eps,
    x * eps: _sum_x_eps,
    eps**2: _sum_eps2,
}

# The model's assumptions: errors have mean 0 and variance σ², and are independent of each other.
# So E[Σuε · Σvε] = σ²·Σuv, and a new individual's error ε₀ is unrelated to the sample's.
_NOISE = (_sum_eps, _sum_x_eps, _sum_eps2, eps0, eps)
EXPECTATIONS = {
    sympy.S.One: 1,
    **dict.fromkeys([_sum_eps, _sum_x_eps, eps0, eps0 * _sum_eps, eps0 * _sum_x_eps], 0),
    _sum_eps**2: sigma**2 * n,
    _sum_eps * _sum_x_eps: sigma**2 * MOMENTS[x],
    _sum_x_eps**2: sigma**2 * MOMENTS[x**2],
    _sum_eps2: sigma**2 * n,
    eps0**2: sigma**2,
}

_OPERATIONS: dict[str, Callable[..., Sym]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": operator.pow, "neg": operator.neg, "abs": sympy.Abs, "diff": sympy.diff,
    "sqrt": lambda square: sympy.sqrt(sympy.factor(square)),
}  # fmt: skip


class Unproved(Exception):
    """The claim lies outside what linearity and the assumptions can decide."""


def _linear(expr: Sym, variables: tuple[Sym, ...], table: Mapping[Sym, Sym]) -> Sym:
    """Apply a linear operator, Σ or E, given its value on each product of the variables."""
    try:
        # A ring of polynomials multiplies out many times faster than `expand`.
        top, bottom = expr.as_numer_denom()
        others = sorted(top.free_symbols - {*variables}, key=str)
        ring = sympy.ring(variables, sympy.QQ.poly_ring(*others) if others else sympy.QQ)[0]
        terms = [(sympy.prod(map(pow, variables, p)), c) for p, c in ring(top).terms()]
        if not bottom.has(*variables):
            return sympy.Add(*(ring.domain.to_sympy(c) * table[term] for term, c in terms)) / bottom
    except (KeyError, ValueError):
        pass
    raise Unproved


def is_zero(expr: Sym) -> bool:
    return bool(sympy.expand(expr.as_numer_denom()[0]) == 0)


class Prover:
    """Turns trees into SymPy expressions, unfolding definitions all the way down to the rows."""

    def __init__(self, definition: Callable[[str], Expr | None], fixed: Mapping[str, Sym]) -> None:
        """A symbol is in `fixed`, or has a `definition`, or else stands for any real number."""
        self._definition = definition
        self._fixed = fixed
        self._known = {"n": n, "x": x, "y": y, "sigma": sigma, "eps0": eps0, **fixed}

    def __call__(self, expr: Expr) -> Sym:
        match expr:
            case Number(value):
                return sympy.Rational(*value.as_integer_ratio())
            case Symbol(name):
                return self.value(name)
            case Apply("sum", (term,)):
                return _linear(self(term), (x, y, eps), MOMENTS)
            case Apply("E" | "Var" | "Cov" | "SE" as op, args):
                return self._sampling(op, args)
            case Apply(op, args):
                return _OPERATIONS[op](*map(self, args))

    def value(self, name: str) -> Sym:
        if name not in self._known:
            tree = self._definition(name)
            self._known[name] = sympy.factor(self(tree)) if tree else unknown(name)
        return self._known[name]

    @cached_property
    def _model(self) -> "Prover":
        """The same symbols, with X fixed and y = α + βx + ε."""
        response = self.value("alpha") + self.value("beta") * x + eps
        return Prover(self._definition, {**self._fixed, "y": response, "eps": eps})

    def _sampling(self, op: str, args: tuple[Expr, ...]) -> Sym:
        """Means and variances over repeated samples."""
        first, last = self._model(args[0]), self._model(args[-1])

        def mean(expr: Sym) -> Sym:
            return _linear(expr, _NOISE, EXPECTATIONS)

        if op == "E":
            return mean(first)
        covariance = mean(first * last) - mean(first) * mean(last)
        if op != "SE":
            return covariance
        # A standard error is the standard deviation, with MS_res in place of the unknown σ².
        return _OPERATIONS["sqrt"](sympy.factor(covariance) / sigma**2 * self.value("ms_residual"))

    def stationary_point(self, objective: str, unknowns: tuple[str, ...]) -> dict[str, Sym]:
        """Differentiate, and solve for the one place where every partial derivative is zero."""
        variables = [self.value(name) for name in unknowns]
        gradient = [sympy.diff(self.value(objective), variable) for variable in variables]
        (solution,) = sympy.linsolve([sympy.expand(slope) for slope in gradient], variables)
        return dict(zip(unknowns, solution, strict=True))

    def proves(self, left: Expr, sign: str, right: Expr, non_negative: list[Sym]) -> bool:
        """`non_negative` holds what earlier lines showed to be so, and this one adds to it."""
        if sign.startswith(">"):
            left, right = right, left
        try:
            low, high = self(left), self(right)
        except Unproved:
            return False
        if sign == "=":
            return is_zero(high - low)
        if not sign.endswith("="):
            return bool(sympy.factor(high - low).is_positive)
        if _is_sum_of_squares(right):
            non_negative.append(high)

        def follows(gap: Sym) -> bool:
            return any(sympy.factor(gap / known).is_nonnegative for known in [1, *non_negative])

        # u ≤ v follows from u² ≤ v² where v is positive, and likewise for −v ≤ −u.
        return follows(high - low) or any(
            bound.is_positive and follows(bound**2 - other**2)
            for other, bound in ((low, high), (-high, -low))
        )


def unknown(name: str) -> Sym:
    return sympy.Symbol(name, real=True)


def _is_sum_of_squares(expr: Expr) -> bool:
    match expr:
        case Apply("sum", (Apply("^", (_, Number(power))),)):
            return power == 2
    return False
