"""Whether a part has all that its design gives it besides its outline: skins, supports, colours."""

from collections.abc import Iterator

import numpy as np

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.slicers.moves import PLASTIC, WALLS, Feature, Mask, Moves
from sogo_cad.slicers.printout import Control, Printout, StatedSettings
from sogo_cad.verify.islands import Island
from sogo_cad.verify.matching import Match
from sogo_cad.verify.measurement import Finding
from sogo_cad.verify.toolpaths import to_segments

SAMPLES = 150  # points on the faces in question
CHUNK = 4000  # lines that are compared with them at once
SKIN = 0.65  # mm from a level face, within which it must be closed
MIN_OPENING = 0.06  # of the top or the bottom
# An underside is held if plastic lies this close beside it and this far below: steeper than 68°
# it is not. Supports stand up to 2.5 mm apart, and slicers leave gentler slopes without any.
HOLD_REACH, HOLD_DEPTHS = 1.5, (0.6, 1.5)
MIN_UNHELD = 4.0  # mm²
ALWAYS_SUPPORTED = 65.0  # degrees from upright, beyond every slicer's usual threshold


def own_file(settings: StatedSettings) -> str:
    return f"the 3MF file that PRINTING.md names for {settings.slicer}"


def makeup(island: Island, match: Match, printout: Printout) -> Iterator[Finding | str]:
    """Findings, and warnings as text. Feeds are in mm³."""
    if match.is_same_model:
        yield from _skins(island, match, printout.settings)
    if match.target.part.group == "tokens":
        yield from _supports(island, match, printout.settings)
        yield from _inside(island, match, printout.settings)
    yield from _colours(island, match, printout)


def _skins(island: Island, match: Match, settings: StatedSettings) -> Iterator[Finding]:
    mesh, plastic = match.target.mesh, island.moves.of(*PLASTIC)
    if abs(island.height - mesh.extents[2]) > SKIN / 2:
        return  # its faces are not where the mesh has them, and its height shows that
    up = _upwardness(match)
    on_the_bed = _as_printed(mesh.corners[:, 0], match)[:, 2] < 0.01
    for name, faces in (("top", up > 0.999), ("bottom", (up < -0.999) & on_the_bed)):
        points, area = _spread(mesh, np.flatnonzero(faces))
        depths = (-SKIN / 2, SKIN) if name == "top" else (-SKIN, 0)
        is_open = ~_near(_as_printed(points, match), plastic, 0.15, depths)
        if area and is_open.mean() > MIN_OPENING:
            advice = f"Slice {own_file(settings)}, or raise {settings.in_words(Control.SKINS)}."
            yield Finding("open", f"Its {name} is open, for lack of solid layers.", advice)


def _supports(island: Island, match: Match, settings: StatedSettings) -> Iterator[Finding | str]:
    target = match.target
    is_designed = target.made.support_blocker is not None
    if not is_designed and not match.upside_down:
        return
    assert target.bore
    assert target.made.body
    # Nothing can be done in the bore, and near the bed nothing sags.
    centres = target.mesh.corners.mean(axis=1)
    faces = np.hypot(*centres[:, :2].T) > target.bore.mouth_radius + HOLD_REACH
    faces &= (_upwardness(match) < -0.8) & (_as_printed(centres, match)[:, 2] > HOLD_DEPTHS[1])
    points, area = _spread(target.mesh, np.flatnonzero(faces))
    points, supports = _as_printed(points, match), island.moves.of(Feature.SUPPORT)
    free = points[~_near(points, island.moves.of(*PLASTIC), HOLD_REACH, HOLD_DEPTHS)]
    unheld = int((~_near(free, supports, HOLD_REACH, (0, HOLD_DEPTHS[1]))).sum())
    is_in_the_air = unheld * area / SAMPLES > MIN_UNHELD and unheld > len(free) / 3
    advice = f"Slice {own_file(settings)}, with its own settings."
    if match.upside_down and is_in_the_air:
        problem = "It stands upside down, so some of it would be printed in mid-air."
        yield Finding("upside-down", problem, "Turn it over.")
    elif is_in_the_air and len(supports):
        yield Finding("no-supports", "Its supports leave some of it in mid-air.", advice)
    elif is_designed and not len(supports):
        is_steep = target.made.body.overhang > ALWAYS_SUPPORTED
        if is_in_the_air or (is_steep and not settings.switched_on(Control.SUPPORTS)):
            yield Finding("no-supports", "It needs supports, and has none.", advice)
        else:
            yield f"The slicer gives the {target.name} no supports, so it may sag a little."


