"""The simulator's breaking loads against finite-element models of a pole and of a socket.

Usage: python benchmarks/pole_strength.py [WORD ...]    (only the cases whose names have a WORD)

It needs scikit-fem. Loads are newtons sideways on the tip, in the simulator's weak PLA.
It stores them in pole_loads.json, which also lists the cases, for pole_fit.py and the tests.
"""

import json
import math
import sys
from pathlib import Path

import numpy as np
from polar_fem import Body, centres

from sogo_cad import Design, check
from sogo_cad.design.presets import preset
from sogo_cad.parts.board.dimensions import PLATE
from sogo_cad.parts.pole.joint import FLOOR, KEY_PLAY, MOUTH_CHAMFER, hex_key
from sogo_cad.parts.pole.printing import root_height
from sogo_cad.tolerance.assumptions import PRESETS
from sogo_cad.tolerance.checks.poles import STEEL_MODULUS, STEEL_YIELD

PLA = PRESETS["pla"]
STRENGTH_ALONG_LAYERS = 23.0  # MPa, of the same filament
INFILL_STIFFNESS = 0.4  # of its density, for the plate's grid in shear
MODELLED = 17.0  # mm of the pole. A stiff cap on that takes the load of the rest
JUDGED = 11.0  # mm of it, clear of the cap
AXIS = 0.1  # the radius of a hole that keeps the innermost bricks from collapsing

TABLE = Path(__file__).with_name("pole_loads.json")


def lobes(thread):
    """Angles and radii round the thread's section, with nodes on all its corners."""
    crest, base = (width / 2 / thread.rise for width in (thread.crest_width, thread.base_width))
    step = math.tau / thread.starts
    corners = [-base, -crest, crest, base, step - base]
    radii = np.array([thread.minor_radius, thread.major_radius])[[0, 1, 1, 0, 0]]
    places = [0, 0.5, 1, 4 / 3, 5 / 3, 2, 2.5, 3, 10 / 3, 11 / 3]
    angles = np.interp(places, range(5), corners) + step * np.arange(thread.starts)[:, None]
    return angles.ravel(), np.tile(np.interp(places, range(5), radii), thread.starts)


def plate(design, r, height):
    """The stiffness under a fixed pole, as a share of the solid plastic's. The seat is at 0."""
    size, zone = design.dimensions.board, design.printing.plate
    hole = size.rod.hole_radius if size.rod else size.anchor_radius
    solid = r < hole + zone.walls * design.printing.line_width
    solid |= (height > -zone.top_skin) | (height < zone.bottom_skin - PLATE)
    return np.where(solid, 1, INFILL_STIFFNESS * zone.infill / 100)


def foot_and_plate(design, r, height):
    """The foot counts as one with its socket, which `socket_load` examines."""
    size, printing = design.dimensions.board, design.printing
    zone, walls = printing.pole, printing.pole.walls * printing.line_width
    hole = size.rod.hole_radius if size.rod else (hex_key(size.pole) + KEY_PLAY) / 2
    hollow = (r > hole + walls) & (r < size.joint.foot.mean_radius - walls)
    hollow &= (height < -zone.top_skin) & (height > FLOOR + zone.bottom_skin - PLATE)
    foot = np.where(hollow, INFILL_STIFFNESS * zone.infill / 100, 1)
    socket = size.joint.socket.major_radius + printing.plate.walls * printing.line_width
    return np.where(r < socket, foot, plate(design, r, height))


def pole_loads(design, glue=PLA.modulus, smooth=False):
    """The loads at which the plastic cracks at the root, and at which the rod stays bent.

    The mesh twists with the thread. `smooth` leaves out ridges and flare, to compare with a beam.
    """
    size, printing = design.dimensions.board, design.printing
    pole, rod, line = size.pole, size.rod, printing.line_width
    walls, thread = printing.pole.walls * line, pole.profile
    below = [-PLATE, printing.plate.bottom_skin - PLATE, FLOOR - PLATE, -4.2, -3.3, -2.4, -1.5]
    levels = np.r_[below, -printing.plate.top_skin, -0.4, 0:2.4:0.4, 2.4:6:0.6, 6 : MODELLED + 1.5]
    z = levels[:, None, None]
    angles, ridges = lobes(thread)
    outside = np.maximum(ridges, pole.root_radius - np.maximum(z, 0))
    if smooth:
        outside = np.full_like(outside, thread.minor_radius)
    hole = np.full_like(outside, rod.hole_radius) if rod else outside - walls
    steel = np.full_like(outside, size.core / 2) if rod else 0.7 * hole
    rings = [np.full_like(outside, AXIS), 0.6 * steel, steel]
    rings += [hole + (outside - line - hole) * share for share in (0, 0.4, 0.75, 1)]
    rings += [outside + (size.spacing / 2 - outside) * share for share in (0, 0.06, 0.2, 0.4, 1)]
    radius = np.concatenate(rings, axis=1)
    r, height = centres(radius), centres(np.broadcast_to(z, radius.shape))
    ring, depth = np.arange(r.shape[1])[:, None], centres(outside - radius)

    in_walls = (depth < walls) | (r < rod.hole_radius + walls if rod else False)
    in_pole = np.where(in_walls, 1, printing.pole.infill / 100) * (depth > 0)
    in_plate = foot_and_plate(design, r, height) if size.screw_in else plate(design, r, height)
    modulus = PLA.modulus * np.where(height > 0, in_pole, in_plate)
    if rod:
        bore = np.where(ring < 2, STEEL_MODULUS, glue)
        modulus = np.where((ring < 3) & (height > -rod.depth), bore, modulus)
    modulus[-1] = np.where(depth[-1] > 0, STEEL_MODULUS, 0)

    body = Body(radius, angles + np.maximum(z, 0) / thread.rise, z, modulus)
    held = np.hypot(*body.points[:2]) > size.spacing / 2 - 1e-6
    judged = (height < JUDGED) & (height > (JUDGED - 1 if smooth else -PLATE))
    return _loads(size, body, held, r, judged & (ring > 2), judged & (ring == 1))


