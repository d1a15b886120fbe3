"""A hand's drawing on a sheet as clean art: bold lines, even colours, and nothing around it."""

import cv2
import numpy as np
from scipy import ndimage

from sogo_cad.geometry import raster
from sogo_cad.geometry.raster import Mask
from sogo_cad.readers.camera import pixels
from sogo_cad.readers.camera.paper import Sheet

SIDE = 600  # pixels across the figure, in which its lines and areas are measured
FAINTEST = 0.045  # of the paper's light, that a mark takes
BOLD = (7, 16)  # pixels: the width of a line in a crowded drawing, and in a sparse one
SAME_CRAYON = 0.25  # the distance between two tints, which are about 1 long
INK = (30, 30, 30)


def ink_on(sheet: Sheet) -> Mask:
    """The marks that make up the figure."""
    strength = sheet.marks.max(axis=2)
    least = max(FAINTEST, 2.2 * sheet.grain)
    clear = raster.without_specks(strength > 1.6 * least, 12)
    if not clear.any():
        return clear
    least = max(least, 0.1 * float(np.percentile(strength[clear], 90)))  # a JPEG's ripples
    # A stroke ends where it has faded to a third, and is followed through its faint stretches.
    marked = strength > np.maximum(least, 0.3 * cv2.dilate(strength, pixels.disc(5)))
    strokes = pixels.pieces(marked)
    marked = (pixels.sums(strokes, clear) > 0)[strokes]
    # Pale crayon is told by its breadth.
    wash = cv2.medianBlur((255 * strength).astype(np.uint8), 13) > 255 * 0.7 * least
    marked |= pixels.opened(wash & (cv2.dilate(strength, pixels.disc(6)) < 0.4), 8)
    marked &= ~_edges(marked, strength, sheet.area)
    return _figure(raster.without_specks(marked, 12), strength, sheet.area)


def _edges(marked: Mask, strength: np.ndarray, area: Mask) -> Mask:
    """Long straight lines that are a margin, a fold, or the sheet's edge on a white table."""
    thin = marked & ~pixels.grown(pixels.shrunk(marked, 4), 6)
    length = 0.33 * np.sqrt(area.sum())
    votes, gap = int(0.8 * length), 12
    lines = cv2.HoughLinesP(thin.astype(np.uint8), 2, np.pi / 720, votes, None, length, gap)
    inside = pixels.depth(area)
    edges, bold = np.zeros_like(marked), np.percentile(strength[marked], 95)
    for start, end in [] if lines is None else lines.reshape(-1, 2, 2):
        line = np.zeros(marked.shape, np.uint8)
        cv2.line(line, 2 * start - end, 2 * end - start, (1,), 11)
        if not (on_line := (line > 0) & thin).any():
            continue
        own = np.percentile(strength[on_line], 85)
        leaves = min(inside[start[1], start[0]], inside[end[1], end[0]]) < 25
        # A wall or a flower's stem is straight too, but as bold as the rest of the drawing.
        is_outer = leaves or inside[on_line].max() < 0.5 * inside.max()
        is_long = np.hypot(*(end - start)) > 1.9 * length
        if (is_long and is_outer) or own < (0.75 if leaves else 0.5) * bold:
            edges |= on_line & (strength < 1.4 * own)
    return edges


def _figure(marked: Mask, strength: np.ndarray, area: Mask) -> Mask:
    """Without fingers, pens, punched holes, smudges, or a name in the corner."""
    if not marked.any():
        return marked
    groups = pixels.pieces(pixels.grown(marked, 7)) * marked
    inside = pixels.depth(area)
    # Outlines count, not areas: a pen that lies on the sheet has more area than a pencil figure.
    outline = (marked & ~pixels.shrunk(marked, 1.5)) * np.sqrt(np.minimum(strength, 0.3))
    ink = pixels.sums(groups, outline)
    worth = pixels.sums(groups, outline * np.minimum(inside / (0.4 * inside.max()), 1) ** 2)
    intrudes = (pixels.sums(groups, inside < 6) > 0) & (worth < 0.5 * ink)
    for group in np.flatnonzero(ink > 0.05 * ink.max()):
        width, length = sorted(cv2.minAreaRect(pixels.hull(groups == group))[1])
        intrudes[group] |= length > 150 and 10 < width < length / 9  # a pen
    first = int(np.argmax(worth * np.where(intrudes, 0.1, 1)))
    spans = [(slice(0, 0),) * 2, *ndimage.find_objects(groups)]
    boxes = np.array([(y.start, x.start, y.stop, x.stop) for y, x in spans])
    kept, box = np.arange(len(ink)) == first, boxes[first]
    while True:
        joint = np.c_[np.minimum(boxes[:, :2], box[:2]), np.maximum(boxes[:, 2:], box[2:])]
        size = (box[2:] - box[:2]).sum()
        growth = (joint[:, 2:] - joint[:, :2]).sum(axis=1) / size - 1
        gap = np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]).max(axis=1) / size
        # A mark must bring more to the figure than it takes from its size on the token.
        price = growth * np.where(gap < 0.04, 0.2, 0.9)
        joins = ~kept & ~intrudes & (ink > 0) & (worth / worth[kept].sum().clip(1e-9) >= price)
        if not joins.any():
            break
        kept |= joins
        box = np.r_[boxes[kept, :2].min(axis=0), boxes[kept, 2:].max(axis=0)]
    # A dot within the figure is an eye, and one beside it is dirt.
    body = (kept & (ink >= 0.015 * ink[first]))[groups]
    middle = pixels.shrunk(pixels.within(pixels.hull(body), body.shape), 15)
    return np.asarray(body | (kept & (pixels.sums(groups, middle) > 0))[groups])


