import json
import shutil
import subprocess
import sys
from pathlib import Path

import messy
import pytest
from designs import CLASSIC
from remixing import EXAMPLES, SIZE, binary_stl, inside, said, saved, shape_of, token_of

from sogo_cad import Design, InputError, cache
from sogo_cad.cli import main
from sogo_cad.geometry import Cache
from sogo_cad.remix import repair
from sogo_cad.remix.token import make_token, shape_names, token_part

pytestmark = pytest.mark.usefixtures("without_pictures")

DISC = """import cadquery as cq

def token(size):
    return cq.Workplane().circle({}).extrude(size.height)
"""


def build(*words):
    return main(["build", "--only", "tokens", "--format", "stl", *words])


def test_code_that_fits_is_left_as_it_is_and_other_code_is_scaled():
    own = token_of(saved("own.py", DISC.replace(".circle", ".center(2, 0).circle").format(11)))
    assert own.mesh.bounds[:, 0] == pytest.approx((-9, 13), abs=0.02)
    assert own.notes == ()
    assert "out of balance" in said(own.warnings)
    large = token_of(saved("large.py", DISC.format(100)))
    assert large.body.swept_diameter == pytest.approx(SIZE.swept_diameter, abs=1e-3)
    assert "scaled by 0.1414" in said(large.notes)


def test_code_may_return_a_trimesh_and_it_is_repaired_like_a_model():
    code = """
import trimesh

def token(size):
    box = trimesh.creation.box(bounds=[(-9, -9, 0), (9, 9, size.height)])
    return trimesh.Trimesh(box.vertices, box.faces[1:])
"""
    token = token_of(saved("box.py", code))
    assert token.mesh.extents == pytest.approx((18, 18, 20))
    assert inside(token, (8.9, 8.9, 10), (0, 0, 10)) == [True, False]
    assert "Closed holes" in said(token.notes)
    assert token_part(token.shape, SIZE, Cache.usual()) is None


def test_an_edit_to_a_neighbouring_module_is_never_stale(capsys):
    saved("main.py", "from sizes import RADIUS\nprint('hello')\n" + DISC.format("RADIUS"))
    for radius in (11, 12):
        saved("sizes.py", f"RADIUS = {radius}")
        assert token_of("main.py").body.swept_diameter == pytest.approx(2 * radius, abs=1e-3)
    assert capsys.readouterr().out == ""  # which belongs to --json


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (DISC.format("1 / 0"), r"a\.py, line 4: ZeroDivisionError.*\n.*circle\(1 / 0\)"),
        (DISC.format(5).rstrip() + ".edges().fillet(99)", r"a\.py, line 4: "),
        ("\n\ndef token(size:\n", r"a\.py, line 3: "),
        ("import sys\nsys.exit()", r"a\.py, line 2: SystemExit"),
        ("result = 1", r"no function token\(size\)"),
        ("def token(): pass", "takes 0 positional arguments"),
        ("def token(size): pass", "returned nothing"),
        ("import trimesh\ndef token(size): return trimesh.Trimesh()", "has no faces"),
        (DISC.replace(".extrude(size.height)", "").format(5), "returned no solid"),
    ],
)
def test_an_error_in_code_shows_where_it_is(code, message):
    with pytest.raises(InputError, match=message):
        token_of(saved("a.py", code))


def test_a_design_file_never_runs_code_by_itself(capsys):
    saved("own.py", "open('ran', 'w').close()\n" + DISC.format(12))
    saved("sogo.toml", '[tokens]\nshapes = ["own.py"]')
    assert (build("--out", "out"), main(["check"])) == (2, 2)
    assert "--allow-code" in capsys.readouterr().err
    assert not Path("ran").exists()
    assert build("--out", "out", "--allow-code") == 0
    assert Path("ran").exists()


