"""The command line. Each command is a module with `add_arguments` and `run`."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from sogo_cad.cli.output import in_words, say
from sogo_cad.cli.startup import speed_up
from sogo_cad.problems import BuildError, InputError
from sogo_cad.spelling import suggestion

COMMANDS = {
    "build": "Write the print files and the rule sheets",
    "init": "Write a commented sogo.toml",
    "check": "Simulate printed tolerances: will the set work?",
    "rules": "Write the rule sheets alone",
    "play": "Play or referee a game",
    "calibrate": "Turn the coupon's result into settings for your printer",
    "verify": "Read the G-code that you are about to print: will its parts fit?",
    "slice": "Run PrusaSlicer on the set, and measure its toolpaths",
    "studio": "Customize the set in a browser",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # So that -0,3 and -inf reach their key's own message, instead of passing for flags.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf|nan)", re.IGNORECASE)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\nSee {self.prog} --help.")


def parse(words: Sequence[str]) -> argparse.Namespace:
    about = "Make a 3D-printable Score Four set. Start with: sogo-cad build"
    parser = Parser(prog="sogo-cad", description=about, allow_abbrev=False)
    parser.add_argument("--version", action="store_true", help="show the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    if words and not words[0].startswith("-") and words[0] not in COMMANDS:
        raise InputError(f"{words[0]} is not a command. {suggestion(words[0], COMMANDS)}")
    chosen: argparse.ArgumentParser = parser
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words and words[0] == name:  # only this one is worth importing
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
            chosen = command
    arguments, unknown = parser.parse_known_args(words or ["--help"])
    if unknown:
        advice = suggestion(unknown[0].partition("=")[0], chosen._option_string_actions)
        chosen.error(f"{unknown[0]} is not an option here. {advice}")
    return arguments


def main(words: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        arguments = parse(words)
        if arguments.version:
            from importlib.metadata import version

            say(f"sogo-cad {version('sogo-cad')}")
            return 0
        return int(arguments.run(arguments))
    except (InputError, BuildError) as error:
        say("\n".join(map(in_words, error.problems)), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        say("Interrupted.", file=sys.stderr)
        return 130


def run() -> NoReturn:
    speed_up()
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # as in `sogo-cad check | head`
        os._exit(141)
    if "numpy" in sys.modules:
        # Every file is closed by now, and unloading the libraries takes up to a second.
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)
