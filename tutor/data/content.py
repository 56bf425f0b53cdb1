"""The folder `problems/`, and reading its TOML files."""

from pathlib import Path
from typing import TypeVar

import msgspec

from tutor.errors import InputError

T = TypeVar("T")

# A wheel carries the folder inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parents[1]
PROBLEMS = next(filter(Path.is_dir, [_PACKAGE / "problems", _PACKAGE.parent / "problems"]))


def read_toml(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=kind)
    except (msgspec.MsgspecError, UnicodeError, OSError) as error:
        raise InputError(f"{path}: {error}") from None
