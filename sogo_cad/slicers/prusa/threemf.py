"""PrusaSlicer's layout: one mesh for each object, whose volumes are spans of its triangles."""

from collections.abc import Mapping, Sequence

import numpy as np

from sogo_cad.geometry import Mesh
from sogo_cad.parameters.towers import Tower
from sogo_cad.parameters.values import rgb
from sogo_cad.slicers.objects import Options, PrintObject, Volume, ZoneNames, height_ranges
from sogo_cad.slicers.package import Package, quoted, xml_document

_NAMES = ZoneNames(
    infill="fill_density",
    walls="perimeters",
    skin_layers=("top_solid_layers", "bottom_solid_layers"),
    skin_thickness=("top_solid_min_thickness", "bottom_solid_min_thickness"),
    solid_below_area="solid_infill_below_area",
    line_widths=("perimeter_extrusion_width", "external_perimeter_extrusion_width"),
    rectilinear={"fill_pattern": "rectilinear"},
)
_COMPENSATIONS = ("xy_size_compensation",)
# Snug supports stand straight below their overhangs. Trees could grow through a token's bore.
_SUPPORTS = {
    "support_material": "1",
    "support_material_auto": "1",
    "support_material_buildplate_only": "0",
    "support_material_style": "snug",
}


def add_objects(package: Package, objects: Sequence[PrintObject]) -> None:
    add_beds(package, [objects])


def add_beds(package: Package, beds: Sequence[Sequence[PrintObject]]) -> None:
    ids, objects = [], [obj for bed in beds for obj in bed]
    for obj in objects:
        ids.append(package.add_mesh(obj.item.name, _joined(obj.volumes)))
        for pose in obj.poses:
            package.place(ids[-1], pose)
    _add_object_settings(package, dict(zip(ids, objects, strict=True)))
    _add_color_changes(package, beds)


def add_settings(package: Package, objects: Mapping[int, PrintObject]) -> None:
    """`objects` are by the id of their mesh, in the order of those."""
    _add_object_settings(package, objects)
    _add_color_changes(package, [list(objects.values())])


def add_towers(package: Package, towers: Sequence[Tower | None]) -> None:
    """`towers` are by bed. One root element for each."""
    if any(towers):
        package.members["Metadata/Prusa_Slicer_wipe_tower_information.xml"] = "".join(
            f'<wipe_tower_information bed_idx="{bed}" position_x="{tower.x:g}" '
            f'position_y="{tower.y:g}" rotation_deg="0"/>\n'
            for bed, tower in enumerate(towers)
            if tower
        )


def _add_color_changes(package: Package, beds: Sequence[Sequence[PrintObject]]) -> None:
    """One root element for each bed. Type 0 runs the printer profile's own colour change."""
    codes = [
        "".join(
            f'<code print_z="{swap.z:g}" type="0" extruder="{obj.filament}" '
            f'color="#{bytes(rgb(swap.after)).hex().upper()}" extra="" gcode="M600"/>\n'
            for obj in bed
            if (swap := obj.swap)
        )
        for bed in beds
    ]
    if any(codes):
        package.members["Metadata/Prusa_Slicer_custom_gcode_per_print_z.xml"] = "".join(
            f'<custom_gcodes_per_print_z bed_idx="{bed}">\n{code}'
            '<mode value="SingleExtruder"/>\n</custom_gcodes_per_print_z>\n'
            for bed, code in enumerate(codes)
        )


def _add_object_settings(package: Package, objects: Mapping[int, PrintObject]) -> None:
    lines = [line for mesh_id, obj in objects.items() for line in _object_xml(mesh_id, obj)]
    package.members["Metadata/Slic3r_PE_model.config"] = xml_document("config", lines)
    ranges = height_ranges((obj.item for obj in objects.values()), _NAMES)
    package.members["Metadata/Prusa_Slicer_layer_config_ranges.xml"] = ranges


def _joined(volumes: list[Volume]) -> Mesh:
    """Not welded, so that each volume stays a closed body."""
    meshes = [volume.mesh for volume in volumes]
    if len(meshes) == 1:
        return meshes[0]
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)], dtype=np.uint32)
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.vstack([mesh.vertices for mesh in meshes]), np.vstack(faces))


def _object_xml(mesh_id: int, obj: PrintObject) -> list[str]:
    def metadata(kind: str, settings: Options) -> list[str]:
        return [
            f'<metadata type="{kind}" key="{key}" value={quoted(value)}/>'
            for key, value in settings.items()
        ]

    settings = obj.settings(_COMPENSATIONS, _SUPPORTS, "wipe_into_infill")
    lines, first = [f'<object id="{mesh_id}">', *metadata("object", settings)], 0
    for volume in obj.volumes:
        kind = "SupportBlocker" if volume.blocks_supports else "ModelPart"
        settings = {"name": volume.name, "volume_type": kind}
        if volume.filament:
            settings["extruder"] = str(volume.filament)
        last = first + len(volume.mesh.faces) - 1
        lines.append(f'<volume firstid="{first}" lastid="{last}">')
        lines += [*metadata("volume", settings), "</volume>"]
        first = last + 1
    return [*lines, "</object>"]
