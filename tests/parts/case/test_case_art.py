"""Text, logo and the signs for opening, as they are seen on the closed case."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from fit import closed, overlap, solid
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from manifold3d import CrossSection, OpType
from meshes import part_mesh
from PIL import Image, ImageDraw

from sogo_cad import Design, InputError, build
from sogo_cad.geometry import Cache
from sogo_cad.geometry.overhang import overhang
from sogo_cad.maker import Maker
from sogo_cad.parts.case.art import MAX_BRIDGE, art_warnings, top_art
from sogo_cad.parts.case.text import lay_out_text
from sogo_cad.parts.catalog import find

SIZE = Design().dimensions.case
# A thick L: its corner is at the bottom left.
L_SVG = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h30v70h50v30H0z"/></svg>'


def engraving(design, depth=0.2):
    """Seen from above, from the end without the card."""
    top = closed(part_mesh("case", design).manifold, SIZE.top, 180).slice(SIZE.top - depth)
    return top.hull().offset(-0.5) - top


def on_the_wall(solid, depth):
    """What is engraved this deep in the wall that faces -Y, as it is seen from there."""
    section = solid.rotate((-90, 0, 0)).slice(-solid.bounding_box()[1] - depth)
    pieces = (section.hull() - section).decompose()
    enclosed = [piece for piece in pieces if (piece.offset(0.3) - section.hull()).is_empty()]
    return CrossSection.batch_boolean(enclosed, OpType.Add)


def assert_is_an_upright_l(region):
    left, bottom, right, top = region.bounds()
    size = (right - left) / 5, (top - bottom) / 8

    def inked(x, y):
        return (region ^ CrossSection.square(size).translate((x, y))).area() > 0.5

    far_x, far_y = right - size[0], top - size[1]
    corners = [inked(left, bottom), inked(far_x, bottom), inked(left, far_y), inked(far_x, far_y)]
    assert corners == [True, True, True, False]


def test_plain_case_has_a_clean_top_and_shows_on_each_snap_how_to_open_it():
    assert engraving(Design()).is_empty()
    assert overhang(part_mesh("case")).area == 0
    for turn in (90, -90):
        lid = closed(part_mesh("case").manifold, SIZE.top, turn)
        signs = on_the_wall(lid, 0.2)
        assert len(signs.decompose()) >= 8  # a case, a plate and arrows for each of three steps
        left, bottom, right, top = signs.bounds()
        assert -14.5 < left < right < 14.5
        assert 1 < bottom < top < 3 + SIZE.arm_length / 2  # where the arm bends half as much


def test_text_reads_the_right_way_on_the_top_and_during_play_and_thins_neither():
    design = Design(case={"text": "L"})
    case, letter = part_mesh("case", design).manifold, engraving(design)
    assert_is_an_upright_l(letter)
    assert engraving(design, depth=0.45).is_empty()
    assert (letter - closed(case, SIZE.top, 180).slice(SIZE.top - 0.4 - 0.95)).area() < 0.01
    in_play = case.rotate((0, 0, 180))
    letter = on_the_wall(in_play, 0.55)
    assert_is_an_upright_l(letter)
    assert letter.bounds()[3] - letter.bounds()[1] > 30
    behind = in_play.rotate((-90, 0, 0)).slice(SIZE.extents[1] / 2 - 0.6 - 0.95)
    assert (letter - behind).area() < 0.01


@pytest.mark.parametrize("text", ["Jo", "Mia & Tom", "Maximiliane"])
def test_name_is_larger_than_the_logo(text):
    Path("logo.svg").write_text(L_SVG)
    shapes = top_art(SIZE, text, None, Path("logo.svg")).decompose()
    *letters, logo = sorted(shapes, key=lambda shape: shape.bounds()[1])
    name, logo = (
        np.ptp(np.reshape(region.bounds(), (2, 2)), axis=0)
        for region in (CrossSection.batch_boolean(letters, OpType.Add), logo)
    )
    assert name.prod() > logo.prod()
    assert name[1] > 12


def test_name_in_the_users_font_rebuilds_from_the_folder_alone():
    Path("mine.ttf").write_bytes(font_with_a_hairline())
    design = Design(case={"text": "I I", "font": "mine.ttf"})
    build(design, "out", only=["case"], formats=["stl"])
    letters = engraving(design)
    assert len(letters.decompose()) == 2
    assert len(letters.offset(-0.25).decompose()) == 2  # the hairlines are wider than the nozzle
    assert letters.offset(-0.6).is_empty()  # and they are not the bundled font's
    with pytest.raises(InputError, match=r"case.text has '.' \(U\+0378"):
        part_mesh("case", design.changed({"case.text": "I\u0378"}))
    Path("mine.ttf").unlink()
    assert TTFont("out/sources/mine.ttf")["name"].getDebugName(1) != "Secret"
    stored = design.changed({"case.font": "out/sources/mine.ttf"})
    assert part_mesh("case", stored).volume == pytest.approx(solid("out/case.stl").volume(), 1e-6)


def font_with_a_hairline():
    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((100, 0))
    for point in ((100, 700), (104, 700), (104, 0)):
        pen.lineTo(point)
    pen.closePath()
    glyphs = {
        ".notdef": TTGlyphPen(None).glyph(),
        "space": TTGlyphPen(None).glyph(),
        "I": pen.glyph(),
    }
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(" "): "space", ord("I"): "I"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (200, 100)))
    builder.setupHorizontalHeader()
    builder.setupNameTable({"familyName": "Secret"})
    builder.setupPost()
    builder.save(file := io.BytesIO())
    return file.getvalue()


def test_a_logo_that_is_too_fine_for_the_nozzle_is_warned_of_and_keeps_its_lines():
    bars = "".join(f"M{2 * n} 0h1v20h-1z" for n in range(70))  # each under 0.8 mm wide
    Path("logo.svg").write_text(f'<svg viewBox="-5 -5 150 30"><path d="{bars}"/></svg>')
    wide = Design(printer={"nozzle": 0.8}).dimensions.case
    (warning,) = art_warnings(wide, "", None, Path("logo.svg"))
    assert warning.keys == ("printer.nozzle",)
    assert art_warnings(SIZE, "", None, Path("logo.svg")) == []
    assert len(top_art(wide, "", None, Path("logo.svg")).decompose()) == 70


def test_picture_gives_the_same_logo_as_a_drawing():
    Path("logo.svg").write_text(L_SVG)
    picture = Image.new("RGB", (120, 140), "white")
    corners = [(20, 20), (50, 20), (50, 90), (100, 90), (100, 120), (20, 120)]
    ImageDraw.Draw(picture).polygon(corners, "black")
    picture.save("logo.png")
    drawn, traced = (top_art(SIZE, "", None, Path(name)) for name in ("logo.svg", "logo.png"))
    assert (drawn - traced).area() + (traced - drawn).area() < 0.05 * drawn.area()


def test_logo_reads_the_right_way_and_wide_areas_are_hatched():
    Path("logo.svg").write_text(L_SVG)
    logo = engraving(Design(case={"logo": "logo.svg"}))
    assert_is_an_upright_l(logo)
    assert logo.area() > 1500
    assert logo.offset(-MAX_BRIDGE / 2).is_empty()


def test_accent_fills_the_engraving_flush_in_a_second_filament():
    Path("logo.svg").write_text(L_SVG)
    design = Design(case={"logo": "logo.svg", "accent": "gold"})
    accent = Maker(design, Cache.usual()).make(find("case", design)).accent
    main, inlay = accent.main.manifold, accent.mesh.manifold
    assert overlap(main, inlay) < 0.01
    plain = part_mesh("case").manifold.slice(0.39)
    assert (plain - (main + inlay).slice(0.39).offset(0.1)).area() < 0.01
    assert inlay.bounding_box()[2::3] == pytest.approx((0, 0.4), abs=1e-5)
    assert not inlay.slice(0.2).offset(-MAX_BRIDGE).is_empty()  # nothing to bridge, so no ribs
    assert engraving(design).offset(-MAX_BRIDGE / 2).is_empty()  # but the spool swap needs them
    build(design, "out", only=["case"], formats=["3mf"])
    with zipfile.ZipFile("out/case-prusa.3mf") as project:
        assert b'key="extruder" value="2"' in project.read("Metadata/Slic3r_PE_model.config")


def test_text_is_broken_into_lines_that_fit_and_keeps_its_own_breaks():
    assert lay_out_text("Mia & Tom", SIZE, False).block.lines == ("Mia &", "Tom")
    assert lay_out_text(" Mia\r\n2026 ", SIZE, False).block.lines == ("Mia", "2026")
    text = "Für Oma Erika, von allen Enkeln, zum achtzigsten Geburtstag ♥"
    block = lay_out_text(text, SIZE, False)
    assert " ".join(block.block.lines) == text
    assert block.cap_height > 7
    left, bottom, right, top = top_art(SIZE, text, None, None).bounds()
    assert right - left <= SIZE.art_size[0]
    assert top - bottom <= SIZE.art_size[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\u0378", "U\\+0378"),
        ("a\x00b", "U\\+0000"),
        ("W" * 40, "mm high"),
    ],
)
def test_text_that_cannot_be_set_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Design(case={"text": text})


def test_text_that_is_too_long_is_refused_without_the_kernel_and_the_advice_works():
    code = (
        "import sys; from sogo_cad.cli import main; "
        "print(main(['build', '--set', 'case.text=' + 'Wm' * 30]), 'cadquery' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.split() == ["2", "False"]
    fits = result.stderr.split("'")[-2]
    assert lay_out_text(fits, SIZE, False).cap_height >= 4
    with pytest.raises(InputError):
        lay_out_text(("Wm" * 30)[: len(fits) + 1], SIZE, False)


def test_hatched_logo_whose_ribs_end_in_a_row_gives_a_closed_case():
    clover = Path(__file__).parents[3] / "examples" / "clover.svg"
    design = Design().changed({"board.size": 3, "case.logo": str(clover)})
    assert part_mesh("case", design).manifold.genus() == 0
