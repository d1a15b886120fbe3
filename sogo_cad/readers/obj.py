"""Wavefront OBJ, with the colours of its vertices or else of its materials."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.companions import Material, materials
from sogo_cad.readers.limits import UnreadableError, cut_off, limit_instances, limit_triangles
from sogo_cad.readers.objects import Candidate, chosen_or_all, chosen_piece, means_all
from sogo_cad.readers.paint import paint_from, split_by
from sogo_cad.readers.plain_text import blocks, lines_of, numbers, whole_numbers
from sogo_cad.readers.surface import (
    IMAGE,
    RGB,
    UV,
    Ints,
    Paint,
    ReadOptions,
    Surface,
    check_indices,
    is_closed,
    triangulated,
)


def read(data: bytes, options: ReadOptions) -> Surface:
    vertex_blocks, color_blocks, corner_blocks, count_blocks = [], [], [], []
    vertex_count = face_count = 0
    for text in _lines(data):
        corners, counts = _polygons(text, vertex_count)
        vertex_blocks.append(_vertices(text))
        color_blocks.append(_colors(text, len(vertex_blocks[-1])))
        corner_blocks.append(corners)
        count_blocks.append(counts)
        vertex_count += len(vertex_blocks[-1])
        face_count += len(counts)
        limit_triangles(face_count)
    if not vertex_count:
        raise UnreadableError("is not an OBJ model: it has no vertices.\nExport it again.")
    vertices = np.concatenate(vertex_blocks)
    corners, counts = np.concatenate(corner_blocks), np.concatenate(count_blocks)
    if face_count and counts[-1] < 3:
        raise cut_off("its last face has fewer than three corners")
    if face_count and not data.rstrip(b"\0").endswith((b"\n", b"\r")):
        _refuse_if_unfinished(triangulated(vertices, corners, counts))
    check_indices(corners, len(vertices))
    paint, images = None, dict[int, bytes]()
    if (colors := np.concatenate(color_blocks)).size and (colors != colors[0]).any():
        colors[colors < 0] = colors.max()  # those that have none are white
        paint = paint_from(colors)
    elif face_count and (library := materials(data, options.folder)):
        originals, corners, paint, images = _with_materials(data, library, corners, counts)
        vertices = vertices[originals]
    surface = triangulated(vertices, corners, counts, paint)
    if options.object_name is not None and not means_all(options.object_name):
        parts = _named_parts(data, surface, corners, counts)
        if len(parts) > 1:
            surface = chosen_or_all(parts, options.object_name)
        else:
            surface = chosen_piece(surface, options.object_name)
    return replace(surface, images=images)


def write(surface: Surface) -> bytes:
    line, rows = "v %r %r %r", surface.vertices
    if surface.paint is not None:
        line, rows = f"{line} %.3f %.3f %.3f", np.c_[rows, surface.paint[:, RGB]]
    return lines_of(f"{line}\n", rows) + lines_of("f %d %d %d\n", surface.faces + 1)


def _lines(data: bytes) -> Iterator[bytes]:
    """Blocks without comments, in which each statement directly follows a line break."""
    for text in blocks(data, rb"[^\\\r\n]\r?\n"):
        # A name such as "Material #2" holds no comment.
        text = re.sub(rb"usemtl[^\n]*", lambda line: line[0].replace(b"#", b"\0"), text)
        text = re.sub(rb"#[^\n]*", b"", text).replace(b"\\\n", b" ").replace(b"\t", b" ")
        yield re.sub(rb"\n +", b"\n", b"\n" + text)


def _colors(text: bytes, count: int) -> Floats:
    """Of each vertex, or -1."""
    if re.search(rb"\nv(?: ++\S++){6}", text):
        found = re.findall(rb"\nv(?: ++\S++){3}((?: ++\S++){3})?", text)
        with suppress(UnreadableError):  # a model is still good without them
            return numbers(b"".join(c or b" -1 -1 -1" for c in found), 3 * count).reshape(-1, 3)
    return np.full((count, 3), -1.0)


def _with_materials(
    data: bytes, library: dict[str, Material], corners: Ints, counts: Ints
) -> tuple[Ints, Ints, Paint, dict[int, bytes]]:
    """Copies of the vertices, the copy at each corner, their paint, and the textures."""
    # Names are matched by their ASCII letters, since the two files may differ in encoding.
    names = {_letters(name.encode()): n for n, name in enumerate(library, 1)}
    entries, used, current = [Material(), *library.values()], [], 0
    for text in _lines(data):
        sections = re.split(rb"\nusemtl (.*)", text)
        for name, section in zip([None, *sections[1::2]], sections[::2], strict=True):
            current = current if name is None else names.get(_letters(name), 0)
            used.append((current, section.count(b"\nf ")))
    material = np.repeat(np.repeat(*np.transpose(used)), counts)
    palette = paint_from(np.array([entry.color for entry in entries]).clip(0, 1))
    files = [*dict.fromkeys(entry.texture for entry in entries if entry.texture)]
    places, place, images = np.zeros((1, 2)), np.zeros_like(corners), {}
    with suppress(UnreadableError, OSError):
        if files:
            places, place = _texture_places(data, len(corners))
            images = {number: file.read_bytes() for number, file in enumerate(files)}
    for row, entry in zip(palette, entries, strict=True):
        if entry.texture and images:
            row[RGB], row[IMAGE] = 1, files.index(entry.texture)
    pairs, labels = np.unique(material * len(places) + place, return_inverse=True)
    originals, labels, corners = split_by(corners, labels)
    paint = palette[pairs[labels] // len(places)]
    paint[:, UV] = places[pairs[labels] % len(places)] * (1, -1)  # images begin at the top
    return originals, corners, paint, images


def _letters(name: bytes) -> bytes:
    return re.sub(rb"[^!-~]|#", b"", name)


def _texture_places(data: bytes, count: int) -> tuple[Floats, Ints]:
    """All places, after one that stands in for none; and the place of each corner."""
    places, entries, so_far = [np.zeros(2)], [], 0
    for text in _lines(data):
        found = re.findall(rb"\nvt( +\S+ +\S+)", text)
        places.append(numbers(b"".join(found), 2 * len(found)))
        for section in re.findall(rb"(?:\nvt .*)++|(?:\nf .*)++", text):
            so_far += section.count(b"\nvt ")
            if section.startswith(b"\nf "):
                own = re.findall(rb" [^\s/]+/?(-?\d*)\S*", section)
                entry = whole_numbers(b" ".join(number or b"0" for number in own))
                entries.append(np.where(entry < 0, entry + so_far + 1, entry))
    table, place = np.concatenate(places).reshape(-1, 2), np.concatenate(entries)
    check_indices(place, len(table))
    if len(place) != count:
        raise UnreadableError("has faces whose places in the texture cannot be read.")
    return table, place


def _vertices(text: bytes) -> Floats:
    points = re.findall(rb"\nv( +\S+ +\S+ +\S+)", text)  # a weight or a colour may follow
    if len(points) != text.count(b"\nv "):
        raise cut_off("a vertex has fewer than three coordinates")
    return numbers(b"".join(points), 3 * len(points)).reshape(-1, 3)


def _polygons(text: bytes, earlier_vertices: int) -> tuple[Ints, Ints]:
    """The corners of all faces, counted from 0, and how many each face has."""
    lines = re.findall(rb"\nf ([^\n]*)", text)
    # No vertex has the number 0, so it can mark the end of each face.
    entries = whole_numbers(re.sub(rb"/\S*", b"", b" 0 ".join([*lines, b""])))
    counts = np.diff(np.flatnonzero(entries == 0), prepend=-1) - 1
    if len(counts) != len(lines):
        raise UnreadableError("is damaged: a face uses vertex 0, and OBJ counts from 1.")
    corners = entries[entries != 0]
    if (corners < 0).any():  # these count back from the last vertex so far
        is_vertex = np.array(re.findall(rb"\n([vf]) ", text)) == b"v"
        so_far = earlier_vertices + np.repeat(np.cumsum(is_vertex)[~is_vertex], counts)
        corners = np.where(corners < 0, corners + so_far + 1, corners)
    return corners - 1, counts


def _refuse_if_unfinished(surface: Surface) -> None:
    """OBJ has no end mark, but no program stops in mid-line with vertices and edges left over."""
    unused = len(surface.vertices) - np.count_nonzero(np.bincount(surface.faces.ravel()))
    if unused and not is_closed(surface.faces):
        raise cut_off(f"it stops within a line, and {unused:,} of its vertices have no face yet")


def _named_parts(
    data: bytes, whole: Surface, corners: Ints, counts: Ints
) -> list[tuple[Candidate, Surface]]:
    """The file's objects, or its groups if it does not have several objects."""
    statements = b"".join(b"".join(re.findall(rb"\n(?:f |[og] .*)", text)) for text in _lines(data))
    keyword = b"o" if statements.count(b"\no ") > 1 else b"g"
    limit_instances(statements.count(b"\n%b " % keyword))
    starts = np.concatenate([[0], np.cumsum(counts)])
    sections = [b"", *re.split(rb"\n%b (.*)" % keyword, statements)]
    faces: dict[bytes, list[Ints]] = {}
    first = 0
    for name, section in zip(sections[::2], sections[1::2], strict=True):
        last = first + section.count(b"\nf ")
        part = triangulated(
            whole.vertices, corners[starts[first] : starts[last]], counts[first:last]
        )
        if len(part.faces):
            faces.setdefault(name.strip(), []).append(part.faces)
        first = last
    return [
        (Candidate(name.decode(errors="replace")), replace(whole, faces=np.vstack(parts)))
        for name, parts in faces.items()
    ]
