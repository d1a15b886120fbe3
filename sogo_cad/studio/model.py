"""A design with its verdict and its meshes: the very ones that `build` writes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from sogo_cad import preflight, simulation
from sogo_cad.design import Design, paths
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Made, Maker
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.problems import InputError, SogoError
from sogo_cad.remix.token import resolve
from sogo_cad.sheets import Sheets
from sogo_cad.studio.fields import PLAYERS
from sogo_cad.studio.form import SHAPE_KEYS
from sogo_cad.studio.words import of_player
from sogo_cad.studio.worker import Progress
from sogo_cad.tolerance import Report


@dataclass(frozen=True)
class Model:
    design: Design
    tokens: list[Made]
    report: Report
    warnings: tuple[str, ...]
    maker: Maker

    @classmethod
    def of(cls, design: Design, cache: Cache, progress: Progress = lambda step: None) -> Self:
        """Refuses what `build` refuses. Only the command line can have put code into `design`."""
        rules = design.rules
        if rules.title or rules.owner or paths.named(paths.LANGUAGES, rules.languages):
            _refuse_unsettable_card(design, cache)
        for player, shape in zip(PLAYERS, design.tokens.shapes, strict=True):
            try:
                resolve(shape, allow_code=True)
            except InputError as error:
                raise _about_shape(error, player, shape) from None
        design, warnings = preflight.resolved(design, allow_code=True)
        maker = Maker(design, cache, progress)
        parts = [part for part in maker.parts if part.group == "tokens" and part.purpose == "set"]
        for player, shape, part in zip(PLAYERS, design.tokens.shapes, parts, strict=True):
            try:
                maker.make(part)
            except SogoError as error:
                raise _about_shape(error, player, shape) from None
        tokens = maker.tokens
        maker.choose_shapes()
        for player, token in zip(PLAYERS, tokens, strict=True):
            warnings += _of_player(player, token.warnings)
        return cls(
            maker.design,
            tokens,
            simulation.report_on(maker),
            tuple(dict.fromkeys([*warnings, *preflight.look_alike(design)])),
            maker,
        )

    # These take longest, so they wait until a view asks for them.

    @property
    def board(self) -> Mesh:
        """With its poles in."""
        return self.maker.assembled_board()

    @property
    def case(self) -> Made:
        return self.maker.make(next(part for part in self.maker.parts if part.name == "case"))


def _of_player(player: str, messages: Iterable[str]) -> list[str]:
    subject = f"Player {PLAYERS.index(player) + 1}"
    return [of_player(message, player).replaced(subject=subject) for message in messages]


def _about_shape(error: SogoError, player: str, shape: TokenShape) -> InputError:
    """Any of the player's fields may be to blame, besides those that the problem names."""
    own = [f"{player}.{name}" for name in ("source" if shape.text is None else "text", *SHAPE_KEYS)]
    problems = (of_player(problem, player) for problem in error.problems)
    return InputError(*(problem.replaced(keys=[*problem.keys, *own]) for problem in problems))


def _refuse_unsettable_card(design: Design, cache: Cache) -> None:
    try:
        Sheets(design, cache)
    except InputError as error:
        problems = (p.replaced(keys=p.keys or [paths.LANGUAGES]) for p in error.problems)
        raise InputError(*problems) from None
