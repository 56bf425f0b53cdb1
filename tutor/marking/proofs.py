"""Judging one line of a student's proof: is it true, and is it a milestone?"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from tutor.algebra.arithmetic import TooLarge, Undefined, precisely
from tutor.algebra.figures import shown
from tutor.algebra.printing import as_unicode
from tutor.algebra.tree import Apply, Expr, Relation, Symbol, names, substitute, uses
from tutor.marking.worlds import SAMPLES, World, same
from tutor.stats.derivation import Argument, Milestone, relation

Equation = tuple[Expr, Expr]

_TRUE_WORLDS = [World(sample) for sample in SAMPLES]


def counter_example(line: Relation) -> str:
    """Figures for which the line is false under the premises, or "" if it is true."""
    failures = (_failure(world, *link) for world in _TRUE_WORLDS for link in line.links())
    return next(filter(None, failures), "")


def lacks_n(line: Relation) -> bool:
    """Whether a false line would be true with n·a for a, as when Σa is taken to be a."""
    times_n = {"intercept": Apply("*", (Symbol("n", "n"), Symbol("intercept", "a")))}
    mended = Relation(tuple(substitute(side, times_n) for side in line.sides), line.signs)
    return any(uses(side, "sum") for side in line.sides) and not counter_example(mended)


def _failure(world: World, left: Expr, sign: str, right: Expr) -> str:
    try:
        rows = list(np.broadcast(np.array(world(left)), np.array(world(right))))
    except TooLarge:
        raise
    except Undefined as error:
        return f"{_data(world, left, right)}, it cannot be worked out. {error}"
    for row, (first, second) in enumerate(rows, 1):
        if not _holds(first, sign, second):
            # Enough digits to tell the two apart.
            digits = next((d for d in range(4, 20) if _neat(first, d) != _neat(second, d)), 4)
            sides = [
                (side, value) for side, value in ((left, first), (right, second)) if names(side)
            ]
            found = " but ".join(f"{as_unicode(side)} is {_neat(v, digits)}" for side, v in sides)
            where = f"in row {row} " * (len(rows) > 1)
            return (
                f"{_data(world, left, right)}, {where}{found}."
                if sides
                else "The two sides differ."
            )
    return ""


def _neat(value: Decimal, digits: int = 4) -> str:
    return "0" if same(value, 0) else shown(value, digits)


def _holds(left: Decimal, sign: str, right: Decimal) -> bool:
    if same(left, right):
        return "=" in sign
    return sign != "=" and (left < right) == sign.startswith("<")


def _data(world: World, *sides: Expr) -> str:
    columns = " and ".join(f"{v} = {', '.join(map(shown, world.sample[v]))}" for v in "xy")
    used = {name for side in sides for name in names(side)}
    if used & {"intercept", "slope", "yhat", "e", "Q"}:
        a, b = (_neat(world(Symbol(name, name))) for name in ("intercept", "slope"))
        return f"With {columns}, where a = {a} and b = {b}"
    return f"With {columns}"


def misdifferentiated(line: Relation) -> bool:
    """Whether a derivative is given a formula that is right only because both are zero."""
    world = World(SAMPLES[1], opaque=("intercept", "slope"))
    for left, sign, right in line.links():
        both_vary = all(
            {"intercept", "slope", "e", "yhat", "Q"} & {*names(side)} for side in (left, right)
        )
        if sign == "=" and uses(left, "diff") != uses(right, "diff") and both_vary:
            return not same(world(left), world(right))
    return False


def equations(line: Relation) -> Iterator[Equation]:
    """Each pair of sides that the chain says are equal, but for a premise merely restated."""
    for end, right in enumerate(line.sides):
        for start, left in enumerate(line.sides[:end]):
            if set(line.signs[start:end]) == {"="} and not (
                uses(left, "diff") or uses(right, "diff")
            ):
                yield left, right


def rearranges(argument: Argument, milestone: Milestone, equation: Equation) -> bool:
    """Whether the equation holds when the milestone does, and not otherwise."""
    try:
        return any(
            all(
                _same_solutions(
                    World(sample, argument.definition, milestone.opaque, milestone.whole_sums),
                    (relation(form).sides[0], relation(form).sides[1]),
                    equation,
                )
                for sample in SAMPLES[:2]
            )
            for form in milestone.forms
        )
    except Undefined:
        return False


def _same_solutions(world: World, milestone: Equation, equation: Equation) -> bool:
    def gap(sides: Equation, atoms: dict[Any, Decimal]) -> Any:
        trial = replace(world, atoms=atoms)
        left, right = map(trial, sides)
        return Decimal(0) if same(left, right) else np.ravel(left - right)[0]

    with precisely():
        start = gap(milestone, world.atoms)
        candidates = list(world.atoms)
        if not gap(equation, world.atoms):
            return False
        # Solve the milestone for an atom in which it is linear, by one secant step.
        for key in candidates:
            value = world.atoms[key]
            if rise := gap(milestone, world.atoms | {key: value + Decimal("0.1")}) - start:
                solved = world.atoms | {key: value - start / rise / 10}
                if not gap(milestone, solved):
                    return not gap(equation, solved)
    return False
