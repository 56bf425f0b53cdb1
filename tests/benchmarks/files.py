"""`tutor solve` on 100,000 rows, saved in several ways."""

import csv
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import TUTOR, measure, report

# The separator, and the cells of a row.
FORMS = {
    "17 figures": (",", lambda k, x, y: [x, y]),
    "decimal commas": (";", lambda k, x, y: [f"{v:.2f}".replace(".", ",") for v in (x, y)]),
    "thousands marks": (",", lambda k, x, y: [f"{100 * v:,.1f}" for v in (x, y)]),
    "labels, gaps": ("\t", lambda k, x, y: [f"{x:.2f}", f"{y:.2f}" if k % 10 else "NA", f"P{k}"]),
}


def files():
    pairs = np.random.default_rng().normal(40, 6, (100_000, 2)).tolist()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        for form, (separator, cells) in FORMS.items():
            rows = [cells(k, *pair) for k, pair in enumerate(pairs)]
            with path.open("w", newline="") as file:
                header = ["mass", "rate", "plant"][: len(rows[0])]
                csv.writer(file, delimiter=separator).writerows([header, *rows])
            cost = measure([TUTOR, "solve", str(path)], 3)
            yield report(f"tutor solve, 100,000 rows: {form}", cost.wall, 2, cost.megabytes)
