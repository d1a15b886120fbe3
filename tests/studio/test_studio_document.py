"""In Chromium: one document, which Undo, "Start again", a reload and the downloads treat alike."""

import json
import threading
from functools import cache

import pytest
import trimesh
from playwright.sync_api import expect
from studio_client import TIMEOUT_SECONDS, Client, running, zipped
from studio_page import IS_UNCOVERED, design_in, downloaded, drop, error_of, field, retype

from sogo_cad import calibration
from sogo_cad.calibration import calibrate, read_reading
from sogo_cad.geometry import Cache
from sogo_cad.problems import InputError
from sogo_cad.studio import actions, tokens
from sogo_cad.studio.model import Model
from sogo_cad.studio.tokens import looks as real_looks

USUAL_RINGS = ["0.30", "0.35", "0.40", "0.45", "0.50"]
PHONE = (375, 667)
RINGS = "[data-place=ring] button"


@cache
def calibrated(design, ring, readings):
    return calibrate(design, ring, readings)


@pytest.fixture(scope="module", autouse=True)
def _nothing_is_made(small):
    """These tests are about what the page holds. Others show that this is what gets built."""
    model = Model.of(small, Cache.usual())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(actions, "zip_file", lambda *_: b"")
        patch.setattr(calibration, "calibrate", lambda *all: calibrated(*all[:2], tuple(all[2])))
        patch.setattr(Model, "of", lambda *_: model)
        patch.setattr(tokens, "make_token", lambda *_: model.tokens[1])
        patch.setattr(tokens, "looks", lambda *_: [])
        yield


@pytest.fixture
def page(shared_tab):
    press(shared_tab, "Start again")
    return shared_tab


def press(page, name, within="header"):
    """Quicker than a search of the whole page by role."""
    page.locator(f"{within} button").get_by_text(name, exact=True).click()


def box(page, key):
    found = page.locator(f"[id='{key}']")
    found.evaluate("box => box.closest('details')?.setAttribute('open', '')")
    return found


def answer(page, ring, clearance):
    press(page, ring, "[data-place=ring]")
    expect(box(page, "thread.clearance")).to_have_value(clearance)


def fit_for(design, ring):
    return f"{calibrated(design, ring, ()).design.thread.clearance:g}"


def saved_and_closed(page):
    page.wait_for_function("() => !JSON.parse(Object.values(sessionStorage)[0]).isUnsaved")
    page.close()


def test_a_bad_reading_holds_the_downloads_and_is_scrolled_to(page, small):
    names = ("pole diameter 1", "pole diameter 2", "foot length", "foot width")
    names += ("hole diameter 1", "hole diameter 2")
    typed = dict(zip(names, ("9,58", "96.0", "42.15", "18.2", "7,35", "7.37"), strict=True))
    box(page, "coupon.pole_diameter_1").focus()
    for text in typed.values():
        page.keyboard.insert_text(text)
        page.keyboard.press("Tab")
    slip = box(page, "coupon.pole_diameter_2")
    for then in (lambda: page.keyboard.press("Enter"), page.reload):
        expect(error_of(slip)).to_contain_text("Is it 9.6?")
        then()
        expect(error_of(slip)).to_be_in_viewport()
        assert error_of(slip).evaluate(IS_UNCOVERED)
        expect(page.locator("#verdict")).to_contain_text("see “Pole diameter 2”")
        expect(page.locator("#zip:disabled, #toml:disabled, #coupon:disabled")).to_have_count(3)

    slip.fill("9.6")
    typed["pole diameter 2"] = "9.6"
    expect(page.locator("#calibration")).to_contain_text("From 6 readings")
    readings = [read_reading(*each, small.dimensions.coupon) for each in typed.items()]
    assert design_in(page) == calibrated(small, None, tuple(readings)).design
    assert float(box(page, "thread.clearance").input_value()) > 0.55


def test_the_buttons_are_always_those_of_the_coupon_that_was_downloaded(page, small):
    rings, clearance = page.locator(RINGS), box(page, "thread.clearance")
    expect(page.locator("[data-place=ring] input")).to_have_count(0)  # no other can be typed
    downloaded(page, "Download the coupon")
    clearance.fill("0.6")  # before an answer
    answer(page, "0.45", fit_for(small, 0.45))
    answer(page, "0.40", fit_for(small, 0.40))
    press(page, "Undo")
    expect(page.locator(f"{RINGS}[aria-pressed=true]")).to_have_text("0.45")
    expect(rings).to_have_text(USUAL_RINGS)
    clearance.fill("0.7")  # and after one
    page.reload()
    expect(rings).to_have_text(USUAL_RINGS)
    answer(page, "0.50", fit_for(small, 0.50))
    assert design_in(page) == calibrated(small, 0.5, ()).design

    clearance.fill("0.55")  # which asks for a new coupon, and the zip has one
    downloaded(page, "Download everything (zip)")
    expect(rings).to_have_text(["0.45", "0.50", "0.55", "0.60", "0.65"])
    expect(page.locator(f"{RINGS}[aria-pressed=true]")).to_have_count(0)
    looser = small.changed({"thread.clearance": 0.55})
    answer(page, "0.60", fit_for(looser, 0.6))
    assert (
        design_in(page) == calibrated(looser, 0.6, ()).design
    )  # with no error of the first answer


