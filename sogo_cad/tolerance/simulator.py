"""The Monte Carlo simulation: draw many printed sets, and count those that work."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sogo_cad.parts.sections import SHAPES, Sections
from sogo_cad.parts.token.body import TokenBody
from sogo_cad.problems import InputError, Problem
from sogo_cad.tolerance.assumptions import ERROR_NAMES, HIGHEST_FRICTION, LAYERS, Assumptions
from sogo_cad.tolerance.checks import CHECKS, FAULTS, PASS
from sogo_cad.tolerance.checks.case import thread_reach
from sogo_cad.tolerance.checks.limit import ROUNDING, Limit, least, within
from sogo_cad.tolerance.checks.thread import spin_time, stalling_frictions
from sogo_cad.tolerance.draws import BATCH, Values, corners, draw
from sogo_cad.tolerance.printed import PrintedSets
from sogo_cad.tolerance.report import (
    TUNING,
    Check,
    HighFriction,
    Interval,
    Measure,
    Report,
    SpinTimes,
    Stack,
    percent,
)
from sogo_cad.tolerance.search import Search
from sogo_cad.tolerance.subject import Remeasure, Subject, extra_board_volume

DEFAULT_TRIALS = BATCH
MAX_TRIALS = 10_000_000

LimitKey = tuple[str, int]  # a check's id, and the place of one of its limits


def simulate(
    design: Sections,
    bodies: Sequence[TokenBody],
    *,
    trials: int = DEFAULT_TRIALS,
    seed: int = 0,
    measure: Remeasure | None = None,
    board_volume: float | None = None,
) -> Report:
    """Run every check on `trials` whole sets, and solve for a fix to each check that fails.

    `measure` gives the token bodies of any design. With it, fixes are tried on the real tokens.
    `board_volume` is that of an edited board's mesh.
    """
    extra = 0.0 if board_volume is None else extra_board_volume(design, board_volume)
    subject = Subject(design, tuple(bodies), extra)
    report = examine(subject, trials, seed)
    if report.ok:
        return report if report.high_friction.ok else _warned_of_stalling(report, subject)
    search = Search(
        design,
        subject.bodies,
        measure,
        extra_board_volume=extra,
        trials=trials,
        seed=seed,
        tunes=True,
    )
    fixes, fix = search.fixes([check.id for check in report.checks if not check.ok])
    checks = (replace(check, fixes=tuple(fixes.get(check.id, ()))) for check in report.checks)
    return replace(report, checks=tuple(checks), fix=fix)


def _warned_of_stalling(report: Report, subject: Subject) -> Report:
    """For a design that passes, but not with every filament, unless its friction is known."""
    if subject.design.printer.friction is not None:
        return report
    rough = subject.design.unchecked({"printer.friction": HIGHEST_FRICTION})
    # So slight a risk is no reason to shrink a figure.
    scales = [f"{SHAPES}.{player}scale" for player in ("", "1.", "2.")]
    search = Search(
        rough, subject.bodies, extra_board_volume=subject.extra_board_volume, keep=scales
    )
    fix = search.fixes(["self-spin"])[1]
    fixes = [fix] if fix and TUNING.keys().isdisjoint(fix) else []
    cause = (
        f"With a rough filament, tokens may stall: at a friction of {HIGHEST_FRICTION}, the "
        f"highest published, {percent(report.high_friction.probability)} of sets work."
    )
    warning = Problem(cause, fixes[0] if fixes else (), fixes)
    checks = (
        replace(check, warning=check.warning or warning) if check.id == "self-spin" else check
        for check in report.checks
    )
    return replace(report, checks=tuple(checks))


def examine(subject: Subject, trials: int = DEFAULT_TRIALS, seed: int = 0) -> Report:
    """The report without fixes."""
    refuse_wrong_run(trials, seed)
    design = subject.design
    assumptions = Assumptions.of(design)
    tally = _Tally(subject, trials, seed)
    references = _ReferenceSets(subject, assumptions, seed)
    checks = [_check(name, tally, references) for name in CHECKS if tally.first_batch[name]]
    frictions = [assumptions.shared[name]["friction"].mean for name in design.token_materials]
    return Report(
        ok=all(check.ok for check in checks),
        probability=tally.working / trials,
        interval=wilson_interval(tally.working, trials),
        trials=trials,
        seed=seed,
        required=PASS,
        checks=tuple(checks),
        stack=_stack(tally, references),
        spin_times=_spin_times(subject, frictions, tally.crest_radius),
        high_friction=HighFriction(
            friction=HIGHEST_FRICTION,
            ok=tally.spinning_at_high_friction / trials >= PASS,
            probability=tally.working_at_high_friction / trials,
            spin_times=_spin_times(subject, [HIGHEST_FRICTION] * 2, tally.crest_radius),
        ),
        stalling_friction=round(tally.stalling_friction, 4),
        assumptions={
            "part_spread": assumptions.part_spread,
            "materials": {
                material: {key: error._asdict() for key, error in errors.items()}
                for material, errors in assumptions.shared.items()
            },
        },
        playable=tally.playable / trials,
        is_calibrated=subject.design.is_calibrated,
    )


def refuse_wrong_run(trials: int, seed: int) -> None:
    if not isinstance(trials, int) or not 1 <= trials <= MAX_TRIALS:
        raise InputError(
            f"Cannot run {trials} trials. Use a whole number from 1 to {MAX_TRIALS:,} "
            f"(10 million), such as --trials {DEFAULT_TRIALS}."
        )
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"{seed} is not a seed. Use a whole number from 0 up, such as --seed 1.")


def wilson_interval(successes: int, trials: int) -> Interval:
    """Wilson's 95 % score interval, which is also valid at 0 and at 100 %."""
    z = 1.959964
    middle = (successes + z**2 / 2) / (trials + z**2)
    half = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    share = successes / trials
    return min(round(max(middle - half, 0), 8), share), max(round(min(middle + half, 1), 8), share)


