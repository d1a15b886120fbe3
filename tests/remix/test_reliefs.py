"""Figures carved on a token's sides, measured on the exported mesh."""

import math

import messy
import numpy as np
import pytest
from designs import CLASSIC
from manifold3d import Manifold
from model_files import item, painted_scene, project
from remixing import (
    EXAMPLES,
    SIZE,
    binary_stl,
    obj,
    said,
    saved,
    shape_of,
    solid_token,
    token_of,
)

from sogo_cad import Design, InputError, build
from sogo_cad.geometry import Cache
from sogo_cad.remix import repair
from sogo_cad.remix.relief.body import Body
from sogo_cad.remix.relief.depth import depth_map
from sogo_cad.remix.relief.figure import Figure, Pose
from sogo_cad.remix.relief.posing import Survey
from sogo_cad.remix.relief.sculpt import sculpted
from sogo_cad.remix.relief.sides import shots
from sogo_cad.remix.token import candidates, make_token


def box(x, y, z, at):
    return Manifold.cube((x, y, z)).translate(at)


def dog():
    """Stands on Z, with its head towards +X. 40 long and 30 tall."""
    legs = [box(4, 3, 12, (x, y, 0)) for x in (0, 26) for y in (0, 7)]
    return sum(legs, box(30, 10, 9, (0, 0, 11)) + box(14, 6, 11, (26, 2, 19)))


def person():
    """Stands on Z, with its toes and its nose towards -Y."""
    legs = [box(4, 4, 20, (x, 0, 0)) + box(4, 8, 2, (x, -4, 0)) for x in (-5, 1)]
    head = Manifold.sphere(4, 24).translate((0, 2, 39)) + box(1, 3, 2, (-0.5, -4, 38))
    return sum(legs, box(10, 4, 17, (-5, 0, 19)) + box(28, 3, 3, (-14, 0.5, 32)) + head)


def pot():
    return Manifold.cylinder(18, 14, 9, 8)


def stl(solid, name="model.stl"):
    return saved(name, binary_stl(messy.surface(solid)))


def raised(token, x, z, sides, side=0):
    """How far a side stands out from its panel, at a point to the right of its middle."""
    solid = token.mesh.manifold.rotate((0, 0, -360 * side / sides))
    front = -solid.ray_cast((x, -50, z), (x, 0, z))[0].position[1]
    return front - float(Body(SIZE, sides).panel_at(np.array(x)))


def best_pose(solid, up="z", kind="stl"):
    survey = Survey(Figure.of(messy.surface(solid)), kind)
    return shots(survey, up, survey.straightening(up))[0].pose


def seen_from(solid):
    """For each side of the token, the direction from the model to the viewer."""
    survey = Survey(Figure.of(messy.surface(solid)), "stl")
    return np.array([shot.pose.camera[2] for shot in shots(survey, "z", 0)])


def test_an_animal_shows_in_profile_and_from_both_ends_and_is_not_mirrored():
    token = token_of(stl(dog()))
    assert (token.shape.fit, token.shape.up, token.shape.view) == ("relief", "z", None)
    # The head is at the top right, and there is air between the legs and above the back.
    head, leg, between, above = (
        raised(token, x, z, 3) for x, z in ((7, 15), (-9, 5), (-2, 4), (-7, 15))
    )
    assert min(head, leg) > 0.6
    assert (between, above) == pytest.approx((0, 0), abs=0.03)
    assert all(
        raised(token, -9, 5, 3, side) < 0.03 < raised(token, 0, 10, 3, side) for side in (1, 2)
    )
    assert token.body.imbalance < 0.3
    assert "Chose relief for tokens.shapes.fit and z for tokens.shapes.up." in said(token.notes)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("tail", [10, 60])
def test_a_face_is_on_the_token_wherever_it_looks_and_however_telling_the_tail_is(turn, tail):
    figure = person() + box(3, tail, 4, (-1.5, 3, 20)) + box(3, 4, 20, (-1.5, tail, 20))
    looks = math.sin(math.radians(turn)), -math.cos(math.radians(turn)), 0
    assert (seen_from(figure.rotate((0, 0, turn))) @ looks).max() > math.cos(math.radians(33))


