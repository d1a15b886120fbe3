"""Draw the pictures of docs/guide/remix.md from the files in examples/."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sogo_cad.design import Design
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.output import scenes
from sogo_cad.output.pictures import Painter
from sogo_cad.parts.token.entry import BUILT_IN, TokenShape
from sogo_cad.readers.models import read_surface
from sogo_cad.readers.svg import Drawing
from sogo_cad.readers.svg_tree import parse
from sogo_cad.remix.token import make_token, resolve

ROOT = Path(__file__).parents[1]
SIDE, CAPTION = 240, 30
PAPER = (250, 250, 247)
AMBER, BLUE = Design().tokens.colors
FILES = ("dinosaur.stl", "owl.svg", "boat.png", "pumpkin.stl", "clover.svg")

Cell = tuple[Image.Image, str]


def drawn(painter: Painter, scene: list[scenes.Group]) -> Image.Image:
    png = painter.paint(scene, (SIDE, SIDE)).result()
    if png is None:
        raise SystemExit("Drawing needs OpenGL.")
    return Image.open(io.BytesIO(png))


def token(painter: Painter, source: object, color: str, **keys: str) -> Image.Image:
    shape, _ = resolve(TokenShape.model_validate({"source": str(source), **keys}), True)
    made = make_token(shape, Design().dimensions.token, Cache.usual())
    accent = (*made.accent, keys["accent"]) if made.accent else None
    return drawn(painter, scenes.portrait(made.mesh, color, accent))


def original(painter: Painter, path: Path) -> Image.Image:
    if path.suffix == ".stl":
        surface = read_surface(path.read_bytes(), "stl")
        points = (surface.vertices - surface.vertices.min(axis=0)) / np.ptp(
            surface.vertices, 0
        ).max()
        return drawn(painter, scenes.portrait(Mesh.welded(40 * points, surface.faces), "silver"))
    image = Drawing(parse(path.read_bytes())).image if path.suffix == ".svg" else Image.open(path)
    image = image.convert("RGBA")
    image.thumbnail((SIDE - 30, SIDE - 30))
    page = Image.new("RGBA", (SIDE, SIDE), PAPER)
    page.alpha_composite(image, ((SIDE - image.width) // 2, (SIDE - image.height) // 2))
    return page


def save(name: str, rows: list[list[Cell]]) -> None:
    sheet = Image.new("RGB", (SIDE * len(rows[0]), (SIDE + CAPTION) * len(rows)), PAPER)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    for row, cells in enumerate(rows):
        for column, (image, caption) in enumerate(cells):
            left, top = column * SIDE, row * (SIDE + CAPTION)
            sheet.paste(image, (left, top))
            draw.text((left + SIDE / 2, top + SIDE + 10), caption, "#333", font, anchor="mm")
    sheet.save(ROOT / "docs" / "images" / name, optimize=True)


def main() -> None:
    paths = [ROOT / "examples" / name for name in FILES]
    with Painter(Cache.usual()) as painter:
        originals = [(original(painter, path), path.name) for path in paths]
        plain = [(token(painter, path, AMBER), "no settings") for path in paths]
        with_keys = [
            *((token(painter, path, BLUE, accent="white"), "accent=white") for path in paths[:3]),
            (token(painter, "text:A", BLUE, accent="white"), "text:A,accent=white"),
            (token(painter, paths[4], BLUE, fit="solid"), "fit=solid"),
        ]
        save("remix-examples.png", [originals, plain, with_keys])
        save("remix-shapes.png", [[(token(painter, name, AMBER), name) for name in BUILT_IN]])


if __name__ == "__main__":
    main()
