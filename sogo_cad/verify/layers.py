"""Whether every layer of an object follows from the one below. Any object can be checked so."""

from collections.abc import Iterator

import numpy as np

from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.slicers.moves import Feature, Mask, Moves
from sogo_cad.slicers.printout import Control, Printout
from sogo_cad.verify.islands import Island
from sogo_cad.verify.matching import Match
from sogo_cad.verify.measurement import Finding
from sogo_cad.verify.toolpaths import least_by

MIN_SHIFT = 0.15  # mm
FLOWS = (0.7, 1.3)  # stock profiles run from 0.74 to 1.2, but for foaming filament
FOAMING = "AERO"  # in the material's name
# By which share a layer's flow may differ from the others'. Where the widths of lines are not
# stated, a wider line looks the same as more flow. The first two layers have flows of their own.
FLOW_CHANGE, UNSTATED_FLOW_CHANGE, FIRST_FLOW_CHANGE = 0.12, 0.35, 0.6
MAX_SAMPLES = 60_000  # lines whose flow is read


def layer_faults(island: Island, match: Match | None, printout: Printout) -> list[Finding]:
    """The first that is found, since one fault shows in several ways. Feeds are in mm³."""
    outer = island.moves.feature == Feature.OUTER_WALL
    walls, written = island.moves[outer], island.written_z[outer]
    lowest, layer = least_by(written, walls.z)
    heights = -least_by(-walls.height, walls.z)[0]
    ramps = -least_by(-written, walls.z)[0] - lowest > 0.3 * heights
    settings = printout.settings
    if ramps.mean() > 0.5 and np.isin(walls.z, island.moves.of(Feature.INNER_WALL).z).mean() < 0.5:
        advice = f"Turn off {settings.in_words(Control.VASE)}."
        return [Finding("vase", "It is one hollow spiral, as a vase is.", advice, distorts=True)]

    again = f"Export the G-code again. If that stays, see {settings.in_words(Control.CUSTOM_CODE)}."
    problems = (
        *(("layers", problem, again) for problem in _repeats(walls, written, layer)),
        *(("layers", problem, again) for problem in _steps(island, np.unique(walls.z), heights)),
        *_in_the_air(island, printout, float(heights[0])),
        *(("shifted", problem, again) for problem in _shifts(island.walls, match)),
        *_flows(walls, ramps, printout, again),
    )
    return [Finding(*problem, distorts=True) for problem in problems[:1]]


def _repeats(walls: Moves, written: Floats, layer: Indices) -> Iterator[str]:
    # Any mix of a line's numbers will do as its key, if two lines hardly ever share it.
    keys = np.c_[walls.start, walls.end, written] @ np.sqrt([2, 3, 5, 7, 11_000_000])
    firsts = np.unique(keys, return_index=True)[1]
    twice = np.bincount(layer[firsts], minlength=layer.max() + 1) < 0.7 * np.bincount(layer)
    twice |= least_by(walls.layer, walls.z)[0] < -least_by(-walls.layer, walls.z)[0]
    if twice.any():
        yield f"Its layer at {np.unique(walls.z)[twice][0]:g} mm is printed twice."
    if len(down := np.flatnonzero(np.diff(walls.z) < 0)):
        before, after = walls.z[down[0] : down[0] + 2]
        yield f"From {before:g} mm the nozzle goes back down into it, to {after:g} mm."


def _steps(island: Island, tops: Floats, heights: Floats) -> Iterator[str]:
    """`tops` and `heights` are those of the layers with an outer wall that is no overhang."""
    below = island.tops[(np.searchsorted(island.tops, tops) - 1).clip(0)]
    for low, top, height in zip(below[1:], tops[1:], heights[1:], strict=True):
        if top - low > 1.6 * height:
            yield f"Its layers from {low:g} to {top - height:.4g} mm are missing."
        elif 0 < top - low < 0.4 * height:
            yield f"Its layer at {top:g} mm is pressed into the one below."


def _in_the_air(island: Island, printout: Printout, first: float) -> Iterator[tuple[str, str, str]]:
    moves, settings = printout.moves, printout.settings
    lift = island.underside - settings.z_offset
    if abs(lift) < max(0.9 * first, 0.15):
        return
    if (moves.z[moves.feature == Feature.SUPPORT] < island.underside + 0.01).any():
        return  # it stands on a raft
    problem = f"It starts {abs(lift):.2f} mm {'above' if lift > 0 else 'below'} the bed's surface."
    yield "z-offset", problem, f"Set it on the bed, and see {settings.in_words(Control.Z_OFFSET)}."


