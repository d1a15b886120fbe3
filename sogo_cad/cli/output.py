"""Printing. Users' text passes through here, so it is never read as markup or control codes."""

import json
import sys
from typing import Any, TextIO

from sogo_cad.problems import Changes, Problem, as_flags
from sogo_cad.text import printable


def say(text: str = "", file: TextIO | None = None) -> None:
    file = file or sys.stdout
    encoding = file.encoding or "utf-8"
    print(printable(text).encode(encoding, "backslashreplace").decode(encoding), file=file)


def progress(text: str) -> None:
    """On standard error, which keeps standard output for the result."""
    say(f"{text} ...", file=sys.stderr)


def warn(text: str) -> None:
    say(f"Warning: {in_words(text)}", file=sys.stderr)


def say_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def in_words(message: str) -> str:
    """A problem with each fix spelt by the flags that people know."""
    return Problem.of(message).worded(spell=_flags)


def _flags(changes: Changes) -> str:
    from sogo_cad.parts.sections import FLAGS  # pydantic is too slow to load for --help

    return " ".join(
        f"{FLAGS[key][0]} {value:g}"
        if key in FLAGS and isinstance(value, int | float)
        else as_flags({key: value})
        for key, value in changes.items()
    )
