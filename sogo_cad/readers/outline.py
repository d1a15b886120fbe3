"""A picture as the outline of a solid. A drawing of filled shapes keeps its own edges."""

import numpy as np
from manifold3d import CrossSection
from PIL import Image
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.bitmap import Crop
from sogo_cad.readers.picture import read_picture, reporting
from sogo_cad.readers.stripping import StrippedFile
from sogo_cad.readers.svg import FILLS_ALONE, Drawing
from sogo_cad.readers.svg_tree import parse

LIGHTNESS = np.array((0.3, 0.59, 0.11), np.float32)  # of red, green and blue
PAPER = 0.94  # lightness from which a fill counts as white
FAINT = 0.15  # opacity below which a fill is a shadow, or a frame for placing the icon
MOSTLY_FILLS = 0.85  # of a drawing's ink, so that its strokes are no more than thin borders


def read_outline(file: StrippedFile) -> tuple[CrossSection, tuple[str, ...]]:
    """What a solid token shows from above, with Y up; and notes."""
    if file.kind == "svg":
        with reporting(file):
            drawing = Drawing(parse(file.data), _ink_box)
            fills = drawing.drawn(FILLS_ALONE)
        ink, notes = _ink(drawing.image)
        filled = ink if fills == drawing.image else np.minimum(ink, _ink(fills)[0])
        # White is the paper of a print, unless it is the body that strokes enclose.
        if filled.sum() > MOSTLY_FILLS * ink.sum():
            return raster.traced(ink[::-1], 0).scale(1 / drawing.magnification), notes
    picture = read_picture(file)
    return raster.traced(picture.mask, 1.5), picture.notes


def _ink(image: Image.Image) -> tuple[Floats, tuple[str, ...]]:
    """How much of each pixel a drawing of filled shapes covers with colour; and notes."""
    pixels = np.asarray(image, np.float32) / 255
    colors, alpha = pixels[:, :, :3], pixels[:, :, 3]
    drawn = _cover(alpha, FAINT)
    ink = _cover(alpha * (1 - colors @ LIGHTNESS), 1 - PAPER) * (drawn > 0)
    if not ink.any():  # a white icon for a dark page
        return drawn, ()
    if (drawn > 0.5).mean() > 0.995:
        edge = np.concatenate([colors[0], colors[-1], colors[:, 0], colors[:, -1]])
        apart = _cover(np.abs(colors - np.median(edge, axis=0)).max(axis=2), 1 - PAPER)
        if ndimage.binary_erosion(np.minimum(ink, apart) > 0.5, iterations=2).any():
            return np.minimum(ink, apart), ("Left out the background that fills the page.",)
    if ndimage.binary_erosion(drawn - ink > 0.5).any():
        return ink, ("Took white shapes as holes.",)
    return drawn, ()


def _ink_box(page: Image.Image) -> Crop:
    """With a margin, so that a rectangle is not taken for the background."""
    ink = _ink(page)[0] > 0
    if not ink.any():
        return 0, 0, *page.size
    rows, columns = raster.bounding_box(ink)
    margin = 2 + max(rows.stop - rows.start, columns.stop - columns.start) // 50
    right, bottom = min(columns.stop + margin, page.width), min(rows.stop + margin, page.height)
    return max(columns.start - margin, 0), max(rows.start - margin, 0), right, bottom


def _cover(strength: Floats, least: float) -> Floats:
    """1 where the strength is above `least`. On the edge, the share of that just inside it."""
    inside = strength > least
    wide = np.pad(inside, 1, constant_values=True)
    surrounded = wide[:-2, 1:-1] & wide[2:, 1:-1] & wide[1:-1, :-2] & wide[1:-1, 2:]
    edge = np.nonzero(inside & ~surrounded)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(strength, 1, "edge"), (3, 3))
    cover = inside.astype(strength.dtype)
    cover[edge] = strength[edge] / around[edge].max(axis=(1, 2))
    return cover
