"""Does the case's mesh work? It has its room and its fittings, and it closes on the board."""

import numpy as np
from manifold3d import CrossSection, Manifold, OpType

from sogo_cad.geometry import checks, gauges
from sogo_cad.geometry.triangles import Mesh
from sogo_cad.parts.board.dimensions import (
    CATCH_Z,
    HOOK_ROOM_WIDTH,
    HOOK_Z,
    LEDGE,
    PLATE,
    SNAP_SLOT,
    SNAP_WIDTH,
)
from sogo_cad.parts.case.dimensions import (
    HOOK_BEARING_WIDTH,
    SNAP_ENGAGEMENT,
    SOCKET_LEAD_IN,
    CaseDimensions,
)
from sogo_cad.problems import BuildError

SPIN_GAP = 0.5  # mm round a spinning token
MIN_LEFT = 0.5  # the share of a socket, the divider or an arm's section that must be there

MIN_BEARING = 0.8  # of the area on which a hook should lie on its catch


def check_case(name: str, mesh: Mesh, size: CaseDimensions) -> None:
    checks.check_on_bed(name, mesh)
    _check_room(mesh.manifold, size)
    _check_fittings(mesh.manifold, size)
    _check_arms(mesh.manifold, size)


def _check_room(case: Manifold, size: CaseDimensions) -> None:
    board, card = size.board, size.card_space
    token = CrossSection.circle(board.swept_diameter / 2 + SPIN_GAP, gauges.SIDES)
    tip = CrossSection.circle(size.socket_radius - 0.05, gauges.SIDES)
    rooms = {
        "the tokens": gauges.columns(token, (size.socket_rim + 0.01, size.top), board.poles),
        "a pole's tip": gauges.columns(tip, (size.floor + 0.01, size.top), board.poles),
        "the rule card": gauges.block(
            (-card.width / 2 + 0.01, card.width / 2 - 0.01),
            (size.card_y[0] + 0.01, size.card_y[1] - 0.01),
            (size.floor + 0.01, size.stop_height),
        ),
    }
    for what, room in rooms.items():
        if place := gauges.clash(case, room):
            raise BuildError(f"The case stands in the way of {what}, {place}.")


def _check_fittings(case: Manifold, size: CaseDimensions) -> None:
    sockets = case.slice(size.socket_rim - SOCKET_LEAD_IN - 0.1)
    wall = gauges.ring(size.socket_radius, size.socket_radius + 0.8)
    for x, y in size.board.poles:
        if gauges.share_filled(sockets, wall.translate((x, y))) < MIN_LEFT:
            raise BuildError(f"No socket steadies the pole at x = {x:g}, y = {y:g} mm.")
    x, reach = size.board.divider_x, size.wave_depth + size.divider
    front, back = size.board.lines[0], size.board.lines[-1]
    folds = gauges.block((x - reach, x + reach), (front, back), (size.socket_rim, size.stop_height))
    whole = size.divider * (back - front) * (size.stop_height - size.socket_rim)
    if (case ^ folds).volume() < MIN_LEFT * whole:
        raise BuildError("Most of the divider is missing, so the players' tokens would mix.")


def _check_arms(case: Manifold, size: CaseDimensions) -> None:
    """Each snap arm is there along its whole length, and free to bend."""
    middle = size.arm_x + size.wall / 2
    arm = CrossSection.square((size.wall, SNAP_WIDTH), center=True)
    slots = CrossSection.square((size.wall, SNAP_WIDTH + SNAP_SLOT), center=True) - arm
    heights = size.hook_height - np.linspace(0.1, size.arm_length - 2, 16)
    sections = [case.slice(z) for z in heights]
    for side in (1, -1):
        for y in size.board.snaps:
            place = side * middle, -side * y
            where = f"The snap arm at x = {place[0]:.0f}, y = {place[1] + 0:.0f} mm"
            near = [section.translate(np.negative(place)) ^ (arm + slots) for section in sections]
            if min(gauges.share_filled(section, arm) for section in near) < MIN_LEFT:
                raise BuildError(f"{where} is cut away, so the case would not stay closed.")
            if max(gauges.share_filled(section, slots) for section in near) > 0.1:
                raise BuildError(f"{where} cannot bend, because a slot beside it is filled.")


def check_closed_set(board: Mesh, case: Mesh, size: CaseDimensions) -> None:
    """Both ways round, unless the board is odd and has a stud against that."""
    for turn in (0,) if size.board.stud else (0, 180):
        lid = case.manifold.rotate((180, 0, turn)).translate((0, 0, size.top))
        if place := gauges.clash(board.manifold, lid.translate((0, 0, 0.01))):
            raise BuildError(f"The case does not close: it meets the board {place}.")
        _check_way_on(board.manifold, lid, size)
        _check_stops(board.manifold, lid)
        _check_hooks(board.manifold, lid, size)


def _snaps(size: CaseDimensions) -> list[tuple[float, float]]:
    return [(side * size.board.half_width, side * y) for side in (1, -1) for y in size.board.snaps]


def _snap_area(place: tuple[float, float]) -> CrossSection:
    return CrossSection.square((4 * LEDGE, HOOK_ROOM_WIDTH), center=True).translate(place)


def _check_way_on(board: Manifold, lid: Manifold, size: CaseDimensions) -> None:
    """The rim passes the plate's top on its way down. Only the hooks may rub there."""
    rim = lid.trim_by_plane((0, 0, -1), 0.05 - PLATE).project()
    hooks = CrossSection.batch_boolean([_snap_area(place) for place in _snaps(size)], OpType.Add)
    if ((rim ^ board.slice(PLATE - size.board.top_edge_radius)) - hooks).area() > 0.05:
        raise BuildError("The case does not close: its rim cannot pass the edge of the plate.")


def _check_stops(board: Manifold, lid: Manifold) -> None:
    contact = board.slice(PLATE - 0.05) ^ lid.slice(PLATE + 0.05)
    if gauges.share_filled(contact.hull(), CrossSection.square((20, 20), center=True)) < 0.99:
        raise BuildError("The closed case has nothing to rest on, and would press on the poles.")


def _check_hooks(board: Manifold, lid: Manifold, size: CaseDimensions) -> None:
    bearing = board.slice(CATCH_Z + 0.05) ^ lid.slice(HOOK_Z - 0.05)
    for x, y in _snaps(size):
        area = (bearing ^ _snap_area((x, y))).area()
        if area < MIN_BEARING * HOOK_BEARING_WIDTH * SNAP_ENGAGEMENT:
            raise BuildError(
                f"The snap at x = {x:.0f}, y = {y + 0:.0f} mm does not hold: too little of its "
                "hook or of its catch is left, so the case would not stay closed."
            )
