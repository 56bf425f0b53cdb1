"""Finding a source by name or by path."""

import os
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from tutor.data.cells import read_grid
from tutor.data.content import PROBLEMS, read_toml
from tutor.data.fetch import is_address
from tutor.data.files import read_records
from tutor.data.layout import find_table
from tutor.data.records import Records, choose
from tutor.data.sources import Sample, Source, Summary
from tutor.data.store import added_names, recall
from tutor.data.study import Study
from tutor.data.transforms import transform_name
from tutor.errors import InputError, nearest

_FOLDER = PROBLEMS / "data"


@dataclass(frozen=True)
class Example:
    """One with no summary has its rows in a CSV file of the same name."""

    study: Study
    summary: dict[str, int | float] | None = None


def built_in_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def source_names() -> list[str]:
    """The examples, and what the user has added."""
    return sorted({*built_in_names(), *added_names()})


def example(name: str) -> Example:
    return read_toml(_FOLDER / f"{name}.toml", Example)


def as_name(word: str | PathLike[str]) -> str:
    return str(word).lower().replace("_", "-")


def load(
    source: str | PathLike[str],
    x: str | None = None,
    y: str | None = None,
    transform_x: str | None = None,
    transform_y: str | None = None,
    *,
    attached: bool = True,
) -> Source:
    """An example or added data by its name, or the rows of a file.

    With `attached=False` an example is the same for everyone, whatever this user has added.
    """
    name, x, y = as_name(source), x or None, y or None
    built_in = name in built_in_names()
    if name in added_names() and (attached or not built_in):
        records, is_attached = recall(name)
        if not (is_attached and built_in):
            return records.chosen(x, y).sample(transform_x, transform_y)
        return _told(records, example(name).study, x, y, transform_x, transform_y)
    if not built_in:
        _check_path(source)
        records = read_records(find_table(read_grid(source)), x, y)
        return records.sample(transform_x, transform_y)
    entry = example(name)
    if entry.summary is None:
        records = read_records(find_table(read_grid(_FOLDER / f"{name}.csv")), None, None)
        sample = _told(records, entry.study, x, y, transform_x, transform_y)
        return Sample(sample.raw_x, sample.raw_y, replace(sample.study, provenance=""))
    if x or y or _changes(entry.study, transform_x, transform_y):
        raise InputError(
            f"{name} is a summary with no rows, so its columns cannot be chosen or transformed. "
            "If you have the rows, attach them with: tutor data add FILE"
        )
    return Summary(entry.study, **entry.summary)


def _check_path(source: str | PathLike[str]) -> None:
    path = Path(source)
    if is_address(source):
        raise InputError("That is a web address. Download it first, with: tutor data add ADDRESS")
    is_word = str(source) != "-" and len(path.parts) < 2 and not path.suffix
    if is_word and not os.path.exists(source):  # noqa: PTH110 (Path.exists can raise)
        raise InputError(
            f"There is no example or file called {source}."
            f"{nearest(as_name(source), source_names())} The command tutor data lists them."
        )


def _changes(study: Study, transform_x: str | None, transform_y: str | None) -> bool:
    return any(
        word is not None and transform_name(word) != variable.transform
        for word, variable in ((transform_x, study.x), (transform_y, study.y))
    )


def _told(
    records: Records,
    study: Study,
    x: str | None,
    y: str | None,
    transform_x: str | None,
    transform_y: str | None,
) -> Sample:
    """The rows with an example's story. Its notes hold only for the fit that they describe."""
    swapped = choose([study.x, study.y], [0, 1], x, y, study.title, fall_back=True) == [1, 0]
    if swapped:
        # X was set or measured first, so a line the other way round shows no cause.
        design = "observational" if study.design == "experiment" else study.design
        study = replace(study, x=study.y, y=replace(study.x, levels=()), at=None, design=design)
        records = replace(records, columns=records.columns[::-1])
    if swapped or _changes(study, transform_x, transform_y):
        study = replace(study, notes={}, lecture_figures={})
    return records.sample(transform_x, transform_y, study)
