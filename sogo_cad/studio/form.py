"""From a design to what the form's fields show, and back.

The page sends all its fields with every request, as they were typed. So what is built is always
what the page shows, and the server keeps nothing for a tab.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from sogo_cad import preflight
from sogo_cad.calibration import blank_rows
from sogo_cad.design import Design, paths
from sogo_cad.parameters.printer import PROJECT_KEYS
from sogo_cad.parameters.values import read_color, read_list
from sogo_cad.parts.coupon.record import KEY, CalibrationRecord, Reading
from sogo_cad.parts.sections import SECTIONS, SHAPE_PARAMETERS
from sogo_cad.parts.token.entry import TEXT_PREFIX, TokenShape
from sogo_cad.problems import InputError, Problem
from sogo_cad.remix.token import shape_names
from sogo_cad.sheets import known_languages
from sogo_cad.studio.fields import (
    ANSWERS,
    COLORS,
    COUPON,
    COUPON_SIZES,
    FACTS,
    FIELDS,
    FROM_PROJECT,
    MATERIALS,
    PLAYERS,
    READINGS,
    RING,
    SHEET,
    Field,
)
from sogo_cad.studio.files import Files

Values = dict[str, Any]  # the page's document, by the keys of FIELDS and FACTS

SHAPE_KEYS = tuple(key.rpartition(".")[2] for key in SHAPE_PARAMETERS)
USUAL_TEXT = "A"
ON = "on"  # a switch that is on
PROJECT_FIELDS = tuple(f"printer.{name}" for name in PROJECT_KEYS)


def shown(value: Any) -> str:
    """With every digit, so that a field that is not touched keeps its value."""
    if isinstance(value, list | tuple):
        return ", ".join(map(shown, value))
    if isinstance(value, bool):
        return ON if value else ""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def shape_values(player: str, shape: TokenShape, id_of: Callable[[str], str]) -> Values:
    entry: Values = {name: shown(getattr(shape, name)) for name in SHAPE_KEYS}
    entry["look"] = []
    if shape.text is not None:
        entry |= {"source": TEXT_PREFIX, "text": shape.text}
    elif shape.path:
        entry["source"] = id_of(shape.source)
    if shape.font:
        entry["font"] = id_of(shape.font)
    return {f"{player}.{name}": value for name, value in entry.items()}


def values_of(design: Design, id_of: Callable[[str], str]) -> Values:
    values: Values = FACTS | answers_of(design.answers)
    values[KEY] = design.to_data().get(KEY, {})  # it stays, even if it is about an earlier coupon
    for number, player in enumerate(PLAYERS):
        materials = design.tokens.materials
        values[f"{player}.text"] = USUAL_TEXT
        values[f"{player}.color"] = design.tokens.colors[number]
        values[f"{player}.material"] = materials[number] if materials else ""
        values |= shape_values(player, design.tokens.shapes[number], id_of)
    for key, field in FIELDS.items():
        if key not in values:
            value = design.value(key)
            if key in paths.KEYS:
                value = paths.changed(key, value, id_of)
            values[key] = list(value) if field.kind == "choices" else shown(value)
    values[paths.LANGUAGES] = _ticked_languages(values[paths.LANGUAGES])
    if design.printer.project:
        values[FROM_PROJECT] = {key: values[key] for key in PROJECT_FIELDS}
    return values


def answers_of(record: CalibrationRecord | None) -> Values:
    blank: Values = dict.fromkeys(ANSWERS, "")
    if record is None:
        return blank
    boxed, further = sorted_readings(record)
    typed = {key: shown(reading.measured) for key, reading in boxed.items()}
    typed |= {RING: f"{record.ring:.2f}"} if record.ring else {}
    typed |= {SHEET: ON} if further else {}
    stored = record.model_dump(mode="json", exclude_none=True)
    return blank | typed | {KEY: stored, COUPON: {"applied": typed}}


def sorted_readings(record: CalibrationRecord) -> tuple[dict[str, Reading], list[Reading]]:
    """Those that have a box on the page, by its key; and the others, which a sheet may hold."""
    sizes = {key: record.coupon.get(key) for key in COUPON_SIZES}
    rows = blank_rows(Design().unchecked(sizes).dimensions.coupon)
    boxes = {(name, mm): READINGS.get(name) for name, mm, _ in rows}
    boxed, further = {}, []
    for reading in record.readings:
        if key := boxes.pop((reading.name, f"{reading.nominal:g}"), None):
            boxed[key] = reading
        else:
            further.append(reading)
    return boxed, further


def typed_value(key: str, value: Any) -> str | list[str]:
    """What a field shows for a value from a file, even one that cannot work."""
    field = FIELDS[key]
    if field.kind == "choices":
        entries = [shown(entry) for entry in read_list(value)]
        return [each.lower() if each.lower() in dict(field.choices) else each for each in entries]
    with suppress(InputError):  # a menu needs its own spelling
        value = value if key.endswith((".color", ".material")) else _validated(field, value)
    if field.kind == "choice" and shown(value).lower() in dict(field.choices):
        return shown(value).lower()
    return shown(value)


def _ticked_languages(names: Iterable[str]) -> list[str]:
    """A design may have a code in capitals, or "all"."""
    known, ticked = known_languages(), []
    for name in names:
        code = name.lower()
        ticked += known if code == "all" else [code if code in known else name]
    return list(dict.fromkeys(ticked))


def read_values(sent: Any) -> Values:
    """What a request holds, refused unless it has the form's fields."""

    def is_right(field: Field, value: Any) -> bool:
        if field.kind == "choices":
            return isinstance(value, list) and all(isinstance(entry, str) for entry in value)
        return isinstance(value, str)

    if not (
        isinstance(sent, dict)
        and all(is_right(field, sent.get(key)) for key, field in FIELDS.items())
        and all(isinstance(sent.get(key), type(empty)) for key, empty in FACTS.items())
    ):
        raise InputError("This page is from another version of the studio. Reload it.")
    return {key: sent[key] for key in (*FIELDS, *FACTS)}


