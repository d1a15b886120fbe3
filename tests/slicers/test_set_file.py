"""set.3mf, read back by the slicers' rules."""

import io
import json
import random
import subprocess
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from manifold3d import Manifold
from saved_projects import BAMBU, PRUSA, SECRETS, bambu_project, ini_text, prusa_project, text_file

from sogo_cad import Design, InputError
from sogo_cad.geometry import Mesh
from sogo_cad.maker import Accent
from sogo_cad.parameters.beds import Spot
from sogo_cad.parameters.towers import Tower
from sogo_cad.parts.catalog import find
from sogo_cad.parts.printing import Zone
from sogo_cad.plates import Item, Plate
from sogo_cad.slicers.projects import read_project
from sogo_cad.slicers.whole_set import plate_as_project, set_file


def block(bottom, top):
    return Mesh.of(Manifold.cube((10, 10, top - bottom)).translate((-5, -5, bottom)))


def plate(name, color, copies, accent=None):
    spots = tuple(Spot(100 + 20 * n, 100) for n in range(copies))
    accent = accent and Accent(block(0, 1), block(1, 2), accent)
    return Plate(name, (Item(name, block(0, 2), color, (Zone(10, 2, 0.2),), spots, accent),))


PLATES = [
    plate("coupon", "gray", 1),
    plate("board", "gray", 1),
    plate("tokens-1", "red", 3),
    plate("tokens-2", "blue", 3, accent="white"),
    plate("case", "black", 1),
]


def written(path, plates=PLATES, material=None, changes=()):
    project = read_project(path)
    printer = Design().changed(project.changes).changed(dict(changes)).printer
    data, warnings = set_file(project, printer, [(p, material or printer.material) for p in plates])
    return data and zipfile.ZipFile(io.BytesIO(data)), warnings


def xml(file, name):
    return ElementTree.fromstring(file.read(name))


def settings(element):
    return {entry.get("key"): entry.get("value") for entry in element.findall("metadata")}


def places(file):
    items = xml(file, "3D/3dmodel.model").iterfind(".//{*}item")
    return [(i.get("objectid"), *map(float, i.get("transform").split()[9:11])) for i in items]


def bambu_settings(file):
    return json.loads(file.read("Metadata/project_settings.config"))


def filaments(file, member="Metadata/model_settings.config"):
    """For each name: the object's filament, and those of its parts."""
    return {
        settings(obj)["name"]: [
            int(number)
            for part in (obj, *obj.findall("part"), *obj.findall("volume"))
            if (number := settings(part).get("extruder"))
        ]
        for obj in xml(file, member).findall("object")
    }


def test_bambu_plates_are_named_in_order_and_hold_their_objects():
    file, warnings = written(bambu_project())
    assert warnings == []
    assert b'"Application">BambuStudio-02.01.00.59<' in file.read("3D/3dmodel.model")
    assert not any(SECRETS[3].encode() in file.read(name) for name in file.namelist())
    plates = xml(file, "Metadata/model_settings.config").findall("plate")
    names = [(settings(p)["plater_id"], settings(p)["plater_name"]) for p in plates]
    assert names == [(str(number), p.name) for number, p in enumerate(PLATES, 1)]
    where = {number: (x, y) for number, x, y in places(file)}
    corners = [(0, 0), (307.2, 0), (614.4, 0), (0, -307.2), (307.2, -307.2)]
    for entry, source, corner in zip(plates, PLATES, corners, strict=True):
        copies = [where.pop(settings(i)["object_id"]) for i in entry.findall("model_instance")]
        assert np.allclose(np.subtract(copies, corner), [(s.x, s.y) for s in source.items[0].spots])
    assert not where


