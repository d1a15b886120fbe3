"""The PDFs, read back by other programs."""

import io
import os
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import takewhile
from pathlib import Path

import numpy as np
import pdfplumber
import pypdf
import pytest
from pdf_text import text_of
from PIL import Image

from sogo_cad import Design, InputError
from sogo_cad.cli import main
from sogo_cad.design.presets import preset
from sogo_cad.game.board import KINDS
from sogo_cad.geometry import Cache
from sogo_cad.output.card import token_pictures
from sogo_cad.parts.case.card import Card, card_for
from sogo_cad.sheets import Sheets, language
from sogo_cad.sheets.content import content
from sogo_cad.sheets.figures import capture_example, figures, mill_example
from sogo_cad.sheets.layout import at_size, break_columns
from sogo_cad.sheets.typeset import Typesetter, with_print_hints

MM = 72 / 25.4
NAMES = [f"rules-{code}-{paper}.pdf" for code in ("de", "en") for paper in ("a4", "letter")]
THIN_POLES = {"thread.diameter": 6, "thread.depth": 0.8}
SMALLEST = THIN_POLES | {"board.size": 3, "tokens.height": 10, "board.pole_spacing": 17.8}
LARGEST = {"board.size": 8, "tokens.height": 40, "board.pole_spacing": 100}


@pytest.fixture(scope="module")
def sheets(typeset):
    return typeset({}, ["de", "en"])


@pytest.fixture
def sheet(typeset):
    return lambda changes, code="en": typeset(changes, [code], ["letter"]).popitem()[1]


def outline(page):
    return max(page.rects, key=lambda rect: rect["width"] * rect["height"])


@pytest.mark.parametrize("name", NAMES)
def test_one_page_that_prints_unscaled_with_its_fonts(sheets, name):
    reader = pypdf.PdfReader(io.BytesIO(sheets[name]), strict=True)
    (page,) = reader.pages
    paper = (210 * MM, 297 * MM) if "a4" in name else (8.5 * 72, 11 * 72)
    assert (page.mediabox.width, page.mediabox.height) == pytest.approx(paper, abs=0.01)
    assert reader.viewer_preferences["/PrintScaling"] == "/None"
    assert sheets[name][int(sheets[name].split()[-2]) :].startswith(b"xref")
    fonts = [font["/DescendantFonts"][0] for font in page["/Resources"]["/Font"].values()]
    assert fonts
    for font in fonts:
        assert re.search("Libertinus|DejaVuSans", font["/BaseFont"])
        descriptor = font["/FontDescriptor"]
        assert (descriptor.get("/FontFile2") or descriptor["/FontFile3"]).get_data()


def check_ruler(page):
    lines = [line for line in page.lines if line["bottom"] < 30 * MM]
    ticks = sorted(line["x0"] / MM for line in lines if line["height"] > 0)
    assert [tick - ticks[0] for tick in ticks] == pytest.approx(range(51), abs=0.01)
    assert max(line["width"] for line in lines) / MM == pytest.approx(50, abs=0.01)


def test_what_the_cards_say(sheets):
    english, german = text_of(sheets["rules-en-a4.pdf"]), text_of(sheets["rules-de-a4.pdf"])
    for words in ("Print at 100%", "Fast game", "3D Mill", "Rematch", "76 ways", "under 3 years"):
        assert words in english
    for words in ("3D-Mühle", "schließt", "Größe", "Streitfälle", "Erstickungsgefahr"):
        assert words in german
    assert "Row 32, Flat diagonal 8, Tower 16, Stairs 16, Diagonal stairs 4" in english
    for words in ("Choose one of the two games", "who starts", "let go", "turn it a little"):
        assert words in english
    assert re.search("To empty the board, turn it over.* the tokens spin off", english)
    assert not re.search("twist|Spare|belongs|left over|[{}*]", english)


