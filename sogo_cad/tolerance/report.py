"""What a simulation found, in numbers and in words."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Self

from sogo_cad.problems import Changes, Problem, as_flags

Interval = tuple[float, float]
SpinTimes = tuple[float | None, float | None]  # seconds for each player; None where it stalls

FITS, FAILS = "This set should fit", "Do not print this yet"
CAVEAT = "Chances hold under the assumed printer errors; no physical print has confirmed the model."
# The keys that only describe the printer, so that to set one changes no print; and what does.
TUNING = {
    "printer.friction": "run the tokens in, or use a dry lubricant",
    "printer.elephant_foot": "raise the slicer's elephant foot compensation",
    "printer.height_error": "adjust the nozzle's Z offset",
    "printer.z_scale_error": "correct the Z axis",
    "printer.shrinkage": "compensate for shrinkage in the slicer",
    "printer.part_spread": "tighten the belts, level the bed and dry the filament",
    "printer.thread_error": "print slower, with dry filament",
    "printer.hole_error": "calibrate the flow, or use the slicer's XY size compensation",
    "printer.outer_error": "calibrate the flow, or use the slicer's XY size compensation",
}


@dataclass(frozen=True)
class Measure:
    """One limit of a check, at the set's least favourable part."""

    what: str
    unit: str
    bound: float
    at_most: bool
    nominal: float  # as drawn
    mean: float  # over the simulated sets
    deciding: float  # in the worst set of a hundred, which decides whether the check passes
    worst_case: float  # every error at three standard deviations, the wrong way
    probability: float
    fault: str = ""  # what is wrong with a set that breaks the bound

    def _breaks(self, value: float, bound: float) -> bool:
        return value > bound + 1e-9 if self.at_most else value < bound - 1e-9

    def amount(self, value: float) -> str:
        """Rounded, but never to the other side of the bound."""
        digits = 0 if self.unit == "°" or self.bound >= 100 else 1 if self.bound >= 3 else 2
        bound, breaks = round(self.bound, 2), self._breaks(value, self.bound)
        if self._breaks(round(value, digits), bound) != breaks:
            digits = max(digits + 1, 2) if bound != round(bound, digits) else digits + 1
        if self._breaks(round(value, digits), bound) != breaks:
            beyond = 10**-digits if self.at_most else -(10**-digits)
            value = bound + beyond if breaks else bound
        space = "" if self.unit in ("", "°") else " "
        return f"{round(value, digits) + 0.0:.{digits}f}{space}{self.unit}"

    @property
    def need(self) -> str:
        return f"{'max' if self.at_most else 'min'} {round(self.bound, 2):g}"

    def __str__(self) -> str:
        return f"{self.what} {self.amount(self.deciding)} ({self.need})"


@dataclass(frozen=True)
class Check:
    id: str
    title: str
    ok: bool
    probability: float
    interval: Interval  # 95 % confidence, for the number of trials
    margin: str  # the first of `measures` in words; if it fails, with the share that must pass
    measures: tuple[Measure, ...]  # the tightest first
    matters_most: str | None  # the error that takes most of that margin
    fixes: tuple[Changes, ...] = ()  # the best first
    warning: str = ""  # what to know even if it passes

    @property
    def fix(self) -> Changes | None:
        return self.fixes[0] if self.fixes else None

    @property
    def fault(self) -> str:
        """What is wrong, as a sentence. If most sets pass, it says how many do not."""
        if self.ok:
            return ""
        fault = self.measures[0].fault
        if self.probability < 0.5:
            return f"{fault}."
        return f"{fault} in about {100 * (1 - self.probability):.0f} of 100 sets."

    @property
    def problem(self) -> Problem:
        """Of a check that fails: what is wrong, and what mends it."""
        return self._advised(self.fault)

    @property
    def advice(self) -> str:
        return "" if self.ok else " ".join(self._advised("").splitlines()).strip()

    def _advised(self, cause: str) -> Problem:
        if self.fix is None:
            advice = "No change was found that mends it. Go back towards the default design."
            return Problem(f"{cause} {advice}")
        if tuning := dict.fromkeys(TUNING[key] for key in self.fix if key in TUNING):
            cause = f"{cause} The printer must do better: {'; '.join(tuning)}."
            return Problem(cause, self.fix, terminal=f"With {as_flags(self.fix)} it passes.")
        return Problem(cause, self.fix, self.fixes)


@dataclass(frozen=True)
class Stack:
    """The height of a full stack above the seats, in mm."""

    nominal: float
    sliced: float
    likely: Interval  # the shortest and the tallest, but for one set in 200 at each end
    worst_case: Interval
    limits: Interval  # shorter, and one more token meets the thread; taller, and the case is open


@dataclass(frozen=True)
class HighFriction:
    """How the design fares at the highest friction published."""

    friction: float
    ok: bool  # both players' tokens still spin, in as many sets as a check requires
    probability: float  # of a whole working set
    spin_times: SpinTimes