def test_bambu_printer_gets_a_filament_for_each_colour_with_all_its_settings():
    file, _ = written(bambu_project())
    config, used = bambu_settings(file), filaments(file)
    colors = {name: [config["filament_colour"][n - 1] for n in used[name]] for name in used}
    assert colors["tokens-1"] == ["#FF0000"]
    assert colors["tokens-2"] == ["#0000FF", "#0000FF", "#FFFFFF"]
    assert colors["coupon"] == colors["board"] == ["#808080"]
    assert config["filament_type"] == ["PETG-CF", "PLA", *["PETG-CF"] * 4]
    assert 2 not in set().union(*used.values())
    assert config["hot_plate_temp"] == ["70", "55", *["70"] * 4]
    assert "".join(config["filament_self_index"]) == "11233445566"
    assert config["nozzle_temperature"] == ["250", "260", "220", *["250", "260"] * 4]
    assert len(config["filament_extruder_variant"]) == 11
    assert config["inherits_group"][-2:] == ["Generic PETG", "machine"]
    assert (len(config["inherits_group"]), len(config["flush_volumes_vector"])) == (8, 12)
    flush = np.array(config["flush_volumes_matrix"], int).reshape(6, 6)
    assert ((flush == 0) == np.eye(6)).all()
    for key in ("default_acceleration", "machine_start_gcode", "printable_area", "version"):
        assert config[key] == BAMBU[key]


def test_other_printers_keep_their_number_of_tools():
    file, warnings = written(bambu_project(printer_model="Other", filament_type=["PLA", "PLA"]))
    assert bambu_settings(file)["filament_colour"] == ["#FF0000", "#0000FF"]
    assert (filaments(file)["tokens-1"], filaments(file)["tokens-2"]) == ([1], [2, 2, 1])
    assert warnings == []
    file, (warning,) = written(prusa_project())
    assert set().union(*filaments(file, "Metadata/Slic3r_PE_model.config").values()) == {1}
    assert "too few filaments" in warning


def test_prusaslicer_beds_are_in_its_order_with_the_players_extruders():
    file, warnings = written(prusa_project(nozzle_diameter="0.4,0.4,0.4"))
    assert warnings == []
    firsts = {number: (x - 100, y - 100) for number, x, y in reversed(places(file))}
    steps = np.array([firsts[number] for number in sorted(firsts)]) / (347.95, 307.95)
    assert np.allclose(steps, [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0)], atol=1e-4)
    used = filaments(file, "Metadata/Slic3r_PE_model.config")
    assert (used["tokens-1"], used["tokens-2"]) == ([1], [2, 2, 3])
    assert b'extruder_colour = "#FF0000";"#0000FF";"#FFFFFF"' in file.read(
        "Metadata/Slic3r_PE.config"
    )


def test_each_plate_states_the_place_of_its_wipe_tower():
    plates = [PLATES[0], replace(PLATES[3], tower=Tower(15, 140.5, (8, 133, 46, 172)))]
    config = bambu_settings(written(bambu_project(), plates)[0])
    assert (config["wipe_tower_x"][1], config["wipe_tower_y"][1]) == ("15", "140.5")
    file, _ = written(prusa_project(), plates)
    tower = xml(file, "Metadata/Prusa_Slicer_wipe_tower_information.xml")
    assert list(tower.attrib.values()) == ["1", "15", "140.5", "0"]


def test_smooth_timelapse_stays_on_only_if_every_plate_has_room_for_its_tower():
    path = bambu_project(timelapse_type="1")
    roomy = [replace(plate, tower=Tower(165, 215, (158, 208, 196, 246))) for plate in PLATES]
    file, warnings = written(path, roomy)
    assert (bambu_settings(file)["timelapse_type"], warnings) == ("1", [])
    file, (warning,) = written(path, [*roomy[:-1], PLATES[-1]])
    assert bambu_settings(file)["timelapse_type"] == "0"
    assert "no smooth timelapse" in warning
    assert "beside the case" in warning


def test_mixed_filament_is_given_to_no_part():
    mixed = {"filament_is_mixed": ["0", "1"], "filament_mixed_components": ["", "1,1"]}
    same = {"filament_type": ["PLA", "PLA"], "filament_settings_id": ["My PLA", "My PLA"]}
    config = bambu_settings(written(bambu_project(**mixed, **same))[0])
    assert config["filament_is_mixed"] == ["0"] * 5
    assert config["filament_mixed_components"] == [""] * 5
    assert config["nozzle_temperature"] == ["250", "260"] * 5
    assert len(config["flush_volumes_matrix"]) == 25


