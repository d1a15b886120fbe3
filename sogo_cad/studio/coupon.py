"""The coupon's answers are fields of the form, and the fit follows them as with `calibrate`."""

from typing import Any

from sogo_cad import calibration
from sogo_cad.design import Design
from sogo_cad.parts.coupon.record import KEY, CalibrationRecord, Reading
from sogo_cad.parts.limits import CLEARANCE
from sogo_cad.problems import Changes, InputError, Problem
from sogo_cad.studio import form, words
from sogo_cad.studio.fields import ANSWERS, COUPON, COUPON_SIZES, READINGS, RING, SHEET
from sogo_cad.studio.files import Files
from sogo_cad.studio.form import Values, shown


def fit_changes(values: Values, files: Files) -> Values:
    """The fields that must change for the fit to follow the answers. Raises InputError."""
    typed = {key: values[key] for key in ANSWERS if values[key].strip()}
    state, record = values[COUPON], _record(values)
    if typed == state.get("applied", {}):
        if typed:  # an earlier release kept answers that it had refused
            _read_answers(typed, _as_printed(form.design_of(values, files), values))
        return {}
    changes: Values = {KEY: {}, COUPON: {"printed": state.get("printed"), "applied": typed}}
    if record:
        read = form.read_fields(values, [change.key for change in record.changes], files)
        changes |= {key: shown(value) for key, value in record.undoing(read.get).items()}
    if typed:
        plain = form.design_of(values | changes, files)
        printed = _as_printed(plain, values)
        ring, readings = _read_answers(typed, printed)
        if SHEET in typed and record:
            readings += form.sorted_readings(record)[1]
        result = _calibrated(plain, printed, ring, readings, list(typed))
        fitted = result.design.to_data()[KEY]
        fitted["coupon"] |= {key: printed.value(key) for key in COUPON_SIZES if key != CLEARANCE}
        fitted["coupon"] = {k: value for k, value in fitted["coupon"].items() if value is not None}
        changes |= {key: shown(result.design.value(key)) for key in (CLEARANCE, *result.changes)}
        changes[KEY] = fitted
        changes[COUPON] |= {
            "findings": [" ".join(words.text(line).split()) for line in result.findings],
            "warnings": list(map(words.text, result.warnings)),
        }
    return {key: value for key, value in changes.items() if value != values[key]}


def described(design: Design, values: Values) -> dict[str, Any]:
    """The coupon that is answered, and the one that a download would bring."""
    printed, plain = _as_printed(design, values), design.uncalibrated()
    size = printed.dimensions.coupon
    differing = [key for key in COUPON_SIZES if printed.value(key) != plain.value(key)]
    is_another = bool(differing) or (design.calibration is not None and design.answers is None)
    differing = [key for key in differing if key != CLEARANCE]  # which the answer will set
    if design.calibration and values[COUPON].get("applied"):
        tested = design.calibration.coupon
        keys = (CLEARANCE, "printer.nozzle", "printer.layer_height")
        differing += [key for key in keys if tested.get(key) != plain.value(key)]
    return {
        "rings": [f"{ring.clearance:.2f}" for ring in size.rings],
        "nominals": {READINGS.get(name): mm for name, mm, _ in calibration.blank_rows(size)},
        "differing": differing,
        "next": {
            "sizes": sizes_of(design),
            "isAnother": is_another,
            "isInZip": not design.is_calibrated,
        },
    }


def sizes_of(design: Design) -> Changes:
    plain = design.uncalibrated()
    return {key: plain.value(key) for key in COUPON_SIZES}


def _record(values: Values) -> CalibrationRecord | None:
    return Design().changed({KEY: values[KEY]}).calibration if values[KEY] else None


def _as_printed(design: Design, values: Values) -> Design:
    """Unchecked, with the sizes of the coupon that was downloaded, or else answered."""
    state, plain = values[COUPON], design.uncalibrated()
    sizes = state.get("printed") or (state.get("applied") and values[KEY].get("coupon"))
    return plain.unchecked({key: sizes.get(key) for key in COUPON_SIZES}) if sizes else plain


def _read_answers(typed: Values, printed: Design) -> tuple[float | None, list[Reading]]:
    """Each by itself, so that every wrong one is named at once."""
    ring, readings, problems = None, [], []
    size, names = printed.dimensions.coupon, {key: name for name, key in READINGS.items()}
    for key, text in typed.items():
        try:
            if key == RING:
                ring = calibration.read_ring(text, printed)
            elif key in names:
                readings.append(calibration.read_reading(names[key], text.strip(), size))
        except InputError as error:
            problems += [Problem(problem.cause, [key]) for problem in error.problems]
    if problems:
        raise InputError(*problems)
    return ring, readings


def _calibrated(
    plain: Design, printed: Design, ring: float | None, readings: list[Reading], keys: list[str]
) -> calibration.Calibration:
    """Its refusals are about the answers, which have these `keys`."""
    try:
        if ring is not None:  # calipers alone never lower the clearance that the design has
            plain = plain.changed({CLEARANCE: printed.thread.clearance})
        return calibration.calibrate(plain, ring, readings)
    except InputError as error:
        problems = (problem.replaced(keys=[*keys, *problem.keys]) for problem in error.problems)
        raise InputError(*problems) from None
