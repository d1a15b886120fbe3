"""A motif, which is what a panel shows, and its solid on the first side of the body."""

from dataclasses import dataclass, replace

import numpy as np
from manifold3d import CrossSection, Manifold

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.geometry.triangles import Floats, Indices, to_manifold
from sogo_cad.geometry.widening import widened_mask, widened_relief
from sogo_cad.remix.relief.body import Body

MIN_AREA = 0.12  # mm². Smaller specks and holes are left out

STRIDE = 2  # pixels from one vertex of the mesh to the next
SOFTENING = 1.4  # pixels of blur, so that the grid does not show as teeth on an outline
BURIED = 0.25  # mm that the motif's ground lies below the panel
OVERHANG = 1.0  # mm outwards for each mm upwards: 45°
TOLERANCE = 0.02  # mm by which the mesh may depart from the heights
MAX_TRIANGLES = 12_000  # a busier motif gets a larger tolerance
UNEVEN = 0.004  # of the token's space, by which a motif's volume may depart from the mean
INLAY = 0.5  # mm that the second filament reaches below the panel


@dataclass(frozen=True, eq=False)
class Motif:
    """Arrays of one shape, to be centred on the panel."""

    mask: Mask  # the figure
    heights: Floats  # mm above the panel, where the mask is set
    accent: Mask  # what a second filament prints


def printable(motif: Motif, body: Body) -> tuple[Motif, list[CrossSection]]:
    """Widened to the nozzle, and its contour lines as they were."""
    pixel, nozzle = body.pixel, body.size.nozzle
    margin = int(0.8 * nozzle / pixel) + 2
    mask, accent = np.pad(motif.mask, margin), np.pad(motif.accent, margin)
    heights = np.pad(motif.heights, margin)
    is_whole = (accent == mask).all()
    heights, mask, contours = widened_relief(heights, mask, pixel, nozzle)
    accent = mask if is_whole else mask & widened_mask(accent, pixel, nozzle)
    return Motif(mask, heights, accent), contours


def balanced(motifs: list[Motif], body: Body) -> list[Motif]:
    """A bulky motif is made lower and a slight one higher, or the token would lean on its pole."""
    pixel = body.pixel
    volumes = np.array([motif.heights[motif.mask].sum() * pixel**2 for motif in motifs])
    means = (volumes + np.roll(volumes, 2)) / 2 if body.sides == 4 else volumes.mean()
    slack = UNEVEN * np.pi * body.reach**2 * body.size.height
    wanted = volumes.clip(means - slack, means + slack)
    factors = (np.maximum(wanted, 1e-9) / np.maximum(volumes, 1e-9)).clip(0.7, 1.4)
    return [
        motif if factor == 1 else replace(motif, heights=factor * motif.heights)
        for motif, factor in zip(motifs, factors, strict=True)
    ]


def figure(motif: Motif, body: Body) -> Manifold:
    """Its back and its ground lie inside the body."""
    pixel = body.pixel
    heights = np.where(motif.mask, motif.heights, -BURIED)
    below = max(int((body.pixels - len(heights)) / 2 - body.frame_width / pixel / 2), 0)
    heights = np.pad(heights, ((below, 4), (4, 4)), constant_values=-BURIED)
    rows, columns = heights.shape
    up = (np.arange(rows) - below - (len(motif.mask) - 1) / 2) * pixel
    x = (np.arange(columns) - (columns - 1) / 2) * pixel
    heights = raster.blurred(self_supporting(heights, OVERHANG * pixel), SOFTENING)
    # Near the bed there is no room for a slope below the figure, so it is cut back instead.
    ramp = 0.8 * body.frame_height + OVERHANG * (up + body.panel[1] / 2)
    heights = np.minimum(heights, np.minimum(ramp[:, None], body.headroom(x) - 3 * TOLERANCE))

    grid = np.dstack([*np.meshgrid(x, up), heights])[::STRIDE, ::STRIDE]
    grid[[0, -1], :, 2] = grid[:, [0, -1], 2] = -BURIED
    points = np.vstack([body.bent(grid.reshape(-1, 3)), (0, 0, body.size.height / 2)])
    solid = to_manifold(points, _faces(grid[:, :, 2])).simplify(TOLERANCE)
    return solid.simplify(1.5 * TOLERANCE) if solid.num_tri() > MAX_TRIANGLES else solid


def self_supporting(heights: Floats, step: float) -> Floats:
    """Raise each row to within `step` of the one above it."""
    ramp = step * np.arange(len(heights))[:, None]
    return np.asarray(np.maximum.accumulate((heights - ramp)[::-1])[::-1] + ramp)


def _faces(heights: Floats) -> Indices:
    """Two triangles a cell, and a fan from the grid's border to one more point behind it."""
    index, flat = np.arange(heights.size).reshape(heights.shape), heights.ravel()
    a, b, c, d = (
        corner.ravel()
        for corner in (index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1])
    )
    # The diagonal that follows a contour line leaves no notch in it.
    rising = (np.abs(flat[a] - flat[c]) <= np.abs(flat[b] - flat[d]))[:, None]
    first = np.where(rising, np.c_[a, b, c], np.c_[a, b, d])
    second = np.where(rising, np.c_[a, c, d], np.c_[b, c, d])
    border = np.r_[index[0, :-1], index[:-1, -1], index[-1, :0:-1], index[:0:-1, 0]]
    back = np.c_[np.roll(border, -1), border, np.full(len(border), heights.size)]
    return np.vstack([first, second, back])


def accent_region(motifs: list[Motif], body: Body) -> Manifold:
    """Where the token is of the second filament: the motifs, and a little way into the panels."""
    core = body.outline(-INLAY) + CrossSection.circle(body.size.mount_radius - INLAY, 96)
    return body.on_sides([_prism(motif, body) for motif in motifs]) - core.extrude(body.size.height)


def _prism(motif: Motif, body: Body) -> Manifold:
    pixel = body.pixel
    outline = raster.traced(motif.accent, 1.5).scale(pixel)
    # Drop what is narrower than a nozzle can draw, and take in the walls of what remains.
    outline = outline.offset(-0.15).offset(0.15 + 2 * pixel).simplify(0.01)
    half, chord = body.corner
    start = min(chord, float(body.panel_at(np.array(half))))
    prism = outline.extrude(body.reach - start + 1).translate((0, body.size.height / 2, start))
    return prism.rotate((90, 0, 0))
