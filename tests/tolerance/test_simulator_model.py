"""The simulator against closed forms and textbooks."""

import json
import math
import random
import tracemalloc
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from simulated import EXACT, bodies_of, figures_of, measure, report_of

from sogo_cad.design import Design
from sogo_cad.design.presets import preset
from sogo_cad.tolerance import Report, simulate
from sogo_cad.tolerance.checks.thread import TIME_RANGE, spin_time
from sogo_cad.tolerance.draws import packed, played
from sogo_cad.tolerance.simulator import examine, wilson_interval
from sogo_cad.tolerance.subject import Subject

PHI = NormalDist().cdf
MIXED = {"tokens.materials": ["pla", "abs"]}


def agrees(probability, expected, trials=10_000):
    assert 0.02 < expected < 0.98, "the comparison needs a chance well inside 0 and 1"
    return abs(probability - expected) < 4 * math.sqrt(expected * (1 - expected) / trials)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_default_design_passes_everything_in_99_percent_of_whole_sets(seed):
    report = report_of(seed=seed)
    assert [check.id for check in report.checks if not check.ok] == []
    assert len(report.checks) == 12
    assert report.interval[0] >= 0.99
    assert report.warnings() == []


def test_uncalibrated_pla_is_as_unkind_as_the_published_figures():
    assumed = figures_of().assumptions
    errors = {key: tuple(error.values()) for key, error in assumed["materials"]["pla"].items()}
    assert errors["hole_error"] == (-0.2, 0.1)
    assert errors["outer_error"] == (0.1, 0.05)
    assert errors["height_error"] == (0, 0.05)
    assert errors["friction"] == (0.38, 0.1)
    assert assumed["part_spread"] == 0.04


def test_an_error_that_the_user_sets_loses_its_spread():
    report = figures_of({"printer.hole_error": -0.3, "printer.shrinkage": 0.1} | MIXED)
    pla, abs_ = report.assumptions["materials"].values()
    assert pla["hole_error"] == abs_["hole_error"] == {"mean": -0.3, "spread": 0}
    assert pla["shrinkage"] == {"mean": 0.1, "spread": 0}
    assert abs_["shrinkage"]["spread"] > 0  # the figure was for the board's material


def test_shared_errors_give_the_normal_distribution_of_the_crest_gap():
    report = figures_of({"thread.clearance": 0.2, "printer.part_spread": 0.001})
    expected = PHI((0.2 - 0.15 - 0.002) / (math.hypot(0.1, 0.05) / 2))
    assert agrees(measure(report, "thread-runs", "gap at the crests").probability, expected)


def test_the_tightest_of_64_tokens_must_run_on_the_thickest_of_16_poles():
    report = figures_of(EXACT | {"printer.hole_error": -0.62, "printer.part_spread": 0.04})
    room = (0.8 - 0.62) / 0.04  # in standard deviations, on the diameter
    expected = sum(
        16 * PHI(z) ** 15 * NormalDist().pdf(z) * PHI(room - z) ** 64 * 0.01
        for z in np.arange(-6, 6, 0.01)
    )
    assert agrees(measure(report, "thread-runs", "gap at the crests").probability, expected)


def test_a_shared_height_offset_adds_up_four_times_in_a_stack():
    changes = EXACT | {"printer.height_error": None, "case.headroom": 0.2}
    report = figures_of(changes)
    assert agrees(report.check("stack-under-lid").probability, PHI((0.2 - 0.005) / (4 * 0.05)))
    assert report.stack.worst_case == pytest.approx((68 - 0.612, 68 + 0.612))
    assert report.stack.likely == pytest.approx((68 - 2.576 * 0.2, 68 + 2.576 * 0.2), abs=0.04)
    assert report.check("stack-under-lid").matters_most == "height offset"


