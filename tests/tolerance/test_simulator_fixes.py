"""Every check can fail, and its fix mends it without breaking another.

The examples are changes to the classic set.
"""

import random
import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
from designs import CLASSIC
from meshes import part_mesh
from simulated import bodies_of

from sogo_cad.design import Design
from sogo_cad.parts.limits import can_exist
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.problems import InputError, as_flags
from sogo_cad.tolerance import simulate
from sogo_cad.tolerance.checks import CHECKS
from sogo_cad.tolerance.simulator import examine
from sogo_cad.tolerance.subject import Subject
from sogo_cad.tolerance.table import table

CROWDED = {"tokens.height": 24, "thread.diameter": 20, "board.pole_spacing": 37.6}
SMALL = {"tokens.height": 14, "board.pole_spacing": 23.4}
SCREWED = {"board.poles": "screw-in", "thread.clearance": 0.7}
FAILURES = [
    ("stack-on-pole", {"printer.height_error": -2.5}, "tokens.height"),
    ("stack-on-pole", {"printer.height_error": 2.8}, "thread.depth"),
    ("stack-under-lid", {"printer.height_error": 0.6}, "case.headroom"),
    ("stack-under-lid", {"case.headroom": 10}, "case.headroom"),
    (
        "stack-under-lid",
        {"case.headroom": 0.9, "printer.layer_height": 0.28},
        "printer.layer_height",
    ),
    ("rows-level", {"printer.part_spread": 0.25, "printer.bed": "400x400x400"}, "tokens.height"),
    ("thread-runs", {"thread.clearance": 0.15}, "thread.clearance"),
    ("thread-runs", {"printer.hole_error": -0.9}, "thread.clearance"),
    ("thread-runs", {"printer.thread_error": -1.8}, "thread.depth"),
    ("thread-runs", {"printer.elephant_foot": 0.6}, "thread.clearance"),
    ("thread-holds", {"thread.clearance": 1}, "thread.clearance"),
    ("thread-holds", {"thread.depth": 0.7}, "thread.depth"),
    ("self-spin", {"thread.starts": 1}, "thread.starts"),
    ("self-spin", {"printer.friction": 1.1}, "thread.pitch"),
    (
        "neighbours",
        SMALL | {"thread.clearance": 0.7, "printer.thread_error": -0.6},
        "board.pole_spacing",
    ),
    ("case-fits", {"printer.outer_error": 0.6}, "case.play"),
    ("case-fits", {"printer.elephant_foot": 1.5}, "printer.elephant_foot"),
    ("snap", {"tokens.infill": 100}, "tokens.infill"),
    ("snap", {"case.wall": 1.2, "board.size": 6}, "case.wall"),
    ("snap", {"tokens.height": 40, "board.pole_spacing": 100, "board.size": 6}, "tokens.height"),
    ("pole-strength", {"thread.diameter": 7}, "thread.diameter"),
    ("pole-joint", SCREWED | {"printer.hole_error": -0.75}, "board.foot_allowance"),
    ("chambers", CROWDED | {"case.headroom": 0.8}, "board.pole_spacing"),
    ("overhang", {"printer.layer_height": 0.4}, "printer.layer_height"),
]


def test_every_check_has_a_failing_example():
    assert {check for check, _, _ in FAILURES} == set(CHECKS)


def figures_of(changes, **run):
    return examine(Subject(CLASSIC.changed(changes)), **run)


def advised(changes, **run):
    """For plain tokens. test_advice.py tries fixes on the real ones."""
    return simulate(CLASSIC.changed(changes), (), **run)


@pytest.mark.parametrize(("check", "changes", "key"), FAILURES)
def test_a_failing_check_passes_with_its_fix(check, changes, key):
    before = advised(changes)
    assert not before.check(check).ok
    fix = before.check(check).fix
    assert key in fix
    assert before.check(check).fault in before.result
    assert before.check(check).title not in before.verdict
    assert as_flags(fix) in before.check(check).advice
    after = figures_of(changes | fix)
    assert after.check(check).ok
    assert {c.id for c in before.checks if c.ok}.isdisjoint(c.id for c in after.checks if not c.ok)
    if key == "printer.elephant_foot":  # a fix that only describes a better printer says so
        assert "The printer must do better" in before.check(check).advice
        assert "The printer must do better" in before.verdict
        assert before.check(check).problem.fixes == ()


