"""Putting several files and folders in place: all of them or none, and over nothing."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tutor.errors import InputError


def taken(folder: Path, names: Collection[str], replace: bool) -> list[Path]:
    """What is in the way, which is an error unless it is to be replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and not a folder. Choose another name.")
    found = [path for name in names if (path := folder / name).exists() or path.is_symlink()]
    if found and not replace:
        raise InputError(
            f"{found[0]} is there already. Choose another name for the output, or add --force."
        )
    return found


def install(
    folder: Path, files: Mapping[str, bytes], names: Collection[str], replace: bool
) -> Path | None:
    """Whatever has one of the `names` is moved to a folder of its own, which is returned."""
    old = taken(folder, names, replace)
    aside = next(path for n in count(1) if not (path := folder / f"replaced-{n}").exists())
    with ExitStack() as undo:

        def make(path: Path) -> None:
            if not path.exists():
                make(path.parent)
                path.mkdir()
                undo.callback(path.rmdir)

        def move(source: Path, target: Path) -> None:
            source.rename(target)
            undo.callback(target.rename, source)

        make(folder)
        scratch = Path(
            undo.enter_context(temporary := TemporaryDirectory(prefix=".tutor-", dir=folder))
        )
        for name, content in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        for path in old:
            make(aside)
            move(path, aside / path.name)
        for path in sorted(scratch.iterdir()):
            move(path, folder / path.name)
        undo.pop_all()
    temporary.cleanup()
    return aside if old else None
