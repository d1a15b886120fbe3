"""The case on the board, and the tokens inside it: in stacks, spinning, and loose."""

from functools import lru_cache

import numpy as np

from sogo_cad.parts.board.dimensions import (
    CASE_PLAY,
    CATCH_Z,
    LEDGE,
    PLATE,
    PLATE_CHAMFER,
    SNAP_WIDTH,
)
from sogo_cad.parts.case.dimensions import (
    CARD_SPIN_ROOM,
    HOOK_BEARING_WIDTH,
    SNAP_ENGAGEMENT,
    SOCKET_LEAD_IN,
)
from sogo_cad.parts.pole.dimensions import PoleDimensions
from sogo_cad.parts.token.limits import MIN_THREAD_LENGTH
from sogo_cad.tolerance.checks.limit import Limit, greatest, least
from sogo_cad.tolerance.checks.thread import thread_length, widest_gap
from sogo_cad.tolerance.draws import Extremes, Values
from sogo_cad.tolerance.printed import PLAYERS, PrintedSets
from sogo_cad.tolerance.subject import loaded_board_newtons

MIN_TIP_ENTRY = 2.0
MIN_ENGAGEMENT = 0.5
SNAP_LOAD = 5.0  # times the loaded board's weight: a jolt while it is carried by the case
ALONG_LAYERS = 2.0  # a print is at least this many times as strong along its layers as across
PACKING = 0.5  # the share of a chamber that a loose heap fills

ROW_STEP = 0.1  # of a token's height: a larger step between two poles no longer looks like a row

_holding_length = lru_cache(maxsize=8)(PoleDimensions.holding_length)


def _loosened(sets: PrintedSets) -> Extremes:
    """What the errors add to the gap between plate and case, on each side. Both shrink alike."""
    board, plate, case = sets.board, sets.draws.plate, sets.draws.case
    shared = (board.hole_error - board.outer_error) / 2
    return Extremes(
        shared + sets.spread * (case.low - plate.high) / 2,
        shared + sets.spread * (case.high - plate.low) / 2,
    )


def _shift(sets: PrintedSets, play: float = CASE_PLAY) -> Values:
    """How far the closed case can move off centre. Guides keep the default play in X."""
    return np.maximum(play + _loosened(sets).high, 0)


def snap_lift(sets: PrintedSets) -> Extremes:
    """How far the closed case can rise before its hooks meet the catches."""
    case, own = sets.dimensions.case, sets.draws.lid
    lift = sets.between(case.stop_height, case.hook_height) - sets.between(CATCH_Z, PLATE)
    return Extremes(lift + sets.spread * own.low, lift + sets.spread * own.high)


def _printed(sets: PrintedSets, thickness: float, own: Values) -> Values:
    """A wall has an outer face and an inner one."""
    grown = (sets.board.outer_error - sets.board.hole_error + sets.spread * own) / 2
    return np.maximum(thickness + grown, 0.01)


def neighbours(sets: PrintedSets) -> list[Limit]:
    dimensions, board, case = sets.dimensions, sets.dimensions.board, sets.dimensions.case
    # A token tips over as far as the ends of its thread allow, which moves its corners farther.
    tilt = dimensions.token.height / thread_length(dimensions.token)
    reaches = []
    for player in PLAYERS:
        radius = sets.subject.bodies[player].swept_diameter / 2
        grown = sets.tokens[player].outer(radius, sets.spread * sets.draws.widths[player].high)
        reaches.append(radius + grown + tilt * np.maximum(widest_gap(sets, player), 0))
    reach = greatest(reaches) + sets.spread * sets.draws.lean

    def to_face(distance: float) -> Values:
        # More play lets the case move farther in Y, and moves its end walls out by as much.
        grown = sets.board.inner(distance, sets.spread * sets.draws.case.low)
        return distance + grown - _shift(sets) - reach

    spacing = board.spacing * (1 - sets.board.shrinkage / 100)
    return [
        Limit("gap between tokens", spacing - 2 * reach),
        Limit("gap to the divider", to_face((board.spacing - case.divider) / 2)),
        Limit("gap to the walls", to_face(board.margin)),
        Limit("gap to the card", to_face(board.swept_diameter / 2 + CARD_SPIN_ROOM)),
    ]


