"""The body that carries a relief: three or four bowed sides, each a panel in a raised frame.

A side is much flatter than a drum, so a wide figure stays in sight from nose to tail.
The first side faces -Y, where X runs to the viewer's right.
"""

import math
from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold, OpType

from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.token.dimensions import TokenDimensions

# Shares of the token's radius, by the number of sides. With a figure, it is about a ball's bulk.
PANEL_DISTANCE = {3: 0.665, 4: 0.69}
CORNER_DISTANCE = {3: 1.0, 4: 0.985}  # before the corners are rounded
SKIN = 0.1  # mm between a panel and the mount
MIN_DEPTH = 1.0  # mm: a shallower relief hardly shows in a print


@dataclass(frozen=True)
class Body:
    size: TokenDimensions
    sides: int
    pixels: int = 480  # of a motif, in the height of the token

    @property
    def pixel(self) -> float:
        return self.size.height / self.pixels

    @property
    def reach(self) -> float:
        """The radius that nothing passes."""
        return self.size.swept_diameter / 2 - 0.05

    @property
    def unit(self) -> float:
        """1 mm on a token that is 20 mm high."""
        return self.size.height / 20

    @property
    def panel_distance(self) -> float:
        """From the axis to the middle of a panel."""
        return max(PANEL_DISTANCE[self.sides] * self.reach, self.size.mount_radius + SKIN)

    @property
    def depth(self) -> float:
        """How far a figure may stand out from its panel."""
        return min(max(2.3 * self.unit, 1.5), self.reach - self.panel_distance)

    @property
    def frame_height(self) -> float:
        return min(0.55 * self.unit, self.depth / 2)

    @property
    def frame_width(self) -> float:
        """Above and below a panel, with the chamfer at the seat."""
        return 0.7 * self.unit

    @property
    def corner(self) -> tuple[float, float]:
        """Half the width of a side, and how far from the axis the line between its ends is."""
        radius, angle = CORNER_DISTANCE[self.sides] * self.reach, math.pi / self.sides
        return radius * math.sin(angle), radius * math.cos(angle)

    @property
    def panel(self) -> tuple[float, float]:
        """Width and height, at the top of the frame."""
        return 2 * self.corner[0] - 2.4 * self.unit, self.size.height - 2 * self.frame_width

    @property
    def room(self) -> tuple[float, float]:
        """The width and height that a figure may have."""
        width, height = self.panel
        x = np.linspace(0, width / 2 - 0.7 * self.unit, 200)
        has_depth = self.headroom(x) > 0.6 * min(self.depth, 1.5 * self.unit)
        return 2 * float(x[has_depth].max(initial=0)), height - 1.1 * self.unit

    def panel_at(self, x: Floats) -> Floats:
        """How far the panel's surface is from the plane y = 0. It is an arc of a circle."""
        half, chord = self.corner
        bow = self.panel_distance + self.frame_height - chord
        radius = (half**2 + bow**2) / (2 * bow)
        return np.asarray(self.panel_distance - radius + np.sqrt(radius**2 - x**2))

    def headroom(self, x: Floats) -> Floats:
        """How far a figure can stand out at `x`, and stay in the token's circle."""
        return np.asarray(np.sqrt(np.maximum(self.reach**2 - x**2, 0)) - self.panel_at(x))

    def outline(self, above_panel: float) -> CrossSection:
        """The body seen from above, with its sides this far out from the panels."""
        x = np.linspace(-1, 1, 49) * self.corner[0]
        side = x - 1j * (self.panel_at(x) + self.frame_height)
        points = np.concatenate(
            [side[:-1] * np.exp(1j * math.radians(turn)) for turn in self.turns]
        )
        outline = CrossSection([np.c_[points.real, points.imag]])
        return outline.offset(above_panel - self.frame_height, JoinType.Miter)

    @property
    def turns(self) -> list[float]:
        return [360 * side / self.sides for side in range(self.sides)]

    def on_sides(self, solids: list[Manifold]) -> Manifold:
        """Each is drawn on the first side, and goes on its own."""
        turned = [s.rotate((0, 0, turn)) for s, turn in zip(solids, self.turns, strict=True)]
        return Manifold.batch_boolean(turned, OpType.Add)

    def solid(self) -> Manifold:
        """Without figures and bore."""
        rounding, chamfer = 1.6 * self.unit, 0.5 * self.frame_height
        core = self.outline(self.frame_height - rounding)
        rings = []
        for radius, z in ((rounding - chamfer, 0), (rounding, chamfer)):
            (ring,) = core.offset(radius, JoinType.Round, 2, 40).to_polygons()
            rings += [np.c_[ring, np.full(len(ring), at)] for at in (z, self.size.height - z)]
        return Manifold.hull_points(np.vstack(rings)) - self.on_sides([self._recess()] * self.sides)

    def _recess(self) -> Manifold:
        """A panel's hollow. Its walls slope a little less than 45°, to print without supports."""
        width, height = self.panel
        wall, radius = 1.05 * self.frame_height, 1.5 * self.unit
        core = CrossSection.square((width - 2 * radius, height - 2 * radius), True)
        rings = []
        for offset, out in ((-wall, 0), (wall / 2, 1.5 * self.frame_height)):
            (ring,) = core.offset(radius + offset, JoinType.Round, 2, 32).to_polygons()
            rings.append(np.c_[ring, np.full(len(ring), out)])
        return (
            Manifold.hull_points(np.vstack(rings)).refine_to_length(self.unit).warp_batch(self.bent)
        )

    def bent(self, points: Floats) -> Floats:
        """From right, up and out of the middle of a flat panel, to the first side."""
        x, up, out = points.T
        return np.column_stack([x, -self.panel_at(x) - out, self.size.height / 2 + up])


def has_room(size: TokenDimensions) -> bool:
    """Whether the mount leaves enough of the token for a relief."""
    return Body(size, 3).depth >= MIN_DEPTH
