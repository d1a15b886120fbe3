"""Whether feet and rods fit, and the push that breaks a pole. See docs/evidence/strength.md."""

import math
from typing import NamedTuple

import numpy as np

from sogo_cad.parts.board.dimensions import PLATE
from sogo_cad.parts.case.dimensions import SOCKET_LEAD_IN
from sogo_cad.parts.pole import joint
from sogo_cad.parts.pole.dimensions import GLUE_GAP
from sogo_cad.parts.pole.printing import inertia
from sogo_cad.parts.sections import Sections
from sogo_cad.parts.token.limits import MIN_OVERLAP
from sogo_cad.tolerance.assumptions import Material
from sogo_cad.tolerance.checks.limit import Limit, least
from sogo_cad.tolerance.draws import Values
from sogo_cad.tolerance.printed import PLAYERS, PrintedSets
from sogo_cad.tolerance.subject import GRAVITY, token_grams

MAX_STEP = 0.4  # from the top of a foot to the plate: half the room beyond a tip
FLOOR_FLATNESS = 0.5  # across a shoulder, as a share of the spread from part to part
FINGER_TORQUE = 100.0  # N mm: a bottle cap takes ten times as much
KEPT_AFTER_CREEP = 0.2
JOLT = 5.0  # times the weight of a full stack

SIDE_LOAD = 3.0  # N at a pole's tip: a finger's light push, or the weight of 300 g
PLAYING_LOAD = 2.0  # a pole that bears this can still be played on, with care

STEEL_MODULUS = 200_000.0  # MPa
STEEL_YIELD = 400.0  # MPa: cold-drawn mild steel. Silver steel and spring steel have more
MAX_NOTCHED = 0.92  # the highest share that was modelled


def pole_joint(sets: PrintedSets) -> list[Limit]:
    """Nothing for plain fixed poles, which have neither a foot nor a rod."""
    size, limits = sets.dimensions.board, []
    if size.screw_in:
        limits += [*foot_fits(sets), *_stands_upright(sets), _stays_tight(sets)]
    if size.rod:
        grown = sets.board.inner(size.rod.hole_radius, sets.spread * sets.draws.poles.low)
        limits.append(Limit("gap round a rod", GLUE_GAP + grown))
    return limits


def foot_fits(sets: PrintedSets) -> list[Limit]:
    size, errors, draws = sets.dimensions.board.joint, sets.board, sets.draws

    def error(socket: Values, foot: Values) -> Values:
        grown = errors.inner(size.radius, sets.spread * socket)
        return grown - errors.outer(size.radius, sets.spread * foot)

    tightest = error(draws.sockets.low, draws.poles.high) + errors.thread_error / 2
    loosest = error(draws.sockets.high, draws.poles.low)
    # The flanks are at 45°, and the two share the stairs of one layer.
    flanks = size.gap + (tightest - sets.layer_height / 2) / math.sqrt(2)
    first_layer = size.floor_radius - size.shoulder_radius + tightest - errors.elephant_foot
    return [
        Limit("gap round a foot", np.minimum(size.gap + tightest, flanks)),
        Limit("gap at a foot's first layer", first_layer),
        Limit("overlap in a socket", joint.DEPTH - size.gap - loosest, MIN_OVERLAP),
    ]


def _stands_upright(sets: PrintedSets) -> list[Limit]:
    """The closing case must catch each tip, and tokens on leaning poles must not meet."""
    size, errors = sets.dimensions.board, sets.board
    foot = sets.sliced(size.joint.height) * errors.stretch + errors.height_error
    step = np.abs(foot - sets.between(joint.FLOOR, PLATE)) + sets.spread * sets.draws.poles.high
    tilt = FLOOR_FLATNESS * sets.spread * sets.draws.lean / (2 * size.joint.shoulder_radius)
    lean = tilt * (size.joint.height + size.pole.height) + sets.spread * sets.draws.lean
    caught = SOCKET_LEAD_IN + size.pole.tip_chamfer
    apart = (size.spacing - size.swept_diameter) / 2
    return [
        Limit("step from foot to plate", step, MAX_STEP, at_most=True),
        Limit("lean of a tip", lean, min(caught, apart), at_most=True),
    ]


