"""Results kept between builds, each under a key of its own inputs and the code that made it."""

import hashlib
import json
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

MAX_BYTES = 300_000_000  # bytes; the entries that were used longest ago go first
_ENTRY_NAME = re.compile(r"[0-9a-f]{64}\.entry|tmp\w+\.entry")
# The bytes that this process may add to a folder before it looks through it again.
_room: Counter[tuple[Path, int]] = Counter()


@cache
def _code() -> bytes:
    """A digest of this package, and of the names and versions of the installed libraries."""
    libraries = {found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")}
    digest = hashlib.sha256(ascii(sorted(libraries)).encode())
    for folder, folders, names in os.walk(Path(__file__).parent):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            with suppress(FileNotFoundError):  # an editor's temporary file
                digest.update(os.fsencode(name) + Path(folder, name).read_bytes())
    return digest.digest()


class ByteCache:
    """`inputs` are plain values, frozen dataclasses and tuples of them: their repr is the key.

    An entry is its SHA-256 and its bytes. One that is damaged or cannot be written is only a miss.
    """

    def __init__(self, folder: Path | None, limit: int = MAX_BYTES) -> None:
        self.folder, self.limit = folder, limit

    @classmethod
    def usual(cls) -> Self:
        if folder := os.environ.get("SOGO_CAD_CACHE"):
            return cls(Path(folder).expanduser())
        from platformdirs import user_cache_path

        return cls(user_cache_path("sogo-cad", appauthor=False))

    def data(self, inputs: object, make: Callable[[], bytes]) -> bytes:
        if (data := self.get(inputs)) is None:
            data = make()
            self.put(inputs, data)
        return data

    def json(self, inputs: object, make: Callable[[], Any]) -> Any:
        return json.loads(self.data(inputs, lambda: json.dumps(make()).encode()))

    def has(self, inputs: object) -> bool:
        """Without reading the entry, so it may still turn out to be damaged."""
        return self.folder is not None and os.path.isfile(self.folder / _name(inputs))  # noqa: PTH113

    def get(self, inputs: object) -> bytes | None:
        if self.folder is None:
            return None
        path = self.folder / _name(inputs)
        try:
            entry = path.read_bytes()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)
        return entry[32:] if _checksum(path, entry[32:]) == entry[:32] else None

    def put(self, inputs: object, data: bytes) -> None:
        if self.folder is None or len(data) > self.limit:
            return
        path = self.folder / _name(inputs)
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".entry", delete=False) as new:
                new.write(_checksum(path, data) + data)
            Path(new.name).replace(path)  # another build sees the whole entry or none
            _room[self.folder, self.limit] -= len(data) + 32
            if _room[self.folder, self.limit] < 0:
                self._trim(self.folder)

    def _trim(self, folder: Path) -> None:
        entries = []
        for entry in os.scandir(folder):
            if _ENTRY_NAME.fullmatch(entry.name):  # the folder may hold the user's files too
                with suppress(OSError):
                    entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += size
            if total > self.limit:
                Path(path).unlink(missing_ok=True)
        _room[folder, self.limit] = self.limit - total


def _name(inputs: object) -> str:
    return hashlib.sha256(_code() + ascii(inputs).encode()).hexdigest() + ".entry"


def _checksum(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + data).digest()
