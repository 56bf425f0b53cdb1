"""Trees as text: Unicode for the screen, ASCII for calculators, LaTeX for documents."""

import re
from dataclasses import dataclass
from functools import cache

from tutor.algebra.figures import written
from tutor.algebra.spelling import GREEK, ROW_SPELLINGS, pretty
from tutor.algebra.tree import Apply, Expr, Number, Relation, Symbol, names

TERMS, SIGNED, FACTORS, POWER, ATOM = range(5)
_LEVELS = {"+": TERMS, "-": TERMS, "neg": SIGNED, "*": FACTORS, "/": FACTORS, "^": POWER}


def _spelled_out(expr: Expr) -> Expr:
    """A raw sum is one symbol to the graph (sum_xx), but reads as a sum (Σx²)."""
    if not (isinstance(expr, Symbol) and expr.spelling.startswith("sum_")):
        return expr
    first, *rest = (Symbol(letter, letter) for letter in expr.spelling.removeprefix("sum_"))
    if rest == [first]:
        return Apply("sum", (Apply("^", (first, Symbol("2", "2"))),))
    return Apply("sum", (Apply("*", (first, *rest)) if rest else first,))


def _level(expr: Expr) -> int:
    """How tightly the expression holds together."""
    match _spelled_out(expr):
        case Number(value):
            return SIGNED if value < 0 else POWER if "e" in written(value) else ATOM
        case Symbol(_, spelling) if spelling.endswith("2") and spelling != "2":
            return POWER
        case Apply("sum" | "diff"):
            return FACTORS
        case Apply(op):
            return _LEVELS.get(op, ATOM)
    return ATOM


def _is(expr: Expr, *ops: str) -> bool:
    node = _spelled_out(expr)
    return isinstance(node, Apply) and node.op in ops


@dataclass(frozen=True)
class Ascii:
    """Calculator syntax. The other printers change its symbols and keep its brackets."""

    space: str = " "

    def __call__(self, expr: Expr) -> str:
        match _spelled_out(expr):
            case Number(value):
                return self.number(written(value))
            case Symbol(_, spelling):
                return self.symbol(spelling)
            case Apply("+" | "-" as op, (left, right)):
                # A negative number is bracketed wherever it meets another sign.
                first = self.operand(left, FACTORS if isinstance(left, Number) else TERMS)
                return f"{first}{self.space}{self.sign(op)}{self.space}{self.later(right)}"
            case Apply("neg", (operand,)):
                return self.sign("-") + self.later(operand)
            case Apply("*", (left, right)):
                # After a Σ or a division, it would be unclear how far that reaches.
                open_ended = _is(left, "/", "diff", "sum")
                least = POWER if open_ended else SIGNED if _is(left, "neg") else FACTORS
                second = self.operand(right, POWER) if _is(left, "sum") else self.factor(right)
                return self.times(self.operand(left, least), second, bool(names(expr)))
            case Apply("/", (top, bottom)):
                return self.over(top, bottom)
            case Apply("^", (base, exponent)):
                return self.power(self.operand(base, ATOM), exponent)
            case Apply(op, args):
                return self.call(op, args)

    def relation(self, relation: Relation) -> str:
        links = (f" {self.sign(sign)} {self(right)}" for _, sign, right in relation.links())
        return self(relation.sides[0]) + "".join(links)

    def operand(self, expr: Expr, least: int) -> str:
        return self(expr) if _level(expr) >= least else self.bracket(self(expr))

    def later(self, term: Expr) -> str:
        """A term that follows a sign, and so must not start with one."""
        text = self.operand(term, FACTORS)
        return self.bracket(text) if text.startswith(self.sign("-")) else text

    def factor(self, expr: Expr) -> str:
        return self.operand(expr, FACTORS if _is(expr, "sum") else POWER)

    def bracket(self, text: str) -> str:
        return f"({text})"

    def number(self, text: str) -> str:
        return text

    def symbol(self, spelling: str) -> str:
        return spelling

    def sign(self, sign: str) -> str:
        return sign

    def times(self, left: str, right: str, symbolic: bool) -> str:
        return f"{left}*{right}" if symbolic else f"{left}{self.space}*{self.space}{right}"

    def over(self, top: Expr, bottom: Expr) -> str:
        return f"{self.operand(top, FACTORS)}{self.space}/{self.space}{self.factor(bottom)}"

    def power(self, base: str, exponent: Expr) -> str:
        return f"{base}^{self.operand(exponent, ATOM)}"

    def call(self, name: str, args: tuple[Expr, ...]) -> str:
        if name == "diff" and all(isinstance(arg, Symbol) for arg in args):
            return f"{self.sign('d')}{self(args[0])}/{self.sign('d')}{self(args[1])}"
        return name + self.bracket(", ".join(map(self, args)))


