"""Whether the line can be trusted: each check with its plot, its reading and what to try next."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.data.sources import Source
from tutor.documents.model import Block, Heading, Paragraph, Plot, Table, Tone
from tutor.stats.analysis import Analysis
from tutor.stats.conclusions import Conclusions
from tutor.stats.diagnostics.advice import Advice
from tutor.stats.diagnostics.influence import influence
from tutor.stats.diagnostics.measures import QUARTILES, Measures
from tutor.stats.diagnostics.readings import SHORT_TAILS, Reading, Readings, Verdict
from tutor.stats.findings import Findings, numbered, to_try
from tutor.stats.models import Models
from tutor.stats.pictures import fitted_line, picture, scatter
from tutor.stats.plotting import layer
from tutor.stats.solution import worked
from tutor.stats.wording import AGREED, opening, p_value

_TONES: dict[Verdict, Tone] = {"fine": "good", "problem": "bad"}
_SMALL = 30
_INDEPENDENCE = Reading(
    "unknown",
    "only the design can tell",
    "Independence can be judged only from how the data were collected, and no plot or test here "
    "can show it. Was each individual sampled at random, and measured once? Repeated measures, "
    "relatives, shared cages or plots, and series in time or space all break it, and usually make "
    "p-values too small.",
)


@dataclass(frozen=True)
class _Check:
    name: str
    title: str
    reading: Reading
    plot: Plot | None = None
    figures: tuple[str, ...] = ()

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.title, level=2)
        yield from [self.plot] if self.plot else []
        yield from [Paragraph("\n".join(self.figures))] if self.figures else []
        yield Paragraph(self.reading.text, _TONES.get(self.reading.verdict, "plain"))
        yield from to_try(self.reading.commands)


def diagnose(source: Source, digits: int = 5, called: str = "FILE") -> Findings:
    """Check the assumptions of the line. `called` names the data in the commands to try next."""
    analysis = Analysis(source)
    models = Models(analysis, "to check the assumptions")
    line = worked(analysis, ["slope", "intercept"], digits)
    equation, *_ = Conclusions(analysis, line.asked, line.names, digits).blocks()
    measures = Measures(models)
    checks = list(_Checks(measures, Advice(models.sample, called), digits))
    blocks = [*opening(analysis.study), picture(analysis), equation]
    blocks += _residuals(measures, digits)
    blocks += [block for check in checks for block in check.blocks()]
    blocks += [*_summary(checks, analysis), AGREED]
    values = {name: line.values[name] for name in ("n", "slope", "intercept")}
    values |= {name: float(value) for name, value in measures.values.items()}
    readings = {
        check.name: {
            "verdict": check.reading.verdict,
            "finding": check.reading.finding,
            "reading": check.reading.text,
            "next": [f"tutor {command}" for command in check.reading.commands],
        }
        for check in checks
    }
    return Findings(tuple(blocks), values, details={"checks": readings})


def _residuals(measures: Measures, digits: int) -> Iterator[Block]:
    if measures.perfect:
        yield Paragraph(
            "Every point lies exactly on the line, so there are no residuals to check. Measured "
            "data never do that: see whether one column was calculated from the other.",
            "bad",
        )
    else:
        row = ("residuals", *(shown(measures.values[name], digits) for name in QUARTILES))
        yield Table(("", "least", "1st quartile", "median", "3rd quartile", "greatest"), (row,))


def _summary(checks: list[_Check], analysis: Analysis) -> Iterator[Block]:
    yield Heading("In short", level=2)
    rows = ((check.title, check.reading.verdict, check.reading.finding) for check in checks)
    yield Table(("check", "verdict", "finding"), tuple(rows), numeric=False)
    caution = "A small sample passes tests easily, and a very large one fails them over trifles."
    if (n := analysis["n"]) < _SMALL:
        caution = f"A small sample passes tests easily, and this one has only {n} points."
    yield Paragraph(f"{caution} A pass is no proof, so trust the plots more than the p-values.")
    yield Paragraph(_overall(checks, analysis), "strong")
    for verdict in ("problem", "doubtful"):
        readings = [c.reading for c in checks if c.reading.verdict == verdict and c.name != "xy"]
        if commands := [command for reading in readings for command in reading.commands]:
            yield from to_try(commands[:3], "Start with:")
            break


def _overall(checks: list[_Check], analysis: Analysis) -> str:
    readings = {check.name: check.reading for check in checks if check.name != "xy"}
    verdicts = {each.verdict for each in readings.values() if each.finding != SHORT_TAILS}
    if "influence" in readings and readings["influence"].verdict == "problem":
        return "Check the record of any point that is named, before you rely on the line."
    if "problem" in verdicts:
        return "Deal with the problem before you rely on the line's tests and intervals."
    if "doubtful" in verdicts:
        return "Nothing clearly rules the line out, but settle the doubt before you report it."
    if "linearity" not in readings or readings["linearity"].verdict != "fine":
        return "These data cannot show whether a line suits them."
    lead = "These checks find nothing serious against the line."
    test = f"p {p_value(analysis['p_slope'], 2)}"
    if analysis["p_slope"] > analysis.alpha:
        return f"{lead} But its slope could be chance ({test}), so no relation has been shown."
    return (
        f"{lead} If the observations are independent, there is evidence of a trend ({test}), and "
        "you can use the line within the range of the data."
    )


class _Checks:
    def __init__(self, measures: Measures, advice: Advice, digits: int) -> None:
        self._measures, self._values, self._digits = measures, measures.values, digits
        self._analysis, self._signs = measures.models.analysis, measures.signs
        self._readings, self._advice = Readings(measures, advice), advice

    def __iter__(self) -> Iterator[_Check]:
        readings, study = self._readings, self._analysis.study
        if not self._measures.perfect:
            yield from self._of_residuals()
        yield _Check("independence", "Independence", _INDEPENDENCE)
        tests = [
            *self._test(f"Shapiro-Wilk, {study.x.label}", "W", "shapiro_x"),
            *self._test(f"Shapiro-Wilk, {study.y.label}", "W", "shapiro_y"),
        ]
        plot = picture(self._analysis, "histograms")
        yield _Check("xy", "X and Y, for r", readings.margins(), plot, (*tests,))

    def _of_residuals(self) -> Iterator[_Check]:
        readings = self._readings
        bends = [
            *self._test("Adding X² to the line", "F", "f_quadratic"),
            *self._test("Lack of fit, against repeats at the same X", "F", "f_lack_of_fit"),
        ]
        for name, why in (
            ("quadratic", "The points lie exactly on a parabola."),
            ("lack_of_fit", "Repeats at the same X are identical, so they cannot test the fit."),
        ):
            bends += [why] * (f"p_{name}" in self._values and f"f_{name}" not in self._values)
        fans = self._test("Breusch-Pagan (studentised, as in R)", "BP", "breusch_pagan")
        shapes = self._test("Shapiro-Wilk, residuals", "W", "shapiro_residuals")
        for name, title, reading, kind, figures in (
            ("linearity", "Linearity", readings.linearity(), "residuals", bends),
            ("equal_variance", "Equal variance", readings.variance(), "spread", fans),
            ("normality", "Normality", readings.normality(), "qq", shapes),
        ):
            yield _Check(name, title, reading, picture(self._analysis, kind), (*figures,))
        title, plot = "Outliers, influence", self._influence_plot()
        reading = influence(readings, self._measures, self._advice)
        yield _Check("influence", title, reading, plot, (*self._influence(),))

    def _test(self, title: str, symbol: str, name: str) -> list[str]:
        if name not in self._values:
            return []
        p = p_value(self._values[f"p_{name.removeprefix('f_')}"], self._digits)
        return [f"{title}: {symbol} = {self._shown(self._values[name])}, p {p}"]

    def _shown(self, value: Decimal) -> str:
        return shown(value, self._digits)

    def _influence(self) -> Iterator[str]:
        signs, values = self._signs, self._values
        if "t_outlier" in values:
            yield (
                f"Farthest from the line: point {signs.farthest + 1}, studentised residual "
                f"{self._shown(values['t_outlier'])}, Bonferroni p "
                f"{p_value(values['p_outlier'], self._digits)}."
            )
        if "max_cooks_distance" in values:
            yield (
                f"Most influential: point {signs.most_influential + 1}, Cook's distance "
                f"{self._shown(values['max_cooks_distance'])}. Without it the slope goes from "
                f"{self._shown(self._analysis['slope'])} to {self._shown(values['slope_without'])}."
            )

    def _influence_plot(self) -> Plot:
        analysis, signs, sample = self._analysis, self._signs, self._measures.models.sample
        single = self._readings.stray if signs.lone is None else signs.lone
        rows = signs.suspects if single is None else [single]
        if not rows:
            return picture(analysis, "influence")
        marked = layer("marked", sample.x[rows], sample.y[rows], label=numbered(rows))
        return scatter(analysis, "what stands out", fitted_line(analysis), over=(marked,))
