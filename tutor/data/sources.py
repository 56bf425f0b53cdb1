"""The two kinds of source: the rows themselves, or only some summary figures."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tutor.algebra.figures import written
from tutor.algebra.spelling import plain, two_readings
from tutor.data.study import Study, Variable
from tutor.data.transforms import TRANSFORMS, transform_name
from tutor.errors import InputError, nearest

Floats: TypeAlias = NDArray[np.float64]

MAX_ROWS = 1_000_000
MAX_N = 1_000_000_000
# Within this size, products of sums of squares stay inside a calculator's range.
LARGEST = 1e50

CENTRED = ("sxx", "syy", "sxy")
# The six figures that fix a fit.
MOMENTS = ("n", "mean_x", "mean_y", *CENTRED)
# What a summary may give, with other spellings. Where figures overlap, earlier ones are trusted.
FIGURES = {
    "n": "", "df": "dfres dfresidual",
    "sum_x": "", "sum_y": "", "mean_x": "xbar", "mean_y": "ybar",
    "sxx": "ssx ssxx", "syy": "ssy ssyy", "sxy": "ssxy spxy sp",
    "sum_xx": "sumx2", "sum_yy": "sumy2", "sum_xy": "",
    "sd_x": "sx", "sd_y": "sy", "var_x": "sx2", "var_y": "sy2", "covariance": "cov",
    "r": "", "slope": "b b1 m", "intercept": "a b0",
    "ss_total": "sst sstot", "ss_regression": "ssreg", "ss_residual": "ssres sse rss",
    "ms_residual": "msres mse", "residual_sd": "s", "se_slope": "seb", "r_squared": "r2",
    "ms_regression": "msreg", "f": "", "t_slope": "t tb tr", "se_intercept": "sea",
    "spearman": "rs", "sum_d2": "sumdd", "rank_sxx": "suu", "rank_syy": "svv", "rank_sxy": "suv",
}  # fmt: skip
_FIGURE_NAMES = {
    word: name
    for name, others in FIGURES.items()
    for word in [name.replace("_", ""), *others.split()]
}


def number(value: object, what: str) -> Decimal:
    """A finite number, with exactly the digits that were typed."""
    text = plain(str(value)[:100]).strip()
    if readings := two_readings(text):
        raise InputError(f"{what} could be {readings}. Write one of those.")
    try:
        figure = Decimal(text.replace(",", ".", 1))
    except InvalidOperation:
        figure = Decimal("nan")
    if not figure.is_finite():
        raise InputError(f"{what} must be a number such as 12.5, and not '{text}'.")
    if figure and abs(figure.adjusted()) > 120:
        raise InputError(f"{what} is outside the limits, 1e-120 to 1e120. Change its unit.")
    return figure if figure else Decimal(0)


def _check_size(n: int | Decimal, most: int) -> None:
    if n != int(n):
        raise InputError(f"n counts pairs of values, so it must be a whole number, and not {n}.")
    if n < 3:
        raise InputError(
            f"n is {n}, and at least 3 pairs of values are needed: "
            "a line through two points leaves nothing to estimate the scatter from."
        )
    if n > most:
        raise InputError(f"n is past the limit of {most:,}. Use a sample of the data.")


def constant(role: str, name: str) -> InputError:
    consequence = "no slope can be fitted" if role == "X" else "there is nothing to explain"
    called = f" ({name})" if name != role else ""
    return InputError(
        f"{role}{called} does not vary, so {consequence} and r is undefined. "
        f"Use data with at least two different values of {role}."
    )


@dataclass(frozen=True, init=False)
class Summary:
    """Whatever figures an exercise gives, such as `Summary(n=24, r=0.534)`.

    `scale_y="ln"` says that the figures are those of ln(Y), and likewise `scale_x`.
    """

    figures: dict[str, Decimal]
    study: Study

    def __init__(self, study: Study | None = None, /, **given: object) -> None:
        study = study or Study(
            x=Variable("X", transform=transform_name(str(given.pop("scale_x", "")))),
            y=Variable("Y", transform=transform_name(str(given.pop("scale_y", "")))),
        )
        figures: dict[str, Decimal] = {}
        for word, value in given.items():
            name = _figure_name(word)
            if name in figures:
                raise InputError(f"The summary gives {name} twice. Keep one.")
            if value is not None:
                figures[name] = _figure(name, value)
        if not figures:
            raise InputError("The summary is empty. Give figures such as n=24,r=0.534.")
        for name, used_up in (("n", 0), ("df", 2)):
            if name in figures:
                _check_size(figures[name] + used_up, MAX_N)
                figures[name] = Decimal(int(figures[name]))
        for name in ("r", "spearman"):
            if name in figures and abs(figures[name]) > 1:
                raise InputError(
                    f"{name} is {written(figures[name])}, but it lies from −1 to 1. Check it."
                )
        object.__setattr__(self, "figures", {k: figures[k] for k in FIGURES if k in figures})
        object.__setattr__(self, "study", study)

    @classmethod
    def parse(cls, text: str, x: str | None = None, y: str | None = None) -> "Summary":
        """Read "n=24, r=0.534". A comma that is not followed by a name is a decimal comma."""
        text = re.sub(r"\s*=\s*", "=", plain(text).replace("Σ", "sum").strip(" ,;"))
        given: dict[str, str] = {}
        for item in re.split(r"[,;\s]+(?=[^\d,;\s])", text) if text else ():
            word, equals, value = item.partition("=")
            if not equals:
                raise InputError(f"'{item[:40]}' is not name=value. Write it like n=24,r=0.534.")
            if word in given:
                raise InputError(f"The summary gives {word} twice. Keep one.")
            given[word] = value
        summary = cls(**given)
        named = Study(
            replace(Variable.called(x or "X"), transform=summary.study.x.transform),
            replace(Variable.called(y or "Y"), transform=summary.study.y.transform),
        )
        return cls(named, **summary.figures)


def _figure(name: str, value: object) -> Decimal:
    """Some printouts give R² as a percentage."""
    if name == "r_squared" and str(value).endswith("%"):
        return number(str(value)[:-1], name).scaleb(-2)
    return number(value, name)


def _figure_name(word: str) -> str:
    if name := _FIGURE_NAMES.get(re.sub("[_^-]", "", word.lower())):
        return name
    known = ", ".join(FIGURES)
    raise InputError(
        f"A summary has no figure {word[:40]}.{nearest(word, FIGURES)} It takes {known}."
    )


@dataclass(frozen=True, init=False, eq=False)
class Sample:
    """Paired values. `x` and `y` are as they enter the fit, after any transforms."""

    x: Floats
    y: Floats
    raw_x: Floats
    raw_y: Floats
    study: Study

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        study: Study | None = None,
        *,
        transform_x: str | None = None,
        transform_y: str | None = None,
    ) -> None:
        study = study or Study(_named(x, "X"), _named(y, "Y"))
        raw_x, raw_y = _column(x, "X"), _column(y, "Y")
        if len(raw_x) != len(raw_y):
            raise InputError(
                f"X has {len(raw_x)} values and Y has {len(raw_y)}. Give them in pairs."
            )
        _check_size(len(raw_x), MAX_ROWS)
        variable_x, fitted_x = _transformed(raw_x, study.x, transform_x, "X")
        variable_y, fitted_y = _transformed(raw_y, study.y, transform_y, "Y")
        study = replace(study, x=variable_x, y=variable_y)
        vars(self).update(x=fitted_x, y=fitted_y, raw_x=raw_x, raw_y=raw_y, study=study)

    @cached_property
    def decimals(self) -> dict[str, NDArray[np.object_]]:
        """Each value as the decimal that was typed: 0.1, and not the nearest double."""
        columns = {"x": self.x, "y": self.y}
        return {
            name: np.fromiter(map(Decimal, map(repr, column.tolist())), object, len(column))
            for name, column in columns.items()
        }


def _named(values: object, role: str) -> Variable:
    """A data frame's column brings its name along."""
    name = getattr(values, "name", None)
    return Variable(name if isinstance(name, str) and name else role)


