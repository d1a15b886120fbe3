"""What an entry leaves open: a solid or a relief, the up axis, and the turn."""

import math
from typing import Any

import numpy as np
from scipy import ndimage

from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.problems import BuildError, InputError
from sogo_cad.readers.picture import Picture
from sogo_cad.remix.finish import Token
from sogo_cad.remix.relief.figure import Pose
from sogo_cad.remix.relief.posing import Survey
from sogo_cad.remix.relief.sides import views
from sogo_cad.remix.shaping import shaped
from sogo_cad.remix.solid.placement import smallest_circle
from sogo_cad.remix.source import PICTURES, Source

Choice = dict[str, Any]  # keys of the entry

MIN_COVER = 0.8  # of the mount's side
MIN_ROUND_COVER = 0.7  # for a round model, whose ends the mount merely continues
MIN_ROUNDNESS = 0.3  # a model with a front and a back loses too much to the mount
MAX_IMBALANCE = 0.5  # mm
MAX_HULL = 0.86  # of the token's space: bulkier tokens overflow a chamber of the case


def candidates(source: Source, best: TokenShape) -> list[TokenShape]:
    """The chosen entry, the other guess at a doubtful up axis, the other fit, and single views."""
    other = "solid" if best.fit == "relief" else "relief"
    choices: list[Choice] = [{"fit": other, "view": None}]
    if source.kind not in ("text", *PICTURES):
        survey, up = source.survey, best.up or "z"
        relief = {"fit": "relief", "scale": 1.0, "view": None}
        choices = [{"fit": "solid", "view": None}]
        if other == "relief":
            choices = [relief | _standing(survey, up)]
        for guess in [] if source.is_code else survey.ups():
            if guess != up:
                choices.insert(0, relief | _standing(survey, guess))
        choices += [relief | {"view": view} for view in list(views(survey, up, best.rotate))[:2]]
    shapes = [best.model_copy(update=keys) for keys in choices]
    return list(dict.fromkeys([best, *shapes]))


def choice(source: Source) -> Choice:
    """For a picture, a model or code. The form is chosen at a scale of 1."""
    shape = source.shape
    if source.kind in PICTURES:
        return _for_picture(source)
    if shape.up and (shape.fit == "solid" or (shape.fit == "relief" and shape.view)):
        return {}
    if source.is_code and shape.fit == "solid":
        return {}
    return _for_model(source)


def _for_picture(source: Source) -> Choice:
    shape = source.shape
    if not shape.leaves_fit_open:
        return {}
    is_solid = not shape.view and _is_good_outline(source.picture, source.size)
    return {"fit": "solid" if is_solid and _prints_well(source, {"fit": "solid"}) else "relief"}


def _for_model(source: Source) -> Choice:
    shape, survey = source.shape, source.survey
    up = shape.up or ("z" if source.is_code else survey.ups()[0])
    if shape.fit == "solid":
        return {"up": up}
    if shape.leaves_fit_open and not shape.view and (solid := _as_solid(source, up)):
        return solid if shape.scale == 1 else solid | {"scale": shape.scale}
    return {"fit": "relief"} | ({"up": up} if shape.view or shape.rotate else _standing(survey, up))


def _standing(survey: Survey, up: str) -> Choice:
    return {"up": up, "rotate": survey.straightening(up)}


def _as_solid(source: Source, up: str) -> Choice | None:
    """None unless the model shows well as a solid."""
    survey, size, supports = source.survey, source.size, source.shape.supports
    if source.is_code:  # its author drew a token, so it stays one unless the mount would hide it
        return {"fit": "solid"} if _shown_share(survey, up, size) > 0.1 else None
    if _is_ball(survey):
        scales = [round(size.width / size.height, 2)]
    else:
        # What the mount would hide may show once it uses the room, and loses a little at its ends.
        scales = [1.0, max(_scale_for_room(survey, up, size), 1.0)]
        scales = [s for s in scales if _is_good_solid(survey, up, size, s, supports)]
    if not scales:
        return None
    solid: Choice = {"fit": "solid", "up": up, "scale": scales[0]}
    if supports:
        return solid
    if survey.whole.has_colors and any(view.paint > 0.5 for view in views(survey, up).values()):
        return None  # a solid token would lose its painted motif
    return solid if _prints_well(source, solid) else None


