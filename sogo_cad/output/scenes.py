"""Parts put together to be looked at, for the pictures and the studio."""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sogo_cad.design import Design
from sogo_cad.geometry import Mesh
from sogo_cad.geometry.gauges import block
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parameters.printer import Bed
from sogo_cad.parts.swap import swap_at
from sogo_cad.plates import Plate, pose

PORTRAIT_TILT = 14  # degrees, which leaves the camera about 20° above the token
BED_COLOR, EXCLUDED_COLOR = "#555b63", "#b5483a"
BED_THICKNESS = 3.0

Seat = tuple[int, int, int]  # a pole, by its place in `poles`; a level from 0; the player, 0 or 1


@dataclass(frozen=True)
class Group:
    """Copies of one mesh."""

    mesh: Mesh
    color: str
    poses: Sequence[Floats]  # 4 x 4 each


def token_pose(design: Design, pole: int, height: float) -> Floats:
    """A token on the thread of a pole, with its lower seat `height` above the board's."""
    size = design.dimensions
    return pose(*size.board.poles[pole], size.seat_z + height, size.token_turn(height))


def closed_case_pose(design: Design) -> Floats:
    return pose(0, 0, design.dimensions.case.top) @ np.diag([1.0, -1.0, -1.0, 1.0])


def board_groups(design: Design, board: Mesh) -> list[Group]:
    """The board with its poles on, which may have a colour of their own."""
    color = design.board.color
    swap = swap_at(design.dimensions.seat_z, color, design.board.accent or color, design.printer)
    return [single(*piece)[0] for piece in (swap.split(board) if swap else [(board, color)])]


def on_board(
    design: Design, board: Mesh, tokens: Sequence[Mesh], seats: Iterable[Seat]
) -> list[Group]:
    poses: list[list[Floats]] = [[], []]
    for pole, level, player in seats:
        poses[player].append(token_pose(design, pole, level * design.tokens.height))
    players = map(Group, tokens, design.tokens.colors, poses)
    return [*board_groups(design, board), *players]


def game_in_progress(size: int) -> list[Seat]:
    """Players taking turns, with a liking for the back so that the front poles stay in view."""
    chance, heights = random.Random(7), [0] * size**2
    seats = []
    for move in range(size**3 * 2 // 5):
        weights = [(1 + pole % size) ** 2 * (height < size) for pole, height in enumerate(heights)]
        (pole,) = chance.choices(range(size**2), weights)
        seats.append((pole, heights[pole], move % 2))
        heights[pole] += 1
    return seats


def packed(design: Design) -> list[Seat]:
    """Every pole full, from left to right: one player's tokens, then the other's."""
    size, half = design.board.size, design.dimensions.tokens_a_player
    return [(index // size, index % size, int(index >= half)) for index in range(size**3)]


def whole_set(design: Design, board: Mesh, case: Mesh, tokens: Sequence[Mesh]) -> list[Group]:
    """A game on the board, the open case beside it, and a few tokens on the table."""
    size = design.dimensions
    width, depth, _ = size.case.extents
    step = size.token.swept_diameter
    groups = on_board(design, board, tokens, game_in_progress(size.board.size))
    groups.append(Group(case, design.case.color, [pose(width + 0.7 * step, 0.25 * depth, 0, 180)]))
    for player, (mesh, color) in enumerate(zip(tokens, design.tokens.colors, strict=True)):
        x, y = 0.5 * width + (1.3 + 2.4 * player) * step, -0.25 * depth - 0.9 * step
        loose = [pose(x, y, 0, 15), pose(x + 1.05 * step, y - 0.3 * step, 0, 40)]
        groups.append(Group(mesh, color, loose))
    return groups


def single(mesh: Mesh, color: str) -> list[Group]:
    return [Group(mesh, color, [pose(0, 0, 0)])]


def from_both_sides(mesh: Mesh, color: str) -> list[Group]:
    """Upside down and as printed, turned so that the two show all six sides."""
    width, depth, height = mesh.extents
    flipped = pose(0, 0, height, 180) @ np.diag([1.0, -1.0, -1.0, 1.0])
    return [Group(mesh, color, [flipped, pose(0.7 * (width + depth), -0.15 * depth, 0, 90)])]


def portrait(mesh: Mesh, color: str, accent: tuple[Mesh, Mesh, str] | None = None) -> list[Group]:
    """A token from the side, as a player sees it. `accent` is its two parts and second colour."""
    # The camera looks down from the front left, so the token is turned and tipped towards it.
    cos, sin = np.cos(np.radians(PORTRAIT_TILT)), np.sin(np.radians(PORTRAIT_TILT))
    tilt = np.array([(1, 0, 0, 0), (0, cos, sin, 0), (0, -sin, cos, 0), (0, 0, 0, 1)])
    poses = [pose(0, 0, 0, -21) @ tilt @ pose(0, 0, 0, 12)]
    if accent is None:
        return [Group(mesh, color, poses)]
    return [Group(accent[0], color, poses), Group(accent[1], accent[2], poses)]


def on_bed(plate: Plate) -> list[Group]:
    return [Group(item.mesh, item.color, item.poses) for item in plate.items]


def bed_places(count: int, bed: Bed) -> list[tuple[float, float]]:
    """By how much each bed is shifted."""
    columns = math.ceil(math.sqrt(count))
    return [
        (1.12 * bed.width * (n % columns), -1.25 * bed.depth * (n // columns)) for n in range(count)
    ]


def on_beds(plates: Sequence[Plate], bed: Bed) -> list[Group]:
    shifts = [pose(x, y, 0) for x, y in bed_places(len(plates), bed)]
    left, front = bed.origin
    slab = block((left, left + bed.width), (front, front + bed.depth), (-BED_THICKNESS, -0.05))
    groups = [Group(Mesh.of(slab), BED_COLOR, shifts)]
    for x0, y0, x1, y1 in bed.excluded:
        groups.append(
            Group(Mesh.of(block((x0, x1), (y0, y1), (-0.05, 0.5))), EXCLUDED_COLOR, shifts)
        )
    for plate, shift in zip(plates, shifts, strict=True):
        groups += [replace(g, poses=[shift @ p for p in g.poses]) for g in on_bed(plate)]
    return groups
