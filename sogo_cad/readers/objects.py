"""Choosing one of a file's objects by the `object` key: a name, a number from 1, or "all"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sogo_cad.geometry.triangles import Floats, connected, distinct
from sogo_cad.problems import Problem
from sogo_cad.readers.limits import UnreadableError, quoted
from sogo_cad.readers.surface import Ints, Surface, combined, compacted

OBJECT = "tokens.shapes.object"
MAX_LISTED = 12
MAX_GROUPED = 2000  # more parts than this are one model, such as a figure made of bricks
TOUCHING = 0.005  # the widest gap within one model, as a share of the smaller part's width
_ANGLES = np.radians(np.arange(0, 180, 15))
DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES], axis=1)


@dataclass(frozen=True)
class Candidate:
    name: str = ""
    details: tuple[str, ...] = ()  # such as "plate 2"

    def label(self, index: int) -> str:
        name = f" {quoted(self.name)}" if self.name else ""
        details = f" ({', '.join(self.details)})" if self.details else ""
        return f"{index + 1}{name}{details}"


def means_all(object_name: str) -> bool:
    return object_name.strip().lower() == "all"


def find(candidates: Sequence[Candidate], object_name: str) -> int:
    """A number wins over a name that looks like one, so that every object can be chosen."""
    wanted = object_name.strip().casefold()
    numbers = [str(index + 1) for index in range(len(candidates))]
    names = [candidate.name.strip().casefold() for candidate in candidates]
    stems = [name.rpartition(".")[0] for name in names]  # slicers name an object after its file
    for spellings in (numbers, names, stems):
        if wanted and wanted in spellings:
            return spellings.index(wanted)
    raise UnreadableError(
        f"has no object {quoted(object_name)}. It holds: {_listed(candidates)}.\n"
        f'Set <{OBJECT}> to one of these numbers or names, or to "all".',
        keys=[OBJECT],
    )


def choice_note(candidates: Sequence[Candidate], index: int) -> str:
    took = f"Took object {candidates[index].label(index)}."
    if len(candidates) == 1:
        return took
    return Problem(
        f"{took} The file also holds {_listed(candidates, without=index)}. "
        f'To choose, set <{OBJECT}> to a number or a name, or to "all".',
        keys=[OBJECT],
    )


def _listed(candidates: Sequence[Candidate], without: int | None = None) -> str:
    labels = [entry.label(index) for index, entry in enumerate(candidates) if index != without]
    if len(labels) > MAX_LISTED:
        labels[MAX_LISTED:] = [f"and {len(labels) - MAX_LISTED:,} more"]
    return ", ".join(labels)


def chosen_or_all(parts: Sequence[tuple[Candidate, Surface]], object_name: str | None) -> Surface:
    """For formats whose objects are usually the parts of one figure."""
    if not parts or object_name is None or means_all(object_name):
        return combined([surface for _, surface in parts])
    candidates = [candidate for candidate, _ in parts]
    index = find(candidates, object_name)
    return replace(compacted(parts[index][1]), notes=(choice_note(candidates, index),))


def chosen_piece(surface: Surface, object_name: str | None) -> Surface:
    """For files that name no objects. Pieces that stand apart count from left to right."""
    if object_name is None or means_all(object_name) or not len(surface.faces):
        return surface
    return chosen_or_all(_separate_pieces(surface), object_name)


def _separate_pieces(surface: Surface) -> list[tuple[Candidate, Surface]]:
    vertices, places = distinct(surface.vertices)
    faces = places[surface.faces]
    pieces = np.unique(connected(faces), return_inverse=True)[1]
    count = int(pieces.max(initial=-1)) + 1
    if not 1 < count <= MAX_GROUPED:
        return [(Candidate(), surface)]
    by_piece = np.split(faces[np.argsort(pieces)], np.cumsum(np.bincount(pieces))[:-1])
    outlines = np.array([footprint(vertices[np.unique(piece)]) for piece in by_piece])
    labels = overlapping(outlines)[pieces]
    found = [
        compacted(replace(surface, faces=surface.faces[labels == label]))
        for label in np.unique(labels)
    ]
    found.sort(key=lambda piece: piece.vertices.min(axis=0).tolist())
    return [(Candidate(details=(size_text(piece.vertices),)), piece) for piece in found]


def size_text(points: Floats) -> str:
    return " x ".join(f"{float(f'{side:.3g}'):g}" for side in np.ptp(points, axis=0))


def footprint(points: Floats) -> Floats:
    """(2, directions): the lowest and highest reach in each direction, seen from above."""
    reaches = DIRECTIONS @ points.T
    return np.array([reaches.min(axis=1), reaches.max(axis=1)])


def overlapping(footprints: Floats) -> Ints:
    """A label for each footprint, the same for those that touch or overlap."""
    labels = np.arange(len(footprints))
    if len(footprints) > MAX_GROUPED:
        return np.zeros_like(labels)
    low, high = footprints[:, 0], footprints[:, 1]
    widths = (high - low).max(axis=1)
    for index in range(len(footprints)):
        gaps = np.maximum(low - high[index], low[index] - high).max(axis=1)
        touching = gaps <= TOUCHING * np.minimum(widths, widths[index])
        labels[np.isin(labels, labels[touching])] = labels[index]
    return labels
