"""Work that other processes do ahead of a build, where there is a second core.

Their results count only through the cache. If one of them fails, the build works that result out
itself, and then meets the error.
"""

from contextlib import ExitStack
from functools import partial
from typing import Self

from sogo_cad import processes, simulation
from sogo_cad.design import Design
from sogo_cad.geometry import Cache
from sogo_cad.geometry.kernel import load_kernel
from sogo_cad.maker import Maker
from sogo_cad.output.card import token_pictures
from sogo_cad.output.costs import plate_costs
from sogo_cad.parts.catalog import find
from sogo_cad.parts.part import Recipe
from sogo_cad.parts.recipes import inputs_of
from sogo_cad.plates import lay_out
from sogo_cad.remix.finish import Mount
from sogo_cad.sheets import Sheets
from sogo_cad.sheets.figures import TokenPictures


class SecondCore:
    """One child does the paperwork: the rules and the simulation. Another makes the case.

    Enter it before any part is made or drawn, since a second thread rules out a fork.
    """

    def __init__(self, maker: Maker, with_rules: bool, with_case: bool) -> None:
        self._maker, self._with_rules, self._with_case = maker, with_rules, with_case
        self._children = ExitStack()
        self._paperwork: processes.Child | None = None
        self._case: processes.Child | None = None

    def __enter__(self) -> Self:
        if not processes.can_work_ahead():
            return self
        design, cache = self._maker.design, self._maker.cache
        with ExitStack() as started:
            self._paperwork = started.enter_context(processes.Child())
            case = find("case", design).recipe
            assert isinstance(case, Recipe)
            if self._with_case and not case.edit and not cache.has(inputs_of(case)):
                if self._with_rules:
                    self._paperwork.post(partial(Sheets, design, cache))
                load_kernel()
                self._case = started.enter_context(processes.Child())
                self._case.post(partial(_make_case, design, cache))
                self._paperwork.finish()
            elif any(shape.path for shape in design.tokens.shapes):
                # The kernel is needed for the mount alone, and loads while the model is read.
                self._paperwork.post(partial(_make_mount, design, cache))
            self._children = started.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._children.close()

    def tokens_are_made(self) -> None:
        if self._paperwork is None:
            return
        maker, tokens = self._maker, self._maker.tokens
        pictures = token_pictures(maker.design, maker.cache) if self._with_rules else []
        self._paperwork.post(partial(_typeset, maker.design, maker.cache, pictures))
        if not maker.design.board.edit:  # whose volume the simulator needs
            bodies = [token.body for token in tokens if token.body]
            report = partial(simulation.cached_report, maker.design, maker.cache, bodies)
            self._paperwork.post(report)

    def wait_for_case(self) -> None:
        if self._case:
            self._case.finish()

    def wait_for_paperwork(self) -> None:
        if self._paperwork:
            self._paperwork.finish()


def _make_mount(design: Design, cache: Cache) -> None:
    Mount.of(design.dimensions.token, cache)


def _make_case(design: Design, cache: Cache) -> None:
    plate_costs(lay_out(Maker(design, cache), [find("case", design)]), design, cache)


def _typeset(design: Design, cache: Cache, pictures: list[TokenPictures]) -> None:
    if pictures:
        Sheets(design, cache).pdfs(pictures)
