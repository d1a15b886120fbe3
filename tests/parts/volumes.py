"""The volumes that geometry predicts, worked out without the kernel, to check meshes against."""

import math
from functools import cache

import numpy as np
from fontTools.pens.areaPen import AreaPen
from fontTools.ttLib import TTFont

from sogo_cad.geometry.lettering import FONT
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.board import dimensions as b
from sogo_cad.parts.board.underside import underside
from sogo_cad.parts.pole.dimensions import PoleDimensions
from sogo_cad.parts.thread.profile import Points
from sogo_cad.parts.token.dimensions import TokenDimensions

_MIDDLES = (np.arange(400) + 0.5) / 400


def _below_crest(points: Points, z: Floats) -> Floats:
    """(heights, angles): the depth of the surface behind the crests, from groove to groove."""
    thread, angle = points.thread, (_MIDDLES - 0.5) * math.tau / points.thread.starts
    along = thread.rise * angle - (z - points.foot)
    from_ridge = np.abs((along + thread.pitch / 2) % thread.pitch - thread.pitch / 2)
    flank = (from_ridge - points.crest_width / 2) / thread.flank_width * thread.depth
    point = z - points.foot - points.length + points.slope * np.abs(angle)
    return np.clip(np.maximum(flank, point), 0, thread.depth)


def pole_volume(size: PoleDimensions) -> float:
    z = _MIDDLES[:, None] * size.height
    lead_in = np.maximum(size.tip_radius + size.tip_start - z, size.tip_radius)
    chamfer = np.maximum(z - (size.height - size.tip_chamfer), 0)
    thread = size.profile.major_radius - _below_crest(size.points, z)
    radius = np.maximum(np.minimum(thread, lead_in - chamfer), size.root_radius - z)
    return float(math.pi * (radius**2).mean() * size.height)


def bore_volume(size: TokenDimensions) -> float:
    z = _MIDDLES[:, None] * size.height / 2  # from the middle
    thread = size.bore.minor_radius + _below_crest(size.points, z)
    radius = np.maximum(thread, size.mouth_radius - (size.height / 2 - z))
    return float(math.pi * (radius**2).mean() * size.height)


def mount_volume(size: TokenDimensions) -> float:
    return math.pi * size.mount_radius**2 * size.height - bore_volume(size)


def token_volume(shape: str, size: TokenDimensions) -> float:
    """Of the ball or the nut."""
    end = _MIDDLES[:, None] * size.height / 2  # from a seat
    if shape == "nut":
        flat = size.nut_width / 2 * math.cos(math.pi / 6) / np.cos(math.pi / 6 * _MIDDLES)
        radius = np.minimum(flat, size.nut_seat_radius + end)
    elif size.ball_is_one_arc:
        bulge = size.width / 2 - size.mount_radius - 0.05
        arc = ((size.height / 2) ** 2 + bulge**2) / (2 * bulge)
        radius = size.width / 2 - arc + np.sqrt(arc**2 - (size.height / 2 - end) ** 2)
    else:
        sphere = np.sqrt((size.width / 2) ** 2 - (size.height / 2 - end) ** 2)
        radius = np.where(end < size.ball_shoulder[1], size.ball_seat_radius + end, sphere)
    radius = np.maximum(radius, size.mount_radius)
    return float(math.pi * (radius**2).mean() * size.height) - bore_volume(size)


def _rounded_area(half_x: float, half_y: float, radius: float) -> float:
    return 4 * half_x * half_y - (4 - math.pi) * radius**2


@cache
def _font() -> TTFont:
    return TTFont(FONT)


def _ink(text: str, cap_height: float) -> float:
    """The area of the letters, integrated along the font's own curves."""
    font = _font()
    glyphs, names = font.getGlyphSet(), font.getBestCmap()
    pen = AreaPen(glyphs)
    for letter in text:
        glyphs[names[ord(letter)]].draw(pen)
    return abs(pen.value) * (cap_height / font["glyf"]["H"].yMax) ** 2


def board_volume(size: b.BoardDimensions) -> float:
    plate = _rounded_area(size.half_width, size.half_depth, size.corner_radius) * b.PLATE
    perimeter = 4 * (size.half_width + size.half_depth) - (8 - math.tau) * size.corner_radius
    # What a quarter circle leaves of its square, and an eighth of a circle of its trapezoid.
    plate -= perimeter * (1 - math.pi / 4) * size.top_edge_radius**2
    plate -= perimeter * (0.5**0.5 - 0.25 - math.pi / 8) * b.LOW_EDGE_RADIUS**2
    if size.stud:
        plate += (
            math.pi * size.stud_radius * (size.stud_radius * b.STUD_HEIGHT - b.PLATE_CHAMFER**2)
        )
    half_angle = math.acos(1 - b.NOTCH_DEPTH / b.NOTCH_RADIUS)
    notch = b.NOTCH_RADIUS**2 * (half_angle - math.sin(2 * half_angle) / 2) * b.PLATE
    room = (b.LEDGE - b.CATCH_PROUD) * b.CATCH_Z * (b.HOOK_ROOM_WIDTH - 2 * b.NOTCH_RADIUS)
    letters = sum(_ink(text, size.letter_height) for text, _ in size.labels)
    engraved = (letters + 2 * size.half_depth * b.HALF_LINE_WIDTH) * b.ENGRAVING_DEPTH
    engraved += underside(size).area() * b.ENGRAVING_DEPTH
    radius = size.anchor_radius
    anchor = math.pi * radius**2 * (size.anchor_height - 2 / 3 * radius)
    poles = size.size**2 * (pole_volume(size.pole) - anchor)
    return plate - 2 * len(size.snaps) * (notch + room) - engraved + poles
