"""Which part an object is, and where the slicer put it.

A few layers of the object's outer walls are compared with the mesh's sections at those heights.
A search over all turns gives a few likely poses, and iterative closest points refines each. The
fit may stretch the part and thicken its walls, so that a faulty part is still recognised.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import shapely
from scipy.spatial import KDTree

from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.slicers.moves import Mask
from sogo_cad.verify.islands import Island
from sogo_cad.verify.targets import Target

LEVELS = 10  # spread over the height, besides those near the bed and at the top
FOOT = 0.7  # mm from the bed, within which slicers make up for elephant foot
LEVEL_DISTANCE = 1000.0  # keeps the levels apart in one search tree
MAX_WALL_POINTS = 300_000
SEARCH_STEP = 1.3  # mm that the outermost point moves from one turn to the next
SEARCH_POINTS = 150
ROUGH_POINTS = 600
POSES = 4  # refined for each way up
REACHES = (1.2, 0.8, 0.4, 0.2, 0.15)  # mm within which a point pulls on the fit, round by round
NEAR = 0.5  # mm within which a point counts for recognising a part
SAME_MODEL = 0.92  # the share of an outline that must agree for the part to be the design's model
EXACT = 0.015  # mm of mean error, below which no other part or pose need be tried
SIZE_SLACK = 0.12
MAX_SCALE = 2.1


@dataclass(frozen=True)
class Samples:
    """Points of a mesh's sections, as printed: turned over first, if the part is upside down."""

    points: Floats
    normals: Floats
    in_hole: Mask
    level: Indices


@dataclass(frozen=True, eq=False)
class Match:
    target: Target
    upside_down: bool  # turned about its X axis
    matrix: Floats  # (2, 2): from the samples to the bed, with any stretch and mirroring
    shift: Floats
    samples: Samples
    errors: Floats  # from each sample to the plastic's edge, in mm, after the fit
    growth: Floats  # outwards at each sample, if the part is only moved and turned
    offsets: Floats  # that the fit gave to outer walls and to holes

    @property
    def mirrored(self) -> bool:
        return bool(np.linalg.det(self.matrix) < 0)

    @property
    def rotation(self) -> Floats:
        return _nearest_rotation(self.matrix)

    @property
    def error(self) -> float:
        return float(np.minimum(self.errors, 2 * REACHES[-1]).mean())

    @property
    def agrees(self) -> Mask:
        """The samples where the object has the mesh's shape, if not its size."""
        return np.asarray(self.errors < REACHES[-1])

    @property
    def is_same_model(self) -> bool:
        return bool(self.agrees.mean() >= SAME_MODEL)

    @property
    def distortion(self) -> Floats:
        """In mm: the stretch at the rim, and the two offsets."""
        stretch = math.sqrt(abs(np.linalg.det(self.matrix))) - 1
        return np.array([stretch * np.abs(self.samples.points).max(), *self.offsets])

    @property
    def cost(self) -> float:
        return self.error + 0.05 * float(np.abs(self.distortion).clip(0, 1).sum())

    def on_bed(self, points: Floats) -> Floats:
        """Where these points of the mesh are printed."""
        if self.upside_down:
            points = points * [1, -1]
        return np.asarray(points @ self.matrix.T + self.shift)


class _Walls:
    """An object's outer walls in a few of its layers."""

    def __init__(self, island: Island) -> None:
        self.height, self.layer = island.height, island.layer_heights[0]
        low, top = FOOT + self.layer, self.height
        wanted = [low, 2.5, 3.9, *np.linspace(low, top, LEVELS + 2)[1:], top - 1.5 * self.layer]
        tops = np.unique(island.tops[np.searchsorted(island.tops, np.minimum(wanted, top))])
        self.moves = island.walls[np.isin(island.walls.z, tops)]
        level = np.searchsorted(tops, self.moves.z)
        self.middles = np.zeros(len(tops))
        self.middles[level] = self.moves.z - self.moves.height / 2
        self.half_width = float(np.median(self.moves.width)) / 2
        step = max(0.25, self.moves.lengths.sum() / MAX_WALL_POINTS)
        points, self._line = self.moves.points(step)
        self._tree = KDTree(np.c_[points, level[self._line] * LEVEL_DISTANCE], balanced_tree=False)
        self.hull = _hull(self.moves.end).buffer(self.half_width)

    def distances(self, points: Floats, level: Indices, reach: float) -> Floats:
        places = np.c_[points, level * LEVEL_DISTANCE]
        return np.asarray(self._tree.query(places, distance_upper_bound=reach)[0]).clip(0, reach)

    def nearest(self, points: Floats, level: Indices) -> tuple[Floats, Floats]:
        """The nearest point on a centre line, and half of that line's width."""
        places = np.c_[points, level * LEVEL_DISTANCE]
        found = self._tree.query(places, distance_upper_bound=2 * REACHES[0])[1]
        line = self._line[np.minimum(found, len(self._line) - 1)]
        start = self.moves.start[line]
        along = self.moves.end[line] - start
        share = ((points - start) * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-12)
        return start + along * share.clip(0, 1)[:, None], self.moves.width[line] / 2


