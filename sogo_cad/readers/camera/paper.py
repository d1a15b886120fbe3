"""A photographed sheet of paper as if it were scanned: evenly lit, unruled and seen from above."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.readers.camera import pixels

SIDE = 1200  # pixels, in which the lengths here are given
COARSE = 4  # pixels to one of those in which the sheet is looked for
WIDEST_STROKE = 25
DEEPEST_SHADOW = 0.28  # of the lit paper's brightness
DARK = np.float32(4)  # is added to each level, so that black has a logarithm and little noise
RULE = 140  # no hand draws a line this long without leaving it by a pixel or two


@dataclass(frozen=True)
class Sheet:
    marks: np.ndarray  # the share of red, green and blue that each pixel takes from the paper
    area: Mask
    grain: float  # how strong the marks are that the bare paper shows
    is_white: bool  # as far as the light's own colour lets that be told


def find_sheet(photo: np.ndarray) -> Sheet | None:
    """In RGB bytes. None if no light and even surface takes up a good part of them."""
    photo = cv2.GaussianBlur(pixels.fitted(photo, SIDE), (0, 0), 0.9)
    if min(photo.shape[:2]) < SIDE / 8:
        return None
    # This wipes out the strokes, and keeps the edges of shadows as sharp as they are.
    wiped = cv2.morphologyEx(photo, cv2.MORPH_CLOSE, pixels.disc(WIDEST_STROKE / 2))
    seen, lit = photo + DARK, wiped + DARK
    coarse = pixels.fitted(lit, SIDE // COARSE)
    rough = pixels.resized(_strongest(1 - seen / lit), coarse.shape)
    if (found := _paper(coarse, rough)) is None:
        return None
    bare, outline = found
    clear = _without_intruders(pixels.within(outline, bare.shape), bare, rough)
    unseen = pixels.blurred(raster.extended(coarse, pixels.shrunk(bare, 1.5)), 2)
    is_bare = pixels.resized(bare, photo.shape)
    marks = 1 - seen / np.where(is_bare[:, :, None], lit, pixels.resized(unseen, photo.shape))
    outline = outline * COARSE + COARSE // 2
    area = pixels.shrunk(pixels.resized(clear, photo.shape), 8) & ~pixels.rim(photo.shape, 4)
    if not (is_bare := is_bare & area).any():
        return None
    marks -= np.percentile(marks[::3, ::3][is_bare[::3, ::3]], 40, axis=0).astype(np.float32)
    marks = marks.clip(0, 1) * area[:, :, None]
    ruling = _ruling(marks, area, is_bare)
    if ruling is not None:
        marks = (marks - ruling).clip(0, 1)
    grain = float(np.percentile(_strongest(marks)[is_bare], 70))
    marks, area = _from_above(marks, area, outline)
    red, green, blue = np.log(np.median(coarse[bare], axis=0))
    is_white = -0.25 < red - blue < 0.65 and -0.06 < green - (red + blue) / 2 < 0.12
    return Sheet(marks, area, grain, bool(is_white))


def _strongest(marks: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(np.maximum(marks[:, :, 0], marks[:, :, 1]), marks[:, :, 2]))


def _paper(colors: np.ndarray, rough: np.ndarray) -> tuple[Mask, np.ndarray] | None:
    """Where no colour covers the paper, and the sheet's outline."""
    # In logarithms, a shadow changes the brightness and hardly the tints.
    red, green, blue = np.moveaxis(np.log(colors), 2, 0)
    bright, warm, greenish = (red + green + blue) / 3, red - blue, green - (red + blue) / 2
    middle = ~pixels.rim(colors.shape, min(colors.shape[:2]) // 5)
    whiteness = colors.min(axis=2)
    lit = middle & (whiteness >= np.percentile(whiteness[middle], 80))
    if np.median(colors[lit].max(axis=1)) < 90:
        return None
    bright, warm, greenish = (part - np.median(part[lit]) for part in (bright, warm, greenish))
    shade = np.clip(-bright / 0.5, 0, 1)  # in which another lamp or the sky gives the light
    plain = np.abs(greenish) < 0.05 + 0.03 * shade
    plain &= np.abs(warm + 0.06 * shade) < 0.09 + 0.15 * shade
    # Between a lamp and a window the tint drifts further, but without an edge.
    is_calm = np.hypot(_slope(warm), _slope(greenish)) < 0.006
    drifts = pixels.pieces(is_calm & (np.abs(warm) < 0.4))
    plain |= (pixels.sums(drifts, plain - 0.4) > 0)[drifts]
    plain &= bright > np.log(DEEPEST_SHADOW)

    even = pixels.opened(plain & (_slope(bright) < 0.035), 2)
    regions = pixels.pieces(even)
    main = regions == np.argmax(pixels.sums(regions, (0.2 + middle) * np.exp(2 * bright)))
    if not even.any() or main.mean() < 0.06:
        return None
    # A hard shadow parts the sheet. A cloth or a stone top beside it is rougher than paper.
    sizes = pixels.sums(regions, even)
    is_large = sizes > 0.01 * even.size
    is_smooth = pixels.sums(regions, rough < np.median(rough[main]) + 0.04) > 0.35 * sizes
    adjoins = pixels.sums(regions, pixels.grown(main, 16)) > 0
    enclosed = ndimage.binary_fill_holes(main) & ~main
    paper = main | ((is_large & is_smooth & adjoins)[regions] & ~enclosed)
    # What the paper surrounds, and is much darker, is ink. A shadow comes from outside.
    is_ink = ndimage.binary_fill_holes(paper) & (bright < raster.extended(bright, paper) - 0.25)
    return plain & ~is_ink, pixels.hull(paper)


def _without_intruders(area: Mask, bare: Mask, rough: np.ndarray) -> Mask:
    """Fingers, and whatever of the table lies within the outline, reach in only a little way."""
    is_rough = cv2.medianBlur(rough, 5) > np.median(rough[bare]) + 0.1
    others = pixels.pieces(area & (~bare | is_rough))
    inside = pixels.depth(area & ~pixels.rim(area.shape, 1))
    is_outer = pixels.sums(others, inside < 3) > 0
    is_deep = pixels.sums(others, inside > 0.4 * inside.max()) > 0
    return area & ~pixels.closed((is_outer & ~is_deep)[others], 12)


def _slope(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.hypot(*np.gradient(pixels.blurred(values, 0.8))))


def _ruling(marks: np.ndarray, area: Mask, bare: Mask) -> np.ndarray | None:
    """The marks of printed lines or squares: thin, straight, and all over the sheet."""
    ridges = cv2.morphologyEx((255 * marks).astype(np.uint8), cv2.MORPH_TOPHAT, np.ones((9, 9)))
    thin = cv2.dilate(_strongest(ridges), np.ones((3, 3)))
    angles = np.radians(np.arange(0, 180, 1.5))
    half = cv2.dilate(thin, np.ones((2, 2)))[::2, ::2].copy()
    faint = max(2.0 * float(np.percentile(thin[area], 25)), 8)
    rows = (cv2.erode(half, _line(angle, RULE / 2), borderValue=(0,)) for angle in angles)
    counts = np.array([np.count_nonzero(row > faint) for row in rows])
    # The lines run one way, or that way and across it. A slanted view fans them out.
    is_square = np.abs(np.sin(2 * (angles - angles[counts.argmax()]))) < 0.5
    angles = angles[is_square & (counts > max(0.08 * counts.max(), RULE))]
    straight = np.zeros_like(thin)
    for angle in angles:
        straight = np.maximum(straight, cv2.morphologyEx(thin, cv2.MORPH_OPEN, _line(angle, RULE)))
    lines = (straight > faint) & bare
    if pixels.opened(pixels.closed(lines, 45), 35)[area].mean() < 0.2:
        return None
    # What a line shows a little way along, it would show under a stroke that crosses it.
    along = np.zeros_like(ridges)
    for angle in np.unique(np.round(angles / 0.08)) * 0.08:
        joined = cv2.morphologyEx(ridges, cv2.MORPH_CLOSE, _line(angle, 6))
        along = np.maximum(along, cv2.morphologyEx(joined, cv2.MORPH_OPEN, _line(angle, 24)))
    along = cv2.morphologyEx(along, cv2.MORPH_TOPHAT, np.ones((7, 7)))  # not hatched areas
    # A stroke along a line is darker than the line, or of another colour, and keeps that much.
    usual = np.median(cv2.dilate(ridges, np.ones((3, 3)))[lines], axis=0).astype(np.float32)
    ruling = np.minimum(1.3 * along.astype(np.float32), 1.4 * usual) / 255
    return np.asarray(ruling * pixels.grown(straight > 0.7 * faint, 1)[:, :, None])


def _line(angle: float, length: float) -> np.ndarray:
    """Dots in a row, which are far quicker to try than every pixel. They miss any grid's pitch."""
    steps = np.array([0, 0.09, 0.22, 0.37, 0.54, 0.69, 0.87, 1]) * length / 2
    steps, half = np.r_[-steps, steps], int(length / 2) + 1
    kernel = np.zeros((2 * half + 1,) * 2, np.uint8)
    kernel[tuple(np.rint(half + np.outer((np.sin(angle), np.cos(angle)), steps)).astype(int))] = 1
    return kernel


def _from_above(marks: np.ndarray, area: Mask, outline: np.ndarray) -> tuple[np.ndarray, Mask]:
    """Only a sheet that shows all four corners tells the camera's slant."""
    corners = cv2.approxPolyDP(outline, 0.02 * cv2.arcLength(outline, True), True)[:, 0]
    is_cut_off = corners.min() < 10 or (corners > np.array(area.shape[::-1]) - 10).any()
    if len(corners) != 4 or is_cut_off:
        return marks, area
    if cv2.contourArea(corners) < 0.93 * cv2.contourArea(outline):
        return marks, area
    sides = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*sides.T)
    rightward = sides[:, 0] / lengths
    top = int(np.argmax(rightward - np.roll(rightward, 2)))
    corners, lengths = np.roll(corners, -top, axis=0), np.roll(lengths, -top)
    width, height = int(lengths[::2].mean()), int(lengths[1::2].mean())
    square = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    change = cv2.getPerspectiveTransform(corners.astype(np.float32), square)
    marks, cover = (
        cv2.warpPerspective(part, change, (width, height))
        for part in (marks, area.astype(np.float32))
    )
    return marks, (cover > 0.5) & ~pixels.rim(cover.shape, 4)
