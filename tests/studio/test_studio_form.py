"""The fields, their errors, the verdict and its fix."""

import json
import re
import sys
import threading
from contextlib import closing
from operator import methodcaller
from pathlib import Path

import pytest
import trimesh
from studio_client import TIMEOUT_SECONDS, Client, RefusedError, running

from sogo_cad import build, check
from sogo_cad.design import presets
from sogo_cad.design.file import to_toml
from sogo_cad.parts.sections import FLAGS, PARAMETERS, SHAPE_PARAMETERS
from sogo_cad.problems import Problem
from sogo_cad.processes import ChildError
from sogo_cad.sheets import known_languages
from sogo_cad.studio import words
from sogo_cad.studio.fields import FIELDS
from sogo_cad.studio.model import Model
from sogo_cad.studio.worker import SecondProcess

COMMAND_LINE = re.compile(r"--[a-z]|\b(thread|board|tokens|case|printer|rules)\.[a-z]| = |`")
PAIRS = {"tokens.shapes": "source", "tokens.colors": "color", "tokens.materials": "material"}


def test_every_parameter_has_a_field_with_unit_and_help_and_the_common_ones_are_in_sight():
    for key, parameter in PARAMETERS.items():
        field = FIELDS[f"player2.{PAIRS[key]}" if key in PAIRS else key]
        assert (field.unit, field.limits) == (parameter.unit, parameter.limits)
        assert key in PAIRS or field.label == parameter.label
        assert key in PAIRS or parameter.help.startswith(field.help.partition("Automatic:")[0])
        assert not re.search(r"Unset|\.ini", field.help)  # which only a sogo.toml has
        assert key not in FLAGS or "more" not in field.place
    assert all(key.replace("tokens.shapes", "player1") in FIELDS for key in SHAPE_PARAMETERS)


def test_no_two_fields_have_one_name(client):
    titles = [field["title"] for field in client.setup["fields"]]
    assert len(set(titles)) == len(titles)
    assert not [f["help"] for f in client.setup["fields"] if COMMAND_LINE.search(f["help"])]


def test_untouched_fields_keep_what_no_slider_or_picker_could_show(small, block):
    Path("own.stl").write_bytes(block)
    start = small.changed(
        {
            "thread.clearance": 0.412345678912,
            "board.infill": 12.5,
            "tokens.colors": ["teal", "#fa0"],
            "tokens.materials": ["pla", "petg"],
            "tokens.shapes": [{"source": "own.stl", "up": "-y", "rotate": 12.3456789}, "nut"],
            "printer.bed": [200.5, 210, 180],
            "printer.excluded": [[0, 0, 18, 28], [190, 0, 200, 5]],
            "printer.hole_error": 0,
            "case.text": "Two\nlines",
            "rules.title": " 1984 ",
        }
    )
    with running(start) as studio:
        client = Client(studio)
        assert client.ask("toml") == {"text": to_toml(start.to_data()), "expects": []}
        changed = client.design({"board.pole_infill": "30"})
        assert changed == start.changed({"board.pole_infill": 30})


def test_a_typed_value_is_read_as_on_the_command_line_and_an_empty_one_unsets_the_key(client):
    typed = {"printer.hole_error": "−0,15 mm", "player2.material": "petg", "player2.color": "Teal"}
    design = client.design(typed | {"printer.friction": " "})
    assert (design.printer.hole_error, design.printer.friction) == (-0.15, None)
    assert (design.tokens.materials, design.tokens.colors[1]) == (("pla", "petg"), "teal")


def test_all_languages_are_ticked_one_by_one(client):
    client.drop("open", {"sogo.toml": b'[rules]\nlanguages = ["FR", "all"]'})
    assert client.values["rules.languages"][0] == "fr"
    assert sorted(client.design().rules.languages) == known_languages()


def test_the_presets_are_those_of_the_command_line(client, small):
    for name in presets.NAMES:
        assert client.design(client.setup["presets"][name]) == small.changed(presets.preset(name))


