"""From a document to the files of any format, and from there safely on to the disk."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.documents.html import Html
from tutor.documents.latex import LaTeX
from tutor.documents.markdown import Markdown
from tutor.documents.model import Document, Plot
from tutor.errors import InputError

Files = dict[str, bytes]
_NEEDS = {"pdf": "typst", "docx": "pypandoc"}


def require(form: str) -> None:
    if form in _NEEDS and not find_spec(_NEEDS[form]):
        raise InputError(
            f"The {form} format needs the extra `export`. In the folder of the tutor's source, "
            'run: pip install ".[export]"'
        )


def draw(plot: Plot, kind: str = "png") -> bytes:
    from tutor.documents.images import image

    return image(plot, "svg" if kind == "svg" else "png")


def embedded(plot: Plot, kind: str = "png") -> str:
    media = "svg+xml" if kind == "svg" else kind
    return f"data:image/{media};base64,{b64encode(draw(plot, kind)).decode()}"


def as_text(document: Document, form: str, beside: Callable[[Plot], str]) -> str:
    """HTML holds its own figures. Markdown and LaTeX point to the files that `beside` names."""
    if form == "html":
        return Html(partial(embedded, kind="svg")).page(document)
    return LaTeX(beside).page(document) if form == "tex" else Markdown(beside)(document)


def files(document: Document, form: str, name: str) -> Files:
    """The named file, and any figures that go beside it."""
    require(form)
    if form == "pdf":
        from tutor.documents.pdf import pdf

        return {name: pdf(document, draw)}
    if form == "docx":
        from tutor.documents.word import word

        return {name: word(document, embedded)}
    figures: Files = {}
    stem = re.sub(r"[^\w-]", "-", Path(name).stem)

    def beside(plot: Plot) -> str:
        figures[address := f"{stem}-figure-{len(figures) + 1}.png"] = draw(plot)
        return address

    text = as_text(document, form, beside)
    return figures | {name: f"{text}\n".encode()}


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
