"""The finished token, and the last steps to it: fuse in the mount, cut the bore, check the mesh."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from manifold3d import Manifold, OpType

from sogo_cad.geometry import Cache, Mesh, checks
from sogo_cad.geometry.triangles import SLIVER, connected, to_manifold
from sogo_cad.parts.recipes import mesh_of
from sogo_cad.parts.token import catalog
from sogo_cad.parts.token.body import TokenBody
from sogo_cad.parts.token.checks import check_token
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.problems import BuildError, Problem

PARTING = 0.004  # mm by which corners that touch are moved apart
SPECK = 0.1  # mm³: too small to print
NO_ACCENT = "It has one colour: nothing on it is large enough for a second filament."


@dataclass(frozen=True)
class Token:
    shape: TokenShape  # with what was chosen filled in, so that it gives this token again
    mesh: Mesh
    body: TokenBody
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    accent: tuple[Mesh, Mesh] | None = None  # of the main and the second filament; they fill `mesh`
    support_blocker: Mesh | None = None  # it is printed with supports, but none inside this

    def to_bytes(self) -> bytes:
        meshes = (self.mesh, self.support_blocker, *(self.accent or (None, None)))
        packed = [mesh.to_bytes() if mesh else b"" for mesh in meshes]
        said = ([Problem.of(p).to_data() for p in lines] for lines in (self.notes, self.warnings))
        facts = json.dumps([asdict(self.body), *said, list(map(len, packed))])
        return b"".join([facts.encode(), b"\n", *packed])

    @classmethod
    def from_bytes(cls, shape: TokenShape, data: bytes) -> Self:
        facts, _, packed = data.partition(b"\n")
        body, notes, warnings, lengths = json.loads(facts)
        mesh, blocker, main, accent = (
            Mesh.from_bytes(packed[start:end]) if end > start else None
            for start, end in pairwise(accumulate(lengths, initial=0))
        )
        assert mesh
        two = (main, accent) if main and accent else None
        notes, warnings = (tuple(map(Problem.of, lines)) for lines in (notes, warnings))
        return cls(shape, mesh, TokenBody(**body), notes, warnings, two, blocker)


@dataclass(frozen=True)
class Mount:
    sleeve: Manifold
    bore: Manifold

    @classmethod
    def of(cls, size: TokenDimensions, cache: Cache) -> Self:
        sleeve = mesh_of("sleeve", catalog.sleeve(size), cache)
        bore = mesh_of("bore-cutter", catalog.bore_cutter(size), cache)
        return cls(sleeve.manifold, bore.manifold)


def token_mesh(name: str, parts: Sequence[Manifold], mount: Mount, size: TokenDimensions) -> Mesh:
    solid = Manifold.batch_boolean([*parts, mount.sleeve], OpType.Add) - mount.bore
    mesh = _exportable(_outer_shell(solid.as_original().simplify(SLIVER)), size)
    check_token(name, mesh, size)
    check_wall(name, mesh, mount.sleeve, mount.bore)
    return mesh


def with_accent(token: Token, region: Manifold, size: TokenDimensions) -> Token:
    if accent := in_two_filaments(f"token-{token.shape.stem}", token.mesh, region, size):
        # Where the two filaments meet, walls begin in the middle of the token.
        return replace(token, accent=accent, body=replace(token.body, closes_hollow=False))
    return replace(token, warnings=(*token.warnings, NO_ACCENT))


def in_two_filaments(
    name: str, mesh: Mesh, region: Manifold, size: TokenDimensions
) -> tuple[Mesh, Mesh] | None:
    """The token outside the region, and inside it. None if nothing printable is inside."""
    pieces = [piece for piece in (mesh.manifold ^ region).decompose() if piece.volume() > SPECK]
    if not pieces:
        return None
    solids = mesh.manifold - region, Manifold.batch_boolean(pieces, OpType.Add)
    main, accent = (_exportable(solid.as_original().simplify(SLIVER), size) for solid in solids)
    for part in (main, accent):
        checks.check_closed(f"one filament's part of {name}", part, one_body=False)
    if abs(main.volume + accent.volume - mesh.volume) > 2e-3 * mesh.volume:
        raise BuildError(f"The two filaments' parts of {name} do not add up to the token.")
    if np.hypot(*accent.vertices[:, :2].T).min() < size.mouth_radius + 0.8:
        raise BuildError(f"The accent of {name} reaches the bore, which must be of one filament.")
    return main, accent


def support_blocker(size: TokenDimensions) -> Mesh:
    """Covers the bore and its mouths. Supports in the thread could never be got out."""
    blocker = Manifold.cylinder(size.height, size.mouth_radius + 0.5, quality=48)
    return Mesh.of(blocker)


def _exportable(solid: Manifold, size: TokenDimensions) -> Mesh:
    mesh = Mesh.of(_parted(solid, size))
    # Simplifying may lift a seat's corner by a tenth of a micron.
    limits = np.array([(-np.inf, -np.inf, 0), (np.inf, np.inf, size.height)], np.float32)
    return Mesh(mesh.vertices.clip(*limits), mesh.faces)


def check_wall(name: str, mesh: Mesh, sleeve: Manifold, bore: Manifold) -> None:
    """The whole sleeve is there, and nothing is left in the pole's way."""
    blocking = (bore ^ mesh.manifold).volume()
    # From volumes, because a boolean between two copies of the thread is slow.
    missing = (sleeve - mesh.manifold).volume() - ((sleeve ^ bore).volume() - blocking)
    if missing > 2e-3 * sleeve.volume():
        raise BuildError(f"The wall around the bore of {name} lacks {missing:.0f} mm³.")
    if blocking > 5e-4 * bore.volume():
        raise BuildError(f"The bore of {name} is blocked by {blocking:.1f} mm³.")


