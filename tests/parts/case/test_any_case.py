"""The case at the ends of its ranges: play, wall, size, style and layers."""

import itertools
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from designs import CLASSIC
from fit import closed, overlap, spinning_cubes
from manifold3d import CrossSection, Manifold
from meshes import part_mesh

from sogo_cad import Design, check
from sogo_cad.geometry import Cache
from sogo_cad.geometry.overhang import overhang
from sogo_cad.maker import Maker
from sogo_cad.parts.board.dimensions import HOOK_Z
from sogo_cad.parts.case.checks import check_closed_set
from sogo_cad.parts.case.printing import case_zones
from sogo_cad.parts.catalog import catalog, find
from sogo_cad.plates import lay_out
from sogo_cad.simulation import token_bodies
from sogo_cad.slicers.prusa.profile import with_quick_seams
from sogo_cad.slicers.threemf import threemf_for
from sogo_cad.tolerance.printed import sliced_height
from sogo_cad.tolerance.subject import Subject, loaded_board_newtons

TINY = {
    "board.size": 3,
    "tokens.height": 10,
    "board.pole_spacing": 17.8,
    "thread.diameter": 6,
    "thread.depth": 0.8,
    "thread.clearance": 0.3,
    "case.play": 0.9,
    "case.headroom": 1.53,  # so that its heights lie between layers
}


def lid_of(design, turn=0):
    return closed(part_mesh("case", design).manifold, design.dimensions.case.top + 0.001, turn)


@pytest.mark.parametrize(
    "values",
    [
        TINY,
        TINY | {"case.wall": 4, "case.headroom": 0.1, "case.style": "open"},
        {"board.size": 3, "tokens.height": 40, "board.pole_spacing": 100, "printer.nozzle": 0.8},
    ],
    ids=["tiny", "tiny and thick", "huge"],
)
def test_case_prints_without_supports_and_leaves_room(values):
    design = CLASSIC.changed(values)
    size, case = design.dimensions, part_mesh("case", design)
    assert overhang(case).area == 0
    assert case.extents == pytest.approx(size.case.extents, abs=0.01)
    assert case.manifold.genus() == (3 if size.case.style == "open" else 0)
    cubes = spinning_cubes(size.board.poles, size.seat_z, size.token.height, size.board.size)
    assert lid_of(design).min_gap(cubes.trim_by_plane((0, 0, -1), -size.seat_z - 25), 3) > 1.3


def test_walls_are_thin_unless_a_wall_is_set():
    for wall, thickness in ((None, 1.0), (2.0, 2.0)):
        section = part_mesh("case", Design(case={"wall": wall})).manifold.slice(40)
        front_left = section ^ CrossSection.square((10, 20)).translate((-54.5, -80))
        assert front_left.area() == pytest.approx(10 * thickness, rel=0.01)


def test_outside_is_one_smooth_surface_whose_corners_run_round_those_of_the_plate():
    lid, plate = lid_of(Design()), part_mesh("board").manifold.slice(4).hull()
    for z in (45, 60, 79, 81):
        section = lid.slice(z)
        outside = CrossSection([max(section.to_polygons(), key=lambda ring: np.ptp(ring[:, 0]))])
        assert outside.area() == pytest.approx(section.hull().area(), rel=1e-4)
    around_the_plate = plate.offset(2.0)  # play and rim
    wall = lid.slice(45).hull()
    assert (wall - around_the_plate.offset(0.1)).is_empty()
    assert (around_the_plate.offset(-0.4) - wall).is_empty()


@pytest.mark.parametrize("play", [0.4, 0.5, 0.65, 0.9])
def test_every_play_passes_the_checks(play):
    assert check(Design(case={"play": play}), trials=2000).ok


