"""A model with a thread in it. It reads like a Workplane, but its booleans wait.

The kernel needs seconds for each boolean on a thread. So a `Threaded` only records its steps:
`workplane()` has the kernel take them, and `to_mesh` has manifold3d take them on meshes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, Self, TypeAlias

from manifold3d import CrossSection, Manifold, OpType

from sogo_cad.geometry.copies import with_copies
from sogo_cad.geometry.kernel import cq
from sogo_cad.geometry.solids import Span, prism
from sogo_cad.geometry.tessellation import meshed
from sogo_cad.geometry.triangles import Mesh
from sogo_cad.parts.thread.helix import cutter_mesh, rod_mesh
from sogo_cad.parts.thread.model import PointCutter, Rod

_OPERATIONS = {"fuse": OpType.Add, "cut": OpType.Subtract, "intersect": OpType.Intersect}


@dataclass(frozen=True)
class Lettering:
    """Outlines to engrave on a threaded part. Their many small faces would slow the kernel down."""

    outlines: CrossSection
    z: Span
    tilt: float = 0  # degrees about the Y axis, after extruding

    def solid(self) -> cq.Shape:
        return prism(self.outlines, self.z).rotate((0, 0, 0), (0, 1, 0), self.tilt).findSolid()


@dataclass(frozen=True)
class Recurring:
    """`model(size)`, where many parts have it: its steps are taken only once."""

    model: Callable[[Any], Threaded]
    size: Hashable

    def solid(self) -> cq.Shape:
        return _kept(self).copy()  # booleans change their tools' tolerances


@lru_cache(maxsize=4)
def _kept(body: Recurring) -> cq.Shape:
    return _exact(body.model(body.size), {})


@lru_cache(maxsize=16)
def _kept_mesh(body: Recurring) -> Manifold:
    return evaluate(body.model(body.size))


# What has both a mesh and a solid of its own making.
Primitive = Rod | PointCutter | Lettering | Recurring


@dataclass(frozen=True)
class Boolean:
    operation: Literal["fuse", "cut", "intersect"]
    tools: tuple[PartModel, ...]


@dataclass(frozen=True)
class Move:
    """Turn about the Z axis by `turn` degrees, then shift."""

    x: float
    y: float
    z: float
    turn: float


@dataclass(frozen=True)
class Copies:
    part: PartModel
    places: Sequence[tuple[float, float]]
    z: float


@dataclass(frozen=True, eq=False)
class Threaded:
    start: Primitive | PartModel
    steps: tuple[Boolean | Move | Copies, ...] = ()

    def union(self, *tools: PartModel) -> Self:
        return self._then(Boolean("fuse", tools))

    def cut(self, *tools: PartModel) -> Self:
        return self._then(Boolean("cut", tools))

    def intersect(self, tool: PartModel) -> Self:
        return self._then(Boolean("intersect", (tool,)))

    def moved(self, x: float = 0, y: float = 0, z: float = 0, turn: float = 0) -> Threaded:
        # It starts from this very object, so that a part is made once however often it is placed.
        return Threaded(self, (Move(x, y, z, turn),))

    def with_copies(self, part: PartModel, places: Sequence[tuple[float, float]], z: float) -> Self:
        """Stand copies of `part` on a level face at height `z`. As a last step, it is very fast."""
        return self._then(Copies(part, places, z))

    def workplane(self) -> cq.Workplane:
        shape = _exact(self, {})
        solids = shape.Solids()
        return cq.Workplane(obj=solids[0] if len(solids) == 1 else shape)

    def _then(self, step: Boolean | Move | Copies) -> Self:
        return replace(self, steps=(*self.steps, step))


PartModel: TypeAlias = "cq.Workplane | Threaded"


def as_workplane(body: PartModel) -> cq.Workplane:
    return body.workplane() if isinstance(body, Threaded) else body


def _exact(body: Primitive | PartModel, done: dict[Threaded, cq.Shape]) -> cq.Shape:
    if isinstance(body, Primitive):
        return body.solid()
    if isinstance(body, cq.Workplane):
        return body.findSolid()
    if body not in done:
        shape = _exact(body.start, done)
        for step in body.steps:
            if isinstance(step, Move):
                shape = shape.moved(cq.Location(step.x, step.y, step.z, 0, 0, step.turn))
            elif isinstance(step, Copies):
                part = _exact(step.part, done)
                shape = shape.fuse(*(part.moved(x=x, y=y, z=step.z) for x, y in step.places))
            elif step.tools:
                shape = getattr(shape, step.operation)(*(_exact(t, done) for t in step.tools))
        done[body] = shape
    return done[body]


def evaluate(body: PartModel) -> Manifold:
    return _evaluate(body, {})


def _evaluate(body: Primitive | PartModel, done: dict[Threaded, Manifold]) -> Manifold:
    if isinstance(body, Rod):
        return rod_mesh(body)
    if isinstance(body, PointCutter):
        return cutter_mesh(body)
    if isinstance(body, Recurring):
        return _kept_mesh(body)
    if isinstance(body, Lettering):
        low, high = body.z
        return body.outlines.extrude(high - low).translate((0, 0, low)).rotate((0, body.tilt, 0))
    if isinstance(body, cq.Workplane):
        return Manifold.batch_boolean([meshed(s) for s in body.findSolid().Solids()], OpType.Add)
    if body not in done:
        result = _evaluate(body.start, done)
        for step in body.steps:
            if isinstance(step, Move):
                result = result.rotate((0, 0, step.turn)).translate((step.x, step.y, step.z))
            elif isinstance(step, Copies):
                part = _evaluate(step.part, done)
                copies = [part.translate((x, y, step.z)) for x, y in step.places]
                result = Manifold.batch_boolean([result, *copies], OpType.Add)
            else:
                tools = [_evaluate(tool, done) for tool in step.tools]
                result = Manifold.batch_boolean([result, *tools], _OPERATIONS[step.operation])
        result.status()  # manifold3d is lazy, and would do a part's booleans again for each copy
        done[body] = result
    return done[body]


def to_mesh(body: PartModel) -> Mesh:
    if isinstance(body, Threaded) and body.steps and isinstance(last := body.steps[-1], Copies):
        base = Mesh.of(evaluate(Threaded(body.start, body.steps[:-1])))
        part = Mesh.of(evaluate(last.part).trim_by_plane((0, 0, 1), 0))
        return with_copies(base, part, last.places, last.z)
    return Mesh.of(evaluate(body))
