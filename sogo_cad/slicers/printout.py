"""One plate's G-code as the measurements need it, in no one slicer's terms."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from sogo_cad.slicers.gcode import Program
from sogo_cad.slicers.moves import Moves

ENDS = 1_000_000  # characters at each end of the G-code in which settings and totals are sought

Point = tuple[float, float]


class Control(Enum):
    """Something in a slicer that can spoil a part."""

    MIRROR = auto()
    SCALE = auto()
    XY_COMPENSATION = auto()
    HOLE_COMPENSATION = auto()
    INFILL = auto()
    WALLS = auto()
    LAYER_HEIGHT = auto()
    SUPPORTS = auto()
    SURFACE = auto()  # fuzzy skin, and coarse curves
    SKIRT = auto()
    TOWER = auto()
    VASE = auto()
    SKINS = auto()  # the solid layers at the top and the bottom
    FLOW = auto()
    TEMPERATURE = auto()
    Z_OFFSET = auto()
    CUSTOM_CODE = auto()
    SWAP = auto()  # of spools


# For each control that a slicer has: where the user finds it, and then its keys.
Controls = Mapping[Control, tuple[str, ...]]


class Pattern(Enum):
    """Infill patterns, as far as they differ in how a small sample of them reads."""

    LINES = auto()  # one direction in a layer
    GRID = auto()  # two
    HONEYCOMB = auto()
    OTHER = auto()  # taken to be three
    UNKNOWN = auto()


@dataclass(frozen=True)
class Filament:
    volume_per_feed: float = math.pi / 4 * 1.75**2  # mm³ in one unit of E
    flow: float = 1  # the slicer's factor on it, which evens out the flow and widens no line
    enlargement: tuple[float, float] = (1, 1)  # across and upwards, against shrinkage
    material: str = ""  # as the slicer names it, if it does
    temperature: float | None = None  # °C


@dataclass(frozen=True)
class StatedSettings:
    slicer: str
    controls: Controls
    values: Mapping[str, str]  # those that the G-code states
    filaments: tuple[Filament, ...] = (Filament(),)
    pattern: Pattern = Pattern.UNKNOWN
    infill_angle: float = 45
    combined_infill: bool = False  # lines that are several layers high
    round_lines: bool = True  # at their sides, so that they fill less than their width
    xy_moves_holes: bool = True  # or else XY compensation is for outer walls alone
    bed: tuple[Point, ...] = ()
    extruder_offset: Point = (0, 0)  # from a position in the G-code to its place on the bed
    z_offset: float = 0
    states_widths: bool = True  # or else they are worked out from the feed

    def filament(self, tool: int) -> Filament:
        return self.filaments[tool if tool < len(self.filaments) else 0]

    def switched_on(self, control: Control) -> list[str]:
        """Those of its keys that the G-code states to be on, as "key = value"."""
        keys = self.controls.get(control, ())[1:]
        return [f"{k} = {self.values[k][:40]}" for k in keys if is_on(self.values.get(k, ""))]

    def in_words(self, control: Control) -> str:
        stated = ", ".join(self.switched_on(control))
        return self.controls[control][0] + (f" (now {stated})" if stated else "")


@dataclass(frozen=True)
class Printout:
    """One plate's G-code, read. The totals are None where it does not state them."""

    program: Program
    settings: StatedSettings
    seconds: int | None
    grams: float | None
    volume: float | None  # of the filament, in cm³

    @property
    def moves(self) -> Moves:
        return self.program.moves


def ends(gcode: bytes) -> str:
    """The head and the foot of the G-code."""
    if len(gcode) > 2 * ENDS:
        gcode = gcode[:ENDS] + b"\n" + gcode[-ENDS:]
    return gcode.decode(errors="replace").replace("\r", "\n")


def listed(text: str) -> dict[str, str]:
    """The comments of the form `; key = value`."""
    pairs = re.findall(r"\n; ([^\n=]{1,100}) = (.*)", "\n" + text)
    return {key: value.strip() for key, value in pairs}


def numbers(text: str) -> list[float]:
    """Those in a list such as `1.75,1.75` or `0x0,200x0`. Anything else in it is passed over."""
    found = []
    for word in re.split("[,;x]", text[:10_000]):
        try:
            found.append(float(word.strip(' "%')))
        except ValueError:
            continue
    return [number for number in found if abs(number) < 1e9]


def first_number(text: str, default: float) -> float:
    return next(iter(numbers(text)), default)


def entry(text: str, index: int) -> str:
    """Of a list with one entry for each filament. One that is too short gives its first."""
    entries = re.split("[,;]", text[:10_000])
    return entries[index if index < len(entries) else 0].strip(' "')


def points(text: str) -> tuple[Point, ...]:
    values = numbers(text)
    return tuple(zip(values[::2], values[1::2], strict=False))


def is_on(text: str) -> bool:
    """Whether a setting, or any entry of its list, is something other than off or zero."""
    for entry in re.split("[,;]", text):
        entry = entry.strip(' "').removesuffix("%").lower()
        try:
            if float(entry):
                return True
        except ValueError:
            if entry not in ("", "none", "nil", "false", "disabled_fuzzy"):
                return True
    return False


def seconds_in(text: str) -> int | None:
    """Of a time such as `1d 2h 3m 4s`."""
    units = {"d": 86400, "h": 3600, "m": 60, "s": 1}
    found = re.findall(r"([0-9]{1,9})([dhms])", text[:100])
    return sum(int(count) * units[unit] for count, unit in found) if found else None