def test_loosest_case_pushed_aside_keeps_both_hooks_on_their_catches():
    design = Design(case={"play": 0.9})
    board, lid = part_mesh("board").manifold, lid_of(design)
    check_closed_set(part_mesh("board"), part_mesh("case", design), design.dimensions.case)
    stiff = lid - Manifold.cube((500, 31, 80), center=True)  # the arms give way
    for side in (-1, 1):
        assert overlap(stiff.translate((side * 0.39, 0.89, 0)), board) < 0.01
        assert overlap(stiff.translate((side * 0.45, 0, 0)), board) > 0.1
        bearing = lid.translate((side * 0.4, 0.9, 0)).slice(HOOK_Z - 0.1) ^ board.slice(3.5)
        hooks = [piece for piece in bearing.decompose() if piece.area() > 0.01]
        depths = [piece.bounds()[2] - piece.bounds()[0] for piece in hooks]
        assert len(depths) == 4
        assert min(depths) > 0.6


def test_smallest_odd_board_does_not_close_the_wrong_way_however_the_case_is_pushed():
    design = CLASSIC.changed(TINY)
    board = part_mesh("board", design).manifold
    assert overlap(lid_of(design), board) < 0.01
    wrong = lid_of(design, 180)
    for x, y in itertools.product((-0.9, 0, 0.9), repeat=2):
        # Even 1 mm short of closed, so that the hooks cannot latch.
        above_the_plate = wrong.translate((x, y, 1)).trim_by_plane((0, 0, 1), 6.5)
        assert overlap(above_the_plate, board.trim_by_plane((0, 0, -1), -10)) > 0.5


def test_windows_show_each_stack_and_pass_no_token():
    design = Design(case={"style": "open"})
    size, lid = design.dimensions, lid_of(design)
    # The bare mount is the least that a token can be.
    narrowest = min(2 * size.token.mount_radius, size.token.height)
    wall = (lid ^ Manifold.cube((200, 10, 200)).translate((-100, 70, 0))).rotate((-90, 0, 0))
    holes = (wall.project().hull() - wall.project()).decompose()
    windows = [hole.bounds() for hole in holes if hole.area() > 400]
    assert sorted((left + right) / 2 for left, _, right, _ in windows) == pytest.approx(
        size.board.lines
    )
    for left, low, right, high in windows:
        assert right - left < narrowest - 4
        assert low < size.seat_z + 13 < size.seat_z + 59 < high  # all four tokens are seen


@pytest.mark.parametrize("change", [{}, {"board.size": 3}])
def test_check_counts_on_a_little_less_room_than_the_chambers_have(change):
    design = Design().changed(change)
    size = design.dimensions.case
    corner = (-size.half_width, -size.half_depth, size.floor + 0.01)
    box = (2 * size.half_width, size.half_depth + size.pocket_y, size.card_space.height - 0.02)
    free = Manifold.cube(box).translate(corner) - part_mesh("case", design).manifold
    measured = sorted(piece.volume() for piece in free.decompose())[-2:]
    for (_, counted), room in zip(size.chambers, measured, strict=True):
        assert 0.94 * room < counted < room


def test_check_counts_on_a_little_less_strength_than_the_wall_under_an_arm_has():
    """By the stress in the mesh's own section, M c / I + F / A, for a pull at the hook's tip."""
    design = Design()
    size, section = design.dimensions.case, part_mesh("case").manifold.slice(35)
    xs = np.arange(size.half_width - 12, size.half_width + 2, 0.02)
    strips = (CrossSection.square((0.02, 30)).translate((x - 0.01, -15)) for x in xs)
    areas = np.array([(section ^ strip).area() for strip in strips])
    arms = xs - np.average(xs, weights=areas)
    lever = abs(np.interp(size.half_width - 1.15, xs, arms))
    stress = 1 / areas.sum() + lever * abs(arms[areas > 0]).max() / (areas * arms**2).sum()
    measures = {m.what: m.nominal for m in check(design, trials=100).check("snap").measures}
    weight = loaded_board_newtons(Subject(design, token_bodies(design)))
    assert 0.5 * 12 / stress < measures["walls hold"] * weight / 2 < 12 / stress


