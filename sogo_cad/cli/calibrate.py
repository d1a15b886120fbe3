"""sogo-cad calibrate"""

import argparse
import os
import shlex
import shutil
import textwrap
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from sogo_cad.cli.current import FILE, Current, current, remember
from sogo_cad.cli.options import add_design_arguments, changes
from sogo_cad.cli.output import say, warn
from sogo_cad.design import Design, paths
from sogo_cad.design.file import read_data, to_toml, toml_value, value_in
from sogo_cad.output import manifest
from sogo_cad.output.folder import write_files
from sogo_cad.output.sources import FOLDER as SOURCES
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.problems import BuildError, Changes, InputError, as_flags
from sogo_cad.text import read_text

SHEET = Path("measurements.csv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ring", metavar="MM", help="the number on the tightest ring that spins down by itself"
    )
    parser.add_argument(
        "--measurements", type=Path, metavar="FILE", help="a sheet of caliper readings, as CSV"
    )
    parser.add_argument(
        "--template",
        nargs="?",
        type=Path,
        const=SHEET,
        metavar="FILE",
        help=f"write the blank sheet (default: {SHEET})",
    )
    parser.add_argument(
        "--verbose", action="store_true", help="also print the reasons, and each changed key"
    )
    add_design_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.ring is None and not arguments.measurements and not arguments.template:
        raise InputError(
            "Say how the coupon came out (print it from: sogo-cad build --only coupon).\n"
            "  --ring 0.35          the tightest ring that spins down by itself\n"
            "  --measurements FILE  caliper readings; --template writes the blank sheet"
        )
    from sogo_cad.calibration import Sheet, calibrate, read_ring, read_sheet

    now = _current(arguments)
    if arguments.template:
        return _write_template(arguments, now)
    design, path = now.design, arguments.measurements
    ring = None if arguments.ring is None else read_ring(arguments.ring, design)
    sheet = read_sheet(path, design.dimensions.coupon) if path else Sheet([], [])
    result = calibrate(design, ring, sheet.readings)
    fitted = _with_lasting_files(result.design, now)
    saved, values = _save(fitted, now, changes(arguments))
    if now.folder:
        remember(fitted, now.folder)
    say(f"{_result(fitted)} {saved}")
    if plates := _to_print_again(now, result.design):
        say(plates)
    for warning in [*sheet.warnings, *result.warnings]:
        warn(warning)
    _say_next_step(fitted, now)
    if arguments.verbose:
        width = min(shutil.get_terminal_size((100, 24)).columns, 100)
        findings = [textwrap.fill(finding, width) for finding in result.findings]
        say("\n".join(["", *findings, *_listed(values)]))
    return 0


def _result(design: Design) -> str:
    """Names the answers that count, so that a slip shows."""
    answers = []
    if record := design.calibration:
        if record.ring:
            answers.append(f"ring {record.ring:.2f}")
        if record.readings:
            answers.append("your readings")
    clearance = f"{design.thread.clearance:g} mm"
    return f"For {' and '.join(answers)}, the clearance is {clearance}, margin included."


def _current(arguments: argparse.Namespace) -> Current:
    """--config may also name a new file, for the set that is being continued."""
    file = (arguments.config or FILE).expanduser()
    if file.suffix.lower() == ".json" or (file.exists() and read_text(file).lstrip()[:1] == "{"):
        raise InputError(f"{file} is a record of a build. Use --config with a {FILE}.")
    if file.exists():
        return current(arguments)
    return replace(current(argparse.Namespace(**vars(arguments) | {"config": None})), file=file)


def _write_template(arguments: argparse.Namespace, now: Current) -> int:
    from sogo_cad.calibration import template

    if arguments.ring is not None:
        raise InputError("--template only writes the blank sheet. Give --ring in a run of its own.")
    path = arguments.measurements or arguments.template
    if path.exists():
        raise InputError(f"{path} is already here. Fill it in, or name another file.")
    write_files({path: template(now.design.dimensions.coupon)})
    words = ["sogo-cad", "calibrate", "--measurements", path.as_posix(), *_config_flag(now)]
    say(f"Wrote {path}. Fill in what you can measure.")
    say(f"Next: {shlex.join(words)} {as_flags(changes(arguments))}".rstrip())
    return 0


