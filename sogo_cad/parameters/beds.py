"""Print beds and named printers, from the profiles of PrusaSlicer, OrcaSlicer and Cura."""

import math
from dataclasses import dataclass, replace

Rectangle = tuple[float, float, float, float]  # left, front, right, back
Point = tuple[float, float]
Extents = tuple[float, float, float]

CLEAR = 0.1  # mm between a part and an excluded area


@dataclass(frozen=True)
class Spot:
    """The bed position of the middle of a part's footprint."""

    x: float
    y: float
    turned: bool = False  # by 90°


@dataclass(frozen=True)
class Bed:
    width: float
    depth: float
    height: float
    origin: Point = (0, 0)  # the front left corner
    excluded: tuple[Rectangle, ...] = ()

    def __str__(self) -> str:
        return f"{self.width:g} x {self.depth:g} x {self.height:g} mm"

    @property
    def middle(self) -> Point:
        return self.origin[0] + self.width / 2, self.origin[1] + self.depth / 2

    def is_free(self, centre: Point, width: float, depth: float) -> bool:
        (x, y), (middle_x, middle_y) = centre, self.middle
        inside = (
            abs(x - middle_x) <= (self.width - width) / 2 + 1e-6
            and abs(y - middle_y) <= (self.depth - depth) / 2 + 1e-6
        )
        return inside and not any(
            left < x + width / 2
            and x - width / 2 < right
            and front < y + depth / 2
            and y - depth / 2 < back
            for left, front, right, back in self.excluded
        )

    def has_room(self, area: Rectangle) -> bool:
        left, front, right, back = area
        return self.is_free(((left + right) / 2, (front + back) / 2), right - left, back - front)

    def without(self, *areas: Rectangle) -> "Bed":
        return replace(self, excluded=(*self.excluded, *areas))

    def spots_for(self, extents: Extents) -> list[Spot]:
        """Where a part fits: in the middle, or beside an excluded area. The best comes first."""
        if extents[2] > self.height:
            return []
        spots = []
        for turned in (False, True):
            width, depth = (extents[1], extents[0]) if turned else extents[:2]
            xs, ys = [self.middle[0]], [self.middle[1]]
            for left, front, right, back in self.excluded:
                xs += [right + CLEAR + width / 2, left - CLEAR - width / 2]
                ys += [back + CLEAR + depth / 2, front - CLEAR - depth / 2]
            free = [(x, y) for x in xs for y in ys if self.is_free((x, y), width, depth)]
            spots += [Spot(x, y, turned) for x, y in free]
        # The middle is best even if turned, as slicers centre a file that has no profile.
        return sorted(spots, key=lambda spot: math.dist((spot.x, spot.y), self.middle))

    def holds(self, extents: Extents) -> bool:
        return bool(self.spots_for(extents))


@dataclass(frozen=True)
class NamedPrinter:
    bed: Bed
    models: tuple[str, ...]  # its `printer_model` in the slicers' profiles
    speed: str = "fast"


_BAMBU_CUTTER = Bed(256, 256, 250, excluded=((0, 0, 18, 28),))  # the filament cutter's corner
_BAMBU_TWO_NOZZLES = Bed(300, 320, 320, origin=(25, 0))  # what both nozzles reach

