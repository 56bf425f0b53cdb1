"""The figures of the checks, as R gives them. Both engines agree on each."""

from decimal import Decimal
from functools import cached_property

import numpy as np

from tutor.algebra.arithmetic import precisely
from tutor.stats.diagnostics import shapiro
from tutor.stats.diagnostics.signs import Signs
from tutor.stats.models import Models, Worksheet

QUARTILES = ("residual_min", "residual_q1", "residual_median", "residual_q3", "residual_max")


class Measures:
    def __init__(self, models: Models) -> None:
        self.models = models
        self.signs = Signs(models.points.u, models.points.v)
        self.perfect = models.is_nothing(models.analysis["ss_residual"])

    @cached_property
    def values(self) -> dict[str, Decimal]:
        """What is undefined for these data is left out."""
        models = self.models
        values = self._shapiro("x", models.points.u) | self._shapiro("y", models.points.v)
        if self.perfect:
            return values
        line = models.line
        residuals = line.values["e"].astype(float)
        values |= self._quartiles(residuals.argsort()) | self._shapiro("residuals", residuals)
        if not line.why_undefined("breusch_pagan"):
            values |= _read(line, "breusch_pagan", "p_breusch_pagan")
        for sheet, ss, test in (
            (models.quadratic, "ss_quadratic", "quadratic"),
            (models.separate_means, "ss_means", "lack_of_fit"),
        ):
            if sheet and models.is_nothing(sheet[ss]):
                # F is infinite.
                values[f"p_{test}"] = Decimal(0)
            elif sheet:
                values |= _read(sheet, f"f_{test}", f"p_{test}")
        if self.signs.lone is None:
            sheet = models.point(self.signs.most_influential)
            values["max_cooks_distance"] = sheet["cooks_distance"]
            values |= _read(sheet, "leverage", "slope_without")
        if models.n > 3:
            sheet = models.point(self.signs.farthest)
            if not models.is_nothing(sheet["ss_without"]):
                values |= {"t_outlier": sheet["t_outlier"]}
                values |= {"p_outlier": min(sheet["p_outlier"], Decimal(1))}
        return values

    def _shapiro(self, name: str, column: np.ndarray) -> dict[str, Decimal]:
        if self.models.n > shapiro.MOST:
            return {}
        w, p = (Decimal(repr(value)) for value in shapiro.shapiro(column))
        return {f"shapiro_{name}": w, f"p_shapiro_{name}": p}

    def _quartiles(self, order: np.ndarray) -> dict[str, Decimal]:
        """R's type 7: the k-th of n values is the (k − 1)/(n − 1) quantile."""
        line, values = self.models.line, {}
        for index, name in enumerate(QUARTILES):
            place, quarters = divmod(index * (len(order) - 1), 4)
            below, above = line.values["e"][order[[place, place + bool(quarters)]]]
            with precisely():
                # Sixty digits leave 1e-59 where the residual is exactly 0.
                value = below + (above - below) * quarters / 4
                values[name] = value * (not self.models.is_nothing((value * 10**8) ** 2))
            line.confirm(f"quartile_{index}", values[name])
        return values


def _read(sheet: Worksheet, *names: str) -> dict[str, Decimal]:
    return {name: sheet[name] for name in names}
