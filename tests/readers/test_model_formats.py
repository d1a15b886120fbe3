import io
import struct
import sys
import zipfile
from pathlib import Path

import messy
import numpy as np
import pytest
from drawings import SQUARE, page
from model_files import surface_in
from remixing import (
    ascii_stl,
    binary_stl,
    glb,
    mesh_object,
    model_xml,
    obj,
    ply,
    said,
    saved,
    shape_of,
    solid_in,
    stripped,
    three_mf,
)

from sogo_cad.problems import InputError
from sogo_cad.readers.outline import read_outline
from sogo_cad.readers.surface import combined

CUBE = messy.cube()
STL, TEXT = binary_stl(CUBE), ascii_stl(CUBE)
# A U-shaped prism, whose ends a fan from their first corner would get wrong.
U = [(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)]
POINTS = [(x, y, z) for z in (0, 2) for x, y in U]
POLYGONS = [list(range(7, -1, -1)), list(range(8, 16))]
POLYGONS += [[n, (n + 1) % 8, (n + 1) % 8 + 8, n + 8] for n in range(8)]

CUBES = {
    "binary.STL": STL,
    "solid-header.stl": binary_stl(CUBE, b"solid from a CAD program, with facet in its header"),
    "no-count.stl": binary_stl(CUBE, count=0),
    "left-over.stl": STL + b"\r\n\0",
    "two-records-of-zeros.stl": STL + bytes(100),
    "two-records-of-text.stl": STL + b"exported by a program ".ljust(100, b"x"),
    "two-records-of-noise.stl": STL + np.random.default_rng(0).bytes(100),
    "count-too-low.stl": binary_stl(CUBE, count=10),
    "from-blender.stl": binary_stl(CUBE, b"Blender-4.2") + b"\n",
    "ascii.stl": TEXT,
    "upper-case.stl": TEXT.upper().replace("\n", "\r\n"),
    "bom.stl": TEXT.encode("utf-8-sig"),
    "utf-16.stl": TEXT.encode("utf-16"),
    "old-mac.stl": TEXT.replace("\n", "\r").replace(" ", "\t"),
    "commas.stl": TEXT.replace(".", ","),
    "really-an-stl.obj": STL,
    "really-an-obj.txt": obj(CUBE.vertices, CUBE.faces),
    "plain.glb": glb(CUBE),
    "plain.3mf": three_mf(model_xml(mesh_object(CUBE))),
    "no-build.3mf": three_mf(model_xml(mesh_object(CUBE), items="")),
}
PRISMS = {
    "plain.obj": obj(POINTS, POLYGONS),
    "textured.obj": obj(POINTS, POLYGONS, "{}/7/9").replace("\n", " # note\r\n"),
    "from-the-end.obj": obj(POINTS, POLYGONS, "{}//1", first=-16).rstrip(),
    "continued.obj": obj(POINTS, POLYGONS, "{} \\\n"),
    "text.ply": ply(POINTS, POLYGONS),
    "windows.ply": ply(POINTS, POLYGONS).replace(b"\n", b"\r\n"),
    "little.ply": ply(POINTS, POLYGONS, "<"),
    "big.ply": ply(POINTS, POLYGONS, ">"),
}


@pytest.mark.parametrize("name", CUBES)
def test_a_cube_is_read_however_it_was_saved(name):
    solid, notes = solid_in(name, CUBES[name])
    assert solid.volume() == pytest.approx(1000)
    assert notes == []


@pytest.mark.parametrize("name", PRISMS)
def test_concave_faces_keep_their_shape(name):
    solid, notes = solid_in(name, PRISMS[name])
    assert (solid.volume(), solid.surface_area()) == pytest.approx((5 * 2, 2 * 5 + 12 * 2))
    assert notes == []


@pytest.mark.parametrize(
    "name", ["ascii.stl", "upper-case.stl", "from-the-end.obj", "continued.obj"]
)
def test_text_is_the_same_wherever_it_is_split_into_blocks(name, monkeypatch):
    data = (CUBES | PRISMS)[name]
    whole = surface_in(name, data)
    monkeypatch.setattr("sogo_cad.readers.plain_text.BLOCK", 7)
    split = surface_in(name, data)
    assert np.array_equal(split.vertices[split.faces], whole.vertices[whole.faces])


