"""OpenCV's operations on masks, with NumPy's types. Row 0 is the top, and lengths are in pixels."""

import cv2
import numpy as np

from sogo_cad.geometry.raster import Mask


def disc(radius: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(round(radius), 1) + 1,) * 2)


def grown(mask: Mask, radius: float) -> Mask:
    return depth(~mask) <= radius


def shrunk(mask: Mask, radius: float) -> Mask:
    return depth(mask) > radius


def opened(mask: Mask, radius: float) -> Mask:
    return grown(shrunk(mask, radius), radius + 1) & mask


def closed(mask: Mask, radius: float) -> Mask:
    return ~opened(~mask, radius)


def depth(mask: Mask) -> np.ndarray:
    """How far each pixel is from the nearest one that is not set."""
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 5)


def pieces(mask: Mask) -> np.ndarray:
    """A number from 1 up for each connected piece, and 0 elsewhere."""
    return cv2.connectedComponents(mask.astype(np.uint8))[1]


def sums(labels: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Over each piece, and 0 for what is none."""
    inside = labels > 0
    return np.bincount(labels[inside], values[inside], labels.max() + 1)


def hull(mask: Mask) -> np.ndarray:
    return cv2.convexHull(cv2.findNonZero(mask.astype(np.uint8)))


def within(outline: np.ndarray, shape: tuple[int, ...]) -> Mask:
    return cv2.fillConvexPoly(np.zeros(shape[:2], np.uint8), outline, (1,)) > 0


def blurred(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma)


def fitted(values: np.ndarray, side: int) -> np.ndarray:
    """With its longer side of this length."""
    factor = side / max(values.shape[:2])
    return resized(values, tuple(max(round(factor * n), 1) for n in values.shape[:2]))


def resized(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if values.dtype == bool:
        return resized(values.astype(np.float32), shape) > 0.5
    method = cv2.INTER_AREA if shape[0] < len(values) else cv2.INTER_LINEAR
    return cv2.resize(values, (shape[1], shape[0]), interpolation=method)


def rim(shape: tuple[int, ...], width: int) -> Mask:
    mask = np.ones(shape[:2], bool)
    mask[width:-width, width:-width] = False
    return mask
