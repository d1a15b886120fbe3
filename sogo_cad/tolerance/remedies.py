"""The changes that may mend each obstacle: to tokens first, then to the case, then to the board."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from sogo_cad.parts.limits import (
    ALLOWANCE,
    CLEARANCE,
    DEPTH,
    DIAMETER,
    FOOT_ALLOWANCE,
    HEIGHT,
    PITCH,
    POLES,
    ROD,
    SPACING,
    STARTS,
    can_exist,
    round_values,
)
from sogo_cad.parts.sections import PARAMETERS, SHAPES, Sections
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.problems import Changes
from sogo_cad.tolerance.assumptions import PART_SPREAD, PRESETS, SHARED
from sogo_cad.tolerance.checks.overhang import CHAMFER
from sogo_cad.tolerance.printed import sliced_height
from sogo_cad.tolerance.subject import Bodies, Subject

Remedy = list[Changes]  # ever larger changes of one kind
# A check's id, one of the three below, or the keys of a fault by which the set cannot exist.
Obstacle = str | tuple[str, ...]
BED, TEXT, TOKENS = "too large for the bed", "no room for the text", "tokens cannot be made"

SIZE, LAYER = "board.size", "printer.layer_height"
USUAL_LAYERS = (0.3, 0.25, 0.2, 0.15, 0.1)
MAX_REMAKES = 6  # steps of a remedy for each of which the tokens are made


def _above(key: str, start: float) -> list[Any]:
    return [value for value in round_values(key, PARAMETERS[key].step) if value > start + 1e-6]


def _below(key: str, start: float) -> list[Any]:
    values = round_values(key, PARAMETERS[key].step)
    return [value for value in reversed(values) if value < start - 1e-6]


def _more(design: Sections, key: str) -> Remedy:
    return [{key: value} for value in _above(key, design.value(key))]


def _less(design: Sections, key: str) -> Remedy:
    return [{key: value} for value in _below(key, design.value(key))]


def _nearest(design: Sections, key: str) -> Remedy:
    """Both ways. Nothing for a key that is left to be derived."""
    if (now := design.value(key)) is None:
        return []
    return sorted(_less(design, key) + _more(design, key), key=lambda step: abs(step[key] - now))


def _looser_and_deeper(design: Sections, thicker: bool) -> Remedy:
    """More clearance with as much overlap as the default has; if `thicker`, on the same core."""
    overlap = PARAMETERS[DEPTH].default - PARAMETERS[CLEARANCE].default
    remedy = []
    for clearance in _above(CLEARANCE, design.thread.clearance):
        depth = max(design.thread.depth, math.ceil((clearance + overlap) * 10 - 1e-6) / 10)
        remedy.append({CLEARANCE: clearance} | _deeper(design, depth, thicker))
    return remedy


def _deeper(design: Sections, depth: float, thicker: bool) -> Changes:
    thread = design.thread
    diameter = thread.diameter
    if thicker:
        diameter += math.ceil((depth - thread.depth) * 4 - 1e-6) / 2
    pitch = max(thread.pitch, math.ceil(4 * depth + 2))  # room for two flanks, and the clearance
    changes = {DEPTH: depth, DIAMETER: diameter, PITCH: pitch}
    return {key: value for key, value in changes.items() if value != design.value(key)}


def _depths(design: Sections, thicker: bool) -> Remedy:
    return [_deeper(design, depth, thicker) for depth in _above(DEPTH, design.thread.depth)]


def _taller(design: Sections, height: float) -> Changes:
    grown = (height - design.tokens.height) * math.sqrt(2)
    spacing = math.ceil(2 * (design.board.pole_spacing + grown)) / 2
    return {HEIGHT: height, SPACING: min(spacing, 100)}


def _heights(design: Sections) -> Remedy:
    return [_taller(design, height) for height in _above(HEIGHT, design.tokens.height)]


def _whole_layers(design: Sections) -> Iterator[Remedy]:
    """The coarsest finer layer that gives a token its true height, if the present one does not."""
    printer, height = design.printer, design.tokens.height

    def exact(layer: float) -> bool:
        return abs(sliced_height(height, layer, printer.first_layer_height) - height) < 1e-6

    finer = [layer for layer in USUAL_LAYERS if layer < printer.layer_height and exact(layer)]
    if finer and not exact(printer.layer_height):
        yield [{LAYER: finer[0]}]


def _finer_layers(design: Sections) -> Remedy:
    return [{LAYER: layer} for layer in USUAL_LAYERS if layer < design.printer.layer_height]


def _reshaped(design: Sections, change: Callable[[int, TokenShape], Changes]) -> Changes:
    """`change` gives new keys for a player's entry. Its source always stays."""
    shapes = design.tokens.shapes
    first, second = (
        {key: value for key, value in change(player, shape).items() if value != getattr(shape, key)}
        for player, shape in enumerate(shapes)
    )
    alike = first == second and shapes[0] == shapes[1]
    players = {"": first} if alike else {"1.": first, "2.": second}
    return {f"{SHAPES}.{n}{key}": v for n, keys in players.items() for key, v in keys.items()}


