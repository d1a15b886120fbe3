import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

# As on the command line: idle BLAS threads spin, and the collector is slow on the kernel's classes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)
# Or every child process would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Tests neither use nor fill the user's cache. All workers of one run share theirs."""
    base = tmp_path_factory.getbasetemp()
    run = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOGO_CAD_CACHE", str(run / "cache"))
        # The writers' lock lies there, and one worker need not wait for another.
        patch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("temporary")))
        yield


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """Nor do they see the user's sogo.toml or exports."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def prusa_slicer():
    path = shutil.which("prusa-slicer")
    if path is None:
        pytest.skip("PrusaSlicer is not on PATH as prusa-slicer")
    return path


@pytest.fixture(scope="session")
def default_set(tmp_path_factory, _own_cache):
    """The folder of a default build. Read it; never change it."""
    from sogo_cad import Design, build

    folder = tmp_path_factory.mktemp("default-set")
    build(Design(), out=folder)
    return folder


@pytest.fixture
def without_pictures():
    from meshes import no_pictures

    with no_pictures():
        yield


@pytest.fixture
def one_ring():
    from meshes import one_ring_for_all

    with one_ring_for_all():
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SOGO_CAD_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped, but must run: {report.longrepr}"
    return report
