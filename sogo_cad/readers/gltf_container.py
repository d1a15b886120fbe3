"""The JSON text and the binary chunk of a glTF file. Imports nothing heavy."""

import json
import struct
from typing import Any

from sogo_cad.readers.limits import UnreadableError, cut_off, damaged, limit_bytes
from sogo_cad.text import decode

Json = dict[str, Any]
GLB_HEADER = 20  # bytes before the JSON text


def parse_gltf(data: bytes) -> tuple[Json, memoryview]:
    """The JSON document of a .gltf or GLB file, and a GLB's binary chunk."""
    text, binary = data, memoryview(b"")
    if data.startswith(b"glTF"):
        end = GLB_HEADER + json_length(data)
        text, binary = data[GLB_HEADER:end].rstrip(b"\0"), memoryview(data)[end + 8 :]
    try:
        document = json.loads(decode(text), parse_float=_number)
    except (ValueError, RecursionError) as error:
        if not text.strip(b"\0 \t\r\n").endswith(b"}"):
            raise cut_off("its JSON text has no end") from None
        raise damaged(f"it is not valid JSON ({error})") from None
    if not isinstance(document, dict) or not isinstance(document.get("asset", {}), dict):
        raise damaged("its JSON text does not describe a glTF model")
    if str(document.get("asset", {}).get("version")).startswith(("0", "1")):
        raise UnreadableError("is glTF version 1.\nExport it as version 2, or as an STL.")
    return document, binary


def is_embedded(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def _number(text: str) -> float:
    """The standard lets an index or a count be written as 1.0."""
    value = float(text)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def json_length(glb: bytes) -> int:
    if len(glb) < GLB_HEADER:
        raise cut_off("it stops within its header")
    length: int = struct.unpack_from("<I", glb, 12)[0]
    limit_bytes(length, "announces")
    return length
