"""Every design either builds and assembles, or is refused with a reason."""

import io

import numpy as np
import pytest
import trimesh
import volumes
from fit import card_solid, closed, lifts_off, overlap, pole_of, screwed, solid, spinning_cubes
from fit import upside_down as flipped
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st
from meshes import part_mesh

from sogo_cad import Design, InputError
from sogo_cad.geometry import Cache
from sogo_cad.geometry.overhang import overhang
from sogo_cad.output.part_files import stl
from sogo_cad.parts.case.card import card_for
from sogo_cad.parts.case.checks import check_closed_set
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.parts.thread.checks import thread_distance
from sogo_cad.parts.thread.helix import rod_mesh
from sogo_cad.parts.thread.model import Rod
from sogo_cad.remix.token import make_token


def exported(mesh):
    assert overhang(mesh).area == 0
    return solid(trimesh.load_mesh(io.BytesIO(stl(mesh)), "stl"))


def assert_token_runs(design, token, pole, top):
    size = design.dimensions
    lead, height, turn = size.thread.lead, size.token.height, size.token_turn(0)
    for z in (0.01, 0.43 * top, top - height, top):
        assert overlap(screwed(token, z, lead, turn), pole) < 1e-6
    reach = design.thread.clearance + 0.1
    gap = screwed(flipped(token), 0.6 * height, lead, turn).min_gap(pole, reach)
    assert gap == pytest.approx(design.thread.clearance, abs=0.05)
    assert lifts_off(screwed(token, top, lead, turn), pole, step=2)


def assert_assembles(design, case_design=None):
    size, board, case = (
        design.dimensions,
        part_mesh("board", design),
        part_mesh("case", case_design or design),
    )
    check_closed_set(board, case, size.case)
    board, case = exported(board), exported(case)
    assert board.volume() == pytest.approx(volumes.board_volume(size.board), rel=0.005)
    pole = pole_of(board, *size.board.poles[-1], size.seat_z, size.token.mount_radius)
    for shape in set(design.tokens.shapes):
        token = exported(make_token(shape, size.token, Cache.usual()).mesh)
        assert token.volume() == pytest.approx(
            volumes.token_volume(shape.source, size.token), rel=0.015
        )
        assert_token_runs(design, token, pole, size.pole.stack_height)
    lid = closed(case, size.case.top + 0.001)
    stack = size.token.height, size.board.size, size.token.swept_diameter
    cubes = spinning_cubes(size.board.poles, size.seat_z, *stack)
    card = card_solid(design, card_for(size.case.card_space).folded)
    for first, second in ((lid, board), (lid, cubes), (card, lid), (card, board), (card, cubes)):
        assert overlap(first, second) < 1e-3
    hooks = (lid.translate((0, 0, 0.6)) ^ board).decompose()
    assert len(hooks) == 4 * len(size.board.snaps)
    turned = overlap(closed(case, size.case.top + 0.001, 180), board)
    assert (turned > 1e-3) == (size.board.size % 2 == 1)


def within(key, high=None):
    low, most = PARAMETERS[key].limits
    return st.integers(round(low * 100), round((high or most) * 100)).map(lambda n: n / 100)


@st.composite
def designs(draw):
    """Over the whole ranges, leaning so that most can exist."""
    diameter, depth = draw(within("thread.diameter")), draw(within("thread.depth"))
    height = min(draw(within("tokens.height")) + diameter / 4, 40)
    return {
        "thread.diameter": diameter,
        "thread.depth": depth,
        "thread.pitch": min(
            draw(within("thread.pitch", 30) | within("thread.pitch")) + 2 * depth, 80
        ),
        "thread.clearance": draw(within("thread.clearance", min(depth * 0.7, 2))),
        "thread.starts": draw(st.none() | st.integers(1, 6)),
        "tokens.height": height,
        "tokens.circle": draw(st.sampled_from(["spacing", "height"])),
        "tokens.shapes": draw(st.sampled_from(["ball", "nut"])),
        "board.pole_spacing": round(1.42 * height + draw(st.floats(3, 25)), 1),
        "board.size": draw(st.integers(3, 4)),
        "case.headroom": draw(within("case.headroom")),
        "case.play": draw(within("case.play")),
        "case.wall": draw(st.none() | within("case.wall")),
    }


@pytest.mark.slow
@given(designs())
@settings(max_examples=12, phases=[Phase.generate])  # shrinking a failure takes many minutes
def test_design_assembles_or_is_refused_with_a_reason(values):
    note(values)
    try:
        design = Design().changed(values)
    except InputError as error:
        assert any(key in str(error) for key in values)  # noqa: PT017
    else:
        assert_assembles(design)


@pytest.mark.parametrize(
    "values",
    [
        {"board.size": 3, "thread.pitch": 6.667},
        # So wide that a reversed case's divider could pass the stud.
        {"board.size": 3, "board.pole_spacing": 57.5, "tokens.height": 35.94, "case.wall": 2.57}
        | {"case.play": 0.53, "thread.diameter": 14.12, "thread.pitch": 60, "tokens.shapes": "nut"},
        pytest.param(
            {"board.size": 5, "tokens.height": 14, "board.pole_spacing": 24, "thread.pitch": 20},
            marks=pytest.mark.slow,
        ),
        pytest.param(
            {"board.size": 8, "tokens.height": 13, "thread.pitch": 20, "tokens.shapes": "nut"},
            marks=pytest.mark.slow,
        ),
    ],
    ids=str,
)
def test_design_assembles(values):
    """A case does not depend on the pitch, so the one that other tests use is tried here too."""
    without_pitch = {key: values[key] for key in values if key != "thread.pitch"}
    assert_assembles(Design().changed(values), Design().changed(without_pitch))


@pytest.mark.slow
@pytest.mark.parametrize("diameter", [8, 9, 10, 11, 12])
def test_every_pitch_from_6_to_20_gives_a_token_that_runs(diameter):
    for pitch in range(6, 21):
        design = Design(thread={"diameter": diameter, "pitch": pitch})
        size = design.dimensions
        assert size.thread.locking_friction >= 0.8
        # Each pitch is meshed at some diameter, and the ends of the range at each.
        if (pitch + diameter) % 5 == 0 or pitch in (6, 20):
            stub = solid(part_mesh("coupon-pole", design)).translate((0, 0, -2))
            mount = solid(part_mesh("mount", design))
            assert mount.volume() == pytest.approx(volumes.mount_volume(size.token), rel=0.02)
            assert_token_runs(design, mount, stub, 34)


@pytest.mark.slow
@pytest.mark.parametrize("diameter", [8, 9, 10, 11, 12])
def test_every_pitch_from_6_to_20_is_meshed_within_0015_mm(diameter):
    """Round numbers put a ridge's edge on the mesh's grid, as 13 does at a diameter of 8."""
    weights = np.array([(i, j, 6 - i - j) for i in range(7) for j in range(7 - i)]) / 6
    for pitch in range(6, 21):
        size = Design(thread={"diameter": diameter, "pitch": pitch}).dimensions
        for thread in (size.thread, size.token.bore):
            raw = rod_mesh(Rod(thread, 0, pitch)).to_mesh64()
            corners = np.asarray(raw.vert_properties)[np.asarray(raw.tri_verts)]
            # Every pitch of a rod has the same triangles.
            middle = corners[abs(corners[:, :, 2].mean(axis=1) - pitch / 2) < 0.51 * pitch]
            points = (weights @ middle).reshape(-1, 3)
            assert abs(thread_distance(thread, points)).max() <= 0.015, pitch
