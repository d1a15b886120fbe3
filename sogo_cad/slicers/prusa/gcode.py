"""G-code of PrusaSlicer, which ends in its whole configuration."""

import math

from sogo_cad.slicers.config import SettingsError, read_number, read_points
from sogo_cad.slicers.firmware import MAX_TOOL
from sogo_cad.slicers.gcode import Comments, read_program
from sogo_cad.slicers.moves import Feature
from sogo_cad.slicers.printout import (
    Control,
    Controls,
    Filament,
    Pattern,
    Printout,
    StatedSettings,
    ends,
    entry,
    listed,
    numbers,
    seconds_in,
)
from sogo_cad.slicers.prusa.config import LAYER_KEYS, PrusaConfig

COMMENTS = Comments(
    b";LAYER_CHANGE",
    b";TYPE:",
    {
        b"Custom": Feature.CUSTOM,
        b"External perimeter": Feature.OUTER_WALL,
        b"Overhang perimeter": Feature.OVERHANG_WALL,
        b"Perimeter": Feature.INNER_WALL,
        b"Internal infill": Feature.SPARSE_INFILL,
        b"Solid infill": Feature.SOLID_INFILL,
        b"Top solid infill": Feature.SOLID_INFILL,
        b"Bridge infill": Feature.SOLID_INFILL,
        b"Support material": Feature.SUPPORT,
        b"Support material interface": Feature.SUPPORT,
        b"Wipe tower": Feature.WIPE_TOWER,
    },
    b";WIDTH:",
    b";HEIGHT:",
    (b"; filament used", b"; prusaslicer_config"),
)

_SHRINKAGE = ("filament_shrinkage_compensation_xy", "filament_shrinkage_compensation_z")
CONTROLS: Controls = {
    Control.MIRROR: ("Mirror, in the object's right-click menu",),
    Control.SCALE: (
        "the object's Scale factors, and Filaments > Advanced > Shrinkage compensation",
        *_SHRINKAGE,
    ),
    Control.XY_COMPENSATION: (
        "Print Settings > Advanced > XY Size Compensation",
        "xy_size_compensation",
    ),
    Control.INFILL: (
        "Print Settings > Infill > Fill density and Fill pattern",
        "fill_density",
        "fill_pattern",
        "infill_only_where_needed",
    ),
    Control.WALLS: ("Print Settings > Layers and perimeters > Perimeters", "perimeters"),
    Control.LAYER_HEIGHT: (
        "Print Settings > Layers and perimeters > Layer height and First layer height",
        *LAYER_KEYS,
    ),
    Control.SUPPORTS: (
        "Print Settings > Support material > Generate support material",
        "support_material",
    ),
    Control.SURFACE: (
        "Print Settings > Layers and perimeters > Fuzzy Skin, and Advanced > Slice resolution and "
        "G-code resolution",
        "fuzzy_skin",
        "resolution",
        "gcode_resolution",
        "gcode_substitutions",
    ),
    Control.SKIRT: ("Print Settings > Skirt and brim", "min_skirt_length", "brim_width"),
    Control.TOWER: ("the wipe tower", "wipe_tower"),
    Control.VASE: ("Print Settings > Layers and perimeters > Spiral vase",),
    Control.SKINS: ("Print Settings > Layers and perimeters > Solid layers",),
    Control.FLOW: ("Filaments > Extrusion multiplier", "extrusion_multiplier"),
    Control.TEMPERATURE: ("Filaments > Temperature",),
    Control.Z_OFFSET: ("Printers > General > Z offset", "z_offset"),
    Control.CUSTOM_CODE: ("Printers > Custom G-code, and any post-processing script",),
    Control.SWAP: ("Add color change, on the preview's layer slider",),
}
_PATTERNS = {
    **dict.fromkeys(("rectilinear", "alignedrectilinear", "line", "zigzag"), Pattern.LINES),
    **dict.fromkeys(("honeycomb", "3dhoneycomb"), Pattern.HONEYCOMB),
    "grid": Pattern.GRID,
    "": Pattern.UNKNOWN,
}


def wrote(gcode: bytes) -> bool:
    return b";TYPE:External perimeter" in gcode


def read(gcode: bytes) -> Printout:
    values = listed(ends(gcode))
    try:
        settings = stated_settings(PrusaConfig({**values}))
    except SettingsError:  # the moves can be measured without the list of settings
        settings = stated_settings(PrusaConfig({}))
    grams, volume = (numbers(values.get(f"filament used [{unit}]", "")) for unit in ("g", "cm3"))
    seconds = seconds_in(values.get("estimated printing time (normal mode)", ""))
    program = read_program(gcode, COMMENTS)
    return Printout(program, settings, seconds, sum(grams) or None, sum(volume) or None)


def stated_settings(config: PrusaConfig) -> StatedSettings:
    """Raises SettingsError."""
    count = min(max(len(config.entries("filament_diameter")), 1), MAX_TOOL + 1)
    (offset,) = read_points("extruder_offset", config.entry("extruder_offset").strip() or "0x0")
    return StatedSettings(
        "PrusaSlicer",
        CONTROLS,
        {key: config.text(key) for key in config.values},
        tuple(_filament(config, tool) for tool in range(count)),
        pattern=_PATTERNS.get(config.entry("fill_pattern"), Pattern.OTHER),
        infill_angle=config.amount("fill_angle", 45),
        combined_infill=config.amount("infill_every_layers", 1) > 1,
        bed=tuple(config.outline),
        extruder_offset=offset,
        z_offset=config.amount("z_offset", 0),
    )


def _filament(config: PrusaConfig, tool: int) -> Filament:
    def number(key: str, default: float) -> float:
        text = entry(config.text(key), tool).removesuffix("%")
        return read_number(key, text) if text else default

    area = math.pi / 4 * max(number("filament_diameter", 1.75), 0.1) ** 2
    across, upwards = (100 / max(100 - number(key, 0), 1) for key in _SHRINKAGE)
    return Filament(
        1 if config.is_on("use_volumetric_e") else area,
        max(number("extrusion_multiplier", 1), 0.1),
        (across, upwards),
        entry(config.text("filament_type"), tool),
        number("temperature", 0) or None,
    )
