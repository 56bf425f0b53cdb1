"""Every format: real mathematics, whole files, and text that stays text."""

import html
import io
import json
import re
import subprocess
import zipfile
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pypandoc
import pytest
from markdown_it import MarkdownIt

import tutor
from tests.support import command
from tutor.algebra.printing import as_latex
from tutor.algebra.tree import Apply, Number, equation
from tutor.documents import export
from tutor.documents.maths import as_mathml, as_typst, rows
from tutor.documents.model import Heading, Item, Math, Paragraph, Table
from tutor.stats.derivation import arguments, relation
from tutor.stats.graph import graph

TEXTS = [
    r"<script>alert(1)</script> &amp; ]]> <!--keep-->",
    r"\input{x} \end{document} 100% #1 a_b^c ~ $x$ \(y\)",
    r'#import "x": * @ref // ] " \" /* open',
    "1. [link](x) ![a](b) **bold** | cell {.class} :smile:",
    "- `raw`",
    "=====",
]
AWKWARD = [
    block
    for text in TEXTS
    for block in (
        Heading(text),
        Paragraph(f"{text}\n{text}"),
        Item(1, text, (Math(relation("b = Sxy/Sxx"), text, stacked=True),)),
        Table((text, "n"), ((text, "1"),)),
    )
]
TIMES = 7


def written(document, form):
    return export.files(document, form, "name")["name"]


