"""Strokes and gaps made as wide as a nozzle needs, in an outline, a mask or a relief.

Each piece of the outline measures its stroke and its gap along its normal. Least squares then finds
the smallest smooth shift of the outline that makes both wide enough. So crowded strokes move apart
where there is room beside them, and share the room where there is none.
"""

from collections.abc import Sequence

import numpy as np
from manifold3d import CrossSection, JoinType
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import KDTree

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.problems import Problem

LINE = 1.25  # nozzles: the width to ask for, so that what falls a little short still prints
PIECES = 4  # of the outline, in a length of one stroke's width
MAX_PIECES = 10_000  # a longer outline gets longer pieces
# Cosines between two normals: edges within 30° bound a stroke, and near a corner those within 14°.
FACING, PARALLEL = -0.866, -0.97
CORNER = 4.0  # widths along the outline, within which two edges may be the sides of one corner
STAY, SMOOTH = 0.4, 2.0  # the cost of a shift and of a bend, where that of a lacking width is 1
ROUNDS = 4
CROWDED = 0.06  # of an outline's length. With more of it short of room, art is hard to make out
NOZZLES = (0.6, 0.4, 0.25, 0.2)  # mm, as they are sold
THICKEST_LAYER = 0.4  # mm
NEAR_ENOUGH = 0.95
LEVEL = 0.25  # mm between the contour lines at which a relief is widened


def widened(
    art: CrossSection, nozzle: float, stroke: float = LINE, *, upright: bool = False
) -> CrossSection:
    """With strokes of `stroke` nozzles and gaps of LINE. Art that has those stays as it is.

    It may grow by about half a stroke on each side. `upright` art is on a wall, with Y up.
    """
    if art.is_empty():
        return art
    stretch = _stretch(nozzle, upright)
    edges = _Edges(art.scale((1, stretch)), LINE * nozzle)
    shifts, _ = _shifts(edges, nozzle, stroke)
    if not shifts.any():
        return art
    art = edges.moved(shifts)
    for step in (1, -2, 1):  # shifted corners leave slivers where they cross
        art = art.offset(step * nozzle / 10, JoinType.Miter, 3)
    return art.scale((1, 1 / stretch)).simplify(nozzle / 80)


def _stretch(nozzle: float, upright: bool) -> float:
    """Up a wall the layers set the limit, so a wide nozzle needs no taller lines there."""
    return max(nozzle / THICKEST_LAYER, 1) if upright else 1


def crowding(
    arts: Sequence[CrossSection],
    nozzle: float,
    otherwise: str,
    stroke: float = LINE,
    *,
    upright: bool = False,
) -> tuple[str, ...]:
    """A warning if widening finds too little room in these outlines. It names what would work."""

    def is_crowded(nozzle: float) -> bool:
        scale = 1, _stretch(nozzle, upright)
        edges = [_Edges(art.scale(scale), LINE * nozzle) for art in arts if not art.is_empty()]
        closed = sum(_shifts(each, nozzle, stroke)[1] for each in edges)
        return bool(closed > CROWDED * sum(each.lengths.sum() for each in edges))

    if not is_crowded(nozzle):
        return ()
    finer = next((n for n in NOZZLES if n < nozzle and not is_crowded(n)), None)
    way = f"A <printer.nozzle> of {finer:g} mm prints them. Or use" if finer else "Use"
    cause = f"Some lines lie too close together for a {nozzle:g} mm nozzle, and will merge."
    return (Problem(f"{cause} {way} {otherwise}.", ["printer.nozzle"] if finer else []),)


def mask_outline(mask: Mask, pixel: float) -> CrossSection:
    """In mm, where `pixel` is the size of one. A line that is one pixel wide is kept."""
    faint = mask & (ndimage.maximum_filter(raster.blurred(mask, 1), 3) < 0.6)
    return raster.traced(mask | ndimage.maximum_filter(faint, 3)).scale(pixel)


def widened_mask(mask: Mask, pixel: float, nozzle: float) -> Mask:
    """On a wall. It needs a margin of one nozzle."""
    art = widened(mask_outline(mask, pixel), nozzle, upright=True)
    return raster.filled(art.scale(1 / pixel), mask.shape)


def widened_relief(
    heights: Floats, mask: Mask, pixel: float, nozzle: float
) -> tuple[Floats, Mask, list[CrossSection]]:
    """A figure's outline, ridges and grooves, widened one contour line at a time.

    Also returns those lines as they were, for `crowding`.
    """
    contours, wide_mask = [mask_outline(mask, pixel)], widened_mask(mask, pixel, nozzle)
    heights = raster.extended(heights, mask)
    smooth = raster.blurred(heights, 1)
    for level in np.arange(heights.min() + LEVEL / 2, heights.max(), LEVEL):
        above = smooth > level
        if not 0 < above[wide_mask].mean() < 0.999:
            continue
        contours.append(art := raster.traced(above & wide_mask).simplify(0.5).scale(pixel))
        if (wide := widened(art, nozzle, upright=True)) is not art:
            before, now = (raster.filled(a.scale(1 / pixel), mask.shape) for a in (art, wide))
            heights = np.where(now & ~before, np.maximum(heights, level), heights)
            heights = np.where(before & ~now, np.minimum(heights, level), heights)
    return heights, wide_mask, contours