def test_a_tight_thread_is_mended_in_the_tokens_alone_and_by_no_more_than_it_takes():
    printer = {"printer.hole_error": -0.45, "printer.outer_error": 0.15}
    fix = advised(printer | {"thread.clearance": 0.2}).check("thread-runs").fix
    assert list(fix) == ["thread.clearance"]
    assert figures_of(printer | fix, seed=9).ok
    tighter = {"thread.clearance": fix["thread.clearance"] - 0.05}
    assert not figures_of(printer | tighter).check("thread-runs").ok


@pytest.mark.parametrize(
    "changes",
    [
        {"printer.hole_error": -3},
        {"printer.part_spread": 0.5},
        {"thread.starts": 1, "thread.clearance": 0.1, "case.headroom": 0.1},
        {"thread.clearance": 0.388, "printer.elephant_foot": 0.72, "printer.thread_error": -3.4},
    ],
)
def test_one_fix_mends_all_failures_together(changes):
    report = advised(changes)
    failures = [warning for warning in report.warnings() if warning not in report.cautions]
    assert len(failures) == sum(not check.ok for check in report.checks) > 0
    assert all(check.fix for check in report.checks if not check.ok)
    assert figures_of(changes | report.fix).ok


def test_a_fix_holds_in_the_same_short_run():
    for seed in range(4):
        changes = {"thread.clearance": 0.2}
        fix = advised(changes, trials=30, seed=seed).check("thread-runs").fix
        assert figures_of(changes | fix, trials=30, seed=seed).check("thread-runs").ok


def remix(**facts):
    ball, nut = bodies_of(CLASSIC)
    return CLASSIC.changed({"tokens.shapes": ["my dragon's.stl", "nut"]}), [
        replace(ball, **facts),
        nut,
    ]


def test_a_bulky_remix_is_scaled_down_before_the_board_grows():
    design, bodies = remix(swept_diameter=28.28, hull_volume=12_500)
    assert simulate(design, bodies).check("chambers").fix == {"tokens.shapes.1.scale": 0.95}


def test_an_overhanging_remix_keeps_its_shape_with_supports_or_as_a_relief():
    design, bodies = remix(overhang=90)

    def measure(other):
        carved = other.tokens.shapes[0].fit == "relief"
        return replace(bodies[0], overhang=45 if carved else 90), bodies[1]

    tried = simulate(design, bodies, measure=measure).check("overhang")
    assert tried.fix == {"tokens.shapes.1.supports": True}
    assert "--set tokens.shapes.1.supports=true" in tried.advice
    assert "--set tokens.shapes.1.fit=relief" in tried.advice
    untried = simulate(design, bodies).check("overhang")
    assert untried.fix == tried.fix
    assert "relief" not in untried.advice


def test_a_shape_that_accepts_supports_passes_with_a_warning():
    design, bodies = remix(overhang=90)
    design = design.changed({"tokens.shapes.1.supports": True})
    report = simulate(design, bodies)
    assert report.ok
    (warning,) = report.warnings()
    assert "need supports" in warning
    assert warning in report.verdict
    assert re.search(r"overhang +warn", table(report))
    assert simulate(design, remix()[1]).warnings() == []
    assert not simulate(design.changed({"printer.layer_height": 0.4}), bodies).ok


def test_a_fix_is_tried_on_the_real_remix():
    design, bodies = remix(swept_diameter=28.28, hull_volume=12_500)

    def measure(other):
        """Its mount does not shrink with it, so it stays bulkier than a scaled copy."""
        scale = other.tokens.shapes[0].scale
        return replace(bodies[0], hull_volume=8_500 + 4_000 * scale**3), bodies[1]

    estimated = design.changed(simulate(design, bodies).fix)
    assert not simulate(estimated, measure(estimated)).ok
    confirmed = design.changed(simulate(design, bodies, measure=measure).fix)
    assert simulate(confirmed, measure(confirmed)).ok


def test_a_fix_whose_token_cannot_be_made_is_not_offered():
    design, bodies = remix(swept_diameter=28.28, hull_volume=12_500)

    def measure(other):
        if other.tokens.shapes[0].scale < 1:
            raise InputError("It is too thin at that size.")
        return bodies

    assert list(simulate(design, bodies, measure=measure).fix) == ["board.pole_spacing"]


