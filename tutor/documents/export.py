"""From a document to the files of any format, and from there safely on to the disk."""

import re
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.documents.model import Document, Plot
from tutor.documents.writer import Format, draw
from tutor.errors import InputError

Files = dict[str, bytes]


def format_of(form: str) -> Format:
    found: Format = import_module(f"tutor.documents.formats.{form}").FORMAT
    return found


def require(form: str) -> None:
    if (needs := format_of(form).needs) and not find_spec(needs):
        raise InputError(
            f"The {form} format needs the extra `export`. In the folder of the tutor's source, "
            'run: pip install ".[export]"'
        )


def files(document: Document, form: str, name: str) -> Files:
    """The named file, and any figures that go beside it."""
    require(form)
    figures: Files = {}
    stem = re.sub(r"[^\w-]", "-", Path(name).stem)

    def beside(plot: Plot) -> str:
        figures[address := f"{stem}-figure-{len(figures) + 1}.png"] = draw(plot)
        return address

    content = format_of(form).write(document, beside)
    return figures | {name: f"{content}\n".encode() if isinstance(content, str) else content}


def save(folder: Path, contents: Mapping[str, bytes]) -> None:
    """No file takes its place until all of them have been written in full."""
    if len(contents) == 1 and (device := folder / next(iter(contents))).is_char_device():
        device.write_bytes(*contents.values())
        return
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Make it first, or choose another place.")
    for name in contents:
        if (folder / name).is_dir():
            raise InputError(f"{folder / name} is a folder. Give the name of a file.")
    with TemporaryDirectory(prefix=".tutor-", dir=folder) as scratch:
        for name, content in contents.items():
            Path(scratch, name).write_bytes(content)
        for name in contents:
            Path(scratch, name).replace(folder / name)
