"""The studio in real Chromium. WebGL runs in software here, so most tests turn it off."""

import threading

import numpy as np
import pytest
from playwright.sync_api import expect
from studio_client import TIMEOUT_SECONDS, running
from studio_page import (
    IS_UNCOVERED,
    button,
    design_in,
    downloaded,
    drop,
    error_of,
    field,
    picture,
    retype,
)

from sogo_cad.geometry import Cache
from sogo_cad.studio import actions, design_files, views
from sogo_cad.studio.app import listen
from sogo_cad.studio.model import Model
from sogo_cad.studio.scene import Scenes


def test_key_by_key_a_field_holds_what_was_typed_and_that_is_built(page):
    infill, zip_button = field(page, "Plate infill"), page.locator("#zip")
    retype(infill, "12.5")
    infill.press("Backspace")
    expect(infill).to_have_value("12.")
    infill.press("2")
    infill.press("Tab")
    assert design_in(page).board.infill == 12.2

    retype(infill, "")
    expect(error_of(infill)).to_have_text("Enter 5 to 100 %.")
    typed = ""
    for key, cause in [("-", "is not a number"), ("4", "is too small"), ("0", "is too small")]:
        infill.press(key)
        typed += key
        expect(error_of(infill)).to_contain_text(f"“{typed}” {cause}")
    infill.press("Tab")
    expect(page.locator("#verdict")).to_have_text("Cannot be built: see “Plate infill”")
    expect(zip_button).to_be_disabled()
    expect(infill).to_have_value("-40")

    retype(infill, "11,5x")
    expect(error_of(infill)).to_contain_text("“11,5x” is not a number")
    infill.press("Backspace")
    infill.press("Tab")
    assert design_in(page).board.infill == 11.5
    expect(infill).to_have_value("11,5")
    expect(error_of(infill)).to_be_hidden()


def test_more_settings_are_reached_by_keyboard(page):
    def tab_to(name):
        for _ in range(20):
            page.keyboard.press("Tab")
            if (
                page.evaluate("document.activeElement.id || document.activeElement.innerText")
                == name
            ):
                return
        pytest.fail(f"Tab never reached {name}")

    page.locator("nav button").first.focus()
    for name in ("More", "Tokens"):
        tab_to(name)
        page.keyboard.press("Enter")
    tab_to("tokens.spares")
    page.keyboard.type("2.5")
    page.keyboard.press("Tab")
    spares = field(page, "Spare tokens")
    expect(error_of(spares)).to_contain_text("“2.5” is not a whole number")
    expect(spares).to_have_value("2.5")
    expect(page.locator("summary[data-changed='1']", has_text="Tokens")).to_have_count(1)


@pytest.mark.slow
def test_on_any_screen_the_verdict_the_downloads_and_a_message_are_in_sight(page):
    spacing = field(page, "Pole spacing")
    overflows = "all => all.some(element => element.scrollWidth > element.clientWidth)"
    for width, height in [(1280, 720), (1024, 700), (700, 800), (375, 667), (320, 480)]:
        page.set_viewport_size({"width": width, "height": height})
        spacing.fill("35")
        expect(page.locator("#cost")).to_contain_text(" g, ")
        for id in ("#verdict", "#cost", "#zip", "#toml", "#undo"):
            assert page.locator(id).evaluate(IS_UNCOVERED), (id, width)
        spacing.fill("20")
        expect(error_of(spacing)).to_contain_text("Tokens would collide")
        assert error_of(spacing).evaluate(IS_UNCOVERED), width
        assert not page.locator("html, #panels, #form").evaluate_all(overflows), width
    error_of(spacing).get_by_role("button", name="Token height").click()  # a field that it names
    expect(field(page, "Token height")).to_be_focused()


