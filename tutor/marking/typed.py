"""Reading a numeric answer as people type and paste it."""

import re
from dataclasses import dataclass
from decimal import Decimal

from tutor.algebra.arithmetic import PRECISE, evaluate
from tutor.algebra.grammar import ARITY, MAX_EXPONENT, Vocabulary, parse, tidy
from tutor.algebra.spelling import two_readings
from tutor.algebra.tree import Apply, Expr, Number, Symbol
from tutor.errors import Unreadable

_CONSTANTS = {"e": PRECISE.exp(Decimal(1)), "pi": Decimal("3.14159265358979323846264338327950288")}
_VOCABULARY = Vocabulary(
    {name: Symbol(name, name) for name in _CONSTANTS}, stranger="a number or a function"
)
_DIGITS = r"(?:\d+\.?\d*|\.\d+)"
_TIMES_TEN_TO = r"(?:[x*] ?10 ?(?:\^|\*\*)|x ?10(?= ?-)|ee?|(?<! )d)"
_EXPONENT = r" ?[({\[]? ?(?P<sign>[-+]?) ?(?P<power>\d+) ?[)}\]]?"
# Words after a figure that change its meaning, and so cannot be passed over as its unit.
_NO_UNITS = {
    "k", "thousand", "million", "billion", "hundred", "or", "to", "and", "not", "e", "pi",
    "percent", "cent", "decrease", "drop", "down", "less", "lower", "fewer", "negative", *ARITY,
}  # fmt: skip
# Symbols for units, which an answer may spell out.
_IN_FULL = {"s": "seconds", "min": "minutes", "h": "hours", "hr": "hours", "d": "days"}
_IN_FULL |= {"wk": "weeks", "y": "years", "yr": "years", "g": "grams", "kg": "kilograms"}


@dataclass(frozen=True)
class Answer:
    """`figures` counts the significant figures typed. Arithmetic counts as five."""

    value: Decimal
    figures: int
    # How many of those may be zeros that only hold places, as in 1200.
    padding: int = 0
    # The working, where it was arithmetic.
    working: Expr | None = None

    @property
    def slack(self) -> Decimal:
        """Half a unit in the last digit."""
        last = self.value.adjusted() - self.figures + 1 if self.value else self.value.adjusted()
        return Decimal(5).scaleb(last - 1)

    def scaled(self, factor: Decimal) -> "Answer":
        return Answer(PRECISE.multiply(self.value, factor), self.figures)


@dataclass(frozen=True)
class Bracket:
    """A p-value from a table, such as 0.01 < p < 0.05."""

    low: Decimal
    high: Decimal


def calculate(text: str) -> Decimal:
    return _value(_expression(tidy(text).rstrip("= ")))


def read_answer(typed: str, unit: str | None = None) -> Answer | Bracket:
    """`unit` is None for a pure number, and "" where it has a unit that is not known."""
    # Most answers are plain decimals, and a class's worth of them need not wait for the parser.
    if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,15})?(e[-+]?[0-9]{1,2})?", typed):
        return _as_written(Decimal(typed), typed)
    typed = re.sub(r"^(\W?)[€£]|[€£]$", r"\1", typed.strip())
    # British journals raise the decimal point.
    text = tidy(
        re.sub(r"^(\D*\d+)·(\d+\s*)$", r"\1.\2", typed.replace("×", " x ").replace("ᴇ", "e"))
    )
    text = re.sub(
        r"(?i)^(✓|o[hk]\b,?|it'?s\b|i (think|got)\b|about\b|approx\w*\.?|[~\"'` ])+|[\"'`.!;, ]+$",
        "",
        text,
    )
    text = " ".join(text.split())
    text = re.sub(r"(?i)(?<=\d)(?:,? ?\( ?(?:df ?=? ?\d+|\d+ ?df) ?\)|[,;] ?df ?= ?\d+)$", "", text)
    if re.search("[<>]", text):
        return _bracket(text)
    # In "b = 13.01/1.222 = 10.65", the answer is the last figure.
    sides = [side.strip() for side in re.split(r"=|(?<=[A-Za-z]):| is ", text)]
    text = next(
        (side for side in reversed(sides) if re.search(r"(?<![A-Za-z_^])\d", side)), sides[-1]
    )
    text = _without_unit(text, unit)
    text, percent = re.subn(r"(?i) ?(%|per ?cent)$", "", text)
    if percent and unit and "%" in unit:
        percent = 0
    if percent and unit is not None:
        raise Unreadable("This quantity is no percentage. Give it as a plain number.")
    expr = _expression(text)
    if _is_number(expr):
        answer = _as_written(_value(expr), text)
    else:
        answer = Answer(_value(expr), 5, working=expr)
    return answer.scaled(Decimal("0.01")) if percent else answer


