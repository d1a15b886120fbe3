"""The files that a design may use. The page knows each by an id, and never by its path.

An id is a folder and a name. The folder is a digest of an upload's content, `start-` and a digest
for a file of the starting design, or ABSENT for one that an opened design names and lacks.
"""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sogo_cad.design import Design, paths
from sogo_cad.problems import InputError
from sogo_cad.readers.companions import linked_files
from sogo_cad.readers.files import checksum
from sogo_cad.readers.header import SUFFIXES
from sogo_cad.readers.limits import UnreadableError, limit_bytes

ABSENT = "absent"
KEEP_UNUSED_SECONDS = 7 * 24 * 3600  # a tab that is still open may use what no saved design does
_DIGEST = "[0-9a-f]{16}"


def file_name(sent: str) -> str:
    """The name that a browser sent, without folders and made safe for any file system."""
    name = re.split(r"[/\\]", sent)[-1]
    name = "".join(c if c.isprintable() and c not in '<>:"|?*' else "-" for c in name).strip(". ")
    stem, _, suffix = name.rpartition(".") if "." in name else (name, "", "model")
    stem = stem.encode()[:120].decode(errors="ignore").lstrip("~. ")
    return f"{stem or 'model'}.{suffix[:12].rstrip()}"


def is_code(name: str) -> bool:
    return SUFFIXES.get(Path(file_name(name)).suffix.lower()) == "py"


def refuse_code(name: str) -> None:
    if is_code(name):
        raise InputError(
            f"{name} is Python code, and the page never runs code.\n"
            "If you trust the file, name it on the command line when you start the studio."
        )


class Files:
    def __init__(self, folder: Path, start: Design) -> None:
        self.folder = folder
        self._start = {self._start_id(path): path for path in start.files}
        self._edits = {key: start.value(key) for key in paths.EDITS}

    @staticmethod
    def _start_id(path: Path) -> str:
        return f"start-{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}/{file_name(path.name)}"

    def id_of(self, path: str | Path) -> str:
        path = Path(path)
        if path.parent.parent == self.folder:
            return path.relative_to(self.folder).as_posix()
        known = self._start_id(path)
        return known if known in self._start else f"{ABSENT}/{file_name(path.name)}"

    def path(self, id: str, key: str = "") -> Path:
        """`key` is what the file is for. Raises InputError unless the page may use it for that."""
        folder, _, name = id.partition("/")
        if key in paths.EDITS:  # any file is run here, whatever its name
            if id not in self._start or str(self._start[id]) != self._edits[key]:
                raise InputError(f"{name} would be run, and the page never runs code. Remove it.")
            return self._start[id]
        if id in self._start:
            return self._start[id]
        if name != file_name(name) or not re.fullmatch(f"(start-)?{_DIGEST}|{ABSENT}", folder):
            raise InputError("That is not in the list. Choose again, or drop a file here.")
        refuse_code(name)
        if not (self.folder / id).is_file():
            raise InputError(f"The studio does not have {name}. Drop that file here.")
        return self.folder / id

    def keep(self, path: Path, with_buffers: bool = False) -> Path:
        """Copy a file in. A glTF model's buffers go with it."""
        refuse_code(path.name)
        home = self.folder / checksum(path, with_buffers)[:16]
        beside = linked_files(path) if with_buffers else []
        places = {file: home / file.relative_to(path.parent) for file in beside}
        places[path] = home / file_name(path.name)
        for file, place in places.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            # In one step, so that a full disk or Ctrl-C leaves no half file under the digest.
            with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
                shutil.copyfile(file, Path(scratch, "copy")).replace(place)
        return places[path]

    def remove_unused(self, saved: str) -> None:
        """`saved` is the text of all the saved designs."""
        for home in self.folder.glob("*"):
            with suppress(OSError):
                is_old = time.time() - home.stat().st_mtime > KEEP_UNUSED_SECONDS
                if is_old and home.name not in saved:
                    shutil.rmtree(home)


class Drops:
    """Files on their way in. Those that were dropped together share a temporary folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _home(self, drop: object) -> Path:
        if not isinstance(drop, str) or not re.fullmatch("[0-9a-f]{16}", drop):
            raise InputError("The file did not arrive. Drop it again.")
        return self._folder / drop

    async def receive(self, drop: str, sent: str, size: int, chunks: AsyncIterator[bytes]) -> None:
        """`size` is as announced, which refuses a huge file before it is read."""
        path = self._home(drop) / file_name(sent)
        try:
            refuse_code(path.name)
            limit_bytes(size)
            path.parent.mkdir(exist_ok=True)
            with path.open("wb") as file:
                async for chunk in chunks:
                    file.write(chunk)
                    limit_bytes(file.tell())
        except BaseException as error:
            shutil.rmtree(path.parent, ignore_errors=True)
            if isinstance(error, UnreadableError):
                raise error.about(path.name) from None
            raise

    @contextmanager
    def taken(self, drop: object) -> Iterator[list[Path]]:
        """The files of one drop, which are removed afterwards."""
        home = self._home(drop)
        try:
            if not (paths := sorted(home.glob("*"))):
                raise InputError("The file did not arrive. Drop it again.")
            yield paths
        finally:
            shutil.rmtree(home, ignore_errors=True)
