"""The flags of every command that uses a design."""

import argparse
import os
import re
from pathlib import Path
from typing import Any

from sogo_cad.cli.output import warn
from sogo_cad.design import Design, presets
from sogo_cad.design.file import FILE_NAME, read_value
from sogo_cad.design.refusals import unknown_key
from sogo_cad.parts.sections import FLAGS, PARAMETERS, TEXT_KEYS
from sogo_cad.parts.token.entry import TEXT_PREFIX, TokenShape
from sogo_cad.problems import InputError
from sogo_cad.slicers import projects

SHAPES, PRINTER = "tokens.shapes", "printer.name"
_SHAPE_KEYS = "|".join(name for name in TokenShape.model_fields if name != "source")
_SHAPE_SETTING = re.compile(rf",\s*({_SHAPE_KEYS})\s*=")


class _InOrder(argparse.Action):
    """Collects the design's flags in one list, so that the later of two wins."""

    def __call__(self, parser: Any, namespace: Any, value: Any, flag: str | None = None) -> None:
        namespace.settings = [*namespace.settings, (self.dest, value)]


def add_design_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(settings=[])
    group = parser.add_argument_group("design (flags win over a preset, and that over the file)")
    group.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help=f"the design (default: the set last built from here; for a whole build, {FILE_NAME})",
    )
    group.add_argument(
        "--preset",
        metavar="NAME",
        help=f"a size of set: {', '.join(presets.NAMES)}, or the code under a board",
    )
    group.add_argument(
        *FLAGS[SHAPES],
        dest=SHAPES,
        action=_InOrder,
        metavar="SHAPE",
        help="a shape's name, text:A, or a model, SVG, PNG or Python file; once for both players "
        "or twice for one each (default: ball and nut). Its keys may follow, as in "
        "cat.stl,fit=relief,accent=white",
    )
    for key, flags in FLAGS.items():
        if key != SHAPES:
            parameter = PARAMETERS[key]
            metavar = {"mm": "MM", "%": "PERCENT"}.get(parameter.unit, "NAME")
            default = f"{parameter.default:g}" if parameter.limits else parameter.default
            text = f"{parameter.help} ({parameter.range}; default: {default})".replace("%", "%%")
            if key == PRINTER:
                metavar = "NAME|FILE"
                text += ". Or a project saved in Bambu Studio, OrcaSlicer or PrusaSlicer"
            group.add_argument(*flags, dest=key, action=_InOrder, metavar=metavar, help=text)
    group.add_argument(
        "--set",
        action=_InOrder,
        metavar="KEY=VALUE",
        help="any key of sogo.toml; repeatable. An empty value unsets it",
    )
    group.add_argument(
        "--allow-code", action="store_true", help="run the Python files that the design file names"
    )


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def add_verbose_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--verbose", action="store_true", help="also print each check's figures")


def changes(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keys that the command line sets, in the order in which they apply."""
    result = {} if arguments.preset is None else presets.preset(arguments.preset)
    tokens: list[Any] = []
    for flag, text in _with_printer_file(arguments):
        if flag == SHAPES:
            tokens.append(_shape_entry(text))
            key, value = SHAPES, list(tokens)
        else:
            key, value = _setting(text) if flag == "set" else (flag, text)
            if key == SHAPES:
                tokens.clear()
        result.pop(key, None)
        result[key] = value
    return result


def _with_printer_file(arguments: argparse.Namespace) -> list[tuple[str, Any]]:
    """The flags, with the last --printer replaced by its file's keys if it names a file."""
    flags = list(arguments.settings)
    last = max((index for index, (flag, _) in enumerate(flags) if flag == PRINTER), default=None)
    if last is None or not projects.names_a_file(flags[last][1]):
        return flags
    project = projects.read_project(Path(flags[last][1]).expanduser())
    if not project.config.is_complete:  # or else `build` warns, each time
        for warning in project.warnings:
            warn(warning)
    return [*flags[:last], *project.changes.items(), *flags[last + 1 :]]


def _setting(setting: str) -> tuple[str, Any]:
    key, equals, text = setting.partition("=")
    key = key.strip().lower()
    if not equals:
        raise InputError(f"--set {setting} has no value. Write it as --set thread.pitch=12.")
    if not text.strip():
        return key, None
    # Text stays as typed, even if it looks like TOML.
    return key, text if key in TEXT_KEYS else read_value(text)


def _shape_entry(text: str) -> Any:
    """`cat.stl`, `cat.stl,fit=relief,up=y`, or a table as in sogo.toml."""
    if os.path.lexists(text):
        return text
    if isinstance(table := read_value(text), dict):
        return table
    source, *settings = _SHAPE_SETTING.split(text)
    entry = dict(zip(settings[::2], map(str.strip, settings[1::2]), strict=True))
    last = list(entry.values())[-1] if entry else source
    if not source.lower().startswith(TEXT_PREFIX) and (
        typo := re.search(r",\s*(\w+)=[^./]*$", last)
    ):
        raise InputError(f"--token {text}: {unknown_key(f'{SHAPES}.{typo[1]}')}")
    return {"source": source, **entry} if entry else text


def load_design(arguments: argparse.Namespace) -> Design:
    """From the design file and the flags alone, whatever was built."""
    path = arguments.config or (FILE_NAME if Path(FILE_NAME).is_file() else None)
    return Design.load(path, changes(arguments)) if path else Design().changed(changes(arguments))
