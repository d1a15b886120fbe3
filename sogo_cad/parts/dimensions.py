"""Every dimension of the set, derived once. Models, checks and the simulator all read these."""

from dataclasses import dataclass, replace

from sogo_cad.parts.board.dimensions import PLATE, BoardDimensions
from sogo_cad.parts.board.parameters import Board
from sogo_cad.parts.case.dimensions import CaseDimensions
from sogo_cad.parts.case.parameters import Case
from sogo_cad.parts.coupon.dimensions import CouponDimensions
from sogo_cad.parts.pole.dimensions import PoleDimensions
from sogo_cad.parts.pole.joint import MAX_ALLOWANCE
from sogo_cad.parts.thread.parameters import Thread
from sogo_cad.parts.thread.profile import ThreadProfile, pole_thread
from sogo_cad.parts.token.dimensions import TokenDimensions, room_for
from sogo_cad.parts.token.parameters import Tokens


@dataclass(frozen=True)
class Dimensions:
    thread: ThreadProfile
    token: TokenDimensions
    pole: PoleDimensions
    board: BoardDimensions
    case: CaseDimensions
    coupon: CouponDimensions

    @property
    def seat_z(self) -> float:
        return PLATE

    @property
    def tokens_a_player(self) -> int:
        """On an odd board the starter has one more, and either player may start."""
        return (self.board.size**3 + 1) // 2

    def token_turn(self, height: float) -> float:
        """Degrees by which a token is turned when its lower seat is `height` above the board's."""
        return 360 * (height + self.token.height / 2) / self.thread.lead


def derive(
    thread: Thread,
    board: Board,
    tokens: Tokens,
    case: Case,
    nozzle: float,
) -> Dimensions:
    profile = pole_thread(thread.diameter, thread.depth, thread.pitch, thread.starts)
    room = room_for(tokens.height, board.pole_spacing, tokens.circle)
    token = TokenDimensions(tokens.height, thread.clearance, profile, room, nozzle)
    plain_pole = PoleDimensions(profile, tokens.height, board.size, case.headroom)
    pole = replace(plain_pole, allowance=thread.pole_allowance)
    # The case is drawn round the plain board, so one case suits every kind of pole.
    plain = BoardDimensions(board.size, board.pole_spacing, plain_pole, token.swept_diameter)
    plate = replace(plain, pole=pole, core=board.core)
    if board.poles == "screw-in":
        # A printer that needs thinner poles needs thinner feet too.
        foot_allowance = max(board.foot_allowance, min(pole.allowance, MAX_ALLOWANCE))
        plate = replace(plate, screw_in=True, foot_allowance=foot_allowance)
    # The snap arms are part of the wall, and a large board is many times as heavy.
    wall = case.wall or (1.6, 2.0, 2.4)[(board.size - 3) // 2]
    box = CaseDimensions(plain, wall, case.play, case.style, nozzle, thin_panels=case.wall is None)
    return Dimensions(profile, token, pole, plate, box, CouponDimensions(token, plate, box))
