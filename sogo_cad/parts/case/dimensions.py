"""The case's dimensions, as printed: floor on z = 0, open side up.

Turned 180° about X and raised by `top`, it is closed: a height z becomes `top - z`.
"""

import math
from dataclasses import dataclass
from functools import cached_property

from sogo_cad.parts.board.dimensions import (
    CARD_GAP,
    CASE_PLAY,
    CATCH_PROUD,
    CATCH_WIDTH,
    HOOK_ROOM_WIDTH,
    HOOK_Z,
    LEDGE,
    NOTCH_RADIUS,
    PLATE,
    RIM_Z,
    BoardDimensions,
)
from sogo_cad.parts.pole.dimensions import TIP_ENTRY
from sogo_cad.parts.token.dimensions import LEAD_IN, SEAT_WIDTH

DIVIDER = 1.6  # the thickest, for which the poles' spacing leaves room
# By the span that the walls bridge: (span up to, panel, divider, floor).
THICKNESSES = (
    (60.0, 0.9, 0.9, 1.0),
    (85.0, 1.0, 0.9, 1.0),
    (125.0, 1.3, 1.2, 1.4),
    (math.inf, 2.4, DIVIDER, 1.6),
)
MIN_LINE = 1.1  # of the nozzle's diameter; a panel is at least two such lines

MAX_RIB_DEPTH = 8.0
RIB_TAPER = 1.5  # a rib is this many times as deep at the floor, where it is bent most
BACK_RIB_DEPTH = 1.8  # shallower, since the card lies on these ribs
RIM_BAND = 4.0  # of the full wall, below the stops
MAX_EDGE_RADIUS = 7.0
CARD_SPIN_ROOM = 1.4  # from a token's swept circle to the card and its lips

SOCKET_DEPTH = TIP_ENTRY + 0.8
SOCKET_LEAD_IN = 1.2

OPENING_TRAVEL = 2.0  # how far a finger may bend an arm ...
OPENING_STRAIN = 0.0047  # ... within this strain. Upright PLA breaks near 0.009.
HOOK_BEARING_WIDTH = CATCH_WIDTH - 2 * NOTCH_RADIUS  # beside the finger notch
SNAP_ENGAGEMENT = LEDGE - (CASE_PLAY - CATCH_PROUD)  # of a hook on its catch, with the case centred

MARK_DEPTH = 0.4  # of text, logo and signs
WALL_MARK_DEPTH = 0.6  # of the text on the wall, which shows by its shadow alone
WINDOW_SHARE = 0.75  # of the narrowest that a token can be


@dataclass(frozen=True)
class CardSpace:
    """The pocket in the closed case: a box on the plate, along the wall at one end."""

    width: float
    height: float
    thickness: float


