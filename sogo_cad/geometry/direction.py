"""The order of letters in a line that may run both ways: Unicode's bidirectional algorithm.

The rules have their numbers from UAX #9. Its embeddings and isolates are ignored, and its marks
(U+200E and U+200F) count.
"""

import re
import unicodedata
from collections.abc import Sequence

# Each class as one character, so that each rule is a pattern. All others are neutral: "-".
CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "E", "AN": "N", "ES": "+", "ET": "%", "CS": ","}
BRACKETS = dict(zip("([{（［｛「『【〈《", ")]}）］｝」』】〉》", strict=True))  # noqa: RUF001


def is_right_to_left(text: str) -> bool:
    """Whether its first letter is."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), False)


def levels(letters: Sequence[str], rtl: bool) -> list[int]:
    """For letters with their marks. An odd level runs from right to left."""
    base = "LR"[rtl]
    kinds = base + "".join(CLASSES.get(unicodedata.bidirectional(c[0]), "-") for c in letters)
    kinds = re.sub("A[^LRA]*", lambda m: m[0].replace("E", "N"), kinds).replace("A", "R")  # W2, W3
    kinds = re.sub("(?<=N),(?=N)", "N", re.sub("(?<=E)[+,](?=E)", "E", kinds))  # W4
    kinds = re.sub("%*E[E%]*", lambda m: "E" * len(m[0]), kinds)  # W5
    kinds = re.sub("L[^LR]*", lambda m: m[0].replace("E", "L"), re.sub("[+%,]", "-", kinds))  # W7
    sides = re.sub("[EN]", "R", kinds) + base
    for first, last in _bracket_pairs(letters):  # N0
        if inside := set(sides[first + 2 : last + 1]) - {"-"}:
            side = base if base in inside else sides[: first + 1].rstrip("-")[-1]
            sides = side.join((sides[: first + 1], sides[first + 2 : last + 1], sides[last + 2 :]))
    sides = re.sub(r"(?<=([LR]))-+(?=\1)", lambda m: m[1] * len(m[0]), sides).replace("-", base)
    pairs = zip(kinds[1:], sides[1:-1], strict=True)
    return [2 if kind in "EN" else 1 if side == "R" else 2 * rtl for kind, side in pairs]


def visual_order(run_levels: Sequence[int]) -> list[int]:
    """The runs' indices from left to right."""
    order, digits = list(range(len(run_levels))), "".join(map(str, run_levels))
    for pattern in ("2+", "[12]+"):  # L2
        for found in re.finditer(pattern, digits):
            order[found.start() : found.end()] = order[found.start() : found.end()][::-1]
    return order


def _bracket_pairs(letters: Sequence[str]) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    opened: list[int] = []
    for index, letter in enumerate(letters):
        if letter in BRACKETS:
            opened.append(index)
        elif matching := [first for first in opened if BRACKETS[letters[first]] == letter]:
            pairs.append((matching[-1], index))
            del opened[opened.index(matching[-1]) :]
    return sorted(pairs)
