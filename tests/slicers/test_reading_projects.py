"""--printer FILE: what is taken from a saved project or configuration, and what never is."""

import json
import math
import zipfile
from pathlib import Path

import pytest
from saved_projects import archive, bambu_project, ini_text, prusa_project, text_file

from sogo_cad import Design, InputError
from sogo_cad.parameters.beds import PRINTERS, Bed
from sogo_cad.slicers.projects import read_project


def printer(path):
    return Design().changed(read_project(path).changes).printer


def test_bambu_project_gives_the_whole_printer():
    found = printer(bambu_project())
    assert found.print_bed == Bed(256, 256, 250, excluded=((0, 0, 18, 28),))
    assert (found.nozzle, found.layer_height, found.first_layer_height) == (0.6, 0.25, 0.3)
    assert (found.name, found.material, found.speed) == ("bambu-p1s", "petg", "fast")
    assert (found.project, found.thickest_layer) == ("bambu.3mf", 0.42)
    assert read_project(bambu_project()).warnings == ()


@pytest.mark.parametrize(
    "save",
    [
        prusa_project,
        lambda: text_file("config.ini", ini_text()),
        lambda: text_file("config.txt", ini_text().replace("\n", "\r\n"), "utf-16"),
        lambda: text_file("stored.json", read_project(prusa_project()).to_bytes().decode()),
    ],
)
def test_prusaslicer_files_give_the_same_printer(save):
    found = printer(save())
    assert (found.name, found.print_bed) == ("prusa-mk3s", Bed(250, 210, 210))
    assert (found.first_layer_height, found.speed, found.material) == (0.3, "medium", "pla")
    assert found.project


@pytest.mark.parametrize("bundled", [False, True])
def test_exported_preset_gets_the_rest_from_its_parent_printer(bundled):
    preset = json.dumps({"inherits": "Bambu Lab X1 Carbon 0.6 nozzle", "printable_height": "256"})
    members = {"printer/mine.json": preset, "filament/pla.json": "{}"}
    path = archive("mine.bbscfg", members) if bundled else text_file("mine.json", preset)
    found = printer(path)
    assert found.print_bed == Bed(256, 256, 256, excluded=((0, 0, 18, 28),))
    assert (found.nozzle, found.project) == (0.6, None)
    assert "no set.3mf" in read_project(path).warnings[0]


def prusa_3_project(**sections):
    configuration = {
        "printer_settings": {
            "printer_technology": "FFF",
            "bed_shape": [[0.0, 0.0], [300.0, 0.0], [300.0, 300.0], [0.0, 300.0]],
            "max_print_height": 330.0,
            "start_gcode": "G28",
        },
        "print_settings": {
            "layer_height": 0.25,
            "first_layer_height": {"value": 120.0, "is_percent": True},
            "max_layer_height": 0.3,
            "default_acceleration": 500,
        },
        "toolprint_settings": {"max_layer_height": [None], "default_acceleration": [4000]},
        "filament_settings": {"filament_type": ["PETG"]},
    }
    tools = {"0": {"features": {"nozzle_diameter": 0.6}}}
    preset = {"hw_config": {"legacy_printer_model": "COREONEL", "tools": tools}}
    project = {"config_containers": [{"configuration": configuration | sections, "preset": preset}]}
    model = '<model><metadata name="Application">PrusaSlicer-3.0.0-alpha12</metadata></model>'
    members = {"3D/3dmodel.model": model, "Metadata/PrusaSlicer3_project.json": json.dumps(project)}
    return archive("three.3mf", members)


def test_prusaslicer_3_project_gives_the_printer_but_no_set():
    found = printer(prusa_3_project())
    assert (found.name, found.print_bed) == ("prusa-core-one-l", Bed(300, 300, 330))
    assert (found.nozzle, found.layer_height, found.first_layer_height) == (0.6, 0.25, 0.3)
    assert (found.material, found.speed, found.thickest_layer) == ("petg", "fast", 0.3)
    assert found.project is None
    (warning,) = read_project(prusa_3_project()).warnings
    assert "PrusaSlicer 3" in warning
    assert "Save Project As" not in warning


def test_area_of_the_clumping_detection_is_kept_free_while_that_is_on():
    area = {"wrapping_exclude_area": ["153x256", "216x256", "216x235", "153x235"]}
    assert printer(bambu_project(**area)).excluded == ((0, 0, 18, 28),)
    probing = printer(bambu_project(**area, enable_wrapping_detection="1"))
    assert probing.excluded[1:] == ((153, 235, 216, 256),)


