"""Cura's layout: settings on each mesh, and a group for an object of several.

Cura has no height ranges, and takes no layer height for an object.
"""

from collections.abc import Mapping, Sequence

from manifold3d import Manifold

from sogo_cad.geometry import Mesh
from sogo_cad.parts.printing import Zone
from sogo_cad.plates import Item
from sogo_cad.slicers.objects import Options, PrintObject, zone_heights
from sogo_cad.slicers.package import Package

_INFILL_ONLY = {
    "infill_mesh": "True",
    "wall_thickness": "0",
    "wall_line_count": "0",
    "top_bottom_thickness": "0",
    "top_layers": "0",
    "bottom_layers": "0",
}


def add_objects(package: Package, objects: Sequence[PrintObject]) -> None:
    for obj in objects:
        item, ids = obj.item, []
        for volume in obj.volumes:
            settings = (
                {"anti_overhang_mesh": "True"} if volume.blocks_supports else _settings_of(item)
            )
            if volume.filament:
                settings["extruder_nr"] = str(volume.filament - 1)
            ids.append(_add_mesh(package, volume.name, volume.mesh, settings))
        for name, bottom, top, settings in boxes(item):
            ids.append(_add_mesh(package, name, _slab(item.mesh, bottom, top), settings))
        whole = package.add_group(item.name, ids) if len(ids) > 1 else ids[0]
        for pose in obj.poses:
            package.place(whole, pose)


def add_settings(package: Package, objects: Mapping[int, PrintObject]) -> None:
    """On the meshes with these ids, since Cura drops a group of one with its settings."""
    for mesh_id, obj in objects.items():
        package.object_metadata[mesh_id] = _as_metadata(_settings_of(obj.item))


def _add_mesh(package: Package, name: str, mesh: Mesh, settings: Options) -> int:
    mesh_id = package.add_mesh(name, mesh)
    package.object_metadata[mesh_id] = _as_metadata(settings)
    return mesh_id


def _as_metadata(settings: Options) -> Options:
    return {f"cura:{key}": value for key, value in settings.items()}


def boxes(item: Item) -> list[tuple[str, float, float, Options]]:
    """The name, bottom, top and settings of each. An item with any needs a file for Cura."""
    spans, found = zone_heights(item), []
    for bottom, top, zone in spans:
        if _infill(zone) != _infill(spans[-1][2]):
            found.append((f"infill up to {top:g} mm", bottom, top, _INFILL_ONLY | _infill(zone)))
    bottom, top, zone = spans[-1]
    if zone.walls < _main_zone(item).walls:
        walls = {"cutting_mesh": "True", "wall_line_count": str(zone.walls), "bottom_layers": "0"}
        found.append((f"fewer walls from {bottom:g} mm", bottom, top, _settings_of(item) | walls))
    return found


def _main_zone(item: Item) -> Zone:
    """The top zone, or that under it if it has more of the same walls.

    So a pole whose box gets lost has too many walls, and never too few.
    """
    *lower, top = (zone for _, _, zone in zone_heights(item))
    if lower and lower[-1].line_width == top.line_width and lower[-1].walls > top.walls:
        return lower[-1]
    return top


def _settings_of(item: Item) -> Options:
    """Those of the whole mesh, which its boxes change at other heights."""
    zones = [zone for _, _, zone in zone_heights(item)]
    settings = {
        **_infill(zones[-1]),
        "wall_line_count": str(_main_zone(item).walls),
        "top_thickness": f"{max(zone.top_skin for zone in zones):g}",
        "bottom_thickness": f"{zones[0].bottom_skin:g}",
        "z_seam_type": "sharpest_corner",
        "z_seam_corner": "z_seam_corner_inner",
        "xy_offset": "0",
        "hole_xy_offset": "0",
    }
    if width := zones[-1].line_width:
        settings |= dict.fromkeys(("wall_line_width_0", "wall_line_width_x"), f"{width:g}")
    if item.support_blocker:
        settings["support_enable"] = "True"
    return settings


def _infill(zone: Zone) -> Options:
    settings = {"infill_sparse_density": f"{zone.infill:g}"}
    if zone.rectilinear:
        settings["infill_pattern"] = "zigzag"
    return settings


def _slab(mesh: Mesh, bottom: float, top: float) -> Mesh:
    left, front, _ = mesh.bounds[0].tolist()
    box = Manifold.cube((*mesh.extents[:2], top - bottom))
    return Mesh.of(box.translate((left, front, bottom)))
