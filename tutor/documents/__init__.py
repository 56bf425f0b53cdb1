"""One document model, and the writers that it feeds."""

from pathlib import Path
from pkgutil import iter_modules

# The typeset formats, found without importing them.
PAGES = tuple(module.name for module in iter_modules([str(Path(__file__).with_name("formats"))]))
# The format that a file's ending implies.
FORMATS = {".txt": "text"} | {f".{form}": form for form in ("json", *PAGES)}
