import shutil
from contextlib import ExitStack, contextmanager

import pytest
import trimesh
from playwright.sync_api import expect, sync_playwright
from studio_client import TIMEOUT_SECONDS, Client, running
from studio_page import SETTLED

from sogo_cad.design import Design
from sogo_cad.studio import verdict, views

FLAGS = [
    *("--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
WITHOUT_WEBGL = """
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? getContext.call(this, kind) : null;
    };
"""


@pytest.fixture(scope="module", autouse=True)
def data_folder(tmp_path_factory):
    """Tests neither see nor change the user's saved designs."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOGO_CAD_DATA", str(folder))
        yield folder / "studio"


@pytest.fixture(autouse=True)
def _nothing_saved(data_folder):
    for name in ("designs", "uploads"):
        shutil.rmtree(data_folder / name, ignore_errors=True)


@pytest.fixture(scope="session")
def small():
    """Nine poles, which are quicker to make and to draw."""
    return Design(board={"size": 3})


@pytest.fixture(scope="module")
def studio(small, data_folder):
    with running(small) as studio:
        yield studio


@pytest.fixture
def client(studio):
    return Client(studio)


@pytest.fixture(scope="session")
def block():
    """An STL that fills a token's space: the cube."""
    return trimesh.creation.box((20, 20, 20)).export(file_type="stl")


@pytest.fixture(scope="session")
def square():
    return b'<svg xmlns="http://www.w3.org/2000/svg"><rect width="30" height="30"/></svg>'


@pytest.fixture(scope="session")
def browser():
    """One window for all tests: the page keeps nothing beyond its tab."""
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if path is None:
        pytest.skip("Chromium is not on PATH as chromium-headless-shell or chromium")
    expect.set_options(timeout=1000 * TIMEOUT_SECONDS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=FLAGS) as browser,
    ):
        context = browser.new_context()
        context.set_default_timeout(1000 * TIMEOUT_SECONDS)
        context.new_page()  # or the window would close with each test's last tab
        yield context


@contextmanager
def _visiting(browser, monkeypatch):
    """Gives a function that opens a tab.

    None may have a script error, or load anything from elsewhere.
    """
    faults = []
    # The real one makes a board and a case after each change. test_studio_form.py has it.
    estimate = {"total": "250 g, 16 h 30 min", "plates": [], "assumption": ""}
    monkeypatch.setattr(verdict, "estimate", lambda *_: estimate)

    def visit(studio, size=(1280, 720), webgl=False):
        page = stack.enter_context(browser.new_page())
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        if not webgl:
            page.add_init_script(WITHOUT_WEBGL)
            # Nothing is drawn, so no board need be made.
            monkeypatch.setitem(views.VIEWS, "Game", views.VIEWS["Tokens"])
        own = (studio.url, f"blob:{studio.url}", "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(studio.url)
        page.wait_for_selector(f"{SETTLED}, body[data-state=refused]")
        return page

    with ExitStack() as stack:
        yield visit
    assert not faults


@pytest.fixture
def visit(browser, monkeypatch):
    with _visiting(browser, monkeypatch) as visit:
        yield visit


@pytest.fixture(scope="module")
def shared_tab(browser, studio):
    """For tests that can begin with "Start again". It is as small as a phone's."""
    with pytest.MonkeyPatch.context() as patch, _visiting(browser, patch) as visit:
        yield visit(studio, (375, 667))


@pytest.fixture
def page(visit, studio):
    return visit(studio)
