"""From a glTF file's buffers to arrays: strided, sparse, quantized and compressed."""

import base64
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sogo_cad.readers.companions import buffer_path
from sogo_cad.readers.gltf_container import Json, is_embedded
from sogo_cad.readers.limits import UnreadableError, cut_off, damaged, limit_bytes

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COMPONENTS |= {5124: "<i4"}  # not in the standard, but some exporters use it for indices
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"

Array = NDArray[Any]


class Accessors:
    """Decodes only what is asked for, so animations cost nothing."""

    def __init__(self, document: Json, binary: memoryview, folder: Path | None) -> None:
        self.document, self.binary, self.folder = document, binary, folder
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._unpacked = 0

    def array(self, index: int) -> Array:
        """One row for each element."""
        accessor = self.document["accessors"][index]
        count, width = accessor["count"], WIDTHS[accessor["type"]]
        self._count_bytes(4 * int(count) * width)
        component = COMPONENTS[accessor["componentType"]]
        if "bufferView" in accessor:
            rows = self._rows(accessor, count, width, component)
        else:
            rows = np.zeros((count, width), component)
        if sparse := accessor.get("sparse"):
            places, count = sparse["indices"], sparse["count"]
            changed = self._rows(places, count, 1, COMPONENTS[places["componentType"]])
            rows = rows.copy()
            rows[changed.ravel()] = self._rows(sparse["values"], count, width, component)
        return self._dequantized(rows, accessor)

    def draco(self, primitive: Json) -> tuple[dict[str, Array], Array]:
        """The attributes of a compressed primitive, and its triangles."""
        import DracoPy

        extension = primitive["extensions"][DRACO]
        packed = bytes(self.view(extension["bufferView"]))
        try:
            mesh = DracoPy.decode(packed)
        except (DracoPy.FileTypeException, MemoryError):
            raise damaged("its Draco data cannot be decompressed") from None
        attributes = {}
        for name, number in extension["attributes"].items():
            found = mesh.get_attribute_by_unique_id(number)
            if found is not None and name in primitive["attributes"]:
                accessor = self.document["accessors"][primitive["attributes"][name]]
                self._count_bytes(found["data"].nbytes)
                attributes[name] = self._dequantized(found["data"], accessor)
        return attributes, np.asarray(mesh.faces)

    def _dequantized(self, rows: Array, accessor: Json) -> Array:
        if accessor.get("normalized") and rows.dtype.kind in "iu":
            fractions: Array = np.maximum(rows / np.iinfo(rows.dtype).max, -1)
            return fractions
        return rows

    def _rows(self, place: Json, count: int, width: int, component: str) -> Array:
        data, size = self.view(place["bufferView"]), np.dtype(component).itemsize
        stride = self.document["bufferViews"][place["bufferView"]].get("byteStride") or width * size
        start = place.get("byteOffset", 0)
        if min(start, stride, count) < 0 or start + (count - 1) * stride + width * size > len(data):
            raise damaged("an accessor reaches beyond its data")
        return np.ndarray((count, width), component, data, start, (stride, size))

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            view = self.document["bufferViews"][index]
            extensions = view.get("extensions", {})
            packed = next((extensions[name] for name in MESHOPT if name in extensions), None)
            self._views[index] = self._meshopt(packed) if packed else self._slice(view)
        return self._views[index]

    def _meshopt(self, view: Json) -> memoryview:
        import meshopt

        count, stride, filter_name = view["count"], view["byteStride"], view.get("filter", "NONE")
        self._count_bytes(int(count) * int(stride))
        packed = bytes(self._slice(view))
        try:
            rows = meshopt.decode_gltf_buffer(
                packed, count, stride, view["mode"], None if filter_name == "NONE" else filter_name
            )
        except (ValueError, RuntimeError):
            raise damaged("its meshopt data cannot be decompressed") from None
        return memoryview(rows.tobytes())

    def _slice(self, view: Json) -> memoryview:
        data = self._buffer(view["buffer"])
        start = view.get("byteOffset", 0)
        end = start + view["byteLength"]
        if end > len(data):
            raise cut_off(f"it needs {end:,} bytes of a buffer that holds {len(data):,}")
        return data[start:end]

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.document["buffers"][index].get("uri")
            if not uri:
                return self.binary
            if is_embedded(uri):
                data = base64.b64decode(uri.partition(",")[2] + "==")
            else:
                path = buffer_path(uri, self.folder)
                try:
                    data = path.read_bytes()
                except OSError as error:
                    raise UnreadableError(
                        f"needs {path}, which cannot be read: {error.strerror}."
                    ) from None
            self._count_bytes(len(data))
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def _count_bytes(self, count: int) -> None:
        self._unpacked += max(count, 0)
        limit_bytes(self._unpacked, "unpacks to")
