"""Files as people save them: the right reading, or a message that names the line."""

import csv
import io
import itertools
import random
import zipfile

import numpy as np
import pytest

import tutor
from tests.support import SHARED, command, needs_shared, shared_table
from tutor.data import cells, fetch

X, Y = [1.5, 2.25, 3, 4.75, 6.5], [10.2, 9.1, 12.75, 15.5, 14.25]
BODY = "1.5,10.2\n2.25,9.1\n3,12.75\n4.75,15.5\n6.5,14.25\n"
CLEAN = "length,height\n" + BODY
LABELLED = "plant,length,height\n" + "".join(
    f"{label},{row}\n" for label, row in zip("ABCDE", BODY.split(), strict=True)
)
NUMBERED = "".join(f"{k},{row}\n" for k, row in enumerate(BODY.split(), 1))


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "lab.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tutor.load(path, **options)

    return read


def values(sample):
    return sample.raw_x.tolist(), sample.raw_y.tolist()


def with_y(*column, separator="\t"):
    return f"x{separator}y\n" + "".join(f"{k}{separator}{y}\n" for k, y in enumerate(column, 1))


def workbook(**sheets):
    """The smallest xlsx file that holds these rows."""

    def cell(column, line, value):
        place = f'r="{"ABCDEFGH"[column]}{line}"'
        if str(value).startswith("#") and str(value)[-1] in "!?":
            return f'<c {place} t="e"><v>{value}</v></c>'
        if isinstance(value, str):
            return f'<c {place} t="inlineStr"><is><t>{value}</t></is></c>' * bool(value)
        return f"<c {place}><v>{value!r}</v></c>"

    def row(line, content):
        return f'<row r="{line}">{"".join(cell(k, line, v) for k, v in enumerate(content))}</row>'

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationship Id="{{}}" Type="{kind}/{{}}" Target="{{}}"/>'.format
    names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(link(name, "worksheet", f"worksheets/{name}.xml") for name in sheets)
    root = link("book", "officeDocument", "xl/workbook.xml")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as book:
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>'
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sheets.items():
            xml = "".join(row(line, content) for line, content in enumerate(rows, 1))
            book.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{xml}</sheetData></worksheet>"
            )
    return data.getvalue()


SHEET = [["length", "height"], *zip(X, Y, strict=True)]


@needs_shared
@pytest.mark.parametrize("case", shared_table("files/expected.tsv"), ids=lambda case: case["file"])
def test_reference_files(case):
    columns = f"--x '{case['x']}' --y '{case['y']}'" * bool(case["x"])
    outcome = command(f"solve {SHARED / 'files' / case['file']} {columns}")
    said = {
        "many_columns.csv": "2 rows were left out",
        "title_and_gaps.csv": "1 row was left out",
        "typo.csv": "Line 5 of typo.csv has 'l5.5'",
        "constant_x.csv": "does not vary",
        "perfect_line.csv": "undefined",
    }
    assert said.get(case["file"], f"All {case['n']} rows") in outcome.prose + outcome.err
    assert bool(outcome.status) == case["note"].startswith("refused")
    if case["n"]:
        sample = tutor.load(SHARED / "files" / case["file"], x=case["x"], y=case["y"])
        assert len(sample.x) == int(case["n"])
        assert np.polyfit(sample.x, sample.y, 1)[0] == pytest.approx(float(case["slope"]))