@dataclass(frozen=True)
class Report:
    ok: bool  # every check passes
    probability: float  # that a whole set passes every check at once
    interval: Interval
    trials: int
    seed: int
    required: float  # the share of sets in which a check must hold
    checks: tuple[Check, ...]
    stack: Stack
    spin_times: SpinTimes  # down an empty pole from rest, at the mean friction
    high_friction: HighFriction
    stalling_friction: float  # above this, a token of the average set stands still
    assumptions: dict[str, Any]
    playable: float  # like `probability`, but without the limits that only cost comfort
    is_calibrated: bool  # the errors are those of one measured printer
    fix: Changes | None = None  # mends every failing check at once

    @property
    def fix_flags(self) -> str:
        return as_flags(self.fix or {})

    @property
    def needs_tuning(self) -> bool:
        """Whether the fix describes a better printer."""
        return not TUNING.keys().isdisjoint(self.fix or ())

    def check(self, id: str) -> Check:
        return {check.id: check for check in self.checks}[id]

    @property
    def is_hopeless(self) -> bool:
        """Under half of the printed sets would work, so `build` writes none unless forced."""
        return self.playable < 0.5

    @property
    def chance(self) -> str:
        if self.probability < 0.5 <= self.playable:
            return (
                f"{percent(self.playable)} of {self.trials:,} simulated sets play and close, but "
                "their small chamber cannot hold one player's tokens."
            )
        low, high = map(percent, self.interval)
        interval = f" (95 % confidence: {low} to {high})" if low != high else ""
        return f"{percent(self.probability)} of {self.trials:,} simulated sets work{interval}."

    @property
    def failing(self) -> list[Check]:
        return [check for check in self.checks if not check.ok]

    @property
    def cautions(self) -> list[str]:
        """What to know even if every check passes."""
        return [check.warning for check in self.checks if check.warning]

    @property
    def reassurance(self) -> str:
        """What follows FITS."""
        if self.is_calibrated:
            return "Keep to the filament and the settings of your test print."
        return "The test print makes sure."

    @property
    def problem(self) -> Problem:
        """Of a design that fails: what is wrong, with the fix for all of it as data."""
        first, *others = self.failing
        if not others:
            return first.problem.replaced(cause=f"{FAILS}. {first.problem.cause}")
        if self.fix and not self.needs_tuning:
            faults = " ".join(check.fault for check in self.failing)
            return Problem(f"{FAILS}. {faults}", self.fix, [self.fix])
        each = (f"{check.fault} {check.advice}" for check in self.failing)
        together = f"With the printer tuned, all pass with {self.fix_flags}." if self.fix else ""
        return Problem("\n".join([f"{FAILS}.", *each]), terminal=together)

    @property
    def result(self) -> str:
        """Whether to print, and if not, what to change."""
        return f"{FITS}. {self.reassurance}" if self.ok else self.problem

    @property
    def verdict(self) -> str:
        """One paragraph of plain text: the result, and how sure it is."""
        return " ".join([*self.result.splitlines(), *self.cautions, self.chance, CAVEAT])

    def warnings(self) -> list[str]:
        return [*(check.problem for check in self.failing), *self.cautions]

    def to_data(self) -> dict[str, Any]:
        data = _plain(asdict(self))
        for entry, check in zip(data["checks"], self.checks, strict=True):
            entry["fault"], entry["advice"] = check.fault, check.advice
            if check.fix:
                entry["fix"] = entry["fixes"][0]
            if check.warning:
                entry["warning_data"] = _plain(Problem.of(check.warning).to_data())
        if self.fix is None:
            del data["fix"]
        return {**data, "fix_flags": self.fix_flags, "verdict": self.verdict}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        def check(entry: dict[str, Any]) -> Check:
            measures = [Measure(**measure) for measure in entry["measures"]]
            warning = Problem.of(entry.get("warning_data", ""))
            return Check(**_fields(Check, entry | {"measures": measures, "warning": warning}))

        fields = _fields(cls, data | {"checks": list(map(check, data["checks"]))})
        fields["stack"] = Stack(**_fields(Stack, data["stack"]))
        fields["high_friction"] = HighFriction(**_fields(HighFriction, data["high_friction"]))
        return cls(**fields)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    return [_plain(entry) for entry in value] if isinstance(value, list | tuple) else value


def _fields(kind: Any, data: dict[str, Any]) -> dict[str, Any]:
    """Those of a dataclass, as it holds them."""
    own = {key: value for key, value in data.items() if key in kind.__dataclass_fields__}
    return {key: tuple(value) if isinstance(value, list) else value for key, value in own.items()}


def percent(share: float) -> str:
    """Rounded down, so that a near miss never reads as a pass or as certainty."""
    return f"{math.floor(share * 1000 + 1e-6) / 10:g} %"
