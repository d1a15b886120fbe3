"""A few seeded drops on the exported meshes. benchmarks/drops.py makes the full run."""

import math

import numpy as np
import pytest
from designs import CLASSIC
from fit import solid, upside_down
from meshes import part_mesh
from physics import exported, trials
from physics.rigid import GRAVITY, Rig

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pole(default_set):
    return exported.pole_in(default_set)


@pytest.fixture(scope="module")
def tokens(default_set):
    standard = {name: solid(default_set / f"token-{name}.stl") for name in ("ball", "nut")}
    return standard | {"lopsided": exported.lopsided_token()}


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def runs(pole, token, friction):
    rig = Rig(pole, token, friction)
    return trials.time_down(rig, trials.on_the_thread(rig, 8)) is not None


def test_without_friction_a_token_falls_like_a_yo_yo(pole, tokens):
    """Its weight speeds up both its mass and its inertia, which the thread's lead couples."""
    rig = Rig(pole, tokens["ball"], friction=1e-4)
    gyration_squared = rig.model.body_inertia[-1].max() / rig.model.body_mass[-1] * 100  # mm²
    acceleration = GRAVITY / (1 + gyration_squared / (44 / math.tau) ** 2)
    time = trials.time_down(rig, trials.on_the_thread(rig, 40))
    assert 1 <= time / math.sqrt(2 * 40 / acceleration) < 1.1  # knocks on facets can only slow it


def test_friction_holds_a_resting_token_above_the_locking_limit_and_not_below(pole, tokens):
    """By the power screw's formula at the teeth's tips, the limit is 1.04."""
    assert runs(pole, tokens["ball"], 0.9)
    assert not runs(pole, tokens["ball"], 1.25)


def test_slim_teeth_run_on_the_first_releases_pole_where_whole_ones_lock():
    pole = exported.first_pole()
    assert runs(pole, part_mesh("token-nut", CLASSIC).manifold, 0.8)
    assert not runs(pole, exported.first_nut(), 0.8)


def test_tokens_find_the_thread_either_way_up(pole, tokens, rng):
    entered = []
    for token in tokens.values():
        for way_up in (token, upside_down(token)):
            entered += trials.entries(Rig(pole, way_up), 5, rng)
    assert sum(entered) >= 27  # of 30. At 97 % each, fewer has a chance of 1 in 80.


def test_most_tokens_of_the_first_release_stay_on_the_tip(rng):
    assert sum(trials.entries(Rig(exported.first_pole(), exported.first_nut()), 16, rng)) <= 8


def test_token_goes_from_the_tip_to_the_board(pole, tokens, rng):
    rig = Rig(pole, tokens["nut"])
    assert trials.time_down(rig, trials.on_the_tip(rig, rng, turn=90))


def test_lopsided_token_comes_off_a_board_that_hangs_30_degrees_off_plumb(pole, tokens, rng):
    rig = Rig(pole, tokens["lopsided"])
    assert trials.time_off(rig, trials.on_the_thread(rig, 40), 30, rng)