def one_number(typed: str) -> Answer:
    if isinstance(answer := read_answer(typed), Answer):
        return answer
    raise Unreadable("A single number is needed.")


def _value(expr: Expr) -> Decimal:
    value: Decimal = evaluate(expr, _CONSTANTS.__getitem__)
    if value and abs(value.adjusted()) > MAX_EXPONENT:
        raise Unreadable(f"Powers of ten go up to {MAX_EXPONENT} only.")
    return value


def _is_number(expr: Expr) -> bool:
    """With or without a minus sign, as against arithmetic."""
    match expr:
        case Apply("neg", (operand,)):
            return _is_number(operand)
    return isinstance(expr, Number)


def _as_written(value: Decimal, text: str) -> Answer:
    zeros = re.fullmatch(r"[-+]?[1-9]\d+?(0+)", text)
    return Answer(
        value, len(value.as_tuple().digits) if value else 0, len(zeros[1]) if zeros else 0
    )


def _expression(text: str) -> Expr:
    text = _decimal_points(
        text.replace("\\times", "x").replace("\\cdot", "*").replace("$", "").strip()
    )
    if doubt := re.fullmatch(rf"-?{_DIGITS} ?(\* ?10 ?-|e\^-?) ?\d+", text):
        raise Unreadable("Is that a power of ten? Write it like 7.68e-8.", text, doubt.start(1))
    lone = rf"(?i)(?P<digits>[-+]? ?{_DIGITS}) ?{_TIMES_TEN_TO}{_EXPONENT}"
    if match := re.fullmatch(lone, text):
        text = f"{match['digits']}e{match['sign']}{match['power']}"
    # Within arithmetic, 2 x 10^-8 is one number too, so that 1/2 x 10^-8 is not misread.
    text = re.sub(r"(?i)(?<=[\d.]) ?x ?10\^\(?([-+]?\d+)(?<=\d)(?![\d.)])", r"e\1", text)
    text = re.sub(r"(?i)(?<=[\d.]) e ?([-+]?) ?(?=\d)", r"e\1", text)
    # An x is a times sign, except in the equation of a line: 0.41x - 3.2.
    text = re.sub(r"(?i)(?<=[\d.)])( ?x ?(?=[\d.(√]|\w+\()| x (?=-[\d.]))", "*", text)
    if line := re.search(r"(?i)(?<=[\d.*]) ?x( ?[-+]|$)", text):
        raise Unreadable(
            "That looks like a whole line. Give the one number asked for.", text, line.start()
        )
    return parse(text, _VOCABULARY)


