"""The cache, with meshes as entries."""

from collections.abc import Callable

from sogo_cad.cache import ByteCache
from sogo_cad.geometry.triangles import Mesh


class Cache(ByteCache):
    def mesh(self, inputs: object, make: Callable[[], Mesh]) -> Mesh:
        if (data := self.get(inputs)) is not None:
            return Mesh.from_bytes(data)
        mesh = make()  # which keeps what its checks have worked out
        self.put(inputs, mesh.to_bytes())
        return mesh
