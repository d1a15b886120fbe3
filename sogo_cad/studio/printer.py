"""The user's printer: a saved project, and sliced files."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sogo_cad.design import Design, paths
from sogo_cad.parameters.printer import MACHINE_KEYS
from sogo_cad.problems import InputError
from sogo_cad.slicers.projects import read_project
from sogo_cad.studio.design_files import keep_project
from sogo_cad.studio.fields import FROM_PROJECT
from sogo_cad.studio.files import Files
from sogo_cad.studio.form import PROJECT_FIELDS, Values, shown
from sogo_cad.studio.worker import Progress

# Choosing a printer empties these, or they would win over it.
MACHINE_FIELDS: Values = {f"printer.{name}": "" for name in MACHINE_KEYS}


def from_project(dropped: list[Path], files: Files) -> tuple[Values, tuple[str, ...]]:
    """The fields that the project sets, and the warnings that the kept copy will not give."""
    if len(dropped) > 1:
        raise InputError("Drop one project at a time.")
    project = read_project(dropped[0])
    changes = MACHINE_FIELDS | {key: shown(value) for key, value in project.changes.items()}
    changes[FROM_PROJECT] = {key: changes[key] for key in PROJECT_FIELDS if key in changes}
    if not changes[paths.PROJECT]:
        return changes, project.warnings
    kept = keep_project(dropped[0], files)
    lasting = read_project(kept).warnings
    passing = tuple(warning for warning in project.warnings if warning not in lasting)
    return changes | {paths.PROJECT: files.id_of(kept)}, passing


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