def _decimal_points(text: str) -> str:
    """Respell 10,65 and 1,234.5 and 1.234,5 and 1 234, and ask about 1,234."""
    if re.fullmatch(r"-?[1-9]\d{0,2}([ ']\d{3})+([.,]\d+)?", text):
        return re.sub("[ ']", "", text).replace(",", ".")
    has_arguments = re.search(r"(?i)(tail|quantile) ?\(", text)
    if has_arguments and ("." in text or not re.search(";|, ", text)):
        return text
    numerals = re.findall(r"\d[\d.,]*\d", text)
    doubtful = [*filter(two_readings, numerals)]
    has_plain_comma = any(re.fullmatch(r"\d+,\d+", each) for each in {*numerals} - {*doubtful})
    if doubtful and not has_plain_comma and not re.search(r"(?i);|\d ?(e|[x*] ?10\^)", text):
        place = text.index(doubtful[0]) + doubtful[0].index(",")
        raise Unreadable(f"Is that {two_readings(doubtful[0])}? Type one of them.", text, place)

    def respell(match: re.Match[str]) -> str:
        numeral = match[0]
        if re.fullmatch(r"\d*,\d+|[1-9]\d{0,2}(\.\d{3})+,\d+", numeral):
            return numeral.replace(".", "").replace(",", ".")
        grouped = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", numeral)
        return numeral.replace(",", "") if grouped else numeral

    return re.sub(r"(^,|\d[\d.,]*)\d+", respell, text)


def _without_unit(text: str, unit: str | None) -> str:
    printed = tidy(unit or "")
    if printed and text.lower().endswith(printed.lower()):
        return text[: -len(printed)].rstrip()
    printed, text = printed.replace("$", "dollars"), re.sub(r"(?<=\d) ?\$(?=.)", " dollars", text)
    match = re.fullmatch(
        r"(.*?[\d.)%]) ?\(?((?:/ ?)?[A-Za-zμ°](?:[A-Za-zμ°/*_ .]|\^-?[123])*)\)?", text
    )
    if not match:
        return text
    if re.search(r"\d[OoIl]$", text):
        raise Unreadable("Is that letter meant for a digit?", text, len(text) - 1)
    words = re.findall("[a-zμ°]+", match[2].lower())
    if {*words} & _NO_UNITS or words == ["x"]:
        return text
    known = [*re.findall("[a-zμ°]+", printed.lower()), "per", "units", "of", "squared"]
    known += [_IN_FULL[each] for each in known if each in _IN_FULL]
    if unit is None:
        known = ["df", "degrees", "of", "freedom"]
    # In "per °C" the unit of Y is not known, so whatever stands for it may be right.
    is_open = unit == "" or (printed.startswith("per ") and ("per" in words[1:] or "/" in match[2]))
    if not is_open and not any(_abbreviates(words[0], each) for each in known):
        expected = f"The unit here is {unit}." if unit else "This quantity has no unit."
        raise Unreadable(f"{expected} Give the number alone.", text, match.start(2))
    return match[1]


def _abbreviates(short: str, word: str) -> bool:
    """As yr and yrs do years, and as ug does μg, which is spelled mug by now."""
    letters = ".*".join(short.removesuffix("s") or short)
    return bool(re.match(f"(m(?=u))?{letters}", word))


def _bracket(text: str) -> Bracket:
    parts = [part.strip() for part in re.split(r"([<>])=?", text)]
    sides, signs = parts[::2], set(parts[1::2])
    if signs == {">"}:
        sides.reverse()
    names = [i for i, side in enumerate(sides) if re.fullmatch(r"(?i)(p[\w -]*?)? ?=?", side)]
    if len(signs) > 1 or len(names) != 1 or names[0] > 1 or len(sides) - names[0] > 2:
        raise Unreadable("Write a bracket like p < 0.001, or 0.01 < p < 0.05.")
    below, above = sides[: names[0]], sides[names[0] + 1 :]
    low, high = _bound(below[0]) if below else 0, _bound(above[0]) if above else 1
    if below and above and low > high:
        raise Unreadable("Those ends are the wrong way round. Write it like 0.01 < p < 0.05.")
    return Bracket(Decimal(low), Decimal(high))


def _bound(text: str) -> Decimal:
    answer = read_answer(text)
    assert isinstance(answer, Answer), "the signs were split off"
    return answer.value
