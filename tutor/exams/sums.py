"""One draw of a question that is made from `data` and `ask`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tutor.algebra.figures import shown
from tutor.algebra.ranks import TESTS
from tutor.algebra.tree import uses
from tutor.data.sources import Sample, Source, Summary
from tutor.data.transforms import TRANSFORMS
from tutor.documents.model import Document, Paragraph, Plot, Table, paragraphs
from tutor.exams.audit import Figures, Finding
from tutor.exams.drafts import Draft
from tutor.stats.analysis import Analysis
from tutor.stats.graph.ranks import RANKED
from tutor.stats.pictures import picture
from tutor.stats.plotting import axis_label, layer
from tutor.stats.solution import given_figures
from tutor.stats.wording import capitalised

if TYPE_CHECKING:
    from tutor.exams.calculations import Calculation

POINT = ("at", "observed")
_UNROUNDED = "If you use Σx², Σy² or Σxy, round nothing until you have subtracted."
_TIES = "There are ties. Give tied values their mean rank, and use no formula that assumes none."


def is_well_within(at: float, span: tuple[float, float]) -> bool:
    """Nearer the edge than this, few small samples would reach it."""
    margin = (span[1] - span[0]) / 10
    return span[0] + margin < at < span[1] - margin


def has_ties(sample: Sample) -> bool:
    return any(len(np.unique(column)) < len(column) for column in (sample.x, sample.y))


@dataclass
class Sums(Draft):
    setter: "Calculation"
    source: Source
    figures: Figures

    def __post_init__(self) -> None:
        study = self.setter.source.study
        model = study.title or capitalised(f"{study.y.name} against {study.x.name}")
        self.title = self.setter.item.title or model.removesuffix(" (simulated)")
        self.tasks = self.setter.tasks

    @cached_property
    def analysis(self) -> Analysis:
        source, figures = self.source, dict(self.figures)
        at, observed = (figures.pop(name, None) for name in POINT)
        study = replace(source.study, at=None, lecture_figures={})
        if self.setter.has_rows and isinstance(source, Sample):
            source = Sample(source.raw_x, source.raw_y, study)
        else:
            source = Summary(study, **figures)
        return Analysis(source, at, observed, self.setter.item.level)

    @property
    def identity(self) -> object:
        source = self.source
        if self.setter.has_rows and isinstance(source, Sample):
            return (*self.figures.values(), *sorted(zip(source.x, source.y, strict=True)))
        return (*self.figures.values(),)

    def fault(self, findings: dict[str, Finding]) -> str:
        setter, span, model = self.setter, self.source.study.x.span, self.setter.source.study.x.span
        low, high = setter.possible
        values = {name: findings[name].value for name, is_kept in setter.heights.items() if is_kept}
        if setter.item.observed is None and "observed" in self.figures:
            values["the observed Y"] = self.figures["observed"]
        for name, value in values.items() if setter.varies else ():
            if not low <= value <= high:
                return f"{name} has a value that {self.source.study.y.name} cannot take"
        if (at := self.figures.get("at")) is None or not (span and model):
            return ""
        is_outside = is_well_within(at, model) and not span[0] <= at <= span[1]
        return "the chosen X lies outside the sample" * is_outside

    def _plot(self) -> Plot:
        plot = replace(picture(Analysis(self.source), self.setter.plot), title="", note="")
        x, y = self.setter.source.study.x, self.setter.source.study.y
        if self.setter.plot != "points" or not (x.span and y.span):
            return plot
        # The same axes in every version, which also makes them quick to draw.
        across, up = (
            TRANSFORMS[scale].forward(np.array(span)) if scale else span
            for scale, span in ((x.transform, x.span), (y.transform, y.span))
        )
        return replace(plot, layers=(layer("extent", across, up), *plot.layers))

    @cached_property
    def stem(self) -> Document:
        setter, study, analysis = self.setter, self.source.study, self.analysis
        x, y = axis_label(study.x), axis_label(study.y)
        if setter.varies:
            origin = "The figures are simulated, on the model of a real study."
            if setter.source.study.design == "simulated" or not setter.source.study.source:
                origin = "The figures are simulated."
        else:
            origin = f"Source: {study.source}." * bool(study.source)
        story = setter.item.text.strip() or study.story * (not setter.varies)
        if (
            setter.varies
            and setter.plot
            and "n" not in self.figures
            and isinstance(self.source, Sample)
        ):
            origin += f" This sample has n = {len(self.source.x)}."
        individual = setter.item.individual or study.individual * bool(setter.source.study.title)
        lead = f"For each {individual}, " if individual else "Here "
        blocks = [*paragraphs(story), Paragraph(f"{lead}X is {x} and Y is {y}. {origin}".strip())]
        if setter.plot:
            blocks.append(self._plot())
        if isinstance(analysis.source, Sample):
            blocks += _rows(analysis.source)
            blocks += [Paragraph(_UNROUNDED, "quiet")] * bool({*setter.asked} - RANKED)
            blocks += [Paragraph(_TIES, "quiet")] * (setter.is_ranked and has_ties(analysis.source))
        for name in ("p_spearman", "p_kendall"):
            if name in setter.asked:
                is_exact = uses(analysis.plan[name].expr, *TESTS)
                method = "t with n − 2 df" if name == "p_spearman" else "the normal curve"
                how = "Use an exact table or R." if is_exact else f"Use {method}, an approximation."
                blocks.append(Paragraph(f"For {analysis.graph[name].title}: {how}", "quiet"))
        blocks.append(given_figures(analysis, self.figures, 15))
        if "at" in self.figures and study.x.transform:
            blocks.append(Paragraph(f"x₀ is {study.x.name} before it is transformed.", "quiet"))
        if "observed" in self.figures and study.y.transform:
            blocks.append(Paragraph(f"y₀ is {study.y.name} before it is transformed.", "quiet"))
        return blocks


def _rows(sample: Sample, across: int = 8) -> list[Table]:
    """As recorded, and across the page."""
    lines = [
        [name, *(shown(value, 15) for value in column.tolist())]
        for name, column in (
            (sample.study.x.name, sample.raw_x),
            (sample.study.y.name, sample.raw_y),
        )
    ]
    lines.insert(0, ["i", *map(str, range(1, len(sample.x) + 1))])
    tables = []
    for start in range(1, len(sample.x) + 1, across):
        header, *rows = ((line[0], *line[start : start + across]) for line in lines)
        tables.append(Table(header, tuple(rows)))
    return tables
