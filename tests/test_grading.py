"""From a sheet of responses to a gradebook, feedback and a report."""

import csv
import itertools
import json
import math
import re
import shutil
from random import Random

import pytest

import tutor
from tests.exams import (
    FIVE_QUESTIONS,
    SLIPS,
    parts,
    slipped,
    student,
    to_figures,
    write_exam,
    write_sheet,
)
from tests.support import command
from tutor.exams.grading import grade
from tutor.exams.record import read_record
from tutor.exams.responses import Response


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    record = write_exam(folder, FIVE_QUESTIONS, "--versions 4 --seed 3 --format md")
    (folder / "spec.toml").unlink()
    header = (folder / "out/responses.csv").read_text().splitlines()[0].split(",")
    return folder / "out", header, record["versions"]


def right(version):
    return [key if isinstance(key := p["key"], str) else f"{key:.4g}" for p in parts(version)]


def graded(folder, tmp_path, rows, **dialect):
    write_sheet(tmp_path / "sheet.csv", rows, **dialect)
    outcome = command(f"grade {folder} {tmp_path / 'sheet.csv'} -o {tmp_path / 'marks.csv'}")
    assert outcome.status == 0, outcome.err
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), outcome


def test_slips_follow_through_and_blanks(exam, tmp_path):
    folder, header, versions = exam
    answers = right(versions[1])
    person = slipped(versions[1]["questions"][1]["given"], "ser-n-1")
    answers[3:5] = f"{person('se_r'):.4g}", f"{person('t_r'):.4g}"
    answers[0] = ""
    rows = [header, ["first", 1, *right(versions[0])], ["second", 2, *answers], ["", 3]]
    (first, second), _ = graded(folder, tmp_path, rows)
    assert (first["total"], first["out of"], second["total"]) == ("13", "13", "11")
    assert [second[label] for label in ("1a", "2b", "2c")] == ["0", "0", "1"]
    feedback = (tmp_path / "marks-feedback/second-line-3.html").read_text(encoding="utf-8")
    assert all(w in feedback for w in ("single mean", "follows from your answer", "No answer"))
    report = (tmp_path / "marks-report.html").read_text(encoding="utf-8")
    assert "ser-n-1" in report and report.index("2b: the") < report.index("1b: the")


def test_what_needs_a_person_is_listed_and_gets_no_total(exam, tmp_path):
    folder, header, versions = exam
    answers = right(versions[0])
    rows = [
        ["unreadable", 1, "1.2.3", *answers[1:]],
        ["no option", 1, *answers[:-1], "E"],
        ["unknown", 9, *answers],
        ["twice", 1, *answers],
        [" Twice", 1, *answers],
        ["", 1, *answers],
        ["absent", 1],
        ["shifted", 1, *answers[0].split("."), *answers[1:]],
    ]
    book, outcome = graded(folder, tmp_path, [header, *rows])
    assert len(book) == len(rows)
    assert all(row["total"] == "" and row["to decide"] for row in book)
    assert (book[0]["1a"], book[0]["so far"], book[2]["so far"]) == ("", "12", "")
    assert all(f"Line {line}," in outcome.prose for line in range(2, 10))


def test_a_sheet_as_it_is_really_saved(exam, tmp_path):
    folder, header, versions = exam
    (choice,) = versions[2]["questions"][4]["parts"]
    letter = "abcd"[choice["options"].index(choice["key"])]
    answers = [*(each.replace(".", ",") for each in right(versions[2])[:-1]), f"({letter})"]
    headings = [f"Q{each.split()[0].upper()}" for each in header[2:]]
    rows = [
        ["Midterm marks"],
        [],
        ["Notes", "Version", "NAME", *headings],
        ["late", "V3", "é", *answers],
    ]
    (row,), _ = graded(folder, tmp_path, [each[::-1] for each in rows], delimiter=";")
    assert (row["student"], row["total"]) == ("é", "13")


def test_names_and_answers_stay_text(exam, tmp_path):
    folder, header, versions = exam
    names = ["=1+1", "../../up", "<b>bold</b>", "@x", "CON"]
    rows = [[name, 1, "<i>x</i>", *right(versions[0])[1:]] for name in names]
    book, _ = graded(folder, tmp_path, [header, *rows, ["v", "=2+2", "1"]])
    assert not any(cell.startswith(tuple("=+-@")) for row in book for cell in row.values())
    pages = sorted(tmp_path.rglob("*.html"))
    assert len([page for page in pages if page.parent.name == "marks-feedback"]) == len(names)
    assert not any(tag in page.read_text("utf-8") for page in pages for tag in ("<b>", "<i>"))


