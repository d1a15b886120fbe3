"""A design with its tokens' bodies and weights: what is simulated, and what the search varies."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sogo_cad.parameters.printer import DENSITY
from sogo_cad.parts.board.dimensions import PLATE, BoardDimensions
from sogo_cad.parts.pole.printing import root_height
from sogo_cad.parts.sections import Sections
from sogo_cad.parts.token.body import TokenBody
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.problems import SogoError

Bodies = tuple[TokenBody, ...]  # one for each player
Remeasure = Callable[[Any], Bodies]  # makes a design's tokens, which takes seconds
Token = tuple[TokenShape, TokenDimensions]

GRAVITY = 9.81  # m/s²
STEEL_DENSITY = 7.85  # g/cm³
FILLED_FILAMENT = 1.06  # a safety margin on loads: matte PLA with mineral filler has 1.31 g/cm³
VOLUME_TOLERANCE = 0.03  # of the formulas here, against a plain board's mesh


class Subject:
    """Without `bodies`, the tokens are taken to be plain ones."""

    def __init__(
        self,
        design: Sections,
        bodies: Bodies = (),
        extra_board_volume: float = 0.0,  # mm³ that an edit adds to the plate
    ) -> None:
        self.design, self.dimensions = design, design.dimensions
        self.bodies = bodies or tuple(_plain(*token) for token in _tokens(design))
        self.extra_board_volume = extra_board_volume


class BodyEstimates:
    """The bodies of a design's variants, scaled from the last ones that were measured."""

    def __init__(self, design: Sections, bodies: Bodies, measure: Remeasure | None) -> None:
        self.first, self.are_real, self._measure = bodies, measure is not None, measure
        self._measured = dict(zip(_tokens(design), bodies, strict=True)) if bodies else {}
        self._refused: set[tuple[Token, ...]] = set()

    def of(self, design: Sections) -> Bodies:
        """Empty if they cannot be made."""
        tokens = _tokens(design)
        if not all(map(self._estimate, tokens)):
            self.measure(design)
        if tokens in self._refused:
            return ()
        known = self.first or tuple(_plain(*token) for token in tokens)
        return tuple(self._estimate(token) or old for token, old in zip(tokens, known, strict=True))

    def measure(self, design: Sections) -> None:
        """Make the real tokens, unless they are known. Even the clearance changes their outside."""
        tokens = _tokens(design)
        if self._measure and tokens not in self._refused and not self._measured.keys() >= {*tokens}:
            try:
                self._measured.update(zip(tokens, self._measure(design), strict=True))
            except SogoError:
                self._refused.add(tokens)

    def _estimate(self, token: Token) -> TokenBody | None:
        """None if this shape was never measured at any size."""
        if body := self._measured.get(token):
            return body
        shape, size = token
        for (old_shape, old_size), body in reversed(self._measured.items()):
            alike = {"scale": shape.scale}
            if old_shape.model_copy(update=alike) == shape:
                # Above a scale of 1, a model is trimmed to the token's space.
                scale = min(shape.scale, 1) / min(old_shape.scale, 1)
                wider = scale * _width(shape, size) / _width(shape, old_size)
                return _scaled(body, wider, scale * size.height / old_size.height, size)
        return None


def _tokens(design: Sections) -> tuple[Token, ...]:
    size = design.dimensions.token
    return tuple((shape, size) for shape in design.tokens.shapes)


def _width(shape: TokenShape, size: TokenDimensions) -> float:
    if shape.source == "nut":
        return size.nut_width
    if shape.source in ("ball", "barrel"):
        return size.width
    return size.cube_diameter if shape.source == "cube" else size.swept_diameter


def _plain(shape: TokenShape, size: TokenDimensions) -> TokenBody:
    """A balanced, rounded drum. Its shares are set by hand, a little above the ball's."""
    width = _width(shape, size)
    hull = 0.85 * math.pi / 4 * width**2 * size.height
    return TokenBody(width, 0.82 * hull, 6.8 * hull ** (2 / 3), hull, 0.37 * width, 0.0, 45.0)


def _scaled(body: TokenBody, wider: float, taller: float, size: TokenDimensions) -> TokenBody:
    swept = min(body.swept_diameter * wider, size.swept_diameter)
    return replace(
        body,
        swept_diameter=max(swept, 2 * size.mount_radius),
        volume=body.volume * wider**2 * taller,
        surface=body.surface * wider * taller,
        hull_volume=body.hull_volume * wider**2 * taller,
        gyration_radius=body.gyration_radius * wider,
        imbalance=body.imbalance * wider,
    )


def _grams(volume: float, shell: float, infill: float, material: str) -> float:
    shell = min(shell, volume)
    return (shell + (volume - shell) * infill / 100) * DENSITY[material] / 1000


def token_grams(subject: Subject, player: int) -> float:
    body, design, printing = subject.bodies[player], subject.design, subject.design.printing
    shell = body.surface * printing.token.walls * printing.line_width
    return _grams(
        body.volume, shell, printing.token.for_body(body).infill, design.token_materials[player]
    )


def _plate_and_pole_volumes(board: BoardDimensions) -> tuple[float, float]:
    plate = 4 * board.half_width * board.half_depth * PLATE
    return plate, math.pi * board.pole.thread.mean_radius**2 * board.pole.height


def extra_board_volume(design: Sections, board_volume: float) -> float:
    """How much the measured volume of board.stl exceeds a plain board's, in mm³."""
    board = design.dimensions.board
    plate, pole = _plate_and_pole_volumes(board)
    plain = plate if board.screw_in else plate + board.size**2 * pole
    return board_volume - plain if board_volume > (1 + VOLUME_TOLERANCE) * plain else 0.0


def board_grams(subject: Subject) -> float:
    """Plate and poles, without any steel rods. What an edit adds counts as solid plastic."""
    board, printing = subject.dimensions.board, subject.design.printing
    material = subject.design.printer.material
    width, depth = 2 * board.half_width, 2 * board.half_depth
    edge = 2 * (width + depth) * PLATE * printing.plate.walls * printing.line_width
    skin = width * depth * (printing.plate.top_skin + printing.plate.bottom_skin)
    plate, pole = _plate_and_pole_volumes(board)
    root, walls = root_height(board, printing), pole
    for zone, length in ((printing.pole, root), (printing.shaft, board.pole.height - root)):
        inside = max(board.pole.thread.mean_radius - zone.walls * printing.line_width, 0)
        walls -= math.pi * inside**2 * length
    return (
        _grams(plate, skin + edge, printing.plate.infill, material)
        + board.size**2 * _grams(pole, walls, printing.pole.infill, material)
        + _grams(subject.extra_board_volume, 0, 100, material)
    )


def loaded_board_newtons(subject: Subject) -> float:
    """The board with every token on it, in a heavy filament."""
    board = subject.dimensions.board
    tokens = subject.dimensions.tokens_a_player * (
        token_grams(subject, 0) + token_grams(subject, 1)
    )
    rod = math.pi / 4 * subject.design.board.core**2 * (PLATE + board.pole.height)
    steel = board.size**2 * rod * STEEL_DENSITY / 1000
    return (FILLED_FILAMENT * (board_grams(subject) + tokens) + steel) * GRAVITY / 1000