def test_a_z_scale_stretches_stack_and_case_alike():
    def room(changes):
        return measure(figures_of(EXACT | changes), "stack-under-lid", "room above a stack").mean

    assert room({"printer.z_scale_error": 3}) == pytest.approx(1.6 * 1.03, abs=0.01)
    assert room({"printer.height_error": 0.6}) == pytest.approx(1.6 - 2.4, abs=0.01)


def test_layers_round_every_token_the_same_way():
    report = figures_of(EXACT | {"printer.layer_height": 0.28})
    assert (report.stack.nominal, report.stack.sliced) == (68, pytest.approx(4 * (0.2 + 60 * 0.28)))


def test_shrinkage_closes_the_gap_only_where_materials_differ():
    def gap(changes):
        report = figures_of(EXACT | changes)
        return measure(report, "thread-runs", "gap at the crests").mean

    assert gap({"printer.shrinkage": 2}) == pytest.approx(0.4, abs=0.003)
    assert gap({"tokens.materials": "abs"}) == pytest.approx(0.4 - 6 * 0.007, abs=0.003)


def test_rows_of_two_materials_step_by_their_difference_in_height():
    changes = EXACT | {"printer.height_error": None}
    assert measure(figures_of(changes), "rows-level", "largest step in a row").mean < 0.02
    half_normal = 4 * math.hypot(0.05, 0.05) * math.sqrt(2 / math.pi)
    step = measure(figures_of(changes | MIXED), "rows-level", "largest step in a row").mean
    assert step == pytest.approx(half_normal, abs=0.015)


def self_locking_friction(lead, diameter=12):
    """The power screw, for 45° flanks that touch at this diameter."""
    lead_angle = math.atan(lead / (math.pi * diameter))
    return math.tan(lead_angle) * math.cos(math.atan(math.cos(lead_angle)))


@pytest.mark.parametrize(
    ("pitch", "starts", "diameter"), [(11, 4, 11.4), (5, 3, 12), (10, 1, 12), (16, 4, 12)]
)
def test_self_spin_is_the_power_screw_condition(pitch, starts, diameter):
    """The first has slim teeth, whose tips bear at the core plus four clearances."""
    thread = EXACT | {"thread.pitch": pitch, "thread.starts": starts}
    limit = self_locking_friction(pitch * starts, diameter)
    runs = figures_of(thread | {"printer.friction": limit - 0.002})
    locks = figures_of(thread | {"printer.friction": limit + 0.002})
    assert (runs.check("self-spin").probability, locks.check("self-spin").probability) == (1, 0)
    assert None not in runs.spin_times
    assert locks.spin_times == (None, None)
    assert runs.high_friction.ok == (limit > 0.76)


def test_self_spin_follows_the_spread_of_friction():
    report = figures_of(EXACT | {"thread.pitch": 5, "thread.starts": 3, "printer.friction": None})
    expected = PHI((self_locking_friction(15) - 0.38) / 0.1)
    assert agrees(report.check("self-spin").probability, expected)
    assert report.high_friction.probability == 0


@pytest.mark.parametrize("clearance", [0.2, 0.4, 0.7])
@pytest.mark.parametrize(
    ("thread", "place"),
    [
        (preset("standard"), 0),
        (preset("classic"), 0),
        ({"thread.pitch": 16, "thread.starts": 4}, 4),
    ],
)
def test_the_axial_gap_is_least_at_the_crest_or_at_a_slim_tooths_tip(thread, place, clearance):
    token = Design().changed(thread | {"thread.clearance": clearance}).dimensions.token
    radii = np.linspace(token.bore.minor_radius, token.pole.major_radius, 5)
    gaps = token.bore.ridge_width(radii) - token.pole.ridge_width(radii)
    assert np.argmin(gaps) == place
    whole = token.pole.offset(clearance)
    assert replace(token.bore, crest_width=whole.crest_width) == whole
    assert token.bore.crest_width >= whole.crest_width


def test_the_default_spins_at_the_highest_friction_with_room_to_spare():
    report = figures_of()
    assert report.stalling_friction == pytest.approx(self_locking_friction(44, 11.4), abs=0.003)
    assert report.stalling_friction >= 0.9
    assert report.high_friction.probability >= 0.99


