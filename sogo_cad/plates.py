"""The print plates: the catalog's parts, laid out on a bed."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parameters.beds import Bed, Extents, Spot
from sogo_cad.parameters.towers import Tower, TowerRule, usual_rules
from sogo_cad.parameters.values import lightness
from sogo_cad.parts.part import Part, TokenRecipe
from sogo_cad.parts.printing import Zone
from sogo_cad.parts.swap import Swap
from sogo_cad.problems import InputError, Problem

if TYPE_CHECKING:  # --printer FILE loads this module, and must not wait for what makes parts
    from sogo_cad.maker import Accent, Made, Maker

GAP = 3.0  # between parts
EDGE = 2.0  # kept free round a plate of small parts
ROW = 5  # different parts side by side on a plate
# One token that comes loose can spoil a plate, and a ball stands on a ring of only 2.2 mm.
TOKEN_BRIM = 2.0  # which doubles that ring
SMALL_FIRST_LAYER = 200.0  # mm²; a token that stands on more needs no brim

Layout = list[list[list[Spot]]]  # for each plate and each part, its copies


@dataclass(frozen=True)
class Item:
    name: str
    mesh: Mesh
    color: str
    zones: tuple[Zone, ...]
    spots: tuple[Spot, ...]
    accent: "Accent | None" = None
    support_blocker: Mesh | None = None  # turns supports on, everywhere but inside this
    brim: float = 0  # mm wide
    swap: Swap | None = None
    takes_purge: bool = False  # into its infill

    @property
    def poses(self) -> list[Floats]:
        """A 4 x 4 matrix for each copy, from the mesh's own place to its place on the bed."""
        x, y, _ = self.mesh.bounds.mean(axis=0)
        return [pose(s.x, s.y, 0, 90 if s.turned else 0) @ pose(-x, -y, 0) for s in self.spots]


@dataclass(frozen=True)
class Plate:
    name: str  # the file's, without .3mf
    items: tuple[Item, ...]
    parts: tuple[Part, ...] = ()  # the catalog's entry for each item
    tower: Tower | None = None  # the room that is left for a wipe tower
    warnings: tuple[str, ...] = ()

    def with_swaps(self) -> "Plate":
        """For a printer with one filament: a spool swap instead of an inlay, where there is one."""
        items = (replace(item, accent=None) if item.swap else item for item in self.items)
        return replace(self, items=tuple(items))


def pose(x: float, y: float, z: float, turn: float = 0) -> Floats:
    """Turn about the Z axis by so many degrees, then shift."""
    cos, sin = round(math.cos(math.radians(turn)), 12), round(math.sin(math.radians(turn)), 12)
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, 1, z], [0, 0, 0, 1]], float)


def by_plate(parts: Iterable[Part]) -> dict[str, list[Part]]:
    result: dict[str, list[Part]] = {}
    for part in parts:
        if part.plate:
            result.setdefault(part.plate, []).append(part)
    return result


def lay_out(
    maker: "Maker",
    parts: Iterable[Part],
    bed: Bed | None = None,
    towers: Sequence[TowerRule] | None = None,
) -> list[Plate]:
    """In the order of `parts`. Copies may take several plates.

    The bed and the slicers' rules for a wipe tower are by default those of the design's printer.
    """
    bed = bed or maker.design.printer.print_bed
    towers = usual_rules(maker.design.printer) if towers is None else towers
    plates = []
    for name, members in by_plate(parts).items():
        members = [with_brim(part, maker.make(part).mesh) for part in members]
        sizes = [_footprint(part, maker.make(part).mesh) for part in members]
        has_accent = any(maker.make(part).accent for part in members)
        rules = [rule for rule in towers if has_accent or rule.always]
        what = name if len(members) > 1 else members[0].name
        layout, tower = arrange(what, sizes, members[0].copies, bed, rules)
        for number, spots in enumerate(layout, 1):
            items = (_item(maker, *pair) for pair in zip(members, spots, strict=True))
            numbered = name if number == 1 else f"{name}-plate{number}"
            plate = Plate(numbered, tuple(items), tuple(members), tower)
            plates.append(_without_tower(plate) if has_accent and rules and not tower else plate)
    return plates


def _without_tower(plate: Plate) -> Plate:
    part = plate.parts[0]
    result = "Its second colour comes from a spool swap" if part.swap else "Turn the tower off"
    warning = f"The bed has no room for a wipe tower beside the {part.name}. {result}."
    return replace(plate.with_swaps(), warnings=(warning,))


def arrange(
    name: str, sizes: list[Extents], copies: int, bed: Bed, rules: Sequence[TowerRule] = ()
) -> tuple[Layout, Tower | None]:
    """Several parts or the copies of one, with a tower if there are rules and there is room.

    Slicers centre a file that has no settings, and leave the tower where it usually stands. So the
    parts stay centred and go round it, and the tower moves only if a project can say so or they
    cannot.
    """

    def on(free: Bed, centred: bool = False) -> Layout:
        if copies > 1:
            return [[spots] for spots in grid(name, sizes[0], copies, free, centred)]
        spots = shelves(name, sizes, ROW, free)
        if centred and spots != shelves(name, sizes, ROW, bed):
            return []
        return [[[spot] for spot in spots]]

    alone = on(bed)  # refuses what is too large even without a tower
    if not rules:
        return alone, None
    height, found = max(size[2] for size in sizes), list[tuple[Layout, Tower]]()
    usual = [rule.usual(height).centred(rule.bed, bed) for rule in rules]
    places = [tower.centred(rules[0].bed, bed) for tower in rules[0].places(height)]
    if usual[0] in places:
        with suppress(InputError):
            if layout := on(bed.without(*(tower.room for tower in usual)), centred=True):
                found.append((layout, usual[0]))
    if not found or rules[0].movable:
        for tower in places:
            with suppress(InputError):
                found.append((on(bed.without(tower.room)), tower))
    return min(found, key=lambda option: len(option[0])) if found else (alone, None)


