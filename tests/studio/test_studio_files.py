"""What goes in and comes out: tokens, logos, projects, sliced files, designs and zips."""

import base64
import hashlib
import io
import json
import subprocess
import zipfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image, ImageDraw
from remixing import stripped
from studio_client import Client, RefusedError, running, unzipped, zipped

from sogo_cad.calibration import blank_rows, calibrate, read_reading
from sogo_cad.cli import main
from sogo_cad.design import Design
from sogo_cad.design.file import to_toml
from sogo_cad.geometry.lettering import FONT
from sogo_cad.output.build import pack
from sogo_cad.studio.fields import ANSWERS, READINGS

pytestmark = pytest.mark.usefixtures("without_pictures")

FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "format-1"


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def png_of_a_disc():
    image, data = Image.new("L", (80, 80), 255), io.BytesIO()
    ImageDraw.Draw(image).ellipse((5, 5, 75, 75), 0)
    image.save(data, "PNG")
    return data.getvalue()


@pytest.mark.slow
def test_the_zip_is_that_of_the_command_line_and_holds_all_that_rebuilds_it(
    client, block, studio, small
):
    """With two models of one name, as from two downloads."""
    narrow = trimesh.creation.box((19, 19, 20)).export(file_type="stl")
    client.token("Würfel.stl", block)
    client.token("Würfel.stl", narrow, "player2")
    # Calibrated, so that the zip needs no tokens for each ring.
    client.values |= {"board.infill": "20", "printer.thread_error": "0", "rules.languages": ["en"]}
    data = client.ask("zip")
    files = unzipped(data)
    stored = (files["sources/Würfel.stl"], files["sources/2/Würfel.stl"])
    assert stored == tuple(stripped("own.stl", model).data for model in (block, narrow))
    board, case, token = (
        trimesh.load_mesh(io.BytesIO(files[f"stl/{name}.stl"]), "stl")
        for name in ("board", "case", "token-Würfel")
    )
    assert all(mesh.is_volume for mesh in (board, case, token))
    assert board.extents == pytest.approx(small.dimensions.board.extents, abs=0.01)
    assert token.extents == pytest.approx([20, 20, 17], abs=0.1)
    assert token.euler_number == 0  # one hole goes through it
    assert not any(b"uploads" in content for content in files.values())
    assert client.ask("toml")["expects"] == ["Würfel.stl", "2/Würfel.stl"]

    zipfile.ZipFile(io.BytesIO(data)).extractall("set")
    assert pack(Design.load("set/sogo.toml")) == data
    with chdir("set"):
        assert main(["build", "--out", "../again"]) == 0
    again = files_in("again")
    parts = [name for name in again if name.endswith((".stl", ".3mf", ".pdf"))]
    assert {"token-Würfel.stl", "token-Würfel-2.stl"} < set(parts)
    paths = {file["name"]: file["path"] for file in json.loads(files["manifest.json"])["files"]}
    assert all(again[name] == files[paths[name]] for name in parts)

    other = Client(studio)
    other.drop("open", {"sogo-set.zip": data})
    assert other.ask("zip") == data


@pytest.mark.usefixtures("one_ring")
def test_the_zip_of_an_untested_set_has_tokens_for_each_ring_that_the_page_offers(client):
    client.values["rules.languages"] = ["en"]
    files, coupon = unzipped(client.ask("zip")), client.ask("read")["coupon"]
    assert coupon["rings"] == ["0.30", "0.35", "0.40", "0.45", "0.50"]
    assert coupon["next"]["isInZip"]
    for ring in coupon["rings"]:
        tokens = (
            f"by-ring/ring-{ring}/{name}.3mf" for name in ("3-tokens-1-ball", "4-tokens-2-nut")
        )
        assert {*tokens, f"stl/coupon-ring-{ring}.stl"} < set(files)


def test_a_zip_that_was_packed_again_in_a_folder_opens_with_its_font(client):
    design = '[tokens]\nshapes = [{ source = "text:B", font = "sources\\\\f.ttf" }, "nut"]'
    members = {"My set/sogo.toml": design, "My set/sources/f.ttf": FONT.read_bytes()}
    client.drop("open", {"set.zip": zipped({"__MACOSX/My set/._sogo.toml": b"\0", **members})})
    assert client.ask("toml")["expects"] == ["f.ttf"]
    assert client.design().tokens.shapes[0].text == "B"


@pytest.mark.parametrize("path", sorted(FIRST_RELEASE.rglob("*.toml")), ids=lambda path: path.name)
def test_a_design_of_the_first_release_opens_whole(client, path):
    stored = Design.load(path)
    files = {file.name: file.read_bytes() for file in (path, *stored.files) if file.exists()}
    client.drop("open", files)
    with running(stored) as started:
        expected = Client(started).values

    def without_folders(values):
        return {key: str(value).rpartition("/")[2] for key, value in values.items()}

    assert without_folders(client.values) == without_folders(expected)


