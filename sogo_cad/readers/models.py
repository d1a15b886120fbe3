"""Model files to triangles and back. Each format has a module with `read` and `write`.

trimesh and VTK read these formats too, but fail on what people bring: both misread or crash on
cut-off files, and trimesh fans concave faces, refuses PLY files that mix triangles with quads,
takes a slicer's modifiers for part of the model, and ignores glTF's skins and quantization.
STEP is left to the kernel, and the compressions of glTF to DracoPy and meshopt.
"""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from sogo_cad.readers.limits import UnreadableError, limit_triangles
from sogo_cad.readers.paint import on_vertices
from sogo_cad.readers.surface import ReadOptions, Surface, check_indices, compacted

MODULES = {"stl": "stl", "obj": "obj", "ply": "ply", "step": "step", "3mf": "threemf"}
MODULES |= {"glb": "gltf", "gltf": "gltf"}
MAX_COORDINATE = 1e15


def read_surface(
    data: bytes, kind: str, *, folder: Path | None = None, object_name: str | None = None
) -> Surface:
    """A file's triangles, unrepaired, with notes on what was picked.

    `folder` is the file's own, from which it may read buffers and colours. `object_name` is
    a name, a number from 1, or "all".
    """
    with np.errstate(all="ignore"):  # what is not a number is found, and reported, later
        surface = checked(_module(kind).read(data, ReadOptions(folder, object_name)))
        return surface if MODULES[kind] == "gltf" else on_vertices(surface)


def checked(surface: Surface) -> Surface:
    limit_triangles(len(surface.faces))
    if not len(surface.faces):
        only = "only points or lines" if len(surface.vertices) else "nothing"
        raise UnreadableError(
            f"has no faces: it holds {only}, or is cut off.\nExport it again, as a solid mesh."
        )
    check_indices(surface.faces, len(surface.vertices))
    return _with_finite_corners(surface)


def write_surface(surface: Surface, kind: str) -> bytes:
    """A new file of the kind that the surface was read from, with nothing else in it."""
    module = _module(kind)
    with np.errstate(all="ignore"):
        data: bytes = module.write_text(surface) if kind == "gltf" else module.write(surface)
    return data


def _module(kind: str) -> ModuleType:
    """Imported late, as some load the CAD kernel or scipy."""
    if kind not in MODULES:
        raise UnreadableError("is a picture, and holds no triangles.")
    return import_module(f"{__package__}.{MODULES[kind]}")


def _with_finite_corners(surface: Surface) -> Surface:
    """Also without unused vertices, so that the bounds of those left are the model's."""
    surface = replace(surface, cutters=tuple(map(_with_finite_corners, surface.cutters)))
    if not -MAX_COORDINATE < surface.vertices.min() <= surface.vertices.max() < MAX_COORDINATE:
        sound = np.abs(surface.vertices).max(axis=1)[surface.faces].max(axis=1) < MAX_COORDINATE
        if sound.mean() < 0.9:
            raise UnreadableError(
                "is damaged: many of its coordinates are not finite numbers.\nExport it again."
            )
        if not sound.all():
            note = f"Dropped triangles whose corners are not numbers ({(~sound).sum():,})."
            surface = replace(surface, faces=surface.faces[sound], notes=(*surface.notes, note))
    return compacted(surface)
