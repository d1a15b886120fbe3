"""The manual: its commands and its Python run as a reader would run them, and its links hold."""

import csv
import io
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from saved_projects import prusa_project

from sogo_cad.cli import main, parse

ROOT = Path(__file__).parents[1]
README, DOCS = ROOT / "README.md", ROOT / "docs"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def blocks(page, language):
    return [t.content for t in tokens(page) if t.type == "fence" and t.info == language]


def commands(page):
    """The words after each `sogo-cad` in the page's shell blocks. `.ci/run` tries the install."""
    found = re.findall(r"(?:^|bin/)sogo-cad ([^&\n]*)", "".join(blocks(page, "sh")), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in found]


def links(page):
    """The file and the anchor of each link and picture within the repository."""
    html = MarkdownIt().enable("table").render(page.read_text("utf-8"))
    for address in re.findall(r'(?:href|src)="(?!https?:)([^"]*)"', html):
        path, _, anchor = unquote(address).partition("#")
        yield (page.parent / path if path else page).resolve(), anchor


def anchors(page):
    parsed = tokens(page)
    titles = [parsed[i + 1].content for i, t in enumerate(parsed) if t.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def fill_in_the_sheet():
    """As from a printer that makes everything 0.05 mm too large."""
    sheet = Path("measurements.csv")
    header, *rows = csv.reader(sheet.read_text("utf-8").splitlines())
    with sheet.open("w", encoding="utf-8", newline="") as file:
        filled = ([row[0], row[1], f"{float(row[1]) + 0.05:.2f}", *row[3:]] for row in rows)
        csv.writer(file).writerows([header, *filled])


def do_the_readers_part(words, request):
    """What the page tells its reader to do by hand before this command."""
    if "my-project.3mf" in words:
        prusa_project(first_layer_height="0.2").rename("my-project.3mf")
    if "--measurements" in words:
        fill_in_the_sheet()
    if words[0] == "verify":
        slicer, plate = request.getfixturevalue("prusa_slicer"), Path(words[1]).stem
        flags = ["--export-gcode", "--first-layer-height", "0.2", "--output", words[1]]
        subprocess.run([slicer, *flags, f"exports/{plate}.3mf"], check=True, capture_output=True)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name)
@pytest.mark.usefixtures("without_pictures", "one_ring")
def test_a_pages_commands_work_in_its_order(page, request, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.setattr("sys.stdin", io.StringIO("b2\nhint\nundo\nquit\n"))
    # Serving lasts until Ctrl-C, and tests/studio covers it.
    monkeypatch.setattr("sogo_cad.studio.app.listen", lambda port: io.BytesIO())
    monkeypatch.setattr("sogo_cad.cli.studio._serve", lambda *given, **options: None)
    written = set()
    for words in commands(page):
        do_the_readers_part(words, request)
        assert main(words) == 0, f"sogo-cad {shlex.join(words)}\n{capsys.readouterr().err}"
        written |= {path.as_posix() for path in Path().rglob("*")}
    named = re.findall(r"`((?:exports|spare)/[\w./-]+\.(?:3mf|md|toml))`", page.read_text("utf-8"))
    assert set(named) <= written


def test_the_flags_in_the_text_exist(capsys):
    known = ""
    for command in {words[0] for page in PAGES for words in commands(page)} | {"slice"}:
        with pytest.raises(SystemExit):
            parse([command, "--help"])
        known += capsys.readouterr().out
    for page in [README, *DOCS.rglob("*.md")]:
        spans = " ".join(re.findall(r"`([^`\n]+)`", page.read_text("utf-8")))
        assert set(re.findall(r"--[a-z-]+", spans)) <= set(re.findall(r"--[a-z-]+", known)), page


@pytest.mark.usefixtures("without_pictures")
def test_the_python_examples_run():
    examples = [code for page in PAGES for code in blocks(page, "python")]
    for code in examples:
        exec(code, {})
    assert Path("my-set/token-nut.stl").exists()


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_and_pictures_lead_somewhere(page):
    for target, anchor in links(page):
        # A user's own build may have replaced the ready files.
        is_replaced = (ROOT / ".sogo-cad.json").exists() and ROOT / "exports" in target.parents
        assert target.exists() or is_replaced, target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {target for target, _ in links(README)} == {README}
    shown = {target for page in PAGES for target, _ in links(page)}
    assert set(DOCS.glob("images/*")) <= shown


def test_the_source_names_only_pages_that_exist():
    for folder in ("sogo_cad", "benchmarks", "examples", "tools", "tests"):
        for source in (ROOT / folder).rglob("*.py"):
            for page in re.findall(r"docs/[\w/-]+\.md", source.read_text("utf-8")):
                assert (ROOT / page).exists(), source


def test_the_parameters_page_is_current():
    script = runpy.run_path(str(ROOT / "tools" / "parameters_page.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), (
        "run python tools/parameters_page.py"
    )
