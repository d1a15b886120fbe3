"""What a build does to a folder that is already in use."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sogo_cad import Design, InputError
from sogo_cad.cli import main
from sogo_cad.output.folder import write_files

pytestmark = pytest.mark.usefixtures("without_pictures")


@pytest.fixture
def out(default_set, tmp_path):
    return Path(shutil.copytree(default_set, tmp_path / "Mein Würfel"))


def rebuild(folder, *words):
    return main(["build", "--out", str(folder), *map(str, words)])


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def listed(folder):
    files = json.loads((folder / "manifest.json").read_text())["files"]
    return {file["path"]: file for file in files}


def test_manifest_lists_every_file_with_its_checksum(default_set):
    files = contents(default_set)
    del files["manifest.json"]
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert {name: file["sha256"] for name, file in listed(default_set).items()} == checksums


@pytest.mark.slow
def test_new_process_without_the_cache_rebuilds_the_same_bytes(default_set, tmp_path):
    words = ["build", "--no-cache", "--json", "--config", default_set / "sogo.toml", "--out", "new"]
    done = subprocess.run([sys.executable, "-m", "sogo_cad", *words], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["check"]["ok"]
    assert contents(tmp_path / "new") == contents(default_set)


def test_cached_build_gives_the_same_bytes_without_the_kernel(default_set, tmp_path):
    code = "import sys; from sogo_cad import *; build(Design.load(sys.argv[1]), 'new'); "
    code += "sys.exit('cadquery' in sys.modules)"
    subprocess.run([sys.executable, "-c", code, default_set / "manifest.json"], check=True)
    assert contents(tmp_path / "new") == contents(default_set)


def test_default_folders_and_summary(default_set, capsys):
    assert main(["build", "--token", "nut"]) == 0
    assert len(list(Path("rules_pdf").glob("*.pdf"))) == 4
    assert not list(Path("exports").glob("*.pdf"))
    assert all(Path("exports", name).is_file() for name in listed(Path("exports")))
    assert {"tokens-1-nut.3mf", "tokens-2-nut.3mf", "token-nut.stl"} <= set(
        contents(Path("exports"))
    )
    summary = " ".join(capsys.readouterr().out.split())
    assert all(
        text in summary for text in ("Thread pitch 11 mm", "Lead 44 mm", "Pole spacing 35 mm")
    )


def test_rebuild_removes_only_its_own_stale_files(out):
    (out / "token-mine.stl").write_text("mine")
    (out / "token-ball.stl").write_text("my own edit")
    assert rebuild(out, "--token", "nut") == 0
    assert not (out / "tokens-1-ball.3mf").exists()
    assert (out / "token-mine.stl").read_text() == "mine"
    assert (out / "token-ball.stl").read_text() == "my own edit"
    assert not any("ball" in name for name in listed(out))


def test_manifest_cannot_point_a_rebuild_outside_its_folder(out):
    outside = out.parent / "thesis.txt"
    outside.write_text("mine")
    manifest = json.loads((out / "manifest.json").read_text())
    for path in ("../thesis.txt", str(outside)):
        manifest["files"].append({"path": path, "sha256": hashlib.sha256(b"mine").hexdigest()})
    (out / "manifest.json").write_text(json.dumps(manifest))
    assert rebuild(out) == 0
    assert outside.read_text() == "mine"


def test_edited_design_file_is_never_overwritten(out, capsys):
    saved = out / "sogo.toml"
    text = saved.read_text("utf-8").replace("pole_infill = 25", "pole_infill = 30  # sturdier")
    saved.write_text(text, "utf-8")
    for words, differs in (([], True), (["--config", saved], False), ([], True)):
        assert rebuild(out, *words) == 0
        assert saved.read_text("utf-8") == text
        assert ("board.pole_infill" in capsys.readouterr().err) == differs


def test_own_design_file_in_the_output_folder_is_kept(default_set):
    Path("sogo.toml").write_text("[board]\ninfill = 15\n")
    assert rebuild(".", "--only", "case") == 0
    assert Path("sogo.toml").read_text() == "[board]\ninfill = 15\n"
    assert Design.load("manifest.json").board.infill == 15


def test_interrupted_build_leaves_the_previous_files_whole(out, monkeypatch):
    before, write, calls = contents(out), Path.write_bytes, []

    def interrupted(path, data):
        calls.append(path)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    assert rebuild(out, "--token", "nut", "--infill", "30") == 130
    assert contents(out) == before


def test_file_that_cannot_be_moved_puts_all_back(monkeypatch):
    for name in ("a", "b", "gone"):
        Path(name).write_text("old")
    before, replace = contents(Path()), Path.replace

    def locked(path, target):
        if Path(target).name == "b":
            raise PermissionError(13, "Permission denied", str(path), None, str(target))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="Cannot write b"):
        write_files({Path(name): b"new" for name in ("a", "c", "b", "d")}, [Path("gone")])
    assert contents(Path()) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signal")
def test_ctrl_c_waits_until_every_file_is_moved_in(monkeypatch, request):
    # A test run in the background starts with the signal ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))
    replace = Path.replace

    def interrupted(path, target):
        signal.raise_signal(signal.SIGINT)
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files({Path("a"): b"1", Path("b"): b"2"})
    assert contents(Path()) == {"a": b"1", "b": b"2"}


def test_notes_have_this_designs_figures_and_verdict(out, capsys):
    changes = ["--infill", "12", "--clearance", "0.15", "--force"]
    assert rebuild(out, *changes) == 0
    assert "The tokens are too tight" in capsys.readouterr().out
    guide = (out / "PRINTING.md").read_text("utf-8")
    assert guide.index("Do not print") < guide.index(".3mf")
    notes = " ".join((out / "DETAILS.md").read_text("utf-8").split())
    assert "The tokens are too tight" in notes
    assert "| Board | 0.2 mm | 12% |" in notes
    assert "| Board, from 6 mm up | 0.2 mm | 25% |" in notes
    rings = sorted(path.stem[-4:] for path in out.glob("coupon/coupon-ring-*.stl"))
    assert rings == ["0.05", "0.10", "0.15", "0.20", "0.25"]


def test_only_leaves_what_still_holds_and_removes_the_rest(out):
    before = contents(out)
    assert rebuild(out, "--only", "case", "--infill", "20", "--clearance", "0.45") == 0
    after = contents(out)
    assert not {"board.3mf", "token-nut.stl", "tokens-1-ball.3mf", "coupon.3mf"} & set(after)
    assert all(after[name] == before[name] for name in ("board.stl", "case.3mf", "rules-en-a4.pdf"))
    assert set(listed(out)) == set(after) - {"manifest.json"}


@pytest.mark.parametrize(
    "text", ['{"name": "my web app"}', '{"name": "my web app", // and a comment\n}', "", "[1]"]
)
def test_someone_elses_manifest_and_a_file_in_the_way_are_refused(text, capsys):
    Path("manifest.json").write_text(text)
    assert rebuild(".") == 2
    assert rebuild("manifest.json/set") == 2
    assert "not a folder" in capsys.readouterr().err
    assert contents(Path()) == {"manifest.json": text.encode()}


def test_set_that_cannot_work_is_written_only_by_force(default_set, capsys):
    hopeless = ["--set", "case.headroom=6", "--preset", "travel"]
    assert rebuild("out", "--only", "tokens", *hopeless) == 1
    assert "--force" in (said := capsys.readouterr().err)
    assert "case.headroom=" in said
    assert not list(Path().iterdir())
    assert rebuild("out", "--only", "coupon", *hopeless) == 0
    assert rebuild("out", "--only", "tokens", "--force", *hopeless) == 0
