"""Infill density from the toolpaths: the plastic inside upright cylinders, over their volume."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.board.dimensions import ENGRAVING_DEPTH, PLATE, BoardDimensions
from sogo_cad.parts.printing import BOTTOM_SKIN, TOP_SKIN
from sogo_cad.slicers.moves import WALLS, Feature, Moves
from sogo_cad.slicers.printout import Pattern, StatedSettings
from sogo_cad.verify.toolpaths import NotPrinted, distances, required

MIN_PROBE = 0.8  # radius in mm; a smaller core is all but filled by the lines along its wall
HOLE_WALLS = 3.5  # mm round a hole in the plate that its walls and the infill's links take
# Directions of lines in one layer. The other patterns count as three.
DIRECTIONS = {Pattern.LINES: (1,), Pattern.GRID: (2,), Pattern.UNKNOWN: (1, 2, 3)}
# How far a pattern strays from the density that it is given: gyroid prints 8 % less, and the
# honeycombs a third more.
STRAY = 0.1
HONEYCOMB_STRAY = 0.35
COMBINED_STRAY = 0.15  # lines that are several layers high are rounder, and fill less


@dataclass(frozen=True)
class Probes:
    centres: Floats  # (n, 2)
    radius: float
    bottom: float
    top: float


def plate_probes(size: BoardDimensions, mesh: Mesh) -> Probes | None:
    """Between each four poles, clear of the skins, the engravings and every hole in the mesh."""
    grid = np.reshape(size.poles, (size.size, size.size, 2))
    centres = ((grid[1:, 1:] + grid[:-1, :-1]) / 2).reshape(-1, 2)
    bottom, top = ENGRAVING_DEPTH + BOTTOM_SKIN, PLATE - ENGRAVING_DEPTH - TOP_SKIN
    points, room = shapely.points(centres), np.full(len(centres), size.spacing / 2)
    for z in np.linspace(bottom, top, 5):
        loops = [shapely.LinearRing(loop) for loop in mesh.manifold.slice(z).to_polygons()]
        to_edge = shapely.distance(shapely.multilinestrings(loops), points)
        in_plastic = sum(shapely.Polygon(loop).contains(points) for loop in loops) % 2 == 1
        room = np.minimum(room, np.where(in_plastic, to_edge - HOLE_WALLS, 0))
    radius = float(np.median(room))
    if radius < 2 * MIN_PROBE:
        return None
    return Probes(centres[room > radius - 0.2], radius, bottom, top)


def pole_probes(pole: Moves, axes: Floats) -> Probes | None:
    """In each pole's core, clear of the infill's links along the wall. None if there is no room.

    `pole` is the threaded length of one of them, round its own axis.
    """
    walls = required(pole.of(Feature.OUTER_WALL, Feature.INNER_WALL))
    radius = float((distances(walls) - 1.4 * walls.width).min())
    if radius < MIN_PROBE:
        return None
    return Probes(axes, radius, float(pole.z.min()), float(pole.z.max()))


def pole_walls(pole: Moves, infill: Feature) -> int | None:
    """How many walls lie outside this kind of infill. None if the pole has next to none of it."""
    counts, tops = [], np.unique(pole.z)
    sampled = tops[:: 1 + len(tops) // 15]
    for z in sampled:
        layer = pole[pole.z == z]
        lines, walls = layer.of(infill), layer.of(*WALLS)
        if lines.lengths.sum() < 2:
            continue
        # Count the walls that a ray crosses, from the middle of an infill line outwards.
        longest = lines[np.argsort(-lines.lengths)[:7]]
        origins = ((longest.start + longest.end) @ [0.5, 0.5j])[:, None]
        turn = np.exp(-1j * np.angle(origins))
        start, end = walls.start @ [1, 1j] * turn, walls.end @ [1, 1j] * turn
        crossed = ((start.imag > 0) != (end.imag > 0)) & ((start + end).real > 2 * np.abs(origins))
        counts.append(np.median(crossed.sum(axis=1)))
    return round(float(np.median(counts))) if len(counts) > len(sampled) / 2 else None


def density(moves: Moves, probes: Probes) -> float:
    """In percent, of feeds in mm³. Solid layers count only where there is no other kind."""
    tops = np.unique(moves.z[moves.feature == Feature.OUTER_WALL])
    tops = tops[(tops >= probes.bottom) & (tops <= probes.top)]
    if len(tops) < 2:
        raise NotPrinted
    infill = moves.of(Feature.SPARSE_INFILL, Feature.SOLID_INFILL)
    infill = infill[(infill.z > tops[0]) & (infill.z <= tops[-1])]
    share = sum(_share_inside(infill.around(centre), probes.radius) for centre in probes.centres)
    volumes = infill.feed * share
    layers = np.searchsorted(tops, infill.z) - 1
    plastic, solid = (
        np.bincount(layers, weights, len(tops) - 1)
        for weights in (volumes, volumes * (infill.feature == Feature.SOLID_INFILL))
    )
    room = np.diff(tops) * len(probes.centres) * math.pi * probes.radius**2
    counted = solid < 0.02 * room
    if not counted.any():
        counted = ~counted
    return float(100 * plastic[counted].sum() / room[counted].sum())


def _share_inside(moves: Moves, radius: float) -> Floats:
    """Of each line's length, the share within `radius` of the origin."""
    along = moves.end - moves.start
    square = np.maximum(np.einsum("ij,ij->i", along, along), 1e-12)
    nearest = -np.einsum("ij,ij->i", moves.start, along) / square
    miss = moves.start + nearest[:, None] * along
    half = np.sqrt(np.maximum(radius**2 - np.einsum("ij,ij->i", miss, miss), 0) / square)
    return np.asarray((nearest + half).clip(0, 1) - (nearest - half).clip(0, 1))


