"""A design as a zip or a sogo.toml: downloading one, and opening one that may be a stranger's."""

import os
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sogo_cad.design import Design, paths
from sogo_cad.design.file import FILE_NAME, read_data, to_toml
from sogo_cad.design.model import changed_data
from sogo_cad.design.refusals import unknown_key
from sogo_cad.output import manifest
from sogo_cad.output.build import pack
from sogo_cad.parameters.values import read_pair
from sogo_cad.parts.coupon import record
from sogo_cad.parts.sections import PARAMETERS, SECTIONS
from sogo_cad.problems import InputError
from sogo_cad.readers.header import UNPACK_ERRORS
from sogo_cad.readers.limits import MAX_BYTES
from sogo_cad.slicers.projects import STORED_NAME, read_project
from sogo_cad.studio.coupon import sizes_of
from sogo_cad.studio.fields import COLORS, COUPON, MATERIALS, PLAYERS
from sogo_cad.studio.files import ABSENT, Files, file_name, is_code
from sogo_cad.studio.form import SHAPE_KEYS, Values, answers_of, typed_value, values_of
from sogo_cad.studio.worker import Progress

MAX_MEMBERS = 10_000


@dataclass(frozen=True)
class Opened:
    """A design file. If it cannot be built, `design` has only its files, and `typed` the rest."""

    design: Design
    typed: Values = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # what no field can hold, and why

    def values(self, id_of: Callable[[str], str]) -> Values:
        return values_of(self.design, id_of) | self.typed


def open_file(path: Path, changes: Mapping[str, Any]) -> Opened:
    """Whatever its values are, so that they can be mended on the page. `changes` win over it."""
    try:
        return Opened(Design.load(path, changes))
    except InputError:
        data = changed_data(read_data(path), changes)
    usual = Design(format=data.pop("format"))  # the format's own defaults, or its refusal
    sound: dict[str, Any] = {}
    typed: Values = {}
    left_out: list[str] = []
    calibration = data.pop(record.KEY, None)
    for section, table in data.items():
        if section not in SECTIONS or not isinstance(table, dict):
            left_out.append(unknown_key(section))
            continue
        for name, value in table.items():
            key = f"{section}.{name}"
            if key == paths.SHAPES:
                sound[key] = [_source(*each, typed, left_out) for each in _by_player(key, value)]
            elif key in paths.KEYS:
                sound[key] = value
            elif key in (COLORS, MATERIALS):
                for player, entry in _by_player(key, value):
                    typed[f"{player}.{name.removesuffix('s')}"] = entry
            elif key in PARAMETERS:
                typed[key] = value
            else:
                left_out.append(unknown_key(key))
    design = usual.changed(sound)
    design = design.with_paths(lambda name: paths.anchored(name, path.parent), changes)
    typed = {key: typed_value(key, value) for key, value in typed.items()}
    if calibration:
        try:
            typed |= answers_of(Design().changed({record.KEY: calibration}).calibration)
        except (InputError, TypeError):
            left_out.append("Its [calibration] table is damaged. The fit stays as it is.")
    return Opened(design, typed, left_out)


def _by_player(key: str, value: Any) -> list[tuple[str, Any]]:
    is_one_shape = key == paths.SHAPES and isinstance(value, str) and set(value) & set(".:/")
    try:
        return list(zip(PLAYERS, read_pair([value] if is_one_shape else value), strict=True))
    except ValueError as error:
        raise InputError(f"{key} {error}") from None


def _source(player: str, entry: Any, typed: Values, left_out: list[str]) -> Any:
    """The part of a shape's entry that names files. The rest goes into `typed` or `left_out`."""
    if not isinstance(entry, dict):
        return entry
    naming = ("source", "font", "sha256")
    for name, value in entry.items():
        if name not in SHAPE_KEYS:
            left_out.append(unknown_key(f"{paths.SHAPES}.{name}"))
        elif name not in naming:
            typed[f"{player}.{name}"] = value
    return {name: entry[name] for name in naming if name in entry}


