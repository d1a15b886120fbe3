"""A picture's figure, told from its background by transparency or by contrast."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.geometry.triangles import Floats
from sogo_cad.readers.bitmap import SIDE, content_box, read_bitmap
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.readers.stripping import StrippedFile
from sogo_cad.readers.svg import Drawing
from sogo_cad.readers.svg_tree import parse

# Differences of colour are distances in CIELAB, where black and white are 100 apart.
SAME_COLOR = 10.0
SMALL_PRINT = 0.05  # of the picture: such letters are under 1 mm tall on a token
PIXEL_ART = 32  # a picture of no more pixels than this across keeps its squares
EMBEDS = b"<image"  # in a stripped SVG that holds a bitmap
CUT_OUT = (
    "A cut-out with transparency works: on a phone, press and hold the subject in the photo, and "
    "save it as a PNG."
)
NO_SUBJECT = (
    f"shows no subject that can be told from its background.\n{CUT_OUT} So does a photo before a "
    "plain wall, or of a drawing on plain paper."
)
GUESSED = f"was cropped to what looks like its subject, so check the preview.\n{CUT_OUT}"


@dataclass(frozen=True, eq=False)
class Picture:
    """Cut to the figure's bounding box. Row 0 is the bottom."""

    cover: Floats  # how much of each pixel the figure covers, from 0 to 1
    colors: Floats  # (rows, columns, 3) in CIELAB
    notes: tuple[str, ...] = ()
    # Each is the rest of a sentence that starts with the file's name.
    fault: str = ""  # why it is no more than a noisy rectangle
    doubt: str = ""

    @property
    def mask(self) -> Mask:
        return self.cover > 0.5

    @property
    def aspect(self) -> float:
        return float(self.cover.shape[1] / self.cover.shape[0])

    @cached_property
    def has_one_color(self) -> bool:
        colors = self.colors[self.mask]
        apart = np.linalg.norm(colors - np.median(colors, axis=0), axis=1)
        return bool((apart > SAME_COLOR).mean() < 0.002)

    @property
    def is_blank(self) -> bool:
        """A rectangle in one colour, in a gradient, or in a grain too fine to show."""
        if self.mask.mean() < 0.98 or not 1 / 3 < self.aspect < 3:
            return False
        coarse = self.scaled(40 / max(self.cover.shape)).colors
        return bool((raster.contrast(coarse, 2) > SAME_COLOR).mean() < 0.005)

    def cropped(self) -> Self:
        box = raster.bounding_box(self.cover > 0.3)
        return replace(self, cover=self.cover[box], colors=self.colors[box])

    def turned(self, degrees: float) -> Self:
        """Anticlockwise."""
        if degrees % 360 == 0:
            return self
        cover = ndimage.rotate(self.cover, -degrees, order=1)
        colors = ndimage.rotate(self.colors, -degrees, order=1, mode="nearest")
        return replace(self, cover=cover, colors=colors).cropped()

    def scaled(self, factor: float) -> Self:
        height, width = (max(round(factor * side), 1) for side in self.cover.shape)
        cover, colors = (raster.resized(part, width, height) for part in (self.cover, self.colors))
        return replace(self, cover=cover, colors=colors)

    def darker(self, area: Mask) -> Mask:
        """The darker of two groups of colours, split where they differ most (Otsu's method)."""
        lightness = self.colors[:, :, 0]
        values = np.sort(lightness[area])
        if not len(values):
            return area
        below = np.arange(1, len(values) + 1)
        excess = np.cumsum(values - values.mean())
        split = int(np.argmax(excess**2 / (below * np.maximum(len(values) - below, 1))))
        dark, light = np.median(values[: split + 1]), np.median(values[split:])
        return np.asarray(area & (lightness < (dark + light) / 2) & (light - dark > SAME_COLOR / 2))


def read_picture(file: StrippedFile) -> Picture:
    if file.kind not in ("svg", "png"):
        raise UnreadableError("is not a picture.\nUse an SVG, PNG or JPEG.").about(file.path)
    with reporting(file):
        return _read(file.data, file.kind)


