"""A Markdown page as a PDF. Its text reaches Typst as JSON, so none is ever read as markup."""

import io
import json
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import typst
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from PIL import Image

from sogo_cad.readers.font import keep
from sogo_cad.readers.limits import UnreadableError
from sogo_cad.sheets.typeset import Fonts

TEMPLATE = Path(__file__).with_name("page.typ")


def pdf(markdown: str, pictures: Mapping[str, bytes]) -> bytes:
    """`pictures` are PNG files, by the paths that the page gives."""
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)
    font = None
    with suppress(UnreadableError):  # a file's name may have any letter
        font = keep("".join(c for c in markdown if not c.isascii() or c == " "), None)
    with tempfile.TemporaryDirectory() as folder:

        def data(node: SyntaxTreeNode) -> dict[str, Any]:
            if node.type == "image":
                file = f"{len(list(Path(folder).iterdir()))}.jpg"  # a quarter of a PNG's size
                png = io.BytesIO(pictures[unquote(str(node.attrs["src"]))])
                Image.open(png).convert("RGB").save(Path(folder, file), quality=88, subsampling=0)
                return {"type": "image", "text": node.content, "file": file}
            children = [data(child) for child in node.children]
            return {"type": node.type, "tag": node.tag, "text": node.content, "children": children}

        page = json.dumps([data(node) for node in SyntaxTreeNode(tokens).children])
        fonts = Fonts(font)
        template = shutil.copy(TEMPLATE, folder)
        result = typst.Compiler(template, folder, fonts.typst, sys_inputs={"page": page}).compile()
    assert isinstance(result, bytes)
    return result
