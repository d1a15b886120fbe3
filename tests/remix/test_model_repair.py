import messy
import numpy as np
import pytest
from manifold3d import Manifold
from remixing import said

from sogo_cad.readers.surface import Surface, combined
from sogo_cad.remix.repair import repair


@pytest.mark.parametrize("fault", messy.FAULTS)
def test_a_fault_is_mended_without_remeshing_and_reported(fault):
    make, volume, error, word = messy.FAULTS[fault]
    solid, notes = repair(make())
    assert solid.volume() == pytest.approx(volume, rel=error, abs=0)
    assert word in said(notes)
    assert "Remeshed" not in said(notes)


@pytest.mark.slow
@pytest.mark.parametrize("wreck", messy.WRECKS)
def test_what_cannot_be_closed_is_remeshed_to_within_a_layer(wreck):
    make, volume, area = messy.WRECKS[wreck]
    solid, notes = repair(make())
    assert abs(solid.volume() - volume) / area < 0.2  # each is about as large as a token
    assert solid.genus() == (0 if "shattered" in wreck else 1)
    assert "Remeshed" in said(notes)


@pytest.mark.parametrize("sides", [[messy.FIN], [messy.FIN, messy.flipped(messy.FIN)]])
def test_a_sheet_gets_a_thickness_and_the_solid_beside_it_stays_exact(sides):
    solid, notes = repair(combined([messy.cube(), *sides]))
    assert solid.winding_number(np.array([(12, y, 0) for y in (-0.8, -0.3, 0.3, 0.8)])) == [
        0,
        1,
        1,
        0,
    ]
    assert solid.trim_by_plane((-1, 0, 0), 0).volume() == pytest.approx(500)
    assert "thickness" in said(notes)


def test_a_dense_model_is_simplified_within_a_hundredth_of_a_millimetre():
    solid, notes = repair(messy.surface(Manifold.sphere(10, 320)))
    corners = solid.to_mesh64().vert_properties[solid.to_mesh64().tri_verts]
    assert np.linalg.norm(corners.mean(axis=1), axis=1) == pytest.approx(10, abs=0.01)
    assert solid.num_tri() < 320**2 / 2 / 2
    assert "Simplified 51,200" in said(notes)


def hollow_ball(wall, hole):
    """20 across, with a hole drilled through each pole."""
    skin = Manifold.sphere(10, 48) - Manifold.sphere(10 - wall, 48)
    return skin - Manifold.cylinder(30, hole / 2).translate((0, 0, -15)).rotate((20, 10, 0))


@pytest.mark.parametrize(("wall", "hole"), [(0.2, 0.1), (0.2, 0.6), (2, 0.6)])
def test_a_cavity_behind_pinholes_is_filled(wall, hole):
    model = hollow_ball(wall, hole)
    solid, notes = repair(messy.surface(model))
    assert solid.volume() == pytest.approx(Manifold.sphere(10, 48).volume(), rel=1e-3)
    assert "holes too small to print" in said(notes)


def test_a_cavity_with_a_real_opening_stays_hollow():
    pot = hollow_ball(1, 0.2) - Manifold.cylinder(20, 2)
    assert repair(messy.surface(pot))[0].volume() == pytest.approx(pot.volume())


def test_a_body_inside_a_cavity_and_a_rib_on_its_wall_do_not_keep_it_open():
    ribs = [Manifold.cube((0.4, 6, 3)).translate((x, -3, 7.5)) for x in (2, 2.8)]
    ball = Manifold.sphere(10, 48)
    model = hollow_ball(0.5, 0.2) + ((ribs[0] + ribs[1]) ^ ball) + Manifold.sphere(2)
    assert repair(messy.surface(model))[0].volume() == pytest.approx(ball.volume(), rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("missing", [0, 1e-4])
def test_a_bumpy_scan_is_decimated_and_keeps_its_bumps(missing):
    def radius(points):
        directions = points / np.linalg.norm(points, axis=1, keepdims=True)
        return 10 + np.sin(9 * directions).prod(axis=1)

    ball = messy.ball(1, sides=520)
    scan = Surface(ball.vertices * radius(ball.vertices)[:, None], ball.faces)
    solid, notes = repair(messy.riddled(scan, missing))
    middles = messy.centres(messy.surface(solid))
    assert np.linalg.norm(middles, axis=1) == pytest.approx(radius(middles), abs=0.03)
    assert (solid.genus(), solid.num_tri() <= 100_000) == (0, True)
    assert "Simplified 135,200" in said(notes)
