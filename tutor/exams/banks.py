"""What Moodle's and Canvas's banks have in common."""

from dataclasses import dataclass, field
from decimal import Decimal
from hashlib import sha256

from tutor.documents.formats.html import Fragment
from tutor.documents.model import Document, Paragraph, Plot
from tutor.documents.writer import draw
from tutor.exams.drafts import Answered, Drawn
from tutor.exams.papers import CARRY_FOUR, unit

as_html = Fragment()


@dataclass
class Pictures:
    """Draws each plot once. The name comes from the picture, and so says nothing of the version."""

    prefix: str
    files: dict[str, bytes] = field(default_factory=dict)

    def __call__(self, plot: Plot) -> str:
        content = draw(plot)
        self.files[name := f"{sha256(content).hexdigest()[:16]}.png"] = content
        return self.prefix + name


def advice(drawn: Drawn) -> Document:
    return [Paragraph(CARRY_FOUR)] * any(each.task.is_calculation for each in drawn.parts)


def asking(drawn: Drawn, each: Answered) -> str:
    """A box takes only a number, so the unit is named beforehand."""
    in_unit = unit(drawn, each)
    alone = f" Give the number alone, without its unit ({in_unit})."
    return each.task.text + alone * bool(in_unit and not each.task.options)


def centre_and_margin(low: float, high: float) -> tuple[Decimal, Decimal]:
    least, most = Decimal(repr(low)), Decimal(repr(high))
    return (least + most) / 2, (most - least) / 2


def plain(number: Decimal) -> str:
    """Without a power of ten."""
    return f"{number.normalize():f}"
