"""The archive and the XML of a 3MF file, with what slicers add: names, plates and volume types."""

import io
import re
import zipfile
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import unquote
from xml.parsers import expat

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.limits import damaged, limit_triangles
from sogo_cad.readers.plain_text import numbers, whole_numbers
from sogo_cad.readers.surface import Surface, check_indices
from sogo_cad.readers.threemf_colors import Materials

Attributes = dict[str, str]

# Nearly all of a large model is runs of these two elements. Converting a run at once is several
# times faster than an XML parser's call for each element. Any other spelling takes that call.
RUN = re.compile(
    rb'(?:<vertex x="[-+.\deE]++" y="[-+.\deE]++" z="[-+.\deE]++" ?/>\s*+){8,}+'
    rb'|(?:<triangle v1="\d{1,9}+" v2="\d{1,9}+" v3="\d{1,9}+" ?/>\s*+){8,}+'
    rb'|(?:<triangle v1="\d{1,9}+" v2="\d{1,9}+" v3="\d{1,9}+" pid="\d{1,9}+" '
    rb'p1="\d{1,9}+" p2="\d{1,9}+" p3="\d{1,9}+" ?/>\s*+){8,}+'
)
# Cura marks a modifier or a support with one of these settings on the object.
CURA_HELPERS = {"infill_mesh", "cutting_mesh", "anti_overhang_mesh", "support_mesh"}


@dataclass(frozen=True)
class Reference:
    part: str  # a member of the archive
    id: str  # of an object in it
    matrix: Floats
    printable: bool = True


@dataclass
class Object:
    type: str
    name: str = ""
    vertices: "array[float]" = field(default_factory=lambda: array("d"))
    faces: "array[int]" = field(default_factory=lambda: array("q"))
    components: list[Reference] = field(default_factory=list)
    # In rows of five: a face, a group of properties, and the entry in it for each corner.
    properties: "array[int]" = field(default_factory=lambda: array("q"))
    default: tuple[int, int] = (-1, 0)  # the group and entry of all other faces
    strokes: dict[int, str] = field(default_factory=dict)  # of a slicer's brush, by face
    settings: dict[str, str] = field(default_factory=dict)  # those in CURA_HELPERS

    @property
    def is_cura_helper(self) -> bool:
        return any(value.strip().lower() == "true" for value in self.settings.values())

    def add_triangle(self, values: Attributes) -> None:
        face = len(self.faces) // 3
        self.faces.extend((int(values["v1"]), int(values["v2"]), int(values["v3"])))
        if stroke := values.get("paint_color") or values.get("slic3rpe:mmu_segmentation"):
            self.strokes[face] = stroke
        if "p1" in values or "pid" in values:
            first = _index(values, "p1", self.default[1])
            others = _index(values, "p2", first), _index(values, "p3", first)
            self.properties.extend((face, _index(values, "pid", self.default[0]), first, *others))

    def surface(self) -> Surface:
        vertices = np.frombuffer(self.vertices, np.float64).reshape(-1, 3)
        faces = np.frombuffer(self.faces, np.int64).reshape(-1, 3)
        check_indices(faces, len(vertices))
        return Surface(vertices, faces)


