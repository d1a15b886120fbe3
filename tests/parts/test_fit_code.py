"""With nothing but a board and the manual, one command makes parts that fit it."""

import json
import re
import shlex
from pathlib import Path

import fit
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from manifold3d import CrossSection, OpType
from meshes import part_mesh

from sogo_cad import Design, InputError
from sogo_cad.cli import main
from sogo_cad.design.presets import preset
from sogo_cad.geometry.lettering import outline
from sogo_cad.parts.board.fit_code import fit_code
from sogo_cad.parts.board.underside import underside

MANUAL = (Path(__file__).parents[2] / "docs" / "guide" / "calibrate.md").read_text("utf-8")
CUSTOM = {"thread.pitch": 20 / 3, "tokens.height": 15.5, "thread.diameter": 9, "board.size": 3}
CUSTOM |= {"board.pole_spacing": 31.25, "case.headroom": 2, "board.core": 3}
BOARDS = {
    "standard": ({}, ["SOGO-CAD", "D12 T1.1 P11 X4 H17", "W35"]),
    "classic": (preset("classic"), ["SOGO-CAD", "D10 T1.3 P10 X3 H20", "A33"]),
    "travel": (preset("travel"), ["SOGO-CAD", "D8 T1.1 P9 X3", "H13 A22"]),
    "sturdy": (preset("sturdy"), ["SOGO-CAD", "D13.5 T1.3 P12 X4 H20", "A33"]),
    "custom": (CUSTOM, ["SOGO-CAD", "D9 T1.1 P6.667", "X4 H15.5", "W31.25 N3 R2", "C3"]),
}


def rows_under(board):
    """What is engraved, as one sees it on a board that is turned over, from the top line down."""
    first_layer = board.slice(0.1)
    assert len(first_layer.decompose()) == 1, "a speck would come off the bed"
    inside = first_layer.hull().offset(-7.5)
    cut = ((board.slice(0.65) - board.slice(0.55)) ^ inside).mirror((1, 0))
    rows = []
    for piece in sorted(cut.decompose(), key=lambda piece: -piece.bounds()[3]):
        if piece.area() < 0.2:
            continue
        if rows and piece.bounds()[3] > rows[-1].bounds()[1]:
            rows[-1] += piece
        else:
            rows.append(piece)
    return rows


def says(row, text):
    """It is the font's text, less the webs."""
    drawn = outline(text, 1)
    (low, high), (start, end) = (np.reshape(each.bounds(), (2, 2)) for each in (row, drawn))
    drawn = drawn.translate(-start).scale([(high - low)[0] / (end - start)[0]] * 2)
    drawn = drawn.translate((low[0], high[1] - drawn.bounds()[3]))
    return (row - drawn.offset(0.1)).area() < 0.01 and row.area() > 0.9 * drawn.area()


@pytest.mark.parametrize(("changes", "lines"), BOARDS.values(), ids=BOARDS)
def test_the_manuals_command_makes_a_token_that_screws_onto_the_board(changes, lines):
    design = Design().changed(changes)
    board = part_mesh("board", design).manifold
    rows = rows_under(board)
    assert [says(*pair) for pair in zip(rows, lines, strict=True)] == [True] * len(lines)
    assert not says(rows[1], lines[1].replace("T1.", "T7."))

    (command,) = re.findall(r'^sogo-cad (build --only tokens --preset) ".*"$', MANUAL, re.M)
    assert main([*shlex.split(command), " ".join(lines), "--format", "stl"]) == 0
    size = json.loads(Path("exports/manifest.json").read_text())["dimensions"]
    pole = fit.pole_of(board, *size["poles"][-1], size["seat_z"])
    token, thread = fit.solid("exports/token-nut.stl"), (size["thread_lead"], size["thread_starts"])
    assert fit.screws_down(token, pole, *thread, stops=3)
    assert not fit.lifts_off(
        fit.screwed(token, 0.01, thread[0], fit.free_turn(token, pole, *thread)), pole
    )


def tenths(low, high):
    return st.integers(10 * low, 10 * high).map(lambda number: number / 10)


@settings(max_examples=25)
@given(
    st.fixed_dictionaries(
        {
            "thread.diameter": tenths(7, 14),
            "thread.pitch": tenths(6, 20),
            "tokens.height": tenths(12, 22),
            "tokens.circle": st.sampled_from(["spacing", "height"]),
            "board.size": st.integers(3, 8),
            "board.poles": st.sampled_from(["fixed", "screw-in"]),
            "case.headroom": tenths(1, 3),
        }
    ),
    tenths(4, 15),
)
def test_the_code_gives_the_same_board_and_case_and_keeps_clear_of_the_holes(changes, room):
    spacing = round(changes["tokens.height"] * 2**0.5 + room, 1)
    try:
        size = Design().changed(changes | {"board.pole_spacing": spacing}).dimensions
    except InputError:
        assume(False)
    other = Design(format=1, board={"size": 5, "core": 3}, case={"headroom": 4})
    again = other.changed(preset(fit_code(size.board))).dimensions
    assert (again.board, again.case, again.token) == (size.board, size.case, size.token)
    board = size.board
    radius = board.joint.socket.major_radius - 0.1 if board.screw_in else board.anchor_radius + 1
    holes = [CrossSection.circle(radius).translate(pole) for pole in board.poles]
    assert (underside(board) ^ CrossSection.batch_boolean(holes, OpType.Add)).is_empty()


@pytest.mark.parametrize(
    "typed",
    ["d12 t1,1 p11 x4 h17 w35", "SOGO-CAD\nD12T1.1P11X4H17W35", "W 35, H17, X4, P11, T1.1, D12"],
)
def test_the_code_as_people_type_it(typed):
    assert Design(format=1).changed(preset(typed)).dimensions == Design().dimensions


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("D12 T1.1 P11 X4 H17", "lacks A or W"),
        ("012 T1.1 P11 X4 H17 W35", "'012' without a letter"),
        ("D12 T1.1 P11 X4 H17 W35 A35", "stray A35"),
        ("D12 T1.1 P11 K4 H17 W35", "stray K4"),
        ("D12 T1.1 P11 X4 H17 W35 5", "'5' without a letter"),
    ],
)
def test_a_misread_code_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        preset(typed)


@pytest.mark.parametrize("poles", ["fixed", "screw-in"])
def test_no_allowance_is_in_the_code(poles):
    design = Design(board={"poles": poles})
    fitted = {"thread.clearance": 0.55, "thread.pole_allowance": 0.1, "case.play": 0.6}
    fitted = design.changed(fitted | {"board.foot_allowance": 0.2})
    assert fit_code(fitted.dimensions.board) == fit_code(design.dimensions.board)
