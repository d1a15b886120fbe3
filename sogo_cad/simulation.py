"""The simulator's report on a design, from its measured tokens, and kept in the cache."""

from collections.abc import Sequence
from functools import partial

from sogo_cad.design import Design
from sogo_cad.geometry import Cache
from sogo_cad.maker import Maker
from sogo_cad.parts.token.body import TokenBody
from sogo_cad.preflight import resolved
from sogo_cad.tolerance import DEFAULT_TRIALS, Report, simulate
from sogo_cad.tolerance.simulator import examine
from sogo_cad.tolerance.subject import Subject, extra_board_volume

# The keys that cannot change a verdict.
LOOKS = ("tokens.colors", "board.color", "case.color", "rules.title", "rules.owner")


def token_bodies(
    design: Design, allow_code: bool = False, cache: Cache | None = None
) -> tuple[TokenBody, ...]:
    """One for each player."""
    maker = Maker(resolved(design, allow_code)[0], cache or Cache.usual())
    return tuple(token.body for token in maker.tokens if token.body)


def cached_report(
    design: Design,
    cache: Cache,
    bodies: Sequence[TokenBody] = (),
    board_volume: float | None = None,
    trials: int = DEFAULT_TRIALS,
    seed: int = 0,
    with_fixes: bool = True,
) -> Report:
    """For a design whose code may run. `bodies` are its tokens', if they are at hand."""
    measure = partial(token_bodies, allow_code=True, cache=cache)
    bodies = tuple(bodies or measure(design))
    extra = extra_board_volume(design, board_volume or 0.0)
    inputs = ("report", design.changed(dict.fromkeys(LOOKS)).to_data(), bodies, extra, trials, seed)

    def run() -> Report:
        if not with_fixes:
            return examine(Subject(design, bodies, extra), trials, seed)
        return simulate(
            design, bodies, trials=trials, seed=seed, measure=measure, board_volume=board_volume
        )

    return Report.from_data(cache.json((*inputs, with_fixes), lambda: run().to_data()))


def report_on(maker: Maker, with_fixes: bool = True) -> Report:
    """The search for fixes takes longest, as it makes the tokens of each one that it tries."""
    bodies = [token.body for token in maker.tokens if token.body]
    measured = maker.has_made("board") or maker.design.board.edit
    volume = maker.mesh("board").volume if measured else None
    return cached_report(maker.design, maker.cache, bodies, volume, with_fixes=with_fixes)
