"""G-code of Bambu Studio, and of OrcaSlicer, which has the same keys and feature names."""

import math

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
    first_number,
    is_on,
    listed,
    numbers,
    points,
    seconds_in,
)

FEATURES = {
    b"Custom": Feature.CUSTOM,
    b"Outer wall": Feature.OUTER_WALL,
    b"Overhang wall": Feature.OVERHANG_WALL,
    b"Inner wall": Feature.INNER_WALL,
    b"Sparse infill": Feature.SPARSE_INFILL,
    b"Internal solid infill": Feature.SOLID_INFILL,
    b"Floating vertical shell": Feature.SOLID_INFILL,
    b"Top surface": Feature.SOLID_INFILL,
    b"Bottom surface": Feature.SOLID_INFILL,
    b"Bridge": Feature.SOLID_INFILL,
    b"Internal Bridge": Feature.SOLID_INFILL,
    b"Support": Feature.SUPPORT,
    b"Support interface": Feature.SUPPORT,
    b"Support transition": Feature.SUPPORT,
    b"Prime tower": Feature.WIPE_TOWER,
}
_ENDINGS = (b"; EXECUTABLE_BLOCK_END", b"; filament used")
FOR_BAMBU_PRINTERS = Comments(
    b"; CHANGE_LAYER", b"; FEATURE: ", FEATURES, b"; LINE_WIDTH: ", b"; LAYER_HEIGHT: ", _ENDINGS
)
FOR_OTHER_PRINTERS = Comments(
    b";LAYER_CHANGE", b";TYPE:", FEATURES, b";WIDTH:", b";HEIGHT:", _ENDINGS
)

_SHRINKAGE = ("filament_shrink", "filament_shrinkage_compensation_z")
CONTROLS: Controls = {
    Control.MIRROR: ("Mirror, in the object's right-click menu",),
    Control.SCALE: ("the Scale tool, and Filament > Shrinkage", *_SHRINKAGE),
    Control.XY_COMPENSATION: (
        "Quality > Precision > X-Y contour compensation",
        "xy_contour_compensation",
    ),
    Control.HOLE_COMPENSATION: (
        "Quality > Precision > X-Y hole compensation",
        "xy_hole_compensation",
    ),
    Control.INFILL: (
        "Strength > Sparse infill density and Sparse infill pattern",
        "sparse_infill_density",
        "sparse_infill_pattern",
    ),
    Control.WALLS: ("Strength > Wall loops", "wall_loops"),
    Control.LAYER_HEIGHT: (
        "Quality > Layer height, and the first layer's height",
        "layer_height",
        "initial_layer_print_height",
    ),
    Control.SUPPORTS: ("Support > Enable support", "enable_support"),
    Control.SURFACE: (
        "Others > Fuzzy Skin, and Quality > Precision > Resolution",
        "fuzzy_skin",
        "resolution",
    ),
    Control.SKIRT: ("Others > Skirt loops and Brim width",),
    Control.TOWER: ("the prime tower",),
    Control.VASE: ("Others > Spiral vase",),
    Control.SKINS: ("Strength > Top shell layers and Bottom shell layers",),
    Control.FLOW: ("the filament's Flow ratio", "filament_flow_ratio", "print_flow_ratio"),
    Control.TEMPERATURE: ("the filament's Print temperature",),
    Control.Z_OFFSET: ("the printer's Z offset", "z_offset"),
    Control.CUSTOM_CODE: ("the printer's Machine G-code, and any post-processing script",),
    Control.SWAP: ("Add Pause or Change Filament, on the preview's layer slider",),
}
_PATTERNS = {
    **dict.fromkeys(("zig-zag", "rectilinear", "alignedrectilinear", "line"), Pattern.LINES),
    **dict.fromkeys(("honeycomb", "3dhoneycomb"), Pattern.HONEYCOMB),
    **dict.fromkeys(("cubic", "gyroid", "triangles", "tri-hexagon"), Pattern.OTHER),
    "grid": Pattern.GRID,
}


def wrote(gcode: bytes) -> bool:
    return b"; FEATURE: Outer wall" in gcode or b";TYPE:Outer wall" in gcode


def read(gcode: bytes) -> Printout:
    text = ends(gcode)
    values = listed(text)
    comments = FOR_BAMBU_PRINTERS if FOR_BAMBU_PRINTERS.layer in gcode else FOR_OTHER_PRINTERS

    def after(label: str) -> str:
        return text.partition(label)[2].partition("\n")[0]

    time = after("total estimated time:") or after("; estimated printing time (normal mode) =")
    grams = after("; total filament weight [g] :") or after("; filament used [g] =")
    # Bambu Studio labels the volume as cm^3, but it is in mm³.
    volume = sum(numbers(after("; total filament volume [cm^3] :"))) / 1000
    used = numbers(after("\n; filament:"))  # the slots, from 1
    tool = int(min(max(used[0] - 1, 0), MAX_TOOL)) if len(used) == 1 else 0
    return Printout(
        read_program(gcode, comments, tool),
        _settings("Bambu Studio" if "; BambuStudio" in text else "OrcaSlicer", values),
        seconds_in(time),
        sum(numbers(grams)) or None,
        volume or sum(numbers(after("; filament used [cm3] ="))) or None,
    )


def _settings(slicer: str, values: dict[str, str]) -> StatedSettings:
    # A filament that does not shrink is given as 100 %.
    changed = values | {k: "" for k in _SHRINKAGE if set(numbers(values.get(k, ""))) == {100}}
    count = min(max(len(numbers(values.get("filament_diameter", ""))), 1), MAX_TOOL + 1)
    return StatedSettings(
        slicer,
        CONTROLS,
        changed,
        tuple(_filament(values, tool) for tool in range(count)),
        pattern=_PATTERNS.get(values.get("sparse_infill_pattern", ""), Pattern.UNKNOWN),
        infill_angle=first_number(values.get("infill_direction", ""), 45),
        combined_infill=is_on(values.get("infill_combination", "")),
        xy_moves_holes=False,
        bed=points(values.get("printable_area", "")),
        extruder_offset=next(iter(points(values.get("extruder_offset", ""))), (0, 0)),
        z_offset=first_number(values.get("z_offset", ""), 0),
    )


def _filament(values: dict[str, str], tool: int) -> Filament:
    def number(key: str, default: float) -> float:
        value = first_number(entry(values.get(key, ""), tool), default)
        return value if value >= 0.01 else default

    across, upwards = (100 / number(key, 100) for key in _SHRINKAGE)
    return Filament(
        math.pi / 4 * number("filament_diameter", 1.75) ** 2,
        number("filament_flow_ratio", 1) * number("print_flow_ratio", 1),
        (across, upwards),
        entry(values.get("filament_type", ""), tool),
        number("nozzle_temperature", 0) or None,
    )
