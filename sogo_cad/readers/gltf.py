"""glTF 2.0, as a .gltf or a GLB file: its scene as a viewer shows it at rest."""

import base64
import json
import struct
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from trimesh.transformations import quaternion_matrix
from trimesh.util import triangle_fans_to_faces, triangle_strips_to_faces

from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.bitmap import png_of, read_texture
from sogo_cad.readers.companions import texture_path
from sogo_cad.readers.gltf_accessors import DRACO, Accessors, Array
from sogo_cad.readers.gltf_container import Json, is_embedded, parse_gltf
from sogo_cad.readers.limits import UnreadableError, damaged, limit_instances, limit_triangles
from sogo_cad.readers.objects import Candidate, chosen_or_all
from sogo_cad.readers.surface import (
    IMAGE,
    RGB,
    UV,
    Paint,
    ReadOptions,
    Surface,
    check_indices,
    combined,
    moved,
    plain_paint,
    runs,
    single_precision,
)

TRIANGLES, STRIP, FAN = 4, 5, 6
GAMMA = 2.2  # glTF's colours are linear, and its textures sRGB

FAULTS = (ValueError, LookupError, TypeError, AttributeError, OverflowError, UnreadableError)


def read(data: bytes, options: ReadOptions) -> Surface:
    document, binary = parse_gltf(data)
    accessors = Accessors(document, binary, options.folder)
    try:
        meshes = Scene(document, accessors).meshes()
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise damaged(f"its scene does not match its data ({error!r:.80})") from None
    parts = [(Candidate(str(name)), mesh) for name, mesh in meshes if len(mesh.faces)]
    surface = chosen_or_all(parts, options.object_name)
    return replace(surface, images=_images(document, accessors, options.folder))