def _shifts(edges: "_Edges", nozzle: float, stroke: float) -> tuple[Floats, float]:
    """How far each piece moves outwards, and the length of those that stay short of room."""
    here, there, distance, is_side = edges.opposites(2 * stroke * nozzle)
    width, wanted = np.abs(distance), np.where(distance < 0, stroke, LINE) * nozzle
    # What only comes near, as a corner does, must not come nearer.
    lack = np.where(is_side, wanted, np.minimum(width, wanted)) - width
    shifts = np.zeros(len(edges.lengths))
    if not (lack > (1 - NEAR_ENOUGH) * wanted).any():
        return shifts, 0.0
    gain = edges.pairs(here, there, -np.sign(distance), -np.sign(distance))
    aim = lack + STAY / 4 * np.maximum(lack, 0)  # so that a stroke with room gets all that it lacks
    stiffness, short = edges.stiffness(), np.zeros(len(aim), bool)
    for _ in range(ROUNDS):
        short |= gain @ shifts < aim - 1e-9
        rows = gain[np.flatnonzero(short)]
        shifts = spsolve((stiffness + rows.T @ rows).tocsc(), rows.T @ aim[short])
        # What is still no wider than the nozzle pushes harder in the next round.
        aim += (short & is_side) * np.maximum(1.06 * nozzle - width - gain @ shifts, 0)
    shifts = shifts.clip(-0.6 * LINE * nozzle, 0.6 * stroke * nozzle)
    unmet = np.unique(here[is_side & (width + gain @ shifts < nozzle)])
    return shifts, float(edges.lengths[unmet].sum())


class _Edges:
    """An outline in short straight pieces, each with the art on its left."""

    def __init__(self, art: CrossSection, width: float) -> None:
        loops = [np.asarray(loop) for loop in art.to_polygons()]
        corners = np.vstack(loops)
        sides = np.vstack([np.roll(loop, -1, axis=0) for loop in loops]) - corners
        lengths = np.hypot(*sides.T)
        self._step = max(width / PIECES, lengths.sum() / MAX_PIECES)
        counts = np.maximum(np.ceil(lengths / self._step), 1).astype(int)
        number = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        self._sides = np.repeat(sides / counts[:, None], counts, axis=0)
        self._starts = np.repeat(corners, counts, axis=0) + number[:, None] * self._sides
        self.lengths = np.maximum(np.hypot(*self._sides.T), 1e-12)
        self._normals = self._sides[:, ::-1] * (1, -1) / self.lengths[:, None]
        self._ends = counts.cumsum()[np.cumsum([len(loop) for loop in loops]) - 1]
        self._previous = np.arange(len(number)) - 1
        self._previous[np.r_[0, self._ends[:-1]]] = self._ends - 1
        self._turns = _dot(self._normals, self._normals[self._previous])  # as cosines
        self._width = width

    def opposites(self, reach: float) -> tuple[Indices, Indices, Floats, NDArray[np.bool_]]:
        """Each piece, and the first that its normal meets on either side.

        Also how far that is, negative through the art; and whether they bound a stroke or a gap.
        """
        middles, normals = self._starts + self._sides / 2, self._normals
        pairs = KDTree(middles).query_pairs(np.hypot(reach, self._step / 2), output_type="ndarray")
        pairs = pairs[_dot(normals[pairs[:, 0]], normals[pairs[:, 1]]) < -0.3]
        here, there = np.vstack([pairs, pairs[:, ::-1]]).T
        apart, facing = middles[there] - middles[here], _dot(normals[here], normals[there])
        distance = _dot(apart, normals[there]) / facing
        aside = np.hypot(*(apart - distance[:, None] * normals[here]).T)
        hits = np.flatnonzero(aside <= 0.51 * self.lengths[there])
        hits = hits[np.argsort(np.abs(distance[hits]), kind="stable")]
        hits = hits[np.unique(2 * here[hits] + (distance[hits] > 0), return_index=True)[1]]
        here, there, distance, facing = here[hits], there[hits], distance[hits], facing[hits]
        is_near = self._along(here, there) < CORNER * self._width
        keep = ~is_near | (facing < PARALLEL)
        return here[keep], there[keep], distance[keep], facing[keep] < FACING

    def _along(self, here: Indices, there: Indices) -> Floats:
        """The shorter way from one piece to the other on the outline."""
        run, loop = self.lengths.cumsum(), np.searchsorted(self._ends, [here, there], "right")
        way, around = np.abs(run[here] - run[there]), np.diff(np.r_[0, run[self._ends - 1]])
        return np.where(loop[0] == loop[1], np.minimum(way, around[loop[0]] - way), np.inf)

    def pairs(self, here: Indices, there: Indices, first: Floats, second: Floats) -> sparse.sparray:
        """A matrix whose rows each add up the shifts of two pieces, with these factors."""
        places = np.tile(np.arange(len(here)), 2), np.r_[here, there]
        return sparse.csr_array((np.r_[first, second], places), (len(here), len(self.lengths)))

    def stiffness(self) -> sparse.sparray:
        """Neighbours shift alike, unless there is a corner between them."""
        share = self.lengths / self._step
        spacing = np.maximum(share + share[self._previous], 0.1) / 2
        tie = np.sqrt(SMOOTH / spacing) * np.maximum(self._turns, 0.1)
        bend = self.pairs(np.arange(len(tie)), self._previous, tie, -tie)
        return bend.T @ bend + sparse.diags_array(STAY * np.maximum(share, 0.05))

    def moved(self, shifts: Floats) -> CrossSection:
        """Each piece outwards by its shift."""
        moves, mitre = shifts[:, None] * self._normals, np.maximum(1 + self._turns, 0.9)
        points = self._starts + (moves + moves[self._previous]) / mitre[:, None]
        return CrossSection(np.split(points, self._ends[:-1]))


def _dot(a: Floats, b: Floats) -> Floats:
    return a[:, 0] * b[:, 0] + a[:, 1] * b[:, 1]
