"""Filament and printing time without a slicer. docs/evidence/cost.md has the method."""

from collections.abc import Sequence
from dataclasses import dataclass

from sogo_cad.estimate.layers import Layers, layers_of, layers_reached
from sogo_cad.estimate.machines import Machine, infill_at, plastic, printing_time
from sogo_cad.geometry import Cache
from sogo_cad.parameters.changers import Changer
from sogo_cad.parameters.printer import DENSITY
from sogo_cad.plates import Item, Plate

# Set by hand. In mm³: a wipe tower's brim and foot, and its wall in each layer.
TOWER_BASE, TOWER_WALL = 150.0, 10.0
IDLE_LAYER, IDLE_SECONDS = 15.0, 2.0  # one of its layers without a change, and the way there
# Set by hand: no slicer counts a spool swap.
SWAP_PURGE, SWAP_SECONDS = 150.0, 120.0


@dataclass(frozen=True)
class Cost:
    grams: float
    seconds: int
    purge: float = 0  # of the grams, with the wipe tower
    changes: int = 0  # of filament, that the printer makes by itself

    def __str__(self) -> str:
        hours = self.seconds / 3600
        if hours >= 10:
            return f"{self.grams:.0f} g, {hours:.0f} h"
        if hours >= 1:
            return f"{self.grams:.0f} g, {hours:.1f} h"
        return f"{self.grams:.0f} g, {self.seconds / 60:.0f} min"


@dataclass(frozen=True)
class Setup:
    """The printer, as far as it decides a cost."""

    machine: Machine
    nozzle: float
    changer: Changer | None  # without one, accents are left out or come from a spool swap


def plate_cost(plate: Plate, setup: Setup, cache: Cache) -> Cost:
    changer, stacks = setup.changer, []
    for item in plate.items:
        filaments = (item.accent.main, item.accent.mesh) if item.accent and changer else ()
        layers = layers_of(item.mesh, item.zones, setup.nozzle, cache, filaments)
        stacks.append((layers, len(item.spots)))
    # The parts of a plate are of one material, and in two colours they are copies of one.
    first, density = plate.items[0], DENSITY[plate.parts[0].material] / 1000
    purges, waste, seconds = {}, 0.0, printing_time(stacks, setup.machine)
    if changer:
        purges = _purges(first, stacks[0][0], changer)
        waste = sum(purges.values()) + len(purges) * changer.prime
        if plate.tower:
            top = max(purges, default=-1) + 1
            if changer.tower_to_the_top:
                top = max(_layer_count(stack) for stack, _ in stacks)
            idle = max(top - len(purges), 0)
            waste += TOWER_BASE + len(purges) * TOWER_WALL + idle * IDLE_LAYER
            seconds += idle * IDLE_SECONDS
        seconds += len(purges) * (changer.loading + changer.moves) + waste / changer.flow
    if first.swap and not purges:
        waste, seconds = waste + SWAP_PURGE, seconds + SWAP_SECONDS
    volume = waste + sum(copies * plastic(stack) for stack, copies in stacks)
    return Cost(round(volume * density, 1), round(seconds), round(waste * density, 1), len(purges))


def changing_layers(with_accent: Sequence[int]) -> list[int]:
    """A layer starts in the colour that the last one ended in, so it needs one change at most."""
    changes, in_accent, both = [], False, set(with_accent)
    for layer in range(max(with_accent, default=-2) + 2):
        if layer in both or in_accent:
            changes.append(layer)
            in_accent = not in_accent
    return changes


def _purges(item: Item, stack: Sequence[Layers], changer: Changer) -> dict[int, float]:
    """For each layer that has a change, the mm³ of its purge that no infill takes."""
    if not item.accent:
        return {}
    height, purges = item.zones[0].layer_height, {}
    for layer in changing_layers(layers_reached(item.accent.mesh, height)):
        rest = changer.purge
        if item.takes_purge or changer.into_any_infill:
            rest -= len(item.spots) * infill_at(stack, (layer + 0.5) * height)
        purges[layer] = max(rest, changer.least_purge) if rest > 0 else 0
    return purges


def _layer_count(stack: Sequence[Layers]) -> int:
    return round(sum((run.top - run.bottom) / run.zone.layer_height for run in stack))
