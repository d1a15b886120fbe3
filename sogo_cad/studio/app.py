"""The studio: a web server on a thread of its own, and the worker that makes the parts."""

import errno
import os
import socket
import tempfile
import threading
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

import uvicorn

from sogo_cad.design import paths
from sogo_cad.problems import InputError
from sogo_cad.studio.actions import Actions
from sogo_cad.studio.design_files import Opened
from sogo_cad.studio.saved import usual_folder
from sogo_cad.studio.server import application
from sogo_cad.studio.worker import SecondProcess, Worker

HOST = "127.0.0.1"
USUAL_PORT = 8444


class Studio:
    """The page starts from `start`. If that names Python code, the code runs.

    Nothing is built until some thread calls `worker.work`.
    """

    def __init__(self, start: Opened, listening: socket.socket, second_process: bool) -> None:
        self.url = f"http://{HOST}:{listening.getsockname()[1]}"
        self.worker = Worker()
        design = start.design.with_paths(lambda name: paths.anchored(name, Path()))
        self._start = replace(start, design=design)
        self._listening, self._has_second = listening, second_process

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            temporary = tempfile.TemporaryDirectory(prefix="sogo-", ignore_cleanup_errors=True)
            scratch = Path(stack.enter_context(temporary))
            with suppress(OSError):  # the page says so when it cannot save
                usual_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            second = SecondProcess(scratch) if self._has_second else None
            actions = Actions(self._start, self.worker, second, usual_folder(), scratch)
            config = uvicorn.Config(
                application(actions),
                loop="asyncio",
                http="h11",
                ws="none",
                lifespan="off",
                proxy_headers=False,
                log_config=None,
                log_level="critical",
                timeout_graceful_shutdown=1,
            )
            server = uvicorn.Server(config)
            # Without this, each small answer waits 40 ms for a TCP acknowledgement.
            self._listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            thread = threading.Thread(target=server.run, args=([self._listening],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            stack.callback(self.worker.stop)
            if second:  # its jobs wait until it has started
                stack.enter_context(second)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()


def listen(port: int | None) -> socket.socket:
    """On that port or not at all. Without one, on the usual port or else on any."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        cause = "is in use" if taken else f"cannot be opened: {os.strerror(error.errno or 0)}"
        raise InputError(
            f"Port {port or 0} {cause}.\nChoose another, or leave out --port to get a free one."
        ) from None