def test_the_chance_at_the_highest_friction_is_that_of_a_run_at_it():
    marginal = preset("classic") | {"thread.clearance": 0.7}  # so loose that it bears on the crest
    slow, rough = figures_of(marginal).high_friction, marginal | {"printer.friction": 0.76}
    assert not slow.ok
    assert 0.01 < slow.probability == figures_of(rough).probability < 0.99


def test_a_design_that_stalls_at_the_highest_friction_passes_and_is_offered_the_fix():
    flat = {"thread.pitch": 10, "thread.starts": 3}
    report = Report.from_data(report_of(flat).to_data())
    (warning,) = report.warnings()
    assert report.ok
    assert "may stall" in warning
    assert warning in report.verdict
    mended = figures_of(flat | warning.fixes[0])
    assert mended.ok
    assert mended.high_friction.probability >= 0.99
    assert report_of(flat | {"printer.friction": 0.3}).warnings() == []


def test_a_pole_allowance_widens_the_gap_as_much_as_more_clearance():
    tight = {"printer.hole_error": -0.6}
    thinner = figures_of(tight | {"thread.pole_allowance": 0.15})
    wider = figures_of(tight | {"thread.clearance": 0.55})
    assert not figures_of(tight).check("thread-runs").ok
    assert thinner.check("thread-runs").ok
    for check, what in [
        ("thread-runs", "gap at the crests"),
        ("thread-runs", "gap at the flanks"),
        ("thread-holds", "overlap of the threads"),
    ]:
        assert measure(thinner, check, what).mean == pytest.approx(
            measure(wider, check, what).mean, abs=0.002
        )


def test_almost_without_friction_the_spin_time_conserves_energy():
    design = Design()
    body = bodies_of(design)[0]
    # m g h = m v² / 2 + m k² w² / 2, and w = 2 pi v / lead.
    speed = math.sqrt(2 * 9810 * 73 / (1 + (math.tau * body.gyration_radius / 44) ** 2))
    assert spin_time(design.dimensions.token, body, 1e-5, 6, 73) == pytest.approx(
        2 * 73 / speed, rel=1e-3
    )


@pytest.mark.parametrize(
    ("changes", "friction", "distance", "seconds"),
    [
        ({}, 0.2, 51, 0.23),
        ({}, 0.38, 51, 0.44),
        ({}, 0.5, 51, 0.63),
        ({}, 0.6, 51, 0.74),
        ({}, 0.76, 51, 0.93),
        ({"tokens.shapes": "nut"}, 0.38, 51, 0.39),
        (preset("classic"), 0.38, 60, 0.82),
        (preset("travel"), 0.38, 39, 0.48),
        (preset("sturdy"), 0.38, 60, 0.64),
        ({"thread.pitch": 6}, 0.38, 51, 0.73),
        ({"thread.pitch": 16}, 0.38, 51, 0.5),
        ({"thread.clearance": 0.6}, 0.38, 51, 0.35),
    ],
)
def test_the_range_of_times_holds_those_of_mujoco(changes, friction, distance, seconds):
    """The times are from `benchmarks/drops.py times`."""
    design = Design().changed(changes)
    token = design.dimensions.token
    radius = token.pole.major_radius + 0.065
    time = spin_time(token, bodies_of(design)[0], friction, radius, distance)
    assert TIME_RANGE[0] * time < seconds < TIME_RANGE[1] * time


def test_an_unbalanced_token_is_slower_and_stalls_sooner():
    design = Design().changed({"printer.friction": 0.5})
    ball = bodies_of(design)[0]
    slow = simulate(design, [ball, replace(ball, imbalance=1)]).spin_times
    assert slow[1] > 1.1 * slow[0]
    stalled = examine(Subject(design, (ball, replace(ball, imbalance=4))))
    assert stalled.spin_times[1] is None
    assert not stalled.check("self-spin").ok


