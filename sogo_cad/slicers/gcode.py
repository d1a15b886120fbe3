"""The printing moves in G-code.

A plate has over a million lines, so the text is read in blocks, as arrays with one entry a line.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sogo_cad.geometry.triangles import Floats, Indices
from sogo_cad.problems import InputError
from sogo_cad.slicers import firmware
from sogo_cad.slicers.firmware import State
from sogo_cad.slicers.moves import PLASTIC, Feature, Mask, Moves, repeated

ARC_ERROR = 0.002  # mm from an arc to the chords that stand for it
MAX_CHORDS = 500  # for one arc
MAX_NUMBER = 24  # characters
MAX_LINE = 1_000_000  # characters; PrusaSlicer writes a whole start code into one comment
MAX_MOVES = 12_000_000
MAX_COMMANDS = 1_000_000  # for tools, heat and the like
MAX_COORDINATE = 5000.0  # mm
BLOCK = 1_000_000  # characters


@dataclass(frozen=True)
class Comments:
    """How a slicer's comments start that say what the next lines are."""

    layer: bytes
    feature: bytes
    features: Mapping[bytes, Feature]
    width: bytes | None = None
    height: bytes | None = None
    endings: tuple[bytes, ...] = ()  # what the slicer writes when the print is done


@dataclass(frozen=True)
class Program:
    """What G-code makes a printer do."""

    moves: Moves  # all that lay plastic, without travel, retraction, wiping and Z hops
    states: list[State]
    drawn_back: Mapping[int, float]  # by layer: feed that is retracted and never returned
    is_complete: bool


class _Lines:
    def __init__(self, gcode: bytes) -> None:
        self.text = np.frombuffer(gcode + b"\n" * MAX_NUMBER, np.uint8)
        self.ends = np.flatnonzero(self.text[: len(gcode) + 1] == ord("\n"))
        self.starts = np.r_[0, self.ends[:-1] + 1]
        self._first = self.text[self.starts]
        self._code_ends = self.ends.copy()
        comments = np.flatnonzero(self.text == ord(";"))
        np.minimum.at(self._code_ends, np.searchsorted(self.ends, comments), comments)

    def starting(self, prefix: bytes) -> Indices:
        lines = np.flatnonzero(self._first == prefix[0])
        for offset, letter in enumerate(prefix[1:], 1):
            lines = lines[self.text[self.starts[lines] + offset] == letter]
        return lines

    def macros(self) -> Indices:
        """The lines that start with two letters, as Klipper's commands do."""
        first, second = (self.text[self.starts + n] | 32 for n in (0, 1))
        return np.flatnonzero((first >= ord("a")) & (second >= ord("a")))

    def line(self, number: int) -> bytes:
        return self.text[self.starts[number] : self.ends[number]].tobytes()

    def after(self, prefix: bytes | None) -> Floats:
        """The number that follows `prefix` at the start of each line, or NaN."""
        if prefix is None:
            return self.column(np.zeros(0, np.int64), [])
        lines = self.starting(prefix)
        return self.column(lines, self._numbers(self.starts[lines] + len(prefix)))

    def word(self, letter: str, wanted: Mask) -> Floats:
        """The number of each wanted line's word, as in X1.5, or NaN."""
        places = np.flatnonzero(self.text == ord(letter))
        lines = np.searchsorted(self.ends, places)
        kept = wanted[lines] & (places < self._code_ends[lines])
        return self.column(lines[kept], self._numbers(places[kept] + 1))

    def column(self, lines: Indices, values: Any) -> Floats:
        column = np.full(len(self.starts), np.nan)
        column[lines] = values
        return column

    def _numbers(self, places: Indices) -> Floats:
        """All at once, a character at a time."""
        negative = self.text[places] == ord("-")
        places = places + (negative | (self.text[places] == ord("+")))
        value, decimals = np.zeros(len(places)), np.zeros(len(places), np.uint8)
        going, pointed, found = (np.full(len(places), state) for state in (True, False, False))
        for offset in range(MAX_NUMBER - 1):
            letter = self.text[offset:][places]
            digit = going & (letter >= ord("0")) & (letter <= ord("9"))
            going = digit | (going & (letter == ord(".")))
            if not going.any():
                break
            np.copyto(value, value * 10 + (letter - ord("0")), where=digit)
            decimals += digit & pointed
            pointed |= going & ~digit
            found |= digit
        value /= (10.0 ** np.arange(MAX_NUMBER))[decimals]
        return np.where(found, np.where(negative, -value, value), np.nan)


