"""What the simulator needs to know about a token's shape, measured on its mesh."""

from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection, JoinType

from sogo_cad.geometry.overhang import overhang
from sogo_cad.geometry.triangles import Mesh

# For whether a top closes over a cavity that has no infill.
WALL = 0.84  # two lines
MAX_SPAN = 4.0  # of a roof from wall to wall: the distance between the lines of 10 % infill
MAX_LEDGE = 0.6  # of a roof that is held on one side only
STEP = 0.6  # between the sections
SPECK = 0.5  # mm² of roof


@dataclass(frozen=True)
class TokenBody:
    swept_diameter: float
    volume: float  # with the bore cut
    surface: float  # inside and outside, which decides how much of it prints as wall
    hull_volume: float  # what it takes up in a heap
    gyration_radius: float  # about the pole, as a solid
    imbalance: float  # from the pole's axis to the centre of mass
    overhang: float  # the steepest, in degrees from upright, but for ledges that print anyway
    closes_hollow: bool = False  # its top prints without infill


def measure(mesh: Mesh) -> TokenBody:
    # Sums over the tetrahedra that the triangles span with the origin.
    corners = mesh.corners[:, :, :2]
    volumes = (mesh.corners[:, 0] * mesh.area_vectors).sum(axis=1) / 3
    sums = corners.sum(axis=1)
    centre = volumes @ sums / 4 / mesh.volume
    moment = volumes @ ((corners**2).sum(axis=(1, 2)) + (sums**2).sum(axis=1)) / 20
    return TokenBody(
        swept_diameter=float(2 * np.hypot(*mesh.vertices[:, :2].T).max()),
        volume=mesh.volume,
        surface=float(np.linalg.norm(mesh.area_vectors, axis=1).sum()),
        hull_volume=float(mesh.manifold.hull().volume()),
        gyration_radius=float(np.sqrt(moment / mesh.volume)),
        imbalance=float(np.hypot(*centre)),
        overhang=overhang(mesh).angle,
        closes_hollow=closes_hollow(mesh),
    )


def closes_hollow(mesh: Mesh) -> bool:
    """Going up, the cavity may close in at 45°, or be bridged where it is narrow."""
    height, opening = mesh.extents[2], CrossSection()
    for z in np.arange(STEP / 2, height + STEP, STEP):
        cavity = _grown(mesh.manifold.slice(z).simplify(0.05), -WALL)
        too_wide = _grown(_grown(opening, -MAX_SPAN / 2), MAX_SPAN / 2 - STEP)
        if not too_wide.is_empty() and (too_wide - _grown(cavity, MAX_LEDGE)).area() > SPECK:
            return False
        opening = cavity + too_wide
    return True


def _grown(section: CrossSection, by: float) -> CrossSection:
    return section.offset(by, JoinType.Round, 2.0, 16).simplify(0.02)
