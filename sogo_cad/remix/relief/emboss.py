"""Flat art as a relief. Colours become levels: dark lies deep, where shadow darkens it again."""

import numpy as np
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.picture import Picture
from sogo_cad.remix.relief.carving import MIN_AREA, Motif

STEP = 0.7  # mm between two colours that differ clearly
CLEAR = 22.0  # such a difference, in CIELAB
FAINT = 5.0  # a smaller difference over a few pixels is shading, not an edge
LOWEST = 0.45  # mm by which the darkest colour still stands out from the panel
MARGIN = 8  # pixels round the figure
PLAIN = 1.0  # mm: the height of art in one colour
DOME = 0.2  # the share of the relief's depth by which a wide figure swells towards its middle


def embossed(picture: Picture, pixel: float, relief: float, light_accent: bool) -> Motif:
    """`pixel` is the size of one in mm, and `relief` the greatest height."""
    speck = MIN_AREA / pixel**2
    # Hairlines are faint after scaling down, and still count.
    drawn = picture.mask | (ndimage.white_tophat(picture.cover, 5) > 0.2)
    drawn = raster.without_specks(np.pad(drawn, MARGIN), speck / 8)
    mask = ~raster.without_specks(~drawn, speck / 2)
    dome = DOME * relief
    swell = dome * _swell(mask, 3 / pixel)
    if not picture.mask.any() or picture.has_one_color:
        return Motif(mask, min(PLAIN, 0.75 * relief) + swell, mask)

    colors = np.pad(picture.colors, ((MARGIN,) * 2, (MARGIN,) * 2, (0, 0)), "edge")
    levels = color_levels(colors, mask)
    low, high = np.percentile(levels[mask], (0.3, 99.7))
    room = 0.95 * relief - dome - LOWEST
    heights = (levels.clip(low, high) - low) * min(room / max(high - low, 1e-9), 1.2)
    heights += max(LOWEST, min(PLAIN, relief) - heights[mask].max())
    heights += swell

    dark = np.pad(_dark_parts(picture, light_accent), MARGIN)
    wanted, other = (mask & ~dark, mask & dark) if light_accent else (mask & dark, mask & ~dark)
    return Motif(mask, heights, wanted if wanted.sum() > 0.05 * mask.sum() else other)


def _dark_parts(picture: Picture, light_accent: bool) -> Mask:
    """A light accent should show the figure's outline, so it takes the middle tones too."""
    dark = picture.darker(picture.mask)
    half = picture.mask.sum() / 2
    if light_accent and dark.sum() > half:
        darkest = raster.without_specks(ndimage.binary_opening(picture.darker(dark)), 30)
        if 0.02 * half < darkest.sum() < half:
            return darkest
    return dark


def color_levels(colors: Floats, mask: Mask, weights: Floats | float = 1) -> Floats:
    """Every clear edge gets the same step, so that red on orange shows like black on white."""
    contrast = raster.contrast(colors, 9)
    gain = weights * STEP * np.tanh(contrast / CLEAR) * contrast / (contrast**2 + FAINT**2)
    rises = []
    for axis in (0, 1):
        change = np.diff(colors, axis=axis)
        # Of two colours that are equally light, the warmer one is in front.
        direction = np.sign(change @ (1, 0.03, 0.05))
        inside = np.delete(mask, 0, axis) & np.delete(mask, -1, axis)
        edge_gain = np.minimum(np.delete(gain, 0, axis), np.delete(gain, -1, axis))
        rises.append(direction * np.linalg.norm(change, axis=2) * edge_gain * inside)
    # Outside the figure nothing rises, which holds its outline near one level.
    return raster.extended(raster.integrated(*rises), mask)


def _swell(mask: Mask, reach: float) -> Floats:
    """0 at the outline, and rising like a cushion to 1 at `reach` inside it."""
    inside = np.minimum(raster.blurred(raster.distance_inside(mask), reach / 8) / reach, 1)
    return np.asarray(inside * (2 - inside))
