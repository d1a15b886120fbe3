"""The printed parts, a folder each. CadQuery loads only when a model is called."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sogo_cad.parts.token.model import bore_solid as bore_cutter
    from sogo_cad.parts.token.model import mount_solid as mount

__all__ = ["bore_cutter", "mount"]
_SOLIDS = {"bore_cutter": "bore_solid", "mount": "mount_solid"}


def __getattr__(name: str) -> Any:
    if name not in _SOLIDS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.token.model"), _SOLIDS[name])
