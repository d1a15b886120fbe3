"""The user's printer: a saved project, the coupon's results, and sliced files."""

import base64
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from sogo_cad import calibration
from sogo_cad.design import Design, paths
from sogo_cad.parameters.printer import MACHINE_KEYS
from sogo_cad.problems import InputError, Problem
from sogo_cad.slicers.projects import read_project
from sogo_cad.studio.design_files import keep_project
from sogo_cad.studio.files import Files
from sogo_cad.studio.form import Values, shown
from sogo_cad.studio.worker import Progress

RING = "ring"  # the key of that field, beside the names of the sheet's rows
# Choosing a printer empties these, or they would win over it.
MACHINE_FIELDS: Values = {f"printer.{name}": "" for name in MACHINE_KEYS}


def from_project(dropped: list[Path], files: Files) -> tuple[Values, tuple[str, ...]]:
    """The fields that the project sets, and the warnings that the kept copy will not give."""
    if len(dropped) > 1:
        raise InputError("Drop one project at a time.")
    project = read_project(dropped[0])
    changes = MACHINE_FIELDS | {key: shown(value) for key, value in project.changes.items()}
    if not changes[paths.PROJECT]:
        return changes, project.warnings
    kept = keep_project(dropped[0], files)
    lasting = read_project(kept).warnings
    passing = tuple(warning for warning in project.warnings if warning not in lasting)
    return changes | {paths.PROJECT: files.id_of(kept)}, passing


def coupon(design: Design) -> dict[str, Any]:
    """The numbers on its rings, and what can be measured on it."""
    return {
        "rings": [f"{ring.clearance:.2f}" for ring in design.dimensions.coupon.rings],
        "rows": [
            {"name": name, "nominal": nominal, "how": how}
            for name, nominal, how in calibration.blank_rows(design.dimensions.coupon)
        ],
    }


def calibrated(design: Design, typed: Mapping[str, str]) -> calibration.Calibration:
    """`typed` has the ring and the readings. Each is read by itself, to name the wrong ones."""
    size = design.dimensions.coupon
    ring, readings, problems = None, [], []
    for name in (RING, *(row[0] for row in calibration.blank_rows(size))):
        if text := typed.get(name, "").strip():
            try:
                if name == RING:
                    ring = calibration.read_ring(text, design)
                else:
                    readings.append(calibration.read_reading(name, text, size))
            except InputError as error:
                problems += [Problem(problem.cause, (name,)) for problem in error.problems]
    if problems:
        raise InputError(*problems)
    if ring is None and not readings:
        raise InputError(Problem("Say which ring spins, or enter readings below.", (RING,)))
    # The page sends all its answers, so none is taken from an earlier record.
    return calibration.calibrate(design.uncalibrated(), ring, readings)


def verified(
    dropped: list[Path], design: Design, progress: Progress, say: Callable[[str], str]
) -> dict[str, Any]:
    from sogo_cad.verify.verify import verify

    result = verify(dropped, design, allow_code=True, progress=progress)
    return {
        "ok": result.ok,
        "verdict": say(result.verdict),
        "plates": [say(plate.summary) for plate in result.plates],
        "findings": [
            say(finding.message.replaced(subject=plate.name if len(result.plates) > 1 else ""))
            for plate in result.plates
            for finding in plate.findings
        ],
        "warnings": [say(warning) for warning in result.warnings],
        "picture": result.picture and picture_address(result.picture),
    }


def picture_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
