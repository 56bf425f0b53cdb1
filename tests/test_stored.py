"""What each release stored for its users still opens, whole. Never edit the files in stored/."""

import csv
import json
import shutil

import pytest

import tutor
from tests.exams import parts, write_sheet
from tests.support import ROOT, command
from tutor.home import home


@pytest.fixture(params=sorted((ROOT / "tests/stored").iterdir()), ids=lambda path: path.name)
def stored(request):
    shutil.copytree(request.param / "home", home())
    return request.param


def test_the_record(stored):
    progress = json.loads(command("progress --format json").out)
    assert (progress["attempts"], progress["slips"]) == (5, {"b-over-syy": 1})
    assert "go on with lesson 1" in progress["next"]


def test_added_data(stored):
    assert tutor.load("plants").y.tolist() == [2.1, 2.9, 5.2, 5.4, 7.7, 7.1]
    assert tutor.load("plants", y="pH").y.tolist() == [7, 7.1, 6.8, 6.9, 7.3, 7.2, 7]


def test_a_spec(stored, tmp_path):
    outcome = command(f"exam {stored / 'spec.toml'} --format md -o {tmp_path / 'out'}")
    assert outcome.status == 0, outcome.err
    old, new = (
        [(part["label"], part.get("quantity"), part["marks"]) for part in parts(record[0])]
        for folder in (stored, tmp_path / "out")
        for record in [json.loads((folder / "exam.json").read_bytes())["versions"]]
    )
    assert old == new


def test_an_exam_is_graded(stored, tmp_path):
    first, second = map(parts, json.loads((stored / "exam.json").read_bytes())["versions"])
    keys = [part["key"] for part in second]
    rows = [["student", "version", *(part["label"] for part in first)], ["right", 2, *keys]]
    write_sheet(tmp_path / "sheet.csv", [*rows, ["wrong", 2, 7 * keys[0], *keys[1:]]])
    assert not command(f"grade {stored} {tmp_path / 'sheet.csv'} -o {tmp_path / 'a.csv'}").status
    right, wrong = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert (right["total"], int(wrong["total"])) == (right["out of"], int(right["out of"]) - 2)
