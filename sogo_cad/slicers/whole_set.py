"""Plates as a project, with the settings of one that the user saved. set.3mf has them all."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sogo_cad.design import Design
from sogo_cad.parameters.printer import Printer
from sogo_cad.parameters.values import rgb
from sogo_cad.parts.catalog import sliceable
from sogo_cad.plates import Item, Plate
from sogo_cad.problems import Problem
from sogo_cad.slicers.config import Config, ProjectPlate
from sogo_cad.slicers.objects import PrintObject
from sogo_cad.slicers.outlines import bounding_box
from sogo_cad.slicers.package import Package
from sogo_cad.slicers.printer import filament_material
from sogo_cad.slicers.projects import Project
from sogo_cad.slicers.threemf import own_name

SET_NAME = "set.3mf"
MAX_SLOTS = 16  # of filaments, where they can be added


@dataclass(frozen=True)
class Filament:
    color: str  # #RRGGBB
    material: str


@dataclass(frozen=True)
class Assignment:
    config: Config  # with the set's colours
    numbers: dict[Filament, int]  # from 1
    warnings: tuple[str, ...]


def whole_set(
    project: Project, design: Design, plates: Iterable[Plate]
) -> tuple[bytes | None, list[str]]:
    """As `set_file`, with those of a build's plates that are the set and its test pieces."""
    order = list(dict.fromkeys(part.plate for part in sliceable(design)))
    chosen = [plate for plate in plates if plate.parts[0].plate in order]
    chosen.sort(key=lambda plate: order.index(plate.parts[0].plate))
    return set_file(project, design.printer, [(p, p.parts[0].material) for p in chosen])


def set_file(
    project: Project,
    printer: Printer,
    plates: Sequence[tuple[Plate, str]],
) -> tuple[bytes | None, list[str]]:
    """The file, if there can be one, and warnings. `plates` come in order, with their materials."""
    config = project.config
    if not config.is_complete:  # `project.warnings` says so
        return None, []
    if len(plates) > (limit := config.max_plates):
        return None, [
            f"There is no {SET_NAME}: the set has {len(plates)} plates, and your slicer holds "
            f"{limit}. Open the plates' own files."
        ]
    if config.filament_count == 1:  # so there may be no filament changer
        plates = [(plate.with_swaps(), material) for plate, material in plates]
    package = Package("Score Four")
    warnings = _add_project(package, config, plates)
    return package.to_bytes(None), [*_differences(project, printer), *warnings]


def plate_as_project(config: Config, plate: Plate, thumbnail: bytes | None) -> dict[str, bytes]:
    """The slicer's own file of a plate in two colours, by its name; or nothing.

    A file without settings can neither add a filament nor place the wipe tower, and Bambu Studio
    drops its pause for a spool swap.
    """
    has_two = config.filament_count > 1 or config.can_add_filaments
    if not any(has_two if item.accent else item.swap for item in plate.items):
        return {}
    package = Package(plate.name)
    _add_project(package, config, [(plate, plate.parts[0].material)])
    return {own_name(plate, config.slicer): package.to_bytes(thumbnail)}


def _add_project(
    package: Package, config: Config, plates: Sequence[tuple[Plate, str]]
) -> list[str]:
    copies: Counter[Filament] = Counter()
    pairs = []
    for plate, material in plates:
        for item in plate.items:
            pairs.append(_filaments(item, material))
            copies.update(dict.fromkeys(pairs[-1], len(item.spots)))
    # The players' colours have the most parts, so they choose first.
    assignment = _assign(config, [filament for filament, _ in copies.most_common()], pairs)
    left, front, right, back = bounding_box(config.outline)
    offsets, placed = config.plate_offsets(right - left, back - front, len(plates)), []
    for (plate, material), offset in zip(plates, offsets, strict=True):
        objects = [
            PrintObject(item, assignment.numbers[main], assignment.numbers[accent], offset)
            for item in plate.items
            for main, accent in [_filaments(item, material)]
        ]
        placed.append(ProjectPlate(plate.name, objects, plate.tower))
    # A project is often saved with some other model. What that needed would spoil a thread.
    off, warnings = config.switched_on(config.keys.switched_off), [*assignment.warnings]
    if names := [name for key, (name, _) in off.items() if config.has_effect(key)]:
        warnings.append(f"Unlike your project, {SET_NAME} has no {' and no '.join(names)}.")
    full = [plate.name for plate, _ in plates if not plate.tower]
    if full and (forcing := config.tower_causes):
        off |= forcing
        warnings.append(
            f"{SET_NAME} has no {' and no '.join(name for name, _ in forcing.values())}: the bed "
            f"has no room for a wipe tower beside the {full[0]}."
        )
    values = assignment.config.values | {key: value for key, (_, value) in off.items()}
    package.metadata |= config.stamp
    return warnings + replace(config, values=values).write_project(package, placed)


