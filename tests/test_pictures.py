"""Plots as data, in the terminal and as images."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from click import unstyle
from PIL import Image

import tutor
from tests.support import command
from tutor.data.study import Study, Variable
from tutor.documents import images
from tutor.documents.model import Plot
from tutor.documents.text import TextWriter
from tutor.stats.analysis import Analysis
from tutor.stats.pictures import PICTURES, picture
from tutor.stats.plotting import MOST_POINTS, layer, normal_scores


def drawn(source, kind, **choices):
    return picture(
        Analysis(tutor.load(source) if isinstance(source, str) else source, **choices), kind
    )


def layers(plot, kind):
    return [each for each in plot.layers if each.kind == kind]


@pytest.mark.parametrize("kind", PICTURES)
def test_every_plot_fits_the_screen_in_each_style(kind):
    plot = drawn("cats", kind)
    fancy, plain, coloured = (
        TextWriter(**style)([plot]) for style in ({}, {"unicode": False}, {"colour": True})
    )
    for text in (fancy, plain):
        lines = text.split("\n")
        assert 12 < len(lines) <= 22 and max(map(len, lines)) <= 80
    assert plain.isascii() and "\x1b" not in fancy
    assert coloured != fancy and unstyle(coloured).split() == fancy.split()


def test_a_point_lands_on_its_ticks_and_overlaps_are_counted():
    plot = Plot("", "x", "y", (layer("points", [0, 10, 10, 10, 5], [0, 4, 4, 4, 2]),))
    lines = TextWriter(unicode=False)([plot]).split("\n")
    rows = {line.split("+")[0].strip(): line for line in lines if "+" in line}
    ticks = [place for place, char in enumerate(rows[""]) if char == "+"][1:]
    row_at = {float(label): line for label, line in rows.items() if label}
    assert row_at[0].index("o") == ticks[0]
    assert row_at[2].index("o") == ticks[len(ticks) // 2]
    assert row_at[4].rindex("3") == ticks[-1]


def test_a_short_screen_gets_a_short_plot():
    assert len(TextWriter(plot_height=11)([drawn("cats", "residuals")]).split("\n")) <= 11


def test_the_bands_are_the_intervals_that_solve_gives():
    plot = drawn("prairie", "bands", level=0.9)
    values = tutor.solve(tutor.load("prairie"), "intervals", at=16, level=0.9).values
    for band, name in zip(layers(plot, "band"), ("individual", "mean"), strict=True):
        assert band.x[-1] == 16 and "90%" in band.label
        assert band.y[-1] == pytest.approx(values[f"{name}_lower"])
        assert band.top[-1] == pytest.approx(values[f"{name}_upper"])


def test_a_summary_shows_no_points_and_says_how_to_attach_them():
    plot = drawn("lions", "bands")
    assert not layers(plot, "points") and "tutor data add FILE" in plot.note
    outcome = command("plot lions residuals")
    assert outcome.status == 2 and "tutor data add FILE" in outcome.err


def test_points_alone_give_no_line_away():
    assert [each.kind for each in drawn("ducks", "points").layers] == ["points"]


def test_simulated_points_say_so():
    sample = tutor.Sample([1, 2, 3, 4], [1, 3, 2, 5], Study(design="simulated"))
    assert all("simulated" in drawn(sample, kind).title for kind in PICTURES)


def test_qq_positions_are_those_of_ppoints():
    from scipy.special import ndtr

    assert ndtr(normal_scores(10))[0] == pytest.approx((1 - 3 / 8) / (10 + 1 / 4))
    assert ndtr(normal_scores(11))[0] == pytest.approx(0.5 / 11)


def test_the_partition_adds_up():
    plot = drawn("lions", "partition", at=0.74, observed=13.1)
    assert "8.79 = 4.45 + 4.34" in plot.note
    residual, explained = layers(plot, "segments")
    assert (*explained.y, *residual.top) == pytest.approx((4.309375, 13.1))
    assert explained.top == residual.y


def test_a_large_sample_is_thinned_without_losing_its_outlier():
    x, noise = np.random.default_rng(0).standard_normal((2, 6000))
    y = 10 * x + noise
    y[row := np.abs(x).argmin()] += 9
    analysis = Analysis(tutor.Sample(x, y))
    plot = picture(analysis, "scatter")
    (points,) = layers(plot, "points")
    assert len(points.x) < MOST_POINTS + 20 and y[row] in points.y and "6,000" in plot.note
    assert sum(picture(analysis, "histograms").layers[0].y) == 6000


def test_an_image_does_not_depend_on_what_was_drawn_before():
    plots = [drawn("ducks", kind) for kind in ("points", "histograms", "bands", "scatter")]
    plots.append(replace(plots[0], x_label="another name"))
    tall = tuple(replace(layer, label="Å|ŷ" * bool(layer.label)) for layer in plots[3].layers)
    plots.append(replace(plots[3], layers=tall))
    first = [images.image(plot, "png") for plot in plots]
    images._easel.cache_clear()
    assert [images.image(plot, "png") for plot in plots[::-1]] == first[::-1]
    assert len(set(first)) == len(plots)
    assert images.image(plots[2], "svg") == images.image(plots[2], "svg")


def test_labels_stay_text():
    name = r"$\frac{a$ <b>&体重"
    sample = tutor.Sample([1, 2, 3], [1, 3, 2], Study(Variable(name), Variable("\x1b[31mY")))
    plot = drawn(sample, "scatter")
    assert name in ElementTree.fromstring(images.image(plot, "svg")).itertext()
    assert Image.open(io.BytesIO(images.image(plot, "png"))).width == 720
    assert "\x1b" not in TextWriter()([plot])


def test_the_command_saves_a_picture(tmp_path):
    assert command(f"plot cats squares -o {tmp_path}/a.PNG").status == 0
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert ".svg or .png" in command(f"plot cats -o {tmp_path}/a.jpg").err
    for word in ("plot", "line"):
        assert "both means" in command(f"{word} --summary n=24,r=0.5").err
    assert "Did you mean residuals?" in command("plot cats residual").err
    assert "± 2 SD" in command("plot --summary n=9,xbar=3,ybar=2,sxx=8,syy=9,sxy=4 bands").prose
