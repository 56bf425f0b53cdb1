"""The simulations themselves. X and Y are in standard units, so their true SDs start at 1."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special

from tutor.data.sources import Floats
from tutor.documents.model import Block, Layer, Paragraph, Plot, Table
from tutor.stats.floating import Batch
from tutor.stats.plotting import histogram, layer, thinned
from tutor.stats.wording import percent

_DRAWN = 50


@dataclass(frozen=True)
class Outcome:
    blocks: list[Block]
    values: dict[str, Any]


def _places(value: Any) -> str:
    """Chance leaves no more than this worth reading."""
    return f"{round(float(value), 3) + 0:.3f}".replace("-", "−")


def _share(value: Any) -> str:
    return f"{100 * value:.1f}%"


def _response(random: Generator, x: Floats, rho: float) -> Floats:
    y: Floats = rho * x + np.sqrt(1 - rho**2) * random.standard_normal(x.shape)
    return y


def _first(batch: Batch, x_label: str, y_label: str, *under: Layer) -> Plot:
    """The first sample, with its line."""
    x, y = batch.x[:, 0], batch.y[:, 0]
    rows, note = thinned(x, y)
    ends = np.array([x.min(), x.max()])
    line = layer("line", ends, batch["intercept"][0] + batch["slope"][0] * ends)
    layers = (*under, line, layer("points", x[rows], y[rows]))
    return Plot("The first simulated sample", x_label, y_label, layers, note)


def _side_by_side(
    left: Plot, right: Plot, cases: Mapping[str, tuple[str, Batch, float, float]]
) -> Outcome:
    """Two panels on the same axes, and a table. Each case has its true r and true slope."""
    layers = (*left.layers, *right.layers)
    xs, ys = [x for each in layers for x in each.x], [y for each in layers for y in each.y]
    extent = layer("extent", (min(xs), max(xs)), (min(ys), max(ys)))
    left, right = (replace(each, layers=(extent, *each.layers)) for each in (left, right))
    rows = []
    values: dict[str, Any] = {}
    for key, (label, batch, *truths) in cases.items():
        for name, truth in zip(("r", "slope"), truths, strict=True):
            results = {"first": batch[name][0], "mean": batch[name].mean(), "true": truth}
            rows.append((f"{name}, {label}", *map(_places, results.values())))
            values |= {f"{kind}_{name}_{key}": value for kind, value in results.items()}
    header = ("", "first sample", f"mean of {batch.x.shape[1]:,}", "population")
    table = Table(header, (*rows[::2], *rows[1::2]))
    return Outcome([replace(left, beside=right), table], values)


def _told(setup: str, outcome: Outcome, lesson: str) -> Outcome:
    return Outcome([Paragraph(setup), *outcome.blocks, Paragraph(lesson)], outcome.values)


def restricted_range(
    random: Generator, n: int = 60, rho: float = 0.8, keep: float = 0.5, samples: int = 1000
) -> Outcome:
    x = random.standard_normal((n, samples))
    middle = special.ndtri(0.5 + keep * (random.random((n, samples)) - 0.5))
    whole, part = (Batch(each, _response(random, each, rho)) for each in (x, middle))
    # The variance of a normal variable that is cut off at ±c.
    c = special.ndtri(min(0.5 + keep / 2, 1 - 1e-16))
    variance = 1 - 2 * c * np.exp(-(c**2) / 2) / np.sqrt(2 * np.pi) / keep
    weakened = rho * np.sqrt(variance / (1 - rho**2 + rho**2 * variance))
    cases = {
        "whole": ("whole range", whole, rho, rho),
        "middle": ("middle only", part, weakened, rho),
    }
    return _told(
        f"Two studies each take {n} individuals from a population with ρ = {_places(rho)}. One "
        f"samples the whole range of X, and the other only the middle {100 * keep:g}% of "
        "individuals.",
        _side_by_side(
            _first(whole, "X, whole range", "Y"), _first(part, "X, middle only", "Y"), cases
        ),
        "The true line and the scatter about it are the same in both. A narrower range of X leaves "
        "the line less to explain, which pulls r towards 0. The slope is less precise, but not "
        "biased. So compare values of r only between studies with similar ranges.",
    )


def attenuation(
    random: Generator,
    n: int = 60,
    rho: float = 0.8,
    error_x: float = 1,
    error_y: float = 0,
    samples: int = 1000,
) -> Outcome:
    x, slips_x, slips_y = random.standard_normal((3, n, samples))
    exact = Batch(x, _response(random, x, rho))
    rough = Batch(x + error_x * slips_x, exact.y + error_y * slips_y)
    var_x, var_y = 1 + error_x**2, 1 + error_y**2
    cases = {
        "exact": ("no error", exact, rho, rho),
        "measured": ("with error", rough, rho / np.sqrt(var_x * var_y), rho / var_x),
    }
    return _told(
        f"In the population ρ = {_places(rho)}, and X and Y each have an SD of 1. The same {n} "
        f"individuals are measured exactly, and then with random error: its SD is {error_x:g} in X "
        f"and {error_y:g} in Y.",
        _side_by_side(
            _first(exact, "true X", "true Y"), _first(rough, "measured X", "measured Y"), cases
        ),
        "Random error in either variable pulls r towards 0, which is called attenuation. Error in "
        "X also flattens the slope, but error in Y only makes the slope less precise. A larger "
        "sample does not remove the bias.",
    )


def confounder(
    random: Generator, n: int = 60, strength: float = 0.8, effect: float = 0, samples: int = 1000
) -> Outcome:
    z = random.standard_normal((n, samples))
    x = _response(random, z, strength)
    y = _response(random, z, strength) + effect * x
    on_z = (Batch(z, each) for each in (x, y))
    beyond_x, beyond_y = (fit.y - fit["intercept"] - fit["slope"] * z for fit in on_z)
    raw, adjusted = Batch(x, y), Batch(beyond_x, beyond_y)
    slope = effect + strength**2
    cases = {
        "raw": ("ignoring Z", raw, slope / np.sqrt(slope**2 + 1 - strength**4), slope),
        "adjusted": ("allowing for Z", adjusted, effect / np.hypot(effect, 1), effect),
    }
    truth = f"Raising X by 1 changes Y by {effect:g}." if effect else "X has no effect on Y."
    panels = _first(raw, "X", "Y"), _first(adjusted, "X, less Z's part", "Y, less Z's part")
    return _told(
        f"A third variable, Z, drives both X and Y, each with a slope of {strength:g}. {truth} "
        f"Each sample has {n} individuals.",
        _side_by_side(*panels, cases),
        "Ignoring Z, the slope mixes any effect of X with Z's, and nothing in X and Y alone "
        "reveals that. Allowing for Z recovers the effect, but only because Z was known and "
        "measured. Assigning X at random cuts its tie to every Z, known or not.",
    )


def coverage(
    random: Generator, n: int = 32, level: float = 0.95, at: float = 1, samples: int = 10_000
) -> Outcome:
    alpha, beta = 0, 1
    x, errors = random.standard_normal((2, n, samples))
    batch = Batch(x, alpha + beta * x + errors, level, at)
    mean = alpha + beta * at
    new = mean + random.standard_normal(samples)
    truths: dict[str, Any] = {"slope": beta, "mean": mean, "individual": new}
    held = {
        name: (batch[f"{name}_lower"] <= truth) & (truth <= batch[f"{name}_upper"])
        for name, truth in truths.items()
    }
    # At the X where it is worst, the line's miss has this square, in standard errors.
    height = batch["mean_y"] - alpha - beta * batch["mean_x"]
    worst = (n * height**2 + batch["sxx"] * (batch["slope"] - beta) ** 2) / batch["ms_residual"]
    t = batch["t_critical"][0]
    held["line"] = worst <= t**2
    expected = dict.fromkeys(truths, level) | {"line": special.fdtr(2, n - 2, t**2 / 2)}
    labels = {
        "slope": "slope's interval holds β",
        "mean": f"confidence band holds the mean at X = {at:g}",
        "individual": f"prediction band holds a new Y at X = {at:g}",
        "line": "confidence band holds the whole line",
    }
    rows = tuple((labels[name], _share(held[name].mean()), _share(expected[name])) for name in held)
    number, hit = np.arange(1, min(samples, _DRAWN) + 1), held["slope"][:_DRAWN]
    lower, upper = (batch[f"slope_{end}"][:_DRAWN] for end in ("lower", "upper"))
    layers = [
        layer("segments", number[which], lower[which], upper[which], label)
        for which, label in ((hit, "holds β"), (~hit, "misses"))
        if which.any()
    ]
    truth = layer("guide", number[[0, -1]], (beta, beta), label="true slope")
    title = f"The slope's interval in the first {len(number)} simulated samples"
    stated = percent(Decimal(repr(level)), 8)
    plot = Plot(title, "sample", "slope", (truth, *layers))
    values = {f"coverage_{name}": each.mean() for name, each in held.items()}
    return _told(
        f"The true line is Y = X, with normal scatter of SD 1. Each of {samples:,} samples of {n} "
        f"gets its own line, {stated} intervals and bands.",
        Outcome(
            [plot, Table(("how often the", "simulated", "in theory"), rows)],
            values | {"expected_line": expected["line"]},
        ),
        f"{stated} describes the method: any one interval either holds the truth or does not. A "
        f"band is {stated} at each X taken singly. It holds the whole line, at every X at once, "
        "less often than that. The lecture's slide runs the two together.",
    )


def sampling(
    random: Generator, n: int = 24, rho: float = 0.5, level: float = 0.95, samples: int = 10_000
) -> Outcome:
    x = random.standard_normal((n, samples))
    batch = Batch(x, _response(random, x, rho), level)
    r, stated = batch["r"], percent(Decimal(repr(level)), 8)
    low, high = np.quantile(r, [(1 - level) / 2, (1 + level) / 2])
    figures = {
        "mean_r": ("mean of r", r.mean()),
        "sd_r": ("SD of r", r.std(ddof=1)),
    }
    shares = {
        "significant": (f"p ≤ {1 - level:g}, testing ρ = 0", batch["p_r"] <= 1 - level),
        "coverage_fisher": (
            "Fisher's interval holds ρ",
            (batch["r_lower"] <= rho) & (rho <= batch["r_upper"]),
        ),
        "coverage_se_r": (
            "r ± t·SE_r holds ρ",
            abs(r - rho) <= batch["t_critical"] * batch["se_r"],
        ),
    }
    rows = [(label, _places(value)) for label, value in figures.values()]
    rows.append((f"middle {stated} of r", f"{_places(low)} to {_places(high)}"))
    rows += [(label, _share(each.mean())) for label, each in shares.values()]
    plot = histogram(r, "r", f"r in {samples:,} simulated samples", most=25)
    truth = layer("guide", (rho, rho), (0, max(plot.layers[0].y)), label="ρ")
    values = {name: value for name, (_, value) in figures.items()} | {"low_r": low, "high_r": high}
    values |= {name: each.mean() for name, (_, each) in shares.items()}
    test = "the test's power" if rho else "the rate of false alarms, since ρ is 0"
    return _told(
        f"Each of {samples:,} samples takes {n} individuals from a bivariate normal population "
        f"with ρ = {_places(rho)}.",
        Outcome(
            [replace(plot, layers=(*plot.layers, truth)), Table(("", "simulated"), (*rows,))],
            values,
        ),
        "r varies from sample to sample, and more so in small ones. Unless ρ is 0 its distribution "
        "is lopsided, because r cannot pass ±1: that is why its interval uses Fisher's z. The "
        f"share of small p-values is {test}.",
    )
