"""Operations on pictures held as arrays. Row 0 is the bottom, and lengths are in pixels."""

import numpy as np
from contourpy import contour_generator
from manifold3d import CrossSection
from numpy.typing import NDArray
from PIL import Image
from scipy import fft, ndimage

from sogo_cad.geometry.triangles import Floats

Mask = NDArray[np.bool_]


def blurred(values: Floats | Mask, sigma: float) -> Floats:
    return np.asarray(ndimage.gaussian_filter(values.astype(float), sigma, mode="nearest"))


def blurred_within(values: Floats, mask: Mask, sigma: float) -> Floats:
    """Blur that takes nothing from outside the mask."""
    return blurred(np.where(mask, values, 0), sigma) / np.maximum(blurred(mask, sigma), 1e-9)


def distance_inside(mask: Mask) -> Floats:
    """How far each pixel of the mask is from the nearest one outside it."""
    return np.asarray(ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1])


def grown(mask: Mask, radius: float) -> Mask:
    if not mask.any():
        return mask
    return np.asarray(ndimage.distance_transform_edt(~mask) <= radius)


def extended(values: Floats, mask: Mask) -> Floats:
    """Give each pixel outside the mask the value of the nearest one inside."""
    if mask.all() or not mask.any():
        return values
    nearest = ndimage.distance_transform_edt(~mask, return_distances=False, return_indices=True)
    return np.asarray(values[tuple(nearest)])


def without_specks(mask: Mask, area: float) -> Mask:
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    return np.asarray(mask & (np.bincount(labels.ravel()) >= area)[labels])


def bounding_box(mask: Mask) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def resized(values: Floats, width: int, height: int) -> Floats:
    """Of one channel, or of several along the last axis."""
    if values.ndim == 3:
        return np.dstack([resized(channel, width, height) for channel in np.moveaxis(values, 2, 0)])
    image = Image.fromarray(values.astype(np.float32))
    return np.asarray(image.resize((width, height), Image.Resampling.BICUBIC), float)


def traced(mask: Floats | Mask, smoothing: float = 1.0) -> CrossSection:
    """The mask's outline as smooth polygons, with the picture's centre at the origin.

    Shares of each pixel, in place of a mask, give an outline between pixels without smoothing.
    """
    margin = int(3 * smoothing) + 2
    field = blurred(np.pad(mask.astype(float), margin), smoothing)
    centre = (np.array(field.shape[::-1]) - 1) / 2
    loops = [np.asarray(line)[:-1] - centre for line in contour_generator(z=field).lines(0.499)]
    return CrossSection.even_odd([loop for loop in loops if len(loop) > 2]).simplify(0.2)


def filled(art: CrossSection, shape: tuple[int, ...]) -> Mask:
    """The pixels whose centres lie in an outline that is placed as `traced` places it."""
    crossings = np.zeros((shape[0], shape[1] + 1), np.uint8)
    if loops := [loop + (np.array(shape[::-1]) - 1) / 2 for loop in art.to_polygons()]:
        start, end = np.vstack(loops), np.vstack([np.roll(loop, -1, axis=0) for loop in loops])
        low, high = np.sort(np.ceil([start[:, 1], end[:, 1]]).clip(0, shape[0]).astype(int), axis=0)
        edge = np.repeat(np.arange(len(start)), high - low)
        rows = np.arange(len(edge)) + (high - (high - low).cumsum())[edge]
        (x, y), (run, rise) = start[edge].T, (end - start)[edge].T
        columns = np.ceil(x + (rows - y) * run / rise).clip(0, shape[1]).astype(int)
        np.add.at(crossings, (rows, columns), 1)
    return np.asarray(crossings.cumsum(axis=1, dtype=np.uint8)[:, :-1] % 2 == 1)


def integrated(upward: Floats, rightward: Floats) -> Floats:
    """The heights whose differences are nearest to these: Poisson's equation, solved by DCT."""
    divergence = np.diff(np.pad(upward, ((1, 1), (0, 0))), axis=0)
    divergence += np.diff(np.pad(rightward, ((0, 0), (1, 1))), axis=1)
    rows, columns = (2 * np.cos(np.pi * np.arange(n) / n) - 2 for n in divergence.shape)
    eigenvalues = rows[:, None] + columns
    eigenvalues[0, 0] = np.inf
    return np.asarray(fft.idctn(fft.dctn(divergence) / eigenvalues))


def contrast(colors: Floats, size: int) -> Floats:
    """How much the colours differ within a square of `size` around each pixel."""
    window = (size, size, 1)
    spread = ndimage.maximum_filter(colors, window) - ndimage.minimum_filter(colors, window)
    return np.asarray(np.linalg.norm(spread, axis=2))


def lab(rgb: np.ndarray) -> Floats:
    """sRGB bytes as CIELAB."""
    pixels = rgb.reshape(-1, 3)
    # Art has long runs of one colour, and each run is converted once.
    starts = np.flatnonzero(np.diff(pixels @ np.array((1 << 16, 1 << 8, 1)), prepend=-1))
    level = np.arange(256) / 255
    linear = np.where(level > 0.04045, ((level + 0.055) / 1.055) ** 2.4, level / 12.92)
    to_xyz = np.array(
        [(0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505)]
    )
    xyz = linear[pixels[starts]] @ (to_xyz / to_xyz.sum(axis=1, keepdims=True)).T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    runs = np.c_[116 * y - 16, 500 * (x - y), 200 * (y - z)]
    return np.repeat(runs, np.diff(starts, append=len(pixels)), axis=0).reshape(rgb.shape)
