"""A picture as the case's logo: in two tones, since the top has room for one level only."""

from pathlib import Path

import numpy as np
from manifold3d import CrossSection

from sogo_cad.cache import ByteCache
from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.geometry.widening import mask_outline
from sogo_cad.readers.picture import Picture, read_picture
from sogo_cad.readers.stripping import StrippedFile


def logo_outline(path: Path, width: float, height: float, line: float = 0.6) -> CrossSection:
    """The ink of an SVG or a bitmap, as large as fits `width` by `height` mm.

    It is centred on the origin, with Y up. Art in several colours becomes a drawing in lines of
    `line` mm: its dark parts, its outline, and the borders between its other colours.
    """
    picture = read_picture(StrippedFile(path, ByteCache(None)))
    rows, columns = picture.cover.shape
    pixel = min((width - line) / columns, (height - line) / rows)
    ink = picture.mask if picture.has_one_color else _line_drawing(picture, line / pixel)
    speck = (line / pixel) ** 2 / 8
    ink = ~raster.without_specks(~raster.without_specks(np.pad(ink, 2), speck), speck)
    return mask_outline(ink, pixel).simplify(0.02)


def _line_drawing(picture: Picture, line: float) -> Mask:
    dark = picture.darker(picture.mask)
    rim = picture.mask & (raster.distance_inside(picture.mask) <= line)
    borders = (raster.contrast(picture.colors, 3) > 15) & picture.mask & ~raster.grown(dark, 4)
    return dark | rim | raster.without_specks(borders, 3 * line**2)
