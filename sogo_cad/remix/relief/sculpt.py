"""A depth map as a bas-relief.

Scaling depths down evenly would flatten a face to nothing. So slopes are compressed instead, steep
ones most, and the heights that fit those slopes best are solved for. This follows Weyrich et al.,
"Digital Bas-Relief from 3D Scenes" (2007).
"""

import numpy as np
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.geometry.triangles import Floats
from sogo_cad.remix.relief.carving import MIN_AREA, Motif
from sogo_cad.remix.relief.emboss import MARGIN, color_levels
from sogo_cad.remix.relief.figure import color_edges

COMPRESSION = 2.5  # a slope s becomes log(1 + COMPRESSION * s) / COMPRESSION
CLIFF = 5.0  # a steeper slope is one part in front of another
STEP = 0.4  # mm that remain of a cliff
EDGE = 0.3  # the share of the relief's depth by which the outline stands out
DETAIL = 0.55  # mm: features of about this size are deepened
BOOST = 1.3
BUSY = 0.4  # a pattern is left out where this share of the pixels lies on its edges


def sculpted(depth: Floats, pixel: float, relief: float, colors: Floats | None = None) -> Motif:
    """`pixel` is the size of one in mm, and `relief` the greatest height."""
    depth = np.pad(depth, MARGIN, constant_values=-np.inf)
    seen = np.isfinite(depth)
    if not seen.any():
        return Motif(seen, np.zeros(seen.shape), seen)
    speck = MIN_AREA / pixel**2
    mask = ~raster.without_specks(~seen, speck)
    depth = raster.extended(depth, seen) * pixel
    # A plaque has so little depth that its lettering would not print.
    spread = float(np.ptp(np.percentile(depth[seen], (2, 98))))
    if spread > 1e-3:
        depth = depth * max(1.0, relief / spread)

    form = raster.integrated(*(_compressed(depth, mask, axis, pixel) for axis in (0, 1)))
    broad = raster.blurred_within(form, mask, 3 * DETAIL / pixel)
    detail = form - raster.blurred_within(form, mask, DETAIL / pixel)
    form = form - 0.35 * broad + 0.3 * np.tanh(BOOST * detail / 0.3)
    form = _scaled(form, mask, (1 - EDGE) * relief, 1.3)
    if colors is not None:
        colors = np.pad(colors, ((MARGIN,) * 2, (MARGIN,) * 2, (0, 0)), "edge")
        form = _scaled(form + _painted(colors, form, mask, pixel), mask, (1 - EDGE) * relief, 1)
    heights = np.maximum(form, -0.1) + max(EDGE * relief, min(1.0, relief) - form[mask].max())
    return Motif(mask, heights, mask)


def _scaled(form: Floats, mask: Mask, height: float, max_factor: float) -> Floats:
    low, high = np.percentile(form[mask], (1, 99.7))
    return np.asarray((form - low) * min(height / max(high - low, 1e-9), max_factor))


def _painted(colors: Floats, form: Floats, mask: Mask, pixel: float) -> Floats:
    """Steps between colours, where the shape itself shows no edge."""
    colors = ndimage.gaussian_filter(colors, (1, 1, 0))
    shaped = raster.grown(np.abs(form - raster.blurred_within(form, mask, 2)) > STEP / 6, 3)
    # Fur, scales and brickwork would hide the shape, so a busy pattern fades out.
    busy = raster.blurred_within(color_edges(colors).astype(float), mask, 1.5 / pixel)
    weights = np.clip((BUSY - busy) / (BUSY / 2), 0, 1) * ~shaped
    return color_levels(colors, mask, weights)


def _compressed(depth: Floats, mask: Mask, axis: int, pixel: float) -> Floats:
    """The difference in height from each pixel to the next along an axis."""
    slope = np.hypot(*np.gradient(depth)) / pixel
    rise = np.diff(depth, axis=axis)
    steep = np.maximum(np.delete(slope, 0, axis), np.delete(slope, -1, axis))
    steep = COMPRESSION * np.maximum(steep, 1e-9)
    cliff = np.maximum(np.abs(rise) - CLIFF * pixel, 0)
    rise = rise * np.log1p(steep) / steep * (cliff == 0) + np.sign(rise) * STEP * np.tanh(
        (cliff + CLIFF * pixel * (cliff > 0)) / STEP / 1.5
    )
    return np.asarray(rise * (np.delete(mask, 0, axis) & np.delete(mask, -1, axis)))
