"""`sogo-cad slice` with PrusaSlicer, on a small design."""

import math
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from prusa_slices import (
    LOW,
    SMALL,
    failing,
    first_layer_rings,
    measured,
    needs_scripts,
    only_copies,
    prusa_moves,
    script,
    slice_small,
    write_profile,
)

from sogo_cad.cli import main
from sogo_cad.slicers.moves import Feature
from sogo_cad.slicers.prusa.profile import with_quick_seams
from sogo_cad.slicers.threemf import threemf_for

pytestmark = pytest.mark.usefixtures("prusa_slicer")

BOARD_AND_TOKENS = ("--only", "board,tokens")


@pytest.fixture(autouse=True)
def _one_token_a_plate():
    """The one furthest from the plate's middle, which is the first to leave the bed."""

    def outermost(spots):
        x, y = np.mean([(spot.x, spot.y) for spot in spots], axis=0)
        return (max(spots, key=lambda spot: math.hypot(spot.x - x, spot.y - y)),)

    with only_copies(outermost):
        yield


@pytest.fixture
def quick_seams(monkeypatch):
    """Aligned seams take most of the slicer's time. The remixed tokens below keep theirs."""
    monkeypatch.setattr(
        "sogo_cad.verify.slice_set.threemf_for",
        lambda slicer, plate: with_quick_seams(threemf_for(slicer, plate)),
    )


