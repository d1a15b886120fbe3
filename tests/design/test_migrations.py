"""What the releases stored opens whole, and a remix keeps its source, its choices and its fit."""

import json
import math
import shutil
import tomllib
from pathlib import Path

import fit
import pytest
import trimesh
from remixing import saved

from sogo_cad import Design
from sogo_cad.design.file import to_toml
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.parts.token.entry import output_names
from sogo_cad.remix.token import make_token, resolve

FIXTURES = Path(__file__).parents[1] / "fixtures"
# What each entry gains. The first release took Y as up in a GLB, and Z in any other model.
GAINED = {
    "release-1/models": [{"fit": "solid", "up": "z"}, {"fit": "solid", "up": "y"}],
    "release-1/drawing": [{"fit": "solid"}, {"fit": "solid"}],
    "release-2/models": [{}, {}],
    "release-2/pictures": [{}, {}],
}
# The lying pot is now balanced, and the cross keeps inside the token's circle to fit the case.
IMPROVED = {("release-1/models", "pot"), ("release-1/drawing", "luck")}
# Teeth have become slim: 1.3 mm deep, with flanks that rise by 0.75 instead of 1.05. By Pappus, a
# token of two pitches loses two turns of those two wedges, whose centres are at a radius of 5 mm.
SLIMMED = 2 * math.tau * 5 * 1.3**2 * (1.05 - 0.75)


@pytest.mark.parametrize("name", GAINED)
def test_a_stored_design_opens_with_every_value(name):
    folder = FIXTURES / name
    stored = tomllib.loads((folder / "sogo.toml").read_text("utf-8"))
    shapes = zip(stored["tokens"]["shapes"], GAINED[name], strict=True)
    stored["tokens"]["shapes"] = [entry | gained for entry, gained in shapes]
    design = Design.load(folder / "sogo.toml")
    data = design.to_data(folder)
    for section in stored.keys() - {"format"}:
        assert {key: data[section][key] for key in stored[section]} == stored[section]
    assert Design.load(folder / "manifest.json") == design


@pytest.mark.parametrize("name", GAINED)
def test_a_stored_remix_is_the_token_that_its_release_made_and_fits_the_first_pole(name):
    design = Design.load(FIXTURES / name / "sogo.toml")
    made = json.loads((FIXTURES / name / "tokens.json").read_text())
    pole = trimesh.load_mesh(FIXTURES / "format-1" / "pole.stl")
    pole = Mesh.welded(pole.vertices, pole.faces).manifold
    for shape, stem in zip(design.tokens.shapes, output_names(design.tokens.shapes), strict=True):
        token = make_token(resolve(shape, False)[0], design.dimensions.token, Cache.usual())
        assert token.shape == shape
        then, change = made[f"token-{stem}"], 0.05 if (name, stem) in IMPROVED else 0.001
        assert token.mesh.extents == pytest.approx(then["extents"], rel=change)
        # The ends of the thread have become points since the first release.
        assert token.mesh.volume == pytest.approx(then["volume"] - SLIMMED, rel=0.01 + 2 * change)
        assert fit.screws_down(fit.solid(token.mesh), pole, 30, 3, stops=2)


def test_a_glb_is_known_by_its_content():
    shutil.copy(FIXTURES / "release-1/models/sources/pot.glb", "pot.stl")
    saved("sogo.toml", '[tokens]\nshapes = { source = "pot.stl", sha256 = "ab" }')
    assert Design.load("sogo.toml").tokens.shapes[0].up == "y"


def test_a_new_entry_that_leaves_the_choice_open_is_not_taken_for_an_old_one():
    design = Design(tokens={"shapes": {"source": "cat.stl", "sha256": "ab"}})
    saved("sogo.toml", to_toml(design.to_data()))
    shape = Design.load("sogo.toml").tokens.shapes[0]
    assert (shape.fit, shape.up) == ("auto", None)
