"""The bytes of a file, of standard input or of a web address, within the limits."""

import re
import sys
import time
from os import PathLike
from pathlib import Path
from urllib.parse import quote, unquote

from tutor.errors import InputError

MAX_BYTES = 100_000_000
# Seconds of silence from a server, and for a whole download.
PATIENCE = 15.0
DEADLINE = 120.0


def is_address(source: str | PathLike[str]) -> bool:
    return bool(re.match(r"[A-Za-z]{3,}://", str(source)))


def too_large(name: str) -> InputError:
    return InputError(
        f"{name} is past the limit of {MAX_BYTES // 10**6} MB. "
        "Save only the columns that you need, or a sample of the rows."
    )


def read_file(source: str | PathLike[str]) -> tuple[str, bytes]:
    """What to call the file, and its bytes. `-` is standard input."""
    try:
        if str(source) == "-":
            if not sys.stdin or sys.stdin.isatty():
                raise InputError("Nothing is piped in. Try: tutor solve - < data.csv")
            name, data = "standard input", sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            path = Path(source).expanduser()
            if path.stat().st_size > MAX_BYTES:
                raise too_large(path.name)
            with path.open("rb") as file:
                name, data = path.name, file.read(MAX_BYTES + 1)
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {source}: {reason}. Give the path of a data file.") from None
    if len(data) > MAX_BYTES:
        raise too_large(name)
    return name, data


def download(address: str) -> tuple[str, bytes]:
    """As `read_file`. The name leaves out the query, which may hold a private key."""
    from http.client import HTTPException, IncompleteRead
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    if not address.lower().startswith(("http://", "https://")):
        raise InputError("An address must start with https:// or http://. Or give a file's path.")
    name = unquote(re.split("[?#]", address)[0].rstrip("/").rpartition("/")[2])
    stop, data = time.monotonic() + DEADLINE, bytearray()
    try:
        request = Request(quote(address, "%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "tutor"})
        with urlopen(request, timeout=PATIENCE) as response:
            # `length` is what the server has promised and not yet sent.
            while len(data) + (response.length or 0) <= MAX_BYTES:
                if time.monotonic() > stop:
                    raise TimeoutError
                if chunk := response.read1(1 << 20):
                    data += chunk
                elif response.length:
                    raise IncompleteRead(b"")
                else:
                    return name, bytes(data)
    except HTTPError as error:
        error.close()
        reason = f"the server answered {error.code} {error.reason}"
    except IncompleteRead:
        reason = "the server stopped part of the way through"
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        slow = isinstance(cause, TimeoutError)
        reason = "it timed out" if slow else str(getattr(cause, "strerror", None) or cause)
    else:
        raise too_large(name)
    raise InputError(
        f"Cannot download {name}: {reason}. "
        "Check the address, or save the file with a browser and add that."
    )