def test_a_size_5_set_gets_a_true_card(sheet):
    text = text_of(sheet({"board.size": 5, "tokens.spares": 1}))
    for words in (
        "Five in a line wins",
        "109 ways",
        "five of your",
        "plays 63",
        "player 62",
        "all 125",
        "left over",
        "its divider over the line",
    ):
        assert words in text
    assert "Spare tokens" in text
    assert not re.search("[Ff]our|64|76", text)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        preset("travel"),
        SMALLEST,
        LARGEST,
        {"board.size": 3},
        {"rules.title": "Mühle & Co. " * 8},
    ],
    ids=["default", "travel", "smallest", "largest", "size 3", "long title"],
)
def test_the_card_is_as_cut_and_its_text_is_legible_and_clear_of_folds(typeset, changes):
    card = card_for(Design().changed(changes).dimensions.case.card_space)
    (pdf,) = typeset(changes, ["de"], ["letter" if changes else "a4"]).values()
    pages = pdfplumber.open(io.BytesIO(pdf)).pages
    assert len(pages) == card.sides
    page = pages[0]
    check_ruler(page)
    box = outline(page)
    assert (box["width"] / MM, box["height"] / MM) == pytest.approx(card.cut, abs=0.01)

    dashed = [line for line in page.lines if line["dash"] and line["dash"][0]]
    across = {round((line["x0"] - box["x0"]) / MM) for line in dashed if line["height"] > 1}
    down = {round((line["top"] - box["top"]) / MM) for line in dashed if line["width"] > 1}
    assert across == {n * card.folded[0] for n in range(1, card.columns)}
    assert down == {n * card.folded[1] for n in range(1, card.rows)}
    for line in dashed:  # still there once the card is cut out
        assert box["x0"] - 0.01 <= line["x0"] <= line["x1"] <= box["x1"] + 0.01
        assert box["top"] - 0.01 <= line["top"] <= line["bottom"] <= box["bottom"] + 0.01
    # Centred, so that the back is behind the front.
    assert box["x0"] == pytest.approx(page.width - box["x1"], abs=0.01)
    for line in page.lines:
        assert min(line["x0"], page.width - line["x1"], page.height - line["bottom"]) > 7 * MM

    letters = [
        char
        for side in pages
        for char in side.chars
        if char["top"] > 40 * MM and char["text"].strip()
    ]
    assert len(letters) > 1200
    assert min(char["size"] for char in letters) >= 7 - 1e-3
    width, height = card.folded
    front = []
    for char in letters:
        x = ((char["x0"] + char["x1"]) / 2 - box["x0"]) / MM
        y = ((char["top"] + char["bottom"]) / 2 - box["top"]) / MM
        side = char["page_number"] - 1
        if side == 0 and 1.5 < x < width - 1.5 and 2 < y < height - 2:
            front.append(char)
        else:
            faces = [face for face in card.faces() if face.side == side]
            assert any(4 < x - f.x < width - 4 and 3 < y - f.y < f.height - 4 for f in faces)

    # The corner panel, which can always be folded to the outside, has the whole fast game.
    assert re.search("1Wähle.*2Setzt.*3.*gewinnt!", "".join(char["text"] for char in front))
    assert len(front) < 300
    if not changes:
        assert min(char["size"] for char in front if "DejaVu" in char["fontname"]) > 10

    for side in pages:
        words = sorted(side.extract_words(use_text_flow=True), key=lambda word: word["top"])
        for index, a in enumerate(words, 1):
            for b in takewhile(lambda b, a=a: b["top"] < a["bottom"] - 0.5, words[index:]):
                wide = min(a["x1"], b["x1"]) - max(a["x0"], b["x0"])
                assert wide < 0.5, (a["text"], b["text"])


