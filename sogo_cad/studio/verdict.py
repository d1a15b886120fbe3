"""The simulator's report, a fix that makes it pass, and the estimate, as the page shows them."""

from collections.abc import Callable
from typing import Any

from sogo_cad import preflight
from sogo_cad.design import Design
from sogo_cad.design.paths import SHAPES
from sogo_cad.geometry import Cache
from sogo_cad.output.costs import Estimate, plate_costs
from sogo_cad.output.notes import summary
from sogo_cad.plates import by_plate, lay_out
from sogo_cad.problems import BuildError, InputError
from sogo_cad.studio.model import Model
from sogo_cad.studio.worker import Progress
from sogo_cad.tolerance.report import CAVEAT, FITS, TUNING, percent


def verdict(model: Model, tell: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    report = model.report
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
        "warnings": [tell(text) for text in (*model.warnings, *report.cautions)],
        "notes": [tell(text) for text in model.notes],
        "sizes": summary(model.design),
    }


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
    found = Estimate(maker.design, plate_costs(lay_out(maker, parts), maker.design, cache))
    maker.check_closed_set()
    return {
        "total": str(found.total),
        "plates": [(some[0].title, str(found.of(name))) for name, some in by_plate(parts).items()],
        "assumption": found.assumption,
    }
