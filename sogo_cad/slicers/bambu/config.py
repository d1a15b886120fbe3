"""The projects and presets of Bambu Studio and OrcaSlicer, whose settings are JSON."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Self

from sogo_cad.parameters.beds import Point
from sogo_cad.parameters.changers import AMS, TOOL_CHANGER, TWO_NOZZLES, Changer
from sogo_cad.parameters.printer import Printer
from sogo_cad.parameters.towers import BAMBU_CORNER, PRIME_VOLUME, TowerRule, bambu_rule
from sogo_cad.slicers.bambu.threemf import add_plates
from sogo_cad.slicers.config import (
    Archive,
    Config,
    Keys,
    ProjectPlate,
    Values,
    read_json,
    read_values,
)
from sogo_cad.slicers.package import Package

MEMBER = "Metadata/project_settings.config"
MAX_NOZZLES = 16
FILAMENT_SECTION = 2.4  # mm²
FLUSH_VOLUME = "400"  # mm³ between new colours. The slicers work out their own on request

# The settings that have an entry for each filament. The slicers fill any that this misses with
# the first filament's.
_FILAMENT_KEY = re.compile(
    r"filament|fan|_plate_temp|nozzle_temperature|chamber_|^slow_down_(for|layer|min)|pressure_adv"
    r"|^adaptive_pressure|^(hole|counter)_(coef|limit)_|^cooling_(perimeter|slowdown)|_when_ec$"
    r"|slow_down_(for_cooling_on|outer)|^(activate_air_filtration|circle_compensation_speed"
    r"|diameter_limit|idle_temperature|impact_strength_z|overhang_threshold_participating_cooling"
    r"|override_process_overhang_speed|pellet_flow_coefficient|required_nozzle_HRC"
    r"|temperature_vitrification|volumetric_speed_coefficients)"
)
_PRINTER_KEYS = ("default_filament_profile", "unprintable_filament_types")


class BambuConfig(Config):
    slicer = "bambu"
    keys = Keys(
        bed_outline="printable_area",
        bed_height="printable_height",
        first_layer_height="initial_layer_print_height",
        filaments="filament_colour",
        switched_off={
            "enable_support": ("supports", "0"),
            "print_sequence": ("printing by object", "by layer"),
            "spiral_mode": ("vase mode", "0"),
            "fuzzy_skin": ("fuzzy skin", "none"),
        },
    )
    max_plates = 36

    @classmethod
    def from_archive(cls, archive: Archive) -> Self | None:
        if MEMBER not in archive:
            return None
        return cls(read_values(read_json(archive.text(MEMBER))), archive.stamp())

    @classmethod
    def from_text(cls, text: str) -> Self | None:
        return cls(read_values(read_json(text))) if text.lstrip().startswith("{") else None

    @property
    def is_complete(self) -> bool:
        """Bambu Studio reads the settings only from a file that is stamped as its own."""
        is_project = "Application" in self.stamp and bool(self.text("filament_settings_id"))
        return is_project and super().is_complete

    @property
    def can_add_filaments(self) -> bool:
        """A Bambu Lab printer asks which spool to use for each."""
        return self.text("printer_model").startswith("Bambu Lab")

    def has_effect(self, key: str) -> bool:
        return self.text(key) != "disabled_fuzzy"

    @property
    def tower_causes(self) -> dict[str, tuple[str, str]]:
        causes = {
            "timelapse_type": ("smooth timelapse", "0"),
            "enable_wrapping_detection": ("clumping detection", "0"),
        }
        return {} if self.text("enable_prime_tower") == "0" else self.switched_on(causes)

    def without_mixed_filaments(self) -> Self:
        mixed = dict(enumerate(self.entries("filament_is_mixed")))
        plain = [slot for slot in range(self.filament_count) if mixed.get(slot) != "1"]
        if len(plain) in (0, self.filament_count):
            return self
        return replace(self, values=_of_filaments(self, plain) | _flush_volumes(self, {}, plain))

    def tower_rules(self, printer: Printer) -> tuple[TowerRule, ...]:
        if self.text("enable_prime_tower") == "0":
            return ()
        rule = bambu_rule(printer.name, printer.print_bed, printer.layer_height)
        volume = self.largest("filament_prime_volume", self.largest("prime_volume", PRIME_VOLUME))
        if len(self.entries("nozzle_diameter")) > 1:
            volume = 2 * volume + FILAMENT_SECTION * self.largest("filament_change_length", 10)
        elif self.text("purge_in_prime_tower") == "1" and not self.can_add_filaments:
            volume += float(FLUSH_VOLUME) * self.largest("flush_multiplier", 1)
        spacing = self.largest("wipe_tower_extra_spacing", 150)  # OrcaSlicer's name for the gap
        area = volume * self.largest("prime_tower_infill_gap", spacing) / 100 / printer.layer_height
        is_square = self.text("prime_tower_rib_wall") == "1"
        is_square |= self.text("wipe_tower_wall_type") == "rib"
        rule = replace(
            rule,
            corner=(
                0 if self.text("printer_structure") == "i3" else rule.corner[0],
                rule.corner[1],
            ),
            area=area,
            width=None if is_square else self.largest("prime_tower_width", 35),
            brim=self.largest("prime_tower_brim_width", rule.brim),
            movable=True,
            always=bool(self.tower_causes),
        )
        return (rule,)

    def changer(self, usual: Changer | None) -> Changer | None:
        if self.filament_count < 2 and not self.can_add_filaments:
            return None
        prime = self.largest("filament_prime_volume", self.largest("prime_volume", PRIME_VOLUME))
        is_tall = bool(self.tower_causes)
        prime *= self.text("enable_prime_tower") != "0"
        if len(self.entries("nozzle_diameter")) > 1:
            kind = TWO_NOZZLES if self.can_add_filaments else TOOL_CHANGER
            keys = "machine_switch_extruder_time", "machine_tool_change_time"
            ramming = FILAMENT_SECTION * self.largest("filament_change_length", 0)
            loading = max(self.largest(key, 0) for key in keys) or kind.loading
            return replace(kind, loading=loading, prime=prime + ramming, tower_to_the_top=is_tall)
        # The set's colours replace the project's, and so do the volumes between them.
        purge = float(FLUSH_VOLUME) * self.largest("flush_multiplier", 1)
        kind = usual if usual and usual.purge else AMS
        loading = sum(self.largest(f"machine_{way}_filament_time", 0) for way in ("load", "unload"))
        return replace(
            kind,
            loading=loading or kind.loading,
            prime=prime,
            purge=max(purge - FILAMENT_SECTION * self.largest("grab_length", 0), 0),
            tower_to_the_top=is_tall,
            into_any_infill=self.text("flush_into_infill") == "1",
        )

    def with_filaments(self, colors: Mapping[int, str], sources: Sequence[int]) -> Values:
        values = _of_filaments(self, sources)
        for key in ("filament_colour", "filament_multi_colour"):
            if key in values:
                old = dict(enumerate(self.entries(key)))
                values[key] = [colors.get(slot, old.get(slot, "")) for slot in range(len(sources))]
        return values | _flush_volumes(self, colors, sources)

    def plate_offsets(self, width: float, depth: float, count: int) -> list[Point]:
        columns = math.ceil(math.sqrt(count))
        step_x, step_y = 1.2 * int(width), -1.2 * int(depth)
        return [(step_x * (i % columns), step_y * (i // columns)) for i in range(count)]

    def write_project(self, package: Package, plates: Sequence[ProjectPlate]) -> list[str]:
        add_plates(package, {plate.name: plate.objects for plate in plates})
        package.metadata["BambuStudio:3mfVersion"] = "1"
        # The slicer moves the usual corner onto the bed, should a plate get a tower later.
        corners = [(p.tower.x, p.tower.y) if p.tower else BAMBU_CORNER for p in plates]
        values = self.values | {
            "wipe_tower_x": [f"{x:g}" for x, _ in corners],
            "wipe_tower_y": [f"{y:g}" for _, y in corners],
            "wipe_tower_rotation_angle": "0",
        }
        package.members[MEMBER] = json.dumps(values, indent=4) + "\n"
        return []


def _of_filaments(config: Config, chosen: Sequence[int]) -> Values:
    """With these of its filaments, which count from 0 and may come more than once."""
    count, values = config.filament_count, dict(config.values)
    # Some settings have an entry for each kind of nozzle. This says whose each entry is.
    owners = config.entries("filament_self_index")
    variants = [[i for i, owner in enumerate(owners) if owner == str(f + 1)] for f in chosen]
    for key, value in config.values.items():
        if isinstance(value, str) or key in _PRINTER_KEYS or not value:
            continue
        if key in ("inherits_group", "different_settings_to_system") and len(value) == count + 2:
            # The print settings come first, then the filaments, then the printer.
            values[key] = [value[0], *(value[f + 1] for f in chosen), value[-1]]
        elif key == "filament_self_index":
            values[key] = [str(number) for number, rows in enumerate(variants, 1) for _ in rows]
        elif _FILAMENT_KEY.search(key) or key == "flush_volumes_vector":
            if len(value) == len(owners) and key != "flush_volumes_vector":
                values[key] = [value[row] for rows in variants for row in rows]
            elif len(value) % count == 0:
                size = len(value) // count
                values[key] = [value[f * size + i] for f in chosen for i in range(size)]
    return values


def _flush_volumes(config: Config, colors: Mapping[int, str], sources: Sequence[int]) -> Values:
    """A square table for each nozzle. What was worked out for other colours no longer holds."""
    old, old_count = config.entries("flush_volumes_matrix"), config.filament_count
    tables, rest = divmod(len(old), old_count**2)

    def volume(table: int, before: int, after: int) -> str:
        if before == after:
            return "0"
        if rest or before in colors or after in colors:
            return FLUSH_VOLUME
        return old[(table * old_count + sources[before]) * old_count + sources[after]]

    if not old:
        return {}
    slots, tables = range(len(sources)), 1 if rest else min(tables, MAX_NOZZLES)
    matrix = [volume(table, a, b) for table in range(tables) for a in slots for b in slots]
    return {"flush_volumes_matrix": matrix}
