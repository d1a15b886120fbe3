"""Lines of plastic, as arrays with one entry for each line."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sogo_cad.geometry.triangles import Floats, Indices

Mask = NDArray[np.bool_]


class Feature(IntEnum):
    CUSTOM = 0  # the printer's own start and end code, with its purge line
    OUTER_WALL = 1
    OVERHANG_WALL = 2  # outer or inner: the slicer does not say
    INNER_WALL = 3
    SPARSE_INFILL = 4
    SOLID_INFILL = 5
    SUPPORT = 6
    WIPE_TOWER = 7
    OTHER = 8  # skirt, brim, gap fill, ironing


OUTLINE = (Feature.OUTER_WALL, Feature.OVERHANG_WALL)
WALLS = (*OUTLINE, Feature.INNER_WALL)
PLASTIC = (*WALLS, Feature.SPARSE_INFILL, Feature.SOLID_INFILL, Feature.OTHER)  # of a part itself


@dataclass(frozen=True)
class Moves:
    """Straight lines of plastic, by their centre lines."""

    start: Floats  # (n, 2)
    end: Floats  # (n, 2)
    z: Floats  # of the nozzle, so the top of the line
    layer: Indices  # counted from 1; the start code is 0
    feature: Indices
    width: Floats
    height: Floats
    feed: Floats  # in the unit of the E axis
    state: Indices  # of the printer, in `Program.states`

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in pieces]) for f in fields(cls)))

    def __len__(self) -> int:
        return len(self.z)

    def __getitem__(self, chosen: Mask | Indices | slice) -> Self:
        if isinstance(chosen, np.ndarray) and chosen.dtype == bool:
            chosen = np.flatnonzero(chosen)
        return type(self)(*(column[chosen] for column in vars(self).values()))

    @property
    def lengths(self) -> Floats:
        return np.asarray(np.hypot(*(self.end - self.start).T))

    def has(self, *features: Feature) -> Mask:
        wanted = np.zeros(len(Feature), bool)
        wanted[list(features)] = True
        return wanted[self.feature]

    def of(self, *features: Feature) -> Self:
        return self[self.has(*features)]

    def around(self, centre: Floats) -> Self:
        """With `centre` as the origin."""
        return replace(self, start=self.start - centre, end=self.end - centre)

    def turned(self, angle: float) -> Self:
        """Anticlockwise about the origin, in radians."""
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        return replace(self, start=self.start @ rotation, end=self.end @ rotation)

    def points(self, step: float) -> tuple[Floats, Indices]:
        """Points at most `step` apart along the lines, and the index of each point's line."""
        counts = 1 + (self.lengths / step).astype(np.int64)
        line, number = repeated(counts)
        share = (number + 0.5) / counts[line]
        return self.start[line] + (self.end - self.start)[line] * share[:, None], line


def repeated(counts: Indices) -> tuple[Indices, Indices]:
    """Each index as often as its count says, and a number from 0 for each of its repeats."""
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) - (np.cumsum(counts) - counts)[index]
