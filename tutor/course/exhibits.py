"""What `show` can name: pictures, R's printouts, tables, formulas and working."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tutor.algebra.tree import equation
from tutor.course.printouts import PRINTOUTS, Printer
from tutor.course.questions import rows_table, worked_step
from tutor.data.sources import CENTRED
from tutor.documents.model import Block, Document, Figures, Math, Paragraph, Table
from tutor.errors import InputError, nearest
from tutor.stats import tables
from tutor.stats.analysis import Analysis
from tutor.stats.graph import graph
from tutor.stats.pictures import PICTURES, picture, rows_of
from tutor.stats.solution import given_figures
from tutor.stats.working import SHORT, work

# Those in which a student can find the figures for a calculation.
TABULATED = {*PRINTOUTS, "table", "rows", "deviations"}
_KNOWN = (*PICTURES, *PRINTOUTS, "table", "rows", "deviations", "formula", "given", "working")
# The quantity in each cell of the ANOVA table.
_CELLS = (
    ("", "ss_regression", "", "ms_regression", "f", "p_f"),
    ("", "ss_residual", "df", "ms_residual", "", ""),
    ("", "ss_total", "df_total", "", "", ""),
)


class Exhibits:
    """In tables and printouts, what is `asked` is shown as ?, and what is `hidden` is left out."""

    def __init__(
        self, analysis: Analysis | None, asked: Collection[str] = (), hidden: Collection[str] = ()
    ) -> None:
        self._analysis, self._asked, self._hidden = analysis, asked, hidden
        self.printer = Printer(analysis, {*asked, *hidden}) if analysis else None

    def __call__(self, items: Iterable[str]) -> Document:
        return [block for item in items for block in self._blocks(*item.split() or [""])]

    def _blocks(self, kind: str, *words: str) -> Document:
        if kind not in _KNOWN:
            raise InputError(
                f"There is nothing to show called '{kind[:40]}'.{nearest(kind, _KNOWN)} "
                f"Choose from {', '.join(_KNOWN)}."
            )
        analysis = self._analysis
        formulas = analysis.graph if analysis else graph()
        names = [
            word if word in formulas.quantities else formulas.find(word).name for word in words
        ]
        if kind in ("formula", "given", "working") and not names:
            raise InputError(f"Say which quantity to show, as in '{kind} slope'.")
        if kind == "formula":
            both = [equation(formulas.symbol(n), formulas.formula(n).expr) for n in names]
            return [Math(both[0]) if len(both) == 1 else Figures("", tuple(both))]
        if analysis is None or self.printer is None:
            raise InputError(f"'{kind}' needs data. Add a line such as data = \"lions\".")
        if kind == "working":
            plan = analysis.plan
            steps = (work(analysis, plan.get(name) or formulas.formula(name)) for name in names)
            return [worked_step(analysis, step) for step in steps]
        if kind == "given":
            return [given_figures(analysis, names, 5)]
        if kind in PRINTOUTS:
            return [Paragraph("\n".join(f"  {line}" for line in PRINTOUTS[kind](self.printer)))]
        return [self._of_data(analysis, kind, names)]

    def _of_data(self, analysis: Analysis, kind: str, names: list[str]) -> Block:
        if kind == "table":
            return self._blanked(tables.anova(analysis, 5))
        if kind == "rows":
            return rows_table(rows_of(analysis, "to list them"))
        if kind == "deviations":
            sample = rows_of(analysis, "for their deviations")
            sums = [name for name in names if name in CENTRED]
            return tables.deviations(analysis, sample, sums or [*CENTRED], 5, SHORT)
        plot = picture(analysis, kind)
        # The advice to attach rows is for those who asked for the plot.
        return plot if kind == "partition" else replace(plot, note="")

    def _blanked(self, table: Table) -> Table:
        rows = (
            tuple(
                "?" if name in self._asked else "" if name in self._hidden else cell
                for name, cell in zip(names, row, strict=True)
            )
            for names, row in zip(_CELLS, table.rows, strict=True)
        )
        return replace(table, rows=tuple(rows))
