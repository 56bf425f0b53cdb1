"""Fresh samples, modelled on a source and always labelled as simulated."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from typing import TypeVar

import numpy as np

from tutor.course.problem import Shape
from tutor.data.sources import Floats, Sample, Source
from tutor.data.study import Study, Variable
from tutor.data.transforms import TRANSFORMS
from tutor.errors import InputError
from tutor.stats.analysis import Analysis
from tutor.stats.numeric_models import polynomial
from tutor.stats.plotting import normal_scores

T = TypeVar("T")
SIZES = (8, 21)
_TRIES = 2000
WEAKEST, _TIGHTEST = 0.3, 0.93
# Y against an X that runs from −1 to 1, given normal noise e. Each fault is plain to the eye.
_SHAPES: dict[Shape, Callable[[Floats, Floats], Floats]] = {
    "line": lambda x, e: x + 0.25 * e,
    "curve": lambda x, e: 0.06 * e - np.exp(-1.7 * x) / 2,
    "hump": lambda x, e: 0.08 * e - x**2,
    "funnel": lambda x, e: x + 0.4 * (x + 1.08) * e,
    "outlier": lambda x, e: x + 0.15 * e + 2 * (np.arange(len(x)) == len(x) // 4),
    "skewed": lambda x, e: x + 0.25 * np.exp(0.9 * e),
}


def simulate(source: Source, seed: int) -> Sample:
    return next(Population(source).samples(seed, label=f"simulated, seed {seed}"))


def clearest(candidates: Iterable[T], clashes: Callable[[T], int], most: int = 60) -> T:
    """The first in which honest rounding meets no slip. Failing that, the one where fewest do."""
    tried = []
    for candidate in islice(candidates, most):
        if not (count := clashes(candidate)):
            return candidate
        tried.append((count, candidate))
    return min(tried, key=lambda each: each[0])[1]


@dataclass(frozen=True)
class _Axis:
    """One variable, on the scale of the fit, and the decimals to which it is written down."""

    variable: Variable
    mean: float
    sd: float
    places: int

    @classmethod
    def of(cls, variable: Variable, mean: float, sd: float, seen: Iterable[float]) -> "_Axis":
        near = cls(variable, mean, sd, 0).original(mean + sd * np.array([-0.5, 0.5]))
        spread = float(np.ptp(near)) if np.isfinite(near).all() else sd
        places = 1 - Decimal(spread / 2).adjusted()
        # No finer than the real values were written down.
        written = (Decimal(repr(value)).normalize().as_tuple().exponent for value in seen)
        places = min(places, max((-int(exponent) for exponent in written), default=places))
        # What is counted one by one comes in whole numbers.
        return cls(variable, mean, sd, min(places, 0) if variable.singular else places)

    def original(self, fitted: Floats) -> Floats:
        scale = self.variable.transform
        with np.errstate(all="ignore"):
            return TRANSFORMS[scale].backward(fitted) if scale else fitted

    def fitted(self, raw: Sequence[float] | Floats) -> Floats:
        scale, values = self.variable.transform, np.asarray(raw, float)
        return TRANSFORMS[scale].forward(values) if scale else values

    def recorded(self, fitted: Floats) -> Floats:
        """On the original scale, as a notebook has it. NaN where it would be implausible."""
        values, scale = np.round(self.original(fitted), self.places), self.variable.transform
        low, high = self.variable.span or (-np.inf, np.inf)
        allowed = TRANSFORMS[scale].allows(values) if scale else True
        return np.where(allowed & (values >= low) & (values <= high), values, np.nan)

    def stretched(self, values: Floats) -> Floats:
        """To fill most of the observed range."""
        span = self.variable.span
        ends = self.fitted(span) if span else self.mean + self.sd * np.array([-2, 2])
        share = 0.03 + 0.94 * (values - values.min()) / np.ptp(values)
        return self.recorded(ends.min() + np.ptp(ends) * share)


class Population:
    """Normal, with the source's means and spreads. An experiment keeps its levels of X."""

    def __init__(self, source: Source) -> None:
        analysis, self._study = Analysis(source), source.study
        self._x, self._y = (
            _Axis.of(
                variable,
                float(analysis[f"mean_{v}"]),
                float(analysis[f"sd_{v}"]),
                getattr(source, f"raw_{v}")[:200].tolist()
                if isinstance(source, Sample)
                else variable.span or (),
            )
            for v, variable in (("x", source.study.x), ("y", source.study.y))
        )
        r = float(analysis["r"])
        # A weaker trend is hard to find, and in a tighter one rounding hides the slips.
        self._rho = float(np.copysign(np.clip(abs(r), 0.5, _TIGHTEST), r))
        self._is_tight = abs(r) > 0.85
        if abs(r) > _TIGHTEST:
            # The line stays as it is, and only the scatter about it grows.
            self._y = replace(self._y, sd=self._y.sd * abs(r) / _TIGHTEST)
        self._levels = np.array(source.study.x.levels, float)
        if isinstance(source, Sample) and source.study.design == "experiment":
            levels = np.unique(source.raw_x)
            self._levels = levels if 2 * len(levels) <= len(source.x) else self._levels

    def samples(
        self,
        seed: int | Sequence[int],
        n: int | None = None,
        rho: float | None = None,
        shape: Shape | None = None,
        label: str = "simulated",
    ) -> Iterator[Sample]:
        """Without end. Each has an r close to `rho` or, for plots, the given `shape`."""
        random, failures = np.random.default_rng(seed), 0
        sign = np.sign(self._rho)
        usual = sorted((WEAKEST * sign, (0.96 if self._is_tight else 0.9) * sign))
        low, high = (rho - 0.05, rho + 0.05) if rho is not None else usual
        while (failures := failures + 1) < _TRIES:
            size = n or (60 if shape else int(random.integers(*SIZES)))
            if shape:
                x, y = self._shaped(random, size, shape)
            else:
                x, y = self._normal(random, size, self._rho if rho is None else rho)
            if len(x) == size and np.isfinite(x + y).all() and np.ptp(x) and np.ptp(y):
                r = np.corrcoef(self._x.fitted(x), self._y.fitted(y))[0, 1]
                if shape or low <= r <= high:
                    failures = 0
                    yield Sample(x, y, self._labelled(label, x))
        raise InputError("No plausible sample can be simulated from these data. Use them as given.")

    def observed(self, sample: Sample, row: int, height: float) -> float:
        """A Y as far from the line as this row's, where the line has that height. It may be NaN."""
        residual = polynomial(sample.x, sample.y, 1).residuals[row]
        unbounded = replace(self._y, variable=replace(self._y.variable, span=None))
        return float(unbounded.recorded(np.array([height + residual]))[0])

    def _normal(self, random: np.random.Generator, n: int, rho: float) -> tuple[Floats, Floats]:
        """Each individual has several tries at plausible values, and keeps the first."""
        u, noise = random.standard_normal((2, n, 12))
        x = self._x.recorded(self._x.mean + self._x.sd * u)
        if len(self._levels):
            # As evenly as n allows, in order.
            levels = np.sort(np.resize(random.permutation(self._levels), n))
            x = np.broadcast_to(levels[:, None], u.shape)
            u = (self._x.fitted(x) - self._x.mean) / self._x.sd
        y, mirrored = (
            self._y.recorded(self._y.mean + self._y.sd * (rho * u + np.sqrt(1 - rho**2) * each))
            for each in (noise, -noise)
        )
        # Cutting off the scatter on one side alone would flatten a line that is well known.
        merit = np.isfinite(x + y) * (1 + self._is_tight * np.isfinite(mirrored))
        first = np.arange(n), merit.argmax(axis=1)
        return x[first], y[first]

    def _shaped(self, random: np.random.Generator, n: int, shape: Shape) -> tuple[Floats, Floats]:
        x = 2 * (np.arange(n) + random.random(n)) / n - 1
        # Each run of ten points gets small and large errors alike, so chance draws no pattern.
        tenths = np.concatenate([random.permutation(10) for _ in range(0, n, 10)])[:n]
        noise = normal_scores(n)[(tenths + random.random(n)).argsort().argsort()]
        turn = 1 if shape in ("hump", "skewed") else np.sign(self._rho)
        return self._x.stretched(x), self._y.stretched(turn * _SHAPES[shape](x, noise))

    def _labelled(self, label: str, x: Floats) -> Study:
        study = self._study
        model = study.title.partition(" (simulated")[0] or "Sample"
        return Study(
            replace(study.x, span=None),
            replace(study.y, span=None),
            title=f"{model} ({label})",
            story=f"These {len(x)} pairs of values are simulated, on the model of other data.",
            design="simulated",
            individual=study.individual,
            at=self._point(x),
            quiz=study.quiz,
        )

    def _point(self, x: Floats) -> float:
        """For predictions: inside the data, and far enough from x̄ for the distance to matter."""
        at, distances = self._study.at, abs(x - x.mean())
        if at is not None and x.min() <= at <= x.max() and abs(at - x.mean()) > 0.8 * x.std():
            return at
        return float(x[distances.argsort()[-2]])
