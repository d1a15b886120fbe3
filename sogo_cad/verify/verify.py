"""`verify`: whether the parts in any slicer's G-code will fit."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sogo_cad import preflight
from sogo_cad.design import Design, paths
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker, part_inputs
from sogo_cad.parameters.printer import DENSITY
from sogo_cad.parts.coupon import record
from sogo_cad.problems import InputError, Problem
from sogo_cad.slicers.print_files import plates_in, read_printout
from sogo_cad.slicers.printout import Printout
from sogo_cad.verify.findings import OTHER_DESIGN, findings, judge_layers
from sogo_cad.verify.gauge import Measured
from sogo_cad.verify.inspection import Inspection, inspect, try_poles, try_token
from sogo_cad.verify.measurement import Finding, duration, table, wrapped
from sogo_cad.verify.picture import token_on_pole
from sogo_cad.verify.targets import Target

SOUND = "Ready to print: the parts are sliced as designed, so they should fit."
RING_NAME = re.compile(rb"coupon.ring.([0-9])[._]([0-9]{2})")  # in a slicer's label for an object
MAX_NAMED_RINGS = 10
_SHAPING = [key for key in record.TESTED if not key.startswith("printer.")]


@dataclass(frozen=True)
class VerifiedPlate:
    name: str  # the file's, and the plate's number if the file has several
    inspection: Inspection
    seconds: int | None
    grams: float | None
    findings: tuple[Finding, ...] = ()

    @property
    def summary(self) -> str:
        found = [f"{count} x {name}" for name, count in self.inspection.counts.items()]
        if others := self.inspection.other_objects:
            found.append(f"{others} other object{'s' if others > 1 else ''}")
        costs = [self.inspection.settings.slicer]
        if self.seconds is not None:
            costs.append(duration(self.seconds))
        if self.grams is not None:
            costs.append(f"{self.grams:.1f} g")
        return f"{self.name} ({', '.join(costs)}): {', '.join(found) or 'nothing'}"

    def to_data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "ok": not self.findings,
            "slicer": self.inspection.settings.slicer,
            "seconds": self.seconds,
            "grams": self.grams,
            "parts": [
                {
                    "name": part.name,
                    "count": part.count,
                    "layer_height": part.layers[0],
                    "first_layer_height": part.layers[1],
                    "measurements": [m.to_data() for m in part.measurements],
                }
                for part in self.inspection.parts
            ],
            "other_objects": self.inspection.other_objects,
            "findings": [finding.to_data() for finding in self.findings],
        }


@dataclass(frozen=True)
class Verification:
    plates: tuple[VerifiedPlate, ...]
    warnings: tuple[str, ...]
    picture: bytes | None  # a PNG of one layer of a token on its pole

    @property
    def findings(self) -> list[Finding]:
        return [finding for plate in self.plates for finding in plate.findings]

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def verdict(self) -> str:
        faulty = ", ".join(plate.name for plate in self.plates if plate.findings)
        if faulty:
            return f"Do not print {faulty}."
        if others := sum(plate.inspection.other_objects for plate in self.plates):
            return (
                f"The parts that were found should fit, but {others} more could not be checked. "
                "If they are this set's, look at them in your slicer before you print."
            )
        return SOUND

    @property
    def seconds(self) -> int:
        return sum(plate.seconds or 0 for plate in self.plates)

    @property
    def grams(self) -> float:
        return round(sum(plate.grams or 0 for plate in self.plates), 1)

    def to_data(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "verdict": self.verdict,
            "seconds": self.seconds,
            "grams": self.grams,
            "plates": [plate.to_data() for plate in self.plates],
            "warnings": list(self.warnings),
        }

    def text(self, columns: int = 100, verbose: bool = False) -> str:
        """The verdict, what to do about it, and then what the files hold."""
        lines = [wrapped(self.verdict + ("" if self.ok else " Mend this first:"), columns)]
        for plate in self.plates:
            where = f"{plate.name}: " if len(self.plates) > 1 else ""
            lines += [wrapped(f"- {where}{found}", columns, "  ") for found in plate.findings]
        lines.append("")
        for plate in self.plates:
            lines.append(wrapped(plate.summary, columns, "  "))
            parts = [(plate.inspection.label(p), p.measurements) for p in plate.inspection.parts]
            if verbose and parts:
                lines += [f"  {line}" for line in table(parts, "Part")]
        if len(self.plates) > 1:
            lines.append(f"In all: {duration(self.seconds)}, {self.grams:.1f} g")
        return "\n".join(lines)


def verify(
    files: Iterable[str | os.PathLike[str]],
    design: Design,
    *,
    allow_code: bool = False,
    progress: Callable[[str], None] = lambda step: None,
) -> Verification:
    """Raises InputError for a file that is no G-code, or that holds none of the design's parts."""
    design, warnings = preflight.resolved(design.changed(paths.PARTS_ALONE), allow_code)
    maker = Maker(design, Cache.usual())
    targets = _targets(maker)
    plates: list[VerifiedPlate] = []
    for path in map(Path, files):
        progress(f"Reading {path}")
        plates += _plates_of(path, maker, targets)

    parts = [part for plate in plates for part in plate.inspection.parts]
    for part in parts:
        try_poles(part, design)
    # A faulty pole would put its own fault on every token.
    sound = [part for part in parts if part.poles and not part.failures and not part.faults]
    poles = max(sound, key=lambda part: part.poles[0].z.max(), default=None)
    for part in parts:
        try_token(part, poles, design)
    for index, plate in enumerate(plates):
        spoiled, cautions = judge_layers(plate.inspection, design, maker.cache)
        plates[index] = replace(plate, findings=(*findings(plate.inspection), *spoiled))
        warnings += [f"{plate.name}: {text}" for text in (*cautions, *_cautions(plate.inspection))]
    picture = token_on_pole(parts, poles, design)
    return Verification(tuple(plates), tuple(dict.fromkeys(warnings)), picture)