SAME = {
    "no header": BODY,
    "title": "Lab 4\n\n" + CLEAN,
    "title and no header": "Lab 4 results\n" + BODY,
    "metadata": "Name,Ann\nTemperature,20\nDate,2024-01-05\n" + CLEAN,
    "title with commas": "Lab 4, group 2, week 3\n" + CLEAN.replace(",", ";").replace(".", ","),
    "comments": "# 1 2 3\n# 4,5\n" + CLEAN + "# 7,8\n",
    "numpy": "# length height\n" + "".join(f"{x:e} {y:e}\n" for x, y in zip(X, Y, strict=True)),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces and decimal commas": CLEAN.replace(",", "  ").replace(".", ","),
    "spaced names": "leaf length in mm   stem height\n" + BODY.replace(",", "   "),
    "semicolons and no header": BODY.replace(",", ";").replace(".", ","),
    "comma and space": CLEAN.replace(",", ", "),
    "comma and space, no header": BODY.replace(",", ", "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "wide commas": CLEAN.replace(",", "，"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas on rows": "length,height\n" + BODY.replace("\n", ",\n"),
    "markdown": "| length | height |\n|---|---:|\n"
    + "".join(f"| {x} | {y} |\n" for x, y in zip(X, Y, strict=True)),
    "fenced": f"```csv\n{CLEAN}```\n",
    "units row": "length,height\nmm,cm\n" + BODY,
    "two-row header": "Leaf,Stem\n" + CLEAN,
    "repeated header": CLEAN.replace("3,", "Length,Height\n3,"),
    "group label": CLEAN.replace("3,", "Site B,\n3,"),
    "footnote": CLEAN + "\nMeasured by Ann, in the rain\n",
    "write.table": '"length" "height"\n' + NUMBERED.replace(",", " "),
    "write.table with commas": "length,height\n" + NUMBERED,
    "pandas": ",length,height\n" + NUMBERED,
    "pandas twice": "Unnamed: 0,length,height\n" + NUMBERED,
    "pandas without names": ",0,1\n" + NUMBERED,
    "ID column": "Plant ID,length,height\n" + NUMBERED,
    "hash column": "#,length,height\n" + NUMBERED,
    "hash labels": "tag,length,height\n" + "".join(f"#{row}\n" for row in NUMBERED.split()),
    "names with numbers": "24h,48h\n" + BODY,
    "names with one letter": "A260,A280\n" + BODY,
    "one name is a number": "dose,2020\n" + BODY,
    "y before x": "y,x\n" + "".join(f"{y},{x}\n" for x, y in zip(X, Y, strict=True)),
    "labels with numbers": LABELLED.replace("\nA", "\nSite 123456 A").replace("\nB", "\nSite 7 B"),
    "optional notes": "length,height,notes\n" + BODY.replace("9.1", "9.1,wilted"),
    "sums in the margin": CLEAN.replace("\n", ",,,\n").replace("9.1,,,", "9.1,,mean,3.6"),
    "total": LABELLED + "Total,18,61.8\n",
    "total first": LABELLED.replace("\nA", "\nTotal,18,61.8\nA"),
    "statistics": LABELLED + "\nMin,1.5,9.1\nMean,3.6,12.36\nSD,2.0,2.7\nn,5,5\n",
    "subtotals": LABELLED.replace("\nC", "\nmean,1.88,9.65\nC") + "mean,4.75,14.17\n",
    "subtotals and total": LABELLED.replace("\nC", "\nTotal,3.75,19.3\nC")
    + "Total,14.25,42.5\nTotal,18,61.8\n",
    "sorted row names": "length\theight\n" + NUMBERED.replace("1,1.5", "9,1.5").replace(",", "\t"),
    "named subtotal": LABELLED.replace("\nC", "\nNorth total,3.75,19.3\nC"),
    "label under X": CLEAN + "Total,61.8\nMean:,12.36\n",
    "a category called average": LABELLED.replace("\nB", "\naverage").replace("\nE", "\naverage"),
    "total as part of a name": LABELLED.replace("\nE", "\ntotal nitrogen"),
    "missing marks": "length,height\nNA,3\n"
    + BODY
    + "".join(f"7,{mark}\n" for mark in ["", ".", "-", "?", "n/a", "NaN", "#N/A", "#DIV/0!"]),
    "workbook": workbook(Notes=[["Lab 4"]], Data=[[], ["", "Title"], *(["", *r] for r in SHEET)]),
    "workbook of text": workbook(Data=[[str(v).replace(".", ",") for v in r] for r in SHEET]),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_table_in_another_form(read, form):
    assert values(read(SAME[form])) == (X, Y)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, end):
    text = "Länge (µm);Höhe\n1;1\xa0020\n2;–3\n\n3;NA\n4;5\n".replace("\n", end)
    sample = read(text.encode(encoding))
    assert values(sample) == ([1, 2, 4], [1020, -3, 5])
    assert (sample.study.x.name, sample.study.x.unit) == ("Länge", "µm")
    assert "line 5 (missing value)" in sample.study.provenance


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("длина,высота", "cp1251"),
        ("長さ,高さ", "cp932"),
        ("Länge,Höhe", "mac_roman"),
        ("a,b", "utf-16-be"),
    ],
)
def test_other_encodings_keep_their_numbers(read, names, encoding):
    assert values(read(f"{names}\n{BODY}".encode(encoding))) == (X, Y)


