"""`slice`: running PrusaSlicer on every plate, and what the toolpaths show."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sogo_cad import preflight, simulation
from sogo_cad.design import Design, paths
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.plates import Plate
from sogo_cad.problems import BuildError, Problem
from sogo_cad.slicers import prusa
from sogo_cad.slicers.prusa.profile import Profile, stand_in, with_quick_seams
from sogo_cad.slicers.prusa.program import PrusaSlicer
from sogo_cad.slicers.threemf import threemf_for
from sogo_cad.tolerance import Report
from sogo_cad.verify.findings import LAYER_KEYS, broken_checks, findings
from sogo_cad.verify.gauge import Measured
from sogo_cad.verify.inspection import Inspection, inspect, try_poles, try_token
from sogo_cad.verify.measurement import Finding, Measurement, duration, table, wrapped
from sogo_cad.verify.profile_plates import fit_to, plates_for
from sogo_cad.verify.targets import Target

SOUND = "The parts slice as designed, so they should fit."
UNSOUND = "Do not print with these settings."


@dataclass(frozen=True)
class PlateReport:
    name: str
    in_set: bool  # the coupon is not
    seconds: int
    grams: float
    measurements: tuple[Measurement, ...]


@dataclass(frozen=True)
class SliceReport:
    slicer: Path
    profile: Profile
    plates: tuple[PlateReport, ...]
    check: Report  # with the layer heights that were sliced
    broken_checks: tuple[str, ...]  # they pass with the design's layer heights, but not with those
    findings: tuple[Finding, ...]  # the causes of the measurements that disagree
    warnings: tuple[str, ...]

    @property
    def seconds(self) -> int:
        return sum(plate.seconds for plate in self.plates if plate.in_set)

    @property
    def grams(self) -> float:
        return round(sum(plate.grams for plate in self.plates if plate.in_set), 1)

    @property
    def failures(self) -> list[Measurement]:
        return [m for plate in self.plates for m in plate.measurements if not m.ok]

    @property
    def ok(self) -> bool:
        return not self.failures and not self.findings and not self.broken_checks

    @property
    def reasons(self) -> list[str]:
        """Why not to print, each with its cure."""
        checks = map(self.check.check, self.broken_checks)
        return [
            *map(str, self.findings or (f"It has {m}." for m in self.failures)),
            *(
                f"With the profile's layer heights the design fails {c.id}: {c.margin}. {c.advice}"
                for c in checks
            ),
        ]

    @property
    def verdict(self) -> str:
        return " ".join([SOUND] if self.ok else [UNSOUND, *self.reasons])

    def to_data(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "verdict": self.verdict,
            "slicer": str(self.slicer),
            "profile": self.profile.path and str(self.profile.path),
            "layer_height": self.profile.layer_heights[0],
            "first_layer_height": self.profile.layer_heights[1],
            "seconds": self.seconds,
            "grams": self.grams,
            "plates": [
                {**vars(plate), "measurements": [m.to_data() for m in plate.measurements]}
                for plate in self.plates
            ],
            "warnings": self.warnings,
            "check": self.check.to_data(),
        }

    def text(self, next_step: str = "", columns: int = 100, verbose: bool = False) -> str:
        """The verdict, what to do about it, and then what each plate costs."""
        width = max(len(plate.name) for plate in self.plates) + 2
        inside = [(p.name, p.seconds, p.grams, "") for p in self.plates if p.in_set]
        beside = [(p.name, p.seconds, p.grams, "  extra") for p in self.plates if not p.in_set]
        total = [("In all", self.seconds, self.grams, "")] if len(inside) > 1 else []
        lines = [wrapped(f"{SOUND if self.ok else UNSOUND} {next_step}", columns)]
        lines += [wrapped(f"- {reason}", columns, "  ") for reason in self.reasons]
        lines += ["", f"{'Plate':<{width}}{'Time':>13}{'Filament':>11}"]
        lines += [
            f"{name:<{width}}{duration(seconds):>13}{grams:>9.1f} g{remark}"
            for name, seconds, grams, remark in (*inside, *total, *beside)
        ]
        if verbose:
            lines += ["", *table(((p.name, p.measurements) for p in self.plates), "Plate")]
        return "\n".join(lines)


def slice_set(
    design: Design,
    slicer: PrusaSlicer,
    profile: Profile | None,
    parts: Collection[str],
    *,
    allow_code: bool = False,
    progress: Callable[[str], None] = lambda step: None,
) -> tuple[SliceReport, dict[str, bytes]]:
    """The report, and G-code by file name: only for a profile, and only if all is well."""
    written, warnings = preflight.resolved(design.changed(paths.PARTS_ALONE), allow_code)
    if profile is None:
        design, room, profile = written, None, stand_in(written)
        preflight.refuse_too_large(design, parts)
    else:
        design, room = fit_to(written, profile, parts)
    maker = Maker(design, Cache.usual())
    progress("Making the parts")
    todo = list(plates_for(maker, parts, room))
    if profile.config.filament_count == 1:
        todo = [plate.with_swaps() for plate in todo]
    check, before = (simulation.cached_report(each, maker.cache) for each in (design, written))

    plates, files, causes = [], {}, list[Finding]()
    set_poles: Measured | None = None  # the catalog has the poles before the tokens
    for number, plate in enumerate(todo, 1):
        name, in_set = plate.name, plate.parts[0].purpose == "set"
        progress(f"Slicing {name} ({number} of {len(todo)})")
        model = threemf_for(prusa.SLICER.id, plate)
        ini = profile.config.with_tower(plate.tower).to_ini()
        gcode = slicer.slice(name, model if profile.path else with_quick_seams(model), ini)
        printout = prusa.SLICER.read_gcode(gcode)
        if printout.seconds is None or printout.volume is None:
            raise BuildError(
                f"The G-code of {name} has no printing time or no filament total, so it is cut "
                f"short or not PrusaSlicer's.\nCheck that {slicer.program} is PrusaSlicer 2.5 or "
                "later, and that the disk is not full."
            )
        targets = [Target(part, maker) for part in plate.parts]
        inspection = inspect(printout, design, targets, strict=True)
        poles = next((part for part in inspection.parts if part.poles), set_poles)
        if in_set:
            set_poles = poles
        for part in inspection.parts:
            try_poles(part, design)
            try_token(part, poles, design)
        causes += findings(inspection)
        grams = round(printout.volume * profile.density(plate.parts[0].material), 1)
        measurements = _of_the_plate(plate, inspection, design)
        plates.append(PlateReport(name, in_set, printout.seconds, grams, measurements))
        if profile.path:
            files[f"{name}.gcode"] = gcode

    if profile.path:
        warnings += [warning for plate in todo for warning in plate.warnings]
    warnings += [*profile.warnings, *_differences(written, profile, todo), *check.warnings()]
    report = SliceReport(
        slicer.program,
        profile,
        tuple(plates),
        check,
        broken_checks(before, check),
        tuple(dict.fromkeys(causes)),
        tuple(warnings),
    )
    return report, files if report.ok else {}


def _of_the_plate(plate: Plate, inspection: Inspection, design: Design) -> tuple[Measurement, ...]:
    """One of each kind: one that disagrees, or else that of the plate's main part.

    On the coupon, that is the pole and then the ring of the design's clearance.
    """

    def rank(part: Measured) -> tuple[bool, float]:
        clearance = part.token.clearance if part.token else float("inf")
        return not part.poles, abs(clearance - design.thread.clearance)

    found = [m for part in sorted(inspection.parts, key=rank) for m in part.measurements]
    copies = sum(len(item.spots) for item in plate.items)
    if (missing := copies - sum(part.count for part in inspection.parts)) > 0:
        found.insert(0, Measurement("walls-missing", missing, 0, 0))
    chosen: dict[str, Measurement] = {}
    for measurement in (*inspection.strays, *found):
        if chosen.setdefault(measurement.id, measurement).ok and not measurement.ok:
            chosen[measurement.id] = measurement
    return tuple(chosen.values())


def _differences(design: Design, profile: Profile, plates: list[Plate]) -> list[Problem]:
    """Where `check` and `build` assume something other than the profile."""
    found = [
        Problem(
            f"The profile's {key.removeprefix('printer.')} is {height:g} mm, and it wins here. Set "
            f"<{key}> to that, so that check and the 3MF files assume the same.",
            [key],
        )
        for key, height in zip(LAYER_KEYS, profile.layer_heights, strict=True)
        if height != design.value(key)
    ]
    filament = profile.config.entry("filament_type")
    for material in dict.fromkeys(plate.parts[0].material for plate in plates):
        if filament and filament.lower() not in (material, material.removesuffix("g")):
            names = ", ".join(plate.name for plate in plates if plate.parts[0].material == material)
            cause = (
                f"The profile's filament is {filament}, but the design has {material.upper()} for "
                f"{names}. Set <printer.material>, or slice each material's parts with --only."
            )
            found.append(Problem(cause, ["printer.material"]))
    return found
