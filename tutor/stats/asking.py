"""From the words of a request to the quantities that it asks for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.graph import Graph, whole_graph
from tutor.stats.wording import listed

# Words that stand for several quantities.
TOPICS = {
    "line": ("slope", "intercept"),
    "correlation": ("r", "p_r", "r_lower", "r_upper"),
    "ranks": ("spearman", "spearman_s", "p_spearman", "kendall", "p_kendall"),
    "anova": ("ss_total", "ss_regression", "ss_residual", "df", "ms_regression", "f", "p_f"),
    "intervals": ("prediction", "mean_lower", "mean_upper", "individual_lower", "individual_upper"),
    "inverse": ("inverse_prediction", "inverse_lower", "inverse_upper"),
}
ALTERNATIVES = ("two-sided", "greater", "less")
# Each stated null hypothesis, and its test.
_NULLS = {"null": "p_null", "null_rho": "p_rho"}


def questions(graph: Graph, ask: str | Iterable[str]) -> list[str]:
    """The names of the quantities that "slope,r" or "all" asks for, in its order."""
    words = re.split(r"[,;\s]+", ask) if isinstance(ask, str) else map(str, ask)
    topics = TOPICS | {"all": tuple(q.name for q in graph if not (q.helper or q.extra))}
    names = [
        name
        for word in words
        if word
        for name in topics.get(word.lower()) or [graph.find(word).name]
    ]
    if not names:
        raise InputError("Nothing was asked for. Name quantities, as in --ask slope,r, or say all.")
    return list(dict.fromkeys(names))


def usual(analysis: Analysis, predicts: bool, alternative: str) -> list[str]:
    """What the lecture gives, and whatever the user's choices call for."""
    is_chosen = alternative != "two-sided" or _NULLS.keys() & analysis.given
    words = ["line", "r", "r_squared", "df", *["p_r"] * (not is_chosen), "anova"]
    words += ["prediction"] * predicts
    if "observed" in analysis:
        words.append("residual" if "at" in analysis else "inverse")
    return questions(analysis.graph, words)


def with_tests(analysis: Analysis, parts: list[list[str]], alternative: str) -> list[list[str]]:
    """With the tests of any stated null hypotheses, and each test on the side that is wanted."""
    if alternative not in ALTERNATIVES:
        raise InputError(f"The alternative must be {listed([*ALTERNATIVES], 'or')}.")
    graph, parts = analysis.graph, [[*part] for part in parts]

    def tested(part: list[str]) -> set[str]:
        return {test.estimate for name in part if (test := graph[name].test)}

    def place(estimate: str) -> list[str]:
        """The last part that tests the estimate, or else the last that has it."""
        fitting = [p for p in parts if estimate in tested(p)] or [p for p in parts if estimate in p]
        return (fitting or parts)[-1]

    asked = [name for part in parts for name in part]
    of_slope = any("slope" in name or "null" in name for name in asked)
    if "null" in analysis and "p_r" in asked and not (of_slope or "null_rho" in analysis):
        raise InputError("--null is a slope. To test ρ against a value, give --null-rho.")
    for choice, name in _NULLS.items():
        if choice in analysis and not any(each.startswith(name) for each in asked):
            part = place(estimate := tested([name]).pop())
            # It takes the place of the test against 0, except where everything is wanted.
            if f"p_{estimate}" in part and not {*part} >= {*questions(graph, "all")}:
                part.remove(f"p_{estimate}")
            part.append(name)
    if "per" in analysis and not any(name.startswith("change") for name in asked):
        place("slope").append("change")
    if alternative != "two-sided":
        if not any(map(tested, parts)):
            estimates = [each for each in ("slope", "r", "spearman", "kendall") if each in analysis]
            estimate = next(
                (each for each in estimates if each in asked), (estimates or ["slope"])[0]
            )
            place(estimate).append(f"p_{estimate}")
        by_test = {quantity.test: quantity.name for quantity in graph}
        parts = [
            [
                by_test[replace(test, side=alternative)] if (test := graph[n].test) else n
                for n in part
            ]
            for part in parts
        ]
    return [*_with_critical_values(graph, parts)] if "significance" in analysis else parts


def is_one_sided(ask: str | Iterable[str] | None) -> bool:
    return ask is not None and "one" in _sides(graph := whole_graph(), questions(graph, ask))


def _sides(graph: Graph, names: Iterable[str]) -> list[str]:
    """Whether the tests among them are "one" or "two" sided, or both."""
    tests = filter(None, (graph[name].test for name in names))
    return sorted({"one" if test.side in ("greater", "less") else "two" for test in tests})


def _with_critical_values(graph: Graph, parts: list[list[str]]) -> Iterator[list[str]]:
    """Those of the part's own test, or else of the last before it, or else of the first."""
    kinds = next(filter(None, (_sides(graph, part) for part in parts)), ["two"])
    for part in parts:
        kinds = _sides(graph, part) or kinds
        # An interval keeps its own critical t, since the limits rest on it.
        own = {f"{s}_critical": [f"{s}_{kind}_sided" for kind in kinds] for s in "tr"}
        own["f_critical"] = ["f_two_sided"]
        yield [each for name in part for each in own.get(name, [name])]