def _stays_tight(sets: PrintedSets) -> Limit:
    """A weight on a pole's thread turns it with at most the weight times the rise of the thread."""
    size = sets.dimensions.board
    thread, shoulder = size.joint.foot, size.joint.shoulder_radius
    friction = sets.board.friction * (math.sqrt(2) * thread.mean_radius + 2 / 3 * shoulder)
    undoes = KEPT_AFTER_CREEP * FINGER_TORQUE * (friction - thread.rise) / (friction + thread.rise)
    grams = size.size * max(token_grams(sets.subject, player) for player in PLAYERS)
    tokens = JOLT * grams * GRAVITY / 1000 * size.pole.thread.rise
    return Limit("foot stays tight", undoes / tokens, 1.0, unit="x jolt")


class Factors(NamedTuple):
    """`python benchmarks/pole_fit.py` fits these to finite elements."""

    # The share of a plain core's strength that the notch leaves is the sum of three terms.
    solid: float = 0.401  # times the core's stiffness over a solid one's
    ridges: float = 0.643  # times the thread's depth over the core's radius
    line: float = 2.12  # times a line's width over that radius, as a line evens out the peak
    rod_hold: float = 18.1  # mm²: how well the plate holds a rod's end
    wall_peak: float = 8.0  # the highest stress in a socket's wall, over that in a plain tube
    floor_shear: float = 1.2  # the moment that shears a floor, over strength x thickness x radius²


FITTED = Factors()


def pole_strength(sets: PrintedSets) -> list[Limit]:
    core = sets.dimensions.pole.profile.minor_radius
    radius = np.maximum(core + sets.board.outer(core, sets.spread * sets.draws.poles.low), 0.01)
    load = breaking_load(sets.design, sets.material, radius)
    return [
        Limit("breaking side load", load, SIDE_LOAD, "N", essential=False),
        Limit("side load for careful play", load, PLAYING_LOAD, "N"),
    ]


def breaking_load(
    design: Sections, material: Material, radius: Values, factors: Factors = FITTED
) -> Values:
    """The push on a tip at which something cracks, or the rod stays bent, by the core's radius."""
    size, printing = design.dimensions.board, design.printing
    # A cantilever that breaks across its layers, where a groove runs into the flared root.
    plastic = inertia(size, printing.pole, printing.line_width, radius)
    thread = size.pole.profile
    helps = factors.ridges * thread.depth + factors.line * printing.line_width
    solidity = plastic / (math.pi / 4 * radius**4)
    left = np.minimum(factors.solid * solidity + helps / thread.minor_radius, MAX_NOTCHED)
    cracks = left * material.strength * plastic / radius
    moments = [cracks]
    if size.rod:
        # The rod takes its share by stiffness, but only a few millimetres of plastic hold its end.
        stiffer = STEEL_MODULUS * math.pi / 64 * size.core**4 / (material.modulus * plastic)
        held = factors.rod_hold * material.strength * size.core * size.rod.depth / radius
        bends = STEEL_YIELD * math.pi / 32 * size.core**3 * (1 + 1 / stiffer)
        moments = [cracks + 1 / (1 / (stiffer * cracks) + 1 / held), bends]
    if size.screw_in:
        # The foot tips over the edge of its shoulder: it presses the floor and pulls the wall up.
        wall = printing.plate.walls * printing.line_width
        tube = math.pi * size.joint.socket.major_radius**2 * wall / factors.wall_peak
        floor = factors.floor_shear * joint.FLOOR * size.joint.shoulder_radius**2
        moments.append(np.full_like(cracks, material.strength * min(tube, floor)))
    return least(moments) / size.pole.height


def in_the_hand(newtons: float) -> str:
    """What a breaking load means, as a sentence."""
    if newtons < 8:
        meaning = "Play does no harm, but a child can snap one with a finger"
    elif newtons < 20:
        meaning = "That takes a firm push, but a fall or leaning on the board can do it"
    else:
        meaning = "That takes a deliberate push, or a hard fall"
    grams = round(1000 * newtons / GRAVITY, -1)
    return (
        f"In a weak filament, a pole breaks when its tip is pushed sideways with {newtons:.0f} N, "
        f"the weight of {grams:.0f} g. {meaning}."
    )
