"""Triangles as a file holds them: not yet known to be closed, or even connected."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sogo_cad.geometry.loops import edges, span
from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.limits import damaged, limit_triangles

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
# A row for each vertex: its colour from 0 to 1, its place in a texture, and that image's number.
Paint = NDArray[np.float32]
RGB, UV, IMAGE = slice(0, 3), slice(3, 5), 5
FAR = 100  # times a model's size


@dataclass(frozen=True)
class Surface:
    vertices: Floats  # (n, 3), in mm if the file names its unit
    faces: Ints  # (m, 3)
    notes: tuple[str, ...] = ()
    cutters: tuple["Surface", ...] = ()  # a slicer's negative volumes
    paint: Paint | None = None
    images: dict[int, bytes] = field(default_factory=dict)  # the textures, as PNG or JPEG files


@dataclass(frozen=True)
class ReadOptions:
    """See `read_surface`."""

    folder: Path | None = None
    object_name: str | None = None


def plain_paint(count: int, grey: float) -> Paint:
    return np.tile(np.array((grey, grey, grey, 0, 0, -1), np.float32), (count, 1))


def colors_of(paint: NDArray[np.floating], textures: dict[int, NDArray[np.uint8]]) -> Floats:
    """Each row's colour, with that of its place in a texture."""
    colors = paint[:, RGB].astype(np.float64)
    for number, image in textures.items():
        textured = paint[:, IMAGE] == number
        x, y = (paint[textured, UV] % 1 * image.shape[1::-1]).astype(int).T
        colors[textured] *= image[y % len(image), x % image.shape[1]] / 255
    return np.asarray(colors.clip(0, 1))


def check_indices(corners: Ints, vertex_count: int) -> None:
    if corners.size and (corners.min() < 0 or corners.max() >= vertex_count):
        raise damaged("a face uses a vertex that is not in the file")


def is_closed(faces: Ints) -> bool:
    """Is each edge run through as often one way as the other?"""
    starts, ends = edges(faces)
    return np.array_equal(np.sort(starts << 32 | ends), np.sort(ends << 32 | starts))


def compacted(surface: Surface) -> Surface:
    """Without the vertices that no face uses."""
    used = np.bincount(surface.faces.ravel(), minlength=len(surface.vertices)) > 0
    if used.all():
        return surface
    faces = (np.cumsum(used) - 1)[surface.faces]
    paint = None if surface.paint is None else surface.paint[used]
    return replace(surface, vertices=surface.vertices[used], faces=faces, paint=paint)


def single_precision(vertices: NDArray[np.floating]) -> NDArray[np.float32]:
    """As STL and glTF store them. A far model is brought near the origin, to keep its detail."""
    low, high = np.array([(column.min(), column.max()) for column in vertices.T]).T
    if (is_far := np.abs(low) > FAR * (high - low).max()).any():
        vertices = vertices - np.where(is_far, low, 0)
    return np.asarray(vertices.astype(np.float32, copy=False) + np.float32(0))  # never -0


def runs(surface: Surface, labels: NDArray[np.generic]) -> list[Surface]:
    """Split wherever the next face has another label, so that all keep their order."""
    starts = np.flatnonzero(labels[1:] != labels[:-1]) + 1
    return [compacted(replace(surface, faces=faces)) for faces in np.split(surface.faces, starts)]


def loose_triangles(corners: NDArray[np.floating]) -> Surface:
    vertices = corners.astype(np.float64, copy=False).reshape(-1, 3)
    return Surface(vertices, np.arange(len(vertices)).reshape(-1, 3))


def combined(surfaces: Sequence[Surface]) -> Surface:
    if len(surfaces) == 1:
        return Surface(surfaces[0].vertices, surfaces[0].faces, paint=surfaces[0].paint)
    starts = np.cumsum([0] + [len(surface.vertices) for surface in surfaces])
    faces = [surface.faces + start for surface, start in zip(surfaces, starts, strict=False)]
    paints = [surface.paint for surface in surfaces if surface.paint is not None]
    return Surface(
        np.vstack([np.empty((0, 3)), *(surface.vertices for surface in surfaces)]),
        np.vstack([np.empty((0, 3), np.int64), *faces]),
        paint=np.vstack(paints) if 0 < len(paints) == len(surfaces) else None,
    )


def moved(surface: Surface, matrix: Floats) -> Surface:
    """Apply a 4 x 4 matrix. Faces keep pointing outward through a mirror."""
    mirrors = np.linalg.det(matrix[:3, :3]) < 0
    vertices = surface.vertices @ matrix[:3, :3].T + matrix[:3, 3]
    return Surface(
        vertices, surface.faces[:, ::-1] if mirrors else surface.faces, paint=surface.paint
    )


def triangulated(
    vertices: Floats, corners: Ints, counts: Ints, paint: Paint | None = None
) -> Surface:
    """Polygons to triangles. `corners` runs through them all, and `counts` has their lengths."""
    limit_triangles(int(np.maximum(counts - 2, 0).sum()))
    check_indices(corners, len(vertices))
    if (counts == 3).all():
        return Surface(vertices, corners.reshape(-1, 3), paint=paint)
    starts = np.cumsum(counts) - counts
    faces = [np.empty((0, 3), np.int64)]
    for count in np.unique(counts[counts >= 3]):
        polygons = corners[starts[counts == count, None] + np.arange(count)]
        fans = polygons[:, [(0, n, n + 1) for n in range(1, count - 1)]]
        if count > 3:
            first, second, third = np.moveaxis(vertices[fans], 2, 0)
            normals = np.cross(second - first, third - first)
            concave = (np.einsum("pti,pi->pt", normals, normals.sum(axis=1)) < 0).any(axis=1)
            faces += [span(vertices, [polygon]) for polygon in polygons[concave]]
            fans = fans[~concave]
        faces.append(fans.reshape(-1, 3))
    return Surface(vertices, np.vstack(faces), paint=paint)
