"""Whole plates: finding the parts, measuring each, and trying the tokens on the poles.

`slice` and `verify` both measure through this module.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import shapely

from sogo_cad.design import Design
from sogo_cad.geometry.triangles import Floats
from sogo_cad.slicers.moves import Feature, Moves
from sogo_cad.slicers.printout import Control, Printout, StatedSettings
from sogo_cad.verify import commands, threads
from sogo_cad.verify.gauge import GAP_TOLERANCE, Gauge, Measured, unwanted
from sogo_cad.verify.islands import Island, islands
from sogo_cad.verify.layers import layer_faults
from sogo_cad.verify.makeup import makeup
from sogo_cad.verify.matching import Match, identify
from sogo_cad.verify.measurement import Finding, Measurement
from sogo_cad.verify.targets import Target
from sogo_cad.verify.toolpaths import NotPrinted

MAX_SHRINKAGE = 0.007  # what ABS loses; a slicer that makes up for more is scaling the parts
USUAL_Z_OFFSET = 0.3  # mm
ALIKE = 0.02  # mm within which copies measure the same
COOLED = "The slicer makes up for the filament's shrinkage. Sizes are those after cooling."


@dataclass
class Inspection:
    settings: StatedSettings
    parts: list[Measured] = field(default_factory=list)
    other_objects: int = 0
    faults: list[Finding] = field(default_factory=list)  # of the plate, and of other objects
    strays: list[Measurement] = field(default_factory=list)  # lines where none belong
    warnings: list[str] = field(default_factory=list)

    @property
    def counts(self) -> Counter[str]:
        return Counter(part.name for part in self.parts for _ in range(part.count))

    def label(self, part: Measured) -> str:
        copies = self.counts[part.name]
        return part.name if part.count == copies else f"{part.name} ({part.count} of {copies})"

    def add(self, part: Measured) -> None:
        if original := next((known for known in self.parts if _alike(known, part)), None):
            original.count += 1
        else:
            self.parts.append(part)
            self.parts.sort(key=lambda part: part.name)


def inspect(
    printout: Printout,
    design: Design,
    targets: Sequence[Target],
    earlier: Sequence[Target] = (),
    strict: bool = False,
) -> Inspection:
    """`earlier` are parts as the design once had them. They are tried where no other is right."""
    settings, moves = printout.settings, printout.moves
    result = Inspection(settings, faults=list(commands.plate_faults(printout)))
    if abs(settings.z_offset) > USUAL_Z_OFFSET:
        result.warnings.append(f"Make sure of {settings.in_words(Control.Z_OFFSET)}.")
    filaments = [settings.filament(state.tool) for state in printout.program.states]
    volumes = np.array([filament.volume_per_feed / filament.flow for filament in filaments])
    finder = _Finder(Gauge(design, settings, strict), targets, earlier)
    strange: list[Finding] = []
    hulls, tower = [], moves.of(Feature.WIPE_TOWER)
    for island in islands(replace(moves, feed=moves.feed * volumes[moves.state])):
        filament = filaments[np.bincount(island.walls.state).argmax()]
        part, measured = finder.measure(island, filament.enlargement)
        faults = layer_faults(island, part.match if part else None, printout)
        if part is None:
            result.other_objects += 1
            strange += [replace(fault, part="an object") for fault in faults]
            continue
        if measured is not island:
            result.warnings.append(COOLED)
        material = part.match.target.part.material if part.match else design.token_materials[0]
        found, warnings = commands.heat(printout, island.moves, material)
        result.faults += found
        result.warnings += warnings
        part.faults += faults
        for each in makeup(measured, part.match, printout) if part.match and not faults else ():
            if isinstance(each, Finding):
                part.faults.append(each)
            else:
                result.warnings.append(each)
        result.add(part)
        if len(tower):
            hulls.append(shapely.linestrings(island.walls.end).convex_hull)

    # A shift would be in our parts too. If it is not, the other object is shaped so.
    result.faults += [fault for fault in strange if fault.id != "shifted" or not result.parts]
    for finding, lines in commands.off_the_bed(printout):
        result.faults.append(finding)
        result.strays += unwanted("off-the-bed", lines)
    if hulls:
        paths = shapely.linestrings(np.stack([tower.start, tower.end], axis=1))
        if len(inside := tower[shapely.intersects(shapely.union_all(hulls), paths)]):
            advice = f"Move {settings.in_words(Control.TOWER)} aside, or turn it off."
            result.faults.append(Finding("tower-in-parts", "The tower runs through parts.", advice))
            result.strays += unwanted("tower-in-parts", inside)
    return result


class _Finder:
    """Names and measures one object after another, and learns from each, as most are copies."""

    def __init__(self, gauge: Gauge, targets: Sequence[Target], earlier: Sequence[Target]) -> None:
        self._gauge, self._targets, self._earlier = gauge, targets, earlier
        self._last: dict[tuple[bool, bool], Match] = {}
        self._unmatched: dict[tuple[bool, bool], list[Floats]] = defaultdict(list)

    def measure(
        self, island: Island, enlargement: tuple[float, float]
    ) -> tuple[Measured | None, Island]:
        """Also gives the island that was measured: as written, or else as it is after cooling."""
        across, upwards = (e if 1 < e <= 1 + MAX_SHRINKAGE else 1 for e in enlargement)
        # A stated compensation is not always applied: PrusaSlicer 2.9's command line ignores it.
        sizes = [island] if across == upwards == 1 else [island, island.shrunk(across, upwards)]
        best: tuple[Measured | None, Island] = None, island
        for is_earlier, each in product((False, True) if self._earlier else (False,), sizes):
            part, known = self._part(each, (is_earlier, each is island)), best[0]
            if part is None or (is_earlier and part.failures):
                continue
            if known is None or is_earlier or len(part.failures) < len(known.failures):
                best = part, each
            if not part.failures and (part.match or not self._earlier):
                break
        return best

    def _part(self, island: Island, way: tuple[bool, bool]) -> Measured | None:
        is_earlier, match = way[0], None
        # A search that fails has tried every part in every pose, so a copy is spared it.
        size = np.array([island.height, island.walls.lengths.sum()])
        if not any(np.allclose(size, other, rtol=0.001) for other in self._unmatched[way]):
            targets = self._earlier if is_earlier else self._targets
            match = identify(island, targets, self._last.get(way))
            if match is None:
                self._unmatched[way].append(size)
        if match:
            self._last[way] = match
            part = replace(self._gauge, design=match.target.design).part(island, match)
            return replace(part, is_earlier=is_earlier)
        return None if is_earlier else self._of_another_shape(island)

    def _of_another_shape(self, island: Island) -> Measured | None:
        """A token that none of the meshes matches is known by its bore."""
        axes = threads.find_bores(island.walls, self._gauge.design.dimensions.token)
        if not axes:
            return None
        part = self._gauge.token(island, axes[0])
        if len(axes) > 1:
            problem = f"{len(axes)} tokens touch, or stand so close that they may fuse."
            part.faults.append(Finding("joined", problem, "Move them 3 mm apart.", distorts=True))
        return part


def _alike(one: Measured, other: Measured) -> bool:
    def kind(part: Measured) -> object:
        faults = [fault.id for fault in part.faults]
        measured = [(m.id, m.ok) for m in part.measurements]
        return part.name, part.layers, part.is_earlier, faults, measured

    # Infill and supports fall differently in each copy, and the lead is known to 2 % at best.
    exact = ("bore", "pole", "outline", "holes", "height", "stack-height")
    return kind(one) == kind(other) and all(
        abs((a.measured or 0) - (b.measured or 0)) < ALIKE
        for a, b in zip(one.measurements, other.measurements, strict=True)
        if a.id in exact
    )


def exact_pole(design: Design) -> Moves:
    return threads.exact_outline(design.dimensions.pole.profile, 0, design.tokens.height + 1)


def exact_bore(design: Design) -> Moves:
    token = design.dimensions.token
    lead_in = token.lead_in_height
    return threads.exact_outline(token.bore, lead_in, token.height - lead_in)


def try_poles(part: Measured, design: Design) -> None:
    """Adds the gap from a part's poles to the design's token, at each level of a stack."""
    design = part.match.target.design if part.match else design
    if part.poles:
        expected = design.thread.clearance + design.thread.pole_allowance
        _add_gap(part, "pole-gap", part.poles, exact_bore(design), expected, design)


def try_token(part: Measured, poles: Measured | None, design: Design) -> None:
    """Adds the gap from a token to these poles, or to the design's if there are none."""
    design = part.match.target.design if part.match else design
    if (
        poles
        and poles.match
        and poles.match.target.design.dimensions.pole != design.dimensions.pole
    ):
        poles = None
    if part.token and part.bore:
        outlines = poles.poles if poles else [exact_pole(design)]
        expected = part.token.clearance + design.dimensions.pole.allowance
        _add_gap(part, "least-gap", outlines, part.bore, expected, design)


def _add_gap(
    part: Measured, id: str, poles: list[Moves], bore: Moves, expected: float, design: Design
) -> None:
    """In a horizontal section the flanks are further apart than the clearance, since they slope.

    Crests and roots are upright, so the least gap is the clearance itself.
    """
    size, gaps = design.dimensions, []
    levels = min(size.board.size, max(int(poles[0].z.max() / size.token.height), 1))
    for level in range(levels):
        with suppress(NotPrinted):  # the part is cut short, and its height shows that
            pole, lift = poles[level % len(poles)], level * size.token.height
            gaps.append(threads.least_gap(pole, bore, size.thread, lift))
    if gaps:
        part.measurements.append(Measurement(id, min(gaps), expected, GAP_TOLERANCE))
