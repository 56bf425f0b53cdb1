"""What the results mean, in the data's own words and no more strongly than they allow."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.documents.model import Block, Paragraph
from tutor.stats import tables
from tutor.stats.analysis import Analysis
from tutor.stats.wording import p_value, percent, unit_of

_CAUSE = {
    "observational": "The study is observational, so this does not show that one causes the other.",
    "experiment": "X was set by the experimenter: if at random, this is evidence of its effect.",
    "simulated": "These data are simulated, so this says nothing about the real world.",
    "": "That alone does not show that one causes the other.",
}
_OTHER_TESTS = {
    "p_null": ("≠", "other than"),
    **dict.fromkeys(["p_greater", "p_null_greater"], (">", "above")),
    **dict.fromkeys(["p_less", "p_null_less"], ("<", "below")),
}


@dataclass(frozen=True)
class Conclusions:
    """Speaks only of what was `asked`, and quotes only values that were `worked` or given."""

    analysis: Analysis
    asked: Collection[str]
    worked: Collection[str]
    digits: int

    def blocks(self) -> Iterator[Block]:
        yield from self._line()
        yield from map(Paragraph, filter(None, [self._correlation(), *self._intervals()]))
        if {"f", "p_f"} & {*self.asked} and all(name in self.worked for name in tables.ANOVA[:-1]):
            yield tables.anova(self.analysis, self.digits)
        yield from map(
            Paragraph, filter(None, [*self._tests(), self._prediction(), *self._ranks()])
        )

    def _asks(self, *names: str) -> bool:
        return any(name in self.asked and name in self.worked for name in names)

    def _figure(self, name: str, unit: bool = False) -> str:
        suffix = unit_of(self.analysis.graph[name], self.analysis.study) * unit
        return f"{shown(self.analysis[name], self.digits)} {suffix}".strip()

    def _span(self, name: str, suffix: str = "") -> str:
        """An interval, or whichever end of it was worked out."""
        lower, upper = f"{name}_lower{suffix}", f"{name}_upper{suffix}"
        if lower in self.worked and upper in self.worked:
            return f"runs from {self._figure(lower)} to {self._figure(upper, unit=True)}"
        if lower in self.worked:
            return f"starts at {self._figure(lower, unit=True)}"
        return f"ends at {self._figure(upper, unit=True)}"

    @property
    def _level(self) -> str:
        return percent(self.analysis["level"], 8)

    def _line(self) -> Iterator[Block]:
        if not self._asks("slope", "intercept"):
            return
        x, y = self.analysis.study.x, self.analysis.study.y
        sentences = []
        if "slope" in self.worked:
            b = self.analysis["slope"]
            if "intercept" in self.worked:
                rise = f"{'−' if b < 0 else '+'} {shown(abs(b), self.digits)}"
                equation = f"predicted {y.label} = {self._figure('intercept')} {rise} × {x.label}"
                yield Paragraph(equation, "strong")
            sentences.append(self._slope_in_words(b))
        if "intercept" in self.worked and x.span and not x.transform:
            sentences.append(self._outside(Decimal(0), "the intercept"))
        if text := " ".join(filter(None, sentences)):
            yield Paragraph(text)

    def _slope_in_words(self, b: Decimal) -> str:
        x, y = self.analysis.study.x, self.analysis.study.y
        if not b:
            return f"The line is flat: it predicts the same {y.label} at every {x.label}."
        # A step of 1 means little where X spans less than that.
        width = Decimal(repr(x.span[1] - x.span[0])) if x.span and not x.transform else Decimal(1)
        step = Decimal(1).scaleb(min(0, width.adjusted()))
        change = f"{shown(abs(b) * step, 3)} {y.fitted_unit}".strip()
        change += " higher" if b > 0 else " lower"
        return f"Where {x.label} is {shown(step)} higher, {y.label} is {change} on average."

    def _outside(self, value: Decimal, what: str) -> str:
        x = self.analysis.study.x
        if not x.span or x.span[0] <= float(value) <= x.span[1]:
            return ""
        low, high = (shown(end, 15) for end in x.span)
        return (
            f"The data run from {x.name} = {low} to {high} only, so {what} is an extrapolation: "
            "nothing has tested the line there."
        )

    def _correlation(self) -> str:
        x, y = self.analysis.study.x.label, self.analysis.study.y.label
        sentences = []
        if self._asks("r"):
            r = self.analysis["r"]
            trend = f"the line of {y} against {x} slopes {'up' if r > 0 else 'down'}"
            if abs(r) == 1:
                trend = "every point lies exactly on the line"
            elif abs(r) < Decimal("0.1"):
                trend = "there is little or no straight-line trend, though there could be a curve"
            sentences.append(f"r = {self._figure('r')}: in this sample, {trend}.")
        if self._asks("r_squared"):
            share = percent(self.analysis["r_squared"])
            sentences.append(f"The line accounts for {share} of the variation in {y}.")
        return " ".join(sentences)

    def _intervals(self) -> Iterator[str]:
        subjects = {
            "r": "the correlation ρ",
            "slope": "the slope β",
            "intercept": "the intercept α",
        }
        for name, subject in subjects.items():
            if self._asks(f"{name}_lower", f"{name}_upper"):
                method = " It uses Fisher's z, as R does, and not SE_r." * (name == "r")
                span = self._span(name)
                yield f"The {self._level} confidence interval for {subject} {span}.{method}"

    def _tests(self) -> Iterator[str]:
        tests = {"p_r": ("ρ = 0", "t_r"), "p_slope": ("β = 0", "t_slope"), "p_f": ("β = 0", "f")}
        if asked := [p for p in tests if self._asks(p)]:
            results = [self._statistic(p, *tests[p]) for p in asked]
            same = ["These are the same test in different forms."] * (len(asked) > 1)
            x, y = self.analysis.study.x.label, self.analysis.study.y.label
            claim = f"an overall trend in {y} with {x}"
            cause = _CAUSE[self.analysis.study.design]
            cause = f"The test cannot tell if the trend is straight. {cause}"
            yield "\n".join([*results, " ".join([*same, self._decision(asked[0], claim, cause)])])
        if self._asks("p_intercept"):
            decision = self._decision("p_intercept", "an intercept other than 0")
            yield f"{self._statistic('p_intercept', 'α = 0', 't_intercept')}\n{decision}"
        for p, (sign, words) in _OTHER_TESTS.items():
            if self._asks(p):
                null = shown(self.analysis["null"], 15) if "null" in p else "0"
                t = next(name for name in self.analysis.plan[p].inputs if name != "df")
                symbol, subject = ("β", "slope") if "slope" in self.worked else ("ρ", "correlation")
                result = self._statistic(p, f"{symbol} = {null} against {symbol} {sign} {null}", t)
                yield f"{result}\n{self._decision(p, f'a {subject} {words} {null}')}"

    def _ranks(self) -> Iterator[str]:
        x, y = self.analysis.study.x.label, self.analysis.study.y.label
        for name, symbol in (("spearman", "Spearman's rₛ"), ("kendall", "Kendall's τ")):
            if self._asks(p := f"p_{name}"):
                rises = self.analysis[name] > 0
                claim = f"a tendency for {y} to {'rise' if rises else 'fall'} as {x} rises"
                figure = f" = {self._figure(name)}" if name in self.worked else ""
                result = f"{symbol}{figure}: p {p_value(self.analysis[p], self.digits)}."
                yield f"{result} {self._decision(p, claim)}"
            elif self._asks(name):
                yield (
                    f"{symbol} = {self._figure(name)}. It is 1 if {y} always rises with {x}, "
                    "in a straight line or not, and −1 if it always falls."
                )

    def _statistic(self, p: str, hypothesis: str, statistic: str) -> str:
        # Without the sign of r there is no t, and its p-value comes from F.
        statistic = statistic if statistic in self.worked else "f"
        symbol, first_df = ("F", "1 and ") if statistic == "f" else ("t", "")
        return (
            f"Test of {hypothesis}: {symbol} = {self._figure(statistic)} with {first_df}"
            f"{self._figure('df')} df, p {p_value(self.analysis[p], self.digits)}."
        )

    def _decision(self, p: str, claim: str, remark: str = "") -> str:
        alpha = 1 - self.analysis["level"]
        lead = f"At the {percent(alpha, 8)} level"
        if self.analysis[p] <= alpha:
            evidence = f"if the assumptions hold, there is evidence of {claim}"
            return f"{lead}, reject the null hypothesis: {evidence}. {remark}".strip()
        return (
            f"{lead}, do not reject the null hypothesis: the data are not enough to show {claim}. "
            "That does not show the null hypothesis to be true."
        )

    def _prediction(self) -> str:
        if "at" not in self.worked:
            return ""
        study, at = self.analysis.study, self.analysis["at"]
        sentences = []
        if "prediction" in self.worked:
            where = f"{study.x.name} = {shown(at, 15)}"
            sentences.append(
                f"At {where}, the predicted {study.y.label} is {self._figure('prediction', True)}."
            )
        if "prediction_original" in self.worked:
            sentences.append(
                f"On the original scale that is {self._figure('prediction_original', True)}, which "
                f"estimates the median {study.y.name} there (if the errors are symmetric), "
                "and not the mean."
            )
        subjects = {
            "mean": f"confidence interval for the mean {study.y.label} at this one X",
            "individual": f"prediction interval for one {study.individual}",
        }
        for name, subject in subjects.items():
            if {f"{name}_lower", f"{name}_upper"} & {*self.worked}:
                back = {f"{name}_lower_original", f"{name}_upper_original"} & {*self.worked}
                lead = "; on the original scale" + ", for the median," * (name == "mean")
                original = f"{lead} it {self._span(name, '_original')}" if back else ""
                sentences.append(f"The {self._level} {subject} {self._span(name)}{original}.")
        if "residual" in self.worked:
            residual = self.analysis["residual"]
            size = f"{shown(abs(residual), self.digits)} {study.y.fitted_unit}".strip()
            side = f"{size} {'above' if residual > 0 else 'below'}" if residual else "on"
            sentences.append(f"The observed {study.y.label} lies {side} the line.")
        unknown = "The range of X is not given: check that this X lies within it." * (
            not study.x.span
        )
        return " ".join(filter(None, [*sentences, self._outside(at, "this prediction"), unknown]))
