"""Each exported STL by itself, read back with trimesh."""

import math

import numpy as np
import pytest
import trimesh
import volumes
from designs import CLASSIC
from fit import overlap, solid
from manifold3d import Manifold
from meshes import part_mesh

from sogo_cad import Design
from sogo_cad.geometry import Mesh
from sogo_cad.geometry.overhang import overhang

# Half ridge and half groove, with the radius linear between them.
POLE_SECTION = math.pi * (0.4 * 6**2 + 0.4 * 4.9**2 + 0.2 * (5.45**2 + 1.1**2 / 12))


def test_every_stl_is_one_closed_centred_body_on_the_bed(default_set):
    paths = sorted(default_set.rglob("*.stl"))
    assert {"board", "case", "token-ball", "token-nut"} <= {path.stem for path in paths}
    for path in paths:
        mesh = trimesh.load_mesh(path)
        assert mesh.is_volume, path
        assert mesh.body_count == 1, path
        assert mesh.bounds[0, 2] == 0, path
        assert mesh.bounds.mean(axis=0)[:2] == pytest.approx((0, 0), abs=0.03), path


def test_nothing_needs_supports(default_set):
    for path in default_set.rglob("*.stl"):
        found = overhang(Mesh.of(solid(path)))
        assert found.area == 0, path
        assert found.angle <= 50, path


def test_each_pole_has_the_threads_section_and_a_smooth_tip(printed):
    assert len(printed.poles) == 16
    for height, area in ((3, POLE_SECTION), (41, POLE_SECTION), (58, POLE_SECTION), (68, 69.4)):
        islands = printed.board.slice(printed.seat_z + height).decompose()
        assert [island.area() for island in islands] == pytest.approx([area] * 16, rel=0.006)


def test_board_volume_is_plate_and_poles(printed):
    left, front, _, right, back, top = printed.board.bounding_box()
    assert top == pytest.approx(6 + 68 + 1.6 + 4.4)
    plate, pole = (right - left) * (back - front) * 6, POLE_SECTION * 62.5 + 69.4 * 11.5
    assert 0.97 < printed.board.volume() / (plate + 16 * pole) < 1  # less notches and lettering


def test_tokens_are_a_ball_and_a_hexagon_less_the_bore(printed):
    bore = volumes.bore_volume(Design().dimensions.token)
    barrel = math.pi * 17 / 3 * (2 * 11.9**2 + 9.12**2)  # Oughtred's rule, for arched staves
    # Each chamfer takes the part of the hexagon that lies above a 45° cone from the seat.
    to_flat = 11.475 * math.sqrt(3) / 2 / np.cos(np.linspace(0, math.pi / 6, 100))
    seat = 0.95 * to_flat[0]
    chamfer = math.tau * np.mean((to_flat - seat) ** 2 * (2 * to_flat + seat) / 6)
    hexagon = 3 * math.sqrt(3) / 2 * 11.475**2 * 17 - 2 * chamfer
    assert printed.tokens["ball"].volume() == pytest.approx(barrel - bore, rel=0.01)
    assert printed.tokens["nut"].volume() == pytest.approx(hexagon - bore, rel=0.01)
    assert printed.tokens["ball"].bounding_box() == pytest.approx(
        (-11.9, -11.9, 0, 11.9, 11.9, 17), abs=0.04
    )
    flat = 11.475 * math.sqrt(3) / 2
    assert printed.tokens["nut"].bounding_box() == pytest.approx(
        (-11.475, -flat, 0, 11.475, flat, 17)
    )


@pytest.mark.parametrize("height", [13.3, 13.5, 14, 16])
def test_small_nut_keeps_its_flats_where_its_space_has_room(height):
    """A hexagon round the mount of 16.1 mm sweeps 18.6 mm, which is the space at 13.2 mm."""
    nut = solid(part_mesh("token-nut", CLASSIC.changed({"tokens.height": height})))
    outline = nut.slice(height / 2).hull()
    corner = np.hypot(*outline.to_polygons()[0].T).max()
    assert corner <= height / math.sqrt(2) + 1e-3
    assert outline.area() == pytest.approx(3 * math.sqrt(3) / 2 * corner**2, rel=1e-4)