class Unicode(Ascii):
    def number(self, text: str) -> str:
        return re.sub("^-", "−", text)

    def symbol(self, spelling: str) -> str:
        return pretty(spelling)

    def sign(self, sign: str) -> str:
        return {"-": "−", "<=": "≤", ">=": "≥", "d": "∂"}.get(sign, sign)

    def times(self, left: str, right: str, symbolic: bool) -> str:
        if not symbolic:
            return f"{left} × {right}"
        side_by_side = left[-1] in "ᵢ)" and (right[0] == "(" or left[-1] == right[-1] == "ᵢ")
        return left + right if side_by_side else f"{left}·{right}"

    def power(self, base: str, exponent: Expr) -> str:
        return f"{base}²" if self(exponent) == "2" else super().power(base, exponent)

    def call(self, name: str, args: tuple[Expr, ...]) -> str:
        match name:
            case "sqrt":
                return "√" + self.operand(args[0], ATOM)
            case "sum":
                return "Σ" + self.operand(args[0], POWER if _is(args[0], "/", "sum") else FACTORS)
            case "diff" if (
                isinstance(inner := args[0], Apply)
                and inner.args[1:] == args[1:]
                and inner.op == "diff"
            ):
                return f"∂²{self.operand(inner.args[0], ATOM)}/∂{self(args[1])}²"
            case "abs" if "|" not in self(args[0]):
                return f"|{self(args[0])}|"
        return super().call(name, args)


class Latex(Ascii):
    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)"

    def number(self, text: str) -> str:
        return text.replace("e", r" \times 10^{") + "}" * ("e" in text)

    @cache  # noqa: B019 (the printers live as long as the program)
    def symbol(self, spelling: str) -> str:
        text = re.sub(r"^(S(?=[xyuv]{2}$)|s(?=[xy]$))", r"\1_", spelling)
        text = re.sub("0(_|$)", "_0,", text).rstrip(",") + "_i" * (text in ROW_SPELLINGS)
        stem, _, index = text.partition("_")
        if accented := re.fullmatch("([xyuv])(bar|hat)", stem):
            base = self.accent(accented[2], self.word(accented[1]))
        else:
            base = self.word("R" if stem == "R2" else stem)
        letters = index if re.fullmatch("[xyuv]{2}", index) else [index] * bool(index)
        return self.scripts(base, [*map(self.word, letters)], squared=stem == "R2")

    def word(self, text: str) -> str:
        """A letter is italic, and a longer name upright."""
        if text in GREEK:
            return "\\" + text.replace("eps", "varepsilon")
        return rf"\mathrm{{{text}}}".replace("_", r"\_") if len(text) > 1 else text

    def accent(self, name: str, letter: str) -> str:
        return rf"\{name}{{{letter}}}"

    def scripts(self, base: str, index: list[str], squared: bool) -> str:
        return base + f"_{{{''.join(index)}}}" * bool(index) + "^{2}" * squared

    def sign(self, sign: str) -> str:
        return {"<=": r"\le", ">=": r"\ge", "d": r"\partial "}.get(sign, sign)

    def times(self, left: str, right: str, symbolic: bool) -> str:
        return (
            rf"{left}\,{right}"
            if symbolic and not right[0].isdigit()
            else rf"{left} \times {right}"
        )

    def over(self, top: Expr, bottom: Expr) -> str:
        return rf"\frac{{{self(top)}}}{{{self(bottom)}}}"

    def power(self, base: str, exponent: Expr) -> str:
        return f"{base}^{{{self(exponent)}}}"

    def call(self, name: str, args: tuple[Expr, ...]) -> str:
        match name:
            case "sqrt":
                return rf"\sqrt{{{self(args[0])}}}"
            case "sum":
                return r"\sum " + self.operand(args[0], FACTORS)
            case "abs":
                return rf"\left|{self(args[0])}\right|"
            case "diff":
                return rf"\frac{{\partial {self(args[0])}}}{{\partial {self(args[1])}}}"
        title = self.symbol(name) if "_" in name else rf"\operatorname{{{name}}}"
        return super().call(title, args)


as_ascii, as_calculator, as_unicode, as_latex = Ascii(), Ascii(space=""), Unicode(), Latex()
