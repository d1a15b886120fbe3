"""What the text formats share: encodings, line ends and numbers."""

import re
from collections.abc import Iterator

import numpy as np

from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.header import as_utf8
from sogo_cad.readers.limits import damaged
from sogo_cad.readers.surface import Ints

BLOCK = 1 << 21  # bytes


def ascii_text(data: bytes) -> bytes:
    """A text format's bytes without BOM, UTF-16 or carriage returns."""
    return _unix_lines(as_utf8(data))


def blocks(data: bytes, boundary: bytes) -> Iterator[bytes]:
    """`ascii_text` in pieces that end after this pattern. A whole file would need gigabytes."""
    data, pattern, start = as_utf8(data), re.compile(boundary), 0
    while start < len(data):
        found = pattern.search(data, start + BLOCK)
        end = found.end() if found else len(data)
        yield _unix_lines(data[start:end])
        start = end


def _unix_lines(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def numbers(text: bytes, count: int | None = None) -> Floats:
    """Numbers between white space. Some exporters write their locale's decimal comma."""
    try:
        values = np.fromstring(text.replace(b",", b".").strip(), sep=" ")
    except ValueError:
        values = None
    if values is None or count not in (None, len(values)):
        raise damaged("it has text where a number belongs")
    return values


def lines_of(line: str, rows: Floats | Ints) -> bytes:
    """One line for each row. With %r, a number is read back as exactly the same."""
    batches = np.split(rows + 0, range(50_000, len(rows), 50_000))  # adding 0 turns -0 into 0
    return "".join(line * len(batch) % tuple(batch.ravel().tolist()) for batch in batches).encode()


def whole_numbers(text: bytes) -> Ints:
    try:
        return np.fromstring(text.strip(), np.int64, sep=" ")
    except ValueError:  # such as 1.0
        return numbers(text).astype(np.int64)
