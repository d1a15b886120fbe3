"""Seeded damage to each kind of file gives a model or a refusal, and never another exception.

Set FUZZ_ROUNDS for a longer run.
"""

import io
import json
import os
import random
import re
import zipfile
from pathlib import Path

import messy
import model_files
import numpy as np
import pytest
from model_files import item, project, surface_in
from remixing import ascii_stl, binary_stl, obj, ply, stripped, three_mf

from sogo_cad.problems import InputError
from sogo_cad.readers.companions import linked_files
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.remix.relief.figure import Figure, Pose
from sogo_cad.remix.repair import repair

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "100"))
CUBE = messy.cube()
WORDS = [b"", b"0", b"-1", b"7", b"1.5", b"nan", b"inf", b"1e30", b"4294967296", b"9" * 30, b"x"]
VALUES = [None, True, -1, 0, 1, 2, 0.5, 10**7, 10**30, "", "x", [], [0], [[]], {}, float("nan")]


def damage_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 5))):
        place, length = chance.randrange(len(data) + 1), chance.choice((1, 1, 4, 40))
        words = list(re.finditer(rb"[-\w.]+", bytes(data)))
        match chance.randrange(6):
            case 0:
                data[place : place + length] = chance.randbytes(length)
            case 1:
                del data[place : place + length]
            case 2:
                data[place:place] = data[place : place + length]
            case 3:
                del data[place:]
            case _ if words:
                data[slice(*chance.choice(words).span())] = chance.choice(WORDS)
    return bytes(data)


def damage_member(data, chance):
    """Damage within an archive, which its checksums would otherwise catch first."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(list(members))
    values = list(re.finditer(rb'(?<==")[^"]*|(?<= )[-\d.]+', members[name]))
    if chance.random() < 0.7:
        start, end = chance.choice(values).span()
        members[name] = members[name][:start] + chance.choice(WORDS) + members[name][end:]
    else:
        members[name] = damage_bytes(members[name], chance)
    return three_mf("", members)


def damage_json(data, chance):
    document = json.loads(data)
    places, queue = [], [document]
    for parent in queue:
        for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
            places.append((parent, key))
            if isinstance(parent[key], dict | list):
                queue.append(parent[key])
    parent, key = chance.choice(places)
    if chance.random() < 0.2:
        del parent[key]
    else:
        parent[key] = chance.choice(VALUES)
    return json.dumps(document).encode()


def step_file():
    import cadquery as cq

    cq.Workplane().cylinder(10, 5).val().exportStep("whole.step")
    return re.sub(rb"\d{4}-\d\d-\d\dT[\d:]+", b"", Path("whole.step").read_bytes())


def slicer_project():
    models = {"a": CUBE, "b": messy.cube(4)}
    return project(models, [item(1), item(2, 50), item(1, 90)], [[(1, 0), (1, 1)], [(2, 0)]])


FILES = {
    "binary.stl": (lambda: binary_stl(CUBE), damage_bytes),
    "ascii.stl": (lambda: ascii_stl(CUBE).encode(), damage_bytes),
    "model.obj": (lambda: f"o a\no b\n{obj(CUBE.vertices, CUBE.faces)}".encode(), damage_bytes),
    "ascii.ply": (lambda: ply(CUBE.vertices, CUBE.faces), damage_bytes),
    "binary.ply": (lambda: ply(CUBE.vertices, CUBE.faces, "<"), damage_bytes),
    "archive.3mf": (slicer_project, damage_bytes),
    "member.3mf": (slicer_project, damage_member),
    "skinned.glb": (lambda: model_files.skinned_scene(CUBE).glb(), damage_bytes),
    "draco.glb": (lambda: model_files.draco_scene(messy.ball(sides=24)).glb(), damage_bytes),
    "meshopt.glb": (lambda: model_files.meshopt_scene(messy.ball(sides=16)).glb(), damage_bytes),
    "skinned.gltf": (lambda: model_files.skinned_scene(CUBE).text(), damage_json),
    "painted.gltf": (lambda: model_files.painted_scene(CUBE).text(), damage_json),
    "painted.glb": (lambda: model_files.painted_scene(CUBE).glb(), damage_bytes),
    "draco.gltf": (lambda: model_files.draco_scene(CUBE).text(), damage_json),
    "meshopt.gltf": (lambda: model_files.meshopt_scene(CUBE).text(), damage_json),
    "model.step": (step_file, damage_bytes),
}


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_a_model_or_a_refusal(name, capfd):
    make, damage = FILES[name]
    whole, refusals = make(), []
    for seed in range(ROUNDS // 30 if name == "model.step" else ROUNDS):  # a process for each
        chance = random.Random(f"{name} {seed}")
        data = damage(whole, chance)
        try:
            surface = surface_in(name, data, object_name=chance.choice((None, None, "1", "all")))
            assert linked_files(Path(name)) == []
            assert np.isfinite(surface.vertices[surface.faces]).all()
            if name != "model.step":
                again = stripped(name, stripped(name, data).data)
                assert again.data == Path(name).read_bytes()
                surface = surface_in(name, again.data) if name.startswith("painted") else surface
            if name.startswith("painted"):
                Figure.of(surface).seen(Pose().camera, 20)
            if seed % 20 == 0:  # remeshing is too slow to try on all
                assert repair(surface)[0].volume() > 0
        except InputError as error:
            refusals.append(str(error))
        except UnreadableError as error:
            refusals.append(str(error.about(name)))
        except Exception as error:
            error.add_note(f"With seed {seed}")
            raise
    assert refusals
    assert all(text.startswith(name) and len(text) < 600 for text in refusals)
    assert capfd.readouterr() == ("", "")


def test_a_step_file_that_crashes_the_kernel_is_refused():
    without_point = step_file().replace(b"POINT('',(0.,0.,5.)", b"POINT('',(inf,0.,5.)", 1)
    with pytest.raises(InputError, match="the CAD kernel fails on it"):
        surface_in("a.step", without_point)


def test_a_step_file_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("sogo_cad.readers.step.TIMEOUT_SECONDS", 0.01)
    monkeypatch.setattr("sogo_cad.readers.step.TIMEOUT_SECONDS_PER_MB", 0)
    with pytest.raises(InputError, match="had not read it after"):
        surface_in("a.step", step_file())