class Scene:
    def __init__(self, document: Json, accessors: Accessors) -> None:
        self.document, self.accessors = document, accessors
        self.places: dict[int, Floats] = {}  # of each node in the world
        self._primitives: dict[int, list[Primitive]] = {}
        self._triangles = self._instances = 0

    def meshes(self) -> list[tuple[str, Surface]]:
        """Each use of a mesh, with its name, in its place."""
        meshes = self.document.get("meshes", [])
        if self.document.get("scenes"):
            roots = self.document["scenes"][self.document.get("scene", 0)].get("nodes", [])
            uses = self._walk(roots)
        else:
            uses = [({"mesh": index}, np.eye(4)) for index in range(len(meshes))]
        return [
            (node.get("name") or meshes[node["mesh"]].get("name") or "", self._placed(node, place))
            for node, place in uses
        ]

    def _walk(self, roots: list[int]) -> list[tuple[Json, Floats]]:
        """Note the place of every node below these, and return those that have a mesh."""
        uses = []
        queue = [(root, np.eye(4)) for root in roots]
        for index, parent in queue:
            limit_instances(len(queue))
            node = self.document["nodes"][index]
            place = self.places[index] = parent @ _matrix(node)
            queue += [(child, place) for child in node.get("children", [])]
            if "mesh" in node:
                uses.append((node, place))
        return uses

    def _placed(self, node: Json, place: Floats) -> Surface:
        mesh = self.document["meshes"][node["mesh"]]
        if node["mesh"] not in self._primitives:
            self._primitives[node["mesh"]] = [
                Primitive(entry, self.accessors)
                for entry in mesh["primitives"]
                if entry.get("mode", TRIANGLES) in (TRIANGLES, STRIP, FAN)
                and "POSITION" in entry["attributes"]
            ]
        copies = self._copies(node)
        parts = []
        for primitive in self._primitives[node["mesh"]]:
            self._instances += len(copies)
            self._triangles += len(copies) * len(primitive.faces)
            limit_instances(self._instances)
            limit_triangles(self._triangles)
            weights = node.get("weights", mesh.get("weights", []))
            surface = Surface(primitive.morphed(weights), primitive.faces, paint=primitive.paint)
            if "skin" in node and primitive.has("JOINTS_0"):
                # The joints alone place a skinned mesh: glTF ignores its own node's transform.
                parts.append(primitive.skinned(surface, self._joint_matrices(node["skin"])))
            else:
                parts += [moved(surface, place @ copy) for copy in copies]
        return combined(parts)

    def _copies(self, node: Json) -> list[Floats]:
        instancing = node.get("extensions", {}).get("EXT_mesh_gpu_instancing")
        if not instancing:
            return [np.eye(4)]
        columns = {
            name.lower(): self.accessors.array(index)
            for name, index in instancing["attributes"].items()
            if name in ("TRANSLATION", "ROTATION", "SCALE")
        }
        limit_instances(max(map(len, columns.values()), default=0))
        rows = zip(*columns.values(), strict=True)
        return [_matrix(dict(zip(columns, row, strict=True))) for row in rows] or [np.eye(4)]

    def _joint_matrices(self, index: int) -> Floats:
        skin, nodes = self.document["skins"][index], self.document["nodes"]
        if not self.places.keys() >= set(skin["joints"]):  # a skeleton that no scene lists
            children = {child for node in nodes for child in node.get("children", [])}
            self._walk([root for root in range(len(nodes)) if root not in children])
        matrices: Floats = np.array([self.places[joint] for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            columns = self.accessors.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
            matrices = matrices @ columns[: len(matrices)].transpose(0, 2, 1)
        return matrices


class Primitive:
    """The triangles of a mesh that share one material."""

    def __init__(self, entry: Json, accessors: Accessors) -> None:
        self.entry, self.accessors = entry, accessors
        self._arrays: dict[str, Array] = {}
        if DRACO in entry.get("extensions", {}):
            self._arrays, faces = accessors.draco(entry)
        elif "indices" in entry:
            faces = _faces(accessors.array(entry["indices"]).ravel(), entry.get("mode", TRIANGLES))
        else:
            faces = _faces(np.arange(len(self._array("POSITION"))), entry.get("mode", TRIANGLES))
        faces, count = faces.astype(np.int64).reshape(-1, 3), len(self._array("POSITION"))
        check_indices(faces, count)
        # Primitives may share one long list of vertices, so each keeps only its own.
        used = np.bincount(faces.ravel(), minlength=count) > 0
        self.used, self.faces = np.flatnonzero(used), (np.cumsum(used) - 1)[faces]
        self.paint = paint_of(entry, accessors.document, self.values)

    def has(self, attribute: str) -> bool:
        return attribute in self.entry["attributes"]

    def values(self, attribute: str) -> Array:
        return self._array(attribute)[self.used]

    def morphed(self, weights: list[float]) -> Floats:
        vertices = self.values("POSITION").astype(np.float64)
        for weight, target in zip(weights, self.entry.get("targets", []), strict=False):
            if weight and "POSITION" in target:
                vertices += weight * self.accessors.array(target["POSITION"])[self.used]
        return vertices

    def skinned(self, surface: Surface, joints: Floats) -> Surface:
        """Each vertex goes to the weighted mean of where its joints take it."""
        vertices, total = np.zeros_like(surface.vertices), np.zeros((len(self.used), 1))
        group = 0
        while self.has(f"JOINTS_{group}"):
            numbers = self.values(f"JOINTS_{group}").astype(np.int64)
            weights = self.values(f"WEIGHTS_{group}").astype(np.float64)
            for number, weight in zip(numbers.T, weights.T, strict=True):
                matrix = joints[np.where(weight > 0, number, 0), :3]
                taken = np.einsum("vij,vj->vi", matrix[..., :3], surface.vertices) + matrix[..., 3]
                vertices += weight[:, None] * taken
                total += weight[:, None]
            group += 1
        unbound = moved(surface, joints[0])  # a vertex with no weights follows the first joint
        return replace(unbound, vertices=np.where(total > 0, vertices / total, unbound.vertices))

    def _array(self, attribute: str) -> Array:
        if attribute not in self._arrays:
            self._arrays[attribute] = self.accessors.array(self.entry["attributes"][attribute])
        return self._arrays[attribute]


def _faces(corners: Array, mode: int) -> Array:
    if mode == TRIANGLES:
        limit_triangles(len(corners) // 3)
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    limit_triangles(len(corners) - 2)
    if len(corners) < 3:
        return np.empty((0, 3), np.int64)
    to_faces = triangle_fans_to_faces if mode == FAN else triangle_strips_to_faces
    return np.asarray(to_faces([corners]))


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    matrix: Floats = quaternion_matrix([w, x, y, z])
    matrix[:3, :3] *= node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", (0, 0, 0))
    return matrix


def paint_of(primitive: Json, document: Json, values: Callable[[str], Array]) -> Paint:
    """`values` gives an attribute of the primitive's vertices."""
    paint = plain_paint(len(values("POSITION")), 1.0)
    with suppress(*FAULTS):
        if "COLOR_0" in primitive["attributes"]:
            paint[:, RGB] = values("COLOR_0")[:, :3]
        material = document["materials"][primitive["material"]]
        older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness")
        base, name = (
            (older, "diffuse") if older else (material["pbrMetallicRoughness"], "baseColor")
        )
        paint[:, RGB] *= base.get(f"{name}Factor", (1, 1, 1))[:3]
        use = base[f"{name}Texture"]
        moved = use.get("extensions", {}).get("KHR_texture_transform", {})
        places = values(f"TEXCOORD_{use.get('texCoord', 0)}")
        paint[:, UV] = places * moved.get("scale", 1) + moved.get("offset", 0)
        texture = document["textures"][use["index"]]
        paint[:, IMAGE] = texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]
    paint[:, RGB] = paint[:, RGB].astype(np.float64) ** (1 / GAMMA)
    return np.nan_to_num(paint, posinf=0, neginf=0)


def _images(document: Json, accessors: Accessors, folder: Path | None) -> dict[int, bytes]:
    """By their numbers."""
    images = {}
    with suppress(OSError, *FAULTS):
        for number, image in enumerate(document["images"]):
            if "bufferView" in image:
                images[number] = bytes(accessors.view(image["bufferView"]))
            elif is_embedded(image["uri"]):
                images[number] = base64.b64decode(image["uri"].partition(",")[2] + "==")
            elif file := texture_path(image["uri"], folder):
                images[number] = file.read_bytes()
    return images


def write(surface: Surface) -> bytes:
    """As a GLB."""
    document, binary = _document(surface)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write_text(surface: Surface) -> bytes:
    """As a .gltf file that needs no other beside it."""
    document, binary = _document(surface)
    embedded = f"data:application/octet-stream;base64,{base64.b64encode(binary).decode()}"
    document["buffers"][0]["uri"] = embedded
    return json.dumps(document).encode()


def _document(surface: Surface) -> tuple[Json, bytes]:
    """One mesh, with a primitive for each run of faces that share a texture."""
    assert surface.paint is not None
    document: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}]}
    binary = bytearray()

    def add(kind: str, entry: Json) -> int:
        document.setdefault(kind, []).append(entry)
        return len(document[kind]) - 1

    def view(data: bytes) -> int:
        entry = {"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)}
        binary.extend(data + bytes(-len(data) % 4))
        return add("bufferViews", entry)

    def accessor(rows: Array, **more: list[float]) -> int:
        is_index = rows.ndim == 1
        entry = {
            "bufferView": view(rows.astype("<u4" if is_index else "<f4").tobytes()),
            "componentType": 5125 if is_index else 5126,
            "type": "SCALAR" if is_index else f"VEC{rows.shape[1]}",
        }
        return add("accessors", {**entry, "count": len(rows), **more})

    images = surface.paint[surface.faces[:, 0], IMAGE]
    materials = {}
    for number in dict.fromkeys(images.tolist()):
        with suppress(KeyError, UnreadableError):  # none, or such as KTX2 for graphics cards
            png = png_of(read_texture(surface.images[number]))
            image = add("images", {"bufferView": view(png), "mimeType": "image/png"})
            base = {"baseColorTexture": {"index": add("textures", {"source": image})}}
            materials[number] = add("materials", {"pbrMetallicRoughness": base})
    placed = replace(surface, vertices=single_precision(surface.vertices).astype(np.float64))
    primitives = []
    for part in runs(placed, np.where(np.isin(images, list(materials)), images, -1)):
        assert part.paint is not None
        low, high = part.vertices.min(axis=0).tolist(), part.vertices.max(axis=0).tolist()
        attributes = {"POSITION": accessor(part.vertices, min=low, max=high)}
        primitives.append({"attributes": attributes, "indices": accessor(part.faces.ravel())})
        if (part.paint[:, RGB] != 1).any():
            attributes["COLOR_0"] = accessor(part.paint[:, RGB].astype(np.float64) ** GAMMA)
        if (material := materials.get(float(part.paint[0, IMAGE]))) is not None:
            attributes["TEXCOORD_0"] = accessor(part.paint[:, UV] + 0)
            primitives[-1]["material"] = material
    add("nodes", {"mesh": add("meshes", {"primitives": primitives})})
    add("buffers", {"byteLength": len(binary)})
    return document, bytes(binary)
