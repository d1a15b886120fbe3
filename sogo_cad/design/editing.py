"""Saving a design into a user's sogo.toml, with their comments and layout kept."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Comment, Table

from sogo_cad.design.file import read_data, read_toml_text, record_table, toml_value, value_in
from sogo_cad.design.model import Design, filled_in
from sogo_cad.parts.coupon import record
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.problems import InputError

KEYS = (*PARAMETERS, record.KEY)


def differences(path: Path, design: Design) -> dict[str, tuple[Any, Any]]:
    """The file's value and the design's, as the file would hold it, for each key that differs."""
    wanted = design.to_data(path.parent)
    try:
        stored = Design.load(path).to_data(path.parent)
    except InputError:  # it is a design only together with flags
        stored = filled_in(read_data(path))
    values = {key: (value_in(stored, key), value_in(wanted, key)) for key in KEYS}
    return {key: (old, new) for key, (old, new) in values.items() if old != new}


def edited(path: Path, changes: Mapping[str, Any]) -> bytes:
    """The file with these values, in UTF-8 as TOML requires. None unsets a key."""
    text = read_toml_text(path).rstrip("\n") + "\n"
    for key, value in changes.items():
        try:
            new = _with_value(text, key, value)
            if _values(new) != _values(text) | {key: value}:
                raise ValueError("another key has changed")
        except (TOMLKitError, ValueError):
            section = key.partition(".")[0]
            raise InputError(
                f"Cannot set {key} in {path} as it is laid out, so nothing was changed. Write "
                f"[{section}] on a line of its own with its keys below, and try again."
            ) from None
        text = new
    line_end = "\r\n" if b"\r" in path.read_bytes() else "\n"
    return text.lstrip("\n").replace("\n", line_end).encode(errors="replace")


def _with_value(text: str, key: str, value: Any) -> str:
    document: Any = tomlkit.parse(text)
    section, _, name = key.partition(".")
    if key == record.KEY:
        if key not in document:
            return f"{text}\n{record_table(value)}" if value else text
        if not value:
            del document[key]
            return tomlkit.dumps(document)
        # Key by key, as the comments above the next table belong to this one.
        table, new = document[key], tomlkit.parse(record_table(value))[key]
        for name in set(table) - set(value):
            del table[name]
        table.update(new)
    elif value is not None:
        table = document.setdefault(section, tomlkit.table())
        if name not in table and (blank := _blank(table, name)):
            blank.trivia.comment = f"{name} = {toml_value(value)}"
        else:
            table[name] = tomlkit.value(toml_value(value))
    elif name in document.get(section, {}):
        remark = document[section].item(name).trivia.comment
        del document[section][name]
        if remark:
            document[section].add(tomlkit.comment(f"{name} = {remark}"))
    return tomlkit.dumps(document)


def _blank(table: Any, name: str) -> Comment | None:
    """The line that `init` leaves for a key that is unset, below its explanation."""
    lines = (item for _, item in table.value.body) if isinstance(table, Table) else ()
    comments = (line for line in lines if isinstance(line, Comment))
    return next((line for line in comments if line.trivia.comment.strip() == f"# {name} ="), None)


def _values(text: str) -> dict[str, Any]:
    data = tomllib.loads(text)
    return {key: value_in(data, key) for key in KEYS}