@dataclass(frozen=True)
class CaseDimensions:
    board: BoardDimensions
    wall: float  # of the rim and the snap arms
    play: float  # from the plate's edge to the rim
    style: str = "closed"
    nozzle: float = 0.4
    thin_panels: bool = True  # or else all walls are as thick as the rim

    @property
    def half_width(self) -> float:
        """Inside, in X."""
        return self.board.half_width + self.play

    @property
    def half_depth(self) -> float:
        """Inside, in Y. The card's pocket is at +Y, the back."""
        return self.board.half_depth + self.play

    @property
    def extents(self) -> tuple[float, float, float]:
        return 2 * (self.half_width + self.wall), 2 * (self.half_depth + self.wall), self.height

    # Thicknesses

    @cached_property
    def _by_span(self) -> tuple[float, ...]:
        span = max(self.board.half_width, 2 * self.board.spacing)
        *walls, floor = next(row[1:] for row in THICKNESSES if span <= row[0])
        least = round(2 * MIN_LINE * self.nozzle, 1)
        return *(min(max(wall, least), self.wall) for wall in walls), floor

    @property
    def panel(self) -> float:
        """The thickness of the walls below the rim."""
        return self._by_span[0] if self.thin_panels else self.wall

    @property
    def divider(self) -> float:
        """Also the thickness of the ribs, the lips and the sockets."""
        return min(self._by_span[1], DIVIDER)

    @property
    def floor(self) -> float:
        return self._by_span[2]

    # Heights

    @property
    def socket_rim(self) -> float:
        return self.floor + SOCKET_DEPTH

    @property
    def rib_height(self) -> float:
        """Of the ribs across the floor."""
        return self.socket_rim + 1.8

    @property
    def stop_height(self) -> float:
        """The top of ribs, divider and lips, which all rest on the plate."""
        return self.socket_rim + self.board.pole.headroom + self.board.pole.stack_height

    @property
    def top(self) -> float:
        return self.stop_height + PLATE

    @property
    def height(self) -> float:
        return self.top - RIM_Z

    # Walls. They are flush with the rim outside.

    @property
    def recess(self) -> float:
        """From the rim's inner face out to a panel's."""
        return self.wall - self.panel

    @property
    def ribs(self) -> list[float]:
        """Halfway between the lines of poles, where no token is. In X and in Y."""
        return [line + self.board.spacing / 2 for line in self.board.lines[:-1]]

    @property
    def rib_depth(self) -> float:
        """At the stops, from the rim's inner face."""
        return min(MAX_RIB_DEPTH, 0.37 * self.board.margin)

    @property
    def groove_depth(self) -> float:
        """For `case.edit`: a cut from this far inside the rim opens the wall and its ribs."""
        return RIB_TAPER * self.rib_depth

    @property
    def wave_depth(self) -> float:
        """Of the divider. Any deeper, it would curve more tightly than a token's circle."""
        board = self.board
        depth = min(board.spacing / math.pi**2, board.post)
        # Nor may it swing round the stud that stops a reversed case.
        return min(depth, board.stud_radius - 1) if board.stud else depth

    @property
    def edge_radius(self) -> float:
        """Between floor and walls. The card stands close to the back wall, and limits it."""
        return min(MAX_EDGE_RADIUS, 1.5 * self.board.post, 2.8 * (BACK_RIB_DEPTH + self.recess))

    @property
    def hollow_z(self) -> float:
        """Where the rounding starts inside, so that the wall keeps its thickness at 45°."""
        return min(math.tan(math.pi / 8) * self.panel, self.floor - 0.2)

    @property
    def corner_radius(self) -> float:
        """Outside. It runs round the plate's corner, unless the card or an arm needs the room."""
        edge = self.edge_radius
        inset = edge - math.sqrt(edge**2 - (edge / math.sqrt(2) - self.floor + self.hollow_z) ** 2)
        # The pocket's corner is this far from where the floor ends, and must stay on the floor.
        x, y = (self.recess + gap - inset for gap in (self.board.post, BACK_RIB_DEPTH))
        card = inset + x + y + math.sqrt(2 * x * y) + self.panel
        arm = self.half_depth + self.wall - max(self.board.snaps) - HOOK_ROOM_WIDTH / 2 - 1
        return min(self.board.corner_radius + self.play + self.wall, card, arm)

    @property
    def rim_bottom(self) -> float:
        return self.stop_height - RIM_BAND

    @property
    def skirts(self) -> tuple[float, float]:
        """Half the length of the rim beside the plate, at the ends and at the sides.

        It leaves the plate's corners free, to get hold of and for the square ones of older boards.
        """
        ends = self.board.lines[-1] - self.board.spacing / 4
        return ends, self.half_depth + self.wall - self.corner_radius - 0.5

    @property
    def skirt_ramp(self) -> float:
        """The length over which a skirt rises."""
        return min(8.0, 1.5 * self.board.post)

    # Sockets

    @property
    def socket_play(self) -> float:
        """On each side of a tip. The poles may lean, so it is more than the plate has."""
        return self.play + 0.2

    @property
    def socket_radius(self) -> float:
        return self.board.pole.tip_radius + self.socket_play

    @property
    def socket_outer_radius(self) -> float:
        """At its rim, which is wide enough to meet a token's seat."""
        rim = self.socket_radius + SOCKET_LEAD_IN + max(self.divider, 0.9)
        return max(self.board.pole.thread.major_radius + 2.2, rim)

    # Snaps

    @property
    def extra_play(self) -> float:
        """Arms and guides stand this far inside the rim, so every play has the same snap."""
        return self.play - CASE_PLAY

    @property
    def arm_x(self) -> float:
        """An arm's inner face."""
        return self.board.half_width + CASE_PLAY

    @property
    def hook_height(self) -> float:
        """Of the retaining face."""
        return self.top - HOOK_Z

    @property
    def arm_length(self) -> float:
        """From an arm's root to its retaining face, by the cantilever's strain, 1.5 t y / L²."""
        needed = math.ceil(math.sqrt(1.5 * self.wall * OPENING_TRAVEL / OPENING_STRAIN))
        return min(needed, self.hook_height - self.socket_rim)

    @property
    def arm_root(self) -> float:
        return self.hook_height - self.arm_length

    @property
    def sample_drop(self) -> float:
        """The coupon's arm stands this much lower than the real one, just above its floor."""
        return float(math.floor(self.arm_root - self.floor - 1.2))

    # The card's pocket

    @property
    def card_space(self) -> CardSpace:
        width = 2 * (self.half_width - self.board.post)
        return CardSpace(width, self.stop_height - self.floor, CARD_GAP)

    @property
    def card_y(self) -> tuple[float, float]:
        """From the lips to the ribs of the back wall."""
        back = self.half_depth - BACK_RIB_DEPTH
        return back - CARD_GAP, back

    @property
    def pocket_y(self) -> float:
        """The face of the lips that looks at the tokens."""
        return self.card_y[0] - self.divider

    @property
    def low_lip_height(self) -> float:
        return self.floor + self.card_space.height / 6

    # Engravings

    @property
    def mark_line(self) -> float:
        """The narrowest line of a logo."""
        return 2 * self.nozzle

    @property
    def art_size(self) -> tuple[float, float]:
        """The room for text and logo on the top."""
        return 1.76 * self.half_width, 1.76 * self.half_depth

    @property
    def wall_art_size(self) -> tuple[float, float]:
        """The room for the text on the back wall, between its corners, its edge and the rim."""
        flat = self.half_width + self.wall - self.corner_radius
        return min(self.art_size[0], 2 * flat - 6), self.rim_bottom - self.edge_radius - 6

    # Windows

    @property
    def window_width(self) -> float:
        """Less than any token's height, and than the narrowest seat that a clearance gives."""
        seat = 2 * (self.board.pole.thread.major_radius + LEAD_IN + SEAT_WIDTH)
        return WINDOW_SHARE * min(seat, self.board.pole.token_height)

    @property
    def window_heights(self) -> tuple[float, float]:
        """In the front wall: from just above the sockets to just below the rim."""
        inset = 0.15 * self.board.pole.token_height
        return self.socket_rim + 1 + inset, self.rim_bottom - inset

    @cached_property
    def chambers(self) -> list[tuple[int, float]]:
        """For halves I and II: the tokens packed there, and the free volume below the stops."""
        board = self.board
        socket = math.pi * self.socket_outer_radius**2 * SOCKET_DEPTH
        rib = self.divider * self.groove_depth
        depth = self.half_depth + self.pocket_y
        result = []
        for columns, side in ((board.size // 2, 1), (board.size - board.size // 2, -1)):
            width = self.half_width + side * board.divider_x - self.divider / 2
            # Less the ribs of one side and of the front, the corner, and one wave of the divider.
            area = width * depth - (board.size + columns) * rib - self.corner_radius**2 / 4
            area -= board.spacing * self.wave_depth / 2
            ribs = (board.size - 1) * width * self.divider * self.rib_height
            fittings = columns * board.size * socket + ribs + (width + depth) * self.edge_radius
            result.append((columns * board.size**2, area * self.card_space.height - fittings))
        return result