@pytest.mark.parametrize(
    ("column", "meant"),
    [
        (["1,234.5", "2,000", "950"], [1234.5, 2000, 950]),
        (["1.234,5", "2.000", "950"], [1234.5, 2000, 950]),
        (["1,234,567", "2,000", "95,000"], [1234567, 2000, 95000]),
        (["1 234,5", "2\u202f000", "9"], [1234.5, 2000, 9]),
        (["1'234.5", "2’000", "9"], [1234.5, 2000, 9]),
        (["1,23,456", "12,000", "9000"], [123456, 12000, 9000]),
        (["0,123", "1,234", "2,345"], [0.123, 1.234, 2.345]),
        (["1.234", "2.345", "3"], [1.234, 2.345, 3]),
        (["−2.25", "+3", "4-"], [-2.25, 3, -4]),
        (["1,5E-03", "2e2", "3×10⁻²"], [0.0015, 200, 0.03]),
        ([".5", "5.", "１．５"], [0.5, 5, 1.5]),
        (["'1.5", '="2"', "3"], [1.5, 2, 3]),
        (["12%", "15.5 %", "9%"], [12, 15.5, 9]),
        (["$1,200.50", "-$3", "$40"], [1200.5, -3, 40]),
        (["-999", "-450", "120"], [-999, -450, 120]),
    ],
)
def test_ways_to_write_numbers(read, column, meant):
    assert values(read(with_y(*column)))[1] == meant


REFUSED = [
    (CLEAN.replace("9.1", "<5"), "Line 3 .*'<5'.*limit"),
    (CLEAN.replace("1.5,10.2", "ND,ND"), "Line 2 .*'ND'"),
    (CLEAN.replace("9.1", "9-Jan"), "Line 3 .*date"),
    (CLEAN.replace("9.1", "9.1.2024"), "Line 3 .*date"),
    (CLEAN.replace("9.1", "9.1a"), "Line 3 .*'9.1a'"),
    (CLEAN.replace("9.1", '9"'), "Line 3 .*'9\"'"),
    (CLEAN.replace("9.1", "9_1"), "Line 3 .*'9_1'"),
    (CLEAN.replace("9.1", "9-11"), "Line 3 .*'9-11'"),
    (CLEAN.replace("9.1", "9½"), "Line 3 .*'9½'"),
    (CLEAN.replace("9.1", "(9.1)"), "Line 3 .*minus sign"),
    (CLEAN.replace("9.1", "inf"), "Line 3 .*'inf'"),
    (CLEAN.replace("9.1", "1e999"), "Line 3 .*too large"),
    (CLEAN.replace("9.1", "-999"), "Line 3 .*missing value"),
    (CLEAN.replace("9.1", "9,1"), "Line 3 .*3 cells"),
    (CLEAN.replace("\n", ",\n").replace("9.1,", "9,1"), "Line 3 .*right of the last"),
    (CLEAN.replace("2.25,9.1", "2.25 9.1"), "[Ll]ine 3 "),
    (CLEAN.replace(".", ","), "Line 1 .*2 columns.*4 cells"),
    (BODY.replace("1.5", "l.5", 1), "Line 1 .*'l.5'"),
    (CLEAN + "18,61.8\n", "Line 7 .*totals"),
    (CLEAN + "\n3.6,12.36\n2.01,2.69\n", "Line 8 .*means"),
    ("x,y\n18,61.8\n" + BODY, "Line 2 .*totals"),
    (LABELLED + ",3.6,12.4\n", "Line 7 .*means"),
    (LABELLED + "Class average,3.7,12.1\n", "Line 7 .*'Class average'"),
    (LABELLED.replace("\nC", "\nTotal,4,19\nC") + "Total,14,40\n", "Line 4 .*'Total'"),
    ("x,y\n1,2 ± 1\n2,5 ± 2\n3,4 ± 1\n", "line 3 reads '2', '5 ± 2'"),
    ("x y\n1 1 020\n2 2 910\n3 3 275\n", "Line 1 .*2 columns"),
    ("x,y,z\n1,ND,2\n2,ND,3\n3,ND,7\n4,8,9\n5,9,11\n", '"x", "y", "z"'),
    ("date,y\n20240130,1\n20240131,2\n20240201,4\n", "Line 2 .*date"),
    (CLEAN + "\nwidth,mass\n1,2\n3,4\n", "Line 8 .*'width'"),
    (LABELLED + "SD,2.0,2.7\n", "Line 7 .*'SD'"),
    (LABELLED.replace("\nB", '\n"B').replace("\nD", '\nD"'), "Line 3 .*quotation"),
    (LABELLED.replace(",", " ").replace("2.25", ""), "Line 3 .*2 cells"),
    (LABELLED.replace("length,height", "2019,2020"), "Line 1 .*names of the columns"),
    ("0,1\n1.5,2.5\n2.5,4.5\n3.5,4.0\n", "Line 1 .*names of the columns"),
    ("mass\n1,5\n2,25\n3,75\n", "Line 1 .*decimal commas"),
    ("x,y\n1,5,10\n2,25,9\n3,5,12\n", "Line 1 .*2 columns"),
    (with_y("1,234", "2,345", "3,456"), "Line 2 .*1234 or 1.234"),
    (with_y("950", "1.234", "2.100"), "Line 3 .*1234 or 1.234"),
    (with_y("1.234", "2.345", "3.456", separator=";"), "Line 2 .*1234 or 1.234"),
    (with_y("1.5", "2,345", "3.25"), "Line 3 .*2345 or 2.345"),
    ("day;mass\n5.01;1,234\n6.01;2,345\n7.01;3,456\n", "Line 2 .*1234 or 1.234"),
    (with_y("1.5", "2,5", "3.25"), "Line 3 .*one decimal mark"),
    (with_y("1.5 g", "250 mg", "3 g"), "Line 3 .*one unit"),
    ("day,mass\n2024-01-05,1\n2024-01-06,2\n2024-01-07,4\n", "line 3 reads '2024-01-06'"),
    ("1,2,3,4\n2,4,5,9\n", "variable in a column"),
    ("day,length,height\n" + NUMBERED, '--x and --y, from "day", "length", "height"'),
    ("id,mass\n1,2\n2,4\n3,5\n", "--x and --y"),
    ("x,y\n1,2\n2,NA\n3,5\n", "line 3 .*At least 3"),
    ("", "empty"),
    ("<!DOCTYPE html><html>1,2</html>", "web page"),
    (b"\x1f\x8b\x08\x00" + bytes(range(256)), "neither plain text"),
    (workbook(Data=SHEET)[:300], "cannot be opened"),
    (workbook(A=SHEET, B=SHEET), "several sheets: A, B"),
    (workbook(Data=[[], *SHEET, [7, "lost"]]), "Line 8 .*'lost'"),
]