def test_plate_in_two_colours_is_a_project_that_brings_its_second_filament():
    def files(path, source):
        source = replace(source, parts=(find("board", Design()),))
        return plate_as_project(read_project(path).config, source, None)

    path = bambu_project(filament_type=["PLA", "PETG"])
    file = zipfile.ZipFile(io.BytesIO(files(path, PLATES[3])["tokens-2-bambu.3mf"]))
    config, (main, _, accent) = bambu_settings(file), filaments(file)["tokens-2"]
    assert [config["filament_colour"][n - 1] for n in (main, accent)] == ["#0000FF", "#FFFFFF"]
    assert config["filament_type"][accent - 1] == "PLA"
    assert not files(path, PLATES[2])
    assert not files(prusa_project(), PLATES[3])


def test_prusaslicer_slices_it_with_the_users_settings_and_runs_no_script(prusa_slicer):
    subprocess.run([prusa_slicer, "--save", "all.ini"], check=True, capture_output=True)
    own = dict(line.split(" = ", 1) for line in Path("all.ini").read_text().splitlines()[1:])
    own |= PRUSA | {
        "post_process": "touch ran",
        "support_material": "1",
        "first_layer_height": "0.2",
    }
    file, warnings = written(text_file("mine.ini", ini_text(**own)), PLATES[2:3])
    Path("set.3mf").write_bytes(file.fp.getvalue())
    command = [prusa_slicer, "--export-gcode", "--dont-arrange", "-o", "set.gcode", "set.3mf"]
    subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    gcode = Path("set.gcode").read_text()
    for words in ("M104 S207", "M117 mini", "; support_material = 0", "; post_process = \n"):
        assert words in gcode
    assert warnings == ["Unlike your project, set.3mf has no supports."]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: written(bambu_project(), material="abs"), "no ABS filament"),
        (lambda: written(bambu_project(), changes={"printer.nozzle": 0.4}), "printer.nozzle"),
        (lambda: written(bambu_project(print_sequence="by object")), "no printing by object"),
        (lambda: written(prusa_project(version="2.8.1"), PLATES[:2]), "2.9 or later"),
        (lambda: written(prusa_project(), [replace(PLATES[0], name=n) for n in "0123456789"]), "9"),
    ],
)
def test_warns_of(make, words):
    (warning,) = make()[1]
    assert words in warning


ODD = ["", "0", "-1", "1e999", "1e-320", "x", "0x0", "%", '"', "\ud800", "\n", ",", "9" * 5000]


def read_and_write(path):
    with suppress(InputError):
        project = read_project(path)
        assert read_project(text_file("again.json", project.to_bytes().decode())).config.values
        written(path, PLATES[2:4])
        for rule in project.config.tower_rules(Design().changed(project.changes).printer):
            assert all(map(rule.bed.has_room, (tower.room for tower in rule.places(17))))
        return True
    return False


@pytest.mark.parametrize("save", [bambu_project, prusa_project])
def test_odd_values_give_a_set_or_a_clear_refusal(save):
    rng, outcomes = random.Random(1), []
    for _ in range(250):
        changes = {}
        for key in rng.sample(sorted(BAMBU if save is bambu_project else PRUSA), 2):
            lists = [[], rng.choices(ODD, k=3), [[]], {"a": 1}, None, 7, ["0x0", "30x9", "9x90"]]
            value = rng.choice(ODD + lists)
            changes[key] = value if save is bambu_project else ascii(value).strip("'")
        outcomes.append(read_and_write(save(**changes)))
    assert 20 < sum(outcomes) < 230


@pytest.mark.parametrize(
    "save", [bambu_project, prusa_project, lambda: text_file("a.ini", ini_text())]
)
def test_damaged_bytes_give_a_set_or_a_clear_refusal(save):
    rng, whole, outcomes = random.Random(2), save().read_bytes(), []
    for _ in range(200):
        data, at = bytearray(whole), rng.randrange(len(whole))
        data[at : at + rng.choice([1, 1, 1, 4, 9999])] = rng.randbytes(rng.choice([1, 1, 0, 4]))
        Path("damaged").write_bytes(data)
        outcomes.append(read_and_write(Path("damaged")))
    assert 0 < sum(outcomes) < 200
