"""What the catalog says of a part."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from sogo_cad.geometry.triangles import Mesh
from sogo_cad.parts.printing import Zone
from sogo_cad.parts.swap import Swap
from sogo_cad.parts.thread.threaded import PartModel
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import TokenShape


@dataclass(frozen=True)
class Recipe:
    """A call of a model. Only its inputs, its files and what it finds may change the result."""

    model: Callable[..., PartModel]
    inputs: tuple[Any, ...]
    check: Callable[[str, Mesh, Any], None] | None = None  # gets a name, the mesh and inputs[0]
    files: tuple[Path, ...] = ()  # the user's files that the model reads
    edit: Path | None = None  # the user's code, which the model gets as `edit`
    one_body: bool = True
    found: Callable[[], object] | None = field(default=None, compare=False)  # such as fonts
    review: Callable[..., list[str]] | None = None  # gets the inputs, and gives warnings


@dataclass(frozen=True)
class TokenRecipe:
    """A token is made by `remix/`, whatever its shape."""

    shape: TokenShape
    size: TokenDimensions


@dataclass(frozen=True)
class Inlay:
    """What fills a part's engraving in a second filament."""

    recipe: Recipe
    color: str


@dataclass(frozen=True)
class Part:
    name: str  # of its STL and STEP files
    recipe: Recipe | TokenRecipe
    group: str  # the word for it after --only
    plate: str | None = None  # the name of its 3MF file, which parts may share
    title: str = ""  # of that plate, in the print notes
    zones: tuple[Zone, ...] = ()
    brim: float = 0  # mm wide; 0 leaves it to the user's profile
    color: str = ""
    material: str = ""
    copies: int = 1
    purpose: Literal["set", "test", "spare"] = "set"
    optional: bool = False  # built only when --only names its group
    extents: tuple[float, float, float] | None = None  # to refuse a large part before it is made
    artwork: Path | None = None  # the user's picture on it, whose doubts are the part's warnings
    inlay: Inlay | None = None  # for a filament changer
    swap: Swap | None = None  # for a printer without one
    remark: str = ""  # Markdown for the print notes, such as how to fit it
