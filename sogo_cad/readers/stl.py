"""STL, binary or ASCII."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sogo_cad.geometry.triangles import Floats, weld
from sogo_cad.readers.header import STL_HEADER, announced_triangles, stl_triangles
from sogo_cad.readers.limits import cut_off, damaged, limit_triangles
from sogo_cad.readers.objects import chosen_piece
from sogo_cad.readers.plain_text import blocks, numbers
from sogo_cad.readers.surface import ReadOptions, Surface, loose_triangles, single_precision

RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("color", "<u2")])
BATCH = 1 << 15  # points, which stay in the processor's cache
VERTEX = re.compile(rb"vertex(?<=\svertex)(\s+[-+.,\dn]\S*\s+\S+\s+\S+)")


def read(data: bytes, options: ReadOptions) -> Surface:
    count = stl_triangles(data, len(data))
    if count is None:
        corners: NDArray[np.floating] = _ascii_corners(data)
    else:
        corners = np.frombuffer(data, RECORD, count, STL_HEADER)["corners"]
        announced = announced_triangles(data)
        if 0 < announced < count and not _continues(corners, announced):
            corners = corners[:announced]
    if options.object_name is None:
        return _joined(corners)
    piece = chosen_piece(loose_triangles(corners), options.object_name)
    return replace(_joined(piece.vertices[piece.faces]), notes=piece.notes)


def write(surface: Surface) -> bytes:
    """Binary, and without normals, which follow from the order of the corners."""
    records = np.zeros(len(surface.faces), RECORD)
    records["corners"] = surface.vertices.astype(np.float32).take(surface.faces, axis=0)
    return b"".join([bytes(80), len(records).to_bytes(4, "little"), records.data])


def _joined(corners: NDArray[np.floating]) -> Surface:
    """With each point once, where an STL has it about six times. All later steps gain by that.

    Sorting by a hash is ten times as quick as by three numbers. Where two hashes collide, a point
    may stay twice, which a repair mends.
    """
    if not len(corners):
        return loose_triangles(corners)
    points = single_precision(corners.reshape(-1, 3))
    bits = len(points).bit_length()
    keys = np.arange(len(points), dtype=np.uint64)  # a point's number, below its hash
    batches = [slice(start, start + BATCH) for start in range(0, len(points), BATCH)]
    for batch in batches:
        mixed = np.zeros_like(keys[batch])
        for column in points[batch].view(np.uint32).T:
            mixed = ((mixed ^ mixed >> 29) + column) * np.uint64(0x9E3779B97F4A7C15)
        keys[batch] |= mixed >> bits << bits
    keys.sort()
    keys &= np.uint64((1 << bits) - 1)
    order, is_new = keys.view(np.int64), np.ones(len(keys), bool)
    for batch in batches:
        x, y, z = points.take(order[batch.start : batch.stop + 1], axis=0).T
        is_new[1:][batch] = (x[1:] != x[:-1]) | (y[1:] != y[:-1]) | (z[1:] != z[:-1])
    # They keep the file's order, in which neighbours are near each other in memory.
    is_first, places = np.zeros(len(keys), bool), np.empty_like(order)
    is_first[order[is_new]] = True
    ranks = is_first.cumsum(dtype=np.int32)[order[is_new]] - 1
    places[order] = np.repeat(ranks, np.diff(np.flatnonzero(is_new), append=len(keys)))
    return Surface(points[is_first].astype(np.float64), places.reshape(-1, 3))


def _ascii_corners(data: bytes) -> Floats:
    corners, count, has_end = [], 0, False
    for block in blocks(data, rb"(?i)endloop"):
        text = block.lower()
        count += text.count(b"endloop")
        limit_triangles(count)
        has_end = bool(re.search(rb"end ?solid", text.rpartition(b"endloop")[2]))
        complete = text[: max(text.rfind(b"endloop"), 0)]
        corners.append(_points(VERTEX.findall(complete)))
    if not has_end:
        raise cut_off(f"it stops after {count:,} triangles, without its endsolid")
    if sum(map(len, corners)) != 3 * count:
        raise damaged("a facet does not have three corners")
    return np.concatenate(corners)


def _points(lines: list[bytes]) -> Floats:
    """Each point is written about six times, and converting numbers is the slow step."""
    places: dict[bytes, int] = {}
    rows = [places.setdefault(line, len(places)) for line in lines]
    return numbers(b"".join(places), 3 * len(places)).reshape(-1, 3)[rows]


def _continues(corners: NDArray[np.floating], announced: int) -> bool:
    """Is the header's count too low? Real triangles share their corners, and padding does not."""
    numbered = np.arange(3 * len(corners)).reshape(-1, 3)
    vertices, faces = weld(corners.reshape(-1, 3), numbered)
    extra = weld(corners.reshape(-1, 3), numbered[announced:])[1]
    shared = np.bincount(faces.ravel(), minlength=len(vertices))[extra] > 1
    distinct = len(np.unique(extra[shared.all(axis=1)], axis=0))
    return 2 * distinct > len(corners) - announced