def _outer_shell(solid: Manifold) -> Manifold:
    """Fill the cavities that the mount has sealed, and lose the dust that booleans leave."""
    raw = solid.to_mesh64()
    vertices, faces = np.asarray(raw.vert_properties), np.asarray(raw.tri_verts, np.int64)
    shells = connected(faces)
    first, second, third = (vertices[faces[:, corner]] for corner in range(3))
    volumes = np.bincount(shells, (first * np.cross(second, third)).sum(axis=1) / 6)
    # Anything larger stays, and fails the check for one body: it must not vanish silently.
    keep = volumes[shells] > SPECK
    return solid if keep.all() else to_manifold(vertices, faces[keep])


def _parted(solid: Manifold, size: TokenDimensions) -> Manifold:
    """Where a surface touches itself, a slicer would weld four faces to one edge."""
    raw = solid.to_mesh64()
    vertices, faces = np.array(raw.vert_properties), np.asarray(raw.tri_verts, np.int64)
    _, places, counts = np.unique(
        vertices.round(5).astype(np.float32) + 0, axis=0, return_inverse=True, return_counts=True
    )
    touching = counts[places] > 1
    if not touching.any():
        return solid
    # Each goes towards its own neighbours, which the other copy does not share.
    pull = np.zeros_like(vertices)
    along = vertices[np.roll(faces, 1, axis=1)] - vertices[faces]
    np.add.at(pull, faces, along / np.maximum(np.linalg.norm(along, axis=2, keepdims=True), 1e-12))
    pull += np.random.default_rng(0).uniform(-0.1, 0.1, pull.shape)
    pull[np.minimum(vertices[:, 2], size.height - vertices[:, 2]) < PARTING, 2] = 0
    pull *= PARTING / np.linalg.norm(pull, axis=1, keepdims=True)
    vertices[touching] += pull[touching]
    radius = np.hypot(*vertices[:, :2].T)[:, None]
    vertices[:, :2] /= np.maximum(2 * radius / size.swept_diameter, 1)
    return to_manifold(vertices, faces)
