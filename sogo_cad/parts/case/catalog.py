"""The case."""

from functools import partial
from pathlib import Path

from sogo_cad.parts.case import model
from sogo_cad.parts.case.art import art_warnings
from sogo_cad.parts.case.checks import check_case
from sogo_cad.parts.case.dimensions import MARK_DEPTH
from sogo_cad.parts.case.printing import case_zones
from sogo_cad.parts.case.text import case_font
from sogo_cad.parts.part import Inlay, Part, Recipe
from sogo_cad.parts.sections import Sections
from sogo_cad.parts.swap import swap_at

SIGNS = "Print the case without supports. The signs on its snaps show how to open it."


def parts(design: Sections) -> list[Part]:
    size, chosen = design.dimensions.case, design.case
    names = chosen.edit, chosen.font if chosen.text.strip() else None, chosen.logo
    edit, font, logo = (Path(name) if name else None for name in names)
    inputs, files = (size, chosen.text, font, logo), tuple(filter(None, (font, logo)))
    found = partial(case_font, chosen.text, font) if chosen.text.strip() else None
    review = art_warnings if found or logo else None
    recipe = Recipe(model.case, inputs, check_case, files, edit, found=found, review=review)
    inlay, swap = None, None
    if chosen.accent:
        # After one swap, walls and letters share a colour. So the top is what takes the accent.
        swap = swap_at(MARK_DEPTH, chosen.accent, chosen.color, design.printer)
        if chosen.text.strip() or logo:
            filling = Recipe(
                model.inlay, inputs, files=files, edit=edit, one_body=False, found=found
            )
            inlay = Inlay(filling, chosen.accent)
    return [
        Part(
            "case",
            recipe,
            group="case",
            plate="case",
            title="Case",
            zones=case_zones(size, design.printer),
            color=chosen.color,
            material=design.printer.material,
            extents=size.extents,
            artwork=logo,
            inlay=inlay,
            swap=swap,
            remark=SIGNS,
        )
    ]
