"""The mount and the bore as plain solids, for tokens made in other programs."""

from __future__ import annotations

from sogo_cad.geometry.kernel import cq
from sogo_cad.parts.token import model
from sogo_cad.parts.token.dimensions import TokenDimensions


def mount(size: TokenDimensions) -> cq.Shape:
    """The bare sleeve with its inner thread and both seats, standing on z = 0."""
    return model.mount(size).workplane().findSolid().Solids()[0]


def bore_cutter(size: TokenDimensions) -> cq.Shape:
    """What to cut, last of all, from a token that stands on z = 0. It overshoots both seats."""
    return model.bore(size).workplane().findSolid().Solids()[0]
