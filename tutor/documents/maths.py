"""Typeset mathematics: LaTeX's layout in two more spellings, and how a long chain is broken."""

import re
from collections.abc import Iterator

from tutor.algebra.printing import FACTORS, Latex, as_unicode
from tutor.algebra.spelling import GREEK
from tutor.algebra.tree import Apply, Expr, Number, Symbol
from tutor.documents.model import Math

# About as many characters of a formula as fit across a page.
_LINE = 64

# What stands before the sign (on the first row only), the sign, and what follows it.
Row = tuple[Expr | None, str, Expr]


def rows(math: Math) -> list[Row]:
    """The rows of a chain, aligned on its signs. None, if it goes on one line."""
    relation = math.relation
    if not math.stacked and sum(_width(side) + 3 for side in relation.sides) <= _LINE:
        return []
    parts = [part for _, sign, side in relation.links() for part in _broken(sign, side)]
    return [(None if i else relation.sides[0], *part) for i, part in enumerate(parts)]


def _width(expr: Expr) -> int:
    """Roughly, in characters."""
    if isinstance(expr, Symbol):
        return min(5, len(expr.spelling))
    if isinstance(expr, Number):
        return len(str(expr.value))
    widths = map(_width, expr.args)
    return max(widths) if expr.op == "/" else sum(widths) + max(2, len(expr.op))


def _broken(sign: str, side: Expr) -> Iterator[tuple[str, Expr]]:
    """A long sum runs on to further rows."""
    later: list[Expr] = []
    too_long = isinstance(side, Apply) and side.op == "+" and _width(side) > _LINE
    while too_long and isinstance(side, Apply) and side.op == "+":
        side, last = side.args
        later.insert(0, last)
    for term in later:
        if _width(longer := Apply("+", (side, term))) <= _LINE:
            side = longer
        else:
            yield sign, side
            # A row that goes on with a negative term takes it away.
            sign, side = "+", term
            if isinstance(term, Number) and term.value < 0:
                sign, side = "-", Number(term.value.copy_negate())
    yield sign, side


class Typst(Latex):
    def bracket(self, text: str) -> str:
        return f"lr(({text}))"

    def number(self, text: str) -> str:
        return re.sub("e(.*)", r" times 10^(\1)", text)

    def word(self, text: str) -> str:
        return GREEK.get(text) or (f'"{text}"' if len(text) > 1 else text)

    def accent(self, name: str, letter: str) -> str:
        return f"{name.replace('bar', 'macron')}({letter})"

    def scripts(self, base: str, index: list[str], squared: bool) -> str:
        return base + f"_({' '.join(index)})" * bool(index) + "^2" * squared

    def sign(self, sign: str) -> str:
        return sign

    def times(self, left: str, right: str, symbolic: bool) -> str:
        return f"{left} {'thin' if symbolic and not right[0].isdigit() else 'times'} {right}"

    def over(self, top: Expr, bottom: Expr) -> str:
        return f"frac({self(top)}, {self(bottom)})"

    def power(self, base: str, exponent: Expr) -> str:
        return f"{base}^({self(exponent)})"

    def call(self, name: str, args: tuple[Expr, ...]) -> str:
        match name:
            case "sqrt" | "abs":
                return f"{name}({self(args[0])})"
            case "sum":
                return f"sum {self.operand(args[0], FACTORS)}"
            case "diff":
                return f"frac(partial {self(args[0])}, partial {self(args[1])})"
        title = self.symbol(name) if "_" in name else f'op("{name}")'
        return f"{title} {self.bracket(', '.join(map(self, args)))}"


class MathML(Latex):
    def bracket(self, text: str) -> str:
        fence = "mo" if re.search("<mfrac>|<msqrt>|∑", text) else 'mo stretchy="false"'
        return f"<mrow><{fence}>(</mo>{text}<{fence}>)</mo></mrow>"

    def number(self, text: str) -> str:
        if text.startswith("-"):
            return self.sign("-") + self.number(text[1:])
        digits, _, power = text.partition("e")
        scale = f"<mo>×</mo>{_tag('msup', '<mn>10</mn>', self.number(power))}" if power else ""
        return f"<mn>{digits}</mn>{scale}"

    def word(self, text: str) -> str:
        return f"<mn>{text}</mn>" if text.isdigit() else f"<mi>{GREEK.get(text, text)}</mi>"

    def accent(self, name: str, letter: str) -> str:
        # Chromium sets an accent's bar down on the letter, so only the hat is called one.
        kind, mark = ("", "‾") if name == "bar" else (' accent="true"', "^")
        return f'<mover{kind}>{letter}<mo stretchy="false">{mark}</mo></mover>'

    def scripts(self, base: str, index: list[str], squared: bool) -> str:
        scripts = ["".join(index)] * bool(index) + ["<mn>2</mn>"] * squared
        name = "m" + "sub" * bool(index) + "sup" * squared
        return _tag(name, base, *scripts) if scripts else base

    def sign(self, sign: str) -> str:
        return f"<mo>{as_unicode.sign(sign).replace('<', '&lt;').replace('>', '&gt;')}</mo>"

    def __call__(self, expr: Expr) -> str:
        """A minus that leads is a sign, and takes no space after it."""
        return re.sub("^<mo>−", '<mo form="prefix">−', super().__call__(expr))

    def later(self, term: Expr) -> str:
        text = self.operand(term, FACTORS)
        return self.bracket(text) if text.startswith('<mo form="prefix">') else text

    def times(self, left: str, right: str, symbolic: bool) -> str:
        beside = symbolic and not re.match(r"(<[^>]*>)*\d", right)
        return left + ('<mspace width="0.17em"/>' if beside else "<mo>×</mo>") + right

    def over(self, top: Expr, bottom: Expr) -> str:
        return _tag("mfrac", self(top), self(bottom))

    def power(self, base: str, exponent: Expr) -> str:
        return _tag("msup", base, self(exponent))

    def call(self, name: str, args: tuple[Expr, ...]) -> str:
        match name:
            case "sqrt":
                return _tag("msqrt", self(args[0]))
            case "abs":
                return f"<mrow><mo>|</mo><mrow>{self(args[0])}</mrow><mo>|</mo></mrow>"
            case "sum":
                return "<mo>∑</mo>" + self.operand(args[0], FACTORS)
            case "diff":
                return _tag("mfrac", *(f"<mi>∂</mi>{self(arg)}" for arg in args))
        title = self.symbol(name) if "_" in name else self.word(name)
        return title + self.bracket("<mo>,</mo>".join(map(self, args)))


def _tag(name: str, *children: str) -> str:
    return f"<{name}>{''.join(f'<mrow>{child}</mrow>' for child in children)}</{name}>"


as_typst, as_mathml = Typst(), MathML(space="")
