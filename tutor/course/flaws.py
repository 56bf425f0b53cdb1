"""Someone's working with one known slip in it, carried faithfully through the later lines."""

from contextlib import suppress
from decimal import Decimal
from random import Random

from tutor.algebra.arithmetic import Undefined, evaluate
from tutor.algebra.figures import rounded
from tutor.algebra.printing import as_unicode
from tutor.algebra.tree import Number, equation, substitute
from tutor.course.option import Option
from tutor.course.questions import NumberQuestion, Worksheet
from tutor.documents.model import Figures
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.graph import Formula
from tutor.stats.graph.quantity import Slip
from tutor.stats.solution import given_figures

FOLLOWS = "That line is sound: its formula is right, and so is its use of the figures before it."


def flawed(analysis: Analysis, target: str, random: Random) -> tuple[Figures, tuple[Option, ...]]:
    """The figures that the working starts from, and its lines. The wrong line is the answer."""
    known, formulas = NumberQuestion(Worksheet(analysis, [target]), target).method
    if len(formulas) < 3 or any(analysis.graph[name].column for name in known):
        raise InputError(
            f"The working for {target} needs three lines or more, from summary figures. "
            "Choose a later quantity, or start further back with `given`."
        )
    start = {name: rounded(analysis[name], 5) for name in known}
    # Each line is as likely to be the wrong one as any other that can be.
    for index in random.sample(range(len(formulas)), len(formulas)):
        name = formulas[index].quantity
        slips = analysis.graph[name].slips
        for slip in random.sample(slips, len(slips)):
            with suppress(Undefined, KeyError):
                if lines := _lines(analysis, start, formulas, index, slip):
                    return given_figures(analysis, known, 5), lines
    raise InputError(f"No known slip fits the working for {target}. Choose another quantity.")


def _lines(
    analysis: Analysis, start: dict[str, Decimal], formulas: list[Formula], index: int, slip: Slip
) -> tuple[Option, ...]:
    """Nothing, if the slip makes no difference. It may need figures that are not there."""
    graph, values, lines = analysis.graph, dict(start), []
    for place, formula in enumerate(formulas):
        name, is_wrong = formula.quantity, place == index
        used = graph.formula(name, slip.formula) if is_wrong else formula
        numbers = substitute(used.expr, {each: Number(values[each]) for each in used.inputs})
        values[name] = rounded(evaluate(numbers), 4)
        if is_wrong and values[name] == rounded(evaluate(formula.expr, values.__getitem__), 4):
            return ()
        sides = dict.fromkeys([graph.symbol(name), used.expr, numbers, Number(values[name])])
        right = as_unicode.relation(equation(graph.symbol(name), formula.expr))
        reply = f"{slip.reply} It should be {right}." if is_wrong else FOLLOWS
        lines.append(Option(as_unicode.relation(equation(*sides)), reply, is_wrong))
    return tuple(lines)
