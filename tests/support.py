"""What several test files share."""

import csv
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from tutor.terminal.cli import run

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the reference files in ../shared may not be redistributed"
)


def shared_table(name):
    """The rows of a tab-separated reference file, or none where it is absent."""
    path = SHARED / name
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def prose(self):
        """The output without its line breaks."""
        return " ".join(self.out.split())


def command(line, typed=""):
    """Run `tutor LINE` in this process, with `typed` piped in."""
    with CliRunner().isolation(input=typed) as (out, err, _):
        status = run(shlex.split(line))
        return Outcome(status, out.getvalue().decode(), err.getvalue().decode())
