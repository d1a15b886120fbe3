"""A token's dimensions."""

import math
from dataclasses import dataclass
from functools import cached_property

from sogo_cad.parts.thread.profile import Points, ThreadProfile, bore_thread, point_shape

LEAD_IN = 0.3  # beyond the clearance, so that elephant foot stays out of the thread
SEAT_WIDTH = 2.2  # a narrower first layer comes loose from the bed
WIDTH_TO_HEIGHT = 1.3  # wide enough for a ball's seat, and leaves room for fingers
NUT_SEAT = 0.95 * math.cos(math.pi / 6) / 2  # the radius of its seat, for a width of 1
FINGER_ROOM = 6.7  # between two tokens that fill the circle which the spacing gives
MAX_CIRCLE_TO_HEIGHT = 5 / 3  # a wider one would cost plastic, and give a figure nothing


@dataclass(frozen=True)
class TokenDimensions:
    """The space that a token may fill: it stands on z = 0, around the Z axis. All in mm."""

    height: float
    clearance: float
    pole: ThreadProfile
    room: float = 0.0  # the circle that the spacing gives, if that is wider than the cube's
    nozzle: float = 0.4  # letters and reliefs are widened to it

    @property
    def cube_diameter(self) -> float:
        """The circle that a spinning cube of this height sweeps."""
        return self.height * math.sqrt(2)

    @property
    def swept_diameter(self) -> float:
        """Every token stays inside this circle, and board and case leave it free."""
        return max(self.cube_diameter, self.room)

    @cached_property
    def bore(self) -> ThreadProfile:
        """The inner thread. The middle of one groove crosses +X at half the token's height."""
        return bore_thread(self.pole, self.clearance)

    @property
    def mouth_radius(self) -> float:
        """Where the 45° lead-in meets the seat."""
        return self.pole.major_radius + self.clearance * math.sqrt(2) + LEAD_IN

    @property
    def lead_in_height(self) -> float:
        """From a seat to the first tooth of full depth."""
        return self.mouth_radius - self.pole.minor_radius - self.clearance

    @property
    def points(self) -> Points:
        """The upper ends of the teeth, with heights from the token's middle."""
        slope, max_length = point_shape(self.pole, self.height)
        return Points(self.bore, True, self.height / 2 - self.lead_in_height, slope, max_length)

    @property
    def mount_radius(self) -> float:
        """The outside of the sleeve, and of its seats."""
        return self.mouth_radius + SEAT_WIDTH

    @property
    def width(self) -> float:
        """The ball's diameter: a good width for any shape."""
        covers_the_mount = (self.mount_radius + 0.05 + self.height / 2) * math.sqrt(2)
        return min(1.4 * self.height, max(WIDTH_TO_HEIGHT * self.height, covers_the_mount))

    @property
    def ball_shoulder(self) -> tuple[float, float]:
        """Radius and height at which the sphere turns into its 45° cone."""
        radius = self.width / 2 / math.sqrt(2)
        return radius, self.height / 2 - radius

    @property
    def ball_seat_radius(self) -> float:
        radius, height = self.ball_shoulder
        return radius - height

    @property
    def ball_is_one_arc(self) -> bool:
        """Where the mount would show as a rim. Sets without `room` keep the ball they had."""
        return self.room > 0 and self.ball_seat_radius < self.mount_radius < self.width / 2 - 0.5

    @property
    def nut_width(self) -> float:
        """Across the corners. A little less than the ball, so that the two weigh about the same.

        A small nut is wider, as far as its space allows, or the mount would hide its flats.
        """
        covers_the_mount = (self.mount_radius + 0.05) / NUT_SEAT
        return min(self.cube_diameter, max(self.width - 0.05 * self.height, covers_the_mount))

    @property
    def nut_seat_radius(self) -> float:
        """The round face that the chamfer leaves, a little inside the flats."""
        return NUT_SEAT * self.nut_width


def room_for(height: float, spacing: float, circle: str) -> float:
    """`TokenDimensions.room`. Frozen: the board's margin follows it, and so does the case."""
    room = min(round(spacing - FINGER_ROOM, 6), MAX_CIRCLE_TO_HEIGHT * height)
    return room if circle == "spacing" and room > height * math.sqrt(2) else 0.0
