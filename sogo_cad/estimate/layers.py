"""What a slicer would lay down in a part, measured on a few of its sections."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import pairwise
from operator import add

import numpy as np
from manifold3d import CrossSection, JoinType

from sogo_cad.geometry import Cache, Mesh
from sogo_cad.parts.printing import Zone

# All set by hand.
SECTIONS = 8  # over a part's height, beside those that its level faces add
MIN_STEP = 3.5  # mm from one to the next
ACCENT_STEP = 2.0  # the same through an accent, whose outline changes quickly
TOLERANCE = 0.05  # mm by which a section may be simplified
LINE_TO_NOZZLE = 1.125  # PrusaSlicer's default width of a line
SMALL_LOOP = 41.0  # mm. Slicers slow down on an outline shorter than this
LARGE_FACE = 0.04  # of the footprint: a level face whose solid layers are counted exactly
FLAT = math.tan(math.radians(50))  # from upright. Under a steeper face, the walls are the skin
OVERHANG = math.tan(math.radians(30))


@dataclass(frozen=True)
class Layers:
    """A run of layers that are taken to be alike. Lengths and areas are those of one layer."""

    bottom: float
    top: float
    zone: Zone
    spacing: float  # from one line to the next
    islands: int
    outline: float
    small_outline: float  # the part of it that is in small loops
    overhanging: float  # the share of the outline
    corners: float  # in the outline, each counted by how sharp it is
    wall_area: float
    solid_area: float
    solid_outline: float
    sparse_area: float
    sparse_outline: float
    sparse_islands: int


def layers_of(
    mesh: Mesh, zones: Sequence[Zone], nozzle: float, store: Cache, filaments: Sequence[Mesh] = ()
) -> list[Layers]:
    """`filaments` are the main one's and the accent's part of the mesh. Each has its own walls."""
    # The areas do not depend on the infill, so a change of it needs no new sections.
    key = ("layers", mesh, [replace(zone, infill=0) for zone in zones], nozzle, filaments)
    rows = store.json(key, lambda: list(_measure(mesh, zones, nozzle, filaments)))
    return [Layers(bottom, top, zones[zone], *rest) for bottom, top, zone, *rest in rows]


def layers_reached(mesh: Mesh, layer: float) -> list[int]:
    """Those whose middle cuts the mesh, counted from 0."""
    z = mesh.vertices[:, 2][mesh.faces] / layer - 0.5
    starts, ends = (np.ceil(end).astype(int) for end in (z.min(axis=1), z.max(axis=1)))
    count = ends.max() + 1
    crossing = np.cumsum(np.bincount(starts, minlength=count) - np.bincount(ends, minlength=count))
    return [int(index) for index in np.flatnonzero(crossing)]


def _measure(
    mesh: Mesh, zones: Sequence[Zone], nozzle: float, filaments: Sequence[Mesh]
) -> Iterator[list[float]]:
    height, levels = mesh.extents[2], _level_faces(mesh)
    slopes = _Slopes(mesh)
    start, end = filaments[-1].bounds[:, 2].tolist() if filaments else (0, 0)

    @cache
    def cut(z: float) -> CrossSection:
        return _section(mesh, z) if 0 < z < height else CrossSection()

    bottom = 0.0
    for index, zone in enumerate(zones):
        top, layer = min(zone.top, height), zone.layer_height
        above, below = (
            layer * math.ceil(s / layer - 1e-6) for s in (zone.top_skin, zone.bottom_skin)
        )
        width = zone.line_width or LINE_TO_NOZZLE * nozzle
        spacing = width - layer * (1 - math.pi / 4)  # a line has round sides
        steps = {z + shift for z in levels for shift in (-above, 0, below)}
        steps |= {*np.arange(start, end, ACCENT_STEP).tolist(), end}
        breaks = sorted({bottom, top, *(round(z, 3) for z in steps if bottom < z < top)})
        runs = _runs(breaks, max(height / SECTIONS, MIN_STEP))
        for low, high in runs if filaments else _joined(runs, slopes, max(above, below)):
            z = (low + high) / 2
            regions = [_section(part, z) for part in filaments] if start < z < end else [cut(z)]
            inner = reduce(add, (_inside(r, width, (zone.walls - 1) * spacing) for r in regions))
            sparse = inner
            for reach in (z + above, z - below):
                if not sparse.is_empty() and slopes.has_flat(*sorted((z, reach))):
                    sparse ^= cut(reach)
            solid = inner - sparse
            loops = [_sides(loop) for region in regions for loop in region.to_polygons()]
            lengths = [float(np.abs(sides).sum()) for sides in loops]
            yield [
                *(low, high, index, spacing, len(loops), sum(lengths)),
                sum(length for length in lengths if length < SMALL_LOOP),
                slopes.overhanging(low, high),
                sum(map(_corners, loops)),
                sum(region.area() for region in regions) - inner.area(),
                *(solid.area(), _outline(solid), sparse.area(), _outline(sparse)),
                sparse.num_contour(),
            ]
        bottom = top


def _section(mesh: Mesh, z: float) -> CrossSection:
    return mesh.manifold.slice(z).simplify(TOLERANCE)


def _inside(region: CrossSection, width: float, inner_walls: float) -> CrossSection:
    """What the walls leave. What is narrower than a line is filled by making them wider."""
    core = region.offset(-(1.5 * width + inner_walls), JoinType.Miter)
    return core.offset(width / 2, JoinType.Miter)


def _level_faces(mesh: Mesh) -> list[float]:
    """The heights at which much of the part begins or ends."""
    a, b, c = mesh.vertices[:, 2][mesh.faces.T]
    level = (np.abs(a - b) < 1e-3) & (np.abs(a - c) < 1e-3)
    heights, which = np.unique(a[level].astype(float).round(2), return_inverse=True)
    areas = np.bincount(which, np.abs(mesh.area_vectors[level, 2]), len(heights))
    return [float(z) for z in heights[areas > LARGE_FACE * areas.max(initial=0)]]


class _Slopes:
    """Where a mesh overhangs, and where it is flat enough to need solid layers."""

    def __init__(self, mesh: Mesh) -> None:
        x, y, up = mesh.area_vectors.T
        z, area = mesh.vertices[mesh.faces[:, 0], 2].astype(int), np.hypot(x, y)
        flat = mesh.vertices[:, 2][mesh.faces[np.abs(up) > FLAT * area + 1e-3].T]
        self._flat_from, self._flat_to = flat.min(axis=0), flat.max(axis=0)
        self._area = np.bincount(z, area)  # in each millimetre, as seen from the side
        self._leaning = np.bincount(z, area * (-up > OVERHANG * area))

    def has_flat(self, low: float, high: float) -> bool:
        return bool(((self._flat_to >= low) & (self._flat_from <= high)).any())

    def outline(self, low: float, high: float) -> float:
        """Its mean length. That is 0 where triangles are too tall to tell."""
        areas = self._area[math.ceil(low) : int(high)]
        return float(areas.mean()) if len(areas) > 2 and areas.all() else 0

    def overhanging(self, low: float, high: float) -> float:
        """Between two heights, the share that leans out by more than 30°."""
        between = slice(max(round(low) - 1, 0), round(high) + 1)
        return float(self._leaning[between].sum() / (self._area[between].sum() or 1))


def _runs(breaks: list[float], longest: float) -> Iterator[tuple[float, float]]:
    for low, high in pairwise(breaks):
        if high - low > 0.01:
            yield from pairwise(
                np.linspace(low, high, math.ceil((high - low) / longest) + 1).tolist()
            )


def _joined(
    runs: Iterable[tuple[float, float]], slopes: _Slopes, skin: float
) -> list[tuple[float, float]]:
    """One section serves a stretch whose outline stays as long, such as a row of poles."""
    joined: list[tuple[float, float]] = []
    for low, high in runs:
        start = joined[-1][0] if joined else low
        before, now = slopes.outline(start, low), slopes.outline(low, high)
        if abs(now - before) < 0.02 * before and not slopes.has_flat(start - skin, high + skin):
            joined[-1] = start, high
        else:
            joined.append((low, high))
    return joined


def _sides(loop: np.ndarray) -> np.ndarray:
    """As complex numbers."""
    points = loop[:, 0] + 1j * loop[:, 1]
    return np.asarray(np.concatenate([points[1:], points[:1]]) - points)


def _outline(area: CrossSection) -> float:
    return float(sum(np.abs(_sides(loop)).sum() for loop in area.to_polygons()))


def _corners(sides: np.ndarray) -> float:
    """1 for a right angle, and nearly 0 for the slight bends of a curve."""
    turns = np.angle(sides * np.concatenate([sides[1:], sides[:1]]).conj())
    return float(np.minimum(1 - np.cos(turns), 1).sum())
