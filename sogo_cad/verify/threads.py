"""Threads as the toolpaths draw them: their size and lead, and the gap from a pole to a bore.

An outline here is a thread's outer walls round its own axis, with z counted from its seat.
"""

import math
from dataclasses import replace

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.pole.dimensions import PoleDimensions
from sogo_cad.parts.thread.profile import ThreadProfile
from sogo_cad.parts.token.dimensions import SEAT_WIDTH, TokenDimensions
from sogo_cad.slicers.moves import Feature, Moves
from sogo_cad.verify.toolpaths import (
    NotPrinted,
    between,
    distances,
    layer_at,
    least_by,
    required,
    to_segments,
    within,
)

POLE_REACH = 2.5  # mm beyond its crests within which a pole is looked for
POINT_BULGE = 0.15  # mm by which a line can overshoot a point that is narrower than the line
MAX_LAYER_MOVES = 1500  # of one thread's outline; more are thinned out
MAX_LAYERS = 150  # in which a gap is measured


def pole_outline(walls: Moves, axis: Floats, size: PoleDimensions, seat: float) -> Moves:
    pole = between(within(walls, axis, size.thread.major_radius + POLE_REACH), seat, math.inf)
    # The walls round a steel core lie further in than any of the thread's.
    root = size.profile.minor_radius
    outside = np.hypot(*pole.end.T) + pole.width / 2 > root - 0.5
    return required(replace(pole, z=pole.z - seat)[outside])


def bore_outline(walls: Moves, axis: Floats, size: TokenDimensions) -> Moves:
    near = within(walls, axis, size.mouth_radius + SEAT_WIDTH / 3)
    # Between the lead-ins, the outside of a coupon's ring comes closer than the mouth.
    widest = size.mouth_radius - np.minimum(near.z, size.height - near.z)
    limit = np.maximum(widest, size.bore.major_radius) + 0.2
    edges = distances(near) - near.width / 2
    # Where lines are wide, that leaves some of the outside in. It lies behind the grooves.
    teeth, layer = least_by(edges, near.z)
    in_thread = edges < teeth[layer] + size.bore.depth + 0.2
    return required(near[in_thread & (edges - near.width / 2 < limit)])


def find_bores(walls: Moves, size: TokenDimensions) -> list[Floats]:
    """The axes of our thread in tokens of any shape. Its round mouth gives it away."""
    top, axes = layer_at(walls, math.inf), list[Floats]()
    breaks = np.flatnonzero(np.hypot(*(top.start[1:] - top.end[:-1]).T) > 0.01) + 1
    for loop in np.split(top.end, breaks)[:100]:
        if len(loop) < 12:
            continue
        middle = loop.mean(axis=0)
        terms = np.c_[2 * (loop - middle), np.ones(len(loop))]
        axis = middle + np.linalg.lstsq(terms, ((loop - middle) ** 2).sum(axis=1))[0][:2]
        radii = np.hypot(*(loop - axis).T)
        if np.ptp(radii) > 0.2 or abs(radii.mean() - size.mouth_radius) > 0.8:
            continue
        if any(math.dist(axis, known) < 1 for known in axes):
            continue
        try:
            bore = middle_of(bore_outline(walls, axis, size))
        except NotPrinted:
            continue
        # A plain hole has no lobes, and a full thread's are about two thirds of its depth.
        if np.median(np.abs(_lobes(bore, size.pole.starts)[1])) > 0.3 * size.pole.depth:
            axes.append(axis)
    return axes


def middle_of(outline: Moves) -> Moves:
    """Clear of the lead-ins, the root, the tip and the thread's blunt starts."""
    top = required(outline).z.max()
    return required(between(outline, 0.33 * top, 0.67 * top))


def bore_diameter(bore: Moves) -> float:
    """Between the teeth's tips."""
    full = middle_of(bore)
    return 2 * _median_of_least(distances(full) - full.width / 2, full.z)


def pole_diameter(pole: Moves) -> float:
    """Over the crests."""
    full = middle_of(pole)
    return -2 * _median_of_least(-np.hypot(*full.end.T) - full.width / 2, full.z)


def _median_of_least(values: Floats, z: Floats) -> float:
    return float(np.median(least_by(values, z)[0]))


def lead(outline: Moves, starts: int) -> float:
    """The travel in one turn. It is negative for a left-hand thread, and 0 for none."""
    heights, lobes = _lobes(middle_of(outline), starts)
    if len(heights) < 2:
        raise NotPrinted
    turns, apart = np.unwrap(np.angle(lobes)) / starts / math.tau, len(heights) // 2
    rate = np.median((turns[apart:] - turns[:-apart]) / (heights[apart:] - heights[:-apart]))
    return float(1 / rate) if abs(rate) > 1e-4 else 0.0


