"""Writes docs/reference/parameters.md from the declarations: python tools/parameters_page.py"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from sogo_cad.design.file import toml_value
from sogo_cad.design.presets import NAMES, preset
from sogo_cad.parameters.declaration import Parameter
from sogo_cad.parameters.printer import PRINTERS
from sogo_cad.parts.sections import PARAMETERS, SECTIONS, SHAPE_PARAMETERS

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "parameters.md"
INTRODUCTION = """\
# Parameters

<!-- Written by tools/parameters_page.py. Edit that, or the declarations that it reads. -->

These are the keys of `sogo.toml`; [examples/sogo.toml](../../examples/sogo.toml) is a short one.
Flags win over a preset, that over the file, and the file over the defaults. `--set KEY=VALUE` sets
any key, and `--set KEY=` unsets one. Values that cannot exist together are refused with a way out.

Lengths are millimetres, and paths start from the file's folder. Flags and quoted values also take
`0,35`, `0.35mm` and `25%`. A key with a value for each player takes a single one for both.

`format` says what a key means that is left out. With `format = 2` it is the default below. With
`format = 1`, or without that line, it is as in the preset `classic`. Do not raise the number in a
file whose set you have printed.
"""
SHAPE = """\
### A shape

An entry of `tokens.shapes` is a string, or a table with these keys. On the command line, they
follow the source: `--token cat.stl,fit=relief`. `--set tokens.shapes.fit=relief` sets one on each
shape that is not built in, and `--set tokens.shapes.2.rotate=30` on one player's.
"""
ERRORS = "An unset error is [assumed](../evidence/simulator.md#the-printers-errors).\n"


def table(rows: list[list[str]]) -> str:
    header, *body = (" | ".join(row).strip() for row in rows)
    return "\n".join([header, "|".join("---" for _ in rows[0]), *body]) + "\n"


def keys(parameters: Iterable[Parameter]) -> str:
    rows = [["Key", "Default", "Meaning"]]
    for p in parameters:
        names = "<br>".join(f"`{name}`" for name in (p.key, *p.flags))
        default = "unset" if p.default is None else f"`{toml_value(p.default)}`"
        allowed = "[a name](#printers)" if p.key == "printer.name" else p.range
        rows.append([names, default, f"{p.help} ({allowed})" if allowed else p.help])
    return table(rows)


def presets() -> str:
    rows = [["Key", *(f"`{name}`" for name in NAMES)]]
    for key in preset(NAMES[0]):
        values = (preset(name)[key] for name in NAMES)
        rows.append([f"`{key}`", *("unset" if v is None else toml_value(v) for v in values)])
    return table(rows)


def printers() -> str:
    by_bed = defaultdict(list)
    for name, bed in PRINTERS.items():
        free = [f"X {x0:g} to {x1:g}, Y {y0:g} to {y1:g}" for x0, y0, x1, y1 in bed.excluded]
        notes = [f"without {area}" for area in free]
        if any(bed.origin):
            notes.append("from X {:g}, Y {:g}".format(*bed.origin))
        size = str(bed).replace(" x ", "×").removesuffix(" mm")
        by_bed["; ".join([size, *notes])].append(f"`{name}`")
    return table([["Name", "Bed, in mm"], *([", ".join(n), bed] for bed, n in by_bed.items())])


def page() -> str:
    blocks = [INTRODUCTION]
    for section in SECTIONS:
        own = (p for key, p in PARAMETERS.items() if key.startswith(f"{section}."))
        blocks += [f"## {section}\n", keys(own)]
        if section == "tokens":
            blocks += [SHAPE, keys(SHAPE_PARAMETERS.values())]
        if section == "printer":
            blocks.append(ERRORS)
    return "\n".join([*blocks, "## Presets\n", presets(), "## Printers\n", printers()])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