@pytest.mark.parametrize(("content", "message"), REFUSED, ids=[each[1] for each in REFUSED])
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(tutor.InputError, match=message):
        read(content)


def test_says_what_was_used_and_left_out(read):
    text = "Lab 4\n" + LABELLED + "F,7,\n#G,8,9\nplant,length,height\nTotal,25,61.8\n"
    assert read(text).study.provenance == (
        "From lab.csv, X is length and Y is height. 5 rows were used, and 4 rows were left out: "
        "line 8 (missing value); line 9 (comment); line 10 (repeated header); "
        "line 11 (summary of other rows). The text above the table (line 1) was skipped."
    )


@pytest.mark.parametrize(
    ("heading", "name", "unit"),
    [
        ("x,mass (g)", "mass", "g"),
        ("x,mass [kg/m²]", "mass", "kg/m²"),
        ("x,mass\n(mm),(g)", "mass", "g"),
        ("x,mass\n-,g", "mass", "g"),
        ("x,ln(mass)", "ln(mass)", ""),
        ("Lab 4\nh,m", "m", ""),
        ("# x,mass", "mass", ""),
    ],
)
def test_units_in_the_header(read, heading, name, unit):
    variable = read(f"{heading}\n{BODY}").study.y
    assert (variable.name, variable.unit) == (name, unit)


@pytest.mark.parametrize("word", ["Body Mass (g)", "body mass", "BODY_MASS", "body.mass.g", "3"])
def test_choosing_a_column(read, word):
    sample = read("day,length,Body Mass (g)\n" + NUMBERED, x=word, y="LENGTH")
    assert values(sample) == (Y, X)


