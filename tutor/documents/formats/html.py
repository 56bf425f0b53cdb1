"""Documents as HTML: one file with MathML that needs no network, or a fragment for an LMS."""

import textwrap
from html import escape

from tutor.algebra.printing import as_latex
from tutor.algebra.tree import Relation
from tutor.documents.formats.tex import aligned
from tutor.documents.maths import as_mathml, rows
from tutor.documents.model import Document, Figures, Heading, Item, Math, Plot, Table
from tutor.documents.writer import Format, Writer, embedded, label, title_of

_STYLE = """
body { font: 1.05rem/1.45 Georgia, serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem } h2 { font-size: 1.2rem } h1, h2, h3 { break-after: avoid }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; math-style: normal }
table { border-collapse: collapse; margin: 0.8em 0 }
.data { border-block: 1.5px solid } .data th { border-bottom: 1px solid }
.chain td { padding: 0.2em 0.1em }
.item { margin-left: 2.2em; display: inline-block; width: calc(100% - 2.2em) }
.item > p { margin: 0.35em 0 }
.item > p > .label { float: left; margin-left: -2.2em }
.figure { display: inline-block; margin-right: 1.2em }
.quiet { color: #555; font-size: 0.92em } .strong { font-weight: bold }
.new-page { break-before: page } pre { overflow-x: auto }
@media print { body { margin: 0 auto; font-size: 11pt } }
"""


class Html(Writer):
    def page(self, document: Document) -> str:
        return (
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{self.text(title_of(document))}</title>\n<style>{_STYLE}</style>\n"
            f"</head>\n<body>\n{self(document)}\n</body>\n</html>"
        )

    def with_next(self, text: str) -> str:
        return f'<div style="break-inside: avoid; break-after: avoid">{text}</div>'

    def escape(self, text: str) -> str:
        return escape(text)

    def heading(self, heading: Heading) -> str:
        tag, page = f"h{heading.level}", ' class="new-page"' * heading.new_page
        return f"<{tag}{page}>{self.text(heading.text)}</{tag}>"

    def prose(self, lines: list[str], tone: str) -> str:
        style = f' class="{tone}"' * (tone != "plain")
        return f"<p{style}>{'<br>'.join(map(self.text, lines))}</p>"

    def verbatim(self, lines: list[str]) -> str:
        text = textwrap.dedent("\n".join(lines))
        return f"<pre>{self.escape(text)}</pre>"

    def room(self, lines: int) -> str:
        return f'<div style="height: {1.45 * lines:.1f}em"></div>'

    def inline(self, relation: Relation) -> str:
        return f"<math>{as_mathml.relation(relation)}</math>"

    def figures(self, figures: Figures) -> str:
        parts = [self.text(figures.label), *map(self.inline, figures.equations)]
        spans = (f'<span class="figure">{part}</span>' for part in parts if part)
        return f"<p>{' '.join(spans)}</p>"

    def math(self, math: Math) -> str:
        unit = f" {self.text(math.unit)}" * bool(math.unit)
        # Browsers do not agree on aligning MathML's own tables.
        cells = [
            f"<tr><td>{f'<math>{as_mathml(left)}</math>' if left else ''}</td><td><math><mi></mi>"
            f"{as_mathml.sign(sign)}<mrow>{as_mathml(right)}</mrow></math>"
            for left, sign, right in rows(math)
        ]
        if not cells:
            return f"<p>{self.inline(math.relation)}{unit}</p>"
        return f'<table class="chain">{"</td></tr>".join(cells)}{unit}</td></tr></table>'

    def table(self, table: Table) -> str:
        def line(tag: str, row: tuple[str, ...]) -> str:
            sides = ["left", *["right" if table.numeric else "left"] * (len(row) - 1)]
            cells = (
                f'<{tag} style="text-align: {side}; padding: 2px 10px">{self.text(cell)}</{tag}>'
                for side, cell in zip(sides, row, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        lines = [line("th", table.header), *(line("td", row) for row in table.rows)]
        return "\n".join(['<table class="data">', *lines, "</table>"])

    def item(self, item: Item) -> str:
        lead = f'<p><strong class="label">{label(item)}</strong> {self.text(item.text)}</p>'
        return f'<div class="item">{lead}\n{self(item.body)}</div>'

    def image(self, plot: Plot, address: str) -> str:
        alt = self.text(f"{plot.title}: {plot.y_label} against {plot.x_label}".removeprefix(": "))
        size = f'width="{560 if plot.title else 400}" style="max-width: 100%"'
        return f'<p><img src="{address}" alt="{alt}" {size}></p>'


class Fragment(Html):
    """For Moodle and Canvas, whose MathJax typesets whatever follows \\( or $$."""

    def escape(self, text: str) -> str:
        # A word joiner, which does not show, keeps text from opening a formula or a cloze box.
        text = escape(text)
        for opener in ("\\", "$", "{", "@"):
            text = text.replace(opener, f"{opener}\u2060")
        return text

    def powers(self, text: str) -> str:
        """They stay in the form that the answer box takes."""
        return text

    def inline(self, relation: Relation) -> str:
        return rf"\({escape(as_latex.relation(relation))}\)"

    def figures(self, figures: Figures) -> str:
        equations = ", &#160; ".join(map(self.inline, figures.equations))
        return f"<p>{self.text(figures.label)} {equations}</p>"

    def math(self, math: Math) -> str:
        return rf"<p>\(\displaystyle {escape(aligned(math))}\)</p>" + (
            f"<p>(in {self.text(math.unit)})</p>" * bool(math.unit)
        )


FORMAT = Format(lambda document, _: Html(lambda plot: embedded(plot, "svg")).page(document))
