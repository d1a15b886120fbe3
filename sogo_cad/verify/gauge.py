"""One object's toolpaths against the design."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from sogo_cad.design import Design
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.board.dimensions import PLATE
from sogo_cad.parts.thread.profile import ThreadProfile
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.slicers.moves import PLASTIC, Feature, Moves
from sogo_cad.slicers.printout import StatedSettings
from sogo_cad.tolerance.printed import sliced_height
from sogo_cad.verify import cases, infill, threads, toolpaths
from sogo_cad.verify.islands import Island
from sogo_cad.verify.matching import Match
from sogo_cad.verify.measurement import Finding, Measurement
from sogo_cad.verify.targets import Poles

# In mm. On a curve, the mesh and the toolpath each cut up to 0.025 mm off; flat sides are exact,
# except in walls so thin that the slicer varies the width of their lines.
GAP_TOLERANCE = 0.07
BORE_TOLERANCE = 0.12
GROWTH_TOLERANCE = 0.035
SIZE_TOLERANCES = {"board": 0.04, "case": 0.12}
HEIGHT_TOLERANCE = 0.02
# Some printers' own profiles enlarge everything by 0.2 %, and the G-code does not say so.
HARMLESS_SCALE = 0.0025
MIN_SAMPLES = 30


@dataclass(eq=False)
class Measured:
    """What is kept of an object, and of its copies that measure the same."""

    name: str
    match: Match | None  # None for a token whose shape the design does not have
    layers: tuple[float, float]  # the usual height, and the first
    measurements: list[Measurement] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)  # those that are not read from a size
    count: int = 1
    is_earlier: bool = False  # it is as the design had it before
    token: TokenDimensions | None = None
    bore: Moves | None = None
    poles: list[Moves] = field(default_factory=list)  # outlines
    layer: Moves | None = None  # for the picture: all of a token's middle layer ...
    pole_layers: Moves | None = None  # ... and of a pole beside its lowest token

    @property
    def failures(self) -> dict[str, Measurement]:
        return {m.id: m for m in self.measurements if not m.ok}

    @property
    def is_other_model(self) -> bool:
        return self.match is None or not self.match.is_same_model


@dataclass(frozen=True)
class Gauge:
    """`strict` is for G-code that `slice` made itself: it must be as designed, not only fit."""

    design: Design
    settings: StatedSettings
    strict: bool

    def part(self, island: Island, match: Match) -> Measured:
        result = Measured(match.target.name, match, island.layer_heights, token=match.target.bore)
        return _collected(result, self._part(island, match, result))

    def token(self, island: Island, axis: Floats) -> Measured:
        size = self.design.dimensions.token
        result = Measured("token", None, island.layer_heights, token=size)
        return _collected(result, self._token(island, axis, size, result))

    def _part(self, island: Island, match: Match, result: Measured) -> Iterator[Measurement]:
        target, size = match.target, self.design.dimensions
        if match.upside_down and not target.bore:
            yield Measurement("upside-down", 1, 0, 0)
            return
        # A thread shows its hand by its lead. Otherwise the mirror image must fit all over.
        has_thread = target.bore or target.poles
        if match.mirrored and not has_thread and not result.is_other_model:
            yield Measurement("mirrored", 1, 0, 0)
        if target.name in SIZE_TOLERANCES and not result.is_other_model:
            z = PLATE / 4 if target.name == "board" else island.height / 4
            yield from self._extents(island, match, z)
        if target.part.group != "tokens":
            yield _height(island, target.mesh.extents[2])
        if target.name == "case":
            yield from self._inside(_as_drawn(island.walls, match))
        if target.bore:
            yield from self._token(island, match.shift, target.bore, result)
        if target.name == "board":
            axes = match.on_bed(np.array(size.board.poles))
            if probes := infill.plate_probes(size.board, target.mesh):
                probes = replace(probes, centres=match.on_bed(probes.centres))
                yield self._infill("plate-infill", island, probes, target.part.zones[0].infill)
            if not target.poles:  # they screw into threaded holes
                yield from _support(island, axes, size.thread.major_radius + threads.POLE_REACH, 0)
        if target.poles:
            yield from self._poles(island, match, target.poles, result)
        # Another model's walls differ from the mesh's anyway, so only its fit counts.
        if not (result.is_other_model and target.part.extents):
            yield from _growth(match)

    def _size_tolerance(self, name: str, size: float) -> float:
        if self.strict:
            return SIZE_TOLERANCES[name]
        return max(SIZE_TOLERANCES[name], 2 * GROWTH_TOLERANCE) + HARMLESS_SCALE * size

    def _extents(self, island: Island, match: Match, z: float) -> Iterator[Measurement]:
        """Width and depth in the layer at this height, against the mesh's section."""
        layer = _as_drawn(toolpaths.layer_at(island.walls, z), match)
        section = match.target.mesh.manifold.slice(layer.z[0] - layer.height[0] / 2)
        designed = np.ptp(np.reshape(section.bounds(), (2, 2)), axis=0).tolist()
        measured = np.ptp(toolpaths.bounds(layer), axis=0).tolist()
        for id, found, expected in zip(("width", "depth"), measured, designed, strict=True):
            yield Measurement(
                id, found, expected, self._size_tolerance(match.target.name, expected)
            )

    def _inside(self, walls: Moves) -> Iterator[Measurement]:
        case = self.design.dimensions.case
        room, halves = cases.room_for_the_plate(walls, case), (case.half_width, case.half_depth)
        for id, measured, half in zip(("inside-width", "inside-depth"), room, halves, strict=True):
            yield Measurement(id, measured, 2 * half, self._size_tolerance("case", 2 * half))
        socket = cases.middle_socket(walls, case)
        height, designed = float(walls.z.max() - socket.z.max()), case.height - case.socket_rim
        yield Measurement("inside-height", height, designed, _thickest_layer(walls))
        diameter = cases.socket_diameter(socket)
        yield Measurement("socket", diameter, 2 * case.socket_radius, BORE_TOLERANCE)

    def _token(
        self, island: Island, axis: Floats, size: TokenDimensions, result: Measured
    ) -> Iterator[Measurement]:
        if result.match is None or result.match.target.part.group == "tokens":
            yield _stack(island, size.height, self.design.board.size)
        yield from _support(island, axis[None], size.mouth_radius, 0)
        bore = threads.bore_outline(island.walls, axis, size)
        diameter = threads.bore_diameter(bore)
        yield Measurement("bore", diameter, 2 * size.bore.minor_radius, BORE_TOLERANCE)
        yield _lead("lead", bore, size.pole)
        middle = toolpaths.layer_at(island.moves.of(*PLASTIC), island.height / 2)
        result.bore, result.layer = bore, middle.around(axis)

    def _poles(
        self, island: Island, match: Match, poles: Poles, result: Measured
    ) -> Iterator[Measurement]:
        size, axes = poles.size, match.on_bed(poles.axes)
        reach = size.thread.major_radius + threads.POLE_REACH
        yield from _support(island, axes, reach, poles.seat)
        # On a board, one pole for each level of a stack, along the diagonal.
        diagonal = axes[:: math.isqrt(len(axes)) + 1]
        outlines = [threads.pole_outline(island.walls, axis, size, poles.seat) for axis in diagonal]
        designed = 2 * size.profile.major_radius
        yield Measurement("pole", threads.pole_diameter(outlines[0]), designed, BORE_TOLERANCE)
        yield _lead("pole-lead", outlines[0], size.thread)
        result.poles = outlines
        shafts = toolpaths.between(island.walls, poles.seat + 3, math.inf)
        tops, layer = np.unique(shafts.z, return_inverse=True)
        near = (np.hypot(*(shafts.end - axis).T) < reach for axis in axes)
        if broken := sum(not np.bincount(layer[n], minlength=len(tops)).all() for n in near):
            yield Measurement("broken-poles", broken, 0, 0)

        zone, pole = match.target.part.zones[-1], toolpaths.within(island.moves, axes[0], reach)
        lowest = pole[pole.has(*PLASTIC) & (pole.z < poles.seat + size.token_height + 1)]
        result.pole_layers = replace(lowest, z=lowest.z - poles.seat)
        pole = pole[(pole.z > poles.seat + 3) & (pole.z < poles.seat + size.thread_end - 1)]
        probes = None if poles.is_hollow else infill.pole_probes(pole, axes)
        if probes is None:
            yield Measurement("pole-infill", None, zone.infill, 0)
        else:
            in_poles = self._infill("pole-infill", island, probes, zone.infill)
            plate = next((m for m in result.measurements if m.id == "plate-infill"), None)
            if plate and plate.excess and plate.measured and plate.measured < 0.8 * zone.infill:
                # The plate has lost its infill, so poles that read more like it have lost theirs.
                halfway = (zone.infill - plate.measured) / 2
                in_poles = replace(in_poles, tolerance=min(in_poles.tolerance, halfway))
            yield in_poles
        zones = [each for each in match.target.part.zones if each.top > poles.seat]
        # The shaft's walls are counted clear of the solid layers with which Cura ends the root.
        stretches = pole[pole.z < zones[0].top - 1], pole[pole.z > zones[0].top + 1]
        for id, each, moves in zip(("pole-walls", "shaft-walls"), zones, stretches, strict=False):
            walls = infill.pole_walls(moves, Feature.SPARSE_INFILL)
            if walls is None and probes:
                walls = infill.pole_walls(moves, Feature.SOLID_INFILL)
            yield Measurement(id, walls, each.walls, 0, at_least=True)

    def _infill(
        self, id: str, island: Island, probes: infill.Probes, percent: float
    ) -> Measurement:
        layer = island.layer_heights[0]
        measured = infill.density(island.moves, probes)
        tolerance = infill.tolerance(island.moves, probes, percent, self.settings, layer)
        return Measurement(id, measured, percent, tolerance, at_least=not self.strict)


