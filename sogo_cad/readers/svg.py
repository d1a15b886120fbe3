"""An SVG as RGBA pixels. Typst draws it, with strokes, gradients and masks."""

import io
import re
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import typst
from PIL import Image

from sogo_cad.readers import svg_text
from sogo_cad.readers.bitmap import SIDE, Crop, content_box
from sogo_cad.readers.font import MissingLetterError
from sogo_cad.readers.limits import UnreadableError, damaged
from sogo_cad.readers.svg_tree import NAMESPACE, number_names, parse, plain_copy, to_bytes

PAGE = f"""#set page(width: {SIDE}pt, height: {SIDE}pt, margin: 0pt, fill: none)
#image(bytes(sys.inputs.svg), format: "svg", width: 100%, height: 100%)"""
UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
UNITS |= {"em": 16, "ex": 8}
FARTHEST = 1e6  # from the origin, for a drawing that has no page
MAX_TRIED = 40  # elements in a round, of which each costs one drawing
FILLS_ALONE = "*{stroke:none!important}text,image{display:none!important}"
LINKED = "Left out what it takes from other files. Embed that in the SVG itself."

Box = tuple[float, float, float, float]  # x, y, width and height


def strip_svg(data: bytes) -> tuple[bytes, tuple[str, ...]]:
    """A new SVG with only what shows, and with the outlines of its letters; and warnings."""
    source = parse(data)
    stored = svg_text.take_font(source)
    root, has_links = plain_copy(source)
    font = None
    with suppress(MissingLetterError):  # it may be in a text that does not show
        font = svg_text.font_for(root, stored)
    while _remove_unseen(root, font):
        number_names(root)
    try:
        svg_text.store_font(root, svg_text.font_for(root, stored))
    except MissingLetterError as error:
        raise UnreadableError(f"{error}, or convert the text to paths.") from None
    return to_bytes(root), (LINKED,) if has_links else ()


def _remove_unseen(root: Element, font: bytes | None) -> bool:
    """Such as the photo that was traced, or a note beside the page. Says if there was any."""
    parents = {child: parent for parent in root.iter() for child in parent}
    unused = [
        child
        for child, parent in parents.items()
        if (parent.tag == "defs" or child.tag == "symbol")
        and not any("id" in inner.attrib or inner.tag == "style" for inner in child.iter())
    ]
    for element in unused:
        parents[element].remove(element)
    hidden = re.compile(r"display\W+none|visibility\W+hidden")
    suspects = [*root.iter("image"), *(e for e in parents if hidden.search(str(e.attrib)))]
    suspects += [*(root.findall("g") if len(root) > 1 else []), *root.iter("text")]
    if not suspects:
        return bool(unused)
    drawing, count = Drawing(root, font=font), len(unused)
    for element in list(dict.fromkeys(suspects))[:MAX_TRIED]:
        parent = parents[element]
        place = list(parent).index(element)
        parent.remove(element)
        if drawing.drawn() == drawing.image:
            count += 1
        else:
            parent.insert(place, element)
    return count > 0


class Drawing:
    """For a tree from `plain_copy`, or a file from `strip_svg`, as they refer to no other file."""

    image: Image.Image
    magnification: float  # pixels to the drawing's unit

    def __init__(
        self,
        root: Element,
        box_of: Callable[[Image.Image], Crop] = content_box,
        font: bytes | None = None,
    ) -> None:
        """`box_of` finds what matters on the page, which `image` then shows large."""
        self.root, self._font = root, font or svg_text.take_font(root)
        page = _page_box(root)
        if page is None or not self._show(page).getbbox():  # it may lie beside its page
            self._show(self._search())
        left, top, right, bottom = box_of(self.image)
        if (side := max(right - left, bottom - top)) <= 0.6 * SIDE:
            # A small drawing on a large page is drawn again, larger.
            self._window = left, top, side
            self._size = (right - left) * SIDE // side, (bottom - top) * SIDE // side
            self.magnification *= float(SIDE / side)
            self.image = self.drawn()

    def drawn(self, css: str = "") -> Image.Image:
        """What `image` shows, with the tree as it is now and with further styles."""
        return _render(self.root, self._font, self._frame, self._window, css).crop(
            (0, 0, *self._size)
        )

    def _show(self, page: Box) -> Image.Image:
        width, height = (SIDE * side / max(page[2:]) for side in page[2:])
        self._frame = {"viewBox": " ".join(map(repr, page)), "width": width, "height": height}
        self._window, self._size = (0, 0, SIDE), (max(int(width), 1), max(int(height), 1))
        self.magnification = SIDE / max(page[2:])
        self.image = self.drawn()
        return self.image

    def _search(self) -> Box:
        """A page around all that is drawn, found by closing in on it."""
        frame = {"viewBox": "0 0 300 150", "width": 300, "height": 150, "overflow": "visible"}
        x, y, side = 0.0, 0.0, 2 * FARTHEST  # the middle and the size of what is looked at
        while side > 1 / FARTHEST:
            box = _render(
                self.root, self._font, frame, (x - side / 2, y - side / 2, side)
            ).getbbox()
            left, top, right, bottom = box or (SIDE // 2,) * 4
            pixel, span = side / SIDE, max(right - left, bottom - top)
            x, y = x + pixel * (left + right - SIDE) / 2, y + pixel * (top + bottom - SIDE) / 2
            if span > SIDE / 10:
                side = 1.5 * span * pixel
                break
            side = (span + SIDE / 15) * pixel
        return x - side / 2, y - side / 2, side, side


def _page_box(root: Element) -> Box | None:
    """The page in the drawing's own units. None if the file names no size."""
    number = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
    box = [float(value) for value in re.findall(number, root.get("viewBox", ""))]
    if len(box) != 4 or min(box[2:]) <= 0:
        sides = (re.fullmatch(rf"({number})(\w*)", root.get(s, "")) for s in ("width", "height"))
        box = [0, 0, *(float(side[1]) * UNITS.get(side[2], 0) if side else 0 for side in sides)]
    x, y, width, height = box
    return (x, y, width, height) if min(width, height) > 0 else None


def _render(
    root: Element,
    font: bytes | None,
    frame: Mapping[str, object],
    window: tuple[float, float, float],
    css: str = "",
) -> Image.Image:
    """The square at `window`, which is left, top and side, of the SVG placed as `frame` says."""
    with tempfile.TemporaryDirectory() as folder:
        if root.find(".//text") is not None:
            root, family, file = svg_text.with_text_set(root, font)
            Path(folder, "letters.ttf").write_bytes(file)
            css += f"text,text *{{font-family:{family}!important}}"
        placed = Element("svg", root.attrib, x="0", y="0", **{k: str(v) for k, v in frame.items()})
        placed.extend(root)
        left, top, side = window
        svg = (
            f'<svg xmlns="{NAMESPACE}" viewBox="{left} {top} {side} {side}" font-size="16">'
            f"{ElementTree.tostring(placed, 'unicode')}<style>{css}</style></svg>"
        )
        fonts = typst.Fonts(False, include_embedded_fonts=False, font_paths=[folder])
        try:
            png = typst.compile(
                PAGE.encode(), format="png", ppi=72, font_paths=fonts, sys_inputs={"svg": svg}
            )
        except typst.TypstError as error:
            raise damaged(f"it cannot be drawn ({error.message})") from None
    assert isinstance(png, bytes)
    return Image.open(io.BytesIO(png)).convert("RGBA")
