"""sogo-cad verify"""

import argparse
import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path

from sogo_cad.cli.current import current
from sogo_cad.cli.options import (
    add_design_arguments,
    add_json_argument,
    add_verbose_argument,
)
from sogo_cad.cli.output import progress, say, say_json, warn
from sogo_cad.problems import InputError

PICTURE = Path("exports/verify.png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="what you would send to the printer, from PrusaSlicer, OrcaSlicer, Bambu Studio or "
        "Cura",
    )
    parser.add_argument(
        "--picture",
        type=Path,
        metavar="FILE",
        help=f"where to draw one layer of a token on its pole (default: {PICTURE.as_posix()})",
    )
    add_verbose_argument(parser)
    add_json_argument(parser)
    add_design_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    picture = (arguments.picture or PICTURE).expanduser()
    if picture.suffix.lower() != ".png":
        raise InputError(f"--picture {picture} is not a PNG file. Write it as --picture gap.png.")
    chosen = current(arguments)
    design, source = chosen.design, chosen.source
    from sogo_cad.output.record import write_loose_files
    from sogo_cad.verify.verify import verify

    with redirect_stdout(sys.stderr):  # a user's token may print
        result = verify(
            [path.expanduser() for path in arguments.files],
            design,
            allow_code=chosen.allow_code,
            progress=progress,
        )
    warnings, drawn = list(result.warnings), None
    if result.picture:
        try:
            warnings += write_loose_files({picture: result.picture})
            drawn = str(picture)
        except InputError as error:  # the verdict matters more than the picture
            warnings.append(str(error))
    if arguments.json:
        extras = {"design": source and str(source), "picture": drawn, "warnings": warnings}
        say_json(result.to_data() | extras)
    else:
        say(result.text(shutil.get_terminal_size((100, 24)).columns, arguments.verbose))
        if drawn:
            say(f"{drawn} shows one layer of a token on its pole.")
    sys.stdout.flush()
    for warning in warnings:
        warn(warning)
    return 0 if result.ok else 1
