"""Results laid out as R prints them, so that students learn to read the real thing."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from decimal import Decimal

from tutor.algebra.figures import significant
from tutor.data.study import Variable
from tutor.stats.analysis import Analysis

# R prints no p-value below the precision of a double.
_TINY = Decimal("2.2e-16")
_STARS = {"0.001": "***", "0.01": "**", "0.05": "*", "0.1": "."}


@dataclass(frozen=True)
class Cell:
    text: str
    place: str

    @property
    def value(self) -> Decimal | None:
        return None if "<" in self.text else Decimal(self.text)


def _column(values: list[Decimal], digits: int) -> list[str]:
    """All get the decimals that the smallest needs, unless powers of ten are shorter."""
    figures = [significant(value, digits).normalize() for value in values]
    places = max(0, *(-int(each.as_tuple().exponent) for each in figures))
    longest = max(len(each.as_tuple().digits) for each in figures)
    fixed = [f"{value:.{places}f}" for value in values]
    powers = [f"{float(value):.{longest - 1}e}" for value in values]
    return fixed if max(map(len, fixed)) <= max(map(len, powers)) else powers


def _p_column(values: list[Decimal], digits: int, floor: str = "< 2.2e-16") -> list[str]:
    """Those under 0.0001 are set apart from the rest."""
    texts: dict[Decimal, str] = {}
    for small in (True, False):
        if group := [p for p in values if p >= _TINY and (p < Decimal("0.0001")) == small]:
            texts |= zip(group, _column(group, digits), strict=True)
    return [texts.get(p, floor) for p in values]


def _name(variable: Variable) -> str:
    name = re.sub(r"\W+", "_", variable.name.replace("'", "")).strip("_")
    function = {"ln": "log"}.get(variable.transform, variable.transform)
    return f"{function}({name})" if function else name


def _aligned(rows: list[list[str]]) -> list[str]:
    """Names to the left, figures to the right, and last the stars."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        " ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), stars]).rstrip()
        for name, *cells, stars in rows
    ]


