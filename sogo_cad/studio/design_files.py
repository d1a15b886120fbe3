"""A design as a zip or a sogo.toml: downloading one, and opening one that may be a stranger's."""

import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

from sogo_cad.design import Design, paths
from sogo_cad.design.file import FILE_NAME, to_toml
from sogo_cad.output import manifest
from sogo_cad.output.build import pack
from sogo_cad.problems import InputError
from sogo_cad.readers.header import UNPACK_ERRORS
from sogo_cad.readers.limits import MAX_BYTES
from sogo_cad.slicers.projects import read_project
from sogo_cad.studio.files import ABSENT, Files, file_name, is_code
from sogo_cad.studio.form import Values, values_of
from sogo_cad.studio.worker import Progress

MAX_MEMBERS = 10_000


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


def open_design(dropped: list[Path], files: Files, at_hand: Mapping[str, str]) -> Values:
    """`dropped` are in a folder of their own, and the design gets no file from outside that.

    `at_hand` has the ids of the page's files by their names, for a sogo.toml that comes alone.
    """
    folder = dropped[0].parent
    for number, path in enumerate(dropped):
        if path.suffix.lower() == ".zip":
            _unpack(path, folder / f"zip-{number}")
    design = Design.load(_design_file(folder, dropped))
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

    return values_of(design, id_of)


def keep_project(path: Path, files: Files) -> Path:
    """Never the file itself: it can hold a printer's address and key, and the user's account."""
    cleaned = path.parent / f"{path.name}-cleaned" / path.name
    cleaned.parent.mkdir(exist_ok=True)
    cleaned.write_bytes(read_project(path).to_bytes())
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
