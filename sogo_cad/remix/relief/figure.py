"""A model as loose triangles, and how it looks from a side: its depth and its colours."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.readers.bitmap import read_texture
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.readers.surface import IMAGE, RGB, Paint, Surface, colors_of, plain_paint
from sogo_cad.remix.relief.depth import nearest_faces

SKETCH_TRIANGLES = 30_000  # a larger model is thinned out before its sides are compared
SKETCH_CELLS = 80
DENSE_TRIANGLES, DENSE_CELLS = 300_000, 256  # a scan is thinned out to under 0.1 mm on the token
NO_AREA = "has no face with any area.\nExport it again, as a solid mesh."

# Rows are the directions in the model that become right, back and up.
UPRIGHT = {
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "-z": ((-1, 0, 0), (0, 1, 0), (0, 0, -1)),
    "y": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "-y": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "x": ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    "-x": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
}
# Rows are the directions in an upright model that point right, up and out of the picture.
CAMERAS = {
    "front": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "right": ((0, 1, 0), (0, 0, 1), (1, 0, 0)),
    "back": ((-1, 0, 0), (0, 0, 1), (0, 1, 0)),
    "left": ((0, -1, 0), (0, 0, 1), (-1, 0, 0)),
    "top": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "bottom": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
}

CREASE = 0.1  # radians that a surface turns within a pixel
CLEAR_EDGE = 20.0  # a difference in CIELAB


def about_z(degrees: float) -> Floats:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)]).round(15)


@dataclass(frozen=True)
class Pose:
    """The model is stood up, turned about the vertical, and then looked at."""

    up: str = "z"
    view: str = "front"
    rotate: float = 0.0

    @property
    def standing(self) -> Floats:
        return np.asarray(about_z(self.rotate) @ UPRIGHT[self.up])

    @property
    def camera(self) -> Floats:
        return np.asarray(CAMERAS[self.view] @ self.standing)


@dataclass(frozen=True, eq=False)
class Figure:
    """Centred on its bounding box, whose longest side is 1."""

    points: Floats
    faces: Indices
    floors: tuple[str, ...] = ()  # the axes along which it began at 0 in its file
    paint: Paint | None = None
    images: dict[int, bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, surface: Surface) -> "Figure":
        points, faces = surface.vertices, surface.faces
        low, high = bounds(points)
        if not 0 < (high - low).max() < np.inf:
            raise UnreadableError(NO_AREA)
        size = (high - low).max()
        floors = tuple(axis for axis, at in zip("xyz", low, strict=True) if abs(at) < 0.002 * size)
        points = (points - (low + high) / 2) / size
        figure: Figure = cls(points, faces, floors, surface.paint, surface.images)
        if len(faces) > DENSE_TRIANGLES:
            figure = figure.thinned(DENSE_CELLS)
        if np.abs(figure.sketch.area_vectors).sum() < 1e-9:
            raise UnreadableError(NO_AREA)
        return figure

    @cached_property
    def sketch(self) -> "Figure":
        return self.thinned(SKETCH_CELLS) if len(self.faces) > SKETCH_TRIANGLES else self

    def thinned(self, steps: int) -> "Figure":
        """The same shape in fewer triangles: corners that share a cell of a grid are merged."""
        keys = np.zeros(len(self.points), np.int32)
        for values in self.points.T:
            keys = keys * (steps + 1) + ((values + 0.5) * steps + 0.5).astype(np.int32)
        _, cells, counts = np.unique(keys, return_inverse=True, return_counts=True)

        def means(rows: Floats) -> Floats:
            sums = np.stack([np.bincount(cells, values) for values in rows.T], axis=1)
            return np.asarray(sums / counts[:, None])

        faces = cells.astype(np.int32)[self.faces]
        a, b, c = faces.T
        faces, paint = faces[(a != b) & (b != c) & (c != a)].astype(np.int64), None
        if self.paint is not None and self.has_colors:
            paint = plain_paint(len(counts), 1)
            paint[:, RGB] = means(colors_of(self.paint, self.textures))
        return Figure(means(self.points), faces, self.floors, paint)

    @cached_property
    def has_colors(self) -> bool:
        paint = self.paint
        return paint is not None and bool(self.images or (paint[:, RGB] != paint[0, RGB]).any())

    @cached_property
    def textures(self) -> dict[int, np.ndarray]:
        """The images that it is painted with, as RGB bytes."""
        return {number: read_texture(image) for number, image in self.images.items()}

    @cached_property
    def area_vectors(self) -> Floats:
        a, b, c = self.points[self.faces].transpose(1, 0, 2)
        return np.cross(b - a, c - a) / 2

    def samples(self, count: int) -> Floats:
        """Points spread evenly over the surface, the same ones every time."""
        chance = np.random.default_rng(0)
        areas = np.cumsum(np.linalg.norm(self.area_vectors, axis=1))
        chosen = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
        weights = chance.dirichlet((1, 1, 1), count)
        return np.asarray(np.einsum("nc,nci->ni", weights, self.points[self.faces[chosen]]))

    def extents(self, camera: Floats) -> Floats:
        return np.asarray(np.ptp(camera @ self.points.T, axis=1))

    def seen(self, camera: Floats, pixels: float) -> tuple[Floats, Floats | None]:
        """Its depth map at `pixels` to the unit, cut to size; and its colours in CIELAB, if any.

        Depths are in pixels too.
        """
        rows = pixels * camera @ self.points.T
        low, high = rows.min(axis=1), rows.max(axis=1)
        size = np.maximum(np.ceil(high - low - 1e-6), 1)
        rows += ((size - low - high) / 2)[:, None]
        points = rows.T
        depth, faces = nearest_faces(points, self.faces, (int(size[1]), int(size[0])))
        if self.paint is None or not self.has_colors:
            return depth, None
        seen = faces >= 0
        corners = self.faces[faces[seen]]
        weights = _barycentric(points[corners, :2], np.add(np.argwhere(seen)[:, ::-1], 0.5))
        paint = np.einsum("pc,pcv->pv", weights, self.paint[corners])
        paint[:, IMAGE] = self.paint[corners[:, 0], IMAGE]
        colors = np.zeros((*depth.shape, 3))
        colors[seen] = colors_of(paint, self.textures) * 255
        return depth, raster.lab(raster.extended(colors, seen).astype(np.uint8))


def bounds(points: Floats) -> Floats:
    # Column by column is several times as quick as min(axis=0).
    return np.array([(column.min(), column.max()) for column in points.T]).T


def bends_of(depth: Floats) -> Floats:
    """How much the surface turns at each pixel, upwards and across. Positive in a hollow."""
    mask = np.isfinite(depth)
    if not mask.any():
        return np.zeros((2, *depth.shape))
    slopes = np.arctan(np.gradient(np.pad(raster.extended(depth, mask), 1, "edge")))
    turns = np.array([np.gradient(slopes[axis], axis=axis)[1:-1, 1:-1] for axis in (0, 1)])
    return np.asarray(turns * ndimage.binary_erosion(mask, iterations=2))


def color_edges(colors: Floats) -> Mask:
    return raster.contrast(colors, 3) > CLEAR_EDGE


def _barycentric(corners: Floats, points: Floats) -> Floats:
    x, y = np.moveaxis(corners - points[:, None], 2, 0)
    areas = np.abs(np.roll(x, -1, 1) * np.roll(y, 1, 1) - np.roll(y, -1, 1) * np.roll(x, 1, 1))
    return np.asarray((areas + 1e-12) / (areas + 1e-12).sum(axis=1, keepdims=True))