class _Reader:
    """Reads block after block, and keeps the printer's state from one to the next."""

    def __init__(self, comments: Comments, tool: int) -> None:
        self.states, self.drawn_back = [State(tool)], Counter[int]()
        self._comments = comments
        self._state: dict[str, float] = defaultdict(float)
        self._layers = 0

    def read(self, block: bytes) -> Moves:
        lines = _Lines(b"\n" + block)  # the empty line stands for the state before the block
        g, m = lines.after(b"G"), lines.after(b"M")
        is_arc = (g == 2) | (g == 3)
        moving = (g == 0) | (g == 1) | is_arc
        placing, relative = moving | (g == 92), self._mode("G91", g, 90, 91)
        x, y, z = (self._axis(a, lines.word(a, placing), relative & moving) for a in "XYZ")
        relative_e = relative | self._mode("M83", m, 82, 83)
        feed = np.diff(self._axis("E", lines.word("E", placing), relative_e & moving), prepend=0)
        travels = (np.diff(x, prepend=0) != 0) | (np.diff(y, prepend=0) != 0) | is_arc
        at = np.flatnonzero(moving & travels & (feed > 1e-7))

        layers = lines.starting(self._comments.layer)
        start_code_end = 0 if self._layers else layers.min(initial=len(g))
        commands = np.isin(g, firmware.G_CODES) | np.isin(m, firmware.M_CODES)
        renamed = np.flatnonzero(g == 92)
        jumps = np.array([axis[renamed - 1] - axis[renamed] for axis in (x, y, z)]).T
        jumped = jumps.any(axis=1)
        nudges = dict(zip(renamed[jumped].tolist(), jumps[jumped].tolist(), strict=True))
        moves = Moves(
            start=np.c_[x[at - 1], y[at - 1]],
            end=np.c_[x[at], y[at]],
            z=z[at],
            layer=self._layers + np.searchsorted(layers, at),
            feature=self._held("feature", self._features(lines))[at].astype(np.int8),
            width=self._held("width", lines.after(self._comments.width))[at],
            height=self._held("height", lines.after(self._comments.height))[at],
            feed=feed[at],
            state=self._states(lines, commands, start_code_end, nudges)[at],
        )
        if np.abs(moves.end[relative[at]]).max(initial=0) > MAX_COORDINATE:
            raise InputError(
                "It turns to relative moves (G91) and stays there, so do not print it.\n"
                "Add G90 at the end of that custom G-code."
            )
        self._count_drawn_back(moves, np.diff(np.cumsum(feed * moving)[at]) - feed[at][1:])
        self._layers += len(layers)
        if not is_arc[at].any():
            return moves
        i, j, radius = (np.nan_to_num(lines.word(letter, is_arc)[at]) for letter in "IJR")
        direction = np.select([g[at] == 3, g[at] == 2], [1, -1])
        to_centre = np.where(radius == 0, i + 1j * j, _to_centre(moves, radius, direction))
        return _chords(moves, to_centre, direction)

    def _states(
        self, lines: _Lines, commands: Mask, start_code_end: int, nudges: dict[int, list[float]]
    ) -> Indices:
        """For each line, the index of the printer's state. Few lines change it."""
        macros = lines.macros()
        commands[macros[macros < start_code_end]] = True
        commands[~np.isnan(lines.after(b"T"))] = True
        commands[list(nudges)] = True
        for name in (*firmware.PAUSE_MACROS, firmware.OFFSET_MACRO):
            commands[lines.starting(name)] = True
        before = len(self.states) - 1
        if before + commands.sum() > MAX_COMMANDS:
            raise InputError(f"It has over {MAX_COMMANDS:,} printer commands, so it is damaged.")
        for n in np.flatnonzero(commands).tolist():
            last = self.states[-1]
            self.states.append(
                last.nudged(*nudges[n]) if n in nudges else last.after(lines.line(n))
            )
        return before + np.cumsum(commands)

    def _count_drawn_back(self, moves: Moves, between: Floats) -> None:
        """`between` is the feed from each move to the next. In a sound layer it adds up to 0."""
        steady = (np.diff(moves.layer) == 0) & (np.diff(moves.state) == 0)
        own = moves.has(*PLASTIC)  # a tower and an end code unload the filament
        steady &= own[:-1] & own[1:]
        layers, index = np.unique(moves.layer[1:][steady], return_inverse=True)
        sums = np.bincount(index, -between[steady])
        self.drawn_back.update(dict(zip(layers.tolist(), sums.tolist(), strict=True)))

    def _features(self, lines: _Lines) -> Floats:
        prefix, known = self._comments.feature, self._comments.features
        typed = lines.starting(prefix)
        names = (lines.line(n)[len(prefix) :].strip() for n in typed.tolist())
        return lines.column(typed, [known.get(name, Feature.OTHER) for name in names])

    def _held(self, name: str, column: Floats) -> Floats:
        """Each value holds until the next one."""
        column[0] = self._state[name]
        latest = np.maximum.accumulate(np.where(np.isnan(column), 0, np.arange(len(column))))
        self._state[name] = column[latest[-1]]
        return np.asarray(column[latest])

    def _mode(self, name: str, codes: Floats, off: int, on: int) -> Mask:
        switches = np.where((codes == on) | (codes == off), codes, np.nan)
        return np.asarray(self._held(name, switches) == on)

    def _axis(self, name: str, words: Floats, relative: Mask) -> Floats:
        """Where an axis stands after each line."""
        steps = np.cumsum(np.where(relative & ~np.isnan(words), words, 0))
        positions = self._held(name, np.where(relative, np.nan, words - steps)) + steps
        self._state[name] = positions[-1]
        return np.asarray(positions)