def test_round_bed_gives_its_inscribed_square():
    turns = (math.radians(angle) for angle in range(0, 360, 5))
    shape = ",".join(f"{150 * math.cos(t):.3f}x{150 * math.sin(t):.3f}" for t in turns)
    bed = printer(prusa_project(bed_shape=shape)).print_bed
    assert (bed.width, bed.depth) == pytest.approx((150 * math.sqrt(2),) * 2, abs=0.02)
    assert bed.origin == pytest.approx((-bed.width / 2,) * 2, abs=0.02)


def test_two_nozzles_give_the_area_that_both_reach():
    path = bambu_project(
        printable_area=["0x0", "350x0", "350x320", "0x320"],
        printable_height="325",
        extruder_printable_area=["0x0,325x0,325x320,0x320", "25x0,350x0,350x320,25x320"],
        extruder_printable_height=["320", "325"],
        bed_exclude_area=[],
    )
    assert printer(path).print_bed == PRINTERS["bambu-h2d"] == Bed(300, 320, 320, (25, 0))


@pytest.mark.parametrize(
    ("points", "areas"),
    [
        ("0x0", set()),
        ("0x0 9x0 9x9 0x9 50x0 60x0 60x5 50x5", {(0, 0, 9, 9), (50, 0, 60, 5)}),
        (  # two areas, joined along the back edge
            "20x256 20x250 90x250 90x256 200x256 200x250 256x250 256x256 200x256",
            {(20, 250, 90, 256), (200, 250, 256, 256)},
        ),
        (  # a frame
            "0x0 256x0 256x256 0x256 0x0 2x2 2x254 254x254 254x2 2x2",
            {(0, 0, 2, 256), (2, 0, 254, 2), (2, 254, 254, 256), (254, 0, 256, 256)},
        ),
    ],
)
def test_excluded_polygon_is_covered_by_rectangles(points, areas):
    assert set(printer(bambu_project(bed_exclude_area=points.split())).excluded) == areas


@pytest.mark.parametrize(
    ("changes", "speed"),
    [
        ({"default_acceleration": "500"}, "slow"),
        ({"infill_acceleration": "4000"}, "fast"),
        ({"infill_acceleration": "4000", "machine_max_acceleration_x": "1000,960"}, "medium"),
        ({"default_acceleration": "0"}, None),
    ],
)
def test_speed_follows_the_accelerations(changes, speed):
    assert printer(prusa_project(**changes)).speed == speed


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda: bambu_project(filament_type=["TPU", "PLA"]), "TPU"),
        (lambda: prusa_project(nozzle_diameter="0.4,0.6"), "different sizes"),
        (lambda: prusa_project(post_process='"/bin/upload"'), "scripts"),
    ],
)
def test_warns_of(save, words):
    (warning,) = read_project(save()).warnings
    assert words in warning


@pytest.mark.parametrize(
    ("save", "words"),
    [
        (lambda: Path("none.3mf"), "does not exist"),
        (Path, "not a file"),
        (lambda: archive("a.3mf", {"3D/3dmodel.model": ""}), "no printer settings"),
        (lambda: archive("a.3mf", {"Cura/version.ini": ""}), "printer.bed="),
        (lambda: text_file("a.ini", "[print:mine]\nlayer_height = 0.2"), "config bundle"),
        (lambda: text_file("a.gcode", "G28\nG1 X0"), "line 1"),
        (lambda: text_file("a.json", '{"inherits": "Other 0.4 nozzle"}'), "size of a printer's"),
        (lambda: text_file("a.json", '{"a":' * 100_000), "not valid JSON"),
        (lambda: prusa_project(printer_technology="SLA"), "resin"),
        (lambda: prusa_3_project(printer_settings={"bed_shape": [[0], 7]}), "where a number"),
        (lambda: prusa_project(nozzle_diameter="1.2"), "0.2 to 0.8 mm"),
        (lambda: prusa_project(bed_shape="0x0,5x0,5x5,0x5"), "20 to 2000 mm"),
        (lambda: bambu_project(layer_height="nan"), "where a number belongs"),
        (lambda: bambu_project(notes=" " * 30_000_000), "over 2 MB"),
        (lambda: archive("a.3mf", {"a.json": " " * 999}, zipfile.ZIP_BZIP2), "packed in a way"),
    ],
)
def test_refuses_with_the_cause_and_the_cure(save, words):
    with pytest.raises(InputError, match="Save Project As") as error:
        read_project(save())
    assert words in str(error.value)
