"""The default set's own 3MF files, each sliced once."""

import io
import json
import re
import zipfile
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from physics.roofs import in_the_air
from prusa_slices import first_layer_rings, measured, prusa_moves

from sogo_cad import Design
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.parts.catalog import sliceable
from sogo_cad.slicers.moves import WALLS, Feature
from sogo_cad.slicers.prusa.profile import with_quick_seams
from sogo_cad.slicers.prusa.program import PrusaSlicer
from sogo_cad.verify.profile_plates import plates_for
from sogo_cad.verify.slice_set import slice_set
from sogo_cad.verify.toolpaths import within
from sogo_cad.verify.verify import verify

DESIGN = Design()
SIZE = DESIGN.dimensions
PARTS = {part.group for part in sliceable(DESIGN)}
TOKENS = ("tokens-1-ball", "tokens-2-nut")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="session")
def sliced(prusa_slicer, default_set):
    models, gcode = {}, {}

    class OnBuiltFiles(PrusaSlicer):
        def slice(self, name, threemf, config):
            models[name] = threemf
            threemf = with_quick_seams((default_set / f"{name}.3mf").read_bytes())
            quick = f"{config}resolution = 0.0125\n"  # the G-code is no finer than this anyway
            gcode[name] = super().slice(name, threemf, quick)
            return gcode[name]

    report, files = slice_set(DESIGN, OnBuiltFiles(Path(prusa_slicer)), None, PARTS)
    return SimpleNamespace(
        report=report, result=report.to_data(), files=files, models=models, gcode=gcode
    )


@pytest.fixture(scope="module")
def laid_out():
    return {plate.name: plate for plate in plates_for(Maker(DESIGN, Cache.usual()), PARTS, None)}


def test_every_3mf_for_prusaslicer_slices_as_designed(sliced):
    assert set(sliced.gcode) == {"coupon", "board", "case", *TOKENS}
    assert sliced.report.ok, sliced.report.text()
    assert not sliced.report.warnings


def test_slice_makes_the_plates_that_build_writes(sliced, default_set):
    for name, data in sliced.models.items():
        ours = zipfile.ZipFile(io.BytesIO(data))
        with zipfile.ZipFile(default_set / f"{name}.3mf") as built:
            for member in ("3D/3dmodel.model", "Metadata/Prusa_Slicer_layer_config_ranges.xml"):
                assert ours.read(member) == built.read(member)


def test_an_estimate_hands_out_no_gcode(sliced):
    assert sliced.files == {}


def test_plate_and_poles_get_their_own_infill(sliced):
    assert b"\n; fill_density = 50%\n" in sliced.gcode["board"]  # the decoy
    board = measured(sliced.result, "board")
    assert board["plate-infill"] == pytest.approx(10, abs=0.5)
    assert board["pole-infill"] == pytest.approx(25, abs=2.5)
    assert (board["pole-walls"], board["shaft-walls"]) == (4, 2)


@pytest.mark.parametrize("plate", TOKENS)
def test_a_stack_is_68_mm_and_the_gap_is_that_of_the_meshes_sections(sliced, laid_out, plate):
    board, token = (laid_out[name].items[0].mesh.manifold for name in ("board", plate))
    placed = token.rotate((0, 0, SIZE.token_turn(20))).translate(
        (*SIZE.board.poles[0], SIZE.seat_z + 20)
    )
    gaps = [
        shapely.distance(
            *(
                shapely.multilinestrings(list(map(shapely.LinearRing, part.slice(z).to_polygons())))
                for part in (board, placed)
            )
        )
        for z in SIZE.seat_z + np.arange(20.1, 37, 2.2)
    ]
    assert min(gaps) == pytest.approx(0.4, abs=0.02)
    found = measured(sliced.result, plate)
    assert found["least-gap"] == pytest.approx(min(gaps), abs=0.03)
    assert found["stack-height"] == 4 * 17


def test_the_widest_hollow_top_is_one_layer_of_short_bridges(sliced, laid_out):
    spot = laid_out[TOKENS[1]].items[0].spots[0]
    moves = prusa_moves(sliced.gcode[TOKENS[1]]).of(
        *WALLS, Feature.SPARSE_INFILL, Feature.SOLID_INFILL
    )
    assert not len(moves.of(Feature.SPARSE_INFILL))
    nut = within(moves, np.array([spot.x, spot.y]), 13)
    layers = [nut[nut.z == z] for z in np.unique(nut.z)[-6:]]
    bridges = []
    for below, layer in pairwise(layers):
        walls = layer.of(*WALLS)
        assert in_the_air(below, walls) == 0
        bridges.append(in_the_air(below, layer, held=walls))
    assert np.count_nonzero(bridges) == 1
    assert max(bridges) < 10  # docs/evidence/strength.md states 9 mm


def test_verify_passes_each_kind_of_thread_and_agrees_with_slice(sliced):
    files = [Path(f"{name}.gcode") for name in ("coupon", "board", TOKENS[1])]
    for file in files:
        file.write_bytes(sliced.gcode[file.stem])
    result = verify(files, DESIGN)
    assert (result.findings, result.warnings) == ([], ())
    plates = {plate.name: plate for plate in result.plates}
    reported = {plate.name: plate for plate in sliced.report.plates}
    for file in files:
        plate, verified = reported[file.stem], plates[file.name]
        assert (verified.seconds, verified.grams) == (plate.seconds, plate.grams)
        if plate.in_set:
            (part,) = verified.inspection.parts
            assert part.count == (32 if plate.name in TOKENS else 1)
            figures = {m.id: m.measured for m in part.measurements}
            assert figures == {m.id: m.measured for m in plate.measurements}
    rings = [part for part in plates["coupon.gcode"].inspection.parts if part.token]
    gaps = [m.measured for ring in rings for m in ring.measurements if m.id == "least-gap"]
    assert gaps == pytest.approx([0.3, 0.35, 0.4, 0.45, 0.5], abs=0.04)


@pytest.mark.parametrize("plate", TOKENS)
def test_every_token_stands_on_a_wide_ring(sliced, plate):
    assert b"\n; elefant_foot_compensation = 0.2\n" in sliced.gcode[plate]
    widths = first_layer_rings(prusa_moves(sliced.gcode[plate]))
    assert len(widths) == 32
    assert min(widths) >= 1.6


def grams_in(gcode):
    feed = float(re.search(rb"; filament used \[mm\] = (.*)", gcode)[1])
    return feed * np.pi / 4 * 1.75**2 * 1.24 / 1000


def test_the_set_is_under_375_g_and_29_and_a_half_hours(sliced):
    grams = sum(grams_in(sliced.gcode[name]) for name in ("board", "case", *TOKENS))
    assert sliced.report.grams == pytest.approx(grams, abs=0.3)
    assert grams < 375
    assert sliced.report.seconds < 29.5 * 3600


def test_builds_estimate_is_near_the_slicer_on_a_set_it_was_not_fitted_to(sliced, default_set):
    estimate = json.loads((default_set / "manifest.json").read_bytes())["estimate"]
    assert estimate["grams"] == pytest.approx(sliced.report.grams, rel=0.08)
    assert estimate["seconds"] == pytest.approx(sliced.report.seconds, rel=0.2)


def test_the_coupon_is_small_and_quick(sliced):
    (coupon,) = (plate for plate in sliced.report.plates if not plate.in_set)
    assert coupon.name == "coupon"
    assert coupon.grams < 20
    assert coupon.seconds < sliced.report.seconds / 10