def test_every_wrong_field_is_named_at_once(client):
    wrong = {
        "thread.pitch": ("", "Enter 1 to 80 mm."),
        "thread.clearance": ("0.4.1", "“0.4.1” is not a number in mm. Enter 0.05 to 2 mm."),
        "tokens.spares": ("2.5", "“2.5” is not a whole number. Enter a whole number from 0 to 64."),
        "board.infill": ("-40", "“-40” is too small. Enter 5 to 100 %."),
        "player2.scale": ("4", "“4” is too large. Enter 0.1 to 3."),
        "player1.color": ("tael", "Pick a colour, or enter one such as teal or #2f6f9f."),
        "rules.papers": ([], "Tick at least one."),
    }
    with pytest.raises(RefusedError) as refusal:
        client.ask("read", {key: typed for key, (typed, _) in wrong.items()})
    said = {problem["keys"][0]: problem["text"] for problem in refusal.value.problems}
    assert said == {key: text for key, (_, text) in wrong.items()}


@pytest.mark.parametrize(
    ("key", "typed", "said"),
    [
        ("board.pole_spacing", "20", "set “Pole spacing” to 3"),
        ("board.pole_spacing", "100", "too large for the printer's bed"),
        ("thread.pitch", "1", "too fine to print"),
        ("thread.depth", "0.5", "swallows the thread"),
        ("printer.bed", "50, 50, 50", "too large for the printer's bed"),
        ("printer.bed", "220", "three lengths"),
        ("case.text", "\u0378", "which no font"),
        ("rules.title", "\u0378", "“Card title” has"),
        ("rules.title", "half \ud83c", "half of a character"),
        ("rules.owner", "W" * 150, "“Owner”"),
        ("player1.accent", "red", "no motif or letters"),
    ],
)
def test_what_cannot_be_built_is_refused_in_the_forms_words(client, key, typed, said):
    for action in ("verdict", "toml"):
        with pytest.raises(RefusedError, match=said) as refusal:
            client.ask(action, {key: typed})
    (problem,) = refusal.value.problems
    assert key in problem["keys"]
    assert not COMMAND_LINE.search(problem["text"])


def test_the_verdict_is_the_simulators_and_its_fix_mends_the_design(client, small):
    client.values["thread.clearance"] = "0.1"
    report, verdict = check(small.changed({"thread.clearance": 0.1})), client.ask("verdict")
    assert (verdict["ok"], verdict["chance"]) == (False, report.chance)
    assert not COMMAND_LINE.search(verdict["failures"][0]["text"])
    assert ["“Clearance”", "thread.clearance"] in verdict["failures"][0]["parts"]
    mended = client.design(client.ask("fix")["changes"])
    assert mended == small.changed({"thread.clearance": 0.1}).changed(report.fix)
    assert check(mended).ok


def test_notes_and_warnings_name_the_player_and_not_the_file(client):
    verdict = client.ask("verdict", {"player2.scale": "0.3"})
    assert verdict["warnings"]
    assert all(p["text"].startswith("Player 2: ") for p in verdict["warnings"])
    at_drop = verdict["atDrops"]["player2"]
    assert {p["text"] for p in verdict["warnings"]} <= {f"Player 2: {p['text']}" for p in at_drop}
    assert not verdict["atDrops"]["player1"]
    assert not any(COMMAND_LINE.search(p["text"]) for p in verdict["warnings"] + at_drop)


def test_a_fix_keeps_the_users_shape(client):
    """A mushroom's cap overhangs too far to be filled in below."""
    stem, cap = trimesh.creation.cylinder(4, 19), trimesh.creation.cylinder(16, 1.4)
    client.token("mushroom.stl", (stem + cap.apply_translation((0, 0, 9.5))).export(None, "stl"))
    client.values |= {"player1.fit": "solid", "player1.up": "z"}
    assert any("overhang" in failure["text"] for failure in client.ask("verdict")["failures"])
    changes = client.ask("fix")["changes"]
    assert "player1.source" not in changes
    assert client.ask("verdict", changes)["ok"]


