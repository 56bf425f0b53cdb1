"""Documents for Word, through pandoc, which makes native equations of the LaTeX."""

import io
import re
import subprocess
import zipfile
from html import escape

from tutor.algebra.printing import as_latex, as_unicode
from tutor.algebra.spelling import visible
from tutor.documents.formats.md import Markdown
from tutor.documents.maths import rows
from tutor.documents.model import Document, Heading, Item, Math, Plot, Table
from tutor.documents.writer import Format, Picture, embedded
from tutor.errors import TutorError

_READER = "commonmark+pipe_tables+tex_math_dollars+raw_attribute+attributes"
# Lengths are in twentieths of a point.
_WIDTH, _MARGIN = 11906, 1250
_FONT = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>'
_TAB = "`<w:r><w:tab/></w:r>`{=openxml}"
_KEEP = "`<!--keep-->`{=openxml}"
# Changes to pandoc's own styles and page, as (part, pattern, replacement).
_RESTYLE = (
    ("word/styles.xml", r"<w:color [^>]*accent1[^>]*>", "<w:b/>"),
    ("word/styles.xml", r"<w:rFonts [^>]*Theme[^>]*>", _FONT),
    (
        "word/styles.xml",
        r'<w:spacing w:before="180" w:after="180" ?/>',
        '<w:spacing w:before="60" w:after="100"/>',
    ),
    ("word/styles.xml", r'(w:styleId="VerbatimChar".*?<w:sz w:val=")\d+', r"\g<1>19"),
    # The two tab stops on which a chain of equalities is aligned.
    (
        "word/styles.xml",
        r"<w:pPrDefault>\s*<w:pPr>",
        r'\g<0><w:keepLines/><w:tabs><w:tab w:val="right" w:pos="1200"/>'
        '<w:tab w:val="left" w:pos="1260"/></w:tabs>',
    ),
    (
        "word/document.xml",
        r"<w:sectPr>.*?</w:sectPr>|<w:sectPr ?/>",
        f'<w:sectPr><w:pgSz w:w="{_WIDTH}" w:h="16838"/><w:pgMar w:top="{_MARGIN}" '
        f'w:right="{_MARGIN}" w:bottom="{_MARGIN}" w:left="{_MARGIN}"/></w:sectPr>',
    ),
    # A paragraph that holds the mark stays on the page of the next.
    ("word/document.xml", r"(<w:pStyle [^>]*>)(?=(?:(?!</w:p>).)*<!--keep-->)", r"\1<w:keepNext/>"),
    ("word/document.xml", "<!--keep-->", ""),
    # The bar of x̄, in the spelling that LibreOffice knows too.
    ("word/document.xml", '<m:chr m:val="‾"', '<m:chr m:val="\u0305"'),
)


def _raw(xml: str) -> str:
    return f"```{{=openxml}}\n{xml}\n```"


class _ForWord(Markdown):
    def heading(self, heading: Heading) -> str:
        page_break = _raw('<w:p><w:r><w:br w:type="page"/></w:r></w:p>')
        return f"{page_break}\n\n" * heading.new_page + super().heading(heading)

    def with_next(self, text: str) -> str:
        return text if text.startswith(("```", "    ")) else text + _KEEP

    def item(self, item: Item) -> str:
        lead, gap, body = super().item(item).partition("\n\n")
        return lead + _KEEP + gap + body

    def room(self, lines: int) -> str:
        spacing = f'<w:spacing w:after="0" w:line="{280 * lines}" w:lineRule="exact"/>'
        return _raw(f"<w:p><w:pPr><w:keepNext/>{spacing}</w:pPr></w:p>")

    def math(self, math: Math) -> str:
        """Aligned by tabs, since LibreOffice garbles Word's own aligned equations."""
        lines = [
            f"{_TAB}{f'${as_latex(left)}$' if left else ''}{_TAB}"
            f"{self.text(as_unicode.sign(sign))} ${as_latex(right)}$"
            for left, sign, right in rows(math)
        ]
        chain = "  \n".join(lines) or f"{_TAB}{_TAB}${as_latex.relation(math.relation)}$"
        return f"{chain} {self.text(math.unit)}"

    def table(self, table: Table) -> str:
        """With widths that fit the cells, which pandoc cannot set from Markdown."""
        lines = (table.header, *table.rows)
        widths = [340 + 115 * min(45, max(map(len, column))) for column in zip(*lines, strict=True)]
        scale = min(1, (_WIDTH - 2 * _MARGIN) / sum(widths))

        def cell(text: str, column: int, row: int) -> str:
            rule = '<w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders>' * (not row)
            side = "right" if table.numeric and column else "left"
            return (
                f"<w:tc><w:tcPr>{rule}</w:tcPr><w:p><w:pPr>{'<w:keepNext/>' * (len(lines) < 22)}"
                f'<w:spacing w:before="20" w:after="20"/><w:jc w:val="{side}"/></w:pPr>'
                f'<w:r><w:rPr>{"<w:b/>" * (not row)}<w:sz w:val="21"/></w:rPr>'
                f"<w:t>{escape(visible(text))}</w:t></w:r></w:p></w:tc>"
            )

        grid = "".join(f'<w:gridCol w:w="{round(width * scale)}"/>' for width in widths)
        body = "".join(
            f"<w:tr>{''.join(cell(text, column, row) for column, text in enumerate(line))}</w:tr>"
            for row, line in enumerate(lines)
        )
        return _raw(
            f'<w:tbl><w:tblPr><w:tblW w:w="{round(sum(widths) * scale)}" w:type="dxa"/>'
            '<w:tblBorders><w:top w:val="single" w:sz="8"/>'
            '<w:bottom w:val="single" w:sz="8"/></w:tblBorders><w:tblLayout w:type="fixed"/>'
            f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"
            '<w:p><w:pPr><w:keepNext/><w:spacing w:after="0"/></w:pPr></w:p>'
        )

    def image(self, plot: Plot, address: str) -> str:
        return super().image(plot, address) + f"{{width={11 if plot.title else 8.5}cm}}"


def word(document: Document, _: Picture) -> bytes:
    import pypandoc

    done = subprocess.run(
        [pypandoc.get_pandoc_path(), "--from", _READER, "--to", "docx", "--output", "-"],
        input=_ForWord(embedded)(document).encode(),
        capture_output=True,
        check=False,
    )
    if done.returncode:
        raise TutorError(f"pandoc could not write the Word file: {done.stderr.decode()[:300]}")
    restyled = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(done.stdout)) as old,
        zipfile.ZipFile(restyled, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            for part, pattern, replacement in _RESTYLE:
                if part == name:
                    content = re.sub(pattern, replacement, content.decode(), flags=re.S).encode()
            new.writestr(name, content)
    return restyled.getvalue()


FORMAT = Format(word, is_text=False, needs="pypandoc")
