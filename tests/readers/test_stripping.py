"""A stripped file gives what the original gave, holds none of its words, and strips to itself."""

import base64
import io
import json
import zipfile
from pathlib import Path

import cadquery as cq
import messy
import numpy as np
import pytest
import trimesh
import typst
from drawings import DRAWINGS, SQUARE, page
from model_files import item, painted_scene, project, skinned_scene, surface_in
from PIL import ExifTags, Image, ImageOps, PngImagePlugin
from remixing import ascii_stl, binary_stl, obj, ply, saved, stripped

from sogo_cad import InputError
from sogo_cad.readers.stripping import EXACT
from sogo_cad.readers.surface import RGB, UV, Surface
from sogo_cad.readers.svg import PAGE, Drawing
from sogo_cad.readers.svg_tree import parse

SECRET = "Mira-Secret"
BALL = messy.ball(sides=12)
BALL = Surface(BALL.vertices / 3 + 0.1, BALL.faces)  # with every digit in use


def clean(name, data, object_name=None):
    """The stripped bytes, once it is sure that they hold no secret and strip to themselves."""
    result = stripped(name, data, object_name).data
    assert SECRET.encode() in unpacked(Path(name).read_bytes())
    assert b"mira" not in unpacked(result).lower()
    assert stripped(name, result).data == result
    return result


def unpacked(data):
    if not data.startswith(b"PK"):
        return data
    archive = zipfile.ZipFile(io.BytesIO(data))
    return b"".join(name.encode() + archive.read(name) for name in archive.namelist())


def with_secrets(scene):
    scene.json["asset"] |= {"copyright": SECRET, "extras": {"path": SECRET}}
    scene.json["nodes"][0]["name"] = SECRET
    return scene


def slicer_project():
    models = {SECRET: messy.cube(50), "base": BALL, "mark": messy.cube(2), "hole": messy.cube(1)}
    data = io.BytesIO(project(models, [item(1, 200), item(2), item(3), item(4)]))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("Metadata/Slic3r_PE.config", f"; print_host = {SECRET}.local")
    return data.getvalue()


MODELS = {
    "binary.stl": lambda: binary_stl(BALL, SECRET.encode()),
    "ascii.stl": lambda: ascii_stl(BALL).replace("my vertex model", SECRET),
    "a.obj": lambda: f"mtllib /home/{SECRET}/a.mtl\n{obj(BALL.vertices, BALL.faces)}",
    "a.ply": lambda: ply(BALL.vertices, BALL.faces, ">").replace(b"skin", SECRET.encode()),
    "skinned.glb": lambda: with_secrets(skinned_scene(BALL)).glb(),
    "painted.gltf": lambda: with_secrets(painted_scene(BALL)).text(),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_keeps_its_triangles_and_other_programs_read_it(name):
    before = surface_in(name, MODELS[name]())
    after = surface_in(name, clean(name, MODELS[name]()))
    corners = before.vertices[before.faces]
    error = 0 if name[-3:] in EXACT else 1e-7
    assert after.vertices[after.faces] == pytest.approx(corners, rel=error, abs=0)
    assert trimesh.load_mesh(name, process=False).triangles == pytest.approx(corners, abs=1e-6)


def test_a_gltf_keeps_its_colours_and_its_texture():
    scene = with_secrets(painted_scene(BALL))
    scene.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.1, 0.5, 0.9, 1]
    before = surface_in("a.glb", scene.glb())
    after = surface_in("a.glb", clean("a.glb", scene.glb()))
    assert np.array_equal(after.paint[:, RGB], before.paint[:, RGB])
    assert np.array_equal(after.paint[:, UV], before.paint[:, UV])
    old, new = (Image.open(io.BytesIO(s.images[0])).convert("RGB") for s in (before, after))
    assert old.tobytes() == new.tobytes()


def test_a_gltf_needs_no_buffer_beside_it_any_more():
    scene = with_secrets(skinned_scene(BALL))
    document = json.loads(scene.text())
    document["buffers"][0]["uri"] = saved(f"{SECRET}.bin", scene.binary)
    data = clean("a.gltf", json.dumps(document))
    Path(f"{SECRET}.bin").unlink()
    assert len(surface_in("a.gltf", data).faces) == len(BALL.faces)


