"""Lists of what the tutor knows."""

from dataclasses import dataclass
from typing import Any

from tutor.algebra.printing import as_unicode
from tutor.algebra.tree import equation
from tutor.documents.model import Document, Paragraph, Table
from tutor.documents.report import Report
from tutor.stats.derivation import arguments
from tutor.stats.graph import graph, whole_graph


@dataclass(frozen=True, repr=False)
class Listing(Report):
    header: tuple[str, str]
    entries: dict[str, str]
    advice: str

    def document(self) -> Document:
        return [
            Table(self.header, tuple(self.entries.items()), numeric=False),
            Paragraph(self.advice),
        ]

    def to_dict(self) -> dict[str, Any]:
        return dict(self.entries)


def derivations() -> Listing:
    titles = {name: argument.title for name, argument in arguments().items()}
    return Listing(("name", "derivation"), titles, "Try: tutor derive slope --data lions")


def formula_sheet() -> Listing:
    entries = {}
    for quantity in whole_graph():
        if quantity.formula and not quantity.helper:
            home = graph() if quantity.name in graph().quantities else whole_graph()
            formula = equation(home.symbol(quantity.name), home.formula(quantity.name).expr)
            entries[quantity.name] = as_unicode.relation(formula)
    advice = "Transforms are shown for ln. Try: tutor solve lions --ask se_r"
    return Listing(("quantity", "formula"), entries, advice)
