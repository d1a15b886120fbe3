"""From a design to its PDF files, and to a picture of its card.

Laying the words out takes longest and needs no tokens, so it is cached by itself.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from sogo_cad.cache import ByteCache
from sogo_cad.design import Design, paths
from sogo_cad.parts.case.card import cards_for
from sogo_cad.problems import InputError, Problem
from sogo_cad.sheets.content import content, instructions, one_line
from sogo_cad.sheets.figures import TokenPictures
from sogo_cad.sheets.language import Language, language_files
from sogo_cad.sheets.layout import TEXT_SIZES, Layout, at_size, on_best_card
from sogo_cad.sheets.typeset import Job, Typesetter
from sogo_cad.spelling import suggestion

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
CARD_TOP = 46.0
INSTRUCTIONS_HEIGHT = 27.0  # down to the cut marks
USER_TEXTS = ("rules.title", "rules.owner")
PICTURE_PPI = 150


class Sheets:
    """A design's sheets, laid out and waiting for the pictures of its tokens.

    Languages and papers default to the design's. Raises InputError for words that cannot be set.
    """

    def __init__(
        self,
        design: Design,
        cache: ByteCache,
        languages: Iterable[str] | None = None,
        papers: Iterable[str] | None = None,
    ) -> None:
        files = language_files(design.rules.languages if languages is None else languages)
        self._papers = _paper_names(design.rules.papers if papers is None else papers)
        self._font = card_font(design)
        self._cache, self._typesetter = cache, Typesetter(self._font)
        self._jobs = {name: self._job(design, path) for name, path in files.items()}

    def pdfs(self, tokens: Sequence[TokenPictures]) -> dict[str, bytes]:
        """Each sheet by its file name."""
        sheets = {}
        for name, card in self._jobs.items():
            for paper in self._papers:
                job = card | {"paper": PAPERS[paper]}
                typeset = partial(self._typesetter.pdf, job, tokens)
                sheets[f"rules-{name}-{paper}.pdf"] = self._cache.data(
                    ("sheet", job, tokens, self._font), typeset
                )
        return sheets

    def picture(self, tokens: Sequence[TokenPictures]) -> bytes:
        """The first language's card, unfolded, as a PNG. A printed back is beside it."""
        job = next(iter(self._jobs.values()))
        draw = partial(self._typesetter.png, job, tokens, PICTURE_PPI)
        return self._cache.data(("card picture", job, tokens, self._font), draw)

    def _job(self, design: Design, path: Path) -> Job:
        language, space = Language(path, design), design.dimensions.case.card_space
        inputs = ("card", language.code, language.texts, content(design, language), space)
        job: Job = self._cache.json(
            (inputs, self._font), lambda: _job(design, language, self._typesetter)
        )
        return job


def card_font(design: Design) -> bytes | None:
    """The kept font of the title and the owner."""
    texts = {key: text for key in USER_TEXTS if (text := one_line(design.value(key)))}
    if not texts or (not design.rules.font and "".join(texts.values()).isascii()):
        return None
    from sogo_cad.readers.font import kept_font  # which loads HarfBuzz

    path = Path(design.rules.font) if design.rules.font else None
    for key, text in texts.items():  # so that a refusal names the one at fault
        kept_font(text, path, paths.CARD_FONT, f"<{key}>")
    return kept_font(" ".join(texts.values()), path, paths.CARD_FONT, "The card")


def _job(design: Design, language: Language, typesetter: Typesetter) -> Job:
    if missing := typesetter.missing_character(" ".join(language.texts.values())):
        raise InputError(
            f"{language.path} has {missing}, which the card's fonts lack.\n"
            "Leave it out. Latin, Greek and Cyrillic letters work."
        )
    layout = _fit(design, language, typesetter)
    card = layout.card
    above = instructions(card, design.dimensions.case.card_space.thickness, language)
    if typesetter.measure(language.code, [above], layout.text_size)[0] > INSTRUCTIONS_HEIGHT:
        raise InputError(f"{language.path}: [sheet] does not fit above the card. Shorten it.")
    return {
        "name": layout.blocks[0]["title"],
        "language": language.code,
        "board": design.board.size,
        "size": layout.text_size,
        "blocks": layout.blocks,
        "instructions": above,
        "card": {
            "y": CARD_TOP,
            "cut": card.cut,
            "columns": card.columns,
            "rows": card.rows,
            "sides": card.sides,
            "text_crosses_folds": card.text_crosses_folds,
        },
    }


def _paper_names(names: Iterable[str]) -> list[str]:
    chosen = [name.strip().lower() for name in ([names] if isinstance(names, str) else names)]
    for name in chosen:
        if name not in PAPERS:
            raise InputError(f"{name!r} is not a paper of the sheets. {suggestion(name, PAPERS)}")
    return list(dict.fromkeys(chosen))


def _fit(design: Design, language: Language, typesetter: Typesetter) -> Layout:
    """Lay the text out on the best card that holds it, or name the text that is too long."""
    measure = partial(typesetter.measure, language.code)
    cards = cards_for(design.dimensions.case.card_space)
    if layout := on_best_card(cards, content(design, language), measure):
        return layout
    where = f"any card for this case at {TEXT_SIZES[0]:g} pt"
    extremes = cards[0], max(cards, key=lambda card: card.text_area)
    given = [key for key in USER_TEXTS if one_line(design.value(key))]
    for keys in [*([key] for key in given), given]:
        without = content(design.changed(dict.fromkeys(keys)), language)
        if any(at_size(card, without, measure, TEXT_SIZES[0]) for card in extremes):
            names = " and ".join(f"<{key}>" for key in keys)
            advice = "Use fewer or shorter words, such as a first name alone."
            raise InputError(
                Problem(f"With {names} as given, the rules do not fit {where}.\n{advice}", keys)
            )
    raise InputError(
        f"The text of {language.path} does not fit {where}.\n"
        "Shorten it, or split a word that is wider than its column."
    )
