"""The second engine. It fits the points by QR decomposition, and knows no formula of the graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
Results = dict[str, Any]


@dataclass(frozen=True)
class Points:
    """Offsets from an origin near the data, so that doubles keep the digits that matter.

    The rows run down the first axis. A second holds several sets of points, to be fitted at once.
    """

    origin: tuple[Any, Any]
    u: Floats
    v: Floats
    # The chosen X and the observed Y, as offsets too.
    u0: Any = np.nan
    v0: Any = np.nan
    # How many times each point counts.
    count: Any = 1.0

    @classmethod
    def stacked(cls, sets: Sequence["Points"]) -> "Points":
        origin, *rest = (np.array([getattr(each, f.name) for each in sets]).T for f in fields(cls))
        return cls(tuple(origin), *rest)

    def trials(self) -> list["Points"]:
        """These points, and then nudged copies, whose results show how firm each result is."""
        random = np.random.default_rng(0)
        return [self, *(self._nudged(random) for _ in range(3))]

    def _nudged(self, random: np.random.Generator, size: float = 1e-13) -> "Points":
        """The same points with errors a thousand times those of rounding to doubles."""

        def nudge(value: Any, scale: Any) -> Any:
            return value + size * scale * random.standard_normal(np.shape(value))

        return replace(
            self,
            origin=tuple(nudge(np.array(self.origin), np.abs(self.origin))),
            u=nudge(self.u, np.abs(self.u).max(axis=0)),
            v=nudge(self.v, np.abs(self.v).max(axis=0)),
            # A transformed point was rounded to a double before the origin came off.
            u0=nudge(self.u0, abs(self.u0) + abs(self.origin[0]) / 100),
            v0=nudge(self.v0, abs(self.v0) + abs(self.origin[1]) / 100),
        )


def from_rows(x: NDArray[Any], y: NDArray[Any]) -> tuple[tuple[Decimal, Decimal], Floats, Floats]:
    return (x[0], y[0]), (x - x[0]).astype(float), (y - y[0]).astype(float)


def from_moments(m: Mapping[str, Decimal]) -> tuple[tuple[Decimal, Decimal], Floats, Floats]:
    """Four points that have exactly these moments when each counts n/4 times."""
    # The Cholesky factor of the moment matrix, applied to two orthogonal patterns of signs.
    first = (m["sxx"] / m["n"]).sqrt()
    shared = m["sxy"] / m["n"] / first
    own = max(m["syy"] / m["n"] - shared**2, Decimal(0)).sqrt()
    one, other = np.array([[1, 1, -1, -1], [1, -1, 1, -1]], dtype=float)
    return (m["mean_x"], m["mean_y"]), float(first) * one, float(shared) * one + float(own) * other


def recompute(points: Points, level: float) -> Results:
    """Every quantity of the fit. What is undefined comes out as NaN, infinite or huge."""
    with np.errstate(all="ignore"):
        return _describe(points) | _fit(points, level)


def _describe(points: Points) -> Results:
    offsets = np.array([points.u, points.v])
    n = points.count * len(points.u)
    rows = offsets + np.array(points.origin)[:, None]
    deviations = offsets - offsets.mean(axis=1, keepdims=True)
    raw, centred = (
        points.count * np.array([[(p * q).sum(axis=0) for q in each] for p in each])
        for each in (rows, deviations)
    )
    covariances = centred / (n - 1)
    results = {"n": n, "sum_xy": raw[0, 1], "sxy": centred[0, 1], "covariance": covariances[0, 1]}
    for i, v in enumerate("xy"):
        results |= {
            f"sum_{v}": points.count * rows[i].sum(axis=0),
            f"sum_{v}{v}": raw[i, i],
            f"mean_{v}": points.origin[i] + offsets[i].mean(axis=0),
            f"s{v}{v}": centred[i, i],
            f"var_{v}": covariances[i, i],
            f"sd_{v}": np.sqrt(covariances[i, i]),
        }
    return results


def _fit(points: Points, level: float) -> Results:
    u, v, count = points.u, points.v, points.count
    origin_x, origin_y = points.origin
    n, scale = count * len(u), np.abs(u).max(axis=0)
    # NumPy wants the sets of points along the first axis, so each array is turned on the way.
    q, upper = np.linalg.qr(np.array([np.ones_like(u), u / scale]).T)
    effects = (q.mT @ v.T[..., None])[..., 0].T
    df = n - upper.shape[-1]
    explained = count * effects[1] ** 2
    unexplained = count * np.square(v - (q @ effects.T[..., None])[..., 0].T).sum(axis=0)
    total = n * v.var(axis=0)
    sigma = np.sqrt(unexplained / df)
    t_critical = np.sqrt(special.fdtri(1, df, level))

    def contrast(height: float, run: float) -> tuple[float, float]:
        """The estimate and standard error of any combination of the line's two coefficients."""
        combination = np.array(np.broadcast_arrays(height, run / scale)).T
        weights = np.linalg.solve(upper.mT, combination[..., None])[..., 0].T
        return (weights * effects).sum(axis=0), sigma * np.hypot(*weights) / np.sqrt(count)

    def test(name: str, estimate: float, se: float) -> Results:
        t = np.divide(estimate, se)
        return {name: estimate, f"t_{name}": t, f"p_{name}": special.fdtrc(1, df, t**2)}

    def interval(name: str, estimate: float, se: float) -> Results:
        lower, higher = (estimate + side * t_critical * se for side in (-1, 1))
        return {f"se_{name}": se, f"{name}_lower": lower, f"{name}_upper": higher}

    slope, se_slope = contrast(0, 1)
    at_zero, se_intercept = contrast(1, -origin_x)
    at_x0, se_mean = contrast(1, points.u0)
    # r is the slope of the standardised variables.
    r, se_r = np.array([slope, se_slope]) * u.std(axis=0) / v.std(axis=0)
    z_critical, se_z = np.sqrt(2) * special.erfinv(level), np.power(n - 3, -0.5)
    # Fisher's interval by the addition rule for tanh, without leaving the scale of r.
    reach = np.tanh(z_critical * se_z)
    f = (effects[1] / sigma) ** 2 * count
    return {
        **test("r", r, se_r),
        **test("slope", slope, se_slope),
        **test("intercept", origin_y + at_zero, se_intercept),
        **interval("slope", slope, se_slope),
        **interval("intercept", origin_y + at_zero, se_intercept),
        **interval("mean", origin_y + at_x0, se_mean),
        **interval("individual", origin_y + at_x0, np.hypot(se_mean, sigma)),
        "prediction": origin_y + at_x0,
        "residual": points.v0 - at_x0,
        "se_r": se_r,
        "r_squared": explained / (explained + unexplained),
        "adj_r_squared": 1 - sigma**2 / (total / (n - 1)),
        "fisher_z": np.arcsinh(np.copysign(np.sqrt(explained / unexplained), slope)),
        "se_z": se_z,
        "z_critical": z_critical,
        "r_lower": (r - reach) / (1 - r * reach),
        "r_upper": (r + reach) / (1 + r * reach),
        "df": df,
        "df_total": df + 1,
        "ss_total": total,
        "ss_regression": explained,
        "ss_residual": unexplained,
        "ms_regression": explained,
        "ms_residual": sigma**2,
        "residual_sd": sigma,
        "f": f,
        "p_f": 2 * special.stdtr(df, -np.sqrt(f)),
        "t_critical": t_critical,
    }