def test_no_fix_replaces_a_users_shape():
    design, bodies = remix(imbalance=9, overhang=90, hull_volume=30_000, swept_diameter=28.28)
    ball = remix()[1][0]

    def measure(other):
        return ball if other.tokens.shapes[0].fit == "relief" else bodies[0], bodies[1]

    report = simulate(design, bodies, measure=measure)
    for fix in [report.fix, *(check.fix for check in report.checks if not check.ok)]:
        assert design.changed(fix).tokens.shapes[0].source == "my dragon's.stl"


def test_a_builds_advice_names_neither_file_nor_checksum():
    design, (body, _) = remix(overhang=90)
    design = design.changed({"tokens.shapes": {"source": "a.stl", "sha256": "0" * 64}})
    report = simulate(design, [body, body])
    assert "Use --set tokens.shapes.supports=true to mend it." in report.verdict


def test_a_fix_does_not_outgrow_the_bed():
    design, bodies = remix(hull_volume=14_000)
    design = design.changed({"tokens.shapes.1.fit": "relief"})
    assert "board.pole_spacing" in simulate(design, bodies).fix
    snug = design.changed({"printer.bed": [s + 1 for s in design.dimensions.case.extents]})
    assert "board.pole_spacing" not in (simulate(snug, bodies).fix or {})


def test_what_an_edit_adds_to_the_plate_loads_the_snaps():
    design = CLASSIC
    plain = part_mesh("board", design).manifold.volume()
    assert simulate(design, bodies_of(design), board_volume=plain) == simulate(
        design, bodies_of(design)
    )
    assert not simulate(design, bodies_of(design), board_volume=plain + 2e6).check("snap").ok


RANGES = {
    "thread.pitch": (5, 20),
    "thread.clearance": (0.1, 0.9),
    "thread.diameter": (7, 14),
    "thread.depth": (0.7, 2),
    "thread.starts": (1, 6),
    "thread.pole_allowance": (0, 0.4),
    "tokens.height": (12, 21),
    "tokens.infill": (5, 100),
    "board.size": (3, 5),
    "board.foot_allowance": (0, 0.3),
    "board.pole_spacing": (26, 40),
    "case.headroom": (0.2, 6),
    "case.play": (0.4, 0.9),
    "printer.nozzle": (0.25, 0.8),
    "printer.layer_height": (0.1, 0.36),
    "printer.friction": (0.2, 1),
    "printer.hole_error": (-0.9, 0.2),
    "printer.height_error": (-0.5, 0.5),
    "printer.part_spread": (0.02, 0.1),
}


def failing_designs(seed):
    chance = random.Random(seed)
    while True:
        keys = chance.sample(list(RANGES), chance.randint(1, 5))
        changes = {
            key: round(chance.uniform(*RANGES[key]), 0 if PARAMETERS[key].whole else 2)
            for key in keys
        }
        changes["tokens.materials"] = chance.choice([None, None, "petg", "abs,pla"])
        changes["board.poles"] = chance.choice(["fixed", "fixed", "screw-in"])
        changes["board.core"] = chance.choice([0, 0, 0, 3])
        if can_exist(CLASSIC.value, changes) and not (report := advised(changes)).ok:
            yield changes, report


def test_every_fix_passes_with_other_printers_too():
    for changes, report in islice(failing_designs(1), 6):
        passed = {check.id for check in report.checks if check.ok}
        for check in report.checks:
            if not check.ok and check.fix != report.fix:
                still_failing = {c.id for c in figures_of(changes | check.fix).checks if not c.ok}
                assert not still_failing & (passed | {check.id}), (changes, check.fix)
        mended = figures_of(changes | report.fix, seed=1)
        assert all(c.ok for c in mended.checks if c.id not in passed), (changes, report.fix)
        assert figures_of(changes | report.fix).ok, (changes, report.fix)


def test_advice_for_the_printer_names_only_errors_that_bear_on_the_check():
    design = Design.load(Path(__file__).parents[1] / "fixtures" / "format-1" / "sogo.toml")
    fix = simulate(design, ()).check("snap").fix
    assert fix.keys().isdisjoint({"printer.friction", "printer.thread_error"})
    assert examine(Subject(design.changed(fix))).check("snap").ok
