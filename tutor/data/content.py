"""The folder `problems/`, and reading its TOML files."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tutor.errors import InputError

T = TypeVar("T")
MAX_CHARACTERS = 1_000_000

# A wheel carries the folder inside the package; a checkout has it alongside.
_PACKAGE = Path(__file__).parents[1]
PROBLEMS = next(filter(Path.is_dir, [_PACKAGE / "problems", _PACKAGE.parent / "problems"]))


def toml_tables(path: Path) -> dict[str, Any]:
    """The message of an error does not name the file, which is left to the caller."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
        if len(text) > MAX_CHARACTERS:
            raise InputError("It is past the limit of 1 MB. Check that it is the right file.")
        return tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{error.strerror}. Give the path of a TOML file.") from None
    except UnicodeError:
        raise InputError("It is not text in UTF-8. Save it as that.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{error}. Write each line like data = "lions".') from None


def read_toml(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.convert(toml_tables(path), kind)
    except (msgspec.MsgspecError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
