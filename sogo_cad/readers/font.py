"""The fonts of a text: the user's, then the bundled ones, then the machine's.

Text is always set from a kept font, which is one small file with only the letters of that text.
The output folder stores it, and keeping it again gives the same bytes.
"""

import io
import logging
import struct
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz as hb

from sogo_cad.geometry.lettering import tidied
from sogo_cad.geometry.shaping import BOLD, Face, bundled, faces_in, is_blank, letters_of, script_of
from sogo_cad.problems import InputError, Problem
from sogo_cad.readers.files import opened
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.text import printable

# A kept font's name. Other letters beside those of the user's own font would not match them.
OWN, FOUND = "Letters", "Found letters"
EAST_ASIAN = {"Hani": " SC", "Hira": " JP", "Kana": " JP", "Hang": " KR"}  # as families end
APPLE_TABLES = ("morx", "kerx", "ankr")  # for shaping; they cannot be cut down
TABLES = {"head", "hhea", "maxp", "hmtx", "cmap", "loca", "glyf", "GDEF", "GSUB", "GPOS"}


class SystemFont(NamedTuple):
    path: Path
    number: int  # in its file
    family: str


@cache
def system_fonts() -> list[SystemFont]:
    import typst

    found = typst.Fonts(include_embedded_fonts=False).fonts()
    fonts = (SystemFont(Path(font.path), font.index, font.family) for font in found if font.path)
    # Apple's last resort has a box for every character.
    return sorted(f for f in fonts if not f.family.startswith((".", "LastResort", "Last Resort")))


class MissingLetterError(UnreadableError):
    pass


def kept_font(text: str, path: Path | None, key: str, subject: str) -> bytes | None:
    """None if the bundled fonts do. `path` is the value of `key`, and `subject` names the text."""
    try:
        if path is None:
            return keep(text, None)
        with opened(path) as file:
            try:
                return keep(text, file.read())
            except MissingLetterError as error:
                missing = error
    except MissingLetterError as error:
        missing = error
    keys = [subject[1:-1], key] if subject.startswith("<") else [key]
    raise InputError(Problem(f"{subject} {missing}, or name a font that has it as <{key}>.", keys))


@lru_cache(8)
def keep(text: str, file: bytes | None, liked: str = "") -> bytes | None:
    """From the user's font or an earlier kept one. `liked` names system fonts to try first."""
    words = tidied(text).split()
    letters = list(dict.fromkeys(letters_of(" ".join(words))))
    named = _read(file) if file is not None else []
    name = _family(named[0]) if named else FOUND
    spare: list[Face] = []
    if name == FOUND and not all(_first(named, letter) for letter in letters):
        named, spare = [], named  # the text has changed, and whole fonts suit it better
    chosen = {letter: face for letter in letters if (face := _first(named, letter))}
    rest = [letter for letter in letters if letter not in chosen and not is_blank(letter)]
    if rest and name == OWN:
        raise MissingLetterError(
            f"has {_described(rest[0], named)}, which its font lacks: the copy in a set's sources "
            "holds only the letters of that set.\nLeave it out"
        )
    for letter in (letter for letter in letters if letter not in chosen):
        if letter not in chosen:
            script = _script(letter)
            alike = [other for other in rest if script and _script(other) == script] or [letter]
            known = [*bundled(letter), *chosen.values()]
            chosen |= _faces_for([c for c in alike if c not in chosen], known, spare, liked)
    order = list(dict.fromkeys([*named, *bundled(), *chosen.values()]))
    if set(chosen.values()) <= set(bundled()):
        return None
    shares = {face: [c for c in letters if chosen[c] is face] for face in order}
    parts = [(face, share) for face, share in shares.items() if share]
    return _written(parts, words, FOUND if name == FOUND else OWN)


def _script(letter: str) -> str:
    """Japanese and Korean mix scripts, which must come from one font."""
    return "Hani" if script_of(letter) in EAST_ASIAN else script_of(letter)


def _first(faces: Iterable[Face], letter: str) -> Face | None:
    return next((face for face in faces if face.has(letter)), None)


def _faces_for(
    letters: list[str], known: list[Face], spare: list[Face], liked: str
) -> dict[str, Face]:
    """For the letters of one script: one font, if any has them all."""
    if whole := next((face for face in known if all(map(face.has, letters))), None):
        return dict.fromkeys(letters, whole)
    if all(map(is_blank, letters)):
        return dict.fromkeys(letters, known[0])
    faces = [*known, *_of_the_system(letters, liked), *spare]
    faces.sort(key=lambda face: -sum(map(face.has, letters)))
    chosen = {}
    for letter in letters:
        if (face := _first(faces, letter)) is None:
            raise MissingLetterError(
                f"has {_described(letter, faces)}, which no font on this computer has as an "
                "outline.\nLeave it out, install a font such as Noto Sans for its script"
            )
        chosen[letter] = face
    return chosen


def _of_the_system(letters: list[str], liked: str) -> list[Face]:
    """Those that have any of the letters. Bold, upright and plain ones print best."""
    regions = {EAST_ASIAN.get(script_of(letter)) for letter in letters}
    region = next((each for each in (" JP", " KR", " SC") if each in regions), "")
    ranked = []
    for path, number, family in system_fonts():
        try:
            face = Face(path, number)
        except hb.HarfBuzzError:
            continue
        if any(face.font.get_nominal_glyph(ord(letter[0])) for letter in letters):
            is_plain = any(word in family for word in ("Sans", "Gothic", "Hei", "UI"))
            rank = (family.lower() not in liked.lower(), "Mono" in family, *_unlike_bold(face))
            ranked.append(((*rank, not is_plain, not family.endswith(region), len(family)), face))
    return [face for _, face in sorted(ranked, key=lambda entry: entry[0])]


