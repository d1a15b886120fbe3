"""The outlines that are engraved in the case: the user's text and logo, as they are read."""

import math
from pathlib import Path

from manifold3d import CrossSection, JoinType, OpType

from sogo_cad.parts.case.dimensions import CaseDimensions
from sogo_cad.parts.case.text import MIN_HEIGHT, Sized, case_font, largest, lay_out_text
from sogo_cad.problems import InputError, Problem

MAX_BRIDGE = 12.0  # mm. The top prints on the bed, so the roof of an engraving is a bridge.
HATCH_PITCH = 3.0
LOGO_SHARE = 0.8  # of the room, for a logo by itself
LOGO_GAP = 6.0  # above the text


def top_art(size: CaseDimensions, text: str, font: Path | None, logo: Path | None) -> CrossSection:
    """The logo above the text, centred on the origin."""
    pieces = [_widened(piece, size) for piece in _top_pieces(size, text, font, logo).values()]
    return _tidied(CrossSection.batch_boolean(pieces, OpType.Add))


def art_warnings(
    size: CaseDimensions, text: str, font: Path | None, logo: Path | None
) -> list[str]:
    pieces = _top_pieces(size, text, font, logo).items()
    return [
        Problem.of(warning).replaced(subject="case")
        for advice, piece in pieces
        for warning in _crowding(piece, size, advice)
    ]


def _top_pieces(
    size: CaseDimensions, text: str, font: Path | None, logo: Path | None
) -> dict[str, CrossSection]:
    """Each in its place, under what to use if it is too fine."""
    (width, height), pieces = size.art_size, {}
    room = LOGO_SHARE * width, LOGO_SHARE * height
    if text.strip():
        name = _set(lay_out_text(text, size, logo is not None, font), size.art_size)
        left, bottom, right, top = name.bounds()
        pieces["a shorter text"] = name.translate((0, -top))
        # The logo's box has less area than the text's, so that the name comes first.
        side = math.sqrt((right - left) * (top - bottom))
        room = min(room[0], 1.2 * side), min(height - (top - bottom) - LOGO_GAP, 0.8 * side)
    if logo:
        from sogo_cad.parts.case.logo import logo_outline

        picture = logo_outline(logo, *room, size.mark_line)
        pieces["a logo with less detail"] = picture.translate((0, LOGO_GAP - picture.bounds()[1]))
    _, bottom, _, top = CrossSection.batch_boolean([*pieces.values()], OpType.Add).bounds()
    return {advice: art.translate((0, -(bottom + top) / 2)) for advice, art in pieces.items()}


def wall_art(size: CaseDimensions, text: str, font: Path | None) -> CrossSection:
    """The text at its height on the open case. Nothing, if it would be too small to print."""
    if not text.strip():
        return CrossSection()
    least = MIN_HEIGHT * size.nozzle
    sized = largest(text, case_font(text, font), size.wall_art_size, least)
    name = _set(sized, size.wall_art_size)
    if sized.cap_height < least or _crowding(name, size, ""):
        return CrossSection()
    middle = (size.edge_radius + size.rim_bottom) / 2
    return _tidied(_widened(name, size).translate((0, middle)))


def _set(sized: Sized, room: tuple[float, float]) -> CrossSection:
    """Centred on the origin."""
    art = sized.block.outline(8)
    if art.is_empty():
        raise InputError(Problem("<case.text> has only invisible characters.", ["case.text"]))
    left, bottom, right, top = art.bounds()
    # A flourish may reach beyond the width and the height that its letter claims.
    return art.scale(
        min(sized.cap_height, room[0] / (right - left), room[1] / (top - bottom))
    ).simplify(0.02)


def _widened(art: CrossSection, size: CaseDimensions) -> CrossSection:
    """The first layer spreads into a groove, which must therefore be wider than on a token."""
    from sogo_cad.geometry.widening import widened  # which loads scipy

    return widened(art, size.nozzle, size.mark_line / size.nozzle)


def _crowding(art: CrossSection, size: CaseDimensions, advice: str) -> tuple[str, ...]:
    from sogo_cad.geometry.widening import crowding

    return crowding([art], size.nozzle, advice, size.mark_line / size.nozzle)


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
