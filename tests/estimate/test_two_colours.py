"""What a second colour costs, and what is done to keep that down."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from manifold3d import Manifold
from saved_projects import bambu_project, prusa_project

from sogo_cad import Design
from sogo_cad.estimate import changing_layers, plate_cost
from sogo_cad.estimate.layers import layers_of, layers_reached
from sogo_cad.estimate.machines import plastic
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Accent, Made
from sogo_cad.output.costs import Estimate, plate_costs, setup_of
from sogo_cad.parameters.towers import Tower
from sogo_cad.parts.catalog import catalog
from sogo_cad.parts.printing import Zone
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.plates import lay_out
from sogo_cad.slicers.threemf import plate_files

BLOCK = Manifold.cube((20, 20, 10))
PATCH = Manifold.cube((10, 1, 4)).translate((5, 0, 2))  # in 20 layers
TEXT = {"source": "text:A", "accent": "white"}


def plates(design, blocker=None):
    """A block stands for every part, with a patch where the design has an accent."""

    def make(part):
        shape = getattr(part.recipe, "shape", None)
        if not shape or not shape.accent:
            return Made(Mesh.of(BLOCK))
        accent = Accent(Mesh.of(BLOCK - PATCH), Mesh.of(PATCH), shape.accent)
        return Made(Mesh.of(BLOCK), accent=accent, shape=shape, support_blocker=blocker)

    parts = [part for part in catalog(design) if part.group != "coupon"]
    return {p.name: p for p in lay_out(SimpleNamespace(design=design, make=make), parts)}


def design_for(printer, shape=TEXT, **more):
    return Design(printer={"name": printer, **more}, tokens={"shapes": [shape, "nut"]})


def cost(design, name):
    return plate_cost(plates(design)[name], setup_of(design.printer), Cache(None))


def estimate(design):
    return Estimate(design, plate_costs(plates(design).values(), design, Cache(None)))


def test_each_filament_has_its_own_walls():
    halves = [Mesh.of(half) for half in BLOCK.split_by_plane((1, 0, 0), 10)]
    zones = [Zone(0, 2, 0.2)]

    def volume(mesh, filaments=()):
        return plastic(layers_of(mesh, zones, 0.4, Cache(None), filaments))

    assert volume(Mesh.of(BLOCK), halves) == pytest.approx(sum(map(volume, halves)))


def test_only_layers_with_the_accent_change_and_each_once():
    two = Mesh.of(Manifold.cube((1, 1, 0.4)).translate((0, 0, 1)) + PATCH)
    assert layers_reached(two, 0.2) == [5, 6, *range(10, 30)]
    assert changing_layers([5, 6]) == [5, 6]
    assert changing_layers([5, 6, 7, 12]) == [5, 6, 7, 8, 12, 13]  # and back to the main colour
    assert changing_layers([]) == []


def test_a_plate_purges_as_much_as_one_token_and_each_further_plate_again():
    dark = {**TEXT, "accent": "black"}
    design, small = (design_for("bambu-p1s", dark, **more) for more in ({}, {"bed": [120] * 3}))
    one, all_32 = (cost(design, name) for name in ("token-text-A", "tokens-1-text-A"))
    assert (one.changes, one.purge) == (all_32.changes, all_32.purge)
    assert one.changes == 20
    assert one.purge == pytest.approx(20 * (280 + 30) * 1.24e-3, rel=0.1)
    count = sum(name.startswith("tokens-1") for name in plates(small))
    assert count > 1
    assert estimate(small).total.purge == pytest.approx(count * one.purge)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (TEXT, True),
        ({**TEXT, "accent": "black"}, False),  # it would show through the walls
        ({"source": "cat.stl", "fit": "solid", "accent": "white"}, False),  # and in the accent's
    ],
)
def test_infill_takes_the_purge_only_where_it_cannot_show(shape, expected):
    design = design_for("bambu-p1s", shape)
    name = f"tokens-1-{TokenShape(**shape).stem}"
    files = plate_files(plates(design)[name], None)

    def has(file, key):
        archive = zipfile.ZipFile(io.BytesIO(files[file]))
        return any(key in archive.read(member) for member in archive.namelist())

    assert has(f"{name}-bambu.3mf", b'"flush_into_infill" value="1"') == expected
    assert has(f"{name}-prusa.3mf", b'"wipe_into_infill" value="1"') == expected
    assert not has(f"{name}.3mf", b"into_infill")
    assert (cost(design, name).purge < 5) == expected


def test_token_to_try_is_in_one_colour_also_with_supports():
    laid_out = plates(design_for("bambu-p1s"), blocker=Mesh.of(PATCH))
    assert not laid_out["token-text-A"].items[0].accent
    assert laid_out["tokens-1-text-A"].items[0].accent


def test_printer_without_a_changer_has_one_colour_and_swaps_spools():
    design = design_for("ender-3")
    assert cost(design, "tokens-1-text-A") == cost(design, "tokens-2-nut")
    assert estimate(design).assumption.endswith("an Ender-3, with tokens in one colour.")
    plain, swapped = (cost(design.changed(c), "case") for c in ({}, {"case.accent": "red"}))
    assert (swapped.seconds - plain.seconds, swapped.changes) == (120, 0)


def test_sentence_names_the_changer_and_the_purge_that_the_total_includes():
    found = estimate(design_for("bambu-h2d"))
    assert found.assumption.endswith("with two nozzles, and includes 2 g of purge.")
    assert found.to_data()["changes"] == 20
    assert "purg" not in estimate(design_for("bambu-h2d", "ball")).assumption


def changer_of(project, name):
    return setup_of(Design(printer={"name": name, "project": str(Path(project))}).printer).changer


def test_bambu_project_gives_its_own_volumes_and_times():
    times = {"machine_load_filament_time": "11", "machine_unload_filament_time": "12"}
    project = bambu_project(flush_multiplier=["0.5"], grab_length=["10"], **times)
    changer = changer_of(project, "bambu-p1s")
    assert (changer.loading, changer.prime, changer.purge) == (23, 45, 0.5 * 400 - 24)
    two = bambu_project(nozzle_diameter=["0.4", "0.4"], machine_switch_extruder_time="7")
    assert (changer_of(two, "bambu-h2d").loading, changer_of(two, "bambu-h2d").purge) == (7, 0)


def test_timelapse_has_a_tower_in_every_layer():
    design = design_for("bambu-p1s", project=str(bambu_project(timelapse_type="1")))
    plate = replace(plates(design)["tokens-2-nut"], tower=Tower(0, 0, (0, 0, 30, 30)))
    found = plate_cost(plate, setup_of(design.printer), Cache(None))
    assert (found.changes, found.purge) == (0, pytest.approx((150 + 50 * 15) * 1.24e-3, abs=0.05))


def test_prusa_project_gives_its_own_volumes_and_times():
    assert changer_of(prusa_project(), "prusa-mk3s") is None
    two = {"nozzle_diameter": "0.4,0.4", "wipe_tower": "1"}
    assert changer_of(prusa_project(**two), "prusa-xl").purge == 0
    mmu = two | {
        "single_extruder_multi_material": "1",
        "multimaterial_purging": "80",
        "filament_purge_multiplier": "50%,50%",
        "wiping_volumes_matrix": "0,140,140,0",
        "filament_load_time": "10,10",
        "filament_unload_time": "8,8",
        "filament_ramming_parameters": '"250 100 40 40| 0.05 40";"250 100 40 40| 0.05 40"',
    }
    for custom, purge in (("0", 40), ("1", 140)):
        project = prusa_project(**mmu, wiping_volumes_use_custom_matrix=custom)
        changer = changer_of(project, "prusa-mk4s")
        assert (changer.loading, changer.prime, changer.purge) == (18, 15 + 20, purge - 15)
