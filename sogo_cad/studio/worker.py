"""One job at a time in each process, since the CAD kernel is not thread-safe."""

import asyncio
import gc
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from sogo_cad.geometry.kernel import load_kernel
from sogo_cad.processes import Child, report_step

Result = TypeVar("Result")
Progress = Callable[[str], None]
NICENESS = 5  # of the second process


class StoppedError(Exception):
    """The studio stops, so the job has no result."""


class Worker:
    """The jobs run on the thread that calls `work`: the main one, where Ctrl-C can end them."""

    def __init__(self) -> None:
        self.step = ""  # what the running job last said that it does
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._stopped = False

    def progress(self, step: str) -> None:
        self.step = step

    async def run(self, job: Callable[[], Result]) -> Result:
        future: Future[Result] = Future()
        self._unfinished.add(future)
        try:
            if self._stopped:
                raise StoppedError
            self._jobs.put((job, future))
            return await asyncio.wrap_future(future)
        finally:
            self._unfinished.discard(future)

    def work(self, until: Callable[[], bool]) -> None:
        while not until():
            with suppress(Empty):  # on Windows, Ctrl-C does not end an endless wait
                _do(*self._jobs.get(timeout=0.1))
                self.step = ""

    def stop(self) -> None:
        """Once `work` has ended: release the requests that still wait."""
        self._stopped = True
        for future in self._unfinished.copy():
            if not future.done():
                future.set_exception(StoppedError())


def _do(job: Callable[[], Result], future: Future[Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:  # noqa: BLE001 - the caller gets it
            str(error)  # a refusal searches for advice when it is first read, which may make parts
            future.set_exception(error)


class SecondProcess:
    """For the zip, the estimate and the small pictures, so that no change waits for them.

    The two processes share their meshes through the cache.
    """

    def __init__(self, scratch: Path) -> None:
        """Its temporary files go into `scratch`, since it is killed and cannot remove them."""
        self._scratch = scratch
        self.worker = Worker()  # its jobs should be calls of `call`
        self._closing = threading.Event()
        self._thread = threading.Thread(
            target=self.worker.work, args=(self._closing.is_set,), daemon=True
        )

    def __enter__(self) -> Self:
        self._child = Child()
        self._child.post(partial(_prepare, self._scratch))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._child.kill()
        self._thread.join()
        self.worker.stop()
        self._child.close()

    def call(self, job: Callable[[Progress], Result]) -> Result:
        """Raises ChildError if the job fails. Running it in the studio's own process shows why."""
        return self._child.call(partial(job, report_step), progress=self.worker.progress)


def _prepare(scratch: Path) -> None:
    tempfile.tempdir = os.environ["TMPDIR"] = str(scratch)
    if sys.platform != "win32":
        os.nice(NICENESS)
    load_kernel()
    gc.set_threshold(700, 3, 3)  # a fork starts with the command line's collector, which is lazy
