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

# What is wrong with a set that breaks each limit.
FAULTS = {
    "gap at the crests": "The tokens are too tight",
    "gap at the flanks": "The tokens are too tight",
    "gap at the elephant foot": "The tokens are too tight at their first layer",
    "overlap of the threads": "The tokens are so loose that they drop without spinning",
    "friction to spare": "The tokens stall on the poles",
    "gap between tokens": "Spinning tokens hit each other",
    "gap to the divider": "Spinning tokens hit the case's divider",
    "gap to the walls": "Spinning tokens hit the case's walls",
    "gap to the card": "Spinning tokens hit the rule card",
    "gap round the plate": "The case is too tight for the board",
    "gap round a tip": "The case is too tight for the poles' tips",
    "lead-in to spare": "The closing case misses the poles' tips",
    "room beyond a tip": "The poles are too long for the case",
    "tip in its socket": "The case is too tall to hold the poles' tips",
    "hook on its catch": "The case is too loose to snap shut",
    "snaps hold": "The snaps are too weak for the set's weight",
    "walls hold": "The case's walls are too weak for the set's weight",
    "floor holds": "The case's floor is too weak for the set's weight",
    "strain in an arm": "The snaps bend so far that they crack",
    "gap above the hook": "The snaps do not reach their catches",
    "fill of a chamber": "The loose tokens overfill the case",
    "thread in top token": "The top token sits too high to grip the thread",
    "extra token above thread": "A full pole takes one token too many",
    "room above a stack": "The stacks are too tall for the case",
    "thread kept upside down": "The top tokens come off in the upturned case",
    "teeth hooked upside down": "The top tokens come off in the upturned case",
    "largest step in a row": "The rows of tokens look uneven",
    "gap round a rod": "The rods do not fit into the poles",
    "gap round a foot": "The poles are too tight in the board",
    "gap at a foot's first layer": "The poles are too tight in the board at their first layer",
    "overlap in a socket": "The poles are too loose in the board",
    "step from foot to plate": "The poles stand too high or too low in the board",
    "lean of a tip": "The poles lean too far",
    "foot stays tight": "The poles work loose",
    "breaking side load": "The poles break too easily",
    "side load for careful play": "The poles break too easily",
    "one player's tokens fill the small chamber": "One player's tokens overfill the small chamber",
    "overhang of tokens": "The tokens overhang too far to print",
    "overhang of board and case": "The layers are too thick for board and case",
    "overhang of the thread": "The thread overhangs too far to print",
}
