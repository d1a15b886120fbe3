"""sogo-cad init"""

import argparse
import os
from pathlib import Path

from sogo_cad.cli.current import apply_to_last_set
from sogo_cad.cli.options import add_design_arguments, changes, load_design
from sogo_cad.cli.output import say, warn
from sogo_cad.design.file import FILE_NAME, to_toml
from sogo_cad.problems import InputError
from sogo_cad.slicers.projects import read_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_design_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    design = load_design(arguments)
    if design.printer.project:
        for warning in read_project(Path(design.printer.project)).warnings:
            warn(warning)
    text = to_toml(design.to_data(Path.cwd()))
    from sogo_cad.output.folder import reserved, write_files

    with reserved():
        if os.path.lexists(FILE_NAME):
            raise InputError(
                f"{FILE_NAME} is already here. Edit it, or rename it to old.toml and run this "
                "again with --config old.toml, which keeps its settings."
            )
        write_files({Path(FILE_NAME): text.encode(errors="replace")})
    apply_to_last_set(changes(arguments))
    say(f"Wrote {FILE_NAME}. Edit it, then run: sogo-cad build")
    return 0
