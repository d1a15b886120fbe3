"""The figures behind a verdict, as --verbose prints them."""

import textwrap

from sogo_cad.tolerance.checks import PASS
from sogo_cad.tolerance.checks.poles import in_the_hand
from sogo_cad.tolerance.checks.thread import TIME_RANGE
from sogo_cad.tolerance.report import CAVEAT, Report, percent

MAX_WIDTH = 100
MARGIN_COLUMN = 3  # the column that wraps on a narrow terminal


def _spin(report: Report) -> str:
    times = [time for time in report.spin_times if time is not None]
    if not times:
        return "Tokens stall on the pole."
    low, high = min(times) * TIME_RANGE[0], max(times) * TIME_RANGE[1]
    sentence = f"A token spins down an empty pole in {low:.1f} to {high:.1f} s"
    if len(times) == 1:
        stalled = "first" if report.spin_times[0] is None else "second"
        return f"{sentence}, but the {stalled} player's tokens stall."
    return f"{sentence}."


def _rows(report: Report, columns: int) -> list[str]:
    rows = [["Check", "", "Chance", "Margin in the worst set of 100", "Worst case", "Matters most"]]
    for check in report.checks:
        worst = check.measures[0].amount(check.measures[0].worst_case)
        state = "FAIL" if not check.ok else "warn" if check.warning else "ok"
        chance, margin = percent(check.probability), str(check.measures[0])
        rows.append([check.id, state, chance, margin, worst, check.matters_most or "-"])
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    excess = sum(widths) + 2 * (len(widths) - 1) - columns
    widths[MARGIN_COLUMN] = max(widths[MARGIN_COLUMN] - max(excess, 0), 16)
    lines = []
    for row in rows:
        for part in textwrap.wrap(row[MARGIN_COLUMN], widths[MARGIN_COLUMN]):
            row[MARGIN_COLUMN] = part
            cells = zip(row, "<<><><", widths, strict=True)
            lines.append("  ".join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip())
            row = [""] * len(row)
    return lines


def table(report: Report, columns: int = MAX_WIDTH) -> str:
    def wrapped(text: str) -> str:
        return textwrap.fill(text, max(min(columns, MAX_WIDTH), 40), break_on_hyphens=False)

    stack, slow = report.stack, report.high_friction
    lines = [
        *_rows(report, columns),
        "",
        wrapped(
            f"A check passes if it holds in {percent(PASS)} of whole sets. The worst case has "
            "every error at its extreme at once, which is far rarer."
        ),
        wrapped(
            f"A full stack is {stack.nominal:g} mm as designed and {stack.sliced:g} mm as sliced. "
            "It prints at {:.1f} to {:.1f} mm, at worst {:.1f} to {:.1f}; ".format(
                *stack.likely, *stack.worst_case
            )
            + "pole and lid allow {:.1f} to {:.1f} mm.".format(*stack.limits)
        ),
        wrapped(
            f"{_spin(report)} The friction must stay below {report.stalling_friction:.2f}. At "
            f"{slow.friction}, the highest published, {percent(slow.probability)} of sets work."
        ),
        wrapped(in_the_hand(report.check("pole-strength").measures[0].deciding)),
        "",
    ]
    for check in report.failing:
        # The advice stays on one line, so that its flags can be copied.
        lines += [wrapped(f"{check.id} fails: {check.margin}."), f"  {check.advice}"]
    return "\n".join([*lines, wrapped(report.chance), wrapped(CAVEAT)])
