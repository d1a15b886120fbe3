"""The files beside a model that belong to it: buffers, materials and textures.

A model from a stranger must not read other files, so only its own folder and those below count.
Imports nothing heavy.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from sogo_cad.readers.gltf_container import GLB_HEADER, Json, is_embedded, json_length, parse_gltf
from sogo_cad.readers.header import HEAD, identify
from sogo_cad.readers.limits import UnreadableError, damaged, limit_bytes, quoted
from sogo_cad.text import MAX_TEXT_FILE, decode

ONE_FILE = "export the model as one GLB file"
IMAGES = (".png", ".jpg", ".jpeg", ".webp")


@dataclass
class Material:
    """Of an OBJ model."""

    color: tuple[float, ...] = (0.8, 0.8, 0.8)
    texture: Path | None = None


def linked_files(path: Path) -> list[Path]:
    """The files that reading `path` opens too, each as `path.parent / a relative path`."""
    return [*buffer_files(path), *paint_files(path)]


def buffer_files(path: Path) -> list[Path]:
    """Those that hold a glTF model's triangles."""
    try:
        uris = [buffer.get("uri") for buffer in _document(path).get("buffers", [])]
        files = [buffer_path(uri, path.parent) for uri in uris if uri and not is_embedded(uri)]
    except (AttributeError, TypeError):
        raise damaged("its list of buffers is not as glTF defines it").about(path) from None
    except UnreadableError as error:
        raise error.about(path) from None
    return list(dict.fromkeys(files))


def paint_files(path: Path) -> list[Path]:
    """Those that hold its colours. A model is read without the ones that are missing."""
    files: list[Path | None] = []
    with suppress(UnreadableError, AttributeError, TypeError), path.open("rb") as file:
        if identify(file, path.stat().st_size, path.suffix) == "obj":
            file.seek(0)
            head = file.read(HEAD)
            files += _libraries(head, path.parent)
            files += [material.texture for material in materials(head, path.parent).values()]
        for image in _document(path).get("images", []):
            files.append(texture_path(image.get("uri", ""), path.parent))
    return [file for file in dict.fromkeys(files) if file]


def _document(path: Path) -> Json:
    with path.open("rb") as file:
        if identify(file, path.stat().st_size, path.suffix) not in ("glb", "gltf"):
            return {}
        file.seek(0)
        data = file.read(GLB_HEADER)
        data += file.read(json_length(data) if data.startswith(b"glTF") else -1)
    return parse_gltf(data)[0]


def materials(model: bytes, folder: Path | None) -> dict[str, Material]:
    """By name, from the .mtl files that an OBJ model names at its start."""
    found: dict[str, Material] = {}
    for library in _libraries(model, folder):
        material = Material()
        with suppress(OSError, UnicodeError), library.open("rb") as file:
            for key, value in _statements(decode(file.read(MAX_TEXT_FILE))):
                if key == "newmtl":
                    material = found[value] = Material()
                elif key == "kd":
                    with suppress(ValueError):  # one number is a grey
                        parts = 3 * value.replace(",", ".").split()[:3] or ["none"]
                        material.color = tuple(map(float, parts[:3]))
                elif key == "map_kd" and value:  # options may come before the name
                    names = (value, value.split()[-1])
                    homes = (library.parent, folder)
                    paths = (texture_path(name, home) for name in names for home in homes)
                    material.texture = next(filter(None, paths), None)
    return found


def _statements(text: str) -> Iterator[tuple[str, str]]:
    for key, value in re.findall(r"(?:^|[\r\n])[ \t]*(\w+)[ \t]+([^\r\n]*)", text):
        yield key.lower(), " ".join(value.split())


def _libraries(model: bytes, folder: Path | None) -> list[Path]:
    names = []
    with suppress(UnicodeError):
        for key, value in _statements(decode(model[:HEAD])):
            names += [value, *value.split()] if key == "mtllib" else []
    return list(dict.fromkeys(filter(None, (_beside(name, folder, (".mtl",)) for name in names))))


def texture_path(name: str, folder: Path | None) -> Path | None:
    return None if is_embedded(name) else _beside(name, folder, IMAGES)


def _beside(name: str, folder: Path | None, suffixes: tuple[str, ...]) -> Path | None:
    """Exporters write the path on their author's machine, so the bare name is tried too."""
    name = name.strip('"')
    for spelling in (name, re.split(r"[/\\]", name)[-1]) if name.lower().endswith(suffixes) else ():
        with suppress(UnreadableError):
            return buffer_path(spelling, folder)
    return None


def buffer_path(uri: str, folder: Path | None) -> Path:
    """The existing file that a buffer names."""
    if folder is None:
        raise UnreadableError(
            f"keeps its triangles in another file, {quoted(uri)}.\nPlease {ONE_FILE}."
        )
    outside = UnreadableError(
        f"keeps its triangles in {quoted(uri)}, which is outside its own folder.\n"
        f"Put that file beside it and correct the buffer's uri, or {ONE_FILE}."
    )
    # The standard asks for %20 in place of a space, and not every exporter follows it.
    for spelling in (unquote(uri), uri):
        name = os.path.normpath(spelling.replace("\\", "/"))
        if re.match(r"[/\\]|[\w+.-]+:|\.\.([/\\]|$)", name):
            raise outside
        path = folder / name
        try:
            if not path.resolve().is_relative_to(folder.resolve()):  # through a symbolic link
                raise outside
            if path.is_file():
                limit_bytes(path.stat().st_size, "needs a buffer of")
                return path
        except (OSError, ValueError, RuntimeError):  # a name that no file can have
            continue
    raise UnreadableError(
        f"keeps its triangles in another file, {quoted(uri)}, which is missing.\n"
        f"Put that file beside it, or {ONE_FILE}."
    )
