"""The catalog's parts as things to look for in G-code: their outlines, bores and poles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.triangles import Floats
from sogo_cad.maker import Made, Maker
from sogo_cad.parts.part import Part, TokenRecipe
from sogo_cad.parts.pole.dimensions import PoleDimensions
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.slicers.moves import Mask

SAMPLE_STEP = 1.0  # mm between the points of an outline, unless that gives too few or too many
MIN_SAMPLES, MAX_SAMPLES = 60, 500


@dataclass(frozen=True)
class Outline:
    """Points along the edge of a horizontal section."""

    points: Floats  # (n, 2)
    normals: Floats  # (n, 2), out of the plastic
    in_hole: Mask


@dataclass(frozen=True)
class Poles:
    axes: Floats  # (n, 2)
    seat: float  # the height that their dimensions count from
    size: PoleDimensions
    is_hollow: bool  # for a steel core


class Target:
    """A part. Its mesh is made when it is first needed."""

    def __init__(self, part: Part, maker: Maker) -> None:
        self.part, self.design, self._maker = part, maker.design, maker
        self._outlines: dict[float, Outline] = {}

    @property
    def name(self) -> str:
        return self.part.name

    @property
    def made(self) -> Made:
        return self._maker.make(self.part)

    @property
    def mesh(self) -> Mesh:
        return self.made.mesh

    @property
    def bore(self) -> TokenDimensions | None:
        """If it is a token or a ring, which has the thread round its Z axis."""
        recipe = self.part.recipe
        inputs = (recipe.size,) if isinstance(recipe, TokenRecipe) else recipe.inputs
        return next((size for size in inputs if isinstance(size, TokenDimensions)), None)

    @cached_property
    def poles(self) -> Poles | None:
        """Wherever the mesh ends in a pole's round tip."""
        size = self.design.dimensions
        pole = size.coupon.pole if self.part.group == "coupon" else size.pole
        top = self.mesh.extents[2]
        if self.bore or top < pole.height - 0.01:
            return None
        axes = []
        for loop in self.mesh.manifold.slice(top - 2 * pole.tip_chamfer).to_polygons():
            centre = _centroid(loop)
            excess = np.hypot(*(loop - centre).T) - pole.tip_radius
            if _area(loop) > 0 and np.abs(excess).max() < 0.1:
                axes.append(centre.round(2))
        if not axes:
            return None
        is_hollow = bool(self.outline(top - pole.height / 2).in_hole.any())
        return Poles(np.array(sorted(axes, key=tuple)), top - pole.height, pole, is_hollow)

    def outline(self, z: float) -> Outline:
        z = round(z, 3)
        if z not in self._outlines:
            self._outlines[z] = _sampled(self.mesh.manifold.slice(z).to_polygons(), z)
        return self._outlines[z]


def _edge_areas(loop: Floats) -> Floats:
    after = np.roll(loop, -1, axis=0)
    return np.asarray(loop[:, 0] * after[:, 1] - loop[:, 1] * after[:, 0]) / 2


def _area(loop: Floats) -> float:
    """Negative for a hole."""
    return float(_edge_areas(loop).sum())


def _centroid(loop: Floats) -> Floats:
    middles = (loop + np.roll(loop, -1, axis=0)) / 3
    return np.asarray(_edge_areas(loop) @ middles / (_area(loop) or 1))


def _sampled(loops: list[Floats], z: float) -> Outline:
    if not loops:
        return Outline(np.zeros((0, 2)), np.zeros((0, 2)), np.zeros(0, bool))
    starts = np.concatenate(loops)
    along = np.concatenate([np.roll(loop, -1, axis=0) - loop for loop in loops])
    in_hole = np.concatenate([np.full(len(loop), _area(loop) < 0) for loop in loops])
    lengths = np.maximum(np.hypot(*along.T), 1e-12)
    ends = np.cumsum(lengths)
    count = int(np.clip(ends[-1] / SAMPLE_STEP, MIN_SAMPLES, MAX_SAMPLES))
    # Each height starts elsewhere, so that together they miss no detail of an upright wall.
    places = (np.arange(count) + 0.01 + 0.98 * (z * 0.618 % 1)) * ends[-1] / count
    edge = np.searchsorted(ends, places)
    tangents = along[edge] / lengths[edge, None]
    points = starts[edge] + along[edge] - tangents * (ends[edge] - places)[:, None]
    return Outline(points, tangents[:, ::-1] * [1, -1], in_hole[edge])
