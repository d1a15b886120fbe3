"""The random numbers of a batch of sets, in standard deviations.

They do not depend on the design's sizes, and only their extremes decide whether a set works. So
they are drawn once, and every design that the solver tries meets the very same printers.
"""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sogo_cad.game import Game
from sogo_cad.tolerance.assumptions import SHARED, Assumptions

BATCH = 10_000  # sets in memory at once
WORST = 3.0  # standard deviations
MATERIALS = 3  # at most: the board's, and one for each player

Values = NDArray[np.float64]  # one for each set

MOVES = 256  # about this many are played, in whole games: four on the default board

Stack = tuple[int, ...]  # tokens from the bottom up; the first player's have the lower numbers


def packed(size: int, each: int) -> list[Stack]:
    """Each player's tokens on one half of the board, which they fill."""
    tokens = range(2 * each)
    return [tuple(tokens[pole * size : (pole + 1) * size]) for pole in range(size * size)]


def played(size: int, each: int, chance: random.Random) -> Iterator[Stack]:
    """The stack that each move builds, in a game of random moves that never misses a capture."""
    game = Game("mill", size)
    hands = [chance.sample(range(player * each, (player + 1) * each), each) for player in (0, 1)]
    poles: dict[str, Stack] = dict.fromkeys(game.stacks, ())
    while moves := game.legal_moves():
        move = chance.choice([move for move in moves if "x" in move] or moves)
        pole, _, captured = move.partition("x")
        poles[pole] += (hands[game.turn].pop(),)
        if captured:
            poles[captured] = poles[captured][:-1]
        game.play(move)
        yield poles[pole]


def all_stacks(size: int, each: int, seed: int) -> list[list[Stack]]:
    """Grouped by height, from one token up. The lower part of each stack is listed too."""
    chance = random.Random(seed)
    stacks: set[Stack] = {(token,) for token in range(2 * each)}
    stacks.update(stack[:n] for stack in packed(size, each) for n in range(1, size + 1))
    for _ in range(max(1, MOVES // size**3)):
        stacks.update(played(size, each, chance))
    return [sorted(stack for stack in stacks if len(stack) == n) for n in range(1, size + 1)]


class Extremes(NamedTuple):
    """The least and the greatest among like parts of one set."""

    low: Values
    high: Values


@dataclass(frozen=True)
class Draws:
    shared: Values  # by material, key of SHARED and set
    bores: tuple[Extremes, Extremes]  # by player
    widths: tuple[Extremes, Extremes]
    poles: Extremes
    sockets: Extremes
    lean: Values  # of the tip that is farthest from the middle of its socket
    plate: Extremes
    case: Extremes
    lid: Extremes  # the height from the case's stops to its sockets and hooks
    # Sums of tokens' heights, by the tokens in the stack and how many are the first player's.
    stacks: dict[tuple[int, int], Extremes]


@lru_cache(maxsize=4)
def _stack_plan(size: int, each: int, seed: int) -> list[tuple[list[int], list[int], list[int]]]:
    """For each level: the top token of each stack, the stack below it, and whose tokens it has."""
    plan = []
    below: dict[tuple[int, ...], int] = {(): 0}
    for level in all_stacks(size, each, seed):
        stacks = sorted((sum(token < each for token in stack), stack) for stack in level)
        tops, rests = [s[-1] for _, s in stacks], [below[s[:-1]] for _, s in stacks]
        plan.append((tops, rests, [firsts for firsts, _ in stacks]))
        below = {stack: row for row, (_, stack) in enumerate(stacks)}
    return plan


def _extremes(parts: NDArray[np.float32]) -> Extremes:
    return Extremes(parts.min(axis=0).astype(float), parts.max(axis=0).astype(float))


@lru_cache(maxsize=3)
def draw(size: int, each: int, seed: int, batch: int, sets: int = BATCH) -> Draws:
    """With `each` tokens a player. Batches are whole, so a long run starts like a short one."""
    generator = np.random.default_rng([seed, batch])

    def normal(*parts: int) -> NDArray[np.float32]:
        return generator.standard_normal((*parts, sets), dtype=np.float32)

    heights, sums, stacks = normal(2 * each), np.zeros((1, sets), np.float32), {}
    for level, (tops, rests, firsts) in enumerate(_stack_plan(size, each, seed), 1):
        sums = sums[rests] + heights[tops]
        for count in sorted(set(firsts)):
            start = firsts.index(count)
            stacks[level, count] = _extremes(sums[start : start + firsts.count(count)])
    return Draws(
        shared=normal(MATERIALS, len(SHARED)).astype(float),
        bores=(_extremes(normal(each)), _extremes(normal(each))),
        widths=(_extremes(normal(each)), _extremes(normal(each))),
        poles=_extremes(normal(size**2)),
        sockets=_extremes(normal(size**2)),
        lean=np.sqrt(_extremes(normal(size**2) ** 2 + normal(size**2) ** 2).high),
        plate=_extremes(normal(1)),
        case=_extremes(normal(1)),
        lid=_extremes(normal(1)),
        stacks=stacks,
    )


def corners(size: int, assumptions: Assumptions) -> Draws:
    """Every combination of errors at WORST standard deviations. One of them is the worst case."""
    choices = [
        (WORST,) if key in ("friction", "elephant_foot") or not error.spread else (-WORST, WORST)
        for errors in assumptions.shared.values()
        for key, error in errors.items()
    ]
    signs = np.array(list(itertools.product(*choices))).T
    one = np.full(signs.shape[1], WORST)
    both = Extremes(-one, one)
    return Draws(
        shared=signs.reshape(len(assumptions.shared), len(SHARED), -1),
        bores=(both, both),
        widths=(both, both),
        poles=both,
        sockets=both,
        lean=one,
        plate=both,
        case=both,
        lid=both,
        stacks={
            (level, firsts): Extremes(-level * one, level * one)
            for level in range(1, size + 1)
            for firsts in (0, level)
        },
    )
