"""The mount that every token shares: a sleeve with two flat seats, and the bore."""

from __future__ import annotations

from sogo_cad.geometry.kernel import cq
from sogo_cad.geometry.solids import cylinder, revolved
from sogo_cad.parts.thread.model import PointCutter, Rod
from sogo_cad.parts.thread.threaded import PartModel, Recurring, Threaded
from sogo_cad.parts.token.dimensions import TokenDimensions

OVERSHOOT = 1.0


def sleeve(size: TokenDimensions) -> cq.Workplane:
    return cylinder(size.mount_radius, (0, size.height))


def bore(size: TokenDimensions) -> Threaded:
    """The inner thread, with a lead-in and pointed teeth at both ends: the same either way up."""
    return Threaded(Recurring(_bore, size))


def _bore(size: TokenDimensions) -> Threaded:
    end = size.height / 2 + OVERSHOOT
    mouth, waist = size.mouth_radius + OVERSHOOT, size.bore.minor_radius - 0.2
    cone = end - (mouth - waist)
    lead_ins = revolved(
        [(0, -end), (mouth, -end), (waist, -cone), (waist, cone), (mouth, end), (0, end)]
    )
    thread = Threaded(Rod(size.bore, -end, end)).intersect(cylinder(mouth, (0.5 - end, end - 0.5)))
    points = [Threaded(PointCutter(size.points, upside_down)) for upside_down in (False, True)]
    return thread.union(lead_ins).union(*points).moved(z=size.height / 2)


def mount(size: TokenDimensions) -> Threaded:
    return Threaded(sleeve(size)).cut(bore(size))


def token(body: PartModel, size: TokenDimensions) -> Threaded:
    """A body that keeps to the token's space, with the mount fused in and the bore cut last."""
    return Threaded(body).union(sleeve(size)).cut(bore(size))
