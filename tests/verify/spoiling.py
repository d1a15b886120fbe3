"""Ways in which a script, a custom code or a bad copy spoils any slicer's G-code."""

import re
from itertools import accumulate

LAYER = re.compile(rb"(?m)^(?=;LAYER_CHANGE|; CHANGE_LAYER|;LAYER:)")
MOVE = rb"(?m)^(G[0-3] [^;\n]*?%s)(-?[0-9.]+)"


def mapped(text, axis, change):
    return re.sub(MOVE % axis, lambda word: word[1] + b"%.5f" % change(float(word[2])), text)


def with_relative_feed(gcode):
    """So that layers can be taken out or repeated without a jump of the filament."""
    if re.search(rb"(?m)^M83", LAYER.split(gcode)[0].rpartition(b"\nM82")[2]):
        return gcode
    position = 0.0

    def relative(word):
        nonlocal position
        before, position = position, float(word[2])
        return word[1] + b"%.5f" % (0 if word[1].startswith(b"G92") else position - before)

    gcode = re.sub(rb"(?m)^((?:G[0-3]|G92) [^;\n]*?E)(-?[0-9.]+)", relative, gcode)
    return b"M83\n" + re.sub(rb"(?m)^M82", b"M83", gcode)


def edit(change, at=0.5):
    """`change` gets the layers from this share of the height on, and returns what replaces them."""

    def spoil(gcode):
        start, *layers = LAYER.split(with_relative_feed(gcode))
        first = int(at * len(layers))
        return b"".join([start, *layers[:first], *change(layers[first:])])

    return spoil


def command(text, at=0.5):
    return edit(lambda layers: [text + b"\n", *layers], at)


def moved(axis, by, at=0.5):
    return edit(lambda layers: [mapped(b"".join(layers), axis, lambda value: value + by)], at)


def flow(factor, count=None, at=0.5):
    def change(layers):
        chosen = layers[:count]
        return [mapped(b"".join(chosen), b"E", lambda e: e * factor), *layers[len(chosen) :]]

    return edit(change, at)


def absolute_numbers(layers):
    text = b"".join(layers)
    sums = accumulate(float(word[2]) for word in re.finditer(MOVE % b"E", text))
    return [mapped(text, b"E", lambda _: next(sums))]


# For each way: how it is done, and the finding that it must give.
WAYS = {
    "three layers missing": (edit(lambda layers: layers[3:]), "layers"),
    "one layer missing low down": (edit(lambda layers: layers[1:], 0.1), "layers"),
    "one layer missing near the top": (edit(lambda layers: layers[1:], 0.93), "layers"),
    "the first three layers missing": (edit(lambda layers: layers[3:], 0), "z-offset"),
    "a layer without plastic": (flow(0, 1), "layers"),
    "a layer twice": (edit(lambda layers: [layers[0], *layers]), "layers"),
    "five layers twice": (edit(lambda layers: [*layers[:5], *layers], 0.3), "layers"),
    "two layers swapped": (edit(lambda layers: [layers[1], layers[0], *layers[2:]]), "layers"),
    "cut off halfway": (edit(lambda layers: []), "height"),
    "cut off in the last layer": (
        edit(lambda layers: [*layers[:-1], layers[-1][:300].rpartition(b"\n")[0]]),
        "height",
    ),
    "raised part-way": (moved(b"Z", 0.3), "layers"),
    "lowered part-way": (moved(b"Z", -0.5), "layers"),
    "raised throughout": (moved(b"Z", 1, at=0), "z-offset"),
    "shifted by 0.3 mm": (moved(b"X", 0.3, at=0.6), "shifted"),
    "shifted by 2 mm": (moved(b"Y", 2), "shifted"),
    "G92 Z part-way": (command(b"G92 Z1"), "shifted"),
    "M206 part-way": (command(b"M206 X1"), "shifted"),
    "M290 part-way": (command(b"M290 Z0.4"), "shifted"),
    "Klipper's offset part-way": (command(b"SET_GCODE_OFFSET Z_ADJUST=0.3 MOVE=1"), "shifted"),
    "M221 S150 from the start": (command(b"M221 S150", 0), "flow"),
    "M221 S150 part-way": (command(b"M221 S150"), "flow"),
    "M221 S50 from the start": (command(b"M221 S50", 0), "flow"),
    "M221 S60 part-way": (command(b"M221 S60"), "flow"),
    "half the plastic in five layers": (flow(0.5, 5), "flow"),
    "half as much again part-way": (flow(1.5), "flow"),
    "inches from the start": (command(b"G20", 0), "units"),
    "inches part-way": (command(b"G20"), "units"),
    "volumetric extrusion": (command(b"M200 D1.75"), "units"),
    "other steps part-way": (command(b"M92 E200"), "units"),
    "M82 with relative numbers": (command(b"M82"), "flow"),
    "M83 with absolute numbers": (edit(absolute_numbers), "flow"),
    "the nozzle turned off": (command(b"M104 S0"), "temperature"),
    "the nozzle at 150": (command(b"M109 S150", 0.2), "temperature"),
}

# What people add, and does no harm.
HARMLESS = {
    "a pause": command(b"M601"),
    "a message": command(b"M117 G20 M221 S150 ; G20\n; M104 S0"),
    "a lift for a photograph": command(b"G91\nG1 Z2 E-1\nG1 Z-2 E1\nG90\nM83"),
    "a babystep": command(b"M290 Z0.02", 0.05),
    "an offset from the start": command(b"SET_GCODE_OFFSET Z=0.25\nG92 Z5\nM92 E140", 0),
    "a macro that heats": command(b"M104 S0\nPRINT_START EXTRUDER=215", 0),
    "another nozzle turned off": command(b"M104 T1 S0"),
    "unloading on a tower": command(
        b";TYPE:Wipe tower\nG1 X5 Y5\nG1 X6 E.1\nG1 E-60\nG1 X7 E.1", 0.8
    ),
    "95 % flow": command(b"M221 S95", 0),
    "Bambu's end stops": command(b"M221 S\nM221 X0 Y0 Z0\nM221 R"),
    "Bambu's other tools": command(b"T1000\nT255"),
}