def test_a_person_gets_a_close_up_of_the_front_and_a_cut_out_is_never_seen_from_behind():
    survey = Survey(Figure.of(messy.surface(person())), "stl")
    assert [shot.pose for shot in shots(survey, "z", 0) if shot.zoom > 1] == [Pose()]
    letter = box(8, 3, 40, (0, 0, 0)) + box(28, 3, 8, (0, 0, 0))
    assert (seen_from(letter) == (0, -1, 0)).all()


def test_a_turtle_is_seen_from_above_and_from_its_front():
    legs = [box(8, 4, 1.5, (x, y, 0)) for x in (-15, 7) for y in (-9, 6)]
    shell = Manifold.sphere(1, 24).scale((10, 13, 8)).trim_by_plane((0, 0, 1), 0)
    directions = seen_from(sum(legs, shell + box(4, 8, 4, (-2, -19, 0)))).tolist()
    assert directions[0] == [0, 0, 1]
    assert [0, -1, 0] in directions


@pytest.mark.parametrize(("turn", "up"), [((0, 0, 0), "z"), ((-90, 0, 0), "y")])
def test_a_head_does_not_look_at_the_sky_and_a_fish_does_not_stand_on_its_tail(turn, up):
    def egg(radii, at):
        return Manifold.sphere(1, 24).scale(radii).translate(at)

    head = egg((8, 10, 11), (0, 0, 0)) + egg((1.5, 3, 3), (0, -10, -2))
    head -= egg((2, 2, 1.5), (3, -9, 2)) + egg((2, 2, 1.5), (-3, -9, 2))
    fish = egg((3, 16, 7), (0, 0, 0)) + egg((1, 4, 8), (0, 17, 0)) + egg((1, 6, 5), (0, 1, 7))
    for solid in (head, fish):
        assert Survey(Figure.of(messy.surface(solid.rotate(turn))), "stl").ups()[0] == up


@pytest.mark.parametrize("name", ["dinosaur.stl", "owl.svg", "boat.png"])
def test_a_relief_prints_without_supports_and_is_balanced_and_no_heavier_than_the_ball(name):
    token = token_of(EXAMPLES / name)
    mesh = token.mesh
    areas = np.linalg.norm(mesh.area_vectors, axis=1)
    outside = np.hypot(*mesh.corners.mean(axis=1)[:, :2].T) > SIZE.mount_radius
    aloft = mesh.corners[:, :, 2].max(axis=1) > 1e-3
    steep = -mesh.area_vectors[:, 2] > math.sin(math.radians(55)) * areas
    assert areas[steep & outside & aloft].sum() < 0.5  # mm², and that without excusing ledges
    assert token.body.imbalance < (0.05 if name == "dinosaur.stl" else 0.01)  # its sides differ
    assert 0.85 < mesh.volume / token_of("ball").mesh.volume < 1.02
    assert len(mesh.faces) < 60_000
    assert token.warnings == ()


@pytest.mark.parametrize(
    ("turn", "up", "view"),
    [
        ((0, 0, 0), "z", "front"),
        ((0, 0, 180), "z", "back"),
        ((0, 0, 90), "z", "right"),
        ((-90, 0, 0), "y", "front"),
        ((-90, 180, 0), "y", "back"),
    ],
)
def test_a_person_is_stood_on_the_feet_and_seen_from_the_face(turn, up, view):
    survey = Survey(Figure.of(messy.surface(person().rotate(turn))), "stl")
    assert survey.ups()[0] == up
    assert best_pose(person().rotate(turn), up) == Pose(up, view)


def bus():
    """Its wheels touch less ground than its flat back would. It drives along Y."""
    wheel = Manifold.cylinder(2, 3, quality=32, center=True).rotate((0, 90, 0))
    wheels = [wheel.translate((x, y, 0)) for x in (-6, 6) for y in (-14, 16)]
    return sum(wheels, box(13, 50, 14, (-6.5, -25, -1)))


@pytest.mark.parametrize("kind", ["stl", "obj"])
@pytest.mark.parametrize(("turn", "up"), [((0, 0, 0), "z"), ((-90, 0, 0), "y")])
def test_a_bus_is_stood_on_its_wheels_and_seen_from_the_side(kind, turn, up):
    survey = Survey(Figure.of(messy.surface(bus().rotate(turn))), kind)
    assert survey.ups()[0] == up
    assert best_pose(bus().rotate(turn), up).view in ("left", "right")


