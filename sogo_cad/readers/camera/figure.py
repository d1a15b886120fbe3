"""Whether a bitmap is art from a computer, or shows a drawing, a face or another subject."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from sogo_cad.geometry import raster
from sogo_cad.readers.camera import drawing, paper, photograph, pixels

MAX_GRAIN = 0.035  # of the light: what is rougher is sand, fur or a wall, and no paper
SMOOTH = 0.015  # the grain of paper in all but a dim light
MIN_STROKES = 0.06  # the share of the ink in lines far from any area, which only a drawing has
MIN_DRAWING = paper.SIDE / 16  # pixels across: less is dust


@dataclass(frozen=True)
class Look:
    is_plain: bool  # its background is of one colour
    is_light: bool  # as a scan's paper is, and not the table under a sheet
    palette: float  # the share of the rest that has one of eight exact colours
    flat: float  # the same, without colours that are mere shades of one another
    is_crisp: bool  # its colours are even right up to their edges
    is_mottled: bool  # as pencil and crayon are

    @classmethod
    def of(cls, photo: np.ndarray) -> Self:
        colors = pixels.fitted(photo, min(max(photo.shape), 1000))
        border = colors[pixels.rim(colors.shape, 3)]
        background = np.median(border, axis=0).astype(np.int16)
        is_plain = bool(np.mean(np.abs(border - background).max(axis=1) <= 3) > 0.7)
        least = 12 if is_plain else -1
        apart = np.abs(colors - background).max(axis=2)
        if not (figure := apart > least).any():
            return cls(True, True, 1, 1, True, False)
        step = max(photo.shape) // 400 + 1
        samples = photo[::step, ::step].reshape(-1, 3)
        samples = samples[np.abs(samples - background).max(axis=1) > least]
        _, firsts, counts = np.unique(samples @ (65536, 256, 1), True, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:8]
        shares, common = counts[commonest] / max(len(samples), 1), samples[firsts[commonest]]
        is_shade = np.tril(np.abs(common[:, None] - common.astype(int)).max(axis=2) < 12, -1)
        spread = cv2.morphologyEx(colors, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
        to_edge = pixels.depth(spread < 60)
        beside = spread[figure & (to_edge > 3) & (to_edge < 9)]
        grain = cv2.absdiff(colors, cv2.medianBlur(colors, 5)).max(axis=2)
        return cls(
            is_plain,
            bool(background.min() > 200),
            shares.sum(),
            shares[~is_shade.any(axis=1)].sum(),
            bool(len(beside) > 0.02 * figure.sum() and np.median(beside) <= 7),
            bool(np.median(grain[figure] / np.maximum(apart[figure], 1)) > 0.08),
        )

    @property
    def is_art(self) -> bool:
        if self.is_plain and self.is_light:
            return self.palette > (0.5 if self.is_mottled else 0.08)
        return self.flat > (0.4 if self.is_plain else 0.7)


@dataclass(frozen=True)
class Found:
    image: np.ndarray  # RGBA bytes
    note: str


def drawing_or_face(photo: np.ndarray, look: Look) -> Found | None:
    """In RGB bytes."""
    if look.is_plain and look.is_light and not look.is_mottled:
        return _face(photo, look)
    sheet = paper.find_sheet(photo)
    ink = drawing.ink_on(sheet) if sheet and sheet.grain < MAX_GRAIN else None
    if not sheet or ink is None or not _is_on_paper(sheet, ink):
        return _face(photo, look)
    is_cut_off = (ink & ~pixels.shrunk(sheet.area, 4)).sum() > np.sqrt(ink.sum())
    if is_cut_off and sheet.grain > SMOOTH:  # an animal that stands out above snow or sand
        return _face(photo, look)
    # Colours that leave no paper between them may be a pet or a person before a wall.
    solid = pixels.opened(ink, 12)
    is_solid = solid[ink].mean() > 0.5 and (~pixels.grown(solid, 25))[ink].mean() < MIN_STROKES
    if is_solid and ((face := _face(photo, look)) or is_cut_off or not sheet.is_white):
        return face
    return Found(drawing.redrawn(sheet, ink), "Took the drawing off its paper.")


def subject(photo: np.ndarray) -> Found | None:
    found = photograph.find_subject(photo)
    return Found(photograph.in_large_forms(found), "Kept its large forms.") if found else None


def is_sheet(mask: raster.Mask, colors: np.ndarray) -> bool:
    """Whether what lies on a plain table is only paper. The colours are in CIELAB."""
    lightness, *tints = np.median(colors[mask], axis=0)
    return bool(lightness > 50 and np.hypot(*tints) < 35 and photograph.is_angular(mask))


def _face(photo: np.ndarray, look: Look) -> Found | None:
    """A mascot on a plain background has a face too, and is known by its whole figure."""
    if not (head := photograph.find_head(photo)):
        return None
    if look.is_plain:
        colors = raster.lab(pixels.resized(head.photo, head.mask.shape))[head.mask]
        if look.palette > 0.08 or np.median(colors[:, 1]) < 4:  # no skin
            return None
    return Found(photograph.in_large_forms(head), "Cropped it to its largest face.")


def _is_on_paper(sheet: paper.Sheet, ink: raster.Mask) -> bool:
    """In a sky or a blurred meadow, marks go on all round what was taken for the figure."""
    if not ink.any() or max(ink[raster.bounding_box(ink)].shape) < MIN_DRAWING:
        return False
    rest = sheet.area & ~pixels.grown(ink, 8)
    stray = rest & (sheet.marks.max(axis=2) > max(0.05, 2 * sheet.grain))
    # On a large white sheet they are a drawn sky or lawn.
    allowed = 0.3 if sheet.is_white and sheet.grain < SMOOTH and rest.mean() > 0.5 else 0.08
    return bool(rest.mean() > 0.15 and stray.sum() < allowed * rest.sum())
