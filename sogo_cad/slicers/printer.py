"""The keys of [printer] that a slicer's settings give."""

import re
from typing import Any

from sogo_cad.parameters.beds import NAMED_PRINTERS, Bed
from sogo_cad.parameters.printer import MATERIALS, MAX_EXCLUDED
from sogo_cad.parameters.values import MAX_BED, MIN_BED
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.problems import Problem
from sogo_cad.slicers.config import Config, SettingsError, read_number, read_points
from sogo_cad.slicers.outlines import covering_rectangles, inner_rectangle
from sogo_cad.text import printable

# mm/s² while printing. Profiles give an Ender-3 500, an MK3S 1000, and an MK4S 4000.
MEDIUM_ACCELERATION, FAST_ACCELERATION = 800, 3000


def printer_keys(config: Config) -> dict[str, Any]:
    """What the file does not say is left out, and so stays as it is in the design."""
    if config.text("printer_technology").upper() == "SLA":
        raise SettingsError("is for a resin printer, and the set is made for filament printers")
    name = _printer_name(config)
    bed = _bed(config, name)
    keys = {
        "name": name or "generic",
        "bed": [bed.width, bed.depth, bed.height],
        "origin": list(bed.origin),
        "excluded": [list(area) for area in bed.excluded],
        "speed": _speed(config),
        "max_layer_height": max_layer_height(config),
        "material": filament_material(config, 0),
        **_nozzle_and_layers(config),
    }
    return {key: value for key, value in keys.items() if value is not None}


def setting_warnings(config: Config) -> list[str]:
    warnings: list[str] = []
    if (types := config.entries("filament_type")) and not filament_material(config, 0):
        cause = (
            f"Your project has {printable(types[0][:20])} as its first filament, and the simulator "
            f"knows only {', '.join(MATERIALS).upper()}. So <printer.material> was left as it is."
        )
        warnings.append(Problem(cause, ["printer.material"]))
    if len(set(config.entries("nozzle_diameter"))) > 1:
        warnings.append(
            "Your project has nozzles of different sizes. The set is made for the first."
        )
    return warnings


def max_layer_height(config: Config) -> float | None:
    """To slicers, 0 means three quarters of the nozzle, which is the most that we use."""
    if (stated := config.number("max_layer_height")) is None:
        return None
    limits = PARAMETERS["printer.max_layer_height"].limits
    assert limits
    return min(max(stated or limits[1], limits[0]), limits[1])


def filament_material(config: Config, index: int) -> str | None:
    """One of MATERIALS, also for a blend such as PETG-CF. None for others, and for supports."""

    def entry(key: str) -> str:
        entries = config.entries(key) or [""]
        return entries[index if index < len(entries) else 0]

    if "1" in (entry("filament_is_support"), entry("filament_soluble")):
        return None
    base = re.split("[^a-z]", entry("filament_type").lower())[0]
    base = "petg" if entry("filament_type") == "PET" else base  # older Prusa profiles
    return base if base in MATERIALS else None


def _parent_preset(config: Config) -> tuple[str, str]:
    """The model and the nozzle in a name such as "Bambu Lab P1S 0.4 nozzle"."""
    match = re.fullmatch(r"(.+) \(?(\d\.\d+) nozzle\)?", config.text("inherits")[:100])
    return (match[1], match[2]) if match else ("", "")


def _printer_name(config: Config) -> str | None:
    model = config.text("printer_model") or _parent_preset(config)[0]
    return next((name for name, known in NAMED_PRINTERS.items() if model in known.models), None)


def _bed(config: Config, name: str | None) -> Bed:
    """An exported preset holds only what differs from its parent: the named printer fills in."""
    known = NAMED_PRINTERS[name or "generic"].bed
    if outline := config.outline:
        # With two nozzles, each reaches only a part of the bed.
        key = "extruder_printable_area"
        reaches = config.values.get(key, [])
        outlines = [read_points(key, text) for text in reaches[:8] if isinstance(reaches, list)]
        areas = [inner_rectangle(points) for points in (outline, *outlines) if points]
        lefts, fronts, rights, backs = zip(*areas, strict=True)
        left, front, right, back = max(lefts), max(fronts), min(rights), min(backs)
    elif name and not config.is_complete:
        left, front = known.origin
        right, back = left + known.width, front + known.depth
    else:
        raise SettingsError("does not give the size of a printer's bed")
    heights = [config.number(config.keys.bed_height) or known.height]
    key = "extruder_printable_height"
    heights += [read_number(key, text) for text in config.entries(key) if text not in ("", "nil")]
    height = min(MAX_BED, *(height for height in heights if height))
    width, depth, height = (round(side, 2) for side in (right - left, back - front, height))
    if not all(MIN_BED <= side <= MAX_BED for side in (width, depth, height)):
        raise SettingsError(
            f"has a bed of {Bed(width, depth, height)}, and each side must be {MIN_BED} to "
            f"{MAX_BED} mm"
        )
    key, excluded = "bed_exclude_area", list(known.excluded)
    if key in config.values or config.is_complete:
        excluded = covering_rectangles(read_points(key, config.text(key)))
    if config.text("enable_wrapping_detection") == "1":  # the nozzle is probed there
        probed = read_points("wrapping_exclude_area", config.text("wrapping_exclude_area"))
        excluded += covering_rectangles(probed)
    if len(excluded) > MAX_EXCLUDED:
        raise SettingsError(f"has more than {MAX_EXCLUDED} areas in {key}")
    return Bed(width, depth, height, (round(left, 2), round(front, 2)), tuple(excluded))


def _speed(config: Config) -> str | None:
    """From the fastest that the print settings ask for, as far as the machine's limits allow."""
    keys = ("default_acceleration", "infill_acceleration", "sparse_infill_acceleration")
    asked = max(0 if "%" in config.text(key) else config.number(key) or 0 for key in keys)
    limits = []
    if config.text("machine_limits_usage") != "ignore":
        limits = [config.number(f"machine_max_acceleration_{end}") for end in ("x", "extruding")]
    acceleration = min((value for value in (asked, *limits) if value), default=None)
    if acceleration is None:
        return None
    if acceleration >= FAST_ACCELERATION:
        return "fast"
    return "medium" if acceleration >= MEDIUM_ACCELERATION else "slow"


def _nozzle_and_layers(config: Config) -> dict[str, float]:
    first_key = config.keys.first_layer_height
    nozzle, layer, first = map(config.number, ("nozzle_diameter", "layer_height", first_key))
    if nozzle is None and (inherited := _parent_preset(config)[1]):
        nozzle = float(inherited)
    if first is not None and config.text(first_key).endswith("%"):  # in older profiles
        first = None if layer is None else round(layer * first / 100, 4)
    found = {}
    for key, value in (("nozzle", nozzle), ("layer_height", layer), ("first_layer_height", first)):
        if value is not None:
            parameter = PARAMETERS[f"printer.{key}"]
            assert parameter.limits
            if not parameter.limits[0] <= value <= parameter.limits[1]:
                what = key.replace("_", " ")
                raise SettingsError(
                    f"has a {what} of {value:g} mm, and the set needs {parameter.range}"
                )
            found[key] = value
    return found
