"""Which design a command works on.

A whole `build` starts a set from sogo.toml. Every other command continues the set that was last
built from here, with the keys that have changed in sogo.toml since on top. Flags win over both,
and --config names a design outright.
"""

import argparse
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sogo_cad.cli.options import changes
from sogo_cad.cli.output import say
from sogo_cad.design import Design, paths, presets
from sogo_cad.design.file import FILE_NAME, read_data
from sogo_cad.design.model import filled_in
from sogo_cad.output import manifest, record
from sogo_cad.parameters.printer import MACHINE_KEYS
from sogo_cad.parameters.values import read_count
from sogo_cad.parts.sections import SECTIONS
from sogo_cad.parts.token.entry import output_names
from sogo_cad.problems import InputError

FILE = Path(FILE_NAME)
AFRESH = "To start afresh: sogo-cad build"
_MACHINE = {f"printer.{key}" for key in MACHINE_KEYS}  # naming another printer unsets these

Values = dict[str, Any]  # by their keys, as for `Design.changed`


@dataclass(frozen=True)
class Current:
    design: Design
    file: Path  # the design file that a change is saved in
    source: Path | None  # the file that the design was read from
    folder: Path | None  # where its parts are, if it was built
    allow_code: bool
    is_changed: bool  # by flags, or by sogo.toml since it was built


def remember(design: Design, folder: Path) -> None:
    """Make this the set that later commands continue."""
    # A record that lies in an output folder is published with it, so it names no file.
    is_public = Path.cwd().is_relative_to(folder.resolve()) or manifest.entries_in(Path())
    with record.changing() as here:
        here.last_set = record.LastSet(
            folder=paths.relative(str(folder), Path()),
            manifest=manifest.checksum(folder / manifest.FILE_NAME),
            design=None if is_public and design.files else design.to_data(Path()),
            file=None,
        )
        with suppress(InputError):  # with --config, a broken sogo.toml is of no concern
            here.last_set.file = _file_values()


def apply_to_last_set(values: Values) -> None:
    """For a new sogo.toml, in which a default that was asked for looks like one that was not."""
    with suppress(InputError):
        if values and (folder := _last_folder()):
            built, edits = _continued(folder)
            remember(built.changed(edits | values), folder)


def current(arguments: argparse.Namespace, afresh: bool = False) -> Current:
    """The design, after a line that says where it comes from."""
    typed, config = changes(arguments), arguments.config and arguments.config.expanduser()
    folder = None if config or afresh else _last_folder()
    source = folder / manifest.FILE_NAME if folder else config or (FILE if FILE.is_file() else None)
    on_top = ["your flags"] if typed else []
    what = ""
    try:
        if folder:
            built, edits = _continued(folder)
            on_top[:0] = [f"{', '.join(edits)} from {FILE}"] if edits else []
            overruled = {*typed, *(_MACHINE if "printer.name" in typed else ())}
            design = built.changed({k: v for k, v in edits.items() if k not in overruled} | typed)
        else:
            design = Design.load(source, typed) if source else Design().changed(typed)
        what = f": {_in_a_few_words(design)}"
    finally:
        origin = f"Continuing the set in {folder}" if folder else "Starting from "
        origin += "" if folder else str(source or "the defaults")
        origin += f", with {' and '.join(on_top)}" if on_top else ""
        screen = sys.stderr if getattr(arguments, "json", False) or not what else sys.stdout
        say(f"{origin}{what}. {AFRESH if folder else ''}".rstrip(), file=screen)
        screen.flush()
    _refuse_unclear_pictures(design, typed, getattr(arguments, "no_cache", False))
    if config and manifest.entries_in(config.parent):
        folder = config.parent
    # A design file or a record may come from a stranger; the command line comes from the user.
    typed_code = bool(design.code) and all(key in typed for key in design.code)
    allow_code = arguments.allow_code or typed_code
    return Current(design, config or FILE, source, folder, allow_code, bool(on_top))


def _refuse_unclear_pictures(design: Design, typed: Values, no_cache: bool) -> None:
    """Those that the flags name. With a `fit`, the user wants a picture as it is."""
    shapes = design.tokens.shapes if paths.SHAPES in typed else ()
    files = [shape.path for shape in shapes if shape.path and shape.leaves_fit_open]
    if "case.logo" in typed and design.case.logo:
        files.append(Path(design.case.logo))
    if files:
        from sogo_cad.geometry import Cache
        from sogo_cad.readers.doubts import refuse_unclear

        for file in files:
            refuse_unclear(file, Cache(None) if no_cache else Cache.usual())


def _last_folder() -> Path | None:
    """Without a record, as in an unpacked zip, the set is the one that lies here."""
    last = record.read().last_set
    folders = [Path(last.folder)] if last else [Path(), manifest.USUAL_FOLDER]
    return next((folder for folder in folders if manifest.entries_in(folder)), None)


def _continued(folder: Path) -> tuple[Design, Values]:
    """The set's design, and the keys that have changed in sogo.toml since."""
    path, last, now = folder / manifest.FILE_NAME, record.read().last_set, _file_values()
    if last and last.manifest == manifest.checksum(path):
        design = _with_own_files(last.design, path) if last.design else Design.load(path)
        before = last.file or (now and _defaults(now["format"]))
    else:
        design = Design.load(path)
        is_its_own = folder == Path() and FILE_NAME in (e.path for e in manifest.entries_in(folder))
        # An upgrade may have brought a newer set, and an older file must keep its own sizes.
        newest = max(design.format, read_count(now["format"])) if now else design.format
        before = _flat(design.to_data(folder)) if is_its_own else _defaults(newest)
    if not now or not before:
        return design, {}
    edited = {key for key in now | before if now.get(key) != before.get(key)} - {"format"}
    if "printer.name" in edited:
        edited |= _MACHINE & now.keys()
    return design, {key: now.get(key) for key in sorted(edited)}


def _with_own_files(data: dict[str, Any], manifest_path: Path) -> Design:
    """It names the user's own files if they are still there, and else the folder's copies."""
    design = Design.model_validate(data)
    lost = [k for k in paths.KEYS if not all(p.is_file() for p in paths.named(k, design.value(k)))]
    if not lost:
        return design
    copies = _flat(Design.load(manifest_path).to_data())
    return design.changed({key: copies.get(key) for key in lost})


def _file_values() -> Values | None:
    return _flat(filled_in(read_data(FILE))) if FILE.is_file() else None


def _defaults(format: Any) -> Values:
    return _flat(filled_in({"format": format}))


def _flat(data: dict[str, Any]) -> Values:
    values: Values = {}
    for name, table in data.items():
        is_section = name in SECTIONS and isinstance(table, dict)
        values |= {f"{name}.{k}": v for k, v in table.items()} if is_section else {name: table}
    return values


def _in_a_few_words(design: Design) -> str:
    size = presets.name_of(design) or f"{design.thread.diameter:g} mm poles"
    return f"{size}, {' and '.join(dict.fromkeys(output_names(design.tokens.shapes)))}"
