"""Further models of the same rows, each with both engines: what the checks and remedies read."""

import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property, partial

import numpy as np

from tutor.algebra.arithmetic import Value, precisely
from tutor.data.sources import Floats
from tutor.errors import InputError
from tutor.stats import numeric, numeric_models
from tutor.stats.analysis import Analysis
from tutor.stats.floating import in_floats
from tutor.stats.graph import Graph
from tutor.stats.graph.quantity import Quantity
from tutor.stats.models import formulas
from tutor.stats.pictures import rows_of
from tutor.stats.values import Values

Engine = Callable[[numeric.Points], numeric.Results]
# Each with its power of X.
WEIGHTS = {"1/x": -1, "1/x^2": -2, "x": 1, "x^2": 2}
_CHOICES = ("n", "df", "level", "t_critical", "at", "transformed_x")
_LINE = ("mean_x", "mean_y", "sxx", "syy", "slope", "intercept", "ss_residual", "ms_residual")


@cache
def _extended(graph: Graph, quantities: tuple[Quantity, ...]) -> Graph:
    return Graph((*graph, formulas.PI, *quantities))


class Worksheet(Analysis):
    """An analysis with further formulas. It starts from figures that are already checked."""

    def __init__(
        self,
        base: Analysis,
        quantities: Iterable[Quantity],
        runs: Callable[[], list[numeric.Results]],
        given: Mapping[str, Value],
        checked: dict[str, Decimal],
    ) -> None:
        self.source, self.study, self.alpha = base.source, base.study, base.alpha
        self.graph = _extended(base.graph, tuple(quantities))
        self.values = Values(self.graph, {**given, **checked})
        self.given, self.plan = self.values.given, self.values.plan
        self._checked, self._run = checked, runs

    @cached_property
    def _recomputed(self) -> list[numeric.Results]:
        return self._run()

    def heights(self, x: Floats) -> Floats:
        """The model's own formula for a prediction, at many values of X."""
        formula = self.graph.formula("prediction")
        chosen = ("at", "transformed_x")
        return np.asarray(in_floats(formula.expr, lambda n: x if n in chosen else float(self[n])))


