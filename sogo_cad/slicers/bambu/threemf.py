"""The layout of Bambu Studio and OrcaSlicer: each copy is an object that names shared meshes.

Both split the instances in a foreign file into objects, and give the settings to the first alone.
"""

from collections.abc import Mapping, Sequence

from sogo_cad.slicers.objects import Options, PrintObject, ZoneNames, height_ranges
from sogo_cad.slicers.package import Package, quoted, xml_document

_NAMES = ZoneNames(
    infill="sparse_infill_density",
    walls="wall_loops",
    skin_layers=("top_shell_layers", "bottom_shell_layers"),
    skin_thickness=("top_shell_thickness", "bottom_shell_thickness"),
    solid_below_area="minimum_sparse_infill_area",
    line_widths=("inner_wall_line_width", "outer_wall_line_width"),
    # Bambu Studio's word. OrcaSlicer has renamed it, and still reads this.
    rectilinear={"sparse_infill_pattern": "zig-zag"},
)
_COMPENSATIONS = ("xy_contour_compensation", "xy_hole_compensation", "enable_circle_compensation")
# Normal supports stand straight below their overhangs. Trees could grow through a token's bore.
_SUPPORTS = {
    "enable_support": "1",
    "support_type": "normal(auto)",
    "support_style": "snug",
    "support_on_build_plate_only": "0",
}


def add_plates(package: Package, plates: Mapping[str, Sequence[PrintObject]]) -> None:
    """For a project. `plates` are by name."""
    lines, plate_lines = [], []
    for number, (name, objects) in enumerate(plates.items(), 1):
        settings = {"plater_id": str(number), "plater_name": name, "locked": "false"}
        plate_lines += ["<plate>", *_metadata(settings)]
        for obj in objects:
            ids, object_lines = _add_copies(package, obj, _add_meshes(package, obj))
            lines += object_lines
            for copy in map(str, ids):
                instance = {"object_id": copy, "instance_id": "0", "identify_id": copy}
                plate_lines += ["<model_instance>", *_metadata(instance), "</model_instance>"]
        plate_lines.append("</plate>")
    _add_members(package, list(plates.values()), lines + plate_lines)


def add_objects(package: Package, objects: Sequence[PrintObject]) -> None:
    copies = [_add_copies(package, obj, _add_meshes(package, obj)) for obj in objects]
    _add_members(package, [objects], [line for _, lines in copies for line in lines])


def place_meshes(package: Package, objects: Mapping[int, PrintObject]) -> None:
    """`objects` are by the id of their mesh. The other slicers print these same copies."""
    copies = [_add_copies(package, obj, [mesh_id]) for mesh_id, obj in objects.items()]
    _add_members(package, [[*objects.values()]], [line for _, lines in copies for line in lines])


def _add_meshes(package: Package, obj: PrintObject) -> list[int]:
    return [package.add_mesh(volume.name, volume.mesh) for volume in obj.volumes]


def _add_copies(
    package: Package, obj: PrintObject, parts: list[int]
) -> tuple[list[int], list[str]]:
    """The ids of the copies, and their entries for model_settings.config."""
    settings = obj.settings(_COMPENSATIONS, _SUPPORTS, "flush_into_infill")
    body = _metadata(settings)
    for part, volume in zip(parts, obj.volumes, strict=True):
        kind = "support_blocker" if volume.blocks_supports else "normal_part"
        settings = {"name": volume.name}
        if volume.filament:
            settings["extruder"] = str(volume.filament)
        body += [f'<part id="{part}" subtype="{kind}">', *_metadata(settings), "</part>"]
    ids, lines = [], []
    for pose in obj.poses:
        ids.append(package.add_group(obj.item.name, parts))
        package.place(ids[-1], pose)
        lines += [f'<object id="{ids[-1]}">', *body, "</object>"]
    return ids, lines


def _add_members(
    package: Package, plates: Sequence[Sequence[PrintObject]], config: list[str]
) -> None:
    package.members["Metadata/model_settings.config"] = xml_document("config", config)
    copies = (obj.item for objects in plates for obj in objects for _ in obj.item.spots)
    package.members["Metadata/layer_config_ranges.xml"] = height_ranges(copies, _NAMES)
    if pauses := [line for plate in enumerate(plates, 1) for line in _pauses(*plate)]:
        document = xml_document("custom_gcodes_per_layer", pauses)
        package.members["Metadata/custom_gcode_per_layer.xml"] = document


def _pauses(number: int, objects: Sequence[PrintObject]) -> list[str]:
    """Type 1 runs the printer profile's own pause. These slicers change colour only by an AMS."""
    layers = [
        f'<layer top_z="{obj.swap.top:g}" type="1" extruder="{obj.filament}" color="" extra="" '
        'gcode="M400 U1"/>'
        for obj in objects
        if obj.swap
    ]
    plate = ["<plate>", f'<plate_info id="{number}"/>', *layers, '<mode value="SingleExtruder"/>']
    return [*plate, "</plate>"] if layers else []


def _metadata(settings: Options) -> list[str]:
    return [f'<metadata key="{key}" value={quoted(value)}/>' for key, value in settings.items()]
