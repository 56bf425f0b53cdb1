"""The quiz's marker, spared the replays whose outcome the audit already knows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial

from tutor.data.sources import Sample
from tutor.exams.audit import Audit, Finding
from tutor.exams.record import Question
from tutor.marking.landings import Landings
from tutor.marking.numbers import Marker
from tutor.marking.reach import Detour, Reach
from tutor.stats.analysis import Analysis, confirm_together

Span = tuple[float, float]


@dataclass(frozen=True)
class _Bounded:
    """`Landings` that replay a crowd only for an answer between `sure` and the ends of `span`."""

    sure: Span
    span: Span
    replay: Callable[[], dict[int, Landings]]
    figures: int

    def hits(self, low: float, high: float) -> bool:
        return self._is_sure(low, high) or (
            _meets(self.span, low, high) and self.replay()[self.figures].hits(low, high)
        )

    def covers(self, low: float, high: float) -> bool:
        return self._is_sure(low, high) or (
            _meets(self.span, low, high) and self.replay()[self.figures].covers(low, high)
        )

    def _is_sure(self, low: float, high: float) -> bool:
        """A short answer is not let in by touching the edge of the wider range."""
        typed, centre = (low + high) / 2, sum(self.sure) / 2
        if self.figures > 3:
            return _meets(self.sure, low, high)
        return self.sure[0] <= typed <= self.sure[1] or low <= centre <= high


def _meets(span: Span, low: float, high: float) -> bool:
    return low <= span[1] and high >= span[0]


def _around(centre: float, distance: float) -> Span:
    return centre - distance, centre + distance


class _AuditedReach(Reach):
    def __init__(self, analysis: Analysis, finding: Finding, accept: Span | None) -> None:
        super().__init__(analysis, finding.audit.target)
        self._finding, self._accept = finding, accept or _around(self.exact, 0)

    @cached_property
    def slips(self) -> list[Detour]:
        return self._finding.slips

    @cached_property
    def honest(self) -> dict[int, Landings]:
        replay = cache(lambda: Reach(self.analysis, self.target).honest)
        four, three = (_around(self.exact, d) for d in (self._finding.four, self._finding.three))
        return {3: _Bounded(self._accept, three, replay, 3), 4: _Bounded(four, four, replay, 4)}

    def landings(self, detour: Detour) -> dict[int, Landings]:
        # Rounding is of the same order as for the key, after a slip or from right earlier answers.
        # No limit is assumed where a wrong answer is followed through, since a mark hangs on it.
        three = self._finding.three
        drift = 2 * three * max(1, abs(detour.value / (self.exact or 1)))
        is_limited = detour.slip or abs(detour.value - self.exact) <= three
        span = _around(detour.value, drift if is_limited else float("inf"))
        replay = cache(partial(super().landings, detour))
        return {n: _Bounded(_around(detour.value, 0), span, replay, n) for n in (3, 4)}


def _marker(analysis: Analysis, question: Question, findings: Mapping[str, Finding]) -> Marker:
    accepts = {p.quantity: p.accept for p in question.parts if p.accept and not p.read}

    def reach(name: str) -> Reach:
        if name in findings:
            return _AuditedReach(analysis, findings[name], accepts[name])
        # A paper with rows says to round nothing within a computing form.
        return Reach(analysis, name, shortcuts=False)

    return Marker(analysis, reach, accepts)


def markers_for(versions: Mapping[int, tuple[Analysis, Question]]) -> dict[int, Marker]:
    """One for each version of a question. Those that give the same figures are audited together."""
    confirm_together(analysis for analysis, _ in versions.values())
    groups: dict[object, list[int]] = {}
    for version, (analysis, question) in versions.items():
        if not isinstance(analysis.source, Sample):
            groups.setdefault((analysis.graph, question.level, *question.given), []).append(version)
    findings: dict[int, dict[str, Finding]] = {version: {} for version in versions}
    for group in groups.values():
        model, question = versions[group[0]]
        figures = [{k: float(v) for k, v in versions[each][1].given.items()} for each in group]
        for part in question.parts:
            if part.accept and not part.read:
                audit = Audit(Reach(model, part.quantity), figures)
                for version, finding in zip(group, audit.findings(), strict=True):
                    findings[version][part.quantity] = finding
    return {version: _marker(*pair, findings[version]) for version, pair in versions.items()}
