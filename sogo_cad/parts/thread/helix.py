"""Mesh a threaded rod, and the cutter of its ends, on grids that follow their helices.

The rod's points come from the edges of CadQuery's one pitch of thread. Crests, flanks and roots
are all ruled between those edges, so a strip of triangles from one to the next is enough.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from manifold3d import Manifold

from sogo_cad.geometry.kernel import cq
from sogo_cad.geometry.triangles import Floats, Indices, to_manifold
from sogo_cad.parts.thread.model import PointCutter, Rod, one_pitch
from sogo_cad.parts.thread.profile import ThreadProfile

THREAD_TOLERANCE = 0.015  # mm from the exact surface, at right angles to it
POINT_TOLERANCE = 0.05  # along the axis, on the sides of the points, which no token runs on


def _steps_a_pitch(thread: ThreadProfile) -> int:
    radial, tangential, _ = thread.flank_normal(thread.minor_radius)

    def error(step: float) -> float:
        sag = thread.major_radius * step**2
        # A flank is twisted. Its cross edges lean half a step, since roots and crests alternate.
        twist = abs(tangential) * thread.depth * step + radial * thread.minor_radius * step**2 / 4
        return max(sag, twist) / 8

    steps = 2
    while error(math.tau / thread.starts / steps) > THREAD_TOLERANCE:
        steps += 1
    return steps


def _foot(edge: cq.Edge) -> tuple[float, float]:
    """The angle and the radius at which a helical edge leaves z = 0."""
    foot = min(edge.startPoint(), edge.endPoint(), key=lambda point: point.z)
    return math.atan2(foot.y, foot.x) % math.tau, math.hypot(foot.x, foot.y)


def _sample(edge: cq.Edge, shares: Floats) -> Floats:
    """Points at these shares of a helical edge's rise."""
    ends = edge.bounds()
    foot, head = edge.positions(ends, "parameter")
    low, high = ends if foot.z < head.z else ends[::-1]
    points = edge.positions(low + (high - low) * shares, "parameter")
    return np.array([point.toTuple() for point in points])


def _strip(left: Indices, right: Indices, lead: float) -> Indices:
    """Zip two helices, of which `right` starts `lead` steps further round."""
    count = len(left) - 1
    # Each move along either helix closes one triangle. Take them in the order of their angle.
    on_right = np.argsort(np.r_[np.arange(count), np.arange(count) + lead], kind="stable") >= count
    i, j = np.cumsum(~on_right), np.cumsum(on_right)
    reached = np.where(on_right, right[j], left[i])
    return np.column_stack([left[i - ~on_right], right[j - on_right], reached])


@lru_cache(maxsize=256)  # every token has the same bore, and the coupon the board's pole
def _helices(thread: ThreadProfile, steps: int) -> list[tuple[float, Floats]]:
    """For each edge in turn: the angle of its first grid point, in steps, and all those points."""
    edges = [
        edge
        for edge in one_pitch(thread).Edges()
        if abs(edge.startPoint().z - edge.endPoint().z) > thread.pitch / 2
    ]
    edges.sort(key=_foot)
    # One lobe decides for all: where an edge starts on a grid line, each might round its own way.
    lobe = []
    for angle, radius in map(_foot, edges[:4]):
        start = angle / (math.tau / thread.starts / steps)
        stagger = 0.5 if radius < thread.mean_radius else 0.0
        first = math.ceil(start - stagger) + stagger
        lobe.append((first, (first - start + np.arange(steps)) / steps))
    return [
        (lobe[index % 4][0] + index // 4 * steps, _sample(edge, lobe[index % 4][1]))
        for index, edge in enumerate(edges)
    ]


def rod_mesh(rod: Rod) -> Manifold:
    thread = rod.thread
    steps = _steps_a_pitch(thread)
    samples = _helices(thread, steps)
    # The strips' ends are ragged, so there is a spare pitch at each.
    pitches = range(rod.pitches.start - 1, rod.pitches.stop + 1)
    # After one pitch, a helix goes on where the same edge of the next lobe began.
    vertices = np.concatenate(
        [
            samples[(helix + 4 * pitch) % len(samples)][1] + (0, 0, pitch * thread.pitch)
            for helix in range(len(samples))
            for pitch in pitches
        ]
    )
    grid = np.arange(len(vertices)).reshape(len(samples), -1)
    beside = np.roll(grid, -1, axis=0)
    firsts = [first for first, _ in samples]
    leads = np.diff([*firsts, firsts[0] + thread.starts * steps])
    strips = [_strip(*pair) for pair in zip(grid, beside, leads, strict=True)]
    low, high = np.full((2, len(samples)), len(vertices)) + np.array([[0], [1]])
    caps = [np.c_[low, beside[:, 0], grid[:, 0]], np.c_[high, grid[:, -1], beside[:, -1]]]
    hubs = [(0, 0, end * thread.pitch) for end in (pitches.start - 1, pitches.stop + 1)]
    return to_manifold(np.r_[vertices, hubs], np.concatenate(strips + caps))


def cutter_mesh(cutter: PointCutter) -> Manifold:
    inner, outer = (math.sqrt(radius) for radius in cutter.radii)
    twist = cutter.points.slope * (outer - inner) / (outer + inner)  # a facet's error, per radian
    step = min(math.sqrt(8 * THREAD_TOLERANCE) / outer, POINT_TOLERANCE / twist)
    edges = np.concatenate([grid[:, :-1] for grid in cutter.stretches(step)], axis=1)
    here = np.arange(edges.size // 3).reshape(4, -1)
    ahead = np.roll(here, -1, axis=1)
    beside, across = np.roll(here, -1, axis=0), np.roll(ahead, -1, axis=0)
    faces = np.stack([here, ahead, across, here, across, beside], axis=-1)
    return to_manifold(edges.reshape(-1, 3), faces.reshape(-1, 3))
