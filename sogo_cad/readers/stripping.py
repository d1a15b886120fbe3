"""A user's file, written anew from only what a build uses: triangles, colours, pixels, outlines.

Tokens and logos are made from this form, and the output folder stores it. So the folder rebuilds
the same parts, and no kind of metadata can reach it. Stripping it again gives the same bytes.
"""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sogo_cad.cache import ByteCache
from sogo_cad.problems import Problem
from sogo_cad.readers.companions import paint_files
from sogo_cad.readers.files import checksum, kind_of, opened
from sogo_cad.readers.models import read_surface, write_surface
from sogo_cad.readers.step_text import refuse_choice, strip_step
from sogo_cad.readers.surface import Surface

EXACT = ("stl", "obj", "ply", "3mf")  # a surface that is written and read again stays the same
_recent: dict[object, bytes] = {}  # a build asks for a file several times, and a scan is large


class StrippedFile:
    """A model or a picture, of the same kind as the file. Of a model, only the chosen object."""

    def __init__(
        self,
        path: Path,
        cache: ByteCache,
        object_name: str | None = None,
        on_reading: Callable[[], None] = lambda: None,
    ) -> None:
        self.path, self.kind = path, kind_of(path)
        self._cache, self._object_name, self._on_reading = cache, object_name, on_reading
        paints = tuple((file.name, checksum(file)) for file in paint_files(path))
        self._key = checksum(path, with_buffers=True), self.kind, object_name, paints

    @cached_property
    def data(self) -> bytes:
        key = self._cache.folder, self._key
        if (data := _recent.get(key)) is None:
            data = self._cache.data(("stripped", self._key), lambda: self._made[0])
            _recent.clear()
            _recent[key] = data
        return data

    @cached_property
    def surface(self) -> Surface:
        return replace(read_surface(self.data, self.kind), notes=())

    @property
    def sha256(self) -> str:
        return str(self._facts["sha256"])

    @property
    def notes(self) -> tuple[str, ...]:
        """On what was chosen or converted."""
        return tuple(map(Problem.of, self._facts["notes"]))

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._facts["warnings"])

    @cached_property
    def _facts(self) -> Any:
        """Kept apart from the data, which may be large and which a cached token does not need."""

        def facts() -> dict[str, Any]:
            _, notes, warnings = self._made
            return {
                "sha256": hashlib.sha256(self.data).hexdigest(),
                "notes": [Problem.of(note).to_data() for note in notes],
                "warnings": warnings,
            }

        return self._cache.json(("stripped facts", self._key), facts)

    @cached_property
    def _made(self) -> tuple[bytes, tuple[str, ...], tuple[str, ...]]:
        self._on_reading()
        with opened(self.path) as file:
            data = file.read()
            if self.kind == "svg":
                from sogo_cad.readers.svg import strip_svg

                data, warnings = strip_svg(data)
                return data, (), warnings
            if self.kind == "png":
                from sogo_cad.readers.bitmap import strip_bitmap

                return strip_bitmap(data), (), ()
            if self.kind == "step":
                refuse_choice(self._object_name)
                return strip_step(data), (), ()
            surface = read_surface(
                data, self.kind, folder=self.path.parent, object_name=self._object_name
            )
            if self.kind in EXACT:  # reading a large one again would take seconds
                vars(self)["surface"] = replace(surface, notes=())
            return write_surface(surface, self.kind), surface.notes, ()
