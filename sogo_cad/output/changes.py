"""How two designs differ, and what that means for parts that are printed already."""

from pathlib import Path

from sogo_cad.design import Design
from sogo_cad.maker import part_inputs
from sogo_cad.parts.catalog import catalog
from sogo_cad.parts.sections import PARAMETERS
from sogo_cad.problems import InputError


def fit_of(design: Design) -> str:
    """The sizes that the parts of one set share, as text that is the same in every release."""
    sizes = (*_thread(design), design.board.size, design.board.pole_spacing, design.case.headroom)
    room = design.dimensions.token.room
    return " ".join(f"{size:g}" for size in ((*sizes, room) if room else sizes))


def fit_in_words(old: Design, new: Design) -> str:
    tokens_fit = _thread(old) == _thread(new)
    if fit_of(old) == fit_of(new):
        if old.board.poles == new.board.poles:
            return "The new parts fit the old ones."
        return "The new tokens and case fit the old board, but its poles are of another kind."
    if not tokens_fit and old.dimensions.case == new.dimensions.case:
        return "The new tokens and board do not fit the old ones; the case is the same."
    if tokens_fit and old.dimensions.token.swept_diameter == new.dimensions.token.swept_diameter:
        return "The new tokens fit the old board, but the new case does not."
    return "The new parts do not fit the old ones."


def changed_plates(old: Design, new: Design) -> list[str]:
    """The plates of the new set that have a part which the old one has in no form."""
    before = [part_inputs(part) for part in catalog(old)]
    parts = (part for part in catalog(new) if part.purpose == "set" and part.plate)
    return list(dict.fromkeys(str(p.plate) for p in parts if part_inputs(p) not in before))


def difference(saved: Path, built: Design) -> str:
    """Between a design file and what was built, in words. Empty if there is none."""
    try:
        theirs, ours = (d.with_paths(lambda n: Path(n).name) for d in (Design.load(saved), built))
    except InputError:
        return "it is not a design by itself"
    # What `build` chose for a shape counts only where the file has a choice of its own.
    shapes = (
        shape.model_copy(
            update={
                key: getattr(other, key)
                for key in ("fit", "up", "view", "object", "sha256")
                if key == "sha256" or getattr(shape, key) in (None, "auto")
            }
        )
        for shape, other in zip(theirs.tokens.shapes, ours.tokens.shapes, strict=True)
    )
    theirs = theirs.with_shapes(*shapes)
    keys = [key for key in PARAMETERS if theirs.value(key) != ours.value(key)]
    return f"it differs in {', '.join(keys)}" if keys else ""


def _thread(design: Design) -> tuple[float, ...]:
    thread, starts = design.thread, design.dimensions.thread.starts
    return thread.diameter, thread.depth, thread.pitch, starts, design.tokens.height
