"""What spoils a whole plate, whatever is on it: the file's end, its units, its heat and its place.

The limits leave room for every stock profile of PrusaSlicer 2.5 and Bambu Studio 2.7.
"""

from collections.abc import Iterator

import numpy as np
import shapely

from sogo_cad.slicers.firmware import State
from sogo_cad.slicers.moves import PLASTIC, Feature, Moves
from sogo_cad.slicers.printout import Control, Printout
from sogo_cad.verify.measurement import Finding

NOZZLE_HEAT = {"PLA": (175, 255), "PETG": (210, 290), "ABS": (220, 290), "ASA": (220, 290)}  # °C
ANY_HEAT = (170, 450)
MAX_PLA_BED = 85
MAX_FLOW_COMMAND = 1.1
MAX_NUDGE = 0.1  # mm; a smaller offset tunes the first layer


def plate_faults(printout: Printout) -> Iterator[Finding]:
    program, settings = printout.program, printout.settings
    moves = program.moves
    own = moves.has(*PLASTIC)
    used, first = np.unique(moves.state[own], return_index=True)
    states, heights = [program.states[index] for index in used], moves.z[own][first]
    if not states:
        return
    if not program.is_complete:
        problem = f"The file is cut short: it ends {moves.z[-1]:g} mm up, with the heaters on."
        yield Finding("height", problem, "Export or copy it again.", distorts=True)

    advice = f"Take that out: see {settings.in_words(Control.CUSTOM_CODE)}."
    reported = set()
    for state, z in zip(states, heights, strict=True):
        for id, what in _harm(state, states[0], printout):
            if id not in reported:
                reported.add(id)
                since = "the start" if z == heights[0] else f"{z:g} mm up"
                yield Finding(id, f"From {since}, {what}.", advice, distorts=True)

    fed = np.bincount(moves.layer, moves.feed)
    starved = [n for n, back in program.drawn_back.items() if n and back > 0.5 * fed[n] + 2]
    if starved:
        problem = (
            f"From layer {min(starved)}, the filament is drawn back as fast as it is fed, as when "
            "relative and absolute extrusion (M83 and M82) are mixed up."
        )
        yield Finding("flow", problem, advice, distorts=True)


def _harm(state: State, first: State, printout: Printout) -> Iterator[tuple[str, str]]:
    if state.inches:
        yield "units", "the printer is told to count in inches (G20)"
    if state.volumetric and printout.settings.filament(state.tool).volume_per_feed != 1:
        yield "units", "the printer is told to take lengths of filament for volumes (M200)"
    if state.flow > MAX_FLOW_COMMAND:
        yield "flow", f"the flow is set to {100 * state.flow:.0f} % (M221)"
    if state.tool == first.tool:  # another tool has steps and offsets of its own
        moved = np.add(state.offset, state.nudges) - np.add(first.offset, first.nudges)
        if (distance := float(np.linalg.norm(moved))) > MAX_NUDGE:
            yield "shifted", f"an offset moves all layers by {distance:.2f} mm"
        if state.rescalings != first.rescalings and len(printout.settings.filaments) == 1:
            yield "units", "the motors' steps are changed (M92 or M579)"


def heat(printout: Printout, moves: Moves, designed: str) -> tuple[list[Finding], list[str]]:
    """Findings and warnings for a part, which the design has in this material."""
    settings, found, warnings = printout.settings, [], []
    advice = f"Choose your filament's profile, or set {settings.in_words(Control.TEMPERATURE)}."
    designed, own = designed.upper(), moves.has(*PLASTIC)
    # A slicer cools or heats ahead of a change of filament, so only most of a layer counts.
    pairs, counts = np.unique(moves.layer[own] * 2**32 + moves.state[own], return_counts=True)
    most = counts > np.bincount(moves.layer[own])[pairs >> 32] / 3
    for index in np.unique(pairs[most] % 2**32):
        state = printout.program.states[index]
        filament = settings.filament(state.tool)
        stated = "PETG" if filament.material == "PET" else filament.material.upper()[:20]
        nozzle = filament.temperature if state.nozzle is None else state.nozzle
        low, high = NOZZLE_HEAT.get(stated, ANY_HEAT)
        usual = NOZZLE_HEAT[designed]
        if nozzle is not None and not low <= nozzle <= high:
            what = f"{stated} needs {low} to {high} °C" if stated in NOZZLE_HEAT else ""
            problem = f"The nozzle is at {nozzle:g} °C, and {what or 'no filament prints at that'}."
            found.append(Finding("temperature", problem, advice))
        elif stated == "PLA" and (state.bed or 0) > MAX_PLA_BED:
            problem = f"The bed is at {state.bed:g} °C, where PLA goes soft."
            found.append(Finding("temperature", problem, advice))
        elif stated and not stated.startswith(designed):
            warnings.append(f"It is sliced for {stated}, and the design has {designed}.")
        elif not stated and nozzle is not None and not usual[0] <= nozzle <= usual[1]:
            warnings.append(f"The nozzle is at {nozzle:g} °C, which is not for {designed}.")
    return found[:1], warnings[:1]


def off_the_bed(printout: Printout) -> Iterator[tuple[Finding, Moves]]:
    """Not every slicer checks this. The printer's own code may purge beside the bed."""
    moves, settings = printout.moves, printout.settings
    bed = shapely.Polygon(settings.bed if len(settings.bed) >= 3 else None)
    if not bed.is_valid or not bed.area:
        return
    outside = moves[~shapely.contains_xy(bed.buffer(0.01), moves.end + settings.extruder_offset)]
    tower, rest = outside.of(Feature.WIPE_TOWER), outside.of(*PLASTIC, Feature.SUPPORT)
    kinds = [(tower, "The tower for changing filament", f"Move {settings.in_words(Control.TOWER)}")]
    if (rest.feature == Feature.OTHER).all():
        skirt = settings.in_words(Control.SKIRT)
        kinds.append((rest, "A skirt or a brim", f"Lower {skirt}, or move the parts"))
    else:
        kinds.append((rest, "A part", "Move it"))
    for lines, what, advice in kinds:
        if len(lines):
            ends = lines.end[:: 1 + len(lines) // 20_000] + settings.extruder_offset
            beyond = shapely.distance(bed, shapely.points(ends)).max()
            problem = f"{what} reaches {beyond:.1f} mm off the bed."
            yield Finding("off-the-bed", problem, f"{advice} inwards."), lines
