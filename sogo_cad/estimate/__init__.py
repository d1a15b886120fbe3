"""Filament and printing time without a slicer. docs/evidence/cost.md has the method."""

from dataclasses import dataclass

from sogo_cad.design import Design
from sogo_cad.estimate.layers import layers_of
from sogo_cad.estimate.machines import MACHINES, plastic, printing_time
from sogo_cad.geometry import Cache
from sogo_cad.parameters.printer import DENSITY
from sogo_cad.plates import Plate
from sogo_cad.problems import Problem


@dataclass(frozen=True)
class Cost:
    grams: float
    seconds: int

    def __str__(self) -> str:
        hours = self.seconds / 3600
        if hours >= 10:
            return f"{self.grams:.0f} g, {hours:.0f} h"
        if hours >= 1:
            return f"{self.grams:.0f} g, {hours:.1f} h"
        return f"{self.grams:.0f} g, {self.seconds / 60:.0f} min"


def plate_cost(plate: Plate, design: Design, cache: Cache) -> Cost:
    printer, grams, stacks = design.printer, 0.0, []
    for part, item in zip(plate.parts, plate.items, strict=True):
        layers, copies = layers_of(item.mesh, item.zones, printer.nozzle, cache), len(item.spots)
        grams += copies * plastic(layers) * DENSITY[part.material] / 1000
        stacks.append((layers, copies))
    return Cost(round(grams, 1), round(printing_time(stacks, MACHINES[printer.speed_class])))


def assumption(design: Design) -> str:
    printer = design.printer
    return Problem(
        f"It assumes {MACHINES[printer.speed_class].example} (<printer.speed> is "
        f"{printer.speed_class}) with a {printer.nozzle:g} mm nozzle, and leaves out heating, "
        "brims, supports and purging.",
        ["printer.speed"],
    )
