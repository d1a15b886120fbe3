"""From measurements that disagree to their cause, and to the setting that cures it."""

from collections.abc import Iterator
from dataclasses import replace

from sogo_cad import simulation
from sogo_cad.design import Design
from sogo_cad.geometry import Cache
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.problems import Problem
from sogo_cad.slicers.printout import Control, StatedSettings
from sogo_cad.tolerance import Report
from sogo_cad.tolerance.printed import sliced_height
from sogo_cad.verify.distortion import Distortion, changed_clearance, distortion_of
from sogo_cad.verify.gauge import HARMLESS_SCALE, Measured
from sogo_cad.verify.inspection import Inspection
from sogo_cad.verify.makeup import own_file
from sogo_cad.verify.measurement import Finding, Measurement

LAYER_KEYS = ("printer.layer_height", "printer.first_layer_height")
MIN_OFFSET = 0.02  # mm; less is not worth naming
SIZES = ("width", "depth", "inside-width", "inside-depth", "bore", "pole", "socket")
GROWTHS = ("outline", "holes")
OTHER_DESIGN = "If it was built from another design, name that one's manifest.json with --config."
CALIBRATE = "To suit your printer, use sogo-cad calibrate instead."
_ANOTHER = Problem("", terminal=OTHER_DESIGN)


def findings(inspection: Inspection) -> list[Finding]:
    """The plate's come first. One that falsifies sizes stands for all that follows from it."""
    if distorting := [fault for fault in inspection.faults if fault.distorts and not fault.part]:
        return [*distorting, *dict.fromkeys(f for f in inspection.faults if not f.distorts)]
    found = list(inspection.faults)
    for part in inspection.parts:
        own = list(part.faults)
        if not any(fault.distorts for fault in own):
            own += [Finding(*cause) for cause in _causes(part, inspection.settings)]
        found += [replace(finding, part=inspection.label(part)) for finding in own]
    return list(dict.fromkeys(found))


Cause = tuple[str, str, str]  # a finding's id, problem and advice


def _causes(part: Measured, settings: StatedSettings) -> list[Cause]:
    failures = part.failures
    if part.is_earlier and part.match and part.match.target.part.purpose != "test":
        problem = "It is the one from before the coupon was answered, which changed its fit."
        advice = "Build again, and slice the new file."
        return [("clearance" if part.token else "other-design", problem, advice)]
    leads = [failures[id] for id in ("lead", "pole-lead") if id in failures]
    left_handed = any(m.measured and m.measured < -m.expected / 2 for m in leads)
    causes: list[Cause] = []
    if "upside-down" in failures:
        causes.append(("upside-down", "It stands upside down.", "Load its 3MF file again."))
    if left_handed or "mirrored" in failures:
        result = "its thread is left-handed" if left_handed else "it is not the part that was drawn"
        advice = f"Undo {settings.in_words(Control.MIRROR)}, or load the file again."
        causes.append(("mirrored", f"It is mirrored, so {result}.", advice))
    wrong_lead = None if left_handed else next(iter(leads), None)
    sizes = list(_size_causes(part, wrong_lead, settings))
    is_as_tall = not any(id.endswith("height") for id in failures)
    is_compensated = settings.switched_on(Control.XY_COMPENSATION)
    if is_as_tall and not is_compensated and any(id == "clearance" for id, *_ in sizes):
        # A small token's body follows its mount, so another clearance changes its width too.
        sizes = [cause for cause in sizes if cause[0] not in ("scale", "xy-compensation")]
    is_ring = part.token and part.match and part.match.target.part.purpose == "test"
    if is_ring and sizes and is_as_tall and not wrong_lead and not is_compensated:
        # A ring of another number is wider inside and out, just as a scaled one is.
        problem = "Its size is that of none of this design's rings."
        advice = "Slice this design's coupon, at 100 %."
        if not settings.switched_on(Control.HOLE_COMPENSATION):
            sizes = [("other-design", problem, Problem(advice, terminal=OTHER_DESIGN))]
    causes += sizes
    if broken := failures.get("broken-poles"):
        problem = f"Layers are missing from {broken.amount(broken.measured)} of its poles."
        causes.append(("layers", problem, "Load its 3MF file again."))
    causes += _strength_causes(failures, settings)
    if support := failures.get("support-in-thread"):
        problem = f"Supports of {support.amount(support.measured)} stand in the thread."
        advice = f"Turn off {settings.in_words(Control.SUPPORTS)}. The thread needs none."
        if part.match and part.match.target.made.support_blocker:
            advice = f"Slice {own_file(settings)}. It has a blocker that keeps supports out."
        causes.append(("supports", problem, advice))
    if failures and not causes:
        problem = f"Its walls stray from the design: {_listed(*failures.values())}."
        causes.append(("surface", problem, f"Look at {settings.in_words(Control.SURFACE)}."))
    return causes