def test_one_named_column_leaves_the_other(read):
    assert values(read(CLEAN, y="length")) == (Y, X)
    with pytest.raises(tutor.InputError, match="Did you mean height"):
        read(CLEAN, y="hieght")
    with pytest.raises(tutor.InputError, match="both height"):
        read(CLEAN, x="height", y="2")


def test_a_transform_names_the_line(read):
    with pytest.raises(tutor.InputError, match=r"Line 6 of lab\.csv has 0 for y, but ln needs"):
        read("Lab 4\nx,y\n1,NA\nNA,0\n2,3\n3,0\n4,5\n", transform_y="ln")


def test_a_sheet_is_chosen_by_name(tmp_path):
    (tmp_path / "lab.xlsx").write_bytes(workbook(A=[r[::-1] for r in SHEET], B=SHEET))
    assert values(tutor.load(tmp_path / "lab.xlsx#b")) == (X, Y)


def test_standard_input():
    assert "From standard input, X is length" in command("solve - --ask slope", CLEAN).prose


def test_cells_keep_their_lines(tmp_path):
    (tmp_path / "sheet.csv").write_text('name;answer\n\nLee, A;"r*sy\n/sx"\n Kim ;0,5\n')
    assert cells.read_cells(tmp_path / "sheet.csv") == [
        (1, ["name", "answer"]),
        (3, ["Lee, A", "r*sy\n/sx"]),
        (5, ["Kim", "0,5"]),
    ]


def test_limits(read, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(fetch.MAX_BYTES + 1)
    with pytest.raises(tutor.InputError, match="100 MB"):
        tutor.load(tmp_path / "huge.csv")
    with pytest.raises(tutor.InputError, match="1,000,000 rows"):
        read("1,2\n" * 1_200_000)
    with pytest.raises(tutor.InputError, match="1,000 columns"):
        read(("1," * 1001 + "\n") * 3)


def test_random_tables_survive_every_dialect(read):
    """A table that a spreadsheet wrote is read exactly, or is refused as ambiguous."""
    chance, refused = random.Random(4), 0
    dialects = list(itertools.product(",;\t ", ".,", ["", ","], [False, True], [False, True])) * 4
    for separator, mark, grouping, header, label in dialects:
        formats = [(10 ** chance.randint(1, 5), chance.randint(0, 4)) for _ in "xy"]
        table = [[round(chance.uniform(-top, top), p) for top, p in formats] for _ in range(8)]
        marks = str.maketrans(".,", ".," if mark == "." else ",.")
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator)
        writer.writerows([["site"] * label + ["dose", "growth"]] * header)
        for row in table:
            spelled = (f"{v:{grouping}.{p}f}" for v, (_, p) in zip(row, formats, strict=True))
            writer.writerow(["North bog"] * label + [cell.translate(marks) for cell in spelled])
        if mark == "," and grouping and not any(p for _, p in formats):
            continue  # With no decimal comma in sight, 5.039 is what it seems.
        try:
            sample = read(text.getvalue())
        except tutor.InputError as error:
            assert "could mean" in str(error), text.getvalue()
            refused += 1
        else:
            assert np.column_stack(values(sample)).tolist() == table, text.getvalue()
    assert refused < len(dialects) / 10


def test_damaged_files_never_crash(read):
    chance, outcomes = random.Random(4), set()
    texts = [text for text in SAME.values() if isinstance(text, str)]
    for _ in range(600):
        text = list(chance.choice(texts))
        for _ in range(chance.randint(1, 8)):
            start = chance.randrange(len(text))
            text[start : start + chance.randint(0, 4)] = chance.choice(',;\t \n"#.-0e²(')
        try:
            outcomes.add(type(read("".join(text))))
        except tutor.InputError:
            outcomes.add(None)
    assert outcomes == {tutor.Sample, None}


@pytest.mark.parametrize(
    "content",
    [
        "x 1.5 2.25 3 4.75 6.5\ny 10.2 9.1 12.75 15.5 14.25\n",
        "leaf length 1.5 2.25 3 4.75 6.5\nheight 10.2 9.1 12.75 15.5 14.25\n",
        "Table 2\nId;1;2;3;4;5\nL (cm);1,5;2,25;3;4,75;6,5\nHeight;10,2;9,1;12,75;15,5;14,25",
        "x,1.5,2.25,7,3,4.75,6.5\ny,10.2,9.1,,12.75,15.5,14.25\n",
    ],
)
def test_a_row_for_each_variable(read, content):
    assert values(read(content)) == (X, Y)


