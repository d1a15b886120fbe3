"""Colours from faces, textures and a slicer's brush, all brought onto the vertices.

That is the one form which OBJ, PLY and 3MF can each store in a single file. Triangles are only ever
cut at the middle of an edge, and on both its sides, so the shape stays as it is and stays closed.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.limits import UnreadableError, limit_triangles
from sogo_cad.readers.surface import IMAGE, RGB, Ints, Paint, Surface, colors_of, plain_paint

FINEST = 128  # edges along a model's longest side: under 0.2 mm on a token
MAX_ADDED = 60_000  # triangles, after which a texture gets no finer ones
MAX_SPLITS = 48  # within one another. A slicer's finest brush makes about 20
# A slicer's children of a triangle, by how many sides it cuts. Corners 0 to 2 count from its
# special one, and a pair is the middle of that side.
CHILDREN = {
    1: ((0, 1, (1, 2)), ((1, 2), 2, 0)),
    2: ((0, (0, 1), (2, 0)), ((0, 1), 1, (2, 0)), (1, 2, (2, 0))),
    3: ((0, (0, 1), (2, 0)), ((0, 1), 1, (1, 2)), ((1, 2), 2, (2, 0)), ((0, 1), (1, 2), (2, 0))),
}


def paint_from(colors: NDArray[np.generic]) -> Paint:
    """From rows of red, green and blue, which may run to 1, 255 or 65535."""
    values = np.nan_to_num(colors.astype(np.float64), posinf=0, neginf=0)
    top = values.max(initial=0)
    paint = plain_paint(len(values), 1)
    paint[:, RGB] = (values / (1 if top < 2 else 255 if top < 256 else 65535)).clip(0, 1)
    return paint


def split_by(corners: Ints, labels: Ints) -> tuple[Ints, Ints, Ints]:
    """A copy of a vertex for each label that its corners have.

    Returns the vertex and the label of each copy, and the copy at each corner.
    """
    count = int(labels.max(initial=0)) + 1
    keys, copies = np.unique(corners * count + labels, return_inverse=True)
    return keys // count, keys % count, copies.reshape(corners.shape)


def on_vertices(surface: Surface) -> Surface:
    """With a colour of three bytes on each vertex and no textures, or no paint if all are alike."""
    if surface.paint is None:
        return surface
    textures = {}
    for number in np.unique(surface.paint[:, IMAGE]).tolist() if surface.images else ():
        from sogo_cad.readers.bitmap import read_texture  # which loads scipy

        with suppress(KeyError, UnreadableError):  # a model is still good without it
            textures[number] = read_texture(surface.images[number])
    surface = refined(surface) if textures else surface
    assert surface.paint is not None
    colors = (255 * colors_of(np.nan_to_num(surface.paint), textures)).round() / 255
    return replace(
        surface, paint=paint_from(colors) if (colors != colors[0]).any() else None, images={}
    )


def color_bytes(paint: Paint) -> NDArray[np.uint8]:
    return np.asarray((255 * paint[:, RGB]).round(), np.uint8)


def color_numbers(paint: Paint) -> Ints:
    """Each as 0xRRGGBB."""
    return np.asarray(color_bytes(paint) @ np.array((1 << 16, 1 << 8, 1)), np.int64)


def refined(surface: Surface) -> Surface:
    """With edges so short that the vertices can carry a picture."""
    assert surface.paint is not None
    rows, faces = np.c_[surface.vertices, surface.paint], surface.faces
    size = np.ptp(surface.vertices, axis=0).max()
    for longest in size / np.geomspace(4, FINEST, 11):
        while len(keys := np.unique(_edge_keys(faces)[_lengths(rows, faces) > longest])):
            first = len(rows)
            rows = np.vstack([rows, (rows[keys >> 32] + rows[keys & 0xFFFFFFFF]) / 2])
            faces = _cut(rows, faces, keys, first + np.arange(len(keys)))[0]
            limit_triangles(len(faces))
        if len(faces) > len(surface.faces) + MAX_ADDED:
            break
    return replace(surface, vertices=rows[:, :3], faces=faces, paint=rows[:, 3:].astype(np.float32))


def repainted(bare: Surface, painted: Surface) -> Surface:
    """With the colours of the nearest points of another surface."""
    from scipy.spatial import KDTree

    painted = refined(painted)
    bare = refined(replace(bare, paint=plain_paint(len(bare.vertices), 1)))
    assert painted.paint is not None
    nearest = KDTree(painted.vertices[painted.faces].mean(axis=1)).query(bare.vertices)[1]
    return replace(bare, paint=painted.paint[painted.faces[nearest, 0]])


def brushed(surface: Surface, strokes: Mapping[int, str]) -> tuple[Surface, Ints, Ints]:
    """Cut up as PrusaSlicer, Bambu Studio and OrcaSlicer do. `strokes` are by face.

    Also returns each new face's old one, and its filament, which is 0 where it is not painted.
    """
    points, middles = surface.vertices.tolist(), dict[int, int]()

    def middle(a: int, b: int) -> int:
        key = a << 32 | b if a < b else b << 32 | a
        if key not in middles:
            middles[key] = len(points)
            points.append([(p + q) / 2 for p, q in zip(points[a], points[b], strict=True)])
        return middles[key]

    limit_triangles(sum(map(len, strokes.values())) // 2)
    leaves, is_whole = [], np.ones(len(surface.faces), bool)
    for face, text in strokes.items():
        own, digits = [], (int(digit, 16) for digit in reversed(text))
        waiting = [(surface.faces[face].tolist(), 0)]
        with suppress(ValueError, StopIteration):  # a damaged stroke leaves its face unpainted
            while waiting and waiting[-1][1] < MAX_SPLITS:
                corners, depth = waiting.pop()
                state, sides = divmod(next(digits), 4)
                if not sides:
                    own.append((*corners, face, state if state < 3 else _high_filament(digits)))
                    continue
                turned = corners[state:] + corners[:state]
                # The last child is written first, and so is taken first.
                for child in CHILDREN[sides]:
                    new = [
                        turned[n] if isinstance(n, int) else middle(turned[n[0]], turned[n[1]])
                        for n in child
                    ]
                    waiting.append((new, depth + 1))
            if not waiting:
                leaves += own
                is_whole[face] = False
    whole = np.flatnonzero(is_whole)
    table = np.vstack([np.c_[surface.faces[whole], whole, 0 * whole], np.reshape(leaves, (-1, 5))])
    table, vertices = table.astype(np.int64), np.array(points)
    keys, numbers = np.array(sorted(middles.items()), np.int64).reshape(-1, 2).T
    faces, owners = _cut(vertices, table[:, :3], keys, numbers)
    return Surface(vertices, faces), table[owners, 3], table[owners, 4]


def _high_filament(digits: Iterator[int]) -> int:
    """From 3 on, further digits are added up until one is below 15."""
    filament = 3
    while (digit := next(digits)) == 15:
        filament += 15
    return filament + digit


def _edge_keys(faces: Ints) -> Ints:
    ends = np.roll(faces, -1, axis=1)
    return np.asarray(np.minimum(faces, ends) << 32 | np.maximum(faces, ends))


def _lengths(points: Floats, faces: Ints) -> Floats:
    corners = points[faces, :3]
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=1) - corners, axis=2))


def _cut(points: Floats, faces: Ints, keys: Ints, middles: Ints) -> tuple[Ints, Ints]:
    """Halve faces until none has an edge among the sorted `keys`. Also each new face's old one."""
    rows, done = np.c_[faces, np.arange(len(faces))], []
    while len(keys) and len(rows):
        edges = _edge_keys(rows[:, :3])
        places = np.searchsorted(keys, edges).clip(max=len(keys) - 1)
        found = keys[places] == edges
        is_cut = found.any(axis=1)
        done.append(rows[~is_cut])
        rows, places, found = rows[is_cut], places[is_cut], found[is_cut]
        side = np.where(found, _lengths(points, rows[:, :3]), -1).argmax(axis=1)
        each = np.arange(len(rows))
        a, b, c = (rows[each, (side + step) % 3] for step in range(3))
        middle = middles[places[each, side]]
        rows = np.vstack([np.c_[a, middle, c, rows[:, 3]], np.c_[middle, b, c, rows[:, 3]]])
    rows = np.vstack([*done, rows])
    rows = rows[np.argsort(rows[:, 3], kind="stable")]  # of two flush faces, the later one shows
    return rows[:, :3], rows[:, 3]