def test_glb_nodes_place_their_meshes():
    quarter_turn = [0, 0, 0.5**0.5, 0.5**0.5]
    nodes = [
        {"children": [1], "rotation": quarter_turn, "translation": [0, 0, 7]},
        {"mesh": 0, "matrix": [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 30, 0, 0, 1]},
    ]
    solid, notes = solid_in("a.glb", glb(CUBE, nodes))
    assert solid.bounding_box() == pytest.approx((-5, 20, 2, 5, 40, 12))
    assert notes == []  # the mirror has not turned it inside out


def test_3mf_units_and_transforms():
    item = '<item objectid="1" transform="0 1 0 -2 0 0 0 0 1 100 0 0"/>'
    solid, notes = solid_in("a.3mf", three_mf(model_xml(mesh_object(CUBE), item, "inch")))
    assert np.divide(solid.bounding_box(), 25.4) == pytest.approx((90, -5, -5, 110, 5, 5))
    assert "inch" in said(notes)


def test_a_bambu_project_prints_only_its_parts():
    volumes = [CUBE, messy.cube(50), messy.cube(at=(5, 5, 5))]
    parts = "".join(mesh_object(volume, n + 1) for n, volume in enumerate(volumes))
    links = "".join(f'<component p:path="/3D/Objects/o.model" objectid="{n}"/>' for n in "123")
    roles = '<part id="2" subtype="modifier_part"/><part id="3" subtype="negative_part"/>'
    data = three_mf(
        model_xml(
            f'<object id="4"><components>{links}</components></object>', '<item objectid="4"/>'
        ),
        {
            "3D/Objects/o.model": model_xml(parts, ""),
            "Metadata/model_settings.config": f'<config><object id="4">{roles}</object></config>',
        },
    )
    solid, notes = solid_in("a.3mf", data)
    assert solid.volume() == pytest.approx(1000 - 125)
    assert "modifiers" in said(notes)


def test_a_prusa_project_prints_only_its_parts():
    volumes = "".join(
        f'<volume firstid="{first}" lastid="{first + 11}">'
        f'<metadata type="volume" key="volume_type" value="{role}"/></volume>'
        for first, role in ((0, "ModelPart"), (12, "SupportBlocker"))
    )
    config = {
        "Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volumes}</object></config>'
    }
    data = three_mf(model_xml(mesh_object(combined([CUBE, messy.cube(50)]))), config)
    assert solid_in("a.3mf", data)[0].volume() == pytest.approx(1000)


def doubling(levels):
    pair = '<components><component objectid="{0}"/><component objectid="{0}"/></components>'
    objects = "".join(f'<object id="{n + 1}">{pair.format(n)}</object>' for n in range(1, levels))
    return three_mf(model_xml(mesh_object(CUBE) + objects, f'<item objectid="{levels}"/>'))


def zipped(name, data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, data)
    return packed.getvalue()


