"""The kinds of value that a parameter can have, read as people type them."""

import math
import os
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from sogo_cad.problems import InputError
from sogo_cad.spelling import suggestion

MIN_BED, MAX_BED = 20, 2000  # mm, on each side


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def read_number(value: object, unit: str = "") -> float:
    """Accept 0.35, "0,35" and, if `unit` is mm, "0.35 mm"."""
    if isinstance(value, str):
        text = value.strip().lower().removesuffix(unit).strip()
        text = text.replace(",", ".").replace("−", "-")
        if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text):
            value = float(text)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise ValueError("is not a number" + (f" in {unit}" if unit else ""))
    if abs(value) > 1e300 or math.isnan(value):
        raise ValueError("is not a finite number")
    return float(value) + 0.0  # -0.0 and 0.0 are one design


def read_count(value: object) -> int:
    count = read_number(value)
    if not count.is_integer():
        raise ValueError("is not a whole number")
    return int(count)


def read_choice(known: Iterable[str]) -> Callable[[object], str]:
    """Match one of `known`, whatever the letter case, spaces and dashes."""

    def bare(word: str) -> str:
        return re.sub(r"[\s_-]", "", word.lower())

    words = {bare(word): word for word in known}

    def read(value: object) -> str:
        if bare(str(value)) not in words:
            raise ValueError(f"is unknown. {suggestion(str(value), words.values())}")
        return words[bare(str(value))]

    return read


def read_list(value: object, separators: str = ",") -> list[Any]:
    if isinstance(value, str):
        return [word.strip(" '\"") for word in re.split(separators, value.strip(" []"))]
    return list(value) if isinstance(value, list | tuple) else [value]


def read_words(flag: str, words: Iterable[str], known: tuple[str, ...]) -> set[str]:
    """The value of a flag such as --only: words in a list, or with commas between them."""
    text = words if isinstance(words, str) else ",".join(words)
    chosen = set(text.lower().replace(",", " ").split())
    for word in sorted(chosen - set(known)):
        raise InputError(f"{flag} {word} is unknown. {suggestion(word, known)}")
    return chosen


def read_names(value: object) -> list[str]:
    """One or more names, in a list or with commas between them. Each counts once."""
    names = [str(name).strip() for name in read_list(value)]
    if not any(names):
        raise ValueError("is empty. Name at least one, or unset the key.")
    return list(dict.fromkeys(name for name in names if name))


def read_file_name(value: object) -> str:
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise ValueError('is not the name of a file. Put one in quotes, as in "logo.svg".')
    return name


def read_pair(value: object) -> list[Any]:
    """One entry for each player; a single one serves both."""
    entries = read_list(value)
    if len(entries) not in (1, 2):
        raise ValueError(f"has {len(entries)} entries. Give one for both players, or one each.")
    return [entries[0], entries[-1]]


def read_bed(value: object) -> list[float]:
    sides = [read_number(side, "mm") for side in read_list(value, r"[,xX×]")]
    if len(sides) != 3 or not all(MIN_BED <= side <= MAX_BED for side in sides):
        raise ValueError(
            f"is not three lengths from {MIN_BED} to {MAX_BED} mm. Write it as [220, 220, 250]."
        )
    return sides


def read_color(value: object) -> str:
    text = str(value).strip().lower().replace(" ", "")
    if re.fullmatch(r"#?[0-9a-f]{6}|#[0-9a-f]{3}", text):
        return "#" + text.lstrip("#")
    from PIL.ImageColor import colormap

    if text not in colormap:
        raise ValueError('is not a colour. Use a CSS name such as "teal", or "#2f6f9f".')
    return text


def rgb(color: str) -> tuple[int, int, int]:
    from PIL.ImageColor import getrgb

    red, green, blue = getrgb(color)[:3]
    return red, green, blue


def lightness(color: str) -> float:
    """From 0 for black to 255 for white."""
    red, green, blue = rgb(color)
    return 0.3 * red + 0.59 * green + 0.11 * blue


def read_line(value: object) -> str:
    """Text for the rule card. `--set rules.owner=1984` arrives as a number."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise ValueError('is not text. Put it in quotes, as in "Score Four".')
    if len(str(value)) > 200:
        raise ValueError("is too long. Use 200 characters at most.")
    return str(value)


Pair = BeforeValidator(read_pair)
Length = Annotated[float, BeforeValidator(lambda value: read_number(value, "mm"))]
Percent = Annotated[float, BeforeValidator(lambda value: read_number(value, "%"))]
Angle = Annotated[float, BeforeValidator(lambda value: read_number(value, "°"))]
Ratio = Annotated[float, BeforeValidator(lambda value: read_number(value))]
Count = Annotated[int, BeforeValidator(read_count)]
Color = Annotated[str, BeforeValidator(read_color)]
Line = Annotated[str, BeforeValidator(read_line)]
BedSize = Annotated[tuple[float, float, float], BeforeValidator(read_bed)]
FileName = Annotated[str, BeforeValidator(read_file_name)]
