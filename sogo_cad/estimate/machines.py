"""How much plastic a part's layers take, and how long a kind of printer needs for them.

The speeds are those of usual slicer profiles. For `fast`, `benchmarks/cost.py --fit` finds the
two hops. All others were adjusted by hand.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sogo_cad.estimate.layers import Layers
from sogo_cad.parameters.printer import Printer

JOINED = 0.25  # the share of its outline that sparse infill runs along


@dataclass(frozen=True)
class Machine:
    """Speeds in mm/s, as in a usual profile for such a printer."""

    example: str
    outer_wall: float
    small_loop: float
    overhang: float
    inner_wall: float
    solid: float
    sparse: float
    first_layer: float
    flow: float  # mm³/s that the hot end melts
    acceleration: float  # mm/s²
    hop: float  # seconds from one outline to the next: retraction and travel
    shortest_layer: float  # seconds, for cooling
    start: float = 0  # seconds to heat and level, where the slicer counts them
    infill_hop: float = 0  # seconds more for each outline of sparse infill
    bridge: float = math.inf  # the first solid layer over infill, where that is much slower


MACHINES = {
    "slow": Machine("an Ender-3", 35, 25, 35, 60, 120, 120, 20, 100, 1000, 0.55, 5),
    "medium": Machine("a Prusa MK3S", 25, 25, 25, 45, 60, 70, 20, 15, 800, 0.8, 15),
    "fast": replace(
        Machine("a Bambu Lab P1S", 200, 200, 50, 300, 250, 270, 70, 21, 5000, 0.29, 4),
        start=375,
        infill_hop=0.41,
        bridge=50,
    ),
}
FAST_PRUSA = Machine("a Prusa MK4S", 130, 80, 25, 130, 200, 200, 40, 15, 4000, 0.5, 6)


def machine_for(printer: Printer) -> Machine:
    """Prusa's profiles are more careful than those of other fast printers."""
    if printer.speed_class == "fast" and printer.name.startswith("prusa"):
        return FAST_PRUSA
    return MACHINES[printer.speed_class]


def plastic(stack: Sequence[Layers]) -> float:
    """In mm³."""
    return sum(
        (run.top - run.bottom) * (run.wall_area + run.solid_area + _sparse_plastic(run))
        for run in stack
    )


def infill_at(stack: Sequence[Layers], z: float) -> float:
    """The mm³ of sparse infill in the layer at this height."""
    runs = (run for run in stack if run.bottom <= z < run.top)
    return sum(_sparse_plastic(run) * run.zone.layer_height for run in runs)


def _sparse_plastic(run: Layers) -> float:
    """In mm²: the lines, and the stretches along the wall that join one to the next."""
    share = run.zone.infill / 100
    joins = JOINED * run.sparse_outline * run.spacing if share else 0
    return share * run.sparse_area + (1 - share) * min(joins, run.sparse_area / 2)


def printing_time(stacks: Sequence[tuple[Sequence[Layers], int]], machine: Machine) -> float:
    """Seconds for a plate: each part's layers, with its number of copies."""
    heights = sorted({z for stack, _ in stacks for run in stack for z in (run.bottom, run.top)})
    total = machine.start
    for stack, copies in stacks:
        total += copies * (_first_layer_time(stack[0], machine) + _bridge_time(stack, machine))
    for low, high in pairwise(heights):
        runs = [
            (r, n) for stack, n in stacks for r in stack if r.bottom <= (low + high) / 2 < r.top
        ]
        if runs:
            per_mm = sum(n * _layer_time(r, machine) / r.zone.layer_height for r, n in runs)
            cooling = machine.shortest_layer / min(r.zone.layer_height for r, _ in runs)
            # A slicer slows a short layer down, but not below its least speed.
            total += (high - low) * max(per_mm, min(cooling, 2 * per_mm))
    return total


def _first_layer_time(run: Layers, machine: Machine) -> float:
    """What it takes beyond an ordinary layer."""
    slow = (run.wall_area + run.solid_area) / run.spacing / machine.first_layer
    return max(slow - _layer_time(run, machine), 0)


def _bridge_time(stack: Sequence[Layers], machine: Machine) -> float:
    length = sum(
        min(below.sparse_area, max(run.solid_area - below.solid_area, 0)) / run.spacing
        for below, run in pairwise(stack)
    )
    return length / machine.bridge


def _layer_time(run: Layers, machine: Machine) -> float:
    fastest = machine.flow / (run.spacing * run.zone.layer_height)

    def lines(length: float, count: float, speed: float) -> float:
        """So many lines in all that length, each speeding up from rest and slowing down again."""
        speed, each = min(speed, fastest), length / max(count, 1e-9)
        if each < speed**2 / machine.acceleration:
            return count * 2 * math.sqrt(each / machine.acceleration)
        return length / speed + count * speed / machine.acceleration

    def filling(area: float, outline: float, spacing: float, speed: float) -> float:
        # Parallel lines meet an outline at 2 / π of its length, and each has two ends.
        return lines(area / spacing, outline / math.pi / spacing, speed)

    walls = run.wall_area / run.spacing
    outer = min(run.outline, walls)
    small, stops = run.small_outline / max(run.outline, 1e-9), run.corners + run.islands
    time = run.islands * machine.hop
    for length, speed in ((outer, machine.outer_wall), (walls - outer, machine.inner_wall)):
        count = stops * length / max(run.outline, 1e-9)
        time += small * lines(length, count, machine.small_loop)
        time += (1 - small) * lines(length, count, speed)
    # Recent profiles slow down where a wall overhangs, as a thread does on every layer.
    time += run.overhanging * outer * (1 / machine.overhang - 1 / machine.outer_wall)
    time += filling(run.solid_area, run.solid_outline, run.spacing, machine.solid)
    if not run.zone.infill:
        return time
    time += run.sparse_islands * machine.infill_hop
    apart = run.spacing * 100 / run.zone.infill
    return time + filling(run.sparse_area, run.sparse_outline, apart, machine.sparse)
