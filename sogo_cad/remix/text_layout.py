"""A token's text, broken into lines and sized for the room on one side."""

import math

from manifold3d import CrossSection

from sogo_cad.geometry.lettering import blocks
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import FIT
from sogo_cad.problems import InputError, Problem

LEGIBLE_CAPITAL, MIN_CAPITAL = 3.5, 1.5  # mm
# Of the block in which a text is engraved.
DEPTH = 0.8  # a fingertip feels it, and its ceiling prints as a ledge
SKIN = 0.2  # between the letters' floor and the mount
CORNER = 0.6  # taken off the vertical edges
BORDER = 0.1  # of a side, left blank at each edge


def block_half_width(size: TokenDimensions) -> float:
    return max(size.height / 2, size.mount_radius + SKIN + DEPTH)


def room_on_block(size: TokenDimensions) -> tuple[float, float]:
    radius = size.swept_diameter / 2 - CORNER
    side = 2 * math.sqrt(max(radius**2 - block_half_width(size) ** 2, 0))
    return (1 - 2 * BORDER) * side, (1 - 2 * BORDER) * size.height


def legibility_warnings(capital: float, is_engraved: bool = False) -> tuple[str, ...]:
    if capital >= LEGIBLE_CAPITAL:
        return ()
    cause = f"Letters under {LEGIBLE_CAPITAL} mm are hard to read in a print. Use a shorter text"
    return (
        Problem(f'{cause}, or set <{FIT}> to "relief".', [FIT]) if is_engraved else f"{cause}.",
    )


def best_layout(
    text: str, font: bytes | None, room: tuple[float, float]
) -> tuple[CrossSection, float]:
    """The line breaks that give the largest letters, centred and scaled into the room.

    Also returns how tall a capital is.
    """
    layouts = [block.outline(6) for block in blocks(" ".join(text.split()), font)]

    def scale(layout: CrossSection) -> float:
        left, bottom, right, top = layout.bounds()
        return float(min(room[0] / (right - left), room[1] / (top - bottom)))

    best = max(layouts, key=scale)
    left, bottom, right, top = best.bounds()
    if scale(best) < MIN_CAPITAL:
        raise InputError(
            Problem(
                f"{text} does not fit on a token: its letters would be {scale(best):.1f} mm "
                f"tall, and {MIN_CAPITAL} mm is the least that prints.\n"
                "Use a shorter text, or a larger <tokens.height>.",
                keys=["tokens.height"],
            )
        )
    centred = best.translate((-(left + right) / 2, -(bottom + top) / 2))
    return centred.scale(scale(best)).simplify(0.01), scale(best)
