"""Saved work: no save overwrites another's, and what the last release saved opens whole."""

import json
import shutil
from pathlib import Path

import pytest
from studio_client import Client, RefusedError, running

from sogo_cad.design import Design, presets
from sogo_cad.studio.form import values_of
from sogo_cad.studio.model import Model
from sogo_cad.studio.saved import Saved

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-2"
START = values_of(Design(), str)


def test_a_save_replaces_only_what_it_continues_and_the_last_one_comes_first():
    saved = Saved(Path("designs"), START)

    def save(id, *replaces):
        saved.save({"name": saved.name, "values": {}}, id * 16, [each * 16 for each in replaces])
        return "".join(work["id"][0] for work in saved.all())

    assert [save("a"), save("b", "a"), save("1", "a"), save("b")] == ["a", "b", "1b", "b1"]
    assert [save(id) for id in "23456789cdef"][-1] == "fedc98765432b1"
    Path("designs/7-cut.json").write_text('{"values": ')
    saved.remove("5" * 16)
    assert save("0", "f", "e") == "0dc9876432b1"


# The names are those that the second release gave to these starts.
@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("c2ad05592e65238c", Design()),
        ("c2ad05592e65238c", Design(format=1)),
        ("89a012b71b9f8beb", Design().changed(presets.preset("travel"))),
        ("cfb63de1aabbad6c", Design(printer={"name": "prusa-mini"})),
        ("88f6b3642713dd0a", Design(thread={"pitch": 12})),
        ("39a6da37d944da7d", Design(tokens={"infill": 30})),
        ("676687b0c81dcfb6", Design(tokens={"shapes": ["text:A", "gem"]})),
    ],
)
def test_work_of_the_second_release_is_found_by_the_same_start_and_listed_by_any(name, start):
    work = json.loads((RELEASE / "studio" / "c2ad05592e65238c.json").read_text())
    Path(f"{name}.json").write_text(json.dumps(work | {"name": name}))
    for design, is_own in [(start, True), (start.changed({"board.accent": "red"}), False)]:
        (found,) = Saved(Path(), values_of(design, str)).all()
        assert found["isOwn"] == is_own
        assert work["values"].items() <= found["values"].items()
        assert found["values"]["tokens.circle"] == "height"
        assert found["done"] == [{"label": "Pole spacing", "values": {"board.pole_spacing": "33"}}]


def test_a_remix_of_the_first_release_stays_a_solid_also_in_the_steps_to_undo():
    old = {"source": "0123/cat.glb", "sha256": "ab", "fit": "", "up": ""}
    new = {"source": "4567/dog.stl", "sha256": "", "fit": "", "up": ""}
    solid = {"fit": "solid", "up": "y"}

    def fields(entry, *keys):
        return {f"player1.{key}": entry[key] for key in keys or entry}

    before, after = (fields(entry, "source", "sha256") for entry in (old, new))
    work = json.loads((RELEASE / "studio" / "c2ad05592e65238c.json").read_text())
    work["values"] |= fields(new)
    work["done"] = [{"label": "Drop dog.stl", "before": before, "after": after}]
    Path("work.json").write_text(json.dumps(work | {"shapes": {old["source"]: old}}))
    saved = Saved(Path(), START)
    (found,) = saved.all()
    assert found["done"] == [{"label": "Drop dog.stl", "values": fields(old | solid)}]
    assert found["values"]["player2.shapes"] == {old["source"]: old | solid}
    saved.save({"name": "", "values": fields(old)}, "0" * 16, ["work"])  # left blank, for "auto"
    assert [work["values"] for work in saved.all()] == [fields(old)]


def test_the_answers_and_shapes_that_the_second_release_saved_open_whole(data_folder, monkeypatch):
    """One session, saved after a ring, after a reading, and after a slip in another."""
    monkeypatch.setattr(Model, "of", lambda *_: None)  # no part need be made
    folder = RELEASE / "studio-answers"
    shutil.copytree(folder / "uploads", data_folder / "uploads")

    def opened(name):
        shutil.rmtree(data_folder / "designs", ignore_errors=True)
        shutil.copytree(folder / name, data_folder / "designs")
        stored = json.loads(next((folder / name).iterdir()).read_text())
        client = Client(studio)
        (work,) = client.setup["saved"]
        client.values |= work["values"]
        assert work["isOwn"]
        assert stored["values"].items() <= client.values.items()
        return client, work

    with running(Design.load(folder / "sogo.toml", {"board.infill": 15})) as studio:
        client, work = opened("ring")
        assert client.ask("read")["coupon"]["rings"] == ["0.30", "0.35", "0.40", "0.45", "0.50"]
        design = client.design()
        assert (design.thread.clearance, design.answers.ring) == (0.59, 0.45)
        assert client.design(work["done"][-1]["values"]) == design.uncalibrated()
        assert client.design({"coupon.ring": ""}) == design.uncalibrated()
        source, settings = next(iter(client.values["player1.shapes"].items()))
        assert settings["rotate"] == "30"
        assert client.ask("toml", {"player2.source": source})["expects"] == ["block.stl"]

        client, work = opened("readings")
        design = client.design()
        assert [reading.measured for reading in design.answers.readings] == [7.8]
        assert design.printer.hole_error == pytest.approx(-0.184, abs=0.005)
        assert design.thread.clearance == pytest.approx(0.59, abs=0.011)
        assert work["undone"] == [{"label": "Name on the case", "values": {"case.text": "Ada"}}]

        with pytest.raises(RefusedError, match="160 is far from") as refusal:
            opened("slip")[0].ask("toml")
        assert refusal.value.keys == ["coupon.foot_width"]
