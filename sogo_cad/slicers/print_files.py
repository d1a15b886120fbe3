"""The files that slicers send to printers: plain G-code, binary G-code, and archives of plates."""

import gzip
import importlib.util
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from sogo_cad.problems import InputError
from sogo_cad.processes import Child, ChildError
from sogo_cad.slicers import SLICERS
from sogo_cad.slicers.printout import Printout
from sogo_cad.text import decode

MAX_BYTES = 400_000_000  # of one plate's plain G-code
MAX_BINARY_BYTES = MAX_BYTES // 4  # binary G-code is about a quarter as long as its text
MAX_PLATES = 36  # as in Bambu Studio
DECODING_TIMEOUT = 120  # seconds

_MENUS = "; ".join(f"{slicer.export_menu} in {slicer.name}" for slicer in SLICERS.values())
HOW_TO_EXPORT = f"Slice it, and use the file that you would send to the printer: {_MENUS}."
HOW_TO_EXPORT_PLAIN_GCODE = (
    "in PrusaSlicer, turn off Printers > General > Supports binary G-code (in Expert mode)."
)
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError)


def plates_in(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each plate's name and plain G-code, one at a time. The content decides, not the suffix."""
    try:
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"{path} {problem}. Use a G-code file.")
        with path.open("rb") as file:
            magic = file.read(4)
        limit = MAX_BINARY_BYTES if magic == b"GCDE" else MAX_BYTES
        _refuse_too_large(str(path), path.stat().st_size, limit)
        if magic.startswith(b"PK"):
            yield from _archived(path)
        elif magic == b"GCDE":
            yield path.name, _decoded(path)
        elif magic.startswith(b"\x1f\x8b"):
            with gzip.open(path) as packed:
                gcode = packed.read(MAX_BYTES + 1)
            _refuse_too_large(str(path), len(gcode), MAX_BYTES)
            yield path.name, gcode
        else:
            yield path.name, path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or 'it is damaged'}.") from None
    except _DAMAGED:
        raise InputError(f"{path} is a damaged archive. Export it again.") from None


def _refuse_too_large(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"{name} is larger than {limit // 10**6} MB, the most that can be verified. "
            "Put fewer parts on the plate."
        )


def _archived(path: Path) -> Iterator[tuple[str, bytes]]:
    """Bambu Studio's and OrcaSlicer's .gcode.3mf, and Cura's .ufp."""
    with zipfile.ZipFile(path) as archive:
        members = [m for m in archive.infolist() if m.filename.lower().endswith(".gcode")]
        if not members:
            raise InputError(f"{path} is a model or a project, with no G-code.\n{HOW_TO_EXPORT}")
        if len(members) > MAX_PLATES:
            raise InputError(f"{path} has more than {MAX_PLATES} plates. Export fewer at a time.")
        for member in members:
            _refuse_too_large(f"A plate in {path}", member.file_size, MAX_BYTES)
        members.sort(key=lambda member: (len(member.filename), member.filename))  # 2 before 10
        for index, member in enumerate(members, 1):
            number = re.search(r"plate_([0-9]{1,3})\.", member.filename)
            suffix = f", plate {number[1] if number else index}" if len(members) > 1 else ""
            with archive.open(member) as packed:
                yield path.name + suffix, packed.read(member.file_size)


def _decode_in(folder: str) -> None:
    import pybgcode

    os.chdir(folder)
    source, target = pybgcode.open("in.bgcode", "rb"), pybgcode.open("out.gcode", "wb")
    result = pybgcode.from_binary_to_ascii(source, target, True)
    pybgcode.close(target)
    if result != pybgcode.EResult.Success:
        raise ValueError(result)


def _decoded(path: Path) -> bytes:
    plain = f"export plain G-code: {HOW_TO_EXPORT_PLAIN_GCODE}"
    if importlib.util.find_spec("pybgcode") is None:
        raise InputError(
            f"{path} is binary G-code, and its decoder is not installed.\n"
            f"Run pip install pybgcode-jneilliii, or {plain}"
        )
    with tempfile.TemporaryDirectory(prefix="sogo-cad-") as folder:
        Path(folder, "in.bgcode").write_bytes(path.read_bytes())
        try:
            with Child() as child:  # the decoder is native code, which may crash
                child.call(partial(_decode_in, folder), DECODING_TIMEOUT)
        except ChildError:
            raise InputError(
                f"{path} is binary G-code that cannot be decoded.\nExport it again, or {plain}"
            ) from None
        decoded = Path(folder, "out.gcode")
        _refuse_too_large(str(path), decoded.stat().st_size, MAX_BYTES)
        return decoded.read_bytes()


def read_printout(gcode: bytes) -> Printout:
    """Commands are ASCII, and a plate is large, so it is decoded only if it does not read as it is.

    The name of the outer wall tells the slicers apart, and also sorts their offshoots.
    """
    if not any(slicer.wrote_gcode(gcode) for slicer in SLICERS.values()):
        with suppress(UnicodeError):
            gcode = decode(gcode).encode()
    for slicer in SLICERS.values():
        if slicer.wrote_gcode(gcode):
            printout = slicer.read_gcode(gcode)
            if printout.moves.width.any() and printout.moves.layer.any():
                return printout
    if re.search(rb"[\r\n]G1 ?[XYF]", gcode):
        raise InputError(
            "It is G-code, but lacks the comments that mark its layers and walls.\n"
            f"Export it without a script that strips comments: {_MENUS}."
        )
    raise InputError(f"It is not G-code.\n{HOW_TO_EXPORT}")