def test_a_model_far_from_the_origin_keeps_its_detail_in_single_precision():
    corners = [[(1e9 + x, y, z) for x, y, z in face.tolist()] for face in BALL.vertices[BALL.faces]]
    facets = ("".join(f"vertex {x!r} {y!r} {z!r}\n" for x, y, z in face) for face in corners)
    text = "".join(f"facet\nouter loop\n{facet}endloop\nendfacet\n" for facet in facets)
    after = surface_in("a.stl", clean("a.stl", f"solid {SECRET}\n{text}endsolid\n"))
    assert np.ptp(after.vertices, axis=0) == pytest.approx(np.ptp(BALL.vertices, axis=0), abs=1e-5)


def test_a_slicer_project_keeps_the_chosen_model_with_its_parts_and_no_other():
    before = surface_in("a.3mf", slicer_project(), object_name="2")
    after = surface_in("a.3mf", clean("a.3mf", slicer_project(), "2"))
    assert len(after.faces) == len(BALL.faces) + 24
    for field in ("vertices", "faces", "paint"):
        assert np.array_equal(getattr(after, field), getattr(before, field))
    assert len(trimesh.load_mesh("a.3mf", process=False).faces) == len(after.faces)


def test_a_step_assembly_keeps_its_solids_their_places_and_its_unit():
    peg = cq.Workplane().cylinder(2, 0.5)
    assembly = cq.Assembly(cq.Workplane().box(3, 2, 1), name=f"{SECRET}'s", color=cq.Color("red"))
    assembly.add(peg, name="peg", loc=cq.Location((1, 0, 1), (1, 0, 0), 30))
    assembly.export("a.step", unit="INCH")
    whole = cq.importers.importStep("a.step").val()
    text = Path("a.step").read_text().replace("DATA;", f"DATA;/* {SECRET} */")
    text = text.replace("DATA;", "DATA;#9999=CALENDAR_DATE(1987,6,5);")
    data = clean("a.step", text)
    assert not [word for word in (b"1987", b"COLOUR", b"peg", b"CASCADE") if word in data]
    again = cq.importers.importStep("a.step").val()
    assert (again.Volume(), again.Center()) == (whole.Volume(), whole.Center())


def photo(kind, mode="RGB", orientation=6, **options):
    pixels = np.random.default_rng(0).integers(1, 256, (24, 40, 4), np.uint8)
    exif, text, file = Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif[ExifTags.Base.Artist], exif[ExifTags.Base.Orientation] = SECRET, orientation
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (52.0, 31.0, 12.0)
    text.add_text("Author", SECRET)
    words = dict.fromkeys(("xmp", "comment", "icc_profile"), SECRET.encode())
    Image.fromarray(pixels).convert(mode).save(
        file, kind, exif=exif, pnginfo=text, **words, **options
    )
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "RGB", {}),
        ("JPEG", "RGB", {"progressive": True, "restart_marker_blocks": 1}),
        ("JPEG", "RGB", {"keep_rgb": True}),
        ("JPEG", "CMYK", {}),
        ("PNG", "RGBA", {}),
        ("PNG", "P", {}),
        ("WEBP", "RGBA", {}),
    ],
)
def test_a_photo_keeps_its_format_its_pixels_and_which_way_is_up(kind, mode, options):
    data = photo(kind, mode, **options)
    before = Image.open(io.BytesIO(data))
    after = Image.open(io.BytesIO(clean("a.jpg", data + SECRET.encode())))
    assert after.format == kind
    assert set(after.getexif()) <= {ExifTags.Base.Orientation}
    old, new = (ImageOps.exif_transpose(image).convert("RGBA") for image in (before, after))
    assert (new.size, new.tobytes()) == ((24, 40), old.tobytes())


def turned_photo(kind):
    """Stored 96 by 64 with a black square at the top left, to be shown turned clockwise."""
    if kind == "heic":  # made like the other, by pillow-heif, as our reader cannot write one
        return Path(__file__).with_name("turned.heic").read_bytes()
    image, file = Image.new("RGB", (96, 64), "white"), io.BytesIO()
    image.paste("black", (0, 0, 32, 32))
    image.save(file, kind, exif=Image.open(io.BytesIO(photo("JPEG"))).getexif())
    return file.getvalue()


