"""What spoils a print without changing a size: its layers, its commands and its makeup."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from manifold3d import Manifold
from meshes import part_mesh
from planted import DESIGN, causes, moved, verified
from spoiling import HARMLESS, WAYS, command, mapped, with_relative_feed

from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Made, Maker
from sogo_cad.parts.catalog import find
from sogo_cad.problems import InputError
from sogo_cad.slicers.gcode import read_program
from sogo_cad.slicers.print_files import read_printout
from sogo_cad.slicers.prusa.gcode import COMMENTS
from sogo_cad.verify.cases import room_for_the_plate
from sogo_cad.verify.findings import findings
from sogo_cad.verify.inspection import inspect
from sogo_cad.verify.targets import Target


@cache
def nut():
    return Target(find("nut", DESIGN), Maker(DESIGN, Cache.usual()))


@cache
def sliced_nut(slicer):
    return with_relative_feed(slicer.meshes([nut().mesh]))


def nut_with(copies=1, **made):
    """The nut, as if its design had given it more."""

    class Changed(Target):
        @property
        def made(self) -> Made:
            return replace(nut().made, **made)

    part = replace(nut().part, purpose="set" if copies > 1 else "spare")
    return Changed(part, Maker(DESIGN, Cache.usual()))


def inspected(gcode, target=None):
    return inspect(read_printout(gcode), DESIGN, [target or nut()])


def found(gcode, target=None):
    return [finding.id for finding in findings(inspected(gcode, target))]


@pytest.mark.parametrize("way", WAYS)
def test_a_spoiled_file_gets_one_finding_with_its_cause(prusa, way):
    spoil, id = WAYS[way]
    assert found(spoil(sliced_nut(prusa))) == [id]


@pytest.mark.parametrize("way", [way for way in WAYS if re.search("layer|raised|plastic", way)])
def test_so_it_does_where_the_height_and_width_of_lines_are_not_stated(cura, way):
    assert found(WAYS[way][0](sliced_nut(cura)))


def test_what_people_add_without_harm_is_no_finding(prusa):
    gcode = sliced_nut(prusa)
    for add in HARMLESS.values():
        gcode = add(gcode)
    assert found(gcode) == []


def test_relative_moves_that_stay_on_are_named(prusa):
    with pytest.raises(InputError, match="G91"):
        found(command(b"G91")(sliced_nut(prusa)))


@pytest.mark.parametrize(
    ("settings", "ids"),
    [
        ({"magic_spiralize": True}, ["vase"]),
        ({"top_layers": 0}, ["open"]),
        ({"bottom_layers": 0}, ["open"]),
        ({"walls": 1}, ["lost-settings"]),
        ({"adaptive_layer_height_enabled": True}, []),
    ],
    ids=str,
)
def test_settings_that_leave_the_outline_alone(cura, settings, ids):
    assert found(cura.meshes([nut().mesh], **settings)) == ids


@pytest.mark.parametrize(
    ("material", "heat", "problem", "warning"),
    [
        (b"PLA", b"M104 S270", "PLA needs 175 to 255 °C", ""),
        (b"PETG", b"M104 S195", "PETG needs 210 to 290 °C", ""),
        (b"PLA", b"M140 S110", "PLA goes soft", ""),
        (b"PETG", b"M104 S250", "", "sliced for PETG, and the design has PLA"),
        (b"", b"M104 S270", "", "not for PLA"),
    ],
)
def test_heat_must_suit_the_filament_that_the_file_names(prusa, material, heat, problem, warning):
    gcode = re.sub(rb"(?m)^M10[49].*", b"", sliced_nut(prusa))
    gcode = command(heat, 0)(gcode.replace(b"filament_type = PLA", b"filament_type = " + material))
    result = inspected(gcode)
    assert [problem in finding.problem for finding in findings(result)] == [True] * bool(problem)
    assert [warning in text for text in result.warnings] == [True] * bool(warning)


def test_a_token_needs_the_supports_and_the_infill_of_its_design(prusa, cura):
    arm = Manifold.cube((16, 6, 2)).translate((7, -3, 9))
    mesh = Mesh.of(nut().mesh.manifold + arm)
    body = replace(nut().made.body, overhang=90, closes_hollow=False)
    figure = nut_with(mesh=mesh, support_blocker=mesh, body=body)
    assert found(cura.meshes([mesh]), figure) == ["no-supports"]
    assert found(cura.meshes([mesh], supports=1, support_angle=80), figure) == []
    hollow = cura.meshes([mesh], supports=1, support_angle=80, infill=0)
    assert found(hollow, figure) == ["lost-settings"]


def test_a_lost_accent_stops_a_whole_plate_on_a_printer_that_could_print_it(prusa):
    one = sliced_nut(prusa)
    two = one.replace(b"filament_diameter = 1.75", b"filament_diameter = 1.75,1.75")
    plate, trial = nut_with(32, accent=object()), nut_with(accent=object())
    assert found(two, plate) == ["colour"]
    for result in (inspected(one, plate), inspected(two, trial)):
        assert findings(result) == []
        assert "without its accent" in result.warnings[0]
    tools = iter(range(10**6))
    both = re.sub(rb";TYPE:External perimeter", lambda m: b"T%d\n" % (next(tools) % 2) + m[0], two)
    both = re.sub(rb"(?m)^G1 X[^E\n]*\n", lambda m: m[0] + b"T%d\n" % (next(tools) % 2), both)
    assert found(both, plate) == []


def test_tokens_that_touch_are_named(cura):
    solid = nut().mesh.manifold
    pair = Mesh.of(solid + solid.translate((nut().mesh.extents[0] - 2, 0, 0)))
    assert "joined" in found(cura.meshes([pair]))


def test_what_is_off_the_bed_is_named(prusa):
    tower = command(b";TYPE:Wipe tower\nG1 X243 Y100\nG1 X270 E1")
    skirt = command(b";TYPE:Skirt/Brim\nG1 X5 Y100\nG1 X-2 E1")
    for gcode, words in (
        (tower(sliced_nut(prusa)), "tower for changing filament reaches 20.0 mm off the bed"),
        (skirt(sliced_nut(prusa)), "A skirt or a brim reaches 2.0 mm"),
        (mapped(sliced_nut(prusa), b"X", lambda x: x + 210), "A part reaches"),
    ):
        (finding,) = findings(inspected(gcode))
        assert (finding.id, words in finding.problem) == ("off-the-bed", True)


def test_the_rim_is_measured_at_its_innermost_line_however_many_lie_behind():
    size = DESIGN.dimensions.case
    lines = ["M83", ";LAYER_CHANGE", ";HEIGHT:0.2", ";WIDTH:0.4", f"G1 Z{size.height}"]
    for behind in (0.2, 0.6, 1.0, 1.4):
        x, y = size.half_width + behind, size.half_depth + behind
        corners = np.array([(1, -1), (-1, -1), (-1, 1), (1, 1)]) * (x, y)
        lines += [f"G1 X{x} Y{y}", *(f"G1 X{a} Y{b} E1" for a, b in corners)]
    room = room_for_the_plate(read_program("\n".join(lines).encode(), COMMENTS).moves, size)
    assert room == pytest.approx([2 * size.half_width, 2 * size.half_depth])


@pytest.mark.slow
def test_an_earlier_ring_is_known_from_the_record_or_from_its_name(cura):
    before = DESIGN
    ring = cura.meshes([moved(part_mesh("coupon-ring-0.30", before), turn=20)])
    change = {"key": "thread.clearance", "before": 0.4, "after": 0.5}
    record = {"coupon": before.tested, "ring": 0.45, "changes": [change]}
    answered = before.changed({"thread.clearance": 0.5, "calibration": record})
    same = verified(ring, answered)
    assert (causes(same), same.warnings) == ([], ())

    looser = {"thread.clearance": 0.45}
    named = re.sub(rb";MESH:.*stl", b";MESH:coupon-ring-0.30", ring)
    for gcode, design in ((ring, answered.changed(looser)), (named, before.changed(looser))):
        result = verified(gcode, design)
        assert causes(result) == []
        assert result.plates[0].inspection.counts == {"coupon-ring-0.30": 1}
        assert "earlier coupon" in result.warnings[0]
    (unknown,) = verified(ring, before.changed(looser)).findings
    assert "none of this design's rings" in unknown.problem

    (token,) = verified(sliced_nut(cura), answered).findings
    assert (token.id, "before the coupon was answered" in token.problem) == ("clearance", True)
