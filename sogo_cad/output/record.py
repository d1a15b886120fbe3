"""What was done from the current folder: the set that was last built, and the loose files written.

It is kept here and not in the output folder, since it names the user's own files.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from sogo_cad.design import paths
from sogo_cad.output import manifest
from sogo_cad.output.folder import reserved, write_files
from sogo_cad.problems import InputError

FILE = Path(".sogo-cad.json")


class LastSet(BaseModel, defer_build=True):
    folder: str
    manifest: str | None  # its checksum, which changes if the folder is built from elsewhere
    design: dict[str, Any] | None  # as the user gave it. None: as the manifest has it
    file: dict[str, Any] | None  # the values of sogo.toml at that time. None: there was none


class Written(BaseModel, defer_build=True):
    sha256: str
    fit: str = ""  # of G-code and cards: the sizes of the set that they are for


class Record(BaseModel, defer_build=True):
    format: int = 1
    last_set: LastSet | None = None
    written: dict[str, Written] = {}

    def loose_files(self, *folders: Path) -> dict[Path, Written]:
        """Those directly in these folders that nobody has changed since."""
        places = {folder.resolve() for folder in folders}
        return {
            path: entry
            for name, entry in self.written.items()
            if (path := Path(name).resolve()).parent in places
            and manifest.checksum(path) == entry.sha256
        }


def read() -> Record:
    try:
        return Record.model_validate_json(FILE.read_bytes())
    except (OSError, ValidationError):
        return Record()


@contextmanager
def changing() -> Iterator[Record]:
    with reserved():
        yield (record := read())
        record.written = {n: entry for n, entry in record.written.items() if os.path.lexists(n)}
        with suppress(InputError):  # The work itself is done, also from a read-only folder.
            write_files({FILE: record.model_dump_json(indent=2).encode() + b"\n"})


def write_loose_files(files: Mapping[Path, bytes], fit: str = "") -> list[str]:
    """Write files that no manifest lists. Returns a warning for each of the user's that was kept.

    With a `fit`, our earlier files of their kind beside them go if they are for another.
    """
    folders, suffixes = {path.parent for path in files}, {path.suffix for path in files}
    with changing() as record:
        loose = record.loose_files(*folders)
        built = {
            e.sha256 for f in (*folders, manifest.USUAL_FOLDER) for e in manifest.entries_in(f)
        }
        written = {path.resolve() for path in files}
        misfits = [
            path
            for path, entry in loose.items()
            if fit and entry.fit not in ("", fit) and path.suffix in suffixes
            if path not in written
        ]
        warnings = write_files(
            files, misfits, lambda path: path.resolve() in loose or manifest.checksum(path) in built
        )
        for path, data in files.items():
            name = paths.relative(str(path), Path())
            record.written[name] = Written(sha256=manifest.sha256(data), fit=fit)
    return warnings
