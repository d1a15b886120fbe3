"""A hollow token under a squeeze and in a fall, by finite elements.

Usage: python benchmarks/token_strength.py [PRESET ...]

It needs scikit-fem. An eighth of the token is modelled, between its three mirror planes. The teeth
and the solid layers that a slicer adds behind slopes are left out, so the real token is stronger.
"""

import math
import sys

import numpy as np
import shapely
from polar_fem import Body, centres
from pole_strength import PLA, STRENGTH_ALONG_LAYERS
from scipy.optimize import brentq, nnls

from sogo_cad import Design
from sogo_cad.design.presets import preset
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.tolerance.subject import GRAVITY, Subject, token_grams

STEP = 0.3  # mm between levels
ANGLES = np.linspace(0, math.pi / 2, 49)  # the nut's corners and flats lie on these
PAD = 7.5  # mm: the radius of a fingertip that presses hard
TABLE = 0.75  # m
CONTACT = 0.45  # mm: nodes this near to the floor may come to touch it
SIDES = {
    "ball": {"side": (1, 0, 0), "rim": (1, 0, 1)},
    "nut": {"flat": (0, 1, 0), "corner": (1, 0, 0), "rim": (1, 0, 1)},
}


class Eighth:
    """`radius` has the nodes by level, ring and spoke; `solid` has the bricks."""

    def __init__(self, radius, levels, solid):
        solid = solid & (np.arange(len(ANGLES)) < len(ANGLES) - 1)  # none closes the circle
        self.body = Body(radius, ANGLES, levels[:, None, None], PLA.modulus * solid)
        self.points = self.body.points
        self.held = np.abs(self.points) < 1e-9
        distance = np.hypot(*self.points[:2])
        self.outside = np.isin(distance.round(7), radius[:, -1].round(7))
        self.outside |= self.points[2] > levels[-1] - 1e-9

    def tension(self, shift):
        """The highest, across the layers and along them."""
        stress = self.body.stress(shift)
        return stress[2, 2].max(), np.linalg.eigvalsh(stress[:2, :2].T).max()

    def usage(self, shift):
        across, along = self.tension(shift)
        return max(across / PLA.strength, along / STRENGTH_ALONG_LAYERS)

    def pinch(self, axis):
        """Nodal forces for two fingertips that each press evenly with 1 N."""
        across, z = self.points[1 - axis], self.points[2]
        under = self.outside & (np.hypot(across, z) < PAD) & (z < z.max() - 1e-9)
        area = np.zeros_like(z)
        for level in np.unique(z[under]):
            row = np.flatnonzero(under & (z == level))
            row = row[np.argsort(across[row])]
            gaps = np.diff(across[row])
            area[row] = (np.r_[0, gaps] + np.r_[gaps, 0]) * (1 if level else 0.5)
        load = np.zeros_like(self.points)
        load[axis] = -area / area.sum() / 4
        return load

    def floor(self, direction):
        """The gaps to a floor on this side, and a unit force on each node that may touch it."""
        direction = np.array(direction) / np.linalg.norm(direction)
        gaps = (direction @ self.points).max() - direction @ self.points
        near = np.flatnonzero(self.outside & (gaps < CONTACT))
        loads = np.zeros((len(near), *self.points.shape))
        loads[np.arange(len(near)), :, near] = -direction
        return gaps[near], loads


def radii(section):
    outline = max(map(shapely.Polygon, section.to_polygons()), key=shapely.area)
    ends = 100 * np.c_[np.cos(ANGLES), np.sin(ANGLES)]
    rays = shapely.linestrings(np.stack([0 * ends, ends], axis=1))
    return shapely.length(shapely.intersection(rays, outline))


