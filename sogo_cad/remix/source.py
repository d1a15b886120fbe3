"""A shape's source, read in the form that is asked for: a closed solid, triangles or a picture."""

from __future__ import annotations

import hashlib
import io
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from manifold3d import Manifold

from sogo_cad.geometry import Cache
from sogo_cad.geometry.kernel import cq
from sogo_cad.geometry.triangles import to_manifold
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import BUILT_IN, TokenShape
from sogo_cad.parts.user_code import run_entry_point, run_token_file
from sogo_cad.readers.files import kind_of
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.readers.models import checked
from sogo_cad.readers.paint import repainted
from sogo_cad.readers.step import read_shape, tessellated
from sogo_cad.readers.stripping import StrippedFile
from sogo_cad.readers.surface import Surface
from sogo_cad.remix.resolving import entry_point, font_of

# These, and the repair, load scipy, which a cached token must not wait for.
if TYPE_CHECKING:
    from trimesh import Trimesh

    from sogo_cad.readers.picture import Picture
    from sogo_cad.remix.relief.figure import Figure
    from sogo_cad.remix.relief.posing import Survey

Progress = Callable[[str], None]
PICTURES = ("svg", "png")
LARGE_FILE = 2_000_000  # bytes: reading and repairing it take long enough to be announced


class Source:
    """Each form is read once, when it is first needed.

    `kind` is "text", "built-in", "code" or a file's format. `key` holds all that the forms depend
    on, beside the entry's settings and the token's size. A file and its stored copy have one key.
    `notes` and `warnings` are about reading it.
    """

    def __init__(
        self, shape: TokenShape, size: TokenDimensions, cache: Cache, progress: Progress
    ) -> None:
        self.shape, self.size, self.cache, self.progress = shape, size, cache, progress
        self.key: object
        self.notes: tuple[str, ...] = ()
        self.warnings: tuple[str, ...] = ()
        if shape.text is not None:
            self.font = font_of(shape)
            self.kind, self.key = "text", (shape.source, self.font)
        elif shape.source in BUILT_IN:
            self.kind, self.key = "built-in", shape.source
        elif shape.path is None or kind_of(shape.path) == "py":
            # Code may depend on anything, so it runs every time, and its result is the key.
            self.kind = "code"
            result = self.surface.vertices.tobytes() + self.surface.faces.tobytes()
            self.key = "code", hashlib.sha256(result).hexdigest(), self.has_cad_solid
        else:
            file = StrippedFile(shape.path, cache, shape.object, lambda: self._announce("Reading"))
            self.file, self.kind, self.key = file, file.kind, file.sha256
            self.notes, self.warnings = file.notes, file.warnings

    @property
    def is_code(self) -> bool:
        return self.kind in ("code", "built-in")

    @property
    def has_cad_solid(self) -> bool:
        return self.kind == "step" or (self.is_code and isinstance(self.result, cq.Workplane))

    def cad_solid(self) -> cq.Shape:
        if self.kind == "step":
            with self.reporting():
                return read_shape(self.file.data, self.cache)
        assert isinstance(self.result, cq.Workplane)
        return self.result.findSolid()

    @cached_property
    def result(self) -> cq.Workplane | Trimesh:
        """What its code returns."""
        if self.shape.path:
            return run_token_file(self.shape.path, self.size)
        return run_entry_point(entry_point(self.shape.source), self.size)

    @cached_property
    def surface(self) -> Surface:
        """A model's triangles, unrepaired."""
        with self.reporting():
            if self.has_cad_solid:
                return checked(tessellated(self.cad_solid()))
            if not self.is_code:
                return self.file.surface
            assert not isinstance(self.result, cq.Workplane)
            return checked(Surface(np.array(self.result.vertices), np.array(self.result.faces)))

    @cached_property
    def figure(self) -> Figure:
        from sogo_cad.remix.relief.figure import Figure

        surface = self.surface
        if surface.cutters:  # only a closed solid can have a slicer's negative volumes cut out
            mesh = self.repaired[0].to_mesh64()
            cut = Surface(np.asarray(mesh.vert_properties), np.asarray(mesh.tri_verts, int))
            surface = cut if surface.paint is None else repainted(cut, surface)
        with self.reporting():
            return Figure.of(surface)

    @cached_property
    def survey(self) -> Survey:
        from sogo_cad.remix.relief.posing import Survey

        return Survey(self.figure, self.kind)

    @cached_property
    def picture(self) -> Picture:
        from sogo_cad.readers.picture import read_picture

        return read_picture(self.file)

    @cached_property
    def repaired(self) -> tuple[Manifold, list[str]]:
        """A model as one closed solid, and notes on what that took."""

        def make() -> bytes:
            from sogo_cad.remix.repair import repair

            surface = self.surface
            self._announce("Repairing")
            with self.reporting():
                solid, notes = repair(surface)
            mesh, packed = solid.to_mesh64(), io.BytesIO()
            np.savez(packed, mesh.vert_properties, mesh.tri_verts.astype("u4"), json.dumps(notes))
            return packed.getvalue()

        stored = self.cache.data(("model", self.key), make)
        vertices, faces, notes = np.load(io.BytesIO(stored)).values()
        return to_manifold(vertices, faces), json.loads(str(notes))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Any fault that is found in the source is reported under its name."""
        try:
            yield
        except UnreadableError as error:
            name = self.shape.source
            raise error.about(f"The shape from {name}" if self.is_code else Path(name)) from None

    def _announce(self, step: str) -> None:
        if (path := self.shape.path) and path.stat().st_size > LARGE_FILE:
            self.progress(f"{step} {path.name}")
