"""What the results mean, in the data's own words and no more strongly than they allow."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.data.transforms import TRANSFORMS
from tutor.documents.model import Block, Paragraph
from tutor.stats import tables
from tutor.stats.analysis import Analysis
from tutor.stats.decisions import RANK_NAMES, comparisons, decisions
from tutor.stats.graph.changes import LOGS
from tutor.stats.wording import percent, singular, term, unit_of

_LOW = ("prediction", "mean_lower", "individual_lower")
_NO_RANGE = "The range of X is not given: check that this X lies within it."


@dataclass(frozen=True)
class Conclusions:
    """Speaks only of what was `asked`, and quotes only values that were `worked` or given."""

    analysis: Analysis
    asked: Collection[str]
    worked: Collection[str]
    digits: int

    def blocks(self) -> Iterator[Block]:
        yield from self._line()
        yield from map(
            Paragraph, filter(None, [self._correlation(), *self._intervals(), *self._changes()])
        )
        if {"f", "p_f"} & {*self.asked} and all(name in self.worked for name in tables.ANOVA[:-1]):
            yield tables.anova(self.analysis, self.digits)
        asked = [*filter(self._asks, self.asked)]
        tests = decisions(self.analysis, asked, self.worked, self.digits)
        said = [
            *comparisons(self.analysis, asked, self.digits),
            *tests,
            self._prediction(),
            self._inverse(),
            *self._ranks(),
        ]
        yield from map(Paragraph, filter(None, said))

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
                rise = term(b, self.digits)
                equation = f"predicted {y.label} = {self._figure('intercept')} {rise} × {x.label}"
                yield Paragraph(equation, "strong")
            sentences.append(self._slope_in_words(b))
        if "intercept" in self.worked and not x.transform:
            sentences.append(self._outside(Decimal(0), "the intercept", unknown=""))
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
        unit = singular(x) if step == 1 else x.fitted_unit
        rise = f"{shown(step)} {unit * (unit not in x.label.split())}".strip()
        said = f"Where {x.label} is {rise} higher, {y.label} is {change} on average."
        return f"{said} {self._slope_in_multiples(float(b), float(step), rise)}".strip()

    def _slope_in_multiples(self, b: float, step: float, rise: str) -> str:
        """Adding on a log scale is multiplying on the original."""
        x, y = self.analysis.study.x, self.analysis.study.y
        if y.transform not in LOGS or x.transform not in ("", *LOGS):
            return ""
        change = f"{x.name} is {rise} higher"
        if x.transform:
            change, step = f"{x.name} is doubled", TRANSFORMS[x.transform].forward(2)
        if not 1e-3 < abs(b * step) < 10:
            return ""
        factor = shown(TRANSFORMS[y.transform].backward(b * step), 4)
        return f"So where {change}, the typical {y.name} is multiplied by {factor}."

    def _outside(self, value: Decimal, what: str, unknown: str = _NO_RANGE) -> str:
        x = self.analysis.study.x
        if not x.span:
            return self._beyond_reach(value, what) or unknown
        if x.span[0] <= float(value) <= x.span[1]:
            return ""
        low, high = (shown(end, 15) for end in x.span)
        return (
            f"The data run from {x.name} = {low} to {high} only, so {what} is an extrapolation: "
            "nothing has tested the line there."
        )

    def _beyond_reach(self, value: Decimal, what: str) -> str:
        """Without the range of X, it is still known that no squared deviation exceeds Sxx."""
        analysis = self.analysis
        is_known = "mean_x" in analysis and "sxx" in analysis and not analysis.study.x.transform
        if is_known and (value - analysis["mean_x"]) ** 2 > analysis["sxx"]:
            far = f"The mean and spread of X show that the data do not reach X = {shown(value)}"
            return f"{far}, so {what} is an extrapolation."
        return ""

    def _correlation(self) -> str:
        x, y = self.analysis.study.x.label, self.analysis.study.y.label
        sentences = []
        if self._asks("r"):
            r = self.analysis["r"]
            strength = "strong" if abs(r) >= 0.7 else "moderate" if abs(r) >= 0.4 else "weak"
            trend = (
                f"the line of {y} against {x} slopes {'up' if r > 0 else 'down'}, and by a common "
                f"rule of thumb the correlation is {strength}"
            )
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
                method = " It uses Fisher's z, and not the standard error of r." * (name == "r")
                if name == "r" and self._asks("p_r") and self._interval_contradicts_test():
                    method += " It is approximate, so in a close case like this, trust the t test."
                span = self._span(name)
                yield f"The {self._level} confidence interval for {subject} {span}.{method}"

    def _changes(self) -> Iterator[str]:
        x, y = self.analysis.study.x, self.analysis.study.y
        effects = {
            "": (f"{y.label} changes by {{}} on average", "change"),
            "_original": (f"the typical {y.name} is multiplied by {{}}", "factor"),
        }
        for suffix, (effect, noun) in effects.items():
            ends = self._asks(f"change_lower{suffix}", f"change_upper{suffix}")
            if not (ends or self._asks(f"change{suffix}")):
                continue
            rise = f"{shown(self.analysis['per'], 15)} {x.fitted_unit}".strip()
            lead, said = f"Where {x.label} is {rise} higher,", []
            if f"change{suffix}" in self.worked:
                said.append(f"{lead} {effect.format(self._figure(f'change{suffix}', unit=True))}.")
            if ends:
                start = "The" if said else f"{lead} the"
                span = self._span("change", suffix)
                said.append(f"{start} {self._level} confidence interval for the {noun} {span}.")
            yield " ".join(said)
        if self._asks("half_life"):
            way = "doubles" if self.analysis["slope"] > 0 else "halves"
            rise = self._figure("half_life", unit=True)
            yield f"The typical {y.name} {way} with each rise of {rise} in {x.label}."

    def _interval_contradicts_test(self) -> bool:
        analysis = self.analysis
        holds_zero = analysis["r_lower"] <= 0 <= analysis["r_upper"]
        return holds_zero == (analysis["p_r"] <= 1 - analysis["level"])

    def _ranks(self) -> Iterator[str]:
        """Those that are asked for without their tests."""
        x, y = self.analysis.study.x.label, self.analysis.study.y.label
        tested = {test.estimate for name in self.asked if (test := self.analysis.graph[name].test)}
        for name, symbol in RANK_NAMES.items():
            if self._asks(name) and name not in tested:
                yield (
                    f"{symbol} = {self._figure(name)}. It is 1 if {y} always rises with {x}, "
                    "in a straight line or not, and −1 if it always falls."
                )

    def _inverse(self) -> str:
        if "inverse_prediction" not in self.worked:
            return ""
        study = self.analysis.study
        back = "_original" * ("inverse_prediction_original" in self.worked)
        where = f"{study.y.name} = {shown(self.analysis['observed'], 15)} {study.y.unit}".strip()
        estimate, name = f"inverse_prediction{back}", study.x.name if back else study.x.label
        sentences = [f"Where {where}, the estimated {name} is {self._figure(estimate, True)}."]
        if {f"inverse_lower{back}", f"inverse_upper{back}"} & {*self.worked}:
            span = self._span("inverse", back)
            sentences.append(f"For one such measurement, the {self._level} interval {span}.")
        if back or not study.x.transform:
            sentences.append(self._outside(self.analysis[estimate], "this estimate"))
        sentences.append(
            "Reading the line backwards suits a standard curve, where X was set. If individuals "
            "were sampled at random, predict X by fitting it against Y instead."
        )
        return " ".join(filter(None, sentences))

    def _prediction(self) -> str:
        if "at" not in self.worked:
            return ""
        study, at = self.analysis.study, self.analysis["at"]
        sentences = []
        if "prediction" in self.worked:
            unit = study.x.unit * (at != 1 and study.x.unit not in study.x.name.split())
            where = f"{study.x.name} = {shown(at, 15)} {unit}".strip()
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
        lowest = [self.analysis[name] for name in _LOW if name in self.worked]
        if not study.y.transform and study.y.span and min(lowest, default=0) < 0 <= study.y.span[0]:
            sentences.append(
                f"No observed {study.y.name} is below 0. If none can be, the line with its normal "
                "scatter is a poor model at this X."
            )
        if "residual" in self.worked:
            residual = self.analysis["residual"]
            size = f"{shown(abs(residual), self.digits)} {study.y.fitted_unit}".strip()
            side = f"{size} {'above' if residual > 0 else 'below'}" if residual else "on"
            sentences.append(f"The observed {study.y.label} lies {side} the line.")
        return " ".join(filter(None, [*sentences, self._outside(at, "this prediction")]))
