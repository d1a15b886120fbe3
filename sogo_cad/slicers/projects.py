"""Reading the projects and configurations that users saved in their slicers."""

import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sogo_cad.parameters.printer import Printer
from sogo_cad.parameters.towers import TowerRule, usual_rules
from sogo_cad.problems import InputError, Problem
from sogo_cad.slicers import SLICERS
from sogo_cad.slicers.config import (
    HOW_TO_SAVE,
    MAX_BYTES,
    STAMP_NAMES,
    STAMP_VALUE,
    Archive,
    Config,
    SettingsError,
    as_text,
    read_json,
    read_values,
)
from sogo_cad.slicers.package import MODEL
from sogo_cad.slicers.printer import printer_keys, setting_warnings
from sogo_cad.slicers.privacy import publishable
from sogo_cad.text import printable

STORED_NAME = "slicer-settings.json"
STORED_FORMAT = 1


@dataclass(frozen=True)
class Project:
    config: Config  # without addresses, keys, accounts, paths and scripts
    changes: dict[str, Any]  # for `Design.changed`
    warnings: tuple[str, ...]

    def to_bytes(self) -> bytes:
        """A copy that is safe to publish, and that `read_project` reads."""
        data = {"format": STORED_FORMAT, "slicer": self.config.slicer, "stamp": self.config.stamp}
        return (json.dumps({**data, "settings": self.config.values}, indent=1) + "\n").encode()


def names_a_file(printer: str) -> bool:
    """Whether the value of --printer is meant as a file. "Prusa MK3.5" has a dot, but no suffix."""
    return bool(re.search(r"[/\\]|\.(3mf|[a-z]\w*)$", printer, re.IGNORECASE))


def read_project(path: Path) -> Project:
    """Raises InputError. `changes` name the file as printer.project if it can give set.3mf."""
    try:
        saved = _read_config(path).without_mixed_filaments()
        config, removals = publishable(saved, "Your project", "set.3mf")
        keys = printer_keys(config)
        warnings = [*setting_warnings(config), *removals]
    except SettingsError as error:
        problem = Problem.of(error.args[0])
        cause = printable(f"{path} {problem.cause}.\n{HOW_TO_SAVE}")
        raise InputError(problem.replaced(cause=cause)) from None
    if config.is_complete:
        keys["project"] = str(path)
    else:
        warnings.append(f"Your project file {config.why_incomplete}")
    changes = {f"printer.{key}": value for key, value in keys.items()}
    return Project(config, changes, tuple(warnings))


def tower_rules(printer: Printer) -> tuple[TowerRule, ...]:
    """For `lay_out`: those of the printer's project, if it has one."""
    if not printer.project:
        return usual_rules(printer)
    return read_project(Path(printer.project)).config.tower_rules(printer)


def _read_config(path: Path) -> Config:
    try:
        if not path.is_file():
            raise SettingsError("is not a file" if path.exists() else "does not exist")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise SettingsError(f"cannot be read: {getattr(error, 'strerror', error)}") from None
    if not data.startswith(b"PK"):
        if len(data) > MAX_BYTES:
            raise SettingsError("is no project, and at over 2 MB too large for a configuration")
        return _from_text(as_text(data))
    try:
        with zipfile.ZipFile(path) as archive:
            return _from_archive(Archive(archive))
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
        raise SettingsError("is damaged, cut off or encrypted") from None


def _from_archive(archive: Archive) -> Config:
    for slicer in SLICERS.values():
        if config := slicer.read_project(archive):
            return config
    if MODEL in archive:
        raise SettingsError("holds models, but no printer settings")
    presets = [name for name in archive.names if name.endswith(".json")]
    printers = [name for name in presets if name.startswith("printer/")] or presets
    if len(printers) != 1:
        raise SettingsError("is an archive that holds neither a project nor one printer's preset")
    return _from_text(archive.text(printers[0]))


def _from_text(text: str) -> Config:
    if text.lstrip().startswith("{") and "slicer" in (data := read_json(text)):
        return _from_stored(data)
    for slicer in SLICERS.values():
        if slicer.config and (config := slicer.config.from_text(text)):
            return config
    raise SettingsError("is neither a project nor a configuration")


def _from_stored(data: dict[str, Any]) -> Config:
    slicer = SLICERS.get(str(data["slicer"]))
    if data.get("format") != str(STORED_FORMAT) or not slicer or not slicer.config:
        raise SettingsError("is damaged, or comes from a newer sogo-cad")
    stamp = {
        name: value
        for name, value in read_values(data.get("stamp")).items()
        if name in STAMP_NAMES and isinstance(value, str) and re.fullmatch(STAMP_VALUE, value)
    }
    return slicer.config(read_values(data.get("settings")), stamp)