def test_answers_go_with_their_fit_and_with_the_printer_that_gave_them(page, small):
    hole, error = box(page, "coupon.hole_diameter_1"), box(page, "printer.hole_error")

    def expect_both(reading):
        expect(hole).to_have_value(reading)
        (expect(error).not_to_have_value if reading else expect(error).to_have_value)("")

    answer(page, "0.45", fit_for(small, 0.45))
    press(page, "Undo")
    hole.fill("7.7")
    expect_both("7.7")
    assert design_in(page).calibration.ring is None
    hole.fill("")
    expect_both("")
    assert design_in(page) == small

    hole.fill("7.7")
    box(page, "printer.name").select_option("prusa-mini")  # to name it is not to change it
    expect_both("7.7")
    for change in (
        lambda: press(page, "Start again"),
        lambda: box(page, "printer.name").select_option("bambu-a1-mini"),
        lambda: box(page, "printer.material").select_option("petg"),
    ):
        change()
        expect_both("")
        press(page, "Undo")
        expect_both("7.7")
    box(page, "printer.layer_height").fill("0.1")
    expect(page.locator("#which-coupon")).to_contain_text("Changed since this coupon: Layer height")
    downloaded(page, "Download the coupon")
    expect(hole).to_have_value("")


def test_a_projects_nozzle_goes_with_its_printer(page):
    config = {
        "printer_model": "Bambu Lab A1 mini",
        "nozzle_diameter": ["0.6"],
        "layer_height": ".3",
    }
    project = zipped({"Metadata/project_settings.config": json.dumps(config)})
    drop(page, "project", "mine.3mf", project)
    expect(box(page, "printer.nozzle")).to_have_value("0.6")
    box(page, "printer.layer_height").fill("0.25")
    page.reload()
    box(page, "printer.name").select_option("prusa-mini")
    expect(page.locator("#notices")).to_contain_text("Nozzle 0.6 mm → 0.4 mm")
    expect(box(page, "printer.layer_height")).to_have_value("0.25")  # the user's own


def test_no_tab_and_no_restart_loses_anothers_work(visit, small):
    with running(small) as studio:
        first = visit(studio, PHONE)
        with first.expect_response("**/api/save"):
            box(first, "board.infill").fill("11")
        second = visit(studio, PHONE)
        press(second, "Undo")  # so that the first tab's work is not even in its steps
        box(second, "rules.owner").fill("Ada")
        box(second, "board.infill").fill("50")
        saved_and_closed(second)
        assert [work["values"]["board.infill"] for work in Client(studio).setup["saved"]] == [
            "50",
            "11",
        ]
    box(first, "board.infill").focus()
    first.keyboard.press("ControlOrMeta+z")
    first.keyboard.press("ControlOrMeta+y")
    expect(first.locator("#notices")).to_contain_text("does not answer")
    with running(small, port=int(studio.url.rpartition(":")[2])) as studio:
        saved_and_closed(first)
        page = visit(studio, PHONE)
        expect(box(page, "board.infill")).to_have_value("11")
        press(page, "Your other designs", "#notices")
        expect(page.locator("#earlier li")).to_contain_text("Plate infill 50 %; Owner Ada")
        press(page, "Open", "#earlier")
        expect(page.locator("#earlier li")).to_contain_text("Plate infill 11 %")
        press(page, "Undo")
        expect(box(page, "board.infill")).to_have_value("10")
        expect(box(page, "rules.owner")).to_have_value("Ada")


def test_each_player_keeps_their_own_settings_for_one_shape(page, block):
    drop(page, "player1", "block.stl", block)
    for shape in ("block.stl", "Text"):
        for player, accent, scale in [("player1", "red", "0.9"), ("player2", "blue", "0.8")]:
            press(page, shape, f"#{player}")
            box(page, f"{player}.accent").fill(accent)
            box(page, f"{player}.scale").fill(scale)
    press(page, "Ball", "#player1")
    page.reload()
    for shape in ("Text", "block.stl"):
        press(page, shape, "#player1")
        expect(box(page, "player1.accent")).to_have_value("red")
        expect(box(page, "player1.scale")).to_have_value("0.9")
    press(page, "Start again")
    press(page, "Text", "#player1")
    expect(box(page, "player1.accent")).to_have_value("")


