"""Against the lecture's printed figures, R 4.2.2 and NIST."""

import json
from decimal import Decimal

import pytest

import tutor
from tests.support import SHARED, needs_shared

REFERENCE = SHARED / "data" / "reference.json"
R = json.loads(REFERENCE.read_text()) if REFERENCE.exists() else {}

LECTURE = {
    "boobies": "r=0.5337225 r_squared=0.2849 t_r=2.9603 df=22 p_r=0.007229 r_lower=0.1660840 "
    "r_upper=0.7710999 se_r=0.180",
    "lions": "mean_x=0.3222 mean_y=4.3094 sxx=1.2221 sxy=13.0123 slope=10.6471 intercept=0.8790 "
    "se_slope=1.5095 se_intercept=0.5688 t_slope=7.053 t_intercept=1.545 p_slope=7.68e-08 "
    "p_intercept=0.133 residual_sd=1.669 df=30 r_squared=0.6238 adj_r_squared=0.6113 f=49.75 "
    "p_f=7.677e-08 prediction=6.2 spearman=0.7448561 spearman_s=1392.1 p_spearman=1.013e-06",
    "prairie": "slope=0.033 p_slope=2.73e-10 r_squared=0.222",
    "prairie-printout": "intercept=1.252629 se_intercept=0.041023 t_intercept=30.535 "
    "slope=0.025984 se_slope=0.004926 t_slope=5.275 p_slope=4.28e-07 residual_sd=0.3433 df=159 "
    "r_squared=0.149 adj_r_squared=0.1436 f=27.829 p_f=4.276e-07 ss_regression=3.2792 "
    "ms_regression=3.2792 ss_residual=18.7358 ms_residual=0.1178",
}


@pytest.mark.parametrize("name", LECTURE)
def test_the_lecture_figures_come_out(name):
    values = tutor.solve(tutor.load(name), "all").values
    printed = {k: Decimal(v) for k, v in (pair.split("=") for pair in LECTURE[name].split())}
    assert {k: Decimal(values[k]).quantize(figure) for k, figure in printed.items()} == printed


@needs_shared
@pytest.mark.parametrize("file", R)
def test_every_value_matches_r(file):
    expected = R[file]
    sample = tutor.load(SHARED / "data" / file, transform_y=expected.get("transform_y"))
    values = tutor.solve(sample, "all", at=expected["at"]).values
    assert {name: values[name] for name in expected["solve"]} == pytest.approx(
        expected["solve"], rel=1e-8, abs=0
    )
    # Below 1e-12, R's rank statistics and their p-values are its rounding noise.
    assert {name: values[name] for name in expected["ranks"]} == pytest.approx(
        expected["ranks"], rel=1e-8, abs=1e-12
    )


@needs_shared
def test_norris_matches_nist_to_twelve_digits():
    certified = json.loads((SHARED / "data" / "nist_norris_certified.json").read_text())
    values = tutor.solve(tutor.load(SHARED / "data" / "nist_norris.csv"), "all").values
    for name, figure in certified.items():
        assert values[name] == pytest.approx(float(figure), rel=1e-13, abs=0), name