def with_brim(part: Part, mesh: Mesh) -> Part:
    if not isinstance(part.recipe, TokenRecipe) or part.copies == 1:
        return part
    is_small = mesh.manifold.slice(0.01).area() < SMALL_FIRST_LAYER
    return replace(part, brim=TOKEN_BRIM) if is_small else part


def _footprint(part: Part, mesh: Mesh) -> Extents:
    """With the brim, since brims that joined would let a loose part peel off its neighbours."""
    if not part.brim:
        return mesh.extents
    first_layer = mesh.vertices[mesh.vertices[:, 2] < 0.01]
    reach = np.abs(first_layer - mesh.bounds.mean(axis=0)).max(axis=0) + part.brim
    width, depth, height = mesh.extents
    return max(width, 2 * float(reach[0])), max(depth, 2 * float(reach[1])), height


def _item(maker: "Maker", part: Part, spots: list[Spot]) -> Item:
    made = maker.make(part)
    # With supports there is no common file, and a token to try should not cost two colours.
    accent = None if made.support_blocker and part.purpose == "spare" else made.accent
    extras = accent, made.support_blocker, part.brim, part.swap, _hides_purge(part, made)
    zones = tuple(zone.for_body(made.body) for zone in part.zones)
    return Item(part.name, made.mesh, part.color, zones, tuple(spots), *extras)


def _hides_purge(part: Part, made: "Made") -> bool:
    """Mixed colours in the infill would show through walls that are lighter than they are.

    So the accent must be the lighter colour, and too thin to have infill of its own.
    """
    if not (made.accent and made.shape and (made.shape.fit == "relief" or made.shape.text)):
        return False
    return lightness(made.accent.color) >= lightness(part.color)


def place(name: str, extents: Extents, bed: Bed) -> Spot:
    """As near the middle as the part fits, turned if need be. Refuses a part that does not fit."""
    if spots := bed.spots_for(extents):
        return spots[0]
    excluded = " with its excluded areas" if bed.excluded else ""
    sides = zip(extents, (bed.width, bed.depth, bed.height), strict=True)
    enough = ",".join(f"{max(10 * math.ceil(side / 10 + 0.5), has):g}" for side, has in sides)
    cause = (
        f"The {name} is {extents[0]:.1f} x {extents[1]:.1f} x {extents[2]:.1f} mm, too large for "
        f"the printer's bed of {bed}{excluded}."
    )
    larger = f"If your printer is larger, name it with --printer or --set printer.bed=[{enough}]."
    raise InputError(Problem(cause, ["printer.bed"], terminal=larger))


def grid(
    name: str, extents: Extents, count: int, bed: Bed, centred: bool = False
) -> list[list[Spot]]:
    """`count` copies, on as few plates as will do, each in the squarest grid that holds it.

    With `centred`, a slicer that centres a plate does not move it, and there may be no plates.
    """
    width, depth = extents[:2]
    max_columns = int((bed.width - 2 * EDGE + GAP) // (width + GAP))
    max_rows = int((bed.depth - 2 * EDGE + GAP) // (depth + GAP))
    shapes = sorted(
        product(range(1, max_columns + 1), range(1, max_rows + 1)),
        key=lambda shape: (max(shape), shape[0] < shape[1], min(shape)),
    )
    x, y = bed.middle

    @cache
    def free_cells(columns: int, rows: int) -> list[Spot]:
        """From the middle outwards: corners stay empty, where a bed is coolest and least level."""
        centres = [
            (x + (i - (columns - 1) / 2) * (width + GAP), y + (j - (rows - 1) / 2) * (depth + GAP))
            for j in range(rows)
            for i in range(columns)
        ]
        centres.sort(key=lambda centre: round(math.dist(centre, (x, y)), 6))
        return [Spot(*centre) for centre in centres if bed.is_free(centre, width, depth)]

    def is_centred(spots: list[Spot]) -> bool:
        xs, ys = [spot.x for spot in spots], [spot.y for spot in spots]
        return math.dist((min(xs) + max(xs), min(ys) + max(ys)), (2 * x, 2 * y)) < 1e-6

    def cells(most: int) -> list[Spot]:
        for wanted, shape in product(range(most, 0, -1), shapes):
            spots = free_cells(*shape)[:wanted] if math.prod(shape) >= wanted else []
            if len(spots) == wanted and (not centred or is_centred(spots)):
                return sorted(spots, key=lambda spot: (spot.y, spot.x))
        return [] if centred else [alone]

    alone = place(name, extents, bed)
    plates: list[list[Spot]] = []
    while count > 0:
        plates.append(cells(count))
        if not plates[-1]:
            return []
        count -= len(plates[-1])
    return plates


def shelves(name: str, sizes: list[Extents], columns: int, bed: Bed) -> list[Spot]:
    """Parts of different sizes in rows of `columns`, close together."""
    spots, front, widest = [], 0.0, 0.0
    for start in range(0, len(sizes), columns):
        row = sizes[start : start + columns]
        width = sum(size[0] + GAP for size in row) - GAP
        depth, left = max(size[1] for size in row), -width / 2
        for size in row:
            spots.append((left + size[0] / 2, front + depth / 2))
            left += size[0] + GAP
        front, widest = front + depth + GAP, max(widest, width)
    whole = place(name, (widest, front - GAP, max(size[2] for size in sizes)), bed)
    centred = [(x, y - (front - GAP) / 2) for x, y in spots]
    turned = [(-y, x) for x, y in centred] if whole.turned else centred
    return [Spot(whole.x + x, whole.y + y, whole.turned) for x, y in turned]