@pytest.mark.parametrize("name", ["ball", "nut"])
@pytest.mark.parametrize("z", [0.001, 16.999])
def test_seats_are_rings_2_mm_wide(printed, name, z):
    ring = printed.tokens[name].slice(z)
    assert ring.num_contour() == 2
    assert ring.offset(-1.0).num_contour() == 2


def test_fingers_have_11_mm_between_neighbours(printed):
    widest = max(
        np.hypot(*Mesh.of(token).vertices.T[:2]).max() for token in printed.tokens.values()
    )
    assert math.dist(printed.poles[0], printed.poles[1]) - 2 * widest >= 11


def test_thread_mesh_is_within_15_microns_of_the_exact_surface(printed):
    """Against the profile in docs/reference/parts.md, at points all over the triangles."""
    mesh = Mesh.of(printed.pole)
    zone = mesh.corners[(np.abs(mesh.corners[:, :, 2] - 30.5) < 27.5).all(axis=1)]
    weights = np.array([(i, j, 6 - i - j) for i in range(7) for j in range(7 - i)]) / 6
    x, y, z = np.einsum("wc,tcd->dtw", weights, zone)
    radius = np.hypot(x, y)
    u = np.abs((z - 44 * np.arctan2(y, x) / math.tau + 5.5) % 11 - 5.5)
    radial = radius - np.interp(u, (2.2, 3.3), (6, 4.9))
    tilt = np.where((u > 2.2) & (u < 3.3), np.sqrt(2 + (44 / math.tau / radius) ** 2), 1)
    assert 0.005 < np.abs(radial / tilt).max() <= 0.015
    assert printed.board.num_tri() < 100_000


def test_pole_names_and_halves_are_engraved(printed):
    labels = Design().dimensions.board.labels
    assert {text for text, _ in labels} == {*"abcd1234", "I", "II"}
    for text, (x, y) in labels:
        patch = Manifold.cube((7, 7, 0.4), center=True).translate((x, y, printed.seat_z - 0.3))
        plain = patch.translate((0, 0, -1))
        assert overlap(printed.board, plain) - overlap(printed.board, patch) > 2, text


def test_ring_marked_030_has_the_bore_of_a_token_built_with_that_clearance(default_set, tmp_path):
    from sogo_cad.cli import main

    words = ["--only", "tokens", "--token", "nut", "--clearance", "0.3", "--format", "stl"]
    assert main(["build", *words, "--out", str(tmp_path)]) == 0
    core = Manifold.cylinder(17, 7.2, 7.2, 64)
    token = solid(tmp_path / "token-nut.stl") ^ core

    def difference(mark):
        ring = solid(default_set / f"coupon/coupon-ring-{mark}.stl") ^ core
        return (ring - token).volume() + (token - ring).volume()

    assert difference("0.30") < 0.1
    assert difference("0.35") > 20


def test_coupon_rings_carry_their_own_number(default_set):
    from sogo_cad.geometry.lettering import outline

    marks = ["0.30", "0.35", "0.40", "0.45", "0.50"]
    for mark in marks:
        # Seen from outside, with the text running left to right.
        ring = solid(default_set / f"coupon/coupon-ring-{mark}.stl").translate((0, 0, -8.5))
        face = ring.rotate((0, -90, 0)).slice(6 + float(mark) + 1.5)
        filled = {other: (face ^ outline(other, 13 / 3.6)).area() for other in marks}
        assert filled.pop(mark) < 0.01
        assert min(filled.values()) > 1


def test_coupon_catch_snaps_in_like_the_board(default_set):
    snap, catch = (solid(default_set / f"coupon/coupon-{name}.stl") for name in ("snap", "catch"))
    stop = max(z for z in np.arange(20, 36, 0.2) if snap.slice(z - 0.01).area() > 36)  # the web
    seated = catch.rotate((180, 0, 0)).translate((0.15, 0, stop + 6))
    assert overlap(seated, snap) < 1e-3
    assert overlap(seated.translate((0, 0, 0.6)), snap) == pytest.approx(1.05 * 8 * 0.2, rel=0.05)
