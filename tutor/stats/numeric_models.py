"""The second engine for checks and remedies. It fits each model afresh, by QR decomposition."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from tutor.stats.numeric import Floats, Points, Results


@dataclass(frozen=True)
class Regression:
    """A least-squares fit of any columns."""

    q: Floats
    inverse: Floats
    effects: Floats
    residuals: Floats

    @classmethod
    def of(cls, design: Floats, y: Floats) -> "Regression":
        q, upper = np.linalg.qr(design)
        effects = q.T @ y
        # A second pass removes what a million roundings leave in the residuals.
        effects += q.T @ (y - q @ effects)
        return cls(q, np.linalg.inv(upper), effects, y - q @ effects)

    @property
    def ss(self) -> Any:
        return self.residuals @ self.residuals

    @property
    def df(self) -> int:
        return len(self.residuals) - len(self.effects)

    @property
    def leverages(self) -> Any:
        return (self.q**2).sum(axis=1)

    def estimate(self, weights: ArrayLike) -> tuple[Any, Any]:
        """A combination of the coefficients, and its standard error."""
        spread = np.asarray(weights) @ self.inverse
        return spread @ self.effects, np.sqrt(self.ss / self.df * (spread @ spread))

    def test(self, kept: int) -> tuple[Any, Any]:
        """F and p for all the columns after the first few."""
        extra = self.effects[kept:]
        f = (extra**2).mean() / (self.ss / self.df)
        return f, special.fdtrc(len(extra), self.df, f)


def standard(u: Floats, at: Any = None) -> Any:
    return ((u if at is None else at) - u.mean()) / u.std()


def _places(u: Floats) -> Any:
    """Values of X too close for doubles to fit apart count as one."""
    return np.round((u - u.min()) / np.ptp(u), 9)


def levels(u: Floats) -> int:
    return len(np.unique(_places(u))) if np.ptp(u) else 1


def lone_point(u: Floats) -> int | None:
    """The row with a leverage of 1, if there is one: all the others share a value of X."""
    places = _places(u)
    apart = np.flatnonzero(places != np.median(places))
    return int(apart[0]) if len(apart) == 1 else None


def polynomial(u: Floats, v: Floats, degree: int) -> Regression:
    """In powers of the standardised X."""
    return Regression.of(np.vander(standard(u), degree + 1, increasing=True), v)


def aic(residuals: Floats, coefficients: int) -> Any:
    """From the normal likelihood. The variance counts as a parameter, as it does in R."""
    sigma = np.sqrt(np.mean(residuals**2))
    log_density = -((residuals / sigma) ** 2) / 2 - np.log(sigma * np.sqrt(2 * np.pi))
    return -2 * log_density.sum() + 2 * (coefficients + 1)


def breusch_pagan(u: Floats, residuals: Floats) -> tuple[Any, Any]:
    squares = (residuals / residuals.std()) ** 2
    statistic = polynomial(u, squares, 1).effects[1] ** 2 / squares.var()
    return statistic, special.chdtrc(1, statistic)


def influence(u: Floats, v: Floats) -> tuple[Floats, Floats]:
    """Each point's Cook's distance, and its studentised residual with the point left out."""
    fit = polynomial(u, v, 1)
    free = np.maximum(1 - fit.leverages, 1e-16)
    with np.errstate(all="ignore"):
        share = np.minimum(fit.residuals**2 / free / fit.ss, 1)
        return share * fit.df / 2 * (1 - free) / free, np.sqrt((fit.df - 1) * share / (1 - share))


def line(points: Points) -> Results:
    residuals = polynomial(points.u, points.v, 1).residuals
    statistic, p = breusch_pagan(points.u, residuals)
    quartiles = np.quantile(residuals, np.linspace(0, 1, 5))
    return {
        "breusch_pagan": statistic,
        "p_breusch_pagan": p,
        "aic_flat": aic(points.v - points.v.mean(), 1),
        "aic_line": aic(residuals, 2),
        **{f"quartile_{index}": value for index, value in enumerate(quartiles)},
    }


def point(points: Points, row: int) -> Results:
    u, v = points.u, points.v
    others = np.delete(u, row)
    fit, rest = polynomial(u, v, 1), polynomial(others, np.delete(v, row), 1)
    # In a large sample the two lines differ by too little to subtract. The difference is the line
    # through the others' residuals, whose sums are known: they cancel the point's own.
    design = np.vander(standard(others, u), 2, increasing=True)
    moved = design @ rest.inverse @ rest.inverse.T @ design[row] * -fit.residuals[row]
    expected, se = rest.estimate([1, standard(others, u[row])])
    t = (v[row] - expected) / np.sqrt(se**2 + rest.ss / rest.df)
    return {
        "point_residual": fit.residuals[row],
        "leverage": fit.leverages[row],
        "cooks_distance": moved @ moved / (2 * fit.ss / fit.df),
        "slope_without": rest.estimate([0, 1 / others.std()])[0],
        "ss_without": rest.ss,
        "t_outlier": t,
        "p_outlier": len(u) * special.fdtrc(1, rest.df, t**2),
    }


def quadratic(points: Points) -> Results:
    u, v, (origin_x, origin_y) = points.u, points.v, points.origin
    fit, scale = polynomial(u, v, 2), u.std()
    zero, at = standard(u, -origin_x), standard(u, points.u0)
    squares = (u - u.mean()) ** 2
    moments = len(u) * np.cov([u, v, squares], ddof=0)
    f, p = fit.test(2)
    return {
        "mean_q": squares.mean(),
        "sxq": moments[2, 0],
        "sqy": moments[2, 1],
        "sqq": moments[2, 2],
        "sqq_beyond": polynomial(u, squares, 1).ss,
        "quadratic_a": origin_y + fit.estimate([1, zero, zero**2])[0],
        "quadratic_b": fit.estimate([0, 1, 2 * zero])[0] / scale,
        "quadratic_c": fit.estimate([0, 0, 1])[0] / scale**2,
        "prediction": origin_y + fit.estimate([1, at, at**2])[0],
        "ss_bend": fit.effects[2] ** 2,
        "ss_quadratic": fit.ss,
        "f_quadratic": f,
        "p_quadratic": p,
        "aic_quadratic": aic(fit.residuals, 3),
    }


def separate_means(points: Points, group: NDArray[np.intp]) -> Results:
    u, v, groups = points.u, points.v, int(group.max()) + 1
    means = (np.bincount(group, v) / np.bincount(group))[group]
    within, df = v - means, len(v) - groups
    # The line through the group means is the line through the points.
    f = polynomial(u, means, 1).ss / (groups - 2) / (within @ within / df)
    return {
        "ss_means": within @ within,
        "f_lack_of_fit": f,
        "p_lack_of_fit": special.fdtrc(groups - 2, df, f),
        "aic_means": aic(within, groups),
    }


def weighted(points: Points, x: Floats, power: int, level: float) -> Results:
    """Scaling each row by the root of its weight makes the fit an ordinary one."""
    u, v, (origin_x, origin_y) = points.u, points.v, points.origin
    w, new = x**power, np.float64(origin_x + points.u0) ** power
    design = np.sqrt(w)[:, None] * np.vander(standard(u), 2, increasing=True)
    fit = Regression.of(design, np.sqrt(w) * v)
    moments = w.sum() * np.cov([u, v], aweights=w, ddof=0)
    critical = np.sqrt(special.fdtri(1, fit.df, level))
    height, se_mean = fit.estimate([1, standard(u, points.u0)])
    at_zero, se_intercept = fit.estimate([1, standard(u, -origin_x)])
    results = {
        "sum_w": w.sum(),
        "sum_wx": w @ (origin_x + u),
        "sum_wy": w @ (origin_y + v),
        "new_weight": new,
        "weighted_mean_x": origin_x + np.average(u, weights=w),
        "weighted_mean_y": origin_y + np.average(v, weights=w),
        "weighted_sxx": moments[0, 0],
        "weighted_sxy": moments[0, 1],
        "weighted_syy": moments[1, 1],
        "ss_total": moments[1, 1],
        "ss_regression": fit.effects[1] ** 2,
        "ss_residual": fit.ss,
        "ms_residual": fit.ss / fit.df,
        "prediction": origin_y + height,
        "p_slope": fit.test(1)[1],
    }
    for name, (estimate, se) in {
        "slope": fit.estimate([0, 1 / u.std()]),
        "intercept": (origin_y + at_zero, se_intercept),
        "mean": (origin_y + height, se_mean),
        "individual": (origin_y + height, np.sqrt(se_mean**2 + fit.ss / fit.df / new)),
    }.items():
        results |= {name: estimate, f"se_{name}": se, f"t_{name}": estimate / se}
        results[f"{name}_lower"], results[f"{name}_upper"] = (
            estimate + np.array([-1, 1]) * critical * se
        )
    return results


def michaelis_menten(points: Points, x: Floats, start: float) -> Results:
    """Both parameters at once, by Levenberg-Marquardt from a rough K."""
    from scipy import optimize

    y = points.v + points.origin[1]
    top = np.abs(y).max()

    def misses(z: Floats) -> Any:
        return z[0] * x / (start * np.exp(z[1]) + x) - y / top

    def slopes(z: Floats) -> Any:
        k = start * np.exp(z[1])
        return np.column_stack([x / (k + x), -z[0] * k * x / (k + x) ** 2])

    near = optimize.least_squares(misses, [1 + start / x.max(), 0], slopes, method="lm").x
    # A sum of squares is too flat at its least to fix more than eight figures. Its slope is not.
    z = optimize.root(lambda z: slopes(z).T @ misses(z), near, tol=1e-14).x
    vmax, k, residuals = top * z[0], start * np.exp(z[1]), -top * misses(z)
    gradient = slopes(z) * [1, -1 / (z[0] * k)]
    products, local = gradient.T @ gradient, Regression.of(gradient, residuals)
    at = points.origin[0] + points.u0
    trials = {"half": k / 2, "double": k * 2}
    return {
        "vmax": vmax,
        "k": k,
        "sum_gg": products[0, 0],
        "sum_gh": products[0, 1],
        "sum_hh": products[1, 1],
        "sum_gy": gradient[:, 0] @ y,
        "determinant": np.linalg.det(local.inverse) ** -2,
        "ss_saturating": residuals @ residuals,
        "ms_saturating": local.ss / local.df,
        "se_vmax": local.estimate([1, 0])[1],
        "se_k": local.estimate([0, 1 / abs(vmax)])[1],
        "prediction": vmax * at / (k + at),
        "aic_saturating": aic(residuals, 2),
        **{f"ss_{n}": Regression.of((x / (t + x))[:, None], y).ss for n, t in trials.items()},
    }