def test_a_sogo_toml_alone_asks_for_its_model_and_keeps_that_models_settings(client, block):
    text = '[tokens]\nshapes = [{ source = "cat.stl", fit = "solid", rotate = 15 }, "nut"]'
    client.drop("open", {"sogo (1).toml": text.encode("utf-16")})
    with pytest.raises(RefusedError, match=r"does not have cat\.stl\. Drop that file here"):
        client.ask("read")
    client.token("cat.stl", block)
    assert client.design().tokens.shapes[0].rotate == 15
    client.drop("open", {"sogo.toml": text.encode()})  # the model is at hand now
    assert client.ask("toml")["expects"] == ["cat.stl"]


def test_a_remix_of_the_first_release_keeps_its_shape_when_its_model_is_dropped(client, block):
    entry = f'{{ source = "cat.stl", sha256 = "{hashlib.sha256(block).hexdigest()}" }}'
    client.drop("open", {"sogo.toml": f'[tokens]\nshapes = [{entry}, "nut"]'.encode()})
    client.token("cat.stl", block)
    shape = client.design().tokens.shapes[0]
    assert (shape.fit, shape.up) == ("solid", "z")


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("set.zip", zipped({"sogo.toml": "format = 1"})[:40], "^set.zip is cut off"),
        ("set.zip", zipped({"cat.stl": ""}), "no design in set.zip"),
        ("cat.stl", b"solid", "drop the file on a player"),
        ("sogo.toml", b"[thread", "^sogo.toml is not valid TOML"),
        ("sogo.toml", b"format = 3", "newer sogo-cad"),
    ],
    ids=["cut zip", "zip without a design", "model", "cut design", "newer design"],
)
def test_what_is_no_design_is_refused(client, name, content, said):
    with pytest.raises(RefusedError, match=said):
        client.drop("open", {name: content})