def _shifts(walls: Moves, match: Match | None) -> Iterator[str]:
    """A layer has shifted if both of its sides and its centre jump alike, unlike those around."""
    tops, layer = np.unique(walls.z, return_inverse=True)
    weights, jumps = walls.lengths + 1e-9, []
    for start, end in zip(walls.start.T, walls.end.T, strict=True):
        low, high = (sign * least_by(sign * end, layer)[0] for sign in (1, -1))
        centre = np.bincount(layer, weights * (start + end) / 2) / np.bincount(layer, weights)
        steps = np.diff([low, high, centre])
        around = np.lib.stride_tricks.sliding_window_view(
            np.pad(steps, ((0, 0), (3, 3)), "reflect"), 7, axis=1
        )
        # A body that widens moves its sides apart, and a slope moves them in every layer.
        sides = (steps[0] + steps[1]) / 2
        sudden = sides - np.median((around[0] + around[1]) / 2, axis=1)
        widening = steps[1] - steps[0] - np.median(around[1] - around[0], axis=1)
        slack = 0.03 + 0.25 * np.abs(sudden)
        is_shift = (np.abs(steps[2] - sides) < slack) & (np.abs(widening) < slack)
        jumps.append(np.where(is_shift & (np.abs(sides) > np.abs(sudden) / 2), sudden, 0))
    distances = np.hypot(*jumps)
    for index in np.flatnonzero(distances > MIN_SHIFT):
        low, high = tops[index : index + 2]
        if not match or _designed_jump(match, low, high) < distances[index] / 2:
            yield f"At {high:g} mm its layers shift sideways by {distances[index]:.1f} mm."


def _designed_jump(match: Match, low: float, high: float) -> float:
    """Between the layers with these tops. Where a thread of one start ends, a pole jumps so."""
    mesh, half = match.target.mesh, (high - low) / 2
    heights = np.array([low, high]) - half
    heights = mesh.extents[2] - heights if match.upside_down else heights
    boxes = np.array([mesh.manifold.slice(z).bounds() for z in heights]).clip(-1e6, 1e6)
    return float(np.hypot(*np.diff(boxes[:, :2] + boxes[:, 2:], axis=0)[0])) / 2


def _flows(
    walls: Moves, ramps: Mask, printout: Printout, again: str
) -> Iterator[tuple[str, str, str]]:
    settings, states = printout.settings, printout.program.states
    all_tops = np.unique(walls.z)
    walls = walls[:: 1 + len(walls) // MAX_SAMPLES]
    walls = walls[walls.lengths > 0.05]
    if not len(walls):
        return
    if settings.states_widths:
        section = walls.height * (walls.width - walls.height * (1 - np.pi / 4))
        flows = walls.feed / np.maximum(walls.lengths * section, 1e-6)
    else:
        flows = walls.width / max(np.quantile(walls.width, 0.75), 1e-6)
    used, index = np.unique(walls.state, return_inverse=True)
    flows = flows * np.array([states[n].flow for n in used])[index]

    # A high quantile in each layer, since slicers thin the flow at seams and where lines overlap.
    tops, counts = np.unique(walls.z, return_counts=True)
    share = np.where(ramps[np.searchsorted(all_tops, tops)], 0.99, 0.75)
    places = np.cumsum(counts) - counts + (share * counts).astype(int)
    by_layer = flows[np.lexsort((flows, walls.z))][places]
    usual = float(np.median(by_layer[: max(len(by_layer) // 10, 5)]))

    filament = settings.filament(states[used[np.bincount(index).argmax()]].tool)
    total = usual * filament.flow
    if total > FLOWS[1] or (total < FLOWS[0] and FOAMING not in filament.material):
        is_stated = abs(filament.flow - 1) > abs(usual - 1)
        advice = f"Set {settings.in_words(Control.FLOW)} back." if is_stated else again
        yield "flow", f"It gets {100 * total:.0f} % of the plastic that its lines need.", advice
    allowed = np.full(len(tops), FLOW_CHANGE if settings.states_widths else UNSTATED_FLOW_CHANGE)
    allowed[:2] = FIRST_FLOW_CHANGE
    for n in np.flatnonzero(np.abs(by_layer - usual) > allowed * usual):
        change = 100 * by_layer[n] / max(usual, 1e-6)
        yield "flow", f"At {tops[n]:g} mm its flow changes to {change:.0f} %.", again
