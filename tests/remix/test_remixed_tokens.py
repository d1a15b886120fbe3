import math

import cadquery as cq
import fit
import messy
import numpy as np
import pytest
from designs import CLASSIC
from drawings import SQUARE, page
from manifold3d import Manifold
from remixing import (
    EXAMPLES,
    SIZE,
    ascii_stl,
    binary_stl,
    glb,
    inside,
    mesh_object,
    model_xml,
    said,
    saved,
    shape_of,
    solid_token,
    three_mf,
    token_of,
)

from sogo_cad import BuildError, Design, InputError, check
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.geometry.lettering import FONT
from sogo_cad.parts.pole import model as pole_model
from sogo_cad.parts.thread.threaded import evaluate
from sogo_cad.parts.token.entry import BUILT_IN
from sogo_cad.readers.surface import Surface, combined
from sogo_cad.remix.finish import Mount, check_wall
from sogo_cad.remix.token import token_part


def bore_volume():
    return (Mount.of(SIZE, Cache.usual()).bore ^ Manifold.cylinder(20, 8)).volume()


def stl(model):
    return saved("model.stl", binary_stl(model))


def block(x, y, z, at=(0, 0, 0)):
    return Manifold.cube((x, y, z)).translate(at)


@pytest.fixture(scope="module")
def pole():
    return evaluate(pole_model.pole(CLASSIC.dimensions.pole)).trim_by_plane((0, 0, 1), 0)


@pytest.mark.parametrize(
    "source",
    [*BUILT_IN[2:], "text:Ä", *(EXAMPLES / n for n in ("pumpkin.stl", "clover.svg", "twist.py"))],
    ids=str,
)
def test_shapes_and_examples_screw_onto_the_pole_and_print_as_they_are(source, pole):
    token = token_of(source)
    assert fit.screws_down(fit.solid(token.mesh), pole, 30, 3, stops=4)
    assert not fit.lifts_off(fit.screwed(fit.solid(token.mesh), 0, 30, 120), pole)
    assert token.warnings == ()
    assert token.body.overhang <= 50


@pytest.mark.parametrize(
    "design",
    [{"tokens": {"height": 12}}, {"tokens": {"height": 40}, "board": {"pole_spacing": 62}}],
)
def test_built_in_shapes_keep_to_a_small_and_a_large_space(design):
    size = Design(format=1, **design).dimensions.token
    for name in BUILT_IN[2:]:
        token = token_of(name, size)
        assert token.mesh.extents[2] == size.height
        assert 2 * size.mount_radius < token.body.swept_diameter < size.swept_diameter + 1e-3
        assert token.notes == ()


def test_a_model_is_centred_and_scaled_until_it_meets_the_circle_or_the_height():
    wide = solid_token(stl(messy.surface(block(8, 6, 2, (500, -90, 7)))))
    factor = SIZE.swept_diameter / 10
    assert wide.mesh.bounds == pytest.approx(
        np.array([(-4, -3, 0), (4, 3, 0)]) * factor + [[0] * 3, [0, 0, 20]], abs=1e-3
    )
    assert inside(wide, (11, 8, 0.1), (11, 8, 2 * factor - 0.1), (11, 8, 2 * factor + 0.1)) == [
        True,
        True,
        False,
    ]
    assert "scaled by 2.828" in said(wide.notes)
    tall = solid_token(stl(messy.surface(block(9, 9, 10))))
    assert tall.body.swept_diameter == pytest.approx(18 * math.sqrt(2), abs=1e-3)
    assert tall.body.volume == pytest.approx(18 * 18 * 20 - bore_volume(), rel=0.002)


def test_a_triangle_is_centred_on_its_circle_and_not_its_box():
    token = solid_token(stl(messy.surface(Manifold.cylinder(5, 10, quality=3))))
    assert token.body.imbalance < 0.01
    assert token.body.swept_diameter == pytest.approx(SIZE.swept_diameter, abs=1e-3)


