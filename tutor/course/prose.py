"""An author's sentences and conditions, with every figure in them taken from the graph."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal

from tutor.algebra.arithmetic import Value, evaluate
from tutor.algebra.figures import shown
from tutor.algebra.grammar import Vocabulary, parse, parse_relation
from tutor.data.study import Study
from tutor.documents.model import Document, Paragraph
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.wording import percent

_SIGNS = {
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
}


def _words(study: Study) -> dict[str, str]:
    words = {"x": study.x.label, "y": study.y.label, "individual": study.individual}
    for axis, variable in (("x", study.x), ("y", study.y)):
        words[f"{axis}_unit"] = variable.fitted_unit or "units"
        for end, value in zip(("low", "high"), variable.span or (), strict=False):
            words[f"{axis}_{end}"] = shown(value, 6)
    return words


def filled(text: str, analysis: Analysis | None) -> str:
    """{x} becomes X's name, {slope} three figures, {10*b:4} four, and {r^2:%} a percentage."""

    def figure(match: re.Match[str]) -> str:
        if analysis is None:
            raise InputError(f'{match[0]} needs data. Add a line such as data = "lions".')
        if word := _words(analysis.study).get(match[1]):
            return word
        value = evaluate(parse(match[1], analysis.graph.vocabulary), analysis.__getitem__)
        if not isinstance(value, Decimal):
            raise InputError(f"{match[0]} is a whole column. Name a single figure.")
        return percent(value) if match[2] == "%" else shown(value, int(match[2] or 3))

    return re.sub(r"\{([^{}]+?)(?::([1-9]|%))?\}", figure, text.strip())


def holds(condition: str, analysis: Analysis | None) -> bool:
    """Whether a chain such as 0.3 < abs(r) < 0.6 is true of the data."""
    if analysis is None:
        raise InputError(f"'{condition}' needs data. Add a line such as data = \"lions\".")
    return is_true(condition, analysis.graph.vocabulary, analysis.__getitem__)


def is_true(condition: str, vocabulary: Vocabulary, value_of: Callable[[str], Value]) -> bool:
    relation = parse_relation(condition, vocabulary)
    values = [evaluate(side, value_of) for side in relation.sides]
    if not relation.signs or not all(isinstance(value, Decimal) for value in values):
        raise InputError(f"'{condition}' is no comparison of figures. Write it like p_r < 0.05.")
    links = zip(values, relation.signs, values[1:], strict=False)
    return all(_SIGNS[sign](left, right) for left, sign, right in links)


def paragraphs(text: str, analysis: Analysis | None = None) -> Document:
    """Lines are joined, as in Markdown, unless they are indented."""
    paragraphs = filter(str.strip, filled(text, analysis).split("\n\n"))
    joined = ("".join(map(_joined, each.split("\n"))).lstrip("\n") for each in paragraphs)
    return [Paragraph(each.replace("\n\n", "\n").replace(" \n", "\n").rstrip()) for each in joined]


def _joined(line: str) -> str:
    return f"\n{line}\n" if line.startswith(" ") else f"{line} "