class Package:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.members = {_part_name(name): name for name in self.archive.namelist()}
        self.parts: dict[str, dict[str, Object]] = {}
        self.items: list[Reference] = []
        self.unit = "millimeter"
        self.triangles = 0
        self.materials = Materials(self.member)
        self.root = self._find_root()
        objects = self.objects(self.root)
        if not self.items:
            used = {child.id for entry in objects.values() for child in entry.components}
            self.items = [Reference(self.root, id, np.eye(4)) for id in objects if id not in used]

    def parse(
        self,
        part: str,
        start: Callable[[str, Attributes], None],
        shorten: Callable[[bytes], bytes] = bytes,
        text: Callable[[str], None] | None = None,
    ) -> None:
        """Stream one part, if it is there, so that its size costs no memory."""

        def refuse(*_: object) -> None:
            raise damaged("it declares XML entities, which 3MF forbids")

        if part in self.members:
            parser = expat.ParserCreate()
            parser.StartElementHandler = lambda tag, values: start(tag.rpartition(":")[2], values)
            parser.CharacterDataHandler = text
            parser.EntityDeclHandler = refuse
            with self.archive.open(self.members[part]) as file:
                while block := file.read(1 << 20):
                    parser.Parse(shorten(block))
            parser.Parse(b"", True)

    def member(self, path: str) -> bytes:
        """Nothing if it is missing."""
        name = self.members.get(_part_name(path))
        return self.archive.read(name) if name else b""

    def _find_root(self) -> str:
        targets = []

        def start(_: str, values: Attributes) -> None:
            if values.get("Type", "").endswith("/3dmodel"):
                targets.append(_part_name(values["Target"]))

        self.parse("_rels/.rels", start)
        targets += ["3d/3dmodel.model", *(name for name in self.members if name.endswith(".model"))]
        return next((target for target in targets if target in self.members), "")

    def objects(self, part: str) -> dict[str, Object]:
        if part in self.parts:
            return self.parts[part]
        objects = self.parts[part] = {}
        current, setting = Object("model"), ""
        runs: dict[int, bytes] = {}  # by the number in the element that stands in for each

        def set_aside(run: re.Match[bytes]) -> bytes:
            number = max(runs, default=0) + 1
            runs[number] = run[0]
            return b'<sogo-run number="%d"/>' % number

        def start(tag: str, values: Attributes) -> None:
            nonlocal current, setting
            setting = values.get("name", "").removeprefix("cura:") if tag == "metadata" else ""
            if tag == "triangle":
                current.add_triangle(values)
                self._count(1)
            elif tag == "vertex":
                current.vertices.extend([float(values[axis].replace(",", ".")) for axis in "xyz"])
            elif tag == "sogo-run":
                self._add_run(current, runs.pop(int(values["number"])))
            elif tag == "object":
                current = Object(values.get("type", "model"), values.get("name", ""))
                current.default = _index(values, "pid", -1), _index(values, "pindex", 0)
                objects[values["id"]] = current
            elif tag == "component":
                current.components.append(_reference(part, values))
            elif tag == "item" and part == self.root:
                self.items.append(_reference(part, values))
            elif tag == "model" and part == self.root:
                self.unit = values.get("unit", self.unit)
            else:
                self.materials.start(part, tag, values)

        def text(characters: str) -> None:
            if setting in CURA_HELPERS:
                current.settings[setting] = current.settings.get(setting, "") + characters

        self.parse(part, start, lambda block: RUN.sub(set_aside, block), text)
        return objects

    def _add_run(self, entry: Object, run: bytes) -> None:
        values = b" ".join(run.split(b'"')[1::2])
        if run.startswith(b"<vertex"):
            entry.vertices.frombytes(numbers(values, 3 * run.count(b"<")).tobytes())
        else:
            rows, first = whole_numbers(values).reshape(run.count(b"<"), -1), len(entry.faces) // 3
            entry.faces.frombytes(rows[:, :3].tobytes())
            if rows.shape[1] > 3:
                entry.properties.frombytes(
                    np.c_[first + np.arange(len(rows)), rows[:, 3:]].tobytes()
                )
            self._count(len(rows))

    def _count(self, triangles: int) -> None:
        self.triangles += triangles
        limit_triangles(self.triangles)


def _part_name(path: str) -> str:
    return unquote(path).replace("\\", "/").removeprefix("./").strip("/").lower()


def _index(values: Attributes, key: str, default: int) -> int:
    text = values.get(key, "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else default


def _reference(part: str, values: Attributes) -> Reference:
    path = next((value for key, value in values.items() if key.endswith(":path")), part)
    matrix = np.eye(4)
    if transform := values.get("transform", "").replace(",", ".").split():
        matrix[:3] = np.array(transform, float).reshape(4, 3).T
    printable = values.get("printable", "1").strip().lower() not in ("0", "false")
    return Reference(_part_name(path), values["objectid"], matrix, printable)


class Project:
    def __init__(self, package: Package) -> None:
        self.names: dict[str, str] = {}  # by object id
        self.plates: dict[tuple[str, int], int] = {}  # by object id and copy, which counts from 0
        self.component_roles: dict[tuple[str, str], str] = {}  # by the ids of object and component
        self.span_roles: dict[str, list[tuple[slice, str | None]]] = {}  # of an object's triangles
        # By the id of an object, and that of its component or the first triangle of its volume.
        self.filaments: dict[tuple[str, str | int | None], int] = {}
        self._volume: str | int | None = None
        self._parent = ""  # the element that the next metadata describes
        self._object, self._span, self._plate = "", slice(0), 0
        package.parse("metadata/slic3r_pe_model.config", self._start)
        package.parse("metadata/model_settings.config", self._start)

    def _start(self, tag: str, values: Attributes) -> None:
        if tag == "metadata":
            self._metadata(values.get("key", ""), values.get("value", ""))
            return
        self._parent = tag
        if tag == "object":
            self._object, self._volume = values.get("id", ""), None
        elif tag == "plate":
            self._plate += 1
        elif tag == "part":
            self._volume = values.get("id", "")
            if "subtype" in values:
                self.component_roles[self._object, values["id"]] = values["subtype"]
        elif tag == "volume" and "firstid" in values:
            self._span = slice(int(values["firstid"]), int(values["lastid"]) + 1)
            self._volume = self._span.start

    def _metadata(self, key: str, value: str) -> None:
        if key == "volume_type":
            self.span_roles.setdefault(self._object, []).append((self._span, value))
        elif key == "extruder" and value.isdecimal() and len(value) < 4:
            self.filaments[self._object, self._volume] = int(value)
        elif key == "name" and self._parent == "object":
            self.names[self._object] = value
        elif key == "object_id" and self._parent == "model_instance":
            self._object = value
        elif key == "instance_id" and self._parent == "model_instance" and value.isdecimal():
            self.plates[self._object, int(value)] = self._plate
