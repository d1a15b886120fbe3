"""`verify` on real output of PrusaSlicer and CuraEngine, sound and with each mistake planted."""

import math
import re

import pytest
from manifold3d import Manifold
from meshes import part_mesh
from planted import DESIGN, LAYERS, LOW, causes, figures, moved, plate_3mf, verified
from spoiling import edit, with_relative_feed

from sogo_cad import Design
from sogo_cad.design.presets import preset
from sogo_cad.geometry import Mesh
from sogo_cad.parts.catalog import catalog
from sogo_cad.plates import by_plate
from sogo_cad.slicers.moves import Feature
from sogo_cad.slicers.print_files import read_printout

WORDS = {
    "prusa": {"xy": "XY Size Compensation", "supports": "support material"},
    "cura": {"xy": "Horizontal Expansion", "supports": "Generate Support"},
}


def mesh(name, **changes):
    return part_mesh(name, DESIGN.changed({f"thread.{k}": v for k, v in changes.items()}))


@pytest.mark.slow
def test_sound_parts_are_found_however_they_stand(any_slicer):
    block = Mesh.of(Manifold.cube((16, 16, 14)) - Manifold.cylinder(14, 5.9).translate((8, 8, 0)))
    plate = [
        moved(mesh("ball"), turn=37),
        moved(mesh("ball"), turn=200, flip=True),
        moved(mesh("nut"), turn=-11),
        mesh("mount"),
        block,
    ]
    result = verified(any_slicer.meshes(plate))
    assert causes(result) == []
    (found,) = result.plates
    counts = {part.name: part.count for part in found.inspection.parts}
    assert counts == {"token-ball": 2, "token-nut": 1, "token": 1}
    assert found.inspection.other_objects == 1
    for part in found.inspection.parts:
        assert figures(part)["least-gap"] == pytest.approx(0.4, abs=0.04)
        assert figures(part)["stack-height"] == pytest.approx(42)
    assert len(result.warnings) == 2


def test_wide_lines_in_a_thin_ring_are_no_other_thread(prusa):
    """With a 0.6 mm nozzle, the ring's outside is printed close to the grooves of its bore."""
    wide = {"nozzle_diameter": 0.6, "perimeter_generator": "arachne"}
    gcode = prusa.meshes([mesh("coupon-ring-0.40")], **wide)
    result = verified(gcode)
    assert causes(result) == []
    assert figures(result.plates[0].inspection.parts[0])["lead"] == pytest.approx(30, rel=0.02)


@pytest.mark.parametrize(("nozzle", "filament"), [(0.8, 1.75), (0.8, 2.85), (0.22, 1.75)])
def test_curas_lines_are_read_whatever_the_nozzle_and_the_filament(cura, nozzle, filament):
    sizes = {"machine_nozzle_size": nozzle, "material_diameter": filament}
    result = verified(cura.meshes([mesh("nut")], walls=2, **sizes))
    assert causes(result) == []
    assert figures(result.plates[0].inspection.parts[0])["bore"] == pytest.approx(8.2, abs=0.1)


@pytest.mark.slow
def test_each_faulty_token_on_a_plate_gets_its_own_finding(any_slicer):
    plate = [
        mesh("ball"),
        moved(mesh("ball"), mirror=True, turn=10),
        moved(mesh("ball"), scale=0.99),
        mesh("ball", clearance=0.35),
        moved(mesh("nut"), scale=(1.01, 1.01, 1), turn=50),
        mesh("nut", pitch=12),
    ]
    found = {(f.part.split()[0], f.id): f for f in verified(any_slicer.meshes(plate)).findings}
    assert sorted(found) == [
        ("token-ball", "clearance"),
        ("token-ball", "mirrored"),
        ("token-ball", "scale"),
        ("token-nut", "other-design"),
        ("token-nut", "scale"),
    ]
    assert found["token-ball", "mirrored"].part == "token-ball (1 of 4)"
    assert "about 0.35 mm, not 0.40 mm" in found["token-ball", "clearance"].problem
    assert "scaled to 99" in found["token-ball", "scale"].problem
    assert found["token-ball", "clearance"].message.keys == ("thread.clearance",)
    assert "Mirror" in found["token-ball", "mirrored"].advice


@pytest.mark.parametrize(
    ("mistake", "value", "id"), [("xy", 0.05, "xy-compensation"), ("supports", 1, "supports")]
)
def test_a_harmful_setting_is_named_in_the_slicers_words(any_slicer, mistake, value, id):
    (finding,) = verified(any_slicer.meshes([mesh("nut")], **{mistake: value})).findings
    assert finding.id == id
    assert WORDS[any_slicer.name][mistake] in finding.advice


def test_small_nut_of_another_clearance_is_not_called_scaled(prusa):
    travel = DESIGN.changed(preset("travel") | {"tokens.shapes": "nut"})
    gcode = prusa.meshes([part_mesh("nut", travel)])
    assert causes(verified(gcode, travel.changed({"thread.clearance": 0.55}))) == ["clearance"]


def test_hole_compensation_is_told_from_another_clearance(cura):
    (finding,) = verified(cura.meshes([mesh("ball")], holes=0.1)).findings
    assert finding.id == "hole-compensation"
    assert re.search(r"0\.(19|20|21) mm too wide", finding.problem)  # 0.1 on each side
    assert "Hole Horizontal Expansion" in finding.advice


def test_layers_are_a_finding_only_if_they_break_the_set(any_slicer):
    # 50 of these layers make a token 14.1 mm high, so a stack takes 0.3 mm of the headroom.
    gcode = any_slicer.meshes([mesh("nut")], layers=0.282)
    roomy = verified(gcode)
    assert causes(roomy) == []
    assert "make a stack 42.30 mm high" in roomy.warnings[0]
    (finding,) = verified(gcode, DESIGN.changed({"case.headroom": 0.7})).findings
    assert finding.id == "layer-height"
    assert "stack-under-lid" in finding.problem
    assert "layer height" in finding.advice.lower()


