"""--printer FILE from the command line to the output folder."""

import shutil
import zipfile
from pathlib import Path

from saved_projects import SECRETS, bambu_project, prusa_project

from sogo_cad import Design
from sogo_cad.cli import main
from sogo_cad.parameters.beds import PRINTERS


def initialised(*flags):
    Path("sogo.toml").unlink(missing_ok=True)
    assert main(["init", *map(str, flags)]) == 0
    return Design.load("sogo.toml").printer


def test_later_flag_wins_and_another_printer_unsets_the_files_machine(capsys):
    path = bambu_project(filament_type=["TPU", "PLA"])
    assert initialised("--set", "printer.nozzle=0.4", "--printer", path).nozzle == 0.6
    assert capsys.readouterr().err.count("TPU") == 1
    assert initialised("--printer", path, "--set", "printer.nozzle=0.5").nozzle == 0.5
    Path("sogo.toml").rename("old.toml")
    for first in (["--config", "old.toml"], ["--printer", path]):
        printer = initialised(*first, "--printer", "prusa-mini")
        assert (printer.print_bed, printer.speed_class) == (PRINTERS["prusa-mini"], "medium")
        assert (printer.project, printer.nozzle, printer.layer_height) == (None, 0.4, 0.2)
    Path("old.toml").write_text("[printer]\nnozzle = 0.6")  # the user's own choice stays
    assert initialised("--config", "old.toml", "--printer", "prusa-mini").nozzle == 0.6


def test_folder_gives_the_same_set_again_and_holds_no_secret(default_set):
    path = prusa_project(print_host=SECRETS[0], printhost_apikey=SECRETS[1], first_layer_height=0.2)
    assert main(["build", "--printer", str(path), "--out", "first"]) == 0
    path.unlink()
    shutil.move("first", "moved")
    assert main(["build", "--config", "moved/sogo.toml", "--out", "second"]) == 0
    assert Path("second/set.3mf").read_bytes() == Path("moved/set.3mf").read_bytes()
    with zipfile.ZipFile("moved/set.3mf") as file:
        contents = [file.read(name) for name in file.namelist()]
        config = file.read("Metadata/Slic3r_PE_model.config").decode()
    names = ("coupon-", "board", "token-ball", "token-nut", "case")
    assert sorted(names, key=config.index) == list(names)
    assert config.count('"object" key="name" value="token-ball"') == 1  # and not the spare
    contents += [file.read_bytes() for file in Path("moved").rglob("*") if file.is_file()]
    assert not any(secret.encode() in data for secret in SECRETS for data in contents)
    assert (
        main(["build", "--config", "moved/sogo.toml", "--out", "moved", "--printer", "generic"])
        == 0
    )
    assert not Path("moved/set.3mf").exists()


def test_printer_is_known_by_its_slicers_name_and_another_is_no_file(capsys):
    assert initialised("--printer", "Bambu Lab X1 Carbon").name == "bambu-x1c"
    assert initialised("--printer", "creality ender 3 v3 se").name == "ender-3-v3-se"
    assert main(["check", "--printer", "Prusa MK3.5S"]) == 2
    assert "is unknown" in (error := capsys.readouterr().err)
    assert "printer.bed" in error


def test_project_that_was_deleted_leads_to_a_build_without_it(capsys):
    path = bambu_project()
    bed = initialised("--printer", path).bed
    path.unlink()
    assert main(["build", "--only", "rules"]) == 2
    assert main(["build", "--only", "rules", *capsys.readouterr().err.split()[-2:]]) == 0
    assert Design.load("exports/sogo.toml").printer.bed == bed
