"""Reading an answer in the light of what was asked: its unit, a p-value's words, an interval."""

import re
from decimal import Decimal

from tutor.algebra.grammar import tidy
from tutor.errors import Unreadable
from tutor.marking.typed import Answer, Bracket, read_answer
from tutor.stats.analysis import Analysis
from tutor.stats.graph import Graph
from tutor.stats.wording import unit_of

_DECISION = r"(?<=\d)[,;.]? \(?(so|thus|therefore|hence|we|do|don't|fail|reject|(not |n)?sig|n\.?s)"
_FIGURE = r"-?(?:\d+[.,]?\d*|\.\d+)(?:e-?\d+)?"
_BETWEEN = r"to|, |;|,(?=-?\d*\.)|\+/?-|<=? ?[^\W\d]\w* ?<=?"
_INTERVAL = rf"(?i)(?:from )?[(\[]? ?({_FIGURE}) ?({_BETWEEN}) ?({_FIGURE}) ?[)\]]?"


def read_for(analysis: Analysis, name: str, typed: str) -> Answer | Bracket:
    graph, is_p = analysis.graph, name.startswith("p_")
    has_unit = graph[name].unit != (0, 0) or graph[name].undoes
    text = _labelled(typed, graph, name)
    text = _as_p_value(text) if is_p else _one_end(_without_dash(text, analysis, name), name)
    text = re.sub(r" \(1, ?\d+\)$", "", text) if name == "f" else text
    # A critical value is often quoted with both signs.
    is_critical = name.endswith(("_critical", "_sided"))
    text = re.sub(r"±|\+/?-", "", text) if is_critical else text
    try:
        answer = read_answer(text, unit_of(graph[name], analysis.study) if has_unit else None)
    except Unreadable as error:
        # Of the one-letter symbols, only n is not also a word or a unit.
        if any(map(graph.vocabulary.find, re.findall(r"\w{3,}|\bn\b(?!/a)", typed))):
            raise Unreadable(f"{error}\nPut the numbers in.") from None
        raise
    if isinstance(answer, Answer) and answer.value < 0 and is_critical:
        raise Unreadable("A table gives a critical value without its sign. Give it so.")
    if isinstance(answer, Bracket) and not is_p:
        raise Unreadable("Only a p-value can be given with < or >. Give a number.")
    return answer


def _labelled(typed: str, graph: Graph, name: str) -> str:
    """Of several figures, as in "t = 7.05, p = 0.001", the one with this quantity's label."""
    if re.match(r"\s*\|\w+\| ?=", typed):
        raise Unreadable("That is only its size. Give it with its sign.")
    pieces = re.split(r"(?<=[\d%)])(?:[,;]| and) *(?=[^\W\d][\w^²]* ?[=<>])", typed)
    if len(pieces) == 1:
        return typed

    def fit(piece: str) -> int:
        """2 for its own label, 1 for none that is known, and 0 for another quantity's."""
        label = re.split(" ?[=<>]", piece.strip())[0].replace("²", "2").replace("^", "")
        if found := graph.vocabulary.find(label):
            return 2 * (found.name == name)
        return 2 * (label.lower() == name.split("_")[0]) if label.lower() in ("p", "t") else 1

    # Working ends with its answer.
    if not fit(best := max(reversed(pieces), key=fit)):
        raise Unreadable("Each of those figures is labelled as another quantity.")
    return best


def _as_p_value(typed: str) -> str:
    """Without the decision that follows it, and with a bracket in words respelled with < and >."""
    text, figure = tidy(typed).lower(), r"(0?[.,]\d+|0|1)"
    if re.fullmatch(r"n\.? ?s\.?|(not |non-?|in)?significant\.?", text):
        raise Unreadable("That is a decision. Give p itself, or a bracket like 0.01 < p < 0.05.")
    if re.fullmatch(r"[1-9](\.\d+)? ?\^?-\d+", text):
        raise Unreadable("Is that a power of ten? Write it like 7.68e-8.")
    if decision := re.search(rf"{_DECISION}(h_?0|\D)*$", text):
        typed = text = text[: decision.start()]
    ends = re.fullmatch(rf"(?:p ?(?:is|=)? ?)?(?:between )?{figure} ?(?:-|to|and) ?{figure}", text)
    if ends and Decimal(ends[1].replace(",", ".")) < Decimal(ends[2].replace(",", ".")):
        return f"{ends[1]} < p < {ends[2]}"
    for words, sign in (
        ("(less|smaller) than|under|below", "<"),
        ("(greater|more|bigger) than|over|above", ">"),
    ):
        if re.search(rf"\b({words})\b", text):
            return re.sub(rf"(\bis )?\b({words})\b", sign, text)
    return typed


def _without_dash(typed: str, analysis: Analysis, name: str) -> str:
    """For a limit, 7.56 - 13.73 is an interval if that comes nearer than the subtraction does."""
    pair = re.fullmatch(rf"[(\[]? ?({_FIGURE}) ?- ?({_FIGURE}) ?[)\]]?", tidy(typed))
    if not (pair and re.search("_(lower|upper)", name)):
        return typed
    low, high = (float(each.replace(",", ".")) for each in pair.groups())
    end, exact = high if "_upper" in name else low, float(analysis[name])
    is_interval = low < high and abs(end - exact) < abs(low - high - exact)
    return f"{pair[1]} to {pair[2]}" if is_interval else typed


def _one_end(typed: str, name: str) -> str:
    """Where a limit is asked for and the whole interval is given, the end that is meant."""
    interval = re.fullmatch(_INTERVAL, tidy(typed.replace("±", "+/-")))
    # A comma with no space can also mark thousands.
    if not interval or (interval[2] == "," and "." not in interval[1]):
        return typed
    first, sign, second = interval.groups()
    if not (end := re.search("_(lower|upper)", name)):
        if sign == "+-":
            return typed
        raise Unreadable("That is an interval. Give the one number that is asked for.")
    if sign.startswith("+"):
        return f"{first} {'-' if end[1] == 'lower' else '+'} {second}"
    ends = sorted((first, second), key=lambda each: float(each.replace(",", ".")))
    return ends[end[1] == "upper"]
