"""Finding a source by name or by path."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from tutor.data.content import PROBLEMS, read_toml
from tutor.data.files import read_sample
from tutor.data.sources import Sample, Source, Summary
from tutor.data.study import Study
from tutor.data.transforms import transform_name
from tutor.errors import InputError, nearest


@dataclass(frozen=True)
class _Entry:
    study: Study
    summary: dict[str, int | float] | None = None


def built_in_names() -> list[str]:
    return sorted(path.stem for path in (PROBLEMS / "data").glob("*.toml"))


def load(
    source: str | PathLike[str],
    x: str | None = None,
    y: str | None = None,
    transform_x: str | None = None,
    transform_y: str | None = None,
) -> Source:
    """A built-in example by its name, or the rows of a file."""
    name = str(source).lower().replace("_", "-")
    if name not in built_in_names():
        path = Path(source)
        if not path.suffix and len(path.parts) < 2 and len(name) < 100 and not path.exists():
            raise InputError(
                f"There is no example or file called {source}.{nearest(name, built_in_names())} "
                f"The examples are {', '.join(built_in_names())}."
            )
        return read_sample(path, x, y, transform_x, transform_y)
    entry = read_toml(PROBLEMS / "data" / f"{name}.toml", _Entry)
    if entry.summary is None:
        import numpy as np

        rows = np.loadtxt(
            PROBLEMS / "data" / f"{name}.csv", delimiter=",", skiprows=1, usecols=(-2, -1)
        )
        return Sample(
            rows[:, 0], rows[:, 1], entry.study, transform_x=transform_x, transform_y=transform_y
        )
    changed = any(
        word is not None and transform_name(word) != variable.transform
        for word, variable in ((transform_x, entry.study.x), (transform_y, entry.study.y))
    )
    if x or y or changed:
        raise InputError(
            f"{name} is a summary with no rows, so its columns cannot be chosen or transformed. "
            "Give a file of the rows instead."
        )
    return Summary(entry.study, **entry.summary)
