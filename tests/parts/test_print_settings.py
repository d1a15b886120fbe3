"""Plastic where it bears load: a pole's walls, and hollow tokens."""

import math

import pytest
from designs import CLASSIC
from manifold3d import Manifold

from sogo_cad import Design
from sogo_cad.design.presets import NAMES, preset
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Maker
from sogo_cad.parts.catalog import find
from sogo_cad.parts.token.body import closes_hollow
from sogo_cad.plates import lay_out


@pytest.mark.parametrize(
    "changes",
    [*map(preset, NAMES), {"board.size": 6}, {"board.pole_infill": 5}, {"printer.nozzle": 0.25}],
)
def test_the_shaft_is_stressed_no_more_than_the_root(changes):
    design = Design().changed(changes)
    pole, seat = design.dimensions.pole, design.dimensions.seat_z
    _, root, shaft = find("board", design).zones

    def stress(zone, height):
        outer = 2 * pole.profile.minor_radius
        inner = outer - 2 * zone.walls * design.printing.line_width
        modulus = math.pi / 32 * (outer**4 - (1 - zone.infill / 100) * inner**4) / outer
        return (pole.height - height) / modulus

    assert shaft.walls < root.walls
    assert stress(shaft, root.top - seat) <= stress(root, 0) < stress(shaft, root.top - seat - 1)


def test_a_wide_nozzle_has_two_walls_all_the_way():
    assert [zone.walls for zone in find("board", Design(printer={"nozzle": 0.8})).zones] == [2, 2]


def turned(*steps):
    """Cones on top of each other, as height and two radii, with a bore of 6 mm radius."""
    solid, z = Manifold(), 0
    for height, bottom, top in steps:
        solid += Manifold.cylinder(height, bottom, top, 48).translate((0, 0, z))
        z += height
    return Mesh.of(solid - Manifold.cylinder(z, 6, 6, 48))


@pytest.mark.parametrize(
    ("steps", "closes"),
    [
        ([(17, 11, 11)], True),  # 3.3 mm from wall to wall
        ([(17, 13, 13)], False),  # 5.3 mm
        ([(12, 14, 14), (5, 14, 9)], True),  # a roof of 45°
        ([(15.5, 14, 14), (1.5, 14, 9)], False),  # one of 17°
        ([(8, 14, 14), (9, 9, 9)], False),  # a shoulder, on which a wall would begin in the air
        ([(8, 9, 9), (4, 9, 13), (5, 13, 9)], True),
    ],
)
def test_a_top_closes_if_it_is_steep_or_narrow(steps, closes):
    assert closes_hollow(turned(*steps)) == closes


def infills(design):
    maker = Maker(design, Cache.usual())
    tokens = [part for part in maker.parts if part.group == "tokens" and part.purpose == "set"]
    return [plate.items[0].zones[0].infill for plate in lay_out(maker, tokens)]


def test_each_token_gets_infill_only_if_its_own_top_needs_it():
    assert infills(Design()) == [0, 0]
    assert infills(CLASSIC.changed({"tokens.shapes": ["cube", "nut"]})) == [10, 0]


def test_an_infill_that_is_written_down_counts():
    assert infills(Design(tokens={"infill": 10})) == [10, 10]
