"""Screw-in poles, tried on the exported files as a user gets them."""

import json
import math
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from fit import closed, overlap, pole_of, screwed, screws_down, solid
from manifold3d import Manifold
from meshes import no_pictures, part_mesh

from sogo_cad import Design, InputError, build
from sogo_cad.design.presets import preset
from sogo_cad.geometry import Mesh
from sogo_cad.geometry.overhang import overhang
from sogo_cad.output.part_files import stl
from sogo_cad.parts.catalog import catalog

FIRST_NUT = Path(__file__).parents[2] / "fixtures" / "format-1" / "token-nut.stl"
SCREW_IN = Design().changed({"board.poles": "screw-in"})
LEAD = 3.0  # of the foot, in every release
TOUCHING = 1e-3  # mm³


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screw-in")
    with no_pictures():
        build(SCREW_IN, folder, only=["board"], formats=["stl"])
    size = json.loads((folder / "manifest.json").read_text())["dimensions"]
    plate = solid(folder / "board.stl")
    return SimpleNamespace(
        **size,
        notes=(folder / "DETAILS.md").read_text("utf-8"),
        plate=plate,
        socket=around(plate, *size["poles"][0], size["pole_z"]),
        pole=solid(folder / "pole.stl"),
    )


def around(plate, x, y, pole_z):
    """One socket, where an unmoved pole.stl is screwed home."""
    return plate.translate((-x, -y, -pole_z)) ^ Manifold.cube((30, 30, 30), center=True)


def assert_sits_home(pole, socket):
    pole = pole.trim_by_plane((0, 0, -1), -16)  # above any socket
    assert overlap(pole, socket) < TOUCHING
    # It can go no lower, even along its thread, and it can be neither lifted nor rocked.
    assert overlap(screwed(pole, -0.02, LEAD), socket) > 1
    assert overlap(pole.translate((0, 0, 0.1)), socket) > 0.1
    for turn in range(0, 360, 45):
        rocked = pole.rotate((0, 0, -turn)).rotate((0.5, 0, 0)).rotate((0, 0, turn))
        for lift in (0, 0.04, 0.08):
            assert overlap(rocked.translate((0, 0, lift)), socket) > TOUCHING


def unscrews(pole, socket):
    """Out along its helix, in the middle of its backlash."""
    heights = np.linspace(0.5, 5.5, 11)
    return all(overlap(screwed(pole, z, LEAD, 60), socket) < TOUCHING for z in heights)


def test_the_pole_sits_screwed_home_in_every_socket(printed):
    assert_sits_home(printed.pole, printed.socket)
    for x, y in printed.poles:
        socket = around(printed.plate, x, y, printed.pole_z)
        assert overlap(printed.pole, socket) < TOUCHING
        assert overlap(printed.pole.translate((0, 0, 0.1)), socket) > 0.1


def test_it_unscrews_anticlockwise_even_if_printed_too_fat(printed):
    assert unscrews(printed.pole, printed.socket)
    fat = printed.pole.scale((1 + 0.3 / 10, 1 + 0.3 / 10, 1))
    assert unscrews(fat, printed.socket)
    assert not unscrews(printed.pole.mirror((0, 1, 0)), printed.socket)


def test_the_thread_pulls_all_round(printed):
    contact = (printed.pole.translate((0, 0, 0.1)) ^ printed.socket).to_mesh().vert_properties
    angles = np.sort(np.arctan2(contact[:, 1], contact[:, 0]))
    assert np.diff(np.r_[angles, angles[0] + math.tau]).max() < math.radians(20)


def test_above_the_seat_it_is_the_fixed_pole(printed):
    fixed = pole_of(solid(part_mesh("board")), *printed.poles[0], printed.seat_z)
    screwed_in = printed.pole.translate((0, 0, printed.pole_z - printed.seat_z))
    for z, hole in ((0.01, 120), (6, 0.05)):  # the hex key's hole ends within the root
        first, second = (pole.trim_by_plane((0, 0, 1), z) for pole in (fixed, screwed_in))
        assert (second - first).volume() < 0.05
        assert (first - second).volume() < hole
    assert screws_down(
        solid(part_mesh("nut")), screwed_in, printed.thread_lead, printed.thread_starts
    )


def test_the_foot_is_a_wide_base_and_flush_with_the_seat(printed):
    assert printed.pole.bounding_box()[2] == pytest.approx(0, abs=1e-4)
    assert printed.pole.slice(0.01).area() > 1.8 * math.pi * 6**2
    seat = printed.seat_z - printed.pole_z
    assert printed.pole.slice(seat - 0.01).area() > math.pi * 8.9**2 - 30
    assert printed.pole.slice(seat + 0.01).area() < math.pi * 6.2**2


