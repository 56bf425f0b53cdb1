"""Whether single points stand out or sway the line, in the light of the other checks."""

from tutor.stats.diagnostics.advice import Advice
from tutor.stats.diagnostics.measures import Measures
from tutor.stats.diagnostics.readings import AFTER_THE_CURVE, TOO_FEW, Reading, Readings, briefly
from tutor.stats.diagnostics.signs import FEWEST, LARGE, NOTABLE
from tutor.stats.findings import located, numbered


def influence(readings: Readings, measures: Measures, advice: Advice) -> Reading:
    signs, sample, stray = measures.signs, measures.models.sample, readings.stray
    if signs.lone is not None:
        return Reading(
            "problem",
            f"the slope rests on {numbered([signs.lone])} alone",
            f"{located(sample, [signs.lone])} has a leverage of 1: all the others "
            "share one X. The line must pass through it, so it alone sets the slope, and no "
            "residual can show whether it is wrong. Trust neither the slope nor r until "
            "you have observations at other values of X.",
        )
    if measures.models.n < FEWEST:
        return TOO_FEW
    if stray is not None:
        return Reading(
            "problem",
            f"{numbered([stray])} stands far apart",
            f"{located(sample, [stray])} stands far apart from the others. It may "
            "be mistyped, or be the only point to show what happens there. Check the record "
            "first. If you correct it, run diagnose again. If it is right, keep it.",
            (advice.without([stray]), *advice.transform),
        )
    if not signs.outliers and signs.cooks_distance <= NOTABLE and (group := signs.far_group):
        return Reading(
            "doubtful",
            f"the slope leans on {briefly(group)} far out in X",
            f"A wide gap in X sets {briefly(group)} apart from the rest, and that largely "
            "sets the slope and r. Points that lie together can hide one another from the "
            "tests. Check the record, and see what the rest say alone.",
            (advice.without(group),),
        )
    if not signs.suspects:
        text = "No point is too far from the line, or moves it by more than its own uncertainty."
        return Reading("fine", "no single point stands out", text)
    rows, check = signs.suspects, (advice.without(signs.suspects),)
    points = briefly(rows)
    where = located(sample, rows)
    one = len(rows) == 1
    if readings.curved and (signs.curve == "clear" or advice.transform):
        return Reading(
            "unknown",
            AFTER_THE_CURVE.finding,
            f"{where} {'stands' if one else 'stand'} out, but so do good points where a line "
            "is forced through a curve. Rule out a typing error. Then deal with the "
            "curve, and look again.",
        )
    care = "Check the record. Never drop a point only for fitting badly: report both fits."
    if signs.outliers:
        far = f"{where} {'lies' if one else 'lie'} too far from the line for normal scatter."
        uneven = "problem" in (readings.variance().verdict, readings.normality().verdict)
        if uneven and signs.cooks_distance <= LARGE:
            text = f"{far} But the rest scatter unevenly too, so this may be only their extreme."
            return Reading("doubtful", f"{points} far from the line", f"{text} {care}", check)
        moves = signs.most_influential in rows and signs.cooks_distance > NOTABLE
        pull = " It pulls the line with it." * (moves and one)
        finding = f"{'an outlier' if one else 'outliers'}: {points}"
        return Reading("problem", finding, f"{far}{pull} {care}", (*check, advice.ranks))
    strong = signs.cooks_distance > LARGE
    return Reading(
        "problem" if strong else "doubtful",
        f"{points} has a {'strong' if strong else 'noticeable'} pull on the line",
        f"{where} does not fail the outlier test, but the line depends on it. A Cook's "
        f"distance above {NOTABLE:g} is worth a look, and one above {LARGE:g} is large. {care}",
        (*check, *advice.transform * strong),
    )