def hollow_part():
    """Two tests share it, as each STEP file takes a process to read."""
    part = cq.Workplane().box(50, 40, 20).faces(">Z").workplane().center(17, 12).hole(6)
    return part.cut(cq.Workplane().box(44, 12, 12))


def test_one_part_gives_one_token_in_every_format_and_unit():
    part = hollow_part()
    cq.exporters.export(part, "part.STEP", "STEP")
    points, faces = part.val().tessellate(0.01)
    inches = Surface(np.array([point.toTuple() for point in points]) / 25.4, np.array(faces))
    y_up = Surface(inches.vertices[:, [0, 2, 1]] * (1, 1, -1), inches.faces)
    first, *others = (
        token_of(name, fit="solid").mesh.manifold
        for name in (
            "part.STEP",
            saved("part.stl", ascii_stl(inches)),
            saved("part.3mf", three_mf(model_xml(mesh_object(inches), unit="inch"))),
            saved("part.glb", glb(y_up)),
        )
    )
    for other in others:
        assert (first - other).volume() + (other - first).volume() < 1


@pytest.mark.parametrize("up", ["x", "y", "z", "-x", "-y", "-z"])
def test_the_up_axis_ends_on_top(up):
    direction = np.eye(3)["xyz".index(up[-1])] * (-1 if up[0] == "-" else 1)
    dented = Manifold.cube((10, 10, 10), True) - Manifold.cube((9, 9, 9), True).translate(
        8 * direction
    )
    token = solid_token(stl(messy.surface(dented)), up=up)
    assert inside(token, (8, 8, 19), (8, 8, 1)) == [False, True]


def test_rotate_is_anticlockwise_from_above():
    token = solid_token(stl(messy.surface(block(20, 2, 5))), rotate=45)
    assert inside(token, (9, 9, 1), (9, -9, 1)) == [True, False]


def test_a_scale_above_one_is_trimmed_to_the_space_and_reported():
    token = solid_token(stl(messy.ball()), scale=3)
    assert token.body.volume == pytest.approx(math.pi * 200 * 20 - bore_volume(), rel=0.002)
    assert "Trimmed away the 89%" in said(token.notes)  # a ninth of a ball of radius 30 is left


def test_a_ring_is_held_by_four_ribs(pole):
    token = solid_token(stl(messy.ring()))
    assert token.mesh.manifold.genus() == 5
    assert token.body.imbalance < 0.01
    assert "Joined 1 separate piece" in said(token.notes)
    assert fit.screws_down(fit.solid(token.mesh), pole, 30, 3, stops=4)


def test_scattered_pieces_are_joined_and_specks_reported():
    places = [(10, 0, 0), (-10, 0, 5), (0, 10, 9)]
    pieces = [messy.cube(3, place) for place in places]
    token = solid_token(stl(combined([*pieces, messy.cube(0.2, (0, -9, 3))])), supports=True)
    factor = SIZE.swept_diameter / 2 / math.hypot(11.5, 1.5)
    assert inside(token, *((np.array(places) + (0, 0, 1.5)) * factor)) == [True] * 3  # noqa: RUF005
    assert "Joined 3 separate pieces" in said(token.notes)
    assert "Dropped 1 separate piece" in said(token.warnings)


@pytest.mark.parametrize("seed", range(6))
def test_cubes_that_touch_at_faces_edges_and_corners_weld_to_one_closed_body(seed):
    cells = np.argwhere(np.random.default_rng(seed).random((5, 5, 4)) < 0.5).astype(float)
    mesh = solid_token(stl(combined([messy.cube(1, cell) for cell in cells]))).mesh
    assert len(np.unique(mesh.vertices, axis=0)) == len(mesh.vertices)
    assert len(fit.solid(mesh).decompose()) == 1


def test_a_pocket_that_the_mount_seals_is_filled():
    pocket = Manifold.cylinder(30, 6).translate((10, 10, -1)) + block(19, 4, 4, (0.5, 8, 8))
    token = solid_token(stl(messy.surface(block(20, 20, 20) - pocket)))
    assert inside(token, (9, 0, 10)) == [True]


