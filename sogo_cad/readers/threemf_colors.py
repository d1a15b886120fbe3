"""The colours that a 3MF file defines: the standard's materials, and a slicer's filaments."""

import re
from array import array
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sogo_cad.readers.surface import RGB, Ints, Paint, plain_paint

Row = tuple[float, ...]  # of Paint
PLAIN: Row = (0.8, 0.8, 0.8, 0, 0, -1)
GROUPS = ("basematerials", "colorgroup", "texture2dgroup", "multiproperties")
FILAMENTS = 256
GREYS = (0.8, 0.05, 0.45, 1.0, 0.25, 0.62)  # for filaments that have no colour of their own


class Materials:
    """Collects the groups of properties while the model's XML is read."""

    def __init__(self, member: Callable[[str], bytes]) -> None:
        self.images: dict[int, bytes] = {}
        self._member = member
        self._groups: dict[tuple[str, str], list[Row]] = {}  # by part and id
        self._textures: dict[tuple[str, str], int] = {}
        self._group: dict[str, str] = {}  # the attributes of the one that is being read

    def start(self, part: str, tag: str, values: dict[str, str]) -> None:
        if tag in GROUPS:
            self._group = values
        elif tag == "texture2d":
            self._textures[part, values.get("id", "")] = number = len(self.images)
            self.images[number] = self._member(values.get("path", ""))
        elif tag in ("base", "color", "tex2coord", "multi"):
            row = PLAIN
            with suppress(LookupError, ValueError):  # a model is still good without it
                row = self._row(part, tag, values)
            self._groups.setdefault((part, self._group.get("id", "")), []).append(row)

    def _row(self, part: str, tag: str, values: dict[str, str]) -> Row:
        if tag == "tex2coord":  # images begin at the top
            image = self._textures[part, self._group["texid"]]
            return 1, 1, 1, float(values["u"]), -float(values["v"]), image
        if tag == "multi":  # the top layer
            layers = self._group["pids"].split()
            entries = values["pindices"].split() + ["0"] * len(layers)
            return self._groups[part, layers[-1]][int(entries[len(layers) - 1])]
        return (*_rgb(values.get("displaycolor") or values["color"]), 0, 0, -1)

    def palette(
        self, part: str, properties: "array[int]", default: tuple[int, int], faces: int
    ) -> tuple[Paint, Ints]:
        """The groups that an object uses; and each corner's row in them, or -1."""
        table = np.frombuffer(properties, np.int64).reshape(-1, 5)
        groups, entries = np.full(faces, default[0]), np.full((faces, 3), default[1])
        groups[table[:, 0]], entries[table[:, 0]] = table[:, 1], table[:, 2:]
        palette, rows = list[Row](), np.full((faces, 3), -1)
        for number in np.unique(groups).tolist():
            group = self._groups.get((part, str(number)), [])
            rows = np.where(
                (groups == number)[:, None] & (entries < len(group)), entries + len(palette), rows
            )
            palette += group
        return np.array(palette, np.float32).reshape(-1, 6), rows


def filament_colors(member: Callable[[str], bytes]) -> Paint:
    """By their numbers, which count from 1. No two are alike, so that all painting shows."""
    bambu, prusa = member("Metadata/project_settings.config"), member("Metadata/Slic3r_PE.config")
    lists = [text.split(b",") for text in re.findall(rb'"filament_colour"\s*:\s*\[([^]]*)', bambu)]
    for key in (b"extruder", b"filament"):  # PrusaSlicer shows the first of these that is set
        lists += [text.split(b";") for text in re.findall(rb"; %b_colour = (.*)" % key, prusa)]
    named: dict[int, Row] = {}
    for entries in lists:
        for number, entry in enumerate(entries[: FILAMENTS - 1], 1):
            with suppress(ValueError):
                named.setdefault(number, _rgb(entry.decode()))
    paint = plain_paint(FILAMENTS, 1)
    paint[1:, RGB] = np.resize(GREYS, FILAMENTS - 1)[:, None]
    for color, number in {color: number for number, color in sorted(named.items())[::-1]}.items():
        paint[number, RGB] = color
    return paint


def _rgb(text: str) -> Row:
    if not (found := re.search(r"#([0-9A-Fa-f]{6})", text)):
        raise ValueError(text)
    return tuple(channel / 255 for channel in bytes.fromhex(found[1]))