def _remix_groups(
    design: Sections, applies: Callable[[TokenShape], bool]
) -> list[list[TokenShape]]:
    """Each remix alone, and then both. A relief's body has no scale, and is a relief already."""
    shapes = dict.fromkeys(design.tokens.shapes)
    remixes = [s for s in shapes if applies(s) and s.fit != "relief" and not s.is_standard]
    groups = [[shape] for shape in remixes]
    return [*groups, remixes] if len(remixes) > 1 else groups


def _smaller_remixes(design: Sections) -> Iterator[Remedy]:
    """The mount keeps its size, so half is as far as it goes."""

    def smaller(group: list[TokenShape], by: float) -> Changes:
        def scale(_: int, shape: TokenShape) -> Changes:
            value = max(round(min(shape.scale, 1.05) - by, 2), min(shape.scale, 0.5))
            return {"scale": value} if shape in group else {}

        return _reshaped(design, scale)

    for group in _remix_groups(design, lambda shape: True):
        yield [change for step in range(1, 11) if (change := smaller(group, step / 20))]


def reliefs(design: Sections, may_remake: bool) -> Iterator[Remedy]:
    """A model carved on the token's sides, which is balanced and needs no supports."""

    def carved(group: list[TokenShape]) -> Changes:
        keys = {"fit": "relief", "supports": False}
        return _reshaped(design, lambda _, shape: keys if shape in group else {})

    if may_remake:  # a relief's body cannot be estimated from the solid's
        yield from ([carved(group)] for group in _remix_groups(design, lambda s: bool(s.path)))


def _overhanging(subject: Subject, keys: Changes) -> Iterator[Remedy]:
    """These keys for each shape that leans over farther than the mount does."""
    steep = [body.overhang > CHAMFER + 0.5 for body in subject.bodies]
    if change := _reshaped(subject.design, lambda player, _: keys if steep[player] else {}):
        yield [change]


def _one_material(design: Sections) -> Iterator[Remedy]:
    if set(design.token_materials) != {design.printer.material}:
        yield [{"tokens.materials": [design.printer.material] * 2}]


def for_refusal(design: Sections, obstacle: Obstacle) -> Iterator[Remedy]:
    if obstacle == BED:
        yield from (_less(design, key) for key in (SPACING, SIZE, HEIGHT))
    elif obstacle == TOKENS:
        yield _more(design, HEIGHT)[:MAX_REMAKES] + _heights(design)[:MAX_REMAKES]
        yield _less(design, DIAMETER)[:MAX_REMAKES]
    elif isinstance(obstacle, tuple):
        yield from (_nearest(design, key) for key in obstacle)


