"""SVGs and bitmaps as figures, levels and outlines."""

import io
import math
from pathlib import Path

import numpy as np
import pytest
from drawings import page
from PIL import Image, ImageDraw
from remixing import SIZE, said, saved, shape_of, stripped, token_of

from sogo_cad import InputError
from sogo_cad.geometry import Cache
from sogo_cad.geometry.widening import widened_mask
from sogo_cad.parts.case.logo import logo_outline
from sogo_cad.readers.picture import read_picture
from sogo_cad.remix.relief.emboss import embossed
from sogo_cad.remix.token import candidates

PIXEL = 0.04  # mm
DISC = '<circle cx="50" cy="50" r="45" fill="{}"/>'
EYE = '<circle cx="30" cy="35" r="8" fill="{}"/>'  # at the top left


def picture_in(name, data):
    return read_picture(stripped(name, data))


def motif_of(drawing):
    """About 18 mm across."""
    picture = picture_in("a.svg", page(drawing))
    return embossed(picture.scaled(450 / len(picture.cover)), PIXEL, 2.3, light_accent=True)


def at(values, x, y):
    """By the shares of the width from the left, and of the height from the top."""
    return values[int((1 - y) * len(values)), int(x * values.shape[1])]


def bitmap(mode, paper, ink, kind="PNG", **options):
    """An L: its stem on the left, its foot at the bottom."""
    image = Image.new(mode, (200, 200), paper)
    ImageDraw.Draw(image).polygon(
        [(50, 50), (80, 50), (80, 120), (150, 120), (150, 150), (50, 150)], ink
    )
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(("face", "eye"), [("#fc3", "#320"), ("white", "black"), ("orange", "red")])
def test_a_darker_colour_lies_deeper_by_more_than_a_line_from_the_nozzle(face, eye):
    motif = motif_of(DISC.format(face) + EYE.format(eye))
    assert at(motif.heights, 0.71, 0.34) - at(motif.heights, 0.29, 0.34) > 0.45
    assert motif.heights[motif.mask].min() > 0.4
    assert [at(motif.accent, x, 0.34) for x in (0.29, 0.71)] == [False, True]