def _lobes(outline: Moves, starts: int) -> tuple[Floats, Floats]:
    """Each layer's middle height, and its outline's Fourier term of one wave a ridge.

    The term is a complex number, whose angle says where the ridges point.
    """
    outline = outline.of(Feature.OUTER_WALL)
    heights, layer = np.unique(outline.z - outline.height / 2, return_inverse=True)
    start, end = outline.start @ [1, 1j], outline.end @ [1, 1j]
    middle, sweep = (start + end) / 2, np.abs(np.angle(end * start.conj()))
    swept = np.maximum(np.bincount(layer, sweep, len(heights)), 1e-9)
    swing = np.abs(middle) - (np.bincount(layer, sweep * np.abs(middle)) / swept)[layer]
    terms = np.zeros(len(heights), complex)
    np.add.at(terms, layer, swing * sweep * np.exp(1j * starts * np.angle(middle)))
    return heights, 2 * terms / swept


def exact_outline(thread: ThreadProfile, bottom: float, top: float) -> Moves:
    """The design's thread between two heights, to stand in for a part that was not sliced."""
    corners = np.array([0, thread.crest_width, thread.base_width, thread.pitch]) / 2
    half = np.interp(np.linspace(0, 3, 22), range(4), corners)  # from mid-crest to mid-root
    along = np.r_[-half[:0:-1], half[:-1]]
    radii = np.interp(np.abs(along), corners[1:3], [thread.major_radius, thread.minor_radius])
    ridges = along + thread.pitch * np.arange(thread.starts)[:, None]
    section = (radii * np.exp(1j * ridges / thread.rise)).ravel()
    tops = np.linspace(bottom, top, max(round((top - bottom) / 0.2), 3) + 1)
    middles = (tops[1:] + tops[:-1]) / 2
    points = np.exp(1j * middles / thread.rise)[:, None] * section
    start, end = points.ravel(), np.roll(points, -1, axis=1).ravel()
    count = len(start)
    return Moves(
        start=np.c_[start.real, start.imag],
        end=np.c_[end.real, end.imag],
        z=np.repeat(tops[1:], len(section)),
        layer=np.repeat(np.arange(1, len(tops)), len(section)),
        feature=np.full(count, Feature.OUTER_WALL.value),
        width=np.zeros(count),
        height=np.full(count, tops[1] - tops[0]),
        feed=np.zeros(count),
        state=np.zeros(count, np.int64),
    )


def screwed_on(
    pole: Moves, bore: Moves, thread: ThreadProfile, lift: float
) -> tuple[float, list[tuple[Moves, Moves]]]:
    """The turn of a token that is `lift` above the seat; and layer by layer, pole and token.

    The token is turned as a whole, until its grooves are centred on the ridges. Each of the pole's
    layers is turned along the helix to the height of the token's, so that unequal layers compare.
    """
    low, high = bore.z.min() - bore.height.max(), bore.z.max()
    pole = required(between(pole, lift + low - 0.3, lift + high + 0.3))

    def direction(outline: Moves, rise: float) -> float:
        heights, lobes = _lobes(outline, thread.starts)
        untwisted = lobes * np.exp(-1j * thread.starts * (heights + rise) / thread.rise)
        return math.atan2(np.median(untwisted.imag), np.median(untwisted.real)) if len(lobes) else 0

    # The lower part of a token has the pole's full thread beside it, even at the top of a stack.
    lower = between(pole, lift + 0.2 * (low + high), lift + 0.5 * (low + high))
    turn = (direction(lower, 0) - direction(middle_of(bore), lift)) / thread.starts
    pairs, tops = [], np.unique(bore.z)
    for z in tops[:: 1 + len(tops) // MAX_LAYERS]:
        ring = _thinned(bore[bore.z == z])
        middle = lift + z - ring.height[0] / 2
        rod = _thinned(layer_at(pole, middle))
        step = middle - (rod.z[0] - rod.height[0] / 2)
        if abs(step) < rod.height[0]:
            pairs.append((rod.turned(step / thread.rise), ring.turned(turn)))
    if not pairs:
        raise NotPrinted
    return turn, pairs


def _thinned(layer: Moves) -> Moves:
    return layer[:: 1 + len(layer) // MAX_LAYER_MOVES]


def gap(rod: Moves, ring: Moves) -> float:
    """Between the edges of their walls. An overlap is negative, and one line's width at most."""
    if distances(ring).min() < distances(rod).min():  # the walls have passed through each other
        return -float(ring.width.max() + rod.width.max()) / 2
    return min(
        float((to_segments(a.end, b) - (a.width[:, None] + b.width) / 2).min())
        for a, b in ((rod, ring), (ring, rod))
    )


def least_gap(pole: Moves, bore: Moves, thread: ThreadProfile, lift: float) -> float:
    """In any layer, but for a slight bulge in the few where ridges and teeth end in points."""
    gaps = sorted(gap(rod, ring) for rod, ring in screwed_on(pole, bore, thread, lift)[1])
    usual = gaps[len(gaps) // 20]
    return usual if usual - gaps[0] < POINT_BULGE else gaps[0]