def tolerance(
    moves: Moves, probes: Probes, percent: float, settings: StatedSettings, layer_height: float
) -> float:
    """In percentage points: how far a sound slice may read from `percent`.

    A pole is no wider than the pattern's cells, so its reading depends on where the lines fall.
    """
    widths = moves.width[moves.feature == Feature.SPARSE_INFILL]
    filled = float(np.median(widths)) if len(widths) else 0
    if settings.round_lines:
        filled -= layer_height * (1 - math.pi / 4)
    spacing = max(filled, 0.1) * 100 / percent
    # A single pole is so small a sample that it gets the tolerance of the worst pattern.
    pattern = settings.pattern if len(probes.centres) > 1 else Pattern.UNKNOWN
    share = max(
        _sampling_error(probes, count, count * spacing, settings.infill_angle)
        for count in DIRECTIONS.get(pattern, (3,))
    )
    share += HONEYCOMB_STRAY if settings.pattern is Pattern.HONEYCOMB else STRAY
    if settings.combined_infill:
        share += COMBINED_STRAY
    return round(0.5 + percent * share, 1)


def _sampling_error(probes: Probes, directions: int, spacing: float, angle: float) -> float:
    """The largest share by which the probes misread parallel lines, over every shift of them."""
    angles = np.radians(angle + np.arange(0, 180, 90 if directions < 3 else 30))
    across = probes.centres @ np.array([np.cos(angles), np.sin(angles)])  # (probes, angles)
    shifted = (across[..., None] + np.linspace(0, spacing, 24, endpoint=False)) % spacing
    reach = math.ceil(probes.radius / spacing) + 1
    offsets = shifted[..., None] + spacing * np.arange(-reach, reach)
    chords = 2 * np.sqrt(np.maximum(probes.radius**2 - offsets**2, 0))
    readings = chords.sum(axis=-1).mean(axis=0) * spacing / (math.pi * probes.radius**2)
    errors = np.abs(readings - 1).max(axis=1)  # for each angle
    if directions < 3:
        return float(errors.mean() if directions == 2 else errors.max())
    return float(max(errors[::2].mean(), errors[1::2].mean()))  # two ways to lay out triangles
