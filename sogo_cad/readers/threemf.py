"""3MF, also as slicers save it: with plates, copies, modifiers and negative volumes."""

import math
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from xml.parsers import expat

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.problems import Problem
from sogo_cad.readers import objects
from sogo_cad.readers.header import UNPACK_ERRORS, without_model
from sogo_cad.readers.limits import (
    MAX_TRIANGLES,
    UnreadableError,
    damaged,
    limit_instances,
    limit_triangles,
    quoted,
)
from sogo_cad.readers.paint import brushed, split_by
from sogo_cad.readers.surface import (
    Paint,
    ReadOptions,
    Surface,
    combined,
    compacted,
    moved,
    plain_paint,
)
from sogo_cad.readers.threemf_colors import filament_colors
from sogo_cad.readers.threemf_copy import package_of
from sogo_cad.readers.threemf_package import Package, Project, Reference

UNITS = {"micron": 0.001, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8}
UNITS |= {"meter": 1000}
# What PrusaSlicer, Bambu Studio and OrcaSlicer, and the standard, call a volume.
PRINTED = {"ModelPart", "normal_part", "model", "other", "surface"}
NEGATIVE = {"NegativeVolume", "negative_part"}
MAX_MEASURED = 10 * MAX_TRIANGLES  # in all copies together, of which only one is taken


def read(data: bytes, options: ReadOptions) -> Surface:
    try:
        package = Package(data)
        items = read_items(package)
    except UNPACK_ERRORS as error:
        raise damaged(f"it cannot be unpacked ({error!s:.80})") from None
    except expat.ExpatError as error:
        raise damaged(f"its XML is not well-formed ({error})") from None
    except (LookupError, ValueError, OverflowError) as error:
        raise damaged(f"a value is missing or wrong ({error!s:.80})") from None
    if not items:
        raise without_model(list(package.members.values()))
    items, notes = choose(items, options.object_name)
    volumes = [volume for item in items for volume in item.volumes]
    limit_triangles(sum(len(volume.mesh.faces) for volume in volumes))
    printed = [volume for volume in volumes if volume.role in PRINTED]
    if volumes and not printed:
        raise UnreadableError(
            "holds only supports, modifiers or negative volumes, and no part that is printed.\n"
            "Export the model from your slicer as an STL."
        )
    cutters = tuple(
        replace(volume.placed(), paint=None) for volume in volumes if volume.role in NEGATIVE
    )
    if UNITS[package.unit] != 1:
        notes.append(f"Converted from {package.unit} to mm.")
    if helpers := len(volumes) - len(printed) - len(cutters):
        notes.append(f"Left out the slicer's modifiers and supports ({helpers}).")
    if cutters:
        notes.append(f"Cut out the slicer's negative volumes ({len(cutters)}).")
    model = combined(_told_apart([volume.placed() for volume in printed]))
    return replace(model, notes=tuple(notes), cutters=cutters, images=package.materials.images)


def write(surface: Surface) -> bytes:
    return package_of(surface)


def _told_apart(parts: list[Surface]) -> list[Surface]:
    """A motif for a second filament may lie flush in its base, so parts of one colour get greys."""
    paints = [part.paint for part in parts if part.paint is not None]
    if len(parts) < 2 or any((paint != paints[0][0]).any() for paint in paints):
        return parts
    base = max(parts, key=lambda part: np.ptp(part.vertices, axis=0).sum())
    return [
        replace(part, paint=plain_paint(len(part.vertices), 0.1 if part is base else grey))
        for part, grey in zip(parts, cycle((0.4, 0.7, 1.0)))
    ]


@dataclass(frozen=True)
class Volume:
    role: str
    mesh: Surface  # shared by all its copies
    matrix: Floats

    def placed(self) -> Surface:
        return moved(self.mesh, self.matrix)

    def fingerprint(self) -> tuple[str, int, int, str]:
        """The same for copies, which some slicers save as objects of their own."""
        checksum = zlib.crc32(self.mesh.vertices.tobytes())
        scale = " ".join(f"{factor:.3g}" for factor in np.linalg.norm(self.matrix[:3, :3], axis=0))
        return self.role, len(self.mesh.faces), checksum, scale


@dataclass(frozen=True)
class Item:
    """One copy of an object on a plate."""

    name: str
    plate: int | None
    printable: bool
    volumes: list[Volume]

    def points(self) -> Floats:
        return np.vstack([v.placed().vertices for v in self.volumes if v.role in PRINTED])


def read_items(package: Package) -> list[Item]:
    project = Project(package)
    to_mm = np.diag([UNITS[package.unit]] * 3 + [1])
    colors = filament_colors(package.member)
    meshes: dict[tuple[str, str, int], list[tuple[str | None, Surface]]] = {}
    copies: Counter[str] = Counter()
    items, instances = [], 0
    for item in package.items:
        volumes = []
        queue = [(item, to_mm @ item.matrix, "model", project.filaments.get((item.id, None)) or 1)]
        for link, matrix, role, filament in queue:
            instances += 1
            limit_instances(max(instances, len(queue)))
            entry = package.objects(link.part).get(link.id)
            if entry is None:
                raise damaged(f"its object {quoted(link.id)} is missing")
            if entry.is_cura_helper:
                role = "modifier"
            for child in entry.components:
                child_role = project.component_roles.get((link.id, child.id), role)
                own = project.filaments.get((link.id, child.id)) or filament
                queue.append((child, matrix @ child.matrix, child_role, own))
            if (key := (link.part, link.id, filament)) not in meshes:
                meshes[key] = list(_spans(package, project, link, filament, colors))
            own_role = role if entry.type in PRINTED else entry.type
            for span_role, mesh in meshes[key]:
                volumes.append(Volume(span_role or own_role, mesh, matrix))
        name = project.names.get(item.id) or package.objects(item.part)[item.id].name
        plate = project.plates.get((item.id, copies[item.id]))
        copies[item.id] += 1
        items.append(Item(name, plate, item.printable, volumes))
    return items