def test_the_plate_keeps_its_outline_and_takes_the_same_case(printed):
    fixed = solid(part_mesh("board"))
    for z in (0.1, 3, 5):
        outlines = [part.slice(z).hull() for part in (printed.plate, fixed)]
        assert (outlines[0] - outlines[1]).area() + (outlines[1] - outlines[0]).area() < 0.01
    assert printed.plate.bounding_box()[5] == printed.seat_z
    assert printed.plate.genus() == 0
    lid = closed(solid(part_mesh("case")), printed.case_top + 0.001)
    assert overlap(lid, printed.plate) < TOUCHING
    for x, y in printed.poles[::5]:
        assert overlap(lid, printed.pole.translate((x, y, printed.pole_z))) < TOUCHING


def test_a_hex_key_turns_the_stump(printed):
    key = Manifold.cylinder(5.5, 5 / math.sqrt(3), 5 / math.sqrt(3), 6)  # 5 mm across its flats
    assert overlap(key, printed.pole) < TOUCHING
    assert overlap(key.rotate((0, 0, 30)), printed.pole) > TOUCHING
    assert "Screw in the 16 poles" in printed.notes


@pytest.mark.parametrize("name", ["pole", "coupon-socket", "coupon-foot"])
def test_it_prints_without_supports(name):
    assert overhang(part_mesh(name, SCREW_IN)).area < 0.5


def test_a_slicer_lays_no_wall_of_the_joint_in_the_air(prusa_slicer):
    thinner = SCREW_IN.changed({"board.foot_allowance": 0.3})
    plate = solid(part_mesh("coupon-socket", SCREW_IN))
    for x, design in ((-50, SCREW_IN), (50, thinner)):
        plate += solid(part_mesh("coupon-foot", design)).translate((x, 0, 0))
    assert len(plate.decompose()) == 3
    Path("part.stl").write_bytes(stl(Mesh.of(plate)))
    settings = ["--layer-height", "0.2", "--first-layer-height", "0.2", "--overhangs"]
    settings += ["--seam-position", "rear"]  # far quicker than aligned
    subprocess.run([prusa_slicer, "-g", *settings, "part.stl", "-o", "part.gcode"], check=True)
    gcode = Path("part.gcode").read_text()
    assert ";TYPE:External perimeter" in gcode
    assert ";TYPE:Overhang perimeter" not in gcode


def test_the_coupon_has_the_boards_joint(printed):
    socket, foot = (solid(part_mesh(f"coupon-{name}", SCREW_IN)) for name in ("socket", "foot"))
    assert_sits_home(foot, printed.socket)
    assert_sits_home(printed.pole, around(socket, 0, 0, printed.pole_z))
    assert "coupon-socket" not in [part.name for part in catalog(Design())]


@pytest.mark.parametrize(
    "change", [{"thread.pole_allowance": 0.15}, {"board.foot_allowance": 0.3}, {"board.core": 3}]
)
def test_thinner_or_stronger_poles_go_into_the_same_plate(printed, change):
    design = SCREW_IN.changed(change)
    assert part_mesh("board", design).digest == part_mesh("board", SCREW_IN).digest
    pole = solid(part_mesh("pole", design))
    assert_sits_home(pole, printed.socket)
    assert unscrews(pole, printed.socket)


@pytest.mark.parametrize(("name", "foot"), [("classic", 18), ("travel", 12.6), ("sturdy", 21.5)])
def test_each_preset_keeps_its_foot_and_sits_home(name, foot):
    design = SCREW_IN.changed(preset(name) | {"board.size": 3})
    size, pole = design.dimensions.board, solid(part_mesh("pole", design))
    assert 2 * np.hypot(*pole.to_mesh().vert_properties[:, :2].T).max() == pytest.approx(foot, 1e-3)
    assert_sits_home(pole, around(solid(part_mesh("board", design)), *size.poles[0], size.pole_z))
    if name == "classic":
        assert screws_down(solid(FIRST_NUT), pole.translate((0, 0, -4.8)), 30, 3)


def test_all_poles_are_one_plate_with_their_own_infill():
    design = SCREW_IN.changed({"board.pole_infill": 60})
    plates = {part.plate: part for part in catalog(design)}
    assert [zone.infill for zone in plates["board"].zones] == [10]
    assert [zone.infill for zone in plates["poles"].zones] == [60, 60]
    assert (plates["poles"].copies, plates["pole"].copies) == (16, 1)


def test_a_plate_too_small_for_sockets_is_refused_with_a_value_that_works():
    tiny = {"tokens.height": 10, "thread.diameter": 7, "thread.pitch": 10, "board.pole_spacing": 18}
    Design().changed(tiny)
    with pytest.raises(InputError, match="no room for screw-in poles") as refusal:
        SCREW_IN.changed(tiny)
    fix = refusal.value.problems[0].fixes[0]
    assert part_mesh("board", SCREW_IN.changed(tiny | fix)).volume
