"""sogo-cad check"""

import argparse
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from sogo_cad.cli.current import Current, current
from sogo_cad.cli.options import add_design_arguments, add_json_argument, add_verbose_argument
from sogo_cad.cli.output import in_words, progress, say, say_json, warn
from sogo_cad.parameters.values import read_count
from sogo_cad.problems import InputError

if TYPE_CHECKING:
    from sogo_cad.tolerance import Report

SLOW_TRIALS = 500_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trials", metavar="N", help="whole sets to simulate (default: 10000; at most 10 million)"
    )
    parser.add_argument("--seed", metavar="N", default="0", help="random seed (default: 0)")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="FILE",
        help="draw the stack's height and the chance against clearance; .png, .svg or .pdf",
    )
    add_verbose_argument(parser)
    add_json_argument(parser)
    add_design_arguments(parser)


def _count(flag: str, text: str, example: int) -> int:
    try:
        # In 10,000 and 10.000 the mark groups thousands, or the number would not be whole.
        if re.fullmatch(r"\d{1,3}([,._' ]\d{3})+|\d{1,100}", text.strip()):
            return int(re.sub(r"\D", "", text))
        return read_count(text)
    except ValueError as error:
        raise InputError(f"{flag} {text[:40]} {error}. Write it as {flag} {example}.") from None


def run(arguments: argparse.Namespace) -> int:
    from sogo_cad import api, simulation
    from sogo_cad.tolerance import DEFAULT_TRIALS
    from sogo_cad.tolerance.simulator import refuse_wrong_run

    given = arguments.trials
    trials = DEFAULT_TRIALS if given is None else _count("--trials", given, DEFAULT_TRIALS)
    seed = _count("--seed", arguments.seed, 1)
    refuse_wrong_run(trials, seed)
    if arguments.plot:
        from sogo_cad.output.record import write_loose_files
        from sogo_cad.tolerance.plot import picture_format, plot

        format = picture_format(arguments.plot)
    chosen = current(arguments)
    design, allow_code = chosen.design, chosen.allow_code
    if trials >= SLOW_TRIALS:
        progress(f"Simulating {trials:,} sets")
    report = api.check(design, trials=trials, seed=seed, allow_code=allow_code)
    if arguments.plot:
        bodies = simulation.token_bodies(design, allow_code)
        for warning in write_loose_files({arguments.plot: plot(design, bodies, report, format)}):
            warn(warning)
    if arguments.json:
        say_json(report.to_data())
    else:
        say(in_words(report.result))
        for caution in report.cautions:
            say(f"Warning: {in_words(caution)}")
        if report.ok:
            say(f"Next: {_next_step(chosen, arguments)}")
        if arguments.plot:
            say(f"Wrote {arguments.plot}.")
        if arguments.verbose:
            say_figures(report)
        elif given is not None:  # whoever chose the trials wants to know how sure they are
            say(report.chance)
    return 0 if report.ok else 1


def _next_step(chosen: Current, arguments: argparse.Namespace) -> str:
    if arguments.settings or arguments.preset or arguments.config:
        return "add these flags to sogo-cad build"
    if chosen.folder and not chosen.is_changed:
        return f"follow {chosen.folder / 'PRINTING.md'}"
    return "sogo-cad build"


def say_figures(report: "Report") -> None:
    from sogo_cad.tolerance.table import table

    say()
    say(table(report, shutil.get_terminal_size((100, 24)).columns))
