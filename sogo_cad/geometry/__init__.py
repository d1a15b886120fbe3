"""Solids, meshes and rasters, with nothing that is particular to a part."""

from sogo_cad.geometry.triangles import Cache, Mesh

__all__ = ["Cache", "Mesh"]
