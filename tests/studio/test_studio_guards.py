"""The page names no file and runs no code, and no other page drives the studio."""

import json
import os
import re
import time
from contextlib import closing
from pathlib import Path

import pytest
from studio_client import Client, RefusedError, running, zipped

from sogo_cad.design import paths
from sogo_cad.readers.limits import MAX_BYTES, MAX_TRIANGLES
from sogo_cad.studio import design_files
from sogo_cad.studio.app import listen
from sogo_cad.studio.fields import FIELDS
from sogo_cad.studio.files import KEEP_UNUSED_SECONDS, file_name
from sogo_cad.studio.server import PAGE

CODE = """
import pathlib, cadquery as cq
pathlib.Path({!r}).touch()
def token(size):
    return cq.Workplane().rect(18, 18).extrude(size.height)
def edit(part, size):
    return part
"""
FILE_FIELDS = ["player1.source", "player2.font", *(k for k in paths.KEYS if k != paths.SHAPES)]


@pytest.fixture
def code(tmp_path):
    """A Python token or edit that leaves a file named "ran"."""
    path = tmp_path / "token.py"
    path.write_text(CODE.format(str(tmp_path / "ran")))
    return path


def test_it_listens_on_the_loopback_only():
    with listen(0) as socket:
        assert socket.getsockname()[0] == "127.0.0.1"


def test_only_its_own_names_get_the_page(client):
    assert client.status("GET", "/") == client.status("GET", "/", Host="localhost:9000") == 200
    for host in ("rebound.test", "localhost.rebound.test"):
        assert client.status("GET", "/", Host=host) == 403
        assert client.status("POST", "/api/start", "{}", Host=host) == 403
    for path in ("/../server.py", "/..%2Fserver.py", "/sogo.toml", "/mesh/none"):
        assert client.status("GET", path) == 404
    assert client.status("POST", "/api/_design", "{}") == 404


@pytest.mark.parametrize("origin", ["https://other.test", "http://127.0.0.1:1", "null"])
def test_another_page_gets_no_answer(client, origin):
    assert client.status("POST", "/api/start", "{}", Origin=client.url) == 200
    assert client.status("POST", "/api/start", "{}", Origin=origin) == 403
    assert client.status("GET", "/api/start") == 405  # which a browser sends without an origin


def test_the_page_names_no_other_address_and_reads_no_text_as_html():
    for path in PAGE.iterdir():
        text = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"https?:|innerHTML|outerHTML|insertAdjacentHTML", text), path


@pytest.mark.parametrize("key", FILE_FIELDS)
def test_no_field_can_name_a_file(client, code, block, data_folder, key):
    assert FIELDS[key].kind in ("shape", "file", "choices")
    client.token("block.stl", block, "player2")
    home = client.values["player2.source"].partition("/")[0]
    for name in ("private.stl", "private.ini"):
        (data_folder / name).write_bytes(block)
    for name in (code, "./token.py", data_folder / "private.ini", "../private.stl"):
        for typed in (str(name), f"{home}/../{name}"):
            value = [typed] if key == paths.LANGUAGES else typed
            with pytest.raises(RefusedError, match=r"list|never runs code") as refusal:
                client.ask("verdict", {key: value})
            assert refusal.value.keys == [key]
    assert not Path("ran").exists()


def test_a_text_that_looks_like_a_file_is_a_text(client, code):
    design = client.design({"player1.source": "text:", "player1.text": "/t.py"})
    assert (design.tokens.shapes[0].text, design.files) == ("/t.py", [])


@pytest.mark.parametrize("name", ["token.py", "TOKEN.PY", "token.py.", "a.stl/token.py", "a.stl"])
def test_uploaded_code_is_refused_and_never_runs(client, code, name):
    with pytest.raises(RefusedError, match="^a.stl is " if name == "a.stl" else "never runs code"):
        client.token(name, code.read_bytes())
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("design", "key"),
    [
        ('[tokens]\nshapes = ["sources/token.py", "nut"]', "player1.source"),
        ('[tokens]\nshapes = ["{code}", "nut"]', "player1.source"),
        ('[case]\nedit = "sources/token.py"', "case.edit"),
        ('[board]\nedit = "sources/token.stl"', "board.edit"),
    ],
)
def test_a_zip_with_code_opens_and_says_that_the_code_is_not_run(client, code, design, key):
    members = dict.fromkeys(("sources/token.py", "sources/token.stl"), code.read_bytes())
    members["sogo.toml"] = design.format(code=code.as_posix()) + "\n[thread]\npitch = 11"
    client.drop("open", {"set.zip": zipped(members)})
    assert client.values["thread.pitch"] == "11"
    for action in ("verdict", "zip"):
        with pytest.raises(RefusedError, match="never runs code") as refusal:
            client.ask(action)
        assert refusal.value.keys == [key]
    assert not Path("ran").exists()


