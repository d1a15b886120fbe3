"""A figure, a picture or a text as a relief token, on the panels of the body that suits it."""

from dataclasses import dataclass, replace

import numpy as np

from sogo_cad.geometry import raster
from sogo_cad.geometry.widening import crowding
from sogo_cad.parameters.values import rgb
from sogo_cad.parts.token.body import measure
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import SCALE, VIEW, TokenShape
from sogo_cad.problems import InputError, Problem
from sogo_cad.readers.picture import Picture
from sogo_cad.remix.finish import Mount, Token, token_mesh, with_accent
from sogo_cad.remix.relief import carving, sides
from sogo_cad.remix.relief.body import MIN_DEPTH, Body, has_room
from sogo_cad.remix.relief.carving import Motif
from sogo_cad.remix.relief.depth import depth_map
from sogo_cad.remix.relief.emboss import embossed
from sogo_cad.remix.relief.figure import Figure, Pose
from sogo_cad.remix.relief.sculpt import sculpted
from sogo_cad.remix.relief.sides import Shot
from sogo_cad.remix.source import PICTURES, Source
from sogo_cad.remix.text_layout import best_layout, legibility_warnings

SLENDER, MAX_STRETCH = 3.5, 1.6  # a figure that many times as wide as tall is drawn taller
COARSE_PIXELS = 320  # in a token's height, where several views take time: over six to a nozzle
TEXT_SIZE = 0.9  # of a panel: letters look cramped where they touch the frame


@dataclass(frozen=True)
class Layout:
    motifs: list[Motif]  # one for each side, the most telling first
    body: Body
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def relief_token(source: Source, shape: TokenShape) -> Token:
    layout, size = _layout(source, shape), source.size
    source.progress(f"Carving token-{shape.stem}")
    body = layout.body
    figures = {motif: carving.figure(motif, body) for motif in dict.fromkeys(layout.motifs)}
    parts = [body.solid(), body.on_sides([figures[motif] for motif in layout.motifs])]
    mesh = token_mesh(f"token-{shape.stem}", parts, Mount.of(size, source.cache), size)
    token = Token(shape, mesh, measure(mesh), layout.notes, layout.warnings)
    if not shape.accent:
        return token
    return with_accent(token, carving.accent_region(layout.motifs, body), size)


def _layout(source: Source, shape: TokenShape) -> Layout:
    size = source.size
    if not has_room(size):
        height = next(h for h in range(10, 200) if has_room(replace(size, height=h)))
        raise InputError(
            Problem(
                f"At <tokens.height> {size.height:g} mm, the mount leaves no room for a relief of "
                f"{shape.source}. A smaller <thread.diameter> leaves more.",
                keys=["tokens.height", "thread.diameter"],
                fixes=[{"tokens.height": height}],
            )
        )
    if source.kind == "text":
        layout = _text(shape, source.font, size)
    elif source.kind in PICTURES:
        layout = _picture(source.picture.turned(shape.rotate), shape, size)
    else:
        layout = _figure(source, shape)
    mask = layout.motifs[0].mask
    if not mask.any():
        raise InputError(
            Problem(
                f"With these settings, nothing of {shape.source} would show on the token.\n"
                f"Use a <{SCALE}> of 1, or another <{VIEW}>.",
                keys=[VIEW, SCALE],
            )
        )
    height, width = np.array(mask[raster.bounding_box(mask)].shape) * layout.body.pixel
    note = f"Carved it on {layout.body.sides} sides, {width:.1f} mm wide and {height:.1f} mm tall."
    simpler = "a shorter text" if source.kind == "text" else "a shape with less detail"
    body, wide = layout.body, {}
    for motif in dict.fromkeys(layout.motifs):
        wide[motif] = carving.printable(motif, body)
    motifs = carving.balanced([wide[motif][0] for motif in layout.motifs], body)
    crowded = crowding(wide[layout.motifs[0]][1], size.nozzle, simpler, upright=True)
    return Layout(motifs, body, (*layout.notes, note), (*layout.warnings, *crowded))


