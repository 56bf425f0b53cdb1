"""What to fit when the plain line will not do."""

from collections.abc import Iterable

from tutor.data.sources import Source
from tutor.errors import InputError, nearest
from tutor.stats.analysis import Analysis
from tutor.stats.diagnostics.advice import with_transforms
from tutor.stats.findings import Findings
from tutor.stats.models import WEIGHTS, Models
from tutor.stats.remedies import fits
from tutor.stats.remedies.comparison import comparison
from tutor.stats.remedies.omission import omission
from tutor.stats.wording import listed

MODELS = ("quadratic", "michaelis-menten", "weighted")
_OTHER_NAMES = {"mm": "michaelis-menten", "michaelis": "michaelis-menten", "wls": "weighted"}


def fit(
    source: Source,
    model: str | None = None,
    *,
    weights: str | None = None,
    without: int | str | Iterable[int] | None = None,
    at: float | str | None = None,
    level: float | str = 0.95,
    digits: int = 5,
    called: str = "FILE",
) -> Findings:
    """Fit one of MODELS, or else the line with and `without` some points, which count from 1."""
    word = str(model or ("weighted" if weights else "")).strip().lower().replace("_", "-")
    word = _OTHER_NAMES.get(word, word)
    if without is not None and word not in ("", "line"):
        raise InputError(f"--without refits the plain line, so leave out either it or {word[:40]}.")
    if without is None and word not in MODELS:
        unknown = f"There is no model called {word[:40]}.{nearest(word, MODELS)} "
        raise InputError(
            f"{unknown * (word not in ('', 'line'))}Name a model ({listed([*MODELS], 'or')}), or "
            "give --without and a point. For the plain line, or a transform, use solve."
        )
    if weights and word != "weighted":
        raise InputError("Only the weighted model takes --weights. Leave that out.")
    models = Models(Analysis(source, at, level=level), "to fit another model")
    if without is not None:
        return omission(models, without, digits)
    if word == "weighted":
        return fits.weighted(models, _weight(weights or "1/x"), digits)
    curve = fits.quadratic if word == "quadratic" else fits.michaelis_menten
    return curve(models, digits, with_transforms(called, source.study))


def compare(source: Source, digits: int = 5) -> Findings:
    """The models that these rows allow, by F where one contains another, and by AIC."""
    return comparison(Models(Analysis(source), "to compare models"), digits)


def _weight(typed: str) -> str:
    text = "".join(typed.lower().split()).replace("²", "^2").replace("**", "^")
    if text not in WEIGHTS:
        raise InputError(
            f"--weights must be {listed(list(WEIGHTS), 'or')}, and not '{typed[:40]}'. "
            "Use 1/x if the variance grows in step with X, and 1/x^2 if the SD does."
        )
    return text
