"""A slicer's settings, kept as the slicer wrote them, and the project that they come in."""

import json
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from sogo_cad.parameters.beds import Point
from sogo_cad.parameters.changers import Changer
from sogo_cad.parameters.printer import Printer
from sogo_cad.parameters.towers import Tower, TowerRule
from sogo_cad.parameters.values import MAX_BED
from sogo_cad.slicers.objects import PrintObject
from sogo_cad.slicers.package import MODEL, Package
from sogo_cad.text import decode

Values = dict[str, str | list[str]]

HOW_TO_SAVE = (
    "In Bambu Studio, OrcaSlicer or PrusaSlicer, choose your printer and filament, add any model, "
    "use File > Save Project As, and use that .3mf file."
)
MAX_BYTES = 2_000_000  # of settings. A project with 13 filaments has 80 kB
MAX_FILAMENTS = 64
MAX_POINTS = 720
KEY = r"[A-Za-z0-9_]{1,100}"
STAMP_NAMES = ("Application", "OrcaSlicer")
STAMP_VALUE = r"[A-Za-z0-9_ .+-]{1,60}"


class SettingsError(Exception):
    """What is wrong with a file, as the rest of a sentence that starts with its name."""


@dataclass(frozen=True, kw_only=True)
class Keys:
    """What a slicer calls the settings that not all of them name alike."""

    bed_outline: str
    bed_height: str
    first_layer_height: str
    filaments: str  # one that has an entry for each
    # What would spoil a thread, and is off in set.3mf: its name in words, and its value for off.
    switched_off: Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class ProjectPlate:
    name: str
    objects: Sequence[PrintObject]
    tower: Tower | None


@dataclass(frozen=True)
class Config(ABC):
    """Each slicer whose projects are read has a subclass."""

    slicer: ClassVar[str]  # its id
    keys: ClassVar[Keys]
    max_plates: ClassVar[int]

    values: Values
    stamp: dict[str, str] = field(default_factory=dict)  # the 3MF metadata that names the program

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        return value if isinstance(value, str) else ",".join(value)

    def entries(self, key: str) -> list[str]:
        """A setting's value for each extruder or filament, or its points."""
        value = self.values.get(key, "")
        if isinstance(value, str):
            return [entry.strip(' "') for entry in re.split("[,;]", value)] if value else []
        return list(value)

    def number(self, key: str) -> float | None:
        """The first entry, without a percent sign. None if the file does not set it."""
        entries = self.entries(key)
        if not entries or entries[0] in ("", "nil"):
            return None
        return read_number(key, entries[0].removesuffix("%"))

    def largest(self, key: str, default: float) -> float:
        """Of a setting's entries. The default also stands for any that is no positive number."""
        found = []
        for entry in self.entries(key):
            with suppress(SettingsError):
                found.append(read_number(key, entry.removesuffix("%")))
        return max((number for number in found if number > 0.01), default=default)

    def switched_on(self, keys: Mapping[str, tuple[str, str]]) -> dict[str, tuple[str, str]]:
        return {key: entry for key, entry in keys.items() if self.text(key) not in ("", entry[1])}

    @property
    def filament_count(self) -> int:
        return len(self.entries(self.keys.filaments))

    @property
    def outline(self) -> list[Point]:
        return read_points(self.keys.bed_outline, self.text(self.keys.bed_outline))

    @property
    def is_complete(self) -> bool:
        """Whether it has printer, print and filament settings, as a project needs."""
        needed = (self.keys.bed_outline, "nozzle_diameter", "layer_height", "filament_diameter")
        return 0 < self.filament_count <= MAX_FILAMENTS and all(map(self.text, needed))

    @property
    def why_incomplete(self) -> str:
        return f"holds only some settings, so it gives no set.3mf. {HOW_TO_SAVE}"

    @classmethod
    @abstractmethod
    def from_text(cls, text: str) -> Self | None:
        """From an exported configuration or preset. None if it is not in this slicer's syntax."""

    def edited(self, entry: str, edit: Callable[[str], str]) -> str:
        """An entry after `edit`, which sees real line breaks however the slicer stores them."""
        return edit(entry)

    def edited_notes(self, key: str, entry: str, edit: Callable[[str], str]) -> str:
        """Likewise, for each of the notes in an entry."""
        return self.edited(entry, edit)

    @property
    def can_add_filaments(self) -> bool:
        """On most printers a filament's number is a tool that must exist."""
        return False

    def has_effect(self, key: str) -> bool:
        """Of one of `keys.switched_off` that is on. Some act only where the user paints them."""
        return True

    @property
    def tower_causes(self) -> dict[str, tuple[str, str]]:
        """What puts a wipe tower on every plate, in the form of `keys.switched_off`."""
        return {}

    def without_mixed_filaments(self) -> Self:
        """They are printed as layers of other filaments in turn, with a purge for each."""
        return self

    @abstractmethod
    def tower_rules(self, printer: Printer) -> tuple[TowerRule, ...]:
        """The rule for these settings, or none if they never give a wipe tower."""

    @abstractmethod
    def changer(self, usual: Changer | None) -> Changer | None:
        """The usual one for the printer, with these settings. None if there is one filament."""

    @abstractmethod
    def with_filaments(self, colors: Mapping[int, str], sources: Sequence[int]) -> Values:
        """The values with these colours in these slots, which count from 0.

        `sources` has for each slot the project's filament that it is or copies.
        """

    @abstractmethod
    def plate_offsets(self, width: float, depth: float, count: int) -> list[Point]:
        """Slicers lay their plates side by side, and tell an object's plate by where it is."""

    @abstractmethod
    def write_project(self, package: Package, plates: Sequence[ProjectPlate]) -> list[str]:
        """Adds the plates and these settings. Returns warnings."""