def shaft_load(design, at, below, above):
    """The load that cracks the pole near the height `at`, where its count of walls changes."""
    size, printing = design.dimensions.board, design.printing
    pole, rod, line = size.pole, size.rod, printing.line_width
    z = at + np.r_[-8:-3:1.0, -3:3:0.5, 3:9.5:1.0][:, None, None]
    angles, ridges = lobes(pole.profile)
    outside = np.broadcast_to(ridges, (len(z), 1, len(ridges)))
    lines = max(below, above)
    hole = np.full_like(outside, rod.hole_radius) if rod else outside - lines * line
    steel = np.full_like(outside, size.core / 2) if rod else 0.7 * hole
    rings = [np.full_like(outside, AXIS), 0.6 * steel, steel]
    rings += [hole + (outside - line - hole) * n / (lines - 1) for n in range(lines)] + [outside]
    radius = np.concatenate(rings, axis=1)
    r, height = centres(radius), centres(np.broadcast_to(z, radius.shape))
    ring, depth = np.arange(r.shape[1])[:, None], centres(outside - radius)

    # The share of each brick that lies in the outer walls, or in those round the rod's hole.
    width = np.diff(radius, axis=1)[1:]
    width = (width + np.roll(width, -1, axis=2)) / 2
    walls = np.where(height < at, below, above) * line
    solid = ((walls - depth) / width + 0.5).clip(0, 1)
    if rod:
        solid += ((rod.hole_radius + walls - r) / width + 0.5).clip(0, 1)
    infill = printing.pole.infill / 100
    modulus = PLA.modulus * (infill + (1 - infill) * solid.clip(0, 1))
    if rod:
        modulus = np.where(ring < 2, STEEL_MODULUS, np.where(ring < 3, PLA.modulus, modulus))
    modulus[-1] = STEEL_MODULUS

    body = Body(radius, angles + z / pole.profile.rise, z, modulus)
    judged = np.abs(height - at) < 3
    held = body.points[2] < z.min() + 1e-6
    return min(_loads(size, body, held, r, judged & (ring > 2), judged & (ring == 1)))


def _loads(size, body, held, r, plastic, rod):
    """The cap on `body` is pushed and tilted as the rest of the pole would do it."""
    z = body.points[2]
    top, loads = z > z.max() - 1e-6, []
    for axis in (0, 1):
        across, load = body.points[axis] * top, np.zeros_like(body.points)
        load[axis] = top / top.sum()
        load[2] = -(size.pole.height - z.max()) * across / (across @ across)
        loads.append(load)
    first, second = body.stresses(loads, held)
    # For a push from the worst side.
    stress, along = (np.hypot(first[n, n], second[n, n]) for n in (2, 0))
    r, plastic, rod = (values[body.present] for values in (r, plastic, rod))
    cracks = min(PLA.strength / stress[plastic].max(), STRENGTH_ALONG_LAYERS / along[plastic].max())
    if not size.rod:
        return cracks, math.inf
    return cracks, STEEL_YIELD / (stress * size.core / 2 / r)[rod].max()


