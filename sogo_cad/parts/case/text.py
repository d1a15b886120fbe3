"""The lines and the size of `case.text`. It needs no CAD kernel, so a refusal comes at once."""

import math
from pathlib import Path
from typing import NamedTuple

from sogo_cad.geometry.lettering import Block, blocks, tidied
from sogo_cad.parts.case.dimensions import CaseDimensions
from sogo_cad.problems import InputError, Problem

MIN_HEIGHT = 10.0  # times the nozzle's diameter: then a stroke is two lines wide, and an e is open
MAX_HEIGHT = 32.0  # mm: the roof of a bolder stroke would need ribs
SHARE_UNDER_A_LOGO = 0.62  # of the height, at most
WORTH_A_LINE = 1.25  # one line more must make the letters this much larger


class Sized(NamedTuple):
    block: Block
    cap_height: float


def case_font(text: str, path: Path | None) -> bytes | None:
    from sogo_cad.readers.font import kept_font  # which loads HarfBuzz

    return kept_font(text, path, "case.font", "<case.text>")


def lay_out_text(
    text: str, size: CaseDimensions, under_logo: bool, path: Path | None = None
) -> Sized:
    """For the top. Raises InputError for text that cannot be set, or is too small to print."""
    from sogo_cad.geometry.shaping import letters_of

    font, (width, height) = case_font(text, path), size.art_size
    room = width, SHARE_UNDER_A_LOGO * height if under_logo else height
    least = MIN_HEIGHT * size.nozzle
    best = largest(text, font, room, least)
    if best.cap_height >= least:
        return best
    letters = letters_of(tidied(text))
    starts = ("".join(letters[:length]).strip() for length in range(len(letters) - 1, 0, -1))
    fits = next((s for s in starts if largest(s, font, room, least).cap_height >= least), "")
    advice = f"Shorten it: {fits!r} would fit." if fits else "Leave it out, or use a larger board."
    raise InputError(
        Problem(
            f"<case.text> does not fit the case: its capitals would be "
            f"{math.floor(10 * best.cap_height) / 10:g} mm high, and a {size.nozzle:g} mm nozzle "
            f"needs {least:g} mm.\n{advice}",
            ["case.text"],
        )
    )


def largest(text: str, font: bytes | None, room: tuple[float, float], least: float) -> Sized:
    """In the fewest lines that give large letters."""
    best: Sized | None = None
    for block in blocks(text, font):
        tallest = min(max(MAX_HEIGHT, least), room[1] / block.height)
        capital = min(tallest, room[0] / block.width)
        best = best or Sized(block, capital)
        more_lines = len(block.rows) > len(best.block.rows) and best.cap_height >= least
        if capital > best.cap_height * (WORTH_A_LINE if more_lines else 1):
            best = Sized(block, capital)
        if capital == tallest:
            break  # narrower lines cannot help
    assert best
    return best