@pytest.mark.parametrize("kind", ["heic", "avif"])
def test_a_phones_photo_is_stored_upright_and_without_its_place(kind):
    after = Image.open(io.BytesIO(clean(f"a.{kind.upper()}", turned_photo(kind))))
    assert (after.size, dict(after.getexif())) == ((64, 96), {})
    assert [after.convert("L").getpixel((x, 16)) < 128 for x in (16, 48)] == [False, True]
    for length in (40, -20):
        with pytest.raises(InputError, match="is damaged"):
            _ = stripped(f"b.{kind}", turned_photo(kind)[:length]).data


def test_an_avif_keeps_its_transparency():
    after = Image.open(io.BytesIO(clean("a.avif", photo("AVIF", "RGBA"))))
    assert after.getchannel("A").getextrema()[0] < 20


def test_a_cut_out_loses_the_photo_that_its_transparency_hides():
    file = io.BytesIO()
    Image.fromarray(np.array([[(9, 8, 7, 0), (6, 5, 4, 255)]], np.uint8)).save(file, "PNG")
    after = Image.open(io.BytesIO(stripped("a.png", file.getvalue()).data))
    assert np.asarray(after).tolist() == [[[0, 0, 0, 0], [6, 5, 4, 255]]]


def embedded(data, more=""):
    link = f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"
    return f'<image x="30" y="30" width="40" height="40" {more} xlink:href="{link}"/>'


INKSCAPE = f"""<!-- {SECRET} --><title>{SECRET}</title><metadata><a>{SECRET}</a></metadata>
<style>/* {SECRET} */ @font-face {{ src: url(/home/{SECRET}/a.ttf) }}
.{SECRET}-off {{ display: none }}
#{SECRET} {{ fill: url("#{SECRET}-sky"); -inkscape-font-specification: {SECRET} }}
[data-owner="{SECRET}"] {{ stroke: blue }}</style>
<defs><linearGradient id="{SECRET}-sky"><stop stop-color="red"/><stop offset="1"/></linearGradient>
<text>{SECRET}</text></defs>
<g xmlns:i="http://www.inkscape.org/namespaces/inkscape" i:export-filename="/home/{SECRET}/a.png">
<a href="https://example.com/{SECRET}"><rect id="{SECRET}" width="90" height="90"/></a>
<circle data-owner="{SECRET}" cx="70" cy="70" r="9"/>
<text x="5" y="20" fill="white">A<desc>{SECRET}</desc> <tspan>B</tspan> C</text></g>
<text x="500">{SECRET}</text><text class="{SECRET}-off" y="50">{SECRET}</text>"""


def test_an_svg_keeps_what_it_draws_and_nothing_else():
    original = page(INKSCAPE)
    drawing = Drawing(parse(clean("a.svg", original)))
    assert drawing.image == Drawing(parse(original.replace(b"xlink", b"unused"))).image
    assert drawing.image.getpixel((5, 800))[0] > 240  # the gradient's red


@pytest.mark.parametrize("name", ["style sheet", "use", "symbol", "clip path", "mask", "hidden"])
def test_renaming_breaks_no_reference(name):
    original = page(DRAWINGS[name][0] + f"<!-- {SECRET} -->")
    before, after = (
        typst.compile(PAGE.encode(), format="png", ppi=18, sys_inputs={"svg": data.decode()})
        for data in (original, clean("a.svg", original))
    )
    assert before == after


def test_an_svg_loses_a_photo_that_does_not_show_and_the_words_in_one_that_does():
    jpeg, title = photo("JPEG"), f"<title>{SECRET}</title>"
    assert b"image" not in clean("a.svg", page(title + embedded(jpeg) + SQUARE))
    layer = f'<g style="display:none">{embedded(jpeg)}</g>'
    assert b"image" not in clean("a.svg", page(title + SQUARE + layer))
    (image,) = parse(clean("a.svg", page(title + SQUARE + embedded(jpeg)))).iter("image")
    assert base64.b64decode(image.get("href").partition(",")[2]) == stripped("a.jpg", jpeg).data
