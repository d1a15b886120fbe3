"""The parts for each result of the coupon, for people who cannot run `calibrate`."""

from contextlib import suppress
from dataclasses import dataclass

from sogo_cad.design import Design
from sogo_cad.maker import Maker, part_inputs
from sogo_cad.parts.part import Part
from sogo_cad.plates import Plate, lay_out
from sogo_cad.problems import BuildError, InputError
from sogo_cad.simulation import report_on
from sogo_cad.slicers.projects import tower_rules

GROUP = "ring-tokens"  # for --only


@dataclass(frozen=True)
class Row:
    """What `calibrate --ring` and the next `build` give for one ring."""

    mark: str  # as on the ring
    maker: Maker
    parts: list[Part]  # the tokens, and whatever else is not the same as in the design
    plates: list[Plate]
    failing: list[str]  # the checks that it fails, and the design itself does not


def marks(design: Design) -> list[str]:
    return [f"{ring.clearance:.2f}" for ring in design.dimensions.coupon.rings]


def ring_table(maker: Maker) -> list[Row]:
    """Without the rings for which the design has no set that works."""
    rows = []
    for mark in marks(maker.design):
        with suppress(InputError, BuildError):
            rows.append(_row(maker, mark))
    return rows


def _row(maker: Maker, mark: str) -> Row:
    """Raises what `calibrate` or the next `build` would."""
    from sogo_cad.calibration import calibrate

    fitted = Maker(calibrate(maker.design, float(mark)).design, maker.cache)
    before = [part_inputs(part) for part in maker.parts]
    parts = [
        part
        for part in fitted.parts
        if part.plate and part.purpose != "test"
        if part.group == "tokens" or part_inputs(part) not in before
    ]
    plates = lay_out(fitted, parts, towers=tower_rules(fitted.design.printer))
    if any(part.group == "case" for part in parts):
        fitted.check_closed_set()
    report = report_on(fitted, with_fixes=False)
    if report.is_hopeless:
        raise BuildError(f"The set for the {mark} ring would most likely not work.")
    known = [check.id for check in report_on(maker).checks if not check.ok]
    failing = [check.id for check in report.checks if not check.ok and check.id not in known]
    return Row(mark, fitted, parts, plates, failing)