def case_fits(sets: PrintedSets) -> list[Limit]:
    board, draws = sets.board, sets.draws
    case, pole = sets.dimensions.case, sets.dimensions.pole
    bulge = np.maximum(board.elephant_foot - PLATE_CHAMFER, 0)
    own = sets.spread * ((draws.sockets.low - draws.poles.high) / 2 - draws.lean)
    socket = case.socket_play + (board.hole_error - board.outer_error) / 2 + own
    tip = sets.above_seat(pole.height)
    floor = sets.lid.low + sets.between(case.floor, case.socket_rim)
    lead_in = socket + SOCKET_LEAD_IN + pole.tip_chamfer
    return [
        Limit("gap round the plate", case.play + _loosened(sets).low - bulge),
        Limit("gap round a tip", socket),
        Limit("lead-in to spare", lead_in - _shift(sets, case.play)),
        Limit("room beyond a tip", floor - tip),
        Limit("tip in its socket", tip - sets.lid.high - snap_lift(sets).high, MIN_TIP_ENTRY),
    ]


def _holding_force(sets: PrintedSets, engagement: Values) -> Values:
    """The pull at which one arm lets go, or cracks.

    The hook's load is off the arm's axis, and bends it outwards by e (1 - 1 / cosh kL), where
    k² = force / EI: a beam under tension, loaded at a distance e.
    """
    case = sets.dimensions.case
    wall, length = _printed(sets, case.wall, sets.draws.case.low), case.arm_length
    lever = wall / 2 + LEDGE
    stiffness = sets.material.modulus * SNAP_WIDTH * wall**3 / 12
    bent = np.clip(engagement / lever, 0, 0.99)
    slips = stiffness * (np.arccosh(1 / (1 - bent)) / length) ** 2
    cracks = sets.material.strength * HOOK_BEARING_WIDTH * wall / (1 + 6 * lever / wall)
    return np.minimum(slips, cracks)


def _tearing_force(sets: PrintedSets) -> Values:
    """The pull on one hook that tears the wall below its arm, between two layers.

    A strip as wide as the arm takes it all, as a T with the rib for its stem.
    """
    case = sets.dimensions.case
    panel, rib = (_printed(sets, wall, sets.draws.case.low) for wall in (case.panel, case.divider))
    depth = case.recess + case.rib_depth
    strip, stem = SNAP_WIDTH * panel, depth * rib
    # From the middle of the strip, inwards.
    centroid = stem / (strip + stem) * (panel + depth) / 2
    inertia = (strip * panel**2 + stem * depth**2) / 12 + strip * centroid * (panel + depth) / 2
    # The load may lie anywhere on the hook, from its root to its tip.
    lever = np.abs(panel / 2 + case.recess + case.extra_play + LEDGE / 2 - centroid) + LEDGE / 2
    farthest = depth + panel / 2 - centroid
    return sets.material.strength / (1 / (strip + stem) + lever * farthest / inertia)


def _floor_load(sets: PrintedSets) -> float:
    """The load, spread over the floor, that cracks it: the wider chamber's, as a simple beam."""
    case = sets.dimensions.case
    span = case.half_width + abs(case.board.divider_x)
    pressure = ALONG_LAYERS * sets.material.strength * case.floor**2 / (0.75 * span**2)
    return pressure * 4 * case.half_width * case.half_depth