def identify(island: Island, targets: Iterable[Target], like: Match | None) -> Match | None:
    """`like` is the match of the object before, since a plate mostly holds copies."""
    walls = _Walls(island)
    if walls.hull.area < 1:
        return None
    # A part of known size is ruled out without making its mesh, so those come before the tokens.
    ordered = sorted(targets, key=lambda t: (not t.part.extents, t.part.group != "tokens"))
    if like:
        ordered.sort(key=lambda target: target is not like.target)
    best = None
    for target in ordered:
        for match in filter(_is_recognised, _matches(walls, target, like)):
            if best is None or match.cost < best.cost - _lead_needed(match, best):
                best = match
            if best is match and (_is_exact(match) or _is_copy(match, like)):
                return best
            if _agrees_all_over(match):  # no other pose of this part can do better
                break
        if best and best.target.part.extents and best.is_same_model:
            break
    return best


def _lead_needed(match: Match, best: Match) -> float:
    """Many parts look the same in a mirror or turned over. They count as they were drawn."""
    if not match.mirrored and not match.upside_down:
        return 0
    return 0.002 + 0.25 * best.error


def _is_exact(match: Match) -> bool:
    return match.error < EXACT and _agrees_all_over(match) and _is_near(match.distortion, 0)


def _agrees_all_over(match: Match) -> bool:
    return bool(match.agrees.mean() > 0.995)


def _is_copy(match: Match, like: Match | None) -> bool:
    return (
        like is not None
        and match.target is like.target
        and abs(match.error - like.error) < 0.003
        and _is_near(match.distortion, like.distortion)
    )


def _is_near(distortion: Floats, other: Floats | float) -> bool:
    """Stretch and offset stand in for each other on a round part, so their sum is compared."""
    stretch, outer, hole = distortion - other
    return bool(abs(stretch + outer) < 0.025 and abs(hole - stretch / 3) < 0.025)


def _is_recognised(match: Match) -> bool:
    near, in_hole = match.errors < NEAR, match.samples.in_hole
    if np.abs(match.offsets).max() > 1:
        return False
    if match.target.bore and (not in_hole.any() or near[in_hole].mean() < 0.6):
        return False
    if match.upside_down and not match.target.bore and not match.is_same_model:
        return False
    # Plate and case may have other edits than the design's. A small part must be just ours.
    return bool(near.mean() > (0.6 if match.target.part.extents else 0.85))


def _matches(walls: _Walls, target: Target, like: Match | None) -> Iterator[Match]:
    """The likeliest first, so that the caller can stop early."""
    if not _might_be(walls, target):
        return
    is_upright = False
    for upside_down, mirrored in ((False, False), (True, False), (False, True), (True, True)):
        if upside_down and is_upright:
            continue
        for samples, scale, centre in _sections(walls, target, upside_down):
            flip = np.diag([scale, -scale if mirrored else scale])
            starts = _likely_turns(walls, samples, flip, centre)
            same_way = like and (like.upside_down, like.mirrored) == (upside_down, mirrored)
            if like and like.target is target and same_way:
                starts = chain([like.rotation * scale], starts)
            for matrix in starts:
                shift = np.array(walls.hull.centroid.coords[0]) - matrix @ centre
                match = _refined(walls, target, upside_down, samples, matrix, shift)
                # A token may look much the same either way up, but no other part does.
                is_upright |= match.is_same_model and not upside_down and not target.bore
                yield match


def _might_be(walls: _Walls, target: Target) -> bool:
    """By size alone, and if possible without making the mesh."""
    width, depth, _ = target.part.extents or target.mesh.extents
    return bool(MAX_SCALE**-2 / 4 < walls.hull.area / (width * depth) < MAX_SCALE**2)


