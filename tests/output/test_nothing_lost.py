"""The user's own files survive a build, a kill, a full disk and a second build at once."""

import errno
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from sogo_cad import Design, build
from sogo_cad.cli import main
from sogo_cad.output.folder import reserved, write_files
from sogo_cad.output.record import write_loose_files

pytestmark = pytest.mark.usefixtures("without_pictures")

CASE = ["build", "--only", "case", "--out", "out"]
# Runs a command, and dies without any cleaning up at the nth rename.
KILLED = """
import os, sys
from sogo_cad.cli import main
left, replace = int(sys.argv[1]), os.replace
def dying(source, target):
    global left
    if os.path.basename(os.path.dirname(target)) == "out" and (left := left - 1) < 0:
        os._exit(9)
    replace(source, target)
os.replace = dying
main(sys.argv[2:])
"""


def names(folder="out"):
    return {path.name for path in Path(folder).iterdir()}


def test_changed_and_foreign_files_are_kept_under_another_name(default_set, capsys):
    Path("out").mkdir()
    Path("out/case.stl").write_text("foreign")
    assert main(CASE) == 0
    for number in (1, 2):
        Path("out/case.3mf").write_text(f"my project {number}")
        Path("out/PRINTING.md").write_text(f"my notes {number}")
        assert main(CASE) == 0
    kept = {path.name: path.read_text() for path in Path("out").glob("*-kept*")}
    assert kept == {
        "case-kept.stl": "foreign",
        "case-kept.3mf": "my project 1",
        "case-kept-2.3mf": "my project 2",
        "PRINTING-kept.md": "my notes 1",
        "PRINTING-kept-2.md": "my notes 2",
    }
    said = capsys.readouterr().err
    assert all(name in said for name in kept)
    assert Path("out/case.3mf").read_bytes() == (default_set / "case.3mf").read_bytes()


def test_files_that_are_right_already_are_not_kept_twice_after_a_damaged_manifest(default_set):
    assert main(CASE) == 0
    before = names()
    Path("out/manifest.json").write_text('{"format": 1, "fi')
    assert main(CASE) == 0
    assert names() == before | {"manifest-kept.json"}


def test_loose_files_replace_only_what_we_wrote():
    path = Path("board.gcode")
    assert write_loose_files({path: b"first"}) == write_loose_files({path: b"second"}) == []
    path.write_bytes(b"second, with a pause added")
    (warning,) = write_loose_files({path: b"third"})
    assert "board-kept.gcode" in warning
    assert Path("board-kept.gcode").read_bytes() == b"second, with a pause added"
    assert path.read_bytes() == b"third"


@pytest.mark.parametrize("renames", [0, 2])
def test_killed_build_loses_no_file_and_the_next_one_clears_up(default_set, renames):
    assert main(CASE) == 0
    before = names()
    words = [sys.executable, "-c", KILLED, str(renames), *CASE, "--set", "printer.layer_height=0.1"]
    assert subprocess.run(words, capture_output=True).returncode == 9
    assert names() > before
    assert main(CASE) == 0
    assert names() == before


def test_only_copy_left_by_a_killed_writer_is_put_back():
    Path(".sogo.toml.12-34.old").write_text("mine")
    write_files({Path("other"): b""})
    assert {path.name for path in Path().iterdir()} == {"sogo.toml", "other"}
    assert Path("sogo.toml").read_text() == "mine"


def test_file_is_replaced_where_there_are_no_links(monkeypatch):
    def no_links(*_, **__):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", no_links)
    Path("a").write_text("old")
    write_files({Path("a"): b"new"}, is_ours=lambda path: False)
    assert {p.name: p.read_text() for p in Path().iterdir()} == {"a": "new", "a-kept": "old"}


def test_second_build_waits_for_the_first(default_set):
    waiting = threading.Event()

    def progress(step):
        if step.startswith("Waiting"):
            waiting.set()

    options = {"only": ["case"], "progress": progress}
    second = threading.Thread(target=build, args=(Design(), "out"), kwargs=options)
    with reserved():
        second.start()
        assert waiting.wait(120)
        assert not Path("out").exists()
    second.join()
    assert "case.3mf" in names()


def test_writing_to_many_folders_leaves_one_lock_file_at_most(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    for name in "abc":
        write_files({Path(name, "file"): b"", Path(name, "inner", "file"): b""})
    assert len(names(temporary)) <= 1


def test_init_on_a_full_disk_leaves_nothing(monkeypatch, capsys):
    def full(path, data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert main(["init"]) == 2
    assert "Free some space" in capsys.readouterr().err
    assert names(".") == set()
    assert main(["init"]) == 0