@pytest.fixture(scope="module")
def board_gcode(cura):
    return with_relative_feed(cura.file(plate_3mf("cura", "board", LOW), infill=50, layers=0.3))


def test_layers_that_only_one_pole_lacks_are_found(board_gcode):
    ends = read_printout(board_gcode).moves.of(Feature.OUTER_WALL).end
    middle = (ends.min(axis=0) + ends.max(axis=0)) / 2

    def dry(move):
        return move[1] if math.dist(middle, (float(move[2]), float(move[3]))) < 12 else move[0]

    def without_the_middle_pole(layers):
        pattern = rb"(G1 [^\n]*?X([0-9.]+) Y([0-9.]+)) E[0-9.]+"
        return [re.sub(pattern, dry, layers[0]), *layers[1:]]

    (finding,) = verified(edit(without_the_middle_pole)(board_gcode), LOW).findings
    assert finding.problem == "Layers are missing from 1 of its poles."


def test_a_board_keeps_its_settings_from_its_file_for_cura(board_gcode):
    result = verified(board_gcode, LOW)
    assert (causes(result), result.warnings) == ([], ())
    (board,) = result.plates[0].inspection.parts
    assert figures(board)["plate-infill"] == pytest.approx(10, abs=1)
    assert figures(board)["pole-infill"] == pytest.approx(25, abs=4)
    assert (figures(board)["pole-walls"], figures(board)["shaft-walls"]) == (4, 2)


@pytest.mark.slow
def test_a_board_from_the_stl_has_lost_them(cura):
    board = moved(part_mesh("board", LOW), turn=30)
    (finding,) = verified(cura.meshes([board], infill=10, walls=2, layers=0.3), LOW).findings
    assert finding.id == "lost-settings"
    assert "walls of the poles 2, not 4" in finding.problem
    assert "infill in the poles" in finding.problem
    assert "Wall Line Count" in finding.advice


@pytest.mark.slow
@pytest.mark.parametrize("name", ["token-nut", "coupon"])
def test_curas_other_files_slice_as_designed(cura, name):
    design = Design().changed(LAYERS)
    result = verified(cura.file(plate_3mf("cura", name, design)), design)
    assert (causes(result), result.warnings) == ([], ())
    parts = [part.name for part in by_plate(catalog(design))[name]]
    assert result.plates[0].inspection.counts == dict.fromkeys(parts, 1)


def test_curas_raft_and_thick_filament_change_no_size(cura):
    gcode = cura.meshes([mesh("nut")], adhesion_type="raft", material_diameter=2.85, xy=0.1)
    # Cura's window appends the changed settings in pieces, which break anywhere.
    footer = rb'{"global_quality": "[values]\\nxy_off' + b"\n;SETTING_3 " + rb'set = 0.1\\n\\n"}'
    result = verified(gcode + b";SETTING_3 " + footer)
    (finding,) = result.findings
    assert "moved out by 0.10 mm" in finding.problem
    assert "xy_offset = 0.1" in finding.advice
    assert figures(result.plates[0].inspection.parts[0])["stack-height"] == pytest.approx(42)


@pytest.mark.slow
def test_screw_in_poles_with_cores_are_judged_like_fixed_ones(cura):
    design = LOW.changed({"board.pole_spacing": 25, "board.poles": "screw-in", "board.core": 3})
    plate, pole = part_mesh("board", design), part_mesh("pole", design)
    gcode = cura.meshes([moved(plate, turn=90), pole], walls=4, infill=10, top_layers=3, layers=0.3)
    sound = verified(gcode, design)
    assert (causes(sound), sound.plates[0].inspection.counts) == ([], {"board": 1, "pole": 1})
    assert figures(sound.plates[0].inspection.parts[0])["plate-infill"] == pytest.approx(10, abs=2)
    mirrored = re.sub(rb" X([0-9.]+)", lambda x: b" X%.3f" % (250 - float(x[1])), gcode)
    for faulty, expected in (
        (mirrored, [("board", "mirrored"), ("pole", "mirrored")]),
        (cura.meshes([pole], walls=2, infill=10, layers=0.3), [("pole", "lost-settings")]),
    ):
        assert [(f.part, f.id) for f in verified(faulty, design).findings] == expected


@pytest.mark.slow
def test_a_case_is_judged_with_other_lettering_too_and_for_its_swap_and_scale(cura):
    gcode = cura.file(plate_3mf("cura", "case", LOW), layers=0.3)
    sound = verified(gcode, LOW)
    assert (causes(sound), sound.warnings) == ([], ())
    lettered = verified(gcode, LOW.changed({"case.text": "Mira"}))
    assert causes(lettered) == []
    two_colours = LOW.changed({"case.accent": "red"})
    for layer, problems in (
        (1, []),
        (3, ["Its colour changes after 0.9 mm, not 0.4 mm."]),
        (999, ["It has no change of spool, so it would be of one colour."]),
    ):
        swapped = gcode.replace(b";LAYER:%d\n" % layer, b";LAYER:%d\nM600\n" % layer)
        assert [found.problem for found in verified(swapped, two_colours).findings] == problems
    scaled = re.sub(rb" ([XY])([0-9.]+)", lambda m: b" %s%.3f" % (m[1], 0.99 * float(m[2])), gcode)
    small = verified(scaled, LOW)
    assert causes(small) == ["scale"]
    for result in (sound, lettered, small):
        assert result.plates[0].inspection.counts == {"case": 1}
