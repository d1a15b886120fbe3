"""Depth maps of triangles. They need no closed mesh, so a relief needs no repair."""

from collections.abc import Iterator

import numpy as np

from sogo_cad.geometry.triangles import Floats, Indices

BATCH = 500_000  # rows or pixels drawn at a time, which bounds the memory
FLUSH = 0.02  # pixels


def depth_map(points: Floats, faces: Indices, shape: tuple[int, int]) -> Floats:
    """The largest Z over the centre of each pixel, or -inf. X and Y are in pixels."""
    return nearest_faces(points, faces, shape)[0]


def nearest_faces(points: Floats, faces: Indices, shape: tuple[int, int]) -> tuple[Floats, Indices]:
    """The depth map, and the face at each pixel or -1. Of two flush faces, the later one shows."""
    height, width = shape
    depth, nearest = np.full(height * width, -np.inf), np.full(height * width, -1)
    first, counts = _centres(points[:, 1], faces, height)
    # Most triangles of a scan lie between the centres of pixels.
    drawn = np.flatnonzero((counts > 0) & (_centres(points[:, 0], faces, width)[1] > 0))
    for batch in _batches(counts[drawn]):
        chosen = drawn[batch]
        corners = points[faces[chosen]]
        order = np.argsort(corners[:, :, 1], axis=1)
        corners = np.take_along_axis(corners, order[:, :, None], axis=1)
        owner, row = _ranges(first[chosen], counts[chosen])
        for span, column, z in _pixels(*_spans(corners[owner], np.add(row, 0.5)), width):
            pixel = row[span] * width + column
            np.maximum.at(depth, pixel, z)
            shows = z > depth[pixel] - FLUSH
            nearest[pixel[shows]] = chosen[owner[span[shows]]]
    return depth.reshape(shape), nearest.reshape(shape)


def _centres(values: Floats, faces: Indices, size: int) -> tuple[Indices, Indices]:
    """The first row or column whose centre each face reaches, and how many it does."""
    lines = np.ceil(values - 0.5).clip(0, size).astype(np.int32)
    a, b, c = (lines[faces[:, corner]] for corner in range(3))
    first = np.minimum(np.minimum(a, b), c)
    return first, np.maximum(np.maximum(a, b), c) - first


def _spans(corners: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The left and right ends of each triangle's cut at `y`. Corners are sorted by Y."""
    low, middle, high = corners.transpose(1, 0, 2)

    def cut(start: Floats, end: Floats) -> Floats:
        share = (y - start[:, 1]) / np.maximum(end[:, 1] - start[:, 1], 1e-12)
        return np.asarray(start + share[:, None] * (end - start))

    below = (y < middle[:, 1])[:, None]
    one, other = cut(low, high), cut(np.where(below, low, middle), np.where(below, middle, high))
    in_order = one[:, :1] < other[:, :1]
    return np.where(in_order, one, other), np.where(in_order, other, one)


def _pixels(left: Floats, right: Floats, width: int) -> Iterator[tuple[Indices, Indices, Floats]]:
    """The span, column and Z of each pixel, in batches."""
    first, last = (
        np.ceil(end[:, 0] - 0.5).clip(0, width).astype(np.int64) for end in (left, right)
    )
    slope = (right[:, 2] - left[:, 2]) / np.maximum(right[:, 0] - left[:, 0], 1e-12)
    for batch in _batches(last - first):
        owner, column = _ranges(first[batch], (last - first)[batch])
        owner += batch.start
        z = left[owner, 2] + slope[owner] * (column + 0.5 - left[owner, 0])
        yield owner, column, z


def _ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """All of range(start, start + count), one after another, and which range each is from."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(counts) + counts)[owner]


def _batches(counts: Indices) -> Iterator[slice]:
    ends = np.searchsorted(np.cumsum(counts), np.arange(BATCH, counts.sum(), BATCH)).tolist()
    for start, end in zip([0, *ends], [*ends, len(counts)], strict=True):
        yield slice(start, end)
