"""Turning a problem and a seed into something to ask."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from random import Random
from typing import TypeVar, get_args

from tutor.algebra.figures import rounded
from tutor.course.exhibits import TABULATED, Exhibits
from tutor.course.flaws import flawed
from tutor.course.library import misconceptions
from tutor.course.option import Option
from tutor.course.posed import Choice, Numeric, Posed, PosedPart, Symbolic
from tutor.course.printouts import PRINTOUTS, Printer
from tutor.course.problem import KINDS, Claim, Part, Problem, Scene, Shape
from tutor.course.prose import filled, holds, paragraphs
from tutor.course.questions import NumberQuestion, Worksheet
from tutor.course.variants import Population, clearest
from tutor.data.catalogue import load
from tutor.data.sources import FIGURES, MOMENTS, Sample, Source, Summary
from tutor.data.study import Study, Variable
from tutor.documents.model import Document, Paragraph, Plot
from tutor.errors import InputError, nearest, within
from tutor.stats.analysis import Analysis
from tutor.stats.plotting import axis_label
from tutor.stats.wording import listed

T = TypeVar("T")
_TRIES = 300
# Rows that a student has attached to an example are left out, so that all see the same problem.
_load = lru_cache(64)(partial(load, attached=False))
_population = lru_cache(64)(lambda *arguments: Population(_load(*arguments)))


def _pick(random: Random, choices: T | tuple[T, ...]) -> T | None:
    several: tuple[T, ...] = choices if isinstance(choices, tuple) else (choices,)
    return random.choice(several) if several else None


def varies(problem: Problem) -> bool:
    return bool(problem.data) and problem.vary is not False


@dataclass
class _Variant:
    problem: Problem
    analysis: Analysis | None
    shape: Shape | None = None

    def quantity(self, word: str) -> str:
        if self.analysis is None:
            raise InputError('It needs data. Add a line such as data = "lions".')
        return self.analysis.graph.find(word).name

    def is_right(self, claim: Claim) -> bool:
        if claim.when in get_args(Shape):
            return claim.when == self.shape
        return holds(claim.when, self.analysis) if claim.when else claim.right

    def unmet(self) -> str:
        """What makes these data unfit for the problem, if anything does."""
        with within("require"):
            failed = [each for each in self.problem.require if not holds(each, self.analysis)]
        if failed:
            return f"require: The data do not meet '{failed[0]}'. Loosen it, or change the data."
        for number, part in enumerate(self.problem.parts, 1):
            with within(f"part {number}: options"):
                right = sum(map(self.is_right, part.options))
            if part.options and right != 1:
                return (
                    f"part {number}: options: {right} of them are right. "
                    "Give just one `right = true`, or a `when` that holds."
                )
        return ""

    @cached_property
    def sheet(self) -> Worksheet:
        """Calculations start from the given figures, exactly as the student sees them."""
        problem, analysis = self.problem, self.analysis
        asked = []
        for number, part in enumerate(problem.parts, 1):
            with within(f"part {number}: ask"):
                asked += [self.quantity(part.ask)] if part.ask else []
        if analysis is None:
            raise InputError('data: It is missing. Add a line such as data = "lions".')
        with within("given"):
            usual = MOMENTS if varies(problem) else ("rows",)
            given = [w if w == "rows" else self.quantity(w) for w in problem.given or usual]
            handed = [name for name in given if name not in (*FIGURES, "rows")]
            if "rows" not in given and len(handed) < len(given):
                analysis = self._summary(analysis, [name for name in given if name in FIGURES])
            for name in (*handed, *asked):
                analysis[name]
            if both := [name for name in asked if name in (*analysis.given, *handed)]:
                raise InputError(f"{both[0]} is both given and asked. Give other figures.")
        return Worksheet(analysis, asked, handed=handed)

    def _summary(self, analysis: Analysis, names: list[str]) -> Analysis:
        printer = Printer(analysis)
        for kind in sorted(PRINTOUTS.keys() & self.problem.show):
            PRINTOUTS[kind](printer)
        printed = {name: cell.value for name, cell in printer.cells.items()}
        digits = 5 if varies(self.problem) else 7
        figures = {name: printed.get(name) or rounded(analysis[name], digits) for name in names}
        choices = {name: analysis.given.get(name) for name in ("at", "observed")}
        return Analysis(Summary(analysis.study, **figures), **choices)

    def clashes(self) -> int:
        return self.sheet.clashes() if any(part.ask for part in self.problem.parts) else 0


def _variants(problem: Problem, random: Random) -> Iterator[_Variant]:
    name = _pick(random, problem.data)
    arguments = (name, problem.x, problem.y, problem.transform_x, problem.transform_y)
    source: Source | None = None
    if name and varies(problem):
        n, rho = _pick(random, problem.n), _pick(random, problem.rho)
        shape: Shape | None = _pick(random, problem.shape)
        with within("data"):
            population = _population(*arguments)
            for sample in population.samples(random.getrandbits(63), n, rho, shape, "simulated"):
                at, observed = problem.at, problem.observed
                if at is None:
                    # An observed point, far enough from the mean to tell the intervals apart.
                    row = abs(sample.x - sample.x.mean()).argsort()[-2]
                    at, observed = sample.raw_x[row], sample.raw_y[row]
                yield _Variant(problem, Analysis(sample, at, observed), shape)
    with within("data" if name else "rows"):
        if name:
            source = _load(*arguments)
        elif problem.rows:
            study = Study(Variable(problem.x or "X"), Variable(problem.y or "Y"), "Made-up data")
            source = Sample([x for x, _ in problem.rows], [y for _, y in problem.rows], study)
    with within("at"):
        analysis = Analysis(source, problem.at, problem.observed) if source else None
    yield _Variant(problem, analysis)


def _fitting(problem: Problem, random: Random) -> Iterator[_Variant]:
    found = False
    for variant in islice(_variants(problem, random), _TRIES):
        if not (fault := variant.unmet()):
            found = True
            yield variant
    if not found:
        raise InputError(fault)


def pose(problem: Problem, seed: int) -> Posed:
    """The same seed gives the same data and the same order of options."""
    # Problems that share a seed get different data, which a change of wording leaves alone.
    asks = [part.ask + part.read + part.flaw for part in problem.parts]
    random = Random(f"{seed} {problem.skill} {asks} {problem.show}")
    variant = clearest(_fitting(problem, random), _Variant.clashes)
    analysis = variant.analysis
    asked = variant.sheet.asked if any(part.ask for part in problem.parts) else []
    with within("hide"):
        exhibits = Exhibits(analysis, asked, [*map(variant.quantity, problem.hide)])
    blocks = _scene(problem, analysis, exhibits)
    if analysis and varies(problem) and not any(isinstance(each, Plot) for each in blocks):
        study = analysis.study
        label = f"{study.title}. X: {axis_label(study.x)}. Y: {axis_label(study.y)}."
        blocks.insert(0, Paragraph(label, "quiet"))
    parts = []
    for number, part in enumerate(problem.parts, 1):
        with within(f"part {number}"):
            parts.append(_part(part, variant, exhibits, random))
    own = any(isinstance(part, Numeric) and part.figures for part in parts)
    figures = variant.sheet.figures() if own else []
    return Posed(problem.title, blocks, figures, tuple(parts), analysis)


def _scene(scene: Scene, analysis: Analysis | None, exhibits: Exhibits) -> Document:
    with within("text"):
        blocks = paragraphs(scene.text, analysis)
    with within("show"):
        return [*blocks, *exhibits(scene.show)]


def _part(part: Part, variant: _Variant, exhibits: Exhibits, random: Random) -> PosedPart:
    kinds = [kind for kind in KINDS if getattr(part, kind)]
    if len(kinds) != 1:
        has = f"It has {listed(kinds)}" if kinds else "It asks nothing"
        raise InputError(f"{has}. Give it just one of {listed([*KINDS], 'or')}.")
    analysis = variant.analysis
    blocks = _scene(part, analysis, exhibits)
    texts = {}
    for name in ("question", "hint"):
        with within(name):
            texts[name] = " ".join(filled(getattr(part, name), analysis).split())
    with within("reveal"):
        after = Exhibits(analysis)(part.reveal)
    with within("after"):
        after += paragraphs(part.after, analysis)
    question, hint = texts.values()
    with within(kinds[0]):
        if part.options:
            if not question:
                raise InputError('They need a question. Add `question = "..."`.')
            return Choice(blocks, question, hint, after, _options(part, variant, random))
        if part.flaw:
            target = variant.quantity(part.flaw)
            figures, lines = flawed(variant.sheet.analysis, target, random)
            title = variant.sheet.analysis.graph[target].title
            usual = f"A student is working out {title}. Which line is wrong?"
            return Choice([*blocks, figures], question or usual, hint, after, lines)
        if part.formula:
            analysis = analysis or Analysis(_load("lions"))
            quantity = analysis.graph.find(part.formula)
            usual = f"Give a formula for {quantity.title}."
            return Symbolic(blocks, question or usual, hint, after, analysis, quantity.name)
        name = variant.quantity(part.ask or part.read)
        assert analysis and exhibits.printer
        cells = dict(exhibits.printer.cells) if part.read else {}
        if part.read and name not in cells:
            raise InputError(f"{name} is in no printout here. Show one that has it, or use ask.")
        sheet = Worksheet(analysis, [name]) if part.read else variant.sheet
        number = NumberQuestion(sheet, name)
        bare = part.read or any(
            item.partition(" ")[0] in TABULATED for item in (*variant.problem.show, *part.show)
        )
        given = [] if bare else number.figures()
        return Numeric(blocks, question or number.wording, hint, after, sheet, name, given, cells)


def _options(part: Part, variant: _Variant, random: Random) -> tuple[Option, ...]:
    options, known = [], misconceptions()
    for claim in part.options:
        slip, right = claim.misconception, variant.is_right(claim)
        if slip and slip not in known:
            raise InputError(
                f"There is no misconception '{slip[:40]}'.{nearest(slip, known)} "
                f"Choose from {', '.join(known)}."
            )
        if not (claim.right or claim.reply or slip):
            raise InputError(f"'{claim.text[:40]}' has no reply. Add a reply or a misconception.")
        reply = "" if right else filled(claim.reply or known[slip].reply, variant.analysis)
        text = filled(claim.text, variant.analysis)
        when = claim.when * (claim.when not in get_args(Shape))
        options.append(Option(text, reply, right, slip * (not right), when))
    if not 2 <= len({option.text for option in options}) == len(options) <= 8:
        raise InputError("Give from 2 to 8 options, all different.")
    Random(f"{random.random()} {part.question}").shuffle(options)
    return tuple(options)
