"""Colours in each format, as seen from above, before and after the file is stripped."""

import io
import json
from pathlib import Path

import messy
import numpy as np
import pytest
from model_files import painted_scene, surface_in
from PIL import Image
from remixing import SIZE, mesh_object, model_xml, saved, shape_of, stripped, three_mf

from sogo_cad.geometry import Cache
from sogo_cad.readers.companions import linked_files
from sogo_cad.readers.files import checksum
from sogo_cad.readers.stripping import StrippedFile
from sogo_cad.readers.surface import Surface, is_closed
from sogo_cad.remix.choosing import choice
from sogo_cad.remix.relief.figure import Figure, Pose
from sogo_cad.remix.relief.sides import shots
from sogo_cad.remix.source import Source

# In CIELAB, from its definition and that of sRGB.
LAB = {"red": (53, 80, 67), "lime": (88, -86, 83), "blue": (32, 79, -108), "white": (100, 0, 0)}
SQUARE = Surface(
    np.array([(0, 0, 0), (8, 0, 0), (8, 8, 0), (0, 8, 0.0)]), np.array([(0, 1, 2), (0, 2, 3)])
)
CORNERS = "v 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\n"
BAMBU = {"filament_colour": ["#FFFFFF", "#FF0000", "#00FF00", "#0000FF"]}
PROJECTS = {
    "paint_color": {"Metadata/project_settings.config": json.dumps(BAMBU, indent=4)},
    "slic3rpe:mmu_segmentation": {
        "Metadata/Slic3r_PE.config": '; extruder_colour = "";#FF0000;#00FF00;#0000FF\n'
        "; filament_colour = #FFFFFF;#FF8000;#FF8000;#FF8000\n"
    },
}


def colors_at(surface, *places):
    """The nearest named colour at each place, on a model that is 8 wide and starts at 0."""
    colors = Figure.of(surface).seen(Pose("z", "top").camera, 80)[1]
    found = (colors[int(10 * y), int(10 * x)] for x, y in places)
    return [min(LAB, key=lambda name: np.linalg.norm(lab - LAB[name])) for lab in found]


def seen(name, data, *places, object_name=None):
    """The stripped file gives the same surface with nothing beside it, and strips to itself."""
    file = stripped(name, data, object_name)
    Path("elsewhere").mkdir(exist_ok=True)
    copy = stripped(f"elsewhere/{name}", file.data)
    assert copy.data == file.data
    for field in ("vertices", "faces", "paint"):
        assert np.array_equal(getattr(copy.surface, field), getattr(file.surface, field))
    return colors_at(copy.surface, *places)


def with_attributes(model, *attributes, number=1):
    text = mesh_object(model, number)
    for (a, b, c), more in zip(model.faces, attributes, strict=False):
        text = text.replace(f'v1="{a}" v2="{b}" v3="{c}"', f'v1="{a}" v2="{b}" v3="{c}" {more}')
    return text


def picture():
    """Red at the top left, and otherwise blue."""
    image, file = Image.new("RGB", (16, 16), "blue"), io.BytesIO()
    image.paste("red", (0, 0, 8, 8))
    image.save(file, "PNG")
    return file.getvalue()


# The first triangle is (0, 0), (8, 0), (8, 8). A stroke is read from its end: how the triangle is
# cut, and then its children from the last to the first. 8 is filament 2, 0C is 3 and 1C is 4.
STROKES = {
    "8": {(6, 2): "red", (2, 6): "white"},
    "81C1": {(7, 1): "red", (7, 6): "blue"},  # one cut, opposite corner 0
    "81C5": {(7, 4): "red", (4, 1): "blue"},  # opposite corner 1
    "80C1C2": {(2, 1): "red", (5, 1): "lime", (7, 4): "blue"},  # two cuts beside corner 0
    "80C1C6": {(7, 1): "red", (7.5, 5): "lime", (3, 2): "blue"},  # beside corner 1
    "80C1C03": {(2, 1): "red", (7, 1): "lime", (7, 6): "blue", (5, 3): "white"},
    "0008303": {(2, 1): "white"},  # damaged: a child is missing
    "000830003": {(2.7, 1.3): "red", (1, 0.4): "white", (7, 1): "white"},  # a child is cut again
}


@pytest.mark.parametrize("attribute", PROJECTS)
@pytest.mark.parametrize("stroke", STROKES)
def test_a_slicers_paint_lies_where_it_was_brushed(attribute, stroke):
    marks = f'{attribute}="{stroke}"', f'{attribute}="8"' * (stroke == "0008303")
    data = three_mf(model_xml(with_attributes(SQUARE, *marks)), PROJECTS[attribute])
    assert seen("a.3mf", data, *STROKES[stroke]) == list(STROKES[stroke].values())


