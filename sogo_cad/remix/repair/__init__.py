"""Any triangles to one solid. What can be closed keeps its exact shape; the rest is remeshed."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from manifold3d import Manifold, OpType
from scipy.spatial import KDTree

from sogo_cad.geometry.triangles import Floats, area_vectors
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.readers.surface import Ints, Surface, is_closed
from sogo_cad.remix.repair import decimate
from sogo_cad.remix.repair.cleanup import cleaned
from sogo_cad.remix.repair.holes import Shell, close, fill_cavities
from sogo_cad.remix.repair.topology import (
    Patches,
    areas,
    edge_balance,
    find_patches,
    is_manifold,
    open_edges,
    split_walls,
)

# With more patches than these, remeshing is quicker than uniting them.
MAX_PATCHES, MAX_OPEN_PATCHES = 20_000, 1000
CRACKED_SHARE = 0.02  # of the open surface in scraps, from which on its rims may be cracks
NEAR = 0.01  # of the model's size: about one cell of the remesh


def repair(surface: Surface) -> tuple[Manifold, list[str]]:
    """The solid, in the surface's own coordinates, and a sentence on each thing that was done."""
    count = len(surface.faces)
    if count > 2 * decimate.TARGET and not edge_balance(surface.faces).sum():
        # A closed scan is reduced at once, so that cleaning it is quick too.
        centre = np.median(surface.vertices[::100], axis=0)
        size = float(np.ptp(surface.vertices[::100], axis=0).max()) or 1.0
        vertices, faces = decimate.decimated((surface.vertices - centre) / size, surface.faces)
        surface = replace(surface, vertices=vertices * size + centre, faces=faces, paint=None)
    clean = cleaned(surface)
    notes = [*surface.notes, *clean.notes]
    centre = (clean.vertices.min(axis=0) + clean.vertices.max(axis=0)) / 2
    size = float(np.ptp(clean.vertices, axis=0).max())
    vertices, faces = (clean.vertices - centre) / size, clean.faces
    if len(faces) > decimate.TARGET and is_manifold(faces):
        vertices, faces = decimate.decimated(vertices, faces)  # now, so that all else is quick
    solid = _solid(vertices, faces, notes)
    before = solid.num_tri() + len(clean.faces) - len(faces) + count - len(surface.faces)
    if before > decimate.DETAILED:
        solid = decimate.simplified(solid)
        notes.append(f"Simplified {before:,} triangles to {solid.num_tri():,}, finer than a print.")
    solid, cavities = fill_cavities(solid)
    if cavities:
        notes.append(f"Filled cavities behind holes too small to print ({cavities:,}).")
    solid = solid.scale(size).translate(centre)
    for cutter in surface.cutters:
        with suppress(UnreadableError):  # a negative volume that is flat cuts nothing
            solid -= repair(cutter)[0]
    if solid.is_empty():
        raise UnreadableError("encloses no volume.\nExport it as a solid, with a thickness.")
    return solid, notes


def _solid(vertices: Floats, faces: Ints, notes: list[str]) -> Manifold:
    """For a model of size 1."""
    outside, walls = split_walls(faces)
    if len(walls):
        # Back to back, two faces are the wall between bodies that touch, or a double-sided sheet.
        if len(outside) and is_closed(outside):
            outside_notes: list[str] = []
            solid = _solid(vertices, outside, outside_notes)
            if _is_covered(vertices, walls, solid, 1e-4):
                notes += outside_notes
                notes.append(f"Removed walls inside the solid ({len(walls):,} triangles).")
                return solid
        notes.append(f"Kept one side of double-sided triangles ({len(walls):,}).")
        faces = np.vstack([outside, walls])
    patches = find_patches(faces, areas(vertices, faces))
    if patches.turned.any():
        notes.append(f"Turned over triangles that faced the wrong way ({patches.turned.sum():,}).")
    bodies: list[Shell] = []
    scraps = patches.faces
    if len(patches.is_open) <= MAX_PATCHES and patches.is_open.sum() <= MAX_OPEN_PATCHES:
        bodies, scraps = _solids_and_scraps(vertices, _bodies(vertices, patches))
    solid = _united(bodies, notes)
    if len(scraps) and not _is_covered(vertices, scraps, solid, NEAR):
        from sogo_cad.remix.repair.remesh import remesh  # which loads VTK

        patch, thickened = remesh(vertices, scraps, solid)
        what = f"{len(scraps):,} of its {len(faces):,} triangles" if bodies else "it"
        notes.append(f"Remeshed {what} at print resolution: no clean solid could be closed.")
        if thickened:
            notes.append("Gave a printable thickness to surfaces that had none.")
        solid += patch
    elif len(scraps):
        notes.append(f"Removed loose triangles inside the solid or on it ({len(scraps):,}).")
    return solid