def _sections(
    walls: _Walls, target: Target, upside_down: bool
) -> Iterator[tuple[Samples, float, Floats]]:
    """Samples, the scale that gives them the object's area, and the centre of that area.

    An object of another height is either stretched or cut short, so both are tried.
    """
    top = target.mesh.extents[2]
    stretches = [1.0] if walls.height < top + walls.layer * 0.6 else []
    if abs(walls.height - top) >= walls.layer * 0.6:
        stretches.insert(0, walls.height / top)
    for stretch in stretches:
        if not 1 / MAX_SCALE < stretch < MAX_SCALE:
            continue
        heights = np.minimum(walls.middles / stretch, top - 0.001)
        outlines = [target.outline(top - z if upside_down else z) for z in heights]
        turn = [1, -1] if upside_down else [1, 1]
        samples = Samples(
            np.concatenate([outline.points for outline in outlines]) * turn,
            np.concatenate([outline.normals for outline in outlines]) * turn,
            np.concatenate([outline.in_hole for outline in outlines]),
            np.concatenate([np.full(len(o.points), n) for n, o in enumerate(outlines)]),
        )
        hull = _hull(samples.points)
        scale = math.sqrt(walls.hull.area / max(hull.area, 1e-9))
        # A plain block at another size is more likely somebody else's.
        may_scale = target.bore or target.part.extents or target.poles
        expected = (1, stretch) if may_scale else (1,)
        same_size = any(abs(scale / each - 1) < SIZE_SLACK for each in expected)
        same_shape = abs(walls.hull.length / max(scale * hull.length, 1e-9) - 1) < 0.03
        if same_size and same_shape and (may_scale or abs(walls.height / top - 1) < SIZE_SLACK):
            yield samples, scale, np.array(hull.centroid.coords[0])


def _likely_turns(
    walls: _Walls, samples: Samples, flip: Floats, centre: Floats
) -> Iterator[Floats]:
    few = np.linspace(0, len(samples.points) - 1, SEARCH_POINTS).astype(np.int64)
    inset = samples.points[few] - samples.normals[few] * walls.half_width
    points = (inset - centre) @ flip.T @ [1, 1j]
    count = 12 * math.ceil(math.tau * np.abs(points).max() / SEARCH_STEP / 12)
    turns = np.exp(1j * np.linspace(0, math.tau, count, endpoint=False))
    placed = (turns[:, None] * points).ravel() + complex(*walls.hull.centroid.coords[0])
    levels = np.tile(samples.level[few], count)
    costs = walls.distances(np.c_[placed.real, placed.imag], levels, REACHES[0])
    costs = costs.reshape(count, -1).mean(axis=1)
    lowest = np.flatnonzero((costs <= np.roll(costs, 1)) & (costs <= np.roll(costs, -1)))
    for index in lowest[np.argsort(costs[lowest])][:POSES]:
        if costs[index] < min(0.8 * REACHES[0], costs.min() + 0.2):
            cos, sin = turns[index].real, turns[index].imag
            yield np.array([[cos, -sin], [sin, cos]]) @ flip


def _refined(
    walls: _Walls,
    target: Target,
    upside_down: bool,
    samples: Samples,
    matrix: Floats,
    shift: Floats,
) -> Match:
    """Least squares along the normals, for the matrix, the shift and the two offsets."""
    offsets, radius = np.zeros(2), float(np.abs(samples.points).max())
    for reach in (*REACHES, None):
        # A few of the points are enough to come close.
        few = slice(
            None, None, 1 + len(samples.points) // ROUGH_POINTS if reach in REACHES[:-1] else 1
        )
        points, in_hole = samples.points[few], samples.in_hole[few]
        kinds = np.c_[~in_hole, in_hole].astype(float)
        normals = samples.normals[few] @ _nearest_rotation(matrix).T
        edges = points @ matrix.T + shift + normals * (kinds @ offsets)[:, None]
        centres, halves = walls.nearest(edges - normals * walls.half_width, samples.level[few])
        found = centres + normals * halves[:, None]
        errors = np.hypot(*(found - edges).T)
        if reach is None:
            break
        terms = np.c_[normals[:, :1] * points / radius, normals[:, 1:] * points / radius]
        terms = np.c_[terms, normals, kinds][errors < reach]
        misses = ((found - edges) * normals).sum(axis=1)[errors < reach]
        step = np.linalg.solve(terms.T @ terms + 0.5 * np.eye(8), terms.T @ misses)
        matrix = matrix + step[:4].reshape(2, 2) / radius
        shift, offsets = shift + step[4:6], offsets + step[6:]
    rigid = points @ _nearest_rotation(matrix).T + shift
    growth = ((found - rigid) * normals).sum(axis=1)
    return Match(target, upside_down, matrix, shift, samples, errors, growth, offsets)


def _hull(points: Floats) -> shapely.Geometry:
    """Through a line, because shapely would make an object of each single point."""
    return shapely.linestrings(np.r_[points, points[:1]]).convex_hull


def _nearest_rotation(matrix: Floats) -> Floats:
    """A mirrored matrix stays mirrored."""
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)