def test_a_file_that_was_kept_for_another_use_cannot_become_an_edit(client, code):
    members = {"sogo.toml": '[case]\nlogo = "a.svg"', "a.svg": code.read_bytes()}
    client.drop("open", {"set.zip": zipped(members)})
    with pytest.raises(RefusedError, match="never runs code"):
        client.ask("zip", {"case.logo": "", "case.edit": client.values["case.logo"]})
    assert not Path("ran").exists()


def test_a_zip_reaches_nothing_outside_itself(client, block, tmp_path, data_folder):
    (private := tmp_path / "private.stl").write_bytes(block)
    climb = "../" * 12 + tmp_path.relative_to(tmp_path.anchor).as_posix()
    design = f'[tokens]\nshapes = ["{private.as_posix()}", "{climb}/private.stl"]'
    client.drop("open", {"set.zip": zipped({"sogo.toml": design, f"{climb}/planted.stl": block})})
    with pytest.raises(RefusedError, match=r"does not have private\.stl") as refusal:
        client.ask("verdict")
    assert refusal.value.keys == ["player1.source", "player2.source"]
    assert list(tmp_path.iterdir()) == [private]
    assert not list((data_folder / "uploads").rglob("*.stl"))


def test_a_zip_that_unpacks_to_too_much_is_refused(client, monkeypatch):
    monkeypatch.setattr(design_files, "MAX_BYTES", 10_000)
    with pytest.raises(RefusedError, match=r"^set\.zip holds far more"):
        client.drop("open", {"set.zip": zipped({"sogo.toml": " " * 10_001})})


def test_code_that_the_command_line_allowed_runs(small, code):
    with running(small.changed({"tokens.shapes": [code, "nut"]})) as studio:
        client = Client(studio)
        assert client.values["player1.source"].endswith("/token.py")
        assert client.ask("verdict")["checks"]
    assert Path("ran").exists()


def test_uploads_keep_to_the_remix_limits(client, block):
    address = f"/api/upload?drop={'0' * 16}&name=huge.stl"
    with pytest.raises(RefusedError, match=r"^huge\.stl holds 1 GB"):
        client.request("POST", address, headers={"Content-Length": str(MAX_BYTES + 1)})
    with pytest.raises(RefusedError, match=f"^fine.stl has {MAX_TRIANGLES + 1:,} tri"):
        client.token(
            "fine.stl", block[:80] + (MAX_TRIANGLES + 1).to_bytes(4, "little") + block[84:]
        )
    with pytest.raises(RefusedError, match="did not arrive"):
        client.request("POST", "/api/upload?drop=..&name=a.stl", block)


@pytest.mark.parametrize("body", ["", "[1]", "{}", '{"values": {"thread.pitch": 12}}'])
def test_a_request_that_the_page_would_not_make_is_refused(client, body):
    with closing(client.send("POST", "/api/verdict", body)) as connection:
        assert "Reload" in json.load(connection.getresponse())["problems"][0]["text"]


def test_an_upload_is_kept_only_while_a_saved_design_may_need_it(small, client, block, square):
    client.token("unused.svg", square)
    unused = client.values["player1.source"]
    client.token("used.stl", block)
    client.ask("save", id="0" * 16)
    long_ago = time.time() - KEEP_UNUSED_SECONDS - 1
    for home in Path(os.environ["SOGO_CAD_DATA"], "studio/uploads").iterdir():
        os.utime(home, (long_ago, long_ago))
    with running(small) as restarted:
        later = Client(restarted)
        assert later.ask("read", client.values)
        with pytest.raises(RefusedError, match=r"does not have unused\.svg"):
            later.ask("read", {"player1.source": unused})


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("Drache (neu).STL", "Drache (neu).STL"),
        ("../../up.stl", "up.stl"),
        ("C:\\models\\cat.obj", "cat.obj"),
        ("text:a\0\n.svg", "text-a--.svg"),
        ("token.py. ", "token.py"),
        ("~ .a.stl", "a.stl"),
        ("dragon", "dragon.model"),
        ("..", "model.model"),
        ("ü" * 300 + ".stl", "ü" * 60 + ".stl"),
    ],
)
def test_an_upload_keeps_as_much_of_its_name_as_is_safe(sent, kept):
    assert file_name(sent) == file_name(kept) == kept
