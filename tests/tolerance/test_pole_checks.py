"""The simulator's figures for rods and joints."""

import json
from pathlib import Path

import numpy as np
import pytest
from simulated import figures_of

from sogo_cad import Design
from sogo_cad.design.presets import preset
from sogo_cad.tolerance.assumptions import PRESETS
from sogo_cad.tolerance.checks import poles
from sogo_cad.tolerance.checks.poles import in_the_hand, pole_joint
from sogo_cad.tolerance.draws import draw
from sogo_cad.tolerance.printed import PrintedSets
from sogo_cad.tolerance.subject import Subject

SCREW_IN = {"board.poles": "screw-in"}
FINITE_ELEMENTS = json.loads(
    (Path(__file__).parents[2] / "benchmarks/pole_loads.json").read_bytes()
)


def report(changes):
    return figures_of(changes, trials=2000)


def breaking_load(changes):
    design = Design().changed(changes)
    radius = np.array([design.dimensions.pole.profile.minor_radius])
    return poles.breaking_load(design, PRESETS["pla"], radius)[0]


def measures(changes):
    return {m.what: m for m in report(changes).check("pole-joint").measures}


@pytest.mark.parametrize("row", FINITE_ELEMENTS.values(), ids=list(FINITE_ELEMENTS))
def test_the_breaking_load_is_within_a_tenth_of_the_finite_elements(row):
    loads = row["loads"]
    said = breaking_load(preset(row["preset"]) | row["changes"])
    assert said == pytest.approx(min(loads.values()), rel=0.15 if row.get("held_out") else 0.1)
    assert loads["shaft"] > loads["root"]


def test_a_pole_that_is_a_little_too_weak_fails_but_is_still_built():
    weak = figures_of(preset("classic") | {"board.size": 6}, trials=500)
    assert (weak.check("pole-strength").ok, weak.is_hopeless) == (False, False)
    assert figures_of(preset("classic") | {"thread.diameter": 7.5}, trials=500).is_hopeless


@pytest.mark.parametrize("changes", [{}, {"board.core": 3}, preset("travel"), preset("sturdy")])
def test_screw_in_poles_fit_an_unknown_printer_and_are_no_weaker(changes):
    assert report(changes | SCREW_IN).check("pole-joint").ok
    kept = 1
    if "board.core" in changes:  # a foot holds less of a rod than the plate
        fixed, screwed = (FINITE_ELEMENTS[f"standard, core 3{k}"] for k in ("", ", screw-in"))
        kept = screwed["loads"]["root"] / fixed["loads"]["root"]
    assert breaking_load(changes | SCREW_IN) >= kept * breaking_load(changes)


def test_a_socket_limits_a_very_strong_pole():
    strong = preset("classic") | {"board.core": 4.5}
    assert breaking_load(strong | SCREW_IN) < 0.8 * breaking_load(strong)


def test_the_gaps_are_those_drawn_less_the_printers_errors():
    errors = {"printer.hole_error": -0.3, "printer.outer_error": 0.1, "printer.shrinkage": 0}
    found = measures(SCREW_IN | errors | {"board.core": 3, "printer.part_spread": 0.001})
    assert found["gap round a foot"].mean == pytest.approx(0.4 - 0.3 / 2**0.5, abs=0.005)
    assert found["gap round a rod"].mean == pytest.approx(0.3 - 0.15, abs=0.005)
    assert found["overlap in a socket"].mean == pytest.approx(0.7 + 0.2, abs=0.005)


@pytest.mark.parametrize(
    ("what", "changes"),
    [
        ("gap round a foot", {"printer.hole_error": -0.9}),
        ("gap at a foot's first layer", {"printer.elephant_foot": 0.6}),
        ("overlap in a socket", {"printer.hole_error": 0.9}),
        ("step from foot to plate", {"printer.height_error": 0.5}),
        ("lean of a tip", {"printer.part_spread": 0.25}),
        ("foot stays tight", {"printer.friction": 0.03}),
        ("gap round a rod", {"board.core": 3, "printer.hole_error": -0.6}),
    ],
)
def test_each_limit_of_the_joint_can_fail(what, changes):
    design = Design().changed(SCREW_IN | changes)
    assert not within(design, what)
    assert within(Design().changed(SCREW_IN | {"board.core": 3}), what)


def within(design, what):
    """Without the search for a fix, which a whole report would make."""
    sets = PrintedSets(Subject(design), draw(4, 32, 0, 0, 1000))
    (limit,) = (limit for limit in pole_joint(sets) if limit.what == what)
    return (limit.margin(sets.count) > 0).mean() >= 0.99


def test_the_figure_is_explained_as_a_weight():
    assert "5 N, the weight of 500 g" in in_the_hand(4.9)
    assert "child" in in_the_hand(4.9)
    assert "child" not in in_the_hand(12)
