"""Drawing each version of each question until it passes the audit.

Every draw has a seed of its own, so a version does not depend on how many come after it.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from decimal import Decimal
from hashlib import sha256
from itertools import permutations
from pathlib import Path
from random import Random

from tutor.data.sources import Sample
from tutor.errors import Disagreement, InputError, within
from tutor.exams.audit import Finding
from tutor.exams.calculations import Calculation
from tutor.exams.choices import options_for
from tutor.exams.drafts import Answered, Draft, Drawn, Setter, Task
from tutor.exams.giveaways import printed_numbers, shows
from tutor.exams.record import Axis, Part, Question, part_label
from tutor.exams.spec import Item, Spec
from tutor.stats.analysis import Analysis, confirm_together

# A fair draw is passed over this often, in the hope of one that accepts three figures in full.
PATIENCE = 3
MOST_DRAWS, _MOST_REPEATS = 300, 25
# An audit of this many draws costs little more than an audit of one.
_BATCH = 24


def setter(path: Path, spec: Spec, index: int) -> Setter:
    item = spec.question[index]
    with within(f"{path}: question {index + 1}"):
        if item.problem:
            from tutor.exams.problems import CourseProblem

            return CourseProblem(item, path.parent)
        return Calculation(item, path.parent)


@dataclass
class _Candidate:
    draft: Draft
    findings: dict[str, Finding]
    tasks: tuple[Task, ...]
    coverage: float


@dataclass
class _Search:
    """For one version of one question."""

    version: int
    draws: int = 0
    fair: list[_Candidate] = field(default_factory=list)
    faults: Counter[str] = field(default_factory=Counter)

    @property
    def is_done(self) -> bool:
        return bool(self.fair) and (self.fair[-1].coverage == 1 or self.draws > PATIENCE)

    @property
    def best(self) -> _Candidate:
        return max(self.fair, key=lambda each: each.coverage)


class Exam:
    def __init__(self, path: Path, spec: Spec, count: int, seed: int) -> None:
        self.path, self.spec, self.count, self.seed = path, spec, count, seed
        self._setters = [setter(path, spec, index) for index in range(len(spec.question))]
        # Only questions on real figures can share them. The others each have their own sample.
        self._fixed: dict[int, tuple[Draft, dict[str, Finding]]] = {}
        for index, each in enumerate(self._setters):
            with within(f"{path}: question {index + 1}"):
                draft = each.draft(self._seed(index))
                _marks(spec.question[index], len(draft.tasks))
                if not each.varies:
                    self._fixed[index] = draft, each.audit([draft])[0]
        self._check_giveaways()

    def _seed(self, *place: object) -> int:
        """By a hash, so that nothing on one paper says anything of the exam's seed."""
        return int.from_bytes(sha256(repr((self.seed, *place)).encode()).digest()[:8])

    def _check_giveaways(self) -> None:
        for (one, (_, findings)), (other, (draft, asked)) in permutations(self._fixed.items(), 2):
            numbers = printed_numbers(draft)
            if self._setters[other].is_choice:
                numbers += [abs(finding.value) for finding in asked.values()]
            for name, finding in findings.items():
                if shows(numbers, finding):
                    raise InputError(
                        f"{self.path}: question {other + 1} shows the answer for {name} in "
                        f"question {one + 1}. Let one of them vary, or ask for something else."
                    )

    def draw(self, index: int, count: int = 0) -> list[Drawn]:
        """One question, in every version or in the first few."""
        with within(f"{self.path}: question {index + 1}"):
            searches = [_Search(version) for version in range(1, (count or self.count) + 1)]
            self._search(index, searches)
            seen: set[object] = set()
            for search in searches if self._setters[index].varies else ():
                repeats = 0
                while (identity := search.best.draft.identity) in seen:
                    if (repeats := repeats + 1) > _MOST_REPEATS:
                        raise InputError(
                            f"It has only about {len(seen)} distinct versions. "
                            "Ask for something that rests on more figures."
                        )
                    search.fair.clear()
                    self._search(index, [search])
                seen |= {identity} - {None}
            confirm_together([a for search in searches if (a := search.best.draft.analysis)])
            return [self._drawn(index, search.best) for search in searches]

    def _search(self, index: int, searches: list[_Search]) -> None:
        each = self._setters[index]
        is_cheap = isinstance(each, Calculation) and not each.has_rows
        while pending := [search for search in searches if not search.is_done]:
            # Until some draw passes, only one is pursued, so a hopeless question fails quickly.
            if searches[0].draws and not any(search.fair for search in searches):
                pending = pending[:1]
            ahead = max(1, _BATCH // len(pending)) if is_cheap and each.varies else 1
            turns = [(search, search.draws + k) for search in pending for k in range(ahead)]
            seeds = [self._seed(index, search.version, draw) for search, draw in turns]
            if isinstance(each, Calculation) and not each.varies:
                results = [self._fixed[index]] * len(turns)
            else:
                drafts = [each.draft(seed) for seed in seeds]
                results = [*zip(drafts, each.audit(drafts), strict=True)]
            for (search, _), (draft, findings) in zip(turns, results, strict=True):
                if not search.is_done:
                    self._judge(index, search, draft, findings)

    def _judge(
        self, index: int, search: _Search, draft: Draft, findings: dict[str, Finding]
    ) -> None:
        each, tasks = self._setters[index], [*draft.tasks]
        search.draws += 1
        faults = (
            f"for {k}, {why}"
            for k, v in findings.items()
            if (why := v.fault(each.is_choice, each.varies))
        )
        fault = next(faults, "") or draft.fault(findings)
        for place, task in enumerate(tasks) if each.is_choice and not fault else ():
            finding = findings[task.quantity]
            others = [findings, *(fixed for _, fixed in self._fixed.values() if not each.varies)]
            secrets = [f.value for group in others for f in group.values() if f is not finding]
            # The key's place is the version's own, so that drawing again cannot favour any.
            rank = Random(self._seed(index, search.version, "rank", place))
            random = Random(self._seed(index, search.version, search.draws, place))
            if options := options_for(finding, rank, random, secrets):
                tasks[place] = replace(task, options=options)
            else:
                fault = f"for {task.quantity}, there are no four distinct and plausible options"
        if not fault:
            coverages = [f.coverage for f in findings.values() if not each.is_choice]
            search.fair.append(_Candidate(draft, findings, tuple(tasks), min(coverages, default=1)))
        else:
            search.faults[fault] += 1
        if not search.fair and search.draws >= (MOST_DRAWS if each.varies else 10):
            remedy = (
                "Ask for other quantities, give a smaller n, or use other data."
                if each.varies
                else "Ask for other quantities, or let the question vary."
            )
            raise InputError(
                f"It cannot be made fair: {search.faults.most_common(1)[0][0]}. {remedy}"
            )

    def _drawn(self, index: int, chosen: _Candidate) -> Drawn:
        item, tasks, parts = self.spec.question[index], chosen.tasks, []
        for place, (task, marks) in enumerate(zip(tasks, _marks(item, len(tasks)), strict=True)):
            finding = chosen.findings[task.quantity] if task.is_calculation else None
            label = part_label(index + 1, place, len(tasks))
            part = _part(task, finding, chosen.draft.analysis, label, marks)
            parts.append(Answered(task, part, finding))
        return Drawn(chosen.draft, parts, item.room)


def _marks(item: Item, parts: int) -> tuple[int, ...]:
    """A single figure is the question's total."""
    if isinstance(item.marks, int) and not item.marks % parts:
        return (item.marks // parts,) * parts
    if isinstance(item.marks, int) or len(item.marks) not in (0, parts):
        raise InputError(
            f"marks: They do not divide among the {parts} parts. "
            f"Give a whole number for each, as in marks = {[1] * parts}."
        )
    return item.marks or (1,) * parts


def _part(
    task: Task, finding: Finding | None, analysis: Analysis | None, label: str, marks: int
) -> Part:
    key = 0.0
    if finding and analysis:
        key = float(analysis[task.quantity])
        if abs(key - finding.value) > 1e-7 * abs(key):
            raise Disagreement(f"The audit and the key disagree about {task.quantity}.")
    if task.options:
        texts = [option.text for option in task.options]
        shown = [float(text.replace("−", "-")) if finding else text for text in texts]
        return Part(
            label=label,
            quantity=task.quantity,
            key=shown[[option.right for option in task.options].index(True)],
            options=tuple(shown),
            marks=marks,
            replies=tuple(option.reply for option in task.options),
            slips=tuple(option.slip for option in task.options),
        )
    if finding:
        return Part(
            label=label, quantity=task.quantity, key=key, accept=finding.accept, marks=marks
        )
    assert task.printed is not None, "a part is worked out, chosen or read"
    # It may be copied to three figures, unless it is a whole number.
    is_whole = task.quantity.startswith("df")
    slack = Decimal(0 if is_whole else 5).scaleb(task.printed.adjusted() - 3)
    accept = float(task.printed - slack), float(task.printed + slack)
    return Part(
        label=label,
        quantity=task.quantity,
        key=float(task.printed),
        accept=accept,
        marks=marks,
        read=True,
    )


def recorded(drawn: Drawn) -> Question:
    figures, analysis = drawn.draft.figures, drawn.draft.analysis
    given = {name: int(value) if name == "n" else value for name, value in figures.items()}
    parts = tuple(each.part for each in drawn.parts)
    if analysis is None:
        return Question(given=given, parts=parts)
    source, study = analysis.source, analysis.study
    rows = (source.raw_x.tolist(), source.raw_y.tolist()) if isinstance(source, Sample) else None
    x, y = (Axis(v.name, v.unit, v.singular, v.transform) for v in (study.x, study.y))
    return Question(given=given, rows=rows, level=float(analysis["level"]), x=x, y=y, parts=parts)
