"""Moodle's and Canvas's files, read back by the rules that their importers follow."""

import base64
import html
import json
import re
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from tests.exams import FIVE_QUESTIONS, parts, slipped, write_exam

AWKWARD = r"a/b ]]> <i>&amp; {1:NUMERICAL:=5} \(x\) $$y$$ #~="
MORE = f"""
[[question]]
data = "prairie"
ask = "p_r"
title = '{AWKWARD}'
wording = {{ p_r = '{AWKWARD}' }}
marks = 3
[[question]]
problem = "own.toml"
"""
OWN = r"""
skill = "cautions"
[[part]]
question = "One?"
options = [{ text = '=a} #b ~c \ &amp;', right = true }, { text = '%50%d', reply = 'e} ~f#' }]
[[part]]
question = "Two?"
options = [{ text = "Yes", right = true }, { text = "No", reply = "Wrong." }]
"""
SPEC = FIVE_QUESTIONS.replace('"Midterm"', f"'{AWKWARD}'") + MORE


def bank(factory, form):
    folder = factory.mktemp(form)
    (folder / "own.toml").write_text(OWN)
    exam = write_exam(folder, SPEC, f"--versions 4 --seed 2 --format {form}")
    assert not (folder / "out/papers").exists()
    return exam["versions"], folder / "out"


def as_seen(fragment):
    return html.unescape(re.sub("<[^>]*>", "", fragment)).replace("\u2060", "")


def check_text(fragment):
    """Maths is only in \\( \\), and balanced, and a user's words open neither maths nor a tag."""
    assert "$$" not in fragment and "<i>" not in fragment and r"\(x\)" not in fragment
    for formula in re.findall(r"(?s)\\\((.*?)\\\)", fragment):
        assert formula.count("{") == formula.count("}") and "--" not in formula
    assert fragment.count(r"\(") == fragment.count(r"\)")


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    versions, folder = bank(tmp_path_factory, "moodle")
    root = ElementTree.parse(folder / "moodle.xml").getroot()
    assert root.tag == "quiz"
    categories = {}
    for question in root:
        if question.get("type") == "category":
            current = categories.setdefault(question.findtext("category/text"), [])
        else:
            current.append(question)
    return versions, categories


def moodle_parts(question):
    """Each part's marks, and its answers as (percentage, text, feedback)."""
    if question.get("type") != "cloze":
        answers = [
            (
                int(each.get("fraction")),
                ":".join(filter(None, [each.findtext("text"), each.findtext("tolerance")])),
                each.findtext("feedback/text"),
            )
            for each in question.iter("answer")
        ]
        return [(int(question.findtext("defaultgrade")), answers)]
    boxes = re.findall(r"\{(\d+):[A-Z_]+:(.*?)(?<!\\)\}", question.findtext("questiontext/text"))
    alternative = re.compile(r"(=|%0%)?(.+?)(?<!&)#(.*)")
    return [
        (
            int(weight),
            [
                (100 * (match[1] == "="), html.unescape(match[2]), html.unescape(match[3]))
                for match in map(alternative.fullmatch, body.split("~"))
            ],
        )
        for weight, body in boxes
    ]


def first_match(answers, typed):
    for percent, text, feedback in answers:
        value, tolerance = map(float, text.split(":"))
        if abs(typed - value) <= tolerance:
            return percent, feedback
    return 0, ""


def test_moodle_has_a_category_of_versions_for_each_question(moodle):
    _, categories = moodle
    for number, (path, questions) in enumerate(categories.items(), 1):
        names = [name.replace("//", "/") for name in re.split("(?<!/)/(?!/)", path)]
        assert names == ["$course$", "top", AWKWARD, f"Q{number}"]
        assert len({question.findtext("name/text") for question in questions}) == 4
    kinds = [questions[0].get("type") for questions in categories.values()]
    assert kinds == [*["cloze"] * 4, "multichoice", "numerical", "cloze"]


def test_moodle_marks_as_the_key_does(moodle):
    versions, categories = moodle
    for index, version in enumerate(versions):
        found = [part for each in categories.values() for part in moodle_parts(each[index])]
        for part, (marks, answers) in zip(parts(version), found, strict=True):
            percents = [answer[0] for answer in answers]
            assert marks == part["marks"] and sorted(percents) == [*[0] * (len(answers) - 1), 100]
            if "accept" in part:
                key, tolerance = map(Decimal, answers[0][1].split(":"))
                assert percents[0] == 100
                assert [float(key - tolerance), float(key + tolerance)] == part["accept"]
            else:
                options = [type(part["key"])(as_seen(text)) for _, text, _ in answers]
                assert options == part["options"] and options[percents.index(100)] == part["key"]