def _listed(*measurements: Measurement) -> str:
    return "; ".join(map(str, measurements))


def _size_causes(
    part: Measured, wrong_lead: Measurement | None, settings: StatedSettings
) -> Iterator[Cause]:
    sizes = [m for id, m in part.failures.items() if id in SIZES + GROWTHS]
    height = next((m for id, m in part.failures.items() if id.endswith("height")), None)
    taller = height.ratio - 1 if height else 0
    # A part that is stretched upwards has its lead stretched by as much.
    if wrong_lead and abs(wrong_lead.ratio - 1 - taller) > 0.03:
        yield "other-design", f"It has another thread: {wrong_lead}.", _ANOTHER
        return
    distortion = distortion_of(part) if sizes else Distortion()
    rescale = f"Bring it back to 100 %: see {settings.in_words(Control.SCALE)}."
    if abs(distortion.stretch) > HARMLESS_SCALE:
        problem = f"It is scaled to {100 + 100 * distortion.stretch:.1f} %."
        yield "scale", problem, rescale
    elif height and (abs(taller) < 0.025 or wrong_lead):
        problem = f"Its height is scaled to about {100 + 100 * taller:.0f} %: {height}."
        yield "scale", problem, rescale
    elif height and taller > 0:
        yield "height", f"It is too tall: {height}.", Problem(rescale, terminal=OTHER_DESIGN)
    elif height:
        advice = "See that it is not sunk into the bed, and export the G-code again."
        yield "height", f"It is cut short: {height}.", Problem(advice, terminal=OTHER_DESIGN)

    outer, hole = distortion.outer, distortion.hole
    stated = settings.switched_on(Control.XY_COMPENSATION)
    if part.match is None and stated and settings.xy_moves_holes:
        outer = hole
    if abs(outer) > MIN_OFFSET:
        problem = f"Its walls are moved {'out' if outer > 0 else 'in'} by {abs(outer):.2f} mm."
        advice = f"Set {settings.in_words(Control.XY_COMPENSATION)} to 0."
        if not stated and not settings.states_widths:  # more flow reads as wider lines
            advice += f" If it is, see {settings.in_words(Control.FLOW)}."
        yield (
            "xy-compensation",
            problem,
            Problem(advice, terminal=CALIBRATE if stated else OTHER_DESIGN),
        )
        if settings.xy_moves_holes:
            hole -= outer
    if abs(hole) > MIN_OFFSET:
        yield _hole_cause(part, hole, settings)


