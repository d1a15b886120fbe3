"""The [printer] section."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator

from sogo_cad.parameters.beds import NAMED_PRINTERS, PRINTERS, Bed, Rectangle
from sogo_cad.parameters.declaration import number, parameter
from sogo_cad.parameters.values import (
    MAX_BED,
    BedSize,
    FileName,
    Length,
    Percent,
    Ratio,
    Section,
    read_choice,
    read_list,
    read_number,
)

__all__ = [
    "DENSITY",
    "MACHINE_KEYS",
    "MATERIALS",
    "PRINTERS",
    "PROJECT_KEYS",
    "SPEEDS",
    "Bed",
    "Material",
    "Printer",
]

# g/cm³, as in the slicers' profiles for generic filament.
DENSITY = {"pla": 1.24, "petg": 1.27, "abs": 1.04, "asa": 1.07}
MATERIALS = tuple(DENSITY)
SPEEDS = ("slow", "medium", "fast")
# These describe one machine, so naming another printer unsets them.
MACHINE_KEYS = ("bed", "origin", "excluded", "speed", "max_layer_height", "project")
PROJECT_KEYS = ("nozzle", "layer_height", "first_layer_height")  # and these, after a project
MAX_EXCLUDED = 32


def _read_coordinates(value: object) -> list[float]:
    """From a list, a list of lists, or text with commas."""
    words = [word for entry in read_list(value) for word in read_list(entry)]
    coordinates = [read_number(word, "mm") for word in words]
    if any(abs(coordinate) > MAX_BED for coordinate in coordinates):
        raise ValueError(f"lies off any bed. Use -{MAX_BED} to {MAX_BED} mm.")
    return coordinates


def _read_origin(value: object) -> list[float]:
    if len(point := _read_coordinates(value)) != 2:
        raise ValueError("is not a point. Write it as [-110, -110].")
    return point


def _read_excluded(value: object) -> list[list[float]]:
    numbers = _read_coordinates(value)
    areas = [numbers[start : start + 4] for start in range(0, len(numbers), 4)]
    if len(numbers) % 4 or any(area[0] >= area[2] or area[1] >= area[3] for area in areas):
        raise ValueError("is not a list of [left, front, right, back], such as [[0, 0, 18, 28]].")
    if len(areas) > MAX_EXCLUDED:
        raise ValueError(f"has too many areas. Join them into {MAX_EXCLUDED} or fewer.")
    return areas


def _read_name(value: object) -> str:
    """Our name for a printer, or the one that its slicer gives it, such as "Bambu Lab P1S"."""
    if isinstance(value, str) and value in PRINTERS:  # a miss below searches for a likely spelling
        return value
    models = {model: name for name, known in NAMED_PRINTERS.items() for model in known.models}
    with suppress(ValueError):
        return models[read_choice(models)(value)]
    try:
        return read_choice(PRINTERS)(value)
    except ValueError as error:
        raise ValueError(
            f"{error}\nFor any other printer, give --printer a project saved in your slicer, or "
            "set printer.bed."
        ) from None


Speed = Annotated[str, BeforeValidator(read_choice(SPEEDS))]
Material = Annotated[str, BeforeValidator(read_choice(MATERIALS))]
PrinterName = Annotated[str, BeforeValidator(_read_name)]


class Printer(Section):
    name: PrinterName = parameter(
        "generic",
        "Printer",
        "The printer, for its bed and its speed",
        choices=tuple(PRINTERS),
        flags=("--printer",),
    )
    material: Material = parameter(
        "pla",
        "Board and case material",
        "The tokens' too, unless a player has another",
        choices=MATERIALS,
    )
    bed: BedSize | None = parameter(
        None, "Bed size", "Width, depth and height in mm. Unset: the named printer's"
    )
    origin: Annotated[tuple[float, float], BeforeValidator(_read_origin)] | None = parameter(
        None,
        "Bed origin",
        "X and Y of the bed's front left corner. Unset: 0, 0 if the bed's size is set",
    )
    excluded: Annotated[tuple[Rectangle, ...], BeforeValidator(_read_excluded)] | None = parameter(
        None,
        "Excluded areas",
        "Areas kept free, each as left, front, right, back. Unset: none if the bed's size is set",
    )
    speed: Speed | None = parameter(
        None, "Speed", "For the time estimate. Unset: the named printer's", choices=SPEEDS
    )
    project: FileName | None = parameter(
        None,
        "Saved project",
        "A project saved in your slicer. The whole set then comes as one, with its settings",
        "file",
    )
    nozzle: Length = number(0.4, "Nozzle", "Nozzle diameter", (0.2, 0.8), "mm")
    layer_height: Length = number(
        0.2, "Layer height", "Layer height; the 3MF files set it", (0.04, 0.4), "mm"
    )
    first_layer_height: Length = number(
        0.2, "First layer height", "First layer height in your slicer", (0.04, 0.5), "mm"
    )
    max_layer_height: Length | None = number(
        None,
        "Thickest layer",
        "For the walls of the case. Unset: the named printer's",
        (0.04, 1),
        "mm",
    )
    friction: Ratio | None = number(None, "Friction", "Friction between token and pole", (0.01, 2))
    hole_error: Length | None = number(
        None, "Hole error", "Error of a hole's diameter; negative is too small", (-3, 3), "mm"
    )
    outer_error: Length | None = number(
        None, "Outer error", "Error of an outer size; positive is too large", (-3, 3), "mm"
    )
    height_error: Length | None = number(
        None, "Height error", "Added to the height of every print", (-3, 3), "mm"
    )
    z_scale_error: Percent | None = number(
        None, "Z scale error", "Stretch of all heights; positive is too tall", (-10, 10), "%"
    )
    shrinkage: Percent | None = number(
        None, "Shrinkage", "Of the board's material, in X and Y", (-5, 5), "%"
    )
    elephant_foot: Length | None = number(
        None,
        "Elephant foot",
        "Bulge of the first layer on each side, after the slicer's allowance",
        (-0.5, 1.5),
        "mm",
    )
    thread_error: Length | None = number(
        None,
        "Thread error",
        "Added to the hole error in threads: negative for rough ones",
        (-4, 3),
        "mm",
    )
    part_spread: Length | None = number(
        None, "Part spread", "Standard deviation of sizes from part to part", (0.001, 0.5), "mm"
    )

    @property
    def print_bed(self) -> Bed:
        bed = Bed(*self.bed) if self.bed else PRINTERS[self.name]
        excluded = bed.excluded if self.excluded is None else self.excluded
        return replace(bed, origin=self.origin or bed.origin, excluded=excluded)

    @property
    def thickest_layer(self) -> float:
        """Without a key, the least that the stock profiles of such a printer allow."""
        if self.max_layer_height:
            return min(self.max_layer_height, 0.75 * self.nozzle)
        if self.name.startswith("bambu"):
            return 0.7 * self.nozzle
        # Prusa's MK2S to MINI: 0.15, 0.25 and 0.35 mm for nozzles of 0.25, 0.4 and 0.6 mm.
        return math.floor(12.5 * self.nozzle + 1e-6) / 20

    @property
    def speed_class(self) -> str:
        """Slow is like an Ender-3, medium like a Prusa MK3S, and fast has input shaping."""
        return self.speed or NAMED_PRINTERS[self.name].speed
