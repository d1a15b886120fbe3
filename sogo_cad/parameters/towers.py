"""Wipe towers: how large slicers make them, and where they put them.

The sizes follow Bambu Studio's own estimate, which also covers PrusaSlicer's tower.
"""

import math
from dataclasses import dataclass, replace

from sogo_cad.parameters.beds import PRINTERS, Bed, Point, Rectangle
from sogo_cad.parameters.printer import Printer

CLEAR = 4.0  # mm round the brim, since a tower's ribs and lines overstep its stated size
RIB = 8.0  # mm wide
BAMBU_EDGE = 15.0  # Bambu Studio and OrcaSlicer push a tower this far from the bed's edges
PRIME_VOLUME = 45.0  # mm³ for each change, where the rest of the purge goes down a chute
PURGE_VOLUME = 140.0  # and where all of it goes into the tower
RAMMING = 60.0  # mm³ more, to shape the tip of the filament that leaves
BAMBU_CORNER, PRUSA_CORNER = (165.0, 250.0), (180.0, 140.0)


@dataclass(frozen=True)
class Tower:
    x: float  # the front left corner, as slicers state it
    y: float
    room: Rectangle  # what it needs, with its brim

    def moved(self, x: float, y: float) -> "Tower":
        left, front, right, back = self.room
        return Tower(self.x + x, self.y + y, (left + x, front + y, right + x, back + y))

    def centred(self, own: Bed, other: Bed) -> "Tower":
        """With its room as a plate for `other` meets it, which a slicer centres on `own`."""
        shift = other.middle[0] - own.middle[0], other.middle[1] - own.middle[1]
        return replace(self, room=self.moved(*shift).room)


@dataclass(frozen=True)
class TowerRule:
    """What one slicer does on one printer."""

    bed: Bed
    corner: Point  # unless that is too near an edge
    area: float  # mm² of one layer
    width: float | None = None  # None is a square with ribs
    brim: float = 3.0
    edge: float = 0.0
    fixed_y: bool = False  # whatever a project says
    movable: bool = False  # we write the project, and so the tower's place
    always: bool = False  # also on a plate in one colour

    def usual(self, height: float) -> Tower:
        """For parts of this height, in a file that has no settings."""
        return self._at(*self.corner, height)

    def places(self, height: float) -> list[Tower]:
        """The usual one and the bed's corners, as far as they are free."""
        ys = [self.corner[1]] if self.fixed_y else [math.inf, -math.inf]
        corners = [self._at(x, y, height) for y in ys for x in (-math.inf, math.inf)]
        return [tower for tower in (self.usual(height), *corners) if self.bed.has_room(tower.room)]

    def _at(self, x: float, y: float, height: float) -> Tower:
        # A tall tower is thicker and has a wider brim, so that it does not topple.
        least = 5 + max(0.158 * (height - 5), 0.2 * height - 15)
        pad = max(self.brim, min(0.08 * height, 8)) + CLEAR
        if self.width:
            width, depth = self.width, max(self.area / self.width, least)
        else:
            width = depth = max(math.sqrt(self.area), least) + RIB / math.sqrt(2)
        (left, front), edge = self.bed.origin, max(self.edge, pad)
        x = round(max(min(x, left + self.bed.width - edge - width - 0.1), left + edge + 0.1), 1)
        y = round(max(min(y, front + self.bed.depth - edge - depth - 0.1), front + edge + 0.1), 1)
        return Tower(x, y, (x - pad, y - pad, x + width + pad, y + depth + pad))


def bambu_rule(name: str, bed: Bed, layer: float) -> TowerRule:
    """With stock settings. Where the bed moves in Y, the tower stands at the left."""
    # With two nozzles, a layer primes both, and the one that leaves is rammed.
    volume = 2 * PRIME_VOLUME + 12 if name in ("bambu-h2d", "bambu-h2c") else PRIME_VOLUME
    is_a2l = name == "bambu-a2l"
    x, y = BAMBU_CORNER
    corner = (0 if name.startswith("bambu-a") else x, 160 if is_a2l else y)
    return TowerRule(bed, corner, 1.5 * volume / layer, edge=BAMBU_EDGE, fixed_y=is_a2l)


def prusa_rule(bed: Bed, layer: float, purge: float = PURGE_VOLUME) -> TowerRule:
    return TowerRule(bed, PRUSA_CORNER, (purge + RAMMING) * 1.2 / layer, width=60, brim=2)


def usual_rules(printer: Printer) -> tuple[TowerRule, ...]:
    """Of the slicers in which the files for this printer are likely to be opened."""
    name, bed, layer = printer.name, printer.print_bed, printer.layer_height
    if name.startswith(("prusa-mini", "ender-3")):  # no filament changer is made for them
        return ()
    if name.startswith("bambu"):
        return (bambu_rule(name, bed, layer),)
    if name.startswith("prusa"):
        return (prusa_rule(bed, layer),)
    if name == "generic" and not printer.bed:  # the commonest printers with a filament changer
        others = "bambu-p1s", "bambu-a1", "bambu-h2d"
        bambu = (bambu_rule(other, PRINTERS[other], layer) for other in others)
        return prusa_rule(PRINTERS["prusa-mk4s"], layer), *bambu
    # Other makers' slicers descend from OrcaSlicer.
    orca = replace(prusa_rule(bed, layer), edge=BAMBU_EDGE)
    rules = replace(orca, corner=BAMBU_CORNER), replace(orca, corner=(0, BAMBU_CORNER[1]))
    return (prusa_rule(bed, layer), *rules) if name == "generic" else rules