def _hole_cause(part: Measured, growth: float, settings: StatedSettings) -> Cause:
    """Hole compensation and another clearance look much alike."""
    problem = f"Its holes are {2 * abs(growth):.2f} mm too {'narrow' if growth > 0 else 'wide'}."
    has_setting = Control.HOLE_COMPENSATION in settings.controls
    cure = f"Set {settings.in_words(Control.HOLE_COMPENSATION)} to 0." if has_setting else ""
    if part.token and not settings.switched_on(Control.HOLE_COMPENSATION):
        change = changed_clearance(part.match) if part.match else -growth
        if change is not None or not has_setting:
            designed = part.token.clearance
            found = designed + (change or -growth)
            advice = "Slice this design's own files, or set <thread.clearance> to what you meant."
            if has_setting:
                advice += f" Otherwise: {cure}"
            return (
                "clearance",
                f"Its clearance is about {found:.2f} mm, not {designed:.2f} mm.",
                Problem(advice, ["thread.clearance"], terminal=OTHER_DESIGN),
            )
    if has_setting:
        return "hole-compensation", problem, Problem(cure, terminal=CALIBRATE)
    return "other-design", problem, _ANOTHER


def _strength_causes(failures: dict[str, Measurement], settings: StatedSettings) -> Iterator[Cause]:
    ids = ("pole-walls", "shaft-walls", "pole-infill", "plate-infill")
    lost = [failures[id] for id in ids if id in failures]
    if not lost:
        return
    controls = dict.fromkeys(
        Control.WALLS if m.id.endswith("walls") else Control.INFILL for m in lost
    )
    yield (
        "lost-settings",
        f"It has lost its print settings: {_listed(*lost)}.",
        f"Slice {own_file(settings)}, not the STL. Or set "
        f"{', and '.join(settings.in_words(control) for control in controls)}.",
    )


def broken_checks(designed: Report, sliced: Report) -> tuple[str, ...]:
    """The simulator's checks that pass with the design's layers, and fail with those sliced."""
    return tuple(c.id for c in sliced.checks if not c.ok and designed.check(c.id).ok)


def judge_layers(
    inspection: Inspection, design: Design, cache: Cache
) -> tuple[list[Finding], list[str]]:
    """Findings for layers that break a check, and warnings for those that only differ."""
    found, warnings = [], []
    wanted = tuple(design.value(key) for key in LAYER_KEYS)
    for part in inspection.parts:
        stack = next((m for m in part.measurements if m.id == "stack-height"), None)
        if stack is None or stack.measured is None or not stack.ok:
            continue
        layer, first = part.layers
        designed = design.board.size * sliced_height(design.tokens.height, *wanted)
        is_as_high = abs(stack.measured - designed) < 0.02
        if is_as_high and abs(layer - wanted[0]) < 0.005:
            continue
        facts = (
            f"Layers of {layer:g} mm, on a first one of {first:g} mm, make a stack "
            f"{stack.measured:.2f} mm high. The design's make it {designed:.2f} mm."
        )
        as_sliced = _with_layers(design, layer, stack.measured / design.board.size)
        before, after = (simulation.cached_report(each, cache) for each in (design, as_sliced))
        if broken := [after.check(id) for id in broken_checks(before, after)]:
            fails = "; ".join(f"{check.id} ({check.margin})" for check in broken)
            control = inspection.settings.in_words(Control.LAYER_HEIGHT)
            advice = f"Set {control} to {wanted[0]:g} mm and {wanted[1]:g} mm."
            found.append(Finding("layer-height", f"{facts} It fails {fails}.", advice, part.name))
        elif not is_as_high:
            warnings.append(f"{facts} The set still works, but slice all tokens alike.")
    return list(dict.fromkeys(found)), list(dict.fromkeys(warnings))


def _with_layers(design: Design, layer: float, height: float) -> Design:
    """With a first layer that ends a token at `height`, so that uneven layers count as well."""
    (low, high), (lowest, _) = (PARAMETERS[key].limits or (0, 1) for key in LAYER_KEYS)
    layer = min(max(layer, low), high)
    first = (height - lowest - 1e-6) % layer + lowest + 1e-6
    # On a tie the simulator could round the other way, so the layers are nudged off it.
    first -= 1e-4 if height > design.tokens.height else -1e-4
    return design.changed(dict(zip(LAYER_KEYS, (layer, round(max(first, lowest), 5)), strict=True)))
