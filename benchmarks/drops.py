"""Tokens let go on the exported poles, in MuJoCo, for docs/evidence/spin.md.

Usage: python benchmarks/drops.py [bouncing] [sticking] [toolpaths] [designs] [hanging] [times]
                                  [locking]
All tables take about ten minutes. It exits 1 if the default set misses its marks.
"""

import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from fit import solid, upside_down
from physics import exported, sliced, trials
from physics.rigid import BOUNCING, STICKING, Rig

from sogo_cad import Design, build
from sogo_cad.design.presets import preset

SEED = 1
MIN_ENTRY = 0.97
MIN_LOCKING = 0.9
MAX_CONTROL_ENTRY = 0.5
OVERSIZE = 0.13  # mm that printed surfaces are nearer to each other than drawn
FOLDER = tempfile.TemporaryDirectory()
DESIGNS = {
    "Default": {},
    "Classic": preset("classic"),
    "Travel": preset("travel"),
    "Sturdy": preset("sturdy"),
    "Pitch 6": {"thread.pitch": 6},
    "Pitch 16": {"thread.pitch": 16},
    "Pitch 60": {"thread.pitch": 60},
    "Pitch 22, 2 starts": {"thread.pitch": 22, "thread.starts": 2},
    "Pitch 44, 1 start": {"thread.pitch": 44, "thread.starts": 1},
    "Clearance 0.6": {"thread.clearance": 0.6},
    "Board of 6": {"board.size": 6},
}


@cache
def parts(design):
    """The pole, and the tokens by name."""
    folder = Path(tempfile.mkdtemp(dir=FOLDER.name))
    build(Design().changed(DESIGNS[design]), folder, only=["board", "tokens"], formats=["stl"])
    tokens = {name: solid(folder / f"token-{name}.stl") for name in ("ball", "nut")}
    if design == "Default":
        tokens["lopsided remix"] = exported.lopsided_token()
    return exported.pole_in(folder), tokens


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def either_way_up(pole, token, **conditions):
    return [Rig(pole, way_up, **conditions) for way_up in (token, upside_down(token))]


def entry_row(name, rigs, drops, rng):
    counts = [sum(trials.entries(rig, drops, rng)) for rig in rigs]
    share = sum(counts) / drops / len(rigs)
    row(name, f"{' and '.join(map(str, counts))} of {drops}", f"{100 * share:.1f} %")
    return share


def entry_table(rng, contact):
    """The shares that enter: the lowest of today's tokens, and the control's."""
    pole, tokens = parts("Default")
    old_pole, old_nut = exported.first_pole(), exported.first_nut()

    def share(name, pole, token, drops, **conditions):
        return entry_row(
            name, either_way_up(pole, token, contact=contact, **conditions), drops, rng
        )

    lowest = min(share(name, pole, token, 100) for name, token in tokens.items())
    share("ball, rough and oversize", pole, tokens["ball"], 50, friction=0.55, oversize=OVERSIZE)
    control = share("control: cones in place of points", old_pole, old_nut, 40)
    return lowest, control


def bouncing(rng):
    lowest, control = entry_table(rng, BOUNCING)
    return lowest >= MIN_ENTRY and control <= MAX_CONTROL_ENTRY


def sticking(rng):
    """The worst case, since nothing shakes a token free. It has no mark to meet."""
    entry_table(rng, STICKING)
    return True


def toolpaths(rng):
    """The same, on the shapes that PrusaSlicer's outer walls enclose."""
    if program := shutil.which("prusa-slicer"):
        pole, tokens = parts("Default")
        pole = sliced.as_sliced(program, pole.translate((0, 0, 1))).translate((0, 0, -1))
        ball = sliced.as_sliced(program, tokens["ball"])
        entry_row("ball and pole as sliced", either_way_up(pole, ball), 50, rng)
    else:
        print("Left out: prusa-slicer is not on PATH.")
    return True


def designs(rng):
    for design in DESIGNS:
        if design not in ("Default", "Board of 6"):
            pole, tokens = parts(design)
            entry_row(design, either_way_up(pole, tokens["ball"]), 30, rng)
    return True


def hanging(rng):
    """From the lowest place on a pole that hangs up to 30° off plumb."""
    pole, tokens = parts("Default")
    times = []
    for name, token in tokens.items():
        for rig in either_way_up(pole, token):
            start = trials.on_the_thread(rig, 0.1)
            found = [trials.time_off(rig, start, lean, rng) for lean in (rng.uniform(0, 30), 30)]
            row(name, *(f"{time:.2f} s" if time else "stays" for time in found))
            times += found
    return all(times)


def times(_):
    """From rest on the thread, in the place of the top token."""
    cases = [("Default", "ball", friction) for friction in (0.2, 0.38, 0.5, 0.6, 0.76)]
    cases += [("Default", "nut", 0.38)]
    others = ("Classic", "Travel", "Sturdy", "Pitch 6", "Pitch 16", "Clearance 0.6", "Board of 6")
    for design, name, friction in cases + [(design, "ball", 0.38) for design in others]:
        pole, tokens = parts(design)
        rig = Rig(pole, tokens[name], friction, OVERSIZE)
        top = Design().changed(DESIGNS[design]).dimensions.pole.stack_height - rig.token_height
        time = trials.time_down(rig, trials.on_the_thread(rig, top))
        row(design, name, friction, f"{top:g} mm", f"{time:.2f} s" if time else "stays")
    return True


def locking(_):
    """The highest friction, in steps of 0.03, at which a token at rest on the thread still runs."""
    limits = {}
    for design in ("Default", "Classic", "Travel", "Sturdy"):
        pole, tokens = parts(design)
        rig = Rig(pole, tokens["ball"], oversize=OVERSIZE)
        start, friction = trials.on_the_thread(rig, 8), 0.7
        while friction < 1.5:
            rig.model.geom_friction[:, 0] = friction + 0.03
            if trials.time_down(rig, start) is None:
                break
            friction += 0.03
        limits[design] = friction
        row(design, f"{friction:.2f}")
    return limits["Default"] >= MIN_LOCKING


if __name__ == "__main__":
    tables = {
        table.__name__: table
        for table in (bouncing, sticking, toolpaths, designs, hanging, times, locking)
    }
    met = []
    for name in sys.argv[1:] or tables:
        print(f"\n{name}")
        met.append(tables[name](np.random.default_rng(SEED)))
    sys.exit(0 if all(met) else 1)
