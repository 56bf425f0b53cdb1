"""A Canvas quiz in QTI 1.2, with a pick-one group for each part.

Canvas has no question with several numeric parts, and nothing links its groups. So each part
stands alone, with all its figures and the whole of its working.
"""

import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from hashlib import sha256
from html import escape
from itertools import count

from tutor.algebra.spelling import visible
from tutor.documents.formats.html import Fragment
from tutor.documents.model import Document, Paragraph
from tutor.exams.banks import Pictures, advice, as_html, asking, centre_and_margin, plain
from tutor.exams.drafts import Answered, Drawn
from tutor.exams.papers import explanation, formulas_for, working

_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
# Canvas has been known to keep only four decimals.
_LAST_PLACE = Decimal("0.0001")
_OWN_FIGURES = "Use only the figures given here. Other questions may come from other samples."


@dataclass(frozen=True)
class Groups:
    xml: str
    pictures: dict[str, bytes]
    marks: float


def _material(html: str) -> str:
    return f'<material><mattext texttype="text/html">{escape(html, False)}</mattext></material>'


def _fields(**fields: object) -> str:
    entries = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
        "</qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<qtimetadata>{entries}</qtimetadata>"


def _condition(test: str, action: str, go_on: str = "Yes") -> str:
    return (
        f'<respcondition continue="{go_on}"><conditionvar>{test}</conditionvar>{action}'
        "</respcondition>"
    )


def _is(tag: str, value: str) -> str:
    return f'<{tag} respident="response1">{value}</{tag}>'


def _show(name: str) -> str:
    return f'<displayfeedback feedbacktype="Response" linkrefid="{name}"/>'


def _in_four_decimals(each: Answered) -> tuple[int, Decimal, Decimal]:
    """A power of ten by which to ask for the answer, and then its key and margin."""
    assert each.part.accept
    key, margin = centre_and_margin(*each.part.accept)
    for power in count():
        centre = round(exact := key.scaleb(power), 4)
        wider = (margin.scaleb(power) + abs(centre - exact)).quantize(_LAST_PLACE, ROUND_CEILING)
        reach = float((wider + abs(centre - exact)).scaleb(-power))
        is_clear = not each.finding or reach < each.finding.gap - each.finding.four / 2
        is_exact = wider == margin.scaleb(power)
        if not key or (abs(centre) >= Decimal("0.01") and (is_clear or is_exact)):
            break
    return power, centre, wider


def _item(ident: str, title: str, stem: str, text: str, each: Answered, solution: str) -> str:
    options = each.task.options
    replies, conditions = {"general_fb": solution}, _condition("<other/>", _show("general_fb"))
    if options:
        kind, labels, test = "multiple_choice_question", "", ""
        for place, option in enumerate(options):
            name = f"{ident}_{place}"
            label = _material(as_html.text(option.text))
            labels += f'<response_label ident="{name}">{label}</response_label>'
            test += _is("varequal", name) * option.right
            if option.reply:
                replies[f"{name}_fb"] = as_html.text(option.reply)
                conditions += _condition(_is("varequal", name), _show(f"{name}_fb"))
        response = (
            '<response_lid ident="response1" rcardinality="Single">'
            f"<render_choice>{labels}</render_choice></response_lid>"
        )
    else:
        # Every number that is listed earns full credit, so no slip can be given a reply.
        power, key, margin = _in_four_decimals(each)
        text += f" Multiply it by {10**power:,} before you enter it." * bool(power)
        ends = _is("vargte", plain(key - margin)) + _is("varlte", plain(key + margin))
        kind, test = (
            "numerical_question",
            f"<or>{_is('varequal', plain(key))}<and>{ends}</and></or>",
        )
        response = (
            '<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal">'
            '<response_label ident="answer1"/></render_fib></response_str>'
        )
    conditions += _condition(test, '<setvar action="Set" varname="SCORE">100</setvar>', "No")
    html = stem + as_html([Paragraph(text, "strong")])
    feedback = "".join(
        f'<itemfeedback ident="{name}"><flow_mat>{_material(reply)}</flow_mat></itemfeedback>'
        for name, reply in replies.items()
    )
    return (
        f'<item ident="{ident}" title="{title}"><itemmetadata>'
        f"{_fields(question_type=kind, points_possible=each.part.marks)}</itemmetadata>"
        f"<presentation>{_material(html)}{response}</presentation><resprocessing><outcomes>"
        '<decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
        f"{conditions}</resprocessing>{feedback}</item>\n"
    )


