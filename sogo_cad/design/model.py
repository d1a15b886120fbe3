"""A design: every choice that the user can make, checked so that the set can exist."""

import os
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ModelWrapValidatorHandler, ValidationError, model_validator

from sogo_cad.design import migrations, paths
from sogo_cad.design.file import FORMAT, read_data
from sogo_cad.design.refusals import Refusal, explain, unknown_key
from sogo_cad.parameters.printer import MACHINE_KEYS, PROJECT_KEYS
from sogo_cad.parameters.values import Count, read_count
from sogo_cad.parts.coupon import record
from sogo_cad.parts.limits import faults, refuse_text
from sogo_cad.parts.sections import PARAMETERS, SECTIONS, SHAPE_PARAMETERS, Sections
from sogo_cad.parts.token.entry import BUILT_IN, TokenShape
from sogo_cad.parts.token.parameters import Tokens
from sogo_cad.problems import InputError

_SHAPE_KEY = "tokens.shapes."


class Design(Sections):
    """The sections of `sogo.toml`, as in `Design(thread={"pitch": 12})`. Raises InputError."""

    format: Count = FORMAT

    @model_validator(mode="wrap")
    @classmethod
    def _check(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(data, dict):
            data = migrations.with_defaults(data, _read_format(data.get("format", FORMAT)))
        try:
            design = handler(data)
        except ValidationError as error:
            _refuse_damaged_record(error)
            raise InputError(*explain(error)) from None
        if fault := next(faults(design.value), None):
            raise Refusal(fault, design)
        refuse_text(design)
        return design

    @classmethod
    def load(cls, path: str | os.PathLike[str], changes: Mapping[str, Any] | None = None) -> Self:
        """Read a `sogo.toml` or `manifest.json`. `changes` win over it, as flags do."""
        changes = changes or {}
        design = cls.model_validate(changed_data(read_data(Path(path)), changes))
        # A path in the file starts from the file's folder, and one in `changes` from here.
        return design.with_paths(lambda name: paths.anchored(name, Path(path).parent), changes)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values, as in `{"thread.pitch": 12}`. None unsets a key."""
        return self.model_validate(changed_data(self.to_data(), changes))

    def with_shapes(self, *shapes: TokenShape) -> Self:
        return self.changed({"tokens.shapes": [shape.to_data() for shape in shapes]})

    def to_data(self, folder: Path | None = None) -> dict[str, Any]:
        """As `sogo.toml` holds it; with paths relative to `folder` if one is given."""
        design = self.with_paths(lambda name: paths.relative(name, folder)) if folder else self
        data = design.model_dump(mode="json", exclude_none=True)
        data["tokens"]["shapes"] = [shape.to_data() for shape in design.tokens.shapes]
        return data

    def with_paths(self, change: Callable[[str], str], but: Collection[str] = ()) -> Self:
        """A copy in which the name of every file is changed, except under the keys in `but`."""
        keys = [key for key in paths.KEYS if key not in but]
        return self.changed({key: paths.changed(key, self.value(key), change) for key in keys})

    @property
    def code(self) -> list[str]:
        """The keys that name Python files, which a build runs."""
        named = ((key, path) for key in paths.KEYS for path in paths.named(key, self.value(key)))
        keys = (key for key, path in named if key in paths.EDITS or path.suffix.lower() == ".py")
        return list(dict.fromkeys(keys))

    @property
    def files(self) -> list[Path]:
        """The user's own files that the design names."""
        return list(
            dict.fromkeys(p for key in paths.KEYS for p in paths.named(key, self.value(key)))
        )


def filled_in(data: dict[str, Any]) -> dict[str, Any]:
    """A file's data with its format's defaults, unchecked: it may be a design only with flags."""
    usual = Design.model_validate({"format": data["format"]}).to_data()
    tables = {name: table for name in SECTIONS if isinstance(table := data.get(name), dict)}
    return usual | data | {name: usual[name] | table for name, table in tables.items()}


def _refuse_damaged_record(error: ValidationError) -> None:
    for place in (problem["loc"] for problem in error.errors()):
        if place[:1] == (record.KEY,):
            raise InputError(
                f"The design's [calibration] table is damaged at {'.'.join(map(str, place))}. "
                "Calibrating writes that table. Delete it: the fit stays as it is."
            ) from None


def _read_format(value: object) -> int:
    try:
        version = read_count(value)
    except ValueError:
        version = 0
    if version > FORMAT:
        raise InputError(
            f"format = {version} comes from a newer sogo-cad; this one reads format {FORMAT}.\n"
            "Upgrade sogo-cad: the defaults of that format may give other parts."
        )
    if version < 1:
        raise InputError(
            f"format = {value!r} is not a format. Use "
            f"format = {FORMAT}, or 1 for the defaults of the classic set."
        )
    return version


def changed_data(data: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    data = {key: dict(value) if isinstance(value, dict) else value for key, value in data.items()}
    # The keys of a shape come last, as they apply to whichever shapes the others choose.
    for key, value in sorted(changes.items(), key=lambda item: item[0].startswith(_SHAPE_KEY)):
        section, _, name = key.partition(".")
        if key in ("format", record.KEY):
            data[key] = value
        elif key.startswith(_SHAPE_KEY) and isinstance(data.setdefault("tokens", {}), dict):
            data["tokens"]["shapes"] = _shapes_with(data["tokens"].get("shapes"), key, value)
        elif key not in PARAMETERS:
            if key in SECTIONS:
                example = next(known for known in PARAMETERS if known.startswith(key))
                raise InputError(f"{key} is a section. Name one of its keys, such as {example}.")
            raise InputError(unknown_key(key))
        elif isinstance(table := data.setdefault(section, {}), dict):
            table.pop(name, None)
            if value is not None:
                table[name] = value
            if key == "printer.name":  # or the file's bed would win over --printer
                for other in (*MACHINE_KEYS, *(PROJECT_KEYS if table.get("project") else ())):
                    if f"printer.{other}" not in changes:
                        table.pop(other, None)
    return data


def _shapes_with(shapes: Any, key: str, value: Any) -> list[dict[str, Any]]:
    """`tokens.shapes.2.fit` is for one player. `tokens.shapes.fit` is for the user's own shapes."""
    player, _, name = key.removeprefix(_SHAPE_KEY).rpartition(".")
    if player not in ("", "1", "2"):
        raise InputError(
            f"{key} names no player. Use {_SHAPE_KEY}1.{name} or {_SHAPE_KEY}2.{name}."
        )
    if name == "source":
        raise InputError(f"{key} cannot be set alone. Name the shape with --token.")
    if _SHAPE_KEY + name not in SHAPE_PARAMETERS:
        raise InputError(unknown_key(_SHAPE_KEY + name))
    if name == "font" and isinstance(value, str):
        value = paths.anchored(value, Path())
    try:
        pair = Tokens.model_validate({"shapes": shapes} if shapes else {}).shapes
    except ValidationError as error:
        raise InputError(*explain(error, "tokens")) from None
    own = [index for index, shape in enumerate(pair) if shape.source not in BUILT_IN]
    entries = [shape.model_dump(exclude_defaults=True) for shape in pair]
    for index in [int(player) - 1] if player else own or [0, 1]:
        entries[index].pop(name, None)
        if value is not None:
            entries[index][name] = value
    return entries
