"""G-code of Cura. It states neither the width nor the height of a line, so both are worked out."""

import math
import re
from dataclasses import replace

import numpy as np

from sogo_cad.slicers.gcode import Comments, read_program
from sogo_cad.slicers.moves import Feature, Moves
from sogo_cad.slicers.printout import (
    Control,
    Controls,
    Filament,
    Pattern,
    Printout,
    StatedSettings,
    ends,
    first_number,
    is_on,
)

COMMENTS = Comments(
    b";LAYER:",
    b";TYPE:",
    {
        b"CUSTOM": Feature.CUSTOM,
        b"WALL-OUTER": Feature.OUTER_WALL,
        b"WALL-INNER": Feature.INNER_WALL,
        b"FILL": Feature.SPARSE_INFILL,
        b"SKIN": Feature.SOLID_INFILL,
        b"SUPPORT": Feature.SUPPORT,
        b"SUPPORT-INTERFACE": Feature.SUPPORT,
        b"PRIME-TOWER": Feature.WIPE_TOWER,
    },
    endings=(b";End of Gcode",),
)
CONTROLS: Controls = {
    Control.MIRROR: ("the Mirror tool",),
    Control.SCALE: (
        "the Scale tool, and Material > Scaling Factor Shrinkage Compensation",
        "material_shrinkage_percentage",
        "material_shrinkage_percentage_xy",
    ),
    Control.XY_COMPENSATION: ("Walls > Horizontal Expansion", "xy_offset"),
    Control.HOLE_COMPENSATION: ("Walls > Hole Horizontal Expansion", "hole_xy_offset"),
    Control.INFILL: (
        "Infill > Infill Density and Infill Pattern",
        "infill_sparse_density",
        "infill_pattern",
    ),
    Control.WALLS: ("Walls > Wall Line Count", "wall_line_count", "wall_thickness"),
    Control.LAYER_HEIGHT: (
        "Quality > Layer Height and Initial Layer Height",
        "layer_height",
        "layer_height_0",
        "adaptive_layer_height_enabled",
    ),
    Control.SUPPORTS: ("Support > Generate Support", "support_enable"),
    Control.SURFACE: (
        "Experimental > Fuzzy Skin, and Mesh Fixes > Maximum Deviation",
        "magic_fuzzy_skin_enabled",
        "meshfix_maximum_deviation",
    ),
    Control.SKIRT: ("Build Plate Adhesion",),
    Control.TOWER: ("the prime tower",),
    Control.VASE: ("Special Modes > Spiralize Outer Contour",),
    Control.SKINS: ("Top/Bottom > Top Layers and Bottom Layers",),
    Control.FLOW: ("Material > Flow", "material_flow"),
    Control.TEMPERATURE: ("Material > Printing Temperature and Build Plate Temperature",),
    Control.Z_OFFSET: ("the Z Offset plugin",),
    Control.CUSTOM_CODE: ("Machine Settings > Start G-code, and Extensions > Post Processing",),
    Control.SWAP: ("Extensions > Post Processing > Filament Change",),
}
_PATTERNS = {"lines": Pattern.LINES, "zigzag": Pattern.LINES, "grid": Pattern.GRID}
# mm³ for a unit of E: the two sizes of filament, and printers that count in mm³.
_FEED_VOLUMES = (math.pi / 4 * 1.75**2, math.pi / 4 * 2.85**2, 1.0)
# UltiMaker's profiles make up for shrinkage with 100.2 to 100.5 %, which the G-code does not state.
ULTIMAKER_SCALE = 100.4
MAX_FIRST_LAYER = 0.55  # mm


def wrote(gcode: bytes) -> bool:
    return b";TYPE:WALL-OUTER" in gcode