def test_a_model_without_feet_stands_as_its_author_put_it_on_the_floor():
    egg = Manifold.sphere(1, 32).scale((10, 13, 16))
    for floor, up in (((0, 13, 0), "y"), ((0, 0, 16), "z")):
        assert Survey(Figure.of(messy.surface(egg.translate(floor))), "stl").ups()[0] == up


def test_a_parasol_is_not_seen_from_above_where_it_is_a_disc():
    parasol = Manifold.cylinder(18, 0.5) + Manifold.cylinder(4, 15, 0, 48).translate((0, 0, 17))
    assert not seen_from(parasol)[:, 2].any()


def test_a_kings_cross_is_seen_from_its_broad_side():
    king = Manifold.cylinder(30, 8, 3, 48) + box(1.5, 2, 12, (-0.75, -1, 29))
    king += box(1.5, 9, 2, (-0.75, -4.5, 36))
    assert best_pose(king).view in ("left", "right")


def test_a_model_that_stands_askew_is_squared_up():
    survey = Survey(Figure.of(messy.surface(dog().rotate((0, 0, 30)))), "stl")
    assert survey.straightening("z") == pytest.approx(-30, abs=3)


def test_a_flat_badge_and_a_sheet_are_seen_from_above_and_need_no_repair(monkeypatch):
    monkeypatch.delattr(repair, "repair")
    cross = box(60, 14, 1, (-30, -7, 0)) + box(14, 60, 1, (-7, -30, 0))
    sheet = obj([(0, 0, 0), (9, 0, 0), (0, 9, 0)], [(0, 1, 2)])
    badge, triangle = token_of(stl(cross)), token_of(saved("sheet.obj", sheet))
    assert [raised(badge, x, z, 3) > 0.6 for x, z in ((7, 10), (0, 17), (6, 16))] == [1, 1, 0]
    assert [raised(triangle, x, z, 3) > 0.6 for x, z in ((-5, 5), (5, 15))] == [1, 0]


def test_a_motif_that_is_only_a_texture_is_carved_and_not_mirrored():
    scene = painted_scene(messy.surface(Manifold.sphere(10, 64)))
    token = token_of(saved("ball.glb", scene.glb()))
    assert token.shape.fit == "relief"
    assert raised(token, -2.6, 12.6, 3) - raised(token, 2.6, 12.6, 3) > 0.25


def test_a_part_that_lies_flush_in_a_3mf_for_a_second_filament_is_raised():
    parts = {"puck": Manifold.cylinder(24, 20, quality=64), "mark": box(10, 10, 1, (2, 2, 23))}
    data = project({name: messy.surface(part) for name, part in parts.items()}, [item(1), item(2)])
    token = token_of(saved("puck.3mf", data))
    assert token.shape.fit == "relief"
    assert raised(token, 3, 13, 3) - raised(token, -3, 13, 3) > 0.25


@pytest.mark.parametrize("thickness", [3, 10, 20])
def test_a_thick_cut_out_and_an_engraved_tile_are_seen_from_above(thickness):
    cross = box(40, 12, thickness, (-20, -6, 0)) + box(12, 30, thickness, (-6, -10, 0))
    tile = box(60, 46, thickness, (-30, -23, 0)) - cross.translate((0, 0, thickness - 0.8))
    for solid in (cross, tile):
        survey = Survey(Figure.of(messy.surface(solid)), "stl")
        assert {shot.pose for shot in shots(survey, survey.ups()[0], 0)} == {Pose("z", "top")}


def test_the_view_can_be_chosen_and_one_that_shows_nothing_is_refused():
    token = token_of(stl(dog()), view="back")
    for side in range(3):
        assert [raised(token, x, 15, 3, side) > 0.6 for x in (-7, 7)] == [True, False]
    sheet = saved("sheet.obj", obj([(0, 0, 0), (9, 0, 0), (0, 9, 0)], [(0, 1, 2)]))
    with pytest.raises(InputError, match=r"nothing of sheet.obj would show.*\n.*another .*view"):
        token_of(sheet, up="z", view="front")


@pytest.mark.parametrize("name", ["pumpkin.stl", "clover.svg"])
def test_what_shows_well_as_a_solid_stays_one_at_any_scale(name):
    assert token_of(EXAMPLES / name).shape.fit == "solid"
    for scale in (0.6, 1.1):
        (chosen,) = candidates(shape_of(EXAMPLES / name, scale=scale), SIZE, Cache.usual(), 1)
        assert (chosen.fit, chosen.scale) == ("solid", scale)


