"""What the commands between the moves do to a printer: tools, heat, flow, pauses and offsets."""

import re
from dataclasses import dataclass, replace

Offset = tuple[float, float, float]

PAUSES = (0, 1, 25, 125, 226, 600, 601)  # M codes, in one firmware or another
G_CODES = (20, 21, 29.1)
M_CODES = (*PAUSES, 92, 98, 104, 109, 140, 190, 200, 206, 221, 290, 400, 568, 579)
PAUSE_MACROS = (b"PAUSE", b"@pause", b"FILAMENT_CHANGE", b"CHANGE_FILAMENT")
OFFSET_MACRO = b"SET_GCODE_OFFSET"
MAX_TOOL = 63  # Bambu's printers use higher numbers for other things

_COMMAND = re.compile(r"([GMT])([0-9.]+)(.*)")
_WORD = re.compile(r"([A-Z](?:_ADJUST)?)=?([-+]?(?:[0-9]{1,9}\.?[0-9]*|\.[0-9]+))")


@dataclass(frozen=True)
class State:
    """A printer's, while it lays a line."""

    tool: int = 0  # the filament, from 0
    pauses: int = 0  # so far
    nozzle: float | None = None  # °C; None where the file does not show it
    bed: float | None = None
    flow: float = 1  # the factor on all extrusion
    volumetric: bool = False  # E is taken for mm³
    inches: bool = False
    rescalings: int = 0  # changes so far of the motors' steps for a millimetre
    offset: Offset = (0, 0, 0)  # as it was last set ...
    nudges: Offset = (0, 0, 0)  # ... and the sum of those that add up

    def nudged(self, x: float, y: float, z: float) -> "State":
        return replace(self, nudges=(self.nudges[0] + x, self.nudges[1] + y, self.nudges[2] + z))

    def after(self, line: bytes) -> "State":
        """`line` is a tool change, a macro, or one of the codes above."""
        text = line.partition(b";")[0][:200].decode("ascii", "replace")
        if command := _COMMAND.match(text):
            return self._after_code(command[1], command[2], _words(command[3]))
        if line.startswith(PAUSE_MACROS):
            return replace(self, pauses=self.pauses + 1)
        if line.startswith(OFFSET_MACRO):
            words = _words(text)
            return self._offset(words).nudged(*(words.get(f"{a}_ADJUST", 0) for a in "XYZ"))
        return replace(self, nozzle=None, bed=None)  # the printer's own macro may heat

    def _after_code(self, letter: str, number: str, words: dict[str, float]) -> "State":
        value = words.get("S", words.get("R"))
        if letter == "T":
            is_change = number.isdigit() and self.tool != int(number) <= MAX_TOOL
            return replace(self, tool=int(number), nozzle=None) if is_change else self
        is_pause = letter == "M" and number.isdigit() and int(number) in PAUSES
        match letter + number:
            case "G20" | "G21":
                return replace(self, inches=number == "20")
            case "M104" | "M109" if value is not None:
                # T counts nozzles, and one nozzle may print several filaments.
                return replace(self, nozzle=None if "T" in words else value)
            case "M98" | "M568":
                return replace(self, nozzle=None)
            case "M140" | "M190" if value is not None:
                return replace(self, bed=value)
            case "M221" if "S" in words:
                return replace(self, flow=words["S"] / 100)
            case "M200" if "D" in words or "S" in words:
                return replace(self, volumetric=bool(words.get("S", words.get("D"))))
            case "M92" | "M579" if words:
                return replace(self, rescalings=self.rescalings + 1)
            case "M206" | "G29.1":
                return self._offset(words)
            case "M290":
                return self.nudged(0, 0, words.get("Z", words.get("S", 0)))
            case "M400":
                is_pause = words.get("U") == 1
        return replace(self, pauses=self.pauses + is_pause)

    def _offset(self, words: dict[str, float]) -> "State":
        x, y, z = (words.get(axis, now) for axis, now in zip("XYZ", self.offset, strict=True))
        return replace(self, offset=(x, y, z))


def _words(text: str) -> dict[str, float]:
    return {letter: float(number) for letter, number in _WORD.findall(text)}