def test_looks_keep_what_the_user_has_set_and_take_back_what_they_set(page, monkeypatch):
    monkeypatch.setattr(tokens, "looks", real_looks)
    monkeypatch.setattr(tokens, "_shows", lambda *_: True)
    looks = page.locator("#player1 .looks button:visible")
    drop(page, "player1", "wedge.stl", trimesh.creation.cone(10, 20, 3).export(file_type="stl"))
    expect(page.locator("#player1 [aria-pressed=true]").first).to_have_text("wedge.stl")
    box(page, "player1.up").select_option("x")
    box(page, "player1.scale").fill("0.9")
    looks.filter(has_text="only").last.click()
    expect(box(page, "player1.view")).not_to_have_value("")
    expect(looks.filter(has_text="up")).to_have_count(0)
    box(page, "player1.fit").select_option("solid")
    shape = design_in(page).tokens.shapes[0].to_data()
    assert shape == {"source": "wedge.stl", "fit": "solid", "up": "x", "scale": 0.9}


def test_a_new_file_keeps_the_accent_and_gives_way_to_a_later_choice(page, square, monkeypatch):
    released, token_from = threading.Event(), tokens.token_from

    def slow(*given):
        released.wait(TIMEOUT_SECONDS)
        return token_from(*given)

    monkeypatch.setattr(tokens, "token_from", slow)
    press(page, "Text", "#player1")
    accent = box(page, "player1.accent")
    accent.fill("red")
    drop(page, "player1", "square.svg", square)
    press(page, "Nut", "#player1")
    released.set()
    chosen = page.locator("[data-key='player1.source'] [aria-pressed=true]")
    expect(page.locator("#notices")).to_contain_text("What you chose while")
    expect(chosen).to_have_text("Nut")
    press(page, "Use square.svg", "#notices")
    expect(chosen).to_have_text("square.svg")
    expect(accent).to_have_value("red")
    accent.fill("None")  # as the empty box says
    assert design_in(page).tokens.shapes[0].to_data() == "square.svg"

    released.clear()
    drop(page, "player1", "other.svg", square)
    press(page, "Nut", "#player1")
    released.set()
    expect(page.locator("#notice-late")).to_be_visible()
    press(page, "Start again")
    assert not page.locator("#notice-late").count()


def test_an_error_stays_at_its_field_and_a_failed_downloads_message_goes(page, monkeypatch):
    errors = page.locator(".field:has(> .error:not(:empty))")
    box(page, "board.pole_spacing").fill("20")
    expect(errors).to_have_attribute("data-key", "board.pole_spacing")
    box(page, "tokens.height").fill("19")  # which the error names too
    expect(errors).to_contain_text("19 mm")
    expect(errors).to_have_attribute("data-key", "board.pole_spacing")
    box(page, "case.color").fill("red")
    page.reload()
    page.wait_for_selector("body[data-state=refused]")
    expect(errors).to_have_attribute("data-key", "board.pole_spacing")
    expect(page.locator("#outdated")).to_be_visible()  # with the last design that worked
    expect(page.locator("#sizes")).to_contain_text("ball and nut")

    def refuse(*_):
        raise InputError("The case has a fault.")

    monkeypatch.setattr(actions, "zip_file", refuse)
    press(page, "Start again")
    page.locator("#zip").click()
    expect(page.locator("#notices")).to_contain_text("There is no sogo-set.zip. The case has")
    box(page, "case.color").fill("red")
    expect(page.locator("#notice-download")).to_have_count(0)


def test_a_sogo_toml_with_an_impossible_value_is_mended_on_the_page(page, small):
    text = b"format = 2\n[board]\nsize = 3\npole_spacing = 12\ninfil = 5"
    drop(page, "design", "sogo.toml", text)
    spacing = field(page, "Pole spacing")
    expect(spacing).to_have_value("12")
    expect(error_of(spacing)).to_be_in_viewport()
    expect(page.locator("#notices")).to_contain_text("Left out: board.infil is not a known key")
    retype(spacing, "35")
    assert design_in(page) == small


def test_ctrl_z_in_a_box_is_the_pages_undo(page):
    infill = box(page, "board.infill")
    box(page, "rules.owner").fill("Ada")
    retype(infill, "25")
    infill.press("ControlOrMeta+z")
    expect(infill).to_have_value("10")
    expect(page.locator("#undo")).to_have_attribute("title", "Owner")
    infill.press("ControlOrMeta+Shift+z")
    expect(infill).to_have_value("25")
    retype(infill, "25")  # which changes nothing, and so is no step
    press(page, "Undo")
    expect(infill).to_have_value("10")
