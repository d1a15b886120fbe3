"""What reports are made of: a figure beside what the design expects, and a reason not to print."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from sogo_cad.problems import Problem

# For each id: its name and its unit.
KINDS = {
    "width": ("width", "mm"),
    "depth": ("depth", "mm"),
    "height": ("height", "mm"),
    "inside-width": ("width inside", "mm"),
    "inside-depth": ("depth inside", "mm"),
    "inside-height": ("height over the sockets", "mm"),
    "socket": ("socket", "mm"),
    "outline": ("growth of outer walls", "mm"),
    "holes": ("growth into holes", "mm"),
    "plate-infill": ("infill in the plate", "%"),
    "pole-infill": ("infill in the poles", "%"),
    "pole-walls": ("walls of the poles", ""),
    "shaft-walls": ("walls higher up the poles", ""),
    "pole": ("pole over the crests", "mm"),
    "pole-lead": ("lead of the poles", "mm"),
    "pole-gap": ("least gap to a token", "mm"),
    "stack-height": ("height of a stack", "mm"),
    "bore": ("bore between the teeth", "mm"),
    "lead": ("lead of the thread", "mm"),
    "least-gap": ("least gap to the pole", "mm"),
    "mirrored": ("mirrored parts", ""),
    "upside-down": ("parts upside down", ""),
    "support-in-thread": ("support in the thread", "mm"),
    "off-the-bed": ("lines off the bed", "mm"),
    "tower-in-parts": ("wipe tower in the parts", "mm"),
    "broken-poles": ("poles with layers missing", ""),
    "walls-missing": ("parts without walls", ""),
}


@dataclass(frozen=True)
class Measurement:
    id: str
    measured: float | None  # None for poles that are all wall
    expected: float
    tolerance: float
    at_least: bool = False  # more than expected does no harm

    @property
    def name(self) -> str:
        return KINDS[self.id][0]

    @property
    def ratio(self) -> float:
        return (self.measured or 0) / self.expected

    @property
    def excess(self) -> float:
        """How far it lies outside the tolerance, with the sign of the error; or 0."""
        error = 0 if self.measured is None else self.measured - self.expected
        return error if abs(error) > self.tolerance + 1e-9 else 0

    @property
    def ok(self) -> bool:
        return self.excess >= 0 if self.at_least else self.excess == 0

    def amount(self, value: float | None) -> str:
        if value is None:
            return "all wall"
        unit = KINDS[self.id][1]
        digits = {"mm": 2, "%": 1}.get(unit, 0)
        return f"{round(value, digits) + 0.0:.{digits}f} {unit}".strip()

    def __str__(self) -> str:
        return f"{self.name} {self.amount(self.measured)}, not {self.amount(self.expected)}"

    def to_data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "unit": KINDS[self.id][1],
            "measured": None if self.measured is None else round(self.measured, 3) + 0.0,
            "expected": round(self.expected, 3),
            "tolerance": round(self.tolerance, 3),
            "ok": self.ok,
        }


@dataclass(frozen=True)
class Finding:
    id: str
    problem: str
    advice: str  # a `Problem` where some of it takes a terminal
    part: str | None = None  # None for the plate as a whole
    distorts: bool = False  # it falsifies the part's sizes, so that they are no causes of their own

    @property
    def message(self) -> Problem:
        advice, name = Problem.of(self.advice), f"{self.part}: " if self.part else ""
        return advice.replaced(cause=f"{name}{self.problem} {advice.cause}".strip())

    def __str__(self) -> str:
        return self.message.replace("\n", " ")

    def to_data(self) -> dict[str, Any]:
        advice = self.advice.replace("\n", " ")
        return {"id": self.id, "part": self.part, "problem": self.problem, "advice": advice}


def table(groups: Iterable[tuple[str, Iterable[Measurement]]], title: str) -> Iterator[str]:
    """Lines of text, with each group's name before its first measurement."""
    groups = list(groups)
    width = max(len(name) for name in (title, *(name for name, _ in groups))) + 2
    yield f"{title:<{width}}{'Measured':<24}{'As sliced':>11}{'Expected':>11}"
    for name, measurements in groups:
        for index, m in enumerate(measurements):
            allowed = (
                "or more"
                if m.at_least
                else f"+/- {round(m.tolerance, 3 if m.tolerance < 0.1 else 2):g}"
            )
            yield (
                f"{'' if index else name:<{width}}{m.name:<24}{m.amount(m.measured):>11}"
                f"{m.amount(m.expected):>11} {allowed:<9} {'ok' if m.ok else 'DISAGREES'}"
            )


def wrapped(text: str, columns: int, indent: str = "") -> str:
    return textwrap.fill(
        text,
        min(max(columns, 40), 100),
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def duration(seconds: int) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min"
