"""The models are ordinary CadQuery that a user can view and change."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import cadquery as cq
import pytest
import trimesh
from fit import solid
from meshes import part_mesh

import sogo_cad
from sogo_cad import BuildError, Design, InputError, build, check, model
from sogo_cad.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.usefixtures("_shared_blank")


def edit_file(expression, name="edit.py"):
    Path(name).write_text(
        f"import cadquery as cq\ndef edit(part, size):\n    return {expression}\n"
    )
    return name


def built(part, path):
    design = Design().changed({f"{part}.edit": path})
    result = build(design, "out", only=[part], formats=["stl"], allow_code=True)
    return solid(f"out/{part}.stl"), result


def test_case_is_a_workplane_that_cadquery_exports():
    case = model("case", Design())
    assert case.faces("<Z").val().Center().z == pytest.approx(0)
    cq.exporters.export(case, "case.stl")
    assert solid("case.stl").volume() == pytest.approx(part_mesh("case").volume, rel=0.002)


@pytest.mark.parametrize("name", ["board", "case", "token-nut", "coupon-pole"])
def test_mesh_is_the_stl_file_as_a_trimesh_that_may_be_changed(default_set, name):
    mesh, written = sogo_cad.mesh(name), trimesh.load_mesh(next(default_set.rglob(f"{name}.stl")))
    assert mesh.is_volume
    assert (mesh.triangles == written.triangles).all()
    mesh.vertices[:, 2] += 1
    assert sogo_cad.mesh(name).bounds[0, 2] == 0


def test_mesh_runs_an_edit_only_when_allowed():
    design = Design(case={"edit": edit_file("open('ran', 'w').close() or part")})
    with pytest.raises(InputError, match="Python code"):
        sogo_cad.mesh("case", design)
    assert not Path("ran").exists()
    assert sogo_cad.mesh("case", design, allow_code=True).is_volume
    assert Path("ran").exists()


def test_unknown_part_names_the_nearest():
    with pytest.raises(InputError, match="Did you mean case"):
        model("cases")


def test_example_cuts_two_windows_that_need_no_supports():
    case, result = built("case", EXAMPLES / "window.py")
    holes = part_mesh("case").manifold.genus()
    assert case.genus() == holes + 2
    assert result.warnings == ()


def test_hole_in_the_floor_builds_and_the_overhang_of_a_window_is_named():
    hole = "cq.Workplane().center(33, 0).circle(5).extrude(9)"
    window = "cq.Workplane('XZ').center(30, 30).rect(25, 25).extrude(99)"
    case, result = built("case", edit_file(f"part.cut({hole}.add({window}))"))
    assert "overhang" in result.warnings[0]
    floor = part_mesh("case").manifold.slice(0.3)
    assert floor.area() - case.slice(0.3).area() == pytest.approx(25 * 3.1416, rel=0.01)


def test_board_edit_gets_the_plate_and_the_poles_go_on_afterwards():
    stud = "cq.Workplane().workplane(6).center(33, 0).rect(2, 2).extrude(1)"
    only_the_plate = "part.val().BoundingBox().zmax < 6.1"
    board, _ = built("board", edit_file(f"part.union({stud}) if {only_the_plate} else None"))
    assert board.volume() - part_mesh("board").volume == pytest.approx(4, abs=0.5)


@pytest.mark.parametrize(
    ("part", "expression", "broken"),
    [
        ("case", "part.union(cq.Workplane().center(28, 16).rect(4, 4).extrude(40))", "the tokens"),
        ("case", "part.cut(cq.Workplane().box(20, 40, 20).translate((68, 0, 80)))", "snap"),
        ("case", "part.union(cq.Workplane().box(5, 5, 5).translate((200, 0, 2.5)))", "2 bodies"),
        ("board", "part.union(cq.Workplane().center(28, 16).rect(4, 4).extrude(40))", "the tokens"),
        ("board", "part.union(cq.Workplane().center(0, 16).rect(3, 3).extrude(40))", "not close"),
        ("board", "part.cut(cq.Workplane().box(10, 40, 20).translate((66, 0, 0)))", "snap"),
        ("board", "part.cut(cq.Workplane().center(16.5, 16.5).circle(4).extrude(9))", "pole"),
    ],
)
def test_edit_that_breaks_the_set_is_refused_with_what_it_breaks(part, expression, broken):
    with pytest.raises(BuildError, match=f"edit.py.*{broken}"):
        built(part, edit_file(expression))
    assert not Path("out").exists()


def test_check_tries_the_edit_too():
    post = edit_file("part.union(cq.Workplane().center(28, 16).rect(4, 4).extrude(40))")
    with pytest.raises(BuildError, match="the tokens"):
        check(Design(case={"edit": post}), allow_code=True)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = 1", r"no function edit\(part, size\)"),
        ("def edit(part, size):\n    part.cut(part)", "returned nothing"),
        ("def edit(part, size):\n    return size.nope", "line 2: AttributeError"),
    ],
)
def test_mistake_in_an_edit_is_reported_in_the_users_terms(source, said):
    Path("edit.py").write_text(source)
    with pytest.raises(InputError, match=said):
        built("case", "edit.py")


def test_edit_in_a_design_file_runs_only_when_allowed(capsys):
    Path("theirs").mkdir()
    edit_file("open('ran', 'w').close() or part", "theirs/edit.py")
    Path("theirs/sogo.toml").write_text('format = 2\n[case]\nedit = "edit.py"\n')
    words = ["build", "--only", "case", "--format", "stl", "--config", "theirs/sogo.toml"]
    # Naming a token, or an edit of one's own, does not vouch for the file's edit.
    for more in ([], ["--token", "nut"], ["--set", f"board.edit={edit_file('part')}"]):
        assert main([*words, *more]) == 2
        assert "--allow-code" in capsys.readouterr().err
    assert not Path("ran").exists()
    assert main([*words, "--allow-code"]) == 0
    assert Path("ran").exists()


STAND = """
from sogo_cad.geometry.solids import cylinder
from sogo_cad.parts.part import Part, Recipe

