"""Whatever commands are run in whatever order, the parts fit and nothing is lost."""

import json
import random
import shutil
from pathlib import Path

import pytest

from sogo_cad import Design, build
from sogo_cad.cli import main
from sogo_cad.problems import as_flags

pytestmark = pytest.mark.usefixtures("without_pictures")

STEPS = 9
# Few designs, which other tests have too, so that most parts come from the cache.
START = "format = 1\n[rules]\nlanguages = 'en'\npapers = 'a4'\n"
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h{0}v20h-{0}z"/></svg>'
FLAGS = (
    [],
    [],
    ["--preset", "travel"],
    ["--preset", "standard"],
    ["--token", "nut"],
    ["--token", "mine/logo.svg"],
    ["--clearance", "0.45"],
    ["--clearance", "0.2"],  # too tight, so that there is advice
)


def what_is(config):
    """A design with the content of its files, wherever they lie."""
    design = Design.load(config)
    data = design.with_paths(lambda name: f"./{Path(name).name}").to_data()
    return json.dumps(data), tuple(path.read_bytes() for path in design.files)


def a_command(chance):
    flags = chance.choice(FLAGS)
    only = chance.choice(("tokens", "coupon", "pole", "case"))
    return chance.choice(
        (
            ["build", *flags],
            ["build", "--only", only, *flags],
            ["build", "--only", only, *flags],
            ["calibrate", "--ring", chance.choice(("0.35", "0.40"))],
            ["rules", *flags],
        )
    )


def change_own_files(chance):
    step = chance.randrange(6)
    if step == 0:
        shutil.rmtree("mine", ignore_errors=True)
    elif step < 3:
        Path("mine").mkdir(exist_ok=True)
        Path("mine/logo.svg").write_text(SQUARE.format(chance.choice((18, 20))))
    elif step == 3:
        Path("sogo.toml").write_text(f"{START}[thread]\npitch = {chance.choice((10, 12))}\n")


def assert_folder_is_one_design(scratch):
    """Each part is the one that the folder's design gives; other tests prove that those fit."""
    parts = {path.name: path.read_bytes() for path in Path("exports").rglob("*.stl")}
    groups = {"tokens" if n.startswith("token") else n[:-4].split("-")[0] for n in parts}
    if groups:
        design = Design.load("exports/manifest.json")
        again = build(design, scratch, only=groups, formats=["stl"], force=True).files
        assert parts.items() <= {path.name: path.read_bytes() for path in again}.items()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_parts_fit_and_every_design_is_kept(seed, tmp_path_factory):
    chance, ever_built = random.Random(seed), set()
    Path("sogo.toml").write_text(START)
    for _ in range(STEPS):
        change_own_files(chance)
        words = a_command(chance)
        status = main(words)
        print(status, *words)
        if words[0] == "build" and status == 0:
            ever_built.add(what_is("exports/manifest.json"))
            assert_folder_is_one_design(tmp_path_factory.mktemp("again"))
        kept = [*Path().glob("exports/manifest.json"), *Path().glob("exports-earlier/*/sogo.toml")]
        assert ever_built <= set(map(what_is, kept))
    assert len(ever_built) > 1
    assert not list(Path().rglob("*-kept*"))


@pytest.mark.slow
@pytest.mark.usefixtures("one_ring")
def test_advice_after_a_build_builds_and_packs(capsys):
    Path("sogo.toml").write_text(START)
    assert main(["build", "--only", "coupon", "--preset", "travel"]) == 0
    slip = ["--set", "thread.pitch=5", "--set", "case.headroom=0.2"]
    capsys.readouterr()
    assert main(["check", "--json", *slip]) == 1
    fix = as_flags(json.loads(capsys.readouterr().out)["fix"]).split()
    assert main(["build", "--preset", "travel", *slip, *fix, "--zip", "set.zip", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["check"]["ok"]
