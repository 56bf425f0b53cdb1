"""Documents as LaTeX, with only the packages that the smallest installations have."""

import re
import textwrap
import unicodedata

from tutor.algebra.printing import as_latex
from tutor.algebra.spelling import GREEK, plain
from tutor.documents.maths import rows
from tutor.documents.model import Document, Figures, Heading, Item, Math, Plot, Table
from tutor.documents.text import in_ascii
from tutor.documents.writer import Format, Writer, label

_PREAMBLE = r"""\documentclass[11pt,a4paper,fleqn]{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath,amssymb,booktabs,graphicx,longtable}
\setlength{\parindent}{0pt}\setlength{\parskip}{6pt}\setlength{\mathindent}{0pt}
\setlength{\LTleft}{0pt}\setlength{\emergencystretch}{3em}\raggedbottom
\newenvironment{step}[1]{\par\begin{minipage}{\linewidth}%
  \begin{list}{\textbf{#1}}{\leftmargin=2.2em\labelwidth=1.7em}\item\relax}%
  {\end{list}\end{minipage}\par\medskip}
"""
_SIGNS = {letter: as_latex.word(name) for name, letter in GREEK.items()} | {
    "−": "-", "×": r"\times", "·": r"\cdot", "±": r"\pm", "≤": r"\le", "≥": r"\ge", "≠": r"\ne",
    "≈": r"\approx", "√": r"\surd", "Σ": r"\Sigma", "∂": r"\partial", "✓": r"\checkmark",
    "⋮": r"\vdots", "→": r"\to", "∞": r"\infty", "χ": r"\chi", "δ": r"\delta", "Δ": r"\Delta",
    "γ": r"\gamma", "λ": r"\lambda", "π": r"\pi", "θ": r"\theta", "ᵢ": "{}_i", "ₛ": "{}_s",
    "₀": "{}_0", "₁": "{}_1", "₂": "{}_2", "ȳ": r"\bar{y}", "ŷ": r"\hat{y}",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {char: rf"\{char}" for char in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # A bracket or a star could be taken as the option of the command before it.
    | {char: f"{{{char}}}" for char in "[]*"}
    | {'"': r"\textquotedbl{}", "`": r"\textasciigrave{}"}
    | {char: f"${command}$" for char, command in _SIGNS.items()}
)


def aligned(math: Math, unit: str = "") -> str:
    """The chain, for use inside any pair of LaTeX's maths delimiters."""
    if not (lines := rows(math)):
        return as_latex.relation(math.relation) + unit
    body = " \\\\\n".join(
        f"{as_latex(left) if left else ''} &{as_latex.sign(sign)} {as_latex(right)}".strip()
        for left, sign, right in lines
    )
    return f"\\begin{{aligned}}\n{body}{unit}\n\\end{{aligned}}"


class LaTeX(Writer):
    def page(self, document: Document) -> str:
        body = self(document)
        # pdfLaTeX stops at a letter that it has no font for, so it shows the code instead.
        foreign = "".join(
            rf"\ifPDFTeX\DeclareUnicodeCharacter{{{code:04X}}}{{[U+{code:04X}]}}\fi" + "\n"
            for code in sorted(map(ord, set(body) - set("‘’“”–—…")))
            if code > 0x17E
        )
        return f"{_PREAMBLE}{foreign}\\begin{{document}}\n\n{body}\n\n\\end{{document}}"

    def with_next(self, text: str) -> str:
        return f"{{\\interlinepenalty=10000 {text}\\par}}\\nopagebreak"

    def escape(self, text: str) -> str:
        escaped = unicodedata.normalize("NFC", text).translate(_ESCAPES)
        escaped = re.sub("⁻?[⁰¹²³⁴-⁹]+", lambda m: f"$^{{{plain(m[0])[1:]}}}$", escaped)
        escaped = re.sub("-(?=-)", "-{}", escaped)
        return re.sub("([A-Za-z])\u0304", r"$\\bar{\1}$", escaped).replace("$$", "${}$")

    def heading(self, heading: Heading) -> str:
        command = f"\\{'sub' * (heading.level - 1)}section*{{{self.text(heading.text)}}}"
        return "\\clearpage\n" * heading.new_page + command

    def prose(self, lines: list[str], tone: str) -> str:
        text = "\\newline\n".join(filter(None, map(self.text, lines)))
        style = {"strong": r"\bfseries", "quiet": r"\small"}.get(tone)
        return f"{{{style} {text}\\par}}" if style else text

    def verbatim(self, lines: list[str]) -> str:
        texts = textwrap.dedent(in_ascii("\n".join(lines))).split("\n")
        body = "\\\\\n".join(f"\\mbox{{{self.text(text).replace(' ', '~')}}}" for text in texts)
        return f"{{\\ttfamily\\small\\frenchspacing {body}\\par}}"

    def room(self, lines: int) -> str:
        return rf"\vspace*{{{lines}\baselineskip}}"

    def figures(self, figures: Figures) -> str:
        boxes = [
            rf"\mbox{{$\displaystyle {as_latex.relation(each)}$}}" for each in figures.equations
        ]
        parts = filter(None, [self.text(figures.label), *boxes])
        return r"{\raggedright " + r"\hspace{1.5em}".join(parts) + r"\par}"

    def math(self, math: Math) -> str:
        unit = rf"\ \text{{{self.text(math.unit)}}}" * bool(math.unit)
        return rf"$\displaystyle {aligned(math, unit)}$"

    def table(self, table: Table) -> str:
        header, *body = (
            " & ".join(map(self.text, row)) + r" \\" for row in (table.header, *table.rows)
        )
        columns = "l"
        for column in [*zip(table.header, *table.rows, strict=True)][1:]:
            is_prose = max(map(len, column)) > 40
            share = f"p{{{0.7 / (len(table.header) - 1):.2f}\\linewidth}}"
            columns += share if is_prose else "r" if table.numeric else "l"
        kind = "longtable" if len(body) > 20 else "tabular"
        lines = [r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
        return "\n".join([f"\\begin{{{kind}}}{{{columns}}}", *lines, f"\\end{{{kind}}}"])

    def item(self, item: Item) -> str:
        body = f"{self.text(item.text)}\n\n{self(item.body)}".rstrip()
        return f"\\begin{{step}}{{{label(item)}}}\n{body}\n\\end{{step}}"

    def image(self, plot: Plot, address: str) -> str:
        return rf"\includegraphics[width={11 if plot.title else 8.5}cm]{{{address}}}"


FORMAT = Format(lambda document, picture: LaTeX(picture).page(document), embeds=False)