class Archive:
    """A saved project, whose models are never unpacked."""

    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self._members = {member.filename.lower(): member for member in file.infolist()}
        self.names = list(self._members)  # in lower case

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def text(self, name: str) -> str:
        if self._members[name.lower()].file_size > MAX_BYTES:
            raise SettingsError("has settings that unpack to over 2 MB, which no slicer writes")
        return as_text(self._start(name))

    def stamp(self) -> dict[str, str]:
        """The program and its version. The rest of the metadata can name the user's account."""
        head = self._start(MODEL).decode(errors="replace") if MODEL in self else ""
        pattern = f'<metadata name="({"|".join(STAMP_NAMES)})">({STAMP_VALUE})<'
        return dict(re.findall(pattern, head))

    def _start(self, name: str) -> bytes:
        member = self._members[name.lower()]
        # Only these two methods stop unpacking at a given size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise SettingsError("is packed in a way that slicers do not use")
        with self._file.open(member) as file:
            return file.read(MAX_BYTES)


def as_text(data: bytes) -> str:
    try:
        return re.sub(r"\r\n?", "\n", decode(data))
    except UnicodeError:
        raise SettingsError("is neither a project nor a configuration") from None


def read_json(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise SettingsError("has settings that are not valid JSON")
    return data


def read_values(data: object) -> Values:
    """Text and lists of text. Slicers write nothing else."""
    return {
        key: value
        for key, value in (data.items() if isinstance(data, dict) else ())
        if re.fullmatch(KEY, key)
        and all(isinstance(entry, str) for entry in (value if isinstance(value, list) else [value]))
    }


def read_number(key: str, text: str) -> float:
    try:
        if abs(value := float(text)) < 1e12:
            return value
    except ValueError:
        pass
    raise SettingsError(f"has '{text[:40]}' in {key}, where a number belongs")


def read_points(key: str, text: str) -> list[Point]:
    """From "0x0,250x0,250x210,0x210"."""
    pairs = [entry.lower().partition("x") for entry in text.split(",") if entry.strip()]
    if len(pairs) > MAX_POINTS:
        raise SettingsError(f"has more than {MAX_POINTS} points in {key}")
    points = [(read_number(key, x), read_number(key, y)) for x, _, y in pairs]
    if any(abs(coordinate) > MAX_BED for point in points for coordinate in point):
        raise SettingsError(f"has a point in {key} that is over {MAX_BED} mm from the origin")
    return points
