"""A view as the page draws it. The meshes go separately, so that each is sent once."""

import math
from collections import OrderedDict
from dataclasses import asdict
from typing import Any

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.output.scenes import Group
from sogo_cad.parameters.values import rgb
from sogo_cad.studio.views import AccentGroup, View

MAX_BYTES = 200_000_000  # of meshes that wait for the page to fetch them


class Scenes:
    def __init__(self) -> None:
        self._meshes: OrderedDict[str, bytes] = OrderedDict()

    def mesh(self, digest: str) -> bytes | None:
        """The number of vertices, their coordinates, and the triangles: 32 bits each."""
        return self._meshes.get(digest)

    def describe(self, view: View) -> dict[str, Any]:
        groups = [self._group(group) for group in view.groups if len(group.mesh.faces)]
        groups += [self._group(g) | {"edges": edges(g).ravel().tolist()} for g in view.see_through]
        groups += [self._group(group) | {"fall": asdict(fall)} for group, fall in view.falling]
        for pane, (_, some) in enumerate(view.panes):
            groups += [self._group(group) | {"pane": pane} for group in some]
        while sum(map(len, self._meshes.values())) > MAX_BYTES and len(self._meshes) > len(groups):
            self._meshes.popitem(last=False)
        return {
            "caption": view.caption,
            "groups": groups,
            "eye": view.towards_eye,
            "bounds": bounds(view).tolist(),
            "labels": [label for label, _ in view.panes],
        }

    def _group(self, group: Group) -> dict[str, Any]:
        mesh = group.mesh
        if mesh.digest not in self._meshes:
            self._meshes[mesh.digest] = b"".join(
                [
                    len(mesh.vertices).to_bytes(4, "little"),
                    mesh.vertices.astype("<f4").tobytes(),
                    mesh.faces.astype("<u4").tobytes(),
                ]
            )
        self._meshes.move_to_end(mesh.digest)
        poses = [pose.T.ravel().tolist() for pose in group.poses]  # by columns, as WebGL has them
        shade = 0.15 if isinstance(group, AccentGroup) else 0.8  # by how much hollows are darker
        return {"mesh": mesh.digest, "color": rgb(group.color), "shade": shade, "poses": poses}


def bounds(view: View) -> Floats:
    """(2, 3): the box round what the view is about."""
    if view.focus is not None:
        return view.focus
    groups = [*view.groups, *view.see_through, *(group for group, _ in view.falling)]
    groups += [group for _, some in view.panes for group in some]
    points = np.vstack(
        [_corners(g.mesh.bounds) @ p[:3, :3].T + p[:3, 3] for g in groups for p in g.poses]
    )
    return np.array([points.min(axis=0), points.max(axis=0)])


def edges(group: Group) -> Floats:
    """(n, 2, 3): the first copy's sharp edges, which give a see-through part its form."""
    mesh = group.mesh
    ends = np.sort(np.stack([mesh.faces, np.roll(mesh.faces, -1, axis=1)], axis=2).reshape(-1, 2))
    pairs = np.lexsort(ends.T).reshape(-1, 2)  # on a closed mesh, two triangles share each edge
    first, second = mesh.area_vectors[pairs.T // 3]
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    sharp = (first * second).sum(axis=1) < math.cos(math.radians(40)) * lengths
    points: Floats = mesh.vertices[ends[pairs[sharp, 0]]] @ group.poses[0][:3, :3].T
    return points + group.poses[0][:3, 3]


def _corners(box: Floats) -> Floats:
    return np.array([(x, y, z) for x in box[:, 0] for y in box[:, 1] for z in box[:, 2]])
