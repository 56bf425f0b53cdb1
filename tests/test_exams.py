"""Specs, papers, keys, and what keeps an exam safe."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tutor
from tests.exams import FIVE_QUESTIONS, attempt, parts, write_exam
from tests.support import ROOT, command
from tutor.exams.audit import Audit
from tutor.exams.versions import check
from tutor.marking.reach import Reach
from tutor.stats.analysis import Analysis, confirm_together

SLOPE = '[[question]]\ndata = "lions"\nask = ["slope", "intercept"]\n'


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_one_seed_gives_one_exam_and_more_versions_leave_it_unchanged(tmp_path):
    few = write_exam(tmp_path, FIVE_QUESTIONS, "--versions 2 --seed 5 --format md", "few")
    more = write_exam(tmp_path, FIVE_QUESTIONS, "--versions 5 --seed 5 --format md", "more")
    assert more["versions"][:2] == few["versions"]
    assert contents(tmp_path / "few/papers").items() <= contents(tmp_path / "more/papers").items()


def test_several_processes_give_the_same_exam_as_one(tmp_path):
    options = "--versions 12 --seed 5 --format json"
    line = [sys.executable, "-m", "tutor", "exam", "spec.toml", *options.split(), "-o", "forked"]
    (tmp_path / "spec.toml").write_text(SLOPE * 2)
    subprocess.run(line, cwd=tmp_path, check=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    forked = json.loads((tmp_path / "forked/exam.json").read_text())
    assert (
        forked["versions"][:11]
        == write_exam(tmp_path, SLOPE * 2, options.replace("12", "11"))["versions"]
    )


def test_the_seed_is_random_and_recorded(tmp_path):
    first, second = (write_exam(tmp_path, SLOPE, "--format json", name) for name in "ab")
    assert first["seed"] != second["seed"]
    assert write_exam(tmp_path, SLOPE, f"--format json --seed {first['seed']}", "c") == first


@pytest.mark.parametrize("form", ["md", "html", "tex"])
def test_papers_hold_the_figures_and_no_key_or_seed(tmp_path, form):
    options = f"--seed 987654321 --format {form} --formula-sheet --t-table"
    (version,) = write_exam(tmp_path, FIVE_QUESTIONS, options)["versions"]
    paper, key = (
        (tmp_path / f"out/{kind}s/{kind}-001.{form}").read_text(encoding="utf-8")
        for kind in ("paper", "key")
    )
    assert "four significant figures" in paper and "Formulas" in paper and "2.228" in paper
    assert not any(b"987654321" in each for each in contents(tmp_path / "out/papers").values())
    before_table = re.sub(r"base64,[^\"]*", "", paper.partition("Critical values")[0])
    numbers = {float(each) for each in re.findall(r"\d+\.?\d*", before_table)}
    assert numbers >= {
        abs(v) for question in version["questions"] for v in question["given"].values()
    }
    for part in parts(version):
        if "accept" in part:
            assert f"{part['key']:.5g}" in key
            assert not numbers & {float(f"{part['key']:.{digits}g}") for digits in (4, 5)}


@pytest.mark.parametrize(("form", "start"), [("pdf", b"%PDF"), ("docx", b"PK")])
def test_typeset_papers_and_keys(tmp_path, form, start):
    assert command(f"exam final --seed 1 --format {form} -o {tmp_path}").status == 0
    for kind in ("paper", "key"):
        assert (tmp_path / f"{kind}s/{kind}-001.{form}").read_bytes().startswith(start)


def test_an_exam_is_never_overwritten_and_force_keeps_the_old_one(tmp_path):
    write_exam(tmp_path, SLOPE, "--seed 1 --format md")
    before = contents(tmp_path / "out")
    refusal = attempt(tmp_path, SLOPE, "--seed 2 --format moodle")
    assert refusal.status == 2 and "--force" in refusal.err
    assert contents(tmp_path / "out") == before
    write_exam(tmp_path, SLOPE, "--seed 2 --format json --force")
    assert contents(tmp_path / "out/replaced-1") == before
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["exam.json", "replaced-1"]


@pytest.mark.parametrize("failing", ["write_bytes", "rename"])
def test_a_failed_run_leaves_everything_as_it_was(tmp_path, monkeypatch, failing):
    write_exam(tmp_path, SLOPE, "--seed 1 --format md")
    before, real = sorted(tmp_path.rglob("*")), getattr(Path, failing)

    def fail(path, *arguments):
        if ".tutor-" in str(path) and path.name == "responses.csv":
            raise OSError(28, "No space left on device")
        return real(path, *arguments)

    monkeypatch.setattr(Path, failing, fail)
    for name in ("out", "new/folder"):
        assert attempt(tmp_path, SLOPE, "--seed 2 --format md --force", name).status == 1
    assert sorted(tmp_path.rglob("*")) == before
    assert json.loads((tmp_path / "out/exam.json").read_text())["seed"] == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[[question]]\ndata = 'cats'\nask = 'change'", "an exam does not have"),
        (SLOPE + "stlye = 'choice'", "question 1: There is no field 'stlye'. Did you mean style?"),
        (SLOPE + "style = 'choise'", "style: 'choise' is not known. Did you mean choice?"),
        (SLOPE + "plot = 'scater'", "Did you mean scatter?"),
        (SLOPE + "given = 'row'", "Did you mean rows?"),
        (SLOPE.replace("slope", "slop"), "ask: There is no quantity 'slop'. Did you mean slope?"),
        (SLOPE.replace("lions", "lion"), "Did you mean lions?"),
        (SLOPE.replace("question", "questions"), "Did you mean question?"),
        ("[[question]]\nproblem = 'extrapolaton'", "Did you mean extrapolation?"),
        ("[[question]]\nproblem = 'extrapolation'\nvary = false", "Leave vary out"),
        (SLOPE + "t_table = true", "Move it above"),
        (SLOPE + "marks = 0.25", "marks = [1, 1]"),
        (SLOPE + "marks = 'two'", "marks: It takes"),
        (SLOPE + "wording = { r = 'Find r.' }", "r is not asked for"),
        (SLOPE + "given = ['sxx', 'sxy']", "intercept does not follow"),
        (SLOPE + "vary = false\nplot = 'scatter'", "no real rows"),
        (SLOPE + "level = 5", "confidence level"),
        ("title = 'Empty'", "[[question]]"),
        ("title = Empty", "line 1"),
        ("[[question]]\ndata = 'lions'\nask = 'df'", "distinct versions"),
        (
            "[[question]]\ndata = 'prairie'\nask = 'individual_upper'\nvary = false",
            "cannot be made fair: for individual_upper, a slip",
        ),
        (
            f"{SLOPE}vary = false\n[[question]]\ndata = 'lions'\nask = 'prediction'\nvary = false\n"
            "given = ['slope', 'intercept']",
            "question 2 shows the answer for slope in question 1",
        ),
    ],
)
def test_a_faulty_spec_is_reported_and_nothing_is_written(tmp_path, text, said):
    outcome = attempt(tmp_path, text, "--versions 20 --format json")
    assert outcome.status == 2 and said in outcome.err
    assert not (tmp_path / "out").exists()
    (message,) = check(tmp_path / "spec.toml", [])
    assert said in message and "spec.toml" in message


def test_an_authors_own_file_wording_marks_and_rows(tmp_path):
    rows = [(1, 2.3), (2, 2.9), (4, 6.1), (5, 5.2), (7, 9.4), (9, 8.8)]
    (tmp_path / "own.csv").write_text("dose,growth\n" + "".join(f"{x},{y}\n" for x, y in rows))
    text = """
    [[question]]
    data = "own.csv"
    vary = false
    given = "rows"
    ask = ["slope", "r"]
    marks = [2, 3]
    text = "Six seedlings were dosed."
    wording = { slope = "How fast does growth rise?" }
    """
    (question,) = write_exam(tmp_path, text, "--format md")["versions"][0]["questions"]
    x, y = np.transpose(rows)
    assert question["rows"] == [x.tolist(), y.tolist()]
    assert [part["marks"] for part in question["parts"]] == [2, 3]
    keys = [np.polyfit(x, y, 1)[0], np.corrcoef(x, y)[0, 1]]
    assert [part["key"] for part in question["parts"]] == pytest.approx(keys)
    paper = (tmp_path / "out/papers/paper-001.md").read_text(encoding="utf-8")
    assert all(words in paper for words in ("Six seedlings", "How fast", "| 9.4 |", "5 marks"))
    assert "simulated" not in paper


def test_real_figures_give_the_real_answer(tmp_path):
    exam = write_exam(tmp_path, SLOPE + "vary = false")
    assert {round(parts(version)[0]["key"], 3) for version in exam["versions"]} == {10.647}


@pytest.mark.parametrize("name", ["intercept", "f", "p_r", "r_lower", "individual_upper"])
@pytest.mark.parametrize("source", ["lions", "prairie"])
def test_no_replayed_student_lands_outside_the_bounds(source, name):
    summary = tutor.load(source)
    reach = Reach(Analysis(tutor.Summary(**summary.figures), at=summary.study.at), name)
    (finding,) = Audit(reach).findings()
    for figures, distance in ((4, finding.four), (3, finding.three)):
        furthest = np.abs(reach.honest[figures].values - finding.value).max()
        assert distance / 10 < furthest <= distance * (1 + 1e-9)


def test_checking_many_summaries_together_still_catches_a_wrong_value():
    analyses = [Analysis(tutor.Summary(n=9, sxx=k, syy=7, sxy=2)) for k in (3, 4, 5)]
    confirm_together(analyses)
    assert [float(each["slope"]) for each in analyses] == pytest.approx([2 / 3, 2 / 4, 2 / 5])
    with pytest.raises(tutor.Disagreement):
        analyses[0].confirm("slope", analyses[1]["slope"])


def test_every_fault_of_a_spec_is_reported_at_once(tmp_path):
    fields = attempt(tmp_path, f"versions = 6\n{SLOPE}marks = 0.3\nvary = 'no'\n{SLOPE}points = 1")
    assert all(word in fields.err for word in ("--versions", "quarter", "true or false", "marks?"))
    (tmp_path / "lab.csv").write_text("a,b,c\n1,2,3\n2,4,1\n3,5,5\n")
    text = SLOPE.replace("slope", "t") + SLOPE.replace("lions", "lab.csv")
    first, second = attempt(tmp_path, text).err.splitlines()
    assert "t_slope" in first and "Choose with x and y" in second


def test_the_slips_that_stop_a_question_can_be_overlooked(tmp_path):
    text = "[[question]]\ndata = 'cats'\nvary = false\nask = ['se_slope', 'slope_lower']\n"
    remedy = re.search("overlook = .*", attempt(tmp_path, text).err)[0]
    (version, *_) = write_exam(tmp_path, text + remedy)["versions"]
    exact = tutor.solve(tutor.load("cats"), "slope_lower").values["slope_lower"]
    assert parts(version)[1]["key"] == pytest.approx(exact, rel=1e-4)


def test_versions_of_a_tight_relation_keep_its_slope(tmp_path):
    real = tutor.solve(tutor.load("crickets"), "slope,r").values
    exam = write_exam(
        tmp_path, SLOPE.replace("lions", "crickets"), "--versions 60 --seed 1 --format json"
    )
    slopes = [parts(version)[0]["key"] for version in exam["versions"]]
    assert real["r"] > 0.98 and np.median(slopes) == pytest.approx(real["slope"], rel=0.07)


@pytest.mark.parametrize(("data", "tied"), [("brothers", False), ("water-fleas", True)])
def test_rows_have_ties_in_all_versions_or_none_and_narrow_ranges(tmp_path, data, tied):
    text = f"[[question]]\ndata = '{data}'\nask = ['sxx', 'sxy', 'spearman']\nn = 6\n"
    for version in write_exam(tmp_path, text, "--versions 8 --seed 1 --format md")["versions"]:
        (question,) = version["questions"]
        paper = (tmp_path / f"out/papers/paper-{version['version']:03}.md").read_text("utf-8")
        assert any(len(set(c)) < 6 for c in question["rows"]) == tied == ("are ties" in paper)
        assert all(abs(p["accept"][0] / p["key"] - 1) < 0.03 for p in question["parts"])


def test_the_author_is_told_of_an_extrapolation_and_of_an_invented_trend(tmp_path):
    text = "[[question]]\ndata = 'chinstrap-diet'\nask = 'prediction'\nat = 50\n"
    said = attempt(tmp_path, text).prose
    assert "extrapolation" in said and "vary = false" in said


@pytest.mark.parametrize("point", ["at = 3.5", "observed = 15"])
def test_an_observed_point_lies_near_the_line(tmp_path, point):
    text = f"[[question]]\ndata = 'cats'\nask = ['residual', 'residual_sd']\n{point}"
    for version in write_exam(tmp_path, text, "--versions 20 --seed 1 --format json")["versions"]:
        residual, s = (part["key"] for part in parts(version))
        assert abs(residual) < (3 if "at" in point else 5) * s


def test_a_percentage_stays_under_100_or_the_author_is_told(tmp_path):
    rows = "".join(f"{k},{min(99, 45 + 2 * k + (7 * k) % 19)}\n" for k in range(25))
    (tmp_path / "lab.csv").write_text(f"hours,score (%)\n{rows}")
    text = "[[question]]\ndata = 'lab.csv'\nask = 'individual_upper'\n"
    exam = write_exam(tmp_path, text, "--versions 20 --seed 1 --format json")
    assert all(parts(version)[0]["key"] <= 100 for version in exam["versions"])
    assert "cannot take" in attempt(tmp_path, text + "at = 23", name="edge").prose