BAD = {
    "empty.stl": (b"", "is empty"),
    "blank.obj": (b" \n", "is empty"),
    "cut.stl": (STL[:300], "announces 12 triangles and holds 4"),
    "cut-solid.stl": (binary_stl(CUBE, b"solid a")[:300], "cut off"),
    "cut-text.stl": (TEXT[:900], "cut off"),
    "no-triangles.stl": (STL[:80] + bytes(4), "no faces"),
    "letter.stl": ("Dear reader,\n" * 20, "not a model"),
    "noise.stl": (np.random.default_rng(0).bytes(5000), "not a model"),
    "page.stl": ("<!DOCTYPE html><html><svg ></svg></html>", "a web page"),
    "pointer.3mf": ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    "picture.obj": (b"GIF89a" + bytes(99), "a GIF picture"),
    "other.blend": (b"BLENDER-v300" + bytes(99), "a Blender file"),
    "other.fbx": (b"Kaydara FBX Binary  " + bytes(99), "an FBX file"),
    "other.xyz": (b"1 2 3\n", "no format"),
    "moves.stl": ("; generated by PrusaSlicer 2.9\nG28\n", "a sliced file"),
    "plate.gcode.3mf": (three_mf(model_xml("", ""), {"Metadata/plate_1.gcode": "G28"}), "sliced"),
    "download.zip": (zipped("files/dragon.stl", STL), '\nUnpack it, and use "files/dragon.stl"'),
    "cut.obj": (obj(CUBE.vertices, CUBE.faces[:2]).rstrip(), "cut off"),
    "points.obj": (obj(POINTS, []), "only points"),
    "wrong-corner.obj": (obj(POINTS, [[0, 1, 99]]), "not in the file"),
    "flat.obj": (obj(POINTS, POLYGONS[:1]), "is flat"),
    "nan.stl": (TEXT.replace("5.000000e+00", "nan"), "not finite"),
    "cut.ply": (PRISMS["little.ply"][:-9], "after 9 of 10 face"),
    "cut-text.ply": (PRISMS["text.ply"][:-9], "cut off"),
    "renamed.ply": (PRISMS["text.ply"].replace(b"vertex_indices", b"ids"), "no vertex_indices"),
    "cut.glb": (CUBES["plain.glb"][:-9], "cut off"),
    "elsewhere.glb": (glb(CUBE, buffers=[{"uri": "other.bin"}]), "another file"),
    "loop.glb": (glb(CUBE, [{"children": [0] * 1000}]), "contains itself"),
    "cut.3mf": (CUBES["plain.3mf"][:-30], "cut off"),
    "missing-object.3mf": (three_mf(model_xml("")), "damaged"),
    "entity.3mf": (three_mf('<!DOCTYPE a [<!ENTITY b "c">]>' + model_xml("")), "entities"),
    "doubling.3mf": (doubling(40), "repeats its parts"),
    "cut.step": ("ISO-10303-21;\nHEADER;\n", "cut off"),
    "void.step": ("ISO-10303-21;\nnonsense\nEND-ISO-10303-21;", "not valid STEP"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(name, capfd):
    data, cause = BAD[name]
    with pytest.raises(InputError, match=f"^{name} .*{cause}"):
        solid_in(name, data)
    assert capfd.readouterr().out == ""


def test_limits_that_a_header_shows_need_no_reading():
    with Path(saved("many.stl", binary_stl(CUBE, count=5_000_001))).open("r+b") as file:
        file.truncate(84 + 50 * 5_000_001)
    with pytest.raises(InputError, match="5,000,001 triangles, and the limit is 5,000,000"):
        shape_of("many.stl")
    with pytest.raises(InputError, match="the limit is 5,000,000"):
        shape_of(saved("many.ply", PRISMS["text.ply"].replace(b"face 10", b"face 6000000")))
    with pytest.raises(InputError, match="the limit is 5,000,000"):
        shape_of(saved("many.obj", b"v 0 0 0\n" + b"f 1 2 3\n" * 5_001_000))
    data = bytearray(CUBES["plain.3mf"])
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 2_000_000_000)  # its unpacked size
    with pytest.raises(InputError, match="unpacks to 2 GB"):
        shape_of(saved("large.3mf", data))


def test_reading_opens_no_file_that_the_model_names():
    for name in ("missing.mtl", "skin.png", "other.svg", "more.css", "grammar.dtd"):
        saved(name, page(SQUARE))
    seen = []
    watching = True
    sys.addaudithook(
        lambda event, details: watching and event == "open" and seen.append(str(details[0]))
    )
    try:
        solid_in("a.obj", PRISMS["plain.obj"])
        solid_in("a.ply", PRISMS["text.ply"])
        solid_in("a.glb", glb(CUBE, images=[{"uri": "skin.png"}]))
        links = (
            '<style>@import "more.css";</style><image href="skin.png"/><use href="other.svg#a"/>'
        )
        read_outline(
            stripped("a.svg", b'<!DOCTYPE svg SYSTEM "grammar.dtd">' + page(SQUARE + links))
        )
    finally:
        watching = False
    opened_here = {Path(name).name for name in seen} & {path.name for path in Path().iterdir()}
    assert opened_here == {"a.obj", "a.ply", "a.glb", "a.svg"}
