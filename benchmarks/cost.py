"""The estimate of filament and time against a slicer, plate by plate.

With no folder, `sogo-cad slice` is run on designs that no constant was chosen on.

A folder is one that `build` wrote. A plate counts if its G-code lies there under the plate's name,
such as case.gcode, from PrusaSlicer, Bambu Studio or OrcaSlicer.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from sogo_cad import Design
from sogo_cad.estimate import plate_cost
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.output.costs import setup_of
from sogo_cad.plates import lay_out
from sogo_cad.slicers import SLICERS
from sogo_cad.slicers.projects import tower_rules
from sogo_cad.slicers.threemf import file_names

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
DESIGNS = [
    "--preset standard",
    "--preset sturdy",
    "--set board.size=3 --token cube --token star --infill 40 --set tokens.infill=30",
    "--set board.size=3 --set tokens.height=26 --pole-spacing 42 --token gem --token barrel "
    "--set board.poles=screw-in --set printer.layer_height=0.15",
    f"--set board.size=3 --token {EXAMPLES / 'pumpkin.stl'},fit=relief --token text:A "
    "--set case.wall=2 --pole-infill 60",
]
FITTED = ("hop", "infill_hop")
GRAMS = r"; total filament (?:weight \[g\] :|used \[g\] =) (.+)"
TIME = r"(?:total estimated time:|; estimated printing time \(normal mode\) =) (.+)"
SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def row(name: str, real: dict, guess: dict) -> None:
    grams, seconds = (guess[key] / real[key] - 1 for key in ("grams", "seconds"))
    sliced = f"{real['grams']:.0f} g, {real['seconds'] / 3600:.1f} h"
    print(f"| {name} | {sliced} | {grams:+.1%} | {seconds:+.1%} |", flush=True)


def run(*words: str) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "sogo_cad", *words, "--json"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def against_slice_command() -> None:
    for design in DESIGNS:
        estimate, sliced = run("build", *design.split())["estimate"], run("slice", *design.split())
        ours = {plate["name"]: plate for plate in estimate["plates"]}
        row(f"**{design}**", sliced, estimate)
        for plate in sliced["plates"]:
            if plate["name"] in ours:
                row(plate["name"], plate, ours[plate["name"]])


def totals(gcode: Path) -> dict:
    text = gcode.read_text("utf-8", "replace")
    grams, time = re.search(GRAMS, text), re.search(TIME, text)
    if not grams or not time:
        sys.exit(f"{gcode} does not state its filament and time.")
    seconds = sum(int(n) * SECONDS[unit] for n, unit in re.findall(r"(\d+)([dhms])", time[1]))
    return {"grams": sum(map(float, grams[1].split(","))), "seconds": seconds}


def sliced_plates(folder: Path, command: str | None, slicer: str):
    """Each as its name, the plate, the printer's setup and the slicer's totals."""
    maker = Maker(Design.load(folder / "sogo.toml"), Cache.usual())
    printer = maker.design.printer
    towers = tower_rules(printer)
    listed = json.loads((folder / "manifest.json").read_bytes())["estimate"]["plates"]
    names = {p["plate"] for p in listed if command or (folder / f"{p['name']}.gcode").exists()}
    for plate in lay_out(maker, [p for p in maker.parts if p.plate in names], towers=towers):
        model, gcode = folder / file_names(plate)[slicer], folder / f"{plate.name}.gcode"
        if command and not gcode.exists():
            words = [word.format(model=model, gcode=gcode) for word in shlex.split(command)]
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
        if gcode.exists():
            yield f"{folder.name}, {plate.name}", plate, setup_of(printer), totals(gcode)


def fitted(plates: list, cache: Cache):
    """The machine with the least squared error in time, each plate's taken as a ratio."""
    start = plates[0][2].machine

    def machine(logs):
        return replace(start, **dict(zip(FITTED, np.exp(logs).tolist(), strict=True)))

    def errors(logs):
        return [
            np.log(plate_cost(plate, replace(setup, machine=machine(logs)), cache).seconds)
            - np.log(real["seconds"])
            for _, plate, setup, real in plates
        ]

    first = np.log([getattr(start, name) for name in FITTED])
    return machine(least_squares(errors, first, diff_step=0.02).x)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--command", help="slices what is missing; has {model} and {gcode} in it")
    parser.add_argument("--slicer", choices=SLICERS, default="bambu", help="whose files it gets")
    parser.add_argument("--fit", action="store_true", help=f"refit {', '.join(FITTED)}")
    given = parser.parse_args()
    print("| Design, plate | Sliced | Estimate of filament | Of time |\n| --- | --- | --- | --- |")
    if not given.folders:
        return against_slice_command()
    plates = [p for f in given.folders for p in sliced_plates(f, given.command, given.slicer)]
    if not plates:
        sys.exit("No plate has G-code there. Add some, or give --command.")
    cache = Cache.usual()
    machine = fitted(plates, cache) if given.fit else None
    for name, plate, setup, real in plates:
        cost = plate_cost(plate, replace(setup, machine=machine or setup.machine), cache)
        row(name, real, vars(cost))
    if machine:
        print(", ".join(f"{name} = {getattr(machine, name):.3g}" for name in FITTED))


if __name__ == "__main__":
    main()