def test_a_painted_model_stays_closed_and_keeps_its_volume():
    cube = messy.cube(10)
    marks = 'paint_color="000830003"', 'paint_color="81C5"', "", 'paint_color="80C0FC6"'
    data = three_mf(model_xml(with_attributes(cube, *marks)))
    surface = surface_in("a.3mf", data)
    _, places = np.unique(surface.vertices, axis=0, return_inverse=True)
    assert is_closed(places[surface.faces])
    assert np.linalg.det(surface.vertices[surface.faces]).sum() / 6 == pytest.approx(1000)
    assert len(np.unique(surface.paint, axis=0)) == 5  # though the file names no colours


def test_parts_have_their_own_filament_or_else_their_objects():
    halves = [Surface(SQUARE.vertices, SQUARE.faces[[n]]) for n in (0, 1)]
    parts = '<components><component objectid="1"/><component objectid="2"/></components>'
    objects = f'{mesh_object(halves[0])}{mesh_object(halves[1], 2)}<object id="3">{parts}</object>'
    filament = '<metadata key="extruder" value="{}"/>'.format
    config = (
        f'<part id="1" subtype="normal_part">{filament(2)}</part><part id="2">{filament(0)}</part>'
    )
    config = f'<config><object id="3">{filament(4)}{config}</object></config>'
    files = PROJECTS["paint_color"] | {"Metadata/model_settings.config": config}
    data = three_mf(model_xml(objects, '<item objectid="3"/>'), files)
    assert seen("bambu.3mf", data, (6, 2), (2, 6)) == ["red", "blue"]

    volume = '<volume firstid="{0}" lastid="{0}"><metadata key="volume_type" value="ModelPart"/>'
    config = f"{filament(4)}{volume.format(0)}{filament(2)}</volume>{volume.format(1)}</volume>"
    config = f'<config><object id="1">{config}</object></config>'
    files = PROJECTS["slic3rpe:mmu_segmentation"] | {"Metadata/Slic3r_PE_model.config": config}
    data = three_mf(model_xml(mesh_object(SQUARE)), files)
    assert seen("prusa.3mf", data, (6, 2), (2, 6)) == ["red", "blue"]


def test_3mf_materials_colour_groups_and_textures():
    groups = (
        '<basematerials id="5"><base displaycolor="#00FF00"/><base displaycolor="#0000FFFF"/>'
        '</basematerials><m:colorgroup id="6"><m:color color="#ff0000"/><m:color color="#FFFFFF"/>'
        '</m:colorgroup><m:texture2d id="7" path="/3D/a.png"/><m:texture2dgroup id="8" texid="7">'
        + "".join(f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in ((0, 0), (1, 1), (0, 1)))
        + "</m:texture2dgroup>"
    )

    def file(*marks):
        text = with_attributes(SQUARE, *marks).replace('id="1"', 'id="1" pid="5" pindex="1"')
        return three_mf(model_xml(groups + text), {"3D/a.png": picture()})

    assert seen("a.3mf", file('p1="0"'), (6, 2), (2, 6)) == ["lime", "blue"]
    blend = file('pid="6" p1="0" p2="1" p3="0"', 'pid="99" p1="0"')
    assert seen("a.3mf", blend, (1, 0.5), (7.5, 0.5), (7.5, 7)) == ["red", "white", "red"]
    textured = file('p1="0"', 'pid="8" p1="0" p2="1" p3="2"')
    assert seen("a.3mf", textured, (6, 2), (2, 6), (1, 3)) == ["lime", "red", "blue"]


def test_a_negative_volume_does_not_take_the_paint_away():
    cube = messy.cube(8, (4, 4, 4))
    on_top = (cube.vertices[cube.faces, 2] == 8).all(axis=1)
    text = with_attributes(cube, *np.where(on_top, 'paint_color="8"', ""))
    text += mesh_object(messy.cube(2, (4, 4, 0)), 2)
    text += '<object id="3"><components><component objectid="1"/><component objectid="2"/>'
    config = '<config><object id="3"><part id="2" subtype="negative_part"/></object></config>'
    files = PROJECTS["paint_color"] | {"Metadata/model_settings.config": config}
    data = three_mf(model_xml(f"{text}</components></object>", '<item objectid="3"/>'), files)
    figure = Source(shape_of(saved("a.3mf", data)), SIZE, Cache(None), print).figure
    assert figure.seen(Pose("z", "top").camera, 20)[1][10, 10] == pytest.approx(LAB["red"], abs=1)


