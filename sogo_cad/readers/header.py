"""What a file is, by its first bytes, and the refusals that need no more than those.

Downloads often carry the wrong suffix, so the content decides. Imports nothing heavy.
"""

import re
import struct
import zipfile
import zlib
from contextlib import suppress
from typing import IO, BinaryIO

from sogo_cad.readers.limits import (
    MAX_TRIANGLES,
    UnreadableError,
    cut_off,
    limit_bytes,
    limit_triangles,
    quoted,
)
from sogo_cad.text import decode

SUFFIXES = {".stl": "stl", ".obj": "obj", ".ply": "ply", ".glb": "glb", ".3mf": "3mf"}
SUFFIXES |= {".step": "step", ".stp": "step", ".gltf": "gltf"}
SUFFIXES |= {".svg": "svg", ".py": "py"}
# One reader takes all bitmaps.
SUFFIXES |= dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".avif"), "png")
FORMATS = "STL, OBJ, PLY, GLB, glTF, 3MF, STEP, SVG, PNG, JPEG, WebP, HEIC, AVIF"
HEAD = 65536
STL_HEADER, STL_RECORD = 84, 50
SHORTEST_TRIANGLE = len('<triangle v1="0" v2="1" v3="2"/>')
UNPACK_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)
SLICED = "a sliced file, with a printer's moves and no shape"
GET_THE_MODEL = "Use the slicer's project file, or export the model from the slicer as an STL."
EXPORT = "Open it in the program that made it, or in Blender, and export it as GLB or STL."
DOWNLOAD = "Download the file itself."
# How a file starts, in lower case; what it is; and what to do.
OTHER_FILES = (
    (rb"\s*<(!doctype html|html|head|body)", "a web page, as some links give", DOWNLOAD),
    (rb"version https://git-lfs", "a Git LFS pointer to the real file", DOWNLOAD),
    (rb"gif8[79]a", "a GIF picture", "Save it as a PNG."),
    (rb"%pdf-", "a PDF", "Save the drawing as an SVG or a PNG."),
    (rb"\x1f\x8b\x08|rar!\x1a|7z\xbc\xaf", "an archive", "Unpack it, and use a model in it."),
    (rb"gcde\x01|; ?(generated (by|with)|flavor:|header_block_start)", SLICED, GET_THE_MODEL),
)
OTHER_MODELS = {
    rb"kaydara fbx|; fbx": "an FBX file",
    rb"blender([-_]v\d{3}|\d\d-\d\dv)": "a Blender file",
    rb"\s*(?=<)(?s:.{0,2000}?)<collada": "a COLLADA file",
    rb"\s*(?=<)(?s:.{0,2000}?)<amf[\s>]": "an AMF file",
    rb"pxr-usdc|#usda": "a USD file",
}


def identify(file: BinaryIO, size: int, suffix: str) -> str:
    """The kind of source, as in SUFFIXES."""
    named = SUFFIXES.get(suffix.lower())
    limit_bytes(size)
    head = file.read(HEAD)
    if size <= HEAD and not head.strip():
        raise UnreadableError("is empty.\nDownload or save it again.")
    if named == "py":  # never by content: whether code may run is decided by the name
        return named
    kind = "stl" if _is_whole_stl(head, size) else _by_content(head, as_utf8(head).lower(), named)
    if kind == "stl":
        stl_triangles(head, size)
    elif kind == "ply" and (faces := re.search(rb"element\s+face\s+(\d{1,18})", head)):
        limit_triangles(int(faces[1]))
    elif kind == "glb":
        _check_glb(head, size)
    elif kind == "3mf":
        _check_archive(file)
    elif kind == "obj" and size > MAX_TRIANGLES * len("f 1 2 3\n"):
        file.seek(0)
        limit_triangles(_count(file, b"\nf "))
    return kind


def as_utf8(data: bytes) -> bytes:
    """Text in any encoding, without its BOM. What is not text stays as it is."""
    if not data.isascii() or b"\0" in data:  # a model may be huge, and most need no decoding
        with suppress(UnicodeError):
            text = decode(data)
            if text[:1].isascii() and "\0" not in text.rstrip("\0"):
                return text.encode()
    return data


