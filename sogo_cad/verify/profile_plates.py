"""The set's plates, laid out for a profile's bed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import shapely

from sogo_cad.design import Design
from sogo_cad.design.refusals import Refusal
from sogo_cad.maker import Maker
from sogo_cad.parameters.values import MAX_BED, MIN_BED
from sogo_cad.parts.catalog import sliceable
from sogo_cad.plates import EDGE, Plate, by_plate, lay_out, place
from sogo_cad.problems import InputError, Problem
from sogo_cad.slicers.config import Config
from sogo_cad.slicers.printer import max_layer_height
from sogo_cad.slicers.prusa.profile import Profile


@dataclass(frozen=True)
class Room:
    """Where the plates go on a profile's bed."""

    centre: tuple[float, float]
    margin: float  # left free for skirt and brim
    config: Config  # for its wipe tower


def _free_rectangle(bed: shapely.Polygon, shape: float) -> tuple[float, float, float, float]:
    """Left, front, right and back. Of a bed that is no rectangle, the largest in its middle that
    is `shape` times as deep as wide.
    """
    left, front, right, back = bed.bounds
    if bed.area > 0.9999 * bed.envelope.area:
        return left, front, right, back
    x, y, fits, too_large = (left + right) / 2, (front + back) / 2, 0.0, right - left
    for _ in range(20):
        half = (fits + too_large) / 2
        inside = bed.covers(shapely.box(x - half, y - half * shape, x + half, y + half * shape))
        fits, too_large = (half, too_large) if inside else (fits, half)
    return x - fits, y - fits * shape, x + fits, y + fits * shape


def fit_to(design: Design, profile: Profile, parts: Collection[str]) -> tuple[Design, Room]:
    """The design with the profile's layer heights, and with the free part of its bed."""
    size, margin = design.dimensions, profile.margin
    free = shapely.Polygon(profile.config.outline).buffer(-margin, join_style="mitre")
    shape = size.case.extents[1] / size.case.extents[0]
    left, front, right, back = (0, 0, 0, 0) if free.is_empty else _free_rectangle(free, shape)
    sides = (right - left, back - front, profile.max_height)
    bed = [min(max(side, MIN_BED), MAX_BED) for side in sides]
    (layer, first), thickest = profile.layer_heights, design.printer.max_layer_height
    design = design.changed(
        {"printer.bed": bed, "printer.origin": None, "printer.excluded": None}
        | {"printer.layer_height": layer, "printer.first_layer_height": first}
        | {"printer.max_layer_height": max_layer_height(profile.config) or thickest}
    )
    token = (size.token.swept_diameter, size.token.swept_diameter, size.token.height)
    needs = {"case": size.case.extents, "board": size.board.extents, "tokens": token}
    for part in [part for part in needs if part in parts]:
        try:
            place(part, needs[part], design.printer.print_bed)
        except InputError:
            need, room = (" x ".join(f"{n:.1f}" for n in box) for box in (needs[part], sides))
            problem = Problem(
                f"The bed in {profile.path} is too small for the {part}: it has room for {room} "
                f"mm, with {margin:.1f} mm on each side for skirt and brim, and {need} is needed.\n"
                "Check that the profile is your printer's, or lower its skirt and brim."
            )
            # A bed below the least size was rounded up, so advice would be for another one.
            raise (
                Refusal(problem, design) if min(sides) >= MIN_BED else InputError(problem)
            ) from None
    centre = (left + right) / 2, (front + back) / 2
    return design, Room(centre, margin, profile.config)


def plates_for(maker: Maker, parts: Collection[str], room: Room | None) -> Iterator[Plate]:
    """Without a room, the plates are those of `build`."""
    design = maker.design
    for members in by_plate(sliceable(design)).values():
        first = members[0]
        if first.group in parts:
            on = _with_edge(design, room) if room and first.copies > 1 else design
            towers = room.config.tower_rules(on.printer) if room else None
            for plate in lay_out(maker, members, on.printer.print_bed, towers):
                yield _moved(plate, on, room)


def _with_edge(design: Design, room: Room) -> Design:
    """A plate of tokens keeps an edge free anyway, and the skirt may use it."""
    bed, edges = design.printer.print_bed, 2 * min(EDGE, max(room.margin, 0))
    sides = [min(side + edges, MAX_BED) for side in (bed.width, bed.depth)]
    return design.changed({"printer.bed": [*sides, bed.height]})


def _moved(plate: Plate, design: Design, room: Room | None) -> Plate:
    if room is None:
        return plate
    bed = design.printer.print_bed
    x, y = room.centre[0] - bed.width / 2, room.centre[1] - bed.depth / 2
    items = (
        replace(item, spots=tuple(replace(s, x=s.x + x, y=s.y + y) for s in item.spots))
        for item in plate.items
    )
    return replace(plate, items=tuple(items), tower=plate.tower and plate.tower.moved(x, y))
