"""calibrate saves the set that was last built, and its "Next:" works as printed."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from simulated import failing

from sogo_cad.calibration import calibrate
from sogo_cad.cli import main
from sogo_cad.cli.current import remember
from sogo_cad.design import Design, presets
from sogo_cad.output import manifest

FILE = Path("sogo.toml")
EXAMPLES = Path(__file__).parents[2] / "examples"
QUICK = "--only tokens --format stl"


def run(line):
    assert main(shlex.split(line)) == 0


def next_step(capsys):
    (line,) = re.findall(r"Next: sogo-cad (.*)", capsys.readouterr().out)
    return line


def as_if_built(design, folder="exports", in_folder=None):
    """The records that a build leaves, without the time that its parts take."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    entry = manifest.Entry("PRINTING.md", "", "design", "")
    data = manifest.to_bytes(in_folder or design, folder, [entry], {})
    (folder / manifest.FILE_NAME).write_bytes(data)
    remember(design, folder)


@pytest.mark.usefixtures("without_pictures")
def test_a_corrected_ring_ends_in_the_set_that_was_built_with_that_rings_fit(capsys):
    travel = Design().changed(presets.preset("travel") | {"rules.owner": "Ann's 1.5"})
    run("init")
    run(f"""build --preset travel --set "rules.owner=Ann's 1.5" {QUICK}""")
    run("calibrate --ring 0.35")
    capsys.readouterr()
    run("calibrate --ring 0.40")
    assert "print the new ones: tokens-1-ball, tokens-2-nut.\n" in capsys.readouterr().out
    first = FILE.read_bytes()
    run("calibrate --ring '0,4 mm'")
    assert "has these settings already" in (said := capsys.readouterr().out)
    assert said.endswith("This set should fit. Next: sogo-cad build\n")
    assert FILE.read_bytes() == first
    assert list(Path().glob("*.toml")) == [FILE]
    run(f"build {QUICK}")
    expected = calibrate(travel, 0.4).design
    assert Design.load(FILE) == Design.load("exports/manifest.json") == expected
    run("calibrate --ring 0.30")  # also after a build, the coupon is the one that was answered
    assert Design.load(FILE) == calibrate(travel, 0.3).design


@pytest.mark.parametrize("file", [None, "# mine\nformat = 2\n"], ids=["no file", "a file"])
def test_the_file_gets_the_whole_design_and_the_next_step_names_its_folder(capsys, file):
    if file:
        FILE.write_text(file)
    built = Design(printer={"name": "bambu-a1-mini"}, case={"play": 0.5}, rules={"title": "true"})
    as_if_built(built, "gifts/Ann's set")
    run("calibrate --ring 0.35 --set rules.owner=Jo")
    assert shlex.split(next_step(capsys)) == ["build", "--out", "gifts/Ann's set"]
    assert Design.load(FILE) == calibrate(built.changed({"rules.owner": "Jo"}), 0.35).design
    assert FILE.read_text().startswith(file or "#")


def test_it_says_which_plates_differ_from_those_that_were_built(capsys):
    as_if_built(Design().changed(presets.preset("travel") | {"board.poles": "screw-in"}))
    run("calibrate --ring 0.5")
    assert "new ones: poles, tokens-1-ball, tokens-2-nut, case." in capsys.readouterr().out
    run("calibrate --ring 0.3")
    assert "No plate changes" in capsys.readouterr().out


def test_it_gives_the_result_and_the_next_step_and_the_reasons_only_on_request(capsys):
    as_if_built(Design())
    run("calibrate --ring 0.35")
    result, _plates, step = capsys.readouterr().out.splitlines()[-3:]
    clearance = Design.load(FILE).thread.clearance
    assert result.startswith(f"For ring 0.35, the clearance is {clearance} mm")
    assert step.endswith("Next: sogo-cad build")
    run("calibrate --ring 0.4 --verbose")
    details = capsys.readouterr().out.partition("Next:")[2]
    assert "The 0.40 ring spins" in details
    assert "printer.hole_error" in details


def test_a_key_that_was_edited_after_the_last_build_wins():
    as_if_built(Design(printer={"name": "bambu-a1-mini"}, rules={"owner": "Ann"}))
    FILE.write_text("[printer]\nname = 'prusa-mini'\n")
    run("calibrate --ring 0.35")
    design = Design.load(FILE)
    assert (design.printer.name, design.rules.owner) == ("prusa-mini", "Ann")


