"""The zip and the guide, as someone without Python meets them."""

import hashlib
import io
import json
import re
import shutil
import zipfile
from concurrent.futures import Future
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pypdfium2
import pytest
from manifold3d import Manifold
from markdown_it import MarkdownIt
from meshes import one_ring_for_all
from saved_projects import prusa_project

from sogo_cad import Design, build
from sogo_cad.calibration import calibrate
from sogo_cad.cli import main
from sogo_cad.design import presets
from sogo_cad.geometry import Mesh
from sogo_cad.geometry.gauges import block
from sogo_cad.output import render, scenes
from sogo_cad.output.build import pack
from sogo_cad.output.notes.pdf import pdf
from sogo_cad.output.part_files import stl
from sogo_cad.output.pictures import Painter
from sogo_cad.text import markdown

MARKS = ["0.30", "0.35", "0.40", "0.45", "0.50"]
MARKUP = '*A* _b_ `c` #image("d") $e$ <f> [g](h) | ~i~ &amp; @j'
# All at once that adds a file or a sentence.
EVERYTHING = presets.preset("classic") | {
    "board.size": 3,
    "board.poles": "screw-in",
    "board.core": 2,
    "case.text": "Jo",
    "case.accent": "white",
    "tokens.shapes": [
        {"source": "text:A", "accent": "white"},
        {"source": "cap.stl", "supports": True, "fit": "solid", "up": "z"},
    ],
    "tokens.spares": 20,
    "printer.bed": [130, 120, 120],
    "rules.languages": "en,fr",
}


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files_in(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def top(files):
    return sorted({name.partition("/")[0] for name in files})


def words_in(pdf):
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))


def letters(text):
    return re.sub(r"\W", "", text)


@pytest.fixture(scope="module")
def usual(default_set):
    return unzipped(pack(Design()))


