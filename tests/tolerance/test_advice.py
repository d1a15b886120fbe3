"""Whatever is advised, by a refusal or by a check, gives a set that exists, fits and works."""

import json
import pickle
import random
import re
import shlex

import pytest
from simulated import figures_of

from sogo_cad import Design, InputError, check
from sogo_cad.cli import main
from sogo_cad.design.presets import preset
from sogo_cad.parts.limits import KEYS
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.preflight import refuse_too_large
from sogo_cad.problems import as_flags

PRINTERS = ("generic", "prusa-mini", "bambu-p1s")


def accepted(changes):
    design = Design().changed(changes)
    refuse_too_large(design)
    return design


def refusal(changes):
    try:
        accepted(changes)
    except InputError as error:
        return error
    return None


def refused_designs(seed, count):
    chance = random.Random(seed)
    numbers = [PARAMETERS[key] for key in (*KEYS, "board.size") if PARAMETERS[key].limits]
    while count:
        values = {
            p.key: round(chance.uniform(*p.limits), 0 if p.whole else 2)
            for p in chance.sample(numbers, chance.randint(1, 6))
        }
        values["board.poles"] = chance.choice(["fixed", "screw-in"])
        values["printer.name"] = chance.choice(PRINTERS)
        if refusal(values):
            count -= 1
            yield values


HARD = [
    {"thread.pitch": 1, "thread.starts": 22},
    {"thread.diameter": 20, "tokens.height": 10},
    {"tokens.height": 40},
    {"board.pole_spacing": 24, "case.headroom": 10},
    {"printer.name": "prusa-mini", "board.size": 6, "tokens.height": 30, "board.pole_spacing": 50},
]


@pytest.mark.slow
def test_every_way_out_of_a_refusal_exists_fits_the_bed_and_passes():
    for values in [*HARD, *refused_designs(0, 12)]:
        (problem,) = refusal(values).problems
        assert problem.fixes, values
        for fix in problem.fixes:
            accepted(values | fix)
            assert figures_of(values | fix, trials=2000).ok, (values, fix)


def test_a_way_out_holds_for_the_real_tokens():
    for values in refused_designs(1, 2):
        assert check(accepted(values | refusal(values).problems[0].fixes[0])).ok, values


def test_advice_leaves_room_for_the_name_on_the_case():
    values = {"board.pole_spacing": 20, "case.text": "Wolfeschlegelsteinhausen"}
    assert refusal(values).problems[0].fixes == ({"board.pole_spacing": 28},)
    assert len(refusal({"board.pole_spacing": 20}).problems[0].fixes) == 2  # or lower tokens


def test_a_refusal_reaches_another_process_with_its_fixes():
    (problem,) = pickle.loads(pickle.dumps(refusal({"board.pole_spacing": 24}))).problems
    assert problem.keys[0] == "board.pole_spacing"
    assert problem.fixes[0] == {"board.pole_spacing": 28}


def test_the_default_works_on_a_board_of_3():
    assert check(accepted({"board.size": 3, "printer.name": "prusa-mini"})).ok


@pytest.mark.parametrize("name", ["classic", "travel", "sturdy"])
def test_each_other_preset_has_a_fix_for_a_board_of_3(name):
    values = preset(name) | {"board.size": 3, "printer.name": "prusa-mini"}
    report = check(accepted(values))
    assert not report.is_hopeless
    assert list(report.fix) == ["board.pole_spacing"]
    assert check(accepted(values | report.fix)).ok


def test_a_fix_allows_for_the_tokens_that_a_wider_clearance_makes_bulkier(capsys):
    # At this spacing, the barrels just fit their chamber at a clearance of 0.3 mm.
    words = "check --json --preset sturdy --set board.size=3 --token barrel --clearance 0.3"
    words = [*words.split(), "--pole-spacing", "43.2"]
    assert main(words) == 1
    document = json.loads(capsys.readouterr().out)
    assert [check["id"] for check in document["checks"] if not check["ok"]] == ["thread-runs"]
    assert len(document["fix"]) > 1
    assert main([*words, *shlex.split(document["fix_flags"])]) == 0


def test_a_token_that_cannot_be_made_gets_the_least_height_that_works(capsys):
    words = shlex.split(
        "check --preset travel --token text:Jo --pole-spacing 24 "
        "--set thread.diameter=9 --clearance 0.49 --set tokens.height=12"
    )
    assert main(words) == 2
    ways = re.search(r"Use (.*) to mend it", capsys.readouterr().err)[1].split(", or ")
    assert "tokens.height=13" in ways[0]
    assert main([*words, *shlex.split(ways[0])]) == 0


def test_flags_say_each_kind_of_value_as_it_is_read(capsys):
    changes = {
        "thread.pitch": 12.0,
        "thread.starts": None,
        "tokens.materials": ["pla", "petg"],
        "tokens.shapes.1.supports": True,
        "case.text": "Mira's $et",
    }
    assert main(["init", *shlex.split(as_flags(changes))]) == 0
    assert Design.load("sogo.toml") == Design().changed(changes)
