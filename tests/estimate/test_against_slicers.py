"""The estimate against what slicers gave for the same plates, with their stock profiles for PLA.

The figures are the totals in the G-code of Bambu Studio 2.7.1's engine, of PrusaSlicer 2.5.0 for
the MK3S, and of 2.9.2 for the MK4S and XL. `benchmarks/cost.py` makes them anew.
"""

from dataclasses import replace

import pytest
from designs import CLASSIC
from remixing import EXAMPLES

from sogo_cad import Design
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.output.costs import plate_costs
from sogo_cad.plates import lay_out
from sogo_cad.preflight import resolved

LETTER = {"tokens.shapes": [{"source": "text:A", "accent": "black"}, "nut"]}
OWL = {"source": str(EXAMPLES / "owl.svg"), "fit": "relief", "accent": "white"}


def estimated(design, printer, plate, copies=None):
    maker = Maker(resolved(design.changed({"printer.name": printer}), False)[0], Cache.usual())
    (part,) = (part for part in maker.parts if part.plate == plate)
    plates = lay_out(maker, [replace(part, copies=copies or part.copies)])
    (cost,) = plate_costs(plates, maker.design, maker.cache)
    return cost.grams, cost.seconds


@pytest.mark.parametrize(
    ("plate", "grams", "seconds"),
    [
        ("board", 126.9, 17699),
        ("tokens-1-ball", 62.7, 8291),
        ("tokens-2-nut", 62.9, 9223),
        ("case", 113.1, 7542),
    ],
)
def test_default_set_on_a_p1s(default_set, plate, grams, seconds):
    assert estimated(Design(), "bambu-p1s", plate) == pytest.approx((grams, seconds), rel=0.09)


def test_token_that_nothing_was_fitted_to():
    design = CLASSIC.changed({"tokens.shapes": ["cube", "nut"]})
    assert estimated(design, "bambu-p1s", "token-cube") == pytest.approx((3.54, 944), rel=0.15)


@pytest.mark.parametrize(
    ("printer", "grams", "seconds"),
    [
        ("bambu-a1-mini", 27.0, 8634),
        ("bambu-a2l", 26.8, 6929),
        ("bambu-p2s", 30.4, 7278),
        ("bambu-h2d", 8.0, 2353),
        ("bambu-h2c", 8.0, 2251),
    ],
)
def test_one_token_in_two_colours(printer, grams, seconds):
    cost = estimated(Design().changed(LETTER), printer, "token-text-A")
    assert cost == pytest.approx((grams, seconds), rel=0.15)


@pytest.mark.parametrize(
    ("printer", "copies", "grams", "seconds"),
    [
        ("bambu-p1s", 32, 149.3, 35097),
        ("bambu-a1-mini", 8, 55.7, 15823),  # too few for their infill to take much of the purge
        ("prusa-mk3s", 32, 139.1, 77936),
        ("prusa-mk4s", 32, 139.5, 36996),
        ("prusa-xl", 32, 133.2, 37365),
    ],
)
def test_plate_of_owls_in_two_colours(printer, copies, grams, seconds):
    design = Design().changed({"tokens.shapes": [OWL, "nut"], "printer.bed": [360] * 3})
    cost = estimated(design, printer, "tokens-1-owl", copies)
    assert cost == pytest.approx((grams, seconds), rel=0.15)


def test_case_with_an_inlay():
    design = Design(case={"text": "Mira", "accent": "gold"})
    assert estimated(design, "bambu-p1s", "case") == pytest.approx((117.1, 8467), rel=0.15)


def test_plate_of_letters_with_two_nozzles():
    cost = estimated(Design().changed(LETTER), "bambu-h2d", "tokens-1-text-A")
    assert cost == pytest.approx((115.7, 24717), rel=0.15)
