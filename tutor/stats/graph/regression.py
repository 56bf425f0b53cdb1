"""The least-squares line and its analysis of variance."""

from tutor.stats.graph.quantity import PERFECT_FIT, Y_PER_X, Y_SQUARED, Quantity, Slip, Y

LINE = [
    Quantity(
        "slope",
        "b",
        "the slope",
        "the change in Y for each unit of X",
        "Sxy/Sxx",
        routes=("r*sy/sx", "r*(sy/sx)", "cov/sx^2", "r*sqrt(Syy/Sxx)"),
        rearranged=("(ybar - a)/xbar", "t_b*SE_b"),
        unit=Y_PER_X,
        aliases="m b1",
        why="slope",
        slips=(
            Slip(
                "b-over-syy",
                "Sxy/Syy",
                "That slope predicts X from Y. Divide by X's sum of squares.",
            ),
            Slip(
                "b-inverted",
                "Sxx/Sxy",
                "The fraction is upside down: the sum of products goes on top.",
            ),
            Slip(
                "b-gave-r",
                "r",
                "That is r, which has no units. A slope is in units of Y per unit of X.",
            ),
        ),
    ),
    Quantity(
        "intercept",
        "a",
        "the intercept",
        "the line passes through the two means",
        "ybar - b*xbar",
        unit=Y,
        aliases="b0",
        why="intercept",
        slips=(
            Slip("a-plus", "ybar + b*xbar", "To go from the means back to X = 0, subtract b·x̄."),
            Slip(
                "a-means-swapped",
                "xbar - b*ybar",
                "The means are swapped. An intercept is a value of Y, so start from ȳ.",
            ),
            Slip(
                "a-gave-slope",
                "b",
                "That is the slope. Some books call the intercept b, but here the line is a + bX.",
            ),
        ),
    ),
]

ANOVA = [
    Quantity(
        "ss_total",
        "SS_total",
        "the total sum of squares",
        "all the variation of Y about its mean",
        "Syy",
        rearranged=("SS_reg + SS_res", "SS_res/(1 - R2)", "SS_reg/R2"),
        unit=Y_SQUARED,
        aliases="SST SS_tot TSS",
        why="ss_partition",
    ),
    Quantity(
        "ss_regression",
        "SS_reg",
        "the regression sum of squares",
        "the variation that the line accounts for",
        "b*Sxy",
        routes=("Sxy^2/Sxx", "R2*SS_total", "b^2*Sxx"),
        rearranged=("SS_total - SS_res", "MS_reg*1"),
        slips=(
            Slip(
                "ssreg-gave-ssres",
                "SS_res",
                "That is the part left over. The line accounts for the rest.",
            ),
        ),
        unit=Y_SQUARED,
        aliases="SS_model",
        why="ss_partition",
    ),
    Quantity(
        "ss_residual",
        "SS_res",
        "the residual sum of squares",
        "the variation left about the line",
        "SS_total - SS_reg",
        routes=("Syy*(1 - R2)",),
        rearranged=("MS_res*df",),
        unit=Y_SQUARED,
        aliases="SSE RSS SS_error SS_resid",
        why="ss_partition",
        slips=(
            Slip(
                "ssres-gave-ssreg",
                "SS_reg",
                "That is the part that the line explains. Take it from the total.",
            ),
            Slip(
                "ssres-r-unsquared",
                "Syy*(1 - r)",
                "The share left unexplained is 1 − r², so square r first.",
            ),
        ),
    ),
    Quantity(
        "df_total",
        "df_total",
        "the total degrees of freedom",
        "the mean of Y uses up one",
        "n - 1",
        count=True,
        helper=True,
    ),
    Quantity(
        "ms_regression",
        "MS_reg",
        "the regression mean square",
        "one slope means one degree of freedom",
        "SS_reg/1",
        rearranged=("F*MS_res",),
        unit=Y_SQUARED,
        why="expected_mean_squares",
    ),
    Quantity(
        "ms_residual",
        "MS_res",
        "the residual mean square",
        "it estimates σ², the variance about the line",
        "SS_res/df",
        rearranged=("s^2", "SE_b^2*Sxx", "MS_reg/F"),
        unit=Y_SQUARED,
        aliases="MSE MS_error MS_resid",
        why="expected_mean_squares",
        slips=(
            Slip(
                "msres-n-1", "SS_res/(n - 1)", "n − 1 is the total df. The residual row has n − 2."
            ),
        ),
    ),
    Quantity(
        "residual_sd",
        "s",
        "the residual standard deviation",
        "the typical distance of a point from the line",
        "sqrt(MS_res)",
        unit=Y,
        why="expected_mean_squares",
        slips=(
            Slip(
                "s-no-root",
                "MS_res",
                "That is the residual mean square. Its root is in the units of Y.",
            ),
        ),
    ),
    Quantity(
        "f",
        "F",
        "the F ratio",
        "what the line explains, against the scatter that it leaves",
        "MS_reg/MS_res",
        routes=("t_b^2", "R2*df/(1 - R2)"),
        why="f_equals_t_squared",
        undefined=PERFECT_FIT,
        slips=(
            Slip(
                "f-ratio-of-ss",
                "SS_reg/SS_res",
                "F compares mean squares, so divide each sum of squares by its df first.",
            ),
            Slip("f-inverted", "MS_res/MS_reg", "The regression mean square goes on top."),
            Slip("f-gave-t", "abs(t_b)", "That is the size of the slope's t. F is its square."),
        ),
    ),
    Quantity(
        "p_f",
        "p_F",
        "the p-value of F",
        "the chance of an F at least this large, if β = 0",
        "f_tail(F, 1, df)",
        bounds=(0, 1),
        why="f_equals_t_squared",
        slips=(
            Slip(
                "pf-doubled",
                "2*f_tail(F, 1, df)",
                "F's upper tail already covers slopes of either sign.",
            ),
        ),
    ),
    Quantity(
        "adj_r_squared",
        "R2_adj",
        "the adjusted R²",
        "R², less what a useless predictor would earn",
        "1 - (1 - R2)*(n - 1)/(n - 2)",
        routes=("1 - MS_res/(SS_total/(n - 1))",),
        bounds=(-1, 1),
        slips=(Slip("adj-gave-r2", "R2", "That is R² itself, with no allowance for the df."),),
    ),
]
