"""An entry of `tokens.shapes`: where a token's shape comes from, and what it is called."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from sogo_cad.parameters.declaration import number, parameter
from sogo_cad.parameters.values import Angle, Color, Line, Ratio, Section, read_choice

BUILT_IN = ("ball", "nut", "cube", "star", "barrel", "gem")  # functions in shapes.py
TEXT_PREFIX = "text:"
SELECTORS = "\ufe0e\ufe0f"
UP_AXES = ("x", "y", "z", "-x", "-y", "-z")
FITS = ("auto", "solid", "relief")
VIEWS = ("front", "right", "back", "left", "top", "bottom")
# An entry's keys, as a Problem names them.
FIT, UP, VIEW = "tokens.shapes.fit", "tokens.shapes.up", "tokens.shapes.view"
SCALE, SUPPORTS, ACCENT = "tokens.shapes.scale", "tokens.shapes.supports", "tokens.shapes.accent"
FONT, SHA256 = "tokens.shapes.font", "tokens.shapes.sha256"


def read_axis(value: object) -> str:
    text = str(value).strip().lstrip("+")
    axis = read_choice("xyz")(text)
    return f"-{axis}" if text.startswith("-") else axis


def read_object(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise ValueError('names no object. Write its name, as in "Dragon", or its number.')
    return str(value).strip()


class TokenShape(Section):
    source: str = parameter(..., "Shape", "A built-in or installed shape, `text:A`, or a file")
    name: Line | None = parameter(None, "Name in the files", "Unset: the source's", "text")
    object: Annotated[str, BeforeValidator(read_object)] | None = parameter(
        None, "Object", "Which object of a project to use: a name, a number, or all"
    )
    fit: Annotated[str, BeforeValidator(read_choice(FITS))] | None = parameter(
        None,
        "Form",
        "Solid: the model is the token. Relief: it is carved on the token's sides. Auto chooses",
        choices=FITS,
    )
    up: Annotated[str, BeforeValidator(read_axis)] | None = parameter(
        None, "Up axis", "The model's axis that points up", choices=UP_AXES
    )
    view: Annotated[str, BeforeValidator(read_choice(VIEWS))] | None = parameter(
        None, "Side", "The one side that a relief shows. Unset: several", choices=VIEWS
    )
    rotate: Angle = number(
        0.0, "Turn", "Turn about the pole, anticlockwise from above", (-360, 360), "°"
    )
    scale: Ratio = number(1.0, "Scale", "Size, where 1 just fills the token's space", (0.1, 3))
    supports: bool = parameter(
        False, "Supports", "Keep a solid's overhangs, and print it with supports", "switch"
    )
    accent: Color | None = parameter(
        None, "Accent colour", "Colour of a second filament for the motif or the letters", "color"
    )
    font: str | None = parameter(None, "Font", "A TTF or OTF file, for a text", "file")
    sha256: str | None = parameter(
        None, "Checksum", "The file must be the one that this design was built from", "file"
    )

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any) -> Any:
        entry = {"source": os.fspath(value)} if isinstance(value, str | os.PathLike) else value
        if not isinstance(entry, dict) or not isinstance(entry.get("source"), str):
            raise ValueError('is not a shape. Write "nut", or { source = "dragon.stl" }.')
        source = entry["source"]
        if not source.strip() or "\0" in source:
            raise ValueError('names no shape. Write "nut", or the name of a file.')
        if source.lower().startswith(TEXT_PREFIX):
            source = TEXT_PREFIX + source[len(TEXT_PREFIX) :]
        elif not names_a_file(source):
            source = source.strip().lower()
        elif entry.get("sha256") and not entry.get("fit"):
            # Spelled out, since a stored checksum without a fit is migrated to a solid.
            entry = {**entry, "fit": "auto"}
        return {**entry, "source": source}

    @property
    def text(self) -> str | None:
        is_text = self.source.startswith(TEXT_PREFIX)
        return self.source.removeprefix(TEXT_PREFIX) if is_text else None

    @property
    def path(self) -> Path | None:
        return Path(self.source) if names_a_file(self.source) else None

    @property
    def is_standard(self) -> bool:
        """The ball or the nut as they are drawn, which need no fitting and no review."""
        as_drawn = self.scale == 1 and self.up in (None, "z") and self.fit != "relief"
        return self.source in ("ball", "nut") and as_drawn

    @property
    def stem(self) -> str:
        """A name that is safe in any file system and cannot leave its folder."""
        name = self.name or (self.path.stem if self.path else self.source)
        kept = "-"
        for character in unicodedata.normalize("NFC", name):
            # Vowel signs and accents belong to their letter, and a variation selector to none.
            is_mark = unicodedata.category(character) in ("Mn", "Mc") and character not in SELECTORS
            if re.match(r"[\w-]", character) or (is_mark and kept[-1] not in "- "):
                kept += character
            else:
                kept += " "
        name = re.sub(" +", "-", kept)[1:]
        return name.encode()[:80].decode(errors="ignore").strip("-") or "shape"

    @property
    def leaves_fit_open(self) -> bool:
        return self.fit not in ("solid", "relief")

    def unpinned(self) -> Self:
        """Without the checksum of its source."""
        return self.model_copy(update={"sha256": None})

    def to_data(self) -> str | dict[str, Any]:
        entry = self.model_dump(exclude_defaults=True)
        return self.source if len(entry) == 1 else entry


def names_a_file(source: str) -> bool:
    return not source.lower().startswith(TEXT_PREFIX) and bool(re.search(r"[./\\]", source))


def output_names(shapes: tuple[TokenShape, TokenShape]) -> tuple[str, str]:
    """Each player's token name. Two different shapes never share one, letter case aside."""
    first, second = (shape.stem for shape in shapes)
    collide = shapes[0] != shapes[1] and first.casefold() == second.casefold()
    return first, f"{second}-2" if collide else second
