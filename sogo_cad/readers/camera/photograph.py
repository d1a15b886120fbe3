"""A photograph's subject, cut out and reduced to a few large tones."""

from dataclasses import dataclass
from importlib.resources import files

import cv2
import numpy as np
from scipy.spatial import KDTree

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.readers.camera import pixels

SIDE = 400  # pixels across the subject, in which its tones are measured
CUT_SIDE = 220  # pixels across the picture in which it is cut out
SEARCH_SIDE = 480  # pixels across the picture in which faces are looked for
MIN_CONTRAST = 11.5  # in CIELAB, along most of the subject's outline
# OpenCV's detectors: how many hits make a face, and the head's half width, top and chin from the
# middle of the face, in widths of the face.
HEADS = {"frontalface_alt2": (9, 0.68, 0.92, 0.66), "frontalcatface_extended": (4, 0.9, 1.15, 0.6)}


@dataclass(frozen=True)
class Subject:
    photo: np.ndarray  # RGB bytes
    mask: Mask
    is_head: bool = False


def find_head(photo: np.ndarray) -> Subject | None:
    """The largest face of a person or a cat that looks at the camera, with its hair or ears."""
    grey = cv2.cvtColor(pixels.fitted(photo, SEARCH_SIDE), cv2.COLOR_RGB2GRAY)
    for name, (hits, half, top, chin) in HEADS.items():
        # Read here, as OpenCV cannot open a path with letters beyond ASCII on Windows.
        text = (files("cv2") / "data" / f"haarcascade_{name}.xml").read_text("utf-8")
        stored, detector = cv2.FileStorage(text, cv2.FILE_STORAGE_MEMORY), cv2.CascadeClassifier()
        detector.read(stored.getFirstTopLevelNode())
        faces = detector.detectMultiScale(grey, 1.1, hits, minSize=(SEARCH_SIDE // 9,) * 2)
        if len(faces):
            face = np.array(max(map(tuple, faces), key=lambda face: face[::-1]))
            left, upper, width, _ = face * len(photo) / len(grey)
            x, y = left + width / 2, upper + width / 2
            rows = slice(max(int(y - 1.15 * width), 0), int(y + 0.85 * width))
            columns = slice(max(int(x - width), 0), int(x + width))
            photo = photo[rows, columns]
            small = pixels.fitted(photo, CUT_SIDE // 3 * 2)
            down, across = np.indices(small.shape[:2]) * len(photo) / len(small)
            down, across = (down + rows.start - y) / width, (across + columns.start - x) / width
            head = np.hypot(across / half, down / np.where(down < 0, top, chin))
            face = np.hypot(across / 0.36, down / 0.5)
            labels = np.select(
                [face < 1, head < 0.85, head < 1.12], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD]
            )
            return Subject(photo, _largest(pixels.opened(_cut(small, labels), 3)), True)
    return None


def find_subject(photo: np.ndarray) -> Subject | None:
    """What differs from the picture's edges. None unless two ways of looking agree on it."""
    small = pixels.fitted(photo, CUT_SIDE)
    if min(small.shape[:2]) < 40:
        return None
    colors = pixels.blurred(raster.lab(small), 1)
    edge = pixels.rim(small.shape, 3)
    edge[-3:, small.shape[1] // 5 : -small.shape[1] // 5] = False  # a bust leaves at the bottom
    inner = ~pixels.rim(small.shape, 10)
    cuts = [
        _cut(small, np.where(edge, cv2.GC_BGD, np.where(guess, cv2.GC_PR_FGD, cv2.GC_PR_BGD)))
        for guess in (inner, _striking(colors))
    ]
    wide, mask = (_largest(pixels.closed(cut, 1.5)) for cut in cuts)
    if not 0.025 < mask.mean() < 0.7:
        return None
    outside = pixels.grown(mask, 3) & ~pixels.grown(mask, 2)
    step = np.linalg.norm(colors - raster.extended(colors, pixels.shrunk(mask, 2)), axis=2)
    is_clear = (
        (wide & mask).sum() > 0.6 * (wide | mask).sum()
        and mask.sum() > 0.5 * cuts[1].sum()
        and np.percentile(step[outside], 20) > MIN_CONTRAST
        and pixels.grown(edge, 4)[outside].mean() < 0.15
        and not is_angular(mask)
    )
    return Subject(photo, mask) if is_clear else None


def is_angular(mask: Mask) -> bool:
    """A blank sheet or its lit part, a door or a screen, whose outline says nothing."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outline = max(outlines, key=len)
    corners = cv2.approxPolyDP(outline, 0.012 * cv2.arcLength(outline, True), True)
    polygon = cv2.fillPoly(np.zeros(mask.shape, np.uint8), [corners], (1,)) > 0
    return len(corners) <= 7 and bool((polygon ^ mask).sum() < 0.05 * mask.sum())


def _striking(colors: np.ndarray) -> Mask:
    """Far in colour from all that the edges show, near the middle, and in focus."""
    edges = colors[pixels.rim(colors.shape, 8)][::12]
    weighted = np.array((0.6, 1, 1), np.float32)  # light and shade say less than tints
    apart = KDTree(edges * weighted).query(colors[::2, ::2] * weighted, 12)[0].mean(axis=2)
    apart = pixels.blurred(pixels.resized(apart, colors.shape), 2)
    detail = pixels.blurred(np.abs(cv2.Laplacian(colors[:, :, 0], cv2.CV_32F)), 5)
    down, across = (np.linspace(-1, 1, side) for side in colors.shape[:2])
    score = np.sqrt(apart * np.sqrt(detail)) * np.exp(-0.6 * (down[:, None] ** 2 + across**2))
    levels = (255 * score / max(score.max(), 1e-9)).astype(np.uint8)
    return np.asarray(cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[1] > 0)


def _cut(photo: np.ndarray, labels: np.ndarray) -> Mask:
    """GrabCut (Rother et al., 2004), from a first guess."""
    labels = labels.astype(np.uint8)
    if 20 < np.count_nonzero(labels & 1) < labels.size - 20:
        cv2.setRNGSeed(0)  # the same file must give the same token
        models = np.zeros((1, 65)), np.zeros((1, 65))
        cv2.grabCut(photo, labels, (0, 0, 0, 0), *models, 4, cv2.GC_INIT_WITH_MASK)
    return np.asarray(labels & 1 > 0)


def _largest(mask: Mask) -> Mask:
    """With its small holes filled. Large ones are the gaps between legs."""
    labels = pixels.pieces(mask)
    mask = mask & (labels == np.argmax(pixels.sums(labels, mask)))
    return np.asarray(~raster.without_specks(~mask, 0.03 * mask.sum()))


def in_large_forms(subject: Subject) -> np.ndarray:
    """RGBA bytes in three greys. Fur and skin would print as noise."""
    cover = pixels.blurred(subject.mask, 0.8)
    mask = pixels.resized(cover, subject.photo.shape) > 0.5
    box = raster.bounding_box(mask)
    photo = pixels.fitted(subject.photo[box], SIDE)
    mask = pixels.blurred(pixels.fitted(mask[box], SIDE), 2) > 0.5
    lightness, redness, _ = np.moveaxis(raster.lab(photo), 2, 0)
    if subject.is_head:  # lips are hardly darker than skin
        lightness = (lightness - 0.7 * (redness - np.median(redness[mask])).clip(0)).clip(0)
    fine, near, broad = (
        raster.blurred_within(lightness, pixels.shrunk(mask, 2), s) for s in (3.5, 16, 7)
    )
    low, high = np.percentile(broad[mask], (15, 85))
    # Eyes, nostrils and a mouth are darker than what is round them, in the light and in the shade.
    relative = (near - fine) / (near + 25)
    inside = pixels.depth(mask & ~pixels.rim(mask.shape, 1))
    middle = inside > 0.3 * inside.max()
    share, least = (82, 0.03) if subject.is_head else (90, 0.06)
    least = max(float(np.percentile(relative[middle], share)), least)
    features = raster.without_specks(
        pixels.opened((relative > least) & pixels.shrunk(mask, 8), 2), 90
    )
    shade = pixels.blurred(broad < (low + high) / 2 - 0.1 * (high - low), 4) > 0.5
    shade = raster.without_specks(shade & mask, 0.03 * mask.sum()) & (high - low > 25)
    grey = np.select([pixels.grown(features, 2), shade], [30, 140], 220)
    return np.dstack([grey, grey, grey, 255 * mask]).astype(np.uint8)
