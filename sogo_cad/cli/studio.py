"""sogo-cad studio"""

import argparse
import re
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sogo_cad.cli.current import FILE, current
from sogo_cad.cli.options import add_design_arguments, changes
from sogo_cad.cli.output import say, warn
from sogo_cad.cli.startup import resume_garbage_collection
from sogo_cad.design import Design
from sogo_cad.interrupts import on_interruption
from sogo_cad.problems import InputError

if TYPE_CHECKING:
    from sogo_cad.studio.design_files import Opened


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", metavar="N", help="port on 127.0.0.1 (default: 8444, or else any that is free)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_design_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    port, start = _port(arguments.port), _start(arguments)
    from sogo_cad.studio.app import listen

    with listen(port) as listening:
        _serve(start, listening, open_browser=not arguments.no_browser)
    say("The studio has stopped.")
    return 0


def _start(arguments: argparse.Namespace) -> "Opened":
    """Code is allowed or refused here, once. The page can add none."""
    from sogo_cad.preflight import resolved
    from sogo_cad.studio.design_files import Opened, open_file

    try:
        chosen = current(arguments)
        for warning in resolved(chosen.design, chosen.allow_code)[1]:
            warn(warning)
        return Opened(chosen.design)
    except InputError as error:
        file = (arguments.config or FILE).expanduser()
        if not file.is_file() or _is_sound(file):
            raise
        opened = open_file(file, changes(arguments))
        if opened.design.code and not arguments.allow_code:
            raise
        warn(f"{error}\nThe page shows {file} as it is, so that you can mend it there.")
        return opened


def _is_sound(file: Path) -> bool:
    from sogo_cad.preflight import resolved

    try:
        resolved(Design.load(file), allow_code=True)  # which runs nothing
    except InputError:
        return False
    return True


def _serve(start: "Opened", listening: socket.socket, open_browser: bool) -> None:
    from sogo_cad.geometry.kernel import load_kernel
    from sogo_cad.studio.app import Studio

    caught: list[int] = []

    def note(number: int, _: object) -> None:
        caught.append(number)

    def interrupt(number: int, _: object) -> None:
        caught.append(number)
        raise KeyboardInterrupt

    # Only builds are broken off. Starting up and tidying must finish.
    with on_interruption(note), Studio(start, listening, second_process=True) as studio:
        say(f"The studio is at {studio.url}\nPress Ctrl-C to stop it.")
        sys.stdout.flush()
        if open_browser:
            _open_browser(studio.url)
        load_kernel()  # while the browser opens, so that no change waits for it
        resume_garbage_collection()
        with suppress(KeyboardInterrupt), on_interruption(interrupt):
            studio.worker.work(until=lambda: bool(caught))


def _port(text: str | None) -> int | None:
    if text is not None and not (re.fullmatch(r"[0-9]{1,5}", text.strip()) and int(text) < 2**16):
        raise InputError(f"--port {text[:40]} is not a port. Use 1024 to 65535, such as 8444.")
    return None if text is None else int(text)


def _open_browser(url: str) -> None:
    import webbrowser

    # With some browsers the call lasts as long as their window.
    threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