def _ident(*words: object) -> str:
    """In hexadecimal, since Canvas misfiles feedback whose name holds a word such as "all"."""
    return "i" + sha256(repr(words).encode()).hexdigest()[:24]


def groups(exam: str, versions: Sequence[Drawn]) -> Groups:
    """`exam` keeps its identifiers apart from those of any other, which Canvas would replace."""
    write = Fragment(pictures := Pictures("$IMS-CC-FILEBASE$/images/"))
    items: list[list[str]] = [[] for _ in versions[0].parts]
    for version, drawn in enumerate(versions, 1):
        apart = [Paragraph(_OWN_FIGURES)] * (len(items) > 1 and bool(drawn.draft.figures))
        stem = write(
            [Paragraph(drawn.draft.title, "strong"), *drawn.draft.stem, *apart, *advice(drawn)]
        )
        steps: dict[str, str] = {}
        for group, each in zip(items, drawn.parts, strict=True):
            # What an earlier part showed is still needed for the later ones.
            stem += write(each.task.blocks)
            formulas, label = formulas_for(drawn, each), each.part.label
            new = (formula for formula in formulas if formula.quantity not in steps)
            steps |= {formula.quantity: as_html(working(drawn, [formula])) for formula in new}
            solution = "".join(steps[f.quantity] for f in formulas) + as_html(explanation(each))
            names = _ident(exam, label, version), f"Q{label} version {version}"
            group.append(_item(*names, stem, asking(drawn, each), each, solution))
    xml = "".join(
        f'<section ident="{_ident(exam, part.label)}" title="Question {part.label}">'
        "<selection_ordering><selection><selection_number>1</selection_number><selection_extension>"
        f"<points_per_item>{part.marks}</points_per_item></selection_extension></selection>"
        f"</selection_ordering>\n{''.join(group)}</section>\n"
        for group, part in zip(items, (each.part for each in versions[0].parts), strict=True)
    )
    return Groups(xml, pictures.files, versions[0].marks)


def package(exam: str, title: str, preface: Document, questions: Iterable[Groups]) -> bytes:
    questions, quiz, title = [*questions], _ident(exam), escape(visible(title))
    pictures = {f"images/{k}": v for each in questions for k, v in each.pictures.items()}
    main, meta = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    images = "".join(
        f'<resource identifier="{_ident(exam, path)}" type="webcontent" href="{path}">'
        f'<file href="{path}"/></resource>'
        for path in pictures
    )
    texts = {
        "imsmanifest.xml": (
            f'<manifest identifier="{quiz}m" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">'
            "<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>"
            f'<organizations/><resources><resource identifier="{quiz}" type="imsqti_xmlv1p2">'
            f'<file href="{main}"/><dependency identifierref="{quiz}d"/></resource>'
            f'<resource identifier="{quiz}d" href="{meta}" '
            'type="associatedcontent/imscc_xmlv1p1/learning-application-resource">'
            f'<file href="{meta}"/></resource>{images}</resources></manifest>'
        ),
        meta: (
            f'<quiz identifier="{quiz}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">'
            f"<title>{title}</title><description>{escape(as_html(preface))}</description>"
            "<shuffle_answers>false</shuffle_answers><quiz_type>assignment</quiz_type>"
            f"<points_possible>{sum(each.marks for each in questions)}</points_possible>"
            # The worked solutions stay out of sight until the instructor chooses to show them.
            "<hide_results>always</hide_results><show_correct_answers>false</show_correct_answers>"
            "<allowed_attempts>1</allowed_attempts><available>false</available></quiz>"
        ),
        main: (
            '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
            f'<assessment ident="{quiz}" title="{title}">{_fields(cc_maxattempts=1)}'
            f'<section ident="root_section">\n{"".join(each.xml for each in questions)}'
            "</section></assessment></questestinterop>"
        ),
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in texts.items():
            archive.writestr(zipfile.ZipInfo(name), _HEAD + text, zipfile.ZIP_DEFLATED, 1)
        for name, picture in pictures.items():
            archive.writestr(zipfile.ZipInfo(name), picture)
    return content.getvalue()
