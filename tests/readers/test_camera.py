"""Drawings and subjects as a phone photographs them."""

import io
from pathlib import Path

import cv2
import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from PIL import ExifTags, Image, ImageDraw
from remixing import SIZE, saved, shape_of, stripped
from scipy import ndimage

from sogo_cad import Design
from sogo_cad.cli import main
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.readers.doubts import doubts_about
from sogo_cad.readers.picture import Picture, read_picture
from sogo_cad.remix.relief.token import _picture

PAGE = (700, 1000)
FLAG = [(200, 800), (200, 200), (500, 330), (200, 460)]  # a pole, and a pennant to its right
ASPECT = 300 / 600


def jpeg(pixels, **options):
    noise = np.random.default_rng(0).normal(0, 2.5, (*pixels.shape[:2], 1))
    file = io.BytesIO()
    Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(file, "JPEG", **options)
    return file.getvalue()


def page_with_flag(pen, width, crayon=None, squares=False):
    page = Image.new("RGB", PAGE, "white")
    draw = ImageDraw.Draw(page)
    for n in range(10, 1000, 30) if squares else ():
        draw.line([(0, n), (700, n)], (190, 205, 235))
        draw.line([(n, 0), (n, 1000)], (190, 205, 235))
    for y in range(205, 460, 7) if crayon else ():
        draw.line([(200, y), (500 - abs(y - 330) * 300 / 130, y)], crayon, 4)
    draw.line(FLAG, pen, width)
    draw.text((570, 930), "Mia", pen, font_size=30)
    return np.asarray(page)


def on_a_table(page):
    """At a slant, in warm light, with a hard shadow across it, and stored on its side."""
    corners = np.float32([(0, 0), (700, 0), PAGE, (0, 1000)])
    slant = cv2.getPerspectiveTransform(
        corners, np.float32([(190, 120), (760, 150), (840, 1100), (70, 1080)])
    )
    photo = cv2.warpPerspective(page, slant, (900, 1200), borderValue=(150, 105, 60)) * (
        0.9,
        0.8,
        0.6,
    )
    shadow = cv2.fillPoly(
        np.zeros((1200, 900)), [np.array([(0, 640), (560, 700), (700, 1200), (0, 1200)])], 1
    )
    photo *= 1 - 0.45 * cv2.GaussianBlur(shadow, (0, 0), 3)[:, :, None]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return jpeg(np.rot90(photo), exif=exif)


def picture_in(data):
    return read_picture(stripped("a.jpg", data))


def at(values, x, y):
    """By the shares of the width from the left, and of the height from the top."""
    return values[int((1 - y) * len(values)), int(x * values.shape[1])]


@pytest.mark.parametrize("squares", [False, True])
def test_a_pencil_drawing_is_taken_off_its_paper_upright_and_bold(squares):
    picture = picture_in(on_a_table(page_with_flag((150, 150, 150), 2, squares=squares)))
    assert picture.aspect == pytest.approx(ASPECT, abs=0.06)
    assert picture.has_one_color
    # One stroke round one pennant, and beside the pole's foot nothing of shadow, squares or name.
    assert ndimage.label(picture.mask)[1] == 1
    assert at(ndimage.binary_fill_holes(picture.mask), 0.4, 0.22)
    assert not at(picture.mask, 0.4, 0.22)
    foot = picture.mask[len(picture.mask) // 10 : len(picture.mask) // 2]
    assert not foot[:, foot.shape[1] // 8 :].any()
    assert foot.sum(axis=1).min() > 0.015 * len(picture.mask)  # as drawn, 0.003


def test_crayon_strokes_become_one_even_area():
    picture = picture_in(on_a_table(page_with_flag("black", 5, crayon=(230, 60, 50))))
    assert picture.aspect == pytest.approx(ASPECT, abs=0.06)
    places = [(x, y) for x in (0.2, 0.4) for y in np.linspace(0.16, 0.28, 20)]
    assert all(at(picture.mask, *place) for place in places)
    colors = np.array([at(picture.colors, *place) for place in places])
    assert np.ptp(colors, axis=0).max() < 8
    assert colors[:, 1].min() > 30  # red


def meadow():
    tufts = np.random.default_rng(1).normal(0, 22, (60, 80, 3))
    return cv2.resize(tufts, (400, 300)) + np.array((80, 130, 60))


def test_a_photograph_is_cropped_to_its_subject_and_loses_its_fur():
    body = np.zeros((300, 400), np.uint8)
    cv2.ellipse(body, (170, 160), (90, 45), 0, 0, 360, 1, -1)
    fur = np.random.default_rng(2).normal(0, 25, (300, 400, 1)) + np.array((200, 120, 70))
    cv2.circle(fur, (130, 155), 7, (20, 20, 20), -1)
    picture = picture_in(jpeg(np.where(body[:, :, None], fur, meadow())))
    assert picture.aspect == pytest.approx(2, abs=0.1)
    assert picture.mask.mean() == pytest.approx(np.pi / 4, abs=0.03)
    eyes, count = ndimage.label(picture.darker(picture.mask))
    assert count == at(eyes, 50 / 180, 40 / 90) == 1
    assert "check the preview" in doubts_about(Path("a.jpg"), Cache(None))[0]


def test_an_animal_on_snow_is_not_a_drawing_on_paper():
    chance = np.random.default_rng(3)
    photo = cv2.resize(chance.normal(225, 7, (100, 130)), (800, 600), interpolation=cv2.INTER_CUBIC)
    photo[:200] = 40  # a dark wall, before which its head stands
    cv2.ellipse(photo, (330, 400), (110, 300), 0, 0, 360, 50, -1)
    cv2.polylines(photo, [np.array([(400, 480), (560, 520), (640, 400), (600, 330)])], 0, 50, 14)
    assert "paper" not in "".join(picture_in(jpeg(photo[:, :, None].repeat(3, 2))).notes)


def test_a_portrait_is_cropped_to_the_head():
    portrait = Path(get_sample_data("grace_hopper.jpg", asfileobj=False)).read_bytes()
    picture = picture_in(portrait)
    assert "face" in picture.notes[0]
    assert 0.6 < picture.aspect < 0.9
    assert 0.6 < picture.mask.mean() < 0.85  # an oval


def test_a_photograph_without_a_subject_is_refused_unless_a_design_has_stored_it(capsys):
    name = saved("meadow.jpg", jpeg(meadow()))
    for flags in (["--token", name], ["--set", f"case.logo={name}"]):
        assert main(["build", *flags]) == 2
        assert "cut-out with transparency" in " ".join(capsys.readouterr().err.split())
    design = Design(tokens={"shapes": [{"source": name, "fit": "solid"}] * 2})
    stored = Maker(design, Cache.usual()).tokens[0]
    assert stored.shape.fit == "solid"
    assert "no subject" in stored.warnings[0]


def test_a_blank_sheet_is_refused():
    assert "no subject" in picture_in(on_a_table(np.full((1000, 700, 3), 255, np.uint8))).fault


def test_a_plate_that_shows_nothing_does_not_pass_in_silence():
    sky = np.linspace((40, 0, -30), (80, 0, -10), 60)[:, None].repeat(60, axis=1)
    flag = np.where(np.arange(60)[:, None, None] < 30, sky, 95)
    for colors, is_blank in ((sky, True), (flag, False)):
        layout = _picture(Picture(np.ones((60, 60)), colors), shape_of("ball"), SIZE)
        assert ("blank plate" in "".join(layout.warnings)) == is_blank
