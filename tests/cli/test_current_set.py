"""Every command but a whole build continues the set that was last built from here."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from sogo_cad import Design
from sogo_cad.cli import main, parse
from sogo_cad.cli.current import current

pytestmark = pytest.mark.usefixtures("without_pictures")

EXAMPLES = Path(__file__).parents[2] / "examples"
RELEASED = Path(__file__).parents[1] / "fixtures" / "format-1"
TRAVEL = ["--preset", "travel"]
MOUNT = ["build", "--only", "mount", "--format", "stl"]  # the quickest part to make
TOKENS = ["build", "--only", "tokens", "--format", "stl"]


def taken(*words):
    return current(parse(["check", *words])).design


def built(folder="exports"):
    return Design.load(f"{folder}/manifest.json")


def test_more_tokens_are_for_the_set_that_was_built(capsys):
    names = ["--set", "case.text=Mira", "--set", "rules.owner=Mira"]
    assert main(["build", *TRAVEL, *names, "--set", "rules.languages=en"]) == 0
    board = Path("exports/board.3mf").read_bytes()
    capsys.readouterr()
    assert main(["build", "--only", "tokens", "--token", "nut"]) == 0
    first, *_ = said = capsys.readouterr().out.splitlines()
    assert first.startswith("Continuing the set in exports, with your flags: travel, nut.")
    assert first.endswith("afresh: sogo-cad build")
    assert any("The new parts fit the old ones" in line for line in said)
    assert (built().thread.diameter, built().case.text, built().rules.owner) == (8, "Mira", "Mira")
    assert Path("exports/board.3mf").read_bytes() == board
    assert json.loads(Path("exports/manifest.json").read_text())["estimate"]["grams"]

    card = Path("rules_pdf/rules-en-a4.pdf").read_bytes()
    assert main(["rules"]) == 0
    assert Path("rules_pdf/rules-en-a4.pdf").read_bytes() == card


@pytest.mark.parametrize("command", ["check", "rules", "slice", "verify x.gcode", "studio"])
def test_each_command_says_first_which_design_it_takes(command, monkeypatch, capsys):
    assert main([*MOUNT, *TRAVEL, "--out", "deep/down"]) == 0
    assert main(["init"]) == 0
    capsys.readouterr()

    def stop(arguments):
        assert current(arguments).design.tokens.height == 13
        raise KeyboardInterrupt

    monkeypatch.setattr(f"sogo_cad.cli.{command.split()[0]}.current", stop)
    assert main(command.split()) == 130
    assert capsys.readouterr().out.startswith("Continuing the set in deep/down: travel")


def test_keys_changed_in_the_file_go_on_top_and_then_the_flags():
    Path("sogo.toml").write_text("[thread]\npitch = 12\nclearance = 0.45\n[board]\ninfill = 20\n")
    assert main([*MOUNT, *TRAVEL]) == 0
    Path("sogo.toml").write_text("[thread]\npitch = 12.0\nclearance = 0.5\n[case]\ntext = 'Jo'\n")
    design = taken()
    assert (design.thread.pitch, design.thread.clearance) == (9, 0.5)
    assert (design.board.infill, design.case.text) == (10, "Jo")
    assert taken("--clearance", "0.42").thread.clearance == 0.42
    assert taken("--config", "sogo.toml") == Design.load("sogo.toml")


def test_init_changes_only_what_it_was_given():
    assert main([*MOUNT, *TRAVEL, "--infill", "20"]) == 0
    assert main(["init", "--preset", "sturdy"]) == 0
    assert taken().dimensions == Design.load("sogo.toml").dimensions
    assert taken().board.infill == 20


def test_set_that_was_deleted_is_not_continued():
    assert main([*MOUNT, *TRAVEL]) == 0
    shutil.rmtree("exports")
    assert taken() == Design()


def test_nothing_depends_on_the_cache(monkeypatch, tmp_path, capsys):
    assert main([*MOUNT, *TRAVEL, "--out", "mine"]) == 0
    assert main(["rules", "--lang", "fr", "--paper", "a4"]) == 0
    monkeypatch.setenv("SOGO_CAD_CACHE", str(tmp_path / "another cache"))
    assert taken().tokens.height == 13
    assert main(["rules", "--lang", "fr", "--paper", "a4", "--set", "rules.owner=Jo"]) == 0
    assert [path.name for path in Path("rules_pdf").iterdir()] == ["rules-fr-a4.pdf"]


def test_folder_of_an_earlier_release_is_continued_and_keeps_its_files():
    shutil.copytree(RELEASED, "exports")
    nut = Path("exports/token-nut.stl").read_bytes()
    assert main(MOUNT) == 0
    assert built() == Design.load(RELEASED / "manifest.json")
    assert Path("exports/token-nut.stl").read_bytes() == nut
    assert not Path("exports-earlier").exists()


def test_source_outlives_its_original_and_another_of_its_name(capsys):
    for folder, example in (("a", "clover.svg"), ("b", "owl.svg")):
        Path(folder).mkdir()
        shutil.copy(EXAMPLES / example, f"{folder}/logo.svg")
    assert main([*TOKENS, "--token", "a/logo.svg"]) == 0
    clover = Path("exports/token-logo.stl").read_bytes()
    shutil.rmtree("a")
    assert main(MOUNT) == 0
    assert Path("exports/token-logo.stl").read_bytes() == clover
    assert main([*TOKENS, "--token", "b/logo.svg"]) == 0
    assert Path("exports/token-logo.stl").read_bytes() != clover
    go_back = shlex.split(capsys.readouterr().out.partition("To go back: ")[2].splitlines()[0])
    assert main([*TOKENS, *go_back[2:]]) == 0
    assert Path("exports/token-logo.stl").read_bytes() == clover


def test_record_in_an_output_folder_names_no_file_of_the_users(tmp_path, monkeypatch):
    Path("private").mkdir()
    shutil.copy(EXAMPLES / "clover.svg", "private")
    Path("site").mkdir()
    monkeypatch.chdir("site")
    assert main([*TOKENS, "--token", "../private/clover.svg", "--out", "."]) == 0
    assert not [p for p in Path().rglob("*") if p.is_file() and b"private" in p.read_bytes()]
    assert taken().files == [tmp_path / "site/sources/clover.svg"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("thread.clearance=0.45", "The new parts fit the old ones"),
        ("board.pole_spacing=40", "the new case does not"),
        ("thread.pitch=12", "do not fit the old ones"),
    ],
)
def test_replacing_a_design_says_whether_the_parts_fit(change, words, capsys):
    assert main([*MOUNT, "--preset", "classic"]) == 0
    assert main([*MOUNT, "--set", change]) == 0
    assert words in capsys.readouterr().out


def test_calibration_saved_in_the_folders_own_file_is_continued():
    assert main([*MOUNT, *TRAVEL]) == 0
    assert main(["calibrate", "--config", "exports/sogo.toml", "--ring", "0.40"]) == 0
    assert taken().thread.clearance == Design.load("exports/sogo.toml").thread.clearance > 0.4


def test_file_of_format_1_keeps_its_set_beside_a_default_that_was_not_built_here(default_set):
    """As after pulling a newer exports/ into a clone."""
    shutil.copytree(default_set, "exports")
    Path("sogo.toml").write_text("format = 1\n[thread]\nclearance = 0.45\n")
    assert taken().dimensions == Design.load("sogo.toml").dimensions
