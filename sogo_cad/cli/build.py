"""sogo-cad build"""

import argparse
import os
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from sogo_cad.cli.check import say_figures
from sogo_cad.cli.current import current, remember
from sogo_cad.cli.options import add_design_arguments, add_json_argument, add_verbose_argument
from sogo_cad.cli.output import in_words, progress, say, say_json, warn
from sogo_cad.design import Design
from sogo_cad.parts.catalog import groups
from sogo_cad.problems import InputError

if TYPE_CHECKING:
    from sogo_cad.output.build import BuildResult

MAX_NAMES = 3  # of removed files; --verbose has all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="one folder for all (default: exports, rules_pdf)"
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PART",
        help=f"{', '.join(groups(Design()))}, ring-tokens, rules or guide; repeatable",
    )
    parser.add_argument(
        "--format",
        action="append",
        metavar="LIST",
        help="any of stl,3mf,step (default: stl,3mf). STEP takes a minute or two",
    )
    parser.add_argument(
        "--zip",
        type=Path,
        metavar="FILE",
        help="also pack the set to give away or publish, with a guide for people without Python",
    )
    parser.add_argument(
        "--force", action="store_true", help="build even if under half of the sets would work"
    )
    parser.add_argument("--no-cache", action="store_true", help="neither read nor fill the cache")
    add_verbose_argument(parser)
    add_json_argument(parser)
    add_design_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    chosen = current(arguments, afresh=not arguments.only)
    design, archive = chosen.design, arguments.zip and _zip_path(arguments.zip)
    if design.printer.project and not Path(design.printer.project).exists():
        raise InputError(
            f"printer.project names {design.printer.project}, and there is no such file.\n"
            "Only set.3mf needs it. Name a saved project with --printer, or go without: "
            "--set printer.project="
        )
    from sogo_cad.output.build import USUAL_FORMATS, build, pack
    from sogo_cad.output.manifest import dimensions
    from sogo_cad.output.notes import summary
    from sogo_cad.output.record import write_loose_files

    options = {
        "only": arguments.only,
        "formats": arguments.format or USUAL_FORMATS,
        "cache": not arguments.no_cache,
        "allow_code": chosen.allow_code,
        "force": arguments.force,
    }
    with redirect_stdout(sys.stderr):  # whatever a user's token prints stays out of the result
        result = build(
            design, arguments.out and arguments.out.expanduser(), progress=progress, **options
        )
        remember(design, result.folder)
        warnings = list(result.warnings)
        if archive:
            progress(f"Packing {archive}")
            warnings += write_loose_files({archive: pack(design, **options)})
    in_result = [] if arguments.json else [check.problem for check in result.report.failing]
    for warning in warnings:
        if warning not in in_result:
            warn(warning)
    if arguments.json:
        replaced = result.replaced
        say_json(
            {
                "folder": str(result.folder),
                "files": [str(path) for path in result.files],
                "removed": [str(path) for path in result.removed],
                "replaced": replaced and asdict(replaced) | {"kept_as": str(replaced.kept_as)},
                "zip": archive and str(archive),
                "dimensions": dimensions(design),
                "estimate": result.estimate.to_data(),
                "notes": result.notes,
                "warnings": warnings,
                "check": result.report.to_data(),
            }
        )
        return 0
    _say_result(result, archive, arguments.verbose)
    if chosen.is_changed or arguments.verbose:  # so that a flag which was misunderstood shows
        say()
        for label, value in summary(design):
            say(f"  {label:<14}{value}")
    if arguments.verbose:
        say_figures(result.report)
    return 0


def _say_result(result: "BuildResult", archive: Path | None, verbose: bool) -> None:
    say(in_words(result.report.result))
    folders = dict.fromkeys(path.parent for path in reversed(result.files))
    outermost = [f for f in folders if not any(other in f.parents for other in folders)]
    where = " and ".join("this folder" if f == Path() else str(f) for f in outermost)
    guide = result.folder / "PRINTING.md"
    say(f"Wrote {len(result.files)} files to {where}. Start with {guide}.")
    if archive:
        say(f"Packed the set into {archive}.")
    if total := result.estimate.total:
        say(f"The set takes about {total}. {result.estimate.assumption}")
    for note in result.notes:
        say(note)
    if replaced := result.replaced:
        say(f"This replaces another design in {result.folder}. {replaced.fit}")
        if replaced.changed_plates:
            say(f"If you printed these, print them again: {', '.join(replaced.changed_plates)}.")
        say(f"The earlier design is kept. To go back: {replaced.go_back}")
    if names := [os.path.relpath(path, result.folder) for path in result.removed]:
        if len(names) > MAX_NAMES and not verbose:
            say(f"Removed {len(names)} files that were outdated or moved.")
        else:
            say(f"Removed, as outdated or moved: {', '.join(names)}")


def _zip_path(given: Path) -> Path:
    from sogo_cad.output.folder import refuse_unless_folder

    path = given.expanduser()
    if path.is_dir():
        raise InputError(f"--zip {path} is a folder. Name a file, as in --zip {path / 'set.zip'}.")
    refuse_unless_folder(path.parent, "--zip")
    return path
