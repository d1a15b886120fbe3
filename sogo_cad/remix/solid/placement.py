"""A closed model, and how it is turned, centred and scaled into the token's space."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely
from manifold3d import Manifold

from sogo_cad.geometry.kernel import cq
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import TokenShape

# Turns about X and Y that bring an axis up. They keep the model's front towards -Y.
UPRIGHT = {"z": (0, 0), "-z": (0, 180), "y": (90, 0), "-y": (-90, 0), "x": (0, -90), "-x": (0, 90)}
CHORD = 0.05  # mm by which a mesh may fall short of its solid
UNEVEN = 0.2  # mm: one layer
SIDES = 180  # of the circle to which a large model is trimmed
MAX_TRIM = 0.12  # of a body from code, which is cut to the token's height before it is shrunk
BALANCED = 0.3  # mm from the axis to the centre of mass


@dataclass(frozen=True)
class Model:
    solid: Manifold
    exact: "Callable[[], cq.Shape] | None" = None  # the same as a CAD solid, unless it is a mesh
    made_to_fit: bool = False  # its author knew the token's space
    is_outline: bool = False  # it was traced from pixels, so it had no size of its own
    in_place: bool = False  # a flat outline, which takes its `scale` in X and Y alone
    accent: Manifold | None = None  # for a second filament. Default: all outside the mount
    capital: float = 0  # how tall one is, if it bears a text
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Placement:
    """Applied in this order."""

    turns: tuple[float, float, float]  # degrees about X, then Y, then Z
    factor: float
    shift: tuple[float, float, float]
    sunk: float = 0  # mm of an uneven underside that `shift` puts below the bed
    too_tall: bool = False  # its ends are to be trimmed
    as_drawn: bool = False  # its author placed it
    moved: float = 0  # mm by which it was moved off its centre, for balance
    keeps_height: bool = False  # an outline is scaled in X and Y alone

    def of(self, solid: Manifold) -> Manifold:
        factors = self.factor, self.factor, 1 if self.keeps_height else self.factor
        return solid.rotate(self.turns).scale(factors).translate(self.shift)


def smallest_circle(points: Floats) -> tuple[Floats, float]:
    """Its centre is the axis on which a spinning shape can be largest."""
    low, span = points.min(axis=0), np.ptp(points, axis=0).max()
    hull = shapely.convex_hull(shapely.linestrings((points - low) / span))
    circle = shapely.centroid(shapely.minimum_bounding_circle(hull))
    centre = low + span * shapely.get_coordinates(circle)[0]
    return centre, float(np.hypot(*(points - centre).T).max())


def placement(model: Model, shape: TokenShape, size: TokenDimensions) -> Placement:
    """A model that is lower than the token lies on the bed, where it needs no supports."""
    turns = (*UPRIGHT[shape.up or "z"], shape.rotate)
    mesh = model.solid.rotate(turns).to_mesh64()
    points = np.asarray(mesh.vert_properties)[:, :3]
    bottom, top = float(points[:, 2].min()), float(points[:, 2].max())
    if model.in_place:
        return Placement(turns, 1, (0, 0, -bottom))
    reach = size.swept_diameter / 2
    in_circle = model.made_to_fit and np.hypot(*points[:, :2].T).max() < reach + 1e-6
    as_drawn = bool(in_circle and -1e-6 < bottom < CHORD and -1e-6 < size.height - top < CHORD)
    if as_drawn:
        centre, factor, bottom = np.zeros(2), shape.scale, 0.0
    elif in_circle and _can_be_trimmed(model, turns, size):
        centre, factor, as_drawn = np.zeros(2), shape.scale, True
    else:
        centre, radius = smallest_circle(points[:, :2])
        factor = shape.scale * min(reach / radius, size.height / (top - bottom))
    surplus = max(factor * (top - bottom) - size.height, 0)  # is trimmed from both ends alike
    x, y = (-factor * centre).tolist()
    corners = factor * (points - (0, 0, bottom))[np.asarray(mesh.tri_verts)]
    sunk = 0.0 if model.exact or surplus > 1e-6 else _unevenness(corners)
    shift = x, y, -factor * bottom - surplus / 2 - sunk
    return Placement(turns, factor, shift, sunk, surplus > 1e-6, as_drawn)


def _can_be_trimmed(model: Model, turns: tuple[float, float, float], size: TokenDimensions) -> bool:
    """Whether it is too tall, and loses little with its ends, as a sphere does."""
    solid = model.solid.rotate(turns)
    bottom, top = solid.bounding_box()[2::3]
    if top - bottom <= size.height:
        return False
    kept = solid.translate((0, 0, (size.height - bottom - top) / 2)) ^ space(size)
    return bool(kept.volume() > (1 - MAX_TRIM) * solid.volume())


def balanced(model: Model, place: Placement, size: TokenDimensions) -> Placement:
    """Moved until the token's centre of mass is on the axis, and shrunk to stay in its circle."""
    mount = Manifold.cylinder(3 * size.height, size.mount_radius, quality=48, center=True)
    ring = np.pi * (size.mount_radius**2 - size.bore.major_radius**2) * size.height
    solid = place.of(model.solid)
    points = np.asarray(solid.hull().to_mesh64().vert_properties)[:, :2]
    reach = max(size.swept_diameter / 2, float(np.hypot(*points.T).max()))
    centre, factor = np.zeros(2), 1.0
    for step in range(12):
        moved = solid.translate((*-centre, 0)).scale(
            (factor, factor, 1 if model.in_place else factor)
        )
        volume, moment = _moment(moved - mount)
        if np.hypot(*moment) / (volume + ring) < (BALANCED if step == 0 else BALANCED / 6):
            break
        centre = centre + moment / (moved.volume() * factor)
        factor = min(reach / float(np.hypot(*(points - centre).T).max()), 1.0)
    if not centre.any():
        return place
    x, y = (factor * (np.array(place.shift[:2]) - centre)).tolist()
    upward = 1.0 if model.in_place else factor
    return replace(
        place,
        factor=place.factor * factor,
        keeps_height=model.in_place,
        shift=(x, y, upward * place.shift[2]),
        sunk=upward * place.sunk,
        moved=float(factor * np.hypot(*centre)),
    )


def _moment(solid: Manifold) -> tuple[float, Floats]:
    """Its volume, and that times the X and Y of its centre of mass."""
    if solid.is_empty():
        return 0.0, np.zeros(2)
    mesh = solid.to_mesh64()
    corners = np.asarray(mesh.vert_properties)[mesh.tri_verts, :3]
    volumes = np.linalg.det(corners) / 6  # of the tetrahedra that they span with the origin
    return float(volumes.sum()), volumes @ corners.sum(axis=1)[:, :2] / 4


def _unevenness(corners: Floats) -> float:
    """How deep to cut an underside that is almost flat, so that it holds on to the bed."""
    low = corners[corners[:, :, 2].max(axis=1) < UNEVEN]
    normals = np.cross(low[:, 1] - low[:, 0], low[:, 2] - low[:, 0]) / 2
    areas, heights = np.linalg.norm(normals, axis=1), low[:, :, 2].max(axis=1)
    off_the_bed = (-normals[:, 2] > 0.995 * areas) & (heights > 1e-6)
    if areas[off_the_bed].sum() < 20:  # mm²; a ball has 3
        return 0.0
    return min(float(heights[off_the_bed].max()) + 0.002, float(corners[:, :, 2].max()) / 4)


def space(size: TokenDimensions) -> Manifold:
    return Manifold.cylinder(size.height, size.swept_diameter / 2, quality=SIDES)
