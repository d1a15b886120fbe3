"""Room for the wipe tower, where each slicer puts it."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from manifold3d import Manifold
from saved_projects import bambu_project, ini_text, text_file

from sogo_cad import Design
from sogo_cad.geometry import Mesh
from sogo_cad.maker import Accent, Made
from sogo_cad.parameters.beds import PRINTERS
from sogo_cad.parts.catalog import catalog
from sogo_cad.plates import lay_out
from sogo_cad.slicers.projects import read_project
from sogo_cad.slicers.prusa.profile import with_quick_seams
from sogo_cad.slicers.threemf import threemf_for

TOKEN, CASE = (28.3, 28.3, 17), (140.6, 147, 81.4)
# The corner that the slicer states by default, and from there what the tower covers. Bambu Studio
# keeps its estimate of 20.3 mm (28.5 with two nozzles) 15 mm from the edges.
RIBBED, TWO_NOZZLES, PRUSA = (-3, -5, 24, 22), (-3, -5, 33, 31), (-2, -2, 62, 20)
USUAL = {
    "bambu-a1-mini": ((15, 144.7), RIBBED),
    "bambu-a1": ((15, 220.7), RIBBED),
    "bambu-a2l": ((15, 160), RIBBED),
    "bambu-p1s": ((165, 220.7), RIBBED),
    "bambu-h2d": ((165, 250), TWO_NOZZLES),
    "prusa-mk4s": ((180, 140), PRUSA),
    "prusa-xl": ((180, 140), PRUSA),
}


class Blocks:
    """Stands in for the maker, with a block for every part. Its front is the accent."""

    def __init__(self, design, size, has_accent):
        self.design, whole = design, Manifold.cube(size)
        front, back = whole.split_by_plane((0, -1, 0), -3)
        accent = Accent(Mesh.of(back), Mesh.of(front), "white") if has_accent else None
        self.made = Made(Mesh.of(whole), accent=accent)

    def make(self, part):
        return self.made


def plates_of(name, size, changes, has_accent=True, project=None):
    design = Design().changed(project.changes if project else {}).changed(changes)
    parts = [part for part in catalog(design) if part.plate == name]
    towers = project.config.tower_rules(design.printer) if project else None
    return lay_out(Blocks(design, size, has_accent), parts, towers=towers)


def covered(plate):
    (item,) = plate.items
    corners = [item.mesh.bounds @ pose[:2, :3].T + pose[:2, 3] for pose in item.poses]
    return shapely.union_all([shapely.MultiPoint(pair).envelope for pair in corners])


def tower_at(corner, reach):
    return shapely.box(*np.add(reach, np.tile(corner, 2)))


def assert_clear_when_centred(plates, printer):
    for plate in plates:
        parts = covered(plate)
        shift = np.subtract(PRINTERS[printer].middle, parts.envelope.centroid.coords[0])
        parts = shapely.transform(parts, lambda points, shift=shift: points + shift)
        assert parts.distance(tower_at(*USUAL[printer])) > 1.5


@pytest.mark.parametrize("size", [TOKEN, (22, 27, 17)])
@pytest.mark.parametrize("printer", USUAL)
def test_tokens_with_an_accent_go_round_the_tower_of_a_slicer_that_centres_them(printer, size):
    plates = plates_of("tokens-1-ball", size, {"printer.name": printer})
    assert sum(len(plate.items[0].spots) for plate in plates) == 32
    assert len(plates) == (2 if (printer, size) == ("bambu-a1-mini", TOKEN) else 1)
    assert_clear_when_centred(plates, printer)


@pytest.mark.parametrize("printer", ["bambu-p1s", "bambu-a1", "bambu-h2d", "prusa-mk4s"])
def test_plates_for_no_printer_suit_the_common_ones(printer):
    for size in (TOKEN, (22, 27, 17)):
        assert_clear_when_centred(plates_of("tokens-1-ball", size, {}), printer)


def test_plate_in_one_colour_leaves_no_room():
    (plate,) = plates_of("tokens-1-ball", (25, 25, 17), {"printer.name": "bambu-a1-mini"}, False)
    assert plate.tower is None


def test_case_that_fills_the_bed_takes_a_spool_swap_instead():
    changes = {"case.accent": "gold", "case.text": "Mia"}
    (plate,) = plates_of("case", CASE, changes | {"printer.name": "bambu-a1-mini"})
    assert (plate.tower, plate.items[0].accent) == (None, None)
    assert plate.items[0].swap
    assert "spool swap" in plate.warnings[0]
    (plate,) = plates_of("case", CASE, changes | {"printer.name": "bambu-p1s"})
    assert plate.items[0].accent
    assert_clear_when_centred([plate], "bambu-p1s")


@pytest.mark.parametrize("cause", ["timelapse_type", "enable_wrapping_detection"])
@pytest.mark.parametrize(("name", "size"), [("case", (190, 196, 81)), ("tokens-1-ball", TOKEN)])
def test_project_that_forces_a_tower_has_room_on_every_plate(cause, name, size):
    probed = ["153x256", "216x256", "216x235", "153x235"]
    path = bambu_project(**{cause: "1"}, wrapping_exclude_area=probed, prime_tower_rib_wall="1")
    (plate,) = plates_of(name, size, {}, False, read_project(path))
    corner = plate.tower.x, plate.tower.y
    assert 15 <= min(corner) <= max(corner) <= 256 - 15 - 20.3  # or the slicer would move it
    tower = tower_at(corner, RIBBED)
    assert tower.distance(covered(plate)) > 1.5
    assert not tower.intersects(shapely.box(0, 0, 18, 28))
    assert cause == "timelapse_type" or not tower.intersects(shapely.box(153, 235, 216, 256))


def test_a2l_keeps_its_tower_half_way_back_also_in_a_project():
    bed = {"printable_area": ["0x0", "330x0", "330x320", "0x320"], "bed_exclude_area": []}
    project = read_project(bambu_project(printer_model="Bambu Lab A2L", **bed))
    (plate,) = plates_of("case", (260, 266, 81), {}, project=project)
    assert plate.tower.y == 160
    assert tower_at((plate.tower.x, 160), (-3, -3, 38, 20)).distance(covered(plate)) > 1.5


def test_prusaslicer_prints_its_tower_in_the_room_that_is_left(prusa_slicer):
    changer = dict.fromkeys(("wipe_tower", "single_extruder_multi_material"), "1")
    changer |= {"use_relative_e_distances": "1", "layer_gcode": "G92 E0", "gcode_flavor": "marlin"}
    changer |= {"nozzle_diameter": "0.4,0.4", "first_layer_height": "0.2", "start_gcode": ""}
    changer |= {"single_extruder_multi_material_priming": "0", "skirts": "0"}
    project = read_project(text_file("mmu.ini", ini_text(**changer)))
    (plate,) = plates_of("case", (140, 147, 0.8), {}, project=project)
    (item,) = plate.items
    hollow = replace(item.zones[0], infill=0, top_skin=0, bottom_skin=0)  # to slice at once
    plate = replace(plate, items=(replace(item, zones=(hollow,)),))
    Path("a.3mf").write_bytes(with_quick_seams(threemf_for("prusa", plate)))
    Path("a.ini").write_text(project.config.with_tower(plate.tower).to_ini())
    command = [prusa_slicer, "-g", "--dont-arrange", "--load", "a.ini", "-o", "a.gcode", "a.3mf"]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    stretches = re.findall(r";TYPE:Wipe tower\n(.*?)(?=;TYPE:)", Path("a.gcode").read_text(), re.S)
    points = np.array(re.findall(r"G1 +X(\S+) Y(\S+) +E", "".join(stretches)), float)
    tower = shapely.MultiPoint(points).envelope
    assert tower.area > 60 * 10
    assert shapely.box(*plate.tower.room).intersection(shapely.box(0, 0, 250, 210)).covers(tower)
    assert tower.distance(covered(plate)) > 1.5