def word_xml(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        ElementTree.fromstring(archive.read("word/styles.xml"))
        return ElementTree.fromstring(archive.read("word/document.xml"))


@pytest.fixture(scope="module")
def every_formula():
    formulas = graph("log10", "ln")
    relations = [
        equation(formulas.symbol(quantity.name), formula.expr)
        for quantity in formulas
        for formula in formulas.textbook(quantity.name)
    ]
    relations += [
        relation(line) for each in arguments().values() for s in each.stages for line in s.lines
    ]
    return [*map(Math, relations)]


def test_every_formula_is_typeset_in_every_format(every_formula):
    assert written(every_formula, "pdf").startswith(b"%PDF")
    word = word_xml(written(every_formula, "docx"))
    assert len(word.findall(".//{*}oMath")) >= len(every_formula)
    assert not any("\\" in text or "$" in text for text in word.itertext())
    for formula in re.findall("<math>.*?</math>", written(every_formula, "html").decode()):
        for node in ElementTree.fromstring(formula).iter():
            assert bool(node.text) <= (node.tag in ("mi", "mn", "mo"))
            assert not (node.tail or "").strip()
            assert node.tag not in ("mfrac", "msub", "msup", "mover") or len(node) == 2


def test_a_negative_number_is_bracketed_and_a_small_one_has_a_power_of_ten():
    square = Apply("^", (Number(Decimal("-0.5")), Number(Decimal(2))))
    expr = Apply("-", (Apply("-", (Number(Decimal("7.7e-8")), Number(Decimal(-1)))), square))
    assert as_latex(expr) == r"7.7 \times 10^{-8} - \left(-1\right) - \left(-0.5\right)^{2}"
    assert as_typst(expr) == "7.7 times 10^(-8) - lr((-1)) - lr((-0.5))^(2)"
    assert re.sub("<.*?>", "", as_mathml(expr)) == "7.7×10−8−(−1)−(−0.5)2"


def test_a_long_sum_runs_on_with_every_term():
    terms = [str(100000 + k) for k in range(30)]
    lines = rows(Math(relation(f"b = {' + '.join(terms)}")))
    assert len(lines) > 2
    assert " ".join(f"{s} {as_latex(side)}" for _, s, side in lines) == f"= {' + '.join(terms)}"


@pytest.mark.parametrize("form", ["md", "html", "docx", "tex"])
def test_text_stays_text(form):
    content = written(AWKWARD, form)
    if form == "docx":
        seen = "".join(word_xml(content).itertext())
    elif form == "tex":
        # Pandoc's reader stands in for TeX. It knows neither the environment nor that command.
        body = content.decode().partition("\\begin{document}")[2].rpartition("\\end{document}")[0]
        body = re.sub(r"\\(begin|end)\{step\}|(?s:\$\\displaystyle.*?\\end\{aligned\}\$)", "", body)
        body = body.replace(r"\textquotedbl{}", '"')
        line = [pypandoc.get_pandoc_path(), "-f", "latex-smart", "-t", "html", "--wrap=none"]
        done = subprocess.run(line, input=body.encode(), capture_output=True, check=True)
        seen = html.unescape(re.sub("<[^>]*>", "", done.stdout.decode()))
    else:
        page = content.decode().rpartition("</head>")[2]
        page = MarkdownIt().enable("table").render(page) if form == "md" else page
        assert not re.search("<(script|a|img|ol|ul|strong>bold)", page)
        seen = html.unescape(re.sub("<[^>]*>", "", page))
    for text in TEXTS:
        wanted = text.replace("`", "") if form == "tex" else text
        assert " ".join(seen.split()).count(wanted) == TIMES - (form == "tex"), text


def test_text_stays_text_for_typst():
    import typst

    from tutor.documents.formats.pdf import Typst

    assert written(AWKWARD, "pdf").startswith(b"%PDF")
    for text in TEXTS:
        source = f"#metadata({Typst().text(text)}) <it>".encode()
        assert json.loads(typst.query(source, "<it>", field="value", one=True)) == text


@pytest.mark.parametrize("form", ["md", "html", "tex", "pdf", "docx"])
def test_a_files_ending_gives_its_format_with_its_figures(tmp_path, form):
    path = tmp_path / f"my handout.{form.upper()}"
    assert command(f"diagnose ducks -o '{path}'").status == 0
    content = path.read_bytes()
    beside = sorted(each.name for each in tmp_path.glob("*.png"))
    assert bool(beside) == (form in ("md", "tex"))
    assert all(name.encode() in content for name in beside)
    marks = {"html": b"data:image/svg+xml", "pdf": b"%PDF", "docx": b"word/media/"}
    assert marks.get(form, b"-figure-1.png") in content
    assert form != "html" or not re.search(rb'(src|href)="(?!data:)|<script|<link', content)


def test_without_a_file():
    assert r"\frac{S_{xy}}{S_{xx}}" in command("solve lions --ask slope --format tex").out
    assert "<mfrac>" in command("derive slope --format html").out
    assert "-o handout.pdf" in command("solve lions --format pdf").err


def test_a_notebook_gets_mathematics_and_figures():
    ducks = tutor.load("ducks")
    assert r"\begin{aligned}" in tutor.solve(ducks, "slope")._repr_markdown_()
    assert "](data:image/png;base64," in tutor.diagnose(ducks)._repr_markdown_()


@pytest.mark.parametrize("line", ["solve lions -o {}/a.pdf", "exam midterm --format docx -o {}/a"])
def test_without_the_extra_the_message_gives_the_command(tmp_path, monkeypatch, line):
    monkeypatch.setattr(export, "find_spec", lambda _: None)
    outcome = command(line.format(tmp_path))
    assert outcome.status == 2 and 'pip install ".[export]"' in outcome.err
    assert not [*tmp_path.iterdir()]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.md").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fail)
    assert command(f"solve lions -o {path}").status == 1
    assert [*tmp_path.iterdir()] == [path] and path.read_text() == "old"


@pytest.mark.parametrize(("form", "typeset"), [("md", "7.7 × 10⁻⁸"), ("tex", "10$^{-8}$")])
def test_powers_of_ten_in_sentences_and_tables(form, typeset):
    document = [Paragraph("p = 7.7e-8 in tank 2e5."), Table(("", "p"), (("F", "7.7e-8"),))]
    page = written(document, form).decode()
    assert page.count(typeset) == 2 and "tank 2e5" in page
