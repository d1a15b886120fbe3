"""PLY, as text or in either byte order."""

import re
from dataclasses import dataclass

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.limits import cut_off, damaged
from sogo_cad.readers.objects import chosen_piece
from sogo_cad.readers.paint import color_bytes, color_numbers, paint_from, split_by
from sogo_cad.readers.plain_text import ascii_text, numbers
from sogo_cad.readers.surface import Ints, Paint, ReadOptions, Surface, check_indices, triangulated

TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
TYPES |= {"float": "f4", "double": "f8"}
HEADER = b"""ply
format binary_little_endian 1.0
element vertex %d
property double x
property double y
property double z
%belement face %d
property list uchar int vertex_indices
end_header
"""
COLOR = b"property uchar red\nproperty uchar green\nproperty uchar blue\n"
CHANNELS = (("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue"), "rgb")

Columns = dict[str, tuple[Floats, Ints]]  # a property's values, and how many each row has


@dataclass(frozen=True)
class Property:
    name: str
    type: np.dtype[np.generic]
    count_type: np.dtype[np.generic] | None  # of a list


def read(data: bytes, options: ReadOptions) -> Surface:
    if b"format binary" not in data[:1000]:
        data = ascii_text(data)
    end = re.search(rb"end_header[ \t]*\r?\n", data)
    if not end:
        raise cut_off("its header has no end")
    header, body = data[: end.start()].decode("latin-1"), memoryview(data)[end.end() :]
    is_text = not re.search(r"^format\s+binary", header, re.MULTILINE)
    if is_text:  # from here on, a binary file in which everything is a double
        body = memoryview(numbers(bytes(body)).tobytes())
    elements: dict[str, Columns] = {}
    try:
        for name, count, properties in _declarations(header, is_text):
            if "vertex" in elements and "face" in elements:
                break
            elements[name], body = _rows(body, count, properties, name)
        vertices = np.stack([elements["vertex"][axis][0] for axis in "xyz"], axis=1)
    except (KeyError, ValueError, TypeError, IndexError, OverflowError):
        raise damaged("its header does not describe its vertices and faces") from None
    face = elements.get("face", {})
    if face and not {"vertex_indices", "vertex_index"} & face.keys():
        raise damaged("its faces have no vertex_indices")
    nothing = np.empty(0), np.empty(0, np.int64)
    indices, counts = face.get("vertex_indices", face.get("vertex_index", nothing))
    corners, paint = indices.astype(np.int64), _paint(elements["vertex"], len(vertices))
    if paint is None and (by_face := _paint(face, len(counts))) is not None:
        check_indices(corners, len(vertices))
        _, first, labels = np.unique(color_numbers(by_face), return_index=True, return_inverse=True)
        originals, labels, corners = split_by(corners, np.repeat(labels, counts))
        vertices, paint = vertices[originals], by_face[first[labels]]
    return chosen_piece(triangulated(vertices, corners, counts, paint), options.object_name)


def write(surface: Surface) -> bytes:
    faces = np.empty(len(surface.faces), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, surface.faces
    rows, color = np.ascontiguousarray(surface.vertices, "<f8").view(np.uint8), b""
    if surface.paint is not None:
        rows, color = np.c_[rows, color_bytes(surface.paint)], COLOR
    return HEADER % (len(rows), color, len(faces)) + rows.tobytes() + faces.tobytes()


def _paint(element: Columns, count: int) -> Paint | None:
    """A row for each of its entries, unless they are all of one colour."""
    for names in CHANNELS:
        if all(name in element and len(element[name][0]) == count for name in names):
            colors = np.stack([element[name][0] for name in names], axis=1)
            return paint_from(colors) if (colors != colors[:1]).any() else None
    return None


def _declarations(header: str, is_text: bool) -> list[tuple[str, int, list[Property]]]:
    is_big = re.search(r"^format\s+binary_big", header, re.MULTILINE)

    def stored(name: str) -> np.dtype[np.generic]:
        binary = np.dtype(TYPES.get(name, name)).newbyteorder(">" if is_big else "<")
        return np.dtype("f8") if is_text else binary

    elements: list[tuple[str, int, list[Property]]] = []
    for line in header.splitlines():
        match line.split():
            case ["element", name, count]:
                elements.append((name, max(int(count), 0), []))
            case ["property", "list", count, kind, name]:
                elements[-1][2].append(Property(name, stored(kind), stored(count)))
            case ["property", kind, name]:
                elements[-1][2].append(Property(name, stored(kind), None))
    return elements


def _rows(
    body: memoryview, count: int, properties: list[Property], element: str
) -> tuple[Columns, memoryview]:
    """Read one element, in runs of rows whose lists are equally long. Returns what follows."""
    runs = []
    left, batch = count if properties else 0, 16
    layouts: dict[tuple[int, ...], np.dtype[np.void]] = {}
    while left:
        lengths = _list_lengths(body, properties)
        if lengths is None:
            raise cut_off(f"it stops after {count - left:,} of {count:,} {element} entries")
        if lengths not in layouts:
            layouts[lengths] = _layout(properties, lengths)
        layout = layouts[lengths]
        rows = np.frombuffer(body, layout, min(left, batch, len(body) // layout.itemsize))
        for entry, length in zip(properties, lengths, strict=True):
            if entry.count_type and (others := rows[f"{entry.name} count"] != length).any():
                rows = rows[: others.argmax()]
        if not len(rows):
            raise damaged(f"a list in its {element} entries has no whole length")
        runs.append(rows)
        body, left, batch = body[rows.nbytes :], left - len(rows), 4 * len(rows)
    columns: Columns = {}
    for entry in properties:
        blocks = [np.empty((0, 1)), *(rows[entry.name] for rows in runs)]
        counts = np.repeat([block.shape[1] for block in blocks], [len(block) for block in blocks])
        columns[entry.name] = np.concatenate([block.ravel() for block in blocks]), counts
    return columns, body


def _list_lengths(body: memoryview, properties: list[Property]) -> tuple[int, ...] | None:
    """In the next row, or None if the file ends within it."""
    lengths, offset = [], 0
    for entry in properties:
        length = 1
        if entry.count_type:
            if offset + entry.count_type.itemsize > len(body):
                return None
            length = max(int(np.frombuffer(body, entry.count_type, 1, offset).item()), 0)
            offset += entry.count_type.itemsize
        lengths.append(length)
        offset += length * entry.type.itemsize
    return tuple(lengths) if offset <= len(body) else None


def _layout(properties: list[Property], lengths: tuple[int, ...]) -> np.dtype[np.void]:
    fields: list[tuple[str, np.dtype[np.generic], tuple[int, ...]]] = []
    for entry, length in zip(properties, lengths, strict=True):
        if entry.count_type:
            fields.append((f"{entry.name} count", entry.count_type, ()))
        fields.append((entry.name, entry.type, (length,)))
    return np.dtype(fields)
