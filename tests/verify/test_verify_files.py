"""`sogo-cad verify`: the command, the kinds of file, and files that are wrong or damaged."""

import gzip
import importlib.util
import io
import json
import random
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from manifold3d import Manifold
from meshes import part_mesh
from PIL import Image
from planted import DESIGN, FLAGS, causes, figures, moved, verified
from spoiling import mapped

from sogo_cad import build
from sogo_cad.cli import main
from sogo_cad.geometry import Mesh
from sogo_cad.problems import InputError
from sogo_cad.slicers import gcode
from sogo_cad.slicers import print_files as files
from sogo_cad.verify import picture
from sogo_cad.verify.verify import verify

FEATURES = {
    b"External perimeter": b"Outer wall",
    b"Overhang perimeter": b"Overhang wall",
    b"Perimeter": b"Inner wall",
    b"Internal infill": b"Sparse infill",
    b"Solid infill": b"Internal solid infill",
}
BAMBU_HEADER = b"""; BambuStudio 02.05.00.66
; model printing time: 20m 0s; total estimated time: 1h 2m 5s
; total filament weight [g] : 2.25,0.25
; extruder_offset = 0x2
; filament_shrink = 100%,100%
; printable_area = 0x0,256x0,256x256,0x256
; xy_contour_compensation = 0
; xy_hole_compensation = 0
"""


def as_orca(prusa):
    """PrusaSlicer's moves under OrcaSlicer's comments. Neither it nor Bambu Studio runs here."""
    body = prusa.partition(b"; prusaslicer_config")[0]
    return re.sub(rb"(?<=;TYPE:).*", lambda name: FEATURES.get(name[0], name[0]), body)


def as_bambu(prusa):
    body = as_orca(prusa).partition(b"; filament used")[0]
    for old, new in (
        (b";TYPE:", b"; FEATURE: "),
        (b";LAYER_CHANGE", b"; CHANGE_LAYER"),
        (b";WIDTH:", b"; LINE_WIDTH: "),
        (b";HEIGHT:", b"; LAYER_HEIGHT: "),
    ):
        body = body.replace(old, new)
    return BAMBU_HEADER + body + b"; EXECUTABLE_BLOCK_END\n"


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in members.items():
            zipped.writestr(name, data)
    return buffer.getvalue()


def mirrored(text):
    return mapped(text, b"X", lambda x: 200 - x)


def run(capsys, data, *words, name="plate.gcode"):
    Path(name).write_bytes(data)
    status = main(["verify", name, *words])
    return status, *capsys.readouterr()


def test_sound_gcode_exits_0_with_time_filament_and_a_picture(capsys, one_token):
    status, out, _ = run(capsys, one_token, "--json", *FLAGS)
    result = json.loads(out)
    assert (status, result["ok"], result["warnings"]) == (0, True, [])
    (plate,) = result["plates"]
    assert [(part["name"], part["count"]) for part in plate["parts"]] == [("token-ball", 1)]
    grams = float(re.search(rb"filament used \[g\] = (.*)", one_token)[1])
    minutes, seconds = re.search(rb"\(normal mode\) = (\d+)m (\d+)s", one_token).groups()
    assert result["grams"] == pytest.approx(grams, abs=0.05)
    assert result["seconds"] == 60 * int(minutes) + int(seconds)

    # Along every ray from the axis: the pole, a gap, and then the token.
    pixels = np.array(Image.open(result["picture"]).convert("RGB"))
    pole, token = (
        (pixels == tuple(bytes.fromhex(color[1:]))).all(axis=2)
        for color in (picture.POLE, picture.TOKEN)
    )
    middle = picture.SIDE // 2
    for ray in (np.s_[middle, middle:], np.s_[middle::-1, middle], np.s_[middle, middle::-1]):
        assert 10 < np.flatnonzero(token[ray])[0] - np.flatnonzero(pole[ray])[-1] < 40


def test_a_finding_exits_1_and_says_what_to_change(capsys, one_token):
    status, out, _ = run(capsys, mirrored(one_token), *FLAGS, "--picture", "layer.png")
    assert status == 1
    assert out.split("\n")[1] == "Do not print plate.gcode. Mend this first:"
    for words in ("1 x token-ball", "left-handed", "Undo Mirror"):
        assert words in " ".join(out.split())
    assert "lead of the thread" not in out
    assert (
        "lead of the thread"
        in run(capsys, one_token, *FLAGS, "--picture=layer.png", "--verbose")[1]
    )
    assert sorted(path.name for path in Path().glob("[!.]*")) == ["layer.png", "plate.gcode"]


@pytest.mark.usefixtures("without_pictures")
def test_the_design_is_the_last_builds_unless_config_names_one(capsys, one_token):
    def compared_with(*words):
        status, out, _ = run(capsys, one_token, "--json", *words)
        assert status == 0
        return Path(json.loads(out)["design"]).as_posix()

    build(DESIGN, only=["mount"], formats=["stl"])
    assert compared_with() == "exports/manifest.json"
    Path("sogo.toml").write_text("[board]\nsize = 3\npole_spacing = 24\n[tokens]\nheight = 14\n")
    assert compared_with("--config", "sogo.toml") == "sogo.toml"


