"""The slicer settings of the case: thick layers, which end exactly on each height that must fit."""

import math
from dataclasses import replace
from itertools import pairwise

from sogo_cad.parameters.printer import Printer
from sogo_cad.parts.case.dimensions import MARK_DEPTH, CaseDimensions
from sogo_cad.parts.case.snap import ROOT_DEPTH
from sogo_cad.parts.printing import Zone

INFILL = 15.0  # only the shelves under the arms are thick enough to have any
# An arm cracks between the layers near its root, so there it has those that the coupon tests.
FINE_ARM = 0.25  # of its length
WIDEST_LINE = 1.5  # of the nozzle's diameter


def case_zones(size: CaseDimensions, printer: Printer) -> tuple[Zone, ...]:
    """Fine layers for the lettering, the roots of the arms and the rim, and thick ones between.

    Thick layers replace a whole number of fine ones. So each height that must fit is sliced as it
    would be with fine layers throughout, as in Cura or from the STL.
    """
    layer, first = printer.layer_height, printer.first_layer_height
    fine = fine_zone(size, printer)
    above_swap = MARK_DEPTH + layer  # slicers find the layer of a spool swap by its top
    spans = [
        *pairwise([above_swap, size.floor, size.socket_rim, size.arm_root - ROOT_DEPTH]),
        (size.arm_root + FINE_ARM * size.arm_length, size.stop_height),
    ]
    zones, reached = [], None
    for low, high in spans:
        start = max(math.ceil((low - first) / layer - 1e-6), 0)
        end = math.floor((high - first) / layer + 1e-6)
        count = math.ceil((end - start) * layer / printer.thickest_layer - 1e-6)
        if 0 < count < end - start:
            if start != reached:
                zones.append(replace(fine, top=round(first + start * layer, 6)))
            thick = _zone(size, round((end - start) * layer / count, 6))
            zones.append(replace(thick, top=round(first + end * layer, 6)))
            reached = end
    return *zones, fine


def fine_zone(size: CaseDimensions, printer: Printer) -> Zone:
    """Also of the coupon's snap: with a wipe tower, all parts of a plate need the same layers."""
    return _zone(size, printer.layer_height)


def _zone(size: CaseDimensions, layer: float) -> Zone:
    """An even number of lines fills a panel, so that it needs no slow gap fill."""
    lines = 2 * math.ceil(size.panel / (2 * WIDEST_LINE * size.nozzle) - 1e-6)
    # A line has round sides, and slicers overlap its neighbour by that much.
    overlap = layer * (1 - math.pi / 4)
    width = round((size.panel + (lines - 1) * overlap) / lines, 2)
    walls = math.ceil(size.wall / (2 * width))
    return Zone(INFILL, walls, layer, bottom_skin=size.floor, line_width=width)
