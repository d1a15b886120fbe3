"""Any part of the catalog as a checked mesh, or as a CadQuery model."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sogo_cad.design import Design
from sogo_cad.design.refusals import Refusal
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.geometry.copies import assembled
from sogo_cad.geometry.overhang import STEEPEST, overhang
from sogo_cad.parts.case.checks import check_closed_set
from sogo_cad.parts.catalog import catalog, find
from sogo_cad.parts.part import Part, Recipe, TokenRecipe
from sogo_cad.parts.recipes import inputs_of, mesh_of, model_of
from sogo_cad.parts.thread.threaded import PartModel
from sogo_cad.parts.token.body import TokenBody
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.problems import BuildError, InputError, Problem
from sogo_cad.readers.doubts import doubts_about
from sogo_cad.remix.token import make_token, token_part


@dataclass(frozen=True)
class Accent:
    """A part in two filaments, as two meshes that touch."""

    main: Mesh
    mesh: Mesh
    color: str


@dataclass(frozen=True)
class Made:
    mesh: Mesh
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    accent: Accent | None = None
    support_blocker: Mesh | None = None  # turns supports on, everywhere but inside this
    body: TokenBody | None = None  # of a token, for the simulator
    shape: TokenShape | None = None  # of a token: its entry, with what was chosen for it


class Maker:
    """Makes the parts of one design, each of them once. The design must be resolved."""

    def __init__(
        self, design: Design, cache: Cache, progress: Callable[[str], None] = lambda step: None
    ) -> None:
        self.design, self.cache, self.parts = design, cache, catalog(design)
        self._progress = progress
        self._made: dict[str, Made] = {}

    def make(self, part: Part) -> Made:
        if part.name not in self._made:
            if isinstance(part.recipe, TokenRecipe):
                self._made[part.name] = self._token(part.recipe)
            else:
                self._made[part.name] = self._modelled(part, part.recipe)
        return self._made[part.name]

    def mesh(self, name: str) -> Mesh:
        return self.make(find(name, self.design)).mesh

    @property
    def tokens(self) -> list[Made]:
        """One for each player."""
        return [self.make(p) for p in self.parts if p.group == "tokens" and p.purpose == "set"]

    def assembled_board(self) -> Mesh:
        """The board with its poles on, of either kind."""
        size, board = self.design.dimensions.board, self.mesh("board")
        if not size.screw_in:
            return board
        return assembled(board, self.mesh("pole"), size.poles, size.pole_z)

    def has_made(self, group: str) -> bool:
        return any(part.name in self._made for part in self.parts if part.group == group)

    def choose_shapes(self) -> None:
        """Make the tokens that leave a choice, and write into `design` what was chosen."""
        if any(shape.path or shape.text or shape.view for shape in self.design.tokens.shapes):
            self.design = self.design.with_shapes(*(t.shape for t in self.tokens if t.shape))
            self.parts = catalog(self.design)

    def check_closed_set(self) -> None:
        board, case, size = self.assembled_board(), self.mesh("case"), self.design.dimensions.case

        def check() -> bytes:
            check_closed_set(board, case, size)
            return b""

        try:
            self.cache.data(("closed set", board.digest, case.digest, size), check)
        except BuildError as error:
            edits = [name for name in (self.design.board.edit, self.design.case.edit) if name]
            if not edits:
                raise
            raise BuildError(f"With {' and '.join(edits)}, the set is broken. {error}") from None

    def _token(self, recipe: TokenRecipe) -> Made:
        doubts = doubts_about(recipe.shape.path, self.cache)
        try:
            token = make_token(recipe.shape, recipe.size, self.cache, self._progress)
        except InputError as error:
            if "tokens.height" not in error.problems[0].keys:
                raise
            raise Refusal(error.problems[0], self.design, self._bodies_of) from None
        color = token.shape.accent
        accent = Accent(*token.accent, color) if token.accent and color else None
        return Made(
            token.mesh,
            token.notes,
            doubts + token.warnings,
            accent,
            token.support_blocker,
            token.body,
            token.shape,
        )

    def _bodies_of(self, design: Design) -> tuple[TokenBody, ...]:
        size = design.dimensions.token
        return tuple(make_token(shape, size, self.cache).body for shape in design.tokens.shapes)

    def _modelled(self, part: Part, recipe: Recipe) -> Made:
        doubts = doubts_about(part.artwork, self.cache)
        mesh, accent = mesh_of(part.name, recipe, self.cache), None
        if part.inlay:
            inlay = mesh_of(f"{part.name}'s inlay", part.inlay.recipe, self.cache)
            # The inlay takes the place of the ribs that an empty engraving needs.
            accent = Accent(Mesh.of(mesh.manifold - inlay.manifold), inlay, part.inlay.color)
        warnings = _overhang_warnings(part.name, mesh) if recipe.edit else ()
        if review := recipe.review:
            key = "review", inputs_of(recipe)
            said = self.cache.json(
                key, lambda: [Problem.of(w).to_data() for w in review(*recipe.inputs)]
            )
            warnings += tuple(map(Problem.of, said))
        return Made(mesh, warnings=doubts + warnings, accent=accent)


def _overhang_warnings(name: str, mesh: Mesh) -> tuple[str, ...]:
    if not (area := overhang(mesh).area):
        return ()
    return (
        f"The edited {name} has {area:.0f} mm² that overhang by more than {STEEPEST:g}°. A short "
        "bridge prints; check the rest in your slicer's preview, or slope it at 45°.",
    )


def exact_model(part: Part, cache: Cache) -> "PartModel | None":
    """None for a token that exists only as a mesh."""
    if isinstance(part.recipe, TokenRecipe):
        return token_part(part.recipe.shape, part.recipe.size, cache)
    return model_of(part.recipe)


def part_inputs(part: Part) -> object:
    """What a part's shape follows from. A file counts by its content, wherever it lies."""
    if isinstance(part.recipe, TokenRecipe):
        shape = part.recipe.shape
        unnamed = {"font", "source"} if shape.path else {"font"}
        size = replace(part.recipe.size, nozzle=0) if shape.is_standard else part.recipe.size
        return part.name, shape.model_dump(exclude=unnamed), size
    inlay = part.inlay and (inputs_of(part.inlay.recipe), part.inlay.color)
    return part.name, inputs_of(part.recipe), inlay
