"""What the card says, in order: blocks that card.typ can measure and draw."""

from dataclasses import dataclass
from typing import Any

from sogo_cad.design import Design
from sogo_cad.game.board import KINDS, kind, lines
from sogo_cad.geometry.direction import is_right_to_left
from sogo_cad.parts.case.card import Card
from sogo_cad.sheets.language import Language, Run
from sogo_cad.text import printable

Block = dict[str, Any]  # "kind" names the function in card.typ that draws it

RULINGS = ("new", "double", "in_mill", "declined", "captured", "last")
CARD_STOCK = 0.3  # mm a ply of 200 g/m² card, with its share of the folds


@dataclass(frozen=True)
class Content:
    front: Block
    # The kinds of mill, in one of three ways:
    counts: list[Block]  # in words, after a large front, which has their pictures
    banner: Block  # as pictures side by side
    stacked: list[Block]  # as pictures in two rows, on a narrow card
    rules: list[Block]
    warning: Block


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _isolated(text: str) -> str:
    """So that a name which runs from right to left keeps its own order in the card's line."""
    return f"\u2067{text}\u2069" if is_right_to_left(text) else text


def content(design: Design, language: Language) -> Content:
    owner = _isolated(one_line(design.rules.owner))

    def joined(*keys: str) -> list[Run]:
        return [run for key in keys for run in [(" ", False), *language.runs(key)]][1:]

    def section(name: str, *paragraphs: list[Run], marks: str = "") -> list[Block]:
        blocks: list[Block] = [
            {"kind": "paragraph", "text": text, "mark": marks[index : index + 1]}
            for index, text in enumerate(paragraphs)
        ]
        blocks[0]["heading"] = language.plain(f"{name}.heading")
        if f"{name}.note" in language.texts:
            blocks[0]["note"] = language.plain(f"{name}.note")
        return blocks

    all_kinds = [kind(line) for line in lines(design.board.size)]
    kinds = [
        {"figure": name, "name": language.plain(f"mills.{name}"), "count": all_kinds.count(name)}
        for name in KINDS
    ]
    counts = ", ".join("{name}\N{NO-BREAK SPACE}{count}".format(**each) for each in kinds)
    about = " · ".join(map(language.plain, ("card.subtitle", "card.players")))
    mills = joined("mills.text")
    (capture,) = section("capture", joined("capture.text"))
    fill = joined("pack.fill", "pack.spares") if design.tokens.spares else joined("pack.fill")
    illustrated = {"kind": "illustrated"}
    return Content(
        front={
            "kind": "front",
            "title": _isolated(one_line(design.rules.title)) or language.plain("card.title"),
            "is_own_title": bool(one_line(design.rules.title)),
            "about": about,
            "owner": language.plain("card.owner", owner=owner) if owner else "",
            "steps": [language.plain(f"front.{step}") for step in ("pick", "turns", "win")],
            "kinds": kinds,
        },
        counts=section("mills", [*mills, (f" {counts}.", False)]),
        banner={"kind": "mills", "about": about, "text": mills, "kinds": kinds, "across": 5},
        stacked=[
            {"kind": "paragraph", "text": [(about, True)], "mark": ""},
            *section("mills", mills),
            *({"kind": "mills", "kinds": kinds[n : n + 3], "across": 3} for n in (0, 3)),
        ],
        rules=[
            *section("play", *map(joined, ("play.choose", "play.tokens", "play.turn"))),
            illustrated | {"text": joined("play.empty"), "figure": "empty", "ems": 3.4},
            *section("fast", joined("fast.goal")),
            *section("mill", joined("mill.capture"), joined("mill.goal")),
            capture | illustrated | {"figure": "capture", "ems": 6.5},
            *section("rematch", joined("rematch.starter")),
            *section("rulings", *(joined(f"rulings.{key}") for key in RULINGS), marks="••••••"),
            *section("pack", fill, joined("pack.card"), joined("pack.close"), marks="123"),
            *section("open", *map(joined, ("open.turn", "open.snaps", "open.lift")), marks="123"),
        ],
        warning={"kind": "warning", "text": joined("card.warning")},
    )


def instructions(card: Card, pocket_thickness: float, language: Language) -> Block:
    """What to do with the page. It stands above the card."""
    printing = language.runs("sheet.print" if card.sides == 1 else "sheet.print_both")
    if card.plies * CARD_STOCK > pocket_thickness:
        printing += [(" ", False), *language.runs("sheet.thin_paper")]
    steps = [printing, language.runs("sheet.cut")]
    if card.plies > 1:
        steps.append(language.runs("sheet.fold", folded="{:g} × {:g}".format(*card.folded)))
    return {
        "kind": "instructions",
        "steps": steps,
        "ruler": language.runs("sheet.ruler"),
        "credit": language.runs("sheet.credit"),
        "y": 13,
        "width": 180,
    }
