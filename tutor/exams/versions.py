"""Drawing each version of each question until it passes the audit.

Every draw has a seed of its own, so a version does not depend on how many come after it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import permutations
from pathlib import Path
from random import Random

from tutor.errors import InputError, each_of, within
from tutor.exams.audit import TOO_CLOSE, Finding
from tutor.exams.calculations import Calculation
from tutor.exams.choices import options_for
from tutor.exams.drafts import Draft, Drawn, Setter, Task
from tutor.exams.giveaways import printed_numbers, shows
from tutor.exams.keys import answered, marks_for
from tutor.exams.spec import Spec, read_spec
from tutor.stats.analysis import confirm_together

# A fair draw is passed over this often, in the hope of one that accepts three figures in full.
PATIENCE = 3
MOST_DRAWS, _MOST_REPEATS = 300, 25
# An audit of this many draws costs little more than an audit of one.
_BATCH = 24
_OPTION = re.compile(r"--(x|y|at|observed|transform-[xy])\b")


def _as_field(option: re.Match[str]) -> str:
    return option[1].replace("-", "_")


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
    # How many draws each slip has spoiled.
    in_the_way: Counter[str] = field(default_factory=Counter)

    @property
    def is_done(self) -> bool:
        return bool(self.fair) and (self.fair[-1].coverage == 1 or self.draws > PATIENCE)

    @property
    def best(self) -> _Candidate:
        return max(self.fair, key=lambda each: each.coverage)


class Exam:
    def __init__(self, path: Path, spec: Spec, count: int, seed: int) -> None:
        self.path, self.spec, self.count, self.seed = path, spec, count, seed
        # Only questions on real figures can share them. The others each have their own sample.
        self._fixed: dict[int, tuple[Draft, dict[str, Finding]]] = {}
        self._setters = each_of(self._setter, range(len(spec.question)))
        self._check_giveaways()

    @property
    def notices(self) -> list[str]:
        """What the author may not expect."""
        numbered = enumerate(self._setters, 1)
        return [f"Question {number}: {text}" for number, each in numbered for text in each.notices]

    @contextmanager
    def _question(self, index: int) -> Iterator[None]:
        """An error names the question, and its fields in place of the command line's options."""
        with within(f"{self.path}: question {index + 1}"):
            try:
                yield
            except InputError as error:
                raise InputError(*(_OPTION.sub(_as_field, each) for each in error.args)) from None

    def _setter(self, index: int) -> Setter:
        item = self.spec.question[index]
        with self._question(index):
            if item.problem:
                from tutor.exams.problems import CourseProblem

                each: Setter = CourseProblem(item, self.path.parent)
            else:
                each = Calculation(item, self.path.parent)
            draft = each.draft(self._seed(index))
            marks_for(item, len(draft.tasks))
            if not each.varies:
                self._fixed[index] = draft, each.audit([draft])[0]
        return each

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
        with self._question(index):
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
            item, chosen = self.spec.question[index], (search.best for search in searches)
            return [answered(item, index + 1, c.draft, c.tasks, c.findings) for c in chosen]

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
            if options := options_for(finding, rank, random, secrets, draft.figures.get("mean_y")):
                tasks[place] = replace(task, options=options)
            else:
                fault = f"for {task.quantity}, there are no four distinct and plausible options"
        if not fault:
            coverages = [f.coverage for f in findings.values() if not each.is_choice]
            search.fair.append(_Candidate(draft, findings, tuple(tasks), min(coverages, default=1)))
        else:
            search.faults[fault] += 1
        if fault.endswith(TOO_CLOSE) and search.draws > PATIENCE:
            search.in_the_way.update({n: 1 for one in findings.values() for n in one.in_the_way()})
        if not search.fair and search.draws >= (MOST_DRAWS if each.varies else 10):
            remedy = (
                "Ask for other quantities, give a smaller n, or use other data."
                if each.varies
                else "Ask for other quantities, or let the question vary."
            )
            fault = search.faults.most_common(1)[0][0]
            # Any slip can land near the answer once by chance.
            counts = search.in_the_way
            near = [name for name, count in counts.items() if 2 * count > max(counts.values())]
            if fault.endswith(TOO_CLOSE) and near and isinstance(each, Calculation):
                names = ", ".join(f'"{name}"' for name in (*each.overlooked, *near))
                remedy += f" Or let such slips earn the marks, with overlook = [{names}]"
            raise InputError(f"It cannot be made fair: {fault}. {each.advice}{remedy}")


def check(path: Path, notices: list[str]) -> list[str]:
    """What is wrong with a spec, with what is worth knowing added to `notices`.

    Each question is drawn and audited for a few versions."""
    try:
        exam = Exam(path, spec := read_spec(path), count=20, seed=0)
        each_of(exam.draw, range(len(spec.question)))
        notices += [f"{path.name}: {each}" for each in exam.notices]
    except InputError as error:
        return [*error.args]
    return []