def _column(values: ArrayLike, role: str) -> Floats:
    try:
        column: Floats = np.ma.filled(np.ma.array(values, dtype=float, copy=True), np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{role} must be a list of numbers: {error}.") from None
    if column.ndim != 1:
        raise InputError(f"{role} must be one flat list of numbers.")
    if not (finite := np.isfinite(column)).all():
        place = finite.argmin() + 1
        raise InputError(f"Value {place} of {role} is missing or infinite. Leave that pair out.")
    column.flags.writeable = False
    return np.asarray(column)


def _transformed(
    raw: Floats, variable: Variable, word: str | None, role: str
) -> tuple[Variable, Floats]:
    name = variable.transform if word is None else transform_name(word)
    fitted = raw
    if name:
        transform = TRANSFORMS[name]
        if not (allowed := transform.allows(raw)).all():
            place = allowed.argmin()
            raise InputError(
                f"Value {place + 1} of {variable.name} is {raw[place]:g}, "
                f"but {name} needs {transform.needs}."
            )
        with np.errstate(all="ignore"):
            fitted = transform.forward(raw)
    if fitted.min() == fitted.max():
        raise constant(role, variable.name)
    if np.abs(fitted).max() > LARGEST or np.ptp(fitted) < 1 / LARGEST:
        raise InputError(f"{variable.name} is outside the limits, 1e-50 to 1e50. Change its unit.")
    return replace(variable, transform=name, span=(float(raw.min()), float(raw.max()))), fitted


Source: TypeAlias = Sample | Summary