def _figure(source: Source, shape: TokenShape) -> Layout:
    figure, size, up = source.figure, source.size, shape.up or "z"
    if shape.view:
        shots = [Shot(Pose(up, shape.view, shape.rotate))]
        width, height, _ = figure.extents(shots[0].pose.camera)
        body = _body_for(shape.scale * width / max(height, 1e-9), size)
    else:
        shots = sides.shots(source.survey, up, shape.rotate, _room_among_four(size))
        body = Body(size, len(shots) if _room_among_four(size) else 3, COARSE_PIXELS)
    shots = (shots * 4)[: body.sides]
    motifs = {shot: _motif(figure, shot, shape.scale, body) for shot in dict.fromkeys(shots)}
    return Layout([motifs[shot] for shot in shots], body)


def _motif(figure: Figure, shot: Shot, scale: float, body: Body) -> Motif:
    camera = shot.pose.camera
    width, height, _ = figure.extents(camera)
    # A crocodile would be a mere stripe at its true proportions.
    stretch = float(np.clip(width / max(height, 1e-9) / SLENDER, 1, MAX_STRETCH))
    camera, height = camera * np.array([[1], [stretch], [1]]), height * stretch
    depth, colors = figure.seen(camera, scale * shot.zoom * _magnification(width, height, body))
    # A figure that is too large loses its feet, and keeps its head.
    window = _window(depth.shape, body, anchor=1.0)
    if shot.zoom > 1:  # centred on the head
        head = np.isfinite(depth[-len(depth) // 8 :]).nonzero()[1]
        left = max(int(head.mean() if len(head) else 0) - _room(body)[0] // 2, 0)
        window = window[0], slice(left, left + _room(body)[0])
    colors = None if colors is None else colors[window]
    return sculpted(depth[window], body.pixel, body.depth, colors)


def _picture(picture: Picture, shape: TokenShape, size: TokenDimensions) -> Layout:
    height, width = picture.cover.shape
    body = _body_for(shape.scale * picture.aspect, size)
    picture = picture.scaled(shape.scale * _magnification(width, height, body))
    window = _window(picture.cover.shape, body, anchor=0.5)
    picture = replace(picture, cover=picture.cover[window], colors=picture.colors[window])
    light_accent = np.dot(rgb(shape.accent or "white"), (0.3, 0.59, 0.11)) > 110
    motif = embossed(picture, body.pixel, body.depth, bool(light_accent))
    blank = "It shows only a blank plate. Use a picture of a figure that stands out clearly."
    return Layout([motif] * body.sides, body, picture.notes, (blank,) if picture.is_blank else ())


def _text(shape: TokenShape, font: bytes | None, size: TokenDimensions) -> Layout:
    width, height = Body(size, 3).room
    letters, capital = best_layout(shape.text or "", font, (width, height))
    pixels = 2 / Body(size, 3).pixel
    mesh = letters.translate((width / 2, height / 2)).scale(pixels).extrude(1).to_mesh64()
    points, faces = np.asarray(mesh.vert_properties), np.asarray(mesh.tri_verts, np.int64)
    cover = np.isfinite(depth_map(points, faces, (int(height * pixels), int(width * pixels))))
    picture = Picture(cover.astype(float), np.zeros((*cover.shape, 3))).cropped()
    layout = _picture(
        picture.turned(shape.rotate),
        shape.model_copy(update={"scale": TEXT_SIZE * shape.scale}),
        size,
    )
    return replace(
        layout,
        warnings=legibility_warnings(TEXT_SIZE * shape.scale * capital),
    )


def _body_for(aspect: float, size: TokenDimensions) -> Body:
    """Four sides show a narrow figure from more seats. Three give a wide one more room."""
    return Body(size, 4 if aspect < _room_among_four(size) else 3)


def _room_among_four(size: TokenDimensions) -> float:
    """A panel's width over its height, or 0 if the mount leaves no depth for four."""
    four = Body(size, 4)
    width, height = four.room
    return width / height if four.depth >= MIN_DEPTH else 0.0


def _room(body: Body) -> tuple[int, int]:
    width, height = (int(side / body.pixel) for side in body.room)
    return width, height


def _magnification(width: float, height: float, body: Body) -> float:
    return float((np.array(_room(body)) / np.maximum((width, height), 1e-9)).min())


def _window(shape: tuple[int, ...], body: Body, anchor: float) -> tuple[slice, slice]:
    width, height = _room(body)
    bottom, left = int(max(shape[0] - height, 0) * anchor), max(shape[1] - width, 0) // 2
    return slice(bottom, bottom + height), slice(left, left + width)
