"""What a user does on the page, for the tests in Chromium."""

import io
import tomllib

import numpy as np
from PIL import Image

from sogo_cad.design import Design

IS_UNCOVERED = """element => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const corners = [[left + 3, top + 3], [right - 3, bottom - 3]];
    return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}"""
SETTLED = "body[data-state=shown], body[data-state=ready], body[data-state=idle]"


def field(page, label, within="body"):
    return page.locator(within).get_by_label(label, exact=True)


def error_of(box):
    return box.locator("xpath=ancestor::*[@data-key]").locator("> .error")


def button(page, name, within="body"):
    return page.locator(within).get_by_role("button", name=name, exact=True)


def retype(box, text):
    box.press("ControlOrMeta+a")
    box.press("Backspace")
    box.press_sequentially(text)


def drop(page, name, file, content):
    chooser = page.locator(f"input[type=file][name={name}]")
    chooser.set_input_files({"name": file, "mimeType": "", "buffer": content})
    return chooser.locator("xpath=..").get_by_role("alert")


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path()


def design_in(page):
    page.wait_for_selector(SETTLED)
    text = downloaded(page, "sogo.toml only").read_text(encoding="utf-8")
    return Design.model_validate(tomllib.loads(text))


def picture(page):
    page.wait_for_selector(SETTLED)
    page.evaluate("new Promise(requestAnimationFrame)")
    png = page.locator("#picture").screenshot()
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), float)
