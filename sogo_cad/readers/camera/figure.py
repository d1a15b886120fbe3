"""Whether a bitmap is art from a computer, or shows a drawing, a face or another subject."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from sogo_cad.geometry import raster
from sogo_cad.readers.camera import drawing, paper, photograph, pixels

MAX_GRAIN = 0.035  # of the light: what is rougher is sand, fur or a wall, and no paper
MIN_DRAWING = paper.SIDE / 16  # pixels across: less is dust


@dataclass(frozen=True)
class Look:
    is_plain: bool  # its background is of one colour
    palette: float  # the share of the rest that has one of eight exact colours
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
            return cls(True, 1, True, False)
        step = max(photo.shape) // 400 + 1
        samples = photo[::step, ::step].reshape(-1, 3)
        samples = samples[np.abs(samples - background).max(axis=1) > least]
        counts = np.sort(np.unique(samples @ (65536, 256, 1), return_counts=True)[1])
        spread = cv2.morphologyEx(colors, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2)
        to_edge = pixels.depth(spread < 60)
        beside = spread[figure & (to_edge > 3) & (to_edge < 9)]
        grain = cv2.absdiff(colors, cv2.medianBlur(colors, 5)).max(axis=2)
        return cls(
            is_plain,
            counts[-8:].sum() / max(counts.sum(), 1),
            bool(len(beside) > 0.02 * figure.sum() and np.median(beside) <= 7),
            bool(np.median(grain[figure] / np.maximum(apart[figure], 1)) > 0.08),
        )

    @property
    def is_art(self) -> bool:
        if self.is_plain:
            return self.palette > (0.5 if self.is_mottled else 0.08)
        return self.palette > 0.8


@dataclass(frozen=True)
class Found:
    image: np.ndarray  # RGBA bytes
    note: str


def drawing_or_face(photo: np.ndarray, look: Look) -> Found | None:
    """In RGB bytes."""
    if look.is_plain and not look.is_mottled:
        return _face(photo)
    sheet = paper.find_sheet(photo)
    ink = drawing.ink_on(sheet) if sheet and sheet.grain < MAX_GRAIN else None
    if not sheet or ink is None or not _is_on_paper(sheet, ink):
        return _face(photo)
    # Colours that leave no paper between them may be a pet or a person before a wall.
    if pixels.opened(ink, 12).sum() > 0.5 * ink.sum():
        is_cut_off = (ink & ~pixels.shrunk(sheet.area, 4)).sum() > np.sqrt(ink.sum())
        if (face := _face(photo)) or is_cut_off or not sheet.is_white:
            return face
    return Found(drawing.redrawn(sheet, ink), "Took the drawing off its paper.")


def subject(photo: np.ndarray) -> Found | None:
    found = photograph.find_subject(photo)
    return found and Found(photograph.in_large_forms(found), "Kept its subject's large forms.")


def _face(photo: np.ndarray) -> Found | None:
    head = photograph.find_head(photo)
    return head and Found(photograph.in_large_forms(head), "Cropped it to its largest face.")


def _is_on_paper(sheet: paper.Sheet, ink: raster.Mask) -> bool:
    """In a sky or a blurred meadow, marks go on all round what was taken for the figure."""
    if not ink.any() or max(ink[raster.bounding_box(ink)].shape) < MIN_DRAWING:
        return False
    rest = sheet.area & ~pixels.grown(ink, 8)
    stray = rest & (sheet.marks.max(axis=2) > max(0.05, 3 * sheet.grain))
    return bool(rest.mean() > 0.15 and stray.sum() < 0.08 * rest.sum())
