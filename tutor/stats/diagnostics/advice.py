"""The commands to try next. A transform is offered only once it has been tried, and helps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tutor.data.sources import Floats, Sample
from tutor.data.study import Study
from tutor.data.transforms import TRANSFORMS
from tutor.errors import InputError
from tutor.stats.diagnostics.signs import Signs
from tutor.stats.models import half_saturation
from tutor.stats.numeric_models import Regression, polynomial

# For X and for Y, the plainest first.
_CANDIDATES = (("", "ln"), ("ln", "ln"), ("ln", ""), ("", "sqrt"), ("sqrt", ""))
_MOST_TRIED = 2000


def with_transforms(source: str, study: Study, x: str = "", y: str = "") -> str:
    """The words that name these data, on their own scales unless others are given."""
    scales = {"x": x or study.x.transform, "y": y or study.y.transform}
    return source + "".join(f" --transform-{v} {name}" for v, name in scales.items() if name)


@dataclass(frozen=True)
class Advice:
    sample: Sample
    # How a command names the data, apart from any transforms.
    called: str

    @property
    def source(self) -> str:
        return with_transforms(self.called, self.sample.study)

    @property
    def ranks(self) -> str:
        return f"solve {self.source} --ask ranks"

    def without(self, rows: list[int]) -> str:
        return f"fit {self.source} --without {','.join(str(row + 1) for row in sorted(rows))}"

    @cached_property
    def transform(self) -> tuple[str, ...]:
        sample, study = self.sample, self.sample.study
        rows = np.random.default_rng(0).permutation(len(sample.x))[:_MOST_TRIED]

        def rescaled(values: Floats, already: str, name: str) -> Floats | None:
            if name and (already or not TRANSFORMS[name].allows(values).all()):
                return None
            column: Floats = TRANSFORMS[name].forward(values[rows]) if name else values[rows]
            return column - column[0] if np.ptp(column) else None

        tried = {}
        for x, y in (("", ""), *_CANDIDATES):
            u, v = (
                rescaled(sample.x, study.x.transform, x),
                rescaled(sample.y, study.y.transform, y),
            )
            if u is not None and v is not None:
                tried[x, y] = Signs(u, v)
        # A worse bend can slip past the tests, since it swells the scatter that it is judged by.
        if (plain := tried.get(("", ""))) and plain.curve == "clear":
            tried = {k: v for k, v in tried.items() if v is plain or v.bend < plain.bend / 2}
        troubles = {scales: signs.troubles for scales, signs in tried.items()}
        best = min(troubles, key=troubles.__getitem__, default=("", ""))
        # It must leave the relation straight, with at most one lesser fault.
        if best == ("", "") or troubles[best] > 3:
            return ()
        return (f"diagnose {with_transforms(self.called, study, *best)}",)

    def for_curve(self, bend: str) -> tuple[str, ...]:
        study, commands = self.sample.study, [*self.transform]
        plain = not (study.x.transform or study.y.transform)
        if bend == "down" and plain and self._levels_off():
            commands.append(f"fit {self.source} michaelis-menten")
        elif bend:
            commands.append(f"fit {self.source} quadratic")
        return (*commands, f"compare {self.source}")

    def _levels_off(self) -> bool:
        """Whether a Michaelis-Menten curve fits nearly as well as a quadratic, or better."""
        x, y = self.sample.x, self.sample.y
        try:
            _, k = half_saturation(x, y)
        except InputError:
            return False
        return bool(Regression.of((x / (k + x))[:, None], y).ss < 1.2 * polynomial(x, y, 2).ss)

    def for_fan(self, widens: bool) -> tuple[str, ...]:
        weights = "" if widens else " --weights x"
        weighted = [f"fit {self.source} weighted{weights}"] * bool(self.sample.x.min() > 0)
        return (*self.transform, *weighted) or (self.ranks,)
