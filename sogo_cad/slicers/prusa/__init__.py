"""PrusaSlicer."""

from sogo_cad.slicers.interface import Slicer
from sogo_cad.slicers.prusa import gcode, threemf
from sogo_cad.slicers.prusa.config import PrusaConfig

SLICER = Slicer(
    id="prusa",
    name="PrusaSlicer",
    add_to_common_file=threemf.add_settings,
    add_to_own_file=threemf.add_objects,
    add_towers=threemf.add_towers,
    read_project=PrusaConfig.from_archive,
    config=PrusaConfig,
    wrote_gcode=gcode.wrote,
    read_gcode=gcode.read,
    export_menu="Export G-code",
)