def _nth_least(values: Values, n: int) -> float:
    return float(np.partition(values, n)[n])


class _Tally:
    """Counts and means over all trials. Only the first batch is kept, so memory stays constant."""

    def __init__(self, subject: Subject, trials: int, seed: int) -> None:
        self.trials = trials
        self.playable = 0
        self.working = self.working_at_high_friction = self.spinning_at_high_friction = 0
        self.passes: dict[str | LimitKey, int] = defaultdict(int)
        self.means: dict[LimitKey, float] = defaultdict(float)
        self.first_batch: dict[str, list[Limit]] = {}
        self.shortest = self.tallest = self.crest_radius = self.stalling_friction = 0.0
        size, each = subject.dimensions.board.size, subject.dimensions.tokens_a_player
        for batch, done in enumerate(range(0, trials, BATCH)):
            self._add(
                PrintedSets(subject, draw(size, each, seed, batch)), min(BATCH, trials - done)
            )

    def _add(self, sets: PrintedSets, count: int) -> None:
        share, passed, essential = count / self.trials, {}, []
        for name, spec in CHECKS.items():
            limits = spec.measure(sets)
            self.first_batch.setdefault(name, limits)
            passed[name] = within(limits, BATCH)[:count]
            essential += [limit for limit in limits if limit.essential]
            self.passes[name] += int(passed[name].sum())
            for index, limit in enumerate(limits):
                self.passes[name, index] += int(within([limit], BATCH)[:count].sum())
                values = np.broadcast_to(limit.value, BATCH)[:count]
                self.means[name, index] += share * float(values.mean())
        self.playable += int(within(essential, BATCH)[:count].sum())
        spins = passed.pop("self-spin")
        others = np.all(list(passed.values()), axis=0)
        stalling = least(stalling_frictions(sets))[:count]
        self.working += int((others & spins).sum())
        self.spinning_at_high_friction += int((stalling > HIGHEST_FRICTION).sum())
        self.working_at_high_friction += int((others & (stalling > HIGHEST_FRICTION)).sum())
        self.stalling_friction += share * float(stalling.mean())
        self.crest_radius += share * float(sets.crest_radius[:count].mean())
        stack = sets.stack(sets.dimensions.board.size)
        self.shortest += share * _nth_least(stack.low[:count], count // 200)
        self.tallest += share * _nth_least(stack.high[:count], -1 - count // 200)

    def deciding_value(self, name: str, index: int) -> float:
        """A limit's value in the worst set of a hundred, on the side of the check's verdict."""
        limit = self.first_batch[name][index]
        margins = limit.margin(BATCH)[: self.trials]
        failures = int((margins <= -ROUNDING).sum())
        rank = int(len(margins) * (1 - PASS))
        if self.passes[name] / self.trials >= PASS:
            rank = max(rank, failures)
        elif 0 < failures <= rank:
            # Several limits each fail in under 1 % of sets, and together in more.
            rank = failures // 2
        margin = _nth_least(margins, min(rank, len(margins) - 1))
        return limit.bound - margin if limit.at_most else limit.bound + margin


class _ReferenceSets:
    """Sets with no error, with all errors at their worst, and with one error at a time."""

    def __init__(self, subject: Subject, assumptions: Assumptions, seed: int) -> None:
        def sets(errors: Assumptions) -> PrintedSets:
            return PrintedSets(subject, corners(subject.dimensions.board.size, errors), errors)

        self.nominal, self.worst = sets(assumptions.nominal()), sets(assumptions)
        self.sliced = sets(assumptions.only(LAYERS))
        few = draw(subject.dimensions.board.size, subject.dimensions.tokens_a_player, seed, 0, 1000)
        self._perfect = PrintedSets(subject, few, assumptions.only(""))
        self._alone = {
            name: PrintedSets(subject, few, assumptions.only(key))
            for key, name in ERROR_NAMES.items()
        }

    def matters_most(self, name: str, index: int) -> str | None:
        """The error that alone takes most from one limit, in the worst set of a hundred."""

        def margin(sets: PrintedSets) -> float:
            return _nth_least(CHECKS[name].measure(sets)[index].margin(sets.count), 10)

        margins = {error: margin(sets) for error, sets in self._alone.items()}
        error = min(margins, key=margins.__getitem__)
        return error if margins[error] < margin(self._perfect) - 1e-6 else None


def _worst(limit: Limit) -> float:
    return float(np.max(limit.value) if limit.at_most else np.min(limit.value))


def _check(name: str, tally: _Tally, references: _ReferenceSets) -> Check:
    spec = CHECKS[name]
    pairs = zip(spec.measure(references.nominal), spec.measure(references.worst), strict=True)
    measures = [
        Measure(
            what=limit.what,
            unit=limit.unit,
            bound=round(limit.bound, 4),
            at_most=limit.at_most,
            nominal=round(_worst(nominal), 4),
            mean=round(tally.means[name, index], 4),
            deciding=round(tally.deciding_value(name, index), 8),
            worst_case=round(_worst(limit), 4),
            probability=tally.passes[name, index] / tally.trials,
            fault=FAULTS[limit.what],
        )
        for index, (nominal, limit) in enumerate(pairs)
    ]

    def slack(m: Measure) -> tuple[float, float]:
        """Limits that fail equally often are ordered by their margin, relative to its scatter."""
        margin = m.bound - m.mean if m.at_most else m.mean - m.bound
        return m.probability, margin / (abs(m.mean - m.worst_case) + 1e-3)

    ordered = sorted(measures, key=slack)
    probability = tally.passes[name] / tally.trials
    margin = str(ordered[0])
    if probability < PASS:
        margin += f"; {percent(probability)} of sets pass, and {percent(PASS)} must"
    return Check(
        id=name,
        title=spec.title,
        ok=probability >= PASS,
        probability=probability,
        interval=wilson_interval(tally.passes[name], tally.trials),
        margin=margin,
        measures=tuple(ordered),
        matters_most=references.matters_most(name, measures.index(ordered[0])),
        warning=spec.warning(references.sliced) if spec.warning else "",
    )


def _stack(tally: _Tally, references: _ReferenceSets) -> Stack:
    def rounded(low: float, high: float) -> Interval:
        return round(float(low), 4), round(float(high), 4)

    pole = references.worst.dimensions.pole
    worst, sliced = references.worst.stack(pole.tokens), references.sliced
    return Stack(
        nominal=round(pole.stack_height, 6),
        sliced=round(pole.tokens * sliced.sliced(pole.token_height), 6),
        likely=rounded(tally.shortest, tally.tallest),
        worst_case=rounded(worst.low.min(), worst.high.max()),
        limits=rounded(thread_reach(sliced)[0], sliced.lid.low[0]),
    )


def _spin_times(subject: Subject, frictions: list[float], crest_radius: float) -> SpinTimes:
    token, distance = subject.dimensions.token, subject.dimensions.pole.thread_end
    times = (
        spin_time(token, body, friction, crest_radius, distance)
        for body, friction in zip(subject.bodies, frictions, strict=True)
    )
    first, second = (None if time is None else round(time, 3) for time in times)
    return first, second
