"""Text as outlines, in one line or broken into several. Sizes are for capitals 1 high."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, OpType

from sogo_cad.geometry.direction import is_right_to_left
from sogo_cad.geometry.triangles import Floats

FONT = Path(__file__).parent / "fonts" / "DejaVuSans-Bold.ttf"
CAP_HEIGHT = 0.729  # of the em, in that font; near enough for others
LINE_PITCH = 1.45  # with room for accents and descenders
LINE_GAP = 0.1  # between the ink of two lines, where stacked marks need more


def outline(text: str, height: float) -> CrossSection:
    """A label in the bundled font, evenly spaced: centred in X, and in Y as a capital is."""
    region = _centred(_contours(text, None, False, 2, ("kern", "liga"))[0])
    return region.scale((height, height)).translate((0, -height / 2))


class Line(NamedTuple):
    text: str
    rtl: bool
    width: float
    low: float  # of its ink, from the baseline
    high: float


@dataclass(frozen=True)
class Block:
    """Centred lines. `font` is from `readers.font.kept_font`."""

    rows: tuple[Line, ...]
    font: bytes | None

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(row.text for row in self.rows)

    @property
    def width(self) -> float:
        return max(0.1, *(row.width for row in self.rows))

    @property
    def height(self) -> float:
        return self._baselines[-1] + max(LINE_PITCH, self.rows[0].high - self.rows[-1].low)

    @property
    def _baselines(self) -> list[float]:
        needed = (lower.high - upper.low + LINE_GAP for upper, lower in pairwise(self.rows))
        return list(accumulate((max(LINE_PITCH, each) for each in needed), initial=0.0))

    def outline(self, steps: int) -> CrossSection:
        """With its ink centred on the origin, and each curve in `steps` straight pieces."""
        rows = [
            _centred(_contours(row.text, self.font, row.rtl, steps)[0]).translate((0, -down))
            for row, down in zip(self.rows, self._baselines, strict=True)
        ]
        art = CrossSection.batch_boolean(rows, OpType.Add)
        _, bottom, _, top = art.bounds()
        return art if art.is_empty() else art.translate((0, -(bottom + top) / 2))


def blocks(text: str, font: bytes | None) -> Iterator[Block]:
    """Each way to break the text, from the widest lines to the narrowest. Its own breaks stay."""
    paragraphs = [_words(line, font) for line in tidied(text).split("\n")]
    measure = math.inf
    while True:
        block = Block(tuple(row for words in paragraphs for row in _wrapped(words, measure)), font)
        if block.width > measure:  # one word is the widest line
            return
        yield block
        measure = block.width - 1e-6


def tidied(text: str) -> str:
    """As it is set: in composed form, with single spaces and plain line ends."""
    lines = unicodedata.normalize("NFC", text).strip().splitlines()
    return "\n".join(" ".join(line.split()) for line in lines)


def _words(paragraph: str, font: bytes | None) -> list[Line]:
    """What no line may break. A space between two is a word of its own."""
    from sogo_cad.geometry.shaping import letters_of

    words: list[str] = []
    before, has_spaces = " ", " " in paragraph
    for letter in letters_of(paragraph):
        # Ideographs and emoji may part anywhere. Where there are spaces, those bound the names.
        if " " in (before, letter) if has_spaces else not words or _may_part(before, letter):
            words.append("")
        words[-1] += letter
        before = letter
    rtl = is_right_to_left(paragraph)
    return [_measured(word, font, rtl) for word in words or [""]]


def _may_part(*letters: str) -> bool:
    """Not beside punctuation, nor beside a small kana."""
    return all(
        unicodedata.east_asian_width(first) == "W"
        and unicodedata.category(first) in ("Lo", "So")
        and "SMALL" not in unicodedata.name(first, "")
        for first in (letter[0] for letter in letters)
    )


def _wrapped(words: list[Line], measure: float) -> list[Line]:
    lines, waiting = [words[0]], []
    for word in words[1:]:
        waiting.append(word)
        if word.text != " ":
            texts, _, widths, lows, highs = zip(lines[-1], *waiting, strict=True)
            longer = Line("".join(texts), word.rtl, sum(widths), min(lows), max(highs))
            lines[-1:] = [longer] if longer.width <= measure else [lines[-1], word]
            waiting = []
    return lines


@cache
def _measured(word: str, font: bytes | None, rtl: bool) -> Line:
    contours, width = _contours(word, font, rtl, 2)
    heights = np.vstack([(0, 0), *contours])[:, 1]
    return Line(word, rtl, width, float(heights.min()), float(heights.max()))


def _contours(
    line: str, font: bytes | None, rtl: bool, steps: int, off: Sequence[str] = ()
) -> tuple[list[Floats], float]:
    """And the line's width."""
    from sogo_cad.geometry import shaping  # which loads HarfBuzz

    contours, x = [], 0.0
    for cluster in shaping.clusters(line, shaping.faces_in(font) if font else (), rtl, steps, off):
        contours += [(loop + np.array([x, 0])) / CAP_HEIGHT for loop in cluster.contours]
        x += cluster.advance
    return contours, x / CAP_HEIGHT


def _centred(contours: list[Floats]) -> CrossSection:
    region = CrossSection.non_zero(contours)
    left, _, right, _ = region.bounds()
    return region if region.is_empty() else region.translate((-(left + right) / 2, 0))
