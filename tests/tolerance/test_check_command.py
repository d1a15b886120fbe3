"""sogo-cad check"""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from simulated import bodies_of, figures_of

import sogo_cad
from sogo_cad.cli import main
from sogo_cad.design import Design
from sogo_cad.tolerance.assumptions import PRESETS
from sogo_cad.tolerance.checks import CHECKS
from sogo_cad.tolerance.draws import draw
from sogo_cad.tolerance.plot import WHOLE_SET, chances_by_clearance
from sogo_cad.tolerance.report import Measure, percent
from sogo_cad.tolerance.subject import Subject

MANUAL = Path(__file__).parents[2] / "docs" / "evidence" / "simulator.md"


def test_a_relief_on_the_nut_is_simulated_as_the_token_that_is_built():
    design = Design().changed({"tokens.shapes": [{"source": "nut", "fit": "relief"}, "nut"]})
    relief, plain = bodies_of(design)
    built = sogo_cad.mesh("token-nut", design)
    assert relief.volume == pytest.approx(built.volume)
    assert relief.swept_diameter == pytest.approx(27.6, abs=0.05)
    assert plain.swept_diameter == pytest.approx(design.dimensions.token.nut_width)
    assert len(set(sogo_cad.check(design).spin_times)) == 2


def test_json_is_one_document_and_needs_no_heavy_library_the_second_time():
    sogo_cad.check()
    program = (
        "import sys; from sogo_cad.cli import main; status = main(['check', '--json']);"
        "heavy = {'cadquery', 'scipy', 'matplotlib', 'trimesh'} & set(sys.modules);"
        "sys.exit(str(heavy) if heavy else status)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    document = json.loads(done.stdout)
    assert document["ok"] is True
    assert (document["stack"]["nominal"], document["stack"]["sliced"]) == (68, 68)
    assert [check["id"] for check in document["checks"]] == [n for n in CHECKS if n != "pole-joint"]
    assert all(check["ok"] and check["probability"] >= 0.99 for check in document["checks"])


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ("", ["This set should fit. The test print makes sure.", "Next: sogo-cad build"]),
        (
            "--clearance 0.15",
            ["Do not print this yet. The tokens are too tight.", "Use --clearance 0.4 to mend it."],
        ),
    ],
)
def test_the_result_and_the_next_step_are_all_that_is_said(capsys, flags, lines):
    main(["check", *flags.split()])
    assert capsys.readouterr().out.splitlines()[1:] == lines


@pytest.mark.parametrize(
    ("changes", "check", "fault"),
    [
        ({"printer.height_error": -2.5}, "stack-on-pole", "A full pole takes one token too many."),
        ({"printer.height_error": 2.8}, "stack-on-pole", "The top token sits too high"),
        ({"printer.hole_error": 1.9}, "thread-holds", "The tokens are so loose"),
        ({"thread.clearance": 0.3}, "thread-runs", "The tokens are too tight in about "),
    ],
)
def test_a_failing_check_says_which_way_it_fails(changes, check, fault):
    assert figures_of(changes).check(check).fault.startswith(fault)


@pytest.mark.parametrize("columns", [80, 100])
def test_the_table_names_margin_chance_cause_and_fix(capsys, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert main(["check", "--clearance", "0.15", "--verbose"]) == 1
    text = capsys.readouterr().out
    assert re.search(r"thread-runs +FAIL +[\d.]+ % +gap at the flanks.* hole size", text)
    assert "Use --set thread.clearance=0.4 to mend it." in text
    assert "0.76" in text
    assert "assumed" in text
    assert max(map(len, text.splitlines())) <= columns


@pytest.mark.parametrize(("typed", "trials"), [("1", 1), ("2e3", 2000), ("12,000", 12_000)])
def test_trials_as_people_type_them(capsys, typed, trials):
    main(["check", "--json", "--trials", typed, "--seed", "7"])
    document = json.loads(capsys.readouterr().out)
    assert (document["trials"], document["seed"]) == (trials, 7)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--trials", "10000001"], "10 million"),
        (["--trials", "0"], "from 1"),
        (["--trials", "many"], "not a number"),
        (["--trials", "1.5"], "whole"),
        (["--seed", "-1"], "from 0 up"),
        (["--plot", "fit.docx"], ".png"),
    ],
)
def test_wrong_runs_are_refused(capsys, words, message):
    assert main(["check", *words]) == 2
    captured = capsys.readouterr()
    assert message in captured.err
    assert captured.out == ""


def test_plot_is_drawn_even_for_a_failing_design_and_keeps_a_picture_of_that_name(capsys):
    Path("plots").mkdir()
    Path("plots/fit.PNG").write_text("my picture")
    assert main(["check", "--json", "--clearance", "0.15", "--plot", "plots/fit.PNG"]) == 1
    assert json.loads(capsys.readouterr().out)["ok"] is False
    with Image.open("plots/fit.PNG") as picture:
        assert (0x22, 0x69, 0x9E) in {color for _, color in picture.convert("RGB").getcolors(10**6)}
    assert [path.read_text() for path in Path("plots").glob("fit-*")] == ["my picture"]


def test_the_plotted_curve_is_what_check_gives_at_each_clearance():
    design = Design()
    curve = chances_by_clearance(Subject(design), draw(4, 32, 0, 0))
    assert (min(curve), max(curve)) == (0.05, 0.8)
    for clearance in (0.25, 0.8):
        assert (
            curve[clearance][WHOLE_SET] == figures_of({"thread.clearance": clearance}).probability
        )


def test_a_near_miss_never_reads_as_a_pass():
    assert [percent(p) for p in (0.98999, 0.99, 0.99999, 1)] == [
        "98.9 %",
        "99 %",
        "99.9 %",
        "100 %",
    ]


@pytest.mark.parametrize(
    ("bound", "at_most", "value", "shown"),
    [
        (100, True, 100.4, "100.4 mm (max 100)"),
        (0, False, -0.00002, "-0.001 mm (min 0)"),
        (0, False, 0.00002, "0.00 mm (min 0)"),
        (4.0341, True, 4.0339, "4.0 mm (max 4.03)"),
        (4.0341, True, 4.0342, "4.04 mm (max 4.03)"),
    ],
)
def test_rounding_never_moves_a_figure_across_its_bound(bound, at_most, value, shown):
    assert str(Measure("size", "mm", bound, at_most, 0, 0, value, 0, 0.5)) == f"size {shown}"


@pytest.mark.parametrize("trials", [50, 10_000, 20_000])
def test_the_figure_shown_agrees_with_the_verdict(trials):
    for clearance in (0.25, 0.35, 0.36, 0.37, 0.38, 0.78):
        report = figures_of({"thread.clearance": clearance}, trials=trials)
        for check in report.checks:
            value, side, bound = re.search(r"(-?[\d.]+)\D* \((m..) (.*?)\)", check.margin).groups()
            holds = float(value) >= float(bound) if side == "min" else float(value) <= float(bound)
            assert holds == check.ok, check.margin
            assert ("of sets pass, and 99 % must" in check.margin) == (not check.ok)


def test_the_manual_has_every_check_and_every_default_error():
    text = MANUAL.read_text(encoding="utf-8").replace("−", "-")
    assert all(f"| `{name}` |" in text for name in CHECKS)
    for key in PRESETS["pla"].errors:
        (row,) = re.findall(rf"^\| `{key}`.*", text, re.MULTILINE)
        stated = [tuple(map(float, pair)) for pair in re.findall(r"([-+\d.]+)±([\d.]+)", row)]
        assert stated == [PRESETS[material].errors[key] for material in ("pla", "petg", "abs")]
