"""An SVG's text, set as all other text is.

The renderer places text well, and garbles mixed scripts. So it gets each cluster of glyphs ready
made, as one private character of a font that is written for the drawing.
"""

import base64
import copy
import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from xml.etree.ElementTree import Element

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from manifold3d import CrossSection

from sogo_cad.geometry.shaping import Cluster, Face, clusters, faces_in
from sogo_cad.readers.font import keep
from sogo_cad.readers.limits import UnreadableError

FONT_FACE = "@font-face{font-family:sogo-letters;src:url(data:font/ttf;base64,%s)}"
EM, FIRST_PRIVATE, MAX_CLUSTERS = 2048, 0xE000, 6400
POSITIONS = ("x", "y", "dx", "dy", "rotate")
SPACE_KEPT = "{http://www.w3.org/XML/1998/namespace}space"

Chain = tuple[Element, ...]  # the elements round a character, from its <text> inwards


def take_font(root: Element) -> bytes | None:
    """Take out the kept font that `store_font` has put into a drawing."""
    pattern = r"([\w+/=]+)".join(map(re.escape, FONT_FACE.split("%s")))
    for sheet in root.findall("style"):
        if found := re.fullmatch(pattern, sheet.text or ""):
            root.remove(sheet)
            with suppress(ValueError):
                return base64.b64decode(found[1])
    return None


def font_for(root: Element, stored: bytes | None) -> bytes | None:
    """Raises MissingLetterError. The families that the drawing names are searched first."""
    styles = " ".join(f"{e.attrib} {e.text if e.tag == 'style' else ''}" for e in root.iter())
    families = " ".join(re.findall(r"font(?:-family)?'?:([^;}:]*)", styles))
    return keep(" ".join("".join(text.itertext()) for text in root.iter("text")), stored, families)


def store_font(root: Element, font: bytes | None) -> None:
    if font:
        root.append(sheet := Element("style"))
        sheet.text = FONT_FACE % base64.b64encode(font).decode()


def with_text_set(root: Element, font: bytes | None) -> tuple[Element, str, bytes]:
    """A copy of the drawing; and the family and the file of the one font that it needs."""
    root, faces = copy.deepcopy(root), faces_in(font) if font else []
    parents = {child: parent for parent in root.iter() for child in parent}
    glyphs: dict[bytes, tuple[str, Cluster]] = {}

    def character(cluster: Cluster) -> str:
        if not cluster.contours and 0.2 < cluster.advance < 0.4:
            return " "  # which word-spacing knows
        key = np.vstack([(cluster.advance, 0), *cluster.contours]).tobytes()
        if len(glyphs) == MAX_CLUSTERS:
            raise UnreadableError("has too much text.\nSave the picture without it.")
        return glyphs.setdefault(key, (chr(FIRST_PRIVATE + len(glyphs)), cluster))[0]

    for text in list(root.iter("text")):
        rtl = _inherited(text, "direction", parents) == "rtl"
        if rtl:  # the renderer knows only a start on the left
            anchor = {"middle": "middle", "end": "start"}.get(
                _inherited(text, "text-anchor", parents)
            )
            text.set("style", f"{text.get('style', '')};text-anchor:{anchor or 'end'}".lstrip(";"))
        keeps_spaces = _inherited(text, SPACE_KEPT, parents) == "preserve"
        chunks = [_ordered(chunk, faces, rtl) for chunk in _chunks(text, keeps_spaces)]
        _refill(text, [(chain, character(cluster)) for chunk in chunks for chain, cluster in chunk])
    space = clusters(" ", faces, False, 1)[0]
    family = "f" + hashlib.sha256(b"".join(glyphs)).hexdigest()[:16]  # Typst caches by name
    return root, family, _font_of({" ": space, **dict(glyphs.values())}, family)


def _inherited(element: Element, name: str, parents: dict[Element, Element]) -> str:
    styled = re.findall(rf"(?:^|;){re.escape(name)}:(\w+)", element.get("style", ""))
    value: str = styled[-1] if styled else element.get(name, "")
    return value or (_inherited(parents[element], name, parents) if element in parents else "")


def _chunks(text: Element, keeps_spaces: bool) -> list[list[tuple[Chain, str]]]:
    """The characters, in runs that each start at a position of their own."""

    def walk(chain: Chain) -> Iterator[tuple[Chain, str]]:
        element = chain[-1]
        if element.tag == "textPath" or {"x", "y"} & set(element.attrib):
            yield chain, ""
        yield from ((chain, character) for character in element.text or "")
        for child in element:
            yield from walk((*chain, child))
            yield from ((chain, character) for character in child.tail or "")

    chunks: list[list[tuple[Chain, str]]] = [[]]
    before = " "
    for chain, character in walk((text,)):
        character = " " if character.isspace() and character.isascii() else character
        if not character:
            chunks.append([])
        elif keeps_spaces or character != " " or before != " ":
            chunks[-1].append((chain, before := character))
    return [chunk for chunk in chunks if chunk]


def _ordered(
    chunk: list[tuple[Chain, str]], faces: list[Face], rtl: bool
) -> list[tuple[Chain, Cluster]]:
    """From left to right, unless each character has its position, as in a converted PDF."""
    is_placed = any(len(e.get("x", "").replace(",", " ").split()) > 1 for e in chunk[0][0])
    line = "".join(character for _, character in chunk)
    found = clusters(line, faces, rtl, 8, ("liga", "calt") if is_placed else ())
    found = sorted(found, key=lambda cluster: cluster.start) if is_placed else found
    return [(chunk[cluster.start][0], cluster) for cluster in found]


def _refill(text: Element, characters: list[tuple[Chain, str]]) -> None:
    """Each character in copies of the elements that held it."""
    text.text, text[:] = None, []
    opened, seen = [(text, text)], set()
    for chain, members in groupby(characters, lambda each: each[0]):
        opened = [pair for pair, element in zip(opened, chain, strict=False) if pair[0] is element]
        for element in chain[len(opened) :]:
            values = {k: v for k, v in element.items() if element not in seen or k not in POSITIONS}
            opened[-1][1].append(twin := Element(element.tag, values))
            opened.append((element, twin))
            seen.add(element)
        home, run = opened[-1][1], "".join(character for _, character in members)
        if len(home):
            home[-1].tail = run
        else:
            home.text = run


def _font_of(glyphs: dict[str, Cluster], family: str) -> bytes:
    outlines, metrics = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": (0, 0)}
    for character, cluster in glyphs.items():
        pen, merged = TTGlyphPen(None), CrossSection.non_zero([c * EM for c in cluster.contours])
        for loop in merged.to_polygons():
            first, *others = map(tuple, np.rint(loop).astype(int).tolist())
            pen.moveTo(first)
            for point in others:
                pen.lineTo(point)
            pen.closePath()
        name, left = f"u{ord(character):04X}", 0 if merged.is_empty() else merged.bounds()[0]
        outlines[name], metrics[name] = (
            pen.glyph(),
            (max(round(cluster.advance * EM), 0), round(left)),
        )
    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap(dict(zip(map(ord, glyphs), list(outlines)[1:], strict=True)))
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=1901, descent=-483)  # the bundled font's
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    builder.setupPost(keepGlyphNames=False)
    builder.save(file := io.BytesIO())
    return file.getvalue()