def test_a_gradient_makes_no_steps():
    stops = '<stop stop-color="#fe8"/><stop offset="1" stop-color="#e80"/>'
    motif = motif_of(f'<linearGradient id="g">{stops}</linearGradient>' + DISC.format("url(#g)"))
    assert np.abs(np.diff(motif.heights[len(motif.heights) // 2, 20:-20])).max() < 0.03


def test_a_stroke_is_a_raised_line_and_a_hairline_is_widened_to_print():
    for width, printed in ((10, 1.8), (0.1, 0.5)):
        ring = f'<circle cx="50" cy="50" r="45" fill="none" stroke="red" stroke-width="{width}"/>'
        mask = widened_mask(motif_of(ring).mask, PIXEL, 0.4)
        assert mask[len(mask) // 2].sum() * PIXEL / 2 == pytest.approx(printed, abs=0.11)


def test_a_white_body_inside_a_stroke_is_part_of_the_figure():
    picture = picture_in("a.svg", page(DISC.format('white" stroke="black') + EYE.format("black")))
    assert picture.mask.mean() == pytest.approx(math.pi / 4, abs=0.01)


@pytest.mark.parametrize(
    "data",
    [
        bitmap("RGBA", (255, 0, 0, 0), "white"),
        bitmap("RGB", "white", "navy"),
        bitmap("RGB", "navy", "gold", "JPEG", quality=60),
        bitmap("RGB", "white", "black", "WEBP"),
        bitmap("1", 0, 1),
        bitmap("I;16", 60000, 9000),
        page('<rect width="100" height="100" fill="white"/><path d="M5 5h3v7h7v3H5z"/>'),
        b'<svg><path d="M-95-95h3v7h7v3h-10z"/></svg>',
        page('<path d="M205 205h3v7h7v3h-10z"/>'),
    ],
    ids=["alpha", "rgb", "jpeg", "webp", "1-bit", "16-bit", "small", "no page", "off the page"],
)
def test_a_figure_is_told_from_its_background_and_not_mirrored(data):
    picture = picture_in("art.png", data)
    assert picture.mask.mean() == pytest.approx(1 - 0.7**2, abs=0.02)
    assert [at(picture.mask, x, 0.1) for x in (0.1, 0.9)] == [True, False]
    assert picture.has_one_color


@pytest.mark.parametrize("kind", ["linearGradient", "radialGradient"])
def test_a_shaded_background_is_left_out(kind):
    stops = '<stop stop-color="#cdf"/><stop offset="1" stop-color="#68c"/>'
    sky = f'<{kind} id="g">{stops}</{kind}><rect width="100" height="100" fill="url(#g)"/>'
    picture = picture_in("a.svg", page(sky + '<path d="M30 30h12v28h28v12H30z" fill="red"/>'))
    assert picture.mask.mean() == pytest.approx(1 - 0.7**2, abs=0.02)


@pytest.mark.parametrize(("size", "is_kept"), [(3.5, False), (14, True)])
def test_a_credit_line_is_left_out_and_a_name_is_kept(size, is_kept):
    line = f'<text x="15" y="95" font-size="{size}">Drawn by me</text>'
    picture = picture_in("a.svg", page('<path d="M15 5h70v70H15z"/>' + line))
    assert picture.mask.all() != is_kept
    assert ("small print" in said(picture.notes)) != is_kept


def test_enclosed_background_belongs_to_one_figure_but_not_to_a_row_of_letters():
    paper = '<rect width="100" height="100" fill="white"/>'
    ring = '<circle cx="{}" cy="50" r="12" fill="none" stroke="{}" stroke-width="6"/>'
    for step, is_filled in ((32, False), (20, True)):
        rings = (ring.format(50 + n * step, c) for n, c in enumerate(("red", "blue", "lime"), -1))
        assert at(picture_in("a.svg", page(paper + "".join(rings))).mask, 0.5, 0.5) == is_filled


def test_text_in_an_svg_is_drawn_whatever_font_it_names():
    picture = picture_in("a.svg", page('<text y="50" font-family="No Such Font">L</text>'))
    assert [at(picture.mask, 0.9, y) for y in (0.1, 0.95)] == [False, True]


def test_an_svg_opens_no_other_file():
    Path("other.png").write_bytes(bitmap("RGB", "black", "white"))
    links = (
        f'<image href="{name}" width="99" height="99"/>'
        for name in ("other.png", Path("other.png").absolute())
    )
    file = stripped("a.svg", page("".join(links) + EYE.format("black")))
    assert read_picture(file).mask.mean() == pytest.approx(math.pi / 4, abs=0.01)
    assert "other files" in said(file.warnings)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.svg", page(""), "is blank"),
        ("a.svg", page('<image href="a.png"/>'), "is blank.*\n.*\n.*other files"),
        ("a.svg", page('<g id="a"><use href="#a"/></g>'), "contains itself"),
        ("a.png", bitmap("RGBA", 0, 0), "is blank"),
        ("a.png", bitmap("RGB", "white", "white"), "all white"),
        ("a.png", bitmap("RGB", "white", "red")[:200], "is damaged"),
    ],
    ids=range(6),
)
def test_art_that_shows_nothing_is_refused_with_the_cause(name, data, cause):
    with pytest.raises(InputError, match=f"^{name} .*{cause}"):
        token_of(saved(name, data))


def test_a_motif_in_the_middle_goes_on_the_sides():
    holed = '<path fill-rule="evenodd" d="M0 0h99v99H0zM40 40h19v19H40z"/>'
    (best,) = candidates(shape_of(saved("a.svg", page(holed))), SIZE, Cache.usual(), 1)
    assert best.fit == "relief"


def test_a_solid_from_strokes_has_their_outline():
    frame = '<path d="M10 10h80v80H10z" fill="none" stroke="black" stroke-width="8"/>'
    token = token_of(saved("a.svg", page(frame)), fit="solid")
    wall = token.mesh.manifold.ray_cast((20, 8.1, 10), (0, 8.1, 10))
    assert wall[0].position[0] - wall[1].position[0] == pytest.approx(20 * 8 / 88, abs=0.1)


def test_a_logo_fits_its_box_and_keeps_its_dark_features():
    plain = logo_outline(Path(saved("a.svg", page(DISC.format("red")))), 80, 40.6)
    assert plain.area() == pytest.approx(math.pi * 20**2, rel=0.01)
    face = page(DISC.format("#fc3") + EYE.format("#320"))
    drawing = logo_outline(Path(saved("b.svg", face)), 80, 40.6)
    eye, cheek, rim = drawing.winding_number(np.array([(-8.9, 6.7), (8.9, 6.7), (19.7, 0)]))
    assert (eye, cheek, rim) == (1, 0, 1)
