"""Models of the same Y, side by side."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from tutor.algebra.figures import shown
from tutor.documents.model import Block, Heading, Paragraph, Table
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.diagnostics.signs import Signs
from tutor.stats.findings import Findings, numbered
from tutor.stats.models import Models, Worksheet
from tutor.stats.models.formulas import MODELS
from tutor.stats.solution import Solution, worked
from tutor.stats.wording import AGREED, listed, opening, p_value
from tutor.stats.working import Step

# AIC cannot tell apart models that are closer than this.
CLOSE = 2
_SAME_Y = (
    "F and AIC compare models of the same Y values only. Never use them, or R², to choose "
    "between Y and a transform of Y: that changes the scale of the residuals. Choose a transform "
    "by its residual plots, with diagnose."
)


@dataclass(frozen=True)
class _Model:
    name: str
    sheet: Worksheet
    ss: Decimal
    coefficients: int

    @property
    def aic(self) -> Decimal:
        return self.sheet[f"aic_{self.name}"]


def _candidates(models: Models) -> Iterator[_Model]:
    yield _Model("flat", models.line, models.analysis["syy"], 1)
    yield _Model("line", models.line, models.analysis["ss_residual"], 2)
    with suppress(InputError):
        curve = models.michaelis_menten()
        yield _Model("saturating", curve, curve["ss_saturating"], 2)
    if sheet := models.quadratic:
        yield _Model("quadratic", sheet, sheet["ss_quadratic"], 3)
    # With few repeats this model has nearly a coefficient for each point, and AIC is fooled.
    if (sheet := models.separate_means) and 3 < sheet["groups"] <= models.n / 2:
        yield _Model("means", sheet, sheet["ss_means"], int(sheet["groups"]))


def comparison(models: Models, digits: int) -> Findings:
    analysis, n = models.analysis, models.n
    line = worked(analysis, ["n"], digits)
    candidates = list(_candidates(models))
    if exact := [model for model in candidates if models.is_nothing(model.ss)]:
        text = (
            f"The points fit {MODELS[exact[0].name]} exactly, with no scatter left, so F and AIC "
            "are undefined. Measured data never do that: see how these were produced."
        )
        return Findings((*opening(analysis.study), Paragraph(text, "bad")), line.values)

    tests: list[tuple[str, Analysis, str, str, str]] = [
        ("the line beats the mean alone", analysis, "f", "p_f", f"1, {n - 2}")
    ]
    for model in candidates:
        if model.name in ("quadratic", "means"):
            name = "quadratic" if model.name == "quadratic" else "lack_of_fit"
            dfs = f"{model.coefficients - 2}, {n - model.coefficients}"
            claim = f"{MODELS[model.name]} beats the line"
            tests.append((claim, model.sheet, f"f_{name}", f"p_{name}", dfs))
    solutions = [worked(model.sheet, [f"aic_{model.name}"], digits) for model in candidates]
    aics = [_only(solution, *solution.asked) for solution in solutions]
    ratios = [_only(worked(sheet, [p], digits), f) for _, sheet, f, p, _ in tests]

    by_aic = tuple(
        (MODELS[m.name], str(m.coefficients), shown(m.ss, digits), shown(m.aic, digits))
        for m in candidates
    )
    by_f = tuple(
        (claim, shown(sheet[f], digits), dfs, p_value(sheet[p], digits).removeprefix("= "))
        for claim, sheet, f, p, dfs in tests
    )
    blocks: list[Block] = [
        *opening(analysis.study),
        Paragraph(
            "An extra term never fits worse, so the question is whether it earns its place. AIC "
            "charges each model for its coefficients, and the lowest wins. F tests a model "
            "against a simpler one that it contains."
        ),
        Heading("AIC", level=2),
        Table(("model", "coefficients", "residual SS", "AIC"), by_aic),
        *_numbered(aics),
        Paragraph(_choice(candidates, n) + _strays(models)),
        Heading("F tests", level=2),
        *_numbered(ratios),
        Table(("a small p says that", "F", "df", "p"), by_f),
        Paragraph(_SAME_Y),
        AGREED,
    ]
    values = line.values | {f"aic_{model.name}": float(model.aic) for model in candidates}
    values |= {f"ss_{model.name}": float(model.ss) for model in candidates}
    values |= {name: float(sheet[name]) for _, sheet, f, p, _ in tests for name in (f, p)}
    steps: tuple[Step, ...] = tuple(step for each in (*aics, *ratios) for step in each.steps)
    return Findings(tuple(blocks), values, steps)


def _only(solution: Solution, name: str) -> Solution:
    """The one step, since its inputs are in the table."""
    return replace(solution, steps=tuple(s for s in solution.steps if s.quantity == name))


def _numbered(solutions: list[Solution]) -> Iterator[Block]:
    return (item for number, each in enumerate(solutions, 1) for item in each.numbered(number))


def _choice(candidates: list[_Model], n: int) -> str:
    best = min(candidates, key=lambda model: model.aic)
    close = [model for model in candidates if model.aic - best.aic < CLOSE]
    text = f"The lowest AIC is that of {MODELS[best.name]}."
    if rivals := [MODELS[model.name] for model in close if model is not best]:
        simplest = min(close, key=lambda model: (model.coefficients, model.aic))
        text += f" A gap under {CLOSE} decides nothing, and that is so for {listed(rivals)}."
        if sum(model.coefficients == simplest.coefficients for model in close) == 1:
            text += f" Prefer the simplest of these: {MODELS[simplest.name]}."
    small = " With so few points, AIC leans towards too many coefficients." * (n < 20)
    return f"{text}{small} The best of these may still be wrong, so look at its residuals."


def _strays(models: Models) -> str:
    if not (rows := Signs(models.points.u, models.points.v).outliers):
        return ""
    return (
        f" Far from the line: {numbered(rows)}. One stray point can make a curve win or lose, "
        "so see what diagnose says first."
    )
