"""A model as a token's solid body: placed, trimmed, balanced, and joined to the mount."""

from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold, OpType

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.kernel import cq
from sogo_cad.geometry.overhang import overhang
from sogo_cad.geometry.solids import along_y, cylinder, turned
from sogo_cad.geometry.triangles import Floats, area_vectors, connected
from sogo_cad.parts.thread.threaded import Threaded
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import SCALE, TokenShape
from sogo_cad.parts.token.model import token
from sogo_cad.problems import InputError, Problem
from sogo_cad.remix.finish import Mount
from sogo_cad.remix.solid import ribs
from sogo_cad.remix.solid.placement import Model, Placement, balanced, placement, space

MAX_FILL = 0.35  # of the model's volume: more would change the shape
SLOPE = 46.0  # degrees from upright: steeper faces get a wedge
SECTOR = 6.0  # degrees. One convex wedge serves a sector, so that it follows the outline
EMBED = 0.03  # mm that a wedge reaches up into the model


@dataclass(frozen=True)
class Plan:
    placement: Placement
    body: Manifold  # the model, placed and trimmed
    trimmed: float  # the share of its volume that lay outside the token's space
    fill: float  # what was added below overhangs, as a share of its volume
    joined: ribs.Joined
    mount: Mount

    @property
    def parts(self) -> list[Manifold]:
        return [*self.joined.kept, *(rib.solid() for rib in self.joined.ribs)]


def plan(model: Model, shape: TokenShape, size: TokenDimensions, mount: Mount) -> Plan:
    place = placement(model, shape, size)
    if not place.as_drawn:
        place = balanced(model, place, size)
    whole = place.of(model.solid)
    if place.sunk:
        whole = whole.trim_by_plane((0, 0, 1), 0)
    body = whole ^ space(size) if shape.scale > 1 or place.too_tall else whole
    if body.is_empty():
        raise InputError(
            Problem(
                f"At <{SCALE}> {shape.scale:g}, none of {shape.source} is within the token's "
                "space.\nSet it to 1.",
                keys=[SCALE],
            )
        )
    filled, fill = body, 0.0
    if not shape.supports:
        filled, fill = _filled(body, mount, size)
    joined = ribs.join(filled, mount.sleeve, size)
    return Plan(place, body, 1 - body.volume() / whole.volume(), fill, joined, mount)


def _filled(body: Manifold, mount: Mount, size: TokenDimensions) -> tuple[Manifold, float]:
    wedges = _underside_fill(body, mount.sleeve, size)
    if not wedges:
        return body, 0.0
    filled = Manifold.batch_boolean([body, *wedges], OpType.Add)
    share = ((filled - mount.sleeve).volume() - (body - mount.sleeve).volume()) / body.volume()
    return (filled, share) if share <= MAX_FILL else (body, 0.0)


def _underside_fill(body: Manifold, sleeve: Manifold, size: TokenDimensions) -> list[Manifold]:
    """Wedges below its overhangs, which slope at 45° to the mount or to the bed."""
    whole = body + sleeve
    if not overhang(Mesh.of(whole)).area:
        return []
    mesh = whole.refine_to_length(size.height / 16).to_mesh64()
    points, faces = np.asarray(mesh.vert_properties)[:, :3], np.asarray(mesh.tri_verts, np.int64)
    normals = area_vectors(points, faces)
    steep = -normals[:, 2] > np.sin(np.radians(SLOPE)) * np.linalg.norm(normals, axis=1)
    faces = faces[steep & (points[:, 2][faces].max(axis=1) > 1e-3)]
    x, y, _ = points[faces].mean(axis=1).T
    sectors = (np.degrees(np.arctan2(y, x)) % 360 // SECTOR).astype(np.int64)
    # Faces of different sectors get different vertex numbers, so that no patch spans two.
    _, numbers = np.unique(faces + sectors[:, None] * len(points), return_inverse=True)
    patches = connected(numbers.reshape(-1, 3))
    order = np.argsort(patches, kind="stable")
    groups = np.split(faces[order], np.flatnonzero(np.diff(patches[order])) + 1)
    wedges = [_wedge(points[np.unique(group)], size) for group in groups]
    return [wedge for wedge in wedges if wedge.volume() > 1e-4]


def _wedge(top: Floats, size: TokenDimensions) -> Manifold:
    """Each point slides down and towards the axis until it is well inside the mount."""
    radius = np.hypot(*top[:, :2].T)[:, None]
    run = np.maximum(radius - (size.mount_radius - 1), 0)
    foot = top - run * np.c_[top[:, :2] / radius, np.ones(len(top))]
    lifted = np.minimum(top + np.array((0, 0, EMBED)), (np.inf, np.inf, size.height))
    return Manifold.hull_points(np.vstack([lifted, top, foot])).trim_by_plane((0, 0, 1), 0)


def exact_part(model: Model, plan: Plan, size: TokenDimensions) -> Threaded | None:
    """The same steps on CAD solids. None where the mesh had to depart from them."""
    if model.exact is None or plan.fill or plan.placement.keeps_height:
        return None
    source, bodies = model.exact(), []
    for solid in source.Solids():
        placed = cq.Solid.makeSolid(solid.outerShell()) if solid.innerShells() else solid
        for axis, turn in zip(((1, 0, 0), (0, 1, 0), (0, 0, 1)), plan.placement.turns, strict=True):
            placed = placed.rotate((0, 0, 0), axis, turn)
        bodies.append(placed.scale(plan.placement.factor).translate(plan.placement.shift))
    if not bodies or plan.joined.dropped or not source.isValid():
        return None
    first, *others = (cq.Workplane(obj=solid) for solid in bodies)
    body = Threaded(first).union(*others)
    if plan.trimmed > 0:
        body = body.intersect(cylinder(size.swept_diameter / 2, (0, size.height)))
    half = ribs.WIDTH / 2
    walls = [turned(along_y(rib.outline, (-half, half)), rib.turn) for rib in plan.joined.ribs]
    return token(body.union(*walls), size)