class Models:
    def __init__(self, analysis: Analysis, purpose: str) -> None:
        self.analysis = analysis
        self.sample = sample = rows_of(analysis, purpose)
        self.n = len(sample.x)
        self._x0 = "transformed_x" if analysis.study.x.transform else "at"
        with precisely():
            origin, u, v = numeric.from_rows(*sample.decimals.values())
            u0 = float(analysis[self._x0] - origin[0]) if "at" in analysis else np.nan
        self.points = numeric.Points((float(origin[0]), float(origin[1])), u, v, u0)

    def is_nothing(self, ss: Decimal) -> bool:
        """Whether a residual sum of squares is only what rounding to doubles leaves."""
        return ss <= self.analysis["syy"] * Decimal("1e-24")

    def _sheet(
        self,
        quantities: Iterable[Quantity],
        engine: Engine,
        carried: tuple[str, ...] = _LINE,
        figures: Mapping[str, Decimal] | None = None,
        **given: Value,
    ) -> Worksheet:
        """`carried` come from the analysis, and `figures` are facts that need no check."""
        base = self.analysis
        checked = {name: base[name] for name in (*_CHOICES, *carried) if name in base}
        checked |= {"pi": Decimal(repr(math.pi)), **(figures or {})}
        runs = partial(self._runs, engine)
        return Worksheet(base, quantities, runs, self.sample.decimals | given, checked)

    def _runs(self, engine: Engine) -> list[numeric.Results]:
        with np.errstate(all="ignore"):
            return [*map(engine, self.points.trials())]

    @cached_property
    def line(self) -> Worksheet:
        return self._sheet(formulas.LINE, numeric_models.line)

    def point(self, row: int) -> Worksheet:
        """It needs two different values of X among the other rows."""
        figures = {f"point_{axis}": column[row] for axis, column in self.sample.decimals.items()}
        return self._sheet(formulas.POINT, partial(numeric_models.point, row=row), figures=figures)

    @cached_property
    def quadratic(self) -> Worksheet | None:
        """None where three coefficients would leave nothing to test them against."""
        if self.n < 4 or numeric_models.levels(self.points.u) < 3:
            return None
        x0 = self.analysis.graph[self._x0].symbol
        return self._sheet(formulas.quadratic(x0), numeric_models.quadratic)

    @cached_property
    def separate_means(self) -> Worksheet | None:
        """None unless there are three values of X or more, and some are repeated."""
        _, group, sizes = np.unique(self.sample.x, return_inverse=True, return_counts=True)
        if not 2 < len(sizes) < self.n:
            return None
        with precisely():
            in_order = self.sample.decimals["y"][group.argsort(kind="stable")]
            means = np.add.reduceat(in_order, sizes.cumsum() - sizes) / sizes.astype(object)
        return self._sheet(
            formulas.SEPARATE_MEANS,
            partial(numeric_models.separate_means, group=group),
            figures={"groups": Decimal(len(sizes))},
            group_mean=means[group],
        )

    def weighted(self, weight: str) -> Worksheet:
        analysis, x = self.analysis, self.sample.x
        if x.min() <= 0 or ("at" in analysis and analysis[self._x0] <= 0):
            raise InputError(
                f"Weights of {weight} need every {analysis.study.x.label} above 0, --at included. "
                "Try a transform instead, such as --transform-y ln."
            )
        level = float(analysis["level"])
        return self._sheet(
            formulas.weighted(analysis.graph, weight, analysis.graph[self._x0].symbol),
            partial(numeric_models.weighted, x=x, power=WEIGHTS[weight], level=level),
            carried=(),
        )

    def michaelis_menten(self) -> Worksheet:
        analysis, x = self.analysis, self.sample.x
        if analysis.study.x.transform or analysis.study.y.transform:
            raise InputError(
                "A Michaelis-Menten curve is fitted on the original scales. "
                "Leave out the transforms, or set them to none."
            )
        rough, k = half_saturation(x, self.sample.y)
        engine = partial(numeric_models.michaelis_menten, x=x, start=rough)
        return self._sheet(formulas.MICHAELIS_MENTEN, engine, carried=(), k=Decimal(repr(k)))


def half_saturation(x: Floats, y: Floats) -> tuple[float, float]:
    """The best K, roughly and then exactly. For any K, the best Vmax is a slope through 0."""
    from scipy import optimize

    if x.min() < 0 or np.ptp(x[x > 0]) < 1e-4 * x.max():
        raise InputError(
            "A Michaelis-Menten curve needs values of X from 0 up, with two or more well apart "
            "above 0. Try a line or a quadratic instead."
        )

    def residuals(log_k: float) -> tuple[Floats, Floats]:
        g = x / (np.exp(log_k) + x)
        return y - g * max(0, g @ y) / (g @ g), g

    def gradient(log_k: float) -> float:
        """Of the sum of squares, up to a factor. Taking out g, which e cancels, saves digits."""
        e, g = residuals(log_k)
        rate = g * (1 - g)
        return float(e @ (rate - g * (g @ rate) / (g @ g)))

    trials = np.linspace(np.log(x[x > 0].min() / 1000), np.log(x.max() * 100), 80)
    best = int(np.argmin([np.sum(residuals(each)[0] ** 2) for each in trials]))
    if 0 < best < len(trials) - 1 and gradient(trials[best - 1]) * gradient(trials[best + 1]) < 0:
        log_k = optimize.brentq(gradient, trials[best - 1], trials[best + 1], xtol=1e-15)
        return math.exp(trials[best]), math.exp(log_k)
    shape = "never level off" if best > len(trials) / 2 else "do not rise from 0 towards a maximum"
    raise InputError(
        f"No Michaelis-Menten curve fits best, because these data {shape}. "
        "Look at the scatter plot, and try a line or a quadratic."
    )
