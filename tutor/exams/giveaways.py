"""Finding an answer among what a paper prints."""

import re
from collections.abc import Iterable, Iterator

from tutor.algebra.printing import as_ascii
from tutor.documents.model import Block, Figures, Item, Math, Paragraph, Table
from tutor.exams.audit import Finding
from tutor.exams.drafts import Draft


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph(text):
                yield text
            case Figures(_, equations):
                yield from map(as_ascii.relation, equations)
            case Math(relation):
                yield as_ascii.relation(relation)
            # A row of the data can equal an answer only by chance, which tells nobody anything.
            case Table(header, rows) if header[0] != "i":
                yield from (cell for row in rows for cell in row)
            case Item(_, text, body):
                yield from (text, *_texts(body))


def printed_numbers(draft: Draft) -> list[float]:
    """Those with three figures or more."""
    texts = [*_texts(draft.stem)]
    for task in draft.tasks:
        texts += [task.text, *_texts(task.blocks), *(option.text for option in task.options)]
    numerals = re.findall(r"(?<![\w.])(\d+\.?\d*)(e[-+]?\d+|%)?", " ".join(texts))
    return [
        float(digits + ending.replace("%", "e-2"))
        for digits, ending in numerals
        if len(digits.replace(".", "").lstrip("0")) > 2
    ]


def shows(numbers: Iterable[float], finding: Finding) -> bool:
    """Whether one of the numbers is the key, as it would be printed."""
    size = abs(finding.value)
    return any(abs(each - size) <= finding.four or each == float(f"{size:.3g}") for each in numbers)
