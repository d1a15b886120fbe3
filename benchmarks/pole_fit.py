"""Fits the simulator's factors for poles to the loads that pole_strength.py has stored.

Usage: python benchmarks/pole_fit.py

It prints the values for `Factors`, and the error of those in use for each case. Cases marked
"held_out" play no part in the fit.
"""

import json

import numpy as np
from pole_strength import PLA, TABLE, design_of
from scipy.optimize import least_squares

from sogo_cad.tolerance.checks.poles import FITTED, Factors, breaking_load


def error(row, design, factors):
    radius = np.array([design.dimensions.pole.profile.minor_radius])
    return breaking_load(design, PLA, radius, factors)[0] / min(row["loads"].values()) - 1


def main():
    cases = {name: (row, design_of(row)) for name, row in json.loads(TABLE.read_bytes()).items()}
    fitted = [case for case in cases.values() if not case[0].get("held_out")]
    # Squared once more, so that the worst cases count most.
    best = least_squares(lambda x: [(10 * error(*c, Factors(*x))) ** 2 for c in fitted], FITTED).x
    print(Factors(*(float(f"{value:.3g}") for value in best)))
    for name, case in cases.items():
        print(f"{error(*case, FITTED):+6.1%}  {name}")


if __name__ == "__main__":
    main()
