"""One swap of the spool colours the case's top, and one the poles. Nobody else's printer stops."""

import io
import re
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from manifold3d import Manifold
from saved_projects import bambu_project, prusa_project

from sogo_cad import Design
from sogo_cad.geometry import Mesh
from sogo_cad.maker import Accent
from sogo_cad.parameters.beds import Spot
from sogo_cad.parts.catalog import catalog, find
from sogo_cad.plates import Item, Plate
from sogo_cad.slicers.projects import read_project
from sogo_cad.slicers.threemf import plate_files
from sogo_cad.slicers.whole_set import plate_as_project, set_file

COLORED = Design().changed({"case.accent": "gold", "case.text": "Mia", "board.accent": "red"})
PRUSA_MEMBER = "Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml"
BAMBU_MEMBER = "Metadata/custom_gcode_per_layer.xml"


def plate(name, design=COLORED):
    """With the part's settings, but as a block that slices at once: wide below the swap's face."""
    part, face = find(name, design), {"case": 0.4, "board": 6.0}[name]
    low, post = Manifold.cube((20, 20, face), True), Manifold.cube((6, 6, 9), True)
    low, post = low.translate((0, 0, face / 2)), post.translate((0, 0, 4.5))
    accent = part.inlay and Accent(Mesh.of(post), Mesh.of(low - post), part.inlay.color)
    mesh, spots = Mesh.of(low + post), (Spot(100, 100),)
    return Plate(name, (Item(name, mesh, part.color, part.zones, spots, accent, swap=part.swap),))


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name).decode() for name in file.namelist() if "gcode" in name}


def test_only_a_second_colour_asks_for_a_swap():
    for changes in ({}, {"case.text": "Mia", "case.color": "red", "board.color": "blue"}):
        design = Design().changed(changes)
        assert not any(part.swap for part in catalog(design))
        assert not members(plate_files(plate("case", design), None)["case.3mf"])
    screw_in = catalog(COLORED.changed({"board.poles": "screw-in"}))
    assert [part.name for part in screw_in if part.swap] == ["case"]
    assert {part.color for part in screw_in if part.name == "pole"} == {COLORED.board.accent}


def test_files_for_a_filament_changer_do_not_stop():
    files = plate_files(plate("case"), None)
    stopping = {name: set(members(data)) for name, data in files.items() if members(data)}
    assert len(files) == 4
    assert stopping == {"case.3mf": {PRUSA_MEMBER, BAMBU_MEMBER}}


@pytest.mark.parametrize("name", ["case", "board"])
@pytest.mark.parametrize(("layer", "first"), [(0.2, 0.2), (0.12, 0.25), (0.28, 0.3)])
def test_prusaslicer_swaps_before_the_first_layer_above_the_face(prusa_slicer, name, layer, first):
    design = COLORED.changed({"printer.layer_height": layer, "printer.first_layer_height": first})
    Path("a.3mf").write_bytes(plate_files(plate(name, design), None)[f"{name}.3mf"])
    words = ["-g", "a.3mf", "--first-layer-height", str(first), "--skirts", "0", "-o", "a.gcode"]
    subprocess.run([prusa_slicer, *words], check=True, capture_output=True, timeout=300)
    _, *layers = Path("a.gcode").read_text().split(";LAYER_CHANGE")
    (number,) = (n for n, text in enumerate(layers, 1) if re.search("^M600", text, re.M))
    assert number == find(name, design).swap.layer

    def width(text):
        xs = [float(x) for x in re.findall(r"^G1 X(\S+) Y\S+ E", text, re.M)]
        return max(xs) - min(xs)

    assert width(layers[number - 2]) > 19 > 6 > width(layers[number - 1].partition("M600")[2])


def whole_set(path):
    project = read_project(path)
    plates = [(plate("board", Design()), "pla"), (plate("board"), "pla"), (plate("case"), "pla")]
    plates[0] = Plate("plain", plates[0][0].items), "pla"
    return members(set_file(project, Design().changed(project.changes).printer, plates)[0])


def test_prusa_project_with_one_filament_swaps_on_the_right_beds():
    beds = ElementTree.fromstring(f"<all>{whole_set(prusa_project())[PRUSA_MEMBER]}</all>")
    found = {bed.get("bed_idx"): [code.get("print_z") for code in bed.iter("code")] for bed in beds}
    assert found == {"0": [], "1": ["6.1"], "2": ["0.5"]}


def test_bambu_project_with_several_filaments_pauses_only_for_the_poles():
    (paused,) = ElementTree.fromstring(whole_set(bambu_project())[BAMBU_MEMBER])
    assert paused.find("plate_info").get("id") == "2"
    (pause,) = paused.iter("layer")
    assert (float(pause.get("top_z")), pause.get("type")) == (pytest.approx(6.2, abs=0.01), "1")


def test_with_a_project_the_plates_own_file_is_one_since_only_that_keeps_a_pause():
    board = replace(plate("board"), parts=(find("board", COLORED),))
    data = plate_as_project(read_project(bambu_project()).config, board, None)["board-bambu.3mf"]
    assert BAMBU_MEMBER in members(data)
    assert "Metadata/project_settings.config" in zipfile.ZipFile(io.BytesIO(data)).namelist()


@pytest.mark.parametrize("name", ["case", "board"])
@pytest.mark.parametrize(("layer", "first"), [(0.2, 0.2), (0.1, 0.2), (0.12, 0.25), (0.28, 0.3)])
def test_bambu_pause_is_nearest_to_the_top_of_the_first_layer_above_the_face(name, layer, first):
    design = COLORED.changed({"printer.layer_height": layer, "printer.first_layer_height": first})
    part, tops = find(name, design), [first]
    while tops[-1] < 8:
        tops.append(tops[-1] + next(z for z in part.zones if z.top > tops[-1] + 0.01).layer_height)
    document = members(plate_files(plate(name, design), None)[f"{name}.3mf"])[BAMBU_MEMBER]
    z = float(ElementTree.fromstring(document).find(".//layer").get("top_z"))
    (nearest, index), (second, _), *_ = sorted((abs(top - z), n) for n, top in enumerate(tops))
    assert second - nearest > 0.001  # or rounding would choose
    assert index + 1 == part.swap.layer
    assert (tops[index - 1] + tops[index]) / 2 > part.swap.height - 0.001
