"""The meshes of a design, as `build` would write them."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from sogo_cad import Design
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.output import ring_tokens
from sogo_cad.output.pictures import Painter


def part_mesh(name, design=None):
    return Maker(design or Design(), Cache.usual()).mesh(name)


@contextmanager
def no_pictures():
    """For builds whose pictures nobody looks at: starting OpenGL costs more than most parts."""
    with patch.object(Painter, "warm_up"), patch.object(Painter, "_ask", return_value=None):
        yield


@contextmanager
def one_ring_for_all():
    """For zips whose by-ring parts nobody measures: each ring gets those of the middle one."""
    make = ring_tokens._row

    def row(maker, mark):
        marks = ring_tokens.marks(maker.design)
        return replace(make(maker, marks[len(marks) // 2]), mark=mark)

    with patch.object(ring_tokens, "_row", row):
        yield
