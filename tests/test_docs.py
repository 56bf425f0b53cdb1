"""The manual's examples run."""

import re

import pytest

from tests import reference
from tests.support import ROOT, command

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fenced(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for spec in fenced(page, "toml")[:1]:
        (tmp_path / "midterm.toml").write_text(spec, encoding="utf-8")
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


def test_the_reference_is_up_to_date():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page()
