"""The exact solids, which are the same shape as the meshes. All share one bore, which is slow."""

import cadquery as cq
import pytest
import trimesh
from designs import CLASSIC
from fit import overlap, solid
from manifold3d import Manifold
from meshes import no_pictures, part_mesh
from remixing import inside, saved, token_of

import sogo_cad
from sogo_cad import BuildError, Design, build, model
from sogo_cad.output.part_files import step
from sogo_cad.parts import bore_cutter, catalog
from sogo_cad.parts.recipes import model_of
from sogo_cad.parts.token.catalog import sleeve as sleeve_recipe

# Short poles with a long pitch have few faces for the kernel to cut.
SMALL = CLASSIC.changed(
    {"board.size": 3, "board.pole_spacing": 21, "tokens.height": 12}
    | {"thread.pitch": 30, "thread.starts": 2}
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("step")
    with no_pictures():
        build(SMALL, out / "small", only=["board", "case"], formats=["stl", "step"])
        nuts = Design(tokens={"shapes": "nut"})
        build(nuts, out, only=["tokens", "mount"], formats=["stl", "step"])
    return out


@pytest.mark.parametrize("name", ["small/board", "small/case", "token-nut", "mount", "bore-cutter"])
def test_step_and_stl_are_one_shape(folder, name):
    (exact,) = cq.importers.importStep(str(folder / f"{name}.step")).solids().vals()
    assert exact.isValid()
    mesh = solid(folder / f"{name}.stl")
    assert abs(exact.Volume() - mesh.volume()) / mesh.surface_area() < 0.015  # mm, on average
    # The mesh's surface passes through a speck on each of the kernel's edges, helices included.
    speck, edges = Manifold.sphere(0.04, 8), exact.Edges()
    for edge in edges[:: 1 + len(edges) // 150]:
        inside = overlap(speck.translate(edge.positionAt(0.37).toTuple()), mesh)
        assert 0 < inside < speck.volume()


def test_step_has_the_same_bytes_each_time():
    recipe, mesh = catalog.find("coupon-catch", SMALL).recipe, part_mesh("coupon-catch", SMALL)
    assert step("catch", model_of(recipe), mesh) == step("catch", model_of(recipe), mesh)


def test_a_bore_is_the_same_whatever_it_has_been_cut_from():
    recipe, mesh = catalog.find("bore-cutter", Design()).recipe, part_mesh("bore-cutter")
    first = step("bore-cutter", model_of(recipe), mesh)
    cq.Solid.makeBox(9, 9, 9).cut(bore_cutter(Design().dimensions.token))
    assert step("bore-cutter", model_of(recipe), mesh) == first


def test_solid_that_differs_from_the_mesh_is_not_written():
    sleeve = model_of(sleeve_recipe(SMALL.dimensions.token))
    with pytest.raises(BuildError, match="kernel failed"):
        step("mount", sleeve, part_mesh("mount", SMALL))


def test_token_is_a_workplane_whether_it_comes_from_a_model_or_a_mesh():
    trimesh.creation.cylinder(12, 20, sections=7).export("drum.stl")
    design = Design(tokens={"shapes": ["nut", {"source": "drum.stl", "fit": "solid"}]})
    for name in ("nut", "token-drum"):
        (body,) = model(name, design).solids().vals()
        assert body.Volume() == pytest.approx(sogo_cad.mesh(name, design).volume, rel=0.01)


def test_code_may_use_the_public_mount():
    code = """
import cadquery as cq
from sogo_cad.parts import mount

def token(size):
    wing = cq.Workplane().center(10, 0).rect(6, 2).extrude(size.height)
    return cq.Assembly().add(mount(size)).add(wing)
"""
    token = token_of(saved("winged.py", code), Design().dimensions.token)
    assert inside(token, (12.9, 0, 10), (-12.9, 0, 10), (0, 0, 10)) == [True, False, False]
