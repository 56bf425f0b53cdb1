"""The one reader of mathematics, for the tutor's own formulas and for whatever is typed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, reduce
from itertools import accumulate

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from tutor.algebra.spelling import plain
from tutor.algebra.tree import Apply, Expr, Number, Relation, Symbol, uses
from tutor.errors import Unreadable, nearest

MAX_LENGTH, MAX_TOKENS, MAX_NESTING, MAX_EXPONENT = 600, 200, 25, 999

ARITY = (
    dict.fromkeys(["sqrt", "abs", "ln", "log10", "exp", "tanh", "atanh", "sin", "asin"], 1)
    | {"t_tail": 2, "f_tail": 3, "z_tail": 1, "t_quantile": 2, "z_quantile": 1, "f_quantile": 3}
    | {"rank": 1, "place": 1, "unequal": 1, "concordant": 2, "discordant": 2}
    | {"spearman_exact": 2, "spearman_series": 2, "kendall_exact": 2}
    | {"spearman_exact_tail": 2, "spearman_series_tail": 2, "kendall_exact_tail": 2}
    | {"sum": 1, "diff": 2, "E": 1, "Var": 1, "Cov": 2, "SE": 1}
)
SYNONYMS = {"√": "sqrt", "arctanh": "atanh", "artanh": "atanh", "arcsin": "asin", "tail": "t_tail"}

_RESPELLINGS = [
    (r"(?<=[xy])[ -](?=bar|hat)", ""),  # x-bar
    (r"(Σ|sum)_(\{i(=1)?\}|i\b)(\^\{?n\}?)?", r"\1 "),  # Σ with its limits
    (r"_\{(\w+)\}", r"_\1"),  # S_{xy}
    (r"\|([^|]+)\|", r" abs(\1)"),
    (r"\bd\^?2 ?Q ?/ ?d ?([ab])\^?2", r"diff(diff(Q, \1), \1)"),
    (r"\bd ?Q ?/ ?d ?([ab])\b", r"diff(Q, \1)"),
    (r"\bd ?/ ?d([ab])\b([^=]+)", r"diff(\2, \1)"),
]

GRAMMAR = r"""
    relation: sum (RELATION sum)*
    ?sum: product | sum (PLUS | MINUS) product -> binary
    ?product: signed | signed ((TIMES | OVER) signed)+
    ?signed: run | MINUS signed -> negative | PLUS signed -> positive
    run: (power | SIGMA)+
    ?power: atom | atom POWER exponent -> binary
    ?exponent: power | MINUS exponent -> negative | PLUS exponent -> positive
    ?atom: NUMBER -> leaf | SYMBOL -> leaf | _OPEN sum _CLOSE | PREFIX atom -> call
         | FUNCTION _OPEN sum (_COMMA sum)* _CLOSE -> call

    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
    WORD: /[A-Za-z][A-Za-z0-9_]*|√|Σ/
    RELATION: /[<>]=?|==?/
    PLUS: "+"
    MINUS: "-"
    POWER.2: "^" | "**"
    TIMES: "*"
    OVER: "/"
    _OPEN: /[(\[{]/
    _CLOSE: /[)\]}]/
    _COMMA: /[,;]/
    words: WORD
    %declare SYMBOL FUNCTION PREFIX SIGMA
    %ignore " "
