"""Work in another process: to use a second core, or because a library may crash or hang.

multiprocessing would run a user's script again in each child, unless it guards its `__main__`.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, TypeVar

Result = TypeVar("Result")

# With -P and this way to find the package, no file of the user's can stand in for a library.
_START = """
import importlib.util, sys
spec = importlib.util.spec_from_file_location("sogo_cad", sys.argv[1])
sys.modules["sogo_cad"] = package = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)
from sogo_cad.processes import _serve
_serve(0, 1)
"""

_forks_allowed = False
_to_parent: IO[bytes] | None = None


class ChildError(Exception):
    """The job raised an exception, or the process has ended."""


class ChildTimeoutError(ChildError):
    """The job took too long, and the process was ended."""


def allow_forks() -> None:
    """For the command line. A program that imports sogo_cad may not expect to be forked."""
    global _forks_allowed
    _forks_allowed = True


def _can_fork() -> bool:
    """Only Linux forks safely, and only until Python or a library starts a second thread."""
    if sys.platform != "linux" or not _forks_allowed:
        return False
    return len(list(Path("/proc/self/task").glob("*"))) == 1


class Child:
    """A process that does jobs one after the other. They and their results must suit pickle.

    It is a fork where that is safe, which saves loading the libraries again, and otherwise a new
    Python. What it prints is dropped. It ends with the `with` block, or when its parent is gone.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | _Fork
        if _can_fork():
            self._process = _Fork()
        else:
            command = [sys.executable, "-P", "-c", _START, Path(__file__).with_name("__init__.py")]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                list(map(str, command)), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        assert self._process.stdin
        assert self._process.stdout
        self._jobs, self._answers = self._process.stdin, self._process.stdout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def post(self, job: Callable[[], object]) -> None:
        """Start a job whose result and failure do not matter, and go on."""
        with suppress(OSError):
            _send(self._jobs, (job, False))

    def call(
        self,
        job: Callable[[], Result],
        timeout: float = threading.TIMEOUT_MAX,
        progress: Callable[[str], None] = lambda step: None,
    ) -> Result:
        """Wait for a job's result. `progress` gets what the job passes to `report_step`."""
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        watchdog = threading.Timer(timeout, give_up)
        watchdog.daemon = True
        if timeout < threading.TIMEOUT_MAX:  # a needless thread would rule out the next fork
            watchdog.start()
        try:
            _send(self._jobs, (job, True))
            while (answer := pickle.load(self._answers))[0] == "step":
                progress(answer[1])
        except (OSError, EOFError, pickle.UnpicklingError):
            raise (ChildTimeoutError if late.is_set() else ChildError)("It has ended.") from None
        finally:
            watchdog.cancel()
        if answer[0] == "failure":
            raise ChildError(answer[1])
        result: Result = answer[1]
        return result

    def finish(self) -> None:
        """Wait until the jobs that were posted are done, or the process has ended."""
        with suppress(ChildError):
            self.call(bool)

    def kill(self) -> None:
        """Any thread may call this, to end another's wait in `call`."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._jobs, self._answers):
            with suppress(OSError):
                pipe.close()


class _Fork:
    """As much of Popen as `Child` uses."""

    def __init__(self) -> None:
        (jobs, to_child), (from_child, answers) = os.pipe(), os.pipe()
        self._pid: int | None = os.fork()
        if self._pid == 0:
            try:
                os.close(to_child)
                os.close(from_child)
                _serve(jobs, answers)
            finally:
                os._exit(0)
        os.close(jobs)
        os.close(answers)
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")

    def kill(self) -> None:
        if self._pid:
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> None:
        pid, self._pid = self._pid, None
        if pid:
            os.waitpid(pid, 0)


def can_work_ahead() -> bool:
    """It pays only with a second core, and a child that need not load the libraries again."""
    return sys.platform == "linux" and _can_fork() and len(os.sched_getaffinity(0)) > 1


def report_step(step: str) -> None:
    """For a job: tell the parent what it is doing."""
    assert _to_parent
    _send(_to_parent, ("step", step))


def _send(pipe: IO[bytes], message: tuple[Any, Any]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve(jobs_fd: int, answers_fd: int) -> None:
    global _forks_allowed, _to_parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
    jobs = os.fdopen(os.dup(jobs_fd), "rb")
    _forks_allowed, _to_parent = False, os.fdopen(os.dup(answers_fd), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):  # whatever a driver or a user's token prints is not an answer
        os.dup2(nowhere, standard)
    while True:  # until the parent closes the pipe
        job, is_awaited = pickle.load(jobs)
        try:
            result = job()
            if is_awaited:
                _send(_to_parent, ("result", result))
        except Exception as error:  # noqa: BLE001 - the parent decides what it means
            if is_awaited:
                _send(_to_parent, ("failure", repr(error)))
