"""A plate's 3MF files, with its settings where each slicer looks for them.

They are written directly: CadQuery's and trimesh's writers fail strict validation, and no library
writes the slicers' own members.
"""

from dataclasses import replace

from sogo_cad.plates import Plate
from sogo_cad.slicers import SLICERS
from sogo_cad.slicers.objects import PrintObject
from sogo_cad.slicers.package import Package


def own_name(plate: Plate, slicer: str) -> str:
    return f"{plate.name}-{slicer}.3mf"


def file_names(plate: Plate) -> dict[str, str]:
    """The file that each of SLICERS should open."""
    has_volumes = any(item.accent or item.support_blocker for item in plate.items)
    return {
        slicer.id: own_name(plate, slicer.id)
        if has_volumes or any(map(slicer.needs_own_file, plate.items))
        else f"{plate.name}.3mf"
        for slicer in SLICERS.values()
    }


def plate_files(plate: Plate, thumbnail: bytes | None) -> dict[str, bytes]:
    """A plate's files by name: the common one, and one for each slicer that needs its own.

    The common file is in one filament. A plate with supports has none, because no single layout
    keeps them out of the bore in every slicer.
    """
    common, files = f"{plate.name}.3mf", {}
    if not any(item.support_blocker for item in plate.items):
        files[common] = _common_file(plate, thumbnail)
    for slicer, name in file_names(plate).items():
        if name != common:
            files[name] = threemf_for(slicer, plate, thumbnail)
    return files


def threemf_for(slicer: str, plate: Plate, thumbnail: bytes | None = None) -> bytes:
    """The file that `file_names` names for one of SLICERS."""
    if file_names(plate)[slicer] == f"{plate.name}.3mf":
        return _common_file(plate, thumbnail)
    package = Package(plate.name)
    SLICERS[slicer].add_to_own_file(package, [PrintObject(item) for item in plate.items])
    SLICERS[slicer].add_towers(package, [plate.tower])
    return package.to_bytes(thumbnail)


def _common_file(plate: Plate, thumbnail: bytes | None) -> bytes:
    """One filament and no supports. Each slicer passes over what the others add."""
    package = Package(plate.name)
    items = [replace(item, accent=None, support_blocker=None) for item in plate.items]
    objects = {package.add_mesh(item.name, item.mesh): PrintObject(item) for item in items}
    for slicer in sorted(SLICERS):
        SLICERS[slicer].add_to_common_file(package, objects)
    return package.to_bytes(thumbnail)
