"""Small pieces of prose about quantities, in the data's own words."""

import re
from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.algebra.spelling import pretty
from tutor.data.study import Study, Variable
from tutor.documents.model import Block, Heading, Paragraph
from tutor.stats.graph.quantity import Y_PER_X, Quantity

_PLURAL = re.compile(r"\b(second|minute|hour|day|week|month|year|degree|gram|metre|meter)s$")
AGREED = Paragraph("✓ SciPy, working separately, agrees with every value.", "good")


def listed(words: list[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"


def term(coefficient: Decimal, digits: int) -> str:
    """With its sign set apart, to follow another term."""
    return f"{'−' if coefficient < 0 else '+'} {shown(abs(coefficient), digits)}"


def equation_of_line(a: Decimal, b: Decimal, digits: int) -> str:
    return f"ŷ = {shown(a, digits)} {term(b, digits)}x"


def capitalised(text: str) -> str:
    """Unless it starts with a symbol, as "t statistic" and "pH" do."""
    return text[:1].upper() + text[1:] if text[:2].isalpha() and text[:2].islower() else text


def singular(variable: Variable) -> str:
    """One of the unit in which the variable is fitted."""
    unit = variable.fitted_unit
    return unit and (variable.singular or _PLURAL.sub(r"\1", unit))


def unit_of(quantity: Quantity, study: Study) -> str:
    """Empty for a pure number, and where a unit that it depends on is not known."""
    x, y = study.x.fitted_unit, study.y.fitted_unit
    if quantity.undoes:
        return (study.x if quantity.undoes == "x" else study.y).unit
    if quantity.unit == Y_PER_X:
        # A column that is called Year is its own unit.
        named = study.x.label.lower() * bool(_PLURAL.fullmatch(f"{study.x.label.lower()}s"))
        per = singular(study.x) or named or f"unit of {study.x.label}"
        return f"{y} per {per}".strip() if x or y else ""
    parts = [(unit, power) for unit, power in zip((x, y), quantity.unit, strict=True) if power]
    if not all(unit for unit, _ in parts):
        return ""
    if len(parts) == 2 and x == y:
        return _squared(x)
    return "·".join(unit if power == 1 else _squared(unit) for unit, power in parts)


def _squared(unit: str) -> str:
    return f"{unit}²" if unit.isalpha() else f"({unit})²"


def p_value(p: Decimal, digits: int) -> str:
    """With its sign. No p-value is zero, though one can be too small for a calculator."""
    return f"= {shown(p, digits)}" if p else "< 1e-300"


def percent(share: Decimal, digits: int = 3) -> str:
    """Never rounded up to all of it, when it is not."""
    while share < 1 and Decimal(shown(share * 100, digits).replace("−", "-")) == 100:
        digits += 1
    return f"{shown(share * 100, digits)}%"


def label(quantity: Quantity) -> str:
    return pretty(quantity.symbol)


def heading(study: Study) -> str:
    unit = f" ({study.y.fitted_unit})" if study.y.fitted_unit else ""
    subject = f"{study.y.label}{unit} against {study.x.label}"
    return f"{study.title}: {subject}" if study.title else subject


def opening(study: Study, level: int = 1) -> list[Block]:
    """What a report is about, and which rows it used."""
    origin = [Paragraph(study.provenance, "quiet")] * bool(study.provenance)
    return [Heading(heading(study), level), *origin]


def on_its_scale(quantity: Quantity, study: Study) -> str:
    """The end of a question about a height of the line, where Y is transformed."""
    is_height = re.fullmatch("prediction|residual|(mean|individual)_(lower|upper)", quantity.name)
    return f", on the {study.y.transform} scale" * bool(is_height and study.y.transform)