@pytest.fixture(scope="module")
def fullest(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, one_ring_for_all():
        patch.chdir(tmp_path_factory.mktemp("project"))
        cap = Manifold.cylinder(12, 9) + Manifold.cylinder(8, 12).translate((0, 0, 12))
        Path("cap.stl").write_bytes(stl(Mesh.of(cap)))
        project = {"printer.project": str(prusa_project())}
        return unzipped(pack(Design().changed(EVERYTHING | project), force=True))


@pytest.fixture(params=["usual", pytest.param("fullest", marks=pytest.mark.slow)])
def any_zip(request):
    return request.getfixturevalue(request.param)


def test_zip_opens_on_the_guide_the_plates_in_order_and_the_card(usual):
    assert top(usual)[:7] == [
        "0-START-HERE.pdf",
        "1-test-print.3mf",
        "2-board.3mf",
        "3-tokens-1-ball.3mf",
        "4-tokens-2-nut.3mf",
        "5-case.3mf",
        "6-rules-en-a4.pdf",
    ]
    guide = usual["PRINTING.md"].decode()
    for number, section in enumerate(guide.split("\n## ")[1:], 1):
        assert section.startswith(f"{number}. ")
        assert f"`{top(usual)[number]}`" in section
    assert guide.index("test print") < guide.index("coupon")


@pytest.mark.slow
def test_fullest_design_has_every_kind_of_file(fullest):
    assert {
        "2-board/2-poles.3mf",
        "3-tokens-1-text-A/3-tokens-1-text-A-plate2.3mf",
        "4-tokens-2-cap/4-tokens-2-cap-plate2-cura.3mf",
        "by-ring/ring-0.35/2-poles.3mf",
        "by-ring/ring-0.35/pole.stl",
        "more/other-slicers/5-case-bambu.3mf",
        "more/pictures/case.png",
        "more/rules/rules-fr-letter.pdf",
        "more/set.3mf",
    } <= set(fullest)
    assert b"swap spools before layer 3" in fullest["PRINTING.md"]
    assert (
        b"after Bambu Studio's *Import geometry only*, turn on *normal*"
        in fullest["more/DETAILS.md"]
    )
    assert b"With a filament changer, first give your slicer **two" in fullest["PRINTING.md"]
    assert b"such as `more/other-slicers/5-case-bambu.3mf`" in fullest["PRINTING.md"]
    assert "sources" in top(fullest)
    assert b"rods of 2 mm steel" in b" ".join(fullest["more/DETAILS.md"].split())


def test_zip_and_guide_are_short_and_plain(any_zip):
    guide = any_zip["PRINTING.md"].decode()
    assert len(top(any_zip)) <= 14
    assert len(guide.split()) <= 650
    assert not re.search(r"confidence|#[0-9a-f]{6}|sogo-cad \w+ -|`sogo-cad| --\w", guide)
    listed = {file["path"] for file in json.loads(any_zip["manifest.json"])["files"]}
    assert listed == set(any_zip) - {"manifest.json"}


def test_pdf_has_the_words_and_the_pictures_of_the_markdown(any_zip):
    html = MarkdownIt().enable("table").render(any_zip["PRINTING.md"].decode())
    start = any_zip["0-START-HERE.pdf"]
    assert letters(words_in(start)) == letters(re.sub("<[^>]*>", "", html))
    pages = pypdfium2.PdfDocument(start)
    images = [o for page in pages for o in page.get_objects() if isinstance(o, pypdfium2.PdfImage)]
    assert len(images) == html.count("<img") >= 6
    assert len(pages) <= 3


def test_every_file_that_the_guide_names_is_where_it_says(any_zip):
    guide = any_zip["PRINTING.md"].decode()
    assert set(re.findall(r"!\[.*?\]\((.*?)\)", guide)) <= set(any_zip)
    folders = dict(re.findall(r"^\| (0\.\d\d) \| `(.*?)`", guide, re.MULTILINE))
    assert len(folders) >= 3
    for paragraph in guide.split("\n\n"):
        places = [f"{f}/" for f in folders.values()] if "in **your ring" in paragraph else [""]
        for name in re.findall(r"`([^`]+\.[3a-z]{2,3})`", paragraph):
            assert all(place + name in any_zip for place in places)


@pytest.mark.usefixtures("without_pictures")
def test_mark_on_a_ring_names_a_folder_with_the_calibrated_parts(usual):
    guide = usual["PRINTING.md"].decode()
    assert all(f"| {mark} | `by-ring/ring-{mark}` |" in guide for mark in MARKS)
    assert all(f"by-ring/ring-{mark}/token-nut.stl" in usual for mark in MARKS)
    assert "**If your ring is 0.50,**" in guide.partition("## 5. Case")[2]
    build(calibrate(Design(), 0.5).design, "out", only=["tokens", "case"], formats=["stl"])
    for name in ("token-ball.stl", "token-nut.stl", "case.stl"):
        fitted = Path("out", name).read_bytes()
        assert usual[f"by-ring/ring-0.50/{name}"] == fitted != usual[f"stl/{name}"]
    assert "## 1. Player 1" in (notes := Path("out/PRINTING.md").read_text("utf-8"))
    assert "test print" not in notes


@pytest.mark.usefixtures("without_pictures")
def test_zip_of_a_calibrated_set_says_how_to_start_on_another_printer():
    files = unzipped(pack(calibrate(Design(), 0.35).design, only=["coupon"], formats=["3mf"]))
    assert b"**On another printer,** start as `more/DETAILS.pdf`" in files["PRINTING.md"]
    assert b"## On another printer" in files["more/DETAILS.md"]
    assert b"sogo-cad calibrate --ring" in files["more/DETAILS.md"]
    assert re.search(r"Print `(.*?)`, and run", files["more/DETAILS.md"].decode())[1] in files


def test_settings_lie_beside_the_stl_files_and_the_spare_pole_has_its_steps(usual):
    settings = usual["stl/SETTINGS.md"].decode()
    assert "| `token-ball.stl` | 32 |" in settings
    assert "| Board | 0.2 mm | 10% |" in settings
    assert "Infill" in words_in(usual["stl/SETTINGS.pdf"])
    assert "`more/spares/pole.3mf`" in usual["PRINTING.md"].decode()
    assert "countersunk" in words_in(usual["more/DETAILS.pdf"])


@pytest.mark.slow
def test_failing_design_says_so_before_anything_else(fullest):
    assert fullest["PRINTING.md"].decode().split("\n\n")[1].startswith("**Do not print")
    assert "overfill the small chamber" in fullest["more/DETAILS.md"].decode()


def test_users_text_stays_text_in_a_pdf():
    page = f"# Title\n\n{markdown(MARKUP)}\n\n| a |\n| - |\n| {markdown(MARKUP)} |\n"
    assert " ".join(words_in(pdf(page, {})).split()) == f"Title {MARKUP} a {MARKUP}"


@pytest.mark.usefixtures("without_pictures")
def test_plain_build_leaves_a_published_folder_as_it_is_and_another_design_clears_it(default_set):
    for words in ([], ["--only", "ring-tokens", "--only", "guide"]):
        assert main(["build", *words]) == 0
    Path("exports/ready-made").mkdir()
    Path("exports/ready-made/travel.zip").write_text("another set")
    Path(".sogo-cad.json").unlink()
    before = files_in("exports")
    assert {"PRINTING.pdf", "by-ring/ring-0.35/tokens-1-ball.3mf"} <= set(before)
    assert sum("/" not in name for name in before) <= 20
    assert main(["build"]) == 0
    assert files_in("exports") == before

    assert main(["build", "--token", "nut"]) == 0
    assert [path.name for path in Path("exports").glob("*/*.zip")] == ["travel.zip"]
    assert not Path("exports/PRINTING.pdf").exists()
    assert not Path("exports/by-ring").exists()
    assert "by-ring" not in Path("exports/PRINTING.md").read_text("utf-8")


def test_unpacked_zip_is_continued_and_then_laid_out_as_a_build(usual, default_set):
    for name, data in usual.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
    assert main(["build", "--only", "case", "--out", "."]) == 0
    gone = {name for name in usual if not name.startswith("by-ring")} - set(files_in("."))
    assert {name for name in gone if not re.search(r"case|DETAILS|\.pdf", name)} == set()
    assert {"0-START-HERE.pdf", "5-case.3mf", "stl/case.stl"} <= gone
    guide = Path("PRINTING.md").read_text("utf-8")
    assert "`2-board.3mf`" in guide
    assert "`case.3mf`" in guide

    assert main(["build", "--out", "."]) == 0
    after = files_in(".")
    extra = {name for name in set(after) - set(files_in(default_set)) if "by-ring" not in name}
    pictures = {"pictures/plate-pole.png", "pictures/plates.png"}
    assert extra == {".sogo-cad.json", "pole.3mf", "pole.stl", *pictures}
    ring = "by-ring/ring-0.40"
    assert after[f"{ring}/tokens-2-nut.3mf"] == usual[f"{ring}/4-tokens-2-nut.3mf"]


def test_flat_folder_of_release_0_1_keeps_its_parts_and_gets_no_duplicates(default_set):
    Path("exports").mkdir()
    old = ["board.3mf", "board-cura.3mf", "coupon.3mf", "coupon-pole.stl", "coupon-pole.step"]
    old += ["tokens-1-ball-clearance-0.49.3mf", "plates.png"]
    for name in old:
        Path("exports", name).write_text(name)
    files = [{"path": name, "sha256": hashlib.sha256(name.encode()).hexdigest()} for name in old]
    manifest = json.loads((default_set / "manifest.json").read_text()) | {"files": files}
    for plate in manifest["estimate"]["plates"]:
        del plate["plate"]
    Path("exports/manifest.json").write_text(json.dumps(manifest))
    assert main(["build", "--only", "tokens"]) == 0
    assert all(Path("exports", name).read_text() == name for name in old)
    guide = Path("exports/PRINTING.md").read_text("utf-8")
    assert "In Cura, open `board-cura.3mf`" in guide
    assert f"{manifest['estimate']['grams']:.0f} g" in guide
    assert main(["build", "--out", "exports"]) == 0
    after = files_in("exports")
    assert after.pop("coupon/coupon-pole.step") == b"coupon-pole.step"
    assert set(after) == set(files_in(default_set))


@pytest.mark.usefixtures("without_pictures")
def test_board_with_a_swap_of_spools_is_not_kept_for_one_without(default_set):
    shutil.copytree(default_set, "out")
    design = Design().changed({"board.accent": "red"})
    build(design, "out", only=["tokens"])
    assert not Path("out/board.3mf").exists()
    build(design, "out", only=["board"])
    # The plate is 6 mm thick, in layers of 0.2 mm.
    assert "before layer 31**, after 6 mm" in Path("out/PRINTING.md").read_text("utf-8")


@pytest.mark.usefixtures("without_pictures")
def test_edited_parts_get_their_pictures(default_set):
    Path("dent.py").write_text(
        "import cadquery as cq\n"
        "def edit(part, size):\n"
        "    return part.cut(cq.Workplane().circle(5).extrude(0.4))\n"
    )
    edits = {"case.edit": "dent.py", "board.edit": "dent.py", "board.size": 3}
    design, drawn = Design().changed(edits), Future()
    drawn.set_result((default_set / "preview.png").read_bytes())
    with patch.object(Painter, "paint", return_value=drawn):  # the next test looks at the scene
        build(design, "out", only=["board", "case"], formats=["stl"], allow_code=True)
    assert {"board.png", "case.png"} <= set(files_in("out")) - set(files_in(default_set))


def test_picture_of_an_edited_part_shows_each_of_its_six_sides():
    (group,) = scenes.from_both_sides(Mesh.of(block((0, 1), (0, 1), (0, 1))), "#ffffff")
    for side in np.vstack([np.eye(3), -np.eye(3)]):
        assert max(pose[:3, :3] @ side @ render.TOWARDS_CAMERA for pose in group.poses) > 0.25
