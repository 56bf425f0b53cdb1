"""The verdicts on each answer of a pile of scripts."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from tutor.course.option import chosen
from tutor.course.prose import is_true
from tutor.data.sources import Sample, Summary
from tutor.data.study import Study, Variable
from tutor.errors import InputError, Unreadable
from tutor.exams.markers import markers_for
from tutor.exams.record import LETTERS, Part, Question, Version
from tutor.exams.referrals import is_mixed, referral
from tutor.exams.slips import after_the_exam
from tutor.marking.fits import cut_short
from tutor.marking.numbers import Marker
from tutor.marking.replies import BARE_PERCENT, EARLY, MORE_DIGITS
from tutor.marking.typed import one_number
from tutor.marking.verdict import Mark
from tutor.stats.analysis import Analysis
from tutor.stats.graph import needed
from tutor.stats.values import Values

BLANK = Mark("wrong", "No answer was given.")


def mark_pile(pile: Sequence[tuple[Version, dict[str, str]]]) -> list[list[Mark]]:
    """Each script's marks, a question at a time."""
    results: list[list[Mark]] = [[] for _ in pile]
    for column in zip(*(version.questions for version, _ in pile), strict=True):
        numbers = [version.version for version, _ in pile]
        questions = dict(zip(numbers, column, strict=True))
        markers = markers_for({v: (_analysis(q), q) for v, q in questions.items() if _is_worked(q)})
        for marks, number, (_, answers) in zip(results, numbers, pile, strict=True):
            marks += _marks(questions[number], markers.get(number), answers)
    return results


def _is_worked(question: Question) -> bool:
    chosen = sum(bool(part.options and part.quantity) for part in question.parts)
    return chosen > 1 or any(part.accept and not part.read for part in question.parts)


def _analysis(question: Question) -> Analysis:
    x, y = (Variable(a.name, a.unit, a.singular, a.transform) for a in (question.x, question.y))
    figures = dict(question.given)
    at, observed = figures.pop("at", None), figures.pop("observed", None)
    study = Study(x, y)
    source = Sample(*question.rows, study) if question.rows else Summary(study, **figures)
    return Analysis(source, at, observed, question.level)


def _marks(question: Question, marker: Marker | None, answers: dict[str, str]) -> list[Mark]:
    marks: list[Mark] = []
    earlier: dict[str, str] = {}
    unread: set[str] = set()
    missed: set[str] = set()
    answers = {each.label: _ungrouped(each, answers[each.label]) for each in question.parts}
    numbers = {each.quantity: answers[each.label] for each in question.parts if each.accept}
    for part in question.parts:
        typed = answers[part.label]
        if not typed:
            mark = BLANK
        elif part.options:
            mark = _choice(part, typed, marker, earlier)
        elif part.read or not marker:
            mark = _reading(part, typed)
        else:
            # A later part may ask for what this one rests on, as for the df after t.
            *steps, _ = needed(marker.analysis.plan, [part.quantity])
            own = {k: numbers[k] for k in steps if numbers.get(k)} | earlier
            mark = _worked(part, typed, marker, own)
            if mark.is_attempt and not mark.credit and unread & {*steps}:
                mark = Mark("unreadable", "It may follow from an earlier answer that is unread.")
            if mark.verdict == "follow_through" and is_mixed(
                part.quantity, typed, marker, own, missed
            ):
                mark = Mark("unreadable", "It follows only from a mix of right and wrong figures.")
            missed |= {part.quantity} if mark.is_attempt and not mark.credit else set()
            unread |= {part.quantity} if mark.verdict == "unreadable" else set()
            if not all(each.credit for each in marks):
                # An earlier mistake may be why it is off.
                mark = replace(mark, message=mark.message.removesuffix(EARLY))
            earlier[part.quantity] = typed
        marks.append(mark)
    return marks


def _ungrouped(part: Part, typed: str) -> str:
    """The comma of 8,529 marks thousands if the answer runs to thousands."""
    if isinstance(part.key, str) or abs(part.key) < 1000 or re.search(r"[*/×÷]", typed):
        return typed
    grouped = r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?!\d)"
    return re.sub(grouped, lambda numeral: numeral[0].replace(",", ""), typed)


def _worked(part: Part, typed: str, marker: Marker, earlier: dict[str, str]) -> Mark:
    mark = marker.mark(part.quantity, typed, earlier)
    if doubt := referral(part, typed, mark, marker, earlier):
        return Mark("unreadable", doubt)
    return replace(mark, message=after_the_exam(mark.message))


def _follows(marker: Marker | None, earlier: dict[str, str], condition: str) -> bool:
    """Whether the condition holds for the student's own figures."""
    if not marker:
        return False
    graph, own = marker.analysis.graph, marker.carried_forward(earlier)
    values = Values(graph, {**marker.analysis.given, **{k: a.value for k, a in own.items()}})
    with suppress(InputError, KeyError):
        return bool(own) and is_true(condition, graph.vocabulary, values.__getitem__)
    return False


def _choice(part: Part, typed: str, marker: Marker | None, earlier: dict[str, str]) -> Mark:
    """By its letter, or written out. A number that is chosen joins the `earlier` answers."""
    letters = LETTERS[: len(part.options)]
    # The record keeps 0.1200 as 0.12.
    written = typed if isinstance(part.key, str) else re.sub(r"(\.\d+?)0+$", r"\1", typed)
    places = [at for at in [chosen(written, [*map(str, part.options)])] if at is not None]
    if not places and not isinstance(part.key, str):
        with suppress(Unreadable):
            answer = one_number(typed)
            gaps = (abs(Decimal(repr(option)) - answer.value) for option in part.options)
            slack = answer.slack if answer.figures > 2 else 0
            places = [place for place, gap in enumerate(gaps) if gap <= slack]
    if len(places) != 1:
        return Mark("unreadable", f"That is not one of the options, {letters[0]} to {letters[-1]}.")
    before, option = dict(earlier), part.options[place := places[0]]
    if part.quantity:
        earlier[part.quantity] = str(option)
    if option == part.key:
        return Mark("correct", "Correct.")
    reply, slip, condition = (
        "".join(each[place : place + 1]) for each in (part.replies, part.slips, part.conditions)
    )
    carried = (
        marker and before and part.quantity and marker.mark(part.quantity, str(option), before)
    )
    if (carried and carried.verdict == "follow_through") or (
        condition and _follows(marker, before, condition)
    ):
        return Mark("follow_through", "That follows from your own figures, so it earns its mark.")
    return Mark("slip", reply, (slip,)) if slip else Mark("wrong", reply)


def _reading(part: Part, typed: str) -> Mark:
    try:
        answer = one_number(typed)
    except Unreadable as error:
        return Mark("unreadable", str(error))
    low, high = part.accept or (0, 0)
    if low <= float(answer.value) <= high:
        return Mark("correct", "Correct.")
    key = Decimal(repr(part.key))
    if cut_short(key, answer):
        return Mark("correct", "Correct.")
    # Two figures may not tell it from its neighbour in the printout, such as the adjusted R².
    if low != high and abs(answer.value - key) <= answer.slack:
        return MORE_DIGITS
    if low <= float(answer.value) / 100 <= high:
        return Mark("slip", BARE_PERCENT.reply, (BARE_PERCENT.name,))
    return Mark("wrong", "That is not the figure that was asked for.")
