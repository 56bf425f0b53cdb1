"""What the checks point to, once each is read in the light of the others.

One fault can trip every test: a curve makes residuals look skewed, and a stray point can look
like a bend or a fan. So each test is run again without the points that might be causing it.
Nothing here is printed as a figure.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import special

from tutor.data.sources import Floats
from tutor.stats.diagnostics import shapiro
from tutor.stats.numeric_models import (
    Regression,
    breusch_pagan,
    influence,
    levels,
    lone_point,
    polynomial,
)

ALPHA, STRICT = 0.05, 0.01
# With fewer points than this, a test of the residuals says next to nothing.
FEWEST = 5
# Cook's distances that call for a look, and for concern.
NOTABLE, LARGE = 0.5, 1.0
# A large sample detects departures too small to matter: those below this share of the scatter.
SLIGHT = 0.02
# A skewness and an excess kurtosis that show in a plot, and a residual beyond any ordinary tail.
SKEWED, TAILED, GROSS = 0.4, 0.8, 6

Strength = Literal["none", "slight", "clear"]


@dataclass(frozen=True)
class Signs:
    u: Floats
    v: Floats

    @cached_property
    def line(self) -> Regression:
        return polynomial(self.u, self.v, 1)

    @cached_property
    def lone(self) -> int | None:
        return lone_point(self.u)

    def _is_nothing(self, fit: Regression) -> bool:
        return bool(fit.ss <= 1e-24 * len(self.v) * self.v.var()) or not np.ptp(self.v)

    @cached_property
    def exact(self) -> bool:
        return self._is_nothing(self.line)

    def without(self, rows: list[int]) -> "Signs":
        return Signs(np.delete(self.u, rows), np.delete(self.v, rows))

    @cached_property
    def _influence(self) -> tuple[Floats, Floats]:
        """A point with a leverage of 1 has a residual of 0, and neither measure."""
        cooks, t = influence(self.u, self.v)
        if self.lone is not None:
            cooks[self.lone] = t[self.lone] = 0
        return cooks, t

    @property
    def most_influential(self) -> int:
        return int(self._influence[0].argmax())

    @property
    def cooks_distance(self) -> float:
        return float(self._influence[0].max())

    @property
    def farthest(self) -> int:
        return int(self._influence[1].argmax())

    @property
    def largest_t(self) -> float:
        """The studentised residual of the farthest point."""
        return float(self._influence[1].max())

    @property
    def p_farthest(self) -> float:
        """By Bonferroni's test."""
        return float(2 * len(self.u) * special.stdtr(len(self.u) - 3, -self.largest_t))

    @cached_property
    def outliers(self) -> list[int]:
        """Outliers hide one another, so up to three are peeled off."""
        rows, signs = np.arange(len(self.u)), self
        peeled: list[int] = []
        found = 0
        while len(peeled) < min(3, max(1, len(self.u) // 8)) and len(rows) >= FEWEST:
            if signs.exact:
                break
            row = signs.farthest
            peeled.append(int(rows[row]))
            if signs.p_farthest < (ALPHA if len(peeled) == 1 else STRICT):
                found = len(peeled)
            rows, signs = np.delete(rows, row), signs.without([row])
        return peeled[:found]

    @cached_property
    def far_group(self) -> list[int]:
        """A few points across a wide gap in X. Each hides the others' influence."""
        order = np.argsort(self.u)
        gaps = np.diff(self.u[order])
        few, many = sorted(np.split(order, [gaps.argmax() + 1]), key=len)
        is_apart = gaps.max() > 2 * np.ptp(self.u[many]) > 0 and len(few) <= min(10, len(many) / 3)
        return few.tolist() if is_apart else []

    @property
    def lever(self) -> int | None:
        """One point that is far out in X, and sets the slope."""
        is_far = self.far_group == [self.most_influential] and self.cooks_distance > LARGE
        return self.most_influential if is_far and self.lone is None else self.lone

    @cached_property
    def suspects(self) -> list[int]:
        """The points that might be behind a failed test."""
        influential = [self.most_influential] * (self.cooks_distance > NOTABLE)
        return self.outliers or influential or self.far_group

    @cached_property
    def rest(self) -> "Signs":
        return self.without(self.suspects) if self.suspects else self

    @cached_property
    def curve(self) -> Strength:
        """One bend by the quadratic; any other shape by a quintic, or the means at repeated X."""
        n, distinct = len(self.u), levels(self.u)
        if n < 4 or distinct < 3 or self.exact:
            return "none"
        bent = polynomial(self.u, self.v, 2)
        if self._is_nothing(bent):
            return "clear"
        gains = [self.line.ss - bent.ss] * self._beats_line(bent, ALPHA)
        if distinct >= 8 and n >= 12:
            wavy = polynomial(self.u, self.v, 5)
            gains += [self.line.ss - wavy.ss] * self._beats_line(wavy, STRICT / 5)
        _, group, sizes = np.unique(self.u, return_inverse=True, return_counts=True)
        extra, df = len(sizes) - 2, n - len(sizes)
        within = np.sum((self.v - (np.bincount(group, self.v) / sizes)[group]) ** 2)
        # Rows that were only entered twice give no measure of the scatter.
        if df >= 3 and within > 1e-24 * self.line.ss:
            f = (self.line.ss - within) / extra / (within / df)
            if special.fdtrc(extra, df, f) < (STRICT if self.fan == "none" else STRICT / 10):
                gains.append((f - 1) * extra * within / df)
        return _strength(bool(gains), max(gains, default=0) / self.line.ss)

    def _beats_line(self, fit: Regression, alpha: float) -> bool:
        """Unequal variance fools the F test, so then the terms must also pass White's (HC3)."""
        if self._is_nothing(fit):
            return True
        if fit.test(2)[1] >= alpha:
            return False
        if breusch_pagan(self.u, fit.residuals)[1] >= ALPHA:
            return True
        scores = fit.q[:, 2:] * (fit.residuals / np.maximum(1 - fit.leverages, 1e-9))[:, None]
        terms = fit.effects[2:]
        wald = terms @ np.linalg.pinv(scores.T @ scores) @ terms
        return bool(special.fdtrc(len(terms), fit.df, wald / len(terms)) < alpha)

    @property
    def one_bend(self) -> Literal["up", "down", ""]:
        """Which way the curve bends, if a quadratic accounts for much of it."""
        fit = polynomial(self.u, self.v, 2)
        if not self._is_nothing(fit) and fit.test(2)[1] >= ALPHA:
            return ""
        return "up" if fit.estimate([0, 0, 1])[0] > 0 else "down"

    @property
    def bend(self) -> float:
        """The share of all the variation in Y that X² adds to the line."""
        if levels(self.u) < 3:
            return 0
        return float(polynomial(self.u, self.v, 2).effects[2] ** 2 / len(self.v) / self.v.var())

    @property
    def turns(self) -> bool:
        """Whether it is a hump or a dip: X² then explains more than the line does."""
        if self.curve != "clear":
            return False
        _, slope, bend = polynomial(self.u, self.v, 2).effects
        return bool(abs(bend) > abs(slope))

    @property
    def plainly_bent(self) -> bool:
        fit = polynomial(self.u, self.v, 2)
        return self._beats_line(fit, STRICT / 10)

    @cached_property
    def _fan(self) -> tuple[float, float]:
        if self.exact or np.ptp(np.abs(self.line.residuals)) ** 2 < 1e-24 * self.line.ss:
            return 0, 1
        return breusch_pagan(self.u, self.line.residuals)

    @property
    def fan(self) -> Strength:
        statistic, p = self._fan
        return _strength(p < ALPHA, 2 * statistic / len(self.u))

    @property
    def plainly_fans(self) -> bool:
        return self.fan == "clear" and self._fan[1] < STRICT and not self.fan_rests_on_outliers

    @property
    def fan_rests_on_outliers(self) -> bool:
        return bool(self.outliers) and self.rest._fan[1] > 2 * ALPHA

    @property
    def widens(self) -> bool:
        return bool(np.cov(self.u, self.line.residuals**2)[0, 1] > 0)

    @cached_property
    def skewness(self) -> float:
        return float(np.mean((self.line.residuals / self.line.residuals.std()) ** 3))

    @cached_property
    def kurtosis(self) -> float:
        """Beyond that of the normal curve."""
        return float(np.mean((self.line.residuals / self.line.residuals.std()) ** 4) - 3)

    @cached_property
    def non_normal(self) -> Strength:
        if self.exact:
            return "none"
        n, marked = len(self.u), abs(self.skewness) > SKEWED or abs(self.kurtosis) > TAILED
        if n > shapiro.MOST:
            return "clear" if marked else "none"
        if shapiro.shapiro(self.line.residuals)[1] >= ALPHA:
            return "none"
        return "clear" if marked or n < 200 else "slight"

    @property
    def shape_rests_on_outliers(self) -> bool:
        """Not if the rest lean the same way, so that the outliers may just end that tail."""
        if not self.suspects or self.rest.non_normal != "none":
            return False
        is_gross = self.rest.exact or self.largest_t > GROSS
        return bool(is_gross or self.rest.skewness * np.sign(self.skewness) <= SKEWED)

    @property
    def troubles(self) -> int:
        """For ranking transforms: a curve counts for most, and the residuals' shape for least."""
        return (
            4 * ("clear" in (self.curve, self.rest.curve if self.outliers else ""))
            + 2 * (self.fan == "clear")
            + 2 * (bool(self.outliers) or self.cooks_distance > LARGE)
            + (self.non_normal == "clear")
        )


def _strength(significant: bool, share: float) -> Strength:
    return "none" if not significant else "slight" if share < SLIGHT else "clear"
