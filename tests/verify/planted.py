"""Plates with planted mistakes, sliced by PrusaSlicer and by CuraEngine."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
from curaengine import placed_meshes, slice_with_cura
from designs import CLASSIC
from prusa_slices import LOW_BOARD, QUICK

from sogo_cad import Design
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Maker
from sogo_cad.output.part_files import stl
from sogo_cad.parts.catalog import catalog
from sogo_cad.plates import by_plate, lay_out
from sogo_cad.slicers.prusa.profile import with_quick_seams
from sogo_cad.slicers.threemf import threemf_for
from sogo_cad.verify.verify import _targets, verify

SMALL = {"board.size": 3, "tokens.height": 14, "board.pole_spacing": 24}
LAYERS = {"printer.layer_height": 0.25, "printer.first_layer_height": 0.25}
DESIGN = CLASSIC.changed(SMALL | LAYERS)
LOW = CLASSIC.changed(LOW_BOARD)
FLAGS = ["--preset", "classic"]
FLAGS += [word for key, value in (SMALL | LAYERS).items() for word in ("--set", f"{key}={value}")]

# Each mistake in PrusaSlicer's keys, and in Cura's.
KEYS = {
    "xy": (["xy_size_compensation"], ["xy_offset"]),
    "holes": ([], ["hole_xy_offset"]),
    "layers": (["layer_height", "first_layer_height"], ["layer_height", "layer_height_0"]),
    "walls": (["perimeters"], ["wall_line_count"]),
    "infill": (["fill_density"], ["infill_sparse_density"]),
    "supports": (["support_material"], ["support_enable"]),
}


def moved(mesh, turn=0, scale=1, mirror=False, flip=False):
    solid = mesh.manifold.scale(np.broadcast_to(scale, 3).tolist())
    solid = solid.mirror((1, 0, 0)) if mirror else solid
    return Mesh.of(solid.rotate((180 if flip else 0, 0, turn)))


def in_rows(meshes):
    """On the bed, four to a row and 2 mm apart."""
    step = max(max(mesh.extents[:2]) for mesh in meshes) + 2
    for number, mesh in enumerate(meshes):
        corner = np.array([30 + step * (number % 4), 30 + step * (number // 4), 0])
        yield Mesh.of(mesh.manifold.translate((corner - mesh.bounds[0]).tolist()))


def plate_3mf(slicer, name, design=DESIGN):
    """The file that `build` writes for this slicer, but with a seam that is quicker to place."""
    (plate,) = lay_out(Maker(design, Cache.usual()), by_plate(catalog(design))[name])
    return with_quick_seams(threemf_for(slicer, plate))


class Prusa:
    name, column = "prusa", 0

    def __init__(self, *program):
        self.program = program

    def meshes(self, meshes, **settings):
        placed = list(in_rows(meshes))
        offsets = np.cumsum([0, *(len(mesh.vertices) for mesh in placed)])
        faces = [mesh.faces + offset for mesh, offset in zip(placed, offsets, strict=False)]
        one = Mesh(np.concatenate([mesh.vertices for mesh in placed]), np.concatenate(faces))
        return self.file(stl(one), ".stl", **settings)

    def file(self, model, suffix=".3mf", **settings):
        own = QUICK | {"bed_shape": "0x0,250x0,250x250,0x250", "solid_infill_below_area": 0}
        own |= {"fill_density": 10, "perimeters": 2, "support_material_threshold": 60}
        own |= translated(self, settings)
        own["fill_density"] = f"{own['fill_density']}%"
        with tempfile.TemporaryDirectory() as scratch:
            source, config, output = (
                Path(scratch, n) for n in (f"in{suffix}", "in.ini", "o.gcode")
            )
            source.write_bytes(model)
            config.write_text("".join(f"{key} = {value}\n" for key, value in own.items()))
            words = ["-g", "--dont-arrange", "--load", config, "-o", output, source]
            subprocess.run([*self.program, *words], check=True, capture_output=True)
            return output.read_bytes()


class Cura:
    name, column = "cura", 1

    def __init__(self, **engine):
        self.engine = engine

    def meshes(self, meshes, **settings):
        return self._slice([(mesh, {}) for mesh in in_rows(meshes)], settings)

    def file(self, model, **settings):
        with tempfile.TemporaryFile() as file:
            file.write(model)
            return self._slice(placed_meshes(file), settings)

    def _slice(self, meshes, settings):
        own = {"support_angle": 30, "minimum_support_area": 0, "support_xy_distance": 0.3}
        return slice_with_cura(meshes, **self.engine, **own | translated(self, settings))


def translated(slicer, settings):
    result = {}
    for name, value in ({"layers": 0.25} | settings).items():
        result |= dict.fromkeys(KEYS[name][slicer.column] if name in KEYS else [name], value)
    return result


@cache
def _targets_of(design_json):
    return _targets(Maker(Design.model_validate_json(design_json), Cache.usual()))


def verified(gcode, design=DESIGN):
    """Each design's parts are cut into outlines once, and nobody looks at the picture."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch("sogo_cad.verify.picture._draw"),
        patch("sogo_cad.verify.verify._targets", lambda m: _targets_of(m.design.model_dump_json())),
    ):
        path = Path(scratch, "plate.gcode")
        path.write_bytes(gcode)
        return verify([path], design)


def causes(result):
    return sorted(finding.id for finding in result.findings)


def figures(part):
    return {m.id: m.measured for m in part.measurements}
