"""Typst, with no font of the system. Text reaches it as JSON, so none is ever read as markup."""

import json
import math
import re
import tempfile
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typst

from sogo_cad.sheets.content import Block
from sogo_cad.sheets.figures import TokenPictures, figures

TEMPLATE = Path(__file__).parent / "sheet.typ"
FONTS = Path(__file__).parents[1] / "geometry" / "fonts"

Job = dict[str, Any]  # what sheet.typ reads


class Fonts:
    """The bundled fonts, and a kept one. Typst reads its file for as long as this lives."""

    def __init__(self, font: bytes | None) -> None:
        folders, self.families = [FONTS], []
        if font:
            self._folder = tempfile.TemporaryDirectory()
            folders.append(Path(self._folder.name))
            (folders[1] / "letters.ttc").write_bytes(font)
        self.typst = typst.Fonts(include_system_fonts=False, font_paths=[*folders])
        if font:
            kept = (f for f in self.typst.fonts() if f.path and f.path.endswith("letters.ttc"))
            self.families = [each.family for each in sorted(kept, key=lambda each: each.index)]


class Typesetter:
    """For one thread at a time."""

    def __init__(self, font: bytes | None = None) -> None:
        """`font` is the kept font of the title and the owner."""
        self._fonts = Fonts(font)
        self._heights: dict[str, float] = {}

    def measure(self, language: str, blocks: list[Block], size: float) -> list[float]:
        """Each block is measured once, however many layouts try it."""
        keys = [repr((language, block, size)) for block in blocks]
        new = {k: block for k, block in zip(keys, blocks, strict=True) if k not in self._heights}
        if new:
            job = {"task": "measure", "language": language, "blocks": [*new.values()], "size": size}
            heights = json.loads(self._compiler(job).query("<heights>", field="value", one=True))
            for key, height in zip(new, heights, strict=True):
                self._heights[key] = math.inf if height is None else height
        return [self._heights[key] for key in keys]

    def pdf(self, job: Job, tokens: Sequence[TokenPictures]) -> bytes:
        pdf = self._compiler(job | {"task": "sheet"}, tokens).compile(format="pdf")
        assert isinstance(pdf, bytes)
        return with_print_hints(pdf, both_sides=job["card"]["sides"] == 2)

    def png(self, job: Job, tokens: Sequence[TokenPictures], ppi: float) -> bytes:
        png = self._compiler(job | {"task": "picture"}, tokens).compile(format="png", ppi=ppi)
        assert isinstance(png, bytes)
        return png

    def missing_character(self, text: str) -> str | None:
        """Describe the first character that no font has. Typst would draw a box for it."""
        if self._can_show(text):
            return None
        found = next((c for c in dict.fromkeys(text) if not self._can_show(c)), text[0])
        return f"{found} (U+{ord(found):04X} {unicodedata.name(found, 'unnamed').lower()})"

    def _can_show(self, text: str) -> bool:
        if text.isascii() and text.isprintable():
            return True
        try:
            # Only for the archival kinds of PDF does Typst insist on every glyph.
            compiler = self._compiler({"task": "glyphs", "text": text})
            compiler.compile(format="pdf", pdf_standards=["a-2b"])
        except typst.TypstError as error:
            if "could not be displayed" not in error.message:
                raise
            return False
        return True

    def _compiler(self, job: Job, tokens: Sequence[TokenPictures] = ()) -> typst.Compiler:
        inputs = {"job": json.dumps(job), "families": json.dumps(self._fonts.families)}
        if tokens:
            inputs["figures"] = json.dumps(figures(job["board"]))
            # Typst takes only text, so each PNG goes as the list of its bytes.
            pictures = {
                f"{look}-{player}": list(png)
                for player, token in enumerate(tokens)
                for look, png in token._asdict().items()
            }
            inputs["tokens"] = json.dumps(pictures, separators=(",", ":"))
        return typst.Compiler(TEMPLATE, TEMPLATE.parent, self._fonts.typst, sys_inputs=inputs)


def with_print_hints(pdf: bytes, both_sides: bool = False) -> bytes:
    """Ask viewers to print at 100%, and on both sides if need be. Typst has no setting for this.

    Typst writes the catalogue last, so only the cross-reference table moves. Importing a PDF
    library would take as long as typesetting the sheets. The page gives the same advice in words,
    so a PDF that is laid out in another way is returned unchanged.
    """
    addition = b"/PrintScaling/None"
    if both_sides:
        addition += b"/Duplex/DuplexFlipLongEdge"
    catalogue = pdf.rfind(b"<</Type/Catalog")
    tail = re.fullmatch(
        rb"([^\n]*/ViewerPreferences<<)([^\n]*\nendobj\nxref\n.*\nstartxref\n)(\d+)(\n%%EOF\s*)",
        pdf[catalogue:],
        re.DOTALL,
    )
    if not tail:
        return pdf
    table = b"%d" % (int(tail[3]) + len(addition))
    return pdf[:catalogue] + tail[1] + addition + tail[2] + table + tail[4]
