"""Tokens in two filaments."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from designs import CLASSIC
from manifold3d import Manifold
from PIL import Image
from remixing import EXAMPLES, SIZE, token_of

from sogo_cad import BuildError, InputError, build
from sogo_cad.remix.finish import in_two_filaments
from sogo_cad.slicers.prusa.profile import with_quick_seams

DINOSAUR = EXAMPLES / "dinosaur.stl"


@pytest.mark.parametrize("source", [DINOSAUR, EXAMPLES / "pumpkin.stl", "text:A"], ids=str)
def test_the_two_parts_fill_the_one_colour_token_and_the_bore_is_of_one_filament(source):
    token = token_of(source, accent="white")
    main, accent = (mesh.manifold for mesh in token.accent)
    assert token.mesh.digest == token_of(source).mesh.digest
    assert main.volume() + accent.volume() == pytest.approx(token.mesh.volume, rel=1e-4)
    assert (main ^ accent).volume() < 0.5
    assert accent.volume() > 100
    assert (accent ^ Manifold.cylinder(20, SIZE.mouth_radius + 1)).is_empty()


def test_an_accent_that_reaches_the_bore_is_caught():
    with pytest.raises(BuildError, match="reaches the bore"):
        in_two_filaments("a", token_of("ball").mesh, Manifold.cube((20, 20, 5)), SIZE)


def test_a_shape_without_a_motif_refuses_an_accent():
    with pytest.raises(InputError, match="nut has no motif"):
        token_of("nut", accent="white")


def test_text_as_a_relief_is_raised_and_reads_from_outside():
    letters = token_of("text:L", fit="relief", accent="white").accent[1].manifold
    stem, blank, foot = letters.winding_number(
        np.array([(x, -10, z) for x, z in ((-4, 15), (4, 15), (3, 3.5))])
    )
    assert (stem, blank, foot) == (1, 0, 1)


@pytest.mark.slow
def test_prusaslicer_prints_the_motif_in_filament_2_and_the_picture_shows_it(prusa_slicer):
    entry = {"source": str(DINOSAUR), "accent": "white"}
    design = CLASSIC.changed({"tokens.shapes": entry, "tokens.colors": "blue"})
    design = design.changed({"printer.layer_height": 0.3})
    build(design, "out", only=["tokens"], formats=["3mf"])
    Path("a.3mf").write_bytes(with_quick_seams(Path("out/token-dinosaur-prusa.3mf").read_bytes()))
    command = [prusa_slicer, "-g", "a.3mf", "--nozzle-diameter=0.4,0.4"]
    subprocess.run([*command, "-o", "a.gcode"], check=True, capture_output=True)
    points, tool = {"T0": [], "T1": []}, "T0"
    for line in Path("a.gcode").read_text().partition(";Z:1")[2].splitlines():
        tool = line if line in points else tool
        if move := re.match(r"G1 X(\S+) Y(\S+) E", line):
            points[tool].append(complex(*map(float, move.groups())))
    axis = np.mean(points["T0"][-300:])  # of the top layer, roughly
    main, accent = (np.abs(np.array(points[tool]) - axis) for tool in points)
    assert len(accent) > 1000
    assert main.min() < SIZE.mouth_radius < accent.min() - 1
    assert "purge" in Path("out/DETAILS.md").read_text(encoding="utf-8")
    red = np.asarray(Image.open("out/token-dinosaur.png"))[130:300, 60:340, 0]
    assert 0.15 < np.mean(red > 110) < 0.5  # a white figure on blue
