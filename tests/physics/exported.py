"""Poles and tokens for the simulation, read back from the STL files of a build."""

import json
from pathlib import Path

from fit import pole_of, solid

from sogo_cad import Design, mesh

FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "format-1"


def pole_in(folder):
    size = json.loads((folder / "manifest.json").read_text("utf-8"))["dimensions"]
    return pole_of(solid(folder / "board.stl"), *size["poles"][0], size["seat_z"])


def first_pole():
    return solid(FIRST_RELEASE / "pole.stl")


def first_nut():
    return solid(FIRST_RELEASE / "token-nut.stl")


def lopsided_token():
    design = Design(tokens={"shapes": str(Path(__file__).with_name("lopsided.py"))})
    return solid(mesh("token-lopsided", design, allow_code=True))