@pytest.mark.parametrize("name", ["cut.stl", "cut.obj", "cut.step", "cut.svg", "cut.png"])
def test_half_a_file_is_refused_and_not_kept(client, square, data_folder, name):
    import cadquery as cq

    ball = trimesh.creation.icosphere(1, 10)
    cq.exporters.export(cq.Workplane().box(20, 20, 20), "box.step")
    whole = {
        "cut.stl": ball.export(file_type="stl_ascii").encode(),
        "cut.obj": ball.export(file_type="obj").encode(),
        "cut.step": Path("box.step").read_bytes(),
        "cut.svg": square,
        "cut.png": png_of_a_disc(),
    }[name]
    with pytest.raises(RefusedError, match=f"^{name} "):
        client.token(name, whole[: len(whole) // 2])
    assert not list(data_folder.rglob(name))


def test_a_revised_file_keeps_its_settings_and_another_file_does_not(client, block):
    client.token("block.stl", block)
    settings = {"player1.fit": "solid", "player1.rotate": "30", "player1.name": "mine"}
    client.values |= settings
    first = client.values["player1.source"]
    client.token("block.stl", trimesh.creation.box((19, 19, 20)).export(file_type="stl"))
    assert client.values["player1.source"] != first
    assert settings.items() <= client.values.items()
    client.token("other.stl", block)
    assert client.design().tokens.shapes[0].to_data() == "other.stl"


def test_a_file_can_be_dropped_while_other_fields_are_wrong(client, block):
    client.values |= {"thread.pitch": "x", "player1.scale": "y"}
    client.token("block.obj", block)
    assert (client.values["thread.pitch"], client.values["player1.scale"]) == ("x", "1")
    (warning,) = client.ask("verdict", {"thread.pitch": "10"})["warnings"]
    assert warning["text"].startswith("block.obj is read as STL")


def test_a_gltf_model_is_dropped_with_its_buffers(client):
    files = trimesh.exchange.gltf.export_gltf(trimesh.creation.box((20, 20, 20)))
    assert any(name.endswith(".bin") for name in files)
    client.drop("token", files, player="player1")
    assert client.ask("verdict")["ok"]


def test_each_look_of_a_drawing_is_the_token_that_choosing_it_gives(client, square):
    client.token("square.svg", square)
    client.values["player1.accent"] = "red"
    looks = client.ask("looks", player="player1")["looks"]
    assert [look["title"] for look in looks] == ["Relief", "Solid"]
    for look in looks:
        picture = client.ask("portrait", look["changes"], player="player1")["groups"]
        built = client.ask("view", look["changes"], view="Tokens")["groups"][:-1]
        assert [group["mesh"] for group in picture] == [group["mesh"] for group in built]
        assert picture[-1]["color"] == [255, 0, 0]
        assert client.ask("looks", look["changes"], player="player1")["looks"] == looks


def test_a_solid_that_the_mount_would_swallow_is_no_look(client):
    client.token("stick.stl", trimesh.creation.box((4, 3, 20)).export(file_type="stl"))
    looks = client.ask("looks", {"player1.up": "z"}, player="player1")["looks"]
    assert {look["changes"]["player1.fit"] for look in looks} == {"relief"}


def test_a_logo_and_a_name_go_on_the_case(client, block):
    with pytest.raises(RefusedError, match="A logo is one picture"):
        client.drop("logo", {"block.stl": block})
    client.drop("logo", {"disc.png": png_of_a_disc()})
    *_, case, inlay = client.ask("view", {"case.accent": "red"}, view="Case")["groups"]
    assert inlay["shade"] < case["shade"]  # or white letters would look dark grey
    width, depth, _ = np.ptp(client.mesh(inlay["mesh"])[0], axis=0)
    assert (inlay["color"], inlay["poses"]) == ([255, 0, 0], case["poses"])
    assert min(width, depth) > 30


def test_a_font_is_taken_for_the_name_if_it_has_its_letters(client, block):
    with pytest.raises(RefusedError, match="A font is one"):
        client.drop("font", {"block.stl": block}, key="case.font")
    client.values["case.text"] = "\u0378"
    with pytest.raises(RefusedError, match="which no font"):
        client.drop("font", {"mine.ttf": FONT.read_bytes()}, key="case.font")
    client.values["case.text"] = ""
    client.drop("font", {"mine.ttf": FONT.read_bytes()}, key="case.font")
    assert client.values["case.font"].endswith("/mine.ttf")


def test_a_project_gives_the_printer_and_its_secrets_are_not_kept(client, data_folder):
    config = {
        "printer_model": "Bambu Lab A1 mini",
        "printable_area": ["0x0", "180x0", "180x180", "0x180"],
        "printable_height": "180",
        "nozzle_diameter": ["0.6"],
        "layer_height": "0.25",
        "filament_type": ["PETG"],
        "machine_start_gcode": "G28",
        "print_host": "printer.test",
        "printhost_apikey": "SECRET",
        **dict.fromkeys(("printer_settings_id", "print_settings_id"), "Mine"),
        "filament_settings_id": ["Mine"],
    }
    project = zipped({"Metadata/project_settings.config": json.dumps(config)})
    client.drop("project", {"mine.3mf": project})
    printer = client.design().printer
    assert (printer.name, printer.nozzle, printer.material) == ("bambu-a1-mini", 0.6, "petg")
    design = '[printer]\nproject = "mine.3mf"'
    client.drop("open", {"set.zip": zipped({"sogo.toml": design, "mine.3mf": project})})
    (kept,) = files_in(data_folder / "uploads").values()
    assert b"Mine" in kept
    assert b"SECRET" not in kept
    design = '[printer]\nproject = "slicer-settings.json"'
    client.drop("open", {"set.zip": zipped({"sogo.toml": design, "slicer-settings.json": kept})})
    assert client.values["printer.project"].endswith("/Mine.json")


def test_the_ring_and_the_readings_give_the_design_that_calibrate_gives(client, small):
    assert client.design({"coupon.ring": "0.50"}) == calibrate(small, 0.5).design != small
    size = small.dimensions.coupon
    typed = {name: f"{float(nominal):.2f}" for name, nominal, _ in blank_rows(size)}
    typed |= {"hole diameter 1": "7,7", "hole diameter 2": "7.7 mm"}
    client.values |= {READINGS[name]: text for name, text in typed.items()}
    client.values |= client.ask("read")["changes"]
    readings = [read_reading(name, text, size) for name, text in typed.items()]
    assert client.design() == calibrate(small, None, readings).design
    assert client.design().printer.hole_error == pytest.approx(-0.3, abs=0.06)
    assert "--" not in " ".join(client.values["coupon"]["findings"])
    assert "changes" not in client.ask("read")


def test_calipers_alone_never_lower_a_clearance_that_was_raised_after_the_download(client):
    client.values["coupon"] = {"printed": client.ask("read")["coupon"]["next"]["sizes"]}
    design = client.design({"thread.clearance": "0.7", "coupon.hole_diameter_1": "8"})
    assert design.thread.clearance == 0.7


def test_a_coupon_of_other_sizes_is_read_as_printed_and_does_not_count_as_a_test(client, small):
    client.values["coupon"] = {"printed": client.ask("read")["coupon"]["next"]["sizes"]}
    client.values |= {"tokens.height": "20", "coupon.ring": "0.45", "coupon.ring_1_height": "17.1"}
    client.values |= client.ask("read")["changes"]
    assert client.ask("read")["coupon"]["differing"] == ["tokens.height"]
    design = client.design()
    assert design.calibration.coupon == small.tested
    assert design.calibration.readings[0].nominal == 17
    assert design.thread.clearance > 0.55
    assert not design.is_calibrated


def test_a_record_from_the_command_line_opens_whole_and_can_be_corrected(client, small):
    typed = [("hole diameter 1", "7.8"), ("Token 7 height", "17.1"), ("hole diameter 1", "7.9")]
    readings = [read_reading(*each, small.dimensions.coupon) for each in typed]
    fitted = calibrate(small, 0.45, readings).design
    client.drop("open", {"sogo.toml": to_toml(fitted.to_data()).encode()})
    shown = {key: client.values[key] for key in ANSWERS if client.values[key]}
    assert shown == {"coupon.ring": "0.45", "coupon.hole_diameter_1": "7.8", "coupon.sheet": "on"}
    assert client.design() == fitted
    assert client.design({"coupon.ring": "0.35"}) == calibrate(fitted, 0.35).design
    assert client.design({"coupon.sheet": ""}) == calibrate(small, 0.45, readings[:1]).design


def test_each_wrong_answer_is_named(client):
    typed = {"coupon.ring": "0.42", "coupon.hole_diameter_1": "80", "coupon.foot_height": "two"}
    for action in ("read", "toml", "zip"):
        with pytest.raises(
            RefusedError, match=r"(?s)no ring 0\.42.*Is it 8\?.*not a length"
        ) as refusal:
            client.ask(action, typed)
        assert refusal.value.keys == list(typed)


def test_a_design_opens_with_its_wrong_values_and_says_what_no_field_can_hold(client, block):
    text = """
        board = { size = 3, infill = 400, poles = "Screw in", colour = "red" }
        printer = { name = "Bambu Lab P1S", material = "wood", bed = [200, 200, 180] }
        rules.papers = "A4"
        tokens.colors = ["Teal", "tael"]
        tokens.shapes = [{ source = "cat.stl", scale = 9, up = "+Y", size = 2 }, "Nut"]
        calibration.ring = "tight"
    """
    answer = client.drop("open", {"sogo.toml": text.encode(), "cat.stl": block})
    said = [cause.split()[:2] for cause in answer["leftOut"]]
    assert said == [["board.colour", "is"], ["tokens.shapes.size", "is"], ["Its", "[calibration]"]]
    with pytest.raises(RefusedError) as refusal:
        client.ask("read")
    mended = {"player1.scale": "1", "player2.color": "red"}
    mended |= {"board.infill": "40", "printer.material": "abs"}
    assert refusal.value.keys == list(mended)
    assert [client.values[key] for key in mended] == ["9", "tael", "400", "wood"]
    design = client.design(mended)
    assert (design.board.poles, design.printer.name) == ("screw-in", "bambu-p1s")
    assert (design.printer.bed, design.rules.papers) == ((200, 200, 180), ("a4",))
    assert design.tokens.shapes[0].to_data() == {"source": "cat.stl", "up": "y"}
    assert design.thread.diameter == 10  # the file has no format, so it is of the classic set


def test_the_coupon_comes_by_itself_even_if_the_set_would_not_work(client):
    client.values["printer.friction"] = "2"
    assert client.ask("verdict")["isHopeless"]
    files = unzipped(client.ask("zip", coupon=True))
    assert b"click that number in the studio" in files["PRINTING.md"]
    assert b"in the studio, raise *Clearance*" in files["more/DETAILS.md"]
    names = set(files)
    assert {"0-START-HERE.pdf", "1-test-print.3mf"} <= names
    assert not names & {"stl/board.stl", "stl/case.stl"}


def test_sliced_files_are_verified(client, prusa_slicer):
    nut = client.ask("view", view="Tokens")["groups"][-1]
    trimesh.Trimesh(*client.mesh(nut["mesh"])).export("nut.stl")
    options = ["--layer-height=0.2", "--first-layer-height=0.2", "--xy-size-compensation=0.2"]
    options += ["--seam-position=rear"]  # far quicker than aligned
    command = [prusa_slicer, "-g", "nut.stl", "-o", "nut.gcode", *options]
    subprocess.run(command, check=True, capture_output=True)
    result = client.drop("verify", {"nut.gcode": Path("nut.gcode").read_bytes()})
    assert (result["ok"], result["verdict"]) == (False, "Do not print nut.gcode.")
    assert "moved out by 0.2" in result["findings"][0]
    assert "sogo-cad" not in result["findings"][0]
    gcode = Path("nut.gcode").read_bytes()
    findings = client.drop("verify", {"a.gcode": gcode, "b.gcode": gcode})["findings"]
    assert findings == [f"{n}.gcode: {text}" for n in "ab" for text in result["findings"]]
    assert base64.b64decode(result["picture"].partition(",")[2]).startswith(b"\x89PNG")
    with pytest.raises(RefusedError, match=r"^notes\.gcode"):
        client.drop("verify", {"notes.gcode": b"Dear printer"})
