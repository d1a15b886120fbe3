"""What was done to a model, and what its owner should know before printing 32 of it."""

from collections.abc import Iterator

import numpy as np
from manifold3d import JoinType

from sogo_cad.geometry import Mesh
from sogo_cad.geometry.overhang import STEEPEST
from sogo_cad.parts.token.body import TokenBody
from sogo_cad.parts.token.dimensions import TokenDimensions
from sogo_cad.parts.token.entry import BUILT_IN, FIT, SUPPORTS, TokenShape
from sogo_cad.problems import Problem
from sogo_cad.remix.solid.assembly import Plan
from sogo_cad.remix.solid.placement import Model

MOSTLY_BORE = 0.5
MOSTLY_MOUNT = 0.9
UNBALANCED = 1.0  # mm from the axis to the centre of mass
LINE = 1.125  # nozzles, as slicers draw a wall
MOSTLY_THIN = 0.05  # of what shows outside the mount
MIN_THICKNESS = 0.2  # mm
AS_RELIEF = f'Set <{FIT}> to "relief" to carve it on the sides instead.'


def notes(model: Model, plan: Plan, size: TokenDimensions) -> Iterator[str]:
    factor = plan.placement.factor
    x, y, z = np.ptp(np.reshape(plan.body.bounding_box(), (2, 3)), axis=0)
    if model.is_outline:
        yield f"Centred, and scaled to {x:.1f} x {y:.1f} x {z:.1f} mm."
    elif not model.made_to_fit or factor != 1 or any(plan.placement.shift):
        amount = f"{factor:.4g}" if factor < 9999 else f"{factor:.0f}"
        yield f"Centred, and scaled by {amount} to {x:.1f} x {y:.1f} x {z:.1f} mm."
    if plan.placement.moved:
        yield f"Moved it {plan.placement.moved:.1f} mm off its centre, to balance it on the pole."
    if plan.fill:
        yield f"Filled in below its overhangs at 45°, which adds {_share(plan.fill)} to the model."
    if plan.placement.sunk > 0.01:
        yield f"Cut {plan.placement.sunk:.2f} mm off its uneven underside, to stand on the bed."
    if z < size.height - 0.5:
        yield f"It lies on the bed, and the mount stands {size.height - z:.1f} mm above it."
    if plan.trimmed > 1e-4:
        yield f"Trimmed away the {_share(plan.trimmed)} that lay outside the token's space."
    joined = plan.joined
    if joined.loose:
        yield f"Joined {_pieces(joined.loose)} to the mount with ribs ({len(joined.ribs)})."
    if joined.hidden and len(joined.kept) > 1:
        yield f"The mount takes the place of {_pieces(joined.hidden)}."


def warnings(
    shape: TokenShape, plan: Plan, mesh: Mesh, body: TokenBody, size: TokenDimensions
) -> Iterator[str]:
    volume = plan.body.volume()
    if dropped := plan.joined.dropped:
        lost = _share(sum(piece.volume() for piece in dropped) / volume)
        yield f"Dropped {_pieces(len(dropped))} ({lost} of it): too small or too many to join."
    bored, hidden = (
        (plan.body ^ part).volume() / volume for part in (plan.mount.bore, plan.mount.sleeve)
    )
    # `tubes` has better advice for a built-in shape.
    if shape.source not in BUILT_IN and (bored > MOSTLY_BORE or hidden > MOSTLY_MOUNT):
        yield Problem(
            f"The bore takes {bored:.0%} of the model, and only {max(1 - hidden, 0):.0%} shows "
            f"outside the mount, which is {2 * size.mount_radius:.1f} mm wide. {AS_RELIEF}",
            keys=[FIT],
        )
    if body.overhang > STEEPEST and not shape.supports:
        yield Problem(
            f"It needs supports: it overhangs by up to {body.overhang:.0f}° from upright. "
            f"Set <{SUPPORTS}> to true to print it with them. {AS_RELIEF}",
            keys=[SUPPORTS, FIT],
        )
    if body.imbalance > UNBALANCED:
        yield Problem(
            f"It is out of balance: its centre of mass is {body.imbalance:.1f} mm off the axis, "
            "so it leans on the pole and may spin badly. "
            f"Print one{' in one colour' if shape.accent else ''} and try it first. {AS_RELIEF}",
            keys=[FIT],
        )
    if 2 * volume / plan.body.surface_area() < MIN_THICKNESS:
        yield Problem(
            f"It is less than one layer ({MIN_THICKNESS} mm) thick, and may not print. {AS_RELIEF}",
            keys=[FIT],
        )
    elif (thin := _thin_share(mesh, plan, size)) > MOSTLY_THIN:
        yield (
            f"Of what shows outside the mount, {thin:.0%} is thinner than one line from the nozzle "
            f"({LINE * size.nozzle:g} mm), and a slicer may leave it out. Use a bolder shape."
        )


def _thin_share(mesh: Mesh, plan: Plan, size: TokenDimensions) -> float:
    mount = plan.mount.sleeve.slice(size.height / 2)
    shown = thin = 0.0
    for z in (np.arange(16) + 0.47) / 16 * size.height:
        layer = mesh.manifold.slice(z).simplify(0.02)
        core = layer.offset(-LINE * size.nozzle / 2, JoinType.Miter)
        shown += (layer - mount).area()
        thin += (layer - mount - core.offset(LINE * size.nozzle / 2 + 0.02, JoinType.Miter)).area()
    return thin / max(shown, 1)


def _pieces(count: int) -> str:
    return "1 separate piece" if count == 1 else f"{count:,} separate pieces"


def _share(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else f"{max(share, 1e-4):.2%}"
