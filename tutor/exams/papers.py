"""A version's paper, and its key. Nothing that goes on a paper is read from a `Part`'s key."""

from collections.abc import Collection, Iterator, Sequence

from tutor.algebra.arithmetic import FLOATING
from tutor.algebra.figures import shown
from tutor.algebra.tree import Relation, equation, uses
from tutor.documents.model import (
    Block,
    Document,
    Figures,
    Heading,
    Item,
    Math,
    Paragraph,
    Plot,
    Table,
    paragraphs,
)
from tutor.exams.drafts import Answered, Drawn
from tutor.exams.record import LETTERS, Part
from tutor.exams.slips import known_slips
from tutor.exams.spec import Spec
from tutor.marking.numbers import TABLE_LEVELS
from tutor.marking.replay import TABLE_DF
from tutor.stats.analysis import Analysis
from tutor.stats.graph import Formula, needed
from tutor.stats.wording import capitalised, counted, unit_of
from tutor.stats.working import work

CARRY_FOUR = (
    "Carry at least four significant figures through every step, and give each answer to four."
)
_BLANK = "_" * 22


def marks(count: float) -> str:
    return counted(count, "mark")


def figure(value: float | str, digits: int = 5) -> str:
    return value if isinstance(value, str) else shown(value, digits)


def answer(part: Part) -> str:
    if part.options:
        return f"{LETTERS[part.options.index(part.key)]}: {figure(part.key)}"
    return figure(part.key)


def unit(drawn: Drawn, each: Answered) -> str:
    analysis, name = drawn.draft.analysis, each.task.quantity
    is_worked = analysis and each.task.is_calculation
    return unit_of(analysis.graph[name], analysis.study) if analysis and is_worked else ""


def formulas_for(drawn: Drawn, each: Answered, known: Sequence[str] = ()) -> list[Formula]:
    """The steps from the given figures, or from earlier parts, to this one."""
    analysis = drawn.draft.analysis
    if not analysis or not each.task.is_calculation:
        return []
    names = needed(analysis.plan, [each.task.quantity], {*known} - {each.task.quantity})
    new = (name for name in names if name not in known or name == each.task.quantity)
    return [analysis.plan[n] for n in new if n in analysis.plan and not analysis.graph[n].column]


def steps(drawn: Drawn) -> list[list[Formula]]:
    """For each part, those that no earlier part has taken."""
    parts: list[list[Formula]] = []
    for each in drawn.parts:
        parts.append(formulas_for(drawn, each, [f.quantity for part in parts for f in part]))
    return parts


def working(drawn: Drawn, formulas: Sequence[Formula]) -> list[Block]:
    """Each step as its formula, the numbers put in, and the result."""
    if not (analysis := drawn.draft.analysis):
        return []
    ranked = next((each.inputs for each in formulas if each.quantity == "rank_sxy"), ())
    ranks = (
        f"{capitalised(analysis.graph[name].title)}: {', '.join(map(shown, analysis.values[name]))}"
        for name in ranked
        if analysis.graph[name].column
    )
    return [*map(Paragraph, ranks), *(_step(analysis, formula) for formula in formulas)]


def _step(analysis: Analysis, formula: Formula) -> Math:
    # A sum over the rows, written out, would run off the page.
    step = work(analysis, formula, most=0 if uses(formula.expr, "sum") else 1)
    return Math(step.chain, unit_of(analysis.graph[step.quantity], analysis.study))


def _heading(number: int, drawn: Drawn) -> Heading:
    title = f". {drawn.draft.title}" * bool(drawn.draft.title)
    return Heading(f"Question {number}{title} ({marks(drawn.marks)})", 2)


def _label(part: Part) -> str:
    return f"({part.label[-1]})" if part.label[-1].isalpha() else ""


def _options(each: Answered) -> list[Block]:
    return [Item(letter, o.text, ()) for letter, o in zip(LETTERS, each.task.options, strict=False)]


def paper(spec: Spec, version: int, questions: Sequence[Drawn]) -> Document:
    total = marks(sum(drawn.marks for drawn in questions))
    table = " You will need a table of t." * (not spec.t_table and _needs_t(questions))
    if any((each.task.quantity or "").startswith("p_") for q in questions for each in q.parts):
        table += " From a table, give a p-value as the narrowest bracket, like 0.01 < p < 0.05."
    blocks: Document = [
        Heading(f"{spec.title} (version {version})"),
        Paragraph(f"Name: {_BLANK}____  Student number: {_BLANK[:13]}"),
        *paragraphs(spec.instructions),
        Paragraph(f"Answer every question, for {total} in all. {CARRY_FOUR}{table}"),
    ]
    for number, drawn in enumerate(questions, 1):
        blocks += [_heading(number, drawn), *drawn.draft.stem]
        for each, formulas in zip(drawn.parts, steps(drawn), strict=True):
            usual = min(10, 1 + 2 * len(formulas)) if formulas else 0
            room = usual if drawn.room is None or not formulas else drawn.room
            ending = (
                "Letter: ______" if each.task.options else f"Answer: {_BLANK} {unit(drawn, each)}"
            )
            body = (*_options(each), Paragraph(ending.strip(), room=room))
            text = f"{each.task.text} [{marks(each.part.marks)}]"
            blocks += [*each.task.blocks, Item(_label(each.part), text, body)]
    return blocks + appendix(spec, questions)


