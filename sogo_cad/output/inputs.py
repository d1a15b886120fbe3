"""What each file follows from, to tell which files of an earlier build still hold.

A file has a subject, such as "plate board", and a design gives each subject a digest.
"""

from dataclasses import replace
from pathlib import Path

from sogo_cad.design import Design, paths
from sogo_cad.maker import part_inputs
from sogo_cad.output.card import pictured_size
from sogo_cad.output.costs import setup_of
from sogo_cad.output.manifest import sha256
from sogo_cad.parameters.towers import usual_rules
from sogo_cad.parts.catalog import catalog
from sogo_cad.parts.part import Part, TokenRecipe
from sogo_cad.plates import by_plate
from sogo_cad.readers.files import checksum
from sogo_cad.slicers.projects import read_project

DESIGN, RULES, PREVIEW, RINGS = "design", "rules", "preview", "ring plates"
TYPESET = "typeset pages"


def body(part: Part) -> str:
    return f"body {part.name}"


def picture(part: Part) -> str:
    return f"picture {part.name}"


def plate(name: str) -> str:
    return f"plate {name}"


def cost(plate: str) -> str:
    return f"cost {plate}"


def digests(design: Design) -> dict[str, str]:
    """A file counts by its name and content, so that a folder can move."""
    parts, printer = catalog(design), design.printer
    sums = {path: checksum(path) for path in design.files}
    named = design.with_paths(lambda name: f"./{sums[Path(name)]}/{Path(name).name}")
    # What places a wipe tower. A project's settings are also in the files for two colours.
    slicer = read_project(Path(printer.project)).config if printer.project else usual_rules(printer)
    shape, setup = {part: part_inputs(part) for part in parts}, setup_of(printer)
    inputs: dict[str, object] = {
        **dict.fromkeys((DESIGN, RINGS, TYPESET), named.to_data()),
        RULES: sheet_inputs(design),
        PREVIEW: [(shape[part], part.color, part.swap) for part in parts if part.purpose == "set"],
    }
    for part in parts:
        inputs |= {body(part): shape[part], picture(part): (shape[part], part.color, part.swap)}
    for name, members in by_plate(parts).items():
        laid_out = [(shape[p], p.zones, p.brim, p.color, p.swap, p.copies) for p in members]
        materials = [part.material for part in members]
        inputs[plate(name)] = laid_out, printer.print_bed, slicer
        inputs[cost(name)] = inputs[plate(name)], materials, setup
    return {subject: sha256(ascii(each).encode())[:16] for subject, each in inputs.items()}


def sheet_inputs(design: Design) -> tuple[object, ...]:
    card_space, tokens, rules = design.dimensions.case.card_space, design.tokens, design.rules
    own = [(p.name, checksum(p)) for p in paths.named(paths.LANGUAGES, rules.languages)]
    languages = paths.changed(paths.LANGUAGES, rules.languages, lambda name: "")
    font = rules.font and checksum(Path(rules.font))
    text = rules.title, rules.owner, font, languages, own, rules.papers
    shapes = [
        part_inputs(replace(part, recipe=replace(part.recipe, size=pictured_size(design))))
        for part in catalog(design)
        if isinstance(part.recipe, TokenRecipe) and part.purpose == "set"
    ]
    return design.board.size, card_space, text, shapes, tokens.colors, tokens.spares > 0
