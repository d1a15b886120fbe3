"""Opening a user's file, and telling what it holds."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from io import BufferedReader
from pathlib import Path

from sogo_cad.problems import InputError
from sogo_cad.readers.companions import buffer_files
from sogo_cad.readers.header import SUFFIXES, identify
from sogo_cad.readers.limits import UnreadableError, limit_bytes


def checksum(path: Path, with_buffers: bool = False) -> str:
    """Of a user's file. A glTF model may keep its triangles in buffers beside it."""
    with opened(path) as file:
        digest = hashlib.file_digest(file, "sha256")
    for linked in buffer_files(path) if with_buffers else []:
        with opened(linked) as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def kind_of(path: Path) -> str:
    with opened(path) as file:
        return identify(file, path.stat().st_size, path.suffix)


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    """Any fault that is found while it is open is reported under the file's name."""
    try:
        if not path.is_file():  # nor a pipe or a device, which might never end
            raise InputError(_not_a_file(path))
        limit_bytes(path.stat().st_size)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnreadableError as error:
        raise error.about(path) from None


def _not_a_file(path: Path) -> str:
    if path.exists():
        return f"{path} is not a file. Name the model, SVG or font itself."
    names = {file.name.lower(): file for file in model_files(path.parent)}
    if nearest := get_close_matches(path.name.lower(), names, n=1, cutoff=0.8):
        return f"{path} does not exist. Did you mean {names[nearest[0]]}?"
    return (
        f"{path} does not exist. If it has moved, put it back or correct its path.\n"
        "A path in a design file starts from that file's folder."
    )


def model_files(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(
            p for p in folder.iterdir() if p.suffix.lower() in (*SUFFIXES, ".ttf", ".otf", ".ttc")
        )
    return []