@pytest.fixture(scope="module")
def tightest_cards():
    """Of each way to fold and each kind of front, the one with the least room, and its design."""
    rng, designs = random.Random(0), {}
    for _ in range(150):
        height = 10 * 4 ** rng.random() ** 2
        design = Design().changed(
            THIN_POLES
            | {
                "board.size": rng.choice((3, 3, 4, 5, 7)),
                "tokens.height": height,
                "board.pole_spacing": 1.42 * height + 3.7 + 39 * rng.random() ** 2,
                "tokens.spares": 1,
                "rules.owner": "Familie Mühlbach",
            }
        )
        designs[card_for(design.dimensions.case.card_space)] = design
    by_room = sorted(designs, key=lambda card: -card.text_area)
    tightest = {(c.columns, c.rows, c.sides, c.has_large_front): c for c in by_room}
    assert len(tightest) >= 8
    return [(card, designs[card]) for card in tightest.values()]


@pytest.mark.parametrize("code", language.known_languages())
def test_every_language_fits_the_tightest_cards_with_a_front_of_one_panel(tightest_cards, code):
    measure = partial(Typesetter().measure, code)
    path, wanted = language.FOLDER / f"{code}.ini", []
    cards = {card: content(d, language.Language(path, d)) for card, d in tightest_cards}
    for card, words in cards.items():  # a dry run, so that one run of Typst measures them all
        at_size(card, words, lambda blocks, _: wanted.extend(blocks) or [0] * len(blocks), 7)
    measure(wanted, 7)
    for card, words in cards.items():
        layout = at_size(card, words, measure, 7)
        assert layout, card
        assert layout.blocks[0]["height"] == card.folded[1], card


def test_the_front_fits_panels_of_extreme_shapes():
    design = Design(rules={"owner": "Familie Mühlbach"})
    front = content(design, language.Language(language.FOLDER / "de.ini", design)).front
    panels = [(46, 34), (46, 110), (184, 34), (100, 64), (184, 64)]
    fronts = [
        front | {"width": w, "height": h, "large": Card((w, h), 1, 2).has_large_front}
        for w, h in panels
    ]
    for height, panel in zip(Typesetter().measure("de", fronts, 7), panels, strict=True):
        assert panel[1] - 4 < height < panel[1]


@pytest.mark.parametrize("size", range(3, 9))
def test_the_pictures_show_what_they_claim(size):
    changing = {"row": 1, "diagonal": 2, "upright": 1, "rising": 2, "space": 3}
    for kind in KINDS:
        example = mill_example(size, kind)
        cells = [(*pole, level) for pole, level in example.mill]
        assert [len(set(axis)) for axis in zip(*cells, strict=True)].count(size) == changing[kind]
        assert (cells[0][2] == cells[1][2]) == (kind in ("row", "diagonal"))
        assert all(example.game.stacks[pole][level - 1] == 0 for pole, level in example.mill)
    example = capture_example(size)
    assert example.game.stacks[example.free][-1] == 1
    assert example.game.stacks[example.covered][-2:] == (1, 0)


@pytest.mark.parametrize("size", range(3, 9))
def test_the_flat_diagonal_does_not_climb_the_page_like_the_stairs(size):
    def rise(kind):
        shapes = figures(size)[kind]["shapes"]
        centres = sorted(s["centre"] for s in shapes if s.get("token", "").startswith("piece"))
        assert len(centres) == size
        (_, left), *_, (_, right) = centres
        return left - right  # y grows downwards

    assert rise("diagonal") < 0 < rise("rising") < rise("space")


def test_a_card_with_two_sides_says_how_to_print_it(sheet):
    pdf = sheet(SMALLEST, "de")
    reader = pypdf.PdfReader(io.BytesIO(pdf), strict=True)
    assert reader.viewer_preferences["/Duplex"] == "/DuplexFlipLongEdge"
    assert "beidseitig" in text_of(pdf)
    assert "unter 3 Jahren" in text_of(pdf, first_page=1)


def test_the_picture_is_the_card_in_its_language_with_each_players_token(tokens):
    english, german = (Sheets(Design(), Cache.usual(), [c]).picture(tokens) for c in ("en", "de"))
    assert english != german
    picture = Image.open(io.BytesIO(german))  # the card and 2 mm round it, at 150 ppi
    card = card_for(Design().dimensions.case.card_space)
    assert picture.size == pytest.approx([(side + 4) * 150 / 25.4 for side in card.cut], abs=1)
    front = np.asarray(picture, int)[: round(card.folded[1] * 150 / 25.4), :, :3]
    for channel in (0, 2):  # 1 cm² is 3,500 pixels
        assert (2 * front[..., channel] - front.sum(axis=2) > 120).sum() > 3500


