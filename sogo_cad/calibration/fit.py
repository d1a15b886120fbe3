"""A printer's errors from caliper readings, by generalised least squares."""

import math
import statistics
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sogo_cad.design import Design
from sogo_cad.parts.coupon.record import Reading
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.tolerance.assumptions import Assumptions, Normal
from sogo_cad.tolerance.printed import sliced_height

READING_SPREAD = 0.03  # of calipers in a hand, on a ridged surface
MIN_RINGS = 10  # for a spread from part to part
MIN_SPREAD = 0.02  # calipers cannot show a smaller one
MAX_SCALE_SPREAD = 0.25  # %: a scale that the readings leave less certain stays as assumed
SUSPECT = 4.0  # standard deviations between a reading and the fit

OFFSETS = ("outer_error", "hole_error", "height_error")
SCALES = ("shrinkage", "z_scale_error")
KEYS = (*OFFSETS, *SCALES)

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Fit:
    errors: dict[str, Normal]  # by key in [printer]; the spread is the standard uncertainty
    part_spread: float | None  # None where too few rings were measured
    rings: int
    suspects: list[tuple[Reading, float]]  # with what the fit expects


def _equation(reading: Reading, design: Design) -> tuple[float, dict[str, float]]:
    """What a perfect printer would give, and what each error adds to that."""
    if reading.kind in ("outer", "hole"):
        return reading.nominal, {f"{reading.kind}_error": 1, "shrinkage": -reading.nominal / 100}
    printer, parts = design.printer, reading.parts
    one = sliced_height(reading.nominal / parts, printer.layer_height, printer.first_layer_height)
    return parts * one, {"height_error": parts, "z_scale_error": parts * one / 100}


def _covariance(readings: list[Reading], part_spread: float) -> Matrix:
    """Readings of one part share its own error, and a stack has those of its rings."""
    rings = [f"ring {index}" for index, reading in enumerate(readings) if reading.kind == "ring"]
    parts = []
    for index, reading in enumerate(readings):
        if reading.kind == "stack":
            unmeasured = [f"other ring {n}" for n in range(reading.parts)]
            parts.append({*(rings + unmeasured)[: reading.parts]})
        else:
            parts.append({f"ring {index}" if reading.kind == "ring" else reading.kind})
    shared: Matrix = np.array([[len(one & other) for other in parts] for one in parts], float)
    return part_spread**2 * shared + READING_SPREAD**2 * np.eye(len(readings))


def _part_spread(rings: list[Reading], assumed: float) -> float | None:
    """A few rings may show that the spread is far larger than assumed, never that it is smaller."""
    if len(rings) < 3:
        return None
    # The calipers' scatter stays in, which errs on the safe side.
    seen = statistics.stdev(ring.measured - ring.nominal for ring in rings)
    if len(rings) < MIN_RINGS and seen < 2 * math.hypot(assumed, READING_SPREAD):
        return None
    limits = PARAMETERS["printer.part_spread"].limits
    assert limits
    return round(min(max(seen, MIN_SPREAD), limits[1]), 3)


def fit(readings: list[Reading], design: Design) -> Fit:
    assumptions = Assumptions.of(design)
    assumed = assumptions.shared[design.printer.material]
    rings = [reading for reading in readings if reading.kind == "ring"]
    part_spread = _part_spread(rings, assumptions.part_spread)
    equations = [_equation(reading, design) for reading in readings]
    effects = np.array([[terms.get(key, 0) for key in KEYS] for _, terms in equations], float)
    perfect = np.array([size for size, _ in equations])
    deviations = np.array([reading.measured for reading in readings]) - perfect
    covariance = _covariance(readings, part_spread or assumptions.part_spread)
    weighted = np.linalg.solve(covariance, effects).T

    def solve(held: list[str]) -> dict[str, Normal]:
        """`held` errors keep their prior. The others get a flat one."""
        priors = np.array([max(assumed[k].spread, 1e-4) ** -2 if k in held else 1e-6 for k in KEYS])
        spreads = np.linalg.inv(weighted @ effects + np.diag(priors))
        means = spreads @ (weighted @ deviations + priors * [assumed[key].mean for key in KEYS])
        return {k: Normal(float(means[n]), math.sqrt(spreads[n, n])) for n, k in enumerate(KEYS)}

    free = solve([])
    held = [key for key in SCALES if free[key].spread > MAX_SCALE_SPREAD]
    held += [key for key in OFFSETS if not effects[:, KEYS.index(key)].any()]
    errors = solve(held)
    expected = perfect + effects @ [errors[key].mean for key in KEYS]
    suspects = [
        (reading, float(size))
        for reading, size, variance in zip(readings, expected, covariance.diagonal(), strict=True)
        if abs(reading.measured - size) > SUSPECT * math.sqrt(variance)
    ]
    fitted = {key: error for key, error in errors.items() if key not in held}
    return Fit(fitted, part_spread, len(rings), suspects)
