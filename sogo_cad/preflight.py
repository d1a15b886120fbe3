"""What is settled about a design, or refused, before anything is made."""

from collections.abc import Collection

from sogo_cad.design import Design, paths
from sogo_cad.design.refusals import Refusal
from sogo_cad.parts.catalog import catalog
from sogo_cad.plates import place
from sogo_cad.problems import InputError, Problem
from sogo_cad.remix.resolving import resolve


def resolved(design: Design, allow_code: bool) -> tuple[Design, list[str]]:
    """With its tokens' sources found and their checksums filled in; and warnings about them."""
    refuse_code(design, allow_code)
    found = [resolve(shape, allow_code) for shape in design.tokens.shapes]
    for path in design.files:
        if not path.is_file():
            raise InputError(
                Problem(
                    f"The design names {path}, and there is no such file.",
                    terminal="A path in a design file starts from that file's folder.",
                )
            )
    warnings = dict.fromkeys(warning for _, some in found for warning in some)
    return design.with_shapes(*(shape for shape, _ in found)), list(warnings)


def refuse_code(design: Design, allow_code: bool) -> None:
    """Edits are code. A token's source is examined when it is resolved."""
    edits = [name for key in paths.EDITS if (name := design.value(key))]
    if edits and not allow_code:
        cause = (
            f"The design names {' and '.join(edits)}, which is Python code and can do anything "
            "that you can."
        )
        advice = "Read it, and if you trust it, add --allow-code."
        raise InputError(Problem(cause, keys=filter(design.value, paths.EDITS), terminal=advice))


def refuse_too_large(design: Design, wanted: Collection[str] | None = None) -> None:
    """Before anything is made. `wanted` are groups of the catalog; without it, all."""
    for part in reversed(catalog(design)):  # the case is the largest, so its advice suits all
        if part.extents and (wanted is None or part.group in wanted):
            try:
                place(part.name, part.extents, design.printer.print_bed)
            except InputError as error:
                raise Refusal(error.problems[0], design) from None


def look_alike(design: Design) -> list[str]:
    tokens = design.tokens
    if tokens.shapes[0] != tokens.shapes[1] or tokens.colors[0] != tokens.colors[1]:
        return []
    cause = "Both players' tokens have one shape and one colour. Change <tokens.colors>."
    return [Problem(cause, keys=["tokens.colors"])]
