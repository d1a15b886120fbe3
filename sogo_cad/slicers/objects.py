"""A plate's item as slicers see it: its volumes, filaments and height ranges."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.triangles import Floats
from sogo_cad.parts.printing import Zone
from sogo_cad.parts.swap import Swap
from sogo_cad.plates import Item, pose
from sogo_cad.slicers.package import xml_document

Options = dict[str, str]  # by a slicer's keys


@dataclass(frozen=True)
class Volume:
    name: str
    mesh: Mesh
    filament: int | None = None  # from 1. None is the object's own
    blocks_supports: bool = False


@dataclass(frozen=True)
class PrintObject:
    """An item with its filaments, which count from 1, on a bed that lies at `offset`."""

    item: Item
    filament: int = 1
    accent_filament: int = 2
    offset: tuple[float, float] = (0, 0)

    @property
    def poses(self) -> list[Floats]:
        return [pose(*self.offset, 0) @ on_bed for on_bed in self.item.poses]

    @property
    def swap(self) -> Swap | None:
        """With its accent as a volume of its own, it needs none."""
        return None if self.item.accent else self.item.swap

    def settings(self, compensations: Iterable[str], supports: Options, purge: str) -> Options:
        """In the words that PrusaSlicer and Bambu Studio share, and `supports` if it needs them.

        `compensations` would move its walls, and so change the fit. `purge` sends that into infill.
        """
        settings = {
            "name": self.item.name,
            "extruder": str(self.filament),
            "layer_height": f"{self.item.zones[-1].layer_height:g}",
            "seam_position": "aligned",
            **dict.fromkeys(compensations, "0"),
        }
        if self.item.accent and self.item.takes_purge:
            settings[purge] = "1"
        if self.item.brim:
            settings |= {"brim_type": "outer_only", "brim_width": f"{self.item.brim:g}"}
        return settings | supports if self.item.support_blocker else settings

    @property
    def volumes(self) -> list[Volume]:
        item = self.item
        volumes = [Volume(item.name, item.mesh)]
        if item.accent:
            volumes = [
                Volume(item.name, item.accent.main, self.filament),
                Volume(f"{item.name} accent", item.accent.mesh, self.accent_filament),
            ]
        if item.support_blocker:
            blocker = _above_bed(item.support_blocker)
            volumes.append(Volume("support blocker", blocker, blocks_supports=True))
        return volumes


def _above_bed(mesh: Mesh) -> Mesh:
    """Cura can lift a whole group until its lowest mesh rests on the bed."""
    if mesh.bounds[0, 2] >= 0:
        return mesh
    return Mesh.of(mesh.manifold.trim_by_plane((0, 0, 1), 0))


def zone_heights(item: Item) -> list[tuple[float, float, Zone]]:
    """The bottom and top of each zone that the item reaches."""
    tops = [min(zone.top, item.mesh.extents[2]) for zone in item.zones]
    spans = zip([0, *tops], tops, item.zones, strict=False)
    return [(bottom, top, zone) for bottom, top, zone in spans if bottom < top]


@dataclass(frozen=True)
class ZoneNames:
    """What a slicer calls the settings of a zone."""

    infill: str
    walls: str
    skin_layers: tuple[str, str]  # top and bottom
    skin_thickness: tuple[str, str]
    solid_below_area: str
    line_widths: tuple[str, str]
    rectilinear: Options

    def settings(self, zone: Zone) -> Options:
        settings = {
            # A range is not listed without an extruder (0 is the object's), and crashes
            # PrusaSlicer without a layer height.
            "extruder": "0",
            "layer_height": f"{zone.layer_height:g}",
            self.infill: f"{zone.infill:g}%",
            self.walls: str(zone.walls),
            self.solid_below_area: "0",  # or thin poles print solid
        }
        for side, skin in enumerate((zone.top_skin, zone.bottom_skin)):
            settings[self.skin_layers[side]] = str(math.ceil(skin / zone.layer_height - 1e-6))
            settings[self.skin_thickness[side]] = f"{skin:g}"
        if zone.line_width:
            settings |= dict.fromkeys(self.line_widths, f"{zone.line_width:g}")
        if zone.rectilinear:
            settings |= self.rectilinear
        return settings


def height_ranges(items: Iterable[Item], names: ZoneNames) -> str:
    """The only settings that Bambu Studio keeps when it imports geometry alone.

    `items` has an entry for each of the slicer's objects: ranges go by position, not by id.
    """
    lines = []
    for position, item in enumerate(items, 1):
        lines.append(f'<object id="{position}">')
        for bottom, top, zone in zone_heights(item):
            options = names.settings(zone)
            lines.append(f'<range min_z="{bottom:g}" max_z="{top:g}">')
            lines += [f'<option opt_key="{key}">{value}</option>' for key, value in options.items()]
            lines.append("</range>")
        lines.append("</object>")
    return xml_document("objects", lines)