def for_check(
    subject: Subject, check: Obstacle, *, may_tighten: bool, may_scale: bool, may_remake: bool
) -> Iterator[Remedy]:
    design, dimensions = subject.design, subject.dimensions
    tighter = [_less(design, key) for key in (CLEARANCE, ALLOWANCE)] if may_tighten else []
    smaller = _smaller_remixes(design) if may_scale else iter(())
    match check:
        case "stack-on-pole":
            yield from _whole_layers(design)
            yield _less(design, DEPTH)
            yield _heights(design)
        case "stack-under-lid":
            yield from _whole_layers(design)
            yield _more(design, "case.headroom")
            yield _less(design, "case.headroom")
            yield _heights(design)
        case "rows-level":
            yield from _one_material(design)
            yield _heights(design)
        case "thread-runs":
            yield _more(design, CLEARANCE)
            yield _looser_and_deeper(design, thicker=False)
            yield _looser_and_deeper(design, thicker=True)
        case "thread-holds":
            yield from tighter
            yield _depths(design, thicker=False)
            yield _depths(design, thicker=True)
        case "self-spin":
            yield from smaller
            if design.thread.starts is None:
                yield _more(design, PITCH)[:20]
            yield [{STARTS: n} for n in _above(STARTS, dimensions.thread.starts)]
            yield _more(design, PITCH)
            yield from reliefs(design, may_remake)
        case "neighbours":
            yield from smaller
            yield from tighter
            yield _more(design, SPACING)
            yield _heights(design)
            yield _less(design, HEIGHT)
        case "case-fits":
            yield _more(design, "case.play")
            yield _finer_layers(design)
        case "snap":
            if design.tokens.infill:
                yield _less(design, "tokens.infill")
            yield _less(design, "case.play")
            yield _finer_layers(design)
            yield _less(design, "board.infill")
            for values in (_above, _below):  # last, as a set thickness holds for the panels too
                yield [{"case.wall": wall} for wall in values("case.wall", dimensions.case.wall)]
        case "pole-joint":
            if dimensions.board.screw_in:
                yield _more(design, FOOT_ALLOWANCE)
                yield _less(design, FOOT_ALLOWANCE)
            yield _less(design, ALLOWANCE)
            yield _finer_layers(design)
            yield _more(design, SPACING)
            if design.board.core:
                yield [{ROD: 0}]
            if design.board.poles != "fixed":
                yield [{POLES: "fixed"}]
        case "pole-strength":
            if design.board.core:
                yield _more(design, ROD)
            yield _more(design, "board.pole_infill")
            yield _more(design, DIAMETER)
            yield _less(design, DEPTH)
            if not design.board.core:
                yield [step for step in _more(design, ROD) if can_exist(design.value, step)]
        case "chambers":
            yield from smaller
            yield _more(design, SPACING)
            yield from reliefs(design, may_remake)
            yield _less(design, HEIGHT)
        case "overhang":
            yield _finer_layers(design)
            if may_remake:
                yield from _overhanging(subject, {"up": None})
            yield from _overhanging(subject, {"supports": True})
            yield from reliefs(design, may_remake)
    yield from _one_material(design)


def usual_design(design: Sections, bodies: Bodies, may_remake: bool) -> Changes:
    """The default for each setting that the design has otherwise; those that are derived too."""
    default = Sections()
    usual = {
        key: parameter.default
        for key, parameter in PARAMETERS.items()
        if parameter.limits and parameter.default is not None
    } | {
        POLES: default.board.poles,
        STARTS: default.dimensions.thread.starts,
        "tokens.infill": default.printing.token.infill,
        "case.wall": default.dimensions.case.wall,
    }
    changes = {key: value for key, value in usual.items() if design.value(key) not in (None, value)}

    def safest(player: int, shape: TokenShape) -> Changes:
        if shape.path and may_remake:
            return {"fit": "relief", "supports": False}
        return {"supports": True} if bodies and bodies[player].overhang > CHAMFER + 0.5 else {}

    return changes | _reshaped(design, safest)


def usual_printer(design: Sections) -> Changes:
    """The preset's value for each error that the design sets otherwise."""
    usual = {key: PRESETS[design.printer.material].errors[key].mean for key in SHARED}
    return {
        f"printer.{key}": mean
        for key, mean in (usual | {"part_spread": PART_SPREAD}).items()
        if getattr(design.printer, key) not in (None, mean)
    }


def for_printer(design: Sections) -> Iterator[Remedy]:
    """For faults that no design mends: each known error, then all, brought back to the preset."""
    usual = usual_printer(design)

    def towards(key: str, share: float) -> float:
        known: float = design.value(key)
        return round(known + share * (float(usual[key]) - known), 2) + 0.0

    groups = [[key] for key in usual]
    for keys in [*groups, list(usual)] if len(usual) > 1 else groups:
        yield [{key: towards(key, step / 32) for key in keys} for step in range(1, 33)]