def _collected(result: Measured, measurements: Iterator[Measurement]) -> Measured:
    try:
        for measurement in measurements:
            result.measurements.append(measurement)
    except toolpaths.NotPrinted:
        result.measurements.append(Measurement("walls-missing", 1, 0, 0))
    return result


def _as_drawn(moves: Moves, match: Match) -> Moves:
    """Moved and turned back to where the mesh is."""
    return moves.around(match.shift).turned(-math.atan2(*match.rotation[::-1, 0]))


def _growth(match: Match) -> Iterator[Measurement]:
    """How far the plastic's edge lies beyond the mesh's section, on each side."""
    for id, kind in (("outline", ~match.samples.in_hole), ("holes", match.samples.in_hole)):
        chosen = kind & match.agrees
        if chosen.sum() >= MIN_SAMPLES:
            # A large part grows by more at a scale that does no harm, and its width shows that.
            stretch = (np.linalg.norm(match.matrix, axis=0).mean() - 1).clip(
                -HARMLESS_SCALE, HARMLESS_SCALE
            )
            outwards = (match.samples.points * match.samples.normals).sum(axis=1)
            growth = match.growth - (stretch * outwards if match.target.part.extents else 0)
            yield Measurement(id, float(np.median(growth[chosen])), 0, GROWTH_TOLERANCE)


