"""Keeping a design that a build replaces, with its sources."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sogo_cad.design import Design
from sogo_cad.design.file import FILE_NAME, to_toml
from sogo_cad.output import changes, manifest
from sogo_cad.output.folder import holds, write_files


@dataclass(frozen=True)
class Replaced:
    """The design that the folder held before."""

    kept_as: Path
    fit: str  # whether the new parts fit the old, as a sentence
    changed_plates: tuple[str, ...]
    go_back: str  # a command


def keep(
    old: Design | None, new: Design, folder: Path, sources: Iterable[Path], changed: Iterable[str]
) -> Replaced:
    """`old` is None if it can no longer be read. `changed` are the plates to print again."""
    config = _stored(old, folder, sources)
    words = ["sogo-cad", "build", "--config", config.as_posix()]
    if folder != manifest.USUAL_FOLDER:
        words += ["--out", folder.as_posix()]
    if old and old.code:
        words.append("--allow-code")
    fit = "It can no longer be read, so the new parts may not fit the old ones."
    if old:
        fit = changes.fit_in_words(old, new)
    return Replaced(config, fit, tuple(changed), shlex.join(words))


def _stored(design: Design | None, folder: Path, sources: Iterable[Path]) -> Path:
    """Returns the file that builds it again."""
    named = [path for path in (design.files if design else ()) if path.is_file()]
    root, name = folder.resolve(), FILE_NAME if design else manifest.FILE_NAME
    inside = {p.resolve() for p in (*sources, *named) if p.resolve().is_relative_to(root)}

    def files_in(home: Path) -> dict[Path, bytes]:
        places = {path: home / path.relative_to(root) for path in inside}
        files = {place: path.read_bytes() for path, place in places.items()}
        if design is None:
            return files | {home / name: (folder / name).read_bytes()}
        moved = design.with_paths(lambda file: str(places.get(Path(file).resolve(), file)))
        return files | {home / name: to_toml(moved.to_data(home)).encode(errors="replace")}

    for number in count(1):
        files = files_in(home := _archive(folder) / str(number))
        if not os.path.lexists(home):
            write_files(files)
        if all(holds(path, data) for path, data in files.items()):  # or it was kept before
            break
    return home / name


def _archive(folder: Path) -> Path:
    """Beside the folder, so that it is not published with it; inside only where it must be."""
    place = Path(os.path.normpath(folder))
    if Path.cwd().is_relative_to(place.resolve()) or not os.access(place.parent, os.W_OK):
        return folder / "earlier"
    return place.with_name(f"{place.name}-earlier")