def read_program(gcode: bytes, comments: Comments, tool: int = 0) -> Program:
    """`tool` is the one in use until the G-code picks another."""
    reader, pieces, count = _Reader(comments, tool), [], 0
    for block in _blocks(gcode):
        moves = reader.read(block)
        places = (moves.start, moves.end, moves.z, moves.width, moves.height)
        if any(np.abs(values).max(initial=0) > MAX_COORDINATE for values in places):
            raise InputError(f"It prints more than {MAX_COORDINATE:g} mm away, so it is damaged.")
        count += len(moves)
        _refuse_too_many(count)
        pieces.append(moves)
    last_layer = max(gcode.rfind(comments.layer), 0)
    # A script may have taken the slicer's last comments, but it leaves the heater turned off.
    is_complete = any(gcode.find(end, last_layer) >= 0 for end in (*comments.endings, b"M104 S0"))
    return Program(Moves.joined(pieces), reader.states, reader.drawn_back, is_complete)


def _refuse_too_many(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"It has over {MAX_MOVES:,} printing moves. Put fewer parts on the plate.")


def _blocks(gcode: bytes) -> Iterator[bytes]:
    """Whole lines, without the indents that start codes have."""
    start, line_end = 0, b"\n" if b"\n" in gcode else b"\r"
    while start <= len(gcode):
        end = gcode.find(line_end, start + BLOCK)
        end = len(gcode) if end < 0 else end
        if end - start > BLOCK + MAX_LINE:
            raise InputError(f"It has a line of over {MAX_LINE:,} characters, so it is no G-code.")
        block = gcode[start:end] if line_end == b"\n" else gcode[start:end].replace(b"\r", b"\n")
        yield re.sub(rb"\n[ \t]+", b"\n", block).lstrip()
        start = end + 1


def _to_centre(moves: Moves, radius: Floats, direction: Indices) -> Any:
    """From each start to the centre of an arc that is given by its radius, as complex numbers."""
    half = (moves.end - moves.start) @ [0.5, 0.5j]
    rise = np.sqrt(np.maximum(radius**2 - np.abs(half) ** 2, 0))
    return half + 1j * np.exp(1j * np.angle(half)) * rise * direction * np.sign(radius)


def _chords(moves: Moves, offset: Any, direction: Indices) -> Moves:
    """Arcs as short lines. `direction` is 1 anticlockwise, -1 clockwise and 0 for a line."""
    start, end = moves.start @ [1, 1j], moves.end @ [1, 1j]
    centre = start + offset
    angle = direction * np.angle((end - centre) * np.conj(-offset)) % math.tau
    sweep = direction * np.where(start == end, math.tau, angle)
    needed = abs(sweep) * np.sqrt(abs(offset) / (8 * ARC_ERROR))
    counts = 1 + np.minimum(needed, MAX_CHORDS).astype(np.int64)
    _refuse_too_many(int(counts.sum()))
    source, step = repeated(counts)
    pieces, count = moves[source], counts[source]
    turned = centre[source] - offset[source] * np.exp(1j * sweep[source] * step / count)
    starts = np.c_[turned.real, turned.imag]
    ends = np.where((step == count - 1)[:, None], pieces.end, np.roll(starts, -1, axis=0))
    return replace(pieces, start=starts, end=ends, feed=pieces.feed / count)
