"""A triangle mesh exactly as it is exported."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from manifold3d import Manifold, ManifoldError, Mesh64
from numpy.typing import NDArray

from sogo_cad.cache import ByteCache
from sogo_cad.problems import BuildError

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

SLIVER = 5e-4  # mm. Booleans leave edges this short, which would not survive single precision.


def distinct(vertices: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """The different vertices, sorted; and where each of the given ones is among them."""
    order = np.lexsort(vertices.T)
    ordered = vertices[order]
    first = np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)][: len(order)]
    index = np.empty(len(order), np.int64)
    index[order] = np.cumsum(first) - 1
    return ordered[first], index


def weld(vertices: NDArray[Any], faces: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """Merge equal vertices, and drop the triangles that collapse."""
    vertices, index = distinct(vertices)
    faces = index[faces]
    return vertices, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]


def to_manifold(vertices: NDArray[Any], faces: NDArray[Any]) -> Manifold:
    try:
        return Manifold(Mesh64(np.array(vertices, np.float64, order="C"), faces.astype(np.uint64)))
    except ManifoldError as error:
        raise BuildError(f"The surface of a solid does not close: {error}.") from None


def area_vectors(vertices: NDArray[Any], faces: NDArray[Any]) -> Floats:
    """(m, 3): each triangle's outward normal, as long as its area is large."""
    a, b, c = (vertices[faces[:, corner]].astype(np.float64, copy=False) for corner in range(3))
    return np.cross(b - a, c - a) / 2


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: NDArray[np.float32]  # (n, 3), in single precision like an STL
    faces: NDArray[np.uint32]  # (m, 3), anticlockwise from outside

    @classmethod
    def of(cls, solid: Manifold) -> Self:
        raw = solid.as_original().simplify(SLIVER).to_mesh64()
        return cls.welded(np.asarray(raw.vert_properties)[:, :3], np.asarray(raw.tri_verts))

    @classmethod
    def welded(cls, points: NDArray[Any], triangles: NDArray[Any]) -> Self:
        """As a slicer would weld it, and sorted, so that equal shapes give equal bytes."""
        vertices, faces = weld(points.round(5).astype(np.float32) + np.float32(0), triangles)
        start = faces.argmin(axis=1)[:, None]
        faces = np.take_along_axis(faces, (start + np.arange(3)) % 3, axis=1)
        return cls(vertices, faces[np.lexsort(faces.T[::-1])].astype(np.uint32))

    def __repr__(self) -> str:
        """Whole, unlike numpy's, so that a mesh can be part of a key in the cache."""
        return f"Mesh({self.digest})"

    @cached_property
    def manifold(self) -> Manifold:
        return to_manifold(self.vertices, self.faces)

    def free_solid(self) -> None:
        """Let go of `manifold`, which takes hundreds of megabytes for a large board."""
        vars(self).pop("manifold", None)

    @cached_property
    def corners(self) -> Floats:
        """(m, 3, 3): each triangle's three points."""
        return self.vertices.astype(np.float64)[self.faces]

    @cached_property
    def area_vectors(self) -> Floats:
        return area_vectors(self.vertices, self.faces)

    @cached_property
    def volume(self) -> float:
        return float((self.corners[:, 0] * self.area_vectors).sum() / 3)

    @cached_property
    def bounds(self) -> Floats:
        """(2, 3): the lowest and the highest corner."""
        return np.array([self.vertices.min(axis=0), self.vertices.max(axis=0)], np.float64)

    @property
    def extents(self) -> tuple[float, float, float]:
        x, y, z = np.ptp(self.bounds, axis=0).round(4).tolist()
        return x, y, z

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def to_bytes(self) -> bytes:
        count = len(self.vertices).to_bytes(4, "little")
        return count + self.vertices.astype("<f4").tobytes() + self.faces.astype("<u4").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        count = int.from_bytes(data[:4], "little")
        vertices = np.frombuffer(data, "<f4", 3 * count, offset=4)
        faces = np.frombuffer(data, "<u4", offset=4 + 12 * count)
        return cls(vertices.reshape(-1, 3), faces.reshape(-1, 3))


class Cache(ByteCache):
    """With meshes as entries too."""

    def mesh(self, inputs: object, make: Callable[[], Mesh]) -> Mesh:
        if (data := self.get(inputs)) is not None:
            return Mesh.from_bytes(data)
        mesh = make()  # which keeps what its checks have worked out
        self.put(inputs, mesh.to_bytes())
        return mesh


def connected(faces: NDArray[Any]) -> Indices:
    """A label for each triangle, the same for those that hang together by their vertices."""
    label = np.arange(int(faces.max(initial=0)) + 1)
    while True:
        roots = label[faces]
        lowest = roots.min(axis=1)
        if (roots == lowest[:, None]).all():
            return np.asarray(lowest, np.int64)
        np.minimum.at(label, roots.ravel(), np.repeat(lowest, 3))
        while (label[label] != label).any():
            label = label[label]
