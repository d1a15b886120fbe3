"""Which way up a model stands, and how it is turned.

The up axis is a weighted sum of cues. The weights were set by hand, starting from a fit to sample
models that were not kept, so no script refits them. tests/remix/test_reliefs.py holds what they
must get right.
"""

from functools import cached_property

import numpy as np
from manifold3d import CrossSection
from scipy import ndimage

from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.token.entry import UP_AXES
from sogo_cad.remix.relief.figure import CREASE, UPRIGHT, Figure, Pose, about_z, bends_of

# Each axis's score before the model is looked at. glTF and 3MF define which is up.
USUAL_UP = {
    "stl": {"z": 5.0, "y": 4.4},
    "obj": {"y": 5.0, "z": 3.2},
    "ply": {"y": 5.0, "z": 3.8},
    "glb": {"y": 10.0},
    "gltf": {"y": 10.0},
    "3mf": {"z": 7.0, "y": 3.0},
    "step": {"z": 5.0, "y": 3.5},
}
DOUBT = 4.0  # an axis that scores within this of the best may be the right one
CELLS = 48  # of the grid in which symmetry is measured
FLAT = 0.16  # a model thinner than this share of its width is a plaque


class Survey:
    """Measurements of a model, each taken when it is first needed."""

    def __init__(self, figure: Figure, kind: str) -> None:
        self.whole, self.figure, self.kind = figure, figure.sketch, kind
        self.samples = self.figure.samples(12_000)
        self._girth = np.sqrt(np.sort(self.samples.var(axis=0))[:2].sum()) * CELLS

    @cached_property
    def _distances(self) -> Floats:
        empty = np.ones((CELLS,) * 3, bool)
        empty[self._cells(self.samples)] = False
        return np.asarray(ndimage.distance_transform_edt(empty))

    def _cells(self, points: Floats) -> tuple[np.ndarray, ...]:
        return tuple(((points / 1.2 + 0.5) * CELLS).astype(int).clip(0, CELLS - 1).T)

    def symmetry(self, matrix: Floats, centre: Floats) -> float:
        """1 if the matrix maps the model onto itself, and towards 0 the less it does."""
        moved = (self.samples[::6] - centre) @ matrix.T + centre
        return float(np.exp(-self._distances[self._cells(moved)].mean() / self._girth * 16))

    def mirror_symmetry(self, normal: Floats) -> float:
        reach = self.samples @ normal
        mirror = np.eye(3) - 2 * np.outer(normal, normal)
        middles = (reach.min() + reach.max()) / 2, reach.mean()
        return max(self.symmetry(mirror, normal * middle) for middle in middles)

    def roundness(self, up: str, turns: tuple[int, ...] = (45, 60, 72)) -> float:
        """How well it keeps its shape when it turns about an axis, as a vase does."""
        upright, centre = np.array(UPRIGHT[up], float), self.samples.mean(axis=0)
        return max(self.symmetry(upright.T @ about_z(a) @ upright, centre) for a in turns)

    def _flat_base(self, up: str) -> float:
        """The area that would touch a table."""
        axis = np.array(UPRIGHT[up][2], float)
        levels = self.figure.points @ axis
        lowest = levels[self.figure.faces].max(axis=1) <= levels.min() + 0.006 * np.ptp(levels)
        areas = self.figure.area_vectors[lowest]
        from_above = np.abs(areas @ axis)
        return float(from_above[from_above > 0.99 * np.linalg.norm(areas, axis=1)].sum())

    def _footing(self, up: str) -> float:
        """How well it would stand: on a flat base, or better still on feet or wheels."""
        upright = np.array(UPRIGHT[up], float)
        points, corners = self.samples @ upright.T, self.figure.points @ upright.T
        outline = CrossSection.hull_points(points[::6, :2]).area() + 1e-9

        def support(band: float) -> CrossSection:
            """The hull of what lies within this share of the height from the ground."""
            low = corners[:, 2] <= corners[:, 2].min() + band * np.ptp(corners[:, 2])
            return CrossSection.hull_points(corners[low, :2])

        stance = 0.0
        # A scan may lean, or lift a foot, so feet a little above the lowest count for half.
        for band, weight in ((0.03, 1.0), (0.1, 0.5)):
            feet = support(band)
            if feet.offset(0.01).winding_number(points[None, :, :2].mean(axis=1))[0]:
                spread = feet.area() / outline / (0.22 + 2 * band)
                stance = max(stance, weight * min(spread, 1) ** 2)

        contact = support(0.01).area() / outline
        below = self.figure.seen(Pose(up, "bottom").camera, CELLS)[0]
        below = below[np.isfinite(below)]
        near_ground = below >= below.max(initial=-np.inf) - 0.04 * CELLS * np.ptp(corners[:, 2])
        # There is air between wheels, and none below the flat back of a bus.
        air = max(1 - near_ground.sum() / max(len(below), 1) / max(contact, 1e-3), 0)
        width = min(contact / 0.3, 1)
        flat = min(self._flat_base(up) / outline / 0.15, 1)
        return float(2.2 * stance + 2.2 * np.sqrt(width) + 2.8 * width * air + 0.8 * flat)

    def _legs(self, up: str) -> float:
        """Up to 1 if it ends in more separate limbs below than above."""
        points = self.samples @ np.array(UPRIGHT[up], float).T
        level = (points[:, 2] - points[:, 2].min()) / max(np.ptp(points[:, 2]), 1e-9)

        def count(depth: Floats) -> int:
            grid = np.zeros((CELLS,) * 3, bool)
            cells = self._cells(points[depth < 0.15])
            grid[cells] = True
            pieces = ndimage.label(grid, np.ones((3, 3, 3)))[0][cells]
            return len(np.unique(pieces[depth[depth < 0.15] < 0.08]))

        return float(np.clip((count(level) - count(1 - level)) / 2, 0, 1))

    def _face(self, up: str) -> float:
        """A head has no feet. Up to 1 if its creases are on this axis's front, not the other's."""
        _, y, z = self.figure.extents(np.eye(3))
        if up not in ("y", "z") or not 0.7 * z < y < 1.4 * z:
            return 0.0
        depths = (self.figure.seen(Pose(axis).camera, 2 * CELLS)[0] for axis in "yz")
        on_y, on_z = (
            (bends_of(depth).max(axis=0) > CREASE).sum() / (np.isfinite(depth).sum() + 1) + 0.02
            for depth in depths
        )
        return float(np.clip(1.5 * np.log(on_y / on_z), -1, 1)) * (1 if up == "y" else -1)

    def _is_on_end(self, up: str) -> bool:
        """As a fish would stand on its tail: it is long, and flat between two like flanks."""
        axes = Pose(up).standing
        *sides, height = self.figure.extents(axes)
        if height < 1.5 * max(sides) or max(sides) < 1.15 * min(sides):
            return False
        flanks, others = (self.mirror_symmetry(axes[n]) for n in np.argsort(sides))
        return flanks > max(0.6, others + 0.1)

    def up_score(self, up: str) -> float:
        score = USUAL_UP.get(self.kind, {"z": 10.0}).get(up, 0.0)
        # A little footing is chance: a head can rest on its ears.
        score += max(self._footing(up) + 1.2 * self._legs(up) - 1.2, 0)
        score += self._face(up)
        score -= 2.0 * self._is_on_end(up)
        score += 4.5 * self.is_flat(up)
        # Authors and slicers stand a model on the plane through the origin.
        score += 2.2 * (up in self.figure.floors)
        # Creatures and things are alike left and right, but seldom above and below.
        mirrored = self.mirror_symmetry(np.array(UPRIGHT[up][2], float))
        return score + 2.5 * self.roundness(up) - 2.8 * mirrored

    def ups(self) -> list[str]:
        """The likeliest axis, and the next if that is in doubt."""
        scores = {up: round(self.up_score(up), 6) for up in UP_AXES}
        first, second, *_ = sorted(scores, key=lambda up: -scores[up])
        return [first, second] if scores[first] - scores[second] < DOUBT else [first]

    def is_flat(self, up: str) -> bool:
        width, depth, height = self.figure.extents(Pose(up).standing)
        return bool(height < FLAT * min(width, depth))

    def straightening(self, up: str) -> float:
        """The turn that squares up a model which stands askew, as on a slicer's plate."""
        if self.is_flat(up):  # a plaque is the way round that its author drew it
            return 0.0
        upright = np.array(UPRIGHT[up], float)

        def symmetry(turn: float) -> float:
            return max(self.mirror_symmetry(normal) for normal in (about_z(turn) @ upright)[:2])

        best = max(range(-45, 45, 3), key=symmetry)
        if symmetry(best) > max(0.55, symmetry(0) + 0.2):
            return float(best)
        # Without symmetry, a long model shows its long side.
        spread, axes = np.linalg.eigh(np.cov((self.samples @ upright.T)[:, :2].T))
        turn = (45 - np.degrees(np.arctan2(axes[1, 1], axes[0, 1]))) % 90 - 45
        is_askew = spread[1] > 3 * spread[0] and abs(turn) > 15 and symmetry(0) < 0.55
        return float(round(turn)) if is_askew else 0.0