def _with_lasting_files(design: Design, now: Current) -> Design:
    """If the user's own file is gone, the design names the output folder's copy.

    A build of another design takes that away, so the design file gets copies of its own.
    """
    if now.folder is None or now.file.resolve().is_relative_to(now.folder.resolve()):
        return design
    theirs = (now.folder / SOURCES).resolve()
    if not any(path.resolve().is_relative_to(theirs) for path in design.files):
        return design
    names = (SOURCES if number == 1 else f"{SOURCES}-{number}" for number in count(1))
    ours = next(folder for name in names if not (folder := now.file.with_name(name)).exists())
    files = (path for path in theirs.rglob("*") if path.is_file())
    write_files({ours / path.relative_to(theirs): path.read_bytes() for path in files})

    def moved(name: str) -> str:
        path = Path(name).resolve()
        is_copy = path.is_relative_to(theirs)
        return str(ours.absolute() / path.relative_to(theirs)) if is_copy else name

    return design.with_paths(moved)


def _save(design: Design, now: Current, typed: Changes) -> tuple[str, dict[str, tuple[Any, Any]]]:
    """Write the whole design into the file. Returns what to say, and the old and new values."""
    from sogo_cad.design.editing import differences, edited

    path, target = now.file, now.file.resolve()  # a link stays a link
    if not path.exists():
        write_files({target: to_toml(design.to_data(path.parent)).encode(errors="replace")})
        values = {key: (now.design.value(key), design.value(key)) for key in PARAMETERS}
        return f"Saved in {path}, with the whole design.", values
    if not (values := differences(path, design)):
        return f"{path} has these settings already.", {}
    if not os.access(target, os.W_OK):
        raise InputError(f"{path} is read-only, so nothing was changed. Allow writing to it.")
    data = edited(path, {key: new for key, (_, new) in values.items()})
    overruled = _overruled(now, typed)
    mode = target.stat().st_mode
    kept = write_files({target: data}, is_ours=lambda _: not overruled)
    target.chmod(mode)
    said = f"Saved in {path}."
    if kept:
        said += f"\nThe set that you built differs from it in {', '.join(overruled)}. {kept[0]}"
    return said, values


def _overruled(now: Current, typed: Changes) -> list[str]:
    """The user's choices in the design file that the set was built against."""
    from sogo_cad.design.editing import differences

    if now.source == now.file:
        return []
    record = now.design.calibration
    usual = Design(format=read_data(now.file)["format"]).to_data()
    calibrated = [change.key for change in record.changes] if record else []
    return [
        key
        for key, (old, _) in differences(now.file, now.design).items()
        if key not in (*typed, *calibrated) and old not in (None, value_in(usual, key))
    ]


def _listed(values: dict[str, tuple[Any, Any]]) -> list[str]:
    def shown(value: Any) -> str:
        return "unset" if value is None else toml_value(value)

    keys = sorted(key for key, (old, new) in values.items() if key in PARAMETERS and old != new)
    width = max(map(len, keys), default=0)
    return [f"  {key:<{width}}  {' -> '.join(map(shown, values[key]))}" for key in keys]


def _to_print_again(now: Current, new: Design) -> str:
    from sogo_cad.output.changes import changed_plates

    old = now.design
    try:
        if now.folder:  # an earlier answer may have changed the design since it was built
            built = Design.load(now.folder / manifest.FILE_NAME)
            old = old.unchecked({k: built.value(k) for k in PARAMETERS if k not in paths.KEYS})
        plates = changed_plates(old, new)
    except InputError:  # a file that the design names is gone, as the checks will say
        return ""
    if not plates:
        return "No plate changes, so what you have printed stays."
    return f"These plates change. Build them again, and print the new ones: {', '.join(plates)}."


def _say_next_step(design: Design, now: Current) -> None:
    """A printer's errors affect more than the thread, so every check is run."""
    from sogo_cad import api

    passes = None
    try:
        report = api.check(design, allow_code=now.allow_code)
    except (InputError, BuildError) as error:
        warn(f"The settings are saved, but could not be checked: {error}")
    else:
        passes = report.ok
        for line in report.warnings():
            warn(line)
    words = ["sogo-cad", "check" if passes is False else "build", *_config_flag(now)]
    if passes is not False and now.folder not in (None, manifest.USUAL_FOLDER):
        words += ["--out", Path(str(now.folder)).as_posix()]
    if code := [path.name for path in design.files if path.suffix.lower() == ".py"]:
        say(f"This design runs {', '.join(code)}. Go on only if you trust that code.")
        words.append("--allow-code")
    if passes is False:
        say(f"Some checks fail on this printer. Mend them in {now.file} before you print.")
    verdict = "This set should fit. " if passes else ""
    say(f"{verdict}Next: {shlex.join(words)}")


def _config_flag(now: Current) -> list[str]:
    return [] if now.file == FILE else ["--config", now.file.as_posix()]
