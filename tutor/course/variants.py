"""Fresh samples, modelled on a source and always labelled as simulated."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from tutor.data.sources import Floats, Sample, Source
from tutor.data.study import Variable
from tutor.data.transforms import TRANSFORMS
from tutor.errors import InputError
from tutor.stats.analysis import Analysis

SIZES = (8, 21)
_TRIES = 2000


def simulate(source: Source, seed: int) -> Sample:
    return Population(source).sample(seed)


class Population:
    """A bivariate normal population with the source's means and spreads."""

    def __init__(self, source: Source) -> None:
        analysis = Analysis(source)
        self._study = source.study
        self._figures = [float(analysis[n]) for n in ("mean_x", "sd_x", "mean_y", "sd_y", "r")]

    def sample(self, seed: int) -> Sample:
        """A small sample, with values inside the ranges that the source observed."""
        study, (mean_x, sd_x, mean_y, sd_y, r) = self._study, self._figures
        random = np.random.default_rng(seed)
        # Beyond these bounds rounding hides the slips, or there is no trend to find.
        rho = np.copysign(np.clip(abs(r), 0.5, 0.85), r)
        for _ in range(_TRIES):
            n = random.integers(*SIZES)
            u, noise = random.standard_normal((2, 20 * n))
            x = _recorded(mean_x + sd_x * u, sd_x, study.x)
            y = _recorded(mean_y + sd_y * (rho * u + np.sqrt(1 - rho**2) * noise), sd_y, study.y)
            x, y = np.array([x, y])[:, np.isfinite(x + y)][:, :n]
            if len(x) == n and np.ptp(x) and np.ptp(y):
                model = study.title.removesuffix(" (simulated)") or "Sample"
                title = f"{model} (simulated, seed {seed})"
                story = f"These {n} pairs of values are simulated, on the model of other data."
                labelled = replace(
                    study,
                    title=title,
                    story=story,
                    source="",
                    provenance="",
                    design="simulated",
                    notes={},
                    lecture_figures={},
                )
                sample = Sample(x, y, labelled)
                if 0.3 <= np.sign(rho) * np.corrcoef(sample.x, sample.y)[0, 1] <= 0.9:
                    return sample
        raise InputError("No plausible sample can be simulated from these data. Leave out --seed.")


def _recorded(fitted: Floats, sd: float, variable: Variable) -> Floats:
    """On the original scale, to the precision of a notebook. NaN where it would be implausible."""
    with np.errstate(all="ignore"):
        raw = TRANSFORMS[variable.transform].backward(fitted) if variable.transform else fitted
        spread = np.subtract(*np.nanpercentile(raw, [84, 16])) / 2 if variable.transform else sd
        places = 1 - Decimal(spread / 2).adjusted()
        if variable.singular:
            # What is counted one by one comes in whole numbers.
            places = min(places, 0)
        values = np.array([round(value, places) for value in raw.tolist()])
        low, high = variable.span or (-np.inf, np.inf)
        allowed = TRANSFORMS[variable.transform].allows(values) if variable.transform else True
        return np.where(allowed & (values >= low) & (values <= high), values, np.nan)
