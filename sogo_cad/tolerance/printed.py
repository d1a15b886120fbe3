"""The sizes of a batch of printed sets: the design's dimensions, with a printer's errors."""

import struct
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sogo_cad.parts.board.dimensions import PLATE
from sogo_cad.tolerance.assumptions import PRESETS, Assumptions
from sogo_cad.tolerance.draws import Draws, Extremes, Values
from sogo_cad.tolerance.subject import Subject

PLAYERS = (0, 1)


def sliced_height(height: float, layer_height: float, first_layer_height: float) -> float:
    """The top of the last layer whose middle lies below `height`."""
    # Where `height` is a layer's middle, rounding decides. So this rounds as PrusaSlicer does:
    # the mesh in single precision, and the layers added up one by one in double.
    (height,) = struct.unpack("f", struct.pack("f", height))
    top = first_layer_height
    while top + 0.5 * layer_height < height:
        top += layer_height
    return round(top, 6)


@dataclass(frozen=True)
class Errors:
    """What all prints in one material share."""

    hole_error: Values
    outer_error: Values
    height_error: Values
    z_scale_error: Values
    shrinkage: Values
    elephant_foot: Values
    friction: Values
    thread_error: Values

    @property
    def stretch(self) -> Values:
        return 1 + self.z_scale_error / 100

    def inner(self, radius: float, part: Values) -> Values:
        """How much a hole's radius has grown. `part` is this part's own error on the diameter."""
        return (self.hole_error + part) / 2 - radius * self.shrinkage / 100

    def outer(self, radius: float, part: Values) -> Values:
        return (self.outer_error + part) / 2 - radius * self.shrinkage / 100


class PrintedSets:
    def __init__(
        self, subject: Subject, draws: Draws, assumptions: Assumptions | None = None
    ) -> None:
        self.subject, self.draws = subject, draws
        self.design, self.dimensions = subject.design, subject.dimensions
        self.assumptions = assumptions or Assumptions.of(self.design)
        self.count = len(draws.lean)
        self.spread = self.assumptions.part_spread
        errors = {
            material: Errors(
                **{
                    key: e.mean + e.spread * z
                    for (key, e), z in zip(shared.items(), row, strict=True)
                }
            )
            for (material, shared), row in zip(
                self.assumptions.shared.items(), draws.shared, strict=False
            )
        }
        self.material = PRESETS[self.design.printer.material]  # of board and case
        self.board = errors[self.design.printer.material]
        self.tokens = [errors[material] for material in self.design.token_materials]

    @property
    def layer_height(self) -> float:
        return self.design.printer.layer_height if self.assumptions.layered else 0.0

    def sliced(self, height: float) -> float:
        if not self.assumptions.layered:
            return height
        return sliced_height(height, self.layer_height, self.design.printer.first_layer_height)

    def between(self, low: float, high: float) -> Values:
        """A distance within the board or the case. The height offset lifts both of its ends."""
        return (self.sliced(high) - self.sliced(low)) * self.board.stretch

    def above_seat(self, height: float) -> Values:
        return self.between(PLATE, PLATE + height)

    def thread_error(self, player: int, loosest: bool) -> Values:
        """What the errors add to the radial gap, for a player's loosest or tightest pairing."""
        bores, poles, radius = self.draws.bores[player], self.draws.poles, self.drawn_crest_radius
        bore, pole = (bores.high, poles.low) if loosest else (bores.low, poles.high)
        grown = self.tokens[player].inner(radius, self.spread * bore)
        return grown - self.board.outer(radius, self.spread * pole)

    @property
    def drawn_crest_radius(self) -> float:
        return self.dimensions.token.pole.major_radius - self.design.thread.pole_allowance

    @property
    def thread_gap(self) -> float:
        """As drawn: what is cut from the tokens, plus what is cut from the poles."""
        return self.dimensions.token.clearance + self.design.thread.pole_allowance

    @property
    def crest_radius(self) -> Values:
        """Of each set's thickest pole."""
        radius = self.drawn_crest_radius
        return radius + self.board.outer(radius, self.spread * self.draws.poles.high)

    @cached_property
    def _token_heights(self) -> list[Values]:
        height = self.sliced(self.dimensions.token.height)
        return [height * errors.stretch + errors.height_error for errors in self.tokens]

    def stack(self, tokens: int) -> Extremes:
        """The shortest and the tallest of each set's stacks of so many tokens."""
        first, second = self._token_heights
        low, high = np.full(self.count, np.inf), np.full(self.count, -np.inf)
        for (level, firsts), parts in self.draws.stacks.items():
            if level == tokens:
                shared = firsts * first + (level - firsts) * second
                low = np.minimum(low, shared + self.spread * parts.low)
                high = np.maximum(high, shared + self.spread * parts.high)
        return Extremes(low, high)

    @cached_property
    def lid(self) -> Extremes:
        """From the seats to the sockets' rims, with the case resting on the plate."""
        case, own = self.dimensions.case, self.draws.lid
        height = self.between(case.socket_rim, case.stop_height)
        return Extremes(height + self.spread * own.low, height + self.spread * own.high)
