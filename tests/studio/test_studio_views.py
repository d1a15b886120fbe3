import base64

import numpy as np
import pytest
from manifold3d import Manifold
from meshes import part_mesh

from sogo_cad import Design
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.output.card import token_pictures
from sogo_cad.output.scenes import Group
from sogo_cad.sheets import Sheets
from sogo_cad.studio import scene, views
from sogo_cad.studio.model import Model


@pytest.fixture(scope="module")
def model(small):
    return Model.of(small, Cache.usual())


def placed(group, number=0):
    return group.mesh.manifold.transform(group.poses[number][:3])


def test_the_cut_shows_the_clearance_between_pole_and_token(model):
    pole, _, ball, *_ = (group.mesh.corners.reshape(-1, 3) for group in views.cut(model).groups)
    size = model.design.dimensions
    x, y = size.board.poles[0]
    assert np.allclose([*pole[:, 1], *ball[:, 1]], y, atol=1e-3)

    def radii(points):
        return abs(points[abs(points[:, 2] - size.seat_z - 8.5) < 4.5, 0] - x)

    gap = radii(ball).min() - size.thread.minor_radius
    assert gap == pytest.approx(model.design.thread.clearance, abs=0.04)
    assert radii(pole).max() == pytest.approx(size.thread.major_radius, abs=0.04)


def test_a_token_falls_the_whole_thread_in_the_simulators_time(model):
    size, falling = model.design.dimensions, views.spin(model).falling
    for (group, fall), seconds in zip(falling, model.report.spin_times, strict=True):
        assert fall.seconds == seconds
        assert group.poses[0][2, 3] - fall.drop == pytest.approx(size.seat_z)
        assert fall.drop == size.pole.thread_end


def test_a_token_that_stalls_has_no_time(small):
    view = views.spin(Model.of(small.changed({"printer.friction": 2}), Cache.usual()))
    assert "stalls" in view.caption
    assert [fall.seconds for _, fall in view.falling] == [None, None]


def test_the_view_holds_the_board_that_build_writes(client, small):
    vertices, faces = client.mesh(client.ask("view", view="Game")["groups"][0]["mesh"])
    board = part_mesh("board", small)
    assert np.array_equal(faces, board.faces)
    assert np.array_equal(vertices, board.vertices)


def test_poles_that_screw_in_are_shown_in_their_plate(client, small):
    board = client.ask("view", {"board.poles": "screw-in"}, view="Game")["groups"][0]
    height = np.ptp(client.mesh(board["mesh"])[0][:, 2])
    assert height == pytest.approx(small.dimensions.board.extents[2], abs=0.01)


def test_the_card_is_shown_in_the_chosen_language(client, small):
    answer = client.ask("card", {"rules.languages": ["en", "fr"]}, language="fr")
    card = Sheets(small, Cache.usual(), ["fr"]).picture(token_pictures(small, Cache.usual()))
    assert base64.b64decode(answer["picture"].partition(",")[2]) == card


def test_the_packed_set_is_full_and_inside_its_case(model):
    view = views.packed(model)
    _, *players = view.groups
    assert [len(group.poses) for group in players] == [14, 13]
    assert "One token is left over" in view.caption
    case = placed(view.see_through[0])
    assert (placed(players[0], -1) - case.hull()).is_empty()
    assert (placed(players[0], -1) ^ case).is_empty()


def test_an_open_case_turns_its_windows_to_the_eye():
    design = Design(case={"style": "open"})
    view = views.case(Model.of(design, Cache.usual()))
    size, case = design.dimensions, placed(view.groups[-1])
    x, _ = size.board.poles[0]
    z = size.case.top - np.mean(size.case.window_heights)
    side = np.sign(view.towards_eye[1])
    probe = Manifold.cube((1, 12, 1), center=True)
    near, far = (probe.translate((x, s * size.case.half_depth, z)) ^ case for s in (side, -side))
    assert near.is_empty()
    assert not far.is_empty()


def test_every_part_lies_on_a_bed_of_the_chosen_printer(small):
    model = Model.of(small.changed({"printer.name": "prusa-mini"}), Cache.usual())
    view = views.on_beds(model)
    names = ["coupon", "board", "tokens-1-ball", "tokens-2-nut", "case"]
    assert [label for label, _ in view.panes] == names
    counts = []
    for _, (bed, *parts) in view.panes:
        assert bed.mesh.extents[:2] == (180, 180)
        boxes = [
            placed(group, n).bounding_box() for group in parts for n in range(len(group.poses))
        ]
        assert (abs(np.array(boxes) - 90) <= 90).all()
        counts.append(len(boxes))
    coupon = [part for part in model.maker.parts if part.plate == "coupon"]
    assert dict(zip(names, counts, strict=True)) == {
        **{"coupon": len(coupon), "board": 1, "case": 1},
        **{"tokens-1-ball": 14, "tokens-2-nut": 14},
    }


def test_a_cube_has_twelve_sharp_edges():
    cube = Group(Mesh.of(Manifold.cube((2, 2, 2))), "red", [np.eye(4)])
    assert np.linalg.norm(np.diff(scene.edges(cube), axis=1), axis=2).tolist() == [[2]] * 12
