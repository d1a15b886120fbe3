"""Each tab's work on disk, so that it outlasts the studio.

No file is ever written twice. A save is a new file, and removes only those that it says it
continues. So two tabs that go separate ways leave two files, and neither can overwrite the other.
"""

import hashlib
import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from sogo_cad.design import Design, migrations
from sogo_cad.problems import InputError
from sogo_cad.studio.fields import ANSWERS, FIELDS
from sogo_cad.studio.form import Values, values_of

Work = dict[str, Any]  # as the page's draft has it: `values`, and the steps `done` and `undone`
_ID = "[0-9a-f]{16}"


def usual_folder() -> Path:
    folder = os.environ.get("SOGO_CAD_DATA") or user_data_path("sogo-cad", appauthor=False)
    return Path(folder).expanduser().absolute() / "studio"


class Saved:
    """`name` stands for the starting design, so that a changed sogo.toml or flag is never ignored.

    A file is called NUMBER-ID.json, where a later save has a higher number.
    """

    def __init__(self, folder: Path, start: Values) -> None:
        self._folder, usual = folder, values_of(Design(), str)
        start = {key: start[key] for key in FIELDS if key not in ANSWERS}
        # Without the usual values, a release that adds a field still finds the work.
        self.name = _name({key: value for key, value in start.items() if value != usual[key]})
        self._names = self.name, _name(migrations.studio_start(start))

    def all(self) -> list[Work]:
        """The latest first. One `isOwn` if it began with this starting design."""
        found = []
        for path in sorted(self._folder.glob("*.json"), key=_number, reverse=True):
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                work = migrations.studio_work(json.loads(path.read_bytes()))
                own = {"id": _id(path), "isOwn": work["name"] in self._names}
                found.append(work | own | {"values": dict(work["values"])})
        return found

    def save(self, work: Work, id: object, replaces: list[object]) -> None:
        if not isinstance(id, str) or not re.fullmatch(_ID, id):
            raise InputError("This page is from another version of the studio. Reload it.")
        self._folder.mkdir(parents=True, exist_ok=True)
        earlier = list(self._folder.glob("*.json"))
        text = json.dumps(work | {"format": migrations.STUDIO_FORMAT})
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            path = Path(scratch, "work")
            path.write_text(text, encoding="ascii")
            path.replace(self._folder / f"{max(map(_number, earlier), default=0) + 1}-{id}.json")
        _remove(earlier, [id, *replaces])

    def remove(self, id: object) -> None:
        _remove(list(self._folder.glob("*.json")), [id])

    def all_text(self) -> str:
        """Every saved design with its undo steps, to search for the uploads that they use."""
        return "".join(path.read_text("ascii", "replace") for path in self._folder.glob("*.json"))


def _name(fields: Values) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:16]


def _number(path: Path) -> int:
    """The files of format 1 have none, and are older than all that have one."""
    match = re.match("([0-9]+)-", path.name)
    return int(match[1]) if match else 0


def _id(path: Path) -> str:
    return path.stem.removeprefix(f"{_number(path)}-")


def _remove(paths: list[Path], ids: list[object]) -> None:
    for path in paths:
        if _id(path) in ids:
            path.unlink(missing_ok=True)