def test_an_installed_package_adds_a_shape_but_replaces_none(monkeypatch, tmp_path):
    Path("discs-1.dist-info").mkdir()
    saved("discs-1.dist-info/METADATA", "Name: discs\nVersion: 1\n")
    entries = "[sogo_cad.shapes]\nDisc = discs:token\ncube = discs:token\nbroken = nowhere:token"
    saved("discs-1.dist-info/entry_points.txt", entries)
    saved("discs.py", DISC.format(12))
    monkeypatch.syspath_prepend(tmp_path)
    assert {"ball", "disc"} <= set(shape_names())
    assert token_of("disc").body.swept_diameter == pytest.approx(24, abs=1e-3)
    assert token_of("cube").mesh.extents == (20, 20, 20)
    with pytest.raises(InputError, match=r"broken .*nowhere"):
        token_of("broken")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("barel", "Did you mean barrel"),
        ("dragon", "Did you mean Dragon.STL"),
        ("dragons.stl", "Did you mean Dragon.STL"),
        ("./", "is not a file"),
    ],
)
def test_a_wrong_source_is_refused_with_the_nearest_one(source, message):
    saved("Dragon.STL", binary_stl(messy.cube()))
    with pytest.raises(InputError, match=message):
        shape_of(source)


@pytest.mark.slow
def test_the_written_design_rebuilds_the_examples_and_notices_a_changed_source(capsys):
    shutil.copytree(EXAMPLES, "examples")
    assert build("--config", "examples/sogo.toml", "--out", "first", "--json") == 0
    assert json.loads(capsys.readouterr().out)["warnings"] == []
    again = ("--config", "first/sogo.toml", "--out", "second")
    stored, own = (Design.load(f"{folder}/sogo.toml") for folder in ("first", "examples"))
    for shape, original in zip(stored.tokens.shapes, own.tokens.shapes, strict=True):
        anew = make_token(shape, stored.dimensions.token, Cache(None))
        assert (
            anew.mesh.digest
            == make_token(original, own.dimensions.token, Cache.usual()).mesh.digest
        )
    source = Design.load("first/sogo.toml").tokens.shapes[0].path
    saved(source, binary_stl(messy.cube()))
    assert build(*again) == 2
    assert "pumpkin.stl has changed" in capsys.readouterr().err
    source.unlink()
    assert build(*again) == 2
    assert "pumpkin.stl does not exist" in capsys.readouterr().err


def test_the_manual_shows_the_example_code_as_it_is():
    manual = (EXAMPLES.parent / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
    assert (EXAMPLES / "twist.py").read_text(encoding="utf-8") in manual


def test_a_name_cannot_lead_out_of_the_folder():
    assert shape_of("text:../<b>").stem == "text-b"
    assert shape_of("cube", name="..\\..\\c:/up").stem == "c-up"


def test_a_new_clearance_does_not_repair_again_and_a_new_model_does(monkeypatch):
    repairs, real = [], repair.repair
    monkeypatch.setattr(repair, "repair", lambda *given: repairs.append(1) or real(*given))
    looser = CLASSIC.changed({"thread.clearance": 0.5}).dimensions.token
    name = saved("a.stl", binary_stl(messy.cube(3.21)))
    assert token_of(name, looser).body.volume < token_of(name).body.volume
    assert len(repairs) == 1
    saved(name, binary_stl(messy.ball()))
    assert token_of(name, fit="solid").body.swept_diameter == pytest.approx(20, abs=0.01)


def test_a_cached_token_loads_no_cad_or_mesh_library():
    sources = [
        "ball",
        "star",
        "text:A",
        str(EXAMPLES / "clover.svg"),
        str(EXAMPLES / "pumpkin.stl"),
    ]
    script = """
import sys
from sogo_cad import Design, cache
from sogo_cad.geometry import Cache
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.remix.token import make_token, resolve
cache._code = lambda: bytes.fromhex(sys.argv[1])  # the same, even while someone edits the package
for source in sys.argv[2:]:
    shape, _ = resolve(TokenShape.model_validate(source), False)
    print(make_token(shape, Design(format=1).dimensions.token, Cache.usual()).body.volume)
sys.exit(", ".join({"cadquery", "trimesh", "scipy", "shapely"} & set(sys.modules)) or 0)
"""
    volumes = [token_of(source).body.volume for source in sources]
    words = [sys.executable, "-c", script, cache._code().hex(), *sources]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert [float(line) for line in result.stdout.split()] == volumes