def test_every_plate_of_an_archive_is_judged(capsys, one_token, prusa):
    block = prusa.meshes([Mesh.of(Manifold.cube((9, 9, 2)))])
    plates = {10: mirrored(one_token), 2: one_token, 3: block}
    data = archive({f"Metadata/plate_{n}.gcode": as_bambu(text) for n, text in plates.items()})
    status, out, err = run(capsys, data, "--json", *FLAGS, name="set.gcode.3mf")
    result = json.loads(out)
    assert status == 1
    assert [(p["name"], p["ok"], len(p["parts"])) for p in result["plates"]] == [
        ("set.gcode.3mf, plate 2", True, 1),
        ("set.gcode.3mf, plate 3", True, 0),
        ("set.gcode.3mf, plate 10", False, 1),
    ]
    assert "plate 3: This plate holds none" in err
    assert result["verdict"] == "Do not print set.gcode.3mf, plate 10."
    assert (result["seconds"], result["grams"]) == (3 * 3725, 7.5)
    assert {plate["slicer"] for plate in result["plates"]} == {"Bambu Studio"}


@pytest.mark.parametrize(
    "saved",
    [
        as_orca,
        as_bambu,
        gzip.compress,
        lambda text: archive({"/3D/model.gcode": text}),
        lambda text: text.decode().replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.decode().encode("utf-16"),
        lambda text: gzip.compress(text.decode().encode("utf-16-le")),
        lambda text: mapped(text, b"Z", lambda z: z + 0.15),
    ],
    ids=["orca", "bambu", "gzip", "ufp", "windows", "utf-16", "utf-16-gzip", "z-offset"],
)
def test_the_same_moves_measure_the_same_in_any_form(one_token, saved):
    (plain,), (other,) = (
        verified(data).plates[0].inspection.parts for data in (one_token, saved(one_token))
    )
    assert figures(other) == pytest.approx(figures(plain))


def test_binary_gcode_is_decoded_or_else_explained(capsys, one_token, monkeypatch):
    pybgcode = pytest.importorskip("pybgcode")
    Path("plain.gcode").write_bytes(one_token)
    source, target = pybgcode.open("plain.gcode", "rb"), pybgcode.open("made.bgcode", "wb")
    result = pybgcode.from_ascii_to_binary(source, target, pybgcode.get_config())
    pybgcode.close(source)
    pybgcode.close(target)
    binary = Path("made.bgcode").read_bytes()
    assert (result, binary[:4]) == (pybgcode.EResult.Success, b"GCDE")
    assert run(capsys, binary, *FLAGS)[0] == 0

    status, _, err = run(capsys, binary[:5000] + b"damage" + binary[5006:], *FLAGS)
    assert (status, "cannot be decoded" in err) == (2, True)
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name == "pybgcode" else find_spec(name)
    )
    status, _, err = run(capsys, binary, *FLAGS)
    assert (status, "turn off Printers > General > Supports binary G-code" in err) == (2, True)


@pytest.mark.parametrize(
    ("shrink", "expected"), [(99.4, []), (99, ["scale"])], ids=["as ABS", "too much"]
)
def test_making_up_for_shrinkage_is_sound_within_reason(one_token, shrink, expected):
    text = as_bambu(one_token).replace(b"100%,100%", b"%g%%" % shrink)
    for axis in (b"X", b"Y"):
        text = mapped(text, axis, lambda value: value * 100 / shrink)
    result = verified(text)
    assert causes(result) == expected
    if expected:
        assert "filament_shrink = 99%" in result.findings[0].advice
    else:
        assert "after cooling" in result.warnings[0]


def test_shrinkage_and_flow_are_those_of_the_filament_in_use(one_token):
    stated = b"100%,99.4%\n; filament_diameter = 1.75,1.75\n; filament_flow_ratio = 1.5,1"
    text = as_bambu(one_token).replace(b"100%,100%", stated)
    for axis in (b"X", b"Y"):
        text = mapped(text, axis, lambda value: value / 0.994)
    for second in (b"T1\n", b"\n; filament: 2\n"):
        assert causes(verified(second + text)) == []
    assert causes(verified(text)) == ["scale"]


def test_ultimakers_own_shrinkage_compensation_is_sound(cura):
    """As in Cura 5.0's profile for PETG on the S5."""
    nut = moved(part_mesh("nut", DESIGN), scale=(1.005, 1.005, 1))
    gcode = cura.meshes(
        [nut], xy=-0.02, machine_gcode_flavor="Griffin", machine_name="Ultimaker S5"
    )
    assert causes(verified(gcode)) == []
    assert causes(verified(gcode.replace(b"Ultimaker S5", b"Another")))