def _unlike_bold(face: Face) -> tuple[bool, float]:
    style = face.font.get_style_value
    axes = (axis for axis in face.face.axis_infos if axis.tag == "wght")
    weight = next((min(axis.max_value, BOLD) for axis in axes), style(hb.StyleTag.WEIGHT))
    return bool(style(hb.StyleTag.ITALIC)), abs(weight - BOLD)


def _described(letter: str, faces: list[Face]) -> str:
    unknown = (c for c in letter if not any(f.font.get_nominal_glyph(ord(c)) for f in faces))
    character = next((c for c in unknown if not is_blank(c)), letter[0])
    name = f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}"
    return f"'{printable(letter)}' ({name.strip()})"


def _family(face: Face) -> str:
    """A kept font's faces are numbered after a colon."""
    return str(face.face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or "").partition(":")[0]


def _read(file: bytes) -> list[Face]:
    """Of a family in one file, the boldest comes first."""
    from fontTools.ttLib import TTFont, TTLibError

    logging.getLogger("fontTools").setLevel(logging.CRITICAL)  # its remarks help no user
    try:
        font = TTFont(io.BytesIO(file), fontNumber=0, recalcTimestamp=False)
        if font.flavor:  # a web font, which is packed
            font.flavor = None
            file = _bytes_of(font)
        elif any(table.offset + table.length > len(file) for table in font.reader.tables.values()):
            raise TTLibError("it is cut off")
        if not (faces := [face for face in faces_in(file) if len(face.face.unicodes)]):
            raise TTLibError("it has no letters")
    except (TTLibError, struct.error, LookupError, ValueError, AssertionError, ImportError) as e:
        raise UnreadableError(f"is not a font that can be read: {e}\nUse a TTF or OTF.") from None
    return sorted(faces, key=_unlike_bold)


def _written(parts: list[tuple[Face, list[str]]], words: list[str], name: str) -> bytes:
    from fontTools.ttLib import TTCollection

    logging.getLogger("fontTools").setLevel(logging.CRITICAL)
    collection = TTCollection()
    for number, (face, letters) in enumerate(parts):
        # A variable font has more to lose once its weight is fixed.
        data = _subset(Face(_subset(face, letters, words)), letters, words)
        collection.fonts.append(_anonymous(data, f"{name}:{number}"))
    return _bytes_of(collection if len(parts) > 1 else collection.fonts[0])


def _subset(face: Face, letters: list[str], words: list[str]) -> bytes:
    """With the rules for shaping these letters, and all glyphs that those can give."""
    text, wanted = "".join(letters), hb.SubsetInput()
    # Shaping takes letters apart, and gives some Khmer vowels the sign U+17C1.
    forms = text + unicodedata.normalize("NFKD", text) + "\u17c1" * ("Khmr" in map(script_of, text))
    wanted.unicode_set.update(map(ord, forms))
    wanted.flags = hb.SubsetFlags.NO_HINTING
    for axis in face.face.axis_infos:
        wanted.pin_axis_location(
            face.face, axis.tag, BOLD if axis.tag == "wght" else axis.default_value
        )
    if "morx" in face.face.table_tags:
        wanted.flags |= hb.SubsetFlags.RETAIN_GIDS
        wanted.glyph_set.add(face.face.glyph_count - 1)
        for word in (*words, *letters):
            own = "".join(letter if letter in letters else " " for letter in letters_of(word))
            wanted.glyph_set.update(glyph.codepoint for glyph in face.shaped(own).glyph_infos)
        for tag in (int.from_bytes(table.encode()) for table in APPLE_TABLES):
            wanted.drop_table_tag_set.discard(tag)
            wanted.no_subset_table_tag_set.add(tag)
    try:
        return bytes(hb.subset(face.face, wanted).blob.data)
    except (hb.HarfBuzzError, RuntimeError):
        raise UnreadableError("is a damaged font.\nUse another TTF or OTF.") from None


def _anonymous(data: bytes, name: str) -> Any:
    """Without names, dates or anything else that does not draw."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.t2CharStringPen import T2CharStringPen
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False)
    font.setGlyphOrder([".notdef", *(f"g{n}" for n in range(1, font["maxp"].numGlyphs))])
    for tag in set(font.reader.keys()) - {*TABLES, *APPLE_TABLES}:
        del font[tag]
    builder = FontBuilder(font=font)
    if "glyf" not in font:  # PostScript outlines lie in one table with their names
        source, outlines = Face(data).font, {}
        for number, glyph in enumerate(font.getGlyphOrder()):
            pen = T2CharStringPen(source.get_glyph_h_advance(number), None)
            source.draw_glyph_with_pen(number, pen)
            outlines[glyph] = pen.getCharString()
        builder.setupCFF(OWN, {}, outlines, {})
    builder.updateHead(created=0, modified=0, macStyle=0, fontRevision=1)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": OWN}, mac=False)
    builder.setupPost(keepGlyphNames=False)
    return font


def _bytes_of(font: Any) -> bytes:
    font.save(file := io.BytesIO())
    return file.getvalue()