def zip_file(design: Design, only: list[str], force: bool, progress: Progress) -> bytes:
    """Only the command line can have put code into `design`."""
    return pack(design, only=only, allow_code=True, force=force, progress=progress)


def design_file(design: Design, home: Path, uploads: Path) -> tuple[str, list[str]]:
    """As `init` would write it in `home`; and the uploaded files that it expects there."""
    places: dict[Path, Path] = {}
    for path in design.files:
        if path.is_relative_to(uploads):
            # Each keeps its name, which may name a token. The second of one name goes into 2/.
            count = sum(other.name.casefold() == path.name.casefold() for other in places)
            places[path] = home / (str(count + 1) if count else "") / path.name
    moved = design.with_paths(lambda name: str(places.get(Path(name), name)))
    expected = [place.relative_to(home).as_posix() for place in places.values()]
    return to_toml(moved.to_data(home)), expected


def open_design(
    dropped: list[Path], files: Files, at_hand: Mapping[str, str]
) -> tuple[Values, list[str]]:
    """`dropped` are in a folder of their own, and the design gets no file from outside that.

    `at_hand` has the ids of the page's files by their names, for a sogo.toml that comes alone.
    Gives the changes to the page's document, and what was left out.
    """
    folder = dropped[0].parent
    for number, path in enumerate(dropped):
        if path.suffix.lower() == ".zip":
            _unpack(path, folder / f"zip-{number}")
    file = _design_file(folder, dropped)
    opened = open_file(file, {})
    design = opened.design
    models = {shape.path for shape in design.tokens.shapes}

    def id_of(name: str) -> str:
        named = Path(name)
        # Design.load has resolved each "..", and neither uploads nor zipfile make links.
        places = [named] if named.is_relative_to(folder) else []
        places.append(folder / file_name(named.name))
        path = next((place for place in places if os.path.isfile(place)), None)  # noqa: PTH113
        if is_code(named.name) or name in map(design.value, paths.EDITS):
            return f"{ABSENT}/{file_name(named.name)}"
        if path is None:
            return at_hand.get(file_name(named.name), f"{ABSENT}/{file_name(named.name)}")
        if name == design.printer.project:
            return files.id_of(keep_project(path, files))
        return files.id_of(files.keep(path, with_buffers=named in models))

    values = opened.values(id_of)
    for player in PLAYERS:  # the shapes on the tiles stay
        del values[f"{player}.shapes"]
    if file not in dropped and not opened.typed and not design.is_calibrated:
        values[COUPON] = {"printed": sizes_of(design)}  # the zip has that coupon
    return values, opened.left_out


def keep_project(path: Path, files: Files) -> Path:
    """Never the file itself: it can hold a printer's address and key, and the user's account."""
    project, name = read_project(path), path.name
    if name == STORED_NAME and (printer := project.config.text("printer_settings_id")):
        name = file_name(f"{printer.replace('/', '-')}.json")  # in a zip, all have one name
    cleaned = path.parent / f"{path.name}-cleaned" / name
    cleaned.parent.mkdir(exist_ok=True)
    cleaned.write_bytes(project.to_bytes())
    return files.keep(cleaned)


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > MAX_BYTES:
                raise InputError(
                    f"{path} holds far more than a set. Unpack it, and open its {FILE_NAME} "
                    "together with the files in sources."
                )
            # extractall keeps every member inside the folder, whatever its name.
            archive.extractall(folder, [m for m in members if not is_code(m.filename)])
    except (*UNPACK_ERRORS, ValueError):
        raise InputError(f"{path} is cut off, damaged or locked. Download it again.") from None


def _design_file(folder: Path, dropped: list[Path]) -> Path:
    """One that was dropped, whatever its name; or else the topmost in a zip."""
    found = [path for end in (".toml", ".json") for path in dropped if path.suffix.lower() == end]
    for name in (FILE_NAME, manifest.FILE_NAME):
        found += sorted(folder.rglob(name), key=lambda path: len(path.parts))
    if not found:
        raise InputError(
            f"There is no design in {', '.join(path.name for path in dropped)}. Open a "
            f"{FILE_NAME} or a zip that sogo-cad made. For a token, drop the file on a player."
        )
    return found[0]
