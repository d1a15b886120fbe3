import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sogo_cad.problems import InputError
from sogo_cad.slicers import gcode
from sogo_cad.slicers.moves import Feature
from sogo_cad.slicers.prusa import gcode as prusa


def prusa_moves(text):
    return gcode.read_program(text, prusa.COMMENTS).moves


def read(text, line_end="\n"):
    return prusa_moves(line_end.join(text.split("|")).encode())


def lengths(moves):
    return np.hypot(*(moves.end - moves.start).T)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n\n \t"])
def test_moves_carry_their_feature_width_and_layer(line_end):
    moves = read(
        ";TYPE:Custom|G1 Z.2|G1 X60 Y-3 E9 ; purge, not X99 E99|;LAYER_CHANGE|;HEIGHT:0.3|G92 E0|"
        "G1 Z.3|G0 X1 Y2|;TYPE:External perimeter|;WIDTH:0.45|G1 X4 Y6 E.5|;TYPE:Ironing|G1 Y7 E.6",
        line_end,
    )
    assert moves.feature.tolist() == [Feature.CUSTOM, Feature.OUTER_WALL, Feature.OTHER]
    assert moves.layer.tolist() == [0, 1, 1]
    assert moves.start.tolist() == [[0, 0], [1, 2], [4, 6]]
    assert moves.end.tolist() == [[60, -3], [4, 6], [4, 7]]
    assert moves.feed == pytest.approx([9, 0.5, 0.1])
    assert (moves.z[1], moves.width[1], moves.height[1]) == (0.3, 0.45, 0.3)


@pytest.mark.parametrize(
    "text",
    [
        "M82|G1 Z1|G1 X10 E1|G1 X9 E.5|G92 E0|G1 Z2|G1 X20|G1 Z1|G1 E.5|G1 X30 E2.5",
        "M83|G1 Z1|G1 X10 E1|G1 X9 E-.5|G92 E0|G1 Z2|G1 X20|G1 Z1|G1 E.5|G1 X30 E2",
        "G91|G1 Z1|G1 X10 E1|G10|G1 Z1|G1 X10|G1 Z-1|G11|G90|G1 X30 E3",
        "G1 Z1|G1 X10 E1|M201 X900 E50|G28 X|M117 X5 E7|G92 X20|G1X30E3",
    ],
)
def test_wipes_hops_and_settings_lay_no_plastic(text):
    moves = read(text)
    assert moves.start[:, 0].tolist() == [0, 20]
    assert moves.end[:, 0].tolist() == [10, 30]
    assert moves.z.tolist() == [1, 1]
    assert moves.feed == pytest.approx([1, 2])


@pytest.mark.parametrize(
    ("arc", "turns"),
    [
        ("G3 X0 Y5 I-5 J0", 0.25),
        ("G2 X0 Y5 I-5", 0.75),
        ("G2 I-5 J0", 1),
        ("G3 X0 Y5 R5", 0.25),
        ("G2 X0 Y5 R-5", 0.75),
    ],
)
def test_an_arc_becomes_chords_on_its_circle(arc, turns):
    moves = read(f"M83|G1 X5 Y-1|G1 Y0 E1|{arc} E3|G1 X9 Y9 E1")
    chords = moves[1:-1]
    assert lengths(chords).sum() == pytest.approx(turns * math.tau * 5, rel=1e-3)
    assert np.hypot(*(chords.start + chords.end).T / 2) == pytest.approx(5, abs=0.0021)
    assert chords.feed.sum() == pytest.approx(3)
    assert moves.start[1:] == pytest.approx(moves.end[:-1])
    assert moves.start[0].tolist() == [5, -1]


@given(st.lists(st.integers(-(10**8), 10**8), min_size=1, unique=True))
def test_numbers_read_as_python_reads_them(values):
    texts = [
        f"{value / 1e5:.5f}".rstrip("0").replace("0.", ".", abs(value) < 1e5) for value in values
    ]
    texts = ["0" if text == "." else text for text in texts]
    moves = read("M83|G1 X4999|" + "|".join(f"G1 X{text} E1" for text in texts))
    assert moves.end[:, 0].tolist() == [float(text) for text in texts]


@given(st.binary() | st.text("GMXYZEIJ0123.-; \n").map(str.encode))
def test_any_bytes_give_finite_moves(data):
    try:
        moves = prusa_moves(data)
    except InputError as error:
        assert "damaged" in str(error)  # noqa: PT017
        return
    assert np.isfinite(moves.end).all()
    assert (moves.feed > 0).all()


def test_totals_come_from_the_footer():
    footer = (
        b"; filament used [cm3] = 1.50, 2.25\n"
        b"; estimated printing time (normal mode) = 1d 2h 3m 4s\n"
        b"; estimated printing time (silent mode) = 2d 0h 0m 0s\n"
    )
    printout, bare = prusa.read(footer), prusa.read(b"")
    assert (printout.seconds, printout.volume) == (86400 + 7200 + 184, 3.75)
    assert (bare.seconds, bare.volume) == (None, None)


def test_the_printers_state_carries_over_from_block_to_block(monkeypatch):
    text = (
        ";LAYER_CHANGE|;TYPE:Perimeter|;WIDTH:0.5|G1 X1 Y2 Z.2|G1 X4 E1|G91|G1 X1 E1|G1 Y1 E1|G90|"
        "M83|;LAYER_CHANGE|G1 Z.4|G3 X3 Y5 I-2 E2|M82|G92 E0|G1 X9 E3"
    )
    whole = read(text)
    monkeypatch.setattr(gcode, "BLOCK", 1)
    for name, column in vars(read(text)).items():
        assert column == pytest.approx(getattr(whole, name))
    assert whole.end[:3].tolist() == [[4, 2], [5, 2], [5, 3]]
    assert whole.feed.sum() == pytest.approx(8)
