"""The keys of a design that can name the user's own files."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

SHAPES, LANGUAGES = "tokens.shapes", "rules.languages"
EDITS = ("board.edit", "case.edit")
CARD_FONT = "rules.font"
PROJECT = "printer.project"
KEYS = (SHAPES, LANGUAGES, "case.logo", "case.font", CARD_FONT, *EDITS, PROJECT)
# For `Design.changed`: without the files that no part is made from, which may be gone by now.
PARTS_ALONE = {LANGUAGES: None, CARD_FONT: None, PROJECT: None}


def changed(key: str, value: Any, change: Callable[[str], str]) -> Any:
    """The value of one of KEYS, as `sogo.toml` holds it, with each file's name changed."""
    if key == SHAPES:
        return [
            shape.model_copy(
                update={
                    "source": change(shape.source) if shape.path else shape.source,
                    "font": shape.font and change(shape.font),
                }
            ).to_data()
            for shape in value
        ]
    if key == LANGUAGES:
        return [change(name) if name.lower().endswith(".ini") else name for name in value]
    return value and change(value)


def named(key: str, value: Any) -> list[Path]:
    """The files in the value of one of KEYS."""
    found: list[Path] = []

    def note(name: str) -> str:
        found.append(Path(name))
        return name

    changed(key, value, note)
    return found


def anchored(name: str, folder: Path) -> str:
    """Made absolute, taking it as relative to `folder`."""
    # Backslashes are what a design from Windows has.
    return os.path.normpath(folder.absolute() / os.path.expanduser(name.replace("\\", "/")))  # noqa: PTH111


def relative(name: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(name, folder)).as_posix()
    except ValueError:  # on another drive
        return Path(name).absolute().as_posix()
