import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from meshes import no_pictures

from sogo_cad import Design, build
from sogo_cad import cache as cache_module
from sogo_cad.geometry import Cache
from sogo_cad.geometry.lettering import FONT
from sogo_cad.output.card import token_pictures
from sogo_cad.output.inputs import sheet_inputs
from sogo_cad.parts import recipes
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.sheets import Sheets

OTHER_VALUES = {
    "tokens.circle": "height",
    **dict.fromkeys(("thread.starts", "board.size", "tokens.spares"), 5),
    **dict.fromkeys(("tokens.materials", "printer.material"), "petg"),
    **dict.fromkeys(("rules.title", "rules.owner", "tokens.colors"), "red"),
    "tokens.shapes": "nut",
    "case.wall": 2,
    "board.poles": "screw-in",
    "board.core": 3,
    "case.style": "open",
    **dict.fromkeys(("board.color", "case.color", "case.accent", "case.text"), "red"),
    "board.accent": "red",
    **dict.fromkeys(("case.font", "rules.font"), str(FONT)),
    "tokens.infill": 20,
    **dict.fromkeys(("board.edit", "case.edit", "case.logo"), "mine.py"),
    "rules.languages": "de",
    "rules.papers": "a4",
    "printer.speed": "fast",
    "printer.max_layer_height": 0.3,
    "printer.origin": [5, 5],
    "printer.excluded": [[0, 0, 5, 5]],
    "printer.project": "mine.3mf",
    "printer.name": "prusa-mini",
    "printer.bed": [300, 300, 300],
}


def unreachable():
    raise AssertionError("the cache missed")


def test_entry_depends_on_inputs_and_code(tmp_path, monkeypatch):
    cache = Cache(tmp_path)
    assert cache.data(("a", 0.1), lambda: b"one") == b"one"
    assert Cache(tmp_path).data(("a", 0.1), unreachable) == b"one"
    assert cache.get(("a", 0.1 + 1e-12)) is None
    monkeypatch.setattr(cache_module, "_code", lambda: b"another release")
    assert cache.get(("a", 0.1)) is None


def test_code_digest_follows_the_kernels_version(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (installed := tmp_path / "cadquery_ocp-7.9.dist-info").mkdir()
    before = cache_module._code.__wrapped__()
    assert cache_module._code.__wrapped__() == before
    installed.rename(tmp_path / "cadquery_ocp-8.0.dist-info")
    assert cache_module._code.__wrapped__() != before


@pytest.mark.parametrize("damage", [lambda d: b"", lambda d: d[:-1], lambda d: d[:-1] + b"?"])
def test_damaged_entry_is_made_again(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.put("key", b"value")
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.data("key", lambda: b"value") == b"value"
    assert cache.data("key", unreachable) == b"value"


def test_folder_that_cannot_be_written_is_only_a_miss(tmp_path):
    (tmp_path / "file").write_text("")
    assert Cache(tmp_path / "file" / "cache").data("key", lambda: b"value") == b"value"


def test_size_is_bounded_by_dropping_the_least_recently_used(tmp_path):
    (tmp_path / "holiday.jpg").write_bytes(bytes(9000))
    cache = Cache(tmp_path, limit=3500)
    for number in range(3):
        cache.put(number, bytes(1000))
        os.utime(tmp_path / cache_module._name(number), (number, number))
    cache.get(0)
    cache.put(3, bytes(1000))
    assert [cache.get(number) is not None for number in range(4)] == [True, False, True, True]
    assert (tmp_path / "holiday.jpg").exists()


def test_builds_at_once_never_see_half_an_entry(tmp_path):
    def work(number):
        value = bytes([number % 5]) * 200_000
        return Cache(tmp_path, limit=700_000).data(number % 5, lambda: value) == value

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(200)))


@pytest.mark.parametrize(
    ("changes", "remade"),
    [({"board.infill": 33}, set()), ({"thread.clearance": 0.41}, {"coupon"})],
)
def test_only_parts_whose_inputs_changed_are_made_again(default_set, monkeypatch, changes, remade):
    made, make = set(), recipes._checked_mesh

    def counted(name, recipe):
        made.add(name.split("-")[0])
        return make(name, recipe)

    monkeypatch.setattr(recipes, "_checked_mesh", counted)
    with no_pictures():
        build(Design().changed(changes), "out", only=["board", "case", "coupon"], formats=["stl"])
    assert made == remade


@pytest.mark.parametrize("key", PARAMETERS)
def test_sheets_follow_from_nothing_but_their_cache_key(key):
    parameter = PARAMETERS[key]
    value = OTHER_VALUES.get(key) or (parameter.default or 0) + parameter.limits[1] / 100
    default, other = Design(), Design().changed({key: value})
    assert other != default
    if sheet_inputs(other) == sheet_inputs(default):
        assert english_sheet(other) == english_sheet(default)
    else:
        assert key != "thread.clearance"


def english_sheet(design):
    cache = Cache.usual()
    return Sheets(design, cache, ["en"], ["a4"]).pdfs(token_pictures(design, cache))