def design_of(values: Values, files: Files) -> Design:
    """Raises InputError for all that can be refused before a part is made."""
    read = read_fields(values, (key for key in FIELDS if key not in ANSWERS), files)
    changes = {key: value for key, value in read.items() if not key.startswith(PLAYERS)}
    changes[KEY] = values[KEY] or None
    materials = [read[f"{player}.material"] for player in PLAYERS]
    changes[paths.SHAPES] = [shape_entry(player, read) for player in PLAYERS]
    changes[COLORS] = [read[f"{player}.color"] for player in PLAYERS]
    if any(materials):
        changes[MATERIALS] = [material or read["printer.material"] for material in materials]
    design = Design().changed(changes)
    preflight.refuse_too_large(design)
    return design


def shape_of(values: Values, player: str, files: Files) -> TokenShape:
    """One player's, whatever the other fields hold."""
    keys = [f"{player}.{name}" for name in (*SHAPE_KEYS, "text")]
    return TokenShape.model_validate(shape_entry(player, read_fields(values, keys, files)))


def shape_entry(player: str, read: Mapping[str, Any]) -> dict[str, Any]:
    entry = {name: read[f"{player}.{name}"] for name in SHAPE_KEYS}
    if entry["source"] == TEXT_PREFIX:
        entry["source"] += read[f"{player}.text"]
    return {name: value for name, value in entry.items() if value is not None}


def read_fields(values: Values, keys: Iterable[str], files: Files) -> dict[str, Any]:
    """Each field by itself, so that every wrong one is named at once."""
    read, problems = {}, []
    for key in keys:
        try:
            read[key] = _read(FIELDS[key], values[key], files)
        except InputError as error:
            problems.append(Problem(str(error), (key,)))
    if problems:
        raise InputError(*problems)
    return read


def _read(field: Field, value: str | list[str], files: Files) -> Any:
    choices, name = dict(field.choices), field.key.partition(".")[2]
    if isinstance(value, list):
        if not value:
            raise InputError("Tick at least one.")
        return [entry if entry in choices else _language_file(entry, files) for entry in value]
    if re.search("[\ud800-\udfff]", value):  # no file can hold it
        raise InputError("This holds half of a character, such as an emoji. Delete it.")
    if field.kind == "shape":
        return value if value in (TEXT_PREFIX, *shape_names()) else str(files.path(value))
    if field.kind == "switch":
        return bool(value)
    unset = {"color": ("none",), "number": ("automatic", "auto"), "words": ("automatic",)}
    if field.optional and value.strip().lower() in ("", *unset.get(field.kind, ())):
        return None  # also for the word that the empty box shows
    if field.kind == "file" and name != "sha256":
        return str(files.path(value, field.key))
    if field.kind == "choice" and value not in choices:
        raise InputError("Choose one from the list.")
    if field.kind == "color":
        try:
            return read_color(value)
        except ValueError:
            raise InputError("Pick a colour, or enter one such as teal or #2f6f9f.") from None
    if field.kind != "choice" and field.key not in (f"{player}.text" for player in PLAYERS):
        return _validated(field, value)
    return value


def _language_file(id: str, files: Files) -> str:
    if not id.lower().endswith(".ini"):
        raise InputError("Choose from the list.")
    return str(files.path(id))


def _validated(field: Field, value: Any) -> Any:
    section, name = field.key.split(".")
    try:
        if section in PLAYERS:
            return getattr(TokenShape.model_validate({"source": "ball", name: value}), name)
        return getattr(SECTIONS[section].model_validate({name: value}), name)
    except ValidationError as error:
        raise InputError(_cause(field, shown(value), error.errors()[0])) from None


def _cause(field: Field, text: str, error: Mapping[str, Any]) -> str:
    causes = {"greater_than_equal": "is too small", "less_than_equal": "is too large"}
    cause = causes.get(error["type"]) or error.get("ctx", {}).get("error", "is not allowed.")
    typed = text if len(text) <= 40 else f"{text[:40]}…"
    if field.limits is None:
        return f"“{typed}” {cause}"
    low, high = field.limits
    advice = (
        f"Enter {'a whole number from ' if field.whole else ''}{low:g} to {high:g} {field.unit}"
    )
    advice = advice.rstrip() + (", or leave it empty." if field.optional else ".")
    return f"“{typed}” {cause}. {advice}" if text.strip() else advice