def _thickest_layer(walls: Moves) -> float:
    """A height range ends on a whole layer, which may cost or add one."""
    return min(float(walls.height.max()), 1) + HEIGHT_TOLERANCE


def _height(island: Island, designed: float) -> Measurement:
    layer, first = island.layer_heights
    if island.has_even_layers and layer >= 0.01:
        designed = sliced_height(designed, layer, first)
    return Measurement("height", island.height, designed, _thickest_layer(island.walls))


def _stack(island: Island, height: float, tokens: int) -> Measurement:
    """A slicer prints each layer whose middle lies inside the token."""
    layer, first = island.layer_heights
    if island.has_even_layers and layer >= 0.01:
        sliced = sliced_height(height, layer, first)
        if abs(sliced - height) < layer / 2 - 0.005:  # on a tie, slicers differ
            return Measurement(
                "stack-height", tokens * island.height, tokens * sliced, HEIGHT_TOLERANCE
            )
    last = min(float(np.diff(island.tops)[-3:].max()), 1)
    # Cura's adaptive layers end where the thickest of them would no longer fit.
    slack = (
        last / 2 if island.has_even_layers else max(last / 2, 0.75 * _thickest_layer(island.walls))
    )
    tolerance = tokens * slack + HEIGHT_TOLERANCE
    return Measurement("stack-height", tokens * island.height, tokens * height, tolerance)


def _lead(id: str, outline: Moves, thread: ThreadProfile) -> Measurement:
    """Over a short length a steep thread turns little, so its lead is less certain."""
    turned = thread.mean_radius * float(outline.z.max()) / 6 / thread.rise  # mm along the ridge
    tolerance = thread.lead * min(max(0.02, 0.1 / turned), 0.9)
    return Measurement(id, threads.lead(outline, thread.starts), thread.lead, tolerance)


def _support(island: Island, axes: Floats, radius: float, seat: float) -> Iterator[Measurement]:
    support = island.moves.of(Feature.SUPPORT)
    support = support[support.z > seat + 0.01]
    near = (support[toolpaths.distances(support.around(axis)) < radius] for axis in axes)
    return unwanted("support-in-thread", *near)


def unwanted(id: str, *found: Moves) -> Iterator[Measurement]:
    """The length of lines that should not be there, if there are any."""
    if length := sum(float(moves.lengths.sum()) for moves in found):
        yield Measurement(id, length, 0, 0)
