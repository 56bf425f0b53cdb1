"""How well the marker tells honest rounding from mistakes.

python -m tests.benchmarks.marking [PROBLEMS] [SEED]
"""

import sys
from collections import Counter

import numpy as np

import tutor
from tests.benchmarks.students import QUANTITIES, problem, slips, student, to_figures
from tutor.marking.numbers import Marker
from tutor.stats.analysis import Analysis

TARGETS = {
    ("honest", "refused"): (0, 0.2),
    ("honest", "asked for more digits"): (0, 2),
    ("slip", "credited"): (0, 0.1),
    ("slip", "named"): (99, 100),
    # No target: three figures that honest rounding also gives are meant to earn credit.
    ("short", "credited"): None,
    ("guess", "credited"): (0, 0.5),
    ("follow", "refused"): (0, 0.5),
    ("stray", "credited"): (0, 0.5),
}
# An earlier part, and a later one that rests on it.
CHAINS = [
    ("slope", "intercept"), ("r", "se_r"), ("se_r", "t_r"), ("ss_residual", "ms_residual"),
    ("ms_residual", "se_slope"), ("se_slope", "slope_lower"), ("prediction", "individual_lower"),
]  # fmt: skip


def answers(given, random):
    """(kind, quantity, value as typed, name of the slip) for one problem."""
    right = student(given)

    def shows(name, value):
        """A slip that leaves all four figures as they should be has given the right answer."""
        return value and to_figures(value, 4) != to_figures(right(name), 4)

    catalogue = [each for each in slips(right) if shows(*each[1:])]
    for name in random.choice(QUANTITIES, 8, replace=False).tolist():
        for figures in (3, 4):
            value = student(given, random, figures)(name)
            yield "honest", name, to_figures(value, int(random.integers(figures, 5))), None
        off = random.uniform(0.08, 0.6) * random.choice([-1, 1])
        yield "guess", name, to_figures(right(name) * (1 + off), int(random.integers(3, 5))), None
    for index in random.choice(len(catalogue), 10, replace=False):
        slip, name, value = catalogue[index]
        yield "slip", name, to_figures(value, 4), slip
        for figures in (2, 3):
            if (short := to_figures(value, figures)) != to_figures(right(name), figures):
                yield "short", name, short, slip
        later = str(random.choice(QUANTITIES))
        try:
            carried = student(given, mistaken={name: value})(later)
        except (ValueError, ZeroDivisionError):
            continue
        if later != name and shows(later, carried):
            yield "slip", later, to_figures(carried, 4), slip


def after_a_mistake(given, random):
    """A part is wrong. The next follows from it honestly, or strays from that by 8% to 60%."""
    for first, later in CHAINS:
        figures = int(random.integers(3, 5))
        wrong = student(given)(first) * random.uniform(0.6, 0.9)
        written = to_figures(wrong, figures)
        held = {first: random.choice([wrong, float(written)])}
        value = student(given, random, figures, held)(later)
        off = random.uniform(0.08, 0.6) * random.choice([-1, 1])
        for kind, typed in (("follow", value), ("stray", value * (1 + off))):
            # Straying can lead back to the right answer.
            if kind == "follow" or abs(typed / student(given)(later) - 1) > 0.08:
                yield kind, later, to_figures(typed, figures), None, {first: f"{written:e}"}


def tally(problems, seed):
    random, other, counts = np.random.default_rng(seed), np.random.default_rng([seed, 1]), Counter()
    for _ in range(problems):
        summary, at, observed = problem(random)
        given = summary | {"at": at, "observed": observed}
        marker = Marker(Analysis(tutor.Summary(**summary), at, observed))
        alone = ((*each, {}) for each in answers(given, random))
        for kind, name, typed, slip, earlier in (*alone, *after_a_mistake(given, other)):
            figures = max(len(typed.as_tuple().digits), 2 if kind == "short" else 3)
            text = f"{typed:.{figures - 1}e}"
            mark = marker.mark(name, text, earlier)
            exact = student(given)(name)
            flat = abs(float(typed) - exact) <= abs(exact) / 100
            outcomes = {
                "answers": True,
                "credited": mark.credit,
                "refused": mark.is_attempt and not mark.credit,
                "asked for more digits": not mark.is_attempt,
                "named": slip in mark.slips,
                "flat credited": flat,
                "flat refused": not flat,
            }
            counts.update((kind, outcome) for outcome, happened in outcomes.items() if happened)
    return counts


def main(problems=400, seed=1):
    counts, met = tally(problems, seed), True
    print(f"{sum(n for (_, what), n in counts.items() if what == 'answers')} answers")
    for (kind, outcome), target in TARGETS.items():
        total = counts[kind, "answers"]
        share, flat = (100 * counts[kind, each] / total for each in (outcome, f"flat {outcome}"))
        met &= (within := not target or target[0] <= share <= target[1])
        aim = "target {} to {}: {}".format(*target, "met" if within else "MISSED") if target else ""
        print(f"{kind:<7}{outcome:<22}{share:7.2f}% of {total:<6} {aim:<26} a flat 1%: {flat:.2f}%")
    return not met


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