def test_a_round_model_whose_ends_the_mount_continues_stays_solid():
    assert token_of(stl(Manifold.sphere(1, 48).scale((14, 14, 10)))).shape.fit == "solid"


def test_a_pot_is_stood_on_its_base_whichever_way_the_file_has_it():
    upright = token_of(stl(pot()))
    lying = messy.surface(pot().rotate((-90, 0, 0)))
    token = token_of(saved("pot.obj", obj(lying.vertices, lying.faces)))
    assert (token.shape.fit, token.shape.up) == ("solid", "y")
    assert token.mesh.volume == pytest.approx(upright.mesh.volume, rel=1e-4)
    assert token.mesh.manifold.slice(1).area() > token.mesh.manifold.slice(17).area() * 2


@pytest.mark.usefixtures("without_pictures")
def test_build_stores_its_choices_and_they_give_the_same_token():
    source = stl(dog().rotate((0, 0, 30)))
    build(CLASSIC.changed({"tokens.shapes": source}), "first", only=["mount"], formats=["stl"])
    stored = Design.load("first/sogo.toml").tokens.shapes[0]
    assert (stored.fit, stored.up, stored.view, bool(stored.rotate)) == ("relief", "z", None, 1)
    again = make_token(stored, SIZE, Cache(None))
    assert again.shape == stored
    assert again.mesh.digest == token_of(source).mesh.digest


def test_candidates_begin_with_the_choice_and_offer_the_solid_and_other_views():
    shape = shape_of(stl(dog()))
    first, *others = candidates(shape, SIZE, Cache.usual())
    assert first == token_of(shape.source).shape
    assert len({first, *others}) == 4
    assert "solid" in [other.fit for other in others]


def test_the_second_candidate_has_the_other_guess_at_a_doubtful_up_axis():
    egg = shape_of(stl(Manifold.sphere(1, 32).scale((6, 13, 14))))
    assert {look.up for look in candidates(egg, SIZE, Cache.usual())[:2]} == {"y", "z"}
    assert {look.up for look in candidates(shape_of(stl(dog())), SIZE, Cache.usual())} == {"z"}


def test_a_small_token_gets_a_relief_or_a_height_that_has_room():
    source = stl(dog())
    with pytest.raises(InputError, match="no room for a relief") as refusal:
        token_of(source, CLASSIC.changed({"tokens.height": 12}).dimensions.token)
    assert refusal.value.problems[0].fixes == ({"tokens.height": 14},)
    assert token_of(source, CLASSIC.changed({"tokens.height": 14}).dimensions.token).warnings == ()


def test_the_depth_map_of_a_sphere_is_its_near_half():
    sphere = messy.surface(Manifold.sphere(40, 256).translate((50, 50, 0)))
    y, x = np.mgrid[:100, :100] + 0.5 - 50
    depth, radius = depth_map(sphere.vertices, sphere.faces, (100, 100)), np.hypot(x, y)
    assert depth[radius < 38] == pytest.approx(np.sqrt(1600 - radius[radius < 38] ** 2), abs=0.05)
    assert np.isinf(depth[radius > 40]).all()


def test_small_features_survive_where_even_squeezing_would_flatten_them():
    """A dimple 0.3 mm deep in a dome of 8 mm would keep 0.09 mm."""
    y, x = np.mgrid[-8:8:0.04, -8:8:0.04]
    dome = np.sqrt(np.maximum(64 - x**2 - y**2, 0)) - 0.3 * (np.hypot(x, y) < 0.5)
    heights = sculpted(np.where(np.hypot(x, y) < 8, dome / 0.04, -np.inf), 0.04, 2.3).heights
    middle = len(heights) // 2
    assert heights[middle, middle + 17] - heights[middle, middle] > 0.15


def test_running_out_of_memory_gives_advice(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(repair, "repair", exhausted)
    with pytest.raises(InputError, match=r"not enough memory.*\n.*simplify it"):
        solid_token(stl(box(3, 4, 5.5, (0, 0, 0))))


def test_long_work_is_announced():
    steps = []
    source = stl(Manifold.sphere(1, 300).scale((1, 1, 3)), "scan.stl")
    make_token(shape_of(source), SIZE, Cache.usual(), steps.append)
    assert steps == ["Reading scan.stl", "Carving token-scan"]
