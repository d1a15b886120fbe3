"""A problem as the page says it: each key by its field's label, which is a link to that field."""

from typing import Any

from sogo_cad.parts.sections import SHAPES
from sogo_cad.problems import Changes, Problem
from sogo_cad.studio.fields import COLORS, FIELDS, MATERIALS, PLAYERS
from sogo_cad.text import printable

Part = tuple[str, str | None]  # some text, and the field that it names

_PAIRS = {SHAPES: "source", COLORS: "color", MATERIALS: "material"}


def field_key(key: str, player: str = PLAYERS[0]) -> str:
    """`player` owns a key that is for either. A key that is a field's already stays."""
    if key in _PAIRS:
        return f"{player}.{_PAIRS[key]}"
    if not key.startswith(f"{SHAPES}."):
        return key
    *number, name = key.removeprefix(f"{SHAPES}.").split(".")
    return f"player{number[0]}.{name}" if number else f"{player}.{name}"


def of_player(message: str, player: str) -> Problem:
    """A problem with a token, which then names that player's fields and not the token's file."""
    problem = Problem.of(message)
    cause = problem.cause
    for key in problem.keys:
        cause = cause.replace(f"<{key}>", f"<{field_key(key, player)}>")
    return problem.replaced(
        cause=cause,
        keys=[field_key(key, player) for key in problem.keys],
        fixes=[{field_key(key, player): v for key, v in fix.items()} for fix in problem.fixes],
        subject="",
    )


def parts(message: str) -> list[Part]:
    problem = Problem.of(message)
    said: list[Part] = [(f"{problem.subject}: ", None)] if problem.subject else []
    said += [(text, None) if key is None else _name(key) for text, key in problem.pieces]
    for number, fix in enumerate(problem.fixes):
        said += [(", or " if number else "\nTo mend it, set ", None), *_settings(fix)]
    if problem.fixes:
        said.append((".", None))
    return [(printable(text), key) for text, key in said]


def text(message: str) -> str:
    return "".join(piece for piece, _ in parts(message))


def _name(key: str) -> Part:
    field = FIELDS.get(field_key(key))
    return (f"“{field.label}”", field.key) if field else (key, None)


def _settings(fix: Changes) -> list[Part]:
    said: list[Part] = []
    for key, value in fix.items():
        field = FIELDS[field_key(key)]
        is_both = key in _PAIRS or key.rpartition(".")[0] == SHAPES
        name = f"both players’ “{field.label}”" if is_both else f"“{field.title}”"
        unit = "" if value is None else field.unit
        said += [(" and " if said else "", None), (name, field.key)]
        said.append((f" to {_value(value, dict(field.choices))} {unit}".rstrip(), None))
    return said


def _value(value: Any, names: dict[str, str]) -> str:
    """As the field shows it."""
    if isinstance(value, list | tuple):
        return " and ".join(dict.fromkeys(_value(each, names) for each in value))
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:g}"
    return "automatic" if value is None else names.get(value, str(value))
