import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from studio_client import TIMEOUT_SECONDS, Client

from sogo_cad.cli import main
from sogo_cad.studio import app
from sogo_cad.studio.worker import Worker


def test_a_port_in_use_is_refused(capsys):
    with app.listen(0) as taken:
        port = taken.getsockname()[1]
        assert main(["studio", "--no-browser", "--port", str(port)]) == 2
    assert f"Port {port} is in use" in capsys.readouterr().err


def test_without_a_port_a_second_studio_finds_a_free_one(monkeypatch):
    with app.listen(0) as first:
        monkeypatch.setattr(app, "USUAL_PORT", first.getsockname()[1])
        with app.listen(None) as second:
            assert second.getsockname() != first.getsockname()


@pytest.mark.parametrize("port", ["65536", "-1", "http", "80.5", ""])
def test_what_is_no_port_is_refused(port, capsys):
    assert main(["studio", f"--port={port}"]) == 2
    assert "is not a port" in capsys.readouterr().err


def test_code_in_sogo_toml_needs_the_command_lines_permission(capsys):
    Path("token.py").write_text("raise SystemExit")
    Path("sogo.toml").write_text('[tokens]\nshapes = ["token.py", "nut"]')
    assert main(["studio", "--no-browser", "--port", "0"]) == 2
    assert "--allow-code" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "key", "shown"),
    [
        ("[board]\npole_spacing = 12", "board.pole_spacing", "12"),
        (
            '[tokens]\nshapes = [{ source = "ball", accent = "red" }, "nut"]',
            "player1.accent",
            "red",
        ),
    ],
)
def test_a_sogo_toml_that_cannot_be_built_starts_the_page_to_mend_it(text, key, shown, monkeypatch):
    starts = []
    monkeypatch.setattr("sogo_cad.cli.studio._serve", lambda start, *_, **__: starts.append(start))
    assert main(["studio", "--port", "0", "--infill", "400"]) == 2  # a flag is mended where it is
    Path("sogo.toml").write_text(text)
    assert main(["studio", "--port", "0", "--infill", "40"]) == 0
    values = starts[0].values(str)
    assert (values[key], values["board.infill"]) == (shown, "40")
    Path("edit.py").write_text("raise SystemExit")
    Path("sogo.toml").write_text(f'{text}\n[case]\nedit = "edit.py"')
    assert main(["studio", "--port", "0"]) == 2
    assert main(["studio", "--port", "0", "--allow-code"]) == 0


def test_it_opens_the_browser_and_a_polite_kill_ends_it(monkeypatch, capsys):
    opened, asked = [], threading.Event()
    monkeypatch.setattr("webbrowser.open", lambda url: (opened.append(url), asked.set()))

    def work(_, until):
        asked.wait(TIMEOUT_SECONDS)
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Worker, "work", work)
    assert main(["studio", "--port", "0"]) == 0
    assert f"The studio is at {opened[0]}\n" in capsys.readouterr().out
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_it_ends_only_after_the_kernel_has_loaded_which_could_else_crash(monkeypatch):
    loaded = []

    def load_kernel():
        signal.raise_signal(signal.SIGTERM)
        loaded.append(True)

    monkeypatch.setattr("sogo_cad.geometry.kernel.load_kernel", load_kernel)
    assert main(["studio", "--no-browser", "--port", "0"]) == 0
    assert loaded


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_it_starts_from_sogo_toml_and_ctrl_c_in_a_build_leaves_nothing_behind(tmp_path):
    Path("sogo.toml").write_text("[board]\nsize = 3\ninfill = 33")
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "sogo_cad", "studio", "--no-browser", "--port", "0"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background hands on an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            line = next(line for line in process.stdout if line.startswith("The studio is at"))
            client = Client(SimpleNamespace(url=line.split()[-1]))
            assert client.values["board.infill"] == "33"
            body = json.dumps({"values": client.values | {"thread.pitch": "11.25"}})
            with closing(client.send("POST", "/api/zip", body)):
                deadline = time.monotonic() + TIMEOUT_SECONDS
                while "Making" not in client.ask("progress")["step"]:
                    assert time.monotonic() < deadline
                    time.sleep(0.02)
                process.send_signal(signal.SIGINT)
                _, errors = process.communicate(timeout=TIMEOUT_SECONDS)
        finally:
            process.kill()
    assert (process.returncode, errors) == (0, "")
    assert not list(scratch.iterdir())
