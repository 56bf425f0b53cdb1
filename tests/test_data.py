"""The data sets that ship, and those that a user adds."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from scipy import stats

import tutor
from tests.support import SHARED, command, needs_shared
from tutor.data import fetch
from tutor.data.catalogue import built_in_names, example
from tutor.data.content import PROBLEMS
from tutor.home import home

WITH_ROWS = [name for name in built_in_names() if not example(name).summary]
LAB = "length (mm),height,mass\n1.5,10.2,3\n2.25,9.1,4\n3,NA,7\n4.75,15.5,8\n6.5,14.25,12\n"
PAIR = "--x length --y height"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Lab 4.csv").write_text(LAB)
    return tmp_path


def fit(name, **options):
    sample = tutor.load(name, **options)
    return stats.linregress(sample.x, sample.y)


def stand_in(name):
    """Made-up rows with exactly the figures of a summary."""
    n, mean_x, mean_y, sxx, syy, sxy = (
        example(name).summary[key] for key in ("n", "mean_x", "mean_y", "sxx", "syy", "sxy")
    )
    columns = np.column_stack([np.ones(n), *np.random.default_rng(1).normal(size=(2, n))])
    _, u, v = np.linalg.qr(columns).Q.T
    x = mean_x + u * sxx**0.5
    return x, mean_y + sxy / sxx * (x - mean_x) + v * (syy - sxy**2 / sxx) ** 0.5


def save(path, *columns):
    np.savetxt(path, np.column_stack(columns), delimiter=",")


@pytest.mark.parametrize("name", WITH_ROWS)
def test_each_example_is_complete(name):
    sample = tutor.load(name)
    study = sample.study
    assert all([study.title, study.story, study.source, study.licence, study.shows])
    assert study.design or name.startswith("anscombe")
    assert sample.x.min() <= study.at <= sample.x.max()
    assert len(sample.x) == len((PROBLEMS / "data" / f"{name}.csv").read_text().splitlines()) - 1
    assert not study.x.levels or set(study.x.levels) == set(sample.x)
    for variable, column in ((study.x, sample.x), (study.y, sample.y)):
        assert not variable.singular or (column % 1 == 0).all()


def test_examples_show_what_they_claim():
    species = [fit(f"{name}-bills") for name in ("adelie", "chinstrap", "gentoo")]
    assert fit("penguin-bills").slope < 0 < min(each.slope for each in species)
    assert fit("water-fleas").rvalue < -0.8
    assert abs(fit("chinstrap-diet").rvalue) < 0.05
    assert fit("mammal-brains", transform_x="ln", transform_y="ln").rvalue > 0.96
    assert [round(fit(f"anscombe-{k}").slope, 2) for k in (1, 2, 3, 4)] == [0.5] * 4


@needs_shared
def test_no_example_is_a_reference_file():
    theirs = {path.read_bytes() for path in SHARED.glob("*/*.csv")}
    assert theirs.isdisjoint(path.read_bytes() for path in (PROBLEMS / "data").glob("*.csv"))


def test_an_example_the_other_way_round():
    study = tutor.load("calcium", x="calcium uptake").study
    assert (study.x.unit, study.y.name, study.at) == ("nmol/mg", "time", None)
    assert study.design != "experiment"


def test_listing_and_description():
    listing = command("data").out
    assert set(built_in_names()) <= set(listing.split())
    assert max(map(len, listing.splitlines())) <= 80
    assert "Licence: CC0" in command("data penguin-bills").out
    assert "tutor data add" in command("data lions").prose
    assert command("data ducks --csv").out.splitlines()[1] == "7.0,3.0"


def test_added_data_outlive_their_file(folder):
    before = tutor.load("Lab 4.csv", x="length", y="height")
    assert "Kept as lab-4" in command(f"data add 'Lab 4.csv' {PAIR}").prose
    (folder / "Lab 4.csv").unlink()
    after = tutor.load("Lab_4")
    assert (after.y.tolist(), after.study) == (before.y.tolist(), before.study)
    assert tutor.load("lab-4", y="mass").y.tolist() == [3, 4, 7, 8, 12]
    assert "lab-4 4 height against length" in command("data").prose


def test_nothing_is_overwritten_unasked():
    assert not command(f"data add - --name mine {PAIR}", LAB).status
    assert not command(f"data add - --name mine {PAIR}", LAB).status
    changed = LAB.replace("10.2", "11.2")
    assert "--replace" in command(f"data add - --name mine {PAIR}", changed).err
    assert command(f"data add - --name mine {PAIR} --replace", "x,y\n").status
    assert tutor.load("mine").y[0] == 10.2
    assert not command(f"data add - --name mine {PAIR} --replace", changed).status
    assert tutor.load("mine").y[0] == 11.2
    assert not command("data remove mine").status
    assert "no example or file" in command("solve mine").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"add - {PAIR}", "--name"),
        (f"add - {PAIR} --name ../up", "cannot be the name"),
        (f"add - {PAIR} --name ducks", "name of an example"),
        (f"add - {PAIR} --name lions", "n = 4, where the summary has 32"),
        ("add 'Lab 4.csv'", "--x and --y"),
        ("add absent.csv", "Cannot read absent.csv"),
        ("add ftp://127.0.0.1/lab.csv", "must start with https"),
        ("add", "FILE_OR_URL"),
        ("remove lions", "built in"),
        ("remove ../lab", "unknown"),
        ("duks", "Did you mean ducks"),
    ],
)
def test_refusals(line, message):
    outcome = command(f"data {line}", LAB)
    assert outcome.status and message in outcome.err
    assert not (home() / "data").exists()


def test_stored_data_that_are_newer_or_damaged_are_refused():
    columns = [
        {"name": name, "unit": "mm", "remark": "", "values": values}
        for name, values in (("a", [1.0, 2.0, 3.0, 4.0]), ("b", [2.0, None, 5.0, 6.5]))
    ]
    kept = {"version": 1, "attached": False, "origin": "old.csv", "remarks": [], "left_out": {}}
    kept |= {"lines": [2, 3, 4, 5], "columns": columns}
    (home() / "data").mkdir(parents=True)
    for name, change in (("old", {}), ("new", {"version": 2}), ("cut", {"lines": [2]})):
        (home() / "data" / f"{name}.json").write_text(json.dumps(kept | change))
    assert tutor.load("old").y.tolist() == [2, 5, 6.5]
    assert "later release" in command("solve new").err
    assert "tutor data remove cut" in command("solve cut").err
    assert "cut ? cannot be read" in command("data").prose


@pytest.mark.parametrize("order", [1, -1])
def test_matching_rows_attach(order):
    x, y = stand_in("lions")
    save("week9.csv", *[x, np.arange(32) ** 2, y][::order])
    assert "match the summary lions" in command("data add week9.csv").prose
    lions = tutor.load("lions")
    assert (lions.x.tolist(), lions.y.tolist()) == (x.tolist(), y.tolist())
    assert (lions.study.title, lions.study.y.unit, lions.study.at) == ("Lion noses", "years", 0.5)
    assert lions.study.notes and not tutor.load("lions", x="age").study.notes
    assert isinstance(tutor.load("lions", attached=False), tutor.Summary)
    command("data remove lions")
    assert isinstance(tutor.load("lions"), tutor.Summary)


@pytest.mark.parametrize("scale", [np.exp, np.array])
def test_rows_attach_on_either_scale(scale):
    x, y = stand_in("prairie")
    save("plots.csv", x, scale(y))
    command("data add plots.csv")
    assert tutor.load("prairie").y == pytest.approx(y)
    assert tutor.load("prairie", transform_y="none").y == pytest.approx(np.exp(y))


def test_rows_that_nearly_match_do_not_attach():
    x, y = stand_in("lions")
    y[[0, 1]] = y[[1, 0]]
    save("lions.csv", x, y)
    assert "they give sxy" in command("data add lions.csv").err
    assert "Kept as mine" in command("data add lions.csv --name mine").prose
    assert isinstance(tutor.load("lions"), tutor.Summary)


@needs_shared
@pytest.mark.parametrize("name", ["lions", "boobies", "prairie", "prairie_printout"])
def test_the_real_rows_attach(name):
    published = tutor.solve(tutor.load(name), ask="slope").values["slope"]
    assert "now attached" in command(f"data add {SHARED / 'data' / name}.csv").prose
    assert fit(name).slope == pytest.approx(published)
    if name == "lions":
        assert fit(name, transform_y="ln").slope == pytest.approx(2.30777335)


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.path.partition("?")[0].strip("/")
        self.send_response({"gone.csv": 404, "moved.csv": 302}.get(page, 200))
        self.send_header("Location", "/lab%204.csv")
        if page in ("huge.csv", "cut.csv"):
            self.send_header("Content-Length", str(10**9 if page == "huge.csv" else 999))
        self.end_headers()
        pieces = {"page.csv": ["<!DOCTYPE html><p>Sign in</p>"], "long.csv": [LAB * 100]}
        pause = {"silent.csv": 1, "slow.csv": 0.05}.get(page, 0)
        try:
            for piece in pieces.get(page, LAB if page == "slow.csv" else [LAB]):
                time.sleep(pause)
                self.wfile.write(piece.encode())
        except ConnectionError:
            return

    def log_message(self, *_):
        """Keep the test's output clean."""


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("page", "name"), [("lab 4.csv?key=hush", "lab-4"), ("moved.csv", "moved")]
)
def test_adding_from_an_address(site, page, name):
    assert not command(f"data add '{site}/{page}' {PAIR}").status
    assert tutor.load(name).y.tolist() == [10.2, 9.1, 15.5, 14.25]
    assert "hush" not in (home() / "data" / f"{name}.json").read_text()