def test_files_that_no_part_is_made_from_may_be_gone(one_token):
    design = DESIGN.changed({"printer.project": "gone.3mf", "rules.languages": "gone.ini"})
    assert verified(one_token, design).ok


def test_gcode_that_ends_early_or_leaves_the_bed_is_a_finding(one_token):
    (finding,) = verified(one_token[: len(one_token) * 3 // 4]).findings
    assert "cut short" in finding.problem
    assert causes(verified(mapped(one_token, b"X", lambda x: x + 210))) == ["off-the-bed"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not G-code"),
        (b"solid cube\nfacet normal 0 0 1\n", "not G-code"),
        (b"G28\nG1 X1 Y1 E1\n", "lacks the comments"),
        (b";TYPE:External perimeter\nG1 X1 E1\n", "lacks the comments"),
        (b";LAYER:0\n;TYPE:WALL-OUTER\nG1 X1 Z1 E1\nM104 S0\n", "none of this design's parts"),
        (b";TYPE:WALL-OUTER\nG1 X99999999 E1\n", "damaged"),
        (archive({"3D/3dmodel.model": b"<model/>"}), "with no G-code"),
        (archive({f"{n}.gcode": b"" for n in range(37)}), "more than 36 plates"),
        (b"PK\x03\x04 and no more", "damaged archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_our_parts_exits_2_with_its_cause(capsys, data, cause):
    status, out, err = run(capsys, data, "--json")
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize(("name", "cause"), [("none.gcode", "does not exist"), (".", "not a file")])
def test_a_wrong_path_is_named(capsys, name, cause):
    assert main(["verify", name]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("packed", [bytes, gzip.compress, lambda text: archive({"a.gcode": text})])
def test_a_file_beyond_the_size_limit_is_refused(monkeypatch, packed):
    monkeypatch.setattr(files, "MAX_BYTES", 10**6)
    with pytest.raises(InputError, match="larger than 1 MB"):
        verified(packed(b"G1 X1\n" * 200_000))


def test_arcs_count_against_the_limit_on_moves(monkeypatch):
    monkeypatch.setattr(gcode, "MAX_MOVES", 1000)
    with pytest.raises(InputError, match="over 1,000 printing moves"):
        verified(b"M83\n;TYPE:Outer wall\n" + b"G2 I50 E1\n" * 10)


JUNK = [
    b"G91",
    b"M83",
    b"G92 X0 Y0 Z0",
    b"G2 I.001 E9",
    b"G3 R0 X1 E99",
    b";WIDTH:0",
    b";WIDTH:-3",
    b";WIDTH:900",
    b";HEIGHT:0",
    b";HEIGHT:-1",
    b";HEIGHT:4000",
    b"G1 Z-5",
    b"G1 Z900",
    b"G1 X4000 E900",
    b";LAYER_CHANGE",
    b";TYPE:External perimeter",
    b";TYPE:Wipe tower",
    b";TYPE:Support material",
    b";LAYER:-1",
    b"\0\xff",
]


def mutated(text, chance):
    lines = text.split(b"\n")
    for _ in range(chance.choice([1, 3, 30])):
        at, kind = chance.randrange(len(lines)), chance.randrange(6)
        if kind == 0:
            del lines[at + 1 : at + chance.choice([2, 300, 10**6])]
        elif kind == 1:
            lines[at:at] = lines[at : at + 500]
        elif kind == 2:
            lines[at] = lines[at].replace(b".", chance.choice([b"", b",", b"e9", b"-"]), 1)
        elif kind == 3:
            marks = chance.choice([b";WIDTH", b";HEIGHT", b";LAYER", b"; LINE", b"G1 Z", b"G92"])
            lines = [line for line in lines if not line.startswith(marks)]
        elif kind == 4:
            value = chance.choice([b"0", b"-1", b"nan", b"1e400", b"", b"0x0,0x0,0x0", b"100"])
            lines = [
                line.partition(b" = ")[0] + b" = " + value
                if b" = " in line and chance.random() < 0.5
                else line
                for line in lines
            ]
        else:
            lines.insert(at, chance.choice(JUNK))
    return b"\n".join(lines)


@pytest.mark.slow
def test_mutated_files_get_a_verdict_or_a_refusal(one_token):
    chance, path, verdicts = random.Random(15), Path("plate"), set()
    packed = archive({"Metadata/plate_1.gcode": as_bambu(one_token)})
    for number in range(40):
        if number % 2:
            data = bytearray(packed)
            data[chance.choice([chance.randrange(60), -chance.randrange(1, 95)])] = (
                chance.randrange(256)
            )
            path.write_bytes(data)
        else:
            path.write_bytes(mutated(chance.choice([bytes, as_bambu])(one_token), chance))
        with suppress(InputError):
            result = verify([path], DESIGN)
            json.dumps(result.to_data(), allow_nan=False)
            assert result.verdict in " ".join(result.text().split())
            verdicts.add(result.ok)
    assert verdicts == {True, False}
