"""Where each slicer looks for a plate's settings, filaments and supports.

PrusaSlicer is run. For the others, the files are read by the rules in their source.
"""

import io
import re
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from designs import CLASSIC
from manifold3d import Manifold

from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Accent, Maker
from sogo_cad.parameters.beds import Spot
from sogo_cad.parts.catalog import find
from sogo_cad.parts.printing import Zone
from sogo_cad.plates import Item, Plate, lay_out
from sogo_cad.slicers.package import MODEL, Package
from sogo_cad.slicers.prusa.profile import with_quick_seams
from sogo_cad.slicers.threemf import file_names, plate_files, threemf_for

SPOTS = (Spot(40, 50), Spot(80, 50))
PLAIN = Zone(10, 2, 0.2)
FINE = Zone(40, 5, 0.1, top_skin=0.5, bottom_skin=0.3, line_width=0.55, rectilinear=True)


def cylinder(radius, bottom, top):
    return Manifold.cylinder(top - bottom, radius, radius, 32).translate((0, 0, bottom))


# A mushroom, whose bore has a ledge that needs support as much as the cap does.
MUSHROOM = cylinder(8, 0, 4) + cylinder(12, 4, 6) - cylinder(5, 0, 3) - cylinder(2, 0, 6)
RIM = MUSHROOM - cylinder(10, 0, 6)
TOKEN = Item("a <token> & co", Mesh.of(MUSHROOM), "red", (PLAIN,), SPOTS)
TWO_COLOURS = replace(TOKEN, accent=Accent(Mesh.of(MUSHROOM - RIM), Mesh.of(RIM), "white"))
SUPPORTED = replace(TOKEN, support_blocker=Mesh.of(cylinder(5.5, -1, 7)))
BOTH = replace(TWO_COLOURS, support_blocker=SUPPORTED.support_blocker)
POST = Item("post", Mesh.of(cylinder(8, 0, 4)), "red", (FINE,), (Spot(120, 50),))
STEPPED = replace(POST, zones=(replace(PLAIN, top=2), FINE), spots=(Spot(160, 50),))


def xml(data, name):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return ElementTree.fromstring(archive.read(name))


def settings(element):
    return {entry.get("key"): entry.get("value") for entry in element.findall("metadata")}


def bambu_objects(data):
    """Each build item's object: its settings, parts and height ranges, which go by position."""
    model = xml(data, "3D/3dmodel.model")
    built = [item.get("objectid") for item in model.iterfind(".//{*}item")]
    assert len(set(built)) == len(built), "instances would be split, and lose their settings"
    config, ranges = (
        xml(data, f"Metadata/{name}")
        for name in ("model_settings.config", "layer_config_ranges.xml")
    )
    for position, number in enumerate(built, 1):
        entry = config.find(f"object[@id='{number}']")
        components = model.iterfind(f".//{{*}}object[@id='{number}']//{{*}}component")
        parts = [entry.find(f"part[@id='{part.get('objectid')}']") for part in components]
        yield (
            settings(entry),
            [(part.get("subtype"), settings(part).get("extruder")) for part in parts],
            [
                {option.get("opt_key"): option.text for option in span}
                for span in ranges.find(f"object[@id='{position}']")
            ],
        )


def cura_objects(data):
    """For each build item, the settings of its meshes."""
    model = xml(data, "3D/3dmodel.model")
    objects = {entry.get("id"): entry for entry in model.iterfind(".//{*}object")}
    for item in model.iterfind(".//{*}item"):
        whole = objects[item.get("objectid")]
        meshes = [objects[c.get("objectid")] for c in whole.iterfind(".//{*}component")] or [whole]
        yield [
            {m.get("name").removeprefix("cura:"): m.text for m in mesh.iterfind(".//{*}metadata")}
            for mesh in meshes
        ]


@pytest.fixture
def sliced(prusa_slicer):
    def run(data, *flags, own_seams=False):
        """Each extruding move's end: x, y, z, tool, feature and line width."""
        Path("in.3mf").write_bytes(data if own_seams else with_quick_seams(data))
        decoys = ["--layer-height=0.3", "--fill-density=70%", "--seam-position=random"]
        fixed = ["--dont-arrange", "--skirts=0", "--first-layer-height=0.2", "-o", "out.gcode"]
        command = [prusa_slicer, "--export-gcode", *decoys, *fixed, *flags, "in.3mf"]
        subprocess.run(command, check=True, capture_output=True)
        moves, state = [], {";Z:": "0", "T": "0", ";TYPE:": "", ";WIDTH:": "0"}
        for line in Path("out.gcode").read_text("utf-8").splitlines():
            if match := re.match(r"(;Z:|T(?=\d)|;TYPE:|;WIDTH:)(.*)", line):
                state[match[1]] = match[2]
            elif match := re.match(r"G1 X(\S+) Y(\S+) E[\d.]", line):
                moves.append((*match.groups(), *state.values()))
        fields = {"x": float, "y": float, "z": float, "tool": int, "kind": "U30", "width": float}
        return np.array(moves, list(fields.items())).view(np.recarray)

    return run