def fault_and_doubt(file: StrippedFile) -> tuple[str, str]:
    if file.kind == "svg" and EMBEDS not in file.data:
        return "", ""
    picture = read_picture(file)
    return picture.fault, picture.doubt


@lru_cache(maxsize=2)  # it is asked for its faults, and then for a token or a logo
def _read(data: bytes, kind: str) -> Picture:
    if kind == "png":
        return _figure_in_bitmap(read_bitmap(data))
    image = Drawing(parse(data)).image
    return _figure_in_bitmap(image) if EMBEDS in data else _figure_in(image)


@contextmanager
def reporting(file: StrippedFile) -> Iterator[None]:
    """What was left out of a picture may be why it shows nothing."""
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError("\n".join([str(error), *file.warnings])).about(file.path) from None


def _figure_in_bitmap(image: Image.Image) -> Picture:
    """Art from a computer is taken as it is. What a camera saw must be cleaned first."""
    if min(image.size) < 100 or np.mean(np.asarray(image.getchannel("A")) > 250) < 0.97:
        return _figure_in(image)
    from sogo_cad.readers.camera import figure  # which loads OpenCV

    photo = np.asarray(image.convert("RGB"))
    if (look := figure.Look.of(photo)).is_art:
        return _figure_in(image)
    if found := figure.drawing_or_face(photo, look):
        return replace(_figure_in(Image.fromarray(found.image)), notes=(found.note,))
    whole = _figure_in(image)
    if look.is_plain and not look.is_light and figure.is_sheet(whole.mask, whole.colors):
        return replace(whole, fault=NO_SUBJECT)
    is_shaded_art = look.is_crisp and look.palette > 0.12
    if look.is_plain or (is_shaded_art and whole.mask.mean() < 0.9):
        return whole  # without its background
    if found := figure.subject(photo):
        return replace(_figure_in(Image.fromarray(found.image)), notes=(found.note,), doubt=GUESSED)
    is_poster = look.is_crisp and look.flat > 0.35
    return whole if is_poster else replace(whole, fault=NO_SUBJECT)


def _figure_in(image: Image.Image) -> Picture:
    alpha = np.asarray(image.getchannel("A"))
    opaque = alpha > 0.3 * alpha.max()
    if not opaque.any():
        raise UnreadableError("shows nothing: it is blank.\nDraw the figure on the page.")
    image = image.crop(content_box(image))
    if max(image.size) <= PIXEL_ART:
        image = image.resize((16 * image.width, 16 * image.height), Image.Resampling.NEAREST)
    factor = SIDE / max(image.size)
    size = max(round(image.width * factor), 1), max(round(image.height * factor), 1)
    pixels = np.asarray(_smoothly_resized(image, size))[::-1]
    # Shadows and glows are faint, and a figure that is half transparent still counts.
    cover = np.clip(pixels[:, :, 3] / alpha.max() * 1.15, 0, 1)
    colors = raster.extended(raster.lab(pixels[:, :, :3]), cover > min(0.7, 0.9 * cover.max()))
    picture = Picture(cover, colors)
    if picture.mask.mean() > 0.995:
        picture = _without_background(picture, 4 + int(factor), bool(opaque.mean() > 0.97))
    return _without_small_print(picture.cropped())


def _smoothly_resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """A small bitmap's pixels and a JPEG's ripples must not show as teeth and rims."""
    factor = size[0] / image.width
    image = image.resize(size, Image.Resampling.BILINEAR)
    if factor < 1.5:
        return image
    # Blurring premultiplied colours keeps those of transparent pixels out.
    return image.convert("RGBa").filter(ImageFilter.GaussianBlur(0.35 * factor)).convert("RGBA")