def test_moodle_replies_to_a_known_slip(moodle):
    versions, categories = moodle
    for version, question in zip(versions, [*categories.values()][1], strict=True):
        typed = slipped(version["questions"][1]["given"], "ser-n-1")("se_r")
        percent, feedback = first_match(moodle_parts(question)[1][1], float(f"{typed:.4g}"))
        assert percent == 0 and "n − 2 degrees of freedom" in feedback


def test_moodle_text_figures_and_solutions(moodle):
    groups = [*moodle[1].values()]
    for question in (question for group in groups[:6] for question in group):
        text, solution = (
            question.findtext(f"{t}/text") for t in ("questiontext", "generalfeedback")
        )
        check_text(text + solution)
        assert "four significant figures" in text and r"\frac" in solution
        files = {file.get("name"): file for file in question.findall("questiontext/file")}
        assert re.findall('src="@@PLUGINFILE@@/(.*?)"', text) == [*files]
        assert all(base64.b64decode(file.text).startswith(b"\x89PNG") for file in files.values())
        assert len(files) == (question in groups[0])
    awkward = groups[5][0].findtext("questiontext/text")
    assert as_seen(awkward).count(AWKWARD) == 2 and "{1:" not in awkward


@pytest.fixture(scope="module")
def canvas(tmp_path_factory):
    versions, folder = bank(tmp_path_factory, "canvas")
    with zipfile.ZipFile(folder / "canvas.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = ElementTree.fromstring(files["imsmanifest.xml"])
    resource = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']")
    quiz = ElementTree.fromstring(files[resource.find("{*}file").get("href")])
    return versions, files, manifest, quiz.findall("{*}assessment/{*}section/{*}section")


def test_the_canvas_package_is_whole(canvas):
    versions, files, manifest, groups = canvas
    assert {f.get("href") for f in manifest.iterfind(".//{*}file")} == {*files} - {
        "imsmanifest.xml"
    }
    dependency = manifest.find(".//{*}dependency").get("identifierref")
    path = manifest.find(f".//*[@identifier='{dependency}']").get("href")
    meta = ElementTree.fromstring(files[path])
    assert path.endswith("assessment_meta.xml") and meta.findtext("{*}title") == AWKWARD
    assert int(meta.findtext("{*}points_possible")) == sum(p["marks"] for p in parts(versions[0]))
    texts = [each.text for group in groups for each in group.iterfind(".//{*}mattext")]
    linked = set(re.findall(r'src="\$IMS-CC-FILEBASE\$/(.*?)"', "".join(texts)))
    images = {each.get("href") for each in manifest.iterfind(".//*[@type='webcontent']")}
    assert linked == images and len(images) == 4
    for text in texts:
        check_text(text)
    idents = [item.get("ident") for group in groups for item in group.iterfind("{*}item")]
    assert len(set(idents)) == len(idents)


def test_each_canvas_part_stands_alone_and_marks_as_the_key_does(canvas):
    versions, _, _, groups = canvas
    scaled = 0
    for index, version in enumerate(versions):
        asked = [(q["given"], part) for q in version["questions"] for part in q["parts"]]
        for (given, part), group in zip(asked, groups, strict=True):
            assert group.findtext(".//{*}selection_number") == "1"
            assert int(group.findtext(".//{*}points_per_item")) == part["marks"]
            item = group.findall("{*}item")[index]
            text = item.findtext("{*}presentation/{*}material/{*}mattext")
            assert all(json.dumps(value).removesuffix(".0") in text for value in given.values())
            (scoring,) = item.findall(".//{*}respcondition[{*}setvar]")
            feedback = {each.get("ident") for each in item.iterfind("{*}itemfeedback")}
            assert {e.get("linkrefid") for e in item.iterfind(".//{*}displayfeedback")} == feedback
            if "accept" in part:
                scaled += check_canvas_number(item, text, part)
                continue
            labels = {
                label.get("ident"): as_seen(label.findtext(".//{*}mattext"))
                for label in item.iterfind(".//{*}response_label")
            }
            assert not re.search("general|all|wrong|correct", " ".join(labels))
            assert type(part["key"])(labels[scoring.findtext(".//{*}varequal")]) == part["key"]
            assert len(feedback) == len(labels)
    assert scaled


def check_canvas_number(item, text, part):
    assert item.findtext(".//{*}fieldentry") == "numerical_question"
    # Any other listed number would earn full credit.
    low, key, high = (
        Decimal(only.text)
        for tag in ("vargte", "varequal", "varlte")
        for (only,) in [item.findall(f".//{{*}}{tag}")]
    )
    assert high - key == key - low
    assert all(each == round(each, 4) and abs(each) >= 1e-4 for each in (low, key, high))
    scale = int((re.findall(r"Multiply it by ([\d,]+)", text) or ["1"])[0].replace(",", ""))
    least, most = (Decimal(str(end)) * scale for end in part["accept"])
    assert 0 <= least - low <= 2e-4 and 0 <= high - most <= 2e-4
    return scale > 1
