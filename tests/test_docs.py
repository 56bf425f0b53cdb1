"""The manual's examples run."""

import re

import pytest

from tests.support import ROOT, command
from tutor.stats.graph import graph

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fenced(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"(?m)^tutor (.*?)(?: +#.*)?$", "".join(fenced(page, "sh"))):
        outcome = command(line)
        assert outcome.status == 0, (line, outcome.err)
    for block in fenced(page, "python"):
        exec(block, {})
    for block in fenced(page, "console"):
        line, _, shown = block.removeprefix("$ tutor ").partition("\n")
        assert command(line).out == shown
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_every_quantity_is_in_the_reference():
    reference = (ROOT / "docs" / "solving.md").read_text(encoding="utf-8")
    assert [
        q.name for q in graph("", "ln") if not q.helper and f"`{q.name}`" not in reference
    ] == []
