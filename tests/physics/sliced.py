"""A part as PrusaSlicer's toolpaths draw it: layer by layer, and with a nozzle's round corners."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold, OpType

from sogo_cad.geometry import Mesh
from sogo_cad.output.part_files import stl
from sogo_cad.slicers.gcode import Feature, read_program
from sogo_cad.slicers.prusa.gcode import COMMENTS

LAYER = 0.2
BED_CENTRE = 100


def walls(program, part):
    """The outer walls of a part that stands on z = 0 and is centred, at the slicer's defaults."""
    with tempfile.TemporaryDirectory() as folder:
        model, gcode = Path(folder, "part.stl"), Path(folder, "part.gcode")
        model.write_bytes(stl(Mesh.of(part)))
        options = [f"--layer-height={LAYER}", f"--first-layer-height={LAYER}"]
        options += [f"--center={BED_CENTRE},{BED_CENTRE}", f"--output={gcode}"]
        options += ["--seam-position=rear"]  # far quicker than aligned
        subprocess.run([program, "-g", *options, model], check=True, capture_output=True)
        moves = read_program(gcode.read_bytes(), COMMENTS).moves.around(np.full(2, BED_CENTRE))
    return moves.of(Feature.OUTER_WALL, Feature.OVERHANG_WALL)


def section(layer):
    """What lies within the outermost wall, less the bore if there is one."""
    lines = shapely.linestrings(np.stack([layer.start, layer.end], axis=1))
    plastic = shapely.union_all(shapely.buffer(lines, layer.width / 2, quad_segs=3)).simplify(0.005)
    outer, *inner = sorted(shapely.get_parts(plastic), key=lambda loop: -loop.length)
    region = _inside(outer.exterior)
    if inner:
        region -= _inside(max(inner[0].interiors, key=lambda ring: ring.length))
    return region


def _inside(ring):
    return CrossSection([np.array((ring if ring.is_ccw else ring.reverse()).coords)[:-1]])


def as_sliced(program, part):
    moves = walls(program, part)
    layers = [
        # They overlap a little, so that they fuse.
        section(moves[moves.z == z]).extrude(LAYER + 1e-3).translate((0, 0, z - LAYER))
        for z in np.unique(moves.z)
    ]
    return Manifold.batch_boolean(layers, OpType.Add)
