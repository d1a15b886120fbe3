"""A child process, as a new Python and as a fork, seen from a script without a `__main__` guard."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
import os, signal, sys, time
from functools import partial
from sogo_cad import processes
from sogo_cad.processes import Child, ChildError, ChildTimeoutError

def outcome(child, job, **settings):
    try:
        return child.call(job, **settings)
    except ChildError as error:
        return type(error)

print("started", flush=True)
if sys.argv[1] == "fork":
    processes.allow_forks()
with Child() as child:
    steps, pid = [], child.call(os.getpid)
    assert pid != os.getpid()
    assert child.call(partial(os.write, 1, b"noise")) == 5
    child.post(partial(int, "x"))
    child.call(partial(processes.report_step, "Making"), progress=steps.append)
    assert steps == ["Making"]
    assert outcome(child, partial(int, "x")) is ChildError
    child.call(partial(signal.raise_signal, signal.SIGINT))
    assert child.call(os.getpid) == pid
    assert outcome(child, partial(os._exit, 139)) is ChildError
    assert outcome(child, os.getpid) is ChildError
with Child() as child:
    assert outcome(child, partial(time.sleep, 600), timeout=0.05) is ChildTimeoutError
with Child() as child:
    child.post(partial(os.mkdir, "ahead"))
    child.finish()
assert os.path.isdir("ahead")
try:
    with Child() as child:
        child.post(partial(time.sleep, 600))
        raise KeyboardInterrupt
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("start", ["new", "fork"])
def test_child_answers_and_its_crash_or_hang_spares_the_parent(start):
    Path("pickle.py").write_text("raise SystemExit('a file in the working folder was imported')")
    Path("scripts").mkdir()
    Path("scripts/mine.py").write_text(SCRIPT)
    command = [sys.executable, "scripts/mine.py", start]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("started\ninterrupted\n", "")


def test_a_fork_and_its_parent_can_both_read_the_font():
    """An open file's position would be shared between the two."""
    code = """
from functools import partial
from sogo_cad import Design, processes
from sogo_cad.geometry.lettering import outline
processes.allow_forks()
Design(case={"text": "Mira"})
with processes.Child() as child:
    child.post(partial(outline, "Mira", 5))
    child.finish()
assert outline("Mira", 5).area() > 0
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # a second thread rules out a fork
    subprocess.run([sys.executable, "-c", code], check=True, env=environment)
