"""What each side of a relief token shows of a model.

No rule finds every figure's front, so the token shows it from all round. A view is left out only
where another is its mirror image, or where it is blank. The scores decide the order, and what
takes such a place.
"""

from dataclasses import dataclass, replace

import numpy as np
from manifold3d import CrossSection
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.token.entry import VIEWS
from sogo_cad.remix.relief.figure import CREASE, Pose, bends_of, color_edges
from sogo_cad.remix.relief.posing import Survey

RING = ("front", "right", "back", "left")
USUAL_VIEW = {"front": 1.1, "right": 0.0, "left": 0.0, "back": -0.7, "top": -2.0, "bottom": -4.0}
PROFILE = 2.2  # the lead of a view without symmetry over one with it
PIXELS = 96  # of the pictures in which views are compared
MAX_PAINTED = 200_000  # triangles, above which colours are judged on the sketch
WIDE = 1.1  # a figure may shrink this much to get a fourth side
LONG = 1.7  # times as wide as tall
SLENDER = 0.42  # of its height: a figure that is thinner gets a close-up
CLOSE_UP = 2.0
ALIKE = 0.25  # of their features, by which two views may differ and be mirror images
BLANK = 0.25  # of the best view's detail
SMOOTH = 0.025  # a view with more detail may be a face, however rich the other side is
SLIVER = 0.25  # of the best view's area
THREE_QUARTER = 32.0  # degrees


@dataclass(frozen=True)
class Shot:
    pose: Pose
    zoom: float = 1.0  # above 1, the lower part is left out


@dataclass(frozen=True, eq=False)
class View:
    """A model from one side, in a small picture."""

    pose: Pose
    aspect: float
    area: int
    features: Floats  # hollow creases, and edges of colour
    detail: float  # their mean inside the outline
    paint: float  # up to 1 if it has a motif that is only colour, such as a basketball's lines
    is_plain: bool  # its outline has no bays or limbs
    score: float


def views(survey: Survey, up: str, rotate: float = 0.0) -> dict[str, View]:
    """From all six sides, the most telling first."""
    found = [_view(survey, Pose(up, name, rotate)) for name in VIEWS]
    return {view.pose.view: view for view in sorted(found, key=lambda v: -round(v.score, 6))}


def shots(survey: Survey, up: str, rotate: float, room: float = 1.0) -> list[Shot]:
    """One for each side, the most telling first. `room` is the aspect of a panel among four."""
    seen = views(survey, up, rotate)
    painted = max(seen.values(), key=lambda view: view.paint * view.detail)
    # No score makes up for the bare side of a painted ball.
    best = next(v for v in seen.values() if painted.paint < 0.5 or not _is_blank(v, painted))
    ring = [view for name, view in seen.items() if name in RING and not _is_blank(view, best)]
    if len(ring) == 2 and best is ring[0] and _are_opposite(*ring):
        # From behind, a cut-out is bare or shows its letters mirrored.
        is_own = ring[1].detail > BLANK * best.detail and _difference(*ring) > ALIKE
        ring = ring if is_own else [best]
    shown = list(ring) if best in ring else [best, *ring]
    if len(shown) < 3 and painted not in shown and painted.paint > 0.5:
        shown.append(painted)
    # Of two opposite views that are alike, the lesser one makes room if there is need.
    pairs = [(a, b) for n, a in enumerate(ring) for b in ring[n + 1 :] if _are_opposite(a, b)]
    pairs.sort(key=lambda pair: _difference(*pair))
    spare = [b for a, b in pairs if _difference(a, b) < ALIKE]
    if not spare and best.aspect > LONG:  # its long sides are its flanks
        spare = [b for a, b in pairs if a.aspect > LONG][:1]
    is_wide = best.aspect > room * (WIDE if len(shown) > 1 else 1)
    count = 3 if is_wide and len(shown) - len(spare) <= 3 else 4
    # A person is small on a token, and has a spare flank that can make room for head and chest.
    is_slender = best.aspect < 1.2 and any(view.aspect < SLENDER for view in spare[:1])
    has_close_up = is_slender and best in ring and best.aspect > 1.15 * spare[0].aspect
    for view in spare[: max(len(shown) + has_close_up - count, 0)]:
        shown.remove(view)
    chosen = [Shot(_angled(view, best, shown)) for view in shown]
    if has_close_up:
        chosen.append(Shot(best.pose, CLOSE_UP))
    chosen = (chosen * 4)[:count]
    if count == 4 and len(shown) > 2:  # views of one size face each other, for balance
        across = (n for n, view in enumerate(shown[:4]) if _are_opposite(best, view))
        chosen.insert(2, chosen.pop(next(across, 3)))
    return chosen


def _angled(view: View, best: View, shown: list[View]) -> Pose:
    """A figure is hard to know from behind or edge on, so such a view turns towards the best."""
    is_lesser = any(_are_opposite(view, other) for other in shown[: shown.index(view)])
    is_narrow = view.aspect < best.aspect * (0.75 if is_lesser else 0.45)
    if view.pose.view not in RING or not is_narrow:
        return view.pose
    turn = THREE_QUARTER * (-1 if view.pose.camera[0] @ best.pose.camera[2] > 0.5 else 1)
    return replace(view.pose, rotate=view.pose.rotate + turn)