def stand(size):
    return cylinder(size.height, (0, 3))

def parts(design):
    recipe, zones = Recipe(stand, (design.dimensions.token,)), (design.printing.token,)
    return [Part("stand", recipe, "stand", "stand", "Stand", zones, color="red", material="pla")]
"""


@pytest.mark.slow
def test_edited_source_and_a_new_part_build_and_the_simulator_measures_them(tmp_path):
    parts = shutil.copytree(Path(sogo_cad.__file__).parent, tmp_path / "sogo_cad") / "parts"

    def change(name, old, new):
        (parts / name).write_text((parts / name).read_text("utf-8").replace(old, new), "utf-8")

    change("token/shapes.py", "polygon(6,", "polygon(8,")
    (parts / "stand").mkdir()
    (parts / "stand/catalog.py").write_text(STAND)
    change("catalog.py", "def catalog", "from .stand import catalog as stand\ndef catalog")
    change("catalog.py", "*case.parts(design),", "*case.parts(design), *stand.parts(design),")
    code = (
        "from sogo_cad import *; from sogo_cad.simulation import token_bodies; import meshes\n"
        "with meshes.no_pictures(): build(Design(), 'out', only=['stand', 'tokens'])\n"
        "print(token_bodies(Design())[1].volume)"
    )
    environment = {**os.environ, "PYTHONPATH": f"{tmp_path}{os.pathsep}{Path(__file__).parents[1]}"}
    volume = float(subprocess.check_output([sys.executable, "-c", code], env=environment))
    nut = solid("out/token-nut.stl")
    assert len(nut.slice(10).hull().simplify(0.01).to_polygons()[0]) == 8
    assert volume == pytest.approx(nut.volume(), rel=1e-3)
    assert solid("out/stand.stl").bounding_box()[2::3] == (0, 3)
    assert "stand.3mf" in Path("out/PRINTING.md").read_text("utf-8")