def test_nothing_is_overwritten_or_put_among_the_papers(exam, tmp_path):
    folder, header, versions = exam
    graded(folder, tmp_path, [header, ["one", 1, *right(versions[0])]])
    sheet, before = tmp_path / "sheet.csv", (tmp_path / "marks.csv").read_bytes()
    for output, said in (
        (tmp_path / "marks.csv", "--force"),
        (f"{sheet} --force", "sheet of responses"),
        (folder / "papers/marks.csv", "holds the keys"),
        (tmp_path / "marks.xlsx", "CSV"),
    ):
        outcome = command(f"grade {folder} {sheet} -o {output}")
        assert outcome.status == 2 and said in outcome.err
    assert (tmp_path / "marks.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda header: header[:-1], "no column headed 5"),
        (lambda header: [*header, "1a"], "more than one column headed 1a"),
        (lambda header: header, "holds no answers"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused(exam, tmp_path, change, said):
    folder, header, _ = exam
    write_sheet(tmp_path / "sheet.csv", [change(header), ["one", 1]])
    outcome = command(f"grade {folder} {tmp_path / 'sheet.csv'} -o {tmp_path / 'marks.csv'}")
    assert outcome.status == 2 and said in outcome.err


@pytest.mark.parametrize(("text", "said"), [('{"format": 2}', "later release"), ("{", "damaged")])
def test_a_record_that_cannot_be_read(tmp_path, text, said):
    (tmp_path / "exam.json").write_text(text)
    assert said in command(f"grade {tmp_path} sheet.csv -o {tmp_path / 'marks.csv'}").err


def test_every_kind_of_question_is_graded_from_the_folder_alone(tmp_path):
    assert (
        command(f"exam final --versions 2 --seed 1 --format json -o {tmp_path / 'a'}").status == 0
    )
    shutil.move(tmp_path / "a", tmp_path / "b")
    versions = json.loads((tmp_path / "b/exam.json").read_text(encoding="utf-8"))["versions"]
    header = ["student", "version", *(part["label"] for part in parts(versions[0]))]
    rows = [[f"s{each['version']}", each["version"], *right(each)] for each in versions]
    book, _ = graded(tmp_path / "b", tmp_path, [header, *rows])
    assert [row["total"] for row in book] == [row["out of"] for row in book]


def test_verdicts_are_those_of_tutor_mark(exam):
    folder, _, versions = exam
    random, responses, expected = Random(1), [], []
    for line in range(16):
        version, answers = versions[line % 4], {"5": "A"}
        for question in version["questions"][:4]:
            given, earlier, figures = dict(question["given"]), {}, random.choice([3, 4])
            person = slipped(given, random.choice([*SLIPS])) if line % 3 else None
            person = person or student(given, lambda v, k=figures: to_figures(v, k), random.choice)
            for part in question["parts"]:
                name, label = part["quantity"], part["label"]
                answers[label] = f"{person(name) * random.choice([1, 1, 1, 1, 1.13]):#.{figures}g}"
                source = tutor.Summary(**{k: v for k, v in given.items() if k != "at"})
                expected.append(tutor.mark(source, name, answers[label], given.get("at"), earlier))
                earlier[name] = answers[label]
        responses.append(Response(line, str(line), str(version["version"]), answers))
    marks = [each.mark for s in grade(read_record(folder), responses) for each in s.parts[:-1]]
    # One of these students miscopies an answer after a slip, which is left to a person.
    (mixed,) = (k for k, mark in enumerate(marks) if "mix of" in mark.message)
    del marks[mixed], expected[mixed]
    assert [(m.credit, m.slips) for m in marks] == [(m.credit, m.slips) for m in expected]
    assert {m.verdict for m in marks} >= {
        "correct",
        "rounded_early",
        "follow_through",
        "slip",
        "wrong",
    }


def test_a_mistyped_version_is_listed_and_gets_no_total(exam, tmp_path):
    folder, header, versions = exam
    lost = [f"{k}.5" for k in range(12)]
    rows = [header, ["mixed up", 2, *right(versions[2])], ["lost", 2, *lost, "A"]]
    (mixed_up, other), outcome = graded(folder, tmp_path, rows)
    assert "fit version 3 better" in outcome.out + outcome.err
    assert mixed_up["total"] == ""
    assert "version" not in " ".join(other.values())


def test_two_formats_are_refused_and_neither_is_dropped(tmp_path):
    assert "more than once" in command(f"exam midterm --format md --format json -o {tmp_path}").err


def test_half_marks_and_marks_for_no_answer(tmp_path):
    text = "[[question]]\ndata = 'lions'\nask = 'line'\nmarks = [1.5, 0.5]"
    (version,) = write_exam(tmp_path, text, "--seed 1 --format moodle")["versions"]
    assert re.findall(r"\{(\d+):NUM", (tmp_path / "out/moodle.xml").read_text("utf-8")) == [
        "3",
        "1",
    ]
    rows = [
        ["student", "version", "1a", "1b"],
        ["c", 1, *right(version)],
        ["d", 1, "absent", "n/a"],
    ]
    book, outcome = graded(tmp_path / "out", tmp_path, [*rows, ["e", 1, right(version)[0], "-"]])
    assert [row["total"] for row in book] == ["2", "", "1.5"] and "absent?" in outcome.prose


def test_a_conclusion_follows_from_the_student_s_own_t(tmp_path):
    exam = write_exam(
        tmp_path, "[[question]]\nproblem = 'test-r-decide'", "--versions 6 --seed 1 --format json"
    )
    rows = [["student", "version", "1a", "1b", "1c"]]
    for version in exam["versions"]:
        df, t, choice = parts(version)
        rejects = choice["key"].startswith("Reject")
        start = "Do not" if rejects else "Reject ρ = 0: there"
        other = next(option for option in choice["options"] if option.startswith(start))
        for own in (t["key"], 0.5 if rejects else 9.5):
            rows.append([len(rows), version["version"], df["key"], f"{own:.4g}", other])
    book, _ = graded(tmp_path / "out", tmp_path, rows)
    assert [row["1c"] for row in book] == ["0", "1"] * 6


def test_a_wrong_df_costs_one_mark_wherever_it_is_asked(tmp_path):
    text = "[[question]]\ndata = 'boobies'\nn = 8\nask = ['t_critical', 'df']"
    write_exam(tmp_path, text, "--seed 1 --format json")
    book, _ = graded(
        tmp_path / "out", tmp_path, [["student", "version", "1a", "1b"], ["a", 1, 2.365, 7]]
    )
    assert (book[0]["1a"], book[0]["1b"]) == ("1", "0")


def test_a_percentage_that_a_spreadsheet_made_a_fraction_is_listed(tmp_path):
    rows = "".join(f"{k},{30 + 2 * k + (7 * k) % 19}\n" for k in range(20))
    (tmp_path / "lab.csv").write_text(f"hours,score (%)\n{rows}")
    text = "[[question]]\ndata = 'lab.csv'\nask = 'prediction'"
    (version,) = write_exam(tmp_path, text, "--seed 1 --format json")["versions"]
    key = parts(version)[0]["key"]
    rows = [["student", "version", "1"], ["a", 1, f"{key / 100:.4f}"], ["b", 1, f"{key:.2f}%"]]
    assert [row["total"] for row in graded(tmp_path / "out", tmp_path, rows)[0]] == ["", "1"]


def test_a_chosen_number_is_followed_through_and_is_not_the_nearest_to_the_mean(tmp_path):
    text = "[[question]]\ndata = 'cats'\ntransform_y = 'ln'\nstyle = 'choice'\n"
    exam = write_exam(
        tmp_path,
        text + "ask = ['prediction', 'prediction_original']",
        "--versions 40 --seed 1 --format json",
    )
    rows, nearest = [["student", "version", "1a", "1b"]], 0
    for version in exam["versions"]:
        (first, second), mean = parts(version), version["questions"][0]["given"]["mean_y"]
        nearest += first["key"] == min(first["options"], key=lambda each: abs(each - mean))
        for a, b in itertools.product(first["options"], second["options"]):
            if a != first["key"] and b == pytest.approx(math.exp(a), rel=1e-3):
                rows.append([len(rows), version["version"], a, b])
    book, _ = graded(tmp_path / "out", tmp_path, rows)
    assert {(row["1a"], row["1b"]) for row in book} == {("0", "1")} and nearest < 22


def test_student_numbers_tell_namesakes_apart(exam, tmp_path):
    folder, header, versions = exam
    rows = [["Student ID", "Name", *header[1:]]]
    rows += [[4101 + k, "A", k + 1, *right(versions[k])] for k in range(2)]
    book, _ = graded(folder, tmp_path, rows)
    assert [(row["id"], row["total"]) for row in book] == [("4101", "13"), ("4102", "13")]


def test_a_slip_written_to_two_figures_is_not_credited(tmp_path):
    text = "[[question]]\ndata = 'cats'\nn = 11\nask = ['se_slope', 't_critical']"
    exam = write_exam(tmp_path, text, "--versions 40 --seed 1 --format json")
    rows = [["student", "version", "1a", "1b"]]
    for version in exam["versions"]:
        part = parts(version)[0]
        typed, (low, high) = f"{part['key'] * math.sqrt(9 / 10):.2g}", part["accept"]
        if typed != f"{part['key']:.2g}" and not low <= float(typed) <= high:
            rows.append([len(rows), version["version"], typed, "2.2"])
    book, _ = graded(tmp_path / "out", tmp_path, rows)
    assert len(book) > 10 and not any("1" in (row["1a"], row["1b"]) for row in book)


def test_a_half_life_may_be_worked_with_0_693(tmp_path):
    text = "[[question]]\ndata = 'cats'\ntransform_y = 'ln'\nask = ['slope', 'half_life']"
    exam = write_exam(tmp_path, text, "--versions 60 --seed 1 --format json")
    rows = [["student", "version", "1a", "1b"]]
    for version in exam["versions"]:
        slope = f"{parts(version)[0]['key']:.3g}"
        rows.append([len(rows), version["version"], slope, f"{0.693 / abs(float(slope)):.4g}"])
    book, _ = graded(tmp_path / "out", tmp_path, rows)
    assert {row["1b"] for row in book} == {"1"}


def test_what_rests_on_an_unread_answer_waits_with_it(exam, tmp_path):
    folder, header, versions = exam
    _, _, *others = right(versions[0])
    (row,), _ = graded(folder, tmp_path, [header, ["s", 1, "12,345", "-99.99", *others]])
    assert (row["1a"], row["1b"], row["2a"]) == ("", "", "1")


def test_a_choice_may_have_both_its_letter_and_its_value(exam, tmp_path):
    folder, header, versions = exam
    *others, _ = right(versions[0])
    part = parts(versions[0])[-1]
    letter = "ABCD"[part["options"].index(part["key"])]
    both, clash = (f"{letter}) {value:.5f}" for value in (part["key"], 1 - part["key"]))
    rows, _ = graded(folder, tmp_path, [header, ["s", 1, *others, both], ["t", 1, *others, clash]])
    assert [row["5"] for row in rows] == ["1", ""]


YEARS = "year,day\n" + "".join(
    f"{1990 + 2 * i},{9100 - 110 * i + 370 * (i % 3)}\n" for i in range(15)
)


def test_years_as_x_leave_a_narrow_range_and_thousands_may_be_marked(tmp_path):
    (tmp_path / "years.csv").write_text(YEARS)
    spec = (
        '[[question]]\ndata = "years.csv"\nx = "year"\ny = "day"\nask = ["prediction"]\nat = 2015'
    )
    record = write_exam(tmp_path, spec, "--versions 12 --seed 1 --format md")
    found = [parts(version)[0] for version in record["versions"]]
    assert all(part["accept"][1] < 1.0401 * part["key"] for part in found)
    for version, part in zip(record["versions"], found, strict=True):
        rise = abs(part["key"] - version["questions"][0]["given"]["mean_y"])
        assert part["accept"][1] - part["key"] < rise / 3.9
    rows = [["student", "version", "1"], ["s", 1, f"{found[0]['key']:,.0f}"]]
    rows += [
        [f"mean {v['version']}", v["version"], v["questions"][0]["given"]["mean_y"]]
        for v in record["versions"]
    ]
    totals = [row["total"] for row in graded(tmp_path / "out", tmp_path, rows)[0]]
    assert totals[0] == "1" and "1" not in totals[1:]
    rows[1:] = [[f"s{k}", k, f"{part['accept'][1] * 1.012:.1f}"] for k, part in enumerate(found, 1)]
    (tmp_path / "again").mkdir()
    assert "1" not in [
        row["total"] for row in graded(tmp_path / "out", tmp_path / "again", rows)[0]
    ]


def test_a_cell_with_the_key_among_other_figures_is_never_given_zero(exam, tmp_path):
    folder, header, versions = exam
    slope, *others = right(versions[0])
    (row,), _ = graded(folder, tmp_path, [header, ["s", 1, f"{slope}/1.51", *others]])
    assert row["1a"] == "" and "among others" in row["to decide"]


def test_a_figure_in_brackets_may_be_negative(exam, tmp_path):
    folder, header, versions = exam
    slope, *others = right(versions[0])
    (row,), _ = graded(folder, tmp_path, [header, ["s", 1, f"({slope})", *others]])
    assert row["1a"] == "" and "minus sign" in row["to decide"]


def test_follow_through_cannot_pick_among_a_student_s_mistakes(exam, tmp_path):
    folder, header, versions = exam
    answers = right(versions[0])
    r, se = float(answers[2]), float(answers[3])
    wrong = [f"{0.8 * r:.4g}", f"{1.3 * se:.4g}"]
    rows = [
        [name, 1, *answers[:2], *wrong, f"{t:.4g}", *answers[5:]]
        for name, t in (("own", 0.8 * r / (1.3 * se)), ("mixed", r / (1.3 * se)))
    ]
    assert [row["2c"] for row in graded(folder, tmp_path, [header, *rows])[0]] == ["1", ""]
