"""What each view shows. Nothing here knows of the browser."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sogo_cad import plates
from sogo_cad.geometry import Mesh
from sogo_cad.geometry.gauges import block
from sogo_cad.geometry.triangles import Floats
from sogo_cad.maker import Accent
from sogo_cad.output import scenes
from sogo_cad.output.scenes import Group
from sogo_cad.parameters.values import rgb
from sogo_cad.parts.catalog import find, sliceable
from sogo_cad.plates import pose
from sogo_cad.slicers.projects import tower_rules
from sogo_cad.studio.model import Model

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Fall:
    """How far a token drops and turns on its way down an empty pole. The page animates it."""

    seconds: float | None  # None if it stalls
    drop: float
    turn: float  # radians, anticlockwise from above


class AccentGroup(Group):
    """A second filament. It often lies in grooves, whose shade would hide its colour."""


@dataclass(frozen=True)
class View:
    caption: str
    groups: Sequence[Group]
    towards_eye: Point = (0.55, -1, 0.62)
    see_through: Sequence[Group] = ()
    falling: Sequence[tuple[Group, Fall]] = ()
    panes: Sequence[tuple[str, Sequence[Group]]] = ()  # side by side, each above its label
    focus: Floats | None = None  # the box to look at; without it, everything


def _in_filaments(group: Group, accent: Accent | None) -> list[Group]:
    if accent is None:
        return [group]
    return [
        Group(accent.main, group.color, group.poses),
        AccentGroup(accent.mesh, accent.color, group.poses),
    ]


def _on_board(model: Model, seats: Iterable[scenes.Seat]) -> list[Group]:
    meshes = [token.mesh for token in model.tokens]
    *board, first, second = scenes.on_board(model.design, model.board, meshes, seats)
    pairs = zip((first, second), model.tokens, strict=True)
    return [
        *board,
        *(part for group, token in pairs for part in _in_filaments(group, token.accent)),
    ]


def _closed_case(model: Model) -> Group:
    design = model.design
    return Group(model.case.mesh, design.case.color, [scenes.closed_case_pose(design)])


def _closed_size(model: Model) -> str:
    width, depth, _ = model.case.mesh.extents
    return f"{width:.0f} × {depth:.0f} × {model.design.dimensions.case.top:.0f} mm"


def game(model: Model) -> View:
    groups = _on_board(model, scenes.game_in_progress(model.design.board.size))
    return View("A game in progress, made of the meshes that you will print.", groups)


def packed(model: Model) -> View:
    design = model.design
    caption = f"The closed set is {_closed_size(model)}. The case is drawn see-through."
    if 2 * design.dimensions.tokens_a_player > design.board.size**3:
        caption += " One token is left over, and stays out."
    return View(caption, _on_board(model, scenes.packed(design)), see_through=[_closed_case(model)])


def case(model: Model) -> View:
    groups = _on_board(model, scenes.packed(model.design))
    lid, swap = _closed_case(model), find("case", model.design).swap
    if swap and not model.case.accent:
        groups += [Group(mesh, color, lid.poses) for mesh, color in swap.split(lid.mesh)]
    else:
        groups += _in_filaments(lid, model.case.accent)
    return View(f"The closed set is {_closed_size(model)}.", groups, (-0.3, 0.8, 1))


def on_beds(model: Model, with_coupon: bool = True) -> View:
    """The coupon takes as long as all the rest, so the page first asks for its bed empty."""
    design, bed = model.design, model.design.printer.print_bed
    every, towers = [], tower_rules(design.printer)
    for name, members in plates.by_plate(sliceable(design)).items():
        waits = members[0].purpose == "test" and not with_coupon
        laid_out = [] if waits else plates.lay_out(model.maker, members, bed, towers)
        every += laid_out or [plates.Plate(name, ())]
    return View(
        f"{len(every)} plates on a bed of {bed.width:g} × {bed.depth:g} mm. Start with the coupon, "
        "a small test print. Click a name to enlarge its plate.",
        [],
        (0, -0.35, 1),
        panes=[(plate.name, scenes.on_beds([plate], bed)) for plate in every],
    )


def cut(model: Model) -> View:
    """Pole a1 with a token of each player, and the half nearer the eye taken away."""
    design, size = model.design, model.design.dimensions
    (x, y), reach, height = size.board.poles[0], size.board.spacing / 2, size.token.height
    top = size.seat_z + 2.3 * height
    kept = block((x - reach, x + reach), (y, y + reach), (-1, top))
    groups = []
    for group in _on_board(model, [(0, 0, 0), (0, 1, 1)]):
        half = Mesh.of(group.mesh.manifold.transform(group.poses[0][:3]) ^ kept)
        if not len(half.faces):  # an accent may lie all in front
            continue
        in_cut = (abs(half.corners[:, :, 1] - y) < 1e-3).all(axis=1)
        # What lies behind the cut is darker, so that the gap stands out.
        behind = "#{:02x}{:02x}{:02x}".format(*(int(0.3 * part) for part in rgb(group.color)))
        for faces, color in ((in_cut, group.color), (~in_cut, behind)):
            groups += scenes.single(Mesh(half.vertices, half.faces[faces]), color)
    return View(
        f"Two tokens on a pole, cut in half. The dark line between them and the pole is the gap: "
        f"{design.thread.clearance:g} mm on each side, at right angles to the thread.",
        groups,
        (0.06, -1, 0.05),
        focus=np.array([[x - reach, y, 0], [x + reach, y, top]]),
    )


def spin(model: Model) -> View:
    design, times = model.design, model.report.spin_times
    drop, lead = design.dimensions.pole.thread_end, design.dimensions.thread.lead
    falling = []
    for player, (token, seconds) in enumerate(zip(model.tokens, times, strict=True)):
        pole = design.board.size * ((design.board.size - 1) // 2 + player)  # mid front row
        start = scenes.token_pose(design, pole, drop)
        group = Group(token.mesh, design.tokens.colors[player], [start])
        fall = Fall(seconds, drop, -math.tau * drop / lead)
        falling += [(part, fall) for part in _in_filaments(group, token.accent)]
    first, second = ("stalls" if time is None else f"takes about {time:.1f} s" for time in times)
    return View(
        f"Down an empty pole at the simulator's speed, player 1's token {first} and player 2's "
        f"{second}.",
        scenes.board_groups(design, model.board),
        (0.18, -1, 0.3),
        falling=falling,
    )


def tokens(model: Model) -> View:
    step, groups = 1.05 * model.design.dimensions.token.swept_diameter, []
    for player, token in enumerate(model.tokens):
        color, place = model.design.tokens.colors[player], pose(step * player, 0, 0, 20)
        groups += _in_filaments(Group(token.mesh, color, [place]), token.accent)
    return View("Each player's token, as it prints.", groups, (0.1, -1, 0.45))


def portrait(mesh: Mesh, color: str, accent: Accent | None) -> View:
    """One token, for a small picture."""
    return View("", _in_filaments(Group(mesh, color, [pose(0, 0, 0)]), accent), (-0.25, -1, 0.4))


VIEWS: dict[str, Callable[[Model], View]] = {
    "Game": game,
    "Tokens": tokens,
    "Cut": cut,
    "Spin": spin,
    "Packed": packed,
    "Case": case,
    "Plates": on_beds,
}
