"""A dropped file as a token, a logo or a font, and the ways in which a token could look."""

from pathlib import Path

from sogo_cad.design import Design
from sogo_cad.geometry import Cache, Mesh
from sogo_cad.maker import Accent
from sogo_cad.parts.case.text import case_font
from sogo_cad.parts.token.entry import TEXT_PREFIX, TokenShape
from sogo_cad.problems import InputError
from sogo_cad.readers.files import kind_of
from sogo_cad.readers.header import SUFFIXES
from sogo_cad.remix.token import candidates, make_token, resolve
from sogo_cad.studio import views
from sogo_cad.studio.files import Files
from sogo_cad.studio.form import Values, design_of, shape_of, shape_values, shown
from sogo_cad.studio.worker import Progress

LOOK = ("fit", "up", "view", "rotate", "scale")  # the keys in which candidates differ
FONTS = (".ttf", ".otf", ".ttc")


def design_or_default(values: Values, files: Files) -> Design:
    """A file can be tried while some other field is wrong."""
    try:
        return design_of(values, files)
    except InputError:
        return Design()


def token_from(
    dropped: list[Path], player: str, values: Values, files: Files, cache: Cache, progress: Progress
) -> Values:
    """The player's fields with that file. Raises InputError unless the token can be made."""
    path = _the_model(dropped)
    changes = _fields_for(path, player, values)
    is_font = path.suffix.lower() in FONTS
    key = "font" if is_font else "source"
    # The file has no id until it is kept, so the other fields are read with a stand-in for it.
    stand_in: Values = {f"{player}.{key}": "" if is_font else "ball"}
    trial = values | changes | stand_in
    shape = shape_of(trial, player, files).model_copy(update={key: str(path)})
    size = design_or_default(trial, files).dimensions.token
    make_token(resolve(shape, allow_code=False)[0], size, cache, progress)
    return changes | {f"{player}.{key}": files.id_of(files.keep(path, with_buffers=not is_font))}


def _the_model(dropped: list[Path]) -> Path:
    """Several files are a model with its buffers, materials and textures."""
    known = [path for path in dropped if path.suffix.lower() in SUFFIXES]
    models = [path for path in known if SUFFIXES[path.suffix.lower()] != "png"] or known or dropped
    if len(models) > 1:
        raise InputError(f"A token is made from one file, and these are {len(models)}. Drop one.")
    return models[0]


def _fields_for(path: Path, player: str, values: Values) -> Values:
    """A revised file keeps its settings. Those of another model would not suit this one."""
    source, pinned = f"{player}.source", f"{player}.sha256"
    if path.suffix.lower() in FONTS:
        if values[source] != TEXT_PREFIX:
            raise InputError(f"{path.name} is a font. Choose the shape “Text” first.")
        return {pinned: ""}
    if str(values[source]).partition("/")[2].casefold() != path.name.casefold():
        return shape_values(player, TokenShape(source="ball"), str)
    return {pinned: ""}


def logo_from(dropped: list[Path], design: Design, files: Files) -> Values:
    from sogo_cad.readers.logo import logo_outline

    path = dropped[0]
    if len(dropped) > 1 or kind_of(path) not in ("svg", "png"):
        raise InputError("A logo is one picture: an SVG, PNG, JPEG, WebP, HEIC or AVIF file.")
    case = design.dimensions.case
    logo_outline(path, *case.art_size, case.mark_line)  # refuses what it cannot read
    return {"case.logo": files.id_of(files.keep(path))}


def font_from(dropped: list[Path], text: str, files: Files) -> Values:
    path = dropped[0]
    if len(dropped) > 1 or path.suffix.lower() not in FONTS:
        raise InputError("A font is one TTF or OTF file.")
    case_font(text, path)  # refuses what it cannot read, or what lacks a letter
    return {"case.font": files.id_of(files.keep(path))}


def looks(
    design: Design, shape: TokenShape, player: str, cache: Cache, progress: Progress
) -> list[dict[str, object]]:
    """The same few, whichever of them is chosen now. The first is what "auto" gives."""
    progress("Looking for other ways to make the token")
    unset = {name: TokenShape.model_fields[name].default for name in LOOK}
    shape = resolve(shape.model_copy(update=unset | {"fit": "auto"}), allow_code=True)[0]
    found = candidates(shape, design.dimensions.token, cache)
    axes_differ = len({look.up for look in found} - {None}) > 1
    return [
        {
            "title": _title(look, axes_differ),
            "changes": {f"{player}.{name}": shown(getattr(look, name)) for name in LOOK},
        }
        for look in found
    ]


def _title(shape: TokenShape, with_axis: bool) -> str:
    axis = f"{shape.up.upper()} up" if with_axis and shape.up else None
    return ", ".join(word for word in (str(shape.fit).capitalize(), shape.view, axis) if word)


def portrait(design: Design, player: int, cache: Cache, progress: Progress) -> views.View:
    shape = resolve(design.tokens.shapes[player], allow_code=True)[0]
    token = make_token(shape, design.dimensions.token, cache, progress)
    # Bare copies: a mesh that has been used in a boolean cannot go to another process.
    whole, *two = (Mesh(m.vertices, m.faces) for m in (token.mesh, *(token.accent or ())))
    accent = Accent(two[0], two[1], shape.accent) if two and shape.accent else None
    return views.portrait(whole, design.tokens.colors[player], accent)
