"""Finding a shape's source, and refusing a bad one before any library is loaded."""

from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from sogo_cad.parts.token.entry import ACCENT, BUILT_IN, FIT, FONT, SHA256, VIEW, TokenShape
from sogo_cad.problems import InputError, Problem
from sogo_cad.readers.files import checksum, kind_of, model_files
from sogo_cad.readers.header import FORMATS, SUFFIXES
from sogo_cad.spelling import suggestion
from sogo_cad.text import printable

GROUP = "sogo_cad.shapes"
MAX_TEXT = 40


def shape_names() -> list[str]:
    """The built-in shapes, then the installed ones."""
    installed = {entry.name.lower() for entry in entry_points(group=GROUP)}
    return [*BUILT_IN, *sorted(installed - set(BUILT_IN))]


def entry_point(name: str) -> EntryPoint:
    """A package cannot replace a built-in shape: the same design must give the same set."""
    if name in BUILT_IN:
        return EntryPoint(name, f"sogo_cad.parts.token.shapes:{name}", GROUP)
    found = {e.value: e for e in entry_points(group=GROUP) if e.name.lower() == name}
    if len(found) > 1:
        raise InputError(
            f"The shape {name} is installed twice, as {' and '.join(sorted(found))}.\n"
            "Uninstall one of their packages."
        )
    if not found:
        files = [p.name for p in model_files(Path()) if p.stem.lower() == name]
        raise InputError(
            f"tokens.shapes: {name!r} is unknown. "
            + (f"Did you mean {files[0]}?" if files else suggestion(name, shape_names()))
            + f"\nA token can also be text:A, a Python file, or a file of: {FORMATS}."
        )
    return found.popitem()[1]


def resolve(shape: TokenShape, allow_code: bool) -> tuple[TokenShape, list[str]]:
    """Refuse at once what cannot become a token. Returns it with its checksum, and warnings."""
    warnings = []
    _refuse_unused_keys(shape)
    if shape.text is not None:
        _check_text(shape)
    elif shape.path is None:
        entry_point(shape.source)
    else:
        kind = kind_of(shape.path)
        if kind == "py" and not allow_code:
            raise InputError(
                Problem(
                    f"The design names {shape.path}, which is Python code and can do anything "
                    "that you can.",
                    keys=["tokens.shapes"],
                    terminal="Read it, and if you trust it, add --allow-code.",
                )
            )
        if SUFFIXES.get(shape.path.suffix.lower(), kind) != kind:
            warnings.append(f"{shape.path} is read as {kind.upper()}, which is what it holds.")
    path = Path(shape.font) if shape.font else shape.path
    if path is None:
        return shape.unpinned(), warnings
    digest = checksum(path, with_buffers=not shape.font)
    if shape.sha256 and shape.sha256.strip().lower() != digest:
        raise InputError(
            Problem(
                f"{path} has changed since the design was built, so it would give another token."
                f"\nRestore the file; or to use it as it is now, delete its <{SHA256}>.",
                keys=[SHA256],
                terminal="Naming it with --token does that too.",
            )
        )
    return TokenShape.model_validate(shape.model_dump() | {"sha256": digest}), warnings


def _refuse_unused_keys(shape: TokenShape) -> None:
    if shape.accent and shape.source in BUILT_IN and shape.fit != "relief":
        cause = (
            f"{shape.source} has no motif or letters for an accent to colour.\n"
            f"Remove <{ACCENT}>, and choose its colour with <tokens.colors>."
        )
        raise InputError(Problem(cause, [ACCENT, "tokens.colors"]))
    if shape.view and shape.fit == "solid":
        cause = f"{shape.source} has a view, and only a relief uses one.\nRemove <{VIEW}>."
        raise InputError(Problem(cause, [VIEW, FIT], terminal="`up` and `rotate` turn a solid."))
    if shape.font and shape.text is None:
        cause = f"{shape.source} has a font, and only a text uses one.\nRemove <{FONT}>."
        raise InputError(Problem(cause, [FONT]))


def font_of(shape: TokenShape) -> bytes | None:
    """What a text is set from. Raises InputError for a letter that no font has."""
    from sogo_cad.readers.font import kept_font  # which loads HarfBuzz

    path = Path(shape.font) if shape.font else None
    return kept_font(shape.text or "", path, FONT, printable(shape.source))


def _check_text(shape: TokenShape) -> None:
    from sogo_cad.geometry.shaping import is_blank, letters_of

    text = letters_of(shape.text or "")
    if all(letter.isspace() or is_blank(letter) for letter in text):
        raise InputError(Problem("The shape has no text.", terminal="Write it as text:A."))
    if len(text) > MAX_TEXT:
        raise InputError(
            f"A text of {len(text)} characters does not fit on a token. Use one to four; "
            f"the limit is {MAX_TEXT}."
        )
    font_of(shape)
