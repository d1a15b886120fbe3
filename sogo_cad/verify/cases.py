"""The sizes of a case that decide its fit."""

import math

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.board.dimensions import PLATE
from sogo_cad.parts.case.dimensions import SOCKET_DEPTH, CaseDimensions
from sogo_cad.slicers.moves import Moves
from sogo_cad.verify.toolpaths import (
    NotPrinted,
    between,
    layer_at,
    least_by,
    required,
    to_segments,
    within,
)


def room_for_the_plate(walls: Moves, size: CaseDimensions) -> list[float]:
    """Width and depth inside the rim. `walls` lie where the mesh does."""
    rim = between(walls, walls.z.max() - PLATE + 1, math.inf)
    points, line = rim.points(0.5)
    layer = np.unique(rim.z, return_inverse=True)[1][line]
    halves, room = (size.half_width, size.half_depth), [0.0, 0.0]
    for axis in (0, 1):
        along = points[:, 1 - axis]
        for side in (-1, 1):
            edges = side * points[:, axis] - rim.width[line] / 2
            near = (np.abs(along) < 0.9 * halves[1 - axis]) & (edges > 0.8 * halves[axis])
            if not near.any():
                raise NotPrinted
            # The plate meets the innermost line, at each millimetre of each layer.
            places = np.floor(along[near]) + 1j * layer[near]
            innermost = least_by(edges[near], places)[0]
            room[axis] += float(np.quantile(innermost, 0.7))  # the snaps stand further in
    return room


def middle_socket(walls: Moves, size: CaseDimensions) -> Moves:
    axis = np.array(min(size.board.poles, key=lambda pole: math.hypot(*pole)))
    socket = within(walls, axis, size.socket_outer_radius + 1)
    return required(between(socket, 0, size.socket_rim + SOCKET_DEPTH))


def socket_diameter(socket: Moves) -> float:
    """Of the largest circle inside it, halfway down."""
    layer = layer_at(socket, socket.z.max() - SOCKET_DEPTH / 2)
    centre: Floats = np.zeros(2)
    grid = np.mgrid[-5:6, -5:6].reshape(2, -1).T
    for step in (0.2, 0.03, 0.005):
        centres = centre + step * grid
        radii = (to_segments(centres, layer) - layer.width / 2).min(axis=1)
        centre = centres[radii.argmax()]
    return 2 * float(radii.max())
