"""What a slicer's folder provides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sogo_cad.parameters.towers import Tower
from sogo_cad.plates import Item
from sogo_cad.slicers.config import Archive, Config
from sogo_cad.slicers.objects import PrintObject
from sogo_cad.slicers.package import Package
from sogo_cad.slicers.printout import Printout


@dataclass(frozen=True, kw_only=True)
class Slicer:
    id: str  # in file names and in stored settings
    name: str

    # Writing a plate. The common file has a mesh for each object already, by its id.
    add_to_common_file: Callable[[Package, Mapping[int, PrintObject]], None]
    add_to_own_file: Callable[[Package, Sequence[PrintObject]], None]
    add_towers: Callable[[Package, Sequence[Tower | None]], None] = lambda package, towers: None
    # Whether the common file would lose a setting of an item that has no accent and no supports.
    needs_own_file: Callable[[Item], bool] = lambda item: False

    # Reading a project, or None if it is another slicer's. `config` also writes set.3mf.
    read_project: Callable[[Archive], Config | None]
    config: type[Config] | None = None

    # Reading G-code. The printout has the slicer's menu names.
    wrote_gcode: Callable[[bytes], bool]
    read_gcode: Callable[[bytes], Printout]
    export_menu: str  # how a user gets the G-code