def _prints_well(source: Source, solid: Choice) -> bool:
    """Makes the solid token, which the cache then keeps."""
    shape = source.shape.model_copy(update={"scale": 1.0} | solid)
    try:
        return _is_sound(shaped(source, shape), source.size)
    except (BuildError, InputError):  # a relief needs no closed solid
        return False


def _placed(survey: Survey, up: str, size: TokenDimensions, scale: float = 1) -> Floats:
    """Points on the model's surface, where a solid token would have them."""
    points = survey.samples @ Pose(up).standing.T
    centre, radius = smallest_circle(points[:, :2])
    points -= (*centre, points[:, 2].min())
    factor = min(size.swept_diameter / 2 / radius, size.height / max(points[:, 2].max(), 1e-9))
    return points * factor * scale


def _scale_for_room(survey: Survey, up: str, size: TokenDimensions) -> float:
    """As much as the token's circle is wider than a cube needs, if the model stays inside it."""
    width = 2 * np.hypot(*_placed(survey, up, size)[:, :2].T).max()
    return math.floor(1000 * size.swept_diameter / max(width, size.cube_diameter)) / 1000


def _shown_share(survey: Survey, up: str, size: TokenDimensions, scale: float = 1) -> float:
    """Of the model's surface, the share that lies outside the mount."""
    x, y, _ = _placed(survey, up, size, scale).T
    return float(np.mean(np.hypot(x, y) > size.mount_radius))


def _is_good_solid(
    survey: Survey, up: str, size: TokenDimensions, scale: float, supports: bool
) -> bool:
    """It must hide the mount, and look alike from several sides, as a pumpkin does."""
    x, y, z = _placed(survey, up, size, scale).T
    if supports:  # its owner wants the model in the round
        return z.max() > size.height / 4 and _shown_share(survey, up, size, scale) > 0.3
    outside = np.hypot(x, y) > size.mount_radius + 0.3
    covered, _, _ = np.histogram2d(
        np.arctan2(y, x)[outside], z[outside], (24, 16), ((-np.pi, np.pi), (0, size.height))
    )
    cover = float(np.mean(covered > 0))
    if survey.roundness(up) > 2 * MIN_ROUNDNESS:
        return cover > MIN_ROUND_COVER
    return cover > MIN_COVER and survey.roundness(up, (60, 72, 90, 120, 180)) > MIN_ROUNDNESS


def _is_ball(survey: Survey) -> bool:
    """A football or a planet, which can lose its poles as the built-in ball does."""
    radii = np.linalg.norm(survey.samples, axis=1)
    return bool(np.percentile(radii, 3) > 0.46 and radii.max() < 0.52)


def _is_good_outline(picture: Picture, size: TokenDimensions) -> bool:
    """A bold shape with lobes that repeat, like a clover, looks the same from every side."""
    mask = picture.mask[::3, ::3]
    if not picture.has_one_color or min(mask.shape) < 50 or ndimage.label(mask)[1] != 1:
        return False
    pixels = np.argwhere(mask).astype(float)
    centre, radius = smallest_circle(pixels)
    turned = (pixels - centre) @ (1, 1j)

    def repeats(count: int) -> bool:
        moved = turned * np.exp(2j * np.pi / count)
        places = np.array([moved.real, moved.imag]) + centre[:, None]
        return bool(ndimage.map_coordinates(mask, places, order=0).mean() > 0.96)

    mount = radius * size.mount_radius / (size.swept_diameter / 2)
    holes = np.argwhere(ndimage.binary_fill_holes(mask) & ~mask) - centre
    return (
        any(repeats(count) for count in (3, 4, 5, 7))
        and len(pixels) < 0.85 * np.pi * radius**2
        and bool(np.mean(np.abs(turned) > mount) > 0.4)
        and len(holes) < 0.08 * len(pixels)
        and bool((np.hypot(*holes.T) > mount).all())
    )


def _is_sound(token: Token, size: TokenDimensions) -> bool:
    space = np.pi * size.swept_diameter**2 / 4 * size.height
    body = token.body
    return (
        not token.warnings
        and body.imbalance < MAX_IMBALANCE
        and body.hull_volume < MAX_HULL * space
    )