# Where the slicers disagree about a bed, it is the area that all of them allow.
NAMED_PRINTERS = {
    "generic": NamedPrinter(Bed(220, 220, 250), (), "slow"),
    "prusa-mini": NamedPrinter(Bed(180, 180, 180), ("MINI", "MINIIS", "Prusa MINI"), "medium"),
    "prusa-mk3s": NamedPrinter(Bed(250, 210, 210), ("MK3", "MK3S", "Prusa MK3S"), "medium"),
    "prusa-mk4": NamedPrinter(Bed(250, 210, 220), ("MK4", "MK4IS", "Prusa MK4")),
    "prusa-mk4s": NamedPrinter(Bed(250, 210, 220), ("MK4S", "Prusa MK4S")),
    "prusa-core-one": NamedPrinter(Bed(250, 220, 270), ("COREONE", "Prusa CORE One")),
    "prusa-core-one-l": NamedPrinter(Bed(300, 300, 330), ("COREONEL", "Prusa CORE One L")),
    "prusa-xl": NamedPrinter(Bed(360, 360, 360), ("XLIS", "XL2IS", "XL5IS", "Prusa XL")),
    "bambu-a1-mini": NamedPrinter(Bed(180, 180, 180), ("Bambu Lab A1 mini",)),
    "bambu-a1": NamedPrinter(Bed(256, 256, 256), ("Bambu Lab A1",)),
    "bambu-a2l": NamedPrinter(Bed(330, 320, 325), ("Bambu Lab A2L",)),
    "bambu-p1p": NamedPrinter(_BAMBU_CUTTER, ("Bambu Lab P1P",)),
    "bambu-p1s": NamedPrinter(_BAMBU_CUTTER, ("Bambu Lab P1S",)),
    "bambu-p2s": NamedPrinter(Bed(256, 256, 256), ("Bambu Lab P2S",)),
    "bambu-x1c": NamedPrinter(_BAMBU_CUTTER, ("Bambu Lab X1 Carbon",)),
    "bambu-h2s": NamedPrinter(Bed(340, 320, 340), ("Bambu Lab H2S",)),
    "bambu-h2d": NamedPrinter(_BAMBU_TWO_NOZZLES, ("Bambu Lab H2D",)),
    "bambu-h2c": NamedPrinter(_BAMBU_TWO_NOZZLES, ("Bambu Lab H2C",)),
    # PrusaSlicer starts at 3, OrcaSlicer ends at 220, and Cura keeps 9.5 mm free for the clips.
    "ender-3": NamedPrinter(Bed(217, 210.5, 250, (3, 9.5)), ("ENDER3", "Creality Ender-3"), "slow"),
    "ender-3-pro": NamedPrinter(
        Bed(217, 217, 250, (3, 3)), ("ENDER3PRO", "Creality Ender-3 Pro"), "slow"
    ),
    "ender-3-v2": NamedPrinter(
        Bed(210, 220, 250, (5, 0)), ("ENDER3V2", "Creality Ender-3 V2"), "slow"
    ),
    "ender-3-v3-se": NamedPrinter(Bed(220, 220, 250), ("Creality Ender-3 V3 SE",), "medium"),
    "ender-3-v3-ke": NamedPrinter(Bed(220, 220, 245), ("Creality Ender-3 V3 KE",)),
    "creality-hi": NamedPrinter(Bed(260, 260, 300), ("Creality Hi",)),
    "creality-k1": NamedPrinter(Bed(220, 220, 250), ("Creality K1",)),
    "creality-k1c": NamedPrinter(Bed(220, 220, 250), ("Creality K1C",)),
    "creality-k2": NamedPrinter(Bed(260, 260, 260), ("Creality K2",)),
    "creality-k2-plus": NamedPrinter(Bed(350, 350, 350), ("Creality K2 Plus",)),
    "anycubic-kobra-3": NamedPrinter(Bed(251, 251, 260, (2, 2)), ("Anycubic Kobra 3",)),
    "anycubic-kobra-s1": NamedPrinter(Bed(250, 250, 250), ("Anycubic Kobra S1",)),
    "elegoo-centauri-carbon": NamedPrinter(
        Bed(256, 256, 256, excluded=((246, 0, 256, 20),)), ("Elegoo Centauri Carbon",)
    ),
    "elegoo-neptune-4": NamedPrinter(Bed(230, 230, 265), ("Elegoo Neptune 4",)),
    "flashforge-adventurer-5m": NamedPrinter(
        Bed(220, 220, 220, (-110, -110)),
        ("Flashforge Adventurer 5M", "Flashforge Adventurer 5M Pro"),
    ),
    "qidi-q1-pro": NamedPrinter(
        Bed(245, 245, 240, excluded=((25, 240, 115, 245), (208, 240, 245, 245))), ("Qidi Q1 Pro",)
    ),
    "snapmaker-u1": NamedPrinter(Bed(270, 270, 270, (0.5, 1)), ("Snapmaker U1",)),
    "sovol-sv06-ace": NamedPrinter(Bed(220, 220, 250), ("Sovol SV06 ACE",)),
}
PRINTERS = {name: printer.bed for name, printer in NAMED_PRINTERS.items()}
