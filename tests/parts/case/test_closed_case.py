"""The exported case, closed over the exported board."""

import math

import numpy as np
import pytest
from designs import CLASSIC
from fit import card_solid, closed, free_turn, overlap, screwed, solid, spinning_cubes
from manifold3d import Manifold
from meshes import part_mesh

from sogo_cad import Design
from sogo_cad.geometry import Mesh
from sogo_cad.parts.case.card import card_for

BOTH_WAYS = pytest.mark.parametrize("way", [0, 1])
TOUCHING = 0.02  # mm³, from single precision where the stops lie on the plate


def travel(moving, fixed, direction, most=3.0):
    """How far a solid goes before it meets the other."""
    low, high = 0.0, most
    for _ in range(8):
        middle = (low + high) / 2
        free = overlap(moving.translate(np.multiply(direction, middle)), fixed) < TOUCHING
        low, high = (middle, high) if free else (low, middle)
    return low


@BOTH_WAYS
def test_case_closes_over_64_spinning_cubes_and_the_card(printed, way):
    lid, cubes = printed.lids[way], spinning_cubes(printed.poles, printed.seat_z, 20, 4)
    cubes = cubes.trim_by_plane((0, 0, -1), -printed.seat_z - 4 * 17)  # as wide as remixes get
    card = card_solid(Design(), printed.card_folded).rotate((0, 0, 180 * way))
    assert overlap(lid, printed.board) < TOUCHING
    assert overlap(lid.translate((0, 0, -0.1)), printed.board) > 0.1 * 100  # it rests on 100 mm²
    assert lid.min_gap(cubes, 3) >= 1
    assert overlap(card, lid) + overlap(card, printed.board) < TOUCHING
    assert card.min_gap(cubes, 5) > 2


def test_card_is_held_on_every_side(printed):
    card, shut = card_solid(Design(), printed.card_folded), printed.lids[0] + printed.board
    for direction in np.r_[np.eye(3), -np.eye(3)]:
        assert (
            overlap(card.translate(1.3 * direction), shut)
            + overlap(card.translate(2.1 * direction), shut)
            > 1
        ), direction


@pytest.mark.parametrize(("size", "height", "spacing"), [(4, 20, 33), (8, 20, 33), (4, 40, 100)])
def test_card_stays_behind_two_lips_however_it_slides(size, height, spacing):
    design = CLASSIC.changed(
        {"board.size": size, "board.pole_spacing": spacing, "tokens.height": height}
    )
    case = design.dimensions.case
    lid = closed(solid(part_mesh("case", design)), case.top)
    width, tall = card_for(case.card_space).folded
    down = (case.card_space.height - tall) / 2 - 0.01
    for shift in np.linspace(-0.499, 0.499, 7) * (case.card_space.width - width):
        card = card_solid(design, (width, tall)).translate((shift, 0, -down))
        assert overlap(card, lid) == 0
        leaning = (card.translate((0, 1.5, 0)) ^ lid).slice(10)
        assert len(leaning.decompose()) >= 2


@BOTH_WAYS
def test_case_goes_straight_on_with_only_its_hooks_in_the_way(printed, way):
    plate = printed.board.bounding_box()
    for lift in (0.3, 2, 4, 6, 20):
        clash = printed.lids[way].translate((0, 0, lift)) ^ printed.board
        for piece in clash.decompose():
            left, front, _, right, back, top = piece.bounding_box()
            assert min(abs(left), abs(right)) > plate[3] - 1.2
            assert max(abs(front), abs(back)) <= 15
            assert top <= printed.seat_z


@BOTH_WAYS
def test_every_tip_is_held_within_1_mm(printed, way):
    top = printed.board.bounding_box()[5]
    for x, y in printed.poles:
        tip = Manifold.cylinder(2, 4.7, 4.7, 32).translate((x, y, top - 3.2))
        assert (tip - printed.board).volume() < 0.5  # the tip really is there
        assert overlap(tip, printed.lids[way]) == 0
        for angle in np.arange(0, math.tau, math.pi / 2):
            assert overlap(tip.translate((math.cos(angle), math.sin(angle), 0)), printed.lids[way])


@pytest.mark.parametrize("name", ["ball", "nut"])
def test_closed_case_keeps_tokens_on_their_thread(printed, name):
    x, y = printed.poles[6]
    token, lid = printed.tokens[name], printed.lids[0].translate((-x, -y, 0.4 - printed.seat_z))
    turn = free_turn(token, printed.pole, 44, 4)
    assert overlap(screwed(token, 52.9, 44, turn), lid) == 0
    highest = screwed(token, 53.1, 44, turn)  # headroom and the snaps' play above its place
    assert overlap(highest, lid) > 1
    assert overlap(highest.translate((0, 0, 2)), printed.pole) > 1