def _inside(island: Island, match: Match, settings: StatedSettings) -> Iterator[Finding]:
    moves, made = island.moves, match.target.made
    middle = moves[(moves.z > 0.2 * island.height) & (moves.z < 0.8 * island.height)]
    is_solid = moves.feed[moves.has(*PLASTIC)].sum() > 0.8 * made.mesh.volume
    if is_solid:
        return
    advice = f"Slice {own_file(settings)}, or raise "
    if not len(middle.of(Feature.INNER_WALL)):
        problem = "It has only one wall, which is too little for its thread."
        yield Finding("lost-settings", problem, f"{advice}{settings.in_words(Control.WALLS)}.")
    if made.body and not made.body.closes_hollow and not len(moves.of(Feature.SPARSE_INFILL)):
        filling = middle[~middle.has(*WALLS)].of(Feature.SOLID_INFILL)
        if filling.feed.sum() < 0.25 * made.mesh.volume:
            problem = "It has no infill, and its top would fall in."
            yield Finding("lost-settings", problem, f"{advice}{settings.in_words(Control.INFILL)}.")


def _colours(island: Island, match: Match, printout: Printout) -> Iterator[Finding | str]:
    target, settings, walls = match.target, printout.settings, island.walls
    used, index = np.unique(walls.state, return_inverse=True)
    states = [printout.program.states[n] for n in used]
    tools, pauses = np.array([(state.tool, state.pauses) for state in states])[index].T
    changes = np.flatnonzero((np.diff(tools) != 0) | (np.diff(pauses) != 0)) + 1
    if target.made.accent and (np.diff(walls.z)[changes - 1] == 0).any():
        return  # two filaments share a layer
    if swap := target.part.swap:
        starts = (walls.z - walls.height)[changes]
        if not (np.abs(starts - swap.height) < 0.6 * walls.height[changes]).any():
            layer = 1 + int((island.tops < swap.height + island.layer_heights[0] / 2).sum())
            problem = "It has no change of spool, so it would be of one colour."
            if len(starts):
                problem = f"Its colour changes after {starts[0]:g} mm, not {swap.height:g} mm."
            advice = f"Change spools before layer {layer}: {settings.in_words(Control.SWAP)}."
            yield Finding("colour", problem, advice)
    elif target.made.accent and len(set(tools)) == 1:
        advice = f"For two colours, slice {own_file(settings)} with a second filament."
        # One token is a trial, and a printer with one filament can do no better.
        if len(settings.filaments) > 1 and target.part.purpose == "set":
            yield Finding("colour", "Its accent is in the same filament as the rest.", advice)
        else:
            yield f"The {target.name} prints in one colour, without its accent. {advice}"


def _upwardness(match: Match) -> Floats:
    """Of each face as it is printed: 1 for a top, -1 for an underside."""
    vectors = match.target.mesh.area_vectors
    up = vectors[:, 2] / (np.linalg.norm(vectors, axis=1) + 1e-30)
    return np.asarray(-up if match.upside_down else up)


def _as_printed(points: Floats, match: Match) -> Floats:
    z = match.target.mesh.extents[2] - points[:, 2] if match.upside_down else points[:, 2]
    return np.asarray(np.c_[match.on_bed(points[:, :2]), z])


def _spread(mesh: Mesh, faces: Indices) -> tuple[Floats, float]:
    """Points that lie evenly on these faces, and their area."""
    if not len(faces):
        return np.zeros((0, 3)), 0
    areas = np.cumsum(np.linalg.norm(mesh.area_vectors[faces], axis=1))
    chosen = faces[np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) * areas[-1] / SAMPLES)]
    weights = np.random.default_rng(0).dirichlet(np.ones(3), SAMPLES)
    return np.einsum("ij,ijk->ik", weights, mesh.corners[chosen]), float(areas[-1])


def _near(points: Floats, moves: Moves, reach: float, depths: tuple[float, float]) -> Mask:
    """Which points have a line within `reach` beside them, and between these depths below."""
    found, levels = np.zeros(len(points), bool), points[:, 2].round(1)
    for z in np.unique(levels):
        lines = np.flatnonzero((moves.z <= z - depths[0]) & (moves.z >= z - depths[1]))
        for start in range(0, len(lines), CHUNK):
            todo, some = (levels == z) & ~found, moves[lines[start : start + CHUNK]]
            gaps = to_segments(points[todo, :2], some) - some.width / 2
            found[todo] = (gaps < reach).any(axis=1)
    return found