def radius(moves):
    return np.min([np.hypot(moves.x - spot.x, moves.y - spot.y) for spot in SPOTS], axis=0)


@pytest.mark.parametrize(
    ("item", "endings"),
    [
        (TOKEN, [""]),
        (STEPPED, ["", "-cura"]),
        (replace(TOKEN, zones=(replace(PLAIN, layer_height=0.3, top=2), PLAIN)), [""]),
        (TWO_COLOURS, ["", "-prusa", "-bambu", "-cura"]),
        (BOTH, ["-prusa", "-bambu", "-cura"]),
    ],
)
def test_each_slicer_has_a_strict_file_without_colours_or_presets(item, endings):
    lib3mf = pytest.importorskip("lib3mf", reason="lib3mf has no wheel for this machine")
    plate = Plate("p", (item, POST))
    files = plate_files(plate, None)
    assert list(files) == [f"p{ending}.3mf" for ending in endings]
    for slicer, name in file_names(plate).items():
        assert files[name] == threemf_for(slicer, plate)
    for data in files.values():
        model = lib3mf.get_wrapper().CreateModel()
        reader = model.QueryReader("3mf")
        reader.SetStrictModeActive(True)
        reader.ReadFromBuffer(data)
        assert reader.GetWarningCount() == 0
        assert model.GetColorGroups().Count() == 0  # Bambu Studio would open a dialog
        meshes = model.GetMeshObjects()
        while meshes.MoveNext():
            assert meshes.GetCurrentMeshObject().IsManifoldAndOriented()
        presets = {"Metadata/project_settings.config", "Metadata/Slic3r_PE.config"}
        assert not presets & set(zipfile.ZipFile(io.BytesIO(data)).namelist())


def test_bambu_finds_the_zones_and_seam_of_every_copy():
    *tokens, stepped = bambu_objects(threemf_for("bambu", Plate("p", (TOKEN, STEPPED))))
    assert len(tokens) == 2
    for own, _, (zone,) in tokens:
        assert (own["name"], own["seam_position"]) == ("a <token> & co", "aligned")
        assert own["xy_hole_compensation"] == own["xy_contour_compensation"] == "0"
        assert own["enable_circle_compensation"] == "0"
        assert (zone["sparse_infill_density"], zone["wall_loops"]) == ("10%", "2")
        assert not {"sparse_infill_pattern", "outer_wall_line_width"} & set(zone)
    lower, upper = stepped[2]
    assert (lower["layer_height"], upper["layer_height"]) == ("0.2", "0.1")
    assert (upper["top_shell_layers"], upper["bottom_shell_layers"]) == ("5", "3")
    assert (upper["outer_wall_line_width"], upper["sparse_infill_pattern"]) == ("0.55", "zig-zag")


def test_bambu_finds_the_second_filament_and_the_blocker_of_every_copy():
    *tokens, post = bambu_objects(threemf_for("bambu", Plate("p", (BOTH, POST))))
    assert [own["enable_support"] for own, _, _ in tokens] == ["1", "1"]
    for _, parts, _ in tokens:
        assert parts == [("normal_part", "1"), ("normal_part", "2"), ("support_blocker", None)]
    assert "enable_support" not in post[0]


def test_cura_finds_settings_on_every_mesh():
    common = list(cura_objects(threemf_for("cura", Plate("p", (TOKEN, POST)))))
    assert [mesh["wall_line_count"] for (mesh,) in common] == ["2", "2", "5"]
    assert {(mesh["xy_offset"], mesh["hole_xy_offset"]) for (mesh,) in common} == {("0", "0")}
    first, second, (post, box) = cura_objects(threemf_for("cura", Plate("p", (BOTH, STEPPED))))
    assert first == second
    assert [mesh.get("extruder_nr") for mesh in first] == ["0", "1", None]
    assert [mesh.get("support_enable") for mesh in first] == ["True", "True", None]
    assert first[2] == {"anti_overhang_mesh": "True"}
    assert (post["infill_sparse_density"], box["infill_sparse_density"]) == ("40", "10")
    assert (post["wall_line_width_0"], post["infill_pattern"]) == ("0.55", "zigzag")
    assert (post["z_seam_type"], box["infill_mesh"]) == ("sharpest_corner", "True")


