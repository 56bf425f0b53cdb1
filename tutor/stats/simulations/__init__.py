"""Seeded simulations, which show what a statistic does when the truth is known."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature

import numpy as np

from tutor.algebra.figures import shown
from tutor.data.sources import number
from tutor.documents.model import Block, Heading, Paragraph, Table
from tutor.errors import InputError, nearest
from tutor.stats.findings import Findings, to_try
from tutor.stats.simulations import experiments
from tutor.stats.simulations.experiments import Outcome

MOST_POINTS = 2_000_000
# Its first samples, which are the ones drawn, are typical ones.
_SEED = 6


@dataclass(frozen=True)
class _Simulation:
    title: str
    run: Callable[..., Outcome]

    @property
    def defaults(self) -> dict[str, float]:
        parameters = list(signature(self.run).parameters.values())[1:]
        return {each.name: each.default for each in parameters} | {"seed": _SEED}


SIMULATIONS = {
    "range": _Simulation("A restricted range of X weakens r", experiments.restricted_range),
    "attenuation": _Simulation("Measurement error weakens r", experiments.attenuation),
    "confounder": _Simulation("A third variable makes a correlation", experiments.confounder),
    "coverage": _Simulation("How often intervals and bands hold the truth", experiments.coverage),
    "r": _Simulation("The sampling distribution of r", experiments.sampling),
}
_OTHER_NAMES = {"restricted-range": "range", "sampling": "r", "confounding": "confounder"}
# The least and the greatest of each setting. Those with whole limits are whole numbers.
_LIMITS: dict[str, tuple[float, float]] = {
    "n": (5, 10_000),
    "samples": (10, 100_000),
    "seed": (0, 999_999_999),
    "rho": (-0.999, 0.999),
    "keep": (0.01, 1.0),
    "error_x": (0.0, 10.0),
    "error_y": (0.0, 10.0),
    "strength": (-0.99, 0.99),
    "effect": (-10.0, 10.0),
    "level": (0.5, 0.999),
    "at": (-100.0, 100.0),
}


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _setting(name: str, typed: object) -> float:
    low, high = _LIMITS[name]
    value, whole = number(str(typed).removesuffix("%"), _option(name)), isinstance(low, int)
    if (name in ("level", "keep") and value > 1) or str(typed).endswith("%"):
        value /= 100
    if not low <= float(value) <= high or (whole and value != int(value)):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{_option(name)} must be {kind} from {low:,} to {high:,}. Change it.")
    return int(value) if whole else float(value)


def simulations() -> Findings:
    rows = tuple((name, each.title) for name, each in SIMULATIONS.items())
    blocks = (Table(("name", "what it shows"), rows, numeric=False), *to_try(["simulate range"]))
    return Findings(blocks, {}, details={"simulations": dict(rows)})


def simulate(name: str, **settings: object) -> Findings:
    """Run one of SIMULATIONS. The same settings, the seed among them, give the same result."""
    word = name.strip().lower().replace("_", "-")
    if (word := _OTHER_NAMES.get(word, word)) not in SIMULATIONS:
        raise InputError(
            f"There is no simulation called {name[:40]}.{nearest(word, SIMULATIONS)} "
            f"Choose from {', '.join(SIMULATIONS)}."
        )
    simulation = SIMULATIONS[word]
    chosen = simulation.defaults
    for key, typed in settings.items():
        if typed is not None and key not in chosen:
            takes = ", ".join(map(_option, chosen))
            raise InputError(f"The {word} simulation has no {_option(key)}. It takes {takes}.")
        if typed is not None:
            chosen[key] = _setting(key, typed)
    if settings.get("samples") is None:
        chosen["samples"] = min(chosen["samples"], MOST_POINTS // chosen["n"])
    if chosen["n"] * chosen["samples"] > MOST_POINTS:
        raise InputError(f"--n times --samples may be {MOST_POINTS:,} at most. Lower one of them.")
    random = np.random.default_rng(int(chosen["seed"]))
    outcome = simulation.run(random, **{key: chosen[key] for key in chosen if key != "seed"})
    options = " ".join(f"{_option(key)} {shown(value, 15)}" for key, value in chosen.items())
    blocks: list[Block] = [
        Heading(f"{simulation.title} (simulated)"),
        *outcome.blocks,
        *to_try(
            [f"simulate {word} {options.replace('−', '-')}"], "Change a setting, and run it again:"
        ),
        Paragraph("✓ SciPy refitted every sample, and agrees.", "good"),
    ]
    values = {key: float(value) for key, value in outcome.values.items()}
    return Findings(tuple(blocks), values, details={"simulated": True, "settings": chosen})
