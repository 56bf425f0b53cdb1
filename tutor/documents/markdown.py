"""Documents as Markdown with LaTeX mathematics, which is also what notebooks typeset."""

import re
from collections.abc import Iterable

from tutor.algebra.printing import as_latex
from tutor.algebra.spelling import visible
from tutor.documents.model import Block, Figures, Heading, Item, Math, Paragraph, Plot, Table


def markdown(document: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, document))


def _text(text: str) -> str:
    """Users' words stay words: nothing in them can open a tag, a link or a formula."""
    escaped = re.sub(r"[\\`*_{}\[\]$|#~^@]", r"\\\g<0>", visible(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_text(text)}"
        case Paragraph(text) | Plot(text):
            return "  \n".join(map(_text, text.split("\n")))
        case Figures(label, equations):
            return f"{_text(label)} " + ", ".join(f"${as_latex.relation(e)}$" for e in equations)
        case Math(relation, unit, stacked):
            formula = as_latex.relation(relation)
            if stacked:
                links = (f"&{as_latex.sign(s)} {as_latex(side)}" for _, s, side in relation.links())
                rows = as_latex(relation.sides[0]) + " " + " \\\\\n".join(links)
                formula = f"\\begin{{aligned}}\n{rows}\n\\end{{aligned}}"
            return f"$${formula}$$" + (f"\n\n(in {_text(unit)})" if unit else "")
        case Table(header, rows_, numeric):
            rule = [":--", *["--:" if numeric else ":--"] * (len(header) - 1)]
            lines = [list(map(_text, header)), rule, *(list(map(_text, row)) for row in rows_)]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Item(number, text, body):
            return f"**{number}.** {_text(text)}\n\n{markdown(body)}".rstrip()
