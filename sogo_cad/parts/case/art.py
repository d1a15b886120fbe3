"""The outlines that are engraved in the case: the user's text and logo, as they are read."""

import math
from pathlib import Path

from manifold3d import CrossSection, JoinType, OpType

from sogo_cad.geometry.lettering import outline
from sogo_cad.parts.case.dimensions import CaseDimensions
from sogo_cad.parts.case.text import (
    LINE_PITCH,
    MIN_HEIGHT,
    TextBlock,
    Typeface,
    largest,
    lay_out_text,
    typeface,
)
from sogo_cad.problems import InputError, Problem

MAX_BRIDGE = 12.0  # mm. The top prints on the bed, so the roof of an engraving is a bridge.
HATCH_PITCH = 3.0
LOGO_SHARE = 0.8  # of the room, for a logo by itself
LOGO_GAP = 6.0  # above the text


def top_art(size: CaseDimensions, text: str, font: Path | None, logo: Path | None) -> CrossSection:
    """The logo above the text, centred on the origin."""
    (width, height), art = size.art_size, CrossSection()
    room = LOGO_SHARE * width, LOGO_SHARE * height
    if text.strip():
        face = typeface(text, font)
        block = lay_out_text(text, size, logo is not None, face)
        art = _set(block, face, size, size.art_size)
        left, bottom, right, top = art.bounds()
        art = art.translate((0, -top))
        # The logo's box has less area than the text's, so that the name comes first.
        side = math.sqrt((right - left) * (top - bottom))
        room = min(room[0], 1.2 * side), min(height - (top - bottom) - LOGO_GAP, 0.8 * side)
    if logo:
        from sogo_cad.readers.logo import logo_outline

        picture = _widened(logo_outline(logo, *room, size.mark_line), size)
        art += picture.translate((0, LOGO_GAP - picture.bounds()[1]))
    if art.is_empty():
        return art
    _, bottom, _, top = art.bounds()
    return _tidied(art.translate((0, -(bottom + top) / 2)))


def wall_art(size: CaseDimensions, text: str, font: Path | None) -> CrossSection:
    """The text at its height on the open case. Nothing, if it would be too small to print."""
    if not text.strip():
        return CrossSection()
    face, least = typeface(text, font), MIN_HEIGHT * size.nozzle
    block = largest(text, face, size.wall_art_size, least)
    if block.cap_height < least:
        return CrossSection()
    middle = (size.edge_radius + size.rim_bottom) / 2
    return _tidied(_set(block, face, size, size.wall_art_size).translate((0, middle)))


def _set(
    block: TextBlock, face: Typeface, size: CaseDimensions, room: tuple[float, float]
) -> CrossSection:
    """Centred on the origin."""
    art, pitch = CrossSection(), LINE_PITCH * block.cap_height
    for number, line in enumerate(block.lines):
        art += outline(line, block.cap_height, face.font, 8).translate((0, -number * pitch))
    if art.is_empty():
        cause = "<case.font> draws no outline for <case.text>. Use another text or font."
        raise InputError(Problem(cause, ["case.font", "case.text"]))
    left, bottom, right, top = art.bounds()
    # A flourish may reach beyond the width and the height that its letter claims.
    scale = min(1, room[0] / (right - left), min(room[1], block.height) / (top - bottom))
    art = art.translate((-(left + right) / 2, -(bottom + top) / 2)).scale((scale, scale))
    return _widened(art.simplify(0.02), size)


def _widened(art: CrossSection, size: CaseDimensions) -> CrossSection:
    from sogo_cad.geometry.widening import widened  # which loads scipy

    return widened(art, size.nozzle, size.mark_line / size.nozzle)


def hatched(art: CrossSection, line: float) -> CrossSection:
    """With ribs in areas that are too wide to bridge."""
    wide = art.offset(-MAX_BRIDGE / 2, JoinType.Miter)
    if wide.is_empty():
        return art
    reach = max(map(abs, art.bounds())) * 1.5
    rib, count = CrossSection.square((2 * reach, line), center=True), int(reach / HATCH_PITCH)
    ribs = [rib.translate((0, n * HATCH_PITCH)) for n in range(-count, count + 1)]
    hatch = CrossSection.batch_boolean(ribs, OpType.Add).rotate(45)
    # A shape is hatched as a whole, since a patch of lines would look like a flaw.
    shapes = [shape for shape in art.decompose() if not (shape ^ wide).is_empty()]
    return _tidied(art - (hatch ^ CrossSection.batch_boolean(shapes, OpType.Add).offset(0.1)))


def _tidied(art: CrossSection) -> CrossSection:
    """Without slivers, or corners that only touch, which no closed mesh can have."""
    return art.offset(-0.05, JoinType.Miter).offset(0.06, JoinType.Miter).simplify(0.02)