def _bodies(vertices: Floats, patches: Patches) -> list[Shell]:
    labels, bodies = patches.labels, []
    opened = patches.is_open[labels]
    # Where bodies meet along edges, their patches are closed only all together.
    if patches.is_open.sum() > 1 and is_closed(patches.faces[opened]):
        whole = close(vertices, patches.faces[opened])
        if whole.solid is not None:
            bodies, labels = [whole], np.where(opened, -1, labels)
    order = np.argsort(labels, kind="stable")
    names, starts = np.unique(labels[order], return_index=True)
    for name, faces in zip(names, np.split(patches.faces[order], starts[1:]), strict=True):
        if name >= 0 and patches.one_sided[name]:
            bodies.append(Shell(faces, float(areas(vertices, faces).sum()), []))
        elif name >= 0:
            bodies.append(close(vertices, faces))
    return bodies


def _solids_and_scraps(vertices: Floats, bodies: list[Shell]) -> tuple[list[Shell], Ints]:
    """The bodies to keep as they are, and the faces of all others."""
    cracked = _is_cracked(vertices, [body for body in bodies if body.rims])
    kept, rest = [], [np.empty((0, 3), np.int64)]
    for body in bodies:
        if body.solid is None or (cracked and body.rims):
            rest.append(body.faces)
        else:
            kept.append(body)
    return kept, np.vstack(rest)


def _is_cracked(vertices: Floats, opened: list[Shell]) -> bool:
    """Has one surface fallen apart? Then a lid on each part would fill the model's hollows.

    It shows in rims that run beside those of a scrap, across a narrow gap.
    """
    scraps = [body for body in opened if body.solid is None]
    lidded = [body for body in opened if body.solid is not None]
    if not lidded or sum(b.area for b in scraps) <= CRACKED_SHARE * sum(b.area for b in opened):
        return False
    if not len(open_edges(np.vstack([body.faces for body in opened]))):
        return False
    lids, others = (
        np.vstack([_spaced(vertices[loop]) for body in bodies for loop in body.rims])
        for bodies in (lidded, scraps)
    )
    return bool((KDTree(others).query(lids, distance_upper_bound=NEAR)[0] < NEAR).mean() > 0.3)


def _spaced(loop: Floats) -> Floats:
    path = np.vstack([loop, loop[:1]])
    travelled = np.concatenate([[0], np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()])
    stops = np.arange(0, travelled[-1] + 1e-9, NEAR / 2)
    return np.stack([np.interp(stops, travelled, axis) for axis in path.T], axis=1)


def _united(bodies: list[Shell], notes: list[str]) -> Manifold:
    """Every body counts as solid, so a sealed cavity is filled: it could only weaken a token."""
    solids = [body.solid for body in bodies if body.solid is not None]
    if holes := sum(len(body.rims) for body in bodies):
        notes.append(f"Closed holes in the surface ({holes:,}).")
    if inverted := sum(body.inverted for body in bodies):
        filled = "" if len(bodies) == 1 else ", or filled them if they were cavities"
        notes.append(f"Turned inside-out bodies the right way{filled} ({inverted:,}).")
    if len(solids) > 1:
        notes.append(f"United {len(solids):,} bodies.")
    return Manifold.batch_boolean(solids, OpType.Add)


def _is_covered(vertices: Floats, faces: Ints, solid: Manifold, reach: float) -> bool:
    """Are all these faces inside the solid, or within `reach` of it?"""
    if solid.is_empty():
        return False
    normals = area_vectors(vertices, faces)
    step = reach * normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    for weights in np.eye(3) * 0.85 + 0.05:
        points = np.einsum("c,fci->fi", weights, vertices[faces])
        if not np.any([solid.winding_number(points + n * step) for n in (-1, 0, 1)], axis=0).all():
            return False
    return True
