"""Where the output folder stores each of the user's files, and the design that names them there."""

import shutil
import zipfile
from pathlib import Path

import messy
import pytest
from manifold3d import Manifold
from model_files import item, project
from remixing import EXAMPLES, SIZE, binary_stl, saved

from sogo_cad import Design, build
from sogo_cad.geometry import Cache
from sogo_cad.geometry.lettering import FONT
from sogo_cad.output.sources import gather
from sogo_cad.parts.token.entry import output_names
from sogo_cad.readers.stripping import StrippedFile
from sogo_cad.remix.token import make_token, resolve

pytestmark = pytest.mark.usefixtures("without_pictures")

STORED_BY_RELEASE_2 = Path(__file__).parents[1] / "fixtures" / "release-2" / "models"
PIECES = {"pawn": messy.cube(9), "queen": messy.surface(Manifold.cylinder(18, 14, 12, 6))}
SOLID = {"fit": "solid", "up": "z"}


def stored(design, folder, **options):
    sources = gather(design, Path(folder), Cache.usual(), **options)
    for path, data in sources.copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return sources.moved(design)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def tokens(design):
    """Made anew, and refused if a checksum is not the file's."""
    shapes = (resolve(shape, allow_code=False)[0] for shape in design.tokens.shapes)
    return [make_token(shape, SIZE, Cache.usual()).mesh.digest for shape in shapes]


def two_objects_of_one_file():
    source = saved("chess.3mf", project(PIECES, [item(1), item(2, 100)]))
    return Design(tokens={"shapes": [{"source": source, "object": n, **SOLID} for n in PIECES]})


def two_texts_in_one_font():
    shapes = [
        {"source": f"text:{letter}", "font": saved("mine.ttf", FONT.read_bytes())}
        for letter in "IL"
    ]
    return Design(tokens={"shapes": shapes}, case={"logo": str(EXAMPLES / "owl.svg")})


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (two_objects_of_one_file, {"sources/chess.3mf", "sources/2/chess.3mf"}),
        (two_texts_in_one_font, {"sources/mine.ttf", "sources/2/mine.ttf", "sources/owl.svg"}),
    ],
)
def test_the_stored_design_gives_the_same_tokens_and_is_stored_again_unchanged(make, names):
    design = make()
    originals = {path: path.read_bytes() for path in design.files}
    first = stored(design, "first")
    files = contents("first")
    assert set(files) == names
    assert {path: path.read_bytes() for path in design.files} == originals
    assert output_names(first.tokens.shapes) == output_names(design.tokens.shapes)
    assert len(set(tokens(design))) == 2
    assert tokens(first) == tokens(design)
    assert stored(first, "second").to_data(Path("second")) == first.to_data(Path("first"))
    assert stored(first, "first") == first
    assert contents("first") == contents("second") == files


def test_gathering_again_reads_no_model(monkeypatch):
    design = two_objects_of_one_file()
    stored(design, "first")
    monkeypatch.delattr(StrippedFile, "_made")
    stored(design, "second")
    assert contents("second") == contents("first")


def test_one_file_is_both_a_token_and_the_printers_project():
    config = "; nozzle_diameter = 0.4\n; bed_shape = 0x0,250x0,250x210,0x210\n; print_host = mira"
    source = saved("mine.3mf", project(PIECES, [item(1), item(2, 100)]))
    with zipfile.ZipFile(source, "a") as archive:
        archive.writestr("Metadata/Slic3r_PE.config", config)
    design = Design(tokens={"shapes": {"source": source, **SOLID}}, printer={"project": source})
    moved = stored(design, "out")
    assert moved.tokens.shapes[0].path == Path("out/sources/mine.3mf")
    assert Path(moved.printer.project) != moved.tokens.shapes[0].path
    assert tokens(moved) == tokens(design)
    model = zipfile.ZipFile(moved.tokens.shapes[0].path)
    texts = [Path(moved.printer.project).read_bytes(), *map(model.read, model.namelist())]
    assert not any(b"mira" in text for text in texts)


def test_a_file_that_the_user_put_in_sources_stays_as_it_is():
    Path("out/sources").mkdir(parents=True)
    data = binary_stl(PIECES["queen"], b"by Mira")
    entry = {"source": saved("out/sources/queen.stl", data), **SOLID}
    build(Design(tokens={"shapes": entry}), "out", only=["tokens"], formats=["stl"])
    assert contents("out/sources") == {"queen.stl": data}
    assert len(tokens(Design.load("out/sogo.toml"))) == 2


@pytest.mark.parametrize("is_edited", [False, True])
def test_an_earlier_releases_copy_is_stripped_unless_the_users_design_pins_it(is_edited):
    shutil.copytree(STORED_BY_RELEASE_2, "out")
    if is_edited:
        saved("out/sogo.toml", Path("out/sogo.toml").read_text("utf-8") + "# mine\n")
    build(Design.load("out/sogo.toml"), "out", only=["mount"], formats=["stl"])
    assert (contents("out/sources") == contents(STORED_BY_RELEASE_2 / "sources")) == is_edited
    for name in ("sogo.toml", "manifest.json"):
        for shape in Design.load(f"out/{name}").tokens.shapes:
            assert resolve(shape, allow_code=False)[0] == shape