def socket_load(design):
    """The foot tips over the edge of its shoulder, and pulls on the thread without any friction."""
    size, printing = design.dimensions.board, design.printing
    joint, wall = size.joint, printing.plate.walls * printing.line_width
    socket, skin = joint.socket, PLATE - printing.plate.top_skin
    levels = np.r_[np.linspace(0, FLOOR, 4, endpoint=False), np.linspace(FLOOR, PLATE, 13)]
    z, angles = levels[:, None, None], np.linspace(0, math.tau, 36, endpoint=False)
    along = (z - FLOOR - socket.rise * angles + socket.pitch / 2) % socket.pitch - socket.pitch / 2
    widths = socket.crest_width / 2, socket.base_width / 2
    face = np.interp(np.abs(along), widths, (socket.major_radius, socket.minor_radius))
    face = np.minimum(face, joint.floor_radius + np.maximum(z - FLOOR, 0))
    rim = socket.major_radius + wall + 0.3
    floor = [AXIS, *(joint.shoulder_radius * share for share in (0.4, 0.7, 0.9, 1))]
    beyond = [rim, rim + 1.5, max(size.spacing / 2, rim + 3)]
    rings = [*floor, *(face + wall * n / 3 for n in range(4)), *beyond]
    radius = np.concatenate([np.broadcast_to(ring, face.shape) for ring in rings], axis=1)
    height = centres(np.broadcast_to(z, radius.shape))
    ring = np.arange(height.shape[1])[:, None] - len(floor)  # the wall is rings 0 to 2
    solid = (ring < 3) | ((ring == 3) & (height < FLOOR))
    solid |= (height > skin) | (height < printing.plate.bottom_skin)
    modulus = PLA.modulus * np.where(solid, 1, INFILL_STIFFNESS * printing.plate.infill / 100)
    body = Body(radius, angles, z, np.where((height > FLOOR) & (ring < 0), 0, modulus))

    (x, y, z), r = body.points, np.hypot(*body.points[:2])
    edge = np.isclose(z, FLOOR) & np.isclose(r, joint.shoulder_radius)
    push = edge * np.maximum(x, 0)
    push *= (size.pole.height + joint.height) / (push @ x)
    along = (z - FLOOR - socket.rise * np.arctan2(y, x)) % socket.pitch
    on_flank = np.isclose(2 * along, socket.ridge_width(r)) & (r < joint.foot.major_radius)
    flanks = on_flank & (r < joint.shoulder_radius + z - FLOOR) & (z < PLATE - MOUTH_CHAMFER)
    pull = flanks * push.sum() / flanks.sum()
    load = np.array([pull * x / r, pull * y / r, pull - push])
    (stress,) = body.stresses([load], r > beyond[-1] - 1e-6)
    across = np.maximum(stress[2, 2], np.hypot(stress[0, 2], stress[1, 2]))
    level = np.linalg.eigvalsh(stress[:2, :2].T).max(axis=1)
    return min(PLA.strength / across.max(), STRENGTH_ALONG_LAYERS / level.max())


def control():
    """A solid round bar against beam theory, in the middle of its outermost line."""
    design = Design().changed({"board.pole_infill": 100})
    pole, line = design.dimensions.pole, design.printing.line_width
    radius = pole.profile.minor_radius
    moment = PLA.strength * math.pi / 4 * radius**4 / (radius - line / 2)
    found, expected = pole_loads(design, smooth=True)[0], moment / (pole.height - JUDGED + 0.5)
    print(f"Control: a round bar cracks at {found:.2f} N, and by beam theory at {expected:.2f} N.")


def loads_of(design):
    """By what gives way. The shaft is judged where its walls change, its weakest height."""
    size, printing = design.dimensions.board, design.printing
    loads = dict(zip(("root", "rod"), pole_loads(design), strict=True))
    walls = printing.pole.walls, printing.shaft.walls
    loads["shaft"] = shaft_load(design, root_height(size, printing), *walls)
    loads["socket"] = socket_load(design) if size.screw_in else math.inf
    return {name: round(load, 2) for name, load in loads.items() if load < math.inf}


def design_of(row):
    return Design().changed(preset(row["preset"]) | row["changes"])


def main(words):
    if not words or "control" in words:
        control()
    print("| Design | Root cracks | Shaft cracks | Rod bends | Socket cracks | `check` says |")
    print("| --- | --- | --- | --- | --- | --- |")
    rows = json.loads(TABLE.read_text("utf-8"))
    for name, row in rows.items():
        if not words or any(word in name for word in words):
            design = design_of(row)
            found = row["loads"] = loads_of(design)
            said = check(design, trials=100).check("pole-strength").measures[0].nominal
            loads = (*map(found.get, ("root", "shaft", "rod", "socket")), said)
            cells = [f"{load:.1f} N" if load else "" for load in loads]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    lines = (f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in rows.items())
    TABLE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    if not words or "glue" in words:
        cracks, _ = pole_loads(Design().changed({"board.core": 3}), glue=PLA.modulus / 10)
        print(f"With glue a tenth as stiff, the default with core 3 cracks at {cracks:.1f} N.")


if __name__ == "__main__":
    main(sys.argv[1:])
