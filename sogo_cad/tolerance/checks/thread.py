"""A token on its pole: its gaps, and its spin as a power screw that its own weight drives.

A whole tooth rests on the pole's crest, because the axial gap is least there. The helix is also
flattest there, so a token locks at a lower friction than the mean radius would suggest. A slim
tooth rests on its tip.
"""

import math

import numpy as np

from sogo_cad.parts.thread.profile import ThreadProfile, bears_on_tips
from sogo_cad.parts.token.body import TokenBody
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.limits import MIN_OVERLAP
from sogo_cad.problems import Problem
from sogo_cad.tolerance.checks.limit import Limit, greatest, least
from sogo_cad.tolerance.draws import Values
from sogo_cad.tolerance.printed import PLAYERS, PrintedSets
from sogo_cad.tolerance.subject import GRAVITY

# A token wobbles on its pole and presses on it as if it were this far out of balance, in mm.
# It was set by hand, against the times of `benchmarks/drops.py times`. Those lie within
# TIME_RANGE times what it gives.
WOBBLE = 30.0
TIME_RANGE = (0.7, 1.6)


def thread_length(token: TokenDimensions) -> float:
    """Between the lead-ins."""
    return token.height - 2 * token.lead_in_height


def _bearing_radius(token: TokenDimensions, crest_radius: Values | float) -> Values | float:
    if not bears_on_tips(token.pole, token.clearance):
        return crest_radius
    # A tip lies this far out where the token has moved sideways by its clearance.
    tip: Values = np.minimum(crest_radius, token.bore.minor_radius + token.clearance)
    return tip


def _angles(thread: ThreadProfile, radius: Values | float) -> tuple[Values, Values]:
    """The lead angle and the normal flank angle at this radius."""
    lead = np.arctan(thread.rise / np.maximum(radius, 0.01))
    return lead, np.arctan(thread.flank_width / thread.depth * np.cos(lead))


def _leaning_drag(token: TokenDimensions, body: TokenBody, lead: Values) -> Values:
    """An unbalanced token leans on both ends of its bore. This times friction is the drag."""
    drag: Values = 2 * body.imbalance / thread_length(token) / np.cos(lead)
    return drag


def stalling_friction(token: TokenDimensions, body: TokenBody, crest_radius: Values) -> Values:
    """The friction at which the drag equals the drive, for each printed crest radius."""
    lead, flank = _angles(token.pole, _bearing_radius(token, crest_radius))
    drag, locking = _leaning_drag(token, body, lead), np.tan(lead) * np.cos(flank)
    square, linear = drag * np.tan(lead), 1 + drag * np.cos(flank)
    stalling: Values = 2 * locking / (linear + np.sqrt(linear**2 + 4 * square * locking))
    return stalling


def spin_time(
    token: TokenDimensions, body: TokenBody, friction: float, crest_radius: float, distance: float
) -> float | None:
    """Seconds to spin down this far from rest. None if the token stalls."""
    thread, radius = token.pole, float(_bearing_radius(token, crest_radius))
    lead, flank = _angles(thread, radius)
    # The tangential force at that radius, for each newton that the flanks carry.
    drive = float(
        (np.tan(lead) * np.cos(flank) - friction) / (np.cos(flank) + friction * np.tan(lead))
    )
    surplus = drive - friction * float(_leaning_drag(token, body, lead))
    if surplus <= 0:
        return None
    gravity = 1000 * GRAVITY
    inertia = body.gyration_radius**2 / (thread.rise * radius)
    acceleration = gravity * surplus / (drive + inertia)
    top_speed = thread.rise * math.sqrt(gravity * surplus / (friction * WOBBLE))
    # A fall against a drag that grows with the square of the speed takes v / a * arcosh(exp(x)).
    # It is written out here, since exp(x) may overflow.
    x = acceleration * distance / top_speed**2
    return top_speed / acceleration * (x + math.log1p(math.sqrt(-math.expm1(-2 * x))))


def _flank_parts(thread: ThreadProfile) -> list[tuple[float, float]]:
    """The horizontal and the axial part of the flank's normal, at root and crest."""
    axials = (thread.flank_normal(r)[2] for r in (thread.minor_radius, thread.major_radius))
    return [((1 - axial**2) ** 0.5, axial) for axial in axials]


def closing_error(thread: ThreadProfile, gap: float, layer_height: float) -> float:
    """The error of a bore's diameter, against its pole's, that just closes a drawn gap."""
    flanks = ((gap - a * layer_height / 2) / h for h, a in _flank_parts(thread))
    return -2 * min(gap, *flanks)


def _tightest(sets: PrintedSets, player: int) -> Values:
    return sets.thread_error(player, loosest=False) + sets.tokens[player].thread_error / 2


def thread_gaps(sets: PrintedSets) -> list[Limit]:
    """Between the tightest token's thread and the thickest pole's."""
    token, gap = sets.dimensions.token, sets.thread_gap
    crests, flanks = [], []
    for player in PLAYERS:
        error = _tightest(sets, player)
        crests.append(gap + error)
        # A token settles in the middle of its backlash, so its two flanks share what the stairs
        # take (one layer) and what a lead of another length takes over the token's thread.
        lead_error = np.abs(sets.tokens[player].stretch - sets.board.stretch) * thread_length(token)
        axial_loss = (sets.layer_height + lead_error) / 2
        flanks += [gap + h * error - a * axial_loss for h, a in _flank_parts(token.pole)]
    return [Limit("gap at the crests", least(crests)), Limit("gap at the flanks", least(flanks))]


def thread_runs(sets: PrintedSets) -> list[Limit]:
    first_layer = sets.design.printer.first_layer_height if sets.layer_height else 0.0
    gap = sets.dimensions.token.mouth_radius - first_layer / 2 - sets.drawn_crest_radius
    mouths = (gap - sets.tokens[p].elephant_foot + _tightest(sets, p) for p in PLAYERS)
    return [*thread_gaps(sets), Limit("gap at the elephant foot", least(mouths))]


def widest_gap(sets: PrintedSets, player: int) -> Values:
    """How far the player's loosest token can move sideways on the thinnest pole."""
    return sets.thread_gap + sets.thread_error(player, loosest=True)


def thread_holds(sets: PrintedSets) -> list[Limit]:
    thread = sets.dimensions.thread
    gap = greatest(widest_gap(sets, player) for player in PLAYERS)
    # Less than a whole turn of a single ridge holds on one side only, and the token can move away.
    one_sided = thread.starts == 1 and thread_length(sets.dimensions.token) < thread.pitch
    shift = 2 * gap if one_sided else gap
    return [Limit("overlap of the threads", thread.depth - shift, MIN_OVERLAP)]


def stalling_frictions(sets: PrintedSets) -> list[Values]:
    """For each player's tokens, on the thickest pole."""
    token, radius = sets.dimensions.token, sets.crest_radius
    return [stalling_friction(token, body, radius) for body in sets.subject.bodies]


def self_spin(sets: PrintedSets) -> list[Limit]:
    # Both flanks have the same angle, so the board turned over is the same screw.
    pairs = zip(stalling_frictions(sets), sets.tokens, strict=True)
    to_spare = least(stalling - errors.friction for stalling, errors in pairs)
    return [Limit("friction to spare", to_spare, unit="", spare=0.1)]


def single_start_warning(sets: PrintedSets) -> str:
    if sets.dimensions.thread.starts > 1:
        return ""
    return Problem(
        "With one start, most tokens jam on the tip until you turn them. With <thread.starts> "
        "unset, they find the thread by themselves.",
        ["thread.starts"],
    )
