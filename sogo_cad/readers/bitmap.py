"""A PNG, JPEG, WebP, HEIC or AVIF file as RGBA pixels, and a new file that holds only those."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from sogo_cad.geometry import raster
from sogo_cad.readers.limits import UnreadableError, damaged

SIDE = 900  # pixels: about twice what a token shows
TEXTURE_SIDE = 1024
MAX_PIXELS = 100_000_000
FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF")  # an SVG may embed a GIF

# The segments of a JPEG, as ITU-T T.81 numbers them.
MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
SCAN, END, JFIF, EXIF, ADOBE = 0xDA, 0xD9, 0xE0, 0xE1, 0xEE
CODING = {*range(0xC0, 0xD0), SCAN, 0xDB, 0xDC, 0xDD}  # frames, tables and scans

Crop = tuple[int, int, int, int]  # left, top, right and bottom


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    formats = list(FORMATS)
    if _is_heif(data):
        from pi_heif import register_heif_opener

        register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        formats.append("HEIF")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=formats)
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise UnreadableError(
            f"has over {MAX_PIXELS // 10**6} million pixels.\nScale it down: 1000 across is plenty."
        ) from None
    except UnidentifiedImageError:
        raise damaged("the picture's header cannot be read") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise damaged(f"the picture cannot be read ({str(error).strip()})") from None


def _is_heif(data: bytes) -> bool:
    """The container of both HEIC and AVIF."""
    return data[4:8] == b"ftyp"


def read_bitmap(data: bytes) -> Image.Image:
    """The right way up, and no larger than any part can use."""
    with _opened(data) as stored:
        stored.draft(None, (3 * SIDE // 2,) * 2)  # a large JPEG is decoded at a part of its size
        image = ImageOps.exif_transpose(stored)
        if image.mode.startswith("I"):  # Pillow would clip 16 bits of grey, not scale them
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        image = image.convert("RGBA")
    image.thumbnail((3 * SIDE, 3 * SIDE))
    return image


def read_texture(data: bytes) -> np.ndarray:
    """RGB bytes."""
    image = read_bitmap(data)
    image.thumbnail((TEXTURE_SIDE, TEXTURE_SIDE))
    return np.asarray(image)[:, :, :3]


def media_type(data: bytes) -> str:
    return {b"\xff": "image/jpeg", b"R": "image/webp"}.get(data[:1], "image/png")


def strip_bitmap(data: bytes) -> bytes:
    """HEIC and AVIF become an upright JPEG, or a PNG if they have transparency."""
    if media_type(data) == "image/jpeg":
        return _new_jpeg(data)
    image, file = read_bitmap(data), io.BytesIO()
    pixels = np.array(image)
    if _is_heif(data) and pixels[:, :, 3].min() == 255:  # as a PNG, a photo would take 10 MB
        image.convert("RGB").save(file, "JPEG", quality=95, subsampling=0)
        return _new_jpeg(file.getvalue())
    pixels[pixels[:, :, 3] == 0] = 0  # a cut-out may still hold the rest of its photo
    if media_type(data) == "image/png":
        return png_of(pixels)
    Image.fromarray(pixels).save(file, "WEBP", lossless=True, exact=True, method=1, quality=20)
    return file.getvalue()


def png_of(pixels: np.ndarray) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=3)
    return file.getvalue()


def _new_jpeg(data: bytes) -> bytes:
    """Encoding the pixels again would change them, so the segments that code them are copied."""
    with _opened(data) as image:
        turn, facts = image.getexif().get(ExifTags.Base.Orientation, 1), image.info
    parts = [b"\xff\xd8"]
    # A decoder tells the colour space from these two.
    if "jfif" in facts:
        parts.append(_segment(JFIF, b"JFIF\0\1\1\0\0\1\0\1\0\0"))
    if "adobe_transform" in facts:
        parts.append(_segment(ADOBE, b"Adobe\0\x64\0\0\0\0%c" % facts["adobe_transform"]))
    if turn in range(2, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = int(turn)
        parts.append(_segment(EXIF, exif.tobytes()))
    end = 2
    while found := MARKER.search(data, end):
        kind, start = found[0][1], found.start()
        if kind == END:  # a phone may put a film or more pictures behind it
            parts.append(found[0])
            break
        end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if kind == SCAN:
            end = following.start() if (following := MARKER.search(data, end)) else len(data)
        if kind in CODING:
            parts.append(data[start:end])
    return b"".join(parts)


def _segment(kind: int, content: bytes) -> bytes:
    return bytes([0xFF, kind]) + (len(content) + 2).to_bytes(2) + content


def content_box(image: Image.Image) -> Crop:
    """What is on a picture, with a little of its background."""
    alpha = np.asarray(image.getchannel("A"))
    rows, columns = raster.bounding_box(alpha >= 0.3 * alpha.max())
    colors = np.asarray(image, np.int16)[rows, columns]
    if min(colors.shape[:2]) > 8 and (colors[1:-1, 1:-1, 3] > 250).all():
        inner = colors[1:-1, 1:-1, :3]  # the outermost pixels may be only partly covered
        marked = np.abs(inner - inner[0, 0]).max(axis=2) > 24
        if marked.any():
            ys, xs = raster.bounding_box(marked)
            margin = 3 + max(ys.stop - ys.start, xs.stop - xs.start) // 30
            return (
                max(columns.start + xs.start - margin, columns.start),
                max(rows.start + ys.start - margin, rows.start),
                min(columns.start + xs.stop + margin, columns.stop),
                min(rows.start + ys.stop + margin, rows.stop),
            )
    return columns.start, rows.start, columns.stop, rows.stop