def _are_opposite(one: View, other: View) -> bool:
    return bool(one.pose.camera[2] @ other.pose.camera[2] < -0.5)


def _difference(one: View, opposite: View) -> float:
    """0 for mirror images, and 1 if they have no feature in the same place."""
    a, b = one.features, opposite.features[:, ::-1]
    return float(np.abs(a - b).sum() / max((a + b).sum(), 1e-9))


def _is_blank(view: View, best: View) -> bool:
    """The edge of a plaque, or the back of a smiley."""
    is_bare = view.detail < min(BLANK * best.detail, SMOOTH) or (
        not view.detail and not best.is_plain
    )
    is_sliver = view.area < SLIVER * best.area and not 0.15 < view.aspect < 6.5
    return view is not best and ((view.is_plain and is_bare) or is_sliver or view.area < 4)


def _view(survey: Survey, pose: Pose) -> View:
    is_small = survey.whole.has_colors and len(survey.whole.faces) < MAX_PAINTED
    depth, colors = (survey.whole if is_small else survey.figure).seen(pose.camera, PIXELS)
    mask = np.isfinite(depth)
    area, aspect = int(mask.sum()), mask.shape[1] / mask.shape[0]
    if area < 4:
        return View(pose, aspect, area, np.zeros(mask.shape), 0, 0, True, -np.inf)
    turns = bends_of(depth)
    bends, painted = np.minimum(np.abs(turns).sum(axis=0), 0.5), np.zeros_like(mask)
    if colors is not None:
        painted = (
            color_edges(colors)
            & ndimage.binary_erosion(mask, iterations=2)
            & ~raster.grown(bends > 0.3, 1.5)
        )
    paint = min(painted.sum() / area / 0.04, 1)
    # The side of an extrusion shows only stripes.
    is_striped = mask.all() and min(np.ptp(depth, axis=axis).max() for axis in (0, 1)) < 0.1
    creases = (turns.max(axis=0) > CREASE) & (not is_striped) | painted

    # A large outline with many bays and limbs, and much to see within it.
    edges = sum(int(np.diff(np.pad(mask, 1), axis=axis).sum()) for axis in (0, 1))
    weights = np.linspace(0.5, 1.5, len(mask))[:, None]  # a face is near the top
    shaped = float((bends * weights).sum() / area)
    score = 2 * np.log(area * edges) + 4 * shaped + 3 * paint
    # A rectangle with little on it could be anything.
    score -= 10 * max(mask.mean() - 0.8, 0) * max(1 - 6 * shaped, 0)
    score -= 4 * is_striped
    width, height, thickness = survey.figure.extents(pose.camera)
    score -= 1.5 * np.log(np.clip(thickness / max(width, height, 1e-9), 0.13, 7))
    score += _side_score(survey, pose) + _facing(survey, pose)

    hull = CrossSection.hull_points(np.argwhere(mask).astype(float)).area()
    detail = float(creases.sum() / area)
    features = raster.blurred(creases, 2.5)
    return View(pose, aspect, area, features, detail, paint, area > 0.95 * hull, float(score))


def _side_score(survey: Survey, pose: Pose) -> float:
    """How well this side usually shows a model with such symmetries."""
    # A profile tells more than a view along the plane of symmetry.
    score = USUAL_VIEW[pose.view] - PROFILE * survey.mirror_symmetry(pose.camera[0])
    roundness = survey.roundness(pose.up)
    if pose.view in RING:
        # A round model has no front and no profile: it counts as symmetric from every side.
        share = min(max(4 * roundness - 1.5, 0), 0.9)
        return (1 - share) * score - share * PROFILE
    if survey.is_flat(pose.up):
        return score
    *sides, height = survey.figure.extents(pose.standing)
    score += 2 * bool(height < 0.45 * min(sides))  # a turtle or an aeroplane is known from above
    # A cake and a hat are both a disc from above. A gear is alike above and below.
    return score - 7 * roundness * (1 - survey.mirror_symmetry(pose.camera[2]))


def _facing(survey: Survey, pose: Pose) -> float:
    """Up to 1 if toes or an animal's head point at the viewer, and down to -1 if away."""
    _, height, out = (survey.samples @ pose.camera.T).T
    if pose.view not in RING or not np.ptp(height):
        return 0.0
    level = (height - height.min()) / np.ptp(height)
    if np.ptp(height) < 1.1 * np.ptp(out):
        return float(np.clip((out[level > 0.85].mean() - out.mean()) / np.ptp(out) / 0.2, -1, 1))
    feet, shins = out[level < 0.04], out[(level > 0.1) & (level < 0.18)]
    if not len(shins) or np.ptp(feet) < 1.15 * np.ptp(shins):
        return 0.0
    return float(np.clip((feet.mean() - shins.mean()) / np.ptp(height) / 0.03, -1, 1))