def test_columns_break_between_sections_if_they_can():
    heights, gaps, opens = [10] * 4, [0] * 4, [True, False, False, True]
    assert break_columns(heights, gaps, opens, [30, 30]) == (3, 4)
    assert break_columns(heights, gaps, opens, [25, 25]) == (2, 4)
    assert break_columns(heights, gaps, opens, [19, 29]) is None


def test_the_users_text_prints_as_typed(sheet):
    title, owner = "#1 *Mill* $5 _a_", """"Jo" O'Neil -- <b> \\ {size} // @x Жук"""
    text = text_of(sheet({"rules.title": title, "rules.owner": owner}))
    assert title in text
    assert f"This set belongs to {owner}" in text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rules.owner": "Li \u0378"}, r"rules.owner has '.' \(U\+0378"),
        ({"rules.title": "W" * 60, "rules.owner": "Jo"}, "With rules.title as given"),
        ({"rules.owner": "Jo" + " !" * 90}, "With rules.owner as given"),
    ],
)
def test_text_that_cannot_be_shown_is_an_error(sheet, changes, message):
    with pytest.raises(InputError, match=message):
        sheet(changes, "de")


def test_a_title_and_owner_too_long_for_the_usual_card_get_a_larger_one(sheet):
    text = text_of(
        sheet({"rules.title": "WWWWWWWWW " * 20, "rules.owner": "WWWWWWWWW " * 20}, "de")
    )
    assert text.count("WWWWWWWWW") == 40
    width, height = map(float, re.search(r"auf (\d+) × (\d+) mm", text).groups())
    space = Design().dimensions.case.card_space
    assert width <= space.width - 2
    assert height <= space.height - 2


def test_threads_make_the_same_bytes(sheets, tokens):
    def typeset(code):
        return Sheets(Design(), Cache(None), [code], ["a4"]).pdfs(tokens)

    with ThreadPoolExecutor(2) as pool:
        for part in pool.map(typeset, ["de", "en"]):
            assert part.items() <= sheets.items()


def test_a_pdf_of_unknown_layout_goes_without_the_print_hint():
    for pdf in (b"%PDF-1.7\n<</Type/Catalog>>\nendobj\n2 0 obj", b"%PDF-2.0\n"):
        assert with_print_hints(pdf) == pdf


def test_a_later_command_makes_the_same_bytes_without_cadquery_in_an_ascii_locale():
    words = ["rules", "--lang", "en", "--paper", "a4", "--set", "rules.owner=Jürgen"]
    design = Design(rules={"owner": "Jürgen"})
    tokens = token_pictures(design, Cache.usual())
    code = (
        "import sys; from sogo_cad.cli import main; "
        "sys.exit(main(sys.argv[1:]) or 'cadquery' in sys.modules or 'scipy' in sys.modules)"
    )
    environment = os.environ | {"LC_ALL": "C"}
    subprocess.run([sys.executable, "-c", code, *words], env=environment, check=True)
    pdf = Path("rules_pdf/rules-en-a4.pdf").read_bytes()
    assert "belongs to Jürgen" in text_of(pdf)
    assert Sheets(design, Cache(None), ["en"], ["a4"]).pdfs(tokens) == {"rules-en-a4.pdf": pdf}


def test_the_command_writes_what_is_asked_or_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["rules", "--out", "cards", "--lang", "DE", "--paper", "A4"]) == 0
    assert main(["rules", "--out", "cards", "--lang", "en,xx"]) == 2
    assert main(["rules", "--out", "cards", "--paper", "leter"]) == 2
    assert "Did you mean letter?" in capsys.readouterr().err
    assert [path.name for path in (tmp_path / "cards").iterdir()] == ["rules-de-a4.pdf"]
