"""A solid token's undersides, balance and supports; and shapes that the mount swallows."""

import math
import re
from dataclasses import replace

import messy
import numpy as np
import pytest
from designs import CLASSIC
from drawings import page
from manifold3d import CrossSection, Manifold
from remixing import SIZE, binary_stl, inside, said, saved, solid_token, token_of

from sogo_cad import check
from sogo_cad.parts.token.entry import BUILT_IN


def stl(solid):
    return saved("model.stl", binary_stl(messy.surface(solid)))


def mushroom(cap):
    """28 wide and 20 tall, on a stem that the mount hides."""
    return Manifold.cylinder(20, 4) + Manifold.cylinder(cap, 14, 14, 96).translate((0, 0, 20 - cap))


def test_an_underside_is_filled_with_a_cone_of_45_degrees():
    source = stl(mushroom(10))
    token = solid_token(source)
    assert token.body.overhang <= 50
    assert token.warnings == ()
    assert inside(token, (11, 0, 7.2), (11, 0, 6.8), (0, -13, 9.2), (0, -13, 8.8)) == [1, 0, 1, 0]
    rim, mount = 14, SIZE.mount_radius
    wedge = (rim - mount) ** 2 / 2 * math.tau * (mount + (rim - mount) / 3)  # by Pappus's rule
    assert token.mesh.volume - solid_token(source, supports=True).mesh.volume == pytest.approx(
        wedge, rel=0.02
    )


def test_a_fill_that_would_change_the_shape_is_left_out_and_the_advice_keeps_the_shape():
    token = solid_token(stl(mushroom(2)))
    assert token.body.overhang == 90
    (warning,) = (line for line in token.warnings if "needs supports" in line)
    assert warning.keys == ("tokens.shapes.supports", "tokens.shapes.fit")
    assert token.support_blocker is None


def test_with_supports_the_overhang_stays_and_the_bore_is_blocked():
    entry = {"source": stl(mushroom(10)), "supports": True}
    token = token_of(**entry)
    assert (token.shape.fit, token.body.overhang) == ("solid", 90)
    bore = Manifold.cylinder(SIZE.height, SIZE.mouth_radius)
    assert (bore - token.support_blocker.manifold).volume() < 1e-6
    assert np.hypot(*token.support_blocker.vertices[:, :2].T).max() < SIZE.mount_radius
    assert check(CLASSIC.changed({"tokens.shapes": entry}), trials=500).ok
    assert token_of("cube", supports=True).support_blocker is None


def test_an_off_centre_outline_is_balanced_and_keeps_its_height_and_proportions():
    source = saved("fan.svg", page('<path d="M50 95L10 40A42 42 0 0 1 90 40z"/>'))
    token = token_of(source, fit="solid")
    assert "off its centre, to balance it" in said(token.notes)
    assert token.body.imbalance < 0.1
    x, y, z = token.mesh.extents
    arc = 42 - math.sqrt(42**2 - 40**2)
    assert (x / y, z) == pytest.approx((80 / (55 + arc), 20), rel=0.02)


def test_a_sphere_of_the_balls_width_gives_the_ball():
    code = "import cadquery as cq\ndef token(size): return cq.Workplane().sphere(size.width / 2)"
    token, ball = token_of(saved("sphere.py", code)), token_of("ball").mesh.manifold
    apart = (token.mesh.manifold - ball).volume() + (ball - token.mesh.manifold).volume()
    assert apart < 0.005 * ball.volume()
    assert token.warnings == ()


def size_of(height):
    return CLASSIC.changed({"tokens.height": height}).dimensions.token


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_shape_that_turns_into_a_tube_is_warned_of_with_a_size_that_works(name):
    assert token_of(name).warnings == ()
    (warning,) = token_of(name, size_of(12)).warnings
    assert f"more like a tube than a {name}" in warning
    design = CLASSIC.changed(warning.fixes[0])
    assert token_of(name, design.dimensions.token).warnings == ()


def test_a_small_cube_keeps_flat_sides_that_hide_the_mount():
    token = token_of("cube", size_of(14))
    side = token.mesh.bounds[1, 0]
    assert side > SIZE.mount_radius
    assert inside(token, (side - 0.01, 0, 7), (side - 0.01, 5, 7)) == [True, True]


@pytest.mark.parametrize("nozzle", [0.4, 0.8])
def test_engraved_strokes_and_the_walls_between_them_are_as_wide_as_the_nozzle(nozzle):
    token = token_of("text:lililil", replace(SIZE, nozzle=nozzle))
    side = token.mesh.bounds[1, 0]
    probe = CrossSection.square((30, 0.01)).translate((-15, side - 0.4))
    walls = (token.mesh.manifold.slice(SIZE.height / 2) ^ probe).decompose()
    widths = np.diff(np.sort([wall.bounds()[::2] for wall in walls], axis=None))
    assert len(widths) == 15
    assert widths.min() > nozzle


def test_the_note_on_scaled_letters_gives_their_real_height_or_warns_that_they_are_gone():
    def capital(token):
        return float(re.search(r"capitals (\S+) mm", said(token.notes))[1])

    smaller = capital(token_of("text:A", scale=0.9))
    assert smaller == pytest.approx(0.9 * capital(token_of("text:A")), abs=0.1)
    for settings in ({"scale": 0.5}, {"scale": 2}, {"up": "x"}):
        token = token_of("text:A", **settings)
        assert "takes away letters" in said(token.warnings)
        assert "capitals" not in said(token.notes)