def hollow(design, mesh):
    """Two walls outside, two round the bore, and the skins that join them."""
    size, zone, line = design.dimensions.token, design.printing.token, design.printing.line_width
    half = size.height / 2
    under_skin = half - zone.top_skin
    levels = np.r_[np.linspace(0, under_skin, round(under_skin / STEP)), half - STEP, half]
    rings = []
    for z in levels:
        section = mesh.manifold.slice(half + min(z, half - 1e-3))
        outside = radii(section)
        bore = max(size.bore.major_radius, size.mouth_radius - (half - z))
        wall = np.minimum(outside - radii(section.offset(-line)), (outside - bore) / 4.5)
        inner = np.minimum(line, wall)
        cavity = np.linspace(bore + 2 * inner, outside - 2 * wall, 4)
        rings.append([bore + 0 * wall, bore + inner, *cavity, outside - wall, outside])
    radius = np.array(rings)
    ring = np.arange(radius.shape[1] - 1)[:, None]
    height = centres(np.broadcast_to(levels[:, None, None], radius.shape))
    return Eighth(radius, levels, (ring < 2) | (ring > 4) | (height > under_skin))


def fall(token, direction, gaps, loads, shifts, joules):
    """The peak force and tensions, if the side that hits a rigid floor takes all the energy."""
    copies = 2 ** list(direction).count(0)  # of the modelled part of that contact
    compliance = shifts @ loads.transpose(0, 2, 1).reshape(len(loads), -1).T
    root = np.linalg.cholesky((compliance + compliance.T) / 2)

    def forces(dent):
        return nnls(root.T, np.linalg.solve(root, dent - gaps), maxiter=100 * len(gaps))[0]

    def surplus(dent):
        found = forces(dent)
        return copies * found @ compliance @ found / 2 - 1000 * joules

    found = forces(brentq(surplus, 1e-3, 2, xtol=1e-3))
    return copies * found.sum(), *token.tension(found @ shifts)


def control():
    """A ring of two lines between two line loads. Under a load, the moment is P R / π."""
    radius, line, half = 10.0, 0.42, 0.6
    levels = np.linspace(0, half, 3)
    rings = np.broadcast_to(radius + line * np.arange(-1, 2)[:, None], (3, 3, len(ANGLES)))
    ring = Eighth(rings, levels, np.ones((2, 2, len(ANGLES)), bool))
    load = np.zeros_like(ring.points)
    load[0] = -1 / 4 * ring.held[1] / ring.held[1].sum()
    found = 1 / ring.usage(ring.body.shifts([load], ring.held)[0])
    inertia = 2 * half * (2 * line) ** 3 / 12
    expected = STRENGTH_ALONG_LAYERS * inertia / (line / 2) / (radius / math.pi)
    print(f"Control: a ring cracks at {found:.2f} N, and by beam theory at {expected:.2f} N.")


def main(names):
    control()
    print("| Token | Side | A pinch cracks it | Force in a fall | Across layers | Along them |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name in names or ["standard", "classic"]:
        design = Design().changed(preset(name))
        made = Maker(design, Cache.usual()).tokens
        subject = Subject(design, tuple(token.body for token in made))
        for player, (shape, sides) in enumerate(SIDES.items()):
            token = hollow(design, made[player].mesh)
            joules = token_grams(subject, player) / 1000 * GRAVITY * TABLE
            floors = [token.floor(direction) for direction in sides.values()]
            loads = [token.pinch(0), token.pinch(1), *(n for _, some in floors for n in some)]
            ends = np.cumsum([2, *(len(gaps) for gaps, _ in floors)])
            pinches, *shifts, _ = np.split(token.body.shifts(loads, token.held), ends)
            for (side, direction), floor, shift in zip(sides.items(), floors, shifts, strict=True):
                pinch = "" if direction[2] else f"{1 / token.usage(pinches[direction[1]]):.0f} N"
                force, across, along = fall(token, direction, *floor, shift, joules)
                cells = f"{pinch} | {force:.0f} N | {across:.0f} MPa | {along:.0f} MPa"
                print(f"| {name} {shape} | {side} | {cells} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
