"""What the tests decide, in the data's own words and no more strongly than they allow."""

from collections.abc import Collection, Iterator
from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.data.sources import Sample
from tutor.stats.analysis import Analysis
from tutor.stats.graph.quantity import Test
from tutor.stats.ranking import COUNTED, counted_p
from tutor.stats.wording import p_value, percent

RANK_NAMES = {"spearman": "Spearman's rₛ", "kendall": "Kendall's τ"}
_CAUSE = {
    "observational": "The study is observational, so it does not show that one causes the other.",
    "experiment": "X was set by the experimenter: if at random, this is evidence of its effect.",
    "simulated": "These data are simulated, so they say nothing about the real world.",
    "": "An association alone does not show that one causes the other.",
}
_SUBJECTS = {"r": "a correlation", "slope": "a slope", "intercept": "an intercept"}
_SIDES = {"": ("≠", "other than"), "greater": (">", "above"), "less": ("<", "below")}
# The one test of no trend, in its three forms.
_SAME = {"p_r": Test("r", "ρ", "t_r"), "p_slope": Test("slope", "β", "t_slope")}
_SAME["p_f"] = Test("slope", "β", "f")


def decisions(
    analysis: Analysis, asked: list[str], worked: Collection[str], digits: int
) -> Iterator[str]:
    """A paragraph for each test among the asked quantities."""
    x, y = analysis.study.x.label, analysis.study.y.label
    tests = {p: test for p in asked if (test := analysis.graph[p].test) and p not in _SAME}

    def result(p: str, test: Test, hypothesis: str) -> str:
        # Without the sign of r there is no t, and its p-value comes from F.
        name = test.statistic if test.statistic in worked else "f"
        statistic = f"{'F' if name == 'f' else name[0]} = {shown(analysis[name], digits)}"
        if name[0] != "z":
            statistic += f" with {'1 and ' * (name == 'f')}{shown(analysis['df'])} df"
        return f"Test of {hypothesis}: {statistic}, p {p_value(analysis[p], digits)}."

    same = [p for p in _SAME if p in asked]
    if same == ["p_f"] and any(test.side for test in tests.values()):
        yield "F counts slopes of either sign, so its p-value is two-sided."
    elif same:
        results = [result(p, _SAME[p], f"{_SAME[p].parameter} = 0") for p in same]
        # Only a result that is significant has shown a direction.
        signs = [analysis[name] for name in ("slope", "r") if name in worked]
        way = 1 + (signs[0] < 0) if signs and analysis[same[0]] <= analysis.alpha else 0
        claim = f"an overall {('trend', 'rise', 'fall')[way]} in {y} with {x}"
        if same == ["p_r"]:
            claim = f"a {('', 'positive ', 'negative ')[way]}correlation between {x} and {y}"
        remark = (
            f"{_CAUSE[analysis.study.design]} The test cannot tell whether the trend is straight."
        )
        lead = "These are the same test in different forms. " * (len(same) > 1)
        yield "\n".join([*results, lead + _decision(analysis, same[0], claim, remark)])
    for p, test in tests.items():
        if test.estimate in RANK_NAMES:
            yield _of_ranks(analysis, p, test, digits)
            continue
        null, (sign, words) = (
            shown(analysis[test.null], 15) if test.null else "0",
            _SIDES[test.side],
        )
        against = f" against {test.parameter} {sign} {null}" * bool(test.null or test.side)
        cause = _CAUSE[analysis.study.design] * (not test.null and test.estimate != "intercept")
        between = f" between {x} and {y}" if test.estimate == "r" else f" for {y} against {x}"
        claim = f"{_SUBJECTS[test.estimate]} {words} {null}{between * ((x, y) != ('X', 'Y'))}"
        decision = _decision(analysis, p, claim, cause)
        yield f"{result(p, test, f'{test.parameter} = {null}{against}')}\n{decision}"


def comparisons(analysis: Analysis, asked: Collection[str], digits: int) -> Iterator[str]:
    """For courses that test from tables: each critical value beside the statistic of its part."""
    tests = [test for name in asked if (test := _SAME.get(name) or analysis.graph[name].test)]
    for name in asked:
        symbol, _, kind = name.partition("_")
        pairs = [
            (statistic, test.side)
            for test in tests
            if kind in (("one_sided",) if test.side else ("critical", "two_sided"))
            and test.estimate not in RANK_NAMES
            and (statistic := "r" if symbol == test.estimate else test.statistic)[0] == symbol
            and not (test.null and symbol == "r")
        ]
        if len(pairs) == 1:
            yield _compared(analysis, *pairs[0], analysis[name], digits)


def _compared(analysis: Analysis, name: str, side: str, limit: Decimal, digits: int) -> str:
    value = analysis[name]
    is_below = side == "less" if side else value < 0
    limit = limit.copy_negate() if is_below else limit
    lies = "lies" if (value <= limit if is_below else value >= limit) else "does not lie"
    where = {"": "beyond", "greater": "above", "less": "below"}[side]
    statistic = f"{name[0].replace('f', 'F')} = {shown(value, digits)}"
    return f"By the table: {statistic} {lies} {where} the critical value, {shown(limit, digits)}."


def _of_ranks(analysis: Analysis, p: str, test: Test, digits: int) -> str:
    x, y, estimate = analysis.study.x.label, analysis.study.y.label, analysis[test.estimate]
    rejects, remark = _ranks_reject(analysis, p, test)
    rises = test.side == "greater" if test.side else estimate > 0
    way = ("rise" if rises else "fall") if test.side or rejects else "rise or fall"
    claim = f"a tendency for {y} to {way} as {x} rises"
    kind = f"{'one' if test.side else 'two'}-sided"
    result = f"{RANK_NAMES[test.estimate]} = {shown(estimate, digits)}"
    decision = _decision(analysis, p, claim, _CAUSE[analysis.study.design], rejects)
    return f"{result}: {kind} p {p_value(analysis[p], digits)}. {remark}{decision}"


def _ranks_reject(analysis: Analysis, p: str, test: Test) -> tuple[bool, str]:
    """With few and tied rows, R's p can be far too small. So there a count decides."""
    source, rejects = analysis.source, analysis[p] <= analysis.alpha
    if test.statistic not in analysis.plan[p].inputs or analysis["n"] >= 20:
        return rejects, ""
    remark = "This p is an approximation, and is rough for so small a sample. "
    if not isinstance(source, Sample) or analysis["n"] > COUNTED:
        return rejects, remark
    counted = counted_p(source, test.estimate, test.side) <= float(analysis.alpha)
    if counted == rejects:
        return rejects, f"{remark}The exact test, over every order of the ranks, decides the same. "
    exact = f"{'at most' if counted else 'above'} {shown(analysis.alpha, 8)}"
    return counted, f"{remark}The exact p, over every order of the ranks, is {exact}, and decides. "


def _decision(
    analysis: Analysis, p: str, claim: str, remark: str = "", rejects: bool | None = None
) -> str:
    lead = f"At the {percent(analysis.alpha, 8)} level"
    if rejects is None:
        rejects = analysis[p] <= analysis.alpha
    if rejects:
        evidence = f"if the assumptions hold, there is evidence of {claim}"
        return f"{lead}, reject the null hypothesis: {evidence.rstrip('.')}. {remark}".strip()
    test = analysis.graph[p].test
    if test and test.side and analysis[p] >= 1 - analysis.alpha:
        return f"{lead}, do not reject the null hypothesis: the estimate lies on the other side."
    return (
        f"{lead}, do not reject the null hypothesis: the data are not enough to show "
        f"{claim.rstrip('.')}. "
        "That does not show the null hypothesis to be true."
    )
