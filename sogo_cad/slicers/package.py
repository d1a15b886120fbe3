"""The parts of a 3MF file that the standard defines: the model document and the archive."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import escape
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.triangles import Floats
from sogo_cad.text import printable

BLOCK = 8192  # vertices or triangles that are formatted at a time

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_OPC = "http://schemas.openxmlformats.org/package/2006"
_TYPES = {
    "rels": "application/vnd.openxmlformats-package.relationships+xml",
    "model": "application/vnd.ms-package.3dmanufacturing-3dmodel+xml",
    "png": "image/png",
    "xml": "application/xml",
    "config": "text/plain",
}
MODEL, _THUMBNAIL = "3D/3dmodel.model", "Metadata/thumbnail.png"
_RELATIONSHIPS = {
    MODEL: "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel",
    _THUMBNAIL: f"{_OPC}/relationships/metadata/thumbnail",
}
_NAMESPACES = {
    "xmlns": "http://schemas.microsoft.com/3dmanufacturing/core/2015/02",
    "xmlns:slic3rpe": "http://schemas.slic3r.org/3mf/2017/06",
    "xmlns:BambuStudio": "http://schemas.bambulab.com/package/2021",
    "xmlns:cura": "http://software.ultimaker.com/xml/cura/3mf/2015/10",
}


def quoted(text: str) -> str:
    return f'"{escape(printable(text))}"'


def xml_document(root: str, lines: Iterable[str]) -> str:
    return "\n".join([f"{_XML}<{root}>", *lines, f"</{root.split()[0]}>\n"])


class Package:
    """A 3MF file that is being written. Objects are numbered from 1, in the order added."""

    def __init__(self, title: str) -> None:
        # Without Version3mf, PrusaSlicer makes each copy an object that has no settings.
        self.metadata = {"Application": "sogo-cad", "Title": title, "slic3rpe:Version3mf": "1"}
        self.members: dict[str, str] = {}  # the slicers' own files, by path
        self.object_metadata: dict[int, Mapping[str, str]] = {}  # by the object's id
        # Each one's name and XML. That is in pieces, since a large board's takes 35 MB.
        self._objects: list[tuple[str, list[str]]] = []
        self._build: list[str] = []

    def add_mesh(self, name: str, mesh: Mesh) -> int:
        return self._add_object(name, _mesh_xml(mesh))

    def add_group(self, name: str, ids: Iterable[int]) -> int:
        components = [f'<component objectid="{object_id}"/>' for object_id in ids]
        return self._add_object(name, ["<components>", *components, "</components>"])

    def place(self, object_id: int, pose: Floats) -> None:
        matrix = " ".join(f"{value:.10g}" for value in np.round(pose[:3].T, 4).ravel() + 0.0)
        self._build.append(f'<item objectid="{object_id}" transform="{matrix}"/>\n')

    def _add_object(self, name: str, body: list[str]) -> int:
        self._objects.append((name, body))
        return len(self._objects)

    def _resources(self) -> Iterator[str]:
        for object_id, (name, body) in enumerate(self._objects, 1):
            yield f'<object id="{object_id}" name={quoted(name)} type="model">'
            if metadata := self.object_metadata.get(object_id):
                yield from ("<metadatagroup>", *_metadata(metadata), "</metadatagroup>")
            yield from (*body, "</object>\n")

    def _model(self) -> str:
        namespaces = " ".join(f'{prefix}="{url}"' for prefix, url in _NAMESPACES.items())
        return "".join(
            [
                f'{_XML}<model unit="millimeter" xml:lang="en-US" {namespaces}>\n',
                *_metadata(self.metadata),
                *("<resources>\n", *self._resources(), "</resources>\n"),
                *("<build>\n", *self._build, "</build>\n</model>\n"),
            ]
        )

    def to_bytes(self, thumbnail: bytes | None) -> bytes:
        types = [f'<Default Extension="{e}" ContentType="{kind}"/>' for e, kind in _TYPES.items()]
        links = [
            f'<Relationship Id="rel{number}" Target="/{target}" Type="{kind}"/>'
            for number, (target, kind) in enumerate(_RELATIONSHIPS.items())
            if thumbnail or target != _THUMBNAIL
        ]
        members: dict[str, str | bytes] = {
            "[Content_Types].xml": xml_document(f'Types xmlns="{_OPC}/content-types"', types),
            "_rels/.rels": xml_document(f'Relationships xmlns="{_OPC}/relationships"', links),
            MODEL: self._model(),
            **self.members,
        }
        if thumbnail:
            members[_THUMBNAIL] = thumbnail
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in members.items():
                entry = zipfile.ZipInfo(name)  # dated 1980, so that equal plates give equal bytes
                entry.create_system = 0
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
        return buffer.getvalue()


def _metadata(values: Mapping[str, str]) -> list[str]:
    return [
        f'<metadata name="{name}">{escape(printable(value))}</metadata>\n'
        for name, value in values.items()
    ]


@lru_cache(maxsize=1)  # the board goes into two files, and a token onto several plates
def _mesh_xml(mesh: Mesh) -> list[str]:
    return [
        "<mesh><vertices>\n",
        *_elements('<vertex x="{}" y="{}" z="{}"/>\n', mesh.vertices, decimals=5),
        "</vertices><triangles>\n",
        *_elements('<triangle v1="{}" v2="{}" v3="{}"/>\n', mesh.faces, decimals=0),
        "</triangles></mesh>",
    ]


def _elements(element: str, rows: NDArray[Any], decimals: int) -> Iterator[str]:
    """`element` for each row. Digit by digit in numpy, that is far quicker than `format`."""
    for start in range(0, len(rows), BLOCK):
        block, columns = rows[start : start + BLOCK].astype(np.float64), list[Any]()
        for text, values in zip_longest(element.split("{}"), block.T):
            columns += text.encode()
            if values is not None:
                columns += _characters(values, decimals)
        table = np.empty((len(block), len(columns)), np.uint8)
        for index, column in enumerate(columns):
            table[:, index] = column
        yield table.tobytes().translate(None, b"\0").decode()


def _characters(values: Floats, decimals: int) -> list[Any]:
    """Of these numbers, column by column. A zero byte stands where a number is shorter."""
    rest, columns = np.rint(np.abs(values) * 10**decimals).astype(np.int64), list[Any]()
    for place in range(max(len(str(rest.max())), decimals + 1)):
        if place == decimals and decimals:
            columns.append(ord("."))
        higher = rest // 10
        digit = rest - 10 * higher + ord("0")
        columns.append(digit if place <= decimals else digit * (rest > 0))
        rest = higher
    return [(values < 0) * ord("-"), *reversed(columns)]