@pytest.mark.parametrize("full", ["1", "1,0", "255"])
def test_obj_vertex_colours(full):
    text = "v 0 0 0 X 0 0\nv 8 0 0 0 0 X 1\nv 8 8 0\nv 0 8 0 0 X 0 # green\nf 1 2 3 4\n"
    places = (0.3, 0.3), (7.7, 0.3), (7.7, 7.7), (0.3, 7.7)
    assert seen("a.obj", text.replace("X", full), *places) == ["red", "blue", "white", "lime"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_obj_materials_and_their_textures(encoding):
    library = (
        "newmtl Material #1\r\n\tKd 0 1 0\r\nnewmtl Material #2\r\nKd 0 0 0\r\n"
        "map_Kd -s 1 1 1 C:\\Users\\Zoë\\skin.png\r\n"
    )
    saved("my colours.mtl", library.encode(encoding))
    saved("skin.png", picture())
    text = f"mtllib my colours.mtl\n{CORNERS}vt 0 0\nvt 1 1\nvt 0 1\n"
    text += "usemtl Material #1\nf 1 2 3\nusemtl Material #2\nf 1/1/1 3/2/1 4/-1/1\n"
    assert seen("a.obj", text, (6, 2), (2, 6), (1, 3)) == ["lime", "red", "blue"]
    assert linked_files(Path("a.obj")) == [Path("my colours.mtl"), Path("skin.png")]


def test_new_materials_give_new_colours_and_do_not_break_a_stored_checksum():
    path = Path(saved("a.obj", f"mtllib a.mtl\n{CORNERS}usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n"))
    stored = checksum(path, with_buffers=True)
    assert StrippedFile(path, Cache.usual()).surface.paint is None
    for name, color in (("red", "1 0 0"), ("blue", "0 0 1")):
        saved("a.mtl", f"newmtl a\nKd {color}\nnewmtl b\nKd 1\n")
        assert colors_at(StrippedFile(path, Cache.usual()).surface, (6, 2), (2, 6)) == [
            name,
            "white",
        ]
    assert checksum(path, with_buffers=True) == stored


def test_a_gltf_takes_its_texture_from_its_own_folder_and_from_no_other():
    scene = painted_scene(messy.ball(sides=8))
    Path("model").mkdir()
    saved("spot.png", picture())
    scene.json["images"] = [{"uri": "../spot.png"}]
    assert stripped("model/a.gltf", scene.text()).surface.images == {}
    saved("model/spot.png", picture())
    assert len(stripped("model/a.gltf", scene.text()).surface.images) == 1


def ply(vertex_colors, face_colors, kind="uchar"):
    def properties(colors):
        return "".join(
            f"property {kind} {name}\n" for name in ("red", "green", "blue") if colors[0]
        )

    vertices = (
        f"{x} {y} {z} {c}\n" for (x, y, z), c in zip(SQUARE.vertices, vertex_colors, strict=True)
    )
    return (
        "ply\nformat ascii 1.0\nelement vertex 4\n"
        f"property float x\nproperty float y\nproperty float z\n{properties(vertex_colors)}"
        f"element face 2\nproperty list uchar int vertex_indices\n{properties(face_colors)}"
        f"end_header\n{''.join(vertices)}3 0 1 2 {face_colors[0]}\n3 0 2 3 {face_colors[1]}\n"
    )


def test_ply_vertex_and_face_colours():
    by_vertex = ply(["1 0 0", "0 0 1", "1 0 0", "0 1 0"], [""] * 2, "float")
    assert seen("a.ply", by_vertex, (4, 4), (7.7, 0.3), (0.3, 7.7)) == ["red", "blue", "lime"]
    by_face = ply(["255 255 255"] * 4, ["255 0 0", "0 0 255"])
    assert seen("a.ply", by_face, (6, 2), (2, 6)) == ["red", "blue"]
    assert seen("a.ply", by_face, (6, 2), (2, 6), object_name="1") == ["red", "blue"]


@pytest.mark.parametrize("towards", [(0, -1, 0), (1, 0, 0), (0, 0, 1)])
def test_a_ball_with_a_painted_spot_shows_it_on_the_first_side(towards):
    ball = messy.ball(sides=48)
    heights = ball.vertices[ball.faces].mean(axis=1) @ towards
    marks = np.where(heights > 0.9 * heights.max(), 'paint_color="8"', "")
    text = "".join(
        f'<triangle v1="{a}" v2="{b}" v3="{c}" {mark}/>'
        for (a, b, c), mark in zip(ball.faces, marks, strict=True)
    )
    bare = mesh_object(Surface(ball.vertices, ball.faces[:0]))
    data = three_mf(model_xml(bare.replace("</triangles>", f"{text}</triangles>")))
    source = Source(shape_of(saved("ball.3mf", data)), SIZE, Cache(None), print)
    assert choice(source)["fit"] == "relief"
    assert shots(source.survey, "z", 0)[0].pose.camera[2] == pytest.approx(towards)