def test_without_a_profile_no_gcode_is_left(capsys, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    words = ["--only", "tokens", "--token", "nut", "--out", "out", "--verbose"]
    assert main(["slice", *SMALL, *LOW, *words]) == 0
    printed = capsys.readouterr()
    assert "Slicing tokens-2-nut" in printed.err
    for words in ("should fit", "In all", "height of a stack", "36.00 mm", "no G-code is kept"):
        assert words in " ".join(printed.out.split())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.usefixtures("quick_seams")
def test_a_profile_gives_gcode_for_its_own_bed_and_layers_with_nothing_private(capsys):
    round_bed = [(70 * math.cos(a), 70 * math.sin(a)) for a in np.arange(0, math.tau, 0.1)]
    path = write_profile(
        bed_shape=",".join(f"{x:.3f}x{y:.3f}" for x, y in round_bed),
        layer_height=0.28,
        first_layer_height="125%",
        start_gcode=r"G28 ; für Düse 0,4\nG1 Z0.2\nG1 X-90 Y-90\nG1 X90 E20 ; /home/robin/purge",
        end_gcode=r"{if printer_notes=~/.*HOT.*/}M104 S0{endif} ; C:\\Users\\robin\\new\nM84",
        printer_notes=r"lent by robin\nHOT",
        notes="robin's",
        print_host="robin.example.org",
        printhost_apikey="robin-123",
        bed_custom_texture="/Users/robin/bed.svg",
        output_filename_format="/Users/robin/[input_filename_base].gcode",
        use_relative_e_distances=1,
        layer_gcode="G92 E0",
        retract_lift=0.6,
        wipe=1,
        z_offset=0.15,
        extrusion_multiplier=1.2,
        filament_diameter=2.85,
        filament_density=1.1,
        filament_type="ASA",
        temperature=250,
        first_layer_temperature=250,
        fill_pattern="grid",
        raft_layers=2,
        brim_width=2,
        skirts=2,
        skirt_distance=2,
        complete_objects=1,
        binary_gcode=1,
        post_process="touch ran",
    )
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    infill = ("--infill", 100, "--pole-infill", 100)
    status, result = slice_small(
        capsys, "--profile", path, "--out", "out", *infill, *BOARD_AND_TOKENS
    )
    assert status == 0, result["verdict"]
    assert not Path("ran").exists()
    for words in ("post-processing", "one by one", "plain text", "printer.layer_height", "is ASA"):
        assert words in " ".join(result["warnings"])

    board = measured(result, "board")
    assert board["plate-infill"] == pytest.approx(100, abs=1)  # despite the profile's grid
    assert board["pole-infill"] == pytest.approx(100, abs=5)  # four or five lines cross a core
    assert (result["layer_height"], result["first_layer_height"]) == (0.28, 0.35)
    # The first is the raft's. On it lie 43 of 0.28, of which the last has its middle below 12 mm.
    assert measured(result, "tokens-1-ball")["stack-height"] == pytest.approx(3 * 43 * 0.28)
    assert sorted(map(Path, result["files"])) == sorted(Path("out").iterdir())
    assert len(result["files"]) == len(result["plates"])
    for plate, file in zip(result["plates"], result["files"], strict=True):
        gcode = Path(file).read_bytes()
        assert "für Düse".encode() in gcode
        assert b"\nG1 X90 E20 ; REMOVED\n" in gcode
        assert b"\nM104 S0 ; REMOVED\nM84\n" in gcode
        for private in ("robin", tempfile.gettempdir(), "touch ran"):
            assert private.encode() not in gcode
        moves = prusa_moves(gcode)
        assert np.hypot(*moves.end[moves.feature != Feature.CUSTOM].T).max() < 70
        grams = moves.feed.sum() * math.pi / 4 * 2.85**2 * 1.1 / 1000
        assert plate["grams"] == pytest.approx(grams, abs=0.3)


@pytest.mark.usefixtures("quick_seams")
def test_xy_compensation_is_caught_and_earlier_gcode_stays(capsys, monkeypatch):
    # As if the slicer had passed over the objects' own setting.
    monkeypatch.setattr("sogo_cad.slicers.prusa.threemf._COMPENSATIONS", ())
    earlier = Path("exports/gcode/board.gcode")
    earlier.parent.mkdir(parents=True)
    earlier.write_text("earlier")
    layers = {"layer_height": 0.3, "first_layer_height": 0.3}
    path = write_profile(xy_size_compensation=0.1, fill_pattern="cubic", **layers)
    status, result = slice_small(capsys, "--profile", path, *BOARD_AND_TOKENS, *LOW, "--infill", 20)
    assert status == 1
    assert measured(result, "board")["plate-infill"] == pytest.approx(20, rel=0.05)
    assert failing(result) == {
        "width",
        "depth",
        "outline",
        "holes",
        "pole",
        "pole-gap",
        "bore",
        "least-gap",
    }
    # Pole and token each grow by 0.1 mm into a clearance of 0.4.
    assert measured(result, "tokens-2-nut")["least-gap"] == pytest.approx(0.2, abs=0.04)
    assert "xy_size_compensation = 0.1" in result["verdict"]
    assert result["files"] == []
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_text() == "earlier"
    assert "from an earlier run" in result["warnings"][-1]


@pytest.mark.slow
@needs_scripts
def test_scaling_and_lost_infill_zones_are_caught(capsys, prusa_slicer):
    # PrusaSlicer 2.5 has no scaling in its profiles, so this one is told on its command line.
    careless = script(
        "import zipfile\n"
        "old = zipfile.ZipFile(sys.argv[-1])\n"
        "with zipfile.ZipFile('plain.3mf', 'w') as new:\n"
        "    for name in old.namelist():\n"
        "        if not name.startswith('Metadata/'):\n"
        "            new.writestr(name, old.read(name))\n"
        f"os.execv({prusa_slicer!r}, [*sys.argv[:-1], '--scale', '1.005', 'plain.3mf'])"
    )
    path = write_profile(layer_height=0.3, first_layer_height=0.3, solid_infill_below_area=0)
    words = ("--profile", path, "--slicer", careless, "--only", "board")
    status, result = slice_small(capsys, *words, *LOW)
    assert status == 1
    assert failing(result) - {"height", "outline"} == {
        "width",
        "depth",
        "plate-infill",
        "pole-infill",
        "pole-walls",
    }
    for words in ("scaled to 100.5 %", "walls of the poles 3, not 4", "> Perimeters"):
        assert words in result["verdict"]
    width = result["plates"][0]["measurements"][0]
    assert width["measured"] == pytest.approx(1.005 * width["expected"], abs=0.01)
    board = measured(result, "board")
    assert (board["plate-infill"], board["pole-infill"]) == pytest.approx((50, 50), abs=2.5)


@pytest.mark.usefixtures("quick_seams")
def test_plastic_where_none_belongs_is_caught(capsys):
    path = write_profile(
        layer_height=0.3,
        first_layer_height=0.3,
        support_material=1,
        support_material_threshold=60,
        support_material_extruder=2,
        support_material_interface_extruder=2,
        support_material_contact_distance=0,
        support_material_synchronize_layers=1,
        nozzle_diameter="0.4,0.4",
        filament_diameter="1.75,1.75",
        gcode_flavor="marlin",
        use_relative_e_distances=1,
        layer_gcode="G92 E0",
        wipe_tower=1,
        wipe_tower_x=100,
        wipe_tower_y=100,
        wipe_tower_width=120,
    )
    with only_copies(lambda spots: (replace(spots[0], x=150, y=102),)):
        status, result = slice_small(capsys, "--profile", path, "--only", "tokens", *LOW)
    assert status == 1
    assert failing(result) == {"support-in-thread", "tower-in-parts", "off-the-bed"}
    assert not Path("exports").exists()


@pytest.mark.slow
def test_a_remixed_token_stands_on_a_wide_ring(capsys):
    # Shapes so small that the mount alone touches the bed.
    shapes = 'tokens.shapes=[{source = "ball", scale = 0.9}, {source = "nut", scale = 0.7}]'
    path = write_profile(elefant_foot_compensation=0.2, skirts=0, layer_height=0.295)
    status, result = slice_small(capsys, "--profile", path, "--only", "tokens", "--set", shapes)
    assert status == 0, result["verdict"]
    for file in result["files"]:
        widths = first_layer_rings(prusa_moves(Path(file).read_bytes()))
        assert len(widths) == 1
        assert min(widths) >= 1.6


@pytest.mark.usefixtures("quick_seams")
def test_layers_that_break_a_check_are_refused(capsys):
    # 12 mm tokens slice to 12.14 mm, and three of them no longer leave the headroom.
    path = write_profile(layer_height=0.3, first_layer_height=0.14)
    tight = ("--set", "case.headroom=0.8", "--token", "nut")
    status, result = slice_small(capsys, "--profile", path, "--only", "tokens", *tight)
    assert (status, failing(result), result["files"]) == (1, set(), [])
    assert "layer heights the design fails stack-under-lid" in result["verdict"]