def test_no_fix_is_offered_that_would_not_make_the_design_pass(client):
    """Writing down a better printer changes no print, and mending one check of two is no fix."""
    client.values |= {"printer.elephant_foot": "1.5", "case.headroom": "0.1"}
    assert "The printer must do better" in str(client.ask("verdict")["failures"])
    assert client.ask("fix") == {"changes": None}


@pytest.mark.usefixtures("without_pictures")
def test_the_estimate_is_that_of_build(client, small):
    assert client.ask("estimate")["total"] == str(
        build(small, "out", formats=["stl"]).estimate.total
    )


@pytest.mark.slow
def test_the_estimate_pictures_and_zips_are_made_beside_the_updates(client, small, monkeypatch):
    def answers(client):
        portrait = client.ask("portrait", player="player1")
        return client.ask("estimate"), portrait, client.ask("zip", coupon=True)

    expected = answers(client)
    with running(small, second_process=True) as studio:
        other = Client(studio)
        with monkeypatch.context() as patch:
            patch.setattr(studio.worker, "run", None)  # so the first process can make nothing
            assert answers(other) == expected
            assert other.ask("portrait", {"player1.rotate": "7"}, player="player1") != expected[1]
        with pytest.raises(RefusedError, match="no motif") as refusal:
            other.ask("estimate", {"player2.accent": "red"})
        assert "player2.accent" in refusal.value.problems[0]["keys"]


def test_the_second_process_reports_steps_and_hands_jobs_back_when_it_dies(tmp_path, monkeypatch):
    monkeypatch.setattr("sogo_cad.studio.worker._prepare", bool)  # no job needs the kernel
    with SecondProcess(tmp_path) as second:
        second.call(methodcaller("__call__", "Making the case"))  # progress("Making the case")
        assert second.worker.step == "Making the case"
        for job in (int, sys.exit, str):  # one fails, one ends the process, and one finds it gone
            with pytest.raises(ChildError):
                second.call(job)


def test_a_drag_builds_its_first_and_its_last_value_only(client, monkeypatch):
    built, begun, released, make = [], threading.Event(), threading.Event(), Model.of

    def held_up(design, *others):
        built.append(design.board.infill)
        begun.set()
        released.wait(TIMEOUT_SECONDS)
        return make(design, *others)

    monkeypatch.setattr(Model, "of", held_up)
    for infill in range(11, 40):  # the page gives up each request when it makes the next
        body = json.dumps({"values": client.values | {"board.infill": str(infill)}})
        with closing(client.send("POST", "/api/verdict", body)):
            begun.wait(TIMEOUT_SECONDS)
    assert client.ask("read")  # it does not wait for the build
    released.set()
    client.ask("verdict", {"board.infill": "40"})
    assert built == [11, 40]


def test_a_fault_in_one_build_is_shown_and_the_studio_lives_on(client, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(Model, "of", lambda *_: 1 / 0)
        with pytest.raises(RefusedError, match="terminal has details"):
            client.ask("verdict", {"board.infill": "15"})
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert client.ask("verdict", {"board.infill": "15"})["ok"]


def test_a_problem_names_the_forms_fields_and_leaves_users_text_alone():
    problem = Problem(
        "At <tokens.shapes.scale> 3, --thread.pitch <case.text>.stl is too large.",
        keys=["tokens.shapes.scale"],
        fixes=[{"tokens.height": 18.0, "thread.pitch": 9}, {"tokens.shapes.supports": True}],
        terminal="Or add --force.",
        subject="token-cat",
    )
    parts = words.parts(words.of_player(problem, "player2"))
    assert "".join(text for text, _ in parts) == (
        "At “Scale” 3, --thread.pitch <case.text>.stl is too large.\nTo mend it, set "
        "“Token height” to 18 mm and “Pole pitch” to 9 mm, or “Player 2: Supports” to on."
    )
    links = [key for _, key in parts if key]
    assert links == ["player2.scale", "tokens.height", "thread.pitch", "player2.supports"]