def _filaments(item: Item, material: str) -> tuple[Filament, Filament]:
    """The main one and the accent's, which are the same for a part in one colour."""
    first = item.swap.before if item.swap else item.color
    colors = (item.color, item.accent.color) if item.accent else (first, first)
    main, accent = (Filament("#{:02X}{:02X}{:02X}".format(*rgb(c)), material) for c in colors)
    return main, accent


def _assign(
    config: Config, wanted: Sequence[Filament], pairs: Iterable[tuple[Filament, Filament]]
) -> Assignment:
    """The first of `wanted` choose first. `pairs` are printed together, in one part.

    Colours share a filament where there are too few, and none can be added.
    """
    can_add = config.can_add_filaments
    originals = range(config.filament_count)
    sources = list(originals)  # for each slot, the project's filament that it is or copies
    presets = dict(enumerate(config.entries("filament_settings_id")))
    slots: dict[Filament, int] = {}
    colors: dict[int, str] = {}
    pairs, warnings = [(a, b) for a, b in pairs if a != b], []
    for filament in wanted:
        suitable = [i for i in originals if filament_material(config, i) == filament.material]
        if not suitable:
            first = filament_material(config, 0)
            suitable = [i for i in originals if filament_material(config, i) == first]
            warnings.append(
                f"Your project has no {filament.material.upper()} filament. In set.3mf, choose one "
                "for the parts that need it."
            )
        if can_add:  # a copy of the usual preset is safer than a spare slot of silk or wood
            suitable = [i for i in suitable if presets.get(i) == presets.get(suitable[0])]
        free = [i for i in suitable if i not in colors]
        if not free and can_add and len(sources) < MAX_SLOTS:
            free = [len(sources)]
            sources.append(suitable[0])
        partners = {slots.get(other) for pair in pairs if filament in pair for other in pair}
        slots[filament] = (free or [i for i in suitable if i not in partners] or suitable)[0]
        colors.setdefault(slots[filament], filament.color)
    if any(slots[main] == slots[accent] for main, accent in pairs):
        warnings.append(
            "Your project has too few filaments for the accents, so set.3mf prints them in the "
            "part's own colour. Save it with two filaments of one material."
        )
    values = config.values
    if len(sources) > 1:  # a single filament stands for every colour in turn
        values = config.with_filaments(colors, sources)
    numbers = {filament: slot + 1 for filament, slot in slots.items()}
    return Assignment(replace(config, values=values), numbers, tuple(dict.fromkeys(warnings)))


def _differences(project: Project, printer: Printer) -> list[str]:
    """Each object carries its layer height, but these come from the project."""
    bed = printer.print_bed
    ours = {
        "printer.bed": [bed.width, bed.depth, bed.height],
        "printer.origin": list(bed.origin),
        "printer.nozzle": printer.nozzle,
        "printer.first_layer_height": printer.first_layer_height,
    }
    return [
        Problem(
            f"<{key}> is {value}, but {SET_NAME} has your project's {project.changes[key]}. Change "
            "it in the slicer too.",
            [key],
        )
        for key, value in ours.items()
        if project.changes.get(key, value) != value
    ]
