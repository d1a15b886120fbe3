import numpy as np
import pytest
from designs import CLASSIC
from drawings import DRAWINGS, SQUARE, page
from remixing import SIZE, inside, said, saved, stripped, token_of

from sogo_cad import check
from sogo_cad.problems import InputError
from sogo_cad.readers.outline import read_outline

STROKE = '<circle cx="50" cy="50" r="40" fill="none" stroke="black"/>'


def solid_of(source, **settings):
    return token_of(source, fit="solid", **settings)


@pytest.mark.parametrize("name", DRAWINGS)
def test_the_outline_has_the_area_that_is_painted(name):
    content, area = DRAWINGS[name]
    outline, _ = read_outline(stripped("a.svg", page(content)))
    assert outline.area() == pytest.approx(area, rel=2e-3)


@pytest.mark.parametrize(
    "data",
    [
        f"<svg>{SQUARE}</svg>".encode(),
        b"\n\n" + b'<?xml version="1.0"?>' + page(SQUARE),
        page(SQUARE).decode().encode("utf-16"),
        page(SQUARE).decode().encode("utf-8-sig"),
        page(f"<title>Käse&nbsp;</title>{SQUARE}").decode().encode("cp1252"),
        b'<!DOCTYPE svg [<!ENTITY ink "#123">]>' + page(f'<g fill="&ink;">{SQUARE}</g>'),
        page(SQUARE, 'width="210mm" height="297mm"'),
        page(SQUARE, 'width="100%" height="auto"'),
    ],
)
def test_an_svg_is_read_however_it_was_saved(data):
    outline, _ = read_outline(stripped("a.SVG", data))
    assert outline.area() == pytest.approx(60 * 60, rel=2e-3)


def test_seen_from_above_it_is_not_mirrored_and_keeps_its_holes():
    # A square with a hole near the corner that is at the top left on a screen.
    path = '<path fill-rule="evenodd" d="M0 0H100V100H0zM5 5H15V15H5z"/>'
    token = solid_of(saved("a.svg", page(path)))
    for z in (0.1, SIZE.height - 0.1):
        corners = [(x, y, z) for y in (8, -8) for x in (-8, 8)]
        assert inside(token, *corners) == [False, True, True, True]


def test_scale_narrows_an_outline_and_keeps_its_height():
    token = solid_of(saved("a.svg", page(SQUARE)), scale=0.9)
    assert token.mesh.extents == pytest.approx((18, 18, 20), abs=0.01)
    assert inside(token, (8.9, 8.9, 19.9)) == [True]


def test_a_round_logo_passes_every_check_as_it_is():
    source = saved("coin.svg", page('<circle cx="50" cy="50" r="40"/>'))
    token = solid_of(source)
    assert token.body.swept_diameter == pytest.approx(20 * np.sqrt(2 * 0.85), abs=0.05)
    assert "inside the token's circle" in said(token.notes)
    entry = {"source": source, "fit": "solid"}
    assert check(CLASSIC.changed({"tokens.shapes": entry})).ok
    assert not check(CLASSIC.changed({"tokens.shapes": {**entry, "scale": 1.06}})).ok


def test_with_y_up_it_stands_on_its_edge_and_reads_from_the_front():
    notched = '<path d="M10 0H50V50H0V10H10z"/>'  # at the top left
    token = solid_of(saved("a.svg", page(notched)), up="y")
    assert inside(token, (-9, -9, 19), (9, -9, 19), (-9, -9, 1)) == [False, True, True]
    assert token.mesh.extents[1] == pytest.approx(token.mesh.extents[0], abs=0.01)


def test_shapes_that_touch_at_a_point_are_given_a_rib():
    leaves = '<path d="M20 20H80V80H20zM80 80h20v20H80zM0 0h20v20H0z"/>'
    token = solid_of(saved("a.svg", page(leaves)))
    assert "Joined 2 separate pieces" in said(token.notes)
    across_the_neck = np.array([(6.0, -6, 10), (6.4, -5.6, 10), (5.6, -6.4, 10)])
    assert inside(token, *across_the_neck) == [True] * 3


def test_a_hairline_becomes_a_wall_that_the_nozzle_can_print():
    token = solid_of(saved("a.svg", page('<rect width="100" height=".05"/>')))
    assert inside(token, (12, -0.2, 10), (12, 0.2, 10), (12, 0.35, 10)) == [True, True, False]


def test_white_cuts_a_hole_despite_a_thin_border_but_is_a_body_within_a_stroke():
    def holes(content):
        return read_outline(stripped("a.svg", page(content)))[0].num_contour() - 1

    eye = '<circle cx="50" cy="50" r="9" fill="white"/>'
    assert holes(f'<g stroke="black" stroke-width="0.3">{SQUARE}{eye}</g>') == 1
    assert holes(STROKE.replace("none", "white")) == 0
    assert holes(STROKE) == 1


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (page(""), "is blank"),
        (page(SQUARE)[:-20], "cut off"),
        (page('<path d="M0 0 L9 9 L9"/>'), "is blank"),
        (page('<g id="a"><use href="#a"/></g>'), "contains itself"),
        (b"<notes/>", "not an SVG"),
        (b'<!DOCTYPE svg [<!ENTITY a SYSTEM "a.txt">]>' + page("&a;"), "entities"),
        (b'<!DOCTYPE svg [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>' + page("&b;"), "entities"),
    ],
)
def test_an_svg_without_an_outline_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=f"^a.svg .*{cause}"):
        solid_of(saved("a.svg", data))
