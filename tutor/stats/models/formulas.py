"""The formulas of the checks and remedies. They extend the graph, and use its symbols."""

from collections.abc import Iterator
from dataclasses import replace

from tutor.stats.graph import Graph
from tutor.stats.graph.families import HEIGHT, LEVERAGE
from tutor.stats.graph.quantity import Y_SQUARED, Quantity, X, Y


def _column(name: str, formula: str = "") -> Quantity:
    return Quantity(name, name, name, formula=formula, column=True)


def _aic(model: str, ss: str, coefficients: str) -> Quantity:
    return Quantity(
        f"aic_{model}",
        "AIC",
        f"the AIC of {MODELS[model]}",
        "its misfit, plus 2 for each coefficient and 2 for σ",
        f"n*(ln(2*pi*{ss}/n) + 1) + 2*({coefficients} + 1)",
    )


def _f_test(name: str, meaning: str, ratio: str, dfs: str) -> Iterator[Quantity]:
    yield Quantity(f"f_{name}", "F", "the F ratio", meaning, ratio)
    chance = "the chance of an F at least this large, if the line is right"
    yield Quantity(f"p_{name}", "p", "the p-value", chance, f"f_tail(f_{name}, {dfs})")


def _residual_ss(model: str, symbol: str, formula: str) -> Quantity:
    meaning = f"the variation left about {MODELS[model]}"
    title = "the residual sum of squares"
    return Quantity(f"ss_{model}", symbol, title, meaning, formula, unit=Y_SQUARED)


def _prediction(formula: str) -> Quantity:
    meaning = "the height of the curve at the chosen X"
    return Quantity("prediction", "yhat0", "the predicted Y", meaning, formula, unit=Y)


MODELS = {
    "flat": "the mean alone",
    "line": "the line",
    "quadratic": "the quadratic",
    "saturating": "the Michaelis-Menten curve",
    "means": "a separate mean at each X",
}
PI = Quantity("pi", "pi", "the circle constant")

LINE = (
    _column("e", f"y - ({HEIGHT.format('x')})"),
    _column("ee", "e^2"),
    # Koenker's studentised form, which is R's default: n times the R² of e² on X.
    Quantity(
        "breusch_pagan",
        "BP",
        "the Breusch-Pagan statistic",
        formula="n*sum((x - xbar)*ee)^2/(Sxx*(sum(ee^2) - SS_res^2/n))",
        undefined="every residual has the same size",
    ),
    # χ² with 1 df is the square of a standard normal.
    Quantity("p_breusch_pagan", "p", "its p-value", formula="2*z_tail(sqrt(BP))"),
    _aic("flat", "Syy", "1"),
    _aic("line", "SS_res", "2"),
)

POINT = (
    Quantity("point_x", "x_k", "the point's X"),
    Quantity("point_y", "y_k", "the point's Y"),
    Quantity(
        "point_residual",
        "e_k",
        "the residual",
        "how far the point lies above the line through all the points",
        f"y_k - ({HEIGHT.format('x_k')})",
        unit=Y,
    ),
    Quantity(
        "leverage",
        "h",
        "the leverage",
        "how hard its X lets the point pull on the line, from 1/n to 1",
        LEVERAGE.format("x_k"),
    ),
    Quantity(
        "cooks_distance",
        "D",
        "Cook's distance",
        "how far the whole line moves when the point is left out",
        "e_k^2*h/(2*MS_res*(1 - h)^2)",
    ),
    Quantity("slope_without", "b_out", "the slope", formula="b - e_k*(x_k - xbar)/((1 - h)*Sxx)"),
    Quantity("ss_without", "SS_out", "the scatter of the rest", formula="SS_res - e_k^2/(1 - h)"),
    Quantity("t_outlier", "t_k", "its t", formula="e_k/sqrt((1 - h)*SS_out/(n - 3))"),
    # Bonferroni's bound, since the point is the most extreme of n.
    Quantity("p_outlier", "p", "its p-value", formula="n*2*t_tail(abs(t_k), n - 3)"),
)

QUADRATIC = (
    _column("q", "(x - xbar)^2"),
    Quantity("mean_q", "m_q", "the mean of q", "the q values add up to Sxx", "Sxx/n"),
    Quantity("sqq", "S_qq", "the sum of squares of q", "as for X", "sum((q - m_q)^2)"),
    Quantity("sxq", "S_xq", "the sum of products", "of X with q", "sum((x - xbar)*q)"),
    Quantity("sqy", "S_qy", "the sum of products", "of Y with q", "sum((y - ybar)*q)"),
    Quantity(
        "sqq_beyond",
        "S_new",
        "what is new in q",
        "the variation of q that a line in X cannot account for",
        "S_qq - S_xq^2/Sxx",
    ),
    Quantity(
        "quadratic_c",
        "c",
        "the coefficient of X²",
        "the slope of the line's residuals on what is new in q",
        "(S_qy - b*S_xq)/S_new",
    ),
    Quantity(
        "quadratic_b",
        "b_q",
        "the coefficient of X",
        "the line's slope, less the part that X² now carries",
        "b - c*(S_xq/Sxx + 2*xbar)",
    ),
    Quantity(
        "quadratic_a",
        "a_q",
        "the intercept",
        "the residuals must add up to 0",
        "ybar - b_q*xbar - c*(xbar^2 + m_q)",
        unit=Y,
    ),
    Quantity(
        "ss_bend",
        "SS_bend",
        "the extra sum of squares",
        "what the bend accounts for, beyond the line",
        "c^2*S_new",
        unit=Y_SQUARED,
    ),
    _residual_ss("quadratic", "SS_quad", "SS_res - SS_bend"),
    *_f_test(
        "quadratic",
        "what the bend adds to the line, against the scatter that is left",
        "(SS_res - SS_quad)/(SS_quad/(n - 3))",
        "1, n - 3",
    ),
    _aic("quadratic", "SS_quad", "3"),
)