"""


def _key(word: str) -> str:
    return word.replace("_", "").lower()


class Vocabulary:
    """The symbols that a text may use, found without regard to case or underscores."""

    def __init__(
        self,
        symbols: Mapping[str, Symbol],
        glued: Iterable[str] = (),
        stranger: str = "a known symbol",
    ) -> None:
        """`glued` lists the words that may be run together in a product, as in bx or nxbar."""
        self.symbols = symbols
        # What an unknown word is said not to be.
        self.stranger = stranger
        self._by_key = {_key(word): symbol for word, symbol in symbols.items()}
        self._glued = sorted(map(_key, glued), key=len, reverse=True)

    def find(self, word: str) -> Symbol | None:
        return self.symbols.get(word) or self._by_key.get(_key(word))

    def split(self, word: str, most: int = 4) -> list[str] | None:
        """The few glued words that make up this one, if there are any."""
        if not word:
            return []
        for part in self._glued if most else ():
            if _key(word).startswith(part):
                rest = self.split(_key(word)[len(part) :], most - 1)
                if rest is not None:
                    return [part, *rest]
        return None


NO_SYMBOLS = Vocabulary({})
_FUNCTIONS = {_key(name): name for name in ARITY if name.islower()} | SYNONYMS


class _Misread(Exception):
    """Raised with a reason and a position, where the text itself is not at hand."""


def _binary(op: str, left: Expr, right: Expr) -> Expr:
    return Apply(op, (left, right))


def _product(factors: list[Expr | Token]) -> Expr:
    """Multiply. A Σ takes the factors after it, up to the next sum: Σxy Σx is (Σxy)(Σx)."""
    terms: list[Expr] = []
    summand: list[Expr] = []
    for factor in reversed(factors):
        if isinstance(factor, Token):
            if not summand and not terms:
                raise _Misread("Σ needs something to add up.", factor.start_pos)
            terms.insert(0, Apply("sum", (_product([*summand]) if summand else terms.pop(0),)))
            summand = []
        else:
            summand.insert(0, factor)
            if uses(factor, "sum") and not _follows_sigma(factor, factors):
                terms, summand = summand + terms, []
    return reduce(lambda left, right: _binary("*", left, right), summand + terms)


def _follows_sigma(factor: Expr, factors: list[Expr | Token]) -> bool:
    place = next(index for index, each in enumerate(factors) if each is factor)
    return place > 0 and isinstance(factors[place - 1], Token)


Run = list[Expr | Token]


def _closed(part: Expr | Run) -> Expr:
    return _product(part) if isinstance(part, list) else part


@v_args(inline=True)
class _Builder(Transformer[Token, Relation]):
    """Side-by-side factors stay a list until it is known how far a Σ among them reaches."""

    def relation(self, *parts: Expr) -> Relation:
        signs = tuple(str(sign).replace("==", "=") for sign in parts[1::2])
        return Relation(tuple(map(_closed, parts[::2])), signs)

    def binary(self, left: Expr | Run, op: Token, right: Expr | Run) -> Expr:
        return _binary(op.replace("**", "^"), _closed(left), _closed(right))

    def product(self, first: Expr | Run, *rest: Expr | Run) -> Expr:
        groups: list[tuple[str, Run]] = []
        for op, part in zip(("*", *rest[::2]), (first, *rest[1::2]), strict=True):
            factors: Run = part if isinstance(part, list) else [part]
            last = groups[-1][1] if groups else []
            if op == "*" and any(isinstance(factor, Token) for factor in last):
                last += factors
            else:
                groups.append((str(op), factors))
        result = _product(groups[0][1])
        for op, factors in groups[1:]:
            result = _binary(op, result, _product(factors))
        return result

    def run(self, *factors: Expr | Token | Run) -> Run:
        return [_product(each) if isinstance(each, list) else each for each in factors]

    def negative(self, _: Token, operand: Expr | Run) -> Expr:
        return Apply("neg", (_closed(operand),))

    def positive(self, _: Token, operand: Expr | Run) -> Expr:
        return _closed(operand)

    def leaf(self, token: Token) -> Expr:
        node: Expr = token.value
        return node

    def call(self, name: Token, *args: Expr | Run) -> Expr:
        if len(args) != (arity := ARITY[name]):
            needed = f"{arity} values, with commas between" if arity > 1 else "one value"
            raise _Misread(f"{name} takes {needed}.", name.start_pos)
        return Apply(str(name), tuple(map(_closed, args)))


@cache
def _parser() -> Lark:
    starts = ["relation", "words"]
    return Lark(GRAMMAR, parser="lalr", lexer="basic", start=starts, transformer=_Builder())


def _token(kind: str, source: Token, value: object) -> Token:
    return Token.new_borrow_pos(kind, value, source)


def _number(token: Token) -> Token:
    exponent = token.lower().partition("e")[2]
    if abs(int(exponent or 0)) > MAX_EXPONENT:
        raise _Misread(f"Powers of ten go up to {MAX_EXPONENT} only.", token.start_pos)
    return _token("NUMBER", token, Number(Decimal(token.value)))


def _depths(tokens: Iterable[Token]) -> list[int]:
    return list(accumulate((each.type == "_OPEN") - (each.type == "_CLOSE") for each in tokens))


def _bracket_adds(rest: list[Token]) -> bool:
    """Whether the bracket that opens here holds terms, so that it would be needed after Σ too."""
    for token, depth in zip(rest, _depths(rest), strict=True):
        if depth == 0 or (depth == 1 and token.type in ("PLUS", "MINUS")):
            return depth == 1
    return False


def _word(word: Token, rest: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    called = bool(rest) and rest[0].type == "_OPEN"
    function = word.value if word in ARITY and called else _FUNCTIONS.get(_key(word))
    # sum(x - xbar)^2 is meant as Σ(x − x̄)², but sum(x)^2 as (Σx)².
    if word == "Σ" or (function == "sum" and (not called or _bracket_adds(rest))):
        yield _token("SIGMA", word, "Σ")
    elif function:
        yield _token("FUNCTION" if called else "PREFIX", word, function)
    elif symbol := vocabulary.find(word):
        yield _token("SYMBOL", word, symbol)
    elif parts := vocabulary.split(word):
        for index, part in enumerate(parts, 1):
            yield from _word(_token("WORD", word, part), rest * (index == len(parts)), vocabulary)
    elif _key(word) == "log":
        raise _Misread("Which log? Write ln for base e, or log10.", word.start_pos)
    else:
        known = [*filter(str.islower, ARITY), *vocabulary.symbols]
        # Symbols are so short that one with the same length and first letter is worth offering.
        alike = [
            each for each in vocabulary.symbols if (len(each), each[0]) == (len(word), word[0])
        ]
        offer = nearest(word, alike) or nearest(word, known, 0.7) or nearest(word, alike, 0.3)
        spellings = dict.fromkeys(each.spelling for each in vocabulary.symbols.values())
        if family := [each for each in spellings if each.lower().startswith(f"{word.lower()}_")]:
            offer = f" Say which: {', '.join(family[:6])}."
        raise _Misread(f"{word[:30]} is not {vocabulary.stranger}.{offer}", word.start_pos)


def _tokens(text: str, vocabulary: Vocabulary) -> list[Token]:
    raw = list(_parser().lex(text))
    if max(_depths(raw), default=0) > MAX_NESTING:
        raise Unreadable(f"Brackets may be nested {MAX_NESTING} deep at most.")
    tokens: list[Token] = []
    for index, token in enumerate(raw):
        if token.type == "WORD":
            tokens += _word(token, raw[index + 1 :], vocabulary)
        elif token.type != "NUMBER":
            tokens.append(token)
        elif tokens and tokens[-1].type in ("NUMBER", "SYMBOL"):
            raise _Misread("An operator is missing before this number.", token.start_pos)
        else:
            tokens.append(_number(token))
    if len(tokens) > MAX_TOKENS:
        raise Unreadable(f"A line may hold {MAX_TOKENS} numbers, symbols and signs at most.")
    return tokens


def tidy(text: str) -> str:
    """The text in ASCII, refused at once if it is too long."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"A line may have {MAX_LENGTH} characters at most.")
    return plain(text).strip()


def parse_relation(text: str, vocabulary: Vocabulary = NO_SYMBOLS) -> Relation:
    text = tidy(text)
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    if not text:
        raise Unreadable("There is nothing to read.")
    try:
        parser = _parser().parse_interactive(start="relation")
        for token in _tokens(text, vocabulary):
            parser.feed_token(token)
        relation: Relation = parser.feed_eof()  # type: ignore[no-untyped-call]
    except _Misread as error:
        raise Unreadable(error.args[0], text, error.args[1]) from None
    except UnexpectedCharacters as error:
        position = error.pos_in_stream or 0
        raise Unreadable(f"{text[position]} cannot be read here.", text, position) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            position = error.token.start_pos
            raise Unreadable(f"{text[position]} is out of place.", text, position) from None
        unfinished = "Something is missing at the end."
        unclosed = "A bracket is not closed." if "_CLOSE" in error.expected else unfinished
        raise Unreadable(unclosed, text, len(text)) from None
    return relation


def parse(text: str, vocabulary: Vocabulary = NO_SYMBOLS) -> Expr:
    relation = parse_relation(text, vocabulary)
    if relation.signs:
        raise Unreadable(f"Give one expression, without {relation.signs[0]}.")
    return relation.sides[0]