@dataclass
class Printer:
    """Remembers each figure that it prints, and where. A `hidden` one is printed as ?."""

    analysis: Analysis
    hidden: Collection[str] = ()
    cells: dict[str, Cell] = field(default_factory=dict)

    def _put(self, name: str, text: str, place: str) -> str:
        if name in self.hidden:
            return "?"
        self.cells.setdefault(name, Cell(text, place))
        return text

    def _figure(self, name: str, digits: int, place: str) -> str:
        write = _p_column if name.startswith("p_") else _column
        return self._put(name, write([self.analysis[name]], digits)[0], place)

    def _p_value(self, name: str) -> str:
        text = self._figure(name, 4, "after p-value")
        return f"p-value {text}" if "<" in text else f"p-value = {text}"

    def _stars(self, name: str) -> str:
        marks = (stars for level, stars in _STARS.items() if self.analysis[name] <= Decimal(level))
        return "" if name in self.hidden else next(marks, "")

    @property
    def _variables(self) -> tuple[str, str]:
        return _name(self.analysis.study.x), _name(self.analysis.study.y)

    def summary(self) -> list[str]:
        analysis, (x, y) = self.analysis, self._variables
        rows = {"intercept": "(Intercept)", "slope": x}
        sizes = [analysis[prefix + name] for prefix in ("", "se_") for name in rows]
        places = max(1, 3 - min(each.adjusted() for each in sizes))
        estimates = _column([round(each, places) for each in sizes], 4 + places)
        columns = {
            ("", "Estimate"): estimates[:2],
            ("se_", "Std. Error"): estimates[2:],
            ("t_", "t value"): _column([round(analysis[f"t_{name}"], 3) for name in rows], 12),
            ("p_", "Pr(>|t|)"): _p_column([analysis[f"p_{name}"] for name in rows], 3, "< 2e-16"),
        }
        table = [["", *(head for _, head in columns), ""]]
        for index, (name, row) in enumerate(rows.items()):
            cells = (
                self._put(prefix + name, texts[index], f"under {head}, in the row for {row}")
                for (prefix, head), texts in columns.items()
            )
            table.append([row, *cells, self._stars(f"p_{name}")])
        s = self._figure("residual_sd", 4, "after Residual standard error")
        df = self._figure("df", 12, "before degrees of freedom")
        r2 = self._figure("r_squared", 4, "after Multiple R-squared")
        adjusted = self._figure("adj_r_squared", 4, "after Adjusted R-squared")
        f, p = self._figure("f", 4, "after F-statistic"), self._figure("p_f", 4, "after p-value")
        return [
            f"> summary(lm({y} ~ {x}))",
            "Coefficients:",
            *_aligned(table),
            "---",
            f"Residual standard error: {s} on {df} degrees of freedom",
            f"Multiple R-squared:  {r2},    Adjusted R-squared:  {adjusted}",
            f"F-statistic: {f} on 1 and {df} DF,  p-value: {p}",
        ]

    def anova(self) -> list[str]:
        analysis, (x, y) = self.analysis, self._variables
        rows = {"regression": x, "residual": "Residuals"}

        def column(prefix: str, head: str) -> list[str]:
            values = [analysis[prefix + name] for name in rows]
            # The largest keeps about five figures, and the other gets no more decimals than it.
            places = max(0, int(5 - max(values).log10() + Decimal("0.5")))
            texts = _column([round(value, places) for value in values], 5)
            return [
                self._put(prefix + name, text, f"under {head}, in the row for {row}")
                for (name, row), text in zip(rows.items(), texts, strict=True)
            ]

        ss, ms = column("ss_", "Sum Sq"), column("ms_", "Mean Sq")
        df = self._figure("df", 12, "under Df, in the row for Residuals")
        f = self._put("f", _column([round(analysis["f"], 4)], 5)[0], "under F value")
        p = self._figure("p_f", 4, "under Pr(>F)")
        table = [
            ["", "Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)", ""],
            [x, "1", ss[0], ms[0], f, p, self._stars("p_f")],
            ["Residuals", df, ss[1], ms[1], "", "", ""],
        ]
        return [f"> anova(lm({y} ~ {x}))", f"Response: {y}", *_aligned(table)]

    def pearson(self) -> list[str]:
        t, df = self._figure("t_r", 5, "after t ="), self._figure("df", 12, "after df =")
        ends = _column([self.analysis["r_lower"], self.analysis["r_upper"]], 7)
        lower = self._put("r_lower", ends[0], "first under 95 percent confidence interval")
        upper = self._put("r_upper", ends[1], "second under 95 percent confidence interval")
        return [
            "> cor.test({}, {})".format(*self._variables),
            "        Pearson's product-moment correlation",
            f"t = {t}, df = {df}, {self._p_value('p_r')}",
            "alternative hypothesis: true correlation is not equal to 0",
            "95 percent confidence interval:",
            f" {lower} {upper}",
            *self._estimate("r", "cor"),
        ]

    def spearman(self) -> list[str]:
        return [
            '> cor.test({}, {}, method = "spearman")'.format(*self._variables),
            "        Spearman's rank correlation rho",
            f"S = {self._figure('spearman_s', 5, 'after S =')}, {self._p_value('p_spearman')}",
            "alternative hypothesis: true rho is not equal to 0",
            *self._estimate("spearman", "rho"),
        ]

    def _estimate(self, name: str, label: str) -> list[str]:
        figure = self._figure(name, 7, f"at the bottom, under {label}")
        return ["sample estimates:", label.rjust(len(figure)), figure]


PRINTOUTS: dict[str, Callable[[Printer], list[str]]] = {
    "summary": Printer.summary,
    "anova": Printer.anova,
    "cor.test": Printer.pearson,
    "spearman.test": Printer.spearman,
}
