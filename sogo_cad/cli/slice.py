"""sogo-cad slice"""

import argparse
import shutil
import signal
import sys
from contextlib import redirect_stdout
from pathlib import Path

from sogo_cad.cli.current import current
from sogo_cad.cli.options import add_design_arguments, add_json_argument, add_verbose_argument
from sogo_cad.cli.output import progress, say, say_json, warn
from sogo_cad.design import Design
from sogo_cad.interrupts import on_interruption
from sogo_cad.parameters.values import read_number, read_words
from sogo_cad.parts.catalog import sliceable
from sogo_cad.problems import InputError
from sogo_cad.slicers.prusa.profile import read_profile
from sogo_cad.slicers.prusa.program import DEFAULT_TIMEOUT, VARIABLE, PrusaSlicer, find_slicer

FOLDER = Path("exports/gcode")
MAX_TIMEOUT = 86400
ESTIMATE_ONLY = (
    "This is an estimate for a generic printer, so no G-code is kept. For your own printer's "
    "figures and G-code, use --profile FILE."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile",
        type=Path,
        metavar="FILE",
        help="your configuration, from PrusaSlicer's File > Export > Export Config. Without one, "
        "slice only estimates, and keeps no G-code",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help=f"folder for G-code (default: {FOLDER.as_posix()})"
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PART",
        help=f"{', '.join(_groups(Design()))}; repeatable",
    )
    parser.add_argument(
        "--slicer", metavar="PATH", help=f"PrusaSlicer (default: {VARIABLE}, or search for it)"
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        default=f"{DEFAULT_TIMEOUT:g}",
        help="longest wait for one plate (default: %(default)s)",
    )
    add_verbose_argument(parser)
    add_json_argument(parser)
    add_design_arguments(parser)


def _groups(design: Design) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.group for part in sliceable(design)))


def _seconds(text: str) -> float:
    try:
        if 0 < (seconds := read_number(text, "s")) <= MAX_TIMEOUT:
            return seconds
    except ValueError:
        pass
    raise InputError(
        f"--timeout {text[:40]} is not a time of up to {MAX_TIMEOUT} seconds. "
        f"Write it as --timeout {DEFAULT_TIMEOUT:g}."
    )


def run(arguments: argparse.Namespace) -> int:
    timeout, chosen = _seconds(arguments.timeout), current(arguments)
    design = chosen.design
    profile = arguments.profile and read_profile(arguments.profile.expanduser(), design)
    from sogo_cad.output.changes import fit_of
    from sogo_cad.output.folder import refuse_unless_folder
    from sogo_cad.output.record import write_loose_files
    from sogo_cad.verify.slice_set import slice_set

    parts = read_words("--only", arguments.only, _groups(design)) or set(_groups(design))
    folder = (arguments.out or FOLDER).expanduser()
    if profile:
        refuse_unless_folder(folder)
    slicer = PrusaSlicer(find_slicer(arguments.slicer), timeout)
    # A kill also stops the slicer and removes its files. A user's token may print.
    with on_interruption(signal.default_int_handler), redirect_stdout(sys.stderr):
        report, gcode = slice_set(
            design, slicer, profile, parts, allow_code=chosen.allow_code, progress=progress
        )
    files = {folder / name: data for name, data in gcode.items()}
    warnings = [*report.warnings, *(write_loose_files(files, fit_of(design)) if files else ())]
    earlier = sorted(path.name for path in folder.glob("*.gcode") if path not in files)
    if profile and earlier:
        warnings.append(
            f"These files in {folder} are from an earlier run, and may not match this design or "
            f"profile: {', '.join(earlier)}."
        )
    if arguments.json:
        say_json({**report.to_data(), "warnings": warnings, "files": list(map(str, files))})
    else:
        if not report.ok:
            next_step = "No G-code was written. Mend this first:"
        else:
            next_step = f"Print the G-code in {folder}." if profile else ESTIMATE_ONLY
        say(report.text(next_step, shutil.get_terminal_size((100, 24)).columns, arguments.verbose))
    sys.stdout.flush()
    for warning in warnings:
        warn(warning)
    return 0 if report.ok else 1
