"""Characters to placed glyphs, by HarfBuzz: joined, reordered and stacked as their script needs.

A letter here is what a reader takes for one: a character with its marks, or an emoji sequence.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz as hb

from sogo_cad.geometry.direction import levels, visual_order
from sogo_cad.geometry.triangles import Floats

FOLDER = Path(__file__).parent / "fonts"
BOLD = 700
# A keycap, a skin tone, or a joiner before a symbol. A lone symbol, such as a heart, prints better
# from the text font, even where a selector asks for an emoji.
EMOJI_SEQUENCE = re.compile("[\u20e3\U0001f3fb-\U0001f3ff]|\u200d.")


class Face:
    """One font of a file, in bold if its weight can vary."""

    def __init__(self, file: bytes | Path, index: int = 0) -> None:
        blob = hb.Blob.from_file_path(file) if isinstance(file, Path) else hb.Blob(file)
        self.face = hb.Face(blob, index)
        self.font = hb.Font(self.face)
        self.font.set_variations({"wght": BOLD})
        self._contours: dict[tuple[int, int], list[Floats]] = {}

    def has(self, letter: str) -> bool:
        """As an outline: a colour emoji is a picture or a stack of layers, and has none."""
        glyphs = [glyph.codepoint for glyph in self.shaped(letter).glyph_infos]
        return all(glyphs) and (is_blank(letter) or any(self.contours(g, 1) for g in glyphs))

    def shaped(
        self,
        text: str,
        span: tuple[int, int] = (0, -1),
        rtl: bool | None = None,
        off: Sequence[str] = (),
    ) -> Any:
        """`span` is the start and length of a part of the text, and `off` are OpenType features."""
        buffer = hb.Buffer()
        buffer.add_codepoints([*map(ord, text)], *span)
        buffer.language = "und"  # or it is the machine's
        if rtl is not None:
            buffer.direction = "rtl" if rtl else "ltr"
        buffer.guess_segment_properties()
        hb.shape(self.font, buffer, dict.fromkeys(off, False))
        return buffer

    def contours(self, glyph: int, steps: int) -> list[Floats]:
        """For an em of 1, with each curve in `steps` straight pieces."""
        if (glyph, steps) not in self._contours:
            self.font.draw_glyph_with_pen(glyph, pen := _Polygons(steps))
            loops = [np.array(loop, float) / self.face.upem for loop in pen.loops if len(loop) > 2]
            self._contours[glyph, steps] = loops
        return self._contours[glyph, steps]


class _Polygons:
    def __init__(self, steps: int) -> None:
        self.loops: list[list[Any]] = []
        self._t = np.linspace(0, 1, steps + 1)[1:, None]

    def moveTo(self, point: Any) -> None:
        self.loops.append([point])

    def lineTo(self, point: Any) -> None:
        self.loops[-1].append(point)

    def curveTo(self, *controls: Any) -> None:
        points = [np.array(point) for point in (self.loops[-1][-1], *controls)]
        while len(points) > 1:  # De Casteljau's construction
            points = [a * (1 - self._t) + b * self._t for a, b in pairwise(points)]
        self.loops[-1].extend(points[0])

    qCurveTo = curveTo

    def closePath(self) -> None:
        pass


def faces_in(data: bytes) -> list[Face]:
    return [Face(data, index) for index in range(hb.Face(data).count)]


@cache
def _bundled() -> tuple[Face, Face]:
    return Face(FOLDER / "DejaVuSans-Bold.ttf"), Face(FOLDER / "NotoEmoji-Bold.ttf")


def bundled(letter: str = "") -> tuple[Face, ...]:
    """The fonts that every machine has, in the order in which they suit this letter."""
    return _bundled()[:: -1 if EMOJI_SEQUENCE.search(letter) else 1]


def letters_of(text: str) -> list[str]:
    buffer = hb.Buffer()
    buffer.add_codepoints([*map(ord, text)])
    buffer.direction, buffer.script = "ltr", "Zyyy"
    hb.shape(hb.Font(hb.Face(b"")), buffer)  # a font without glyphs only groups them
    starts = {0, len(text), *(glyph.cluster for glyph in buffer.glyph_infos or ())}
    # An invisible character steers the letter before it, unless it has a direction of its own.
    steering = {n for n in starts if 0 < n < len(text) and unicodedata.category(text[n]) == "Cf"}
    starts -= {n for n in steering if unicodedata.bidirectional(text[n]) not in ("L", "R", "AL")}
    starts |= {n for n, character in enumerate(text) if character in "\u200e\u200f\u061c"}
    return [text[start:end] for start, end in pairwise(sorted(starts))]


def is_blank(text: str) -> bool:
    return all(unicodedata.category(c) in ("Zs", "Cf") or c in "\ufe0e\ufe0f" for c in text)


@cache
def script_of(letter: str) -> str:
    """Its ISO 15924 code. Empty for digits, punctuation and symbols."""
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(letter[0])])
    buffer.guess_segment_properties()
    return buffer.script or ""


class Cluster(NamedTuple):
    """Glyphs that belong together, for an em of 1."""

    start: int  # in the text
    contours: list[Floats]
    advance: float


def clusters(
    line: str, faces: Sequence[Face], rtl: bool, steps: int, off: Sequence[str] = ()
) -> list[Cluster]:
    """From left to right. Each letter is from the first face that has it, or else a bundled one."""
    letters = letters_of(line)
    script = next(filter(None, map(script_of, letters)), "")
    styles = []
    for letter, level in zip(letters, levels(letters, rtl), strict=True):
        script = script_of(letter) or script
        face = next((f for f in (*faces, *bundled(letter)) if f.has(letter)), bundled()[0])
        styles.append((level, face, script, len(letter)))
    runs, start = [], 0
    for (level, face, _), members in groupby(styles, lambda style: style[:3]):
        length = sum(member[3] for member in members)
        runs.append((level, face, face.shaped(line, (start, length), level == 1, off)))
        start += length
    ordered = (runs[index] for index in visual_order([run[0] for run in runs]))
    return [cluster for _, face, buffer in ordered for cluster in _placed(face, buffer, steps)]


def _placed(face: Face, buffer: Any, steps: int) -> list[Cluster]:
    result, em = [], face.face.upem
    glyphs = zip(buffer.glyph_infos or (), buffer.glyph_positions or (), strict=True)
    for start, members in groupby(glyphs, lambda glyph: glyph[0].cluster):
        contours, x = [], 0.0
        for glyph, place in members:
            shift = np.array([x + place.x_offset, place.y_offset]) / em
            contours += [loop + shift for loop in face.contours(glyph.codepoint, steps)]
            x += place.x_advance
        result.append(Cluster(start, contours, x / em))
    return result