def read(gcode: bytes) -> Printout:
    """The file does not name the filament's size: it is the one that makes the walls touch."""
    text = ends(gcode)
    values = _changed_settings(text)
    raft_layers = gcode.count(b";LAYER:-", 0, max(gcode.find(b";LAYER:0"), 0))
    program = read_program(gcode, COMMENTS)
    moves = _with_heights(program.moves, raft_layers)
    # Cura's lines are rectangles in section.
    section = moves.feed / np.maximum(moves.lengths * moves.height, 1e-9)
    outer = section[moves.feature == Feature.OUTER_WALL]
    usual = float(np.median(outer)) if len(outer) else 1.0
    moves = replace(moves, width=np.minimum(section, 3 * usual))
    volume = _feed_volume(moves)
    flow = min(max(first_number(values.get("material_flow", ""), 100) / 100, 0.5), 2)
    moves = replace(moves, width=moves.width * volume / flow)

    across = upwards = first_number(values.get("material_shrinkage_percentage", ""), 100)
    if across == 100 and ";target_machine.name:ultimaker" in text.lower():
        across = ULTIMAKER_SCALE
    enlargement = (
        first_number(values.get("material_shrinkage_percentage_xy", ""), across) / 100,
        first_number(values.get("material_shrinkage_percentage_z", ""), upwards) / 100,
    )
    settings = StatedSettings(
        "Cura",
        CONTROLS,
        values,
        (Filament(volume, flow, enlargement),),
        pattern=_PATTERNS.get(values.get("infill_pattern", ""), Pattern.UNKNOWN),
        combined_infill=is_on(values.get("infill_sparse_thickness", "")),
        round_lines=False,
        states_widths=False,
    )
    # The totals in the header are placeholders unless Cura's window has filled them in.
    times = re.findall(r";TIME_ELAPSED:([0-9]{1,9})", text)
    seconds = int(times[-1]) if times else None
    total = float(moves.feed.sum()) * volume / 1000
    return Printout(replace(program, moves=moves), settings, seconds, None, total)


def _feed_volume(moves: Moves) -> float:
    """The one with which the outer wall is as wide as its distance from the next.

    `moves` have their feed for a unit of length and height in place of their width.
    """
    import shapely  # here, as every command loads this module

    is_inner = moves.feature == Feature.INNER_WALL
    fullest = np.bincount(moves.layer, moves.lengths * is_inner, minlength=1).argmax()
    layer = moves[moves.layer == fullest]
    inner, outer = layer.of(Feature.INNER_WALL), layer.of(Feature.OUTER_WALL)
    if not len(inner) or not len(outer):
        return _FEED_VOLUMES[0]  # a single wall shows nothing, so it is the usual filament
    lines = shapely.STRtree(shapely.linestrings(np.stack([outer.start, outer.end], axis=1)))
    points, _ = inner.points(max(float(inner.lengths.sum()) / 200, 0.1))
    gaps = lines.query_nearest(shapely.points(points), return_distance=True)[1]
    spacing = max(float(np.quantile(gaps, 0.15)), 0.01)  # the other walls lie further in
    section = float(np.average(outer.width, weights=outer.lengths + 1e-9))
    return min(_FEED_VOLUMES, key=lambda volume: abs(math.log(volume * section / spacing)))


def _changed_settings(footer: str) -> dict[str, str]:
    """Cura's window appends those that differ from the printer's profile, in escaped pieces."""
    text = "".join(re.findall(r"^;SETTING_3 (.*)", footer, re.MULTILINE))
    pairs = (line.partition(" = ") for line in text.split("\\\\n"))
    return {key: value for key, equals, value in pairs if equals}


def _with_heights(moves: Moves, raft_layers: int) -> Moves:
    """Each layer is as high as its step from the one before, unless that step is out of line."""
    numbers, index = np.unique(moves.layer, return_inverse=True)
    tops = np.zeros(len(numbers))
    np.maximum.at(tops, index, np.where(moves.feature == Feature.CUSTOM, 0, moves.z))
    steps = np.diff(tops, prepend=0)
    heights = np.where(steps > 0, steps, tops)  # one at a time, each part starts from the bed
    first = int(np.searchsorted(numbers, raft_layers + 1))
    if len(numbers) > first + 2:
        padded = np.pad(heights[first:], 3, "reflect")
        usual = np.median(np.lib.stride_tricks.sliding_window_view(padded, 7), axis=1)
        is_odd = (heights[first:] > 1.6 * usual) | (heights[first:] < 0.4 * usual)
        is_start = heights[first:] == tops[first:]  # a first layer may well be thicker
        is_odd &= ~is_start | (heights[first:] > MAX_FIRST_LAYER)
        heights[first:] = np.where(is_odd, usual, heights[first:])
    if raft_layers and first + 2 < len(numbers):
        # The first layer is dropped from above the raft, and the second is pressed into it.
        heights[first + 1] = heights[first + 2]
        tops[first] = tops[first + 1] - heights[first + 1]
        walls = [moves[index == n].of(Feature.OUTER_WALL) for n in (first, first + 1)]
        if all(map(len, walls)):
            lower, upper = (w.feed.sum() / max(w.lengths.sum(), 1e-9) for w in walls)
            heights[first] = round(heights[first + 1] * min(lower / upper, 10), 2)
        moves = replace(moves, z=np.where(index == first, tops[first], moves.z))
    return replace(moves, height=heights[index].round(4))