def test_an_almost_flat_underside_is_cut_to_stand_on_the_bed():
    token = solid_token(stl(messy.surface(block(20, 20, 8).rotate((0.3, 0, 0)))))
    assert token.mesh.manifold.slice(1e-3).area() > 400 - math.pi * SIZE.mouth_radius**2 - 5
    assert token.warnings == ()


@pytest.mark.parametrize(
    ("solid", "warning"),  # made late: pytest keeps parameters, and manifold3d reports a leak
    [
        (lambda: Manifold.cylinder(20, 3), "bore takes 100%"),
        (lambda: block(28, 0.3, 20), "thinner than one line"),
        (lambda: block(20, 20, 0.05), "less than one layer"),
    ],
)
def test_what_may_print_or_spin_badly_is_warned_of(solid, warning):
    assert warning in said(solid_token(stl(messy.surface(solid()))).warnings)


def test_the_wall_check_finds_a_window_and_a_plug():
    sleeve, bore = vars(Mount.of(SIZE, Cache.usual())).values()
    with pytest.raises(BuildError, match="wall"):
        check_wall("a", Mesh.of(sleeve - bore - block(3, 3, 3, (6.5, 0, 5))), sleeve, bore)
    with pytest.raises(BuildError, match="blocked"):
        check_wall("a", Mesh.of(sleeve - bore + block(14, 1, 1, (-7, 0, 2))), sleeve, bore)


def test_text_reads_from_outside_on_all_four_sides():
    token = token_of("text:L", font=str(FONT))
    for turn in range(4):
        cos, sin = math.cos(turn * math.pi / 2), math.sin(turn * math.pi / 2)
        # Seen from -Y: the stem on the left, the blank beside it, and the foot on the right.
        places = [(-4, 14), (4, 14), (4, 3.5)]
        points = [(x * cos + 9.7 * sin, x * sin - 9.7 * cos, z) for x, z in places]
        assert inside(token, *points) == [False, True, False]


@pytest.mark.parametrize(
    ("source", "font", "cause"),
    [
        ("text:\u0378", None, "U.0378"),
        ("text: ", None, "has no text"),
        ("text:" + "W" * 20, None, "does not fit"),
        ("text:A", "gone.ttf", "gone.ttf does not exist"),
        ("text:A", "cut.ttf", "cut.ttf is not a font"),
        ("cube", "cut.ttf", "only a text uses one"),
    ],
)
def test_text_that_cannot_be_engraved_is_refused(source, font, cause):
    saved("cut.ttf", FONT.read_bytes()[:5000])
    with pytest.raises(InputError, match=cause):
        token_of(source, font=font)


@pytest.mark.parametrize("name", ["ring.step", "hollow.step", "square.svg", "text:A"])
def test_the_cad_solids_for_step_are_the_same_token_as_the_mesh(name):
    ring = cq.Workplane("XZ").circle(50).circle(38).extrude(30).cut(cq.Workplane().box(9, 9, 200))
    cq.exporters.export(ring, "ring.step")
    cq.exporters.export(hollow_part(), "hollow.step")
    saved("square.svg", page(SQUARE))
    settings = {"up": "y", "rotate": 20, "scale": 1.05} if name == "ring.step" else {"up": "z"}
    settings |= {"fit": "solid", "supports": True}  # a filled underside exists only as a mesh
    mesh = token_of(name, **settings).mesh.manifold
    exact = evaluate(token_part(shape_of(name, **settings), SIZE, Cache.usual()))
    assert (mesh - exact).volume() + (exact - mesh).volume() < 0.02 * mesh.surface_area()


def test_a_mesh_has_no_cad_solids():
    assert token_part(shape_of(stl(messy.cube())), SIZE, Cache.usual()) is None


def test_text_on_too_small_a_token_is_refused_with_a_height_that_works():
    design = CLASSIC.changed({"tokens.shapes": "text:A", "tokens.height": 12})
    with pytest.raises(InputError, match="no flat side") as refusal:
        check(design)
    assert check(design.changed(refusal.value.problems[0].fixes[0])).ok