def test_the_fix_and_start_again_say_what_they_change_and_can_be_undone(page, small):
    clearance, notices = field(page, "Clearance"), page.locator("#notices")
    retype(clearance, "0.1")
    expect(page.locator("#suggestion")).to_contain_text("Clearance 0.1 mm → 0.")
    expect(page.locator("#verdict")).to_contain_text("Do not print yet")
    button(page, "Apply the fix").click()
    expect(page.locator("#verdict")).to_contain_text("should fit")
    fixed = clearance.input_value()
    expect(notices).to_contain_text(f"Clearance 0.1 mm → {fixed} mm")
    expect(page.locator("#fix")).to_be_hidden()

    page.get_by_role("button", name="Travel").click()
    expect(notices).to_contain_text("Token height 17 mm → 13 mm")
    button(page, "Token height", "#notices").click()
    expect(field(page, "Token height")).to_be_focused()
    button(page, "Start again").click()
    assert design_in(page) == small
    button(page, "Undo").click()
    expect(field(page, "Token height")).to_have_value("13")
    for value in (fixed, "0.1", "0.4"):
        button(page, "Undo").click()
        expect(clearance).to_have_value(value)
    expect(button(page, "Undo")).to_be_disabled()
    page.keyboard.press("ControlOrMeta+Shift+z")
    expect(clearance).to_have_value("0.1")


def test_a_design_that_starts_too_large_is_mended_by_choosing_a_printer(visit, small):
    with running(small.changed({"printer.bed": [50, 50, 50]})) as studio:
        page = visit(studio)
        expect(page.locator(".error:visible")).to_contain_text("too large")
        field(page, "Printer").select_option("prusa-mini")
        expect(page.locator("#notices")).to_contain_text("Bed size 50, 50, 50 → automatic")
        assert design_in(page).printer.print_bed.width == 180


def test_a_bad_upload_changes_nothing_and_its_name_stays_text(page, block):
    drop(page, "player1", "block.stl", block)
    page.locator("#player1").get_by_role("button", name="Solid").click()
    before = design_in(page)
    said = drop(page, "player1", "![a](b) &lt;img src=x&gt;.stl", block[:200])
    expect(said).to_contain_text("![a](b) &lt;img src=x&gt;.stl is cut off")
    assert design_in(page) == before

    button(page, "Ball", "#player1").click()
    assert design_in(page).tokens.shapes[0].to_data() == "ball"
    button(page, "block.stl", "#player2").click()
    assert design_in(page).tokens.shapes[1] == before.tokens.shapes[0]
    retype(field(page, "Clearance"), "<img src=x>")
    expect(error_of(field(page, "Clearance"))).to_contain_text("“<img src=x>”")


@pytest.mark.slow
def test_the_design_and_its_upload_survive_a_reload_and_a_restart(visit, small, block):
    with running(small) as studio:
        page = visit(studio)
        drop(page, "player2", "block.stl", block)
        expect(page.locator("#sizes")).to_contain_text("ball and block")
        with page.expect_response(
            lambda got: got.url.endswith("save") and '"board.infill":"17"' in got.request.post_data
        ):
            retype(field(page, "Plate infill"), "17")
        page.reload()
        design = design_in(page)
        assert (design.board.infill, design.tokens.shapes[1].source) == (17, "block.stl")
    with running(small) as studio:
        page = visit(studio)
        assert design_in(page) == design
    with running(small.changed({"board.infill": 50})) as studio:  # as after editing sogo.toml
        page = visit(studio)
        expect(field(page, "Plate infill")).to_have_value("50")
        button(page, "Undo").click()
        assert design_in(page) == design


def test_a_change_in_one_tab_changes_no_other(visit, studio, small):
    first, second = visit(studio), visit(studio)
    first.reload()
    with second.expect_response("**/api/save"):
        field(second, "Plate infill").fill("50")
    first.reload()
    assert design_in(first) == small
    assert design_in(visit(studio)).board.infill == 50


def test_a_zip_of_an_earlier_design_is_not_saved_in_silence(page, monkeypatch):
    begun, released, saved = threading.Event(), threading.Event(), []

    def slow_pack(design, *_):
        begun.set()
        released.wait(TIMEOUT_SECONDS)
        return f"{design.board.infill:g}".encode()

    monkeypatch.setattr(actions, "zip_file", slow_pack)
    page.on("download", lambda download: saved.append(download))
    page.locator("#zip").click()
    assert begun.wait(TIMEOUT_SECONDS)
    retype(field(page, "Plate infill"), "30")
    released.set()
    expect(page.locator("#notices")).to_contain_text("is of the earlier design")
    assert not saved
    assert downloaded(page, "Build it again").read_bytes() == b"30"


