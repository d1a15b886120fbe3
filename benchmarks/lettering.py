"""Whether engraved letters survive slicing, with and without widening. It needs PrusaSlicer.

One side of each token is sliced, and its beads are drawn at their widths. A cut through the
engraving shows how many of the grooves in a layer stay open by 0.9 nozzles, and how many of the
walls under two nozzles wide get plastic. A folder as the argument gets a picture of the cuts.
The names need fonts for Devanagari, Chinese and Thai.
"""

import re
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image, ImageDraw
from scipy import ndimage

from sogo_cad import Design
from sogo_cad.geometry import Cache, raster, widening
from sogo_cad.remix.token import make_token

PIXEL, LAYER = 0.025, 0.2  # mm
TEXTS = ("Emma", "محمد", "שרה", "प्रिया", "李明", "น้ำผึ้ง", "🦄")


def layers(vertices, faces, nozzle):
    """Each layer's beads, as (x0, y0, x1, y1, width)."""
    with tempfile.TemporaryDirectory() as folder:
        stl, gcode = Path(folder, "a.stl"), Path(folder, "a.gcode")
        trimesh.Trimesh(vertices + np.array([100, 100, 0]), faces).export(stl)
        options = f"--nozzle-diameter={nozzle} --layer-height={LAYER} --first-layer-height={LAYER}"
        options += " --dont-arrange --skirts=0 --use-relative-e-distances"
        command = ["prusa-slicer", "-g", stl, "-o", gcode, *options.split()]
        subprocess.run([*command, "--layer-gcode=G92 E0"], check=True, capture_output=True)
        found, at, width = [], {"X": 0.0, "Y": 0.0}, 0.0
        for line in gcode.read_text().splitlines():
            if line == ";LAYER_CHANGE":
                found.append([])
            elif line.startswith(";WIDTH:"):
                width = float(line[7:])
            elif line.startswith("G1 "):
                words = {k: float(v) for k, v in re.findall(r"([XYE])([-.\d]+)", line)}
                start, at = at, at | words
                if found and words.get("E", 0) > 0 and "X" in words:
                    found[-1].append((*(p[k] - 100 for p in (start, at) for k in "XY"), width))
    return found


def drawn(beads, left, bottom, columns, rows):
    image = Image.new("1", (columns, rows))
    pen = ImageDraw.Draw(image)
    for *ends, width in beads:
        points = [tuple(p) for p in (np.reshape(ends, (2, 2)) - (left, bottom)) / PIXEL]
        pen.line(points, 1, round(width / PIXEL))
        for point in points:
            pen.circle(point, width / PIXEL / 2 - 0.5, 1)
    return np.asarray(image)


def shares(designed, printed, nozzle):
    """Of the grooves and of the narrow walls, each as a run along one layer."""
    grooves, walls = [], []
    for wanted, got in zip(designed[4::8], printed[4::8], strict=True):
        open_runs = ndimage.label(~got)[0]
        widths = np.bincount(open_runs)[open_runs] * PIXEL * ~got
        for first, last in pairwise(np.flatnonzero(np.diff(wanted)) + 1):
            middle = (first + last) // 2
            if not wanted[middle]:
                grooves.append(widths[middle] >= 0.9 * nozzle)
            elif (last - first) * PIXEL < 2 * nozzle:
                walls.append(got[middle])
    return np.mean(grooves), np.mean(walls or [1])


def token_cut(text, nozzle):
    design = Design(tokens={"shapes": f"text:{text}"}, printer={"nozzle": nozzle})
    token = make_token(design.tokens.shapes[0], design.dimensions.token, Cache(None))
    y, shape = token.mesh.bounds[0, 1] + 0.3, (round(token.mesh.extents[2] / PIXEL), 640)
    wall = token.mesh.manifold.trim_by_plane((0, -1, 0), -y - 3).to_mesh64()
    sliced = layers(np.asarray(wall.vert_properties), np.asarray(wall.tri_verts), nozzle)
    rows = [drawn(beads, -8, y - 1, 640, 41)[40] for beads in sliced]
    side = token.mesh.manifold.rotate((-90, 0, 0)).slice(-y)
    designed = raster.filled(
        side.translate((0, -token.mesh.extents[2] / 2)).scale(1 / PIXEL), shape
    )
    printed = np.repeat(rows, round(LAYER / PIXEL), axis=0)[: shape[0]]
    return designed[::-1], printed[::-1], any("merge" in said for said in token.warnings)


def main():
    rows, whole = [], widening.widened
    for nozzle, is_widened in ((0.4, False), (0.4, True), (0.8, False), (0.8, True)):
        widening.widened = whole if is_widened else lambda art, nozzle, upright: art
        print(f"Nozzle {nozzle} mm, {'widened' if is_widened else 'as the font draws it'}")
        rows.append([])
        for text in TEXTS:
            designed, printed, is_warned = token_cut(text, nozzle)
            grooves, walls = shares(designed, printed, nozzle)
            print(f"  grooves {grooves:4.0%}, walls {walls:4.0%}, warned {is_warned:d}: {text}")
            rows[-1].append(printed)
    for folder in sys.argv[1:]:
        Image.fromarray(np.block(rows)).save(Path(folder, "tokens.png"))


if __name__ == "__main__":
    main()
