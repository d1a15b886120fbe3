"""Any name: shaped, in its own direction, from whichever font has it, and kept with the sources."""

import io
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from drawings import page
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from remixing import saved, stripped

from sogo_cad import Design, InputError
from sogo_cad.geometry import Cache
from sogo_cad.geometry.direction import is_right_to_left, levels, visual_order
from sogo_cad.geometry.lettering import CAP_HEIGHT, FONT, blocks
from sogo_cad.geometry.shaping import clusters, faces_in
from sogo_cad.output.card import token_pictures
from sogo_cad.output.sources import gather
from sogo_cad.parts.case.art import top_art
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.readers import font as fonts
from sogo_cad.readers.font import keep, kept_font
from sogo_cad.readers.outline import read_outline
from sogo_cad.remix.resolving import font_of, resolve
from sogo_cad.sheets import Sheets

SECRET = "Mira-Secret"
HINDI = {"क": 700, "ि": 300, "ख": 500}  # the vowel is typed after its consonant, and stands before


def bar_font(heights, weight=700, is_truetype=True, features="", varies=False):
    """Each character is a bar of its height, 100 wide, with an advance of 200 in an em of 1000."""
    names = {c: f"{SECRET.replace('-', '')}{n}" for n, c in enumerate(heights)}
    builder, glyphs = FontBuilder(1000, isTTF=is_truetype), {}
    for name, height in {".notdef": 0, **{names[c]: h for c, h in heights.items()}}.items():
        pen = TTGlyphPen(None) if is_truetype else T2CharStringPen(200, None)
        if height:
            pen.moveTo((0, 0))
            for point in ((0, height), (100, height), (100, 0)):
                pen.lineTo(point)
            pen.closePath()
        glyphs[name] = pen.glyph() if is_truetype else pen.getCharString()
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(c): name for c, name in names.items() if len(c) == 1})
    if is_truetype:
        builder.setupGlyf(glyphs)
    else:
        builder.setupCFF(SECRET, {"Notice": SECRET}, glyphs, {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (200, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": SECRET, "styleName": "Regular"})
    builder.setupOS2(usWeightClass=weight)
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features.format(*names.values()))
    if varies:  # at a weight of 900, a bar is 180 wide
        builder.setupFvar([("wght", 100, 100, 900, "Weight")], [])
        wider = [(0, 0), (0, 0), (80, 0), (80, 0), *[(0, 0)] * 4]
        builder.setupGvar({n: [TupleVariation({"wght": (0, 1, 1)}, wider)] for n in names.values()})
    builder.save(file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(autouse=True)
def install(monkeypatch):
    """Makes these the only fonts of the machine, which has none at first."""

    def install(*files):
        found = [
            fonts.SystemFont(Path(saved(f"system-{number}.ttf", data)), 0, SECRET)
            for number, data in enumerate(files)
        ]
        monkeypatch.setattr(fonts, "system_fonts", lambda: found)
        keep.cache_clear()

    install()
    yield install
    keep.cache_clear()


def art(text, file=None):
    return next(blocks(text, keep(text, file))).outline(4).scale(1000 * CAP_HEIGHT)


def heights(region):
    boxes = sorted(piece.bounds() for piece in region.decompose())
    return [round(top - bottom) for _, bottom, _, top in boxes]


def shares(region):
    return np.array(heights(region)) / max(heights(region))


@pytest.mark.parametrize(
    ("typed", "seen"),  # as the unicode-bidi library orders them; capitals stand for Hebrew
    [
        ("ABC", "CBA"),
        ("mia ABC 12", "mia 12 CBA"),
        ("AB tom 2026!", "!tom 2026 BA"),
        ("AB 1.5% C", "C 1.5% BA"),
        ("mia (AB) x", "mia (BA) x"),
        ("AB (cd) 3", "3 )cd( BA"),  # brackets are mirrored as they are shaped
    ],
)
def test_letters_are_ordered_as_unicode_says(typed, seen):
    text = typed.translate(str.maketrans("ABC", "אבג"))
    order = visual_order(levels(list(text), is_right_to_left(text)))
    assert "".join(typed[index] for index in order) == seen


def test_arabic_joins_from_the_right_as_its_presentation_forms_do():
    joined, forms = art("محمد"), art("\ufee3\ufea4\ufee4\ufeaa")
    assert len(joined.decompose()) == 1
    assert (joined - forms).area() + (forms - joined).area() < 1e-3 * joined.area()
    assert [c.start for c in clusters("Jo محمد", (), False, 1)] == [0, 1, 2, 6, 5, 4, 3]


def test_missing_letters_come_from_the_machines_boldest_font_and_are_shaped(install):
    install(bar_font(dict.fromkeys(HINDI, 100), weight=300), bar_font(HINDI))
    assert heights(art("किख")) == [300, 700, 500]
    assert heights(art("Hकि")) == [729, 300, 700]


def test_the_named_font_comes_first_with_its_ligatures_and_the_bundled_one_fills_in():
    rule = "feature liga {{ sub {0} {1} by {2}; }} liga;"
    file = bar_font({"f": 100, "i": 200, "f_i": 300}, features=rule)
    assert heights(art("ifiH", file)) == [200, 300, 729]


def test_a_variable_font_is_set_in_bold():
    assert art("I", bar_font({"I": 700}, 100, varies=True)).area() == pytest.approx(160 * 700)


@pytest.mark.parametrize("emoji", ["🦄", "👍🏽", "👩‍🚀", "🇩🇪", "1️⃣", "❤️"])
def test_an_emoji_is_one_outline_without_any_font_and_beside_a_colour_font(emoji):
    pictures = bar_font(dict.fromkeys(emoji, 0))  # a colour font's glyphs have no outlines
    assert keep(emoji, None) is keep(emoji, pictures) is None
    (cluster,) = clusters(emoji, (), False, 1)
    assert cluster.contours
    assert 0.8 < cluster.advance < 1.3


def test_stacked_marks_keep_lines_apart_and_ideographs_break_anywhere(install):
    install(bar_font({"李": 1500, "明": 1500}))
    one, two = blocks("李明", keep("李明", None))
    assert (one.lines, two.lines) == (("李明",), ("李", "明"))
    assert len(two.outline(1).decompose()) == 2


def test_a_letter_that_no_font_has_is_refused_by_name_everywhere():
    for attempt, key in [
        (lambda: resolve(TokenShape(source="text:Aक"), False), "tokens.shapes.font"),
        (lambda: Design(case={"text": "Aक"}), "case.font"),
        (lambda: Sheets(Design(rules={"owner": "Aक"}), Cache(None)), "rules.font"),
        (lambda: stripped("a.svg", page('<text y="50">Aक</text>')).data, "paths"),
    ]:
        with pytest.raises(InputError, match=rf"'क' \(U\+0915 devanagari letter ka\).*\n.*{key}"):
            attempt()
    assert stripped("b.svg", page('<text y="50">A</text><text x="900">क</text>')).data


@pytest.mark.parametrize(
    "make",
    [
        FONT.read_bytes,
        lambda: bar_font(dict.fromkeys("Jö Lx", 700), is_truetype=False),
        lambda: bar_font(dict.fromkeys("Jö Lx", 700), varies=True),
    ],
    ids=["TrueType", "CFF", "variable"],
)
def test_a_kept_font_has_the_outlines_of_its_text_and_no_name(make):
    data = keep("Jo\u0308  L", file := make())
    assert (
        set("Jö L") <= set(map(chr, TTFont(io.BytesIO(data)).getBestCmap())) <= set("Jöo\u0308 L")
    )
    assert not [n for n in (b"Mira", b"DejaVu", b"Bitstream") if n in data.replace(b"\0", b"")]
    before, after = (clusters("Jö L", faces_in(each), False, 2) for each in (file, data))
    assert np.array_equal(
        *(np.vstack([p for c in cs for p in c.contours]) for cs in (before, after))
    )
    assert keep("Jö L", data) == data
    with pytest.raises(InputError, match=r"'x'.*only the letters"):
        kept_font("x", Path(saved("a.ttf", data)), "case.font", "<case.text>")


def test_a_folder_made_with_a_system_font_rebuilds_without_it(install):
    install(bar_font(HINDI))
    svg = saved("name.svg", page('<text y="80" font-size="90">किख</text>'))
    design = Design(
        tokens={"shapes": ["text:कि", svg]}, case={"text": "Jo कि"}, rules={"owner": "ख"}
    )

    def drawn(design):
        case, (text, picture) = design.case, design.tokens.shapes
        top = top_art(design.dimensions.case, case.text, case.font and Path(case.font), None)
        outline = read_outline(stripped("copy.svg", picture.path.read_bytes()))[0]
        assert shares(outline) == pytest.approx([3 / 7, 1, 5 / 7], abs=0.01)
        return font_of(text), np.vstack(top.to_polygons()).tobytes()

    before, sources = drawn(design), gather(design, Path("out"), Cache(None))
    for path, data in sources.copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        assert b"Mira" not in data.replace(b"\0", b"")
    stored = sources.moved(design)
    assert "system-" not in str(stored.to_data())
    assert ord("ख") not in TTFont(stored.tokens.shapes[0].font).getBestCmap()
    install()
    assert drawn(stored) == before
    assert gather(stored, Path("out"), Cache(None)).copies == sources.copies
    card = Sheets(stored, Cache.usual(), ["en"], ["a4"]).pdfs(
        token_pictures(Design(), Cache.usual())
    )
    assert "ख" in pypdfium2.PdfDocument(*card.values())[0].get_textpage().get_text_range()
    # Letters that were only found do not bind a new name to them.
    assert gather(stored.changed({"case.text": "Mia"}), Path("new"), Cache(None)).copies.keys() == {
        Path("new/sources", name) for name in ("token-letters.ttf", "name.svg", "card-letters.ttf")
    }


def test_svg_text_keeps_its_spans_when_it_runs_from_the_right(install):
    install(bar_font({"ܐ": 700, "ܒ": 500}))  # Syriac
    text = (
        '<text x="90" y="80" direction="rtl" font-size="40">ܐ<tspan font-size="80">ܒ</tspan></text>'
    )
    assert shares(read_outline(stripped("a.svg", page(text)))[0]) == pytest.approx(
        [1, 28 / 40], abs=0.01
    )


@pytest.mark.parametrize(
    ("source", "stem"),
    [
        ("बिल्ली.png", "बिल्ली"),
        ("text:น้ำ", "text-น้ำ"),
        ("text:A❤️B", "text-A-B"),
        ("a - b.stl", "a---b"),
    ],
)
def test_file_names_keep_their_letters(source, stem):
    assert TokenShape(source=source).stem == stem