def test_snap_arms_agree_with_beam_theory():
    report = figures_of(EXACT)
    case = Design().dimensions.case
    strain = 1.5 * case.wall * (1.05 + 0.4) / case.arm_length**2
    assert measure(report, "snap", "strain in an arm").nominal == pytest.approx(100 * strain, 1e-3)
    # A small engagement: a moment F e bends a cantilever by F e L² / 2 E I.
    design = Design().changed(EXACT | {"printer.hole_error": 0.6})
    loose = examine(Subject(design, bodies_of(design)))
    wall = case.wall - 0.3
    force = 2 * 1600 * (30 * wall**3 / 12) * 0.05 / ((wall / 2 + 1.15) * case.arm_length**2)
    weight = 2 * force / measure(loose, "snap", "snaps hold").mean
    assert 2.5 < weight < 2.9  # N: PrusaSlicer gives 64 tokens of 2 g and a board of 130 g


@pytest.mark.parametrize("size", [3, 4])
def test_stacks_are_packed_by_player_and_played_with_captures(size):
    each = (size**3 + 1) // 2
    stacks = packed(size, each)
    assert sorted(token for stack in stacks for token in stack) == list(range(size**3))
    assert all(token < each for stack in stacks[: size * (size // 2)] for token in stack)
    built = list(played(size, each, random.Random(0)))
    assert len({stack[-1] for stack in built}) == size**3  # every token once
    bases = [stack[:-1] for stack in built if len(stack) > 1]
    assert len(set(bases)) < len(bases)  # a stack was built on again after a capture


def test_runs_are_seeded_and_reports_survive_json():
    changes = {"thread.clearance": 0.25, "thread.starts": 1}
    report = simulate(Design().changed(changes), (), trials=700, seed=5)
    assert report.probability == figures_of(changes, trials=700, seed=5).probability
    assert report.probability != figures_of(changes, trials=700, seed=6).probability
    assert Report.from_data(json.loads(json.dumps(report.to_data(), allow_nan=False))) == report
    assert Report.from_data(report.to_data()).warnings()[-1].keys == ("thread.starts",)


def test_memory_does_not_grow_with_the_trials():
    def peak(trials):
        tracemalloc.start()
        report = figures_of(trials=trials, seed=trials)
        assert report.interval[1] - report.interval[0] < 0.25 / math.sqrt(trials)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(125_000) < 1.2 * peak(50_000)


@pytest.mark.parametrize(("successes", "trials"), [(81, 263), (1, 29), (9980, 10_000)])
def test_each_end_of_the_interval_is_1_96_standard_errors_from_the_result(successes, trials):
    for end in wilson_interval(successes, trials):
        error = math.sqrt(end * (1 - end) / trials)
        assert abs(end - successes / trials) / error == pytest.approx(1.96, abs=1e-3)


def test_one_start_is_warned_of_even_if_it_spins():
    for starts in (1, 2):
        spin = figures_of({"thread.pitch": 30, "thread.starts": starts}).check("self-spin")
        assert spin.ok
        assert ("jam" in spin.warning) == (starts == 1)


@pytest.mark.parametrize(("size", "packed", "own"), [(3, 9, 13), (5, 50, 62)])
def test_the_small_chamber_of_an_odd_board_must_hold_one_players_tokens(size, packed, own):
    design = Design().changed(EXACT | {"board.size": size})
    subject = Subject(design)
    count, room = design.dimensions.case.chambers[0]
    assert count == packed
    fills = [m.nominal for m in examine(subject).check("chambers").measures]
    bulkier = max(body.hull_volume for body in subject.bodies)
    assert max(fills) == pytest.approx(100 * own * 2 * bulkier / room, rel=1e-4)


def test_a_set_is_hopeless_only_if_it_cannot_be_played_and_closed():
    small = figures_of(preset("classic") | {"board.size": 3})
    assert not small.check("chambers").ok
    assert not small.is_hopeless
    assert figures_of({"board.size": 3, "case.headroom": 10}).is_hopeless