def test_a_hand_reaches_the_floor_of_each_chamber():
    """Three fingers and a thumb, 45 by 60 mm, anywhere along the chamber."""
    case = part_mesh("case").manifold
    for x, y in itertools.product((-32, 32), (-30, 0, 30)):
        hand = Manifold.cube((45, 60, 100)).translate((x - 22.5, y - 30, 16))
        assert overlap(hand, case) == 0


@pytest.mark.parametrize(
    ("nozzle", "layer", "first"),
    [(0.4, 0.2, 0.2), (0.4, 0.12, 0.25), (0.6, 0.28, 0.3), (0.4, 0.3, 0.2), (0.2, 0.1, 0.1)],
)
def test_thick_layers_end_on_the_grid_of_the_fine_ones(nozzle, layer, first):
    design = Design(printer={"nozzle": nozzle, "layer_height": layer, "first_layer_height": first})
    size = design.dimensions.case
    zones, tops = case_zones(size, design.printer), [first]
    while tops[-1] < size.top:
        zone = next(zone for zone in zones if zone.top > tops[-1] + 0.01)
        assert layer <= zone.layer_height <= max(0.625 * nozzle, layer)
        assert nozzle <= zone.line_width <= 1.45 * nozzle
        tops.append(tops[-1] + zone.layer_height)
    middles = (np.array(tops[1:]) + tops[:-1]) / 2
    for height in (size.floor, size.socket_rim, size.stop_height, size.hook_height):
        sliced = tops[np.searchsorted(middles, height + 0.001)]
        assert sliced == pytest.approx(sliced_height(height + 0.001, layer, first), abs=0.002)


@pytest.mark.parametrize(
    ("printer", "stated"),
    [
        ({}, 0.25),
        ({"name": "prusa-mk3s", "nozzle": 0.25, "layer_height": 0.1}, 0.15),
        ({"name": "bambu-p1s"}, 0.28),
        ({"name": "bambu-p1s", "nozzle": 0.6}, 0.42),
        ({"name": "bambu-p1s", "max_layer_height": 0.24}, 0.24),
    ],
)
def test_thick_layers_keep_to_the_maximum_of_the_printers_profile(printer, stated):
    zones = find("case", Design(printer=printer)).zones
    assert stated - 0.005 < max(zone.layer_height for zone in zones) <= stated


def test_coupon_has_one_layer_height_and_its_snap_that_of_the_real_arms_root():
    design = Design()
    coupon = {part.name: part.zones for part in catalog(design) if part.group == "coupon"}
    assert {zone.layer_height for zones in coupon.values() for zone in zones} == {0.2}
    root = design.dimensions.case.arm_root
    for height in (root - 0.5, root + 7):
        real = next(zone for zone in find("case", design).zones if zone.top > height)
        assert (replace(real, top=np.inf),) == coupon["coupon-snap"]


def test_prusaslicer_prints_the_heights_that_the_simulator_assumes(prusa_slicer):
    design = CLASSIC.changed(TINY)
    (plate,) = lay_out(Maker(design, Cache.usual()), [find("case", design)])
    Path("case.3mf").write_bytes(with_quick_seams(threemf_for("prusa", plate)))
    command = [prusa_slicer, "-g", "case.3mf", "--first-layer-height", "0.2", "-o", "c.gcode"]
    command += ["--perimeter-generator", "classic"]  # quicker, and no matter for the heights
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    tops = np.array(re.findall(r"^;Z:(.+)", Path("c.gcode").read_text(), re.M), float)
    size = design.dimensions.case
    for height in (size.floor, size.socket_rim, size.stop_height, size.hook_height, size.height):
        assert abs(tops - sliced_height(height, 0.2, 0.2)).min() < 0.002
    assert np.diff(tops).max() < 0.2505
    # 5 mm of the rim, 9 mm of the arms and the floor keep their fine layers.
    assert len(tops) == pytest.approx(16 / 0.2 + (size.height - 16) / 0.25, abs=3)
