"""Record the dialogues in transcripts/ again: python -m tests.transcripts [FILE ...]

A line that starts with "$ tutor" is a command, and one that starts with a prompt is typed in.
Everything else is what the tutor said.
"""

import contextlib
import os
import re
import sys
import tempfile
from pathlib import Path
from unittest import mock

from tests.support import ROOT, command

TRANSCRIPTS = sorted((ROOT / "transcripts").glob("*.txt"))


def replay(text):
    recorded = []
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(ROOT / "transcripts"):
        terminal = {"TUTOR_HOME": home, "LANG": "C.UTF-8", "LC_ALL": "", "TERM": "xterm"}
        for part in re.split(r"(?m)^\$ tutor\b", text)[1:]:
            line, _, said = part.partition("\n")
            typed = "".join(f"{each}\n" for each in re.findall(r"(?m)^(?:tutor)?› ?(.*)$", said))
            with mock.patch.dict(os.environ, terminal, NO_COLOR=""):
                outcome = command(line, typed)
            recorded.append(f"$ tutor{line}\n{outcome.out}{outcome.err}")
    return "\n".join(recorded)


if __name__ == "__main__":
    for path in [Path(name).resolve() for name in sys.argv[1:]] or TRANSCRIPTS:
        path.write_text(replay(path.read_text(encoding="utf-8")), encoding="utf-8")
