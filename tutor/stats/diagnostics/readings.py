"""What each check means for these data, and what to try next."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from tutor.stats.diagnostics import shapiro
from tutor.stats.diagnostics.advice import Advice
from tutor.stats.diagnostics.measures import Measures
from tutor.stats.diagnostics.signs import ALPHA, FEWEST, NOTABLE, SKEWED, STRICT, TAILED
from tutor.stats.diagnostics.strays import stray_point
from tutor.stats.findings import located, numbered
from tutor.stats.numeric_models import levels

Verdict = Literal["fine", "doubtful", "problem", "unknown"]


@dataclass(frozen=True)
class Reading:
    verdict: Verdict
    # In a few words, and then in full.
    finding: str
    text: str
    commands: tuple[str, ...] = ()


AFTER_THE_CURVE = Reading(
    "unknown",
    "check it once the curve is dealt with",
    "These residuals mix the scatter with the line's misfit, so this check means little, pass "
    "or fail. Deal with the curve first, and then look again.",
)
_SHAPES = {
    "up": "The relation bends upwards: points lie above the line at both ends.",
    "down": "The relation bends downwards: points lie below the line at both ends.",
    "": "The residuals leave 0 in runs or groups, in a shape that is no single bend.",
}
_LARGE_BEND = (
    "A straight line, and r, describe it poorly. A mix of unlike groups can also give such a "
    "pattern."
)
_SMALL_BEND = (
    "The bend is small beside the trend, so the line is a fair approximation. But its errors are "
    "not random, and its intervals are only rough."
)
SHORT_TAILS = "short tails, which do little harm"
TOO_FEW = Reading("unknown", "too few points to tell", "So few points cannot show this.")


def briefly(rows: list[int]) -> str:
    return numbered(rows) if len(rows) == 1 else f"{len(rows)} points"


class Readings:
    def __init__(self, measures: Measures, advice: Advice) -> None:
        self._measures, self._advice = measures, advice
        self._signs, self._values = measures.signs, measures.values
        self._sample, self._n = measures.models.sample, measures.models.n
        self._study = self._sample.study
        self.stray = stray_point(self._sample.x, self._sample.y)

    def _p(self, name: str) -> float:
        return float(self._values.get(f"p_{name}", 1))

    def _if_modest(self, *names: str) -> str:
        """One sound sample in twenty fails any one test."""
        is_modest = STRICT < min(map(self._p, names)) < ALPHA
        return " The evidence is modest, so see that the plot agrees." * is_modest

    @cached_property
    def curved(self) -> bool:
        """The curve is no work of a stray point, or the points that seem stray lie on it."""
        signs = self._signs
        if self._n < FEWEST:
            return False
        if self.stray is not None:
            return True
        if signs.curve == "clear":
            return signs.rest.curve == "clear"
        # An outlier can also hide a curve.
        return bool(signs.outliers) and signs.rest.curve == "clear" and signs.rest.plainly_bent

    def linearity(self) -> Reading:
        signs, advice = self._signs, self._advice
        if levels(signs.u) < 3:
            return Reading(
                "unknown",
                "only two values of X",
                "A line joins any two values of X, so these data cannot show whether the relation "
                "is straight. That takes observations at values in between.",
            )
        if self._n < FEWEST:
            return TOO_FEW
        if self.stray is not None:
            point, shape = numbered([self.stray]), _SHAPES[signs.without([self.stray]).one_bend]
            text = f"The tests above lean on {point}, so look at the others alone. {shape}"
            commands = (advice.without([self.stray]), *advice.transform, f"compare {advice.source}")
            return Reading("problem", f"a curve, apart from {point}", text, commands)
        if self.curved:
            shown = signs if signs.curve == "clear" else signs.rest
            shape = _SHAPES[shown.one_bend]
            shape += self._if_modest("quadratic", "lack_of_fit")
            if shown is not signs:
                return self._hidden_curve(shape)
            is_small = shown.one_bend and shown.bend < 0.01
            return Reading(
                "doubtful" if is_small and self._if_modest("quadratic") else "problem",
                "the relation is curved",
                f"{shape} {_SMALL_BEND if is_small else _LARGE_BEND}",
                advice.for_curve(shown.one_bend),
            )
        if signs.curve == "clear":
            return Reading(
                "doubtful",
                f"a bend that rests on {briefly(signs.suspects)}",
                f"There seems to be a bend, but no clear one without {numbered(signs.suspects)}. "
                "So it may be a real curve, or only an odd observation.",
                (*advice.transform, advice.without(signs.suspects)),
            )
        if signs.outliers and signs.rest.curve == "clear":
            return replace(self._hidden_curve("The relation may bend."), verdict="doubtful")
        if signs.curve == "slight":
            return Reading(
                "fine",
                "a departure too slight to matter much",
                "So large a sample detects a departure from the line, but it is small beside the "
                "scatter. It matters most for predictions at the ends of the range.",
            )
        tested = [name for name in ("quadratic", "lack_of_fit") if f"f_{name}" in self._values]
        if any(self._p(name) < ALPHA for name in tested):
            return Reading(
                "doubtful",
                "weak evidence of a curve",
                "A test is significant, but that is weak evidence here: unequal scatter, few "
                "repeats or chance could cause it. Believe it only if the plot shows a curve.",
                (f"compare {advice.source}",),
            )
        text = "The tests find no curve. In the plot, the points should lie evenly about 0."
        if signs.outliers and signs.cooks_distance > NOTABLE:
            text += f" If the rest slant, that is the pull of {numbered(signs.outliers)}."
        return Reading("fine", "no clear sign of a curve", text)

    def _hidden_curve(self, shape: str) -> Reading:
        rows = self._signs.outliers
        return Reading(
            "problem",
            f"a curve, hidden by {briefly(rows)}",
            f"{shape} That shows only without {numbered(rows)}, so the tests above miss it. "
            f"{located(self._sample, rows)}: check the record first, since any curve that you fit "
            "would keep a mistyped value. If you correct it, run diagnose again.",
            (self._advice.without(rows),),
        )

    def variance(self) -> Reading:
        signs = self._signs
        if self._n < FEWEST:
            return TOO_FEW
        if signs.lone is not None:
            return Reading(
                "unknown",
                "scatter is seen at only one X",
                f"The line passes exactly through {numbered([signs.lone])}, so the scatter is "
                "seen at only one value of X, and there is nothing to compare it with.",
            )
        if self.curved:
            return AFTER_THE_CURVE
        if signs.fan != "none" and signs.fan_rests_on_outliers:
            return self._blamed("uneven")
        trend = f"{'widens' if signs.widens else 'narrows'} as {self._study.x.label} rises"
        if signs.fan == "slight":
            text = f"The scatter {trend}, but so slightly that it takes a large sample to show it."
            return Reading("fine", "a difference too slight to matter much", text)
        if signs.fan == "clear":
            return Reading(
                "problem",
                "unequal variance",
                f"The scatter {trend}.{self._if_modest('breusch_pagan')} Unequal variance does not "
                "bias the slope, but it makes the standard errors, the p-values and above all the "
                "prediction intervals unreliable.",
                self._advice.for_fan(signs.widens),
            )
        return Reading(
            "fine",
            "no clear sign of unequal variance",
            "The test finds no steady change in the scatter. It would miss a bulge or a waist, "
            "so see that the points reach about the same height across the plot.",
        )

    def _blamed(self, fault: str) -> Reading:
        rows = self._signs.suspects
        return Reading(
            "doubtful",
            f"{fault} only because of {briefly(rows)}",
            f"The residuals look {fault} only because of {numbered(rows)}: the rest pass.",
            (self._advice.without(rows),),
        )

    def normality(self) -> Reading:
        signs = self._signs
        if self._n < FEWEST:
            return TOO_FEW
        if self.curved:
            return AFTER_THE_CURVE
        untested = f"Shapiro-Wilk takes at most {shapiro.MOST:,} values, as in R. "
        lead = untested * (self._n > shapiro.MOST)
        if signs.non_normal == "none":
            text = "The residuals could be normal. In the plot, they should follow the line."
            return Reading("fine", "no clear sign of non-normal residuals", lead + text)
        if signs.non_normal == "slight":
            text = "So large a sample detects that they are not quite normal, but they are close."
            return Reading("fine", "close enough to normal", text)
        if signs.shape_rests_on_outliers:
            return self._blamed("non-normal")
        if abs(signs.skewness) > SKEWED:
            shape = f"are skewed to the {'right' if signs.skewness > 0 else 'left'}"
        elif abs(signs.kurtosis) > TAILED:
            shape = f"have {'longer' if signs.kurtosis > 0 else 'shorter'} tails than normal"
        else:
            shape = "do not look normal"
        if self.variance().verdict == "problem":
            text = (
                f"The residuals {shape}, but unequal variance can cause that. Deal with it first."
            )
            return Reading("doubtful", "perhaps only the unequal variance", lead + text)
        if "shorter" in shape:
            harm = "Unless the plots show two separate groups, that does the line little harm."
            text = f"{lead}The residuals {shape}. {harm}"
            return Reading("doubtful", SHORT_TAILS, text)
        harm = "The p-values and intervals are only approximate."
        if self._n >= 50:
            harm = "With so many points, that matters more for prediction intervals than the slope."
        return Reading(
            "problem",
            f"the residuals {shape}",
            f"{lead}The residuals {shape}. {harm}",
            (*self._advice.transform, self._advice.ranks),
        )

    def margins(self) -> Reading:
        """Only the correlation's interval needs these."""
        lead = (
            "Regression assumes nothing about the distribution of X, or of Y apart from its "
            "residuals. The confidence interval for Pearson's r does need both to be normal."
        )
        if self._n < FEWEST or self._n > shapiro.MOST:
            text = f"{lead} With this many points, judge that from the histograms."
            return Reading("unknown", "see the histograms", text if self._n >= FEWEST else lead)
        if self._study.design == "experiment":
            text = f"{lead} Here X was set by the experimenter, so r depends on the values that "
            return Reading(
                "unknown", "X was set, not sampled", f"{text}were chosen. Report the slope."
            )
        failed = [v for v in "XY" if self._p(f"shapiro_{v.lower()}") < ALPHA]
        if not failed:
            return Reading("fine", "both could be normal", f"{lead} Here both could be.")
        finding = (
            f"{failed[0]} does not look normal" if len(failed) == 1 else "neither looks normal"
        )
        if self.curved and self._signs.turns:
            text = f"{lead} Here {finding}. But no correlation, even of ranks, suits such a curve."
            return Reading("doubtful", finding, text)
        text = f"{lead} Here {finding}. To measure the correlation, ranks are safer."
        return Reading("doubtful", finding, text, (self._advice.ranks,))
