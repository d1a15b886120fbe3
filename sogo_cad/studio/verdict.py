"""The simulator's report, a fix that makes it pass, and the estimate, as the page shows them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sogo_cad import preflight
from sogo_cad.design import Design
from sogo_cad.design.paths import SHAPES
from sogo_cad.geometry import Cache
from sogo_cad.output.costs import Estimate, plate_costs
from sogo_cad.output.notes import summary
from sogo_cad.parts.catalog import sliceable
from sogo_cad.plates import by_plate, lay_out
from sogo_cad.problems import BuildError, InputError
from sogo_cad.slicers import SLICERS
from sogo_cad.slicers.projects import Project, read_project, tower_rules
from sogo_cad.slicers.whole_set import whole_set
from sogo_cad.studio.fields import PLAYERS
from sogo_cad.studio.model import Model
from sogo_cad.studio.words import of_player
from sogo_cad.studio.worker import Progress
from sogo_cad.tolerance.report import CAVEAT, FITS, TUNING, percent


def verdict(model: Model, tell: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    report = model.report
    warnings = [*model.warnings, *report.cautions]
    at_drops = {
        player: [
            *(tell(of_player(text, player)) | {"kind": "warning"} for text in token.warnings),
            *(tell(of_player(text, player)) | {"kind": "note"} for text in token.notes),
        ]
        for player, token in zip(PLAYERS, model.tokens, strict=True)
    }
    if path := model.design.printer.project:
        project = read_project(Path(path))
        warnings += project.warnings
        at_drops["project"] = [
            tell(_taken_from(project)) | {"kind": "note"},
            *(tell(text) | {"kind": "warning"} for text in project.warnings),
        ]
    faults = [check.fault for check in report.failing]
    return {
        "ok": report.ok,
        "isHopeless": report.is_hopeless,
        "headline": FITS if report.ok else "Do not print yet",
        "reason": faults[0] if faults else report.reassurance,
        "chance": report.chance,
        "failures": [tell(check.problem) for check in report.failing],
        "checks": [
            {
                "title": check.title if check.ok else check.measures[0].fault,
                "ok": check.ok,
                "chance": percent(check.probability),
                "margin": check.margin,
            }
            for check in report.checks
        ],
        "caveat": CAVEAT,
        "warnings": list(map(tell, warnings)),
        "atDrops": at_drops,  # what was taken from each file or left out, by its drop zone's name
        "sizes": summary(model.design),
    }


def _taken_from(project: Project) -> str:
    config = project.config
    keys = ("printer_settings_id", "print_settings_id", "filament_settings_id")
    names = dict.fromkeys(name for key in keys for name in config.entries(key) if name)
    presets = f": {', '.join(names)}" if names else ""
    return f"The settings are from {SLICERS[config.slicer].name}{presets}."


def late_warnings(design: Design, cache: Cache, progress: Progress) -> dict[str, list[str]]:
    """Those that take the case or every plate to find, by the name of their drop zone."""
    model, found = Model.of(design, cache, progress), {}
    if design.case.logo or design.case.text:
        found["logo"] = list(model.case.warnings)
    if design.printer.project:
        project = read_project(Path(design.printer.project))
        plates = lay_out(model.maker, sliceable(model.design))
        found["project"] = whole_set(project, model.design, plates)[1]
    return found


def working_fix(design: Design, model: Model) -> dict[str, Any] | None:
    """Changes after which the design fits its bed and passes every check.

    Never those that only write down a better printer: that would change no print. What leaves the
    user's shapes alone comes first. `design` is the model's, as the form has it.
    """
    fixes = [model.report.fix, *(check.fix for check in model.report.checks)]
    usable = [fix for fix in fixes if fix and TUNING.keys().isdisjoint(fix)]
    for fix in sorted(usable, key=lambda fix: any(key.startswith(SHAPES) for key in fix)):
        try:
            mended = design.changed(fix)
            preflight.refuse_too_large(mended)
            if Model.of(mended, model.maker.cache).report.ok:
                return fix
        except (InputError, BuildError):
            continue
    return None


def estimate(design: Design, cache: Cache, progress: Progress) -> dict[str, Any]:
    """It takes the whole set, so the closed set is checked here too, as `build` checks it."""
    maker = Model.of(design, cache, progress).maker
    parts = [part for part in maker.parts if part.plate and part.purpose == "set"]
    plates = lay_out(maker, parts, towers=tower_rules(design.printer))
    found = Estimate(maker.design, plate_costs(plates, maker.design, cache))
    maker.check_closed_set()
    return {
        "total": str(found.total),
        "plates": [(some[0].title, str(found.of(name))) for name, some in by_plate(parts).items()],
        "assumption": found.assumption,
    }
