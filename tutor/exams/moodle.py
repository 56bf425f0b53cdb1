"""Moodle XML: a category for each question, which holds all its versions."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from html import escape

from tutor.algebra.spelling import visible
from tutor.documents.formats.html import Fragment
from tutor.documents.model import Document, Paragraph
from tutor.exams.banks import Pictures, advice, as_html, asking, centre_and_margin, plain
from tutor.exams.drafts import Answered, Drawn
from tutor.exams.papers import explanation, steps, working
from tutor.exams.slips import known_slips

# Whatever has a meaning inside a cloze box. Moodle decodes entities once, which restores them.
_IN_BOX = str.maketrans({char: f"&#{ord(char)};" for char in '}#~=%\\/"&'})


def _text(tag: str, html: str, files: str = "") -> str:
    return f'<{tag} format="html"><text>{escape(html, quote=False)}</text>{files}</{tag}>'


def _category(title: str, name: str) -> str:
    # A slash within a name is doubled. At either end it would join the one that divides the path.
    exam = visible(title)[:200].strip("/ ").replace("/", "//") or "Exam"
    path = f"$course$/top/{escape(exam)}/{name}"
    return f'<question type="category"><category><text>{path}</text></category></question>\n'


def _question(kind: str, name: str, html: str, pictures: Pictures, rest: str = "") -> str:
    files = "".join(
        f'<file name="{file}" path="/" encoding="base64">{b64encode(content).decode()}</file>'
        for file, content in pictures.files.items()
    )
    return (
        f'<question type="{kind}"><name><text>{name}</text></name>'
        f"{_text('questiontext', html, files)}{rest}</question>\n"
    )


def _numbers(each: Answered) -> Iterator[tuple[int, str, str, str]]:
    """The percentage, value, tolerance and reply: the key first, since the first match wins."""
    assert each.part.accept
    centre, margin = centre_and_margin(*each.part.accept)
    yield 100, plain(centre), plain(margin), "Correct."
    for slip in known_slips(each.finding) if each.finding else ():
        value = Decimal(f"{slip.value:.5g}")
        # Narrow, so that a reply is never given to an answer that only happens to be near.
        share = min(margin / abs(centre), Decimal("0.005")) if centre else 0
        yield 0, plain(value), plain(Decimal(f"{abs(value) * share:.2g}")), slip.reply


@lru_cache(1000)
def _boxed(text: str) -> str:
    return as_html.text(text).translate(_IN_BOX)


def _box(each: Answered, scale: int) -> str:
    if options := each.task.options:
        kind = "MCV"
        answers = [
            f"{'=' * o.right}{_boxed(o.text)}#{_boxed(o.reply or 'Correct.')}" for o in options
        ]
    else:
        kind = "NUMERICAL"
        answers = [
            f"{'=' if percent else '%0%'}{value}:{tolerance}#{_boxed(reply)}"
            for percent, value, tolerance, reply in _numbers(each)
        ]
    return f"{{{round(each.part.marks * scale)}:{kind}:{'~'.join(answers)}}}"


def _answers(each: Answered) -> str:
    """For a question of one part, which needs no box."""

    def one(percent: int, text: str, reply: str, tolerance: str = "") -> str:
        style = "" if tolerance else ' format="html"'
        return (
            f'<answer fraction="{percent}"{style}><text>{escape(text)}</text>'
            + f"<tolerance>{tolerance}</tolerance>" * bool(tolerance)
            + f"{_text('feedback', as_html.text(reply))}</answer>"
        )

    grade = f"<defaultgrade>{each.part.marks}</defaultgrade>"
    if options := each.task.options:
        settings = "<single>true</single><shuffleanswers>0</shuffleanswers>"
        answers = (one(100 * o.right, as_html.text(o.text), o.reply or "Correct.") for o in options)
        return grade + settings + "".join(answers)
    return grade + "".join(one(p, value, reply, tol) for p, value, tol, reply in _numbers(each))


def _version(name: str, drawn: Drawn) -> str:
    write = Fragment(pictures := Pictures("@@PLUGINFILE@@/"))
    is_cloze = len(drawn.parts) > 1
    title = [Paragraph(drawn.draft.title, "strong")] * bool(drawn.draft.title)
    html = write([*title, *drawn.draft.stem, *advice(drawn)])
    solution: Document = []
    # The weights of boxes are whole numbers.
    scale = max(each.part.marks.as_integer_ratio()[1] for each in drawn.parts)
    for each, formulas in zip(drawn.parts, steps(drawn), strict=True):
        lead = f"({each.part.label[-1]}) " * is_cloze
        html += write([*each.task.blocks, Paragraph(lead + asking(drawn, each))])
        html += f"<p>{_box(each, scale)}</p>" if is_cloze else ""
        solution += [
            Paragraph(lead + each.task.text),
            *working(drawn, formulas),
            *explanation(each),
        ]
    feedback = _text("generalfeedback", as_html(solution))
    if is_cloze:
        return _question("cloze", name, html, pictures, feedback)
    kind = "multichoice" if drawn.parts[0].task.options else "numerical"
    return _question(kind, name, html, pictures, feedback + _answers(drawn.parts[0]))


def group(title: str, number: int, versions: Sequence[Drawn]) -> str:
    questions = (_version(f"Q{number} version {v}", each) for v, each in enumerate(versions, 1))
    return _category(title, f"Q{number}") + "".join(questions)


def bank(title: str, preface: Document, groups: Iterable[str]) -> bytes:
    lead = _category(title, "Instructions") + _question(
        "description", "Instructions", as_html(preface), Pictures("")
    )
    body = lead * bool(preface) + "".join(groups)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n{body}</quiz>\n'.encode()
