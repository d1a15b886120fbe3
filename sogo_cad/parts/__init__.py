"""The printed parts, a folder each. CadQuery loads only when a model is called."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sogo_cad.parts.token.public import bore_cutter, mount

__all__ = ["bore_cutter", "mount"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.token.public"), name)
