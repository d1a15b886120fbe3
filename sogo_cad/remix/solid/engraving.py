"""A block with a text on its four sides. On top, the bore would remove it."""

from manifold3d import CrossSection, Manifold, OpType

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.solids import box, cylinder, prism, together, turned
from sogo_cad.parts.thread.threaded import evaluate
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import SCALE, UP
from sogo_cad.problems import InputError, Problem
from sogo_cad.remix.solid.placement import Model, Placement
from sogo_cad.remix.text_layout import (
    CORNER,
    DEPTH,
    MIN_CAPITAL,
    best_layout,
    block_half_width,
    legibility_warnings,
    room_on_block,
)

INLAY = 0.8  # of a second filament, behind the letters' floor
TURNS = (0, 90, 180, 270)


def engraved_block(text: str, font: bytes | None, size: TokenDimensions, scale: float) -> Model:
    """`scale` is what the block will be scaled by."""
    from sogo_cad.geometry.widening import crowding, widened  # which loads scipy

    half, room = block_half_width(size), room_on_block(size)
    if room[0] < MIN_CAPITAL:
        raise InputError(
            Problem(
                f"At <tokens.height> {size.height:g} mm, the mount leaves no flat side for {text}.",
                keys=["tokens.height", "thread.diameter"],
            )
        )
    letters, capital = best_layout(text, font, room)
    warnings = crowding([letters.scale(scale)], size.nozzle, "a shorter text", upright=True)
    letters = widened(letters.scale(scale), size.nozzle, upright=True).scale(1 / scale)
    # Stood up on the side that faces -Y, where X runs to the reader's right.
    stamp = (
        prism(letters, (half - DEPTH, half + 1))
        .rotate((0, 0, 0), (1, 0, 0), 90)
        .translate((0, 0, size.height / 2))
    )
    block = (
        box((-half, half), (-half, half), (0, size.height))
        .intersect(cylinder(size.swept_diameter / 2 - CORNER, (-1, size.height + 1)))
        .cut(together(turned(stamp, turn) for turn in TURNS), clean=False)
    )
    return Model(
        evaluate(block),
        block.findSolid,
        made_to_fit=True,
        accent=_inlay(letters, half - DEPTH, size),
        capital=capital,
        warnings=warnings,
    )


def review_letters(
    model: Model, place: Placement, mesh: Mesh
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Notes and warnings on the letters as the token has them, after scaling and trimming."""
    assert model.accent
    # The inlay's slab reaches from behind the letters' floor into the air in front of it.
    slab = place.of(model.accent)
    filled = (slab ^ mesh.manifold).volume() / slab.volume()
    if abs(filled - INLAY / (INLAY + DEPTH / 2)) > 0.08:
        lost = "The mount or the trimming takes away letters."
        return (), (Problem(f'{lost} Set <{SCALE}> to 1 and <{UP}> to "z".', [SCALE, UP]),)
    capital = model.capital * place.factor
    note = f"Engraved the text on four sides, with capitals {capital:.1f} mm tall."
    return (note,), legibility_warnings(capital, is_engraved=True)


def _inlay(letters: CrossSection, floor: float, size: TokenDimensions) -> Manifold:
    """The floor of the letters. They stay engraved, so the token also prints in one colour."""
    slab = letters.offset(-0.02).extrude(INLAY + DEPTH / 2)
    slab = slab.translate((0, size.height / 2, floor - INLAY)).rotate((90, 0, 0))
    return Manifold.batch_boolean([slab.rotate((0, 0, turn)) for turn in TURNS], OpType.Add)