def test_a_file_whose_own_choices_are_replaced_is_kept():
    FILE.write_text(mine := "[rules]\nowner = 'Ann'\n")
    as_if_built(Design(rules={"owner": "Bo"}))
    run("calibrate --ring 0.35")
    assert Design.load(FILE).rules.owner == "Bo"
    assert Path("sogo-kept.toml").read_text() == mine


def test_a_named_printer_replaces_the_bed_in_a_named_file(capsys):
    Path("my set.toml").write_text("[printer]\nbed = [300, 300, 300]\n")
    run("calibrate --ring 0.35 --config 'my set.toml' --printer prusa-mini")
    assert next_step(capsys) == "build --config 'my set.toml'"
    assert Design.load("my set.toml").printer.print_bed.width == 180
    assert list(Path().glob("*.toml")) == [Path("my set.toml")]


def test_a_failing_design_leads_to_its_own_check(capsys):
    run("calibrate --ring 0.35 --config other.toml --set printer.friction=1.2")
    assert next_step(capsys) == "check --config other.toml"
    assert failing(Design.load("other.toml")) == ["self-spin"]


def test_the_template_leads_to_a_calibration_of_the_same_design(capsys):
    run("calibrate --template 'my sheet.csv' --config other.toml --set thread.diameter=12")
    sheet = Path("my sheet.csv")
    sheet.write_text(sheet.read_text().replace("hole diameter 1,8,", "hole diameter 1,8,7.8"))
    sheet.write_text(sheet.read_text() + "foot width,,,about 18.1\n")
    run(next_step(capsys))
    assert "row 16" in capsys.readouterr().err
    design = Design.load("other.toml")
    assert design.thread.diameter == 12
    assert [reading.measured for reading in design.calibration.readings] == [7.8]


def test_code_of_the_last_build_is_not_run_but_named(capsys):
    Path("twist.py").write_text("raise SystemExit")
    as_if_built(Design(tokens={"shapes": "twist.py"}))
    run("calibrate --ring 0.35")
    captured = capsys.readouterr()
    assert "could not be checked" in captured.err
    assert "This design runs twist.py" in captured.out
    assert captured.out.endswith("Next: sogo-cad build --allow-code\n")


def test_another_programs_manifest_is_not_a_build(capsys):
    Path("exports").mkdir()
    Path("exports/manifest.json").write_text('{"name": "app"}')
    run("calibrate --ring 0.35")
    assert next_step(capsys) == "build"


@pytest.mark.parametrize("place", ["clover.svg", "sources/clover.svg"])
def test_the_design_names_the_users_own_file_or_else_a_copy_that_lasts(place):
    copy = Path("exports/sources/clover.svg").absolute()
    copy.parent.mkdir(parents=True)
    shutil.copy(EXAMPLES / "clover.svg", copy)
    if place == "clover.svg":
        shutil.copy(copy, place)
    own, copied = (Design(case={"logo": str(path)}) for path in ("clover.svg", copy))
    as_if_built(own, in_folder=copied)
    run("calibrate --ring 0.35")
    assert Design.load(FILE).files == [Path(place).absolute()]
    assert Path(place).read_bytes() == copy.read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "--ring 0.35"),
        ("--ring 35", "Is it 0.35?"),
        ("--ring 0", "0.30, 0.35, 0.40, 0.45, 0.50"),
        ("--ring nan", "not a number"),
        ("--ring 0.45 --pole-pitch 5", "Use --pole-pitch"),
        ("--ring 0.3 --config manifest.json", "record of a build"),
        ("--measurements missing.csv", "Cannot read missing.csv"),
    ],
)
def test_wrong_input_changes_nothing(capsys, words, message):
    FILE.write_text("# mine\n")
    assert main(["calibrate", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert FILE.read_text() == "# mine\n"


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX's")
def test_a_linked_file_stays_a_link_and_keeps_its_mode():
    real = Path("real.toml")
    real.write_text("")
    real.chmod(0o600)
    FILE.symlink_to(real)
    run("calibrate --ring 0.35")
    assert FILE.is_symlink()
    assert "thread_error" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o600
