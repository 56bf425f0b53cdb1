"""One step of working: the formula, the numbers put in, each operation, and the result.

Every line, typed into a calculator, gives the printed result. Operands get more digits until
that is so, which is checked here and not assumed.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from itertools import islice

from tutor.algebra.arithmetic import Undefined, evaluate
from tutor.algebra.figures import TRUSTED, digits_for, rounded, significant
from tutor.algebra.printing import as_calculator
from tutor.algebra.ranks import TESTS
from tutor.algebra.tree import (
    Apply,
    Expr,
    Number,
    Relation,
    Symbol,
    equation,
    substitute,
    uses,
    walk,
)
from tutor.stats.analysis import Analysis
from tutor.stats.graph import Formula

# Sums over more rows than this are left to the table.
SHORT = 12

Writer = Callable[[Decimal], Expr]


@dataclass(frozen=True)
class Step:
    symbol: Symbol
    formula: Expr
    lines: tuple[Expr, ...]
    result: Number

    @property
    def quantity(self) -> str:
        return self.symbol.name

    @property
    def is_total(self) -> bool:
        """Whether the formula only repeats the symbol, as in Σx = Σx."""
        return as_calculator(self.formula) == as_calculator(self.symbol)

    @property
    def chain(self) -> Relation:
        formula = () if self.is_total else (self.formula,)
        return equation(self.symbol, *formula, *self.lines, self.result)

    def to_dict(self) -> dict[str, object]:
        return {
            "quantity": self.quantity,
            "formula": as_calculator(self.formula),
            "arithmetic": [as_calculator(_natural(line)) for line in (*self.lines, self.result)],
        }


def _natural(expr: Expr) -> Expr:
    """The JSON's calculator has only the natural log."""
    if not isinstance(expr, Apply):
        return expr
    args = tuple(map(_natural, expr.args))
    if expr.op == "log10":
        return Apply("/", (Apply("ln", args), Apply("ln", (Number(Decimal(10)),))))
    return Apply(expr.op, args)


def work(analysis: Analysis, formula: Formula, digits: int = 5, most: int | None = None) -> Step:
    """`most` limits the lines of numbers, for a key that shows only the first."""
    name = formula.quantity
    exact = analysis[name]
    if formula is not analysis.plan.get(name):
        analysis.confirm(name, evaluate(formula.expr, analysis.values.__getitem__))
    result = rounded(exact, digits)
    step = partial(Step, analysis.graph.symbol(name), formula.expr, result=Number(result))
    if put_in := _numbers_in(analysis, formula):
        figures = digits_for(exact, digits)
        for write in _writers(digits):
            with suppress(Undefined):
                lines = tuple(islice(_reductions(put_in(write), write), most))
                if all(significant(evaluate(line), figures) == result for line in lines):
                    # The minus of −t is a step that changes nothing on the page.
                    return step(tuple({as_calculator(line): line for line in lines}.values()))
    return step(())


def _numbers_in(analysis: Analysis, formula: Formula) -> Callable[[Writer], Expr] | None:
    """How to write the formula in numbers, if it has a calculator form."""
    if uses(formula.expr, *TESTS):
        return None
    if not any(analysis.graph[name].column for name in formula.inputs):
        inputs = {name: analysis[name] for name in formula.inputs}
        return lambda write: substitute(formula.expr, {k: write(v) for k, v in inputs.items()})
    match formula.expr:
        case Apply("sum", (term,)) if analysis["n"] <= SHORT and not uses(term, "sum"):
            terms = evaluate(term, analysis.values.__getitem__)
            return lambda write: reduce(lambda a, b: Apply("+", (a, b)), map(write, terms))
    return None


def _writers(digits: int) -> Iterator[Writer]:
    """Ways to write an operand, plainest first."""

    def decimal(value: Decimal, figures: int) -> Expr:
        return Number(rounded(value, figures))

    def fraction(value: Decimal) -> Expr:
        # No number of threes makes 1 − 0.333… × 3 come out as 0.
        ratio = Fraction(value).limit_denominator(10**18)
        if (
            rounded(value, 20) == rounded(value, TRUSTED)
            or abs(ratio / Fraction(value) - 1) > 1e-44
        ):
            return decimal(value, 20)
        return Apply("/", (Number(Decimal(ratio.numerator)), Number(Decimal(ratio.denominator))))

    yield from (partial(decimal, figures=figures) for figures in range(digits, digits + 14))
    yield fraction
    yield from (partial(decimal, figures=figures) for figures in range(digits + 14, TRUSTED))


def _reductions(line: Expr, write: Writer) -> Iterator[Expr]:
    """The line, and then what is left after each round of innermost operations."""
    only_adds = all(node.op == "+" for node in walk(line) if isinstance(node, Apply))
    while isinstance(line, Apply):
        yield line
        shorter = _reduce(line, write)
        if only_adds or _is_figure(shorter, write):
            return
        line = shorter


def _is_figure(expr: Expr, write: Writer) -> bool:
    """Whether nothing is left to do: it is a number, or a fraction that is written as such."""
    match expr:
        case Apply("/", (Number(), Number())):
            return write(evaluate(expr)) == expr
    return not isinstance(expr, Apply)


def _reduce(expr: Expr, write: Writer) -> Expr:
    if not isinstance(expr, Apply) or _is_figure(expr, write):
        return expr
    if all(_is_figure(arg, write) for arg in expr.args):
        return write(evaluate(expr))
    return Apply(expr.op, tuple(_reduce(arg, write) for arg in expr.args))