def test_prusaslicer_prints_each_item_with_its_own_zones(sliced):
    moves = sliced(threemf_for("prusa", Plate("p", (TOKEN, POST, STEPPED))), own_seams=True)

    def of(spot):
        return moves[abs(moves.x - spot.x) < 15]

    def steps(part):
        return set(np.diff(np.unique(part.z)).round(2).tolist())

    assert [steps(of(spot)) for spot in SPOTS] == [{0.2}, {0.2}]
    assert steps(of(STEPPED.spots[0])) == {0.2, 0.1}
    post = of(POST.spots[0])
    assert steps(post) == {0.1}
    walls = post[(post.z == 2) & np.isin(post.kind, ("Perimeter", "External perimeter"))]
    assert walls.width == pytest.approx(0.55, abs=0.01)
    assert np.ptp(np.hypot(walls.x - 120, walls.y - 50)) == pytest.approx(4 * 0.53, abs=0.1)
    sparse = post[post.kind == "Internal infill"].z
    assert sparse.min() == pytest.approx(0.5)  # above the first layer and two more
    assert sparse.max() == pytest.approx(4 - 0.5, abs=0.11)
    for spot in SPOTS:  # the first move of each outer wall follows the seam
        outer = of(spot)[(of(spot).kind == "External perimeter") & (radius(of(spot)) > 7.5)]
        starts = outer[np.unique(outer.z, return_index=True)[1]][2:18]
        assert np.hypot(np.diff(starts.x), np.diff(starts.y)).max() < 3.2


def test_prusaslicer_prints_the_accent_in_filament_2_or_else_in_the_only_one(sliced):
    data = threemf_for("prusa", Plate("p", (TWO_COLOURS,)))
    two = sliced(data, "--nozzle-diameter=0.4,0.4", "--filament-diameter=1.75,1.75")
    assert radius(two[two.tool == 0]).max() < 10
    assert radius(two[two.tool == 1]).min() > 9.9
    assert np.ptp(two[two.tool == 1].x) > 60  # both copies
    one = sliced(data, "--xy-size-compensation=0.3")  # which the file overrules
    assert set(one.tool) == {0}
    assert radius(one).max() == pytest.approx(radius(two).max(), abs=0.05)


def test_prusaslicer_supports_the_outside_and_never_the_bore(sliced):
    def supports(item):
        moves = sliced(threemf_for("prusa", Plate("p", (item,))))
        assert radius(moves[np.char.find(moves.kind, "Support") < 0]).min() > 1.9
        return moves[np.char.startswith(moves.kind, "Support")]

    outside = supports(SUPPORTED)
    assert radius(outside).min() > 8
    assert np.ptp(outside.x) > 60
    misplaced = Mesh.of(cylinder(1, 5, 7))
    assert radius(supports(replace(TOKEN, support_blocker=misplaced))).min() < 5


def test_repair_pole_gets_its_brim_from_the_file(sliced):
    design = CLASSIC.changed({"board.size": 3, "tokens.height": 12, "printer.layer_height": 0.3})
    (plate,) = lay_out(Maker(design, Cache.usual()), [find("pole", design)])
    data, (spot,) = threemf_for("prusa", plate), plate.items[0].spots
    moves = sliced(data, "--brim-width=0", "--brim-type=no_brim", "--perimeter-generator=classic")
    brim = moves[moves.kind == "Skirt/Brim"]
    # The base is 0.2 mm wider than the thread's radius of 5 mm.
    assert np.hypot(brim.x - spot.x, brim.y - spot.y).max() == pytest.approx(5.2 + 5, abs=0.7)
    ((own, _, _),) = bambu_objects(data)
    assert (own["brim_type"], own["brim_width"]) == ("outer_only", "5")


def test_numbers_in_a_3mf_are_those_that_python_formats():
    chance = np.random.default_rng(0)
    vertices = chance.normal(size=(9000, 3)) * 10.0 ** chance.integers(-7, 4, (9000, 3))
    vertices[0] = 0, 10, -0.999999
    mesh = Mesh(vertices.astype(np.float32), chance.integers(0, 9000, (9000, 3), np.uint32))
    package = Package("numbers")
    package.add_mesh("numbers", mesh)
    text = zipfile.ZipFile(io.BytesIO(package.to_bytes(None))).read(MODEL).decode()
    assert re.findall(r' [xyz]="(.*?)"', text) == [
        f"{n:.5f}" for n in mesh.vertices.ravel().tolist()
    ]
    assert re.findall(r' v\d="(.*?)"', text) == list(map(str, mesh.faces.ravel().tolist()))