@pytest.mark.parametrize(
    ("page", "limit", "message"),
    [
        ("gone.csv", {}, "404 Not Found"),
        ("page.csv", {}, "web page"),
        ("huge.csv", {}, "limit of 100 MB"),
        ("long.csv", {"MAX_BYTES": 1000}, "past the limit"),
        ("cut.csv", {}, "part of the way"),
        ("silent.csv", {"PATIENCE": 0.1}, "timed out"),
        ("slow.csv", {"DEADLINE": 0.2}, "timed out"),
    ],
)
def test_a_failed_download_keeps_nothing(site, monkeypatch, page, limit, message):
    for name, value in limit.items():
        monkeypatch.setattr(fetch, name, value)
    assert message in command(f"data add {site}/{page} {PAIR}").err
    assert not (home() / "data").exists()


def test_kept_columns_are_chosen_by_name_since_their_places_change(tmp_path):
    (tmp_path / "lab.csv").write_text("mass,temp,rate\n5,10,3\n2,15,7\n9,20,8\n4,25,12\n")
    assert command(f"data add {tmp_path}/lab.csv --x 2 --y 3").status == 0
    assert "no column called 2" in command("solve lab --x 2 --y 3").err
    assert "X is mass and Y is rate" in command("solve lab --x mass").prose
