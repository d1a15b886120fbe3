"""The checks. Each measures a batch of printed sets against one or more limits."""

from collections.abc import Callable
from typing import NamedTuple

from sogo_cad.tolerance.checks import case, overhang, poles, thread
from sogo_cad.tolerance.checks.limit import Limit
from sogo_cad.tolerance.printed import PrintedSets

PASS = 0.99  # a check passes if it holds in this share of sets


class CheckSpec(NamedTuple):
    title: str
    measure: Callable[[PrintedSets], list[Limit]]  # none where the check does not apply
    warning: Callable[[PrintedSets], str] | None = None  # what to know even if it passes


CHECKS = {
    "stack-on-pole": CheckSpec("The thread ends in the top token", case.stack_on_pole),
    "stack-under-lid": CheckSpec("The case closes over the stacks", case.stack_under_lid),
    "rows-level": CheckSpec("Rows look level", case.rows_level),
    "thread-runs": CheckSpec("Every token runs on every pole", thread.thread_runs),
    "thread-holds": CheckSpec("No token drops straight through", thread.thread_holds),
    "self-spin": CheckSpec(
        "Tokens spin down and off by themselves", thread.self_spin, thread.single_start_warning
    ),
    "neighbours": CheckSpec("Spinning tokens touch nothing", case.neighbours),
    "case-fits": CheckSpec("The case goes over plate and tips", case.case_fits),
    "snap": CheckSpec("The snaps hold, and do not break", case.snap),
    "pole-strength": CheckSpec("Poles bear a finger's light push, not a blow", poles.pole_strength),
    "pole-joint": CheckSpec("Feet and rods fit, and poles stand firm", poles.pole_joint),
    "chambers": CheckSpec("Loose tokens fit their chambers", case.chambers),
    "overhang": CheckSpec(
        "No overhang is too steep to print", overhang.overhang, overhang.supports_warning
    ),
}