def snap(sets: PrintedSets) -> list[Limit]:
    case, loosened = sets.dimensions.case, _loosened(sets)
    engagement = SNAP_ENGAGEMENT - loosened.high - _shift(sets)
    arms = 2 * len(sets.dimensions.board.snaps)
    weight = loaded_board_newtons(sets.subject)
    holds = arms * _holding_force(sets, engagement) / weight
    bend = SNAP_ENGAGEMENT - loosened.low + np.maximum(CASE_PLAY + loosened.low, 0)
    strain = 150 * _printed(sets, case.wall, sets.draws.case.high) * bend / case.arm_length**2
    return [
        Limit("hook on its catch", engagement, MIN_ENGAGEMENT),
        Limit("snaps hold", holds, SNAP_LOAD, unit="x weight"),
        Limit("walls hold", arms * _tearing_force(sets) / weight, SNAP_LOAD, unit="x weight"),
        Limit("floor holds", _floor_load(sets) / weight, SNAP_LOAD, unit="x weight"),
        Limit("strain in an arm", strain, sets.material.strain_limit, "%", at_most=True),
        Limit("gap above the hook", snap_lift(sets).low),
    ]


def chambers(sets: PrintedSets) -> list[Limit]:
    """The tokens drop into the chambers as they were packed. Then each player takes a chamber."""
    size = sets.dimensions
    rooms = [room * (1 - sets.board.shrinkage / 100) ** 2 for _, room in size.case.chambers]

    def fill(count: int, player: int, half: int) -> Values:
        body = sets.subject.bodies[player]
        radius = body.swept_diameter / 2
        grown = sets.tokens[player].outer(radius, np.zeros(1))
        return 100 * count * body.hull_volume * (1 + grown / radius) ** 2 / PACKING / rooms[half]

    is_odd = size.board.size % 2
    packed = greatest(
        fill(count, player, half)
        for half, (count, _) in enumerate(size.case.chambers)
        for player in (PLAYERS if is_odd else [half])
    )
    limits = [Limit("fill of a chamber", packed, 100, "%", at_most=True)]
    if is_odd:  # the starter has one token more, and takes the larger chamber
        own = greatest(fill(size.board.size**3 // 2, player, 0) for player in PLAYERS)
        what = "one player's tokens fill the small chamber"
        limits.append(Limit(what, own, 100, "%", at_most=True, essential=False))
    return limits


def _thread_above(sets: PrintedSets, seat: Values) -> Values:
    """The full thread in a token whose lower seat is this high."""
    dimensions = sets.dimensions
    return sets.above_seat(dimensions.pole.thread_end) - dimensions.token.lead_in_height - seat


def thread_reach(sets: PrintedSets) -> Values:
    """A token any lower than this meets the thread: its lead-in rests on the pole's end cone."""
    dimensions = sets.dimensions
    mouth = dimensions.token.mouth_radius - sets.drawn_crest_radius
    error = least(sets.thread_error(player, loosest=False) for player in PLAYERS)
    return sets.above_seat(dimensions.pole.thread_end) - mouth - error


def stack_on_pole(sets: PrintedSets) -> list[Limit]:
    size = sets.dimensions.board.size
    top_token = _thread_above(sets, sets.stack(size - 1).high)
    return [
        Limit("thread in top token", top_token, MIN_THREAD_LENGTH),
        Limit("extra token above thread", sets.stack(size).low - thread_reach(sets)),
    ]


def stack_under_lid(sets: PrintedSets) -> list[Limit]:
    # Upside down, every stack slides to its socket's rim, and the board hangs in the snaps.
    seat = sets.lid.high + snap_lift(sets).high - sets.stack(1).low
    tallest = sets.stack(sets.dimensions.board.size).high
    pole = sets.dimensions.pole
    # How far the top token then is above its drawn place on the thread.
    risen = seat - (pole.stack_height - pole.token_height)
    risen -= sets.above_seat(pole.thread_end) - pole.thread_end
    return [
        Limit("room above a stack", sets.lid.low - tallest),
        Limit("thread kept upside down", _thread_above(sets, seat), MIN_THREAD_LENGTH),
        Limit("teeth hooked upside down", _holding_length(pole, sets.dimensions.token) - risen),
    ]


def rows_level(sets: PrintedSets) -> list[Limit]:
    stacks = (sets.stack(level) for level in range(1, sets.dimensions.board.size + 1))
    step = greatest(stack.high - stack.low for stack in stacks)
    bound = ROW_STEP * sets.dimensions.token.height
    return [Limit("largest step in a row", step, bound, at_most=True)]
