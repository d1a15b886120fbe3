"""How triangles hang together: shared corners, shared edges and patches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sogo_cad.geometry.loops import edges
from sogo_cad.geometry.triangles import Floats, area_vectors
from sogo_cad.readers.surface import Flags, Ints


def groups(count: int, first: Ints, second: Ints) -> Ints:
    """Number `count` things so that each first and its second get the same number."""
    links = coo_array((np.ones(len(first), bool), (first, second)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


def areas(vertices: Floats, faces: Ints) -> Floats:
    result: Floats = np.linalg.norm(area_vectors(vertices, faces), axis=1)
    return result


def without_degenerate(faces: Ints) -> Ints:
    """Without faces that have the same corner twice."""
    proper: Ints = faces[(faces != faces[:, [1, 2, 0]]).all(axis=1)]
    return proper


def edge_uses(faces: Ints) -> tuple[Ints, Ints]:
    """The edges in an order that puts equal ones side by side, and how often each then occurs."""
    starts, ends = edges(faces)
    keys = np.minimum(starts, ends) << 32 | np.maximum(starts, ends)
    order = np.argsort(keys, kind="stable")
    runs = np.diff(np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1)))
    return order, np.repeat(runs, runs)


def open_edges(faces: Ints) -> Ints:
    order, uses = edge_uses(faces)
    unshared: Ints = order[uses == 1]
    return unshared


def is_manifold(faces: Ints) -> bool:
    """Is each edge run through exactly once each way?"""
    starts, ends = edges(faces)
    forward = np.sort(starts << 32 | ends)
    return bool(np.diff(forward).all()) and np.array_equal(forward, np.sort(ends << 32 | starts))


def edge_balance(faces: Ints) -> NDArray[np.uint64]:
    """For each face a sum that is odd in its edges, so that those of a closed surface cancel."""
    a, b, c = (corners.astype(np.uint64) + 1 for corners in faces.T)
    return np.asarray(sum((p * q) ** 2 * (p - q) for p, q in ((a, b), (b, c), (c, a))))


def split_walls(faces: Ints) -> tuple[Ints, Ints]:
    """The faces that stand alone, and one of each pair that has the same corners."""
    corners = np.sort(faces, axis=1)
    order = np.lexsort((corners[:, 0], corners[:, 1] << 32 | corners[:, 2]))
    pairs = np.flatnonzero(~np.diff(corners[order], axis=0).any(axis=1))
    return np.delete(faces, order[np.r_[pairs, pairs + 1]], axis=0), faces[order[pairs]]


@dataclass(frozen=True)
class Patches:
    """Faces that are joined by edges which exactly two faces share."""

    faces: Ints  # turned to agree with most of their patch
    labels: Ints  # each face's patch
    turned: Flags
    is_open: Flags  # for each patch
    one_sided: Flags  # for each patch: like a Möbius strip, so its faces cannot agree


def find_patches(faces: Ints, weights: Floats) -> Patches:
    count = len(faces)
    order, uses = edge_uses(faces)
    one, other = order[uses == 2].reshape(-1, 2).T
    # Each face is there twice, as it is and turned over. Neighbours that agree run through
    # their edge in opposite directions, so a patch with two sides falls into two groups.
    disagree = faces.ravel()[one] == faces.ravel()[other]
    sides = groups(
        2 * count,
        np.concatenate([one // 3, one // 3 + count]),
        np.concatenate(
            [
                np.where(disagree, other // 3 + count, other // 3),
                np.where(disagree, other // 3, other // 3 + count),
            ]
        ),
    )
    front, back = sides[:count], sides[count:]
    votes = np.bincount(front, weights, minlength=2 * count)
    turned = (votes[front] < votes[back]) | ((votes[front] == votes[back]) & (front > back))
    labels = np.unique(np.minimum(front, back), return_inverse=True)[1]
    one_sided = np.bincount(labels, front == back) > 0
    agreeing = np.where(turned[:, None], faces[:, ::-1], faces)
    balance = np.zeros(len(one_sided), np.uint64)
    np.add.at(balance, labels, edge_balance(agreeing))
    return Patches(agreeing, labels, turned, balance != 0, one_sided)