def redrawn(sheet: Sheet, ink: Mask) -> np.ndarray:
    """RGBA bytes."""
    box = raster.bounding_box(ink)
    margin = BOLD[1] * 2
    marks = pixels.fitted(sheet.marks[box] * ink[box][:, :, None], SIDE)
    marks = np.pad(marks, ((margin,) * 2, (margin,) * 2, (0, 0)))
    ink = np.pad(pixels.fitted(ink[box].astype(np.float32), SIDE) > 0.3, margin)
    areas = _areas(marks, ink)
    image = np.zeros((*ink.shape, 4), np.uint8)
    if not areas.any():
        strength = marks.max(axis=2)
        boldest = cv2.dilate(strength, pixels.disc(10))
        ink &= (boldest < 0.45) | (strength > 0.3 * boldest)  # a JPEG ripples beside bold ink
        image[_bold(pixels.closed(ink, 3))] = (*INK, 255)
        return image
    # Crayon and hatching leave paper between their strokes, which the eye takes as one colour.
    filled = cv2.morphologyEx(
        (255 * pixels.blurred(marks, 1.5)).astype(np.uint8), cv2.MORPH_CLOSE, pixels.disc(4)
    )
    even = cv2.medianBlur(filled, 21)
    # A dark line takes from all three colours.
    dark = pixels.blurred(marks.min(axis=2), 1)
    around = cv2.morphologyEx(filled.min(axis=2), cv2.MORPH_OPEN, pixels.disc(12)) / 255
    strokes = pixels.pieces((dark > 1.1 * around + 0.04) & pixels.grown(ink, 1))
    over = (pixels.sums(strokes, dark > 1.1 * around + 0.07) > 35)[strokes]
    # An outline round a coloured area would only notch it.
    over = raster.without_specks(over & pixels.shrunk(ndimage.binary_fill_holes(areas), 17), 45)
    beside = raster.without_specks(ink & ~pixels.grown(areas, 5), 40)
    lines = _bold(pixels.closed(over | beside, 2), 0.6)
    figure = pixels.closed(areas | lines | (pixels.blurred(ink, 3) > 0.45), 3)
    blank = ~figure & ~raster.without_specks(~figure, 0.35 * figure.sum())  # such as eyes
    image[:, :, :3] = 255 - _in_few_colors(even, pixels.shrunk(areas, 6) & ~pixels.grown(lines, 2))
    image[:, :, 3] = 255 * (figure | blank)
    image[blank, :3] = 255
    image[lines, :3] = INK
    return image


def _in_few_colors(marks: np.ndarray, known: Mask) -> np.ndarray:
    """One colour for each crayon, however hard it was pressed. Both are in bytes."""
    strength = np.linalg.norm(marks, axis=2, keepdims=True)
    tints = np.dstack([marks / (strength + 15), strength / 600])
    crayons, colors = np.zeros(known.shape, np.uint8), [np.zeros(3)]
    left = known.copy()
    while left.sum() > 300 and len(colors) < 9:
        some = tints[left][:: left.sum() // 200]
        alike = np.linalg.norm(some[:, None] - some, axis=2) < SAME_CRAYON / 2
        same = left & (
            np.linalg.norm(tints - some[alike.sum(axis=1).argmax()], axis=2) < SAME_CRAYON
        )
        crayons[pixels.opened(same, 4)] = len(colors)
        colors.append(np.median(marks[same], axis=0))
        left &= ~same
    nearest = raster.extended(crayons.astype(float), crayons > 0).astype(np.uint8)
    return np.asarray(np.array(colors, np.uint8)[cv2.medianBlur(nearest, 9).astype(int)])


def _areas(marks: np.ndarray, ink: Mask) -> Mask:
    """What is coloured in. Where strokes merely lie close together, they stay strokes."""
    tinted = ink & (pixels.blurred(np.ptp(marks, axis=2), 1.5) > 0.06)
    solid = pixels.opened(pixels.closed(tinted, 5) | pixels.closed(ink, 1.5), 13)
    solid |= pixels.opened(pixels.closed(ink, 5), 35)  # shading in pencil
    if solid.sum() < 0.4 * pixels.closed(ink, 5).sum():
        return np.zeros_like(ink)
    areas = pixels.opened(pixels.closed(ink, 7), 8) & pixels.grown(solid, 30)
    return pixels.blurred(areas, 4) > 0.5


def _bold(lines: Mask, share: float = 1) -> Mask:
    """As wide as the gaps between them allow."""
    if not lines.any():
        return lines
    inner = pixels.within(pixels.hull(lines), lines.shape) & ~lines
    room = float(np.median(pixels.depth(~lines)[inner])) if inner.any() else BOLD[1]
    width = max(share * float(np.clip(0.7 * room, *BOLD)), BOLD[0])
    depth = pixels.depth(lines)
    now = 2 * float(np.median(depth[lines & (depth >= cv2.dilate(depth, np.ones((3, 3))))])) - 1
    core = pixels.opened(lines, now / 3)
    lines = core | raster.without_specks(lines & ~core, 40)  # without the stubs of ruled lines
    return pixels.blurred(pixels.grown(lines, max(width - now, 0) / 2), 2) > 0.45
