"""A second colour without a filament changer: the printer stops once, for another spool."""

import math
from dataclasses import dataclass

import numpy as np

from sogo_cad.geometry.triangles import Mesh
from sogo_cad.parameters.printer import Printer


@dataclass(frozen=True)
class Swap:
    layer: int  # the first in the new colour, counted from 1
    height: float  # mm: the level face of the part at which the colour changes
    before: str  # the colours
    after: str
    z: float  # for a slicer, which swaps before the first layer whose top reaches this
    top: float  # for one that swaps before the layer whose top is nearest to this

    def split(self, mesh: Mesh) -> list[tuple[Mesh, str]]:
        """The part's faces in their two colours, for a picture."""
        # A face at that very height belongs to the plastic behind it.
        behind = mesh.corners[:, :, 2].mean(axis=1) - 0.01 * np.sign(mesh.area_vectors[:, 2])
        sides = (behind < self.height, self.before), (behind >= self.height, self.after)
        return [(Mesh(mesh.vertices, mesh.faces[faces]), color) for faces, color in sides]


def swap_at(height: float, before: str, after: str, printer: Printer) -> Swap | None:
    """A layer belongs to the side of `height` on which its middle lies."""
    if before == after:
        return None
    layer, first = printer.layer_height, printer.first_layer_height
    z = round(max(height, first) + layer / 2, 4)
    number = 1 + math.ceil((z - first) / layer - 1e-6)
    return Swap(number, height, before, after, z, round(z + layer / 2 - 0.001, 4))  # no tie
