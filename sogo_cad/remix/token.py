"""Any shape to a finished, checked token."""

from dataclasses import replace
from typing import Any

from sogo_cad.geometry import Cache
from sogo_cad.geometry.solids import turned
from sogo_cad.parts.thread.threaded import Threaded, to_mesh
from sogo_cad.parts.token import shapes
from sogo_cad.parts.token.body import measure
from sogo_cad.parts.token.checks import check_token
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import FIT, TokenShape
from sogo_cad.parts.token.model import token
from sogo_cad.problems import InputError, Problem
from sogo_cad.readers.files import kind_of
from sogo_cad.remix.finish import Token
from sogo_cad.remix.relief.body import has_room
from sogo_cad.remix.resolving import resolve, shape_names
from sogo_cad.remix.shaping import settings, shaped
from sogo_cad.remix.source import Progress, Source
from sogo_cad.remix.text_layout import MIN_CAPITAL, room_on_block
from sogo_cad.remix.tubes import tube_warnings

__all__ = ["Token", "candidates", "make_token", "resolve", "shape_names", "token_part"]

CHAMFER = 45.0  # degrees, as the ball's and the nut's undersides are drawn
FACET_SCATTER = 4.0  # degrees by which a cone's single triangles lean more than the cone does


def _silent(step: str) -> None:
    pass


def make_token(
    shape: TokenShape, size: TokenDimensions, cache: Cache, progress: Progress = _silent
) -> Token:
    """For a shape that `resolve` has let through: this runs its code, if it has any."""
    if shape.is_standard:
        key = ("token", shape.source, shape.rotate, size)
        data = cache.data(key, lambda: _standard_token(shape, size).to_bytes())
        token = Token.from_bytes(shape, data)
    else:
        try:
            source = Source(shape, size, cache, progress)
            chosen, notes = _chosen(source)
            token = shaped(source, chosen)
        except MemoryError:
            raise InputError(
                Problem(
                    f"There is not enough memory to make a token from {shape.source}.\n"
                    "Close other programs, or simplify it in your slicer to about 200,000 "
                    f'triangles. A <{FIT}> of "relief" takes the least memory.',
                    keys=[FIT],
                )
            ) from None
        token = replace(
            token,
            notes=_named(shape, (*notes, *source.notes, *token.notes)),
            warnings=_named(shape, (*source.warnings, *token.warnings)),
        )
    small = _named(shape, tube_warnings(token.shape, token.mesh, size, cache))
    return replace(token, warnings=token.warnings + small)


def candidates(
    shape: TokenShape, size: TokenDimensions, cache: Cache, count: int = 4
) -> list[TokenShape]:
    """Different ways in which a resolved shape could become a token, the best first."""
    source = Source(shape, size, cache, _silent)
    best, _ = _chosen(source)
    best = best.model_copy(update={"fit": "solid"}) if best.leaves_fit_open else best
    if source.kind == "built-in":
        return [best]
    from sogo_cad.remix import choosing

    return choosing.candidates(source, best)[:count]


def token_part(shape: TokenShape, size: TokenDimensions, cache: Cache) -> Threaded | None:
    """The token as CadQuery solids, for STEP. None if its source is a mesh, or became one."""
    if shape.path and kind_of(shape.path) not in ("step", "svg", "py"):
        return None
    if shape.is_standard:
        return _standard_part(shape, size)
    from sogo_cad.remix.solid.token import solid_part

    source = Source(shape, size, cache, _silent)
    shape, _ = _chosen(source)
    return None if shape.fit == "relief" else solid_part(source, shape)


def _chosen(source: Source) -> tuple[TokenShape, tuple[str, ...]]:
    """The entry with its choices filled in, and a note that says what they are."""
    shape = source.shape
    choice = {key: value for key, value in _choice(source).items() if getattr(shape, key) != value}
    chosen = shape.model_copy(update=choice)
    # That code gives the solid which its author drew needs no note.
    if not choice or (source.kind == "code" and choice == {"fit": "solid"}):
        return chosen, ()
    values = {f"tokens.shapes.{key}": value for key, value in choice.items()}
    listed = " and ".join(
        f"{value} for <{key}>" if isinstance(value, str) else f"{value:g} for <{key}>"
        for key, value in values.items()
    )
    return chosen, (Problem(f"Chose {listed}. You can choose otherwise.", values),)


def _choice(source: Source) -> dict[str, Any]:
    shape, size = source.shape, source.size
    if source.kind == "text":
        is_cramped = room_on_block(size)[0] < MIN_CAPITAL and has_room(size)
        return {"fit": "relief"} if shape.leaves_fit_open and is_cramped else {}
    if shape.path is None and shape.fit != "relief" and not shape.view:
        return {}  # a shape that has a name was drawn as a token

    def choose() -> dict[str, Any]:
        from sogo_cad.remix import choosing  # which loads scipy

        return choosing.choice(source)

    return dict(source.cache.json(("choice", source.key, settings(shape), size), choose))


def _named(shape: TokenShape, lines: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(Problem.of(line).replaced(subject=f"token-{shape.stem}") for line in lines)


def _standard_part(shape: TokenShape, size: TokenDimensions) -> Threaded:
    return token(turned(getattr(shapes, shape.source)(size), shape.rotate), size)


def _standard_token(shape: TokenShape, size: TokenDimensions) -> Token:
    part = _standard_part(shape, size)
    mesh = to_mesh(part)
    check_token(f"token-{shape.stem}", mesh, size)
    body = measure(mesh)
    if abs(body.overhang - CHAMFER) < FACET_SCATTER:
        body = replace(body, overhang=CHAMFER)
    return Token(shape, mesh, body)