def _without_background(picture: Picture, edge: int, fills_page: bool) -> Picture:
    """`edge` is how many pixels the blend from one colour to the next may take."""
    colors = _without_shading(picture.colors)
    inset = min(3, (min(picture.cover.shape) - 1) // 2)
    border = np.concatenate([*colors[[inset, -1 - inset]], colors[:, inset], colors[:, -1 - inset]])
    paper = np.median(border, axis=0)
    if picture.has_one_color:
        if fills_page and paper[0] > 94:
            raise UnreadableError("shows nothing: it is all white.\nDraw the figure on the page.")
        return picture
    apart = np.linalg.norm(colors - paper, axis=2)
    noise = np.percentile(np.linalg.norm(border - paper, axis=1), 70)
    if noise > SAME_COLOR or (apart > 2 * SAME_COLOR).mean() < 0.0005:
        return picture  # a flag or a photograph: all of it is the figure
    ink = np.median(colors[apart >= np.percentile(apart[apart > 2 * SAME_COLOR], 60)], axis=0)
    share = (colors - paper) @ (ink - paper) / max(((ink - paper) ** 2).sum(), 1e-9)
    blend = paper + share[:, :, None] * (ink - paper)
    marked = apart > SAME_COLOR + noise
    # Edges blend ink and paper. A third colour lies off that line, or fills areas of its own.
    stray = np.linalg.norm(colors - blend, axis=2) > 2 * SAME_COLOR
    between = marked & (np.abs(share - 1) > 0.25)
    third = ndimage.binary_erosion(stray | between, iterations=edge)
    notes = ("Left out the background.",)
    if third.sum() < 0.02 * marked.sum() and (share > 0.5).any():
        cover = share.clip(0, 1) * raster.without_specks(share > 0.25, 40)
        return Picture(cover, np.broadcast_to(ink, colors.shape), notes)
    # A soft edge lies where the colour is half way from the paper's.
    marked &= apart > 0.5 * ndimage.maximum_filter(apart, 2 * edge + 1)
    mask = raster.without_specks(ndimage.binary_fill_holes(marked), 0.002 * marked.sum())
    # White that one figure encloses, as in an eye, belongs to it. In a row of letters it does not.
    if np.bincount(ndimage.label(mask)[0][mask]).max(initial=0) < 0.6 * mask.sum():
        mask &= marked
    inner = ndimage.binary_erosion(mask, iterations=edge)
    return Picture(raster.blurred(mask, 1), raster.extended(picture.colors, inner), notes)


def _without_shading(colors: Floats) -> Floats:
    """Even out a background that changes in colour without an edge, such as a sky or a wall."""
    labels, _ = ndimage.label(raster.contrast(colors, 7) < SAME_COLOR / 2)
    border = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]
    label = np.bincount(border).argmax()
    if not label or np.mean(border == label) < 0.8:
        return colors
    background = labels == label
    shades = np.ptp(np.percentile(colors[background], (2, 98), axis=0), axis=0)
    if np.linalg.norm(shades) < SAME_COLOR or background.mean() > 0.995:
        return colors
    shading = ndimage.uniform_filter(raster.extended(colors, background), (15, 15, 1))
    return np.asarray(colors - shading + np.median(colors[background], axis=0))


def _without_small_print(picture: Picture) -> Picture:
    """A credit line below or above the figure is too small to print, and would shrink the rest."""
    labels, _ = ndimage.label(picture.cover > 0.2, np.ones((3, 3)))
    side = max(labels.shape)
    boxes = np.array([(y.start, y.stop, x.stop - x.start) for y, x in ndimage.find_objects(labels)])
    bottoms, tops, widths = boxes.reshape(-1, 3).T
    is_small = (tops - bottoms < SMALL_PRINT * side) & (widths < side / 4)
    if is_small.all():
        return picture
    low, high = bottoms[~is_small].min(), tops[~is_small].max()
    apart = is_small & (np.maximum(low - tops, bottoms - high) > SMALL_PRINT * side / 2)
    dropped = np.r_[False, apart][labels]
    # Fewer marks are dots or sparks, which belong to the figure.
    if apart.sum() < 6 or picture.cover[dropped].sum() > 0.2 * picture.cover.sum():
        return picture
    notes = (*picture.notes, "Left out the small print beside the figure.")
    return replace(picture, cover=picture.cover * ~dropped, notes=notes).cropped()