def test_replicates_side_by_side_under_a_header_of_two_rows(read):
    content = "Dose (mg),Height,,\n,Rep 1,Rep 2,Mean\n1,2.1,2.3,2.2\n2,3.5,,3.5\n4,5.2,5.8,5.5\n"
    sample = read(content, x="dose", y="rep 1, Rep 2")
    assert values(sample) == ([1, 2, 4, 1, 4], [2.1, 3.5, 5.2, 2.3, 5.8])
    assert "line 4 (missing value)" in sample.study.provenance and sample.study.x.unit == "mg"
    with pytest.raises(tutor.InputError, match="twice"):
        read(content, x="dose", y="Rep 1,rep 1")
    assert values(read('x,"a,b"\n1,2\n2,4\n3,5\n', y="a,b"))[1] == [2, 4, 5]


def test_replicates_take_the_name_that_is_merged_above_them(read):
    content = "Temp,Heart rate (bpm),,,\n,Trial 1,Trial 2,Average,pH\n"
    content += "5,21,23,22,7\n9,35,37,36,6\n14,52,58,55,7\n"
    for y in ("heart rate", "Trial 1,Trial 2"):
        sample = read(content, x="1", y=y)
        assert (sample.study.y.name, sample.study.y.unit, len(sample.y)) == ("Heart rate", "bpm", 6)
    with pytest.raises(tutor.InputError, match="Average is no replicate"):
        read(content, x="1", y="Trial 1,Average")


def test_a_column_that_only_numbers_the_rows_is_passed_over(read):
    assert values(read("Snail #,length,height\n" + NUMBERED)) == (X, Y)
    with pytest.raises(tutor.InputError, match="not clear"):
        read("Snail #,length,height\n" + NUMBERED.replace("2,2.25", "7,2.25"))


def test_an_error_in_a_workbook_is_not_an_empty_cell(read, tmp_path):
    assert values(read(workbook(Data=[*SHEET, [7, "#DIV/0!"]]))) == (X, Y)
    assert cells.read_cells(tmp_path / "lab.csv")[-1][1] == ["7", "#DIV/0!"]


def test_a_row_that_counts_may_be_a_variable(read):
    content = "Day,1,2,3,4\nControl,2,3,5,6\nTreated,4,7,8,12\n"
    with pytest.raises(tutor.InputError, match="not clear"):
        read(content)
    assert values(read(content, x="day", y="treated")) == ([1, 2, 3, 4], [4, 7, 8, 12])


@pytest.mark.parametrize(
    "x", [[0, 2, 4, 6], [0, 2, 4, 6, 8, 10], [6, 4, 2, 0], [1, 2, 3, 6, 9], [0, 0.1, 0.2, 0.3, 0.5]]
)
def test_a_standard_that_equals_the_sum_of_those_before_is_no_total(read, x):
    assert values(read("conc,abs\n" + "".join(f"{v},{0.055 * v:.4f}\n" for v in x)))[0] == x


def test_a_spreadsheet_s_own_fit_under_the_table_is_left_out(read):
    assert values(read(CLEAN + "\nslope,0.54\nIntercept,9\nR²,0.9\n")) == (X, Y)


def test_a_column_may_be_chosen_by_a_word_of_its_own(tmp_path):
    (path := tmp_path / "crabs.csv").write_text(
        "Shell width,Shell depth,Mass\n1,5,2\n2,3,4\n4,1,5\n"
    )
    assert tutor.load(path, x="width", y="mass").x.tolist() == [1, 2, 4]
    with pytest.raises(tutor.InputError, match="no column called shell"):
        tutor.load(path, x="shell", y="mass")


def test_a_comma_in_a_price_in_dollars_marks_thousands(tmp_path):
    (path := tmp_path / "cars.csv").write_text('age,price\n1,"$18,700"\n5,"$8,320"\n7,"$6,100"\n')
    assert tutor.load(path).y.tolist() == [18700, 8320, 6100]


def test_a_point_is_given_no_line_where_the_values_run_across(tmp_path):
    (path := tmp_path / "bp.txt").write_text("age 1 2 3 4 5 6 7\nbp 10 12 13 90 17 18 21\n")
    said = tutor.solve(tutor.load(path)).to_dict()["notes"][-1]
    assert said.startswith("Point 4 (age = 4, bp = 90) ")