def _needs_t(questions: Sequence[Drawn]) -> bool:
    used = {f.quantity for drawn in questions for part in steps(drawn) for f in part}
    return any(name == "t_critical" or name.startswith("p_") for name in used)


def appendix(spec: Spec, questions: Sequence[Drawn]) -> Document:
    formulas = [*_formula_sheet(questions)] if spec.formula_sheet else []
    return formulas + ([*_t_table(questions)] if spec.t_table else [])


def _formula_sheet(questions: Sequence[Drawn]) -> Iterator[Block]:
    """Those that the exam needs, in the order of the course and not of the questions."""
    found: dict[Relation, tuple[int, str]] = {}
    for drawn in questions:
        if analysis := drawn.draft.analysis:
            graph = analysis.graph
            for formula in (formula for part in steps(drawn) for formula in part):
                name = formula.quantity
                title = capitalised(graph[name].title.removeprefix("the "))
                if not name.startswith("sum_"):
                    place = [*graph.quantities].index(name)
                    found[equation(graph.symbol(name), formula.expr)] = place, title
    if found:
        yield Heading("Formulas", 2, new_page=True)
    for relation, (_, title) in sorted(found.items(), key=lambda pair: pair[1]):
        yield Figures(f"{title}:", (relation,))


def _t_table(questions: Sequence[Drawn]) -> Iterator[Block]:
    analyses = [analysis for drawn in questions if (analysis := drawn.draft.analysis)]
    alphas = sorted({*TABLE_LEVELS[:-1], *(1 - each["level"] for each in analyses)}, reverse=True)
    sizes = {int(each["df"]) for each in analyses if "df" in each}
    rows = tuple(
        (str(df), *(f"{FLOATING['t_quantile'](1 - float(a) / 2, df):.3f}" for a in alphas))
        for df in sorted({*TABLE_DF[:-2].tolist(), *sizes})
    )
    yield Heading("Critical values of t, for a two-sided α", 2, new_page=True)
    yield Table(("df", *(f"α = {shown(alpha)}" for alpha in alphas)), rows)


def key(spec: Spec, version: int, questions: Sequence[Drawn]) -> Document:
    scheme = tuple(
        (
            part.label,
            answer(part) if not isinstance(part.key, str) else answer(part)[0],
            " to ".join(dict.fromkeys(figure(end, 12) for end in part.accept or ())),
            str(part.marks),
        )
        for drawn in questions
        for part in (each.part for each in drawn.parts)
    )
    total = ("Total", "", "", f"{sum(drawn.marks for drawn in questions):g}")
    blocks: Document = [
        Heading(f"Key to version {version}: {spec.title}"),
        Table(("Part", "Answer", "Accept", "Marks"), (*scheme, total)),
        Paragraph(
            "Give a part its marks for an answer in the range, or for one that follows from the "
            "student's own earlier answer, unless it is impossible, as r over 1 is. "
            "For a p-value, accept a true bracket from a t table, "
            "if it is as narrow as the table allows at the end that decides the test. "
            "The slips listed below earn none, unless they come from an earlier part. "
            "When the tutor grades, it also credits a worked answer "
            "rounded to two or three figures, if no slip in that part rounds to the same. "
            "A figure from a printout needs three."
        ),
    ]
    for number, drawn in enumerate(questions, 1):
        blocks += [
            _heading(number, drawn),
            *(b for b in drawn.draft.stem if not isinstance(b, Plot)),
        ]
        for each, formulas in zip(drawn.parts, steps(drawn), strict=True):
            slips = _slips(each, [formula.quantity for formula in formulas])
            body = (*working(drawn, formulas), *explanation(each), *slips)
            blocks.append(Item(_label(each.part), each.task.text, body))
    return blocks


def explanation(each: Answered) -> Document:
    """What is said of an answer besides its working."""
    stated = not each.task.is_calculation or each.task.options
    right = next((option.text for option in each.task.options if option.right), answer(each.part))
    after = [block for block in each.task.after if not isinstance(block, Plot)]
    return [*[Paragraph(f"Answer: {right}", "strong")] * bool(stated), *after]


def _slips(each: Answered, taken: Collection[str]) -> list[Block]:
    options = zip(LETTERS, each.task.options, strict=False)
    lines = [f"{letter}: {option.reply}" for letter, option in options if option.slip]
    if each.finding and not each.task.options:
        # Those of the nearest step that has any, among the steps that this part takes.
        slips = [slip for slip in known_slips(each.finding) if slip.at in taken]
        slips = [slip for slip in slips if slip.at == slips[0].at]
        lines = [f"{figure(slip.value, 4)}: {slip.reply}" for slip in slips]
    return [Paragraph("\n".join(lines), "quiet")] * bool(lines)
