"""A source as a solid token: its mesh, and the same as CAD solids."""

from dataclasses import replace

from manifold3d import Manifold

from sogo_cad.geometry.kernel import cq
from sogo_cad.geometry.overhang import STEEPEST
from sogo_cad.parts.thread.threaded import Threaded, evaluate
from sogo_cad.parts.token.body import measure
from sogo_cad.parts.token.entry import TokenShape
from sogo_cad.remix.finish import Mount, Token, support_blocker, token_mesh, with_accent
from sogo_cad.remix.solid import assembly, review
from sogo_cad.remix.solid.engraving import engraved_block, review_letters
from sogo_cad.remix.solid.placement import Model
from sogo_cad.remix.source import PICTURES, Source

SUPPORTED = "Its 3MF files turn supports on, and keep them out of the bore."


def solid_token(source: Source, shape: TokenShape) -> Token:
    model, size = _model(source, shape), source.size
    plan = assembly.plan(model, shape, size, Mount.of(size, source.cache))
    mesh = token_mesh(f"token-{shape.stem}", plan.parts, plan.mount, size)
    body = measure(mesh)
    notes = (*model.notes, *review.notes(model, plan, size))
    warnings = (*model.warnings, *review.warnings(shape, plan, mesh, body, size))
    if model.capital:
        said, cautions = review_letters(model, plan.placement, mesh)
        notes, warnings = said + notes, cautions + warnings
    token = Token(shape, mesh, body, notes, warnings)
    if shape.supports and body.overhang > STEEPEST:
        token = replace(token, notes=(*notes, SUPPORTED), support_blocker=support_blocker(size))
    if not shape.accent:
        return token
    mount = Manifold.cylinder(3 * size.height, size.mount_radius + 0.05, quality=96, center=True)
    outside = Manifold.cube((4 * size.height,) * 3, True) - mount
    region = plan.placement.of(model.accent) ^ outside if model.accent else outside
    return with_accent(token, region, size)


def solid_part(source: Source, shape: TokenShape) -> Threaded | None:
    model, size = _model(source, shape), source.size
    plan = assembly.plan(model, shape, size, Mount.of(size, source.cache))
    return assembly.exact_part(model, plan, size)


def _model(source: Source, shape: TokenShape) -> Model:
    if source.kind == "text":
        return engraved_block(shape.text or "", source.font, source.size, shape.scale)
    if source.kind in PICTURES:
        from sogo_cad.remix.solid.extrusion import extruded  # which loads scipy and Typst

        with source.reporting():
            return extruded(source.file, shape, source.size)
    exact = source.cad_solid if source.has_cad_solid else None
    if source.kind == "built-in":
        assert isinstance(source.result, cq.Workplane)
        return Model(evaluate(source.result), exact, made_to_fit=True)
    solid, notes = source.repaired
    return Model(solid, exact, made_to_fit=source.is_code, notes=tuple(notes))
