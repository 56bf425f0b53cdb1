"""A pocket calculator for checking printed lines. It shares nothing with the tutor's arithmetic."""

import ast
import operator
import re
from decimal import Decimal

import mpmath

mp = mpmath.mp.clone()
mp.dps = 70


def f_tail(f, df1, df2):
    return mp.betainc(df2 / 2, df1 / 2, 0, df2 / (df2 + df1 * f), regularized=True)


def t_tail(t, df):
    half = f_tail(t * t, mp.mpf(1), df) / 2
    return half if t >= 0 else 1 - half


def t_quantile(p, df):
    from scipy import special

    start = special.stdtrit(float(df), float(p))
    with mp.workdps(20):
        return mp.findroot(
            lambda t: t_tail(t, df) - (1 - p), (start, start * (1 + 1e-9)), tol=1e-30
        )


FUNCTIONS = {
    name: getattr(mp, name) for name in ("sqrt", "ln", "exp", "tanh", "atanh", "sin", "asin")
}
FUNCTIONS |= {"abs": abs, "t_tail": t_tail, "f_tail": f_tail, "t_quantile": t_quantile}
FUNCTIONS |= {
    "z_tail": lambda z: mp.ncdf(-z),
    "z_quantile": lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1),
}
OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.Pow: operator.pow,
}  # fmt: skip


def press(line):
    line = line.replace("^", "**")

    def value(node):
        match node:
            case ast.Constant():
                return mp.mpf(line[node.col_offset : node.end_col_offset])
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](value(left), value(right))
            case ast.Call(ast.Name(name), args):
                return FUNCTIONS[name](*map(value, args))

    return value(ast.parse(line, mode="eval").body)


def gives(line, result, digits):
    """Whether the line's value, rounded half up to the result's last digit, is the result."""
    value, printed = Decimal(mp.nstr(press(line), 50)), Decimal(result)
    if not printed:
        return abs(value) < Decimal("1e-300") or ("tail" not in line and abs(value) < 1e-50)
    last = min(printed.as_tuple().exponent, printed.adjusted() - digits + 1)
    return value.quantize(Decimal(1).scaleb(last), "ROUND_HALF_UP") == printed


def signs_collide(line):
    return re.search(r"[-+*/^]-", line)
