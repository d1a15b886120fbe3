"""Distances and sizes of toolpaths."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.slicers.moves import Moves


class NotPrinted(Exception):
    """The toolpaths have no wall where the design has one."""


def required(moves: Moves) -> Moves:
    if not len(moves):
        raise NotPrinted
    return moves


def bounds(moves: Moves) -> Floats:
    """(2, 2): the lowest and the highest corner of the plastic."""
    half = required(moves).width[:, None] / 2
    low, high = np.minimum(moves.start, moves.end), np.maximum(moves.start, moves.end)
    return np.array([(low - half).min(axis=0), (high + half).max(axis=0)])


def layer_at(moves: Moves, z: float) -> Moves:
    """The layer that holds this height, or else the top one."""
    above = moves.z[moves.z >= z]
    return moves[moves.z == (above.min() if len(above) else required(moves).z.max())]


def between(moves: Moves, bottom: float, top: float) -> Moves:
    """The layers whose middles lie between these heights."""
    middles = moves.z - moves.height / 2
    return moves[(middles > bottom) & (middles < top)]


def least_by(values: NDArray[Any], keys: NDArray[Any]) -> tuple[Floats, Indices]:
    """The least value for each key, such as a layer's height, and the index of each value's key."""
    distinct, index = np.unique(keys, return_inverse=True)
    least = np.full(len(distinct), np.inf)
    np.minimum.at(least, index, values)
    return least, index


def distances(moves: Moves) -> Floats:
    """From the origin to each centre line."""
    return to_segments(np.zeros((1, 2)), moves).ravel()


def to_segments(points: Floats, moves: Moves) -> Floats:
    """(points, moves): the distance from each point to each centre line."""
    along = (moves.end - moves.start) @ [1, 1j]
    offset = (points @ [1, 1j])[:, None] - moves.start @ [1, 1j]
    share = (offset * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-12)
    return np.asarray(np.abs(offset - share.clip(0, 1) * along))


def within(moves: Moves, centre: Floats, radius: float) -> Moves:
    """Those that lie wholly in a circle, with its centre as the origin."""
    near = moves[np.hypot(*(moves.end - centre).T) < radius].around(centre)
    return near[np.hypot(*near.start.T) < radius]
