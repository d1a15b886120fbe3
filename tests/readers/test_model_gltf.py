import json
from pathlib import Path

import messy
import numpy as np
import pytest
from model_files import (
    Gltf,
    bounds,
    draco_scene,
    meshopt_scene,
    plain_scene,
    skinned_scene,
    surface_in,
)
from remixing import saved

from sogo_cad.geometry.triangles import area_vectors
from sogo_cad.problems import InputError
from sogo_cad.readers.companions import linked_files
from sogo_cad.readers.surface import Surface
from sogo_cad.remix.repair import repair

CUBE = messy.cube()
CUBE_BOUNDS = pytest.approx((-5, -5, -5, 5, 5, 5), abs=1e-3)


@pytest.mark.parametrize("make", [plain_scene, draco_scene, meshopt_scene])
@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_a_model_is_the_same_however_it_is_packed(make, name):
    scene = make(CUBE)
    surface = surface_in(name, scene.glb() if name == "a.glb" else scene.text())
    assert bounds(surface) == CUBE_BOUNDS
    assert repair(surface)[0].volume() == pytest.approx(1000, rel=1e-4)
    assert linked_files(Path(name)) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_gltf_text_is_read_as_an_editor_saved_it(encoding):
    text = plain_scene(CUBE).text().replace('"mesh"', '"name": "Würfel", "mesh"')
    data = text.replace("\n", "\r\n").encode(encoding)
    assert bounds(surface_in("a.gltf", data, object_name="würfel")) == CUBE_BOUNDS


def test_whole_numbers_may_have_a_decimal_point():
    text = json.dumps(json.loads(plain_scene(CUBE).text(), parse_int=float))
    assert bounds(surface_in("a.gltf", text)) == CUBE_BOUNDS


def test_a_skin_places_its_mesh_by_the_joints_alone():
    data = skinned_scene(CUBE).glb()
    assert bounds(surface_in("a.glb", data)) == pytest.approx((-5, -5, -5 + 6 / 3, 5, 5, 5 + 6))


def test_a_skeleton_outside_the_scene_still_counts():
    scene = skinned_scene(CUBE)
    scene.json["scenes"] = [{"nodes": [0]}]
    assert bounds(surface_in("a.glb", scene.glb()))[5] == pytest.approx(11)


@pytest.mark.parametrize(("component", "one"), [("int16", 32767), ("int8", 127)])
def test_quantized_cubes_stay_apart(component, one):
    scene = Gltf()
    padded = np.pad(CUBE.vertices / 5 * one, ((0, 0), (0, 1))).astype(component)
    view = scene.view(padded.tobytes(), byteStride=padded[0].nbytes)
    position = scene.accessor(padded[:, :3], component, bufferView=view, normalized=True)
    mesh = scene.mesh(CUBE, {"POSITION": position})
    scene.node(mesh=mesh)
    scene.node(mesh=mesh, translation=[3, 0, 0])
    assert repair(surface_in("a.glb", scene.glb()))[0].volume() == pytest.approx(2 * 2**3)


def test_a_morph_target_has_its_default_weight_even_if_it_is_sparse():
    scene = Gltf()
    top = np.flatnonzero(CUBE.vertices[:, 2] > 0).astype("u1")
    sparse = {
        "count": 4,
        "indices": {"bufferView": scene.view(top.tobytes()), "componentType": 5121},
        "values": {"bufferView": scene.view(np.array([(0, 0, 8)] * 4, "f4").tobytes())},
    }
    target = scene.accessor(CUBE.vertices, bufferView=None, sparse=sparse)
    scene.node(mesh=scene.mesh(CUBE, targets=[{"POSITION": target}]))
    scene.json["meshes"][0]["weights"] = [0.25]
    assert bounds(surface_in("a.glb", scene.glb())) == pytest.approx((-5, -5, -5, 5, 5, 7))


def test_instances_are_all_there():
    scene = Gltf()
    places = {"attributes": {"TRANSLATION": scene.accessor([(0, 0, 0), (20, 0, 0)])}}
    extensions = {"EXT_mesh_gpu_instancing": places}
    scene.node(mesh=scene.mesh(CUBE), scale=[2, 1, 1], extensions=extensions)
    assert bounds(surface_in("a.glb", scene.glb())) == pytest.approx((-10, -5, -5, 50, 5, 5))


@pytest.mark.parametrize(("mode", "corners"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_face_one_way(mode, corners):
    square = Surface(np.array([(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)]), np.array(corners))
    scene = Gltf()
    scene.node(mesh=scene.mesh(square, mode=mode))
    surface = surface_in("a.glb", scene.glb())
    assert area_vectors(surface.vertices, surface.faces).tolist() == [[0, 0, 2]] * 2


def test_object_picks_one_node_and_the_default_is_the_whole_scene():
    scene = plain_scene(CUBE)
    scene.node(mesh=0, name="Hat", translation=[0, 30, 0])
    assert bounds(surface_in("a.glb", scene.glb()))[1::3] == [-5, 35]
    assert bounds(surface_in("a.glb", scene.glb(), object_name="hat"))[1::3] == [25, 35]


@pytest.mark.parametrize(
    ("uri", "file"),
    [
        ("scene.bin", "scene.bin"),
        ("./data/my%20scene.bin", "data/my scene.bin"),
        ("data\\100%25.bin", "data/100%25.bin"),
    ],
)
def test_buffers_come_from_the_models_folder_and_below(uri, file):
    scene = plain_scene(CUBE)
    Path("model/data").mkdir(parents=True)
    saved(f"model/{file}", scene.binary)
    assert bounds(surface_in("model/a.gltf", scene.text(uri))) == CUBE_BOUNDS
    assert linked_files(Path("model/a.gltf")) == [Path("model", file)]


@pytest.mark.parametrize(
    "uri",
    ["../b.bin", "%2e%2e/b.bin", "..\\b.bin", "x/../../b.bin", "{}", "file://{}", "link.bin"],
)
def test_a_buffer_outside_the_folder_is_refused(uri):
    scene = plain_scene(CUBE)
    outside = Path(saved("b.bin", scene.binary)).absolute()
    Path("model").mkdir()
    Path("model/link.bin").symlink_to(outside)
    with pytest.raises(InputError, match="outside its own folder"):
        surface_in("model/a.gltf", scene.text(uri.format(outside)))
    with pytest.raises(InputError, match="outside its own folder"):
        linked_files(Path("model/a.gltf"))


def test_a_missing_or_short_buffer_is_named():
    scene = plain_scene(CUBE)
    with pytest.raises(InputError, match=r'"b\.bin", which is missing'):
        surface_in("a.gltf", scene.text("b.bin"))
    saved("b.bin", scene.binary[:50])
    with pytest.raises(InputError, match=r"cut off.*holds 50"):
        surface_in("a.gltf", scene.text("b.bin"))
    with pytest.raises(InputError, match="cut off"):
        surface_in("a.gltf", scene.text()[:300])