def _by_content(head: bytes, text: bytes, named: str | None) -> str:
    for pattern, other, advice in OTHER_FILES:
        if re.match(pattern, text) or re.match(pattern, head):
            raise UnreadableError(f"is not a model but {other}.\n{advice}")
    marks = {
        "png": rb"\x89png|\xff\xd8\xff|riff(?s:....)webp|(?s:....)ftyp(hei|hev|avi|m[is]f1)",
        "gltf": rb'\s*\{(?s:.*?)"(asset|accessors|bufferviews|buffers|meshes)"\s*:',
        "3mf": rb"pk\x03\x04",
        "glb": rb"gltf[\x00-\x09]",
        "ply": rb"\s*ply\s",
        "step": rb"\s*iso-10303-21",
        "svg": rb"\s*(?=<)(?s:.*?)<(\w+:)?svg[\s>]",
        "stl": rb"\s*solid(?s:.*?)\s(facet|endsolid)",
        "obj": rb"(?s:.*?)(^|[\r\n])[ \t]*v[ \t]+[-+.\d][^\0]*$",
    }
    kind = next((kind for kind, mark in marks.items() if re.match(mark, text)), None)
    for pattern, other in OTHER_MODELS.items():
        if kind is None and re.match(pattern, text):
            raise UnreadableError(f"is {other}, which sogo-cad does not read.\n{EXPORT}")
    if kind is None and named == "gltf" and re.match(rb"\s*\{", text):
        return named
    if kind is None and named is None:
        raise UnreadableError(f"is in no format that sogo-cad reads.\nConvert it to: {FORMATS}.")
    if kind is None and named not in ("stl", "obj", "svg"):
        raise UnreadableError(f"is not a model: it does not start as {named} files do.")
    return kind or str(named)


def announced_triangles(head: bytes) -> int:
    return int.from_bytes(head[80:STL_HEADER], "little")


def _is_whole_stl(head: bytes, size: int) -> bool:
    return size == STL_HEADER + STL_RECORD * announced_triangles(head)


def stl_triangles(head: bytes, size: int) -> int | None:
    """How many triangles a binary STL has. None for an ASCII one.

    Binary files may start with "solid" too, have bytes left over, or leave the count at 0.
    """
    text = as_utf8(head[:HEAD]).lower()
    is_text = b"\0" not in text.rstrip(b"\0")[STL_HEADER - 4 :]
    if not _is_whole_stl(head, size) and is_text:
        if re.match(rb"\s*solid", text):
            return None
        if not re.search(rb"[\0-\x08]", text):
            raise UnreadableError("is not a model: it is text, but does not start as an STL does.")
    if size < STL_HEADER:
        raise cut_off(f"it has {size} bytes, and an STL's header alone has {STL_HEADER}")
    held, spare = divmod(size - STL_HEADER, STL_RECORD)
    count = announced_triangles(head) or (0 if spare else held)
    if count > held and count > 20 * MAX_TRIANGLES:
        raise UnreadableError(f"is not a model: its header is no STL's.\nUse one of: {FORMATS}.")
    limit_triangles(count)
    if count > held:
        raise cut_off(f"it announces {count:,} triangles and holds {held:,}")
    return held if not spare else count


def _check_glb(head: bytes, size: int) -> None:
    if size < 20:
        raise cut_off("it stops within its header")
    version, length = struct.unpack_from("<II", head, 4)
    if version != 2:
        raise UnreadableError(f"is glTF version {version}.\nExport it as version 2, or as an STL.")
    if size < length:
        raise cut_off(f"it announces {length:,} bytes and holds {size:,}")


def _check_archive(file: BinaryIO) -> None:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise cut_off("the list at the end of the archive is missing") from None
    limit_bytes(sum(member.file_size for member in archive.infolist()), "unpacks to")
    models = [member for member in archive.infolist() if member.filename.lower().endswith(".model")]
    if not models:
        raise without_model(archive.namelist())
    if sum(member.file_size for member in models) > MAX_TRIANGLES * SHORTEST_TRIANGLE:
        with suppress(*UNPACK_ERRORS):  # which the reader reports
            limit_triangles(sum(_count(archive.open(member), b"<triangle ") for member in models))


def without_model(members: list[str]) -> UnreadableError:
    """Why an archive gives no triangles, judged by the names in it."""
    inside = [name for name in members if _kind_by_name(name) not in (None, "png", "py")]
    if inside:
        return UnreadableError(
            f"is an archive with no 3MF model.\nUnpack it, and use {quoted(inside[0])}."
        )
    if any(name.lower().endswith((".gcode", ".bgcode")) for name in members):
        return UnreadableError(f"is {SLICED}.\n{GET_THE_MODEL}")
    return UnreadableError("is an archive with no 3MF model in it.\nExport the model as an STL.")


def _kind_by_name(name: str) -> str | None:
    return None if "__MACOSX" in name else SUFFIXES.get("." + name.rpartition(".")[2].lower())


def _count(file: IO[bytes], word: bytes) -> int:
    """Many times faster than parsing. A word across two blocks is missed, so it errs low."""
    return sum(block.count(word) for block in iter(lambda: file.read(1 << 22), b""))
