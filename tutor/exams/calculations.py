"""Questions made from `data` and `ask`."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from tutor.algebra.figures import shown, significant
from tutor.course.variants import WEAKEST, Population
from tutor.data.catalogue import built_in_names, load
from tutor.data.sources import FIGURES, MOMENTS, Sample
from tutor.errors import InputError, each_of, within
from tutor.exams.audit import Audit, Finding
from tutor.exams.drafts import Draft, Setter, Task
from tutor.exams.spec import Item, one_of
from tutor.exams.sums import POINT, Sums, has_ties, is_well_within
from tutor.marking.reach import Reach
from tutor.stats.analysis import Analysis
from tutor.stats.asking import TOPICS, questions
from tutor.stats.floating import Unrounded
from tutor.stats.graph import needed, whole_graph
from tutor.stats.graph.ranks import RANKED
from tutor.stats.wording import on_its_scale, percent

# The figures to which a simulated summary is printed, and a real one.
SIMULATED, REAL = 4, 6
USUAL_ROWS, MOST_ROWS = 8, 40
# A spec's word for a plot, and the kind of picture. None shows the line, which may be asked for.
_PLOTS = {"scatter": "points", "residuals": "residuals", "qq": "qq", "histograms": "histograms"}
# These are values of Y.
_HEIGHTS = ("intercept", *TOPICS["intervals"])


class Calculation(Setter):
    def __init__(self, item: Item, folder: Path) -> None:
        self.item, self.varies = item, item.vary
        if not item.data or not item.ask:
            raise InputError('Give data and ask, as in data = "lions" and ask = ["slope"].')
        each_of(
            lambda read: read(),
            [self._read_style, self._read_plot, lambda: self._read_data(folder), self._check_names],
        )
        self._real = Analysis(self.source, item.at, item.observed, item.level)
        self.graph = self._real.graph
        with within("ask"):
            self.asked = questions(self.graph, item.ask)
            if len(self.asked) > 26 or "n" in self.asked:
                raise InputError("Ask for 26 quantities at most, and not for n, which is given.")
        with within("given" if item.given else "ask"):
            self.given = self._given()
        self.has_rows = "x" in self.given
        self.is_ranked = self.has_rows and bool(RANKED & {*self.asked})
        self._check_source()
        self.tasks = tuple(self._task(name) for name in self.asked)
        self._reaches: dict[str, Reach] = {}
        with within("overlook"):
            words = (item.overlook,) if isinstance(item.overlook, str) else item.overlook
            known = tuple(dict.fromkeys(slip.name for each in self.graph for slip in each.slips))
            self.overlooked = tuple(one_of(word, known) for word in words)
        self.notices = [*self._notices()]

    def _read_style(self) -> None:
        with within("style"):
            self.is_choice = one_of(self.item.style, ("number", "choice")) == "choice"

    def _read_plot(self) -> None:
        with within("plot"):
            self.plot = self.item.plot and _PLOTS[one_of(self.item.plot, (*_PLOTS,))]

    def _read_data(self, folder: Path) -> None:
        item = self.item
        with within("data"):
            beside = folder / Path(item.data).expanduser()
            is_file = item.data.lower() not in built_in_names() and beside.suffix
            columns = (item.x, item.y, item.transform_x, item.transform_y)
            self.source = load(beside if is_file else item.data, *columns, attached=False)
            self._population = Population(self.source) if item.vary else None

    def _check_names(self) -> None:
        with within("ask"):
            words = [self.item.ask] if isinstance(self.item.ask, str) else self.item.ask
            each_of(lambda word: questions(whole_graph(), word), words)

    def _notices(self) -> Iterator[str]:
        item, span = self.item, self.source.study.x.span
        if "at" in self.given and item.at is not None and span:
            if not span[0] <= item.at <= span[1]:
                yield f"at = {item.at:g} is outside the data, so it asks for an extrapolation."
            elif item.vary and not is_well_within(item.at, span):
                yield f"at = {item.at:g} is near the edge, so many versions will extrapolate."
        for name in (name for name, is_possible in self.heights.items() if not is_possible):
            if name != "intercept":
                yield f"{name} can be a value that Y cannot take. Choose an X nearer the middle."
        if item.vary and re.search(rf"(?<![\d.]){self._real['n']}(?![\d.])", item.text):
            yield f"its text says {self._real['n']}, but each version has a sample of its own size."
        if item.vary and abs(r := self._real["r"]) < WEAKEST:
            yield (
                f"the real r is {shown(r, 2)}, but simulated samples show a clear trend. "
                "For the real figures, add vary = false."
            )

    @cached_property
    def _tied(self) -> bool:
        """Versions that rank their rows all have ties, or all have none, so that they are alike."""
        assert self._population
        samples = self._population.samples(0, self.item.n or USUAL_ROWS)
        return sum(map(has_ties, islice(samples, 40))) > 32

    def _given(self) -> list[str]:
        """The names of all that a student starts from. Rows are x and y."""
        words = [self.item.given] if isinstance(self.item.given, str) else [*self.item.given]
        needs_rows = [name for name in self.asked if name in (*MOMENTS, *RANKED) or "sum_" in name]
        kind = words[0].lower() if len(words) == 1 else "" if words else "summary"
        if isinstance(self.item.given, str):
            one_of(kind, ("rows", "summary"))
        if kind == "rows" or (needs_rows and not words):
            start = ["n", "x", "y"]
        elif kind == "summary":
            start = [name for name in MOMENTS if name not in self.asked]
        else:
            start = [self.graph.find(word).name for word in words]
        for name in set(start) - {"x", "y"}:
            if name in self.asked or name not in FIGURES:
                raise InputError(
                    f"{name} is asked for, or is no summary figure. Give others of "
                    f"{', '.join(FIGURES)}."
                )
        plan = self.graph.plan(frozenset([*start, *POINT, "level"]))
        if beyond := [name for name in self.asked if name not in plan]:
            everything = self.graph.plan(frozenset(["n", "x", "y", *POINT, "level"]))
            if beyond[0] not in everything:
                raise InputError(
                    f"{beyond[0]} needs an option of solve that an exam does not have. "
                    "Ask for another quantity."
                )
            raise InputError(f'{beyond[0]} does not follow from these. Try given = "rows".')
        used = needed(plan, self.asked)
        is_usual = kind == "summary" and "x" not in start
        printed = [name for name in start if name in used or not is_usual]
        return [*dict.fromkeys(printed), *(name for name in POINT if name in used)]

    def _check_source(self) -> None:
        item, source = self.item, self.source
        n = (item.n or USUAL_ROWS) if item.vary else self._real["n"]
        if not item.vary and (self.has_rows or self.plot) and not isinstance(source, Sample):
            raise InputError(
                f"{item.data} has no real rows to list or to plot. Leave out vary = false, "
                "or give a file of the rows as data."
            )
        if self.has_rows and n > MOST_ROWS:
            raise InputError(f"{n} rows are past the limit of {MOST_ROWS} on a paper. Give fewer.")
        if item.n and not item.vary:
            raise InputError("n is the size of a simulated sample. Leave out n, or vary = false.")
        for name in POINT:
            if name in self.given and not item.vary and name not in self._real:
                raise InputError(f"With vary = false this needs a line such as {name} = 10.")

    def _task(self, name: str) -> Task:
        with within("wording"):
            own = {self.graph.find(word).name: text for word, text in self.item.wording.items()}
            if stray := own.keys() - {*self.asked}:
                raise InputError(f"{min(stray)} is not asked for. Add it to ask, or leave it out.")
        title = self.graph[name].title.replace("the chosen X", "X = x₀")
        level = percent(self._real["level"], 8)
        title = title.replace("confidence limit", f"{level} confidence limit")
        title = title.replace("prediction limit", f"{level} prediction limit")
        if name == "half_life":
            title = "the half-life" if self._real["slope"] < 0 else "the doubling time"
        used = needed(self.graph.plan(frozenset([*self.given, "level"])), [name])
        if name.endswith("_critical"):
            title += f" for a {level} interval"
        if "at" in used and "x₀" not in title:
            title += " at X = x₀" + ", where Y was y₀" * ("observed" in used)
        title += on_its_scale(self.graph[name], self.source.study)
        return Task(
            own.get(name)
            or f"{'Which is' if self.is_choice else 'Find'} {title}"
            f"{'?' if self.is_choice else '.'}",
            name,
        )

    def draft(self, seed: int) -> Sums:
        item, real = self.item, self._real
        if self._population is None:
            numbers = [name for name in self.given if name not in ("x", "y")]
            return Sums(self, self.source, {k: _printed(k, real[k], REAL) for k in numbers})
        samples = self._population.samples(seed, item.n or (USUAL_ROWS if self.has_rows else None))
        sample = next(
            each for each in samples if not self.is_ranked or has_ties(each) == self._tied
        )
        rows = {"n": len(sample.x), "x": sample.x, "y": sample.y}
        values = Unrounded(self.graph.plan(frozenset([*rows, *POINT])), rows)
        if {*POINT} & {*self.given}:
            # An observed point far from the mean, where the two kinds of interval differ most.
            row = Random(seed).choice(np.abs(sample.x - sample.x.mean()).argsort()[-4:].tolist())
            if item.observed is not None:
                row = np.abs(sample.raw_y - item.observed).argmin()
            values["at"] = sample.raw_x[row] if item.at is None else item.at
            values["observed"] = sample.raw_y[row] if item.observed is None else item.observed
            if item.at is not None and item.observed is None and "observed" in self.given:
                values["observed"] = self._population.observed(sample, row, values["prediction"])
        numbers = [name for name in self.given if name not in ("x", "y")]
        return Sums(self, sample, {k: _printed(k, float(values[k]), SIMULATED) for k in numbers})

    def audit(self, drafts: Sequence[Draft]) -> list[dict[str, Finding]]:
        """Summaries differ only in their values, and so are audited all together."""
        if self.has_rows:
            return super().audit(drafts)
        if not self._reaches:
            model = drafts[0].analysis
            assert model
            if spare := [name for name in self.given if name not in model.given]:
                raise InputError(f"given: {spare[0]} follows from the others. Leave it out.")
            self._reaches = {name: self.reach(model, name) for name in self.asked}
        versions = [draft.figures for draft in drafts]
        columns = [Audit(reach, versions).findings() for reach in self._reaches.values()]
        return [dict(zip(self.asked, row, strict=True)) for row in zip(*columns, strict=True)]

    @property
    def advice(self) -> str:
        span = self.source.study.x.span
        if not span or self.source.study.x.transform or abs(span[0]) < 10 * (span[1] - span[0]):
            return ""
        return f"X is far from 0, which magnifies rounding. Count it from {shown(span[0])}. "

    @cached_property
    def possible(self) -> tuple[float, float]:
        """The values that Y can take, as far as its data and its unit tell."""
        y = self.source.study.y
        if y.transform or not y.span or y.span[0] < 0:
            return -np.inf, np.inf
        is_percentage = re.search("(?i)%|percent", f"{y.name} {y.unit}") and y.span[1] <= 100
        return 0, 100 if is_percentage else np.inf

    @cached_property
    def heights(self) -> dict[str, bool]:
        """Each asked value of Y, and whether the real study has it among the possible ones."""
        (low, high), real = self.possible, self._real
        is_fixed = self.item.at is not None or not self.varies
        return {
            name: not (is_fixed or name == "intercept") or low < float(real[name]) < high
            for name in _HEIGHTS
            if name in self.asked
        }


def _printed(name: str, value: float | Decimal, figures: int) -> float:
    if name == "n" or name in POINT:
        return float(value)
    return float(significant(Decimal(value), figures))