def hook_contacts(printed, way, shift):
    """Where the hooks meet the catches when the case is pulled: (depth, area) on each side."""
    clash = printed.lids[way].translate((*shift, 0.45)) ^ printed.board
    sides = clash.split_by_plane((1, 0, 0), 0)
    shadows = [side.slice(3.425) for side in sides]
    return [(shadow.bounds()[2] - shadow.bounds()[0], shadow.area()) for shadow in shadows]


@BOTH_WAYS
def test_snaps_stay_engaged_at_the_worst_play(printed, way):
    lid = printed.lids[way].translate((0, 0, 0.2))
    # The arms give way, so only the stiff walls beside them limit the play.
    stiff = lid - Manifold.cube((500, 31, 80), center=True)
    play = [travel(stiff, printed.board, direction) for direction in ((1, 0, 0), (0, 1, 0))]
    assert play == pytest.approx([0.4, 0.4], abs=0.02)
    for sign in (-1, 1):
        assert (
            min(depth for depth, _ in hook_contacts(printed, way, np.multiply(play, sign))) >= 0.5
        )


def test_retaining_faces_are_square(printed):
    for part, z, facing in ((printed.lids[0], 3.0, 1), (printed.board, 3.4, -1)):
        mesh = Mesh.of(part)
        level = (np.abs(mesh.corners[:, :, 2] - z) < 1e-4).all(axis=1)
        assert facing * mesh.area_vectors[level, 2].sum() > 2 * 1.0 * 12
    (_, area), _ = hook_contacts(printed, 0, (0, 0))
    deeper = printed.lids[0].translate((0, 0, 0.9)) ^ printed.board
    assert deeper.volume() == pytest.approx(2 * area * 0.5, rel=0.01)  # so no ramp meets first


def test_snaps_hold_five_times_the_loaded_board_and_survive_opening(printed):
    """Beam theory on the mesh's own arm, in the weak PLA of docs/evidence/simulator.md."""
    modulus, strength = 1600, 12  # MPa
    lid = printed.lids[0]

    def arm(z):
        free = [piece.bounds() for piece in lid.slice(z).decompose() if piece.area() < 60]
        return max(free, default=None)

    left, front, right, back = arm(20)
    thickness, width = right - left, back - front
    length = max(z for z in np.arange(10, 60, 0.1) if arm(z)) - 3.0
    (engaged, bearing), _ = hook_contacts(printed, 0, (0, 0))
    heaviest = max(token.volume() for token in printed.tokens.values())
    # Solid throughout, which is twice what the set weighs as sliced.
    load = 5 * 9.81 * 1.24e-6 * (printed.board.volume() + 64 * heaviest) / 2
    moment = load * (thickness / 2 + 1.15 - engaged / 2)
    assert load / (width * thickness) + 6 * moment / (width * thickness**2) < strength
    assert load / bearing < strength
    # The off-centre load bends the arm outwards, against the friction on its square face.
    assert 3 * moment / (2 * length) < 0.12 * load
    assert 1.5 * thickness * 2.0 / length**2 <= 0.005
    assert 3 * modulus * width * thickness**3 / 12 * 2.0 / length**3 < 5  # N, for one finger


def test_a_fingertip_reaches_each_snap(printed):
    edge = printed.board.bounding_box()[3]
    for side in (-1, 1):
        fingertip = Manifold.sphere(6, 32).translate((side * (edge - 6), 0, -3.5))
        assert overlap(fingertip.translate((side * 4, 0, 0)), printed.board) == 0
        assert overlap(fingertip.translate((side * 7, 0, 2)), printed.lids[0]) > 1


def test_each_chamber_holds_32_loose_tokens(printed):
    """Poured heaps fill 55 % or more of their space."""
    walls = printed.lids[0].slice(60)
    inside = (walls.hull() - walls).offset(-3).offset(3)  # without the card's slot
    chambers = [piece.area() for piece in inside.decompose()]
    assert len(chambers) == 2
    depth = 68 + 1.6  # from the sockets' rims to the stops
    largest = max(token.hull().volume() for token in printed.tokens.values())
    assert min(chambers) * depth * 0.55 > 32 * largest