SEPARATE_MEANS = (
    _column("group_mean"),
    Quantity("groups", "g", "the number of different X values", count=True),
    _residual_ss("means", "SS_pure", "sum((y - group_mean)^2)"),
    *_f_test(
        "lack_of_fit",
        "how far the g means miss the line, against the scatter at each X",
        "((SS_res - SS_pure)/(g - 2))/(SS_pure/(n - g))",
        "g - 2, n - g",
    ),
    _aic("means", "SS_pure", "g"),
)


def _trial(name: str, k: str) -> Quantity:
    """The least residual sum of squares that another K allows."""
    g = f"(x/({k} + x))"
    return Quantity(f"ss_{name}", f"SS_{name}", "", formula=f"sum(y^2) - sum(y*{g})^2/sum({g}^2)")


MICHAELIS_MENTEN = (
    Quantity("k", "K", "the half-saturation constant", unit=X),
    _column("g", "x/(K + x)"),
    _column("h", "x/(K + x)^2"),
    Quantity("sum_gy", "sum_gy", "the sum of products", "of g with Y", "sum(g*y)"),
    Quantity("sum_gg", "sum_gg", "the sum of squares", "of g", "sum(g^2)"),
    Quantity(
        "vmax",
        "Vmax",
        "the maximum",
        "the slope of Y on g, for a line through the origin",
        "sum_gy/sum_gg",
        unit=Y,
    ),
    _residual_ss("saturating", "SS_curve", "sum((y - Vmax*g)^2)"),
    Quantity(
        "ms_saturating",
        "MS_curve",
        "the residual mean square",
        "two parameters were estimated",
        "SS_curve/(n - 2)",
        unit=Y_SQUARED,
    ),
    Quantity("sum_hh", "sum_hh", "the sum of squares", "of h", "sum(h^2)"),
    Quantity("sum_gh", "sum_gh", "the sum of products", "of g with h", "sum(g*h)"),
    Quantity(
        "determinant",
        "Det",
        "the determinant",
        "it is small if a higher K can make up for a higher Vmax",
        "sum_gg*sum_hh - sum_gh^2",
    ),
    Quantity(
        "se_vmax",
        "SE_V",
        "the standard error of Vmax",
        "approximate, since the model is not linear",
        "sqrt(MS_curve*sum_hh/Det)",
        unit=Y,
    ),
    Quantity(
        "se_k",
        "SE_K",
        "the standard error of K",
        "approximate too",
        "sqrt(MS_curve*sum_gg/Det)/Vmax",
        unit=X,
    ),
    _prediction("Vmax*x0/(K + x0)"),
    _trial("half", "K/2"),
    _trial("double", "2*K"),
    _aic("saturating", "SS_curve", "2"),
)


def quadratic(x0: str) -> tuple[Quantity, ...]:
    return (*QUADRATIC, _prediction(f"a_q + b_q*{x0} + c*{x0}^2"))


def weighted(graph: Graph, weight: str, x0: str) -> Iterator[Quantity]:
    """The weighted sums take over the plain ones' symbols, so every later formula carries over."""
    yield _column("w", weight)
    yield Quantity("sum_w", "sum_w", "the total weight", "it takes the place of n", "sum(w)")
    for v in "xy":
        title = f"the weighted total of {v.upper()}"
        yield Quantity(f"sum_w{v}", f"sum_w{v}", title, "weigh each, then add", f"sum(w*{v})")
    for name, meaning, formula in (
        ("mean_x", "the total, shared by weight", "sum_wx/sum_w"),
        ("mean_y", "the total, shared by weight", "sum_wy/sum_w"),
        ("sxx", "each square counts by its weight", "sum(w*(x - xbar)^2)"),
        ("syy", "each square counts by its weight", "sum(w*(y - ybar)^2)"),
        ("sxy", "each product counts by its weight", "sum(w*(x - xbar)*(y - ybar))"),
    ):
        symbol, title = graph[name].symbol, graph[name].title.replace("the", "the weighted", 1)
        yield Quantity(f"weighted_{name}", f"{symbol}_w", title, meaning, formula, aliases=symbol)
    yield Quantity(
        "new_weight",
        "w0",
        "the weight of a new individual",
        "its variance is σ² divided by this",
        weight.replace("x", x0),
    )
    for name in ("se_intercept", "se_mean", "se_individual"):
        formula = graph[name].formula.replace("1 + 1/n", "1/w0 + 1/n").replace("1/n", "1/sum_w")
        yield replace(graph[name], formula=formula)
    # The weights bring units of their own.
    for name in ("ss_total", "ss_regression", "ss_residual", "ms_residual"):
        yield replace(graph[name], unit=(0, 0))
