"""The second engine. It fits the points by QR decomposition, and knows no formula of the graph."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
Results = dict[str, Any]


@dataclass(frozen=True)
class Points:
    """Offsets from an origin near the data, so that doubles keep the digits that matter."""

    origin: tuple[float, float]
    u: Floats
    v: Floats
    # The chosen X and the observed Y, as offsets too.
    u0: float = np.nan
    v0: float = np.nan
    # How many times each point counts.
    count: float = 1.0

    def nudged(self, random: np.random.Generator, size: float = 1e-13) -> "Points":
        """The same points with errors a thousand times those of rounding to doubles."""

        def nudge(value: Any, scale: Any) -> Any:
            return value + size * scale * random.standard_normal(np.shape(value))

        return replace(
            self,
            origin=tuple(nudge(np.array(self.origin), np.abs(self.origin))),
            u=nudge(self.u, np.abs(self.u).max()),
            v=nudge(self.v, np.abs(self.v).max()),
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


def recompute(
    points: Points, level: float, backward: Callable[[Any], Any] | None = None
) -> Results:
    """Every quantity of the fit. What is undefined comes out as NaN, infinite or huge."""
    with np.errstate(all="ignore"):
        results = _describe(points) | _fit(points, level)
        if backward:
            results["prediction_original"] = backward(results["prediction"])
            for name in ("mean", "individual"):
                ends = [backward(results[f"{name}_{end}"]) for end in ("lower", "upper")]
                # A decreasing transform swaps the ends.
                lower, upper = ends[:: 1 if backward(0.6) > backward(0.5) else -1]
                results |= {f"{name}_lower_original": lower, f"{name}_upper_original": upper}
    return results


def _describe(points: Points) -> Results:
    offsets = np.array([points.u, points.v])
    n = points.count * len(points.u)
    rows = offsets + np.array(points.origin)[:, None]
    raw = points.count * rows @ rows.T
    centred = n * np.cov(offsets, ddof=0)
    covariances = centred / (n - 1)
    results = {"n": n, "sum_xy": raw[0, 1], "sxy": centred[0, 1], "covariance": covariances[0, 1]}
    for i, v in enumerate("xy"):
        results |= {
            f"sum_{v}": points.count * rows[i].sum(),
            f"sum_{v}{v}": raw[i, i],
            f"mean_{v}": points.origin[i] + offsets[i].mean(),
            f"s{v}{v}": centred[i, i],
            f"var_{v}": covariances[i, i],
            f"sd_{v}": np.sqrt(covariances[i, i]),
        }
    return results


def _fit(points: Points, level: float) -> Results:
    u, v, count = points.u, points.v, points.count
    origin_x, origin_y = points.origin
    n, scale = count * len(u), np.abs(u).max()
    q, upper = np.linalg.qr(np.column_stack([np.ones_like(u), u / scale]))
    effects = q.T @ v
    df = n - upper.shape[1]
    explained = count * effects[1] ** 2
    unexplained = count * np.linalg.norm(v - q @ effects) ** 2
    total = n * v.var()
    sigma = np.sqrt(unexplained / df)
    t_critical = np.sqrt(special.fdtri(1, df, level))

    def contrast(height: float, run: float) -> tuple[float, float]:
        """The estimate and standard error of any combination of the line's two coefficients."""
        weights = np.linalg.solve(upper.T, [height, run / scale])
        return weights @ effects, sigma * np.linalg.norm(weights) / np.sqrt(count)

    def test(name: str, estimate: float, se: float) -> Results:
        t = np.divide(estimate, se)
        return {name: estimate, f"t_{name}": t, f"p_{name}": special.fdtrc(1, df, t**2)}

    def interval(name: str, estimate: float, se: float) -> Results:
        lower, higher = estimate + np.array([-1, 1]) * t_critical * se
        return {f"se_{name}": se, f"{name}_lower": lower, f"{name}_upper": higher}

    slope, se_slope = contrast(0, 1)
    at_zero, se_intercept = contrast(1, -origin_x)
    at_x0, se_mean = contrast(1, points.u0)
    # r is the slope of the standardised variables.
    r, se_r = np.array([slope, se_slope]) * u.std() / v.std()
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
