"""What is settled about a design, or refused, before anything is made."""

from collections.abc import Collection
from pathlib import Path

from sogo_cad.cache import ByteCache
from sogo_cad.design import Design, paths
from sogo_cad.design.refusals import Refusal
from sogo_cad.parts.catalog import catalog
from sogo_cad.plates import place
from sogo_cad.problems import InputError, Problem
from sogo_cad.readers.files import checksum, kind_of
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


def refuse_unclear(path: Path | None, cache: ByteCache, is_stored: bool = False) -> tuple[str, ...]:
    """A photograph that shows no subject. A stored design still builds, so it gets a warning."""
    if path is None or kind_of(path) not in ("png", "svg"):
        return ()

    def examine() -> list[str]:
        from sogo_cad.readers.picture import fault_and_doubt
        from sogo_cad.readers.stripping import StrippedFile

        return list(fault_and_doubt(StrippedFile(path, cache)))

    fault, doubt = cache.json(("photograph", checksum(path)), examine)
    if fault and not is_stored:
        raise InputError(f"{path} {fault}")
    return tuple(f"{path.name} {said}" for said in (fault, doubt) if said)


def look_alike(design: Design) -> list[str]:
    tokens = design.tokens
    if tokens.shapes[0] != tokens.shapes[1] or tokens.colors[0] != tokens.colors[1]:
        return []
    cause = "Both players' tokens have one shape and one colour. Change <tokens.colors>."
    return [Problem(cause, keys=["tokens.colors"])]
