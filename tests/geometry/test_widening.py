"""Strokes and gaps are widened to the nozzle, in an outline and in a relief."""

import numpy as np
import pytest
from manifold3d import CrossSection, OpType

from sogo_cad.geometry.widening import crowding, widened, widened_relief


def bars(width, gap, count):
    bar = CrossSection.square((width, 10))
    row = [bar.translate((n * (width + gap), 0)) for n in range(count)]
    return CrossSection.batch_boolean(row, OpType.Add)


def across(art):
    """The strokes and gaps in turn, half way up."""
    pieces = (art ^ CrossSection.square((100, 0.01)).translate((-50, 5))).decompose()
    return np.diff(np.sort([piece.bounds()[::2] for piece in pieces], axis=None))


@pytest.mark.parametrize("nozzle", [0.4, 0.8])
def test_a_hairline_and_a_slit_get_the_width_of_a_line_and_the_rest_stays(nozzle):
    assert across(widened(bars(0.05, 0, 1), nozzle)) == pytest.approx([1.25 * nozzle], rel=0.05)
    slit = across(widened(bars(4, 0.05, 2), nozzle))
    assert slit[1] == pytest.approx(1.25 * nozzle, rel=0.05)
    assert slit.sum() == pytest.approx(8.05, abs=0.01)
    bold = bars(2, 2, 3) + CrossSection([[(20, 0), (24, 0), (22, 9)]])  # a tip is not a hairline
    assert (widened(bold, nozzle) - bold).area() < 0.5 * nozzle


def test_up_a_wall_a_line_needs_only_the_height_of_a_layer():
    left, bottom, right, top = widened(CrossSection.square((9, 0.1)), 0.8, upright=True).bounds()
    assert (right - left, top - bottom) == pytest.approx((9, 0.5), rel=0.06)


def test_a_dot_and_a_pinhole_grow():
    dot = CrossSection.circle(0.15, 24)
    assert widened(dot, 0.8).area() > np.pi * 0.4**2
    plate = CrossSection.square((9, 9), center=True)
    assert (plate - widened(plate - dot, 0.8)).area() > np.pi * 0.4**2


def test_two_close_hairlines_move_apart():
    art = bars(0.1, 0.5, 2)
    assert len(widths := across(widened(art, 0.4))) == 3
    assert widths.min() > 0.4
    assert crowding([art], 0.4, "less") == ()


def test_crowded_lines_stay_apart_and_the_warning_names_a_nozzle_that_prints_them():
    art = bars(0.3, 0.7, 12)
    assert len(across(widened(art, 0.8))) == 23
    (warning,) = crowding([art], 0.8, "fewer lines")
    assert "of 0.4 mm prints them. Or use fewer lines" in warning
    assert across(widened(art, 0.4)).min() > 0.4


@pytest.mark.parametrize("nozzle", [0.4, 0.8])
def test_a_groove_and_a_ridge_inside_a_relief_are_widened(nozzle):
    pixel, mask, heights = 0.04, np.pad(np.ones((150, 250), bool), 25), np.ones((200, 300))
    heights[50:150, 100:104], heights[50:150, 200:204] = 0.3, 1.7
    row = widened_relief(heights, mask, pixel, nozzle)[0][100]
    for feature in (row < 0.75, row > 1.25):
        assert feature.sum() * pixel == pytest.approx(1.25 * nozzle, abs=0.1)