def _spans(
    package: Package, project: Project, link: Reference, filament: int, colors: Paint
) -> Iterator[tuple[str | None, Surface]]:
    """An object's volumes, with their paint. PrusaSlicer keeps them all in one mesh."""
    entry = package.objects(link.part)[link.id]
    mesh, owners = entry.surface(), np.arange(len(entry.faces) // 3)
    brush = np.zeros_like(owners)
    if entry.strokes:
        mesh, owners, brush = brushed(mesh, entry.strokes)
    # Each corner's row in a palette that has the filaments first, and then the materials.
    palette, rows = package.materials.palette(
        link.part, entry.properties, entry.default, len(entry.faces) // 3
    )
    palette = np.vstack([colors, palette])
    for span, role in project.span_roles.get(link.id) or [(slice(0, len(entry.faces)), None)]:
        faces = np.flatnonzero((owners >= span.start) & (owners < span.stop))
        if not len(faces):
            continue
        own = project.filaments.get((link.id, span.start)) or filament
        labels = np.where(brush[faces], brush[faces], own)[:, None] % len(colors)
        if len(palette) > len(colors):
            found = rows[owners[faces]]
            labels = np.where((found < 0) | (brush[faces, None] > 0), labels, found + len(colors))
        if (labels == labels[0, 0]).all():
            part = compacted(Surface(mesh.vertices, mesh.faces[faces]))
            yield role, replace(part, paint=np.tile(palette[labels[0, 0]], (len(part.vertices), 1)))
        else:
            originals, labels, corners = split_by(mesh.faces[faces], labels)
            yield role, Surface(mesh.vertices[originals], corners, paint=palette[labels])


def choose(items: list[Item], object_name: str | None) -> tuple[list[Item], list[str]]:
    """The items of one model, and notes. Without a name: the largest on the first plate."""
    solid = [item for item in items if any(volume.role in PRINTED for volume in item.volumes)]
    if len(solid) < 2 and object_name is None:
        return items, []
    if object_name is not None and objects.means_all(object_name):
        return [item for item in items if item.printable] or items, []
    triangles = sum(len(volume.mesh.faces) for item in solid for volume in item.volumes)
    if triangles > MAX_MEASURED:
        limit_triangles(triangles)
    models = _models(solid)
    if not models:
        return items, []
    several_plates = len({item.plate for item in solid}) > 1
    candidates = [_describe(model, copies, several_plates) for model, copies in models]
    if object_name is None:
        index = min(range(len(models)), key=lambda index: _rank(models[index][0]))
    else:
        # A part of an assembly can be chosen too. These come after the whole models.
        parts = [item for model, _ in models if len(model) > 1 for item in model]
        index = objects.find(candidates + [objects.Candidate(p.name) for p in parts], object_name)
        if index >= len(models):
            part = parts[index - len(models)]
            return [part], [f"Took object {objects.Candidate(part.name).label(index)} alone."]
    model, copies = models[index]
    if len(models) > 1:
        return model, [objects.choice_note(candidates, index)]
    if copies > 1:
        took = f'Took one of {copies:,} copies. For all of them, set <{objects.OBJECT}> to "all".'
        return model, [Problem(took, [objects.OBJECT])]
    if len(model) > 1:
        return model, [f"Took its {len(model):,} objects as one model, because they overlap."]
    return model, []


def _models(items: list[Item]) -> list[tuple[list[Item], int]]:
    """Each different model, and its number of copies. Items that overlap are one model."""
    if not items:
        return []
    labels = objects.overlapping(np.array([objects.footprint(item.points()) for item in items]))
    groups: dict[object, list[Item]] = {}
    for label, item in zip(labels.tolist(), items, strict=True):
        groups.setdefault((label, item.printable), []).append(item)
    copies: dict[object, list[list[Item]]] = {}
    for group in sorted(groups.values(), key=lambda group: group[0].plate or math.inf):
        shapes = sorted(volume.fingerprint() for item in group for volume in item.volumes)
        key = (*shapes, group[0].printable)
        copies.setdefault(key, []).append(group)
    return [(same[0], len(same)) for same in copies.values()]


def _rank(model: list[Item]) -> tuple[bool, float, float]:
    x, y, z = np.ptp(np.vstack([item.points() for item in model]), axis=0)
    # Rounded, so that the first of two equal models wins wherever they stand.
    box_area = float(f"{x * y + y * z + z * x:.4g}")
    return not model[0].printable, model[0].plate or math.inf, -box_area


def _describe(model: list[Item], copies: int, several_plates: bool) -> objects.Candidate:
    first = model[0]
    details = [objects.size_text(np.vstack([item.points() for item in model])) + " mm"]
    if len(model) > 1:
        details.append(f"{len(model):,} parts")
    if several_plates and first.plate:
        details.append(f"plate {first.plate}")
    if copies > 1:
        details.append(f"{copies:,} copies")
    if not first.printable:
        details.append("set not to print")
    return objects.Candidate(first.name if len(model) == 1 else "", tuple(details))