def test_a_set_that_would_not_work_is_downloaded_only_after_a_yes(page, monkeypatch):
    def pack(design, force, **_):
        return f"{design.thread.clearance} {force}".encode()

    monkeypatch.setattr(design_files, "pack", pack)
    notices, saved = page.locator("#notices"), []
    page.on("download", lambda download: saved.append(download))
    field(page, "Clearance").fill("0.1")
    page.locator("#zip").click()  # before the verdict is shown
    expect(notices).to_contain_text("would most likely not work")
    assert not saved
    field(page, "Plate infill").fill("11")  # a yes would be for another design now
    expect(button(page, "Download it anyway")).to_have_count(0)
    page.locator("#zip").click()
    assert downloaded(page, "Download it anyway").read_bytes() == b"0.1 True"
    field(page, "Clearance").fill("0.4")
    assert downloaded(page, "Download everything (zip)").read_bytes() == b"0.4 False"


def drop_on_the_view(page, name, content):
    script = """([name, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name));
        return data;
    }"""
    data = page.evaluate_handle(script, [name, list(content)])
    page.dispatch_event("#picture", "drop", {"dataTransfer": data})


@pytest.mark.slow
def test_a_file_can_be_dropped_anywhere_and_a_design_finds_the_files_on_the_tiles(page, square):
    drop_on_the_view(page, "square.svg", square)
    choices = page.locator("#notices button")
    expect(choices).to_have_text(["Player 1", "Player 2", "The case's logo", "×"])
    choices.nth(1).click()
    expect(page.locator("#sizes")).to_contain_text("ball and square")
    button(page, "Nut", "#player2").click()
    expect(page.locator("#sizes")).to_contain_text("ball and nut")
    design = b'[board]\nsize = 3\n[tokens]\nshapes = ["square.svg", "nut"]'
    drop_on_the_view(page, "sogo.toml", design)
    expect(page.locator("#sizes")).to_contain_text("square and nut")


def test_a_token_spins_down_on_the_page_without_touching_its_thread(page, small):
    model = Model.of(small, Cache.usual())
    view = views.spin(model)
    (token, fall), group = view.falling[-1], Scenes().describe(view)["groups"][-1]
    script = "async ([group, time]) => (await import('./stage.js')).fallen(group, time).poses[0]"
    for share, left in [(0, 1), (0.5, 0.75), (0.8, 0.36), (1, 0), (2, 0)]:  # evenly accelerated
        pose = np.reshape(page.evaluate(script, [group, share * fall.seconds]), (4, 4)).T
        assert pose[2, 3] == pytest.approx(small.dimensions.seat_z + left * fall.drop)
        touching = token.mesh.manifold.transform(pose[:3]) ^ model.board.manifold
        assert touching.volume() < 0.01
    stalled = group | {"fall": group["fall"] | {"seconds": None}}
    assert page.evaluate(script, [stalled, 9]) == pytest.approx(group["poses"][0])


def test_the_page_cannot_connect_to_another_server(page):
    with listen(0) as other:
        other.setblocking(False)
        address = f"http://127.0.0.1:{other.getsockname()[1]}"
        with page.expect_console_message(lambda line: "Security Policy" in line.text):
            assert page.evaluate("url => fetch(url).catch(() => 'refused')", address) == "refused"
        with pytest.raises(BlockingIOError):
            other.accept()


@pytest.mark.slow
def test_the_views_are_drawn(visit, studio):
    page = visit(studio, (760, 480), webgl=True)
    game = picture(page)
    for strong, weak in ((0, 2), (2, 0)):  # yellow tokens, and blue ones
        assert (game[..., strong] > game[..., weak] + 60).mean() > 0.005

    # A letter on black: the side of the block that faces the eye is not one even tone.
    button(page, "Tokens", "#views").click()
    button(page, "Text", "#player1").click()
    field(page, "Colour", "#player1").fill("black")
    seen = picture(page)
    grey = (np.ptp(seen, axis=2) < 3) & (seen[..., 0] < 200)
    rows, columns = (np.flatnonzero(grey.any(axis=axis)) for axis in (1, 0))
    block_only = seen[rows[0] : rows[-1], columns[0] : columns[-1], 0]
    height, width = block_only.shape
    side = block_only[int(0.45 * height) : int(0.8 * height), int(0.3 * width) : int(0.8 * width)]
    assert np.percentile(side, 20) < 0.7 * np.percentile(side, 80)