def _targets(maker: Maker) -> list[Target]:
    printed = {part.name: part for part in maker.parts if part.plate}
    return [Target(part, maker) for part in printed.values()]


def _earlier_targets(maker: Maker, gcode: bytes) -> list[Target]:
    """The parts from before the design's calibration, and the rings that the G-code names."""
    design = maker.design
    rings = sorted({float(b".".join(digits)) for digits in RING_NAME.findall(gcode)})
    coupons: list[dict[str, Any]] = [{"thread.clearance": ring} for ring in rings[:MAX_NAMED_RINGS]]
    found = []
    if design.calibration:
        found += _targets(Maker(design.uncalibrated(), maker.cache))
        coupons.append({key: v for key, v in design.calibration.coupon.items() if key in _SHAPING})
    for values in coupons:
        with suppress(InputError):  # no such coupon can exist with the design's other sizes
            then = Maker(design.uncalibrated().changed(values), maker.cache)
            found += [
                target
                for target in _targets(then)
                if target.part.purpose == "test"
                if len(values) > 1 or (target.bore and target.bore.clearance in rings)
            ]
    known, new = [part_inputs(part) for part in maker.parts], []
    for target in found:
        if (inputs := part_inputs(target.part)) not in known:
            known.append(inputs)
            new.append(target)
    return new


def _plates_of(path: Path, maker: Maker, targets: list[Target]) -> list[VerifiedPlate]:
    plates, design = [], maker.design
    for name, gcode in plates_in(path):
        try:
            printout, earlier = read_printout(gcode), _earlier_targets(maker, gcode)
            del gcode  # measuring a large plate needs the memory
            inspection = inspect(printout, design, targets, earlier)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        grams = _grams(printout, inspection.parts, design)
        plates.append(VerifiedPlate(name, inspection, printout.seconds, grams))
    if not any(plate.inspection.parts or plate.inspection.faults for plate in plates):
        others = sum(plate.inspection.other_objects for plate in plates)
        cause = (
            f"{path} is G-code from {plates[0].inspection.settings.slicer}, but holds none of this "
            f"design's parts (other objects: {others}).\n"
            "Parts must stand on the bed as they do in the 3MF files."
        )
        raise InputError(Problem(cause, terminal=OTHER_DESIGN))
    return plates


def _grams(printout: Printout, parts: list[Measured], design: Design) -> float | None:
    """Where the G-code gives no weight, the filament is taken to be the design's."""
    materials = (part.match.target.part.material for part in parts if part.match)
    density = DENSITY[next(materials, design.printer.material)]
    grams = printout.grams or (printout.volume and printout.volume * density)
    return round(grams, 1) if grams else None


def _cautions(inspection: Inspection) -> Iterable[str]:
    """What differs from the design, or was not checked, but is no reason not to print."""
    yield from inspection.warnings
    if not inspection.parts and not inspection.faults:
        yield "This plate holds none of the design's parts."
    elif inspection.other_objects and not inspection.faults:
        yield f"{inspection.other_objects} of its objects are not this design's, and not checked."
    for part in inspection.parts:
        if part.faults or any(fault.distorts for fault in inspection.faults):
            continue
        if part.is_earlier and part.match and part.match.target.part.purpose == "test":
            yield "This is an earlier coupon, and not the one that the design has now."
        elif part.match is None and part.token:
            yield "A token has a shape that the design lacks. Only thread and height are checked."
        elif part.is_other_model and not part.failures:
            yield f"The {part.name} is not quite this design's model, but it fits the same."
        for m in part.measurements:
            if m.ok and m.excess and m.id.endswith("infill"):
                yield f"The {part.name} has {m}. That only costs time and filament."
