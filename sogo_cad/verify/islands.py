"""The separate objects on a plate, each with its own moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.problems import InputError
from sogo_cad.slicers.moves import OUTLINE, Feature, Mask, Moves

CELL = 0.4  # mm. Objects are told apart if their walls are two cells from each other
MAX_CELLS = 2500  # along a side; a wider print gets larger cells
MAX_OBJECTS = 600
MAX_WALL_LENGTH = 10_000_000  # mm. The largest board and its case together have a fifth of it
MIN_LAYERS = 3
MIN_AREA = 4.0  # mm²
CHUNK = 100_000  # moves


@dataclass(frozen=True, eq=False)
class Island:
    """One object. Its z counts from its own underside, and is the same throughout a layer."""

    moves: Moves  # with the supports under and inside it
    walls: Moves  # the outer ones. Their height is their layer's
    written_z: Floats  # of `moves`, as the G-code has it
    underside: float  # in the G-code's z

    def shrunk(self, across: float, upwards: float) -> "Island":
        moves, walls = (
            replace(
                m,
                start=m.start / across,
                end=m.end / across,
                z=m.z / upwards,
                height=m.height / upwards,
            )
            for m in (self.moves, self.walls)
        )
        return replace(self, moves=moves, walls=walls)

    @cached_property
    def tops(self) -> Floats:
        return np.unique(self.walls.z)

    @property
    def height(self) -> float:
        return float(self.tops[-1])

    @property
    def layer_heights(self) -> tuple[float, float]:
        """Of the usual layer and of the first."""
        return round(float(np.median(np.diff(self.tops))), 3), round(float(self.tops[0]), 3)

    @property
    def has_even_layers(self) -> bool:
        return bool(np.ptp(np.diff(self.tops)) < 0.003)


def islands(moves: Moves) -> Iterator[Island]:
    """An object is whatever lies within the convex hull of walls that touch, seen from above."""
    walls = moves.of(*OUTLINE)
    if not len(walls):
        return
    if walls.lengths.sum() > MAX_WALL_LENGTH:
        raise InputError(f"It has over {MAX_WALL_LENGTH // 10**6} km of walls, so it is damaged.")
    low = np.minimum(walls.start, walls.end).min(axis=0)
    high = np.maximum(walls.start, walls.end).max(axis=0)
    cell = max(CELL, float((high - low).max()) / MAX_CELLS)
    origin, shape = low - 2 * cell, ((high - low) / cell).astype(np.int64) + 5

    def cells(points: Floats) -> tuple[Indices, ...]:
        return tuple(((points - origin) / cell).astype(np.int64).clip(0, shape - 1).T)

    touched = np.zeros(shape, bool)
    for start in range(0, len(walls), CHUNK):
        touched[cells(walls[start : start + CHUNK].points(cell)[0])] = True
    del walls
    owners = _fill_hulls(touched, cell)[cells((moves.start + moves.end) / 2)]
    owners[moves.has(Feature.CUSTOM, Feature.WIPE_TOWER)] = 0
    order = np.argsort(owners, kind="stable")
    for members in np.split(order, np.cumsum(np.bincount(owners)))[1:]:
        if island := _levelled(moves[members]):
            yield island


def _fill_hulls(touched: Mask, cell: float) -> NDArray[np.int16]:
    """For each cell, the number of the object that it belongs to, or 0."""
    labels, _ = ndimage.label(touched, np.ones((3, 3)))
    owners, count = np.zeros(touched.shape, np.int16), 0
    boxes = dict(enumerate(ndimage.find_objects(labels), 1))
    # The largest first, so that a bore or a pole finds its place taken.
    for label in sorted(boxes, key=lambda label: -labels[boxes[label]].size):
        box = boxes[label]
        own = labels[box] == label
        if own.size * cell**2 < MIN_AREA or owners[box][own].all():
            continue
        count += 1
        if count > MAX_OBJECTS:
            raise InputError(f"It has over {MAX_OBJECTS} objects. Put fewer on the plate.")
        hull = shapely.multipoints(np.argwhere(own)).convex_hull.buffer(1.01)
        around = tuple(slice(side.start - 1, side.stop + 1) for side in box)
        inside = shapely.contains_xy(hull, *(np.indices(owners[around].shape) - 1.0))
        neighbours = ~ndimage.binary_erosion(inside, iterations=2) & (labels[around] > 0)
        inside &= ~neighbours | (labels[around] == label)
        owners[around][inside & (owners[around] == 0)] = count
    return owners


def _levelled(moves: Moves) -> Island | None:
    """This takes out a Z offset, a raft, and the ramp of a scarf seam."""
    outer = moves.of(Feature.OUTER_WALL)
    if not len(outer):
        return None
    layers, index = np.unique(moves.layer, return_inverse=True)
    tops = np.full(len(layers), -np.inf)
    np.maximum.at(tops, index, moves.z)
    walled = np.unique(index[moves.feature == Feature.OUTER_WALL])
    first = outer[outer.layer == layers[walled[tops[walled].argmin()]]]
    underside = first.z.max() - np.median(first.height)
    written_z, moves = moves.z, replace(moves, z=(tops[index] - underside).round(4))
    walls = moves[moves.has(*OUTLINE) & (moves.z > 0)]
    heights, layer = np.unique(walls.z, return_inverse=True)
    if len(heights) < MIN_LAYERS:
        return None
    walls = replace(walls, height=np.diff(heights, prepend=0)[layer])
    return Island(moves, walls, written_z, float(underside))
