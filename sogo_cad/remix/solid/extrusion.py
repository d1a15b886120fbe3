"""Flat art as a solid: its outline, extruded to the token's height."""

import numpy as np
from manifold3d import CrossSection, JoinType

from sogo_cad.geometry.solids import prism
from sogo_cad.geometry.widening import crowding, widened
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.readers.outline import read_outline
from sogo_cad.readers.stripping import StrippedFile
from sogo_cad.remix.solid.placement import Model, smallest_circle

MAX_FILL = 0.85  # of the token's circle: a heap of fuller discs would overflow a chamber
HAIRLINE = 0.05  # mm on each side


def extruded(file: StrippedFile, shape: TokenShape, size: TokenDimensions) -> Model:
    drawing, said = read_outline(file)
    notes, section, nozzle = list(said), drawing, size.nozzle / shape.scale
    if not drawing.is_empty():
        centre, radius = smallest_circle(np.vstack(drawing.to_polygons()))
        drawing = drawing.translate(-centre).scale(size.swept_diameter / 2 / radius)
        drawing = _offset(drawing, 0.4, -0.4)  # closes the seams between neighbouring colours
        section = _offset(widened(drawing, nozzle), -1, 0.95)  # parts what touches at a point
    if section.is_empty():
        raise UnreadableError("has only lines too fine to print.\nDraw them bolder.")
    warnings = crowding([drawing.scale(shape.scale)], size.nozzle, "a drawing with less detail")
    axis = "xyz".index((shape.up or "z")[-1])
    if axis == 2:
        centre, radius = smallest_circle(np.vstack(section.to_polygons()))
        refit = shape.scale * size.swept_diameter / 2 / radius
        if (fill := section.hull().area() / (np.pi * radius**2)) > MAX_FILL:
            refit *= float(np.sqrt(MAX_FILL / fill))
            notes.append("Kept it a little inside the token's circle, so that all fit the case.")
        section, height = section.translate(-centre).scale(refit), size.height
        rings = section.to_polygons()
        inner = CrossSection([r[::-1] for r in rings if np.hypot(*r.T).max() < size.mount_radius])
        if filled := inner.num_contour():
            notes.append(f"The mount takes the place of holes in the middle ({filled}).")
    else:  # stood on its edge, and as thick as it is tall
        height = section.bounds()[2 + axis] - section.bounds()[axis]

    return Model(
        section.extrude(height),
        lambda: prism(section, (0, height)).findSolid(),
        is_outline=True,
        in_place=axis == 2,
        notes=tuple(notes),
        warnings=warnings,
    )


def _offset(section: CrossSection, *steps: float) -> CrossSection:
    section = section.simplify(0.005)
    for step in steps:
        section = section.offset(step * HAIRLINE, JoinType.Miter, 10)
    return section.simplify(0.003)
